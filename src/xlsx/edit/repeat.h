/* Rows that a fill repeats, and the formulas that read them. */
#pragma once

#include "xlsx/edit/edit.h"

typedef struct Repeat {
    Sheet *sheet;
    Range model;      /* Whole rows, which are the first copy. */
    uint32_t count;   /* Of copies, with that one. */
    const char *name; /* Of the list. */
    bool is_nested;   /* Some of the rows will be repeated again, for a list in each item. */

    RangeList *spills; /* This module's own: cells of the copies that a formula in the first spills into. */
} Repeat;

/* Puts the other copies under the first. A formula in a copy reads that copy, and a total outside reads them all. */
int repeat_apply(Repeat *repeat);
