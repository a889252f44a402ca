/* Links whose words spell out their address. When the words become another address, the link has to lead there. */
#pragma once

#include "text/passage.h"

/* If a piece opens such a link, the part of the passage's text that spells the address, alone or among other words;
 * else nothing. The scheme, "www.", slashes, letter case and percent-encoding do not count, nor does a query or a
 * fragment that only one of the two has, or what an ellipsis stands for. */
Slice link_spelling(const Passage *passage, const Piece *piece);
/* The same for any words: all of them, the one of them that spells the address, or nothing. */
Slice spelling_in(Slice words, const char *address);
/* Whether its spelling is cut short or in another case, so that a match in it may not be one in the address. */
bool link_is_spelled_loosely(const Passage *passage, const Piece *piece);
/* Whether it shows a mail address that a new text neither keeps nor has a new one for. */
bool link_loses_its_mailbox(const Passage *old, const Piece *piece, Slice words);
/* Whether it shows its address, and a new text has another in place of that. */
bool link_gets_another_address(const Passage *old, const Piece *piece, Slice words);
/* Whether that other is cut short, and so does not say where to lead. */
bool link_gets_a_cut_address(const Passage *old, const Piece *piece, Slice words);
/* spelled_follow leaves the address of such a link as it is. */
bool link_is_field(const Piece *piece);
/* Whether its words and its address both name a person or a number, as "Ann" and mailto:ann@… or "C-101" and …/101 do,
 * and a new text has another in place of that. */
bool link_loses_its_subject(const Passage *old, const Piece *piece, Slice now);
/* Before a change: notes the words of each under its address, unless `wanted`, which may be NULL, gives the address. */
int spelled_note(Map *out, Context *ctx, const Passage *old, const Passage *wanted);
/* After it: points those whose words are now another address at that. */
int spelled_follow(const Map *noted, Context *ctx, const Passage *old);
/* Whether a link's target is a mail address, or a web address that has a host. */
bool is_whole_address(const char *address);
/* "2025" or "Acme" in an address is a part of a path that would break. "acme.com" or "jo@acme" is meant as one. */
bool is_like_an_address(Slice text);
