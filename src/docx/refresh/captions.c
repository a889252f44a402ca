#include "docx/refresh/captions.h"

#include "base/unicode.h"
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
};

static size_t word_size(Slice text) {
    size_t size = 0;
    for (Slice rest = text; rest.size && !is_digit(*rest.data) && character_is_of_word(utf8_next(&rest));)
        size = text.size - rest.size;
    return size;
}

static Slice skip_one_of(Slice text, const char *const *starts, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (slice_starts(text, starts[index]))
            return slice_from(text, strlen(starts[index]));
    return text;
}

/* "5", "2.1" or "2-1". */
static size_t number_size(Slice text) {
    static const char *const separators[] = {".", "-", "‑"};
    size_t size = 0;
    for (Slice rest = text; rest.size && is_digit(*rest.data);) {
        rest = slice_from(rest, 1);
        size = text.size - rest.size;
        rest = skip_one_of(rest, separators, COUNT(separators));
    }
    return size;
}

/* Takes a word in lower case, with what parts it from a number. */
static const char *take_word(Context *ctx, Slice *text) {
    static const char *const gaps[] = {". ", ".\u00A0", " ", "\u00A0"};
    Slice word = {text->data, word_size(*text)};
    *text = slice_from(*text, word.size);
    if (word.size)
        *text = skip_one_of(*text, gaps, COUNT(gaps));
    return word.size && number_size(*text) ? text_lower(ctx, slice_copy(ctx, word)) : NULL;
}

static const char *label_key(Context *ctx, const char *word, const char *number) {
    return text_format(ctx, "%s %s", word, number);
}

static bool read_label(Caption *caption, Context *ctx) {
    Slice text = slice_trim(slice_of(line_text(ctx, caption->paragraph)));
    caption->word = take_word(ctx, &text);
    if (!caption->word)
        return false;
    caption->number = slice_copy(ctx, (Slice){text.data, number_size(text)});
    caption->title = slice_copy(ctx, slice_from(text, number_size(text)));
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
        if (!read_label(caption, ctx) || !text_ends(caption->number, field_result(ctx, field)))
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

/* The captions' word that one in a reference stands for, as "figs" does for "figure". */
static const char *caption_word(bool *is_plural, const Captions *captions, const char *word) {
    const char *found = word ? map_get(&captions->words, word) : NULL;
    *is_plural = word && !found && text_ends(word, "s");
    if (!word || found)
        return found;
    Slice stem = {word, strlen(word) - *is_plural};
    found = map_find(&captions->words, stem);
    return found || !slice_is(stem, "fig") ? found : map_get(&captions->words, "figure");
}

/* "of the 2010 survey" or "in Smith", but not "of this report". */
static bool names_another(Slice rest) {
    return (slice_starts(rest, " of ") && !slice_starts(rest, " of this ")) ||
           (slice_starts(rest, " in ") && rest.size > 4 && rest.data[4] >= 'A' && rest.data[4] <= 'Z');
}

static int scan(CitationList *out, const Captions *captions, Slice text) {
    static const char *const joints[] = {", and ", ", ", " and ", " or ", " to ", " & ", "–"};
    for (Slice rest = text; rest.size;) {
        Citation citation = {.phrase_start = text.size - rest.size};
        bool is_plural;
        size_t first = out->count;
        citation.word = caption_word(&is_plural, captions, take_word(captions->ctx, &rest));
        for (Slice next = rest; citation.word && number_size(next);) {
            citation.start = text.size - next.size;
            citation.end = citation.phrase_end = citation.start + number_size(next);
            citation.number = slice_copy(captions->ctx, (Slice){next.data, number_size(next)});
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
static bool is_typed_caption(Citation citation, Slice text) {
    for (size_t at = 0; at < citation.phrase_start; at++)
        if (is_letter(text.data[at]) || is_digit(text.data[at]))
            return false;
    citation.phrase_start = 0;
    return citation_is_title(&citation, text);
}

static int note_paragraph(DocumentEditor *editor, const Map *live, XmlNode *paragraph) {
    Captions *captions = editor->before->captions;
    Context *ctx = captions->ctx;
    CitationList citations;
    TRY(typed_in(&citations, editor, live, paragraph));
    if (!citations.count)
        return 0;
    Map *labels = NEW(ctx, Map);
    NEED(labels);
    EACH (citation, &citations) {
        const char *label = label_key(ctx, citation->word, citation->number);
        Caption *caption = map_get(&captions->by_label, label);
        if (caption && is_typed_caption(*citation, buffer_slice(&editor->line.text)))
            caption->is_doubtful = true;
        else if (caption)
            TRY(map_put(ctx, labels, label, caption));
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
    editor->has_linked_references = true;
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

static int judge(DocumentEditor *editor, const Captions *now, XmlNode *paragraph, const Citation *citation) {
    Context *ctx = editor->ctx;
    const Caption *old = named_before(editor->before->captions, paragraph, citation),
                  *heir = old ? successor(now, old) : NULL;
    if (!old || (heir && text_equal(heir->number, old->number)))
        return 0;
    Json *entry = describe(editor, citation);
    if (heir && !citation->is_foreign && !old->is_doubtful && !editor->has_linked_references)
        return FAIL(ctx, QUIRE_REFUSED,
                    "Put {\"op\": \"link_references\"} first, and such references follow their captions. With in, it "
                    "links only some, and the others are listed.",
                    "the caption that the typed \"%s\" names would become number %s", json_string(entry, "text", ""),
                    heir->number);
    const Caption *usurper = heir ? NULL : map_get(&now->by_label, label_key(ctx, old->word, old->number));
    if (usurper && node_map_get(&editor->before->captions->by_node, usurper->paragraph) && !citation->is_foreign &&
        !old->is_doubtful)
        return FAIL(ctx, QUIRE_REFUSED, "Reword or delete that mention in the same call.",
                    "the caption that the typed \"%s\" names would be gone, and another would have its number",
                    json_string(entry, "text", ""));
    json_add_string(ctx, entry, "was", text_copy(ctx, old->number));
    json_add(entry, "now", heir ? json_new_string(ctx, text_copy(ctx, heir->number)) : json_new_null(ctx));
    if (citation->is_foreign || old->is_doubtful)
        json_add_string(ctx, entry, "unless",
                        citation->is_foreign ? "it names another document" : "it names another caption of that number");
    context_warn(ctx, "stale_reference",
                 "Typed references name captions that this edit renumbered or removed. See stale_references.");
    return LIST_ADD(ctx, &editor->stale_references, (Mention){entry, paragraph});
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
        EACH (citation, &citations)
            TRY(judge(editor, now, *paragraph, citation));
    }
    return 0;
}
