/* Bookmarks, comments and the ranges of moves. Word does not track them, and each can stand in one place only. */
#include "docx/compare/engine.h"

/* The markers of one bookmark, comment or range, as we had them and as they were brought over. */
typedef struct Range {
    NodeList old, brought;
} Range;

static bool is_marker(const XmlNode *node) {
    return text_ends(node->name, "Start") || text_ends(node->name, "End") || xml_is(node, "w:commentReference");
}

static int key_comments(NodeList *out, Side *side) {
    XmlNode *root;
    Map seen = {0};
    TRY(part_related_xml(&root, side->document->package->main, "comments"));
    EACH_NAMED (comment, root, "w:comment") {
        const char *key = text_format(side->ctx, "%s\n%s\n%s", text_or(xml_get(comment, "w:author"), ""),
                                      text_or(xml_get(comment, "w:date"), ""), line_text(side->ctx, comment));
        /* One person may say "Agreed" many times in a minute. */
        const char *earlier = map_get(&seen, key), *own = earlier ? text_format(side->ctx, "%s+", earlier) : key;
        TRY(map_put(side->ctx, &seen, key, own));
        TRY(map_put(side->ctx, &side->comment_keys, text_or(xml_get(comment, "w:id"), ""), own));
        TRY(LIST_ADD(side->ctx, out, comment));
    }
    return 0;
}

int markers_survey(Comparison *job) {
    NodeList stories, ours = {0}, theirs = {0};
    Map by_key = {0};
    TRY(address_scope(&stories, job->editor, NULL));
    EACH (root, &stories)
        EACH_BELOW (node, *root, NULL)
            if (node->attributes && (is_marker(node) || xml_get(node, "w:author")))
                TRY(node_map_put(job->ctx, &job->old_markers, node, node));
    TRY(key_comments(&ours, &job->ours));
    TRY(key_comments(&theirs, &job->theirs));
    EACH (comment, &ours)
        TRY(map_put(job->ctx, &by_key, text_or(map_get(&job->ours.comment_keys, xml_get(*comment, "w:id")), ""),
                    *comment));
    EACH (comment, &theirs) {
        const char *key = map_get(&job->theirs.comment_keys, xml_get(*comment, "w:id"));
        if (!map_get(&by_key, key))
            continue;
        TRY(map_put(job->ctx, &job->shared_comments, key, key));
        TRY(import_equate_comment(job->import, *comment, map_get(&by_key, key)));
    }
    return 0;
}

/* The same for the markers of both sides that stand for one thing. An end has the key of its start. */
static int key_of(const char **out, Context *ctx, Map *starts, const XmlNode *marker) {
    const char *id = text_or(xml_get(marker, "w:id"), ""), *name = marker->name;
    if (text_starts(name, "w:comment")) {
        *out = text_format(ctx, "comment %s", id);
        return 0;
    }
    bool is_start = text_ends(name, "Start");
    const char *own = text_format(ctx, "%.*s %s", (int)(strlen(name) - strlen(is_start ? "Start" : "End")), name, id);
    *out = map_get(starts, own);
    if (!is_start)
        return 0;
    *out = text_format(ctx, "%s %s %s %s", name, text_lower(ctx, text_or(xml_get(marker, "w:name"), "")),
                       text_or(xml_get(marker, "w:author"), ""), text_or(xml_get(marker, "w:date"), ""));
    return map_put(ctx, starts, own, *out);
}

static bool has_marker(const NodeList *markers, const char *ending) {
    EACH (marker, markers)
        if (text_ends((*marker)->name, ending))
            return true;
    return false;
}

static void remove_markers(const NodeList *markers) {
    EACH (marker, markers) {
        XmlNode *node = *marker;
        while (xml_is_any(node->parent, "w:r w:ins w:del w:moveTo w:moveFrom") &&
               xml_count(node->parent, NULL) == 1 + xml_count(node->parent, "w:rPr"))
            node = node->parent;
        xml_remove(node);
    }
}

/* What stood in a paragraph that is gone follows its text to where they have it. */
static bool takes_their_place(const Range *range) {
    const XmlNode *paragraph = xml_ancestor(range->old.items[0], "w:p");
    bool has_text = false;
    EACH_BELOW (text, paragraph, "w:t")
        has_text |= !word_is_deleted(text);
    return paragraph && !has_text && (xml_find(paragraph, "w:del") || xml_find(paragraph, "w:moveFrom")) &&
           range->brought.count == range->old.count && !xml_get(range->old.items[0], "w:author");
}

static void settle_range(Context *ctx, Range *range) {
    if (!range->brought.count)
        return;
    if (range->old.count) {
        remove_markers(takes_their_place(range) ? &range->old : &range->brought);
        return;
    }
    XmlNode *first = range->brought.items[0];
    /* Its end stood in a paragraph that needed no change, or the twin of a text box has it again. */
    if (xml_is(first, "w:bookmarkStart") && !has_marker(&range->brought, "End"))
        xml_set(ctx, xml_insert_after(first, xml_new(ctx, "w:bookmarkEnd")), "w:id", xml_get(first, "w:id"));
}

/* A move of theirs may have the name of another of ours. */
static void rename_move(Context *ctx, XmlNode *start, const Map *names) {
    const char *name = xml_get(start, "w:name");
    if (xml_is_any(start, "w:moveFromRangeStart w:moveToRangeStart") && map_get(names, name))
        xml_set(ctx, start, "w:name", text_format(ctx, "%s_2", name));
}

/* The editor knows a bookmark by the twin that was brought over last, which may be the one that went. */
static int index_bookmarks(DocumentEditor *editor, const NodeList *stories) {
    EACH (root, stories) {
        EACH_BELOW (start, *root, "w:bookmarkStart") {
            const char *name = text_or(xml_get(start, "w:name"), "");
            if (!editor_part_of(editor, editor_bookmark(editor, name)))
                TRY(map_put(editor->ctx, &editor->bookmarks, text_lower(editor->ctx, name), start));
        }
    }
    return 0;
}

int markers_settle(Comparison *job) {
    SCRATCH(scratch, job->ctx);
    NodeList stories, loose = {0};
    Map starts = {0}, by_key = {0}, names = {0};
    LIST(Range *) ranges = {0};
    const char *key;
    TRY(address_scope(&stories, job->editor, NULL));
    EACH (root, &stories) {
        EACH_BELOW (node, *root, NULL) {
            if (!node->attributes || !is_marker(node))
                continue;
            bool is_old = node_map_get(&job->old_markers, node);
            TRY(key_of(&key, &scratch, &starts, node));
            Range *range = map_get(&by_key, key);
            if (!key && !is_old)
                TRY(LIST_ADD(&scratch, &loose, node));
            if (!key)
                continue;
            if (!range) {
                NEED(range = NEW(&scratch, Range));
                TRY(map_put(&scratch, &by_key, key, range));
                TRY(LIST_ADD(&scratch, &ranges, range));
            }
            TRY(LIST_ADD(&scratch, is_old ? &range->old : &range->brought, node));
            if (is_old && xml_get(node, "w:name"))
                TRY(map_put(&scratch, &names, xml_get(node, "w:name"), node));
        }
    }
    remove_markers(&loose);
    EACH (range, &ranges) {
        settle_range(job->ctx, *range);
        if (!(*range)->old.count)
            rename_move(job->ctx, (*range)->brought.items[0], &names);
    }
    return index_bookmarks(job->editor, &stories);
}
