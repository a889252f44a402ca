/* Fields after a rejection. One whose own changes are rejected shows what it did before them, which is right unless
 * other changes stay. One that has none, or another author's, does not follow by itself. */
#include "base/number.h"
#include "docx/core/address.h"
#include "docx/refresh/refresh.h"

int fields_note_results(Map *out, Context *ctx, DocumentEditor *editor) {
    NodeList stories;
    FieldList fields = {0};
    if (!editor->has_fields)
        return 0;
    TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories)
        TRY(fields_scan(&fields, ctx, *root));
    EACH (field, &fields)
        TRY(node_map_put(ctx, out, field->begin, field_result(ctx, field)));
    return 0;
}

/* The author of a pending insertion of the field or of a part of its result, or NULL. */
static int pending_author(const char **out, Context *ctx, const Field *field) {
    NodeList runs;
    TRY(field_result_runs(&runs, ctx, field));
    *out = xml_get(xml_ancestor(field->begin, "w:ins"), "w:author");
    EACH (run, &runs)
        *out = text_or(*out, xml_get(xml_ancestor(*run, "w:ins"), "w:author"));
    return 0;
}

static int follow_contents(DocumentEditor *editor, const Survey *now, const Field *field, bool is_touched) {
    bool is_current;
    TRY(contents_are_current(&is_current, now->memory, field, node_map_get(&now->entries, field->begin)));
    if (is_current)
        return 0;
    /* Its lines are no longer those of the entries that were noted, so it is written anew. */
    if (is_touched)
        TRY(node_map_put(editor->before->memory, &editor->before->entries, field->begin, NULL));
    return contents_refresh(editor, now, field);
}

/* How far the number that a caption shows is from its count. 0 if either is not in digits. */
static int64_t lead_of(const Survey *now, const Field *field) {
    int64_t shown = integer_or(field_result(now->memory, field), -1),
            counted = integer_or(node_map_get(&now->values, field->begin), -1);
    return shown < 0 || counted < 0 ? 0 : shown - counted;
}

/* Captions may have skipped a number before the changes. One that goes on from such a caption has to stay, or the two
 * would have one number. */
static bool goes_on_from_last(const Survey *now, const Field *field) {
    int64_t lead = field_is(field, "SEQ") ? lead_of(now, field) : 0;
    for (const Field *earlier = field; lead && earlier != now->fields.items;) {
        earlier--;
        if (field_is(earlier, "SEQ") && text_equal_caseless(field_argument(earlier), field_argument(field)))
            return lead_of(now, earlier) == lead;
    }
    return false;
}

static int follow(DocumentEditor *editor, const Survey *now, const Field *field, const char *shown, bool is_by_author) {
    const char *result = field_result(now->memory, field), *author;
    bool is_touched = !text_equal(shown, result);
    /* One author's result has come back beside another's. */
    bool is_doubled = !text_is_empty(shown) && strstr(result, shown);
    if (xml_boolean(field->begin, "w:fldLock", false) || (is_touched && !is_by_author && !is_doubled))
        return 0;
    TRY(pending_author(&author, now->memory, field));
    editor->tracking = author;
    editor->author = text_or(author, editor->author);
    if (field_is(field, "TOC"))
        return follow_contents(editor, now, field, is_touched);
    const char *value =
        field_is(field, "REF") ? survey_reference(editor, now, field) : node_map_get(&now->values, field->begin);
    if (text_is_empty(value) || text_equal(value, node_map_get(&editor->before->values, field->begin)) ||
        (!author && goes_on_from_last(now, field)))
        return 0;
    return field_set_result(editor, field, value);
}

/* A reference may show a caption's number, and a table of contents either. */
static int turn_of(const Field *field) {
    return field_is(field, "TOC") ? 2 : field_is(field, "REF");
}

static int follow_all(DocumentEditor *editor, const Survey *now, const Map *results, bool is_by_author) {
    for (int turn = 0; turn < 3; turn++)
        EACH (field, &now->fields)
            if (turn_of(field) == turn && editor_part_of(editor, field->begin))
                TRY(follow(editor, now, field, node_map_get(results, field->begin), is_by_author));
    return 0;
}

int fields_follow_rejection(DocumentEditor *editor, const Map *results, bool is_by_author) {
    const char *author = editor->author;
    bool was_tracking = editor->tracking;
    Survey *now;
    TRY(survey_take(&now, editor));
    int status = follow_all(editor, now, results, is_by_author);
    editor->author = author;
    editor->tracking = was_tracking;
    editor->has_fields = now->fields.count;
    context_release(now->memory);
    return status ? status : refresh_pages(editor);
}
