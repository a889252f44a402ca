/* The writing system of a text, which Office has to be told since it goes by properties and not by characters. */
#pragma once

#include "base/text.h"

typedef enum Script {
    SCRIPT_NEUTRAL, /* Spaces, digits and punctuation. */
    SCRIPT_OTHER,
    SCRIPT_HEBREW,
    SCRIPT_ARABIC, /* And any other that runs from the right. */
    SCRIPT_CHINESE,
    SCRIPT_JAPANESE,
    SCRIPT_KOREAN
} Script;

typedef enum Direction { DIRECTION_UNKNOWN, DIRECTION_LEFT_TO_RIGHT, DIRECTION_RIGHT_TO_LEFT } Direction;

Script script_of(int32_t character);
/* The last in the order above that a text has. */
Script text_script(Slice text);
/* Whether it has right-to-left or East Asian characters. */
bool text_needs_script(Slice text);
/* By its first letter, as in rule P2 of Unicode's bidirectional algorithm. */
Direction text_direction(Slice text);
/* The script that a language, such as "he-IL", is usually written in. */
Script language_script(const char *language);
/* Word formats Thai and the scripts of India, which run from the left, as it does Arabic. These name such a complex
 * script by its chief language, such as "hi-IN", and give NULL for any other. For a text, it is the first that it has.
 */
const char *complex_script_of(int32_t character);
const char *text_complex_script(Slice text);
const char *language_complex_script(const char *language);
/* Whether it is a well-formed tag of a language that is known. */
bool language_is_known(const char *language);
/* A language for text in a script past SCRIPT_OTHER, where none is given. */
const char *script_language(Script script);
