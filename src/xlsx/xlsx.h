/* Workbooks, as the tools and the engine see them. */
#pragma once

#include "format/format.h"

extern const Format xlsx_format;

/* As Host's read_table, for a workbook. The last two may be NULL: the first sheet, and all that it uses. */
int xlsx_read_table(Json **rows, Package *package, const char *sheet_name, const char *cells);

/* Shows one column's numbers and dates in another format, in such a row and those after it. */
int xlsx_format_column(Context *ctx, Json *first_row, size_t column, const char *code);

/* Drops the value of every formula in an edit's workbook, after a change whose reach is not known. */
int xlsx_outdate_all(Edit *edit);

/* Widens the columns of the sheets that an edit added, once its formulas have been calculated. */
int xlsx_fit_new_sheets(Edit *edit);

/* Has the engine calculate a copy: it is given the copy's file, and gives back the workbook that came of it. */
typedef int (*Calculator)(Package **out, void *payload, int copy);

/* Fills in the values of a workbook's formulas, and adds office_recalc's fields to `result`. When `calculate` fails,
 * the package is as it was. With `after_edit`, the result also has the values that were missing. */
int xlsx_recalculate(Json *result, Package *package, Calculator calculate, void *payload, bool after_edit);
