/* Rows that a fill repeats, and the formulas that read them. */
#pragma once

#include "xlsx/edit/edit.h"

/* A sheet on which a fill repeats rows, and the first and last that named a list before it began. */
typedef struct RepeatedSheet {
    const Sheet *sheet;
    uint32_t first, last;
    bool is_filled;
} RepeatedSheet;

typedef LIST(RepeatedSheet) RepeatedSheets;

typedef struct Repeat {
    Sheet *sheet;
    Range model;                             /* Whole rows, which are the first copy. */
    uint32_t count;                          /* Of copies, with that one. */
    const char *name;                        /* Of the list. */
    bool is_nested;                          /* Some of the rows will be repeated again, for a list in each item. */
    const RepeatedSheets *sheets_with_lists; /* All those on which this fill repeats rows. */

    RangeList *spills; /* This module's own: cells of the copies that a formula in the first spills into. */
} Repeat;

/* Puts the other copies under the first. A formula in a copy reads that copy, and a total outside reads them all. */
int repeat_apply(Repeat *repeat);
