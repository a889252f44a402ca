/* The drop-downs of a sheet that is cut out of its workbook. */
#pragma once

#include "xlsx/workbook.h"

/* Before the cut to a sheet, or to a `range` of it. A drop-down whose choices lie outside gets them as a typed list, if
 * they fit one and, unless it `takes_hidden`, none is hidden. Any other that would stop working reads #REF!. */
int sheet_detach_drop_downs(Sheet *sheet, const Range *range, bool takes_hidden);
