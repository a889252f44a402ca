/* format_cells and merge_cells. */
#include "base/number.h"
#include "xlsx/look/look.h"
#include "xlsx/structure/places.h"

typedef struct Painter {
    Sheet *sheet;
    Range range;
    const Json *look; /* NULL for the default style. */
    Map merged;       /* From a style and its sides to the result. */
} Painter;

static int restyle(uint32_t *style, Painter *painter, Address at) {
    Workbook *book = painter->sheet->book;
    Range range = painter->range;
    unsigned sides = !json_get(painter->look, "border")
                         ? 0U
                         : (at.column == range.first.column ? ON_LEFT : 0U) |
                               (at.column == range.last.column ? ON_RIGHT : 0U) |
                               (at.row == range.first.row ? ON_TOP : 0U) | (at.row == range.last.row ? ON_BOTTOM : 0U);
    uint64_t key = (uint64_t)*style * SIDE_COMBINATIONS + sides;
    uint32_t *known = map_find(&painter->merged, (Slice){(const char *)&key, sizeof key});
    if (!known) {
        NEED(known = NEW(book->ctx, uint32_t));
        TRY(painter->look ? style_merge(known, book, *style, painter->look, sides) : 0);
        TRY(map_store(book->ctx, &painter->merged, slice_keep(book->ctx, (Slice){(const char *)&key, sizeof key}),
                      known));
    }
    *style = *known;
    return 0;
}

static int paint_existing(void *payload, Row *row) {
    Painter *painter = payload;
    Range range = painter->range;
    /* A row's own style would hide its columns'. */
    bool has_own = attributes_flag(row->attributes, "customFormat"), is_whole = range_width(range) == LAST_COLUMN;
    for (Address at = {row->number, range.first.column}; has_own && !is_whole && at.column <= range.last.column;
         at.column++) {
        Cell *cell;
        TRY(grid_edit_cell(&cell, &row, painter->sheet->grid, at));
    }
    EACH (cell, &row->cells) {
        uint32_t old = cell->style;
        TRY(range_contains(range, (Address){row->number, cell->column})
                ? restyle(&cell->style, painter, (Address){row->number, cell->column})
                : 0);
        if (old != cell->style)
            row_changed(row);
    }
    if (!is_whole || (!has_own && (range_height(range) == LAST_ROW || !painter->look)))
        return 0;
    uint32_t style = has_own ? grid_inherited_style(painter->sheet->grid, row, 1) : 0;
    TRY(restyle(&style, painter, (Address){row->number, 2}));
    attributes_set(&row->attributes, row->memory, "s", style ? text_format(row->memory, "%u", style) : NULL);
    attributes_set(&row->attributes, row->memory, "customFormat", style ? "1" : NULL);
    row_changed(row);
    return 0;
}

/* Whole rows and columns carry the style themselves. Any other range needs a cell for each place. */
static int paint(Sheet *sheet, Range range, const Json *look) {
    Context *ctx = sheet->book->ctx;
    Painter painter = {sheet, range, look, {0}};
    bool is_columns = range_height(range) == LAST_ROW, is_rows = range_width(range) == LAST_COLUMN;
    Row *row;
    Cell *cell;
    for (Address at = range.first; look && !is_columns && at.row <= range.last.row; at.row++) {
        TRY(grid_edit_row(&row, sheet->grid, at.row));
        for (at.column = range.first.column; !is_rows && at.column <= range.last.column; at.column++)
            TRY(grid_edit_cell(&cell, &row, sheet->grid, at));
        TRY(grid_trim(sheet->grid));
        TRY(context_check(ctx));
    }
    TRY(grid_visit(sheet->grid, range.first.row, range.last.row, false, paint_existing, &painter));
    for (XmlNode *column = is_columns ? columns_isolate(sheet, range.first.column, range.last.column) : NULL; column;
         column = columns_next(column, range.last.column)) {
        uint32_t style = (uint32_t)xml_integer(column, "style", 0);
        TRY(restyle(&style, &painter, (Address){2, (uint32_t)xml_integer(column, "min", 0)}));
        xml_set_integer(ctx, column, "style", style);
    }
    return 0;
}

int sheet_reset_styles(Sheet *sheet, Range range) {
    return paint(sheet, range, NULL);
}

int xlsx_format_cells(Step *step) {
    RangeList ranges;
    Range touched = {0};
    TRY(step_ranges(&ranges, step, "range"));
    EACH (range, &ranges) {
        TRY(json_boolean(step->op, "reset", false) ? paint(step->sheet, *range, NULL) : 0);
        TRY(paint(step->sheet, *range, step->op));
        touched = range_union(touched, *range);
        /* With "precision as displayed", a number format changes the number. */
        if (json_get(step->op, "number_format") &&
            !xml_boolean(xml_child(step->book->root, "x:calcPr"), "fullPrecision", true))
            TRY(sheet_mark_edited(step->sheet, *range));
    }
    step_report(step, touched);
    return 0;
}

int xlsx_merge_cells(Step *step) {
    Context *ctx = step->ctx;
    Sheet *sheet = step->sheet;
    RangeList ranges;
    TRY(step_ranges(&ranges, step, "range"));
    EACH (range, &ranges) {
        Range content;
        TRY(sheet_claim(sheet, "x:mergeCell", *range));
        step_report(step, *range);
        if (json_boolean(step->op, "unmerge", false) || range_is_cell(*range))
            continue;
        TRY(sheet_content(&content, sheet, *range));
        if (content.first.row && !range_equal(content, range_of(range->first)))
            return INVALID(step, "Clear the other cells first, or use format_cells with align center_across.",
                           "merging %s would hide what is in %s", range_text(ctx, *range), range_text(ctx, content));
        EACH (table, &sheet->tables)
            if (range_overlaps((*table)->range, *range))
                return INVALID(step, "Merge cells outside it.", "%s overlaps the table %s", range_text(ctx, *range),
                               table_name(*table));
        EACH (array, &sheet->grid->arrays)
            if (!range_is_cell(*array) && range_overlaps(*array, *range))
                return INVALID(step, "Merge cells outside it.", "%s overlaps the array formula in %s",
                               range_text(ctx, *range), range_text(ctx, *array));
        XmlNode *list = xml_ensure(ctx, sheet->grid->frame, "x:mergeCells", worksheet_order);
        xml_build(ctx, list, "<x:mergeCell ref=\"%s\"/>", ranges_text(ctx, &(RangeList){range, 1, 1}));
        list_count_one(ctx, list);
    }
    return 0;
}
