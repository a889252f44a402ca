/* Where a linked figure stands in a text. Office splits and joins runs as it likes, so a figure is found again by what
 * it said and by the words around it. A link keeps only checksums of those, so that text which is deleted leaves
 * nothing behind. */
#pragma once

#include "drawing/link.h"

typedef struct Line {
    XmlNode *node;
    Slice text;
    bool is_removed;
    MatchList figures; /* Those that are linked, once they have their places. */
} Line;

typedef LIST(Line) Lines;

/* What speaks for a place. */
typedef enum Rank {
    RANK_NONE,
    RANK_BARE,     /* It says what the figure said. */
    RANK_ONE_SIDE, /* And has the same words on one side. */
    RANK_TYPED,    /* It says something else among the same words. */
    RANK_INTACT,
} Rank;

/* A link, and where its figure is. */
typedef struct Found {
    Json *link;
    size_t line;
    Match match; /* `with` is NULL while it stays as it is. */
    int64_t score;
    Rank rank;
    size_t places; /* How many have that rank. */
    size_t equals; /* How many of the link's equals are still in their places. */
    bool is_placeholder, is_in_doubt;
} Found;

typedef struct Search {
    Refresh *refresh;
    LinkedText *text;
    Lines lines;
    LIST(Json *) waiting; /* The links, each NULL once it is settled. */
    LIST(Found) found;
    bool is_string; /* Other words in its place are no figure that was typed over. */
    bool is_address;
} Search;

/* A document's paragraph, or those of a shape, a cell or a chart. */
int link_read_lines(Lines *out, Context *ctx, XmlNode *holder);
bool link_is_percentage(Slice text, size_t end);
/* The text of a table that has one cell. It fails for any other. */
int link_only_cell(const char **text, Context *ctx, const SourceTable *table);
/* Notes where the text says the same as a link's figure with no link, so that it is never taken for the figure. */
void link_note_equals(Context *ctx, Json *link, const Lines *lines, Slice figure);
/* Whether all that speaks for a place is a common figure, with none of the words near it that the link had. */
bool link_may_be_chance(Context *ctx, const Found *found, Slice text);
/* Best is the same text among the same words. Then comes what was typed over it there, and then the same text with
 * some of those words or none. */
Found link_locate(const Search *search, Json *link);
