/* Defined names for the cells of one record, in a list that is sorted. */
#pragma once

#include "xlsx/structure/clip.h"
#include "xlsx/structure/shift.h"

/* Before the cells move: such a name goes with its record, unless it stands for a place in the list or for one of the
 * `staying` cells. Refuses where that cannot be told. */
int sort_record_names(const Shift *sort, const Clip *staying);
