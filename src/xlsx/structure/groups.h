/* A list whose first column names each group once, in its first row. There a record's group is its place. */
#pragma once

#include "xlsx/structure/shift.h"

/* Fails for such a list, if at least half of its rows have no label. `body` is the list less its header. */
int list_refuse_group_labels(Step *step, Range body);
/* Before rows are deleted from such a list: copies each label that would go to the first row of its group that stays.
 */
int shift_hand_down_labels(const Shift *shift);
