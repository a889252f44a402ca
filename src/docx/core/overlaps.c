/* One reviewer's new words in place of another's. Ann makes 10 into 20, and Bo makes that 30: Word records no link
 * between Ann's deletion and Bo's insertion, so settling them apart would give "1030". Nor does it link Ann's
 * change to the copy that Bo's move makes of her words. */
#include "docx/core/revisions.h"
#include "docx/core/seconds.h"

struct Overlap {
    XmlNode *insertion;   /* The later reviewer's. */
    const XmlNode *words; /* Its first run. */
    const XmlNode *kept;  /* A run of the earlier reviewer's that the later one left, if any. */
    NodeList deletions;   /* Of what the earlier reviewer replaced. */
    const char *earlier;
    Overlap *next;
};

/* A change in text that another reviewer then moved. The new place shows it as accepted. */
struct MovedChange {
    XmlNode *change;
    const XmlNode *arrival; /* A run at the new place. */
    const char *mover;
    bool is_rejected;
    MovedChange *next;
};

static const char *author_of(const XmlNode *change) {
    return xml_get(change, "w:author");
}

/* The change that touches this one, past any markers. */
static XmlNode *change_beside(const XmlNode *change, XmlNode *(*step)(const XmlNode *, const char *)) {
    XmlNode *other = step(change, NULL);
    while (xml_is_any(other, "w:proofErr " UNTRACKED_MARKERS) || xml_child(other, "w:commentReference"))
        other = step(other, NULL);
    return xml_is_any(other, "w:ins w:del") ? other : NULL;
}

/* Whether `edge` is where the author of an insertion deleted words that another had inserted. */
static bool is_replaced(const XmlNode *edge, const XmlNode *insertion) {
    return xml_is(edge, "w:del") && xml_is(edge->parent, "w:ins") &&
           text_equal(author_of(edge), author_of(insertion)) &&
           !text_equal(author_of(edge->parent), author_of(insertion));
}

static int gather_earlier(Overlap *overlap, Context *ctx) {
    XmlNode *change = overlap->insertion;
    while (change_beside(change, xml_previous))
        change = change_beside(change, xml_previous);
    for (; change; change = change_beside(change, xml_next)) {
        EACH_FROM (node, change, NULL) {
            if (xml_is(node, "w:del") && xml_child(node, NULL) && text_equal(author_of(node), overlap->earlier))
                TRY(LIST_ADD(ctx, &overlap->deletions, node));
            else if (xml_is(node, "w:t") && !word_is_deleted(node) && text_equal(author_of(change), overlap->earlier))
                overlap->kept = node->parent;
        }
    }
    return 0;
}

static bool has_change_by(const XmlNode *paragraph, const char *author) {
    EACH_BELOW (node, paragraph, NULL)
        if (xml_is_any(node, "w:ins w:del") && text_equal(author_of(node), author))
            return true;
    return false;
}

static int note_moved_change(Revisions *revisions, XmlNode *change) {
    const XmlNode *mark = xml_at(xml_ancestor(change, "w:p"), "w:pPr/w:rPr/w:moveFrom"), *arrival = NULL;
    const Revision *departure = mark ? node_map_get(&revisions->by_node, mark) : NULL;
    const RevisionList *parts = departure ? map_get(&revisions->by_move, departure->move) : NULL;
    if (!parts || text_equal(author_of(mark), author_of(change)))
        return 0;
    EACH (part, parts) {
        const XmlNode *run = xml_is((*part)->node, "w:moveTo") ? xml_child((*part)->node, "w:r") : NULL;
        /* Then the change has come along. */
        if (run && has_change_by(xml_ancestor(run, "w:p"), author_of(change)))
            return 0;
        arrival = arrival ? arrival : run;
    }
    MovedChange *moved = NEW(revisions->ctx, MovedChange);
    NEED(moved);
    *moved = (MovedChange){change, arrival, author_of(mark), .next = revisions->moved_changes};
    revisions->moved_changes = moved;
    return 0;
}

int overlaps_find(Revisions *revisions) {
    EACH (revision, &revisions->all) {
        XmlNode *node = (*revision)->node;
        if (xml_is_any(node, "w:ins w:del") && xml_child(node, NULL))
            TRY(note_moved_change(revisions, node));
        const XmlNode *text = xml_is(node, "w:ins") ? xml_find(node, "w:t") : NULL;
        const XmlNode *before = text ? change_beside(node, xml_previous) : NULL,
                      *after = text ? change_beside(node, xml_next) : NULL, *earlier = NULL;
        if (before && is_replaced(before->last, node))
            earlier = before;
        else if (after && is_replaced(after->first, node))
            earlier = after;
        if (!earlier)
            continue;
        Overlap *overlap = NEW(revisions->ctx, Overlap);
        NEED(overlap);
        *overlap = (Overlap){node, text->parent, .earlier = author_of(earlier), .next = revisions->overlaps};
        revisions->overlaps = overlap;
        TRY(gather_earlier(overlap, revisions->ctx));
    }
    return 0;
}

int overlaps_hand_over(Settling *settling, Context *scratch, Revisions *revisions) {
    DocumentEditor *editor = settling->editor;
    for (MovedChange *moved = revisions->moved_changes; moved; moved = moved->next)
        moved->is_rejected |=
            !settling->accepts && editor_part_of(editor, moved->change) && settling_chooses(settling, moved->change);
    for (const Overlap *overlap = revisions->overlaps; overlap; overlap = overlap->next) {
        if (!editor_part_of(editor, overlap->insertion) ||
            settling_chooses(settling, overlap->insertion) != settling->accepts)
            continue;
        EACH (deletion, &overlap->deletions) {
            if (!(*deletion)->parent || settling_chooses(settling, *deletion) == settling->accepts)
                continue;
            TRY(revisions_reassign(revisions, editor->ctx, *deletion, overlap->insertion));
            if (settling->ids)
                TRY(map_put(scratch, settling->ids, xml_get(*deletion, "w:id"), settling->accepts ? *deletion : NULL));
        }
    }
    return 0;
}

static int finish_moved_change(DocumentEditor *editor, const MovedChange *moved) {
    Context *ctx = editor->ctx;
    if (!editor_part_of(editor, moved->arrival))
        return 0;
    if (moved->is_rejected)
        return FAIL(ctx, QUIRE_REFUSED,
                    "Reject the move too in the same call, and move the text again; or accept the change, and put the "
                    "words right at the new place.",
                    "%s moved text with a change by %s (id %s) in it, so the change would stay at the new place",
                    text_brief(ctx, moved->mover, 60), text_brief(ctx, author_of(moved->change), 60),
                    text_brief(ctx, xml_get(moved->change, "w:id"), 20));
    bool is_left_behind = !xml_ancestor(moved->arrival, "w:moveTo") && xml_is(moved->change, "w:del") &&
                          editor_part_of(editor, moved->change);
    if (!is_left_behind)
        return 0;
    seconds_remove(moved->change);
    return inline_discard(editor, moved->change);
}

int overlaps_finish(DocumentEditor *editor, const Revisions *revisions) {
    Context *ctx = editor->ctx;
    for (const MovedChange *moved = revisions->moved_changes; moved; moved = moved->next)
        TRY(finish_moved_change(editor, moved));
    for (const Overlap *overlap = revisions->overlaps; overlap; overlap = overlap->next)
        if (overlap->kept && !editor_part_of(editor, overlap->kept) && editor_part_of(editor, overlap->words))
            return FAIL(
                ctx, QUIRE_REFUSED,
                "Reject both changes in one call; or accept both, and put the words right with replace_text.",
                "%s put \"%s\" (id %s) into words that %s inserted, and it would be left without them",
                text_brief(ctx, author_of(overlap->insertion), 60), text_brief(ctx, line_text(ctx, overlap->words), 60),
                text_brief(ctx, xml_get(overlap->insertion, "w:id"), 20), text_brief(ctx, overlap->earlier, 60));
    return 0;
}
