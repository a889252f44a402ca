/* Word writes a text box twice: in an mc:Choice, and in an mc:Fallback for older readers. Blocks are addressed in the
 * first, so when an edit ends the second is given its content. */
#pragma once

#include "docx/core/editor.h"

/* Notes what each drawing is like before the edit. */
int boxes_note(DocumentEditor *editor);
/* Brings the fallback of every other drawing in step. */
int boxes_mirror(DocumentEditor *editor);
