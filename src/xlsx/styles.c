/* Cell styles and their number formats. */
#include "base/file.h"
#include "xlsx/escapes.h"
#include "xlsx/workbook.h"

enum { FIRST_CUSTOM_FORMAT = 164, MOST_STYLES = 65490 };

static const char styles_order[] =
    "x:numFmts x:fonts x:fills x:borders x:cellStyleXfs x:cellXfs x:cellStyles x:dxfs x:tableStyles x:colors x:extLst";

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
                                 : number_format_builtin(xml_integer(style, "numFmtId", 0))));
    return map_put(ctx, &book->formats_by_id, id, format);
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
                            "application/vnd.openxmlformats-officedocument.spreadsheetml.styleSheet+xml", defaults));
    EACH_CHILD (list, book->styles ? defaults : NULL) {
        if (xml_child(xml_child(book->styles, list->name), NULL))
            continue;
        xml_remove_children(book->styles, list->name);
        xml_place(book->styles, list, styles_order);
    }
    book->styles_loaded = false;
    return workbook_load_styles(book);
}

int64_t workbook_format_id(Workbook *book, const char *code) {
    Context *ctx = book->ctx;
    XmlNode *list = xml_child(book->styles, "x:numFmts");
    const XmlNode *found = xml_child_with(list, "x:numFmt", "formatCode", code);
    if (found)
        return xml_integer(found, "numFmtId", 0);
    for (int64_t id = 0; id <= 22; id++) /* 5 to 8 and the dates follow the reader's locale. */
        if ((id < 5 || (id > 8 && id < 14) || id > 19) && id != 22 && text_equal(number_format_builtin(id), code))
            return id;
    int64_t id = xml_greatest(book->styles, "x:numFmt", "numFmtId", FIRST_CUSTOM_FORMAT - 1) + 1;
    list = xml_ensure(ctx, book->styles, "x:numFmts", styles_order);
    xml_build(ctx, list, "<x:numFmt numFmtId=\"%ld\" formatCode=\"%s\"/>", id, code);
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

uint32_t workbook_style_entry(Workbook *book, const char *list_name, XmlNode *entry) {
    XmlNode *list = xml_ensure(book->ctx, book->styles, list_name, styles_order);
    uint32_t index = 0;
    EACH_CHILD (other, list) {
        if (xml_equal(other, entry))
            return index;
        index++;
    }
    xml_append(list, entry);
    xml_set_integer(book->ctx, list, "count", index + 1);
    return index;
}

int workbook_cell_style(uint32_t *out, Workbook *book, XmlNode *wanted) {
    Context *ctx = book->ctx;
    for (*out = 0; *out < book->cell_styles.count; ++*out)
        if (xml_equal(book->cell_styles.items[*out], wanted))
            return 0;
    if (*out >= MOST_STYLES)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Use fewer different formats.", "Excel allows %d cell styles",
                    MOST_STYLES);
    XmlNode *list = xml_child(book->styles, "x:cellXfs");
    xml_set_integer(ctx, list, "count", *out + 1);
    return remember_style(book, xml_append(list, wanted));
}
