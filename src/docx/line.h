/* The text of a paragraph as an edit sees it: as if the tracked changes were accepted. */
#pragma once

#include "docx/document.h"
#include "drawing/runs.h"

typedef enum LineOption {
    LINE_FALLBACK = 1,   /* Of alternatives, the second branch is read. */
    LINE_WHOLE_RUNS = 2, /* Only text that a run holds directly, so that the run can be split there. */
    LINE_VISIBLE = 4,    /* Hidden runs are left out. */
} LineOption;

/* Adds the pieces below a node. Text boxes are barriers, since their paragraphs are lines of their own. */
int line_collect(RunText *text, const XmlNode *parent, unsigned options);
/* The same as plain text, for a run, a paragraph or anything that holds them. A line feed parts paragraphs. */
void line_add_text(Buffer *out, const XmlNode *node);
const char *line_text(Context *ctx, const XmlNode *node);
