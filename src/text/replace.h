/* replace_text, in any of the three formats. */
#pragma once

#include "base/suggest.h"
#include "text/rewrite.h"
#include "text/walk.h"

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
    bool in_address;   /* Set while the text is a link's address. */
    size_t occurrence; /* From 1; 0 for all. */
    int64_t expected;  /* -1 for any number above 0. */
    Passage text;
    ReplaceMode mode;
    Scribes scribes;   /* A document adds its own. */
    MatchList matches; /* In the latest text. */
    Map spared;        /* What replacement_spare was given. */

    /* The rest is this module's and fill's own. */
    MatchFinder finder;
    void *payload;
    uint64_t chosen; /* Marks the text and place of the `occurrence`, until its twin is found. */
    int status;
    const Json *op;
    Json *followed;   /* How many matches were replaced in descriptions, properties and addresses. */
    size_t untracked; /* How many matches were left where a change cannot be tracked. */
    Map spelled;      /* The addresses that links spell out in words that had a match. */
    Map readdressed;  /* By an address that a link spells loosely: what it is to become. */
    Buffer unmatched; /* The texts so far, until one has a match. */
};

/* From an operation: find, with, regex, ignore_case, whole_word, exact, occurrence and expect. */
int replacement_open(Replacement **out, Context *ctx, const Json *op);
/* Finds and counts the matches in a text, and leaves those to act on in `replacement->matches`. */
int replacement_match(Replacement *replacement, Slice text);
/* Whether a text has a match. It counts nothing. */
bool replacement_would_match(Replacement *replacement, Slice text);
/* Replaces each match in a paragraph or a cell's text. */
int replacement_in_passage(Replacement *replacement, Scribe *scribe, const XmlNode *node, unsigned options);
/* The same for a plain string. Gives NULL when it has no match. A failure is kept for replacement_end. */
const char *replacement_in_string(Replacement *replacement, const char *text);
/* In every a:p at or below a node, and nowhere else. */
int replacement_in_drawing(Replacement *replacement, XmlNode *top);
/* A walk that replaces wherever it goes. What a reader sees is counted. Descriptions, the file's title and the like
 * follow it uncounted, unless one `occurrence` is wanted. */
int replacement_walk(Walk *out, Replacement *replacement);
/* Has its walk pass over a node and all that lies in it. */
int replacement_spare(Replacement *replacement, const XmlNode *node);
bool replacement_spares(const Replacement *replacement, const Spot *spot);
/* Reports what was replaced. Fails with no_match unless there was a match, or as many as were expected. `change` may
 * be NULL. */
int replacement_report(Replacement *replacement, Json *change);
/* For the report: so many matches were replaced in a place that is not counted. */
void replacement_note_followed(Replacement *replacement, const char *place, size_t count);
int replacement_end(Replacement *replacement);
/* For one that has a finder of its own. */
int replacement_new(Replacement **out, Context *ctx, MatchFinder finder, void *payload);
