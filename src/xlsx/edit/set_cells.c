/* The set_cells operation. */
#include "xlsx/edit/edit.h"

/* A formula is written as for the first cell, and adjusted for each other as if it had been filled in. */
static int fill_range(Step *step, Range range, const Json *content) {
    const char *formula = json_string(content, "formula", NULL);
    if (cJSON_IsNull(content))
        return sheet_clear(step->sheet, range, false);
    if (range_height(range) == LAST_ROW || range_width(range) == LAST_COLUMN)
        return INVALID(step, "Give both corners, as in B2:B99.", "%s is whole rows or columns", content->string);
    TRY(sheet_clear(step->sheet, range, false));
    BUFFER(moved, step->ctx);
    for (Address at = range.first; at.row <= range.last.row; at.row++) {
        for (at.column = range.first.column; at.column <= range.last.column; at.column++) {
            moved.size = 0;
            formula_add_moved(&moved, slice_of(formula), at.row - range.first.row, at.column - range.first.column);
            TRY(formula ? cell_write_formula(step->sheet, at, buffer_text(&moved))
                        : cell_write(step->sheet, at, content));
        }
        TRY(grid_trim(step->sheet->grid));
        TRY(context_check(step->ctx));
    }
    return 0;
}

int xlsx_set_cells(Step *step) {
    Range touched = {0};
    uint64_t count = 0;
    const Json *rows = json_get(step->op, "rows");
    if (!rows && !json_get(step->op, "cells"))
        return INVALID(step, "Give cells, such as {\"B2\": 5}, or rows with at.", "there is nothing to write");
    if (rows) {
        Address corner;
        TRY(address_argument(&corner, step->ctx, json_string(step->op, "at", "A1")));
        TRY(sheet_write_rows(&touched, step->sheet, corner, rows));
        EACH_JSON (row, rows)
            count += json_count(row);
    }
    EACH_JSON (content, json_get(step->op, "cells")) {
        Range range;
        Sheet *sheet = step->sheet;
        if (!range_parse(&range, slice_of(content->string)))
            TRY(workbook_cells(&sheet, &range, step->book, step->sheet, content->string));
        if (sheet != step->sheet)
            return INVALID(step, "Give that sheet as sheet.", "%s lies on \"%s\"", content->string, sheet->name);
        TRY(range_is_cell(range) ? cell_write(sheet, range.first, content) : fill_range(step, range, content));
        touched = range_union(touched, range);
        count += (uint64_t)range_height(range) * range_width(range);
    }
    step_report(step, touched);
    json_add_count(step->ctx, step->change, "cells", count);
    return grid_trim(step->sheet->grid);
}
