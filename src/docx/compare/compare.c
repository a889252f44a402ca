/* The course of a comparison. */
#include "docx/compare/compare.h"

#include "docx/assemble/sections.h"
#include "docx/compare/engine.h"
#include "docx/refresh/refresh.h"
#include "docx/theme.h"

static XmlNode *new_model(DocumentEditor *editor, const char *name) {
    XmlNode *model = track_new(editor, name);
    xml_set(editor->ctx, model, "w:id", NULL);
    return model;
}

int comparison_open(Comparison *job, DocumentEditor *editor, Import *import, bool combines) {
    Context *ctx = editor->ctx;
    *job = (Comparison){.editor = editor,
                        .ctx = ctx,
                        .import = import,
                        .ours = {.ctx = ctx,
                                 .document = editor->document,
                                 .part = editor->main,
                                 .looks = {.numbering = &job->numbering}},
                        .theirs = {.ctx = ctx,
                                   .document = import->source,
                                   .part = import->source->package->main,
                                   .import = import,
                                   .looks = {.numbering = &import->numbering, .lists = &import->lists}},
                        .combines = combines,
                        .insertion = new_model(editor, "w:ins"),
                        .deletion = new_model(editor, "w:del")};
    return numbering_open(&job->numbering, editor->document);
}

int comparison_note(Comparison *job, NodeList *places, XmlNode *node) {
    if (!job->combines || !node || (places->count && places->items[places->count - 1] == node))
        return 0;
    return LIST_ADD(job->ctx, places, node);
}

int compare_story(Comparison *job, XmlNode *ours, Part *our_part, XmlNode *theirs, Part *their_part) {
    StrayList gone = job->gone, come = job->come;
    NodeList containers = job->containers;
    size_t opened = job->opened.count;
    Part *outer[] = {job->ours.part, job->theirs.part};
    job->gone = job->come = (StrayList){0};
    job->containers = (NodeList){0};
    job->ours.part = our_part;
    job->theirs.part = their_part;
    TRY(compare_container(job, ours, theirs));
    TRY(strays_settle(job));
    controls_close(job, opened);
    EACH (container, &job->containers)
        container_settle_end(job, *container);
    job->gone = gone;
    job->come = come;
    job->containers = containers;
    job->ours.part = outer[0];
    job->theirs.part = outer[1];
    return 0;
}

/* Some programs write several bodies, which Word reads as one. */
static void join_bodies(XmlNode *body) {
    for (XmlNode *other; (other = xml_next(body, "w:body")); xml_remove(other)) {
        if (xml_child(other, "w:sectPr"))
            xml_remove_children(body, "w:sectPr");
        EACH_CHILD (block, other)
            xml_is(body->last, "w:sectPr") ? xml_insert_before(body->last, block) : xml_append(body, block);
    }
}

int comparison_run(Comparison *job) {
    DocumentEditor *editor = job->editor;
    XmlNode *theirs = job->theirs.document->body;
    NodeList sections;
    join_bodies(editor->body);
    join_bodies(theirs);
    if (xml_child(theirs, "w:sectPr") || xml_find(theirs, "w:sectPr") || xml_find(editor->body, "w:sectPr")) {
        xml_ensure(job->ctx, theirs, "w:sectPr");
        TRY(document_sections(&sections, editor));
    } else {
        sections = (NodeList){0};
    }
    TRY(document_pin_theme(job->theirs.document, job->ours.document));
    TRY(markers_survey(job));
    TRY(match_names(job));
    TRY(compare_story(job, editor->body, editor->main, theirs, job->theirs.part));
    TRY(sentences_find_moves(job, editor->body));
    if (sections.count)
        TRY(compare_format(job, editor->body, theirs, "w:sectPr", SHOWS_ALL));
    TRY(compare_margins(job, &sections));
    TRY(compare_styles(job));
    TRY(import_finish(job->import));
    return markers_settle(job);
}

int docx_redline(Edit *edit, Package *after) {
    DocumentEditor *editor;
    Import import;
    Comparison job;
    TRY(editor_open(&editor, edit));
    editor->tracking = false;
    TRY(settle_all(editor, true));
    TRY(discard_finish(editor));
    TRY(import_open(&import, editor, after));
    TRY(import_accept_changes(&import));
    TRY(bindings_note(editor));
    TRY(notes_take_order(editor));
    editor->tracking = true;
    TRY(comparison_open(&job, editor, &import, false));
    TRY(comparison_run(&job));
    TRY(bindings_write(editor));
    TRY(discard_finish(editor));
    TRY(notes_keep_order(editor));
    strict_finish(editor);
    return context_check(edit->ctx);
}
