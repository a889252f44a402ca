#include "docx/refresh/refresh.h"

#include "docx/core/address.h"
#include "docx/refresh/captions.h"
#include "docx/refresh/citations.h"

/* A reference shows the icons of its heading too. */
static bool holds_picture(const XmlNode *run) {
    return xml_find(run, "w:drawing") || xml_find(run, "w:pict") || xml_find(run, "w:object");
}

static int write_result(DocumentEditor *editor, const Field *field, const char *text) {
    Context *ctx = editor->ctx;
    NodeList runs;
    XmlNode *holder = xml_new(ctx, "holder");
    if (text_equal(field_result(ctx, field), text) ||
        (field->begin != field->end && !xml_is(field->end->parent, "w:r")))
        return 0;
    if (field->begin != field->end)
        run_isolate(editor, field->end);
    if (!field->separate)
        xml_insert_before(field->end->parent,
                          run_add_field_mark(ctx, NULL, xml_child(field->end->parent, "w:rPr"), "separate"));
    TRY(field_result_runs(&runs, ctx, field));
    for (size_t index = runs.count; index--;)
        if ((run_holds_mark(runs.items[index]) || (field_is(field, "REF") && holds_picture(runs.items[index]))) &&
            !xml_child(runs.items[index], "w:t"))
            LIST_REMOVE(&runs, index);
    runs_add_text(editor, holder, xml_child(runs.count ? runs.items[0] : field->end->parent, "w:rPr"), text);
    EACH_BELOW (node, field->is_in_code ? holder : NULL, NULL)
        if (xml_is(node, "w:t"))
            xml_rename(node, "w:instrText");
    /* A w:fldSimple would go with its last run. */
    if (!*text && field->begin == field->end)
        xml_add(ctx, holder, "w:r");
    /* Untracked, a result stays within the change that holds the old one. */
    if (runs.count && !editor->tracking)
        xml_unwrap(xml_insert_before(runs.items[0], holder));
    if (runs.count)
        return inlines_replace(editor, &runs, holder);
    /* A field that was added untracked gets its first result untracked. */
    bool was_tracking = editor->tracking;
    editor->tracking &= node_map_get(&editor->before->values, field->begin) != NULL;
    field->begin == field->end ? xml_append(field->end, holder) : xml_insert_before(field->end->parent, holder);
    editor->tracking ? inlines_release(editor, holder) : xml_unwrap(holder);
    editor->tracking = was_tracking;
    return 0;
}

const char *field_author(const DocumentEditor *editor, const Field *field) {
    return text_or(xml_get(xml_ancestor(field->begin, "w:ins"), "w:author"), editor->author);
}

int field_set_result(DocumentEditor *editor, const Field *field, const char *text) {
    const char *author = editor->author;
    editor->author = field_author(editor, field);
    int status = write_result(editor, field, text);
    editor->author = author;
    return status;
}

static int refresh_value(DocumentEditor *editor, const Field *field, const char *value) {
    const char *before = node_map_get(&editor->before->values, field->begin);
    EACH (begin, &editor->new_references)
        if (*begin == field->begin && text_is_empty(value) && field_is(field, "REF"))
            return FAIL(editor->ctx, QUIRE_REFUSED,
                        "Give another show, or a target that has a counted number or a line of text. add_link keeps "
                        "the words.",
                        "the new cross-reference would show nothing: its target has no %s",
                        field_switch(field, "\\w") ? "number that Word counts" : "text, or more than a paragraph");
    if (text_is_empty(value) && field_is(field, "REF") && (!before || *before))
        context_warn(editor->ctx, "broken_reference",
                     "The cross-reference \"%s\" to %s has nothing to show: its target is gone, or has no number.",
                     text_brief(editor->ctx, field_result(editor->ctx, field), 60),
                     text_brief(editor->ctx, field_argument(field), 60));
    if (text_is_empty(value) || xml_boolean(field->begin, "w:fldLock", false) ||
        (text_equal(before, value) && !editor->updates_all))
        return 0;
    return field_set_result(editor, field, value);
}

static size_t count_fields(const Survey *survey, const char *name) {
    size_t count = 0;
    EACH (field, &survey->fields)
        count += field_is(field, name);
    return count;
}

/* An index is made of XE marks, and a table of authorities of TA marks. Only Word sorts them and finds their pages. */
static int indexes_refresh(DocumentEditor *editor, const Survey *after) {
    static const char *const kinds[][2] = {{"INDEX", "XE"}, {"TOA", "TA"}};
    for (size_t kind = 0; kind < COUNT(kinds); kind++) {
        if (!count_fields(after, kinds[kind][0]) ||
            (!editor->updates_all &&
             count_fields(editor->before, kinds[kind][1]) == count_fields(after, kinds[kind][1])))
            continue;
        context_warn(editor->ctx, "field_outdated",
                     "The index still has its old entries and pages. Only Word rebuilds it, and offers to when it "
                     "opens the file.");
        return editor_set_setting(editor, "w:updateFields", true);
    }
    return 0;
}

int refresh_fields(DocumentEditor *editor) {
    Survey *after;
    TRY(anchors_resolve(editor));
    TRY(retyped_fields_settle(editor));
    TRY(survey_take(&after, editor));
    EACH (field, &after->fields)
        if (!field_is(field, "REF"))
            TRY(refresh_value(editor, field, node_map_get(&after->values, field->begin)));
    EACH (field, &after->fields)
        if (field_is(field, "REF"))
            TRY(refresh_value(editor, field, survey_reference(editor, after, field)));
    TRY(running_heads_refresh(editor, after, editor->updates_all));
    TRY(typed_numbers_check(editor, editor->before, after));
    TRY(typed_numbers_check(editor, editor->unrejected, after));
    TRY(typed_order_check(editor));
    TRY(stale_references_find(editor, after));
    TRY(caption_references_check(editor, after));
    TRY(note_references_check(editor, after));
    EACH (field, &after->fields)
        if (field_is(field, "TOC") && !xml_boolean(field->begin, "w:fldLock", false))
            TRY(contents_refresh(editor, after, field));
    TRY(indexes_refresh(editor, after));
    editor->has_fields = after->fields.count;
    context_release(after->memory);
    return 0;
}
