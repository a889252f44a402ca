/* SHA-256, in lower-case hexadecimal. */
#pragma once

#include "base/text.h"

typedef struct Digest {
    char hex[65];
} Digest;

Digest digest_of(Slice bytes);
int digest_of_file(Digest *out, Context *ctx, int file);
/* The same, on another core while the call goes on. The file must stay open as long as the context lives. */
typedef struct Digesting Digesting;
int digest_start(Digesting **out, Context *ctx, int file);
int digest_finish(Digest *out, Context *ctx, Digesting *digesting);
bool digest_files_equal(Context *ctx, int first, int second);
