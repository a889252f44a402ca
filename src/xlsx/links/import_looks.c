/* Carries the styles and the shared texts of a sheet over from another workbook. Theme colours and fonts become those
 * of this workbook's theme, as in Excel. */
#include "base/number.h"
#include "text/xstring.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/links/import.h"
#include "xlsx/rich.h"

enum { FIRST_CUSTOM_FORMAT = 164 };

static void carry_number_format(const Import *import, XmlNode *node) {
    const XmlNode *format = xml_child_with(xml_child(import->other.book->styles, "x:numFmts"), "x:numFmt", "numFmtId",
                                           text_or(xml_get(node, "numFmtId"), ""));
    const char *code = xml_get(xml_is(node, "x:numFmt") ? node : format, "formatCode");
    Context *ctx = import->book->ctx;
    if (code)
        xml_set_integer(ctx, node, "numFmtId",
                        workbook_format_id(import->book, slice_copy(ctx, escapes_decode(ctx, slice_of(code)))));
    else if (xml_integer(node, "numFmtId", 0) >= FIRST_CUSTOM_FORMAT)
        xml_set(ctx, node, "numFmtId", "0");
}

static int carry(uint32_t *out, Import *import, const char *list, int64_t index);

static int carry_attribute(Import *import, XmlNode *node, const char *attribute, const char *list) {
    uint32_t index;
    if (!xml_get(node, attribute))
        return 0;
    TRY(carry(&index, import, list, xml_integer(node, attribute, 0)));
    xml_set_integer(import->book->ctx, node, attribute, index);
    return 0;
}

static int carry_parts(Import *import, XmlNode *style) {
    carry_number_format(import, style);
    TRY(carry_attribute(import, style, "fontId", "x:fonts"));
    TRY(carry_attribute(import, style, "fillId", "x:fills"));
    TRY(carry_attribute(import, style, "borderId", "x:borders"));
    xml_remove_children(style, "x:extLst");
    return 0;
}

/* A named style that this workbook has too is this workbook's. */
static int carry_named_style(uint32_t *out, Import *import, XmlNode *entry, int64_t index) {
    Workbook *book = import->book;
    Context *ctx = book->ctx;
    const XmlNode *named = xml_child_with(xml_child(import->other.book->styles, "x:cellStyles"), "x:cellStyle", "xfId",
                                          text_format(ctx, "%" PRId64, index));
    const XmlNode *own = xml_child_with(xml_child(book->styles, "x:cellStyles"), "x:cellStyle", "name",
                                        text_or(xml_get(named, "name"), ""));
    XmlNode *list = xml_child(book->styles, "x:cellStyleXfs"), *copy = xml_copy_empty(ctx, named);
    *out = (uint32_t)MAX(xml_integer(own, "xfId", 0), 0);
    if (own || !named || !index || !list)
        return 0;
    TRY(carry_parts(import, entry));
    *out = (uint32_t)xml_count(list, NULL);
    xml_append(list, entry);
    xml_set_integer(ctx, list, "count", *out + 1);
    xml_set_integer(ctx, copy, "xfId", *out);
    xml_set(ctx, copy, "xr:uid", NULL);
    workbook_style_entry(book, "x:cellStyles", copy);
    return 0;
}

static int carry_entry(uint32_t *out, Import *import, const char *list, int64_t index) {
    Workbook *book = import->book;
    XmlNode *entry = xml_copy(book->ctx, workbook_style_at(import->other.book, list, index));
    Part *from, *to;
    *out = 0;
    if (!entry && text_equal(list, "x:dxfs"))
        entry = xml_new(book->ctx, "x:dxf");
    if (!entry || (!index && text_equal(list, "x:cellXfs")))
        return 0;
    TRY(part_related(&from, import->other.book->package->main, "styles"));
    TRY(part_related(&to, book->package->main, "styles"));
    if (from && to)
        TRY(graft_nodes(&import->graft, entry, from, to));
    if (text_equal(list, "x:cellStyleXfs"))
        return carry_named_style(out, import, entry, index);
    if (text_equal(list, "x:cellXfs")) {
        TRY(carry_parts(import, entry));
        TRY(carry_attribute(import, entry, "xfId", "x:cellStyleXfs"));
        return workbook_cell_style(out, book, entry);
    }
    carry_number_format(import, xml_child(entry, "x:numFmt"));
    *out = workbook_style_entry(book, list, entry);
    return 0;
}

/* The number here of an entry in one of the other workbook's lists, such as x:fonts. */
static int carry(uint32_t *out, Import *import, const char *list, int64_t index) {
    Context *ctx = import->book->ctx;
    const uint64_t facts[] = {hash_bytes(slice_of(list), 0), (uint64_t)index};
    Slice key = {(const char *)facts, sizeof facts};
    uint32_t *known = map_find(&import->styles, key);
    if (!known) {
        NEED(known = NEW(ctx, uint32_t));
        TRY(carry_entry(known, import, list, index));
        TRY(map_store(ctx, &import->styles, slice_keep(ctx, key), known));
    }
    *out = *known;
    return 0;
}

static int carry_table_style(Import *import, const char *name) {
    Workbook *book = import->book;
    XmlNode *copy = xml_copy(book->ctx, xml_child_with(xml_child(import->other.book->styles, "x:tableStyles"),
                                                       "x:tableStyle", "name", name));
    if (!copy || xml_child_with(xml_child(book->styles, "x:tableStyles"), "x:tableStyle", "name", name))
        return 0;
    xml_set(book->ctx, copy, "xr9:uid", NULL);
    TRY(import_formats(import, copy));
    workbook_style_entry(book, "x:tableStyles", copy);
    return 0;
}

int import_formats(Import *import, XmlNode *root) {
    for (XmlNode *node = root; node; node = node == root ? xml_find(root, NULL) : xml_find_next(node, root, NULL)) {
        for (const XmlAttribute *item = node->attributes; item; item = item->next)
            if (text_equal(item->name, "dxfId") || text_ends(item->name, "DxfId"))
                TRY(carry_attribute(import, node, item->name, "x:dxfs"));
        if (xml_get(node, "numFmtId"))
            carry_number_format(import, node);
        if (xml_is(node, "x:col"))
            TRY(carry_attribute(import, node, "style", "x:cellXfs"));
        else if (xml_is(node, "x:phoneticPr"))
            TRY(carry_attribute(import, node, "fontId", "x:fonts"));
        else if (xml_is_any(node, "x:tableStyleInfo x:pivotTableStyleInfo"))
            TRY(carry_table_style(import, text_or(xml_get(node, "name"), "")));
    }
    return 0;
}

typedef struct Carrying {
    Import *import;
    Sheet *sheet;
} Carrying;

static int refuse_cell(const Carrying *job, const Row *row, const Cell *cell, const char *hint, const char *what) {
    return FAIL(row->memory, QUIRE_INVALID_ARGUMENT, hint, "%s of %s holds %s",
                place_text(row->memory, job->sheet->name, range_of((Address){row->number, cell->column})),
                job->import->other.path, what);
}

static int carry_text(Workbook *book, const RecordScope *scope, Row *row, Cell *cell) {
    XmlNode *runs;
    Slice text;
    TRY(cell_rich_text(&runs, row->memory, book, scope, cell));
    if (runs) {
        xml_remove_children(runs, "x:phoneticPr");
        cell_set_rich_text(cell, row, book, runs);
        return 0;
    }
    TRY(cell_text(&text, row->memory, book, cell));
    cell_set_value(cell, row->memory, CELL_INLINE, escapes_encode(row->memory, text.data ? text : slice_of("")));
    return 0;
}

static int carry_cell(const Carrying *job, Row *row, Cell *cell) {
    Import *import = job->import;
    Workbook *other = import->other.book;
    const NumberFormat *format;
    const char *mark = NULL;
    TRY(workbook_number_format(&format, other, cell->style));
    if (other->date1904 != import->book->date1904 && format->shows_date && cell_has_content(cell) &&
        !import_convert_date(import, job->sheet, row, cell))
        return refuse_cell(job, row, cell, "Take its rows with office_query into a new sheet.",
                           "a date that is calculated, is read by a formula, a rule or a chart, or lies before 1904, "
                           "and the workbooks count dates from different years");
    if (attributes_get(cell->attributes, "vm").size && !cell->formula)
        return refuse_cell(job, row, cell, "Clear it in a copy of that file first.",
                           "a picture or linked data, which cannot be copied");
    attributes_set(&cell->attributes, row->memory, "vm", NULL);
    if (cell_is_dynamic(cell))
        TRY(workbook_dynamic_mark(&mark, import->book));
    attributes_set(&cell->attributes, row->memory, "cm", mark);
    if (cell->type == CELL_SHARED && cell->value.data)
        TRY(carry_text(other, &job->sheet->grid->scope, row, cell));
    return carry(&cell->style, import, "x:cellXfs", cell->style);
}

static int carry_row(void *payload, Row *row) {
    const Carrying *job = payload;
    int64_t old;
    uint32_t style;
    if (integer_parse(&old, attributes_get(row->attributes, "s"))) {
        TRY(carry(&style, job->import, "x:cellXfs", old));
        attributes_set(&row->attributes, row->memory, "s", text_format(row->memory, "%u", style));
    }
    EACH (cell, &row->cells)
        TRY(carry_cell(job, row, cell));
    row_changed(row);
    return 0;
}

int import_looks(Import *import, Sheet *sheet) {
    TRY(workbook_load_styles(import->other.book));
    TRY(workbook_ensure_styles(import->book));
    if (!sheet->has_cells)
        return 0;
    TRY(sheet_grid(sheet));
    TRY(grid_visit(sheet->grid, 1, LAST_ROW, false, carry_row, &(Carrying){import, sheet}));
    TRY(import_formats(import, sheet->grid->frame));
    EACH (table, &sheet->tables)
        TRY(import_formats(import, (*table)->root));
    EACH (pivot, &sheet->pivots)
        TRY(import_formats(import, (*pivot)->root));
    return grid_save(sheet->grid);
}
