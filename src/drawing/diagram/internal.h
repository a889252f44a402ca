/* What the layouts of diagrams share.
 *
 * A layout is tried in each of its forms at each size of type, and the best attempt is kept. It spaces things in ems,
 * adds its figures from y = 0 down, and sets the sketch's height. Text with a word that is too wide measures INFINITY
 * high, so a layout only adds heights up, and an attempt that is higher than the room is dropped. */
#pragma once

#include "drawing/diagram.h"

#include <math.h>

typedef struct Word {
    Slice text;
    double widths[2]; /* In ems: in plain type, and in bold. */
    bool follows_space, starts_line;
} Word;

/* A measured text. One that is absent has no words. */
typedef struct Phrase {
    const char *source, *plain;
    LIST(Word) words;
    double space;
} Phrase;

typedef struct Item Item;
typedef LIST(Item) ItemList;

struct Item {
    const Json *spec; /* NULL for one that was given as a string. */
    Phrase text, detail;
    Phrase tag; /* Its date or its value. */
    ItemList items;
    Paint paint; /* If it is set off. */
};

typedef struct Palette {
    const DiagramPlace *place;
    Paint page, ink;
    Paint strong, deep, mark; /* Fills: the usual one, a weightier one, and that of a highlight. */
    Paint wash, faint;        /* Behind text in `ink`. */
    Paint heading;            /* Text in the main colour. */
    Paint line, rule;
    bool is_dark;
} Palette;

typedef struct Sketch {
    Context *ctx; /* Lasts for one attempt, once they have begun. */
    const DiagramPlace *place;
    const Json *spec;
    Palette palette;
    ItemList items;
    void *model; /* What a layout has prepared. */
    double width;

    /* Of one attempt. */
    int form;
    double em, small; /* The sizes of an item's text and of its detail. */
    Diagram diagram;
    double height;
    double flaw;        /* What its looks cost it, as points of type size on a slide. */
    double cramp;       /* The same, for its most cramped text. */
    Slice wide_word;    /* One that did not fit. */
    const char *defect; /* Any other reason why it is of no use. */
} Sketch;

/* Text for a figure: a phrase in bold, an item's detail and bullets, or both. */
typedef struct Label {
    const Phrase *head;
    const Item *body;
    double size; /* Of the head. */
    bool is_plain;
    double inset_across, inset_down;
    Alignment align, anchor;
    Paint ink; /* Of the head, if it is not to be the usual one. */
} Label;

typedef enum LabelPart { LABEL_HEAD = 1, LABEL_BODY = 2, LABEL_WHOLE = 3, LABEL_TAG = 4 } LabelPart;

/* read.c */

/* Items may nest `depth` deep. */
int items_read(Sketch *sketch, int depth);
bool item_has_body(const Item *item);
bool items_have_body(const ItemList *items);
/* Whether some have bullets or a detail as long as a sentence, which read better from the left than centred. */
bool items_are_wordy(const ItemList *items);
/* A member that is a string or a number, as text; or NULL. */
const char *member_text(Context *ctx, const Json *object, const char *key);

/* label.c */

/* NULL text gives an empty phrase. */
int phrase_read(Phrase *out, Sketch *sketch, const char *text);
/* Of text that quire made, for one attempt. */
const Phrase *phrase_of(Sketch *sketch, const char *text);
/* With the usual size and insets, in the middle of its figure. */
Label label_of(const Sketch *sketch, const Item *item, LabelPart parts);
/* A phrase in the size of details, with next to no insets. */
Label label_small(const Sketch *sketch, const Phrase *phrase);
/* With its insets. 0 if it has no words. */
double label_height(Sketch *sketch, Label label, double width);
/* What it takes if no line is wrapped. */
double label_width(const Sketch *sketch, Label label);
/* The greatest among the sketch's items. */
double labels_height(Sketch *sketch, LabelPart parts, double width);
double labels_width(const Sketch *sketch, LabelPart parts);
/* Adds a figure with a label, and gives its number. */
size_t sketch_add(Sketch *sketch, Figure figure, Label label);

/* plan.c */

/* A height that may grow, where the room is to be filled, up to `wish` but by no more than the room has `spare`. */
double sketch_grown(const Sketch *sketch, double height, double wish, double spare);
/* Whether the attempt's height is within the room. */
bool sketch_fits(const Sketch *sketch);
/* Whether `direction` lets it run this way. If not, the attempt is over. */
bool sketch_may_run(const Sketch *sketch, bool is_down);
/* Glued to the figures of these numbers. */
Figure sketch_line(const Sketch *sketch, Route route, size_t from, size_t to);
void sketch_add_rule(Sketch *sketch, Point from, Point to);
size_t sketch_add_shape(Sketch *sketch, Figure figure);
/* "1" for the first. */
Label sketch_numeral(Sketch *sketch, size_t index);

/* palette.c */

int palette_choose(Palette *out, Context *ctx, const DiagramPlace *place, const char *main);
int paint_parse(Paint *out, Context *ctx, const Palette *palette, const char *text);
/* For text on a fill. */
Paint paint_ink_on(Context *ctx, const Palette *palette, Paint fill);
/* Lighter by a percentage, or darker by a negative one. */
Paint paint_shaded(Context *ctx, const Palette *palette, Paint paint, int lighter);
/* The item's own paint, or else the usual one. */
Paint item_fill(const Item *item, Paint usual);
/* What lies behind its detail: a wash of its own paint, or the usual one. */
Paint item_wash(const Sketch *sketch, const Item *item);

/* shapes.c */

/* An a:path for a figure's box, and its steps, in the coordinates of the room. */
XmlNode *path_new(Context *ctx, Rect box);
void path_add_point(Context *ctx, XmlNode *path, Rect box, Point point);
/* Angles are in radians, clockwise from three o'clock. */
void path_add_arc(Context *ctx, XmlNode *path, double radius, double start, double sweep);

/* The layouts. Each `prepare` reads what only its type takes. */

void process_draw(Sketch *sketch);
int timeline_prepare(Sketch *sketch);
void timeline_draw(Sketch *sketch);
/* A process or a timeline that runs down the page. */
void ladder_draw(Sketch *sketch, bool is_numbered);
int cycle_prepare(Sketch *sketch);
void cycle_draw(Sketch *sketch);
int matrix_prepare(Sketch *sketch);
void matrix_draw(Sketch *sketch);
void cards_draw(Sketch *sketch);
void tree_draw(Sketch *sketch);
int tiers_prepare(Sketch *sketch);
void funnel_draw(Sketch *sketch);
void pyramid_draw(Sketch *sketch);
int gantt_prepare(Sketch *sketch);
void gantt_draw(Sketch *sketch);
int flowchart_prepare(Sketch *sketch);
void flowchart_draw(Sketch *sketch);
