#include "xlsx/structure/odd_formulas.h"

#include "calc/syntax/tree.h"
#include "xlsx/structure/clip.h"

bool cell_is_rule(const Cell *cell) {
    Slice rest = cell && cell->formula ? cell->formula->text : (Slice){0};
    for (Token token; token_next(&token, &rest);)
        if (token.kind >= TOKEN_REFERENCE && token.kind <= TOKEN_TABLE)
            return true;
    return false;
}

/* As a subtotal or a running balance does. The first record after the one, or of the other, differs by design. */
static bool reads_own_column(const Cell *cell, uint32_t row) {
    Slice rest = cell->formula->text;
    Address at = {row, cell->column};
    for (Token token; token_next(&token, &rest);) {
        if (token.kind != TOKEN_REFERENCE || token.prefix.size)
            continue;
        Range range = area_range_at(&token.area, at, at);
        if (range.first.column <= cell->column && cell->column <= range.last.column)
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
    TRY(clip_take(&clip, &memory, sheet, (Range){{last - 1, data.first.column}, data.last}));
    if (clip.rows.count < 2)
        return 0;
    EACH (cell, &clip.rows.items[1].cells) {
        const Cell *above = row_find(&clip.rows.items[0], cell->column);
        if (cell_is_rule(cell) && cell_is_rule(above) &&
            formula_outline(cell->formula->text) != formula_outline(above->formula->text) &&
            !reads_own_column(cell, last) && !reads_own_column(above, last - 1))
            TRY(LIST_ADD(ctx, out, cell->column));
    }
    return 0;
}
