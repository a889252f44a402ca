/* Typed references follow a renumbering, as fields do, where it is sure what they mean. */
#include "docx/core/track.h"
#include "docx/refresh/citations.h"
#include "text/rewrite.h"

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

int corrections_add(Corrections *corrections, DocumentEditor *editor, const Citation *citation, const char *now) {
    Context *ctx = editor->ctx;
    const char *text = editor->line.text.data, *with = spelling(corrections, citation, now);
    corrections->latest = citation;
    corrections->latest_number = now;
    if (slice_is(slice_between(text + citation->start, text + citation->end), with))
        return 0;
    Json *entry = json_add_object(ctx, json_array_at(ctx, editor->edit->result, "renumbered_references"), NULL);
    json_add_string(ctx, entry, "text", citation_phrase(ctx, citation, text));
    json_add_string(ctx, entry, "now", text_copy(ctx, now));
    TRY(editor_mention(editor, entry, corrections->paragraph));
    return LIST_ADD(ctx, &corrections->matches, (Match){citation->start, citation->end, with});
}

int corrections_write(const Corrections *corrections, DocumentEditor *editor) {
    Scribe scribe;
    if (!corrections->matches.count)
        return 0;
    TRY(word_scribe(&scribe, editor, editor->tracking));
    return passage_replace(&scribe, &editor->line, &corrections->matches, REPLACE_WHOLE);
}
