/* Planning the replacement of matches. The one level here is the passage's own text, barriers and all. */
#include "text/level.h"
#include "text/words.h"

/* Whether a match is runs of text in several looks, with no link, note or anchor that is tied to some of its words. */
static bool is_phrase_in_several_looks(const Passage *old, const Match *match) {
    const Piece *first = &old->pieces.items[passage_piece_at(old, match->start)],
                *last = &old->pieces.items[passage_piece_at(old, match->end - 1)];
    bool has_several = false;
    for (const Piece *piece = first + 1; piece <= last; piece++) {
        bool is_trifle = piece->role == PIECE_HYPHEN || xml_is(piece->node, "w:bookmarkEnd") ||
                         text_equal(xml_get(piece->node, "w:name"), "_GoBack");
        if (piece_is_text(piece) ? piece->change != first->change : !is_trifle)
            return false;
        has_several |= piece_is_text(piece) &&
                       (piece->look && first->look ? !xml_equal(piece->look, first->look) : piece->look != first->look);
    }
    return has_several;
}

static const Piece *piece_at(const Passage *old, size_t offset) {
    return &old->pieces.items[passage_piece_at(old, offset)];
}

/* The last place inside a range where text starts or stops being raised, lowered or struck; else its start. */
static size_t last_border(const Passage *old, size_t start, size_t end) {
    while (start < end) {
        const Piece *piece = piece_at(old, end - 1);
        if (piece->start <= start)
            break;
        end = piece->start;
        if ((piece->marks ^ piece_at(old, end - 1)->marks) & MARKS_OF_MEANING)
            return end;
    }
    return start;
}

/* 10⁶ is not the number 106, and a struck 12 before a 9 is not 129, though a search finds them so. */
static int require_one_reading(const Passage *old, size_t start, size_t end) {
    const char *text = old->text.data;
    for (size_t border = end; (border = last_border(old, start, border)) > start;) {
        bool parts_a_number = is_digit(text[border - 1]) && is_digit(text[border]);
        if (parts_a_number || (piece_at(old, border - 1)->marks ^ piece_at(old, border)->marks) & MARK_STRUCK)
            return FAIL(old->ctx, QUIRE_REFUSED,
                        "Find more of the words around the text that is meant, or rewrite this one with markdown.",
                        "a part of \"%s\" is raised, lowered or struck, so the page does not show that text",
                        text_brief(old->ctx, slice_copy(old->ctx, (Slice){text + start, end - start}), 60));
    }
    return 0;
}

/* Takes off the end that a word and its replacement share from a border on, so that m² can become km². */
static void keep_marked_end(const Passage *old, size_t start, size_t *end, Slice *with) {
    for (size_t border; (border = last_border(old, start, *end)) > start; *end = border) {
        size_t size = *end - border;
        if (with->size <= size || memcmp(with->data + with->size - size, old->text.data + border, size) != 0)
            return;
        char before = with->data[with->size - size - 1];
        if (before != old->text.data[border - 1] && !(is_letter(before) && is_letter(old->text.data[border - 1])))
            return;
        with->size -= size;
    }
}

/* Replaces a range of the old text, in the look of its first character. */
static int replace_part(const Levels *levels, size_t start, size_t end, Slice with) {
    Plan *plan = levels->plan;
    const Piece *near = NULL;
    bool is_linked = false;
    Cut added = {0};
    keep_marked_end(plan->old, start, &end, &with);
    if (start == end)
        added = place_between(levels, start, &near, &is_linked);
    EACH_UNIT (unit, &levels->old, start, end) {
        if (!near) {
            near = unit->piece;
            is_linked = near->is_linked;
            added = place_over(levels, (Gap){start, end, 0, 0}, unit);
        }
        TRY(plan_cut(plan, (Cut){.kind = CUT_DROP,
                                 index_of(plan->old, unit->piece),
                                 MAX(unit->start, start) - unit->start,
                                 MIN(unit->end, end) - unit->start}));
    }
    TRY(LIST_ADD(plan->ctx, &plan->changes, (Match){start, end, with.size ? "…" : ""}));
    if (!with.size)
        return 0;
    TRY(LIST_ADD(plan->ctx, &added.added,
                 (Piece){.text = with, .marks = near ? near->marks : 0, .is_linked = is_linked, .origin = near}));
    return plan_cut(plan, added);
}

/* The same, but what is raised or lowered is replaced apart from its base. */
static int replace_range(const Levels *levels, size_t start, size_t end, Slice with) {
    Gap rest = {start, end, 0, with.size}, parts[2];
    TRY(require_one_reading(levels->plan->old, start, end));
    if (!with.size && start < end && levels->plan->options & REWRITE_REFUSES_LOSS)
        TRY(refuse_stranded_note(levels->plan->old, start, end));
    while (with.size && shifted_parts(parts, &levels->old, rest, with, true)) {
        for (const Gap *part = parts; part < parts + COUNT(parts); part++)
            if (!gap_is_idle(&levels->old, *part, with))
                TRY(replace_part(levels, part->old_start, part->old_end,
                                 (Slice){with.data + part->new_start, part->new_end - part->new_start}));
        rest.old_start = parts[1].old_end;
        rest.new_start = parts[1].new_end;
    }
    if (rest.new_start && gap_is_idle(&levels->old, rest, with))
        return 0;
    return replace_part(levels, rest.old_start, end, slice_from(with, rest.new_start));
}

static bool has_one_look(const Passage *old, const Match *match) {
    size_t first = passage_piece_at(old, match->start), last = passage_piece_at(old, match->end - 1);
    for (size_t index = first + 1; index <= last; index++)
        if (is_words(&old->pieces.items[index]) &&
            !looks_alike(old->pieces.items[index].look, old->pieces.items[first].look))
            return false;
    return true;
}

/* Words that stay keep their own quotes and spaces, also where the whole match is typed anew. */
static int replace_words(const Levels *levels, const Match *match, bool as_one) {
    Plan *plan = levels->plan;
    Slice old = {levels->old.text.data + match->start, match->end - match->start}, with = slice_of(match->with);
    CommonList commons = {0};
    Common previous = {0};
    BUFFER(whole, plan->ctx);
    bool has_border = last_border(plan->old, match->start, match->end) > match->start;
    as_one &= !has_border;
    TRY(words_in_common(&commons, plan->ctx, old, with, false));
    EACH (common, &commons) {
        bool is_at_edge =
            (!common->old_start && !common->new_start) || (common->old_end == old.size && common->new_end == with.size);
        size_t start = match->start + common->old_start, end = match->start + common->old_end;
        bool is_marked =
            has_border && slice_trim((Slice){old.data + common->old_start, end - start}).size &&
            (piece_at(plan->old, start)->marks & MARKS_OF_MEANING || last_border(plan->old, start, end) > start);
        if (common->is_scrap && !is_marked && !(is_at_edge && has_one_look(plan->old, match)))
            continue;
        Slice typed = {with.data + previous.new_end, common->new_start - previous.new_end};
        buffer_append(&whole, typed);
        buffer_append(&whole, (Slice){old.data + common->old_start, common->old_end - common->old_start});
        if (!as_one && (typed.size || previous.old_end < common->old_start))
            TRY(replace_range(levels, match->start + previous.old_end, match->start + common->old_start, typed));
        previous = *common;
    }
    return as_one ? replace_range(levels, match->start, match->end, slice_keep(plan->ctx, buffer_slice(&whole))) : 0;
}

int passage_replace(Scribe *scribe, Passage *old, const MatchList *matches, ReplaceMode mode) {
    SCRATCH(scratch, old->ctx);
    Plan plan;
    TRY(plan_open(&plan, &scratch, scribe, old, NULL));
    plan.options = mode == REPLACE_WHOLE ? 0 : REWRITE_REFUSES_LOSS;
    Levels levels = {&plan, .old = {.passage = old, .text = buffer_slice(&old->text)}};
    if (mode != REPLACE_WHOLE || (matches->count && passage_has_meaning_in_marks(old)))
        levels.main_look = passage_main_look(old, 0, old->pieces.count);
    EACH (piece, &old->pieces)
        if (piece->size)
            TRY(LIST_ADD(&scratch, &levels.old.units,
                         (Unit){piece, piece->start, piece->start + piece->size, !piece_is_text(piece)}));
    EACH (match, matches) {
        bool is_whole = mode == REPLACE_WHOLE && last_border(old, match->start, match->end) == match->start;
        if (is_whole || match->start == match->end)
            TRY(replace_range(&levels, match->start, match->end, slice_of(match->with)));
        else
            TRY(replace_words(&levels, match, mode == REPLACE_PHRASES && is_phrase_in_several_looks(old, match)));
    }
    return plan_apply(&plan);
}
