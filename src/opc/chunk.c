#include "opc/chunk.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

enum { LARGEST = 4 << 20 };

typedef struct Deflater {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
} Deflater;

int chunk_deflate(Chunk *out, Context *ctx, Slice bytes) {
    if (bytes.size > INT32_MAX)
        return FAIL(ctx, QUIRE_LIMIT_EXCEEDED, "Split the content.", "one piece of a part is over 2 GiB");
    SCRATCH(scratch, ctx);
    size_t room = bytes.size + bytes.size / 8 + 1024;
    Deflater *deflater = context_allocate(&scratch, sizeof *deflater);
    uint8_t *deflated = context_allocate(&scratch, room);
    NEED(deflater && deflated);
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->tables;
    stream->level_buf_size = sizeof deflater->tables;
    stream->flush = FULL_FLUSH; /* Ends on a byte, in a block that is not the last. */
    stream->next_in = (uint8_t *)bytes.data;
    stream->avail_in = (uint32_t)bytes.size;
    stream->next_out = deflated;
    stream->avail_out = (uint32_t)room;
    if (isal_deflate(stream) != COMP_OK || stream->avail_in || !stream->avail_out)
        return FAIL(ctx, QUIRE_IO, "Call again.", "a part could not be compressed");
    *out = (Chunk){slice_keep(ctx, (Slice){(char *)deflated, stream->total_out}), bytes.size,
                   crc32_gzip_refl(0, (const uint8_t *)bytes.data, bytes.size)};
    return context_check(ctx);
}

int chunk_inflate(Buffer *out, Context *ctx, const Chunk *chunk) {
    SCRATCH(scratch, ctx);
    struct inflate_state *state = context_allocate(&scratch, sizeof *state);
    char *room = buffer_room(out, chunk->size);
    NEED(state && room);
    isal_inflate_init(state);
    state->next_in = (uint8_t *)chunk->deflated.data;
    state->avail_in = (uint32_t)chunk->deflated.size;
    state->next_out = (uint8_t *)room;
    state->avail_out = (uint32_t)chunk->size;
    if (isal_inflate(state) < 0 || state->avail_out)
        return FAIL(ctx, QUIRE_IO, "Call again.", "a compressed piece in memory did not read back");
    out->size += chunk->size;
    return 0;
}

int chunks_add(ChunkList *list, Context *ctx, Slice bytes) {
    while (bytes.size) {
        Chunk chunk;
        TRY(chunk_deflate(&chunk, ctx, (Slice){bytes.data, MIN(bytes.size, (size_t)LARGEST)}));
        TRY(LIST_ADD(ctx, list, chunk));
        bytes = slice_from(bytes, chunk.size);
    }
    return 0;
}
