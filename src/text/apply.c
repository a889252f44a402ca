/* Carrying a plan out. Holders are placed and runs are cut first, then the holders are filled, and only then is
 * anything removed, so that no step loses its place to another. */
#include "base/unicode.h"
#include "text/escapes.h"
#include "text/plan.h"

typedef struct Work {
    Plan *plan;
    Scribe *scribe;
    const ScribeSteps *steps;
    LIST(XmlNode *) doomed;
} Work;

/* The cuts of one piece. */
typedef struct Cuts {
    Cut *first, *end;
} Cuts;

int plan_open(Plan *plan, Context *scratch, Scribe *scribe, Passage *old, const Passage *wanted) {
    *plan = (Plan){scratch, scribe, old, wanted, .is_moved = NEW_ARRAY(scratch, bool, old->pieces.count + 1)};
    NEED(plan->is_moved);
    return 0;
}

int plan_cut(Plan *plan, Cut cut) {
    cut.order = plan->cuts.count;
    return LIST_ADD(plan->ctx, &plan->cuts, cut);
}

void scribe_dissolve(Scribe *scribe, XmlNode *holder) {
    (void)scribe;
    xml_unwrap(holder);
}

int scribe_remove(Scribe *scribe, XmlNode *node) {
    (void)scribe;
    xml_remove(node);
    return 0;
}

static int compare_cuts(const void *first, const void *second) {
    const Cut *a = first, *b = second;
    if (a->piece != b->piece)
        return a->piece < b->piece ? -1 : 1;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    if (a->to != b->to)
        return a->to < b->to ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static void store_text(const Work *work, XmlNode *node, Slice text) {
    Context *ctx = work->scribe->ctx;
    if (xml_is(node, "a:t"))
        xml_set_text(ctx, node, slice_copy(work->plan->ctx, text));
    else
        xml_set_spaced_text(
            ctx, node, slice_copy(work->plan->ctx, xml_is(node, "x:t") ? escapes_encode(work->plan->ctx, text) : text));
}

/* The stored characters of a part of a piece, which differ from those shown in a symbol font. */
static Slice stored_part(const Work *work, const Piece *piece, size_t from, size_t to) {
    if (!piece->is_symbol)
        return (Slice){piece->text.data + from, to - from};
    Slice stored = slice_of(xml_text(piece->node));
    stored = xml_is(piece->node, "x:t") ? escapes_decode(work->plan->ctx, stored) : stored;
    for (size_t count = utf8_length((Slice){piece->text.data, from}); count && stored.size; count--)
        utf8_next(&stored);
    Slice rest = stored;
    for (size_t count = utf8_length((Slice){piece->text.data + from, to - from}); count && rest.size; count--)
        utf8_next(&rest);
    return slice_between(stored.data, rest.data);
}

static bool is_typing(const Work *work, const Piece *piece, Cuts cuts) {
    if (piece->kind != PIECE_TEXT || piece->is_symbol || work->scribe->is_tracking)
        return false;
    for (const Cut *cut = cuts.first; cut < cuts.end; cut++) {
        if (cut->kind == CUT_RESTYLE || cut->needs_holder)
            return false;
        EACH (added, &cut->added)
            if (added->kind != PIECE_TEXT || added->origin != piece || added->marks != piece->marks ||
                added->is_linked != piece->is_linked || !work->steps->can_type(work->scribe, piece, added->text))
                return false;
    }
    return true;
}

static int type_into(Work *work, const Piece *piece, Cuts cuts) {
    BUFFER(text, work->plan->ctx);
    size_t at = 0;
    for (Cut *cut = cuts.first; cut < cuts.end; cut++) {
        buffer_append(&text, (Slice){piece->text.data + at, MAX(cut->from, at) - at});
        EACH (added, &cut->added)
            buffer_append(&text, added->text);
        at = MAX(cut->to, at);
    }
    buffer_append(&text, slice_from(piece->text, at));
    if (!text.size)
        return LIST_ADD(work->plan->ctx, &work->doomed, work->steps->isolate(work->scribe, piece->node));
    store_text(work, piece->node, buffer_slice(&text));
    return 0;
}

/* Puts a run for a part of a piece before the piece's own, which serves if the part is all of it. */
static int add_fragment(XmlNode **out, Work *work, const Piece *piece, XmlNode *run, size_t from, size_t to) {
    Scribe *scribe = work->scribe;
    *out = run;
    if (!from && to == piece->text.size)
        return 0;
    NEED(*out = xml_insert_before(run, xml_copy(scribe->ctx, run)));
    store_text(work, xml_child(*out, piece->node->name), stored_part(work, piece, from, to));
    if (work->steps->distinguish)
        work->steps->distinguish(scribe, *out);
    return 0;
}

static int cut_text(Work *work, const Piece *piece, Cuts cuts) {
    Scribe *scribe = work->scribe;
    XmlNode *run = work->steps->isolate(scribe, piece->node), *fragment = NULL;
    size_t at = 0, size = piece->text.size;
    bool is_reused = !size;
    for (Cut *cut = cuts.first;; cut++) {
        size_t from = cut < cuts.end ? cut->from : size;
        if (at < from)
            TRY(add_fragment(&fragment, work, piece, run, at, from));
        is_reused |= fragment == run;
        if (cut == cuts.end)
            break;
        at = MAX(at, cut->to);
        if (cut->kind == CUT_ADD) {
            NEED(cut->holder = xml_new(scribe->ctx, "holder"));
            /* Several additions after the run keep their order. */
            if (is_reused)
                xml_insert_after(cut > cuts.first && cut[-1].holder && cut[-1].from ? cut[-1].holder : run,
                                 cut->holder);
            else
                xml_insert_before(run, cut->holder);
            continue;
        }
        TRY(add_fragment(&fragment, work, piece, run, cut->from, cut->to));
        is_reused |= fragment == run;
        if (cut->kind == CUT_DROP)
            TRY(LIST_ADD(work->plan->ctx, &work->doomed, fragment));
        else
            cut->restyled = fragment;
    }
    if (!is_reused)
        xml_remove(run);
    return 0;
}

/* An element that stands for several characters, such as a date on a slide, cannot be cut. If some of them change,
 * the others are typed anew. */
static int retype(Work *work, const Piece *piece, Cuts cuts) {
    Cut *first = cuts.first;
    PieceList all = {0};
    size_t at = 0;
    for (const Cut *cut = first; cut <= cuts.end; cut++) {
        size_t from = cut < cuts.end ? cut->from : piece->text.size;
        Piece kept = {.text = {piece->text.data + at, MAX(from, at) - at},
                      .marks = piece->marks,
                      .is_linked = piece->is_linked,
                      .origin = piece};
        if (kept.text.size)
            TRY(LIST_ADD(work->plan->ctx, &all, kept));
        if (cut == cuts.end)
            break;
        EACH (added, &cut->added)
            TRY(LIST_ADD(work->plan->ctx, &all, *added));
        at = MAX(at, cut->kind == CUT_DROP ? cut->to : cut->from);
    }
    first->added = all;
    NEED(first->holder = xml_new(work->scribe->ctx, "holder"));
    work->steps->place(work->scribe, work->plan->old, first->holder, piece, true);
    return LIST_ADD(work->plan->ctx, &work->doomed, work->steps->isolate(work->scribe, piece->node));
}

static bool is_cut_within(const Piece *piece, Cuts cuts) {
    for (const Cut *cut = cuts.first; cut < cuts.end && piece && piece->kind == PIECE_CHARACTER; cut++)
        if (cut->kind != CUT_RESTYLE &&
            ((cut->from && cut->from < piece->text.size) || (cut->to && cut->to < piece->text.size)))
            return true;
    return false;
}

static int cut_whole(Work *work, const Piece *piece, Cuts cuts) {
    Scribe *scribe = work->scribe;
    const Passage *old = work->plan->old;
    XmlNode *last_after = NULL;
    for (Cut *cut = cuts.first; cut < cuts.end; cut++) {
        if (cut->kind == CUT_ADD) {
            NEED(cut->holder = xml_new(scribe->ctx, "holder"));
            if (last_after)
                xml_insert_after(last_after, cut->holder);
            else
                work->steps->place(scribe, old, cut->holder, piece, cut->from);
            last_after = cut->from ? cut->holder : NULL;
        } else if (cut->kind == CUT_RESTYLE) {
            cut->restyled = work->steps->isolate(scribe, piece->node);
        } else if (piece->kind != PIECE_OPEN && !work->plan->is_moved[cut->piece]) {
            TRY(LIST_ADD(work->plan->ctx, &work->doomed, work->steps->isolate(scribe, piece->node)));
        }
    }
    return 0;
}

/* Text is cut last, since the ends of a link on a slide are known by its runs. */
static int cut_pieces(Work *work, bool of_text) {
    Plan *plan = work->plan;
    Cut *end = plan->cuts.items + plan->cuts.count;
    for (Cuts cuts = {plan->cuts.items, plan->cuts.items}; cuts.first < end; cuts.first = cuts.end) {
        while (cuts.end < end && cuts.end->piece == cuts.first->piece)
            cuts.end++;
        const Piece *piece = cuts.first->piece == NO_PIECE ? NULL : &plan->old->pieces.items[cuts.first->piece];
        if ((piece && piece->kind == PIECE_TEXT && !piece->is_whole) != of_text)
            continue;
        if (of_text)
            TRY(is_typing(work, piece, cuts) ? type_into(work, piece, cuts) : cut_text(work, piece, cuts));
        else
            TRY(is_cut_within(piece, cuts) ? retype(work, piece, cuts) : cut_whole(work, piece, cuts));
    }
    return 0;
}

/* Fills a holder with pieces, up to the one that closes their wrapper. */
static int fill(Work *work, XmlNode *holder, const Piece **next, const Piece *end) {
    Scribe *scribe = work->scribe;
    const Passage *old = work->plan->old;
    while (*next < end) {
        const Piece *piece = (*next)++, *origin = piece->origin;
        if (piece->kind == PIECE_CLOSE)
            return 0;
        if (piece_is_text(piece)) {
            TRY(work->steps->add_text(scribe, old, holder, piece, origin));
        } else if (piece->kind == PIECE_OPEN) {
            XmlNode *inner = xml_add(scribe->ctx, holder, "holder");
            TRY(fill(work, inner, next, end));
            TRY(origin || !text_is_empty(piece->address) ? work->steps->wrap(scribe, old, inner, piece) : 0);
            xml_unwrap(inner);
        } else if (origin) {
            TRY(work->steps->carry(scribe, holder, origin,
                                   origin->kind == PIECE_OPEN ? &old->pieces.items[origin->partner] : origin));
        } else {
            TRY(work->steps->add_object(scribe, holder, piece));
        }
    }
    return 0;
}

int plan_apply(Plan *plan) {
    Work work = {.plan = plan, .scribe = plan->scribe, .steps = plan->scribe->steps};
    if (!plan->cuts.count)
        return 0;
    LIST_SORT(&plan->cuts, compare_cuts);
    AnchoredList anchored = {0};
    TRY(plan_find_anchored(&anchored, plan));
    if (work.steps->begin)
        TRY(work.steps->begin(work.scribe, plan->old, &plan->changes));
    TRY(cut_pieces(&work, false));
    TRY(cut_pieces(&work, true));
    anchored_take_heirs(&anchored);
    EACH (cut, &plan->cuts) {
        const Piece *next = cut->added.items;
        if (cut->holder && next)
            TRY(fill(&work, cut->holder, &next, next + cut->added.count));
    }
    /* Restyling waits until now, since the new text has copied the old looks. */
    EACH (cut, &plan->cuts) {
        if (cut->holder)
            work.steps->dissolve(work.scribe, cut->holder);
        if (cut->restyled)
            TRY(work.steps->restyle(work.scribe, plan->old, cut->restyled, plan->old->pieces.items[cut->piece].marks,
                                    cut->marks));
    }
    EACH (node, &work.doomed)
        TRY(work.steps->remove(work.scribe, *node));
    EACH (cut, &plan->cuts) {
        const Piece *piece = cut->kind == CUT_DROP ? &plan->old->pieces.items[cut->piece] : NULL;
        if (piece && piece->kind == PIECE_OPEN && !plan->is_moved[cut->piece] && work.steps->remove_wrapper)
            TRY(work.steps->remove_wrapper(work.scribe, piece, &plan->old->pieces.items[piece->partner]));
    }
    if (work.steps->end)
        TRY(work.steps->end(work.scribe));
    return context_check(plan->ctx);
}
