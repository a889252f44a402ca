/* Lists of choices for drop-downs that stand side by side, each as long as it needs. Their rows are no records. */
#pragma once

#include "xlsx/edit/edit.h"

/* `written` is the header's cells of the columns that new rows fill. If those are one such list, this gives it from the
 * header to its last choice, and otherwise a zeroed range. Fails if they are several that one row cannot continue. */
int choices_find_list(Range *out, Step *step, Range written);
/* The same where no drop-down tells: the `written` columns have no gaps, and end together above the last record of
 * `list`. Fails if they may as well be fields that the last records lack. */
int choices_find_short_list(Range *out, Step *step, Range list, Range written);
