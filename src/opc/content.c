/* What a part holds: read, parsed, or replaced. */
#include "opc/internal.h"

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
