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
static const Cut *find_heir(bool *is_inside, const Plan *plan, size_t first, size_t last) {
    const Piece *pieces = plan->old->pieces.items;
    size_t start = pieces[first].start, end = pieces[last].start;
    const Match *change = NULL;
    const Cut *heir = NULL;
    EACH (each, &plan->changes)
        change = each->start <= start && end <= each->end && start < end ? each : change;
    for (size_t index = 0; change && index < plan->cuts.count; index++) {
        const Cut *cut = &plan->cuts.items[index];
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

void plan_keep_within_anchors(Plan *plan) {
    const Piece *pieces = plan->old->pieces.items;
    const Cut *taken = NULL;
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
        const Cut *heir = last < plan->old->pieces.count ? find_heir(&is_inside, plan, first, last) : NULL;
        if (heir && heir->holder && !is_inside && heir != taken && heir->holder->parent == pieces[last].node->parent)
            xml_insert_before(pieces[last].node, heir->holder);
        else if (heir && heir->holder && !is_inside && !precedes(start, heir->holder))
            xml_insert_before(heir->holder, start);
        else if (heir && heir->holder && !is_inside && !precedes(heir->holder, pieces[last].node))
            xml_insert_after(heir->holder, pieces[last].node);
        taken = heir ? heir : taken;
    }
}
