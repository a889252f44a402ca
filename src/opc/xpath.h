/* XPath 1.0 over a tree, by libxml2, with quire's own prefixes bound. */
#pragma once

#include "opc/xml.h"

typedef struct XmlMatch {
    XmlNode *node;         /* NULL when the expression gave a number or a string. */
    const char *attribute; /* Set when an attribute of `node` matched. */
    const char *value;     /* Of an attribute, a text or the expression; else NULL. */
} XmlMatch;

typedef LIST(XmlMatch) XmlMatches;

int xml_select(XmlMatches *out, Context *ctx, XmlNode *root, bool strict, const char *xpath);
