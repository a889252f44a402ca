/* PowerPoint decks, as the tools see them. */
#pragma once

#include "format/format.h"

extern const Format pptx_format;

/* Before a change to a deck's text that is none of its own operations. The format's `finish` then replaces the pictures
 * of equations that show old words. */
int pptx_expect_changes(Edit *edit);
