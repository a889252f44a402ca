/* A list of a document's tracked changes, so that settling a few of them need not read all the rest. */
#pragma once

#include "docx/core/track.h"

#define MOVE_STARTS "w:moveFromRangeStart w:moveToRangeStart"
#define MOVE_ENDS "w:moveFromRangeEnd w:moveToRangeEnd"

/* An element that marks a change, or an end of the range of one. */
typedef struct Revision {
    XmlNode *node, *top;
    const char *move; /* The name of the move that it is a part of, if any. */
    size_t place;     /* In the order of the document. */
} Revision;

typedef LIST(const Revision *) RevisionList;

/* It holds while changes are only settled. Some of its elements may be gone by then. */
struct Revisions {
    Context *ctx;
    bool is_searched; /* Without it, the maps stay empty. */
    RevisionList all;
    Map by_id, by_author, by_move; /* Each a RevisionList. */
    Map by_node;
    Map results;                     /* What each field showed before any was settled, by its begin. */
    bool has_rejected, is_by_author; /* Of any of the settlings so far. */
};

/* Adds those below a node. */
int revisions_add(Revisions *revisions, XmlNode *top);
/* Whether it is still below its top. */
bool revision_is_there(const Revision *revision);
/* Puts a list in the order of the document, with each once and none that is gone. */
void revisions_tidy(RevisionList *list);
/* Whether an element records a change of format, as w:rPrChange does. */
bool is_format_change(const XmlNode *node);
/* Whether it starts or ends the range of a move, or of a change to custom markup. */
bool is_range_of_change(const XmlNode *node);

#define UNTRACKED_MARKERS "w:bookmarkStart w:bookmarkEnd w:commentRangeStart w:commentRangeEnd w:permStart w:permEnd"

/* settle.c */

bool settling_chooses(const Settling *settling, const XmlNode *node);

/* moved_markers.c */

/* Before the chosen moves are settled, takes their markers to the place that stays. */
int markers_follow_moves(const Settling *settling, Context *scratch, const RevisionList *found);
