/* The text of a paragraph across its runs, in any of the three formats, and replacement in it. */
#pragma once

#include "base/suggest.h"
#include "opc/xml.h"

/* One element's share of the text: a w:t, a:t or x:t, or one that stands for a character, such as w:tab. */
typedef struct RunPiece {
    XmlNode *node;
    size_t start, size;
    bool is_text;
} RunPiece;

typedef struct RunText {
    Context *ctx; /* For `pieces`. */
    Buffer text;
    LIST(RunPiece) pieces;
} RunText;

int run_text_init(RunText *text, Context *ctx);
void run_text_clear(RunText *text);
/* Adds an element's own text, or with `stands_for` that character. */
int run_text_add(RunText *text, XmlNode *node, const char *stands_for);
/* Adds something that no match may span, such as a picture. */
void run_text_add_barrier(RunText *text);

/* Gives a piece its new text, which may be empty. It must deal with line breaks, and with a piece that is no text. */
typedef void (*RunWriter)(Context *ctx, XmlNode *node, const char *text);

/* One replace_text, over many paragraphs. */
typedef struct Replacement {
    Context *ctx;
    const char *find, *with;
    size_t count;
    bool is_twin; /* Set while in the second branch of an mc:AlternateContent, whose matches are not counted. */
    NearestText nearest;
    RunText text;
} Replacement;

int replacement_begin(Replacement *replacement, Context *ctx, const char *find, const char *with);
/* Replaces each match in `replacement->text`, and clears that. The new text goes into the piece where the match starts.
 */
int replacement_apply(Replacement *replacement, RunWriter write);
/* The same for a plain string. Gives NULL when it has no match. */
const char *replacement_in_string(Replacement *replacement, const char *text);
/* In every a:p below a node. */
int replacement_in_drawing(Replacement *replacement, XmlNode *top);
/* Fails with no_match unless there was one. */
int replacement_end(Replacement *replacement);

/* Adds the text of an a:p, with a line feed for each break. */
void drawing_add_paragraph_text(Buffer *out, const XmlNode *paragraph);
/* The text of all the a:p below a node, a line each. */
const char *drawing_text(Context *ctx, const XmlNode *top);
