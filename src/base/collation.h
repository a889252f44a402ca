/* The order of texts in Excel: in a sort, a pivot table, a comparison and a lookup.
 *
 * Punctuation comes before digits, and digits before letters. Letter case never counts. Accents, hyphens and
 * apostrophes only break ties. Two texts are equal when they differ in case alone. */
#pragma once

#include "base/text.h"

typedef struct Collation Collation;

/* This costs nothing: ICU is loaded for the first key, or the first comparison that goes beyond ASCII. */
Collation *collation_new(Context *ctx);
/* Sets `order` below, at or above zero. */
int collation_compare(int *order, Collation *collation, Slice a, Slice b);
/* A key in `ctx` that strcmp puts in the same order. */
int collation_key(const char **out, Collation *collation, Context *ctx, Slice text);
/* The same without ICU, for comparing with others of its own kind. NULL for a text that goes beyond ASCII. */
const char *collation_ascii_key(const Collation *collation, Context *ctx, Slice text);
