/* Pieces of a deflate stream that stand alone, so that any number can be joined, or one replaced, without inflating
 * the others. */
#pragma once

#include "base/buffer.h"

typedef struct Chunk {
    Slice deflated;
    size_t size; /* Inflated. */
    uint32_t crc;
} Chunk;

typedef LIST(Chunk) ChunkList;

/* The result lives in the context's arena. */
int chunk_deflate(Chunk *out, Context *ctx, Slice bytes);
int chunk_inflate(Buffer *out, Context *ctx, const Chunk *chunk);
/* Deflates bytes of any size onto the end of a list. */
int chunks_add(ChunkList *list, Context *ctx, Slice bytes);
