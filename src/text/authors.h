/* For scrub: taking people's names out of wherever a walk finds them. */
#pragma once

#include "base/json.h"
#include "text/walk.h"

/* Opens a walk that makes each author "Author", or as scrub's `authors` says "Author 1", "Author 2" and so on. It
 * reports how many it has renamed. */
int authors_walk(Walk *out, Context *ctx, const Json *op, Json *change);
