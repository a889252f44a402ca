/* What the files of the comparison share.
 *
 * "Ours" is the document that is changed in place, and "theirs" the one that is read. What only ours has is marked as
 * deleted, and what only theirs has is brought over and marked as inserted. When two reviewers' copies are combined,
 * each side's own insertions stand outside the comparison, so that what is lined up is the draft that both were sent,
 * and tracked changes keep their authors. A comparison is the same with no tracked changes on either side. */
#pragma once

#include "docx/assemble/import.h"
#include "docx/looks.h"
#include "text/align.h"

typedef struct KnownLook {
    uint64_t spelling, hash;
} KnownLook;

typedef struct Side {
    Context *ctx;
    Document *document;
    Part *part;     /* The story in hand. */
    Import *import; /* NULL on our side. */
    LookIds looks;
    Map outlines, part_hashes;
    KnownLook known_looks[64];
    Map own;          /* The marks of insertions that the other side does not have. */
    Map comment_keys; /* By id: who said what. */
    Map notes;        /* By the reference's name and id. */
} Side;

/* What is known of a block, a row or a cell, or of all that one holds. */
typedef struct Outline {
    Slice words;      /* Its text, without its side's own insertions. */
    uint64_t content; /* Of that text, and the objects in it. */
    uint64_t whole;   /* Of everything that a comparison would look at. */
    uint64_t shown;   /* Of the text as it reads with its changes accepted. */
    uint64_t shape;   /* Only things of one shape can be each other's versions. */
    int open_fields;  /* How many more fields begin in it than end. */
    bool has_section;
} Outline;

typedef enum BitKind {
    BIT_TEXT,   /* A text, a tab or a line's end. */
    BIT_OBJECT, /* Any other child of a run; or of a paragraph, as an equation is. */
    BIT_OPEN,   /* The start of a link, a control or a field. */
    BIT_CLOSE,
    BIT_MARKER, /* It takes no room: the end of a range, or a comment's mark. */
    BIT_MARK    /* The end of a paragraph. */
} BitKind;

/* Paragraphs are read as a flat list of these. */
typedef struct Bit {
    BitKind kind;
    XmlNode *node, *run;
    XmlNode *inserted, *deleted; /* The tracked changes that it is in. */
    Slice text;
    /* From one that opens: how many bits further on its content starts, that ends, and the bit after it stands. */
    uint32_t inner, inner_end, length;
    uint64_t sort;        /* Things of one sort are compared within. */
    uint64_t content;     /* What they hold. */
    bool is_own;          /* Of its side's own insertions. */
    bool holds_insertion; /* An end of a link or a control all of whose content is a tracked insertion. */
    bool is_loose;        /* An end of a field that goes on beyond its paragraph. */
} Bit;

typedef LIST(Bit) BitList;

/* A paragraph that went or came whole, and may turn out to have moved. */
typedef struct Stray {
    XmlNode *node;   /* Ours; or the holder of the place that theirs is to take. */
    XmlNode *theirs; /* NULL for one that went. */
    const Outline *outline;
    struct Stray *partner;
    bool may_move;
} Stray;

typedef LIST(Stray) StrayList;

/* A control whose blocks stand outside it for now, between two nodes that mark its place. */
typedef struct Opened {
    XmlNode *shell, *start, *end;
    bool is_theirs;
} Opened;

typedef struct Comparison {
    DocumentEditor *editor;
    Context *ctx;
    Import *import;
    Side ours, theirs;
    Numbering numbering; /* Ours, as it was. */
    bool combines;
    XmlNode *insertion, *deletion; /* Models for the changes that the comparison itself finds. */

    StrayList gone, come; /* Of the story in hand. */
    NodeList containers;  /* Of the story in hand, whose last paragraph may have gone or come. */
    LIST(Opened) opened;
    Map sections;        /* By a w:sectPr of the result: theirs that it stands for. */
    Map old_markers;     /* The markers and tracked changes that ours had. */
    Map kept_ids;        /* Those changes whose id has been given to a change of the result. */
    Map shared_comments; /* By key. */

    /* Places to report when combining, each an element of the result. */
    NodeList collisions, untracked;
} Comparison;

/* compare.c */

int comparison_open(Comparison *job, DocumentEditor *editor, Import *import, bool combines);
int comparison_run(Comparison *job);
/* Compares two containers of blocks, each in its part, and settles the moves within them. */
int compare_story(Comparison *job, XmlNode *ours, Part *our_part, XmlNode *theirs, Part *their_part);
/* Adds a place to `collisions` or `untracked`. */
int comparison_note(Comparison *job, NodeList *places, XmlNode *node);

/* bits.c */

/* Appends a paragraph's bits. With no side they are only listed, not weighed. */
int bits_read(BitList *out, Context *scratch, Side *side, XmlNode *paragraph);
XmlNode *mark_of(const XmlNode *owner, const char *names);
#define INSERTED_MARKS "w:ins w:moveTo w:cellIns"
#define DELETED_MARKS "w:del w:moveFrom w:cellDel"

/* sorts.c */

/* Of a picture, an equation or the like, without the text of its boxes. */
int object_hash(uint64_t *out, Side *side, const XmlNode *node);
/* Of a link, a control or a simple field. */
int wrapper_sort(uint64_t *out, Side *side, const XmlNode *node);
uint64_t instruction_sort(const Side *side, Slice instruction);
/* The text boxes of an object, but not those within them. */
int boxes_of(NodeList *out, Context *ctx, const XmlNode *object);
int side_note(XmlNode **note, Part **part, Side *side, const XmlNode *reference);

/* outline.c */

int outline_of(const Outline **out, Side *side, XmlNode *node);
/* Whether a block, a row or a cell is wholly its side's own insertion. */
bool outline_is_own(const Side *side, const XmlNode *block, const Outline *outline);
/* Adds a text's telling words to a print, and sorts it. */
int print_add_telling(Print *print, Context *ctx, Slice text);

/* weave.c */

/* Compares two runs of paragraphs as one text. */
int weave(Comparison *job, const NodeList *ours, const NodeList *theirs);
/* Marks all of a paragraph of the result as `change` is: inserted, deleted, or at either end of a move. */
int weave_whole(Comparison *job, XmlNode *paragraph, XmlNode *change);

/* marks.c */

/* The same for a block, a row, a cell, or all that a container holds. */
int mark_whole(Comparison *job, XmlNode *node, XmlNode *change);
/* Gives a paragraph, a row or a cell a mark like `change`. */
void mark_owner(Comparison *job, XmlNode *owner, const XmlNode *change);
/* Tracks the tags of a control themselves. */
void mark_control(Comparison *job, XmlNode *control, const XmlNode *change);
bool is_fresh_change(const XmlNode *change);
/* A copy of a node of theirs that is fit for our story. */
int bring(XmlNode **out, Comparison *job, const XmlNode *theirs);
/* Word cannot insert or delete the last paragraph mark of a story or a cell, so the one before it stands in. */
void container_settle_end(Comparison *job, XmlNode *container);

/* formats.c */

/* Makes the properties of a name that `owner` has those of `theirs`, as a tracked change. */
int compare_format(Comparison *job, XmlNode *owner, const XmlNode *theirs, const char *name, Showing showing);
/* The same for a run that has no place yet. Each paragraph is the one whose style its run is seen in. */
int compare_run_format(Comparison *job, XmlNode *run, const XmlNode *paragraph, const XmlNode *theirs, Showing showing);
/* The formats and the deletion of two paragraphs' marks. */
int compare_marks(Comparison *job, XmlNode *ours, const XmlNode *theirs);

/* blocks.c, tables.c, moves.c, sentences.c, margins.c */

int compare_container(Comparison *job, XmlNode *ours, XmlNode *theirs);
int compare_tables(Comparison *job, XmlNode *ours, XmlNode *theirs);
/* Marks the story's strays, as moves where they are that. */
int strays_settle(Comparison *job);
/* The same for words within paragraphs, once all else in a story is marked. */
int sentences_find_moves(Comparison *job, XmlNode *story);
/* `old` are the sections that ours had. */
int compare_margins(Comparison *job, const NodeList *old);

/* controls.c */

int controls_open(Comparison *job, XmlNode *ours, XmlNode *theirs);
/* For each marker that is brought over from between their blocks. */
void controls_note_end(Comparison *job, XmlNode *copy);
/* Closes those that were opened from the `first` on. */
void controls_close(Comparison *job, size_t first);

/* design.c */

/* Finds which of their lists and hidden bookmarks are ours under other names. */
int match_names(Comparison *job);
int compare_styles(Comparison *job);

/* markers.c */

/* Notes our bookmarks, comments and ranges, and which of them theirs has too. */
int markers_survey(Comparison *job);
/* Leaves one of each that was brought over although ours had it. */
int markers_settle(Comparison *job);

/* updates.c */

/* Rejects, in their copy, the tracked update of each table of contents that ours has updated too. */
int updates_keep_one(Comparison *job);

/* stranded.c */

/* Who made changes, and when, in our copy and in theirs. */
typedef struct Sittings {
    Context *ctx;
    Map of[2];
} Sittings;

const char *who_and_when(Context *ctx, const XmlNode *change);
/* The first comes before the copies are combined, and the second after. */
int sittings_note(Sittings *out, Comparison *job);
int stranded_keep_apart(const Sittings *sittings, Document *document);
/* Notes as collisions the blocks that one copy added amid those that the other cut, or under a heading that it cut. */
int stranded_note_blocks(const Sittings *sittings, Comparison *job);
