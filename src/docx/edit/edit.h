/* Editing a document. The model of an Edit is the Document. */
#pragma once

#include "docx/document.h"
#include "format/format.h"

/* Puts elements for a text before `next` in its run: w:t, with w:br and w:tab for those characters. */
void run_insert_text(Context *ctx, XmlNode *next, const char *text);

int docx_generate(Edit *edit);
int docx_replace_text(Edit *edit, const Json *op, Json *change);
