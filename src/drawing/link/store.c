/* How data links are kept in a file. */
#include "base/file.h"
#include "base/unicode.h"
#include "drawing/extension.h"
#include "drawing/link.h"
#include "format/scrub.h"

#include <zlib.h>

enum { LINKS_VERSION = 1 };

/* A path from the root, as seen from a folder. */
static const char *relative_path(Context *ctx, const char *folder, const char *path) {
    Slice rest = slice_of(*folder ? folder : NULL), step;
    BUFFER(way, ctx);
    while (slice_split(&step, &rest, '/')) {
        if (!way.size && !strncmp(path, step.data, step.size) && path[step.size] == '/')
            path += step.size + 1;
        else
            buffer_add(&way, "../");
    }
    buffer_add(&way, path);
    return buffer_keep(&way, ctx);
}

/* What still leads upwards is left for the jail to refuse. */
const char *link_source_path(Context *ctx, const char *folder, const Json *link) {
    const char *path = json_string(json_get(link, "from"), "path", "");
    Slice base = slice_of(folder);
    for (; base.size && text_starts(path, "../"); path += strlen("../")) {
        const char *slash = memrchr(base.data, '/', base.size);
        base.size = slash ? (size_t)(slash - base.data) : 0;
    }
    return text_format(ctx, "%.*s%s%s", SLICE_ARGS(base), base.size ? "/" : "", path);
}

void link_renew(const Edit *edit, Json *link, const SourceTable *table) {
    Json *from = json_set(link, "from", json_copy(edit->ctx, table->again));
    json_set(
        from, "path",
        json_new_string(edit->ctx, relative_path(edit->ctx, text_or(edit->folder, ""), json_string(from, "path", ""))));
}

Json *link_new(const Edit *edit, const char *kind, const SourceTable *table) {
    Json *link = json_new_object(edit->ctx);
    json_add_string(edit->ctx, link, "kind", kind);
    link_renew(edit, link, table);
    return link;
}

const char *link_table_size(Context *ctx, const Json *rows) {
    size_t width = 0;
    EACH_JSON (row, rows)
        width = MAX(width, json_count(row));
    return text_format(ctx, "%zu by %zu", json_count(rows), width);
}

static const char *text_of_cell(const Json *cell) {
    return text_or(cJSON_GetStringValue(cJSON_IsObject(cell) ? json_get(cell, "text") : cell), "");
}

/* A figure has digits, and no more letters in a row than a unit such as "kg" or "€M". */
bool link_is_wording(const Json *cell) {
    enum { LONGEST_UNIT = 2, LATIN_LETTERS = 0xC0, PUNCTUATION = 0x2000, EAST_ASIAN = 0x3040 };
    Slice rest = slice_trim(slice_of(text_of_cell(cell)));
    bool is_wording = rest.size && !strpbrk(rest.data, "0123456789");
    for (size_t letters = 0; rest.size && !is_wording;) {
        int32_t character = utf8_next(&rest);
        bool is_foreign = (character >= LATIN_LETTERS && character < PUNCTUATION) || character >= EAST_ASIAN;
        letters = is_foreign || (character < 0x80 && is_letter((char)character)) ? letters + 1 : 0;
        is_wording = letters > LONGEST_UNIT;
    }
    return is_wording;
}

/* Spaces and line breaks do not count, since a cell does not keep them as the workbook has them. */
const char *link_table_words(Context *ctx, const Json *rows) {
    uint32_t sum = 0;
    EACH_JSON (row, rows) {
        EACH_JSON (cell, row) {
            uLong own = 0;
            for (const char *at = link_is_wording(cell) ? text_of_cell(cell) : ""; *at; at++)
                if ((unsigned char)*at > ' ')
                    own = crc32_z(own, (const Bytef *)at, 1);
            sum += (uint32_t)own;
        }
    }
    return text_format(ctx, "%08" PRIx32, sum);
}

int link_read_table(SourceTable *out, Json **link, Edit *edit, const Json *spec) {
    bool has_header = json_boolean(spec, "header", true);
    *out = (SourceTable){.rows = cJSON_IsArray(spec) ? (Json *)spec : json_get(spec, "rows"), .header_rows = 1};
    *link = NULL;
    if (!out->rows == !json_get(spec, "from"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give rows: [[cell, ...], ...], or from: {path, sheet, range}.",
                    "the table has %s", out->rows ? "both `rows` and `from`" : "no cells");
    if (out->rows)
        return 0;
    TRY(edit->host->read_source(out, edit->host->self, json_get(spec, "from"), SOURCE_TABLE));
    if (out->is_told_by_fills)
        return FAIL(edit->ctx, QUIRE_REFUSED,
                    "Give rows, with a fill for each such cell; or show the range as a picture from office_render; or "
                    "name a range without those cells.",
                    "much of the range is told by the colours of empty cells, which a table from it would not have");
    *link = link_new(edit, "table", out);
    json_add_count(edit->ctx, *link, "header_rows", has_header ? out->header_rows : 0);
    json_add_string(edit->ctx, *link, "size", link_table_size(edit->ctx, out->rows));
    json_add_string(edit->ctx, *link, "words", link_table_words(edit->ctx, out->rows));
    return 0;
}

/* The element whose last child the list is. */
static XmlNode *list_owner(const XmlNode *holder) {
    if (xml_is_any(holder, "p:sp p:graphicFrame"))
        return xml_child(xml_child(holder, NULL), "p:nvPr");
    return (XmlNode *)holder;
}

static const char *prefix_for(const XmlNode *owner) {
    if (xml_is_any(owner, "p:nvPr p:sld p:presentation"))
        return "p";
    return xml_is(owner, "c:chartSpace") ? "c" : "a";
}

XmlNode *link_store_of(const XmlNode *holder) {
    if (xml_is(holder, "w:docVar"))
        return (XmlNode *)holder;
    EACH_CHILD (list, list_owner(holder))
        if (text_equal(xml_local(list), "extLst"))
            return extension_find(list, "q:link");
    return NULL;
}

XmlNode *link_holder_of(const XmlNode *store) {
    XmlNode *owner = store->parent->parent ? store->parent->parent->parent : NULL;
    return xml_is(owner, "p:nvPr") ? owner->parent->parent : owner;
}

int links_read(Json **out, Context *ctx, const XmlNode *store) {
    Json *stored = NULL;
    const char *text = xml_is(store, "w:docVar") ? text_or(xml_get(store, "w:val"), "") : xml_text(store);
    if (*text)
        TRY(json_parse(&stored, ctx, slice_of(text), "a link to a workbook"));
    if (json_integer(stored, "version", LINKS_VERSION) != LINKS_VERSION)
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "Use a newer quire, or remove the links with scrub.",
                    "the file has a link to a workbook of version %" PRId64, json_integer(stored, "version", 0));
    *out = json_new_array(ctx);
    EACH_JSON (link, json_get(stored, "links"))
        if (cJSON_IsObject(link))
            json_add(*out, NULL, json_copy(ctx, link));
    return context_check(ctx);
}

void links_write(Context *ctx, XmlNode *store, const Json *links) {
    const char *text = text_format(ctx, "{\"version\":%d,\"links\":%s}", LINKS_VERSION,
                                   json_first(links) ? json_print(ctx, links) : "[]");
    XmlNode *parent = store ? store->parent : NULL;
    if (!xml_is(store, "w:docVar")) {
        if (!json_first(links))
            extension_remove(store);
        else if (!text_equal(xml_text(store), text))
            xml_set_text(ctx, store, text);
    } else if (!json_first(links)) {
        xml_remove(store);
        xml_remove(xml_child(parent, NULL) ? NULL : parent);
    } else if (!text_equal(xml_get(store, "w:val"), text)) {
        xml_set(ctx, store, "w:val", text);
    }
}

int link_add(Context *ctx, XmlNode *holder, Json *link) {
    static const char *const lists[] = {"p:extLst", "c:extLst", "a:extLst"}, *const entries[] = {"p:ext", "c:ext",
                                                                                                 "a:ext"};
    XmlNode *owner = list_owner(holder);
    int kind = text_index(prefix_for(owner), "p c a");
    Json *links;
    TRY(links_read(&links, ctx, link_store_of(holder)));
    json_add(links, NULL, json_copy(ctx, link));
    XmlNode *store = link_store_of(holder), *list = xml_child(owner, lists[kind]);
    if (!store)
        store = extension_ensure(ctx, list ? list : xml_add(ctx, owner, lists[kind]), entries[kind], "q:link");
    links_write(ctx, store, links);
    return 0;
}

int link_set(Context *ctx, XmlNode *holder, Json *link) {
    extension_remove(link_store_of(holder));
    return link ? link_add(ctx, holder, link) : 0;
}

static bool is_store(const XmlNode *node) {
    return xml_is(node, "q:link") ||
           (xml_is(node, "w:docVar") && text_starts(text_or(xml_get(node, "w:name"), ""), LINK_VARIABLE));
}

/* The stores and their bookmarks. Only a part that has any is parsed. */
static int find_all(NodeList *out, Package *package) {
    Context *ctx = package->ctx;
    *out = (NodeList){0};
    EACH (part, &package->parts) {
        const char *type = (*part)->removed ? "" : part_content_type(*part);
        BUFFER(bytes, ctx);
        XmlNode *root;
        if (!text_ends(type, "+xml") ||
            !(strstr(type, "ml.") || strstr(type, "ms-word") || strstr(type, "ms-powerpoint")))
            continue;
        if (!(*part)->root)
            TRY(part_read(&bytes, *part));
        if (!(*part)->root && !slice_contains(buffer_slice(&bytes), "urn:quire:link") &&
            !slice_contains(buffer_slice(&bytes), LINK_VARIABLE))
            continue;
        TRY(part_xml(&root, *part));
        EACH_BELOW (node, root, NULL)
            if (is_store(node) ||
                (xml_is(node, "w:bookmarkStart") && text_starts(text_or(xml_get(node, "w:name"), ""), LINK_VARIABLE)))
                TRY(LIST_ADD(ctx, out, node));
    }
    return 0;
}

int data_links_exist(bool *out, Package *package) {
    NodeList all;
    TRY(find_all(&all, package));
    *out = all.count;
    return 0;
}

static int move_store(Context *ctx, XmlNode *store, const char *from, const char *to) {
    Json *links;
    TRY(links_read(&links, ctx, store));
    EACH_JSON (link, links)
        json_set(json_get(link, "from"), "path",
                 json_new_string(ctx, relative_path(ctx, to, link_source_path(ctx, from, link))));
    links_write(ctx, store, links);
    return 0;
}

int data_links_move(Package *package, const char *from, const char *to) {
    NodeList all = {0};
    if (!text_equal(from, to))
        TRY(find_all(&all, package));
    EACH (node, &all)
        if (is_store(*node))
            TRY(move_store(package->ctx, *node, from, to));
    return 0;
}

int data_links_adopt(Edit *edit, Package *package, const char *path) {
    while (text_starts(path, "./"))
        path += strlen("./");
    return data_links_move(package, path_folder(edit->ctx, path), text_or(edit->folder, ""));
}

int data_links_remove(Edit *edit, Json *change) {
    NodeList all;
    size_t count = 0;
    TRY(find_all(&all, edit->package));
    EACH (node, &all) {
        count += is_store(*node);
        if (is_store(*node)) {
            links_write(edit->ctx, *node, NULL);
        } else {
            xml_remove(xml_child_with((*node)->parent, "w:bookmarkEnd", "w:id", xml_get(*node, "w:id")));
            xml_remove(*node);
        }
    }
    scrub_report(edit->ctx, change, "data_links", count);
    return 0;
}

size_t link_header_rows(const Json *link, const SourceTable *source) {
    return json_integer(link, "header_rows", 1) ? source->header_rows : 0;
}
