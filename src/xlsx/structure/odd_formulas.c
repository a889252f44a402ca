#include "xlsx/structure/odd_formulas.h"

#include "calc/syntax/tree.h"
#include "xlsx/structure/shift.h"

bool cell_is_rule(const Cell *cell) {
    Slice rest = cell && cell->formula ? cell->formula->text : (Slice){0};
    for (Token token; token_next(&token, &rest);)
        if (token.kind >= TOKEN_REFERENCE && token.kind <= TOKEN_TABLE)
            return true;
    return false;
}

/* As a subtotal or a running balance does. The first record after the one, or of the other, differs by design. */
static bool reads_own_line(const Cell *cell, uint32_t row, bool sideways) {
    Slice rest = cell->formula->text;
    Address at = {row, cell->column};
    for (Token token; token_next(&token, &rest);) {
        if (token.kind != TOKEN_REFERENCE || token.prefix.size)
            continue;
        Range range = area_range_at(&token.area, at, at);
        uint32_t own = line_of(at, !sideways);
        if (line_of(range.first, !sideways) <= own && own <= line_of(range.last, !sideways))
            return true;
    }
    return false;
}

static const Cell *cell_before(const Clip *clip, Address at, bool sideways, uint32_t distance) {
    if (line_of(at, sideways) <= distance)
        return NULL;
    *along(&at, sideways) -= distance;
    size_t low = 0, high = clip->rows.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (clip->rows.items[middle].number == at.row)
            return row_find(&clip->rows.items[middle], at.column);
        if (clip->rows.items[middle].number < at.row)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

bool period_has_odd_formula(const Clip *periods, Address at, bool sideways) {
    const Cell *cell = cell_before(periods, at, sideways, 0), *previous = cell_before(periods, at, sideways, 1);
    /* The first period is often calculated otherwise, so there have to be three. */
    if (!cell_is_rule(cell) || !cell_is_rule(previous) || !cell_is_rule(cell_before(periods, at, sideways, 2)))
        return false;
    /* The first forecast after the actuals goes on from them. */
    if (reads_own_line(cell, at.row, sideways) && !reads_own_line(previous, at.row - !sideways, sideways))
        return false;
    for (uint32_t distance = 1; distance <= PERIODS_COMPARED; distance++) {
        const Cell *earlier = cell_before(periods, at, sideways, distance);
        if (cell_is_rule(earlier) && formula_outline(earlier->formula->text) == formula_outline(cell->formula->text))
            return false;
    }
    return true;
}

static bool next_reference(Token *token, Slice *rest) {
    while (token_next(token, rest))
        if (token->kind == TOKEN_REFERENCE)
            return true;
    return false;
}

/* The formula some rows above, if only its references may differ from the cell's; else empty. */
static Slice like_formula(const Clip *records, Address at, uint32_t distance) {
    const Cell *cell = cell_before(records, at, false, 0), *earlier = cell_before(records, at, false, distance);
    bool is_alike =
        cell_is_rule(earlier) && formula_outline(earlier->formula->text) == formula_outline(cell->formula->text);
    return is_alike ? earlier->formula->text : (Slice){0};
}

/* What an end of a reference does from one record to the next. */
typedef enum Course { COURSE_AS_FILLED, COURSE_HELD, COURSE_PICKED } Course;

static Corner corner_of(const Token *token, bool is_last) {
    return is_last ? token->area.last : token->area.first;
}

static bool is_in_line(const Token *token, const Token *other, bool is_last) {
    return slice_equal(token->prefix, other->prefix) &&
           corner_of(token, is_last).column == corner_of(other, is_last).column;
}

/* `tokens` has the reference in this row and in the `count` - 1 rows above it, from the bottom up. */
static Course course_of(const Token *tokens, size_t count, uint32_t row, bool is_last) {
    Corner own = corner_of(tokens, is_last);
    bool is_near = !tokens->prefix.size && !own.fixed_row && (own.row == row || own.row + 1 == row);
    if (count < 2 || !own.row || is_near)
        return COURSE_AS_FILLED;
    if (!is_in_line(tokens, tokens + 1, is_last))
        return COURSE_PICKED;
    uint32_t above = corner_of(tokens + 1, is_last).row;
    if (own.row == above + !own.fixed_row)
        return COURSE_AS_FILLED;
    for (const Token *token = tokens + 1; token < tokens + count; token++)
        if (!is_in_line(tokens, token, is_last) || corner_of(token, is_last).row != own.row)
            return COURSE_PICKED;
    return COURSE_HELD;
}

/* Writes the formula with a $ before each row that all the records read. False if each picks its own cell. */
static bool add_rule(Buffer *out, const Clip *records, Address at) {
    Slice rest[RECORDS_COMPARED] = {cell_before(records, at, false, 0)->formula->text};
    size_t count = 1;
    while (count < RECORDS_COMPARED && (rest[count] = like_formula(records, at, (uint32_t)count)).size)
        count++;
    bool is_rule = true;
    for (Token tokens[RECORDS_COMPARED]; token_next(tokens, rest);) {
        bool holds_first = false, holds_last = false;
        if (tokens->kind == TOKEN_REFERENCE) {
            size_t known = 1;
            while (known < count && next_reference(tokens + known, rest + known))
                known++;
            Course first = course_of(tokens, known, at.row, false), last = course_of(tokens, known, at.row, true);
            is_rule &= first != COURSE_PICKED && last != COURSE_PICKED;
            holds_first = first == COURSE_HELD;
            holds_last = last == COURSE_HELD;
        }
        if (!holds_first && !holds_last) {
            buffer_append(out, tokens->text);
            continue;
        }
        tokens->area.first.fixed_row |= holds_first;
        tokens->area.last.fixed_row |= holds_last;
        buffer_append(out, tokens->prefix);
        area_add(out, tokens->area);
    }
    return is_rule;
}

static int take_records(Clip *out, Context *memory, Sheet *sheet, Range last) {
    last.first.row = last.last.row - MIN(last.last.row, RECORDS_COMPARED) + 1;
    return clip_take(out, memory, sheet, last);
}

int record_hold_references(Clip *record, Sheet *sheet) {
    Clip records;
    TRY(take_records(&records, record->ctx, sheet, record->range));
    EACH (row, &record->rows)
        EACH (cell, &row->cells) {
            if (!cell_is_rule(cell))
                continue;
            BUFFER(text, record->ctx);
            add_rule(&text, &records, (Address){row->number, cell->column});
            cell->formula->text = slice_keep(record->ctx, buffer_slice(&text));
        }
    return 0;
}

/* Whether a formula reads one record that is not the one right above it. */
static bool picks_record(const Cell *cell, Range data) {
    Slice rest = cell->formula->text;
    for (Token token; next_reference(&token, &rest);) {
        Range read = area_range(token.area);
        if (!token.prefix.size && !token.area.first.fixed_row && range_height(read) == 1 &&
            read.first.row > data.first.row && read.first.row + 2 < data.last.row)
            return true;
    }
    return false;
}

int list_find_odd_formulas(OddColumns *out, Context *ctx, Sheet *sheet, Range data) {
    /* The first record is often calculated otherwise, so there have to be three. */
    if (range_height(data) <= 3)
        return 0;
    SCRATCH(memory, ctx);
    Clip clip;
    uint32_t last = data.last.row;
    TRY(take_records(&clip, &memory, sheet, data));
    const Row *record = clip.rows.count ? &clip.rows.items[clip.rows.count - 1] : NULL;
    if (!record || record->number != last)
        return 0;
    Range previous;
    TRY(sheet_content(&previous, sheet, (Range){{last - 1, data.first.column}, {last - 1, data.last.column}}));
    EACH (cell, &record->cells) {
        if (!cell_is_rule(cell))
            continue;
        Address at = {last, cell->column};
        const Cell *above = cell_before(&clip, at, false, 1);
        BUFFER(rule, &memory);
        bool is_odd = !previous.first.row && picks_record(cell, data);
        if (like_formula(&clip, at, 1).size)
            is_odd = !add_rule(&rule, &clip, at);
        else if (cell_is_rule(above))
            is_odd = !reads_own_line(cell, last, false) && !reads_own_line(above, last - 1, false);
        if (is_odd)
            TRY(LIST_ADD(ctx, out, cell->column));
    }
    return 0;
}
