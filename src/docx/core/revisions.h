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

typedef struct Overlap Overlap;
typedef struct MovedChange MovedChange;

/* It holds while changes are only settled. Some of its elements may be gone by then. */
struct Revisions {
    Context *ctx;
    bool is_searched; /* Without it, the maps stay empty. */
    RevisionList all;
    Map by_id, by_author, by_move; /* Each a RevisionList. */
    Map by_node;
    Overlap *overlaps;
    MovedChange *moved_changes;
    Map results;                     /* What each field showed before any was settled, by its begin. */
    bool has_rejected, is_by_author; /* Of any of the settlings so far. */
    bool had_empty_end;              /* The last section had no block before any was settled. */
};

/* Adds those below a node. */
int revisions_add(Revisions *revisions, XmlNode *top);
/* Gives a change the author and date of another. */
int revisions_reassign(Revisions *revisions, Context *ctx, XmlNode *change, const XmlNode *model);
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

/* overlaps.c */

/* Notes where one reviewer replaced words that another had inserted, or moved text that another had changed. */
int overlaps_find(Revisions *revisions);
/* Before the chosen changes are settled. What the first reviewer deleted there becomes the second's deletion, if the
 * first's is to be rejected alone or the second's words are to be accepted alone. */
int overlaps_hand_over(Settling *settling, Context *scratch, Revisions *revisions);
/* After the last settling. Refuses it if the second's words have lost those of the first that stood around them, or if
 * a rejected change stays at the place that it was moved to. An accepted move takes the deletions at its old place. */
int overlaps_finish(DocumentEditor *editor, const Revisions *revisions);

/* moved_markers.c */

/* Before the chosen moves are settled, takes their markers to the place that stays. */
int markers_follow_moves(const Settling *settling, Context *scratch, const RevisionList *found);
