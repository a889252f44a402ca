/* New words that take the place of all those of a bookmark or a comment go inside it. If they have gone into another
 * already, it widens to hold them. */
#include "text/plan.h"

static bool precedes(const XmlNode *node, const XmlNode *other) {
    const XmlNode *paragraph = xml_ancestor(node, "w:p");
    while (node && node != other)
        node = xml_find_next(node, paragraph, NULL);
    return node;
}

/* The change that takes all the words between two anchors, if it brings new ones; and whether those go between them. */
static Cut *find_heir(bool *is_inside, const Plan *plan, size_t first, size_t last) {
    const Piece *pieces = plan->old->pieces.items;
    size_t start = pieces[first].start, end = pieces[last].start;
    const Match *change = NULL;
    Cut *heir = NULL;
    EACH (each, &plan->changes)
        change = each->start <= start && end <= each->end && start < end ? each : change;
    for (size_t index = 0; change && index < plan->cuts.count; index++) {
        Cut *cut = &plan->cuts.items[index];
        if (cut->kind != CUT_ADD || !cut->added.count || cut->piece == NO_PIECE)
            continue;
        size_t at = pieces[cut->piece].start + MIN(cut->from, pieces[cut->piece].size);
        if (at >= change->start && at <= change->end) {
            heir = cut;
            *is_inside |= cut->piece > first && cut->piece < last;
        }
    }
    return heir;
}

int plan_find_anchored(AnchoredList *out, Plan *plan) {
    const Piece *pieces = plan->old->pieces.items;
    for (size_t first = 0; first < plan->old->pieces.count; first++) {
        XmlNode *start = pieces[first].node;
        if (pieces[first].role != PIECE_ANCHOR || !xml_is_any(start, "w:bookmarkStart w:commentRangeStart"))
            continue;
        const char *name = xml_is(start, "w:bookmarkStart") ? "w:bookmarkEnd" : "w:commentRangeEnd";
        size_t last = first + 1;
        while (last < plan->old->pieces.count &&
               !(xml_is(pieces[last].node, name) &&
                 text_equal(xml_get(pieces[last].node, "w:id"), xml_get(start, "w:id"))))
            last++;
        bool is_inside = false;
        Cut *heir = last < plan->old->pieces.count ? find_heir(&is_inside, plan, first, last) : NULL;
        if (!heir)
            continue;
        heir->needs_holder |= !is_inside;
        TRY(LIST_ADD(plan->ctx, out, (Anchored){start, pieces[last].node, heir}));
    }
    return 0;
}

static bool is_within(const Anchored *range) {
    return precedes(range->start, range->heir->holder) && precedes(range->heir->holder, range->end);
}

/* The last range first, since of those that nest it is the innermost. */
void anchored_take_heirs(const AnchoredList *ranges) {
    const Cut *taken = NULL;
    for (size_t index = ranges->count; index--;) {
        const Anchored *range = &ranges->items[index];
        XmlNode *holder = range->heir->holder;
        bool is_free = range->heir != taken;
        taken = range->heir;
        if (!holder || is_within(range))
            continue;
        if (is_free && holder->parent == range->end->parent)
            xml_insert_before(range->end, holder);
        else if (precedes(range->start, holder))
            xml_insert_after(holder, range->end);
        else
            xml_insert_before(holder, range->start);
    }
}
