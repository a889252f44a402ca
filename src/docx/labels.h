/* The words that a person would take for the label of a blank in a form. Each is NULL if there are none. */
#pragma once

#include "docx/document.h"

enum { LONGEST_LABEL = 60 };

/* With single spaces and no punctuation around it, and cut at its end or its start. */
const char *label_clean(Context *ctx, Slice text, bool keeps_end);
/* The cell to the left of this one, unless that has a blank of its own. */
const char *label_to_the_left(Context *ctx, const XmlNode *cell);
/* In a table: the paragraph before in the same cell, the cell to the left, or the cell above. */
const char *label_around(Context *ctx, const XmlNode *node);
/* The words before a node in its paragraph, or failing that those around it. */
const char *label_before(Context *ctx, const XmlNode *node);
/* For a check box, from its first node to its last: the words on the side where its line or its row has them. */
const char *label_of_box(Context *ctx, const XmlNode *first, const XmlNode *last);
