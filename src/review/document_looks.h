/* How the formats of two versions of a document's paragraph, row, cell or table differ, in a few words. */
#pragma once

#include "review/items.h"

/* Reports as "format" what shows otherwise in the properties of two items' nodes, and in the words that both have. */
int diff_document_looks(Diff *diff, const Item *before, const Item *after);
/* The same for the properties of one name that two elements have. */
void diff_properties(Diff *diff, const char *where, const Item *before, const Item *after, const char *name);
