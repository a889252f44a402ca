/* scrub for a document. */
#include "format/scrub.h"
#include "docx/edit/operations.h"
#include "docx/refresh/refresh.h"
#include "drawing/link.h"
#include "text/authors.h"

static int remove_hidden_drawings(DocumentEditor *editor, XmlNode *root, Json *change) {
    NodeList drawings = {0};
    EACH_BELOW (identity, root, "wp:docPr") {
        XmlNode *drawing = xml_ancestor(identity, "w:drawing");
        if (drawing && xml_boolean(identity, "hidden", false))
            TRY(LIST_ADD(editor->ctx, &drawings,
                         xml_is(drawing->parent, "mc:Choice") ? drawing->parent->parent : drawing));
    }
    EACH (drawing, &drawings)
        TRY(inline_discard(editor, *drawing));
    scrub_report(editor->ctx, change, "hidden_shapes", drawings.count);
    return 0;
}

/* Hidden field marks and instructions stay, since half a field is damage. */
static int remove_hidden(DocumentEditor *editor, XmlNode *root, Json *change) {
    NodeList runs = {0}, paragraphs = {0};
    EACH_BELOW (run, root, "w:r")
        if (!xml_child(run, "w:fldChar") && !xml_child(run, "w:instrText") &&
            (word_is_hidden(editor->document, run, xml_ancestor(run, "w:p")) ||
             (xml_child(run, "w:t") && word_is_covered(run))))
            TRY(LIST_ADD(editor->ctx, &runs, run));
    TRY(hidden_equations(&runs, editor->ctx, editor->document, root));
    EACH (run, &runs)
        TRY(inline_discard(editor, *run));
    EACH_BELOW (paragraph, root, "w:p")
        if (word_is_hidden(editor->document, xml_child(paragraph, "w:pPr"), paragraph) && !xml_find(paragraph, "w:r") &&
            !xml_find(paragraph, "m:r") && !xml_at(paragraph, "w:pPr/w:sectPr"))
            TRY(LIST_ADD(editor->ctx, &paragraphs, paragraph));
    EACH (paragraph, &paragraphs)
        TRY(paragraph_join_next(editor, *paragraph));
    scrub_report(editor->ctx, change, "hidden_runs", runs.count);
    return remove_hidden_drawings(editor, root, change);
}

/* A header may still hold words that were hidden or deleted. Tracked, they would stay in it. */
static int renew_running_heads(DocumentEditor *editor) {
    Survey *now;
    bool was_tracking = editor->tracking;
    TRY(survey_take(&now, editor));
    editor->tracking = false;
    int status = running_heads_refresh(editor, now, true);
    editor->tracking = was_tracking;
    context_release(now->memory);
    return status;
}

/* Editing sessions can be told apart by their rsid attributes, and what stays of a review still has its dates. */
static void remove_traces(Context *ctx, XmlNode *root) {
    EACH_BELOW (node, root, NULL) {
        for (const XmlAttribute *item = node->attributes; item; item = item->next)
            if (text_starts(item->name, "w:rsid"))
                xml_set(ctx, node, item->name, NULL);
        xml_remove_children(node, "w:rsid");
        if (!xml_get(node, "w:author"))
            continue;
        xml_set(ctx, node, "w:initials", NULL);
        xml_set(ctx, node, "w:date",
                text_starts(node->name, "w:move") && xml_get(node, "w:name") ? "1970-01-01T00:00:00Z" : NULL);
    }
}

static int remove_metadata(DocumentEditor *editor, const NodeList *stories, const Json *op, Json *change) {
    Part *part;
    XmlNode *settings;
    TRY(data_links_remove(editor->edit, change));
    EACH (root, stories)
        remove_traces(editor->ctx, *root);
    remove_traces(editor->ctx, editor->document->styles);
    TRY(part_related(&part, editor->main, "settings"));
    TRY(part_xml(&settings, part));
    scrub_report(editor->ctx, change, "variables", xml_count(xml_child(settings, "w:docVars"), NULL));
    xml_remove_children(settings, "w:rsids w:attachedTemplate w:docVars w:mailMerge w14:docId w15:docId");
    if (part)
        TRY(scrub_related(change, part, "attachedTemplate mailMergeSource mailMergeHeaderSource recipientData",
                          "linked_files"));
    TRY(scrub_related(change, editor->main, "people commentsExtensible", NULL));
    TRY(scrub_metadata(editor->edit, change));
    Walk walk;
    TRY(authors_walk(&walk, editor->ctx, op, change));
    TRY(document_walk(&walk, editor->document));
    return walk_related(&walk, editor->main, "styles numbering glossaryDocument");
}

int docx_scrub(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Settling settling = {.editor = editor, .accepts = true};
    NodeList stories;
    size_t comments = 0;
    if (scrub_wants(op, "comments"))
        TRY(comments_remove(&comments, editor, NULL));
    if (scrub_wants(op, "tracked_changes")) {
        TRY(changes_settle(&settling));
        TRY(editor_set_setting(editor, "w:trackRevisions", false));
        editor->tracking = false;
    }
    scrub_report(edit->ctx, change, "comments", comments);
    scrub_report(edit->ctx, change, "tracked_changes", settling.count);
    TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories)
        if (scrub_wants(op, "hidden"))
            TRY(remove_hidden(editor, *root, change));
    /* What only the fallback of a text box says is hidden too, so each counts as changed. */
    if (scrub_wants(op, "hidden"))
        editor->unchanged_boxes = (Map){0};
    if (scrub_wants(op, "hidden") || scrub_wants(op, "tracked_changes"))
        TRY(renew_running_heads(editor));
    if (scrub_wants(op, "comments") && scrub_wants(op, "tracked_changes"))
        TRY(scrub_related(change, editor->main, "people", NULL));
    return scrub_wants(op, "metadata") ? remove_metadata(editor, &stories, op, change) : 0;
}
