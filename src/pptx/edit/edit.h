/* Editing a deck. The model of an Edit is the Deck. */
#pragma once

#include "format/format.h"
#include "pptx/deck.h"

int pptx_generate(Edit *edit);
int pptx_replace_text(Edit *edit, const Json *op, Json *change);
