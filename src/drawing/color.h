/* Colours as callers write them: "#1F5F9E" or "1F5F9E", a plain name such as "red", or one of the theme's: accent1 to
 * accent6, text1, text2, background1, background2, hyperlink. "accent1+40" is 40% lighter and "accent1-25" darker. */
#pragma once

#include "opc/xml.h"

typedef struct Color {
    const char *scheme; /* DrawingML's name, such as "tx1"; NULL for a fixed colour. */
    int theme_index;    /* As a workbook numbers the theme's colours; -1 for a fixed colour. */
    uint32_t rgb;       /* Of a fixed colour, already lightened. */
    int lighter;        /* Of a theme colour, in percent; negative for darker. */
} Color;

int color_parse(Color *out, Context *ctx, const char *text);
/* An a:srgbClr or a:schemeClr. */
XmlNode *color_node(Context *ctx, Color color);
/* An a:solidFill, or for "none" an a:noFill. */
int color_fill(XmlNode **out, Context *ctx, const char *text);
/* Gives an spPr, a:ln, a:rPr or a:tcPr that fill in place of its own. Does nothing for NULL text. */
int color_set_fill(Context *ctx, XmlNode *properties, const char *text);
/* The a:ln of an spPr, which is made if it is absent. */
XmlNode *color_outline(Context *ctx, XmlNode *properties);

/* What a colour element shows, through an a:theme and a p:clrMap (which may be NULL). False if that cannot be told,
 * as when it is translucent. */
bool color_resolve(uint32_t *rgb, const XmlNode *color, const XmlNode *theme, const XmlNode *map);
/* WCAG's ratio, from 1 to 21. */
double color_contrast(uint32_t first, uint32_t second);
/* How far two colours lie apart, summed over red, green and blue: 0 to 765. */
int color_difference(uint32_t first, uint32_t second);
