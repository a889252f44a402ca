/* The headings of periods, as people type them. */
#pragma once

#include "base/context.h"

/* The month or quarter that many after "Mar", "March" or "Q1". NULL for other text. */
const char *period_later_in_year(Context *ctx, const char *text, uint32_t steps);
/* The same for a heading with a number: "FY2026", "2026E", "Q4 FY26", "Dec-26" or "Week 9". */
const char *period_later_numbered(Context *ctx, const char *text, uint32_t steps);
/* How many months a heading stands for: 1 for "Dec-26", 3 for "Q4" or "Oct-Dec", 12 for "FY26" or "Total 2026". 0 if it
 * names no period, or says more than that. */
uint32_t period_months(Context *ctx, const char *text);
