/* office_check for a workbook. */
#pragma once

#include "format/check.h"
#include "xlsx/workbook.h"

int xlsx_check(Check *check);
/* Reports the values that their cell's validation rejects; with `touched_only`, among the edited cells. */
int workbook_check_validations(Check *check, Workbook *book);
/* The same as warnings, at the end of an edit. */
int workbook_warn_of_rejected_values(Workbook *book);
