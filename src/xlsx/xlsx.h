/* Workbooks, as the tools and the engine see them. */
#pragma once

#include "base/csv.h"
#include "format/format.h"

extern const Format xlsx_format;

/* As Host's read_source, for a workbook, and its show_number. `written` is the CSV file that it was made from, or
 * empty. */
int xlsx_read_source(SourceTable *out, Package *package, const Csv *written, const Json *from, SourceUse use);
const char *xlsx_show_number(Context *ctx, double number, const char *code);

/* Shows one column's numbers and dates in another format, in such a row and those after it. */
int xlsx_format_column(Context *ctx, Json *first_row, size_t column, const char *code);

/* Drops the value of every formula in an edit's workbook, after a change whose reach is not known. */
int xlsx_outdate_all(Edit *edit);

/* Makes #NUM! of what the engine converted to a number that Excel cannot read, with a warning, and removes the
 * names that stood for functions. */
int xlsx_tidy_converted(Package *package);
