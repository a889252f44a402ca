/* What becomes of formulas when their rows are sorted: each row keeps its values. */
#pragma once

#include "xlsx/structure/clip.h"

/* Rewrites the clip's formulas for the rows that they go to. A column that works its way down the list, such as a
 * running total, belongs to the places and not to the records: its formulas are taken out of `clip` into `staying`.
 * `is_key` tells, for each column of the clip, whether the order is by it. */
int clip_sort_formulas(Clip *staying, Clip *clip, Sheet *sheet, const uint32_t *new_rows, const bool *is_key);
