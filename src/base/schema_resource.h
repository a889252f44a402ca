/* Schemas that share properties. */
#pragma once

#include "base/json.h"

/* Loads an embedded schema. An object in it with "$ref": "drawing/chart.json" gains each member of that schema which
 * it lacks, and each of its `properties` likewise, so that the result stands alone. "$ref" may be a list. */
int schema_resource(Json **out, Context *ctx, const char *name);
