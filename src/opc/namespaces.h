/* The namespaces that quire knows, each under the one prefix that its code uses. */
#pragma once

#include "base/text.h"

typedef struct Namespace {
    const char *prefix;
    const char *transitional;
    const char *strict; /* NULL where Strict has the same. */
} Namespace;

const Namespace *namespace_by_uri(const char *uri);
const Namespace *namespace_by_prefix(Slice prefix);
const char *namespace_uri(const Namespace *known, bool strict);
/* All of them; the last has no prefix. */
extern const Namespace namespaces[];
