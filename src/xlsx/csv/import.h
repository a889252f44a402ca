/* CSV into a sheet. Text never becomes a formula, and what could be read two ways is asked about. */
#pragma once

#include "base/csv.h"
#include "xlsx/workbook.h"

/* Fills a sheet that has no rows. `options` may have separator, encoding, decimal, date_order and types. A column
 * that is in doubt is an error; or with `doubts`, a list, it stays text and is added as {column, problem, remedy}. */
int csv_import(Sheet *sheet, Slice bytes, const Json *options, Json *doubts);
/* The same for a printed table, whose numbers keep the decimals that they show: 2.50, or version 0.10. */
int csv_import_printed(Sheet *sheet, Slice bytes, const Json *options, Json *doubts);
/* A new workbook with the one sheet "data". `written` gets the decoded file, and lasts as long as `bytes` and the
 * context. */
int csv_to_workbook(Package **out, Csv *written, Context *ctx, Slice bytes, const Json *options, Json *doubts);
