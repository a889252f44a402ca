/* Telling which series, category, row or column of new data is which of the old. */
#pragma once

#include "base/text.h"

#define NO_MATCH SIZE_MAX

/* For each new name, the position of the old one that it is, or NO_MATCH. Letter case and outer spaces do not count,
 * and names that repeat pair off in order. `matched` may be NULL. */
int names_match(size_t **out, size_t *matched, Context *ctx, const TextList *old_names, const TextList *new_names);
/* Pairs more of them: those that differ only in their digits, as "Total Q3" and "Total Q4". */
int names_match_stems(size_t *matches, Context *ctx, const TextList *old_names, const TextList *new_names);
/* For each of `count` old positions, the new one, or NO_MATCH. */
int names_invert(size_t **out, Context *ctx, const size_t *matches, size_t new_count, size_t count);
