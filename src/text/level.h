/* For planning: one level of a passage as a text to compare, and the places in it where new words can go. */
#pragma once

#include "text/plan.h"
#include "text/words.h"

typedef struct Unit {
    const Piece *piece;
    size_t start, end; /* In the level's text. */
    bool is_atom;
} Unit;

typedef struct Level {
    const Passage *passage;
    Slice text;
    LIST(Unit) units;
} Level;

typedef struct Levels {
    Plan *plan;
    Level old, wanted;
    const Piece *container; /* The old opening piece that they lie in, or NULL. */
    const Piece *main_look;
} Levels;

/* What is dropped of the old level's text, and what of the new level's comes in its place. */
typedef struct Gap {
    size_t old_start, old_end, new_start, new_end;
} Gap;

static inline size_t index_of(const Passage *passage, const Piece *piece) {
    return (size_t)(piece - passage->pieces.items);
}

static inline const Piece *partner_of(const Passage *passage, const Piece *piece) {
    return piece->kind == PIECE_OPEN ? &passage->pieces.items[piece->partner] : piece;
}

static inline bool is_words(const Piece *piece) {
    return piece_is_text(piece) && piece->size && !piece->is_whole;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `unit` is being declared.
#define EACH_UNIT(unit, level, from, to)                                                        \
    for (const Unit *unit = (from) < (to) ? (level)->units.items + unit_at(level, from) : NULL; \
         unit && unit < (level)->units.items + (level)->units.count && unit->start < (to); unit++)
// NOLINTEND(bugprone-macro-parentheses)

/* The unit that holds a byte, or else the count. */
size_t unit_at(const Level *level, size_t offset);
/* That unit itself, for an offset within the text. */
const Unit *unit_holding(const Level *level, size_t offset);
/* Whether text has a look that new words may take. */
bool piece_is_ordinary(const Piece *piece);
/* Whether nothing but trifles stands between two pieces. */
bool pieces_are_neighbours(const Piece *first, const Piece *second);
/* For a range of a passage's text that goes with nothing in its place. Fails if a note stands in the middle of its
 * words, or at the end of a clause that it takes, since the note would be left on words that it is not about. */
int refuse_stranded_note(const Passage *old, size_t from, size_t to);
/* Where new words go that take the place of `heir`, one of the units that a gap drops. */
Cut place_over(const Levels *levels, Gap gap, const Unit *heir);
/* Where words go that replace none. Sets the piece whose look they take, and `is_linked` if that is within a link. */
Cut place_between(const Levels *levels, size_t offset, const Piece **near, bool *is_linked);

/* objects.c */

/* The gap without a space that parts a picture or an equation from a word. Plain text has one space for the two. */
Gap gap_sparing_spaces(const Levels *levels, Gap gap);
/* A note whose words go must not land inside a name such as P-384. The first gives the rest of the name to the gap
 * between two common stretches. The second gives the part of a gap in which the name's new words belong. */
void release_rest_of_name(const Levels *levels, const Common *before, Common *after);
Gap gap_for_heir(const Levels *levels, Gap gap);

/* shifts.c. A gap's new range is in `wanted`. */

/* Whether a gap starts with a base and something raised or lowered that the new text has a like of, as 64ᵗʰ has in 65th
 * and m² in m3. If so, gives a gap for each of the two. `is_quoted` says that the caller has spelled the old text
 * flat too, as a search for 10⁶ by 106 does. */
bool shifted_parts(Gap parts[2], const Level *old, Gap gap, Slice wanted, bool is_quoted);
/* Whether its two texts are the same. */
bool gap_is_idle(const Level *old, Gap gap, Slice wanted);
