/* The order of texts in a sort or a pivot table. */
#pragma once

#include "base/text.h"

/* A key for strcmp, by which accents only break ties. Keys are equal for texts that differ in case alone. */
const char *collation_key(Context *ctx, Slice text);
