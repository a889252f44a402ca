/* Sections that come from another document, and the headers and footers that they show. */
#pragma once

#include "docx/assemble/import.h"

/* Headers and footers, each for the first page, for even pages and for the rest. */
enum { MARGIN_SLOTS = 6 };

typedef struct MarginSlot {
    const char *kind, *type;
} MarginSlot;

extern const MarginSlot margin_slots[MARGIN_SLOTS];

/* Appends each w:sectPr below a node, in order. */
int sections_below(NodeList *out, Context *ctx, const XmlNode *top);
/* The reference by which a section shows a header or footer: its own, or the nearest before it. NULL if none. */
XmlNode *margin_shown(const NodeList *sections, size_t index, MarginSlot slot);
/* Whether two sections have the same paper, margins, columns and numbering of pages and lines. */
bool section_has_page_of(const XmlNode *section, const XmlNode *other);
/* Sees to it that imported sections, placed after `ours`, show the headers and footers that they showed, and no others.
 */
int sections_stand_alone(Import *import, const NodeList *ours, const NodeList *theirs);
/* Gives the last of `sections` the set-up, headers and footers of an imported one, tracked or not. */
int section_replace(DocumentEditor *editor, XmlNode *section, XmlNode *imported, const NodeList *sections);
/* Whether even pages have headers and footers of their own. */
int has_even_margins(bool *out, Package *package);
/* The wp:anchor of a drawing in a section's text that is on the page of `old` and runs off that of `fresh`, or NULL. */
const XmlNode *drawing_pushed_off(DocumentEditor *editor, const XmlNode *section, const XmlNode *old,
                                  const XmlNode *fresh);
