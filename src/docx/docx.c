#include "docx/docx.h"

#include "docx/edit/operations.h"
#include "docx/read/read.h"
#include "docx/refresh/refresh.h"
#include "format/properties.h"

#define LIST_OPERATION(name) {#name, docx_##name},

static const Operation operations[] = {
    DOCX_OPERATIONS(LIST_OPERATION){"set_properties", properties_set},
    {NULL, NULL},
};

/* Ids come from the text as it is before any operation, and are worth their time only if one may use them. */
static bool needs_ids(const Json *arguments) {
    EACH_JSON (op, json_get(arguments, "ops"))
        if (json_get(op, "in") ||
            !text_in(json_string(op, "op", NULL), "replace_text accept_changes reject_changes scrub set_properties"))
            return true;
    return json_get(arguments, "ops_path");
}

static int open_document(Edit *edit) {
    Editor *editor;
    TRY(editor_open(&editor, edit));
    edit->model = editor;
    if (needs_ids(edit->arguments))
        TRY(document_assign_ids(editor->document));
    TRY(bindings_note(editor));
    return survey_take(&editor->before, editor);
}

static int finish_document(Edit *edit) {
    Editor *editor = edit->model;
    TRY(refresh_fields(editor));
    TRY(bindings_write(editor));
    TRY(discard_finish(editor));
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
    json_add_flag(edit->ctx, edit->result, "tracked", editor->tracking);
    return 0;
}

const Format docx_format = {.name = "docx",
                            .read = document_read,
                            .open = open_document,
                            .generate = docx_generate,
                            .finish = finish_document,
                            .operations = operations};
