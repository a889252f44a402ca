/* CSV into a sheet. Text never becomes a formula, and what could be read two ways is asked about. */
#pragma once

#include "xlsx/workbook.h"

/* Fills a sheet that has no rows. `options` may have separator, encoding, decimal, date_order and types. With
 * `lenient`, a column that is in doubt stays text, with a warning. */
int csv_import(Sheet *sheet, Slice bytes, const Json *options, bool lenient);
/* A new workbook with the one sheet "data". */
int csv_to_workbook(Package **out, Context *ctx, Slice bytes, const Json *options, bool lenient);
