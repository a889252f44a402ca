/* Typed references that a renumbering has left pointing elsewhere. One whose clause is sure follows it, or refuses the
 * call if that is gone. The others are listed, since a number may be another document's. */
#include "docx/refresh/citations.h"

/* The numbers that references may have been written for while changes were pending. */
struct Pending {
    Survey *accepted, *rejected;
    Map inserted; /* The w:t of tracked insertions, whose numbers count the inserted clauses. */
};

typedef struct Search {
    DocumentEditor *editor;
    Survey *after;
    const Pending *pending;
    bool is_probing;    /* Nothing is reported yet. */
    bool has_corrected; /* Some untracked number makes sense only with the pending changes, so others may count them. */
} Search;

static const Numbered *by_text(Survey *after, const char *text) {
    if (!text)
        return NULL;
    for (size_t index = after->by_text.count ? after->paragraphs.count : 0; index < after->paragraphs.count; index++)
        if (after->paragraphs.items[index]->name &&
            map_put(after->memory, &after->by_text, line_text(after->memory, after->paragraphs.items[index]->node),
                    after->paragraphs.items[index]))
            return NULL;
    return map_get(&after->by_text, text);
}

static size_t count_items(const Numbered *from) {
    size_t count = 0;
    while (from && (from = from->next_item))
        count++;
    return count;
}

/* An item is known by its field. In a copy of its paragraph, it is known by its place. */
static const Numbered *item_successor(Survey *after, const Numbered *old) {
    const Numbered *same = node_map_get(&after->by_node, old->node);
    if (same)
        return same;
    const Numbered *heir = clause_successor(after, old->holder);
    if (count_items(heir) != count_items(old->holder) || heir->node == old->holder->node)
        return NULL;
    for (const Numbered *item = old->holder; item != old; item = item->next_item)
        heir = heir->next_item;
    return heir;
}

/* A clause is known by its first words, which stay with it when paragraphs are joined. One that moved as a tracked
 * change is a copy, and is known by all its words. */
const Numbered *clause_successor(Survey *after, const Numbered *old) {
    if (old->holder)
        return item_successor(after, old);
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
        for (const Numbered *clause = *paragraph; clause; clause = clause->next_item) {
            const Numbered *now = clause->name ? clause_successor(after, clause) : NULL;
            if (clause->name && (!now || !text_equal(now->name, clause->name)))
                return true;
        }
    }
    return false;
}

/* A typed number may have been retyped after its clause moved as a tracked change, so its words do not tell the copy.
 */
static const Numbered *heir_of(const Search *search, const Numbered *old) {
    const Numbered *heir = clause_successor(search->after, old);
    if (heir || old->path)
        return heir;
    EACH (paragraph, &search->after->paragraphs)
        if ((*paragraph)->name && node_map_get(&search->editor->before->by_node, (*paragraph)->node) == old)
            return *paragraph;
    return NULL;
}

/* What labels such as "(b)(ii)" have become; or the whole number, if their clause is now under another. */
static const char *labels_now(Search *search, const Numbered *old, const Numbered *heir, const char *labels) {
    const Numbered *owner = heir;
    for (; *labels && old && owner; labels++)
        if (*labels == '(') {
            old = old->parent;
            owner = owner->parent;
        }
    if (old && owner && clause_successor(search->after, old) == owner && text_starts(heir->path, owner->path))
        return heir->path + strlen(owner->path);
    return text_after_last(heir->path, ' ');
}

/* A reference that wrote "3(e)" as "3.e" goes on doing so. */
static const char *name_as_cited(Context *ctx, const Numbered *old, const Numbered *heir, Slice cited) {
    return slice_is(cited, text_after_last(old->name, ' ')) ? text_after_last(heir->name, ' ')
                                                            : clause_in_steps(ctx, heir);
}

typedef enum Standing { STANDING_UNKNOWN, STANDING_RIGHT, STANDING_STALE } Standing;

/* If the citation was written for the numbers of a survey. `now` is NULL where its clause is gone. */
static Standing standing_of(const char **now, Search *search, const Survey *written_for, const XmlNode *paragraph,
                            const Citation *citation) {
    const char *rest;
    bool is_doubtful;
    const Numbered *old = citation_any_target(&rest, &is_doubtful, written_for, paragraph, citation),
                   *heir = old ? heir_of(search, old) : NULL;
    if (!old)
        return STANDING_UNKNOWN;
    if (!heir || !heir->name || (!heir->path && (citation_names_source(citation) || citation_is_label(citation))))
        *now = NULL;
    else if (citation_names_source(citation))
        *now = source_number(search->editor->ctx, heir);
    else if (citation_is_label(citation))
        *now = text_copy(search->editor->ctx, labels_now(search, old, heir, citation->number));
    else
        *now = text_format(search->editor->ctx, "%s%s",
                           name_as_cited(search->editor->ctx, old, heir, slice_between(citation->number, rest)), rest);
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

/* Whether a clause's title follows the number, as in "Section 2 (Late payment)". */
static bool gives_title(Context *ctx, Slice after, const Numbered *target) {
    enum { SHORTEST = 3 };
    const char *title = target->holder ? "" : text_or(line_text(ctx, target->node), "");
    if (!target->path)
        title += strspn(title, "0123456789.) \t");
    Slice words = slice_trim((Slice){title, strcspn(title, ".:")});
    while (after.size && strchr(" (,:\"", *after.data))
        after = slice_from(after, 1);
    /* In small letters, they may be the sentence's own words. */
    return words.size >= SHORTEST && after.size >= words.size && is_capital(*after.data) &&
           slice_starts_caseless(after, slice_copy(ctx, words)) &&
           (after.size == words.size || !is_letter(after.data[words.size]));
}

/* Whether words such as "above" or "of this Agreement" say that it is this document's, and on which side. */
static bool points_to(Slice after, const Numbered *citing, const Numbered *target) {
    after = slice_trim(after);
    if (slice_starts(after, "above") || slice_starts(after, "below"))
        return citing && (target->place < citing->place) == slice_starts(after, "above");
    return slice_starts(after, "hereof") || slice_starts(after, "of this Agreement") ||
           slice_starts(after, "of this Contract");
}

/* An item of a plain list is not sure to be what a "Section 2" outside that list means, nor is one of several with a
 * number, unless the words after the number say so. */
static bool is_surely_meant(const Search *search, const Survey *survey, const XmlNode *paragraph,
                            const Citation *citation) {
    const DocumentEditor *editor = search->editor;
    const char *rest;
    bool is_doubtful;
    const Numbered *target = citation_any_target(&rest, &is_doubtful, survey, paragraph, citation),
                   *citing = node_map_get(&survey->by_node, paragraph);
    Slice text = buffer_slice(&editor->line.text);
    if (!target || target->has_changes || citation->is_foreign || citation->is_unsure || editor->has_combined ||
        citation_is_title(citation, text))
        return false;
    bool is_of_list = target->path ? citing && citing->path && citing->series == target->series
                                   : target->is_counted && citing && citing->is_counted;
    if (!is_doubtful && (citation_names_source(citation) || target->heading_level || target->has_children ||
                         target->parent || is_of_list || (!target->path && strpbrk(target->name, ".("))))
        return true;
    return citation_names_clause(citation) &&
           (gives_title(survey->memory, slice_from(text, citation->end), target) ||
            (!is_doubtful && points_to(slice_from(text, citation->phrase_end), citing, target)));
}

/* Whether a stale citation that was written for the numbers of a survey would be sure to mislead. */
static bool would_mislead(const Search *search, const Survey *written_for, const XmlNode *paragraph,
                          const Citation *citation, const char *now) {
    const char *rest;
    bool is_doubtful;
    if (!is_surely_meant(search, written_for, paragraph, citation))
        return false;
    if (now)
        return true;
    /* A clause that the call wrote in its place is taken to be meant. */
    const Numbered *usurper = citation_any_target(&rest, &is_doubtful, search->after, paragraph, citation);
    return usurper && !*rest && node_map_get(&written_for->by_node, usurper->node);
}

/* What was inserted with the changes counts them. Older words were written for the numbers from before them, unless
 * someone has corrected those without tracking. */
static Verdict judge_settled(Search *search, XmlNode *paragraph, const Citation *citation) {
    const Pending *pending = search->pending;
    const char *now = NULL, *other = NULL;
    bool is_new = is_inserted(search, citation);
    Standing accepted = standing_of(&now, search, pending->accepted, paragraph, citation),
             rejected = is_new ? STANDING_UNKNOWN : standing_of(&other, search, pending->rejected, paragraph, citation);
    search->has_corrected |= !is_new && !citation->is_foreign && !citation->owner && rejected == STANDING_UNKNOWN &&
                             accepted != STANDING_UNKNOWN;
    if (search->is_probing)
        return (Verdict){0};
    if (rejected == STANDING_STALE)
        return (Verdict){REMEDY_LIST, other, accepted == STANDING_RIGHT ? "it was corrected without tracking" : NULL};
    /* Words that are still a pending insertion may be the next to be rejected. */
    const Passage *line = &search->editor->line;
    if (accepted == STANDING_STALE && rejected == STANDING_UNKNOWN && is_new &&
        !xml_ancestor(line->pieces.items[passage_piece_at(line, citation->end - 1)].node, "w:ins") &&
        would_mislead(search, pending->accepted, paragraph, citation, now))
        return (Verdict){.remedy = REMEDY_REFUSE, .now = now};
    if (accepted == STANDING_STALE && (rejected != STANDING_RIGHT || (now && search->has_corrected)))
        return (Verdict){REMEDY_LIST, now,
                         rejected == STANDING_RIGHT ? "it was written before the rejected change" : NULL};
    return (Verdict){0};
}

/* `old` is what its paragraph cited when the call began. If that had as many citations, each is known by its place. */
static Verdict judge_edited(Search *search, XmlNode *paragraph, const CitationList *citations,
                            const Citation *citation) {
    const Survey *before = search->editor->before;
    const Numbered *known = node_map_get(&before->by_node, paragraph);
    const CitationList *old = node_map_get(&before->citations, known ? known->node : paragraph);
    const char *now = NULL;
    bool is_in_step = old && old->count == citations->count, was_there = false;
    for (size_t index = 0; old && index < old->count; index++)
        was_there |= (!is_in_step || citation == &citations->items[index]) &&
                     text_equal(old->items[index].number, citation->number);
    /* A label's owner may be a field, which has its new number by now. */
    Citation written = *citation;
    if (is_in_step && written.owner)
        written.owner = old->items[citation - citations->items].owner;
    if ((old && !was_there) || is_inserted(search, citation) ||
        standing_of(&now, search, before, paragraph, &written) != STANDING_STALE)
        return (Verdict){0};
    if (was_there && !now && would_mislead(search, before, paragraph, &written, now))
        return (Verdict){.remedy = REMEDY_REFUSE};
    /* Where the call has changed a paragraph's references, it may have meant the new numbers with the others too. */
    bool is_untouched = old ? citations_are_alike(old, citations) : xml_child(paragraph, "w:moveTo") != NULL,
         is_unsettled = old && is_untouched && old->items[citation - citations->items].is_unsettled;
    bool fits = now && (!citation_is_label(citation) || *now == '(');
    if (fits && is_untouched && !is_unsettled && is_surely_meant(search, before, paragraph, &written))
        return (Verdict){.remedy = REMEDY_CORRECT, .now = now};
    return (Verdict){REMEDY_LIST, now, is_unsettled ? "it was written before the pending changes" : NULL};
}

/* Those that fields show stay in the list, since a citation is known by its place in it. */
static int read_citations(void *self, Citing *citing) {
    const Search *search = self;
    DocumentEditor *editor = citing->editor;
    /* A new paragraph is taken to use the new numbers. */
    if (!search->pending && node_map_get(&search->after->by_node, citing->paragraph) &&
        !node_map_get(&editor->before->by_node, citing->paragraph) && !xml_child(citing->paragraph, "w:moveTo"))
        return 0;
    TRY(passage_read(&editor->line, citing->paragraph, 0));
    return citations_scan(&citing->citations, search->after->memory, buffer_slice(&editor->line.text));
}

static Verdict judge(void *self, const Citing *citing, const Citation *citation) {
    Search *search = self;
    const Passage *line = &citing->editor->line;
    if (node_map_get(citing->live, line->pieces.items[passage_piece_at(line, citation->start)].node->parent))
        return (Verdict){0};
    return search->pending ? judge_settled(search, citing->paragraph, citation)
                           : judge_edited(search, citing->paragraph, &citing->citations, citation);
}

static int search_all(Search *search) {
    static const ReferenceKind clauses = {"clause", read_citations, judge};
    return citations_follow(search->editor, search->after, &clauses, search);
}

static bool has_pending_paragraphs(const DocumentEditor *editor) {
    EACH_BELOW (properties, editor->body, "w:pPr") {
        const XmlNode *mark = xml_child(xml_child(properties, "w:rPr"), NULL);
        if (xml_is_any(mark, "w:ins w:del w:moveFrom w:moveTo") || xml_is(properties->parent, "w:pPrChange"))
            return true;
    }
    return false;
}

static int note_unsettled(CitationList *citations, DocumentEditor *editor, const Survey *rejected, XmlNode *paragraph) {
    TRY(passage_read(&editor->line, paragraph, 0));
    CitationList placed = {0};
    TRY(citations_scan(&placed, rejected->memory, buffer_slice(&editor->line.text)));
    for (size_t index = 0; index < citations->count; index++) {
        Citation *citation = &citations->items[index];
        const char *rest;
        bool is_doubtful;
        const Numbered *was = citation_target(&rest, &is_doubtful, rejected, paragraph, citation),
                       *is = citation_target(&rest, &is_doubtful, editor->before, paragraph, citation);
        citation->is_unsettled = was && is && clause_successor(editor->before, was) != is &&
                                 !(index < placed.count && citation_is_pending(&editor->line, &placed.items[index]));
    }
    return 0;
}

int stale_references_note(DocumentEditor *editor) {
    Survey *before = editor->before, *rejected = NULL;
    NodeList paragraphs = {0};
    BUFFER(text, before->memory);
    if (before->by_path.count || before->by_typed_name.count)
        TRY(citing_paragraphs(&paragraphs, before->memory, editor));
    EACH (paragraph, &paragraphs) {
        CitationList found = {0}, *kept;
        text.size = 0;
        line_add_text(&text, *paragraph);
        TRY(citations_scan(&found, before->memory, buffer_slice(&text)));
        if (!found.count)
            continue;
        if (!before->citations.count && has_pending_paragraphs(editor))
            TRY(survey_take_rejected(&rejected, editor));
        if (rejected)
            TRY(note_unsettled(&found, editor, rejected, *paragraph));
        NEED(kept = NEW(before->memory, CitationList));
        *kept = found;
        TRY(node_map_put(before->memory, &before->citations, *paragraph, kept));
    }
    if (rejected)
        context_release(rejected->memory);
    return 0;
}

int stale_references_find(DocumentEditor *editor, Survey *after) {
    return is_renumbered(editor->before, after) ? search_all(&(Search){.editor = editor, .after = after}) : 0;
}

static bool has_pending_words(const DocumentEditor *editor) {
    EACH_BELOW (node, editor->body, NULL)
        if (xml_is(node, "w:ins") || xml_is(node, "w:del") || xml_is(node, "w:moveTo"))
            return true;
    return false;
}

/* Each of the two surveys has the numbers of one side of the changes, so the changes put none of them in doubt. */
static void forget_changes(Survey *survey) {
    EACH (paragraph, &survey->paragraphs)
        for (Numbered *clause = *paragraph; clause; clause = clause->next_item)
            clause->has_changes = false;
}

int stale_references_prepare(DocumentEditor *editor) {
    Survey *accepted;
    bool may_retype = editor->before->by_typed_name.count && has_pending_words(editor),
         is_counted = editor->before->by_path.count || xml_find(editor->body, "w:numPr");
    if (!may_retype && !(is_counted && has_pending_paragraphs(editor)))
        return 0;
    TRY(survey_take(&accepted, editor));
    NEED(editor->pending = NEW(accepted->memory, Pending));
    editor->pending->accepted = accepted;
    TRY((may_retype ? survey_take_rejected_text : survey_take_rejected)(&editor->pending->rejected, editor));
    forget_changes(accepted);
    forget_changes(editor->pending->rejected);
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
