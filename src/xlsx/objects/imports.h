/* Ranges that a query fills, outside any table. Each is a part of its sheet, tied to a name of that sheet. */
#pragma once

#include "xlsx/workbook.h"

/* Fails if a table in these cells would overlap one, which Excel does not allow. */
int sheet_refuse_imports(Sheet *sheet, Range range);
/* Removes the queries whose cells or name this edit has deleted, and fails if one's cells have left its sheet. */
int workbook_settle_imports(Workbook *book);
