/* The set_cells operation. */
#include "base/number.h"
#include "xlsx/objects/objects.h"
#include "xlsx/structure/merges.h"
#include "xlsx/structure/vacancies.h"

#include <math.h>

/* A rate after a run of amounts would show as 0 in their format. */
static bool is_rate_after_amount(const Json *content, const Cell *near) {
    enum { LEAST_AMOUNT = 100 };
    double amount;
    return cJSON_IsNumber(content) && content->valuedouble != 0 && fabs(content->valuedouble) < 1 &&
           near->type == CELL_NUMBER && number_parse(&amount, near->value) && fabs(amount) >= LEAST_AMOUNT;
}

/* The style of the two cells before one, if they agree and hold the same kind of thing as `content`. Else 0. */
static int style_of_run(uint32_t *out, Sheet *sheet, Address address, const Json *content, bool sideways) {
    Cell *near = NULL, *far = NULL;
    const NumberFormat *format;
    *out = 0;
    if (line_of(address, sideways) < 3)
        return 0;
    --*along(&address, sideways);
    TRY(grid_find_cell(&near, sheet->grid, sheet_real_address(sheet, address)));
    --*along(&address, sideways);
    TRY(grid_find_cell(&far, sheet->grid, sheet_real_address(sheet, address)));
    if (!near || !far || !cell_has_content(near) || !near->style || near->style != far->style ||
        (sideways && is_rate_after_amount(content, near)))
        return 0;
    TRY(workbook_number_format(&format, sheet->book, near->style));
    bool is_text = near->type >= CELL_SHARED && near->type <= CELL_STRING;
    bool spells_date = format->is_date && !is_text && content_spells_date(content, sheet->book);
    if (spells_date || (is_text == (bool)cJSON_IsString(content) &&
                        format->is_date == text_equal(json_string(content, "type", NULL), "date")))
        *out = near->style;
    return 0;
}

/* A new cell that carries on a column, or else a row, looks like it. */
static int write_like_neighbours(Sheet *sheet, Address address, const Json *content) {
    Cell *cell;
    Row *row;
    uint32_t style = 0;
    Address real = sheet_real_address(sheet, address);
    TRY(sheet_check_uncovered(sheet, real, content));
    TRY(grid_find_cell(&cell, sheet->grid, real));
    for (int sideways = 0; sideways < 2 && !cell && !style && !cJSON_IsNull(content); sideways++)
        TRY(style_of_run(&style, sheet, address, content, sideways));
    if (style) {
        TRY(grid_edit_cell(&cell, &row, sheet->grid, real));
        cell->style = cell->style ? cell->style : style;
    }
    return cell_write(sheet, real, content);
}

/* A formula is written as for the first cell, and adjusted for each other as if it had been filled in. */
static int fill_range(Step *step, Range range, const Json *content) {
    const char *formula = json_string(content, "formula", NULL);
    /* A formula is meant for its whole column, whatever shows of it. */
    TRY(formula ? step_refuse_filtered_values(step, range) : step_refuse_filtered(step, range));
    if (cJSON_IsNull(content))
        return sheet_clear(step->sheet, range, false);
    if (range_height(range) == LAST_ROW || range_width(range) == LAST_COLUMN)
        return INVALID(step, "Give both corners, as in B2:B99.", "%s is whole rows or columns", content->string);
    TRY(sheet_clear(step->sheet, range, false));
    BUFFER(moved, step->ctx);
    SCRATCH(scratch, step->ctx);
    Tree *tree;
    TRY(tree_parse(&tree, step->ctx, slice_of(formula), range.first));
    for (Address at = range.first; at.row <= range.last.row; at.row++) {
        for (at.column = range.first.column; at.column <= range.last.column; at.column++) {
            Range merge;
            TRY(sheet_covering_merge(&merge, step->sheet, at));
            if (range_contains(range, merge.first))
                continue;
            moved.size = 0;
            tree_add_at(&moved, tree, at);
            context_reset(&scratch);
            Json *filled = json_new_object(&scratch);
            json_add_string(&scratch, filled, "formula", buffer_text(&moved));
            TRY(write_like_neighbours(step->sheet, at, formula ? filled : content));
        }
        TRY(grid_trim(step->sheet->grid));
        TRY(context_check(step->ctx));
    }
    return 0;
}

/* The block of several rows that the operation fills, if all of its cells are empty now. Else zeroed. */
static int find_fresh_block(Range *out, Step *step) {
    const Json *rows = json_get(step->op, "rows");
    Range block = {0}, range, held;
    uint64_t count = 0;
    *out = (Range){0};
    if (rows && range_parse(&range, slice_of(json_string(step->op, "at", "A1")))) {
        Address end = range.first;
        EACH_JSON (row, rows) {
            count += json_count(row);
            end.column = (uint32_t)MIN(range.first.column + MAX(json_count(row), 1) - 1, LAST_COLUMN);
            block = range_union(block, (Range){range.first, end});
            end.row = MIN(end.row + 1, LAST_ROW);
        }
    }
    EACH_JSON (content, json_get(step->op, "cells")) {
        if (!range_parse(&range, slice_of(content->string)))
            return 0;
        block = range_union(block, range);
        count += (uint64_t)range_height(range) * range_width(range);
    }
    /* A header or a total may stand a row apart. */
    if (block.first.column < 2 || range_height(block) < 2 ||
        2 * count < (uint64_t)range_height(block) * range_width(block))
        return 0;
    TRY(sheet_content(&held, step->sheet, block));
    if (!held.first.row)
        *out = block;
    return 0;
}

int xlsx_set_cells(Step *step) {
    Range touched = {0};
    uint64_t count = 0;
    const Json *rows = json_get(step->op, "rows");
    if (!rows && !json_get(step->op, "cells"))
        return INVALID(step, "Give cells, such as {\"B2\": 5}, or rows with at.", "there is nothing to write");
    Range fresh;
    TRY(find_fresh_block(&fresh, step));
    if (rows) {
        Address corner;
        TRY(address_argument(&corner, step->ctx, json_string(step->op, "at", "A1")));
        size_t width = 0;
        EACH_JSON (row, rows) {
            count += json_count(row);
            width = MAX(width, json_count(row));
        }
        Address end = {(uint32_t)MIN(corner.row + json_count(rows) - 1, LAST_ROW),
                       (uint32_t)MIN(corner.column + width - 1, LAST_COLUMN)};
        if (width)
            TRY(step_refuse_filtered_values(step, (Range){corner, end}));
        TRY(sheet_write_rows(&touched, step->sheet, corner, rows, write_like_neighbours));
    }
    EACH_JSON (content, json_get(step->op, "cells")) {
        Range range;
        Sheet *sheet = step->sheet;
        if (!range_parse(&range, slice_of(content->string)))
            TRY(workbook_cells(&sheet, &range, step->book, step->sheet, content->string));
        if (sheet != step->sheet)
            return INVALID(step, "Give that sheet as sheet.", "%s lies on \"%s\"", content->string, sheet->name);
        TRY(range_is_cell(range) ? write_like_neighbours(sheet, range.first, content)
                                 : fill_range(step, range, content));
        touched = range_union(touched, range);
        count += (uint64_t)range_height(range) * range_width(range);
    }
    TRY(sheet_show_fractions(step->sheet, fresh));
    step_report(step, touched);
    json_add_count(step->ctx, step->change, "cells", count);
    return grid_trim(step->sheet->grid);
}
