#include "xlsx/export/snapshot.h"

#include "base/number.h"
#include "drawing/picture.h"
#include "xlsx/read/scan.h"

#include <math.h>

/* Sizes are in points. The page is A4 less its margins. */
enum {
    USUAL_ROWS = 100,
    USUAL_COLUMNS = 30,
    MOST_ROWS = 400,
    MOST_COLUMNS = 100,
    PAGE_SHORT = 566,
    PAGE_LONG = 813,
    ROW_HEIGHT = 15,
    COLUMN_WIDTH = 48
};

static int add_drawings(Range *used, Sheet *sheet) {
    XmlNode *root;
    TRY(part_related_xml(&root, sheet->part, "drawing"));
    EACH_BELOW (from, root, "xdr:from") {
        const XmlNode *to = xml_next(from, "xdr:to"), *corner = to ? to : from, *extent = xml_next(from, "xdr:ext");
        int64_t row = integer_or(xml_text(xml_child(corner, "xdr:row")), 0) +
                      xml_integer(extent, "cy", 0) / EMU_PER_POINT / ROW_HEIGHT + 2;
        int64_t column = integer_or(xml_text(xml_child(corner, "xdr:col")), 0) +
                         xml_integer(extent, "cx", 0) / EMU_PER_POINT / COLUMN_WIDTH + 1 + !to;
        *used = range_union(
            *used, (Range){{1, 1}, {(uint32_t)MIN(MAX(row, 1), LAST_ROW), (uint32_t)MIN(MAX(column, 1), LAST_COLUMN)}});
    }
    return 0;
}

static int choose_range(Range *range, Sheet *sheet, bool is_given) {
    Context *ctx = sheet->book->ctx;
    Range used = range_union(sheet->grid->used, range_of((Address){1, 1}));
    TRY(add_drawings(&used, sheet));
    if (range->last.row == LAST_ROW)
        range->last.row = MAX(used.last.row, range->first.row);
    if (range->last.column == LAST_COLUMN)
        range->last.column = MAX(used.last.column, range->first.column);
    Range wanted = *range;
    range->last.row = MIN(range->last.row, range->first.row + (is_given ? MOST_ROWS : USUAL_ROWS) - 1);
    range->last.column = MIN(range->last.column, range->first.column + (is_given ? MOST_COLUMNS : USUAL_COLUMNS) - 1);
    if (!address_equal(wanted.last, range->last))
        context_warn(ctx, "range_cut",
                     "%s is too large to read in one picture, which shows %s. Ask for another range to see more.",
                     range_text(ctx, wanted), range_text(ctx, *range));
    return 0;
}

static double width_of(const Grid *grid, Range range) {
    double width = COLUMN_WIDTH * (range.last.column - range.first.column + 1.5);
    EACH_NAMED (node, xml_child(grid->frame, "x:cols"), "x:col") {
        double count = fmin(xml_number(node, "max", 0), range.last.column) -
                       fmax(xml_number(node, "min", 0), range.first.column) + 1;
        width +=
            fmax(count, 0) *
            ((xml_boolean(node, "hidden", false) ? 0 : fmin(xml_number(node, "width", 9), 255) * 5.25) - COLUMN_WIDTH);
    }
    return fmax(width, COLUMN_WIDTH);
}

static int add_height(void *height, Row *row) {
    double own;
    *(double *)height += attributes_flag(row->attributes, "hidden")                  ? -ROW_HEIGHT
                         : number_parse(&own, attributes_get(row->attributes, "ht")) ? fmin(fabs(own), 409) - ROW_HEIGHT
                                                                                     : 0;
    return 0;
}

typedef struct RowCount {
    uint32_t written, hidden;
} RowCount;

static int count_row(void *payload, Row *row) {
    RowCount *count = payload;
    count->written++;
    count->hidden += attributes_flag(row->attributes, "hidden");
    return 0;
}

/* With no row or no column to draw, the picture would be empty. */
static int refuse_hidden(Sheet *sheet, Range range) {
    Context *ctx = sheet->book->ctx;
    RowCount rows = {0};
    TRY(grid_visit(sheet->grid, range.first.row, range.last.row, false, count_row, &rows));
    if (rows.hidden == (grid_hides_absent_rows(sheet->grid) ? rows.written : range_height(range)))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Give a range with rows that show, or show these first with set_filter or set_rows.",
                    "all rows of %s are hidden or filtered out", place_text(ctx, sheet->name, range));
    float *widths = NEW_ARRAY(ctx, float, LAST_COLUMN + 1);
    NEED(widths);
    frame_widths(widths, sheet->grid->frame);
    for (uint32_t column = range.first.column; column <= range.last.column; column++)
        if (widths[column] > 0)
            return 0;
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                "Give a range with columns that show, or show these first with set_columns.",
                "all columns of %s are hidden", place_text(ctx, sheet->name, range));
}

static void set_page(Grid *grid, bool is_wide) {
    Context *ctx = grid->ctx;
    XmlNode *frame = grid->frame, *properties = xml_ensure(ctx, frame, "x:sheetPr");
    xml_set(ctx, xml_ensure(ctx, properties, "x:pageSetUpPr"), "fitToPage", "1");
    xml_remove_children(frame, "x:printOptions x:pageMargins x:pageSetup x:headerFooter x:rowBreaks x:colBreaks");
    bool has_lines = xml_boolean(xml_at(frame, "x:sheetViews/x:sheetView"), "showGridLines", true);
    xml_place(frame, xml_build(ctx, NULL, "<x:printOptions headings=\"1\" gridLines=\"%d\"/>", has_lines));
    xml_place(
        frame,
        xml_build(ctx, NULL,
                  "<x:pageMargins left=\"0.2\" right=\"0.2\" top=\"0.2\" bottom=\"0.2\" header=\"0\" footer=\"0\"/>"));
    xml_place(frame, xml_build(ctx, NULL, "<x:pageSetup paperSize=\"9\" orientation=\"%s\"/>",
                               is_wide ? "landscape" : "portrait"));
}

/* The other sheets are hidden, or they would print too. */
void workbook_show_only(Workbook *book, const Sheet *sheet, const Range *range) {
    Context *ctx = book->ctx;
    size_t position = 0;
    for (size_t index = 0; index < book->sheets.count; index++) {
        position = book->sheets.items[index] == sheet ? index : position;
        xml_set(ctx, book->sheets.items[index]->node, "state", book->sheets.items[index] == sheet ? NULL : "hidden");
    }
    xml_set_integer(ctx, xml_ensure(ctx, xml_ensure(ctx, book->root, "x:bookViews"), "x:workbookView"), "activeTab",
                    (int64_t)position);
    XmlNode *names = xml_ensure(ctx, book->root, "x:definedNames");
    EACH_CHILD (name, names)
        if (text_starts(xml_get(name, "name"), "_xlnm.Print_") &&
            (range || xml_integer(name, "localSheetId", -1) != (int64_t)position))
            xml_remove(name);
    if (!range)
        return;
    BUFFER(area, ctx);
    sheet_name_add(&area, slice_of(sheet->name));
    for (int corner = 0; corner < 2; corner++) {
        buffer_add(&area, corner ? ":$" : "!$");
        column_add(&area, corner ? range->last.column : range->first.column);
        buffer_format(&area, "$%u", corner ? range->last.row : range->first.row);
    }
    xml_build(ctx, names, "<x:definedName name=\"_xlnm.Print_Area\" localSheetId=\"%zu\">%s</x:definedName>", position,
              buffer_text(&area));
}

int xlsx_prepare_snapshot(Snapshot *out, Package *package, const char *sheet_name, const char *cells) {
    Workbook *book;
    Sheet *sheet = NULL;
    Range range = WHOLE_SHEET;
    TRY(workbook_open(&book, package));
    TRY(workbook_choose(&sheet, &range, book, sheet_name, cells, true));
    if (!sheet)
        return FAIL(book->ctx, QUIRE_NOT_FOUND, "Render its pages instead.", "the workbook has no worksheet");
    *out = (Snapshot){sheet->name, 1};
    if (sheet->has_cells) {
        TRY(sheet_grid(sheet));
        TRY(choose_range(&range, sheet, cells));
        TRY(refuse_hidden(sheet, range));
        double width = width_of(sheet->grid, range), height = ROW_HEIGHT * (range.last.row - range.first.row + 2);
        TRY(grid_visit(sheet->grid, range.first.row, range.last.row, false, add_height, &height));
        set_page(sheet->grid, width > height);
        *out = (Snapshot){place_text(book->ctx, sheet->name, range),
                          fmin(1, fmin(PAGE_LONG / fmax(width, height), PAGE_SHORT / fmax(fmin(width, height), 1)))};
    }
    workbook_show_only(book, sheet, sheet->has_cells ? &range : NULL);
    return workbook_save(book);
}
