/* Keeps a chart on the whole of a spill when that grows or shrinks. */
#pragma once

#include "xlsx/edit/edit.h"

typedef struct Spill {
    Sheet *sheet;
    Range old, now; /* Both start at its formula. */
    bool was_sized; /* False if it had no value or an error, so that `old` is not what a chart was fitted to. */
} Spill;

typedef LIST(Spill) SpillList;

/* Cuts it back to its first cell until it is calculated again, and remembers how large it was. */
int spill_collapse(Sheet *sheet, Range range);
/* A series that took in a spill from its first line to its last does so again. Its cache is left for later. */
int charts_follow_spills(Workbook *book, SpillList *spills);
