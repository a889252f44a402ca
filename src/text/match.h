/* Finding a phrase or a pattern in a text. */
#pragma once

#include "base/json.h"

typedef struct Match {
    size_t start, end; /* In bytes. */
    const char *with;
} Match;

typedef LIST(Match) MatchList;
typedef struct Matcher Matcher;

/* From an operation's find, regex, ignore_case, whole_word and exact. Unless `exact`, curly and straight quotes are
 * alike, as are spaces and hyphens that break and those that do not, and a space between two words of a phrase also
 * matches a line break. A phrase is also found across soft hyphens and spaces of no width. */
int matcher_open(Matcher **out, Context *ctx, const Json *op);
/* From now on it reads each text as character_add_bare gives it. Its `find` has to be spelled so already. */
void matcher_drop_accents(Matcher *matcher);
/* Appends each match, in order. For a pattern, $1 in `with` stands for a group and $$ for a dollar sign. No match is
 * empty or spans the byte 0xFF. */
int matcher_find(MatchList *out, Matcher *matcher, Slice text, const char *with);

/* The straight quote, space or hyphen for a typographic one, and μ for the micro sign. */
int32_t character_plain(int32_t character);
/* Adds it without its accents: "i" for í, "l" for ł, "ss" for ß, and nothing for an accent alone. */
void character_add_bare(Buffer *out, int32_t character);
/* A letter, a mark or a digit, in any script. */
bool character_is_of_word(int32_t character);
/* The text without its soft hyphens, spaces of no width and word joiners. */
Slice text_as_seen(Context *ctx, Slice text);
/* The text with each match replaced by its `with`. */
const char *matches_applied(Context *ctx, Slice text, const MatchList *matches);
