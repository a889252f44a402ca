/* office_check for a deck. */
#pragma once

#include "format/check.h"
#include "pptx/text/text.h"

/* A shape that shows on a slide. */
typedef struct Seen {
    const XmlNode *shape;
    Box box;
    Box ink; /* What its text covers; for other shapes, the box. */
    TextExtent text;
    bool is_turned, is_animated;
} Seen;

/* One slide under inspection. */
typedef struct Inspection {
    Check *check;
    Context *ctx; /* Lasts for the slide. */
    Metrics *metrics;
    Part *part;
    const XmlNode *root;
    size_t number;
    Box bounds;
    Styling styling;
    LIST(Seen) shapes; /* From the back to the front, without the groups themselves. */
} Inspection;

/* "slide 3 [5]" */
const char *inspection_place(const Inspection *slide, const Seen *seen);
/* The area that two boxes share, in square EMU. */
double box_shared_area(Box first, Box second);
/* off_slide and overlap. */
void inspect_places(const Inspection *slide);
/* half_empty. */
void inspect_balance(const Inspection *slide);
/* The colour behind a shape's text, or behind a chart. False if it cannot be told. */
bool inspection_ground(uint32_t *rgb, const Inspection *slide, const Seen *seen);
/* Whether it is filled so that nothing shows through. */
bool seen_is_opaque(const Seen *seen);
/* low_contrast and invisible_title. */
void inspect_contrast(const Inspection *slide, const Seen *seen);
/* line_through_shape. */
void inspect_lines(const Inspection *slide);
/* unreadable_labels. */
int inspect_chart(const Inspection *slide, const Seen *seen);

int deck_check(Check *check);
