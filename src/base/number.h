/* Numbers as text. Every entry point runs its thread in the C locale, so the host's does not matter. */
#pragma once

#include "base/buffer.h"

/* A finite decimal number and nothing else, such as -1.5E+3. */
bool number_parse(double *out, Slice text);
bool integer_parse(int64_t *out, Slice text);
/* `fallback` for text that is NULL or no integer. */
int64_t integer_or(const char *text, int64_t fallback);

/* The fewest digits that read back as the same double. */
void number_add(Buffer *out, double number);
const char *number_text(Context *ctx, double number);
/* For a reader: a fraction has at most the 15 digits that Excel shows, so 0.1 + 0.2 is 0.3. From 1e-15 to below 1e21
 * it has no exponent, unless it has lost digits. */
const char *number_shown(Context *ctx, double number);
/* Whether it is a whole number with more digits than a double holds, so that the last may not be those that were given.
 */
bool number_has_lost_digits(double number);
/* The same for a number that is already text, which is mostly a copy. False, adding nothing, if it is no number. */
bool number_add_stored(Buffer *out, Slice stored);

/* For qsort and bsearch over doubles. */
static inline int number_order(const void *first, const void *second) {
    const double *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}
