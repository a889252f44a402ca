/* Makes each copy of what a fill repeats a whole of its own, as the template's part was. */
#pragma once

#include "docx/core/editor.h"

typedef struct Repeating {
    DocumentEditor *editor;
    Map restarts; /* By a place and a list: whether the copies that go there each start it again. */
    Map heirs;    /* While tracking, by a bookmark's name in lower case: that of its first copy. */
    Map targets;  /* The names that references have, in lower case, once they are needed. */
} Repeating;

/* copy_make_distinct, but references within the copy lead to its own bookmarks, and a list that only it has starts
 * again. `place` stands beside the original. The first copy takes over the original's bookmarks, unless the
 * original stays as a tracked deletion. */
int repeat_make_distinct(Repeating *repeating, XmlNode *copy, const XmlNode *place, bool is_first);
/* Once the originals are deleted with tracking: points the references to them at their first copies, as a tracked
 * change. */
int repeat_point_outer_references(Repeating *repeating);
/* The footnotes and endnotes that are referred to below a node. */
int notes_below(NodeList *out, Context *ctx, DocumentEditor *editor, const XmlNode *top);
