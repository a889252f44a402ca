/* The blocks of a container, as units that are lined up with the other side's. */
#pragma once

#include "docx/compare/engine.h"

/* A block; or several that belong together, as those of a table of contents do, or the halves of a paragraph that its
 * side has split. Rows and cells are units too. */
typedef struct Unit {
    NodeList blocks;
    Outline outline;
    Print print;
    bool is_text;         /* It is only paragraphs, which can be woven as one. */
    bool is_own;          /* Its side inserted all of it. */
    struct Unit *partner; /* Neighbours that share one were split or joined. */
} Unit;

typedef LIST(Unit) UnitList;

/* Appends a unit for each node. */
int units_of_each(UnitList *out, Context *scratch, Side *side, const NodeList *nodes);
/* The same for blocks, of which those that belong together are one. */
int units_of_blocks(UnitList *out, Context *scratch, Side *side, const NodeList *blocks);
/* Gives each unit its partner, if it has one. Partners are in the same order on both sides. */
int units_pair(Comparison *job, Context *scratch, UnitList *ours, UnitList *theirs);
