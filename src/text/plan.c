/* Planning a rewrite. The two passages are compared level by level: within one, an object or a link that the new text
 * names is an atom among the words, and the words of a link that stays are a level of their own. What the new text
 * does not name is not compared at all, and so stays where it is. */
#include "base/unicode.h"
#include "text/level.h"
#include "text/restated.h"
#include "text/script.h"
#include "text/spelled.h"
#include "text/words.h"

static int plan_level(Plan *plan, const Piece *old_opening, const Piece *new_opening);

static int build_level(Level *out, Plan *plan, const Passage *passage, const Piece *opening) {
    BUFFER(text, plan->ctx);
    size_t end = opening ? opening->partner : passage->pieces.count;
    *out = (Level){.passage = passage};
    for (size_t index = opening ? index_of(passage, opening) + 1 : 0; index < end; index++) {
        const Piece *piece = &passage->pieces.items[index];
        Unit unit = {piece, text.size, .is_atom = passage == plan->old ? piece->is_named : !piece_is_text(piece)};
        if (!unit.is_atom && !is_words(piece))
            continue;
        if (!unit.is_atom)
            buffer_append(&text, piece->text);
        else if (passage == plan->old || piece->origin)
            atom_add(&text, index_of(plan->old, passage == plan->old ? piece : piece->origin));
        else
            atom_add(&text, plan->old->pieces.count + index);
        index = index_of(passage, partner_of(passage, piece));
        unit.end = text.size;
        TRY(LIST_ADD(plan->ctx, &out->units, unit));
    }
    out->text = slice_keep(plan->ctx, buffer_slice(&text));
    return context_check(plan->ctx);
}

/* Whether a piece is in a link that the level is not. */
static bool is_in_other_link(const Levels *levels, const Piece *piece) {
    const Piece *container = levels->container;
    return piece->is_linked && !(container && (container->is_linked || container->role == PIECE_LINK));
}

/* The dropped piece that new words take the place of: the one with most of the text, links aside. */
static const Unit *heir_in(const Levels *levels, Gap gap) {
    const Unit *best = NULL, *first = NULL;
    size_t most = 0;
    EACH_UNIT (unit, &levels->old, gap.old_start, gap.old_end) {
        size_t from = MAX(unit->start, gap.old_start), to = MIN(unit->end, gap.old_end);
        size_t weight = slice_trim((Slice){levels->old.text.data + from, to - from}).size;
        first = first ? first : unit;
        weight = unit->is_atom ? 0
                               : weight << (is_in_other_link(levels, unit->piece) || unit->piece->is_computed ? 0
                                            : piece_is_ordinary(unit->piece)                                  ? 32
                                                                                                              : 16);
        if (weight > most) {
            most = weight;
            best = unit;
        }
    }
    return best ? best : first;
}

static unsigned marks_over(const Plan *plan, const Piece *text, unsigned old_marks) {
    unsigned shift = text->marks & (MARK_RAISED | MARK_LOWERED) ? MARK_RAISED | MARK_LOWERED : 0;
    return (old_marks & ~((plan->wanted->decided_marks & ~plan->old->shared_marks) | shift)) | text->marks;
}

/* Gives new text its model and its final marks. `near` is the old text that it replaces or follows. */
static void choose_model(const Levels *levels, Gap gap, Piece *text, const Piece *near) {
    const Plan *plan = levels->plan;
    if (plan->wanted->has_looks) {
        const Piece *given = text->origin ? text->origin : near;
        bool is_same = near && given && !near->is_symbol && looks_alike(near->look, given->look) &&
                       near->is_linked == given->is_linked;
        text->origin = is_same ? near : given;
        text->marks = text->origin ? text->origin->marks : 0;
        return;
    }
    text->marks = marks_over(plan, text, near ? near->marks : 0);
    text->origin = near;
    if (!near || near->marks == text->marks)
        return;
    EACH_UNIT (unit, &levels->old, gap.old_start - (gap.old_start > 0), gap.old_end + 1) {
        const Piece *piece = unit->piece;
        if (!unit->is_atom && piece->marks == text->marks && piece->is_linked == near->is_linked && !piece->is_symbol) {
            text->origin = piece;
            return;
        }
    }
    if (near->marks & ~text->marks && levels->main_look && levels->main_look->is_linked == near->is_linked)
        text->origin = levels->main_look;
}

/* A new link with no words shows its address. One to a heading or a caption gets an empty text, since the scribe makes
 * a cross-reference of it. */
static int add_link_words(const Levels *levels, Gap gap, PieceList *out, const Piece *link, const Piece *near) {
    Plan *plan = levels->plan;
    bool is_reference = *link->address == '#';
    Piece text = {.text = slice_of(is_reference ? "" : link->address), .is_linked = !is_reference};
    if (near && near->is_computed)
        return FAIL(plan->ctx, QUIRE_REFUSED,
                    "Use add_reference, or first make the field plain text with unlink_field.",
                    "[](%s) would stand inside a field", text_brief(plan->ctx, link->address, 60));
    choose_model(levels, gap, &text, near);
    return LIST_ADD(plan->ctx, out, text);
}

/* Adds a new atom with all that it holds. Text in a link that moves looks as it did. */
static int add_atom(const Levels *levels, Gap gap, PieceList *out, const Piece *atom, const Piece *near,
                    bool is_linked) {
    Plan *plan = levels->plan;
    const Passage *wanted = plan->wanted;
    const Piece *last = partner_of(wanted, atom), *origin = atom->origin;
    if (origin && atom->kind == PIECE_OBJECT)
        plan->is_moved[index_of(plan->old, origin)] = true;
    if (atom->kind == PIECE_OPEN && atom->role == PIECE_LINK && is_linked)
        return FAIL(plan->ctx, QUIRE_REFUSED, "Write the other link out as well, with the words that it should have.",
                    "%s would stand inside another link", piece_name(plan->ctx, wanted, atom));
    TRY(LIST_ADD(plan->ctx, out, *atom));
    if (atom == last)
        return 0;
    const Piece *inner = origin ? passage_main_look(plan->old, index_of(plan->old, origin), origin->partner) : NULL;
    is_linked |= atom->role == PIECE_LINK && (origin || !text_is_empty(atom->address));
    if (!origin && atom + 1 == last && !text_is_empty(atom->address) && plan->old->dialect == DIALECT_WORD)
        TRY(add_link_words(levels, gap, out, atom, near));
    for (const Piece *piece = atom + 1; piece < last; piece = partner_of(wanted, piece) + 1) {
        Piece text = *piece;
        if (!piece_is_text(piece)) {
            TRY(add_atom(levels, gap, out, piece, inner ? inner : near, is_linked));
            continue;
        }
        choose_model(levels, gap, &text, inner ? inner : near);
        text.is_linked = is_linked;
        TRY(LIST_ADD(plan->ctx, out, text));
    }
    return LIST_ADD(plan->ctx, out, *last);
}

static int gather_added(PieceList *out, const Levels *levels, Gap gap, const Piece *near, bool is_linked) {
    EACH_UNIT (unit, &levels->wanted, gap.new_start, gap.new_end) {
        size_t from = MAX(unit->start, gap.new_start), to = MIN(unit->end, gap.new_end);
        Piece text = *unit->piece;
        if (unit->is_atom) {
            TRY(add_atom(levels, gap, out, unit->piece, near, is_linked));
            continue;
        }
        text.text = (Slice){levels->wanted.text.data + from, to - from};
        text.is_linked = is_linked;
        choose_model(levels, gap, &text, near);
        TRY(LIST_ADD(levels->plan->ctx, out, text));
    }
    return 0;
}

/* Drops an atom. What it holds that the new text does not name, such as a bookmark, stays. */
static int drop_atom(Plan *plan, const Piece *atom) {
    const Piece *last = partner_of(plan->old, atom);
    for (const Piece *piece = atom; piece <= last; piece++) {
        if (piece->is_named || is_words(piece))
            TRY(plan_cut(
                plan,
                (Cut){.kind = CUT_DROP, index_of(plan->old, piece), 0, piece_is_text(piece) ? piece->text.size : 1}));
        if (piece->is_whole)
            piece = partner_of(plan->old, piece);
    }
    return 0;
}

static size_t offset_in_passage(const Level *level, size_t offset, bool is_end) {
    if (!level->units.count)
        return 0;
    const Unit *unit = &level->units.items[MIN(unit_at(level, offset - (is_end && offset)), level->units.count - 1)];
    if (!unit->is_atom)
        return unit->piece->start + (offset - unit->start);
    const Piece *last = partner_of(level->passage, unit->piece);
    return offset == unit->start ? unit->piece->start : last->start + last->size;
}

static int refuse_loss(const Plan *plan, const Piece *piece) {
    return FAIL(plan->ctx, QUIRE_REFUSED,
                piece->role == PIECE_LINK
                    ? "Give markdown instead, and write the link as [words](address) or leave it out."
                    : "Give markdown, and write its mark where it belongs; or remove it first with delete_footnote.",
                "the words around %s all change, so its place in the new text is unknown",
                piece_name(plan->ctx, plan->old, piece));
}

/* Looks at what the new text does not name between the first and the last piece that a gap drops. */
static int mind_stranded(const Levels *levels, Gap gap, const Piece *heir) {
    Plan *plan = levels->plan;
    const Unit *first = unit_holding(&levels->old, gap.old_start),
               *last = &levels->old.units.items[unit_at(&levels->old, gap.old_end - 1)];
    size_t from = first->piece->start + (gap.old_start - first->start),
           to = last->piece->start + (gap.old_end - last->start);
    const Piece *piece = first->piece;
    bool refuses = plan->options & REWRITE_REFUSES_LOSS && !plan->scribe->is_tracking && gap.new_start < gap.new_end;
    if (plan->options & REWRITE_REFUSES_LOSS && gap.new_start == gap.new_end)
        TRY(refuse_stranded_note(plan->old, offset_in_passage(&levels->old, gap.old_start, false),
                                 offset_in_passage(&levels->old, gap.old_end, true)));
    while (piece > plan->old->pieces.items && piece[-1].kind == PIECE_OPEN && piece - 1 != levels->container)
        piece--;
    for (; piece <= last->piece; piece++) {
        bool is_lost_link = piece->kind == PIECE_OPEN && piece->role == PIECE_LINK && piece->start >= from &&
                            partner_of(plan->old, piece)->start <= to && piece_content(plan->old, piece).size &&
                            !(heir > piece && heir < partner_of(plan->old, piece)) &&
                            plan->wanted->decided_marks != MARKS_SHOWN && !(plan->options & REWRITE_IS_MARKDOWN);
        if (piece->is_named || piece->is_deleted)
            piece = partner_of(plan->old, piece);
        else if (refuses && (is_lost_link || piece->role == PIECE_NOTE))
            return refuse_loss(plan, piece);
        else if (piece->role == PIECE_HYPHEN)
            TRY(plan_cut(plan, (Cut){.kind = CUT_DROP, index_of(plan->old, piece), 0, 1}));
    }
    return 0;
}

static int plan_gap(const Levels *levels, Gap gap) {
    Plan *plan = levels->plan;
    const Piece *near, *container = levels->container;
    bool is_linked = container && (container->is_linked || container->role == PIECE_LINK);
    const Unit *heir = heir_in(levels, gap_for_heir(levels, gap));
    Cut added;
    if (heir) {
        added = place_over(levels, gap, heir);
        near = heir->is_atom ? levels->main_look : heir->piece;
        is_linked |= heir->piece->is_linked;
        TRY(mind_stranded(levels, gap, heir->piece));
    } else {
        added = place_between(levels, gap.old_start, &near, &is_linked);
    }
    EACH_UNIT (unit, &levels->old, gap.old_start, gap.old_end) {
        size_t from = MAX(unit->start, gap.old_start) - unit->start, to = MIN(unit->end, gap.old_end) - unit->start;
        TRY(unit->is_atom ? drop_atom(plan, unit->piece)
                          : plan_cut(plan, (Cut){.kind = CUT_DROP, index_of(plan->old, unit->piece), from, to}));
    }
    TRY(gather_added(&added.added, levels, gap, near, is_linked));
    if (added.added.count)
        TRY(plan_cut(plan, added));
    size_t start = offset_in_passage(&levels->old, gap.old_start, false);
    return LIST_ADD(plan->ctx, &plan->changes,
                    (Match){start, heir ? offset_in_passage(&levels->old, gap.old_end, true) : start,
                            added.added.count ? "…" : ""});
}

/* Markdown cannot say what marks a space has, so it has those that the words on both sides of it have. */
static unsigned marks_at(const Level *level, const Unit *unit, size_t offset) {
    size_t before = offset, after = offset;
    if (!is_space(level->text.data[offset]))
        return unit->piece->marks;
    while (before && is_space(level->text.data[before]))
        before--;
    while (after + 1 < level->text.size && is_space(level->text.data[after]))
        after++;
    const Unit *left = &level->units.items[unit_at(level, before)], *right = &level->units.items[unit_at(level, after)];
    return left->is_atom || right->is_atom ? 0 : left->piece->marks & right->piece->marks;
}

static int restyle(Plan *plan, const Unit *unit, size_t from, size_t to, unsigned marks) {
    Cut cut = {.kind = CUT_RESTYLE, index_of(plan->old, unit->piece), from - unit->start, to - unit->start, marks};
    Cut *last = plan->cuts.count ? &plan->cuts.items[plan->cuts.count - 1] : NULL;
    if (!last || last->kind != CUT_RESTYLE || last->piece != cut.piece || last->to != cut.from || last->marks != marks)
        return plan_cut(plan, cut);
    last->to = cut.to;
    return 0;
}

/* Takes from both levels a stretch of spaces, or of other characters, that lies within one unit of each. */
static Gap take_stretch(const Levels *levels, Common *rest, const Unit *old, const Unit *wanted) {
    Slice one = {levels->old.text.data + rest->old_start, MIN(old->end, rest->old_end) - rest->old_start},
          other = {levels->wanted.text.data + rest->new_start, MIN(wanted->end, rest->new_end) - rest->new_start};
    Gap taken = {rest->old_start, 0, rest->new_start, 0};
    for (bool spaces = is_space(*other.data); one.size && other.size && is_space(*other.data) == spaces;) {
        utf8_next(&one);
        utf8_next(&other);
    }
    rest->old_start = taken.old_end = (size_t)(one.data - levels->old.text.data);
    rest->new_start = taken.new_end = (size_t)(other.data - levels->wanted.text.data);
    return taken;
}

/* Where only the letter case changes, each letter keeps its look. */
static int plan_change(const Levels *levels, Gap gap) {
    Slice old = {levels->old.text.data + gap.old_start, gap.old_end - gap.old_start},
          wanted = {levels->wanted.text.data + gap.new_start, gap.new_end - gap.new_start};
    if (levels->plan->scribe->is_tracking || memchr(old.data, BARRIER, old.size) ||
        !unicode_equal_caseless(old, wanted))
        return plan_gap(levels, gap);
    for (Common rest = {gap.old_start, gap.old_end, gap.new_start, gap.new_end, false};
         rest.old_start < rest.old_end && rest.new_start < rest.new_end;)
        TRY(plan_gap(levels, take_stretch(levels, &rest, unit_holding(&levels->old, rest.old_start),
                                          unit_holding(&levels->wanted, rest.new_start))));
    return 0;
}

/* Words that stay may still be given other marks or another look, and a link that stays has words of its own. */
static int plan_common(const Levels *levels, Common rest) {
    Plan *plan = levels->plan;
    while (rest.old_start < rest.old_end && rest.new_start < rest.new_end) {
        const Unit *old = unit_holding(&levels->old, rest.old_start),
                   *wanted = unit_holding(&levels->wanted, rest.new_start);
        if (old->is_atom) {
            if (wanted->piece->kind == PIECE_OPEN)
                TRY(plan_level(plan, old->piece, wanted->piece));
            rest.old_start = old->end;
            rest.new_start = wanted->end;
            continue;
        }
        Gap stretch = take_stretch(levels, &rest, old, wanted);
        const Piece *look = wanted->piece->origin;
        if (plan->wanted->has_looks) {
            if (look && !is_space(levels->old.text.data[stretch.old_start]) &&
                !looks_alike(look->look, old->piece->look))
                TRY(plan_gap(levels, stretch));
            continue;
        }
        unsigned has = marks_at(&levels->old, old, stretch.old_start);
        Piece text = {.marks = marks_at(&levels->wanted, wanted, stretch.new_start)};
        unsigned marks = marks_over(plan, &text, old->piece->marks);
        if (marks_over(plan, &text, has) != has && marks != old->piece->marks)
            TRY(restyle(plan, old, stretch.old_start, stretch.old_end, marks));
    }
    return 0;
}

/* Where the new text does not say what is raised or lowered, that is replaced apart from its base. */
static int plan_parts(const Levels *levels, Gap rest) {
    const Passage *wanted = levels->plan->wanted;
    Slice text = levels->wanted.text;
    bool says_so = wanted->has_looks || wanted->decided_marks & (MARK_RAISED | MARK_LOWERED), is_parted = false;
    for (Gap parts[2]; !says_so && shifted_parts(parts, &levels->old, rest, text, false); is_parted = true) {
        for (const Gap *part = parts; part < parts + COUNT(parts); part++)
            if (gap_is_idle(&levels->old, *part, text))
                TRY(plan_common(levels,
                                (Common){part->old_start, part->old_end, part->new_start, part->new_end, false}));
            else
                TRY(plan_change(levels, *part));
        rest.old_start = parts[1].old_end;
        rest.new_start = parts[1].new_end;
    }
    if (is_parted && gap_is_idle(&levels->old, rest, text))
        return plan_common(levels, (Common){rest.old_start, rest.old_end, rest.new_start, rest.new_end, false});
    return plan_change(levels, rest);
}

/* Whether the look changes, or something stands, at a place in the old level. */
static bool is_boundary(const Level *level, size_t offset) {
    size_t index = unit_at(level, offset);
    if (!offset || index == level->units.count || level->units.items[index].start != offset)
        return false;
    const Piece *before = level->units.items[index - 1].piece, *after = level->units.items[index].piece;
    /* New words are not to be parted so that some land in a field, whose next update would undo them. */
    if (before->is_computed || after->is_computed)
        return false;
    return !looks_alike(before->look, after->look) || !pieces_are_neighbours(before, after);
}

static size_t words_between(const Level *level, size_t from, size_t to) {
    return words_count((Slice){level->text.data + from, to - from});
}

/* Spaces and punctuation that two texts happen to share would only cut a redline into scraps. They are kept at the
 * ends, and where they part one look from another and are more than chance: punctuation, or a word for each word. */
static bool is_worth_keeping(const Levels *levels, const Common *common, const Common *previous) {
    const Common *next = common + 1;
    if (!common->is_scrap || (common->old_end == levels->old.text.size && common->new_end == levels->wanted.text.size))
        return true;
    bool parts_looks = false;
    for (size_t offset = common->old_start; offset <= common->old_end && !parts_looks; offset++)
        parts_looks = is_boundary(&levels->old, offset);
    Slice text = {levels->old.text.data + common->old_start, common->old_end - common->old_start};
    if (!parts_looks || slice_trim(text).size)
        return parts_looks;
    while (next->is_scrap)
        next++;
    return words_between(&levels->old, previous->old_end, common->old_start) ==
               words_between(&levels->wanted, previous->new_end, common->new_start) &&
           words_between(&levels->old, common->old_end, next->old_start) ==
               words_between(&levels->wanted, common->new_end, next->new_start);
}

/* Whether this byte is of a struck sign, and the one beside it of the same piece. */
static bool is_struck_sign(const Level *level, size_t at, size_t beside) {
    const Unit *unit = unit_holding(level, at);
    return !unit->is_atom && unit->piece->marks & MARK_STRUCK && beside >= unit->start && beside < unit->end &&
           !is_space(level->text.data[at]);
}

/* The "$" of a struck "$40" is not that of a "$25" which is not struck. So a sign goes with its struck figure. */
static void release_struck_signs(const Levels *levels, Common *before, Common *after) {
    const Level *old = &levels->old;
    Gap gap = {before->old_end, after->old_start, before->new_end, after->new_start};
    const Unit *heir = gap.old_start < gap.old_end && gap.new_start < gap.new_end ? heir_in(levels, gap) : NULL;
    if (!heir || heir->piece->marks & MARK_STRUCK)
        return;
    while (before->old_end > before->old_start && before->new_end > before->new_start &&
           is_struck_sign(old, before->old_end - 1, gap.old_start) &&
           old->text.data[before->old_end - 1] == levels->wanted.text.data[before->new_end - 1]) {
        before->old_end--;
        before->new_end--;
    }
    while (after->old_start < after->old_end && after->new_start < after->new_end &&
           is_struck_sign(old, after->old_start, gap.old_end - 1) &&
           old->text.data[after->old_start] == levels->wanted.text.data[after->new_start]) {
        after->old_start++;
        after->new_start++;
    }
}

/* Compares a part of each level. Both levels' texts end where the part does. */
static int plan_range(const Levels *levels, size_t old_start, size_t new_start) {
    Plan *plan = levels->plan;
    CommonList commons = {0};
    Common previous = {old_start, old_start, new_start, new_start, false};
    TRY(words_in_common(&commons, plan->ctx, slice_from(levels->old.text, old_start),
                        slice_from(levels->wanted.text, new_start), plan->wanted->has_looks));
    EACH (common, &commons)
        *common = (Common){common->old_start + old_start, common->old_end + old_start, common->new_start + new_start,
                           common->new_end + new_start, common->is_scrap};
    for (size_t index = 0; index < commons.count && !plan->wanted->has_looks; index++)
        release_struck_signs(levels, index ? &commons.items[index - 1] : &previous, &commons.items[index]);
    EACH (common, &commons) {
        bool is_first = common->old_start == old_start && common->new_start == new_start;
        if (!is_first && !is_worth_keeping(levels, common, &previous))
            continue;
        release_rest_of_name(levels, &previous, common);
        Gap gap = {previous.old_end, common->old_start, previous.new_end, common->new_start};
        gap = gap_sparing_spaces(levels, gap);
        if (gap.old_start < gap.old_end || gap.new_start < gap.new_end)
            TRY(plan_parts(levels, gap));
        TRY(plan_common(levels, *common));
        previous = *common;
    }
    return 0;
}

static int open_levels(Levels *out, Plan *plan, const Piece *opening) {
    const Passage *old = plan->old;
    *out = (Levels){.plan = plan, .container = opening};
    out->main_look = opening ? passage_main_look(old, index_of(old, opening), opening->partner) : NULL;
    if (!out->main_look)
        out->main_look = passage_main_look(old, 0, old->pieces.count);
    return build_level(&out->old, plan, old, opening);
}

static int plan_level(Plan *plan, const Piece *old_opening, const Piece *new_opening) {
    Levels levels;
    TRY(open_levels(&levels, plan, old_opening));
    TRY(build_level(&levels.wanted, plan, plan->wanted, new_opening));
    NEED(levels.old.text.data && levels.wanted.text.data);
    Slice *old = &levels.old.text, *wanted = &levels.wanted.text, old_words = slice_trim(*old),
          new_words = slice_trim(*wanted);
    if (old_opening || !plan->wanted->is_trimmed || !old_words.size || !new_words.size)
        return plan_range(&levels, 0, 0);
    /* The spaces that the old text has at an end stay as they are, whatever the new one has there. */
    size_t old_start = (size_t)(old_words.data - old->data), new_start = (size_t)(new_words.data - wanted->data);
    if (old_start + old_words.size < old->size) {
        old->size = old_start + old_words.size;
        wanted->size = new_start + new_words.size;
    }
    return plan_range(&levels, old_start, old_start ? new_start : 0);
}

int passage_rewrite(Scribe *scribe, Passage *old, Passage *wanted, unsigned options) {
    SCRATCH(scratch, old->ctx);
    Plan plan;
    TRY(plan_open(&plan, &scratch, scribe, old, wanted));
    plan.options = options;
    if (!wanted->has_looks) {
        TRY(passages_bind(old, wanted, scribe->is_tracking));
        TRY(restated_equations_refuse(old, wanted));
    }
    TRY(plan_level(&plan, NULL, NULL));
    Direction before = text_direction(buffer_slice(&old->text)), now = text_direction(buffer_slice(&wanted->text));
    bool turns = plan.cuts.count && now && now != before && (before || now == DIRECTION_RIGHT_TO_LEFT);
    Map spelled = {0};
    if (!scribe->is_tracking)
        TRY(spelled_note(&spelled, &scratch, old, wanted));
    TRY(plan_apply(&plan));
    TRY(spelled_follow(&spelled, &scratch, old));
    if (turns && scribe->steps->set_direction)
        scribe->steps->set_direction(scribe, old->node, now == DIRECTION_RIGHT_TO_LEFT);
    return 0;
}

int passage_set(Scribe *scribe, Passage *old, Slice text, Grammar grammar, unsigned options) {
    BUFFER(shown, old->ctx);
    TRY(markup_write(&shown, old, old->dialect == DIALECT_SHEET ? GRAMMAR_CELL : GRAMMAR_FULL));
    bool is_own_markdown = shown.size && slice_equal(buffer_slice(&shown), text);
    if (is_own_markdown && (grammar >= GRAMMAR_CELL || !slice_equal(slice_trim(buffer_slice(&old->text)), text)))
        return 0;
    PASSAGE(wanted, scribe->ctx);
    TRY(markup_parse(&wanted, text, grammar, old));
    return passage_rewrite(scribe, old, &wanted, options);
}
