/* Editing a workbook. The model of an Edit is the Workbook. */
#pragma once

#include "format/format.h"
#include "xlsx/workbook.h"

/* Writes one CELL of the contract. */
int cell_write(Sheet *sheet, Address address, const Json *content);
/* Records that cells were written, so that what depends on them loses its value. */
int sheet_mark_edited(Sheet *sheet, Range range);
/* Fails if a table's header cell in the edited ranges no longer has its column's name. */
int sheet_check_table_headers(Sheet *sheet);
/* Drops the stored values that the edits have outdated, and says whether there is something to calculate. */
int workbook_drop_stale_values(bool *needs_recalc, Workbook *book);

int xlsx_generate(Edit *edit);
int xlsx_set_cells(Edit *edit, const Json *op, Json *change);
int xlsx_replace_text(Edit *edit, const Json *op, Json *change);
