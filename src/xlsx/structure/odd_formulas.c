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

int list_find_odd_formulas(OddColumns *out, Context *ctx, Sheet *sheet, Range data) {
    /* The first record is often calculated otherwise, so there have to be three. */
    if (range_height(data) <= 3)
        return 0;
    SCRATCH(memory, ctx);
    Clip clip;
    uint32_t last = data.last.row;
    TRY(clip_take(&clip, &memory, sheet, (Range){{last - 1, data.first.column}, data.last}));
    if (clip.rows.count < 2)
        return 0;
    EACH (cell, &clip.rows.items[1].cells) {
        const Cell *above = row_find(&clip.rows.items[0], cell->column);
        if (cell_is_rule(cell) && cell_is_rule(above) &&
            formula_outline(cell->formula->text) != formula_outline(above->formula->text) &&
            !reads_own_line(cell, last, false) && !reads_own_line(above, last - 1, false))
            TRY(LIST_ADD(ctx, out, cell->column));
    }
    return 0;
}
