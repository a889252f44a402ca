#include "xlsx/structure/running.h"

#include "xlsx/escapes.h"
#include "xlsx/objects/objects.h"

/* The rows that change their places. */
static Range span_of(const RowMove *move) {
    return lines_range(MIN(move->block.first.row, move->before), MAX(move->block.last.row, move->before - 1), false);
}

static uint32_t new_row(const RowMove *move, uint32_t row) {
    Range span = span_of(move), block = move->block;
    bool goes_up = move->before < block.first.row;
    if (row < span.first.row || row > span.last.row)
        return row;
    if (row < block.first.row || row > block.last.row)
        return goes_up ? row + range_height(block) : row - range_height(block);
    return goes_up ? span.first.row + (row - block.first.row) : span.last.row - (block.last.row - row);
}

static bool is_local(const Token *token, Context *ctx, Sheet *sheet) {
    return token->kind == TOKEN_REFERENCE && token_sheet(ctx, sheet->book, sheet, token) == sheet;
}

static bool is_on_moving_sheet(const Token *token, Context *ctx, const RowMove *move) {
    const Sheet *sheet =
        token->kind == TOKEN_REFERENCE ? token_sheet(ctx, move->sheet->book, move->sheet, token) : NULL;
    for (size_t index = 0; index < move->step_count; index++)
        if (move->steps[index].sheet == sheet)
            return true;
    return false;
}

/* How a formula runs on from the rows above it. */
typedef struct Running {
    bool accumulates; /* As SUM($B$2:B5) does. */
    bool carries;     /* As C4+B5 does in C5. */
    Range inputs;     /* Around what it reads in its own row. */
} Running;

/* Zeroed if it reads any other row by its distance, which makes it one record's own. */
static Running running_of(Context *ctx, Sheet *sheet, Slice formula, Address at) {
    Running running = {0};
    bool has_table = false;
    for (Token token; token_next(&token, &formula);) {
        has_table |= token.kind == TOKEN_TABLE;
        if (token.kind != TOKEN_REFERENCE || !token.area.first.row ||
            (token.area.first.fixed_row && token.area.last.fixed_row))
            continue;
        Range read = area_range(token.area);
        if (!is_local(&token, ctx, sheet))
            return (Running){0};
        if (token.area.first.fixed_row && read.last.row <= at.row && read.last.row + 1 >= at.row)
            running.accumulates = true;
        else if (read.first.row == at.row && read.last.row == at.row)
            running.inputs = range_union(running.inputs, read);
        else if (range_height(read) == 1 && read.first.row + 1 == at.row)
            running.carries |= range_contains(read, (Address){at.row - 1, at.column});
        else
            return (Running){0};
    }
    running.carries &= running.inputs.first.row || has_table;
    return running;
}

static Slice plain_formula(const Cell *cell) {
    return cell && cell->formula && cell->formula->kind == FORMULA_NORMAL ? cell->formula->text : (Slice){0};
}

static bool has_pattern(const Row *row, const Tree *pattern) {
    uint32_t column = pattern->origin.column;
    Slice formula = plain_formula(row_find(row, column));
    return formula.size && tree_matches(pattern, formula, (Address){row->number, column});
}

static bool reads_inputs(const Token *token, Range inputs, uint32_t row) {
    Range read = area_range(token->area);
    return !token->area.first.fixed_row && read.first.row == row && read.first.column <= inputs.last.column &&
           read.last.column >= inputs.first.column;
}

/* Whether the cell above a series is its first record's, as =B2 is, and not an opening balance. */
static bool starts_series(Context *ctx, Sheet *sheet, Slice formula, Range inputs, uint32_t row) {
    for (Token token; token_next(&token, &formula);)
        if (token.kind == TOKEN_TABLE || (is_local(&token, ctx, sheet) && reads_inputs(&token, inputs, row)))
            return true;
    return false;
}

/* What the formula reads that is no part of the running, such as a rate or an opening balance, follows its row. With
 * `inputs`, the formula starts the series, and only those are part of it. */
static void follow_parameters(const RowMove *move, Context *ctx, Formula *formula, uint32_t row, const Range *inputs) {
    BUFFER(text, ctx);
    Slice rest = formula->text;
    for (Token token; token_next(&token, &rest);) {
        bool is_parameter =
            is_on_moving_sheet(&token, ctx, move) && token.area.first.row &&
            token.area.first.row == token.area.last.row &&
            (inputs ? !reads_inputs(&token, *inputs, row) : token.area.first.fixed_row && token.area.last.fixed_row);
        if (!is_parameter) {
            buffer_append(&text, token.text);
            continue;
        }
        token.area.first.row = token.area.last.row = new_row(move, token.area.first.row);
        buffer_append(&text, token.prefix);
        area_add(&text, token.area);
    }
    formula->text = slice_keep(ctx, buffer_slice(&text));
}

/* `pattern` is the formula in the last row that changes its place. */
static int lift_column(RowMove *move, Context *memory, const Tree *pattern, Running running) {
    Sheet *sheet = move->sheet;
    Address at = pattern->origin;
    Clip clip;
    TRY(clip_take(&clip, memory, sheet, (Range){{1, at.column}, {sheet->grid->used.last.row, at.column}}));
    Row *rows = clip.rows.items;
    size_t first = 0;
    while (rows[first].number < at.row)
        first++;
    size_t last = first;
    while (first && rows[first - 1].number + 1 == rows[first].number && has_pattern(&rows[first - 1], pattern))
        first--;
    while (last + 1 < clip.rows.count && rows[last + 1].number == rows[last].number + 1 &&
           has_pattern(&rows[last + 1], pattern))
        last++;
    uint32_t top = span_of(move).first.row;
    bool moves_start = top < rows[first].number;
    if (first == last || top + 1 < rows[first].number || (moves_start && (!first || rows[first - 1].number != top)))
        return 0;
    if (moves_start) {
        const Cell *start = row_find(&rows[--first], at.column);
        Range inputs = running.inputs.first.row ? running.inputs : WHOLE_SHEET;
        if (!starts_series(memory, sheet, plain_formula(start), inputs, top)) {
            if (!running.carries || !cell_has_content(start) || (!start->formula && start->type != CELL_NUMBER))
                return 0;
            return FAIL(memory, QUIRE_INVALID_ARGUMENT,
                        "Move rows only below it, or first make it a formula of its own row's amount.",
                        "the running total in %s starts from %s, which would no longer come first",
                        range_text(memory, (Range){{top + 1, at.column}, {rows[last].number, at.column}}),
                        address_text(memory, (Address){top, at.column}));
        }
        follow_parameters(move, memory, start->formula, top, &inputs);
    }
    for (size_t index = first + moves_start; index <= last; index++)
        follow_parameters(move, memory, row_find(&rows[index], at.column)->formula, rows[index].number, NULL);
    clip.range = (Range){{rows[first].number, at.column}, {rows[last].number, at.column}};
    clip.rows.items += first;
    clip.rows.count = last - first + 1;
    return LIST_ADD(memory, &move->totals, clip);
}

int running_totals_lift(RowMove *move, Context *memory) {
    uint32_t last = span_of(move).last.row;
    Clip clip;
    TRY(clip_take(&clip, memory, move->sheet, lines_range(last, last, false)));
    EACH (row, &clip.rows) {
        EACH (cell, &row->cells) {
            Address at = {last, cell->column};
            Running running = running_of(memory, move->sheet, plain_formula(cell), at);
            Tree *pattern;
            if (!running.accumulates && !running.carries)
                continue;
            TRY(tree_parse(&pattern, memory, cell->formula->text, at));
            TRY(lift_column(move, memory, pattern, running));
        }
    }
    return 0;
}

/* What read the end of a running total from outside its rows, as a closing balance does, has followed that record. */
static bool point_at_end(Rewrite *rewrite, Buffer *out, const Token *token) {
    const RowMove *move = rewrite->payload;
    if (token->kind != TOKEN_REFERENCE || token->area.is_range ||
        (!rewrite->cell.row && !xml_is(rewrite->node, "x:definedName")) ||
        token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token) != move->sheet)
        return false;
    Address read = area_range(token->area).first;
    EACH (total, &move->totals) {
        Address end = total->range.last;
        bool is_within = rewrite->home == move->sheet && rewrite->cell.row >= total->range.first.row &&
                         rewrite->cell.row <= end.row && !token->area.first.fixed_row;
        if (is_within || read.row == end.row || !address_equal(read, (Address){new_row(move, end.row), end.column}))
            continue;
        buffer_append(out, token->prefix);
        area_add(out, area_over(token->area, range_of(end)));
        return rewrite->is_outdated = true;
    }
    return false;
}

int running_totals_restore(const RowMove *move) {
    Sheet *sheet = move->sheet;
    bool has_new_end = false;
    EACH (total, &move->totals)
        has_new_end |= total->range.last.row == span_of(move).last.row;
    if (has_new_end)
        TRY(workbook_rewrite(&(Rewrite){.book = sheet->book, .replace = point_at_end, .payload = move}));
    EACH (total, &move->totals) {
        TRY(sheet_clear(sheet, total->range, false));
        EACH (row, &total->rows)
            TRY(clip_put_row(total, row, sheet, 0, 0, PASTE_FORMULAS));
        TRY(sheet_mark_edited(sheet, total->range));
    }
    return 0;
}

/* As written for the first record. Empty if the column is not calculated. */
static Slice column_formula(Context *ctx, const Table *table, uint32_t column) {
    return escapes_decode(ctx,
                          slice_of(xml_text(xml_child(table_column_at(table, column), "x:calculatedColumnFormula"))));
}

int running_totals_check_start(const Shift *shift, const Table *table) {
    Range old = table_body(table), first = old, whole = table->range;
    first.last.row = first.first.row;
    if (shift->kind != SHIFT_INSERT || shift->sideways || shift->stays || shift->mover.first.row ||
        !table_has_header(table) || !shift_place(shift, &first) || !shift_place(shift, &whole) ||
        first.first.row == whole.first.row + 1)
        return 0;
    SCRATCH(scratch, shift->sheet->book->ctx);
    for (Address at = old.first; at.column <= old.last.column; at.column++) {
        Slice formula = column_formula(&scratch, table, at.column);
        Cell *cell;
        Tree *pattern;
        if (!running_of(&scratch, shift->sheet, formula, at).carries)
            continue;
        TRY(tree_parse(&pattern, &scratch, formula, at));
        TRY(grid_find_cell(&cell, shift->sheet->grid, at));
        if (cell_has_content(cell) && !(cell->formula && tree_matches(pattern, cell->formula->text, at)))
            return FAIL(&scratch, QUIRE_INVALID_ARGUMENT, "Insert below that row, and then use move_rows if need be.",
                        "the running total in the table %s starts from %s, which would no longer come first",
                        table_name(table), address_text(&scratch, at));
    }
    return 0;
}

/* The tables have been shifted by the time that references are. */
static Range body_before_shift(const Table *table) {
    Range body = table->before_shift;
    body.first.row += table_has_header(table);
    body.last.row -= table_has_totals(table);
    return body;
}

/* The table whose calculated column the formula at hand is, or whose column's formula its cell has. */
static const Table *calculating_table(const Rewrite *rewrite, const Shift *shift) {
    if (!rewrite->cell.row)
        return xml_is(rewrite->node, "x:calculatedColumnFormula") ? rewrite->table : NULL;
    /* A cell that changes its place is a record's own, unless running_totals_lift has taken it. */
    if (shift->mover.first.row)
        return NULL;
    EACH (table, &shift->sheet->tables) {
        Range body = body_before_shift(*table);
        if (!range_contains(body, rewrite->cell))
            continue;
        Slice formula = column_formula(rewrite->scratch, *table, rewrite->cell.column);
        return formula.size && tree_matches(rewrite->tree, formula, (Address){body.first.row, rewrite->cell.column})
                   ? *table
                   : NULL;
    }
    return NULL;
}

bool calculated_column_reads(Range *out, const Rewrite *rewrite, const Shift *shift, Area area, const Range *followed) {
    bool shifts_rows = shift->kind == SHIFT_MOVE ? range_width(shift->mover) == LAST_COLUMN : !shift->sideways;
    Range old = area_range(area);
    bool is_fixed = area.first.fixed_row && area.last.fixed_row;
    if (!shifts_rows || shift->grows || rewrite->home != shift->sheet || !area.first.row ||
        (is_fixed && !area.is_range) || !shift_spans(shift, old))
        return false;
    const Table *table = calculating_table(rewrite, shift);
    if (!table)
        return false;
    Range body = body_before_shift(table), own = range_of(rewrite->cell);
    uint32_t top = table_body(table).first.row;
    if (rewrite->cell.row && !shift_place(shift, &own))
        return false;
    int64_t moved = rewrite->cell.row ? (int64_t)own.first.row - rewrite->cell.row : (int64_t)top - body.first.row;
    bool starts_at_top = area.is_range && area.first.fixed_row && old.first.row == body.first.row;
    /* A few rows that happen to start at the top are particular records. */
    if (is_fixed && (!starts_at_top || old.last.row < body.last.row))
        return false;
    bool follows_an_end = (area.first.fixed_row && !starts_at_top) || area.last.fixed_row;
    if (follows_an_end && !followed)
        return false;
    int64_t first = old.first.row + moved, last = area.last.fixed_row ? followed->last.row : old.last.row + moved;
    if (area.first.fixed_row)
        first = starts_at_top ? top : followed->first.row;
    if (first < 1 || first > last || last > LAST_ROW)
        return false;
    *out = (Range){{(uint32_t)first, old.first.column}, {(uint32_t)last, old.last.column}};
    return true;
}
