/* add_data_table: Excel's own table of one formula under other inputs, which the calculation fills. */
#include "xlsx/edit/edit.h"

static int take_input(Address *out, Step *step, const char *key, Range whole) {
    Sheet *sheet;
    Range range;
    *out = (Address){0};
    if (!json_get(step->op, key))
        return 0;
    TRY(workbook_cells(&sheet, &range, step->book, step->sheet, json_string(step->op, key, "")));
    if (sheet != step->sheet)
        return INVALID(
            step,
            "Put the table on the sheet of its inputs, as Excel requires. office_recalc with scenarios needs no table.",
            "%s lies on \"%s\"", key, sheet->name);
    if (!range_is_cell(range) || (range_overlaps(whole, range) && !address_equal(whole.first, range.first)))
        return INVALID(step, "Give one cell outside the table.", "%s is %s", key, range_text(step->ctx, range));
    *out = range.first;
    return 0;
}

/* The formula to show stands in the corner of a table with two inputs, and else along the edge with no values. */
static Address formula_for(Range whole, Address cell, Address row_input, Address column_input) {
    return (Address){column_input.row ? whole.first.row : cell.row, row_input.row ? whole.first.column : cell.column};
}

/* Each result is shown in its formula's number format, unless it has one. */
static int prepare_cell(Step *step, Address address, Address source) {
    const NumberFormat *own, *wanted;
    Cell *cell;
    Row *row;
    TRY(grid_find_cell(&cell, step->sheet->grid, source));
    if (!cell || !cell->formula)
        return INVALID(step,
                       "With both inputs the formula stands in the top left cell, with row_input alone in the first "
                       "column, and with column_input alone in the first row.",
                       "%s needs the formula to show", address_text(step->ctx, source));
    TRY(workbook_number_format(&wanted, step->book, cell->style));
    TRY(grid_edit_cell(&cell, &row, step->sheet->grid, address));
    TRY(workbook_number_format(&own, step->book, cell->style));
    if (own == wanted || !text_equal_caseless(own->code, "General"))
        return 0;
    return workbook_style_with_format(&cell->style, step->book, cell->style, wanted->code);
}

static int check_place(Step *step, Range body) {
    Range taken;
    Cell *first;
    EACH (table, &step->sheet->tables)
        if (range_overlaps((*table)->range, body))
            return INVALID(step, "Pick another place.", "%s lies in the table %s", range_text(step->ctx, body),
                           table_name(*table));
    if ((uint64_t)range_height(body) * range_width(body) > step->ctx->call->limits->array_cells)
        return FAIL_LIMIT(step->ctx, array_cells, "the size of the data table");
    TRY(grid_find_cell(&first, step->sheet->grid, body.first));
    if (first && first->formula && first->formula->kind == FORMULA_DATA_TABLE &&
        range_covers(body, first->formula->ref))
        TRY(sheet_clear(step->sheet, first->formula->ref, false));
    TRY(sheet_content(&taken, step->sheet, body));
    if (taken.first.row)
        return INVALID(step, "Include the row and the column of headings in range, and clear the rest.",
                       "the results need %s, and %s is not empty", range_text(step->ctx, body),
                       range_text(step->ctx, taken));
    return sheet_prepare(step->sheet, body);
}

int xlsx_add_data_table(Step *step) {
    Grid *grid = step->sheet->grid;
    Range whole;
    Address across, down;
    Cell *cell;
    Row *row;
    TRY(step_range(&whole, step, "range"));
    TRY(take_input(&across, step, "row_input", whole));
    TRY(take_input(&down, step, "column_input", whole));
    if (range_height(whole) < 2 || range_width(whole) < 2 || address_equal(across, down))
        return INVALID(step, "Give range with its row and column of headings, and row_input, column_input or both.",
                       "a data table needs two rows, two columns, and one input cell or two different ones");
    Range body = {{whole.first.row + 1, whole.first.column + 1}, whole.last};
    TRY(check_place(step, body));
    for (Address at = body.first; at.row <= body.last.row; at.row++) {
        for (at.column = body.first.column; at.column <= body.last.column; at.column++)
            TRY(prepare_cell(step, at, formula_for(whole, at, across, down)));
        TRY(grid_trim(grid));
    }
    TRY(grid_edit_cell(&cell, &row, grid, body.first));
    NEED(cell->formula = NEW(row->memory, Formula));
    *cell->formula = (Formula){FORMULA_DATA_TABLE, .ref = body};
    attributes_set(&cell->formula->attributes, row->memory, "dt2D", across.row && down.row ? "1" : "0");
    attributes_set(&cell->formula->attributes, row->memory, "dtr", across.row ? "1" : "0");
    attributes_set(&cell->formula->attributes, row->memory, "r1",
                   address_text(row->memory, across.row ? across : down));
    if (across.row && down.row)
        attributes_set(&cell->formula->attributes, row->memory, "r2", address_text(row->memory, down));
    step->book->formulas_changed = true;
    step_report(step, body);
    return range_is_cell(body) ? 0 : LIST_ADD(step->ctx, &grid->arrays, body);
}
