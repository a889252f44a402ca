/* Reading a deck. Each slide is described as JSON, and every view is made from that. */
#pragma once

#include "format/format.h"
#include "pptx/deck.h"

typedef struct SlideReader {
    Context *ctx;
    Part *part;
    Lineage lineage;
    bool marks; /* Text carries Markdown's bullets, numbers, indents and links. */
} SlideReader;

/* Adds the shapes under a p:spTree or a group to an array, in reading order. Positions are in points. */
int shapes_describe(Json *out, const SlideReader *reader, const XmlNode *tree);
void box_describe(Json *out, Context *ctx, Box box);
/* Gives a slide's description its `controls`, if it has any. */
int controls_describe(Json *slide, const SlideReader *reader, const XmlNode *root);
/* `index` counts from 0. */
int slide_describe(Json **out, Context *ctx, Deck *deck, size_t index, bool marks);
void slide_add_markdown(Buffer *out, Context *ctx, const Json *slide);
/* Adds the outline's theme, style, masters and layouts. */
int design_describe(Json *out, Deck *deck);
int deck_read(const Reading *reading);
