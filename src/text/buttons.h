/* MACROBUTTON and GOTOBUTTON fields have no result. Word shows the end of their instruction instead, with the results
 * of the fields in it. Templates use them for prompts, and MathType for equations' numbers and the references to those.
 */
#pragma once

#include "opc/xml.h"

enum { DEEPEST_BUTTON = 4 };

typedef struct OpenField {
    char type[sizeof "MACROBUTTON" + 1];
    int words, skipped; /* Those of the first two that have ended, and those of a switch that are to come. */
    bool is_in_word, has_shown, is_in_result;
} OpenField;

/* The fields that are open at a place in a paragraph. Start with zeros, and pass each w:fldChar and w:instrText. */
typedef struct ButtonScan {
    OpenField open[DEEPEST_BUTTON];
    size_t depth;
} ButtonScan;

/* Adds what the node shows as a part of a button, which for most is nothing. */
void buttons_pass(Buffer *shown, ButtonScan *scan, const XmlNode *node);
