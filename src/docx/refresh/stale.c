/* Typed references that a renumbering has left pointing elsewhere. They are listed and never rewritten, since a number
 * may be another document's. */
#include "docx/refresh/citations.h"

/* The numbers that references may have been written for while changes were pending. */
struct Pending {
    Survey *accepted, *rejected;
    Map inserted; /* The w:t of tracked insertions, whose numbers count the inserted clauses. */
};

typedef struct Search {
    DocumentEditor *editor;
    Survey *after;
    Map live;
    const Pending *pending;
    bool is_probing;    /* Nothing is reported yet. */
    bool has_corrected; /* Some untracked number makes sense only with the pending changes, so others may count them. */
} Search;

static const Numbered *by_text(Survey *after, const char *text) {
    if (!text)
        return NULL;
    for (size_t index = after->by_text.count ? after->paragraphs.count : 0; index < after->paragraphs.count; index++)
        if (after->paragraphs.items[index]->path &&
            map_put(after->memory, &after->by_text, line_text(after->memory, after->paragraphs.items[index]->node),
                    after->paragraphs.items[index]))
            return NULL;
    return map_get(&after->by_text, text);
}

/* A clause is known by its first words, which stay with it when paragraphs are joined. One that moved as a tracked
 * change is a copy, and is known by all its words. */
const Numbered *clause_successor(Survey *after, const Numbered *old) {
    const Numbered *same =
        word_is_deleted(old->opening) ? NULL : node_map_get(&after->by_node, xml_ancestor(old->opening, "w:p"));
    if (!same)
        same = node_map_get(&after->by_node, old->node);
    if (same)
        return same;
    return by_text(after, old->moved_text ? old->moved_text : moved_text_of(after->memory, old->node));
}

static bool is_renumbered(const Survey *before, Survey *after) {
    EACH (paragraph, &before->paragraphs) {
        const Numbered *now = (*paragraph)->path ? clause_successor(after, *paragraph) : NULL;
        if ((*paragraph)->path && (!now || !text_equal(now->path, (*paragraph)->path)))
            return true;
    }
    return false;
}

typedef enum Standing { STANDING_UNKNOWN, STANDING_RIGHT, STANDING_STALE } Standing;

/* If the citation was written for the numbers of a survey. `now` is NULL where its clause is gone. */
static Standing standing_of(const char **now, Search *search, const Survey *written_for, const XmlNode *paragraph,
                            const Citation *citation) {
    const char *rest;
    bool is_doubtful;
    const Numbered *old = citation_target(&rest, &is_doubtful, written_for, paragraph, citation),
                   *heir = old ? clause_successor(search->after, old) : NULL;
    if (!old)
        return STANDING_UNKNOWN;
    *now = heir && heir->path ? text_format(search->editor->ctx, "%s%s", text_after_last(heir->path, ' '), rest) : NULL;
    return text_equal(*now, citation->number) ? STANDING_RIGHT : STANDING_STALE;
}

static bool is_inserted(const Search *search, const Citation *citation) {
    const DocumentEditor *editor = search->editor;
    const Passage *line = &editor->line;
    for (size_t index = passage_piece_at(line, citation->start);
         index < line->pieces.count && line->pieces.items[index].start < citation->end; index++) {
        const XmlNode *text = line->pieces.items[index].node, *change = xml_ancestor(text, "w:ins");
        if (search->pending ? node_map_get(&search->pending->inserted, text) != NULL
                            : editor->last_old_id && xml_integer(change, "w:id", 0) > editor->last_old_id &&
                                  text_equal(xml_get(change, "w:date"), editor->date))
            return true;
    }
    return false;
}

static int report(Search *search, XmlNode *paragraph, const Citation *citation, const char *now, const char *unless) {
    DocumentEditor *editor = search->editor;
    Context *ctx = editor->ctx;
    const char *text = editor->line.text.data;
    Json *entry = json_new_object(ctx);
    json_add_string(ctx, entry, "text",
                    slice_copy(ctx, slice_between(text + citation->phrase_start, text + citation->phrase_end)));
    json_add_string(ctx, entry, "was", text_copy(ctx, citation->number));
    json_add(entry, "now", now ? json_new_string(ctx, now) : json_new_null(ctx));
    json_add_string(ctx, entry, "unless", citation->is_foreign ? "it names another document" : unless);
    context_warn(ctx, "stale_reference",
                 "Typed references name clauses that this edit renumbered or removed. See stale_references.");
    return LIST_ADD(ctx, &editor->stale_references, (Mention){entry, paragraph});
}

/* What was inserted with the changes counts them. Older words were written for the numbers from before them, unless
 * someone has corrected those without tracking. */
static int judge(Search *search, XmlNode *paragraph, const Citation *citation) {
    const Pending *pending = search->pending;
    const char *now = NULL, *other = NULL;
    bool is_new = is_inserted(search, citation);
    if (!pending) {
        bool is_stale =
            !is_new && standing_of(&now, search, search->editor->before, paragraph, citation) == STANDING_STALE;
        return is_stale ? report(search, paragraph, citation, now, NULL) : 0;
    }
    Standing accepted = standing_of(&now, search, pending->accepted, paragraph, citation),
             rejected = is_new ? STANDING_UNKNOWN : standing_of(&other, search, pending->rejected, paragraph, citation);
    search->has_corrected |=
        !is_new && !citation->is_foreign && rejected == STANDING_UNKNOWN && accepted != STANDING_UNKNOWN;
    if (search->is_probing)
        return 0;
    if (rejected == STANDING_STALE)
        return report(search, paragraph, citation, other,
                      accepted == STANDING_RIGHT ? "it was corrected without tracking" : NULL);
    if (accepted == STANDING_STALE && (rejected != STANDING_RIGHT || (now && search->has_corrected)))
        return report(search, paragraph, citation, now,
                      rejected == STANDING_RIGHT ? "it was written before the rejected change" : NULL);
    return 0;
}

static int search_all(Search *search) {
    DocumentEditor *editor = search->editor;
    Context *ctx = search->after->memory;
    NodeList paragraphs = {0};
    TRY(live_runs(&search->live, ctx, search->after));
    TRY(citing_paragraphs(&paragraphs, ctx, editor));
    EACH (paragraph, &paragraphs) {
        CitationList citations = {0};
        /* A new paragraph is taken to use the new numbers. */
        bool is_new = !search->pending && node_map_get(&search->after->by_node, *paragraph) &&
                      !node_map_get(&editor->before->by_node, *paragraph) && !xml_child(*paragraph, "w:moveTo");
        if (is_new || xml_ancestor(*paragraph, "mc:Fallback"))
            continue;
        TRY(passage_read(&editor->line, *paragraph, 0));
        TRY(citations_scan(&citations, ctx, buffer_slice(&editor->line.text)));
        EACH (citation, &citations) {
            const Piece *piece = &editor->line.pieces.items[passage_piece_at(&editor->line, citation->start)];
            if (!node_map_get(&search->live, piece->node->parent))
                TRY(judge(search, *paragraph, citation));
        }
    }
    return 0;
}

int stale_references_find(DocumentEditor *editor, Survey *after) {
    return is_renumbered(editor->before, after) ? search_all(&(Search){.editor = editor, .after = after}) : 0;
}

static bool has_pending_paragraphs(const DocumentEditor *editor) {
    EACH_BELOW (properties, editor->body, "w:pPr") {
        const XmlNode *mark = xml_child(xml_child(properties, "w:rPr"), NULL);
        if (xml_is_any(mark, "w:ins w:del w:moveFrom w:moveTo") || xml_is(properties->parent, "w:pPrChange"))
            return true;
    }
    return false;
}

int stale_references_prepare(DocumentEditor *editor) {
    Survey *accepted;
    if (!editor->before->by_path.count && !xml_find(editor->body, "w:numPr"))
        return 0;
    if (!has_pending_paragraphs(editor))
        return 0;
    TRY(survey_take(&accepted, editor));
    NEED(editor->pending = NEW(accepted->memory, Pending));
    editor->pending->accepted = accepted;
    TRY(survey_take_rejected(&editor->pending->rejected, editor));
    EACH_BELOW (insertion, editor->body, "w:ins")
        EACH_BELOW (text, insertion, "w:t")
            TRY(node_map_put(accepted->memory, &editor->pending->inserted, text, text));
    return 0;
}

int stale_references_settle(DocumentEditor *editor, Survey *after) {
    const Pending *pending = editor->pending;
    editor->pending = NULL;
    if (!pending)
        return 0;
    if (is_renumbered(pending->accepted, after) || is_renumbered(pending->rejected, after)) {
        Search search = {.editor = editor, .after = after, .pending = pending, .is_probing = true};
        TRY(search_all(&search));
        search.is_probing = false;
        TRY(search_all(&search));
    }
    context_release(pending->rejected->memory);
    context_release(pending->accepted->memory);
    return 0;
}
