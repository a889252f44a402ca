/* Fields whose result an edit has changed. Word would overwrite the change unless the field's source now says the same.
 */
#include "docx/refresh/refresh.h"
#include "format/properties.h"

static bool is_in_another_paragraph(const Survey *survey, const Field *field, const char *result) {
    EACH (paragraph, &survey->paragraphs) {
        BUFFER(text, survey->memory);
        line_add_text(&text, (*paragraph)->node);
        if ((*paragraph)->node != xml_ancestor(field->begin, "w:p") && strcasestr(buffer_text(&text), result))
            return true;
    }
    return false;
}

static int is_a_property(bool *out, Package *package, const char *result) {
    for (PropertyPart part = PROPERTIES_CORE; part <= PROPERTIES_CUSTOM; part++) {
        XmlNode *root;
        TRY(properties_root(&root, package, part, false));
        EACH_BELOW (node, root, NULL)
            *out |= text_equal_caseless(xml_text(node), result);
    }
    return 0;
}

static int follows_source(bool *out, DocumentEditor *editor, const Survey *survey, const Field *field,
                          const char *result) {
    const char *type = text_lower(survey->memory, field->words.items[0]),
               *value = node_map_get(&survey->values, field->begin);
    *out = false;
    if (!text_is_empty(value))
        *out = slice_is(slice_trim(slice_of(value)), result);
    else if (text_in(type, "ref styleref"))
        *out = is_in_another_paragraph(survey, field, result);
    else if (text_in(type, "author title subject docproperty"))
        return is_a_property(out, editor->edit->package, result);
    return 0;
}

static int settle(DocumentEditor *editor, const Survey *survey, const Field *field) {
    Context *ctx = editor->ctx;
    const char *result = slice_copy(ctx, slice_trim(slice_of(field_result(ctx, field)))), *type = field->words.items[0];
    bool follows;
    TRY(follows_source(&follows, editor, survey, field, result));
    if (follows || xml_boolean(field->begin, "w:fldLock", false))
        return 0;
    /* As plain text, a page's or a caption's number would be wrong on other pages, or put the later ones out. */
    if (text_in(text_lower(ctx, type), "page numpages sectionpages pageref noteref seq"))
        return FAIL(ctx, QUIRE_REFUSED, "Leave the number as it is: limit a replacement with in or occurrence.",
                    "\"%s\" would be typed into a %s field, whose number Word works out", text_brief(ctx, result, 60),
                    type);
    return FAIL(ctx, QUIRE_REFUSED,
                "Change its source in the same call, leave it out with in or occurrence, or first make it plain text "
                "with unlink_field.",
                "\"%s\" would be typed into a %s field, which Word would overwrite at its next update",
                text_brief(ctx, result, 60), type);
}

int retyped_fields_settle(DocumentEditor *editor) {
    Survey *survey;
    if (!editor->retyped_fields.count)
        return 0;
    TRY(survey_take(&survey, editor));
    EACH (field, &survey->fields)
        if (field->words.count && node_map_get(&editor->retyped_fields, field->begin))
            TRY(settle(editor, survey, field));
    context_release(survey->memory);
    return 0;
}
