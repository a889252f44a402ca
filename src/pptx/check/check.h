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
void inspect_contrast(const Inspection *slide, const Seen *seen);

int deck_check(Check *check);
