#include "docx/refresh/captions.h"

#include "base/unicode.h"
#include "docx/caption_label.h"
#include "docx/refresh/citations.h"
#include "text/script.h"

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

static const char *plain_digits(Context *ctx, Slice number) {
    BUFFER(digits, ctx);
    while (number.size) {
        int32_t character = utf8_next(&number);
        utf8_add(&digits,
                 character >= WIDE_ZERO && character <= WIDE_ZERO + 9 ? '0' + character - WIDE_ZERO : character);
    }
    return buffer_keep(&digits, ctx);
}

static bool read_label(Caption *caption, Context *ctx, const char *text) {
    CaptionLabel label = caption_label_read(slice_trim(slice_of(text)));
    if (!label.word.size)
        return false;
    caption->word = text_lower(ctx, slice_copy(ctx, label.word));
    caption->number = plain_digits(ctx, label.number);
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
            !text_ends(caption->number, plain_digits(ctx, slice_of(field_result(ctx, field)))))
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

static bool is_east_asian(Slice text) {
    return text.size && text_script(text) >= SCRIPT_CHINESE;
}

static bool starts_with_one_of(Slice text, const char *characters) {
    Slice rest = text;
    return text.size && utf8_next(&rest) >= 0x80 &&
           memmem(characters, strlen(characters), text.data, text.size - rest.size);
}

/* These scripts run words together. So the 表 of "见表2" and "を表2に" is a word, but that of "代表2" or "목표 2" ends
 * another. */
static bool may_end_another_word(Slice before) {
    enum { CHARACTER_BYTES = 3 };
    Slice last = utf8_tail(before, CHARACTER_BYTES), rest = last;
    int32_t character = last.size ? utf8_next(&rest) : ' ';
    if (rest.size || !character_is_of_word(character))
        return slice_is(last, "》") || slice_is(last, "』");
    bool is_kana = character >= 0x3040 && character <= 0x30FF;
    return is_east_asian(last) && !is_kana &&
           !starts_with_one_of(last, "如见見在由从從和与與及或据據于於按照考阅閱是的为為将將对對至到");
}

/* Adds the numbers that `rest` starts with, and leaves in it what follows them. */
static int scan_numbers(CitationList *out, Slice *rest, Context *ctx, Slice text, Citation citation, bool is_plural) {
    static const char *const joints[] = {", and ", ", ", " and ", " or ", " to ", " & ", "–"},
                             *const eastern_joints[] = {"、", "和", "及", "と", "～", "〜", "~"};
    bool is_eastern = is_east_asian(slice_of(citation.word));
    for (Slice next = *rest; caption_number_size(next);) {
        citation.start = text.size - next.size;
        citation.end = citation.phrase_end = citation.start + caption_number_size(next);
        citation.number = plain_digits(ctx, (Slice){next.data, citation.end - citation.start});
        citation.is_wide = strlen(citation.number) != citation.end - citation.start;
        next = *rest = slice_from(text, citation.end);
        /* With a counter it is a quantity, as in "图3张". */
        citation.is_unsure |= is_eastern && starts_with_one_of(*rest, "个個张張幅枚篇名つ개");
        TRY(LIST_ADD(ctx, out, citation));
        if (is_plural)
            next = skip_one_of(*rest, joints, COUNT(joints));
        else if (is_eastern)
            next = skip_one_of(*rest, eastern_joints, COUNT(eastern_joints));
        /* They have no plural to say that the next number is a caption's too. */
        citation.is_unsure |= is_eastern;
    }
    return 0;
}

/* How far to go on from a word that is no caption's. In a script without spaces, one may start within its end. */
static size_t step_over(Slice text, CaptionLabel label) {
    enum { LONGEST_WORD = 24 };
    Slice rest = text;
    utf8_next(&rest);
    if (is_east_asian(label.word))
        return MAX(text.size - rest.size, label.word.size - utf8_tail(label.word, LONGEST_WORD).size);
    return MAX(text.size - rest.size, (size_t)((label.word.size ? label.number : label.rest).data - text.data));
}

static int scan(CitationList *out, const Captions *captions, Slice text) {
    Context *ctx = captions->ctx;
    for (Slice rest = text; rest.size;) {
        Citation citation = {.phrase_start = text.size - rest.size};
        Slice before = {text.data, citation.phrase_start};
        bool is_plural;
        size_t first = out->count;
        CaptionLabel label = caption_label_read(rest);
        const char *word = label.word.size ? text_lower(ctx, slice_copy(ctx, label.word)) : NULL;
        citation.word = caption_word(&is_plural, captions, word, word && label.word.data[label.word.size] == '.');
        if (!citation.word) {
            rest = slice_from(rest, step_over(rest, label));
            continue;
        }
        citation.is_unsure = is_east_asian(label.word) && may_end_another_word(before);
        rest = slice_from(text, (size_t)(label.number.data - text.data));
        TRY(scan_numbers(out, &rest, ctx, text, citation, is_plural));
        for (; first < out->count; first++)
            out->items[first].is_foreign = names_another(rest) || ends_with_a_source(before);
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
    citations_drop_live(out, live, line);
    return 0;
}

/* Only spaces and breaks may come before a caption's label. */
static bool starts_caption(Citation citation, Slice text) {
    /* These scripts have no small letter to show that a sentence goes on, but it has a particle or a full stop. */
    Slice after = slice_from(text, citation.end), whole = slice_trim(text);
    if (is_east_asian((Slice){text.data, citation.phrase_start}) ||
        (is_east_asian(slice_of(citation.word)) && (slice_contains(after, "。") || slice_is(utf8_tail(whole, 1), ".") ||
                                                    starts_with_one_of(after, "にはをのと所中은는에의을를과와"))))
        return false;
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
    if (citation->is_unsure)
        return "it may name no caption";
    if (citation->is_wide)
        return "a field would not show its full-width digits";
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
                Json *entry = json_new_object(editor->ctx);
                json_add_string(editor->ctx, entry, "text",
                                citation_phrase(editor->ctx, citation, editor->line.text.data));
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

/* The captions that references were written for, and those that there are now. */
typedef struct Renumbering {
    const Captions *earlier, *now;
} Renumbering;

static bool is_sure(const Citation *citation, const Caption *old) {
    return !citation->is_foreign && !citation->is_unsure && !old->is_doubtful;
}

static Verdict listed(const Citation *citation, const Caption *old, const Caption *heir, const char *unless) {
    if (old->is_doubtful)
        unless = "it names another caption of that number";
    else if (citation->is_unsure)
        unless = "it names no caption";
    return (Verdict){REMEDY_LIST, heir ? heir->number : NULL, unless};
}

/* Whether a caption that was there before has come to have the number of one that is gone. */
static bool is_usurped(const Renumbering *captions, const Caption *old) {
    const Caption *usurper = map_get(&captions->now->by_label, label_key(captions->now->ctx, old->word, old->number));
    return usurper && node_map_get(&captions->earlier->by_node, usurper->paragraph);
}

static int read_edited(void *self, Citing *citing) {
    const Renumbering *captions = self;
    if (!node_map_get(&captions->earlier->cited, citing->paragraph) && !xml_child(citing->paragraph, "w:moveTo"))
        return 0;
    return typed_in(&citing->citations, citing->editor, citing->live, citing->paragraph);
}

static Verdict judge_edited(void *self, const Citing *citing, const Citation *citation) {
    const Renumbering *captions = self;
    const CitationList *known = node_map_get(&captions->earlier->lists, citing->paragraph);
    const Caption *old = named_before(captions->earlier, citing->paragraph, citation),
                  *heir = old ? successor(captions->now, old) : NULL;
    if (!old || (heir && text_equal(heir->number, old->number)))
        return (Verdict){0};
    if (!heir && is_sure(citation, old) && is_usurped(captions, old))
        return (Verdict){.remedy = REMEDY_REFUSE};
    if (!heir)
        return listed(citation, old, NULL, NULL);
    if (known && !citations_are_alike(known, &citing->citations))
        return listed(citation, old, heir, "this edit wrote it for the new numbers");
    if (known && known->items[citation - citing->citations.items].is_unsettled)
        return listed(citation, old, heir, "it was written before the pending changes");
    if (!is_sure(citation, old) || citing->editor->has_combined)
        return listed(citation, old, heir, NULL);
    return (Verdict){.remedy = REMEDY_CORRECT, .now = heir->number};
}

int caption_references_check(DocumentEditor *editor, const Survey *after) {
    static const ReferenceKind edited = {"caption", read_edited, judge_edited};
    Captions *now;
    if (!editor->before->captions->cited.count)
        return 0;
    TRY(captions_read(&now, after));
    return citations_follow(editor, after, &edited, &(Renumbering){editor->before->captions, now});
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

static int read_settled(void *self, Citing *citing) {
    (void)self;
    return typed_in(&citing->citations, citing->editor, citing->live, citing->paragraph);
}

/* What was inserted with the changes counts them. Older words were written for the numbers from before them. */
static Verdict judge_settled(void *self, const Citing *citing, const Citation *citation) {
    const Renumbering *captions = self;
    const Captions *earlier = captions->earlier, *now = captions->now;
    const Passage *line = &citing->editor->line;
    const char *label = label_key(now->ctx, citation->word, citation->number);
    const XmlNode *text = line->pieces.items[passage_piece_at(line, citation->end - 1)].node;
    bool is_new = node_map_get(&earlier->inserted, text);
    const Caption *old = map_get(is_new ? &earlier->accepted : &earlier->rejected, label),
                  *heir = old ? successor(now, old) : NULL;
    if (!old || (heir && text_equal(heir->number, old->number)) || starts_caption(*citation, buffer_slice(&line->text)))
        return (Verdict){0};
    /* Words that are still a pending insertion may be the next to be rejected. */
    if (is_new && !xml_ancestor(text, "w:ins") && is_sure(citation, old) && (heir || is_usurped(captions, old)))
        return (Verdict){.remedy = REMEDY_REFUSE, .now = heir ? heir->number : NULL};
    return listed(citation, old, heir, is_new ? NULL : "it was corrected without tracking");
}

int caption_references_settle(DocumentEditor *editor, const Survey *earlier) {
    static const ReferenceKind settled = {"caption", read_settled, judge_settled};
    if (!earlier->captions->accepted.count)
        return 0;
    return citations_follow(editor, editor->before, &settled,
                            &(Renumbering){earlier->captions, editor->before->captions});
}
