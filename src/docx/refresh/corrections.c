/* Typed references follow a renumbering, as fields do, where it is sure what they mean. The others are listed. */
#include "base/unicode.h"
#include "docx/core/track.h"
#include "docx/refresh/citations.h"
#include "text/rewrite.h"

/* New numbers for the references of one paragraph. */
typedef struct Corrections {
    MatchList matches;
    const Citation *latest;
    const char *latest_number;
} Corrections;

void citations_drop_live(CitationList *citations, const Map *live, const Passage *line) {
    /* A caption's chapter may be typed, and the count after it a field. */
    for (size_t index = citations->count; index--;)
        if (node_map_get(live,
                         line->pieces.items[passage_piece_at(line, citations->items[index].end - 1)].node->parent))
            LIST_REMOVE(citations, index);
}

bool citations_are_alike(const CitationList *one, const CitationList *other) {
    if (!one || one->count != other->count)
        return false;
    for (size_t index = 0; index < one->count; index++)
        if (!text_equal(one->items[index].number, other->items[index].number))
            return false;
    return true;
}

bool citation_is_pending(const Passage *line, const Citation *citation) {
    for (size_t index = passage_piece_at(line, citation->start);
         index < line->pieces.count && line->pieces.items[index].start < citation->end; index++)
        if (xml_ancestor(line->pieces.items[index].node, "w:ins"))
            return true;
    return false;
}

/* The "(b)" of "1.2(a) and (b)" stays short while the number before it has the same start. */
static const char *spelling(const Corrections *corrections, const Citation *citation, const char *now) {
    size_t typed = citation->end - citation->start, stem = 0;
    if (typed == strlen(citation->number))
        return now;
    const char *before = corrections->latest == citation - 1 ? corrections->latest_number : citation[-1].number;
    /* It is as many brackets deep as it was. */
    for (const char *at = citation->number; at <= citation->number + strlen(citation->number) - typed; at++)
        if (*at == '(' && now[stem])
            stem += 1 + strcspn(now + stem + 1, "(");
    return now[stem] && !strncmp(before, now, stem + 1) ? now + stem : now;
}

static const char *in_wide_digits(Context *ctx, const char *number) {
    BUFFER(wide, ctx);
    for (; *number; number++)
        utf8_add(&wide, is_digit(*number) ? WIDE_ZERO + *number - '0' : *number);
    return buffer_keep(&wide, ctx);
}

static int correct(Corrections *corrections, const Citing *citing, const Citation *citation, const char *now) {
    DocumentEditor *editor = citing->editor;
    Context *ctx = editor->ctx;
    const char *text = editor->line.text.data,
               *with = citation->is_wide ? in_wide_digits(ctx, now) : spelling(corrections, citation, now);
    corrections->latest = citation;
    corrections->latest_number = now;
    if (slice_is(slice_between(text + citation->start, text + citation->end), with))
        return 0;
    Json *entry = json_add_object(ctx, json_array_at(ctx, editor->edit->result, "renumbered_references"), NULL);
    json_add_string(ctx, entry, "text", citation_phrase(ctx, citation, text));
    json_add_string(ctx, entry, "now", text_copy(ctx, now));
    TRY(editor_mention(editor, entry, citing->paragraph));
    return LIST_ADD(ctx, &corrections->matches, (Match){citation->start, citation->end, with});
}

static int list(const Citing *citing, const Citation *citation, Verdict verdict, const char *noun) {
    DocumentEditor *editor = citing->editor;
    Context *ctx = editor->ctx;
    const char *text = editor->line.text.data;
    Json *entry = json_new_object(ctx);
    json_add_string(ctx, entry, "text",
                    slice_copy(ctx, slice_between(text + citation->phrase_start, text + citation->phrase_end)));
    json_add_string(ctx, entry, "was", text_copy(ctx, citation->number));
    json_add(entry, "now", verdict.now ? json_new_string(ctx, text_copy(ctx, verdict.now)) : json_new_null(ctx));
    json_add_string(ctx, entry, "unless", citation->is_foreign ? "it names another document" : verdict.unless);
    context_warn(ctx, "stale_reference",
                 "Typed references name %ss that this edit renumbered or removed. See stale_references.", noun);
    return LIST_ADD(ctx, &editor->stale_references, (Mention){entry, citing->paragraph});
}

static int refuse(DocumentEditor *editor, const Citation *citation, const char *now, const char *noun) {
    Context *ctx = editor->ctx;
    const char *phrase = citation_phrase(ctx, citation, editor->line.text.data);
    if (citation_names_source(citation))
        noun = "source";
    if (now)
        return FAIL(ctx, QUIRE_REFUSED,
                    text_format(ctx, "Settle the change of that number as you do the change of the %ss.", noun),
                    "the %s that the typed \"%s\" names would become %s", noun, phrase, now);
    return FAIL(ctx, QUIRE_REFUSED, "Reword or delete that mention in the same call.",
                "the %s that the typed \"%s\" names would be gone, and another would have its number", noun, phrase);
}

static int follow_in(Citing *citing, const ReferenceKind *kind, void *self) {
    DocumentEditor *editor = citing->editor;
    Corrections corrections = {0};
    Scribe scribe;
    TRY(kind->read(self, citing));
    EACH (citation, &citing->citations) {
        Verdict verdict = kind->judge(self, citing, citation);
        switch (verdict.remedy) {
        case REMEDY_NONE:
            break;
        case REMEDY_CORRECT:
            TRY(correct(&corrections, citing, citation, verdict.now));
            break;
        case REMEDY_LIST:
            TRY(list(citing, citation, verdict, kind->noun));
            break;
        case REMEDY_REFUSE:
            return refuse(editor, citation, verdict.now, kind->noun);
        }
    }
    if (!corrections.matches.count)
        return 0;
    TRY(word_scribe(&scribe, editor, editor->tracking));
    return passage_replace(&scribe, &editor->line, &corrections.matches, REPLACE_WHOLE);
}

int citations_follow(DocumentEditor *editor, const Survey *now, const ReferenceKind *kind, void *self) {
    NodeList paragraphs = {0};
    Map live = {0};
    TRY(live_runs(&live, now->memory, now));
    TRY(citing_paragraphs(&paragraphs, now->memory, editor));
    EACH (paragraph, &paragraphs)
        if (!xml_ancestor(*paragraph, "mc:Fallback"))
            TRY(follow_in(&(Citing){.editor = editor, .live = &live, .paragraph = *paragraph}, kind, self));
    return 0;
}
