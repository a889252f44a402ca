/* Makes each copy of what a fill repeats a whole of its own, as the template's part was. */
#pragma once

#include "docx/core/editor.h"

typedef struct Repeating {
    DocumentEditor *editor;
    Map restarts; /* By a place and a list: whether the copies that go there each start it again. */
} Repeating;

/* copy_make_distinct, but references within the copy lead to its own bookmarks, and a list that only it has starts
 * again. `place` stands beside the original. The copy that `inherits` takes over the original's bookmarks, so the
 * original has to go untracked. */
int repeat_make_distinct(Repeating *repeating, XmlNode *copy, const XmlNode *place, bool inherits);
/* The footnotes and endnotes that are referred to below a node. */
int notes_below(NodeList *out, Context *ctx, DocumentEditor *editor, const XmlNode *top);
