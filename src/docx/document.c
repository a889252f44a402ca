#include "docx/document.h"

#include "docx/field_numbers.h"
#include "text/walk.h"

enum { ID_LENGTH = 5 };

static const char id_letters[] = "abcdefghijkmnpqrstuvwxyz23456789";

typedef struct BlockKey {
    const XmlNode *node;
    uint64_t hash;
} BlockKey;

int document_open(Document **out, Package *package) {
    Document *document = *out = NEW(package->ctx, Document);
    NEED(document);
    XmlNode *root;
    TRY(part_xml(&root, package->main));
    *document = (Document){.ctx = package->ctx, .package = package, .body = xml_child(root, "w:body")};
    if (!document->body)
        return FAIL(package->ctx, QUIRE_CORRUPT, "Open and save the file in Word to repair it.", "%s has no body",
                    package->main->name);
    TRY(part_related_xml(&document->styles, package->main, "styles"));
    EACH_NAMED (style, document->styles, "w:style") {
        TRY(map_put(package->ctx, &document->styles_by_id, text_or(xml_get(style, "w:styleId"), ""), style));
        if (xml_boolean(style, "w:default", false) && text_equal(xml_get(style, "w:type"), "paragraph"))
            document->default_style = style;
    }
    TRY(map_put(package->ctx, &document->styles_by_id, "", document->default_style));
    return field_numbers_count(document, document->body);
}

int document_stories(PartList *out, Document *document) {
    Part *main = document->package->main;
    *out = (PartList){0};
    TRY(LIST_ADD(document->ctx, out, main));
    TRY(part_load_relationships(main));
    EACH (link, &main->relationships) {
        bool wanted = (*link)->part && text_in((*link)->kind, "header footer footnotes endnotes comments");
        EACH (listed, out)
            wanted &= *listed != (*link)->part;
        if (wanted)
            TRY(LIST_ADD(document->ctx, out, (*link)->part));
    }
    return 0;
}

int document_walk(Walk *walk, Document *document) {
    PartList stories;
    walk->styles = &document->styles_by_id;
    TRY(document_stories(&stories, document));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        TRY(walk_part(walk, *part));
    }
    return 0;
}

size_t row_skipped_columns(const XmlNode *row, const char *side) {
    int64_t count = xml_integer(xml_child(xml_child(row, "w:trPr"), side), "w:val", 0);
    return (size_t)MIN(MAX(count, 0), MOST_GRID_COLUMNS);
}

const char *word_value(const XmlNode *node, const char *path) {
    return xml_get(xml_at(node, path), "w:val");
}

bool word_is_on(const XmlNode *toggle) {
    return toggle && xml_boolean(toggle, "w:val", true);
}

static Slice node_key(const XmlNode *const *node) {
    return (Slice){(const char *)node, sizeof *node};
}

static Slice hash_key(const uint64_t *hash) {
    return (Slice){(const char *)hash, sizeof *hash};
}

/* A table goes by its first row, so that filling it in keeps its id. */
static uint64_t hash_block(const XmlNode *block, Buffer *text) {
    bool is_table = xml_is(block, "w:tbl");
    const XmlNode *top = is_table ? xml_find(block, "w:tr") : block;
    text->size = 0;
    EACH_BELOW (piece, top, "w:t")
        buffer_add(text, xml_text(piece));
    return hash_bytes(buffer_slice(text), is_table);
}

static int name_block(Document *document, const BlockKey *key, uint64_t hash) {
    char *id = NEW_ARRAY(document->ctx, char, ID_LENGTH + 1);
    NEED(id);
    do {
        hash = hash_bytes(hash_key(&hash), 0);
        for (int place = 0; place < ID_LENGTH; place++)
            id[place] = id_letters[(hash >> (place * 8)) % (place ? 32 : 24)];
    } while (map_get(&document->blocks_by_id, id));
    TRY(map_put(document->ctx, &document->blocks_by_id, id, key->node));
    return map_store(document->ctx, &document->ids_by_block, node_key(&key->node), id);
}

int document_assign_ids(Document *document) {
    Context *ctx = document->ctx;
    LIST(BlockKey) keys = {0};
    document->ids_by_block = document->blocks_by_id = (Map){0};
    BUFFER(text, ctx);
    EACH_BELOW (node, document->body, NULL)
        if (xml_is(node, "w:p") || xml_is(node, "w:tbl"))
            TRY(LIST_ADD(ctx, &keys, (BlockKey){node, hash_block(node, &text)}));
    Map counts = {0};
    EACH (key, &keys) {
        uint64_t *count = map_find(&counts, hash_key(&key->hash));
        if (!count) {
            NEED(count = NEW(ctx, uint64_t));
            TRY(map_store(ctx, &counts, hash_key(&key->hash), count));
        }
        ++*count;
    }
    uint64_t previous = 0;
    EACH (key, &keys) {
        /* The number of twins is part of a twin's id, so that deleting one does not hand its id to the next. */
        const uint64_t *count = map_find(&counts, hash_key(&key->hash));
        previous = count && *count > 1 ? hash_bytes(hash_key(&key->hash), previous + *count) : key->hash;
        TRY(name_block(document, key, previous));
    }
    return 0;
}

const char *document_block_id(const Document *document, const XmlNode *block) {
    return map_find(&document->ids_by_block, node_key(&block));
}

bool is_block_id(const char *text) {
    return strlen(text) == ID_LENGTH && strspn(text, id_letters) == ID_LENGTH && is_letter(*text);
}

void *node_map_get(const Map *map, const XmlNode *node) {
    return map_find(map, node_key(&node));
}

int node_map_put(Context *ctx, Map *map, const XmlNode *node, const void *value) {
    return map_store(ctx, map, slice_keep(ctx, node_key(&node)), value);
}

XmlNode *word_first(const XmlNode *top, const char *name) {
    return (name ? xml_is(top, name) : xml_is_element(top)) ? (XmlNode *)top : xml_find(top, name);
}

bool word_is_deleted(const XmlNode *node) {
    for (; node; node = node->parent)
        if (xml_is(node, "w:del") || xml_is(node, "w:moveFrom"))
            return true;
    return false;
}

bool paragraph_is_deleted(const XmlNode *paragraph) {
    const XmlNode *mark = xml_at(paragraph, "w:pPr/w:rPr");
    return xml_child(mark, "w:del") || xml_child(mark, "w:moveFrom") ||
           xml_at(xml_ancestor(paragraph, "w:tr"), "w:trPr/w:del");
}
