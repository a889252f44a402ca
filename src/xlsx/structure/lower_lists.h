/* Lists that stand one under another on a sheet, each with a header of its own. */
#pragma once

#include "xlsx/edit/edit.h"

/* Cuts `list`, which starts at its header, down to the first of them. */
int list_keep_first(Range *list, Sheet *sheet);
/* Cuts it down to the last whose header has all the keys of `rows`, or else to the first. It stays whole for rows that
 * name no header. Sets `are_several` if there is more than one. */
int list_keep_named(Range *list, bool *are_several, Sheet *sheet, const Json *rows);
