/* References through several sheets, such as Jan:Dec!B5. They have one address for all, so the sheets must stay in
 * line. */
#pragma once

#include "xlsx/structure/shift.h"

/* Before a shift that such a reference does not follow: refuses if `cells` would then hold other things on the shift's
 * sheet. `reference` and `reader` are for the message. */
int shift_check_stack(const Shift *shift, Range cells, const char *reference, const char *reader);
/* The same before a sort, for each such reference of the workbook. `alike` names the sheets that get the same order. */
int sort_check_stacks(const Shift *shift, TextList alike);
