/* Several fills in one call. */
#pragma once

#include "format/format.h"

/* A fill that had values for a section which it had to leave alone. */
typedef struct WaitingFill {
    const Json *op;
    Json *change;
} WaitingFill;

typedef LIST(WaitingFill) WaitingFills;

/* Once a fill has settled its sections, the earlier ones fill what is still open there. A last pass, with no values,
 * then reports what none of them had. */
int fills_run(Edit *edit, const Operation *fill, WaitingFills *waiting, Json *op, Json *change);
/* Whether a later fill of the same call will meet, and report, what this one leaves unfilled. */
bool fill_is_followed(const Json *op);
