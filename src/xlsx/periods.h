/* The headings of periods, as people type them. */
#pragma once

#include "base/context.h"

/* The month or quarter that many after "Mar", "March" or "Q1". NULL for other text. */
const char *period_later_in_year(Context *ctx, const char *text, uint32_t steps);
/* The same for a heading with a number: "FY2026", "2026E", "Q4 FY26", "Dec-26" or "Week 9". */
const char *period_later_numbered(Context *ctx, const char *text, uint32_t steps);
