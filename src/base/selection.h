/* A choice of pages or slides, such as "1-3,7,10-". */
#pragma once

#include "base/json.h"

/* Gives one flag for each of `count` things, the first at index 0. `value` is a string as above, a number, a list of
 * numbers, or NULL for all. `noun` is "page" or "slide". A range may run past the end, but not start there. */
int selection_parse(bool **out, Context *ctx, const Json *value, size_t count, const char *noun);
/* The same choice as text, with each run of them as one range. */
const char *selection_text(Context *ctx, const bool *wanted, size_t count);
