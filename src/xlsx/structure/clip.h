/* Cells that were lifted from a sheet, to be put down elsewhere. */
#pragma once

#include "xlsx/edit/edit.h"

typedef struct Clip {
    Context *ctx;
    Range range;
    LIST(Row) rows; /* Those that exist, each with its cells in the range. */
} Clip;

typedef enum Paste {
    PASTE_MOVED, /* Formulas and their values stay as they are. */
    PASTE_ALL,
    PASTE_FORMULAS,
    PASTE_VALUES,
    PASTE_FORMATS
} Paste;

/* The copies live in `ctx`. No formula among them is shared. */
int clip_take(Clip *out, Context *ctx, Sheet *sheet, Range range);
/* Puts one of its rows that far from where it was, onto cells that were cleared. */
int clip_put_row(const Clip *clip, const Row *source, Sheet *sheet, int64_t rows, int64_t columns, Paste paste);
/* Removes the cells of a range as they are, with no checks. */
int sheet_erase(Sheet *sheet, Range range);
/* Copies a range over a target of the same size or a multiple of it. */
int sheet_copy_range(Sheet *from, Range range, Sheet *to, Range target, Paste paste);
