/* What each paragraph is in its document: a heading, a clause, an item or text. New styles must not change that. */
#pragma once

#include "docx/core/editor.h"
#include "docx/numbering.h"

typedef struct Rank {
    XmlNode *paragraph;
    ListPlace place;
    int heading_level;
} Rank;

typedef struct Ranks {
    LIST(Rank) all;
    bool numbers_headings; /* Some have a number, counted or typed. */
} Ranks;

/* Call the first on each story before the styles change, and the second afterwards. Headings take the numbers of their
 * new styles only if none had one. */
int ranks_note(Ranks *ranks, DocumentEditor *editor, const Numbering *numbering, XmlNode *story);
void ranks_keep(const Ranks *ranks, DocumentEditor *editor);
