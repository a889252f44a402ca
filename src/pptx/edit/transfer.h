/* Taking slides from one design to another: their size, their colours and their fonts. */
#pragma once

#include "opc/graft.h"
#include "pptx/edit/content.h"

/* copy.c */
int deck_open_other(Deck **out, Edit *edit, const char *path);
/* Macros never come along. In a deck with none, the pages that were copied lose the actions that ran them. */
int copies_drop_dead_actions(const Graft *graft);

/* scale.c */

/* A place is multiplied by the factor, and then moved by x and y. */
typedef struct Scaling {
    double factor;
    int64_t x, y;
    Box from, to; /* The two slides. */
} Scaling;

/* As large as fits, in the middle. */
Scaling scaling_between(Box from, Box to);
Box box_scaled(Box box, Scaling scaling);
/* Scales a slide, a layout or a master whole: places, type, lines, tables, charts and paths of motion. The page has the
 * styling that it had at its old size. */
int page_scale(Page *page, Scaling scaling);
/* The trees of the charts and the SmartArt that a page shows. */
int page_graphics(NodeList *out, Page *page);

/* defaults.c */

/* Writes into each text box what its old deck's defaults gave it and this deck's would not. The page has its old
 * styling. */
int page_keep_defaults(Page *page);

/* direction.c */

typedef struct InheritedDirection {
    XmlNode *paragraph;
    bool is_right_to_left;
} InheritedDirection;
typedef LIST(InheritedDirection) Directions;

/* While the page has its old styling. */
int page_note_directions(Directions *out, const Page *page);
/* Afterwards: paragraphs run as they did, though the new design runs the other way. */
void page_keep_directions(const Page *page, const Directions *before);

/* asides.c */

/* A shape that lies wholly beside its slide, and how it stood there. */
typedef struct Aside {
    XmlNode *shape;
    Pose pose;
} Aside;
typedef LIST(Aside) Asides;

/* Before a page is scaled or given another layout. `slide` is the size that it has had. */
int page_note_asides(Asides *out, const Page *page, Box slide);
/* Afterwards: puts each beside the edge that it was beside. */
void page_keep_asides(Page *page, const Asides *asides, Scaling scaling);

/* restyle.c */

/* The fixed colours of a deck that have about one hue. */
typedef struct Hue {
    double hue, lightness; /* The second is that of its first colour that is neither pale nor very dark, or 0. */
    size_t uses;
    int accent; /* From 1; 0 if they stay as they are. */
} Hue;

typedef struct Recoloring {
    Context *ctx;
    LIST(Hue) hues;
    bool is_taken[7]; /* By the number of an accent: the deck uses it already. */
} Recoloring;

/* Counts the colours below a node. */
int recoloring_survey(Recoloring *job, const XmlNode *top);
/* Gives each hue an accent of the new theme. */
void recoloring_decide(Recoloring *job, const Styling *before, const Styling *after);
void recoloring_apply(const Recoloring *job, XmlNode *top, const Styling *before, const Styling *after);
/* A shape that was filled with the light text colour of a dark design would be a black block on a light one. It gets a
 * tint of the first accent. */
void shape_keep_fill_light(Page *page, XmlNode *shape, const Styling *before);
/* Names the theme's fonts in place of all but those for code and symbols. */
void fonts_follow_theme(Context *ctx, XmlNode *top, const Styling *before, const Styling *after);
