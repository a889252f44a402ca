/* A running total works its way down whichever records are there. So when rows change places within one, its formulas
 * stay where they are, as they do in a sort. */
#pragma once

#include "xlsx/structure/clip.h"
#include "xlsx/structure/rewrite.h"

/* Rows that move above the row `before`, as numbered before the move. */
typedef struct RowMove {
    Sheet *sheet;
    Range block;
    uint32_t before;
    const Step *steps; /* One for each sheet whose rows move alike. */
    size_t step_count;
    LIST(Clip) totals; /* Each is one column, with its formulas as they are to be afterwards. */
} RowMove;

/* Call it before the move. Fails if a record would pass an opening balance. */
int running_totals_lift(RowMove *move, Context *memory);
/* Call it after the move. */
int running_totals_restore(const RowMove *move);

/* Fails if a table would get a row above the one whose own formula or value starts a running total. */
int running_totals_check_start(const Shift *shift, const Table *table);
/* A table's calculated column has one formula for all its rows, and keeps it when rows come or go. If the reference at
 * hand is part of that formula, this gives the cells that it then reads. `followed` is where its old
 * cells have gone, or NULL. */
bool calculated_column_reads(Range *out, const Rewrite *rewrite, const Shift *shift, Area area, const Range *followed);
