/* Finding an argument that has had no effect: one that its schema allows, and that nothing has read.
 *
 * So code reads an argument only where it acts on it. Looping over an object, or copying it, counts as reading
 * all its members. */
#pragma once

#include "base/json.h"

/* Call it before the arguments are checked against their schema. */
void effect_watch(Json *arguments);
/* Counts the space-separated members as read, where it is the file that decides whether they matter. */
void effect_allow(const Json *object, const char *names);
/* Fails if one was not read. False and empty values ask for nothing, and pass. `place` is as for schema_check. */
int effect_require(Context *ctx, const Json *arguments, const char *place);
