/* The rules and settings of a workbook and its sheets. An old sheet's are described as they would stand now. */
#pragma once

#include "review/cell_lines.h"
#include "review/settings.h"

/* `name` is the one that the sheet has now. */
int sheet_list_settings(const Settings *settings, const Side *side, const char *name);
int workbook_list_settings(const Settings *settings, const Workbook *book);
/* Of each column from 1, in characters. `out` has LAST_COLUMN + 1 places. */
void sheet_list_widths(double *out, const Side *side);
