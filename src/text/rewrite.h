/* Changing a passage so that only what differs changes. Whatever stands between the words that stay is not touched.
 * After any of these, the passage has to be read again. */
#pragma once

#include "text/markup.h"
#include "text/scribe.h"

typedef enum RewriteOption {
    /* Fails if a link or a note that the new text does not name would be lost, or left among words it is not about. */
    REWRITE_REFUSES_LOSS = 1,
    /* The caller could have written its links, so one whose words all go is meant to go. */
    REWRITE_IS_MARKDOWN = 2,
} RewriteOption;

/* Makes `old` say what `wanted` does. The notes, comments, pictures, equations and links that `wanted` spells are
 * those of `old` that are spelled alike. Those that it leaves out stay with their words. */
int passage_rewrite(Scribe *scribe, Passage *old, Passage *wanted, unsigned options);
/* The same from text. The passage's own Markdown changes nothing, in any grammar. */
int passage_set(Scribe *scribe, Passage *old, Slice text, Grammar grammar, unsigned options);

typedef enum ReplaceMode {
    REPLACE_WHOLE,   /* Each match gives way to its new text, in the look of its first character. */
    REPLACE_WORDS,   /* Words that both have are left as they are. */
    REPLACE_PHRASES, /* As REPLACE_WORDS, except that a match in several looks and with no link or note takes one. */
} ReplaceMode;

/* The matches are in order, and span no barrier. In any mode, one that is raised, lowered or struck in part keeps the
 * words that stay, and is refused if its marks make it another text than the one that was found. Except in
 * REPLACE_WHOLE, so is one that deletes the words of a note. */
int passage_replace(Scribe *scribe, Passage *old, const MatchList *matches, ReplaceMode mode);

/* The piece with the look that most of the text from one piece up to another has, links aside unless all is one. */
const Piece *passage_main_look(const Passage *passage, size_t first, size_t end);
