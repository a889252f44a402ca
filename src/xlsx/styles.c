/* Cell styles and their number formats. */
#include "base/file.h"
#include "text/xstring.h"
#include "xlsx/escapes.h"
#include "xlsx/workbook.h"

enum { FIRST_CUSTOM_FORMAT = 164, MOST_STYLES = 65490 };

static int remember_style(Workbook *book, XmlNode *node) {
    TRY(LIST_ADD(book->ctx, &book->cell_styles, node));
    return LIST_ADD(book->ctx, &book->formats, NULL);
}

int workbook_load_styles(Workbook *book) {
    if (book->styles_loaded)
        return 0;
    TRY(part_related_xml(&book->styles, book->package->main, "styles"));
    book->styles_loaded = true;
    EACH_CHILD (node, xml_child(book->styles, "x:cellXfs"))
        TRY(remember_style(book, xml_is(node, "mc:AlternateContent") ? xml_find(node, "x:xf") : node));
    return 0;
}

/* A file does not name the language of the Excel that wrote it, but its fonts have that language's character set. */
static const char *built_in_code(const Workbook *book, int64_t id) {
    EACH_BELOW (charset, xml_child(book->styles, "x:fonts"), "x:charset") {
        const char *code = number_format_east_asian(id, xml_integer(charset, "val", 0));
        if (code)
            return code;
    }
    return number_format_builtin(id);
}

static int format_by_id(const NumberFormat **out, Workbook *book, const XmlNode *style) {
    Context *ctx = book->ctx;
    const char *id = text_or(xml_get(style, "numFmtId"), "0");
    *out = map_get(&book->formats_by_id, id);
    if (*out)
        return 0;
    const char *code =
        xml_get(xml_child_with(xml_child(book->styles, "x:numFmts"), "x:numFmt", "numFmtId", id), "formatCode");
    NumberFormat *format = NEW(ctx, NumberFormat);
    NEED(*out = format);
    TRY(number_format_parse(format, ctx,
                            code ? slice_copy(ctx, escapes_decode(ctx, slice_of(code)))
                                 : built_in_code(book, xml_integer(style, "numFmtId", 0))));
    return map_put(ctx, &book->formats_by_id, id, format);
}

int workbook_format_by_id(const NumberFormat **out, Workbook *book, uint32_t id) {
    char digits[UNSIGNED_DIGITS];
    TRY(workbook_load_styles(book));
    if ((*out = map_find(&book->formats_by_id, unsigned_spell(digits, id))))
        return 0;
    return format_by_id(out, book, xml_build(book->ctx, NULL, "<x:xf numFmtId=\"%u\"/>", id));
}

int workbook_number_format(const NumberFormat **out, Workbook *book, uint32_t style) {
    TRY(workbook_load_styles(book));
    if (style >= book->formats.count)
        return format_by_id(out, book, NULL);
    if (!book->formats.items[style])
        TRY(format_by_id(&book->formats.items[style], book, book->cell_styles.items[style]));
    *out = book->formats.items[style];
    return 0;
}

/* A workbook need not have styles at all. */
int workbook_ensure_styles(Workbook *book) {
    Context *ctx = book->ctx;
    TRY(workbook_load_styles(book));
    if (book->cell_styles.count)
        return 0;
    XmlNode *defaults = xml_resource(ctx, "xlsx/blank/xl/styles.xml");
    Part *part, *main = book->package->main;
    if (!book->styles)
        TRY(package_add_xml(&part, NULL, main, "styles", "xl/styles.xml",
                            "application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml", defaults));
    EACH_CHILD (list, book->styles ? defaults : NULL) {
        if (xml_child(xml_child(book->styles, list->name), NULL))
            continue;
        xml_remove_children(book->styles, list->name);
        xml_place(book->styles, list);
    }
    book->styles_loaded = false;
    return workbook_load_styles(book);
}

int64_t workbook_format_id(Workbook *book, const char *code) {
    Context *ctx = book->ctx;
    XmlNode *list = xml_child(book->styles, "x:numFmts");
    const XmlNode *found = xml_child_with(list, "x:numFmt", "formatCode", xstring_stored(ctx, code));
    if (found)
        return xml_integer(found, "numFmtId", 0);
    for (int64_t id = 0; id <= 22; id++) /* 5 to 8 and the dates follow the reader's locale. */
        if ((id < 5 || (id > 8 && id < 14) || id > 19) && id != 22 && text_equal(number_format_builtin(id), code))
            return id;
    int64_t id = xml_greatest(book->styles, "x:numFmt", "numFmtId", FIRST_CUSTOM_FORMAT - 1) + 1;
    list = xml_ensure(ctx, book->styles, "x:numFmts");
    xml_build(ctx, list, "<x:numFmt numFmtId=\"%ld\" formatCode=\"%s\"/>", id, xstring_stored(ctx, code));
    xml_set_integer(ctx, list, "count", (int64_t)xml_count(list, NULL));
    return id;
}

int workbook_style_with_format(uint32_t *out, Workbook *book, uint32_t style, const char *code) {
    Context *ctx = book->ctx;
    TRY(workbook_ensure_styles(book));
    NEED(book->cell_styles.count);
    XmlNode *wanted = xml_copy(ctx, book->cell_styles.items[style < book->cell_styles.count ? style : 0]);
    xml_set_integer(ctx, wanted, "numFmtId", workbook_format_id(book, code));
    xml_set(ctx, wanted, "applyNumberFormat", "1");
    return workbook_cell_style(out, book, wanted);
}

/* One of the styles' lists, such as x:fonts, by position and by content. */
typedef struct StyleList {
    XmlNode *node;
    LIST(XmlNode *) entries;
    Map positions; /* Of the first entry with each hash, for the first `hashed` entries. */
    size_t hashed;
} StyleList;

typedef struct Position {
    uint64_t hash;
    uint32_t index;
} Position;

static int open_list(StyleList **out, Workbook *book, const char *name) {
    XmlNode *node = xml_child(book->styles, name);
    *out = map_get(&book->style_lists, name);
    if (*out && (*out)->node == node)
        return 0;
    NEED(*out = NEW(book->ctx, StyleList));
    (*out)->node = node;
    EACH_CHILD (entry, node)
        TRY(LIST_ADD(book->ctx, &(*out)->entries, entry));
    return map_put(book->ctx, &book->style_lists, name, *out);
}

const XmlNode *workbook_style_at(Workbook *book, const char *list_name, int64_t index) {
    StyleList *list;
    if (open_list(&list, book, list_name) || index < 0 || (size_t)index >= list->entries.count)
        return NULL;
    return list->entries.items[index];
}

static Slice key_of(const uint64_t *hash) {
    return (Slice){(const char *)hash, sizeof *hash};
}

static int hash_entries(Context *ctx, StyleList *list) {
    for (; list->hashed < list->entries.count; list->hashed++) {
        Position *position = NEW(ctx, Position);
        NEED(position);
        *position = (Position){xml_hash(list->entries.items[list->hashed]), (uint32_t)list->hashed};
        if (!map_find(&list->positions, key_of(&position->hash)))
            TRY(map_store(ctx, &list->positions, key_of(&position->hash), position));
    }
    return 0;
}

uint32_t workbook_style_entry(Workbook *book, const char *list_name, XmlNode *entry) {
    Context *ctx = book->ctx;
    StyleList *list;
    uint64_t hash = xml_hash(entry);
    xml_ensure(ctx, book->styles, list_name);
    if (open_list(&list, book, list_name) || hash_entries(ctx, list))
        return 0;
    const Position *known = map_find(&list->positions, key_of(&hash));
    if (known && xml_equal(list->entries.items[known->index], entry))
        return known->index;
    if (LIST_ADD(ctx, &list->entries, xml_append(list->node, entry)))
        return 0;
    xml_set_integer(ctx, list->node, "count", (int64_t)list->entries.count);
    return (uint32_t)list->entries.count - 1;
}

int workbook_cell_style(uint32_t *out, Workbook *book, XmlNode *wanted) {
    *out = workbook_style_entry(book, "x:cellXfs", wanted);
    if (*out < book->cell_styles.count)
        return 0;
    if (*out >= MOST_STYLES)
        return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, "Use fewer different formats.", "Excel allows %d cell styles",
                    MOST_STYLES);
    return remember_style(book, wanted);
}

double workbook_font_scale(Workbook *book, uint32_t style) {
    const XmlNode *look = style < book->cell_styles.count ? book->cell_styles.items[style] : NULL,
                  *first = workbook_style_at(book, "x:fonts", 0),
                  *own = workbook_style_at(book, "x:fonts", xml_integer(look, "fontId", 0));
    double usual = xml_number(xml_child(first, "x:sz"), "val", 11),
           size = xml_number(xml_child(own, "x:sz"), "val", 11);
    return size > 0 ? MIN(size / MAX(usual, 1), 40) : 1;
}
