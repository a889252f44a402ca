/* PowerPoint decks, as the tools see them. */
#pragma once

#include "format/format.h"

extern const Format pptx_format;
