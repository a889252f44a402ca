/* Pictures that lie in a workbook's cells. */
#pragma once

#include "xlsx/workbook.h"

/* Blanks those that no cell has any more. The workbook's sheets must have been saved. */
int workbook_sweep_cell_pictures(Workbook *book);
