#include "docx/refresh/captions.h"

#include "base/unicode.h"
#include "docx/caption_label.h"
#include "docx/refresh/citations.h"

typedef struct Caption {
    XmlNode *paragraph;
    const Field *first, *counter; /* The paragraph's first field, which may show the chapter, and its SEQ. */
    const char *word, *number, *title;
    const char *bookmark;
    bool is_doubtful; /* Another caption, counted or typed, has its label. */
} Caption;

struct Captions {
    Context *ctx;
    Map words;                     /* "figure", in lower case. */
    Map by_label, by_node, titled; /* Each a Caption: by "figure 5", by its paragraph, and by its word and title. */
    Map cited;                     /* By a paragraph: a Map of the labels that are typed in it. */
    Map lists;                     /* By a paragraph: its CitationList. */
    /* While changes are settled: each Caption by its label with all of them accepted and rejected, and the inserted
     * w:t. */
    Map accepted, rejected, inserted;
};

static const char *label_key(Context *ctx, const char *word, const char *number) {
    return text_format(ctx, "%s %s", word, number);
}

static bool read_label(Caption *caption, Context *ctx, const char *text) {
    CaptionLabel label = caption_label_read(slice_trim(slice_of(text)));
    if (!label.word.size)
        return false;
    caption->word = text_lower(ctx, slice_copy(ctx, label.word));
    caption->number = slice_copy(ctx, label.number);
    caption->title = slice_copy(ctx, label.rest);
    return true;
}

static int captions_read(Captions **out, const Survey *survey) {
    Context *ctx = survey->memory;
    Captions *captions = *out = NEW(ctx, Captions);
    const Field *first = NULL;
    NEED(captions);
    captions->ctx = ctx;
    EACH (field, &survey->fields) {
        XmlNode *paragraph = xml_ancestor(field->begin, "w:p");
        if (!first || xml_ancestor(first->begin, "w:p") != paragraph)
            first = field;
        if (!field_is(field, "SEQ") || !node_map_get(&survey->by_node, paragraph) ||
            node_map_get(&captions->by_node, paragraph))
            continue;
        Caption *caption = NEW(ctx, Caption);
        NEED(caption);
        *caption = (Caption){.paragraph = paragraph, .first = first, .counter = field};
        if (!read_label(caption, ctx, line_text(ctx, paragraph)) ||
            !text_ends(caption->number, field_result(ctx, field)))
            continue;
        const char *label = label_key(ctx, caption->word, caption->number);
        caption->is_doubtful = map_get(&captions->by_label, label) != NULL;
        TRY(map_put(ctx, &captions->words, caption->word, caption->word));
        TRY(map_put(ctx, &captions->by_label, label, caption));
        TRY(map_put(ctx, &captions->titled, label_key(ctx, caption->word, caption->title), caption));
        TRY(node_map_put(ctx, &captions->by_node, paragraph, caption));
    }
    return 0;
}

/* The captions' word that is the short or the full form of another. Without its stop, "Tab 2" is a part of a binder. */
static const char *other_form(const Captions *captions, Slice word, bool has_stop) {
    static const char *const forms[][2] = {
        {"fig", "figure"},   {"fig", "figura"},    {"fig", "figur"},      {"fig", "figuur"},  {"tab", "table"},
        {"tbl", "table"},    {"tab", "tabelle"},   {"tab", "tableau"},    {"tab", "tabla"},   {"tab", "tabella"},
        {"tab", "tabela"},   {"tab", "tabel"},     {"tab", "tabell"},     {"tab", "tabulka"}, {"eq", "equation"},
        {"eqn", "equation"}, {"abb", "abbildung"}, {"afb", "afbeelding"}, {"rys", "rysunek"}, {"obr", "obrázek"},
        {"рис", "рисунок"},  {"табл", "таблица"}};
    const char *found = NULL;
    for (size_t row = 0; row < COUNT(forms) && !found; row++) {
        if (slice_is(word, forms[row][0]) && (has_stop || !slice_is(word, "tab")))
            found = map_get(&captions->words, forms[row][1]);
        else if (slice_is(word, forms[row][1]))
            found = map_get(&captions->words, forms[row][0]);
    }
    return found;
}

/* The captions' word that one in a reference stands for, as "figs" does for "figure". */
static const char *caption_word(bool *is_plural, const Captions *captions, const char *word, bool has_stop) {
    const char *found = word ? map_get(&captions->words, word) : NULL;
    *is_plural = word && !found && text_ends(word, "s") && !text_equal(word, "rys");
    if (!word || found)
        return found;
    Slice stem = {word, strlen(word) - *is_plural};
    return text_or(map_find(&captions->words, stem), other_form(captions, stem, has_stop));
}

static int scan(CitationList *out, const Captions *captions, Slice text) {
    static const char *const joints[] = {", and ", ", ", " and ", " or ", " to ", " & ", "–"};
    for (Slice rest = text; rest.size;) {
        Citation citation = {.phrase_start = text.size - rest.size};
        bool is_plural;
        size_t first = out->count;
        CaptionLabel label = caption_label_read(rest);
        const char *word = label.word.size ? text_lower(captions->ctx, slice_copy(captions->ctx, label.word)) : NULL;
        citation.word = caption_word(&is_plural, captions, word, word && label.word.data[label.word.size] == '.');
        rest = word ? slice_from(text, (size_t)(label.number.data - text.data)) : label.rest;
        for (Slice next = rest; citation.word && caption_number_size(next);) {
            citation.start = text.size - next.size;
            citation.end = citation.phrase_end = citation.start + caption_number_size(next);
            citation.number = slice_copy(captions->ctx, (Slice){next.data, caption_number_size(next)});
            TRY(LIST_ADD(captions->ctx, out, citation));
            rest = slice_from(text, citation.end);
            next = is_plural ? skip_one_of(rest, joints, COUNT(joints)) : rest;
        }
        for (; first < out->count; first++)
            out->items[first].is_foreign =
                names_another(rest) || ends_with_a_source((Slice){text.data, citation.phrase_start});
        if (text.size - rest.size == citation.phrase_start)
            utf8_next(&rest);
    }
    return 0;
}

/* Reads a paragraph into `editor->line`, and gives the references in it that no field shows. */
static int typed_in(CitationList *out, DocumentEditor *editor, const Map *live, XmlNode *paragraph) {
    const Passage *line = &editor->line;
    *out = (CitationList){0};
    if (xml_ancestor(paragraph, "mc:Fallback"))
        return 0;
    TRY(passage_read(&editor->line, paragraph, 0));
    TRY(scan(out, editor->before->captions, buffer_slice(&line->text)));
    for (size_t index = out->count; index--;)
        if (node_map_get(live, line->pieces.items[passage_piece_at(line, out->items[index].end - 1)].node->parent))
            LIST_REMOVE(out, index);
    return 0;
}

/* Only spaces and breaks may come before a caption's label. */
static bool starts_caption(Citation citation, Slice text) {
    for (size_t at = 0; at < citation.phrase_start; at++)
        if (is_letter(text.data[at]) || is_digit(text.data[at]))
            return false;
    citation.phrase_start = 0;
    return citation_is_title(&citation, text);
}

static const char *rejected_text(Context *ctx, const XmlNode *paragraph) {
    BUFFER(text, ctx);
    EACH_BELOW (node, paragraph, NULL) {
        if (xml_ancestor(node, "w:ins") || xml_ancestor(node, "w:moveTo") || xml_ancestor(node, "w:p") != paragraph)
            continue;
        if (xml_is_any(node, "w:t w:delText"))
            buffer_add(&text, xml_text(node));
        else if (xml_is(node, "w:noBreakHyphen"))
            buffer_add(&text, "‑");
    }
    return buffer_keep(&text, ctx);
}

/* Whether a caption had another number before the pending changes. A caption that they added had none. */
static bool has_pending_number(Context *ctx, const Caption *caption) {
    Caption earlier = {0};
    return !read_label(&earlier, ctx, rejected_text(ctx, caption->paragraph)) ||
           !text_equal(earlier.number, caption->number);
}

static int note_paragraph(DocumentEditor *editor, const Map *live, XmlNode *paragraph) {
    Captions *captions = editor->before->captions;
    Context *ctx = captions->ctx;
    CitationList citations;
    TRY(typed_in(&citations, editor, live, paragraph));
    if (!citations.count)
        return 0;
    Map *labels = NEW(ctx, Map);
    CitationList *kept = NEW(ctx, CitationList);
    NEED(labels && kept);
    *kept = citations;
    TRY(node_map_put(ctx, &captions->lists, paragraph, kept));
    EACH (citation, &citations) {
        const char *label = label_key(ctx, citation->word, citation->number);
        Caption *caption = map_get(&captions->by_label, label);
        if (caption && starts_caption(*citation, buffer_slice(&editor->line.text)))
            caption->is_doubtful = true;
        else if (caption)
            TRY(map_put(ctx, labels, label, caption));
        citation->is_unsettled =
            caption && has_pending_number(ctx, caption) && !citation_is_pending(&editor->line, citation);
    }
    return node_map_put(ctx, &captions->cited, paragraph, labels);
}

int caption_references_note(DocumentEditor *editor) {
    Survey *before = editor->before;
    NodeList paragraphs = {0};
    Map live = {0};
    TRY(captions_read(&before->captions, before));
    if (!before->captions->words.count)
        return 0;
    TRY(live_runs(&live, before->memory, before));
    TRY(citing_paragraphs(&paragraphs, before->memory, editor));
    EACH (paragraph, &paragraphs)
        TRY(note_paragraph(editor, &live, *paragraph));
    return 0;
}

/* The caption that a reference named when the edit began. NULL for one that the edit itself wrote. A paragraph that
 * moves as a tracked change is a copy, so all of its references count. */
static const Caption *named_before(const Captions *before, const XmlNode *paragraph, const Citation *citation) {
    const Map *labels = node_map_get(&before->cited, paragraph);
    if (!labels && xml_child(paragraph, "w:moveTo"))
        labels = &before->by_label;
    return labels ? map_get(labels, label_key(before->ctx, citation->word, citation->number)) : NULL;
}

static Caption *successor(const Captions *now, const Caption *old) {
    Caption *same = node_map_get(&now->by_node, old->paragraph);
    return same || !*old->title ? same : map_get(&now->titled, label_key(now->ctx, old->word, old->title));
}

static Json *describe(DocumentEditor *editor, const Citation *citation) {
    const char *text = editor->line.text.data;
    Json *entry = json_new_object(editor->ctx);
    json_add_string(editor->ctx, entry, "text",
                    slice_copy(editor->ctx, slice_between(text + citation->phrase_start, text + citation->end)));
    return entry;
}

/* The run of a field's mark, or a simple field itself. */
static XmlNode *run_of_mark(DocumentEditor *editor, XmlNode *mark) {
    return xml_is(mark, "w:fldChar") ? run_isolate(editor, mark) : mark;
}

/* Only the number becomes a field, so that "Figs" stays as it is. So does a chapter's number that the caption
 * has typed. */
static int link_number(DocumentEditor *editor, Caption *caption, const Citation *citation) {
    Context *ctx = editor->ctx;
    size_t counted = strlen(field_result(ctx, caption->counter));
    bool has_chapter = counted < strlen(caption->number) && field_is(caption->first, "STYLEREF");
    NodeList runs;
    TRY(line_isolate(&runs, editor, &editor->line,
                     has_chapter ? citation->start : MAX(citation->start, citation->end - counted), citation->end));
    NEED(runs.count);
    if (!caption->bookmark) {
        XmlNode *first = run_of_mark(editor, (has_chapter ? caption->first : caption->counter)->begin);
        caption->bookmark = bookmark_new_name(editor, "_Ref");
        TRY(bookmark_add(editor, caption->bookmark, first, run_of_mark(editor, caption->counter->end)));
    }
    field_put_around(editor, &runs, text_format(ctx, "REF %s \\h \\* MERGEFORMAT", caption->bookmark));
    return 0;
}

static const char *why_left(const Caption *old, const Caption *heir, const Citation *citation, const Json *op) {
    if (citation->is_foreign && !json_boolean(op, "all", false))
        return "it may name another document";
    if (old->is_doubtful)
        return "several captions are numbered so";
    return heir ? NULL : "its caption is gone";
}

int caption_references_link(size_t *count, DocumentEditor *editor, const NodeList *paragraphs, const Json *op,
                            Json *change) {
    Survey *survey;
    Captions *now;
    Map live = {0};
    if (!editor->before->captions->cited.count)
        return 0;
    TRY(survey_take(&survey, editor));
    TRY(captions_read(&now, survey));
    TRY(live_runs(&live, survey->memory, survey));
    EACH (paragraph, paragraphs) {
        CitationList citations;
        TRY(typed_in(&citations, editor, &live, *paragraph));
        EACH (citation, &citations) {
            const Caption *old = named_before(editor->before->captions, *paragraph, citation);
            Caption *heir = old ? successor(now, old) : NULL;
            const char *why = old ? why_left(old, heir, citation, op) : NULL;
            if (why) {
                Json *entry = describe(editor, citation);
                json_add_string(editor->ctx, entry, "why", why);
                json_add(json_array_at(editor->ctx, change, "left"), NULL, entry);
                TRY(editor_mention(editor, entry, *paragraph));
            } else if (heir) {
                TRY(link_number(editor, heir, citation));
                ++*count;
            }
        }
    }
    context_release(survey->memory);
    return 0;
}

static int report(DocumentEditor *editor, XmlNode *paragraph, const Citation *citation, const Caption *old,
                  const Caption *heir, const char *unless) {
    Context *ctx = editor->ctx;
    Json *entry = describe(editor, citation);
    json_add_string(ctx, entry, "was", text_copy(ctx, old->number));
    json_add(entry, "now", heir ? json_new_string(ctx, text_copy(ctx, heir->number)) : json_new_null(ctx));
    if (old->is_doubtful)
        unless = "it names another caption of that number";
    json_add_string(ctx, entry, "unless", citation->is_foreign ? "it names another document" : unless);
    context_warn(ctx, "stale_reference",
                 "Typed references name captions that this edit renumbered or removed. See stale_references.");
    return LIST_ADD(ctx, &editor->stale_references, (Mention){entry, paragraph});
}

static int refuse_if_sure(DocumentEditor *editor, const Captions *before, const Captions *now, const Citation *citation,
                          const Caption *old) {
    Context *ctx = editor->ctx;
    const Caption *heir = successor(now, old);
    Json *entry = describe(editor, citation);
    if (heir && !citation->is_foreign && !old->is_doubtful)
        return FAIL(ctx, QUIRE_REFUSED, "Settle the change of that number as you do the change of the captions.",
                    "the caption that the typed \"%s\" names would become number %s", json_string(entry, "text", ""),
                    heir->number);
    const Caption *usurper = heir ? NULL : map_get(&now->by_label, label_key(ctx, old->word, old->number));
    if (usurper && node_map_get(&before->by_node, usurper->paragraph) && !citation->is_foreign && !old->is_doubtful)
        return FAIL(ctx, QUIRE_REFUSED, "Reword or delete that mention in the same call.",
                    "the caption that the typed \"%s\" names would be gone, and another would have its number",
                    json_string(entry, "text", ""));
    return 0;
}

static int judge(Corrections *corrections, DocumentEditor *editor, const Captions *now, const CitationList *citations,
                 const Citation *citation) {
    XmlNode *paragraph = corrections->paragraph;
    const CitationList *known = node_map_get(&editor->before->captions->lists, paragraph);
    const Caption *old = named_before(editor->before->captions, paragraph, citation),
                  *heir = old ? successor(now, old) : NULL;
    if (!old || (heir && text_equal(heir->number, old->number)))
        return 0;
    if (!heir) {
        TRY(refuse_if_sure(editor, editor->before->captions, now, citation, old));
        return report(editor, paragraph, citation, old, NULL, NULL);
    }
    if (known && !citations_are_alike(known, citations))
        return report(editor, paragraph, citation, old, heir, "this edit wrote it for the new numbers");
    if (known && known->items[citation - citations->items].is_unsettled)
        return report(editor, paragraph, citation, old, heir, "it was written before the pending changes");
    if (citation->is_foreign || old->is_doubtful || editor->has_combined)
        return report(editor, paragraph, citation, old, heir, NULL);
    return corrections_add(corrections, editor, citation, heir->number);
}

int caption_references_check(DocumentEditor *editor, const Survey *after) {
    const Captions *before = editor->before->captions;
    NodeList paragraphs = {0};
    Captions *now;
    Map live = {0};
    if (!before->cited.count)
        return 0;
    TRY(captions_read(&now, after));
    TRY(live_runs(&live, after->memory, after));
    TRY(citing_paragraphs(&paragraphs, after->memory, editor));
    EACH (paragraph, &paragraphs) {
        CitationList citations = {0};
        if (node_map_get(&before->cited, *paragraph) || xml_child(*paragraph, "w:moveTo"))
            TRY(typed_in(&citations, editor, &live, *paragraph));
        Corrections corrections = {.paragraph = *paragraph};
        EACH (citation, &citations)
            TRY(judge(&corrections, editor, now, &citations, citation));
        TRY(corrections_write(&corrections, editor));
    }
    return 0;
}

static int note_rejected(Captions *captions, XmlNode *paragraph) {
    Context *ctx = captions->ctx;
    Caption *caption = NEW(ctx, Caption);
    NEED(caption);
    caption->paragraph = paragraph;
    if (!read_label(caption, ctx, rejected_text(ctx, paragraph)))
        return 0;
    const char *label = label_key(ctx, caption->word, caption->number);
    const Caption *twin = map_get(&captions->rejected, label);
    caption->is_doubtful = twin && twin->paragraph != paragraph;
    return map_put(ctx, &captions->rejected, label, caption);
}

int caption_references_prepare(DocumentEditor *editor) {
    Captions *captions = editor->before->captions, *accepted;
    Survey *survey;
    if (!editor->has_fields)
        return 0;
    TRY(survey_take(&survey, editor));
    TRY(captions_read(&accepted, survey));
    EACH (paragraph, &survey->paragraphs) {
        const Caption *found = node_map_get(&accepted->by_node, (*paragraph)->node);
        if (!found)
            continue;
        Caption *kept = NEW(captions->ctx, Caption);
        NEED(kept);
        *kept = (Caption){.paragraph = found->paragraph, .is_doubtful = found->is_doubtful};
        read_label(kept, captions->ctx, line_text(captions->ctx, kept->paragraph));
        TRY(map_put(captions->ctx, &captions->accepted, label_key(captions->ctx, kept->word, kept->number), kept));
    }
    context_release(survey->memory);
    EACH_BELOW (node, captions->accepted.count ? editor->body : NULL, NULL) {
        const char *instruction =
            xml_is_any(node, "w:instrText w:delInstrText") ? xml_text(node) : xml_get(node, "w:instr");
        if (instruction && slice_starts(slice_trim(slice_of(instruction)), "SEQ") && !xml_ancestor(node, "mc:Fallback"))
            TRY(note_rejected(captions, xml_ancestor(node, "w:p")));
        else if (xml_is(node, "w:t") && xml_ancestor(node, "w:ins"))
            TRY(node_map_put(captions->ctx, &captions->inserted, node, node));
    }
    return 0;
}

/* What was inserted with the changes counts them. Older words were written for the numbers from before them. */
static int judge_settled(DocumentEditor *editor, const Captions *earlier, XmlNode *paragraph,
                         const Citation *citation) {
    const Captions *now = editor->before->captions;
    const Passage *line = &editor->line;
    const char *label = label_key(now->ctx, citation->word, citation->number);
    const XmlNode *text = line->pieces.items[passage_piece_at(line, citation->end - 1)].node;
    bool is_new = node_map_get(&earlier->inserted, text);
    const Caption *old = map_get(is_new ? &earlier->accepted : &earlier->rejected, label),
                  *heir = old ? successor(now, old) : NULL;
    if (!old || (heir && text_equal(heir->number, old->number)) || starts_caption(*citation, buffer_slice(&line->text)))
        return 0;
    /* Words that are still a pending insertion may be the next to be rejected. */
    if (is_new && !xml_ancestor(text, "w:ins"))
        TRY(refuse_if_sure(editor, earlier, now, citation, old));
    return report(editor, paragraph, citation, old, heir, is_new ? NULL : "it was corrected without tracking");
}

int caption_references_settle(DocumentEditor *editor, const Survey *earlier) {
    Survey *now = editor->before;
    NodeList paragraphs = {0};
    Map live = {0};
    if (!earlier->captions->accepted.count)
        return 0;
    TRY(live_runs(&live, now->memory, now));
    TRY(citing_paragraphs(&paragraphs, now->memory, editor));
    EACH (paragraph, &paragraphs) {
        CitationList citations;
        TRY(typed_in(&citations, editor, &live, *paragraph));
        EACH (citation, &citations)
            TRY(judge_settled(editor, earlier->captions, *paragraph, citation));
    }
    return 0;
}
