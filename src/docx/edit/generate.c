/* office_generate for a document: the design, then the body. */
#include "base/schema.h"
#include "base/schema_resource.h"
#include "docx/edit/operations.h"
#include "drawing/theme.h"
#include "format/properties.h"

/* The style of the template's first table that has one is the house style for tables. */
static int clear_body(DocumentEditor *editor) {
    XmlNode *section = place_section(editor, &(Place){.parent = editor->body});
    editor->table_style = xml_get(xml_find(editor->body, "w:tblStyle"), "w:val");
    const XmlNode *model = table_model_near(editor->document, xml_child(editor->body, "w:tbl"));
    if (!editor->table_style || text_equal(word_value(model, "w:tblPr/w:tblStyle"), editor->table_style))
        editor->table_model = model;
    /* The last section may show headers that an earlier one, which is about to go, handed down. */
    NodeList sections;
    TRY(document_sections(&sections, editor));
    sections_spell_out(editor->ctx, &sections);
    EACH_NAMED (body, editor->body->parent, "w:body")
        if (body != editor->body)
            TRY(node_discard(editor, body));
    XmlNode *old = xml_prepend(editor->body, xml_new(editor->ctx, "holder"));
    EACH_CHILD (block, editor->body)
        if (block != section && block != old)
            xml_append(old, block);
    TRY(node_discard(editor, old));
    EACH_CHILD (marker, editor->body)
        if (marker != section)
            xml_remove(marker);
    return discard_finish(editor);
}

static int set_style_font(DocumentEditor *editor, XmlNode *style, const Json *design, const char *key) {
    Json *format = json_new_object(editor->ctx);
    json_add_string(editor->ctx, format, "font", json_string(design, key, NULL));
    if (*key == 'b') {
        json_add(format, "font_size", json_copy(editor->ctx, json_get(design, "font_size")));
        json_add_string(editor->ctx, format, "language", json_string(design, "language", NULL));
    }
    return style && json_first(format) ? format_font(editor, property_ensure(editor->ctx, style, "w:rPr"), format) : 0;
}

static int number_headings(DocumentEditor *editor) {
    const char *id;
    for (int level = 1; level <= 3; level++)
        TRY(document_style_id(&id, editor->document, text_format(editor->ctx, "heading %d", level)));
    if (xml_at(document_style(editor->document, "heading 1"), "w:pPr/w:numPr"))
        return 0;
    TRY(list_new(&id, editor, LIST_HEADINGS, 0, 1));
    for (int level = 0; level < 9; level++) {
        XmlNode *style = document_style(editor->document, text_format(editor->ctx, "heading %d", level + 1));
        if (style)
            property_put(property_ensure(editor->ctx, style, "w:pPr"),
                         xml_build(editor->ctx, NULL, "<w:numPr><w:ilvl w:val='%d'/><w:numId w:val='%s'/></w:numPr>",
                                   level, id));
    }
    return 0;
}

static int apply_design(DocumentEditor *editor, const Json *design) {
    Document *document = editor->document;
    XmlNode *theme;
    NodeList sections;
    TRY(part_related_xml(&theme, editor->main, "theme"));
    if (theme)
        TRY(theme_apply(editor->ctx, theme, NULL, design));
    if (json_get(design, "colors"))
        TRY(document_resolve_colors(document, document->styles));
    TRY(set_style_font(editor, (XmlNode *)document->default_style, design, "body_font"));
    EACH_NAMED (style, document->styles, "w:style")
        if (slice_starts_caseless(slice_of(word_value(style, "w:name")), "heading ") ||
            text_in(word_value(style, "w:name"), "Title Subtitle"))
            TRY(set_style_font(editor, style, design, "heading_font"));
    if (json_boolean(design, "numbered_headings", false))
        TRY(number_headings(editor));
    if (json_boolean(design, "numbered_clauses", false))
        TRY(lists_number_as_clauses(editor));
    TRY(document_sections(&sections, editor));
    EACH (section, &sections)
        TRY(section_set_page(editor, *section, design));
    return 0;
}

static int add_margins(DocumentEditor *editor, const Json *design, bool numbers_by_default) {
    XmlNode *section = place_section(editor, &(Place){.parent = editor->body});
    const char *header = json_string(design, "header", NULL), *footer = json_string(design, "footer", NULL);
    if (json_boolean(design, "page_numbers", numbers_by_default) && !strstr(text_or(footer, ""), "{page}"))
        footer = footer ? text_format(editor->ctx, "%s\t{page}", footer) : "{page}";
    if (header)
        TRY(margin_set(editor, section, "header", "default", header, NULL));
    return footer
               ? margin_set(editor, section, "footer", "default", footer, text_equal(footer, "{page}") ? "right" : NULL)
               : 0;
}

static int write_body(DocumentEditor *editor, Slice markdown) {
    Place place;
    XmlNode *holder;
    TRY(address_place(&place, editor, NULL));
    Composer composer = composer_at(editor, &place);
    TRY(compose_markdown(&holder, &composer, markdown));
    place_insert(editor, &place, holder);
    const char *author =
        json_string(composer.source->front, "author", json_string(editor->edit->arguments, "author", ""));
    TRY(property_set(editor->document->package, "title", json_string(composer.source->front, "title", "")));
    return *author ? property_set(editor->document->package, "author", author) : 0;
}

int docx_generate(Edit *edit) {
    DocumentEditor *editor = edit->model;
    Json *design = json_get(edit->arguments, "design"), *schema;
    Slice markdown;
    bool was_tracking = editor->tracking;
    TRY(edit_markdown(&markdown, edit));
    editor->tracking = false;
    if (markdown.data)
        TRY(clear_body(editor));
    if (design) {
        TRY(schema_resource(&schema, edit->ctx, "docx/generate.json"));
        TRY(schema_check(edit->ctx, json_get(json_get(schema, "properties"), "design"), design, "design"));
        TRY(apply_design(editor, design));
    }
    TRY(add_margins(editor, design, markdown.data && !json_get(edit->arguments, "template")));
    if (markdown.data)
        TRY(write_body(editor, markdown));
    if (markdown.data || !json_get(edit->arguments, "ops"))
        container_mend(edit->ctx, editor->body);
    editor->tracking = was_tracking && !markdown.data;
    return markdown.data && json_get(edit->arguments, "ops") ? document_assign_ids(editor->document) : 0;
}
