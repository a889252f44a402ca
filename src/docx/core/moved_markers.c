/* A bookmark or a comment has one place, and text that moves as a tracked change has two. So the markers go to the
 * place that stays. */
#include "base/unicode.h"
#include "docx/core/revisions.h"

/* How much of a paragraph's text a node is, leaving out what is in a change of the name `unseen`. */
static size_t run_length(const XmlNode *node, const XmlNode *paragraph, const char *unseen) {
    size_t length = 0;
    if (!xml_is(node, "w:r") || xml_child(node, "w:commentReference") || xml_ancestor(node, unseen) ||
        xml_ancestor(node, "w:p") != paragraph)
        return 0;
    EACH_CHILD (child, node)
        length += xml_is_any(child, "w:t w:delText") ? strlen(xml_text(child)) : !xml_is(child, "w:rPr");
    return length;
}

/* Splits a run after so much of its text, and gives the second part. */
static XmlNode *split_run(DocumentEditor *editor, XmlNode *run, size_t length) {
    Context *ctx = editor->ctx;
    EACH_CHILD (child, run) {
        Slice text = slice_of(xml_is_any(child, "w:t w:delText") ? xml_text(child) : NULL),
              head = utf8_head(text, length);
        size_t size = text.data ? text.size : !xml_is(child, "w:rPr");
        if (length >= size) {
            length -= size;
            continue;
        }
        if (!head.size)
            return run_isolate(editor, child);
        XmlNode *tail = xml_insert_after(child, xml_new(ctx, child->name));
        xml_set_spaced_text(ctx, tail, slice_copy(ctx, slice_from(text, head.size)));
        xml_set_spaced_text(ctx, child, slice_copy(ctx, head));
        return tail ? run_isolate(editor, tail) : NULL;
    }
    return run;
}

static const char *comment_id(const XmlNode *node) {
    if (xml_is_any(node, "w:commentRangeStart w:commentRangeEnd"))
        return xml_get(node, "w:id");
    return xml_get(xml_child(node, "w:commentReference"), "w:id");
}

/* Each marker goes before the run that has as much text before it. With `comments`, only those of its ids go. */
static int move_markers(DocumentEditor *editor, XmlNode *from, XmlNode *to, const char *unseen, const Map *comments) {
    SCRATCH(scratch, editor->ctx);
    NodeList markers = {0}, places = {0};
    XmlNode *place = xml_find(to, "w:r");
    size_t passed = 0, reached = 0;
    EACH_BELOW (node, from, NULL) {
        passed += run_length(node, from, unseen);
        if (!(xml_is_any(node, UNTRACKED_MARKERS) || comment_id(node)) || xml_ancestor(node, "w:p") != from ||
            (comments && !map_get(comments, comment_id(node))))
            continue;
        for (; place && reached + run_length(place, to, "w:del") <= passed; place = xml_find_next(place, to, "w:r"))
            reached += run_length(place, to, "w:del");
        if (place && reached < passed) {
            place = split_run(editor, place, passed - reached);
            reached = passed;
        }
        TRY(LIST_ADD(&scratch, &markers, node));
        TRY(LIST_ADD(&scratch, &places, place));
    }
    for (size_t index = 0; index < MIN(markers.count, places.count); index++)
        places.items[index] ? xml_insert_before(places.items[index], markers.items[index])
                            : xml_append(to, markers.items[index]);
    return 0;
}

int paragraph_hand_over_markers(DocumentEditor *editor, XmlNode *from, XmlNode *to) {
    return move_markers(editor, from, to, "w:del", NULL);
}

static const char *moved_text(Context *ctx, const XmlNode *paragraph) {
    BUFFER(text, ctx);
    EACH_BELOW (piece, paragraph, "w:t")
        buffer_add(&text, xml_text(piece));
    return buffer_keep(&text, ctx);
}

/* The paragraph whose mark this is, if it is a chosen one of that name. */
static XmlNode *paragraph_marked(const Settling *settling, const XmlNode *mark, const char *name) {
    XmlNode *paragraph = xml_is(mark, name) ? xml_ancestor(mark, "w:p") : NULL;
    return paragraph && mark->parent == xml_at(paragraph, "w:pPr/w:rPr") && settling_chooses(settling, mark) ? paragraph
                                                                                                             : NULL;
}

/* Names a paragraph by its move and its place in that, which hold when its words are changed. */
static int place_in_move(const char **out, Context *scratch, Map *counts, const Revision *revision) {
    size_t *count = map_get(counts, revision->move);
    *out = NULL;
    if (!revision->move)
        return 0;
    if (!count) {
        NEED(count = NEW(scratch, size_t));
        TRY(map_put(scratch, counts, revision->move, count));
    }
    *out = text_format(scratch, "\n%zu %s", ++*count, revision->move);
    return 0;
}

/* A moved paragraph at the place that goes, and at the one that stays. */
typedef struct Passing {
    XmlNode *from, *to;
    const char *move;
} Passing;

typedef LIST(Passing) PassingList;

static int pair_ends(PassingList *out, const Settling *settling, Context *scratch, const RevisionList *found) {
    Map staying = {0}, counts[2] = {0};
    const char *place;
    EACH (revision, found) {
        const XmlNode *paragraph =
            paragraph_marked(settling, (*revision)->node, settling->accepts ? "w:moveTo" : "w:moveFrom");
        if (!paragraph)
            continue;
        TRY(place_in_move(&place, scratch, &counts[0], *revision));
        TRY(map_put(scratch, &staying, moved_text(scratch, paragraph), *revision));
        if (place)
            TRY(map_put(scratch, &staying, place, *revision));
    }
    EACH (revision, found) {
        XmlNode *paragraph =
            paragraph_marked(settling, (*revision)->node, settling->accepts ? "w:moveFrom" : "w:moveTo");
        if (!paragraph)
            continue;
        TRY(place_in_move(&place, scratch, &counts[1], *revision));
        const char *text = moved_text(scratch, paragraph);
        const Revision *twin = map_get(&staying, place);
        if (!twin ||
            (map_get(&staying, text) && !text_equal(text, moved_text(scratch, xml_ancestor(twin->node, "w:p")))))
            twin = map_get(&staying, text);
        XmlNode *to = twin && twin->top == (*revision)->top ? xml_ancestor(twin->node, "w:p") : NULL;
        if (to && to != paragraph)
            TRY(LIST_ADD(scratch, out, (Passing){paragraph, to, text_or((*revision)->move, "")}));
    }
    return 0;
}

/* Word moves a comment as it does text, so that there is one at each place. */
static bool is_moved_itself(const XmlNode *reference, const XmlNode *other_place) {
    if (word_is_deleted(reference))
        return true;
    EACH_BELOW (twin, xml_ancestor(reference, "w:moveTo") ? other_place : NULL, "w:commentReference")
        if (word_is_deleted(twin))
            return true;
    return false;
}

/* The comments that lie wholly within one move. */
static int find_comments(Map *out, Context *scratch, const PassingList *passings) {
    Map starts = {0};
    EACH (passing, passings) {
        EACH_BELOW (node, passing->from, NULL) {
            const char *id = xml_get(node, "w:id");
            if (xml_is(node, "w:commentRangeStart"))
                TRY(map_put(scratch, &starts, id, passing->move));
            else if (xml_is(node, "w:commentReference") && text_equal(map_get(&starts, id), passing->move) &&
                     !is_moved_itself(node, passing->to))
                TRY(map_put(scratch, out, id, node));
        }
    }
    return 0;
}

int markers_follow_moves(const Settling *settling, Context *scratch, const RevisionList *found) {
    PassingList passings = {0};
    Map comments = {0};
    TRY(pair_ends(&passings, settling, scratch, found));
    TRY(find_comments(&comments, scratch, &passings));
    EACH (passing, &passings) {
        /* An old place with no markers has handed them all over, and gets them all back. */
        bool returns_all = !settling->accepts && !xml_find(passing->to, "w:bookmarkStart") &&
                           !xml_find(passing->to, "w:commentReference");
        TRY(move_markers(settling->editor, passing->from, passing->to, "w:ins", returns_all ? NULL : &comments));
    }
    return 0;
}

int comments_follow_moves(DocumentEditor *editor) {
    SCRATCH(scratch, editor->ctx);
    Revisions revisions = {.ctx = &scratch};
    TRY(revisions_add(&revisions, editor->body));
    return markers_follow_moves(&(Settling){.editor = editor, .accepts = true}, &scratch, &revisions.all);
}
