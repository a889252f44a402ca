/* The number of a list item, in letters or numerals. */
#pragma once

#include "base/buffer.h"

/* a to z, then aa, bb and so on, as Office counts. */
void counter_add_letters(Buffer *out, int64_t value, bool upper);
void counter_add_roman(Buffer *out, int64_t value, bool upper);
