/* A formula as a person types it, and as the file stores it. */
#pragma once

#include "xlsx/workbook.h"

/* Without _xlfn. and its kin, with A1# and @ for the functions that stand for them. */
void formula_add_typed(Buffer *out, Slice stored);
/* Checks brackets, quotes and sheet names, and adds the prefixes of newer functions. A leading = is dropped. */
int formula_to_stored(Slice *out, Context *ctx, Workbook *book, const char *typed);

/* The first cell of each shared formula, as a stream of rows passes them. Start it zeroed. */
typedef struct SharedFormulas {
    Map by_group;
} SharedFormulas;

/* Remembers, in `ctx`, the cells of a row that hold the text of a shared formula. */
int shared_formulas_note(SharedFormulas *shared, Context *ctx, const Row *row);
/* A cell's formula as stored, but written out if it is shared. No data if it has none. */
Slice shared_formulas_expand(const SharedFormulas *shared, Context *scratch, const Cell *cell, uint32_t row);
