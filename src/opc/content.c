/* What a part holds: read under the limits, parsed, or replaced. */
#include "opc/internal.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zip.h>

enum { INPUT_SIZE = 64 << 10, OUTPUT_SIZE = 256 << 10, RATIO_COUNTS_FROM = 16 << 20 };

struct PartReader {
    Context *ctx;
    Part *part;
    size_t next_chunk;
    zip_file_t *entry;
    zip_stat_t declared;
    struct inflate_state *inflater; /* NULL for a stored entry. */
    uint8_t *input;
    uint64_t consumed, produced;
    uint32_t crc;
    bool ended;
};

static bool tree_is_changed(const Part *part) {
    return part->root && part->root->parent && part->root->parent->changed;
}

bool part_is_changed(const Part *part) {
    return part->entry < 0 || tree_is_changed(part);
}

int part_pack(Part *part) {
    if (!tree_is_changed(part))
        return 0;
    Context *ctx = part->package->ctx;
    BUFFER(text, ctx);
    xml_write(&text, ctx, part->root->parent, part->package->strict);
    part->root->parent->changed = false;
    part->entry = -1;
    part->chunks = (ChunkList){0};
    return chunks_add(&part->chunks, ctx, buffer_slice(&text));
}

void part_set_chunks(Part *part, ChunkList chunks) {
    part->entry = -1;
    part->root = NULL;
    part->chunks = chunks;
}

int part_set_bytes(Part *part, Slice bytes) {
    part_set_chunks(part, (ChunkList){0});
    return chunks_add(&part->chunks, part->package->ctx, bytes);
}

int part_set_xml(Part *part, XmlNode *root) {
    XmlNode *document = xml_new(part->package->ctx, "#document");
    NEED(document && root);
    part->root = xml_append(document, root);
    return 0;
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
    NEED(reader->inflater = context_allocate(ctx, sizeof *reader->inflater + INPUT_SIZE));
    reader->input = (uint8_t *)(reader->inflater + 1);
    isal_inflate_init(reader->inflater);
    return 0;
}

static int read_raw(size_t *size, PartReader *reader, void *into, size_t room) {
    zip_int64_t got = zip_fread(reader->entry, into, room);
    if (got < 0)
        return archive_fail(reader->ctx, zip_file_get_error(reader->entry), reader->part->name);
    *size = (size_t)got;
    reader->consumed += *size;
    return 0;
}

static int inflate_some(size_t *size, PartReader *reader, char *into, size_t room) {
    struct inflate_state *inflater = reader->inflater;
    inflater->next_out = (uint8_t *)into;
    inflater->avail_out = (uint32_t)room;
    while (inflater->avail_out && inflater->block_state != ISAL_BLOCK_FINISH) {
        size_t got = inflater->avail_in;
        if (!got) {
            TRY(read_raw(&got, reader, reader->input, INPUT_SIZE));
            inflater->next_in = reader->input;
            inflater->avail_in = (uint32_t)got;
        }
        uint32_t room_before = inflater->avail_out;
        if (isal_inflate(inflater) != ISAL_DECOMP_OK)
            return FAIL(reader->ctx, QUIRE_CORRUPT, DAMAGED_HINT, "the compressed data of %s is damaged",
                        reader->part->name);
        if (!got && inflater->avail_out == room_before)
            break;
    }
    *size = room - inflater->avail_out;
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
    if (part->package->inflated > ctx->call->limits->inflated_bytes)
        return FAIL_LIMIT(ctx, inflated_bytes, "the inflated size of the package");
    if (reader->produced > RATIO_COUNTS_FROM &&
        reader->produced / (reader->consumed + 1) >= ctx->call->limits->inflation_ratio)
        return FAIL_LIMIT(ctx, inflation_ratio, "the inflation ratio of %s", part->name);
    return 0;
}

int part_reader_next(Buffer *out, PartReader *reader) {
    Context *ctx = reader->ctx;
    const ChunkList *chunks = &reader->part->chunks;
    TRY(context_check(ctx));
    if (!reader->entry)
        return reader->next_chunk < chunks->count ? chunk_inflate(out, ctx, &chunks->items[reader->next_chunk++]) : 0;
    if (reader->ended)
        return 0;
    size_t size = 0, room = MIN(MAX(reader->declared.size, reader->produced) + 1024, (size_t)OUTPUT_SIZE);
    char *into = buffer_room(out, room);
    NEED(into);
    TRY(reader->inflater ? inflate_some(&size, reader, into, room) : read_raw(&size, reader, into, room));
    out->size += size;
    reader->produced += size;
    reader->crc = crc32_gzip_refl(reader->crc, (const uint8_t *)into, size);
    reader->ended = !size || (reader->inflater && reader->inflater->block_state == ISAL_BLOCK_FINISH && size < room);
    if (reader->ended && reader->crc != reader->declared.crc)
        return FAIL(ctx, QUIRE_CORRUPT, DAMAGED_HINT, "%s does not match its checksum", reader->part->name);
    return count_inflated(reader);
}

int part_read(Buffer *out, Part *part) {
    SCRATCH(scratch, part->package->ctx);
    PartReader *reader;
    TRY(part_reader_open(&reader, &scratch, part));
    for (size_t before = SIZE_MAX; before != out->size;) {
        before = out->size;
        TRY(part_reader_next(out, reader));
    }
    return 0;
}

typedef struct Feed {
    PartReader *reader;
    Buffer *bytes;
} Feed;

static int feed_parser(Slice *chunk, void *payload) {
    Feed *feed = payload;
    feed->bytes->size = 0;
    TRY(part_reader_next(feed->bytes, feed->reader));
    *chunk = buffer_slice(feed->bytes);
    return 0;
}

int part_peek_xml(XmlNode **root, Context *scratch, Part *part) {
    *root = part ? part->root : NULL;
    if (!part || part->root)
        return 0;
    SCRATCH(reading, scratch);
    BUFFER(bytes, scratch);
    Feed feed = {.bytes = &bytes};
    TRY(part_reader_open(&feed.reader, &reading, part));
    return xml_parse_from(root, scratch, feed_parser, &feed, part->name);
}

int part_xml(XmlNode **root, Part *part) {
    TRY(part_peek_xml(root, part ? part->package->ctx : NULL, part));
    if (part)
        part->root = *root;
    return 0;
}
