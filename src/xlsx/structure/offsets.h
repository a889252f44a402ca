/* In a name, a row or column with no $ is an offset from the cell that uses the name, which no shift changes. The other
 * parts of such a reference follow their cells, and which cells those are depends on where the name is used. */
#pragma once

#include "xlsx/structure/rewrite.h"

/* Whether this is a name's reference with an offset. */
bool area_has_offsets(const Rewrite *rewrite, Area area);
/* Finds where each name is used, if one of these shifts needs that. To be called before any formula is rewritten. */
int offsets_find_users(Map *users, Context *ctx, const Shift *shifts, size_t count);
/* Gives the cells that stand for a reference on `sheet`, or false if it stays as it is. Where it can neither follow nor
 * stay, that is the rewrite's failure. */
bool offsets_reach(Range *out, Rewrite *rewrite, const Map *users, const Shift *shift, const Sheet *sheet, Area area);
/* Whether it runs from a fixed line to an offset along the shift, as a running total does. */
bool offsets_is_running(const Shift *shift, Area area);
/* The reference once the cells that stand for it have gone from `old` to `now`. */
Area offsets_moved(Area area, Range old, Range now);
