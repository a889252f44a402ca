#include "xlsx/structure/lags.h"

#define PAIRING_CALLS                                                                                                \
    "SUMPRODUCT CORREL PEARSON RSQ SLOPE INTERCEPT STEYX COVAR COVARIANCE.P COVARIANCE.S FORECAST FORECAST.LINEAR "  \
    "LINEST LOGEST TREND GROWTH SUMXMY2 SUMX2MY2 SUMX2PY2 SUMIF SUMIFS COUNTIFS AVERAGEIF AVERAGEIFS MAXIFS MINIFS " \
    "FILTER XLOOKUP LOOKUP"
#define CELLWISE_CALLS "ABS LN LOG LOG10 EXP SQRT POWER SIGN ROUND IF IFERROR ISNUMBER"

/* The widest part of its formula in which a range is worked with cell by cell. Two that share it must be as long. */
static const Term *pairing_of(const Term *term) {
    while (term->parent && (term->parent->kind != TERM_CALL || term_calls(term->parent, CELLWISE_CALLS)))
        term = term->parent;
    return term->parent && term_calls(term->parent, PAIRING_CALLS) ? term->parent : term;
}

/* A heading or a total is unlike the record before it. */
static bool is_like(const Sheet *sheet, const Cell *cell, Address other) {
    Cell *known;
    return !grid_find_cell(&known, sheet->grid, other) && cell_has_content(known) &&
           !known->formula == !cell->formula && (known->type == CELL_NUMBER) == (cell->type == CELL_NUMBER);
}

uint32_t shift_trailing_growth(const Rewrite *rewrite, const Shift *shift, const Sheet *sheet, const Token *token) {
    bool sideways = shift->sideways;
    Range own = area_range(token->area);
    if (!shift->grows || sheet != shift->sheet || !token->area.is_range || !shift_spans(shift, own))
        return 0;
    uint32_t first = line_of(own.first, sideways), last = line_of(own.last, sideways);
    EACH (reference, &rewrite->tree->references) {
        const Term *other = *reference;
        if (other->kind != TERM_REFERENCE || !slice_equal(term_token(other).prefix, token->prefix))
            continue;
        Range lead = area_range_at(&other->area, rewrite->tree->origin, rewrite->cell);
        uint32_t start = line_of(lead.first, sideways), end = line_of(lead.last, sideways);
        if (start <= first || end - start != last - first ||
            !shift_grows_area(rewrite, shift, sheet, area_over(other->area, lead)))
            continue;
        /* A short list of weights may lie beside the records by chance. */
        Address next = own.last;
        Cell *cell;
        ++*along(&next, sideways);
        if (grid_find_cell(&cell, sheet->grid, next) || !cell_has_content(cell))
            continue;
        if (start <= last || (pairing_of(rewrite->term) == pairing_of(other) && is_like(sheet, cell, own.last)))
            return shift_last_taken_in(rewrite, shift, end - start + 1) - end;
    }
    return 0;
}
