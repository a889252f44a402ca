/* Plain text that spells out an equation which stays in its paragraph, and would so show it twice. */
#pragma once

#include "text/passage.h"

/* Fails for such a text. Call it once the two are bound. */
int restated_equations_refuse(const Passage *old, const Passage *wanted);
