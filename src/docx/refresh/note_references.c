/* Typed references to footnotes and endnotes: "see footnote 3", "supra note 12", "notes 4 and 5 above". */
#include "base/unicode.h"
#include "docx/caption_label.h"
#include "docx/refresh/citations.h"

typedef struct Note {
    const char *word, *number; /* "footnote" and "3". */
    const char *key;           /* Its word and its id, which holds until the edit ends. */
    const char *text;
    bool is_moved;    /* Its mark is at the new end of a tracked move. */
    bool is_doubtful; /* Another has its number. */
} Note;

struct Notes {
    Map by_label, by_key,
        by_text;       /* Each a Note: by "footnote 3" and by "note 3", by its key, and if new by its text. */
    Map cited;         /* A CitationList, by its paragraph. */
    Map cited_by_text; /* The same by the paragraph's words, for one that is moved with tracking. */
    bool has_pending;  /* A tracked change adds or removes one. */
};

static int add_label(Notes *notes, Context *ctx, const char *word, Note *note) {
    const char *label = text_format(ctx, "%s %s", word, note->number);
    Note *twin = map_get(&notes->by_label, label);
    if (!twin)
        return map_put(ctx, &notes->by_label, label, note);
    twin->is_doubtful = true;
    return 0;
}

static int read_notes(Notes *notes, DocumentEditor *editor, Survey *survey) {
    Context *ctx = survey->memory;
    TRY(survey_number_notes(survey, editor));
    EACH_BELOW (reference, editor->body, NULL) {
        if (!xml_is_any(reference, "w:footnoteReference w:endnoteReference") || xml_ancestor(reference, "mc:Fallback"))
            continue;
        notes->has_pending |= xml_is_any(reference->parent->parent, "w:ins w:del w:moveTo w:moveFrom");
        XmlNode *content;
        Note *note = NEW(ctx, Note);
        NEED(note);
        if (!(note->number = node_map_get(&survey->note_numbers, reference)))
            continue;
        TRY(editor_note(&content, editor, reference));
        note->word = xml_is(reference, "w:footnoteReference") ? "footnote" : "endnote";
        note->key = text_format(ctx, "%s %s", note->word, text_or(xml_get(reference, "w:id"), ""));
        note->is_moved = xml_ancestor(reference, "w:moveTo");
        note->text = content ? line_text(ctx, content) : "";
        TRY(add_label(notes, ctx, note->word, note));
        TRY(add_label(notes, ctx, "note", note));
        TRY(map_put(ctx, &notes->by_key, note->key, note));
        /* A tracked move gives its notes new ids, so such a note is known by its words. */
        if (!map_get(&editor->before->notes->by_key, note->key) && !map_get(&notes->by_text, note->text))
            TRY(map_put(ctx, &notes->by_text, note->text, note));
    }
    return 0;
}

static Slice without_spaces(Slice text) {
    static const char *const spaces[] = {" ", "\u00A0", "\u202F"};
    for (size_t size = 0; size != text.size;) {
        size = text.size;
        text = skip_one_of(text, spaces, COUNT(spaces));
    }
    return text;
}

static Slice first_word(Slice text) {
    size_t size = 0;
    while (size < text.size && is_letter(text.data[size]))
        size++;
    return (Slice){text.data, size};
}

static size_t whole_number_size(Slice text) {
    size_t size = 0;
    while (size < text.size && is_digit(text.data[size]))
        size++;
    bool goes_on =
        size < text.size && (is_letter(text.data[size]) ||
                             (strchr(".,", text.data[size]) && size + 1 < text.size && is_digit(text.data[size + 1])));
    return goes_on ? 0 : size;
}

/* "footnote", "endnote", or "note" for either. NULL for any other word. */
static const char *kind_of(bool *is_plural, Slice word) {
    static const struct {
        const char *kind, *singular, *plural;
    } words[] = {{"footnote", "footnote fn", "footnotes fns"},
                 {"endnote", "endnote", "endnotes"},
                 {"note", "note n", "notes nn"}};
    for (size_t index = 0; word.size && index < COUNT(words); index++) {
        *is_plural = slice_in_caseless(word, words[index].plural);
        if (*is_plural || slice_in_caseless(word, words[index].singular))
            return words[index].kind;
    }
    return NULL;
}

/* Adds the numbers after a word, and gives what follows them. */
static int scan_numbers(CitationList *out, Slice *rest, Context *ctx, Slice text, Citation citation, bool is_plural) {
    static const char *const joints[] = {", and ", ", ", " and ", " or ", " to ", " & ", "–", "-"};
    bool is_abbreviated = text.size - rest->size - citation.phrase_start <= strlen("fns");
    Slice next = without_spaces(slice_from(*rest, is_abbreviated && slice_starts(*rest, ".")));
    while (whole_number_size(next)) {
        citation.start = text.size - next.size;
        citation.end = citation.phrase_end = citation.start + whole_number_size(next);
        citation.number = slice_copy(ctx, (Slice){next.data, citation.end - citation.start});
        TRY(LIST_ADD(ctx, out, citation));
        *rest = slice_from(text, citation.end);
        next = is_plural ? skip_one_of(*rest, joints, COUNT(joints)) : *rest;
    }
    return 0;
}

/* A bare "note 3" may be one to the accounts or to a table, and a "footnote 3" may be a cited work's. So a reference is
 * sure only if it says which way to look, or is "see footnote 3". */
static int scan(CitationList *out, Context *ctx, Slice text) {
    Slice previous = {0};
    *out = (CitationList){0};
    for (Slice rest = text; rest.size;) {
        Slice word = first_word(rest);
        bool is_plural;
        size_t first = out->count;
        Citation citation = {.phrase_start = text.size - rest.size, .word = kind_of(&is_plural, word)};
        rest = slice_from(rest, MAX(word.size, 1));
        if (citation.word)
            TRY(scan_numbers(out, &rest, ctx, text, citation, is_plural));
        if (out->count > first) {
            bool is_bare = text_equal(citation.word, "note"), is_short = is_bare && word.size < strlen("note");
            bool has_way = slice_in_caseless(previous, "supra infra") ||
                           (is_short && slice_in_caseless(previous, "above below")) ||
                           slice_in_caseless(first_word(without_spaces(rest)), "above below supra infra");
            /* "Note 3" at the start is a note's own title, and "n 3" may be anything. */
            if (!has_way && (!citation.phrase_start || is_short))
                out->count = first;
            bool is_sure = has_way ? !is_bare || *word.data == 'n' : !is_bare && slice_in_caseless(previous, "see");
            for (; first < out->count; first++) {
                out->items[first].is_unsure = !is_sure;
                out->items[first].is_foreign = names_another(rest);
            }
        }
        if (word.size || strchr(".;:)", *word.data))
            previous = word;
    }
    return 0;
}

/* Reads a paragraph into `editor->line`, and gives the references in it that no field shows. */
static int typed_in(CitationList *out, Context *ctx, DocumentEditor *editor, const Map *live, XmlNode *paragraph) {
    const Passage *line = &editor->line;
    TRY(passage_read(&editor->line, paragraph, 0));
    TRY(scan(out, ctx, buffer_slice(&line->text)));
    citations_drop_live(out, live, line);
    return 0;
}

int note_references_note(DocumentEditor *editor) {
    Survey *before = editor->before;
    Context *ctx = before->memory;
    Notes *notes = before->notes = NEW(ctx, Notes);
    NodeList paragraphs = {0};
    Map live = {0};
    NEED(notes);
    if (!editor->note_order[0].count && !editor->note_order[1].count)
        return 0;
    TRY(live_runs(&live, ctx, before));
    TRY(citing_paragraphs(&paragraphs, ctx, editor));
    EACH (paragraph, &paragraphs) {
        CitationList found, *kept;
        TRY(typed_in(&found, ctx, editor, &live, *paragraph));
        if (!found.count || xml_ancestor(*paragraph, "mc:Fallback"))
            continue;
        if (!notes->cited.count)
            TRY(read_notes(notes, editor, before));
        EACH (citation, &found)
            citation->is_unsettled = notes->has_pending && !citation_is_pending(&editor->line, citation);
        NEED(kept = NEW(ctx, CitationList));
        *kept = found;
        TRY(node_map_put(ctx, &notes->cited, *paragraph, kept));
        TRY(map_put(ctx, &notes->cited_by_text, line_text(ctx, *paragraph), kept));
    }
    return 0;
}

/* Why a number that has changed is not corrected, or NULL. `known` is the same reference as it was, or NULL if the edit
 * has changed those of its paragraph. */
static const char *doubt_of(const DocumentEditor *editor, const Citation *citation, const Note *old,
                            const Citation *known) {
    if (citation->is_foreign)
        return "it names another document";
    if (citation->is_unsure || old->is_doubtful)
        return "it names another note of that number";
    if (!known)
        return "this edit wrote it for the new numbers";
    return known->is_unsettled || editor->has_combined ? "it was written for other pending changes" : NULL;
}

static bool has_number(const CitationList *citations, const char *number) {
    EACH (citation, citations)
        if (text_equal(citation->number, number))
            return true;
    return false;
}

/* The one that a paragraph is in, or NULL. */
static const Note *note_around(Context *ctx, const Notes *notes, const XmlNode *paragraph) {
    const XmlNode *footnote = xml_ancestor(paragraph, "w:footnote");
    const char *id = xml_get(footnote ? footnote : xml_ancestor(paragraph, "w:endnote"), "w:id");
    return id ? map_get(&notes->by_key, text_format(ctx, "%s %s", footnote ? "footnote" : "endnote", id)) : NULL;
}

typedef struct Check {
    Context *ctx;
    Notes now;
    const CitationList *known; /* What the paragraph in hand cited when the edit began. */
} Check;

static int read_citations(void *self, Citing *citing) {
    Check *check = self;
    Context *ctx = check->ctx;
    const Notes *before = citing->editor->before->notes;
    XmlNode *paragraph = citing->paragraph;
    const Note *own = note_around(ctx, &check->now, paragraph);
    check->known = node_map_get(&before->cited, paragraph);
    if (!check->known && (xml_child(paragraph, "w:moveTo") || (own && own->is_moved)))
        check->known = map_get(&before->cited_by_text, line_text(ctx, paragraph));
    /* A note whose mark is gone stays in its part until the edit ends. */
    if (!check->known || (!own && note_around(ctx, before, paragraph)))
        return 0;
    return typed_in(&citing->citations, ctx, citing->editor, citing->live, paragraph);
}

static Verdict judge(void *self, const Citing *citing, const Citation *citation) {
    const Check *check = self;
    const Notes *before = citing->editor->before->notes, *now = &check->now;
    const char *label = text_format(check->ctx, "%s %s", citation->word, citation->number);
    const Note *old = map_get(&before->by_label, label);
    if (!old || !has_number(check->known, citation->number))
        return (Verdict){0};
    const Note *heir = map_get(&now->by_key, old->key), *usurper = map_get(&now->by_label, label);
    heir = heir ? heir : map_get(&now->by_text, old->text);
    if (heir && text_equal(heir->number, old->number))
        return (Verdict){0};
    const Citation *known = citations_are_alike(check->known, &citing->citations)
                                ? &check->known->items[citation - citing->citations.items]
                                : NULL;
    const char *unless = doubt_of(citing->editor, citation, old, known);
    if (heir)
        return (Verdict){unless ? REMEDY_LIST : REMEDY_CORRECT, heir->number, unless};
    bool would_mislead = !unless && usurper && map_get(&before->by_key, usurper->key);
    return (Verdict){would_mislead ? REMEDY_REFUSE : REMEDY_LIST, NULL, unless};
}

int note_references_check(DocumentEditor *editor, Survey *after) {
    static const ReferenceKind notes = {"note", read_citations, judge};
    const Notes *before = editor->before->notes;
    Check check = {.ctx = after->memory};
    if (!before || !before->cited.count)
        return 0;
    TRY(read_notes(&check.now, editor, after));
    return citations_follow(editor, after, &notes, &check);
}
