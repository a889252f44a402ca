/* What a slide shows behind its content: its background, and the artwork of its master and its layout. */
#pragma once

#include "pptx/text/text.h"

/* The least that text should have. It is below WCAG's 3 for large text, so that white on a brand's orange passes. */
#define LEAST_CONTRAST 2.2
/* WCAG's ratio for small text. */
#define CLEAR_CONTRAST 4.5

/* The share of `box` that `other` covers, from 0 to 1. */
double box_covered(Box box, Box other);
/* The artwork that a slide shows from its master and its layout, back to front, with groups opened. `root` is the
 * p:sld, or NULL for a bare layout. */
int ground_artwork(NodeList *out, Context *ctx, Lineage lineage, const XmlNode *root);
/* About the colour behind a box: a gradient counts as its mean. The slide's own shapes count up to and with `last`.
 * False where that is a picture, or several things. */
bool ground_color(uint32_t *rgb, Context *ctx, const Styling *styling, const XmlNode *root, const XmlNode *last,
                  Box box);
/* The same without the shape's own fill. */
bool ground_behind(uint32_t *rgb, Context *ctx, const Styling *styling, const XmlNode *root, const XmlNode *shape,
                   Box box);
/* About the colour of a shape's fill, and of an a:ln or a border, whose a:lnRef may be NULL. False if there is none, it
 * is mostly clear, or a line has several colours. */
bool ground_fill(uint32_t *rgb, Context *ctx, const Styling *styling, const XmlNode *shape);
bool ground_line(uint32_t *rgb, Context *ctx, const Styling *styling, const XmlNode *line, const XmlNode *reference);
/* Lays the fill among a node's children, if it has one, over a ground. Gives whether the result can be told. */
bool ground_lay(uint32_t *rgb, bool is_known, Context *ctx, const Styling *styling, const XmlNode *properties);
bool ground_has_fill(const XmlNode *properties);
/* Whether a slide's background is a gradient, or one of the theme's richer fills. */
bool ground_is_gradient(const Styling *styling, const XmlNode *root);
/* The a:blip of a slide's background, wherever that is set, or NULL. */
const XmlNode *ground_picture(const Styling *styling, const XmlNode *root);
/* About the colour of a shape's text. `look` is a run's a:rPr, or NULL. */
bool ground_ink(uint32_t *rgb, Context *ctx, const Styling *styling, const XmlNode *shape, const XmlNode *look);
/* One colour laid over another, of which it hides this share. */
uint32_t ground_mix(uint32_t under, uint32_t over, double share);
/* Whether text is as good as unseen. A brand's pale colour on white passes, but dark on dark needs more. */
bool ground_hides(uint32_t ground, uint32_t ink);
/* The same for a contrast. */
bool ground_is_faint(uint32_t ground, double ratio);
