/* Which words two texts have in common. */
#pragma once

#include "base/buffer.h"

/* An atom is a thing among the words, such as a note. It is spelled as the byte 0xFF and three more. */
enum { ATOM_SIZE = 4 };

/* A stretch that both texts have, in bytes. Its sizes differ where one text has curly quotes and the other straight. */
typedef struct Common {
    size_t old_start, old_end, new_start, new_end;
    bool is_scrap; /* Only spaces and punctuation, which any two texts share. */
} Common;

typedef LIST(Common) CommonList;

void atom_add(Buffer *out, size_t number);
/* An atom that weighs as a word does, where the other kind is matched at any cost. Its first byte is 0xFE. */
void atom_add_light(Buffer *out, size_t number);
bool atom_is_in(Slice text);
/* Appends them in order, and then an empty one at the end of both. Unless `exact`, typographic quotes, spaces and
 * hyphens are the plain ones, as long as something else differs. */
int words_in_common(CommonList *out, Context *ctx, Slice old, Slice wanted, bool exact);
/* The same, exactly, but a long phrase that is near at hand is taken without weighing what else might match. */
int words_in_common_by_phrases(CommonList *out, Context *ctx, Slice old, Slice wanted);
/* The same as a reader of a redline wants them: without the stray words and spaces that would break one change into
 * many, and with an inserted or deleted sentence starting where the sentence does. */
int words_for_reader(CommonList *out, Context *ctx, Slice old, Slice wanted);
/* Whether the texts are the same, or have a word in common. */
int words_are_shared(bool *out, Context *ctx, Slice old, Slice wanted);
size_t words_count(Slice text);
