/* How the cells of two sheets differ in format, gathered into ranges. */
#pragma once

#include "review/review.h"
#include "xlsx/workbook.h"

typedef struct Looks Looks;

/* NULL if memory ran out. */
Looks *looks_new(Context *ctx, Workbook *before, Workbook *after);
/* Takes the cells row by row, from left to right. */
int looks_compare(Looks *looks, Address address, uint32_t old_style, uint32_t new_style);
int looks_report(Looks *looks, Diff *diff, const char *sheet);
