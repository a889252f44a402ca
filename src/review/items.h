/* Content as a tree of items, which is how documents and decks are compared. */
#pragma once

#include "docx/numbering.h"
#include "review/review.h"
#include "text/align.h"

typedef struct Trait {
    const char *kind, *value; /* Such as "format" and "bold 12pt". */
    uint64_t detail;          /* A hash of what `value` leaves out. */
    bool needs_same_text;     /* It changes with the text, and so tells something only where that has not. */
} Trait;

typedef struct Item Item;
typedef LIST(Item) Items;

struct Item {
    const char *where;
    const char *text;     /* Its own, or with children all of theirs. */
    const char *shown;    /* The same as it reads, if counted numbers or raised or struck words make that differ. */
    const char *identity; /* Makes two items likelier to be the same one. May be NULL. */
    const XmlNode *node;
    LIST(Trait) traits;
    Items children;
    bool is_container;
    bool is_row; /* If another has as many children, they are each other's by their places. */
    /* In a document: its lists and styles, and what reports the differences of format from the item's old version. */
    const Numbering *numbering;
    const char *number;    /* Of a numbered paragraph, as it shows. */
    uint64_t counted_from; /* A hash of the number before it, and of how it counts. */
    int (*diff_looks)(Diff *diff, const Item *before, const Item *after);
};

/* A hash of an element's names and attributes, without text and what changes on every save. */
uint64_t xml_fingerprint(const XmlNode *node);
int item_add_trait(Item *item, Context *ctx, const char *kind, const char *value, uint64_t detail);
/* Adds a trait for each chart, picture and diagram below a node. */
int item_add_graphics(Item *item, Context *ctx, Part *part, const XmlNode *top);
/* Sets the text of a container from its children's. */
void item_gather_text(Item *item, Context *ctx, const char *separator);
/* Reports a change of text, with the words that differ as [before, after] pairs where the rest stayed. */
int diff_report_text(Diff *diff, const char *where, const char *before, const char *after);
/* Reports the changes of format that were gathered in `groups`, after all others. */
void diff_report_groups(Diff *diff);
int items_diff(Diff *diff, const Items *before, const Items *after);

/* Opens a walk that lists the file's properties, and the spots that a filter wants, as items. */
typedef struct Spot Spot;
typedef bool (*SpotFilter)(const Spot *spot);
int other_text_walk(Walk *out, Context *ctx, Items *items, SpotFilter is_wanted);

/* The run formats of a text body: which there are, and in what order, whatever the text's length. */
Trait runs_trait(Context *ctx, const XmlNode *top);
