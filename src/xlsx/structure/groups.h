/* Lists in which a record's group is its place. In the plainest, the first column names each group once. */
#pragma once

#include "xlsx/structure/lists.h"
#include "xlsx/structure/shift.h"

/* Fails for such a list, if at least half of its rows have no label. `body` is the list less its header. */
int list_refuse_group_labels(Step *step, Range body);
/* Fails if records are to be chosen or grouped by a column of such labels, which may be an inner one. */
int list_refuse_label_key(Step *step, Sheet *sheet, Range body, uint32_t column);
/* Before rows are deleted from such a list: copies each label that would go to the first row of its group that stays.
 */
int shift_hand_down_labels(const Shift *shift);

/* Fails if rows that hold only a name head groups of the records. */
int list_refuse_headings(Step *step, Range body);

/* The last group of a list, where its total is named after it. Zeroed if there is none. */
typedef struct TotalledGroup {
    uint32_t column; /* Where its records have its name. */
    const char *name, *label;
} TotalledGroup;

int list_find_totalled_group(TotalledGroup *out, Sheet *sheet, Range list, const ListTotals *totals);
/* Fails if one of the rows that have joined that group names another. */
int list_refuse_strangers(Step *step, const TotalledGroup *group, Range rows);
