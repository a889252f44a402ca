#include "docx/core/seconds.h"

static bool is_empty_change(const XmlNode *node) {
    return xml_is_any(node, "w:ins w:del") && !xml_child(node, NULL) &&
           !xml_is_any(node->parent, "w:rPr w:trPr w:numPr");
}

/* The paragraph whose mark a change is, or NULL. */
static XmlNode *marked_paragraph(const XmlNode *change) {
    return xml_is(change->parent, "w:rPr") && xml_is(change->parent->parent, "w:pPr") ? change->parent->parent->parent
                                                                                      : NULL;
}

/* A mark may be both inserted and deleted, so the seconds of the two stand together. */
static XmlNode *second_from(XmlNode *node, const char *name) {
    while (is_empty_change(node) && !xml_is(node, name))
        node = xml_previous(node, NULL);
    return is_empty_change(node) ? node : NULL;
}

XmlNode *second_of(const XmlNode *change) {
    if (!xml_is_any(change, "w:ins w:del"))
        return NULL;
    const XmlNode *paragraph = marked_paragraph(change);
    if (paragraph)
        return second_from(paragraph->last, change->name);
    return xml_child(change, NULL) ? second_before(change) : NULL;
}

XmlNode *second_before(const XmlNode *second) {
    return second_from(xml_previous(second, NULL), second->name);
}

XmlNode *seconded_change(const XmlNode *node) {
    if (!is_empty_change(node))
        return NULL;
    XmlNode *next = xml_next(node, NULL);
    while (is_empty_change(next))
        next = xml_next(next, NULL);
    if (!next)
        return xml_child(xml_at(node->parent, "w:pPr/w:rPr"), node->name);
    return xml_is(next, node->name) ? next : NULL;
}

static void add_second(DocumentEditor *editor, XmlNode *change, const XmlNode *model) {
    XmlNode *paragraph = marked_paragraph(change);
    for (const XmlNode *known = change; known;
         known = known == change && paragraph ? second_of(change) : second_before(known))
        if (text_equal(xml_get(known, "w:author"), xml_get(model, "w:author")))
            return;
    if (paragraph)
        xml_append(paragraph, track_like(editor, model, model->name));
    else
        xml_insert_before(change, track_like(editor, model, model->name));
}

void seconds_copy(DocumentEditor *editor, XmlNode *change, const XmlNode *model) {
    if (!xml_is_any(change, "w:ins w:del") || !xml_is(model, change->name))
        return;
    add_second(editor, change, model);
    for (const XmlNode *second = second_of(model); second; second = second_before(second))
        add_second(editor, change, second);
}

void seconds_remove(XmlNode *change) {
    for (XmlNode *second; (second = second_of(change));)
        xml_remove(second);
}

XmlNode *second_waiting(const XmlNode *paragraph) {
    return xml_at(paragraph, "w:pPr/w:rPr/w:del") ? NULL : second_from(paragraph->last, "w:del");
}
