/* Streams a part under the limits. A long one is inflated a step ahead, on another core. */
#include "base/job.h"
#include "opc/internal.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zip.h>

enum { STEP_SIZE = 256 << 10, AHEAD_FROM = 1 << 20, RATIO_COUNTS_FROM = 16 << 20 };

struct PartReader {
    Job job;
    Context *ctx;
    Part *part;
    size_t next_chunk;
    zip_file_t *entry;
    zip_stat_t declared;
    uint64_t read, produced;
    bool input_ended, ended;
    char *ahead; /* Set once steps are taken ahead. */

    /* What a step works on. */
    struct inflate_state *inflater; /* NULL for a stored entry. */
    uint8_t *input;
    size_t input_size, output_size;
    uint32_t crc;
    bool is_damaged;
};

static void inflate_step(Job *job) {
    PartReader *reader = (PartReader *)job;
    uint8_t *start = reader->inflater->next_out;
    reader->is_damaged = isal_inflate(reader->inflater) != ISAL_DECOMP_OK;
    reader->output_size = reader->is_damaged ? 0 : (size_t)(reader->inflater->next_out - start);
    reader->crc = crc32_gzip_refl(reader->crc, start, reader->output_size);
}

static void close_entry(void *entry) {
    zip_fclose(entry);
}

int part_reader_open(PartReader **out, Context *ctx, Part *part) {
    TRY(part_pack(part));
    PartReader *reader = *out = NEW(ctx, PartReader);
    NEED(reader);
    *reader = (PartReader){.ctx = ctx, .part = part};
    if (part->entry < 0)
        return 0;
    zip_t *archive = part->package->archive;
    if (zip_stat_index(archive, (zip_uint64_t)part->entry, 0, &reader->declared))
        return archive_fail(ctx, zip_get_error(archive), part->name);
    if (reader->declared.encryption_method != ZIP_EM_NONE)
        return FAIL(ctx, QUIRE_ENCRYPTED, "Ask for a copy that has no password.", "%s is encrypted", part->name);
    if (reader->declared.comp_method != ZIP_CM_DEFLATE && reader->declared.comp_method != ZIP_CM_STORE)
        return FAIL(ctx, QUIRE_CORRUPT, "Zip it again with plain deflate.",
                    "%s is compressed by a method that Office files may not use", part->name);
    reader->entry = zip_fopen_index(archive, (zip_uint64_t)part->entry, ZIP_FL_COMPRESSED);
    if (!reader->entry)
        return archive_fail(ctx, zip_get_error(archive), part->name);
    TRY(context_defer(ctx, close_entry, reader->entry));
    if (reader->declared.comp_method == ZIP_CM_STORE)
        return 0;
    reader->input_size = MIN(reader->declared.comp_size, (zip_uint64_t)STEP_SIZE) + 1;
    NEED(reader->inflater = context_allocate(ctx, sizeof *reader->inflater + reader->input_size));
    reader->input = (uint8_t *)(reader->inflater + 1);
    isal_inflate_init(reader->inflater);
    return job_attach(&reader->job, ctx, inflate_step);
}

uint64_t part_reader_declared_size(const PartReader *reader) {
    return reader->declared.size;
}

static int read_raw(size_t *size, PartReader *reader, void *into, size_t room) {
    zip_int64_t got = zip_fread(reader->entry, into, room);
    if (got < 0)
        return archive_fail(reader->ctx, zip_file_get_error(reader->entry), reader->part->name);
    *size = (size_t)got;
    reader->read += *size;
    reader->input_ended = !got;
    return 0;
}

/* libzip is for one thread, so this one reads the input. */
static int prepare_step(PartReader *reader, char *into, size_t room) {
    struct inflate_state *inflater = reader->inflater;
    size_t left = inflater->avail_in, got = 0;
    inflater->next_out = (uint8_t *)into;
    inflater->avail_out = (uint32_t)room;
    if (left > reader->input_size / 4)
        return 0;
    if (left)
        memmove(reader->input, inflater->next_in, left);
    TRY(read_raw(&got, reader, reader->input + left, reader->input_size - left));
    inflater->next_in = reader->input;
    inflater->avail_in = (uint32_t)(left + got);
    return 0;
}

/* The sizes that the archive declares may lie, so only what really came out is counted. */
static int count_inflated(PartReader *reader) {
    Context *ctx = reader->ctx;
    Part *part = reader->part;
    if (reader->produced > part->inflated) {
        part->package->inflated += reader->produced - part->inflated;
        part->inflated = reader->produced;
    }
    uint64_t consumed = reader->read - (reader->inflater ? reader->inflater->avail_in : 0);
    if (part->package->inflated > ctx->call->limits->inflated_bytes)
        return FAIL_LIMIT(ctx, inflated_bytes, "the inflated size of the package");
    if (reader->produced > RATIO_COUNTS_FROM && reader->produced / (consumed + 1) >= ctx->call->limits->inflation_ratio)
        return FAIL_LIMIT(ctx, inflation_ratio, "the inflation ratio of %s", part->name);
    return 0;
}

static int take_step(PartReader *reader, char *into, size_t room) {
    const struct inflate_state *inflater = reader->inflater;
    if (!inflater) {
        TRY(read_raw(&reader->output_size, reader, into, room));
        reader->crc = crc32_gzip_refl(reader->crc, (const uint8_t *)into, reader->output_size);
    } else if (reader->ahead) {
        job_wait(&reader->job);
        memcpy(into, reader->ahead, reader->output_size);
    } else {
        TRY(prepare_step(reader, into, room));
        inflate_step(&reader->job);
    }
    if (reader->is_damaged)
        return FAIL(reader->ctx, QUIRE_CORRUPT, DAMAGED_HINT, "the compressed data of %s is damaged",
                    reader->part->name);
    reader->produced += reader->output_size;
    reader->ended = (reader->input_ended && !reader->output_size) ||
                    (inflater && inflater->block_state == ISAL_BLOCK_FINISH && inflater->avail_out);
    if (reader->ended && reader->crc != reader->declared.crc)
        return FAIL(reader->ctx, QUIRE_CORRUPT, DAMAGED_HINT, "%s does not match its checksum", reader->part->name);
    return count_inflated(reader);
}

static int start_next_step(PartReader *reader) {
    if (!reader->ahead)
        NEED(reader->ahead = context_allocate(reader->ctx, STEP_SIZE));
    TRY(prepare_step(reader, reader->ahead, STEP_SIZE));
    job_start(&reader->job, reader->ctx);
    return 0;
}

int part_reader_next(Buffer *out, PartReader *reader) {
    Context *ctx = reader->ctx;
    const ChunkList *chunks = &reader->part->chunks;
    TRY(context_check(ctx));
    if (!reader->entry)
        return reader->next_chunk < chunks->count ? chunk_inflate(out, ctx, &chunks->items[reader->next_chunk++]) : 0;
    for (size_t before = out->size; out->size == before && !reader->ended;) {
        size_t room = MIN(MAX(reader->declared.size, reader->produced) + 1024, (size_t)STEP_SIZE);
        char *into = buffer_room(out, reader->ahead ? STEP_SIZE : room);
        NEED(into);
        TRY(take_step(reader, into, room));
        out->size += reader->output_size;
        if (reader->inflater && !reader->ended && reader->produced >= AHEAD_FROM)
            TRY(start_next_step(reader));
    }
    return 0;
}
