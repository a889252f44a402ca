/* Lists: the template's own List Bullet and List Number where it has them, else definitions of quire's. */
#include "docx/compose/compose.h"

enum { LEVELS = 9, INDENT = 360 };

static const XmlNode *definition_of(const XmlNode *root, const char *id) {
    return xml_child_with(root, "w:abstractNum", "w:abstractNumId",
                          word_value(xml_child_with(root, "w:num", "w:numId", id), "w:abstractNumId"));
}

int list_kind_of(const char **id, DocumentEditor *editor, const XmlNode *paragraph) {
    XmlNode *root;
    *id = xml_get(paragraph_property(editor->document, paragraph, "w:pPr/w:numPr/w:numId"), "w:val");
    if (!*id || part_related_xml(&root, editor->main, "numbering"))
        return -1;
    const XmlNode *definition = definition_of(root, *id);
    const char *level =
        text_or(xml_get(paragraph_property(editor->document, paragraph, "w:pPr/w:numPr/w:ilvl"), "w:val"), "0");
    return !definition ? -1
           : text_equal(word_value(xml_child_with(definition, "w:lvl", "w:ilvl", level), "w:numFmt"), "bullet")
               ? LIST_BULLETS
               : LIST_NUMBERS;
}

static int add_numbered(const char **id, DocumentEditor *editor, XmlNode *node, const char *attribute) {
    XmlNode *root;
    NEED(node);
    TRY(editor_ensure_part(&root, NULL, editor, "numbering"));
    *id = text_format(editor->ctx, "%" PRId64, editor_next_number(editor, root, node->name, attribute));
    xml_set(editor->ctx, node, attribute, *id);
    if (xml_is(root->last, "w:num") && xml_is(node, "w:num"))
        xml_append(root, node);
    else
        xml_place(root, node);
    return 0;
}

int numbering_add_definition(const char **id, DocumentEditor *editor, XmlNode *definition) {
    return add_numbered(id, editor, definition, "w:abstractNumId");
}

int numbering_add_list(const char **id, DocumentEditor *editor, XmlNode *list) {
    return add_numbered(id, editor, list, "w:numId");
}

static XmlNode *new_definition(DocumentEditor *editor, ListKind kind) {
    static const char *const bullets[] = {"•", "–", "•"}, *const formats[] = {"decimal", "lowerLetter", "lowerRoman"};
    Context *ctx = editor->ctx;
    XmlNode *definition = xml_build(ctx, NULL, "<w:abstractNum><w:multiLevelType w:val='multilevel'/></w:abstractNum>");
    const char *path = "";
    for (int level = 0; level < LEVELS; level++) {
        path = text_format(ctx, "%s%s%%%d", path, level ? "." : "", level + 1);
        const char *format = kind == LIST_BULLETS ? "bullet"
                             : kind == LIST_TASKS ? "none"
                                                  : formats[kind == LIST_NUMBERS ? level % 3 : 0];
        const char *text = kind == LIST_BULLETS   ? bullets[level % 3]
                           : kind == LIST_TASKS   ? ""
                           : kind == LIST_NUMBERS ? text_format(ctx, "%%%d.", level + 1)
                                                  : path;
        int hanging = kind >= LIST_HEADINGS ? 567 + MAX(level - 1, 0) * 170 : INDENT - (kind == LIST_TASKS ? 60 : 0);
        XmlNode *node =
            xml_build(ctx, definition,
                      "<w:lvl w:ilvl='%d'><w:start w:val='1'/><w:numFmt w:val='%s'/><w:suff w:val='%s'/><w:lvlText "
                      "w:val='%s'/><w:lvlJc w:val='left'/><w:pPr><w:ind w:left='%d' w:hanging='%d'/></w:pPr></w:lvl>",
                      level, format, kind == LIST_TASKS ? "nothing" : "tab", text,
                      kind == LIST_HEADINGS  ? hanging
                      : kind == LIST_CLAUSES ? hanging * (1 + (level > 1))
                                             : (level + 1) * INDENT + hanging,
                      hanging);
        const char *style =
            kind == LIST_HEADINGS
                ? xml_get(document_style(editor->document, text_format(ctx, "heading %d", level + 1)), "w:styleId")
                : NULL;
        if (style)
            xml_insert_before(xml_child(node, "w:suff"), xml_build(ctx, NULL, "<w:pStyle w:val='%s'/>", style));
    }
    return definition;
}

/* The template's style for an item, if it brings numbering of its own. Under an item that has none, it would not match
 * that one's indent and look. */
static const XmlNode *own_style(const XmlNode **definition, DocumentEditor *editor, ListKind kind, int level) {
    if (level > 0 && !own_style(definition, editor, kind, level - 1))
        return NULL;
    const char *name = kind == LIST_BULLETS ? "List Bullet" : "List Number";
    const XmlNode *style =
        kind > LIST_NUMBERS
            ? NULL
            : document_style(editor->document, level ? text_format(editor->ctx, "%s %d", name, level + 1) : name);
    const char *id = word_value(style, "w:pPr/w:numPr/w:numId");
    XmlNode *root;
    *definition = id && !part_related_xml(&root, editor->main, "numbering") ? definition_of(root, id) : NULL;
    return xml_child(*definition, "w:lvl") ? style : NULL;
}

static int level_of_style(const XmlNode *style) {
    int64_t level = xml_integer(xml_at(style, "w:pPr/w:numPr/w:ilvl"), "w:val", 0);
    return level >= 0 && level < LEVELS ? (int)level : 0;
}

int lists_number_as_clauses(DocumentEditor *editor) {
    const XmlNode *definition;
    if (own_style(&definition, editor, LIST_NUMBERS, 0)) {
        context_warn(editor->ctx, "template_numbering", "Numbered lists follow the template's List Number style.");
        return 0;
    }
    editor->numbers_clauses = true;
    return numbering_add_definition(&editor->list_definitions[LIST_NUMBERS], editor,
                                    new_definition(editor, LIST_CLAUSES));
}

int list_new(const char **id, DocumentEditor *editor, ListKind kind, int level, int64_t start) {
    Context *ctx = editor->ctx;
    const XmlNode *definition, *style = own_style(&definition, editor, kind, level);
    *id = style ? word_value(style, "w:pPr/w:numPr/w:numId") : editor->unordered_lists[kind];
    if (*id && kind != LIST_NUMBERS)
        return 0;
    if (!style && !editor->list_definitions[kind])
        TRY(numbering_add_definition(&editor->list_definitions[kind], editor, new_definition(editor, kind)));
    XmlNode *list = xml_build(ctx, NULL, "<w:num><w:abstractNumId w:val='%s'/></w:num>",
                              style ? xml_get(definition, "w:abstractNumId") : editor->list_definitions[kind]);
    if (kind == LIST_NUMBERS)
        xml_build(ctx, list, "<w:lvlOverride w:ilvl='%d'><w:startOverride w:val='%ld'/></w:lvlOverride>",
                  style ? level_of_style(style) : level, start);
    TRY(numbering_add_list(id, editor, list));
    editor->unordered_lists[kind] = *id;
    return 0;
}

int list_new_plain(const char **id, DocumentEditor *editor) {
    TRY(numbering_add_definition(id, editor, new_definition(editor, LIST_NUMBERS)));
    return numbering_add_list(id, editor,
                              xml_build(editor->ctx, NULL, "<w:num><w:abstractNumId w:val='%s'/></w:num>", *id));
}

void list_set_number(Context *ctx, XmlNode *paragraph, const char *id, int level) {
    XmlNode *numbering = property_put(properties_of(ctx, paragraph), xml_new(ctx, "w:numPr"));
    property_set_value(ctx, numbering, "w:ilvl", text_format(ctx, "%d", level));
    property_set_value(ctx, numbering, "w:numId", id);
}

int list_apply(DocumentEditor *editor, XmlNode *paragraph, ListKind kind, const char *id, int level) {
    const XmlNode *definition, *style = own_style(&definition, editor, kind, level);
    list_set_number(editor->ctx, paragraph, id, style ? level_of_style(style) : level);
    return paragraph_set_style(editor, paragraph, style ? word_value(style, "w:name") : "List Paragraph");
}

int list_restart(const char **id, DocumentEditor *editor, const char *other, int level, int64_t start) {
    XmlNode *root;
    TRY(part_related_xml(&root, editor->main, "numbering"));
    return numbering_add_list(id, editor,
                              xml_build(editor->ctx, NULL,
                                        "<w:num><w:abstractNumId w:val='%s'/><w:lvlOverride "
                                        "w:ilvl='%d'><w:startOverride w:val='%ld'/></w:lvlOverride></w:num>",
                                        xml_get(definition_of(root, other), "w:abstractNumId"), level, start));
}
