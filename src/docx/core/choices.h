/* A drop-down list shows one of its options, whatever words its paragraph is given. */
#pragma once

#include "docx/core/track.h"

/* The lists around and in a paragraph, and by each what it showed. */
typedef struct Choices {
    NodeList controls;
    Map shown;
} Choices;

/* Call the first before the paragraph is rewritten. The second refuses other words in a list, and puts those that were
 * added beside an option outside it. */
int choices_note(Choices *out, Context *ctx, const XmlNode *paragraph);
int choices_keep(const Choices *choices, DocumentEditor *editor);
