/* Lengths as callers write them: a number of points, or "2cm", "20mm", "1in", "18pt", "96px", "50%". */
#pragma once

#include "base/json.h"
#include "opc/package.h"

/* Reads the member `key` in EMU, and leaves `*out` alone if it is absent. A percentage is of `whole`, and is refused
 * when that is 0. A length may be negative. */
int length_get(int64_t *out, Context *ctx, const Json *object, const char *key, int64_t whole);
/* The same for a value, which `what` names in an error. */
int length_parse(int64_t *out, Context *ctx, const Json *value, const char *what, int64_t whole);
/* EMU as points, to one decimal. */
double length_points(int64_t emu);
/* In a Strict package, gives the shares that were written in thousandths, in changed parts, their per cent sign. */
void shares_respell(Package *package);
/* Points as EMU. */
int64_t length_emu(double points);
