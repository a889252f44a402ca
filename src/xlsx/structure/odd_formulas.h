/* The formulas that the last record or period has for itself, which say nothing of how the next is calculated. */
#pragma once

#include "xlsx/structure/clip.h"

/* A quarter's and a year's total may stand between a month and the one before it. */
enum { PERIODS_COMPARED = 3 };
/* Two records may read the same cell by chance. */
enum { RECORDS_COMPARED = 3 };

typedef LIST(uint32_t) OddColumns;

/* =12+5 is one record's figure, and no rule for the next. */
bool cell_is_rule(const Cell *cell);
/* Whether a cell is calculated unlike those of the periods before it, which the clip has too. */
bool period_has_odd_formula(const Clip *periods, Address at, bool sideways);
/* For a clip of one row that is to be filled down: fixes the rows that it and the records above it all read. */
int record_hold_references(Clip *record, Sheet *sheet);
/* The columns in which the last row of `data` is calculated otherwise than the row above. `data` starts at the header.
 */
int list_find_odd_formulas(OddColumns *out, Context *ctx, Sheet *sheet, Range data);
