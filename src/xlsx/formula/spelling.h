/* A formula as a person types it, and as the file stores it. */
#pragma once

#include "xlsx/workbook.h"

/* Without _xlfn. and its kin, with A1# and @ for the functions that stand for them. */
void formula_add_typed(Buffer *out, Slice stored);
/* A function's or parameter's name less _xlfn. and its kin. */
Slice name_without_prefixes(Slice name);

/* A formula that is being stored. */
typedef struct Storing {
    Sheet *sheet;  /* Where it stands; NULL in a name of the whole workbook. */
    Address cell;  /* Zeroed outside a cell. */
    bool may_wait; /* An unknown name or table is no error, since a later operation may add it. */

    /* What was found. */
    Slice text;
    bool is_waiting;
    bool needs_array; /* Stored plainly, it would intersect where a person means whole arrays. */
    bool may_spill;
} Storing;

/* Checks syntax, functions and their arguments, sheets, names and tables, and spells the formula as Excel stores it. A
 * leading = is dropped. What is stored already is taken too. */
int formula_store(Storing *storing, Context *ctx, Workbook *book, const char *typed);
/* The value of `cm` that marks a dynamic array. The metadata that it points to is added if need be. */
int workbook_dynamic_mark(const char **out, Workbook *book);

/* The first cell of each shared formula, as a stream of rows passes them. Start it zeroed. */
typedef struct SharedFormulas {
    Map by_group;
} SharedFormulas;

/* Remembers, in `ctx`, the cells of a row that hold the text of a shared formula. */
int shared_formulas_note(SharedFormulas *shared, Context *ctx, const Row *row);
/* A cell's formula as stored, but written out if it is shared. No data if it has none. */
Slice shared_formulas_expand(const SharedFormulas *shared, Context *scratch, const Cell *cell, uint32_t row);
