/* How a shape's text looks, through all that it inherits, and how much room it takes. */
#pragma once

#include "drawing/metrics.h"
#include "pptx/deck.h"
#include "text/counter.h"

enum { TEXT_LEVELS = 9 };

/* All that the text on one slide inherits from. Any node may be NULL. */
typedef struct Styling {
    Lineage lineage;
    const XmlNode *theme, *color_map;
    const XmlNode *defaults; /* The presentation's p:defaultTextStyle. */
} Styling;

int slide_styling(Styling *out, const Deck *deck, Part *slide);

/* The contrast between a theme colour, such as "accent1", and the background colour; 21 if it cannot be told. */
double styling_contrast(Context *ctx, const Styling *styling, const char *scheme);

/* A paragraph's own properties and then those that it inherits, nearest first. Any may be NULL. */
typedef struct ParagraphStyle {
    const XmlNode *sources[6];
} ParagraphStyle;

int text_level(const XmlNode *paragraph);
/* `shape` is a p:sp, or a table's a:tc. */
ParagraphStyle text_style_of(const Styling *styling, const XmlNode *shape, const XmlNode *paragraph);
/* The nearest child of one of the space-separated names. */
const XmlNode *text_style_child(const ParagraphStyle *style, const char *names);
/* The a:buChar, a:buAutoNum or a:buBlip in effect, or NULL. */
const XmlNode *text_style_bullet(const ParagraphStyle *style);
/* `look` is a run's a:rPr, or NULL. The size is before any shrinking to fit. */
Font text_style_font(const Styling *styling, const ParagraphStyle *style, const XmlNode *look);
/* The p:txBody of a shape, or the a:txBody of a cell. */
XmlNode *text_body(const XmlNode *shape);
/* The a:noAutofit, a:normAutofit or a:spAutoFit in effect, or NULL. */
const XmlNode *text_autofit(const Styling *styling, const XmlNode *shape);
/* An attribute that is a share, written 62500 or "62.5%", as 0.625. */
double text_share(const XmlNode *node, const char *attribute, double fallback);

/* Counts the paragraphs of one shape. */
typedef struct Leads {
    Lineage lineage;
    const XmlNode *shape;
    Counter counter;
    const XmlNode *ancestry[3];
    int64_t counts[TEXT_LEVELS];
    const XmlNode *bullets[TEXT_LEVELS]; /* The latest on each level. */
    const char *scheme;                  /* Of the latest paragraph, if that is numbered. */
} Leads;

/* Whether two a:buAutoNum count as one list. PowerPoint starts again at another scheme or another first number. */
bool text_numbers_go_on(const XmlNode *before, const XmlNode *bullet);
/* Adds what the markdown view puts before the next paragraph that has words: "  - ", "b) ". */
int text_add_lead(Buffer *out, Leads *leads, const XmlNode *paragraph);

/* As drawing/route.h has it. */
struct Rect box_in_points(Box box);

/* Lengths are in EMU, and include the insets. */
typedef struct TextExtent {
    int64_t width, height;           /* What the text takes. */
    int64_t room_width, room_height; /* What the shape offers. Both pairs are swapped for vertical text. */
    int64_t left, top;               /* Where it starts, from the corner of the box. */
    int alignment, anchor; /* Where it stands across and down: 0 at the start, 1 in the middle, 2 at the end. */
    bool wraps, is_empty, is_vertical;
    bool splits_word;         /* Some word is wider than a line. */
    double largest, smallest; /* Its sizes of type, in points, as shown. */
    size_t fitting;           /* How many of its paragraphs end inside the room. */
} TextExtent;

/* The part of a shape's box that its outline leaves for text, from the corner of the box. */
Box text_frame(const XmlNode *shape, Box box);
/* Lays the text out in `box`. `scale` shrinks the type; 0 means by what the shape has stored. */
TextExtent text_measure(Metrics *metrics, const Styling *styling, const XmlNode *shape, Box box, double scale);
/* Whether a word breaks for want of room. In a wide shape, what is wider than a line is an address or the like. */
bool text_breaks_word(const TextExtent *extent);
bool text_overflows(const TextExtent *extent);
/* The height that an a:tr needs for its text, and at least its own. Sets `splits_word` if a cell does. */
int64_t text_row_height(Metrics *metrics, const Styling *styling, const XmlNode *row, bool *splits_word);
/* The `w` of a column or the `h` of a row, kept within reason. */
int64_t text_grid_length(const XmlNode *node, const char *attribute);
