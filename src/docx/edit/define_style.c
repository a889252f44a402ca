/* define_style: adds a style, or changes one. */
#include "docx/edit/operations.h"

static int find_or_add_style(XmlNode **out, DocumentEditor *editor, const Json *op) {
    const char *name = json_string(op, "name", ""), *type = json_string(op, "type", "paragraph"), *id;
    BUFFER(letters, editor->ctx);
    TRY(document_style_id(&id, editor->document, name));
    *out = map_get(&editor->document->styles_by_id, id);
    if (*out)
        return 0;
    for (const char *at = name; *at; at++)
        buffer_repeat(&letters, *at, is_letter(*at) || is_digit(*at));
    NEED(*out = xml_build(
             editor->ctx, NULL,
             "<w:style w:type='%s' w:customStyle='1' w:styleId='%s'><w:name w:val='%s'/><w:qFormat/></w:style>", type,
             letters.size ? buffer_text(&letters) : "Style", name));
    if (*type == 'p' && editor->document->default_style)
        property_set_value(editor->ctx, *out, "w:basedOn", xml_get(editor->document->default_style, "w:styleId"));
    return document_add_style(&id, editor->document, *out);
}

int docx_define_style(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Context *ctx = edit->ctx;
    XmlNode *style;
    bool existed = document_style(editor->document, json_string(op, "name", "")), was_tracking = editor->tracking;
    TRY(find_or_add_style(&style, editor, op));
    const char *type = text_or(xml_get(style, "w:type"), "paragraph"), *id;
    for (int next = 0; next < 2; next++) {
        const char *other = json_string(op, next ? "next" : "based_on", NULL);
        if (!other)
            continue;
        if (existed)
            TRY(editor_refuse_tracking(editor, "what a style is based on or followed by"));
        TRY(style_address(&id, editor, other, type));
        if (next || !text_equal(id, xml_get(style, "w:styleId")))
            property_set_value(ctx, style, next ? "w:next" : "w:basedOn", id);
    }
    editor->tracking &= existed;
    XmlNode *font = format_begin(editor, property_ensure(ctx, style, "w:rPr")),
            *layout = text_equal(type, "character") ? NULL : format_begin(editor, property_ensure(ctx, style, "w:pPr"));
    editor->tracking = was_tracking;
    TRY(format_font(editor, font, op));
    TRY(format_layout(editor, layout, op));
    TRY(format_shading(editor, layout ? layout : font, json_string(op, "fill", NULL)));
    if (json_get(op, "outline_level"))
        property_set_value(ctx, layout, "w:outlineLvl",
                           text_format(ctx, "%" PRId64, json_integer(op, "outline_level", 1) - 1));
    format_end(font);
    format_end(layout);
    json_add_flag(ctx, change, "added", !existed);
    return 0;
}
