/* A deck: its slides in order, and what a slide's shapes inherit from its layout and master. */
#pragma once

#include "base/json.h"
#include "opc/package.h"

#define DECK_TYPE(kind) "application/vnd.openxmlformats-officedocument.presentationml." kind "+xml"

typedef struct Walk Walk;

typedef struct Slide {
    XmlNode *entry; /* Its p:sldId. */
    Part *part;     /* NULL if the file lacks it. */
} Slide;

typedef struct Deck {
    Context *ctx;
    Package *package;
    XmlNode *root;
    LIST(Slide) slides;
} Deck;

int deck_open(Deck **out, Package *package);
/* The position of a slide, or the number of slides if the part is none of them. */
size_t deck_slide_index(const Deck *deck, const Part *slide);
int deck_masters(PartList *out, Deck *deck);
/* The layouts of every master, in order. */
int deck_layouts(PartList *out, Deck *deck);

/* Leads a walk through a slide, its notes and its comments; and through the layouts and masters. */
int slide_walk(Walk *walk, Part *slide);
int deck_walk_design(Walk *walk, Deck *deck);
/* The same through the names of sections and custom shows. */
int deck_walk_names(Walk *walk, Package *package);
/* Through the design, those names and the properties. */
int deck_walk_beyond_slides(Walk *walk, Deck *deck, Package *package);

/* A slide's layout and master. Either may be NULL. */
typedef struct Lineage {
    XmlNode *layout, *master;
} Lineage;

int slide_lineage(Lineage *out, Part *slide);

/* In EMU. */
typedef struct Box {
    int64_t x, y, width, height;
} Box;

/* A shape's p:cNvPr, and its p:ph or NULL. */
XmlNode *shape_identity(const XmlNode *shape);
XmlNode *shape_placeholder(const XmlNode *shape);
/* "title", "body", "obj" and so on; NULL for a shape that is no placeholder. */
const char *shape_placeholder_type(const XmlNode *shape);
/* Whether its placeholder has the index that stands for none in the layout. */
bool shape_is_orphan(const XmlNode *shape);
bool shape_is_title(const XmlNode *shape);
/* The shape itself, then the placeholders that it inherits from on the layout and the master, or NULL. */
void shape_ancestry(const XmlNode *out[3], const XmlNode *shape, Lineage lineage);
/* Where it lies on the slide, through layouts and groups. False if nothing says. */
bool shape_box(Box *out, const XmlNode *shape, Lineage lineage);
/* A shape's own a:xfrm or p:xfrm, or NULL. */
XmlNode *shape_transform(const XmlNode *shape);
/* A photo may stand upright by a turn of its frame, which boxes and rotations leave out. This goes between such a
 * shape's box and its frame, either way. */
Box shape_turned_box(const XmlNode *shape, Box box);
/* On the slide, in 60,000ths of a degree. */
int64_t shape_rotation(const XmlNode *shape);
/* Whether a node is a p:sp, p:pic, p:grpSp, p:graphicFrame or p:cxnSp. */
bool shape_is(const XmlNode *node);
/* The shape that an mc:AlternateContent stands for, as one does for a shape with an equation; else the node itself. */
XmlNode *shape_inner(const XmlNode *node);
/* Loops over what a tree or a group holds, as shape_inner gives it. The body may remove the current one. */
// NOLINTBEGIN(bugprone-macro-parentheses): `shape` is being declared.
#define EACH_SHAPE(shape, parent)      \
    EACH_CHILD (shape##_outer, parent) \
        for (XmlNode *shape = shape_inner(shape##_outer); shape; shape = NULL)
// NOLINTEND(bugprone-macro-parentheses)
/* Words, or an equation. */
bool shape_has_text(const XmlNode *shape);
/* The slide's own box. */
Box deck_box(const Deck *deck);
/* Whether a node is a shape that is hidden, or that lies wholly beside the slide with no animation to bring it on. */
bool shape_is_unseen(const XmlNode *shape, Lineage lineage, const Deck *deck);
/* A GUID in braces, always the same for one seed. */
const char *deck_guid(Context *ctx, const char *seed);
