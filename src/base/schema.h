/* Checks a value against a JSON Schema, with errors that say what was probably meant.
 *
 * It knows type (a name or a list), enum, minimum, maximum, minLength, maxLength, minItems, items, properties, required
 * and additionalProperties (a schema or true). Unlike in the standard, an object with `properties` takes no others
 * unless it says so, and a null that such a property does not allow is dropped, since models send it for "not given".
 * "secret": true keeps a value out of messages and logs.
 */
#pragma once

#include "base/json.h"

/* `place` names the value in an error, such as "ops[0]"; it is "" for a call's arguments. */
int schema_check(Context *ctx, const Json *schema, Json *value, const char *place);
/* Whether a log may have a value: its schema is known, fits its type, and does not call it secret. */
bool schema_may_show(const Json *schema, const Json *value);
