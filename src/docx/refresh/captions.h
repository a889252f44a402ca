/* Typed references to captions whose numbers are counted: "Figure 5", "Tables 2 and 3". */
#pragma once

#include "docx/refresh/refresh.h"

/* Records in `editor->before` what each caption shows, and which paragraphs name it. */
int caption_references_note(DocumentEditor *editor);
/* Makes those in some paragraphs fields. It adds to `count`, and to `left` in the change. */
int caption_references_link(size_t *count, DocumentEditor *editor, const NodeList *paragraphs, const Json *op,
                            Json *change);
/* Once the captions are renumbered: refuses to leave a reference that is sure to be wrong, and lists the others. */
int caption_references_check(DocumentEditor *editor, const Survey *after);
/* The same around accepting and rejecting. `earlier` is what `editor->before` was when the first was called. */
int caption_references_prepare(DocumentEditor *editor);
int caption_references_settle(DocumentEditor *editor, const Survey *earlier);
