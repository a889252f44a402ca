/* New lines for a cell that holds a list. The view shows each item after its number or bullet, and a line that comes
 * back so is an item of that list, not one with a second number. */
#pragma once

#include "docx/core/track.h"

typedef struct CellLine {
    const char *label;    /* What was taken off its start, or NULL. */
    const XmlNode *model; /* A copy of a paragraph of the kind that it must be, or NULL for any. */
    bool is_as_read;      /* An old item has this label and these words. */
    XmlNode *written;
} CellLine;

/* Takes the labels off `texts`, and gives a CellLine for each. */
int cell_lines_read(CellLine **out, TextList *texts, DocumentEditor *editor, const NodeList *old);
/* Puts each written paragraph in its list or out of it. Refuses a number that the list does not count there. */
int cell_lines_finish(DocumentEditor *editor, const CellLine *lines, size_t count);
