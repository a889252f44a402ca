/* SHA-256, in lower-case hexadecimal. */
#pragma once

#include "base/text.h"

typedef struct Digest {
    char hex[65];
} Digest;

Digest digest_of(Slice bytes);
int digest_of_file(Digest *out, Context *ctx, int file);
bool digest_files_equal(Context *ctx, int first, int second);
