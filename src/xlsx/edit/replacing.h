/* Replacing text in a workbook, for replace_text and fill. */
#pragma once

#include "drawing/runs.h"
#include "xlsx/edit/edit.h"

typedef struct Replacing {
    Replacement *replacement;
    Sheet *sheet;
    LIST(XmlNode *) strings; /* The shared ones. */
    LIST(size_t) matches;    /* In each of them, if they were changed where they stand. */
} Replacing;

/* With `in_place` the shared strings are changed where they stand, and their matches are counted later, for each cell
 * that shows one. Without it, a cell that matches gets text of its own. */
int replacing_open_strings(Replacing *job, Workbook *book, bool in_place);
/* For grid_visit. The payload is a Replacing. */
int replacing_visit_row(void *payload, Row *row);
int workbook_replace_text(Workbook *book, Replacement *replacement);
bool cell_is_typed_text(const Cell *cell);
