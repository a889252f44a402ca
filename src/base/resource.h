/* The data files under src/, which the build embeds. */
#pragma once

#include "base/text.h"

/* By its path below src/, such as "docx/blank/styles.xml". A NUL follows the data. No data if there is none. */
Slice resource_get(const char *name);
/* The names that start with `prefix`, in order. */
TextList resource_names(Context *ctx, const char *prefix);
