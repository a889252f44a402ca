/* Prepares a copy of a workbook so that one range prints alone on one page, with its row and column headings. */
#pragma once

#include "xlsx/workbook.h"

typedef struct Snapshot {
    const char *place; /* "Plan!A1:F20" */
    double shrink;     /* About how much the page shrinks it: 1 for not at all. */
} Snapshot;

/* Changes the package. With no `cells`, the range is what the sheet uses, charts included, up to a size that can be
 * read. */
int xlsx_prepare_snapshot(Snapshot *out, Package *package, const char *sheet_name, const char *cells);
/* In a copy that is only to be shown: calculates what has no true value, and leaves values in place of formulas. */
int xlsx_keep_only_values(bool *changed, Package *package);
/* Likewise: spells out the dates that LibreOffice counts otherwise. With `fits_numbers`, one that would show as ####
 * shrinks to fit its cell. */
int xlsx_prepare_numbers(bool *changed, Package *package, bool fits_numbers);
/* For a copy that becomes "ods" or "xls": refuses cells and formulas that would be lost on the way. With
 * `may_drop_formulas` it leaves values in place of those. */
int xlsx_make_portable(bool *changed, Package *package, const char *to, bool may_drop_formulas);
/* The same for the formulas of one sheet that need another sheet, a pivot table or another workbook, or unless
 * it `keeps_hidden` its hidden cells. If it `needs_values`, it fails where one of those has none. */
int xlsx_keep_own_formulas(Package *package, const char *sheet_name, bool keeps_hidden, bool needs_values);
/* Fails if a formula in a range has no value, and cannot be given one. */
int xlsx_require_values(Package *package, const char *sheet_name, Range range);
/* In a copy: only this sheet prints, and with a `range` only those cells. */
void workbook_show_only(Workbook *book, const Sheet *sheet, const Range *range);
/* In a copy: leaves the pivot tables' cells, and removes what would lay them out anew. */
int workbook_drop_pivots(Workbook *book);
