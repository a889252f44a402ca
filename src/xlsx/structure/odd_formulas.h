/* The formulas that a list's last record has for itself, which say nothing of how the next is calculated. */
#pragma once

#include "xlsx/edit/edit.h"

typedef LIST(uint32_t) OddColumns;

/* =12+5 is one record's figure, and no rule for the next. */
bool cell_is_rule(const Cell *cell);
/* The columns in which the last row of `data` is calculated otherwise than the row above. `data` starts at the header.
 */
int list_find_odd_formulas(OddColumns *out, Context *ctx, Sheet *sheet, Range data);
