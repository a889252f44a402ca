/* The drop-downs of a sheet that is cut out of its workbook. */
#pragma once

#include "xlsx/workbook.h"

/* Before the cut to a sheet, or to a `range` of it: a drop-down whose choices lie outside comes to read #REF!. They are
 * not typed into it, since they may be the names of other customers. */
int sheet_detach_drop_downs(Sheet *sheet, const Range *range);
