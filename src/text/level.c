/* The look that new words take, and where they go. */
#include "text/level.h"
#include "base/unicode.h"
#include "text/script.h"

/* Past this many pieces, the search for a level's main look takes the first ones' word for it. */
enum { MOST_LOOKS_WEIGHED = 64 };

size_t unit_at(const Level *level, size_t offset) {
    size_t low = 0, high = level->units.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (level->units.items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Unit *unit_holding(const Level *level, size_t offset) {
    return &level->units.items[unit_at(level, offset)];
}

bool piece_is_ordinary(const Piece *piece) {
    return !piece->is_symbol && !piece->is_hidden && !(piece->marks & MARKS_OF_MEANING);
}

const Piece *passage_main_look(const Passage *passage, size_t first, size_t end) {
    const Piece *looks[MOST_LOOKS_WEIGHED], *best = NULL;
    size_t weights[MOST_LOOKS_WEIGHED], count = 0, most = 0;
    for (size_t index = first; index < end; index++) {
        const Piece *piece = &passage->pieces.items[index];
        size_t which = 0;
        if (!is_words(piece))
            continue;
        while (which < count &&
               (looks[which]->is_linked != piece->is_linked || !looks_alike(looks[which]->look, piece->look)))
            which++;
        if (which == MOST_LOOKS_WEIGHED)
            break;
        if (which == count) {
            looks[count] = piece;
            weights[count++] = 1;
        }
        /* Any plain text outweighs all that is a link, a symbol or raised. */
        weights[which] += slice_trim(piece->text).size << (piece_is_ordinary(piece) && !piece->is_linked ? 20 : 0);
        if (weights[which] > most) {
            most = weights[which];
            best = looks[which];
        }
    }
    return best;
}

static Cut cut_at(const Levels *levels, const Unit *unit, size_t offset) {
    const Passage *old = levels->plan->old;
    Cut cut = {.kind = CUT_ADD, index_of(old, unit->piece), offset - unit->start};
    if (unit->is_atom && offset > unit->start) {
        const Piece *last = partner_of(old, unit->piece);
        cut = (Cut){.kind = CUT_ADD, index_of(old, last), piece_is_text(last) ? last->text.size : 1};
    }
    cut.to = cut.from;
    return cut;
}

bool pieces_are_neighbours(const Piece *first, const Piece *second) {
    for (const Piece *piece = first + 1; piece < second; piece++)
        if (piece->kind >= PIECE_OPEN || piece->role == PIECE_FIELD || piece->role == PIECE_NOTE ||
            piece->role == PIECE_COMMENT)
            return false;
    return true;
}

/* A redline shows the new after the old, unless that would put it outside the link or field where it belongs. */
Cut place_over(const Levels *levels, Gap gap, const Unit *heir) {
    const Unit *end = levels->old.units.items + levels->old.units.count;
    while (levels->plan->scribe->is_tracking && heir + 1 < end && heir[1].start < gap.old_end && !heir->is_atom &&
           pieces_are_neighbours(heir->piece, heir[1].piece))
        heir++;
    return cut_at(levels, heir, MIN(heir->end, gap.old_end));
}

static bool is_left_behind(const Piece *closing) {
    return closing->kind == PIECE_CLOSE && closing->role != PIECE_CONTROL;
}

/* Typed at the end of a link or a field, or before one, they are no part of it. */
Cut place_between(const Levels *levels, size_t offset, const Piece **near, bool *is_linked) {
    const Passage *old = levels->plan->old;
    const Level *level = &levels->old;
    const Piece *container = levels->container;
    size_t first = container ? index_of(old, container) + 1 : 0,
           end = container ? container->partner : old->pieces.count;
    *near = levels->main_look;
    if (!level->units.count)
        return (Cut){.kind = CUT_ADD, container ? index_of(old, container) : NO_PIECE, 1, 1};
    const Unit *unit = &level->units.items[unit_at(level, offset - (offset > 0))];
    Cut cut = cut_at(levels, unit, offset);
    bool is_inside = true, is_at_edge = offset == unit->start || offset == unit->end;
    for (size_t index = cut.piece + 1;
         is_at_edge && offset && index < end && !old->pieces.items[index].size && !old->pieces.items[index].is_named;
         index++) {
        if (is_left_behind(&old->pieces.items[index]) && old->pieces.items[index].partner < cut.piece + 1) {
            cut = (Cut){.kind = CUT_ADD, index, 1, 1};
            is_inside = false;
        }
    }
    for (size_t index = cut.piece; !offset && index-- > first;) {
        const Piece *piece = &old->pieces.items[index];
        if (piece->kind == PIECE_OPEN && piece->partner > cut.piece && piece->role != PIECE_CONTROL) {
            cut = (Cut){.kind = CUT_ADD, index, 0, 0};
            is_inside = false;
        }
    }
    if (is_inside && !unit->is_atom && (piece_is_ordinary(unit->piece) || !is_at_edge))
        *near = unit->piece;
    *is_linked |= is_inside && unit->piece->is_linked;
    return cut;
}

static bool has_letters(Slice text) {
    while (text.size)
        if (script_of(utf8_next(&text)) != SCRIPT_NEUTRAL)
            return true;
    return false;
}

int refuse_stranded_note(const Passage *old, size_t from, size_t to) {
    if (from >= to)
        return 0;
    const Piece *end = old->pieces.items + old->pieces.count;
    Slice gone = {old->text.data + from, to - from};
    bool is_clause = false;
    for (size_t offset = from; offset < to && !is_clause; offset++)
        is_clause = strchr(".,;:!?", old->text.data[offset]) &&
                    (offset + 1 == old->text.size || is_space(old->text.data[offset + 1]));
    for (const Piece *piece = &old->pieces.items[passage_piece_at(old, from)]; piece < end && piece->start <= to;
         piece++) {
        if (piece->role != PIECE_NOTE || piece->is_named || piece->is_deleted || piece->start <= from)
            continue;
        size_t place = piece->start - from;
        if (has_letters((Slice){gone.data, place}) && (is_clause || has_letters(slice_from(gone, place))))
            return FAIL(
                old->ctx, QUIRE_REFUSED,
                "Remove it first with delete_footnote; or give set_text markdown, and write its mark where it belongs.",
                "the words of %s go, so it would be left on others", piece_name(old->ctx, old, piece));
    }
    return 0;
}
