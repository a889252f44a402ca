/* What the formats' scrub operations share. Each reports under the change's "removed". */
#pragma once

#include "format/format.h"

/* Whether the operation asks for "comments", "tracked_changes", "hidden" or "metadata". Each is on unless false. */
bool scrub_wants(const Json *op, const char *what);
/* Adds to the count of what went. 0 adds nothing. `what` is in static storage. */
void scrub_report(Context *ctx, Json *change, const char *what, size_t count);
/* Unlinks a part's relationships of the space-separated kinds, and counts them if `what` is not NULL. */
int scrub_related(Json *change, Part *from, const char *kinds, const char *what);
/* Removes the properties that name people, firms or times, all custom ones, the thumbnail and sensitivity labels. */
int scrub_metadata(Edit *edit, Json *change);
