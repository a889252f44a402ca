/* UTF-8, and letter case in every script. */
#pragma once

#include "base/buffer.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* Takes one character from the front of `rest`, which is not empty. A byte that is not UTF-8 gives -1. */
int32_t utf8_next(Slice *rest);
bool utf8_is_valid(Slice text);
bool utf8_is_ascii(Slice text);
size_t utf8_length(Slice text);
/* The length as Office counts it, in UTF-16 units. */
size_t utf16_length(Slice text);
/* The start or the end of a text in at most `size` bytes, cut between characters. */
Slice utf8_head(Slice text, size_t size);
Slice utf8_tail(Slice text, size_t size);
void utf8_add(Buffer *out, int32_t character);
/* Adds bytes, with U+FFFD for each NUL and for what is not UTF-8. */
void utf8_add_cleaned(Buffer *out, Slice bytes);

/* As utf8_next, but gives one character for all that differ only in case. */
int32_t utf8_next_folded(Slice *rest);
bool unicode_equal_caseless(Slice a, Slice b);
/* The first place in `text` that equals `needle` whatever the case; no data if there is none. */
Slice unicode_find_caseless(Slice text, Slice needle);
/* A key under which texts that differ only in case are equal. */
const char *unicode_fold(Context *ctx, Slice text);
