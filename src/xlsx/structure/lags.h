/* Which of a formula's ranges grow with new rows or periods, and those that lag behind one that does. */
#pragma once

#include "xlsx/structure/rewrite.h"
#include "xlsx/structure/shift.h"

/* A total grows. A running total, and a window of the last few, belong to their own row or column and do not. */
bool shift_grows_area(const Rewrite *rewrite, const Shift *shift, const Sheet *sheet, Area area);
/* In C3:C9-C2:C8 the second range trails the first, and must stay as long. Gives how many lines it gains with it.
 * Ranges that do not overlap may be two groups, so they must be paired cell by cell. */
uint32_t shift_trailing_growth(const Rewrite *rewrite, const Shift *shift, const Sheet *sheet, const Token *token);
