/* Cutting a copy of a workbook down to one sheet or one range, with nothing left of the rest. */
#pragma once

#include "format/format.h"
#include "xlsx/workbook.h"

/* How many went from the cells that stay, because they read or led to cells that did not. */
typedef struct ExcerptLosses {
    size_t validations, conditional_formats, links, sparklines;
} ExcerptLosses;

/* Call xlsx_keep_own_formulas first, or with a `range` xlsx_keep_only_values. The range then starts at A1. */
int xlsx_cut_excerpt(ExcerptLosses *out, Edit *edit, const char *sheet_name, const Range *range);
/* Leaves a sheet its cells, their looks and its tables: no drawings, comments, links, rules or print settings. */
int sheet_keep_only_cells(Sheet *sheet);
/* Removes the names, rules and links that lead to what has been deleted, or to another workbook. */
int workbook_drop_broken(Workbook *book);
