/* Diagrams from content. diagram_plan lays drawing/diagram.json out as figures that belong to no format, and a deck or
 * a document writes those as its own shapes. Lengths are in points, from the top left corner of the room. */
#pragma once

#include "base/json.h"
#include "drawing/color.h"
#include "drawing/metrics.h"
#include "drawing/route.h"

/* A line of text, and the hanging indent of a bullet, in ems. */
#define DIAGRAM_LEADING 1.22
#define DIAGRAM_INDENT 0.9

typedef struct DiagramPlace {
    double width, height;
    bool fills;               /* It is to use the height, as on a slide. If not, that is only the most it may take. */
    double largest, smallest; /* The sizes that an item's text may have. */
    bool turns_text;          /* Text may stand upright. In a document's group, LibreOffice would not show that. */
    Metrics *metrics;
    const char *family;
    const XmlNode *theme, *color_map;
    const uint32_t *page, *ink; /* The colours of the page and of its text, or NULL where they are not known. */
    bool is_uneven;             /* The page is a picture or a gradient. */
} DiagramPlace;

typedef struct Paint {
    Color color;
    int opacity;  /* In percent; 0 for no paint. */
    uint32_t rgb; /* As it shows on the page. */
} Paint;

typedef enum Alignment { ALIGN_START, ALIGN_MIDDLE, ALIGN_END } Alignment;

typedef struct FigureText {
    const char *text; /* With the marks of GRAMMAR_FEW. */
    double size, space_before;
    bool is_bold, is_bullet;
    Paint ink;
} FigureText;

/* A shape, or with a route a line. */
typedef struct Figure {
    const char *name;
    Rect box;
    const char *preset; /* NULL for a rectangle. */
    double adjustment;  /* The preset's `adj` as a length, or 0. */
    XmlNode *path;      /* An a:path in place of a preset. */
    Paint fill, line;
    double line_width;
    LIST(FigureText) paragraphs;
    double inset_across, inset_down;
    Alignment align, anchor;
    bool is_upright; /* Its text reads from the bottom up. */
    Route route;
    size_t from, to; /* The numbers, from 1, of the figures that a line is glued to; or 0. */
    bool has_arrow, is_dashed;
} Figure;

typedef struct Diagram {
    LIST(Figure) figures; /* From the back to the front. */
    Rect box;             /* Around them all. */
    const char *name, *summary;
} Diagram;

/* Fails if the content cannot be shown whole at the smallest size. */
int diagram_plan(Diagram *out, Context *ctx, const Json *spec, const DiagramPlace *place);

/* Fills an spPr, and an a:bodyPr or a wps:bodyPr. `origin` is where the corner of the room lies. */
void figure_write_properties(Context *ctx, XmlNode *properties, const Figure *figure, Point origin);
void figure_write_frame(Context *ctx, XmlNode *frame, const Figure *figure);
/* Adds a line's a:stCxn and a:endCxn. `ids` are those of the figures' shapes. */
void figure_write_glue(Context *ctx, XmlNode *parent, const Diagram *diagram, const Figure *line, const int64_t *ids);
/* Adds the a:xfrm of a group whose members lie in the same coordinates as itself. */
void diagram_write_transform(Context *ctx, XmlNode *properties, Rect box);
/* An a:solidFill or an a:noFill. */
XmlNode *paint_fill(Context *ctx, Paint paint);

/* How many bytes of an item's text name its shape, and how many stand in the diagram's summary. */
enum { DIAGRAM_NAME_SIZE = 40, DIAGRAM_ITEM_SIZE = 60 };

/* Where the list of items starts in an alt text that is a diagram's summary. NULL for any other. */
const char *diagram_summary_items(const char *alt);
/* Whether a group with this name and alt text, either of which may have been given, is a diagram that is stored item
 * by item. A flow chart is not: the labels of its arrows come last. */
bool diagram_is_in_order(const char *name, const char *alt);
