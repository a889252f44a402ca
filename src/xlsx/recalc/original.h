/* The values that cells had in the file that an edit started from, wherever the edit has moved them. */
#pragma once

#include "calc/datum.h"
#include "xlsx/recalc/recalc.h"

/* Start it zeroed but for the first four. */
typedef struct Original {
    Context *ctx;
    Workbook *book;
    int file;
    const Calculator *calculator; /* If set, a file whose values are placeholders is calculated first. */

    Workbook *reopened;
    Map grids; /* As they were opened, by their sheet's name. */
} Original;

/* Empty for a cell that was not there or had no value. A text lives in `ctx`. With `is_formula` it may be quicker, and
 * is right only for numbers and the values of formulas. */
int original_value(Datum *out, Context *ctx, Original *original, Sheet *sheet, Address address, bool is_formula);
/* The file as a workbook of its own; NULL if there is none, or its values are not true. */
int original_workbook(Workbook **out, Original *original);
/* The sheet of `book` that has the part of `other`, which is of another opening of the file; or NULL. */
Sheet *workbook_same_sheet(const Workbook *book, const Sheet *other);
