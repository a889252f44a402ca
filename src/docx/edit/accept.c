/* accept_changes and reject_changes. A run of them reads the document twice in all, however long the run is. */
#include "docx/core/page_starts.h"
#include "docx/core/revisions.h"
#include "docx/edit/operations.h"
#include "docx/refresh/captions.h"
#include "docx/refresh/citations.h"

/* What earlier operations have outdated is refreshed first, so that those changes can be settled too. */
static int begin_run(DocumentEditor *editor, bool is_searched) {
    NodeList stories;
    XmlNode *numbering;
    TRY(blank_pages_drop(editor));
    TRY(refresh_fields(editor));
    TRY(refresh_pages(editor));
    editor->paging = 0; /* A tracked change of the pages has its own page numbers. */
    TRY(stale_references_prepare(editor));
    TRY(caption_references_prepare(editor));
    Context *memory = context_child(editor->ctx);
    NEED(memory && (editor->revisions = NEW(memory, Revisions)));
    *editor->revisions =
        (Revisions){.ctx = memory, .is_searched = is_searched, .had_empty_end = last_section_is_empty(editor)};
    TRY(fields_note_results(&editor->revisions->results, memory, editor));
    TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories)
        TRY(revisions_add(editor->revisions, *root));
    if (is_searched)
        TRY(overlaps_find(editor->revisions));
    TRY(part_related_xml(&numbering, editor->main, "numbering"));
    TRY(revisions_add(editor->revisions, numbering));
    return revisions_add(editor->revisions, editor->document->styles);
}

/* Fields show the text as if it were accepted, so only a rejection outdates them. */
static int end_run(DocumentEditor *editor) {
    TRY(overlaps_finish(editor, editor->revisions));
    if (!editor->revisions->had_empty_end && !editor->revisions->has_rejected)
        TRY(last_section_settle(editor));
    /* Rejecting every change gives the draft back, whatever its numbers were. */
    bool rejects_some = editor->revisions->has_rejected && editor->revisions->is_searched;
    if (editor->revisions->has_rejected)
        TRY(fields_follow_rejection(editor, &editor->revisions->results, editor->revisions->is_by_author));
    context_release(editor->revisions->ctx);
    editor->revisions = NULL;
    Survey *earlier = editor->before;
    TRY(survey_take(&editor->before, editor));
    pages_note(editor);
    TRY(stale_references_note(editor));
    TRY(note_references_note(editor));
    TRY(caption_references_note(editor));
    TRY(caption_references_settle(editor, earlier));
    /* Typed numbers are checked when the call ends, so that it can correct them. */
    if (rejects_some && !editor->unrejected)
        editor->unrejected = earlier;
    else
        context_release(earlier->memory);
    return stale_references_settle(editor, editor->before);
}

int changes_settle(Settling *settling) {
    DocumentEditor *editor = settling->editor;
    SCRATCH(scratch, editor->ctx);
    TRY(begin_run(editor, settling->ids || settling->author));
    TRY(settle_chosen(settling, &scratch, editor->revisions));
    return end_run(editor);
}

/* A row that was inserted or deleted is one change, whichever of its paragraphs is named. */
static int choose_blocks(Settling *settling, Context *scratch, const Json *op) {
    NodeList blocks;
    TRY(address_range(&blocks, settling->editor, op, "in"));
    EACH (block, &blocks) {
        const XmlNode *row = xml_ancestor(*block, "w:tr");
        const XmlNode *top = xml_at(row, "w:trPr/w:ins") || xml_at(row, "w:trPr/w:del") ? row : *block;
        EACH_BELOW (node, top, NULL)
            if (xml_get(node, "w:author"))
                TRY(node_map_put(scratch, &settling->nodes, node, node));
    }
    return 0;
}

static int settle(DocumentEditor *editor, const Json *op, Json *change, bool accepts) {
    Context *ctx = editor->ctx;
    SCRATCH(scratch, ctx);
    Map ids = {0};
    EACH_JSON (id, json_get(op, "ids"))
        TRY(map_put(&scratch, &ids, cell_value_text(&scratch, id), id));
    bool by_block = json_get(op, "in"),
         is_last = !text_in(json_string(op->next, "op", NULL), "accept_changes reject_changes");
    Settling settling = {editor, accepts, json_string(op, "author", NULL),
                         .ids = by_block || json_get(op, "ids") ? &ids : NULL};
    if (!by_block && (json_get(op, "through") || json_get(op, "section")))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name the first block with in.", "through and section need in");
    if (by_block)
        TRY(choose_blocks(&settling, &scratch, op));
    if (!editor->revisions)
        TRY(begin_run(editor, !is_last || settling.ids || settling.author));
    TRY(overlaps_hand_over(&settling, &scratch, editor->revisions));
    TRY(settle_chosen(&settling, &scratch, editor->revisions));
    editor->revisions->has_rejected |= !accepts;
    editor->revisions->is_by_author |= settling.author != NULL;
    json_add_count(ctx, change, accepts ? "accepted" : "rejected", settling.count);
    if (!settling.count && (settling.author || settling.ids)) {
        const char *chosen_by = settling.ids ? "id" : "author";
        return FAIL(ctx, QUIRE_NOT_FOUND, "The json view lists the revisions, with their ids and authors.",
                    "no tracked change has that %s", by_block ? "place" : chosen_by);
    }
    return is_last ? end_run(editor) : 0;
}

int docx_accept_changes(Edit *edit, const Json *op, Json *change) {
    return settle(edit->model, op, change, true);
}

int docx_reject_changes(Edit *edit, const Json *op, Json *change) {
    return settle(edit->model, op, change, false);
}
