/* The text of a paragraph across its runs, in any of the three formats, and replacement in it. */
#pragma once

#include "base/suggest.h"
#include "drawing/runs_match.h"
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

typedef struct Replacement Replacement;
/* Appends the matches in a text to `replacement->matches`. */
typedef int (*MatchFinder)(Replacement *replacement, Slice text);

/* One replace_text or fill, over many paragraphs. */
struct Replacement {
    Context *ctx;
    const char *find, *with;
    size_t count;      /* Of matches replaced. */
    size_t seen;       /* Of matches found, which is more when only one `occurrence` is wanted. */
    bool is_twin;      /* Set while in the second branch of an mc:AlternateContent, whose matches are not counted. */
    size_t occurrence; /* From 1; 0 for all. */
    int64_t expected;  /* -1 for any number above 0. */
    RunText text;
    MatchList matches; /* In the latest text. */

    /* The rest is this module's and fill's own. */
    MatchFinder finder;
    void *payload;
    uint64_t chosen; /* Marks the text and place of the `occurrence`, until its twin is found. */
    int status;
    Buffer unmatched; /* The texts so far, until one has a match. */
};

/* From an operation: find, with, regex, ignore_case, whole_word, exact, occurrence and expect. */
int replacement_open(Replacement **out, Context *ctx, const Json *op);
/* Finds and counts the matches in a text, and leaves those to act on in `replacement->matches`. */
int replacement_match(Replacement *replacement, Slice text);
/* Whether a text has a match. It counts nothing. */
bool replacement_would_match(Replacement *replacement, Slice text);
/* Replaces each match in `replacement->text`, and clears that. New text goes into the piece where its match starts. */
int replacement_apply(Replacement *replacement, RunWriter write);
/* The second half of that, for matches that are already found. */
int replacement_write(Replacement *replacement, RunWriter write);
/* The same for a plain string. Gives NULL when it has no match. A failure is kept for replacement_end. */
const char *replacement_in_string(Replacement *replacement, const char *text);
/* In every a:p at or below a node. */
int replacement_in_drawing(Replacement *replacement, XmlNode *top);
/* Fails with no_match unless there was one, or as many as were expected. */
int replacement_end(Replacement *replacement);

/* Adds the text of an a:p, with a line feed for each break. */
void drawing_add_paragraph_text(Buffer *out, const XmlNode *paragraph);
/* The text of all the a:p below a node, a line each. */
const char *drawing_text(Context *ctx, const XmlNode *top);
