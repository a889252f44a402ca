/* Clauses: numbered paragraphs, each with the deeper ones and the plain text that follow it. */
#pragma once

#include "docx/numbering.h"

/* The numbering as it is now, for as long as the scratch context lives. */
int clauses_numbering(Numbering *out, Context *scratch, const Document *document);
/* Whether a paragraph has a number, and not a bullet. */
bool place_is_numbered(ListPlace place);
/* The number that is typed at the start of a text, such as "5.1" or "(a)", without a final stop. Empty if none is. */
Slice typed_label(Slice text);
/* The "7. ", "7) " or "7.- " that is typed at the start of a text. */
typedef struct TypedItem {
    int64_t value;
    size_t size;  /* With the spaces around it; 0 if there is none. */
    Slice suffix; /* What stands between its digits and the words. */
} TypedItem;

TypedItem typed_item(Slice text);
/* The size of the bullet or dash that is typed before the words of a text, with the spaces around it. Else 0. */
size_t typed_bullet(Slice text);
/* The last block of a heading's or a clause's section. NULL for a block that is neither. */
int clause_end(XmlNode **out, const Document *document, XmlNode *block);
/* A paragraph's left indent in twips, wherever that is stated. */
int64_t clause_indent(const Numbering *numbering, const XmlNode *paragraph);
