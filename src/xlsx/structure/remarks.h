/* Cells that an operation has something to say of. The result names them where they are when the edit ends. */
#pragma once

#include "xlsx/structure/shift.h"

/* A lookup that may no longer read what it did. */
int remark_lookup(Sheet *sheet, Address address);
/* An input of a new period, which a later operation may still fill. */
int remark_empty_input(Sheet *sheet, Address address);
/* Adds lookups_to_check and rest_on_empty_inputs to the result. */
int workbook_report_remarks(Workbook *book);
