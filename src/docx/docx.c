#include "docx/docx.h"

#include "docx/core/boxes.h"
#include "docx/core/page_starts.h"
#include "docx/edit/links.h"
#include "docx/edit/operations.h"
#include "docx/read/read.h"
#include "docx/refresh/captions.h"
#include "docx/refresh/citations.h"
#include "drawing/link.h"
#include "format/properties.h"

static const Operation operations[] = {
    {"replace_text", docx_replace_text},
    {"set_text", docx_set_text},
    {"set_segments", docx_set_segments},
    {"insert", docx_insert},
    {"replace", docx_replace},
    {"delete", docx_delete},
    {"move", docx_move},
    {"format_text", docx_format_text},
    {"format_paragraph", docx_format_paragraph},
    {"define_style", docx_define_style},
    {"add_table", docx_add_table},
    {"set_cells", docx_set_cells},
    {"set_table", docx_set_table},
    {"insert_rows", docx_insert_rows},
    {"delete_rows", docx_delete_rows},
    {"insert_columns", docx_insert_columns},
    {"delete_columns", docx_delete_columns},
    {"merge_cells", docx_merge_cells},
    {"format_table", docx_format_table},
    {"add_picture", docx_add_picture},
    {"replace_picture", docx_replace_picture},
    {"add_chart", docx_add_chart},
    {"add_diagram", docx_add_diagram},
    {"set_chart_data", docx_set_chart_data},
    {"refresh_data", docx_refresh_data},
    {"set_header", docx_set_header},
    {"set_footer", docx_set_footer},
    {"set_watermark", docx_set_watermark},
    {"set_page", docx_set_page},
    {"insert_break", docx_insert_break},
    {"add_footnote", docx_add_footnote},
    {"add_bookmark", docx_add_bookmark},
    {"add_link", docx_add_link},
    {"add_reference", docx_add_reference},
    {"delete_footnote", docx_delete_footnote},
    {"delete_bookmark", docx_delete_bookmark},
    {"delete_link", docx_delete_link},
    {"link_references", docx_link_references},
    {"unlink_field", docx_unlink_field},
    {"update_fields", docx_update_fields},
    {"add_control", docx_add_control},
    {"fill", docx_fill},
    {"append_document", docx_append_document},
    {"apply_template", docx_apply_template},
    {"combine", docx_combine},
    {"add_comment", docx_add_comment},
    {"edit_comment", docx_edit_comment},
    {"resolve_comment", docx_resolve_comment},
    {"delete_comment", docx_delete_comment},
    {"accept_changes", docx_accept_changes},
    {"reject_changes", docx_reject_changes},
    {"set_tracking", docx_set_tracking},
    {"scrub", docx_scrub},
    {"set_properties", properties_set},
    {NULL, NULL},
};

/* Ids come from the text as it is before any operation, and are worth their time only if one may use them. */
static bool needs_ids(const Json *arguments) {
    EACH_JSON (op, json_get(arguments, "ops"))
        if (json_get(op, "in") ||
            !text_in(json_string(op, "op", NULL),
                     "replace_text set_segments accept_changes reject_changes scrub set_properties"))
            return true;
    return json_get(arguments, "ops_path");
}

static int open_document(Edit *edit) {
    DocumentEditor *editor;
    TRY(editor_open(&editor, edit));
    edit->model = editor;
    if (needs_ids(edit->arguments))
        TRY(document_assign_ids(editor->document));
    TRY(bindings_note(editor));
    TRY(boxes_note(editor));
    TRY(notes_take_order(editor));
    TRY(survey_take(&editor->before, editor));
    pages_note(editor);
    TRY(stale_references_note(editor));
    TRY(note_references_note(editor));
    return caption_references_note(editor);
}

static int finish_document(Edit *edit) {
    DocumentEditor *editor = edit->model;
    if (editor->formatted_over)
        return FAIL(edit->ctx, QUIRE_REFUSED, "Accept or reject that change first, in the same call or before it.",
                    "Word keeps one tracked change of format for each place, and there is one by %s, with the id %s",
                    text_brief(edit->ctx, xml_get(editor->formatted_over, "w:author"), 60),
                    text_brief(edit->ctx, text_or(xml_get(editor->formatted_over, "w:id"), ""), 20));
    EACH (table, &editor->regridded)
        grid_add_deleted(edit->ctx, *table);
    TRY(blank_pages_drop(editor));
    TRY(refresh_fields(editor));
    TRY(bindings_write(editor));
    TRY(boxes_mirror(editor));
    TRY(discard_finish(editor));
    TRY(links_prune(editor));
    TRY(notes_keep_order(editor));
    strict_finish(editor);
    TRY(refresh_pages(editor));
    if (editor->mentions.count || editor->stale_references.count)
        TRY(document_assign_ids(editor->document));
    EACH (mention, &editor->mentions)
        json_add_string(edit->ctx, mention->change, "id", document_block_id(editor->document, mention->block));
    EACH (mention, &editor->stale_references) {
        json_add_string(edit->ctx, mention->change, "block", document_block_id(editor->document, mention->block));
        json_add(json_array_at(edit->ctx, edit->result, "stale_references"), NULL, mention->change);
    }
    json_cut_list(edit->ctx, edit->result, "stale_references", 20);
    json_cut_list(edit->ctx, edit->result, "renumbered_references", 20);
    json_remove(edit->result, json_get(edit->result, "tracked")); /* A redaction finishes in the middle of a call. */
    json_add_flag(edit->ctx, edit->result, "tracked", editor->tracking);
    return 0;
}

const Format docx_format = {.name = "docx",
                            .read = document_read,
                            .open = open_document,
                            .generate = docx_generate,
                            .finish = finish_document,
                            .operations = operations,
                            .follow_move = data_links_move};
