/* Text as a person counts it. */
#pragma once

#include "base/text.h"

typedef enum CharacterClass {
    CLASS_SPACE,
    CLASS_LINE_END,
    CLASS_LETTER,
    CLASS_DIGIT,
    CLASS_IDEOGRAPH,
    CLASS_OTHER
} CharacterClass;

/* Takes one character from `rest`: a grapheme cluster of Unicode's annex 29. False at the end. */
bool character_next(Slice *character, Slice *rest);
CharacterClass character_class(Slice character);
/* Takes the next word: letters and digits, joined by an apostrophe or a hyphen, or between digits by a point or a
 * comma. Each Chinese or Japanese character is a word, as in Word's count. */
bool word_next(Slice *word, Slice *rest);
/* A sentence ends at a line's end, or at . ! or ? before a space and no small letter, unless it is a title such as Dr.
 */
size_t sentences_count(Slice text);
/* In the composed form, so that é is one thing however it was typed. */
int text_normalise(Slice *out, Context *ctx, Slice text);
