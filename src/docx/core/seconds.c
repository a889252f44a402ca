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

static XmlNode *closing_paragraph(const XmlNode *cell) {
    XmlNode *last = NULL;
    EACH_BELOW (paragraph, cell, "w:p")
        if (xml_ancestor(paragraph, "w:tc") == cell && xml_ancestor(paragraph, "w:p") == xml_ancestor(cell, "w:p"))
            last = paragraph;
    return last;
}

static bool is_cell_of(const XmlNode *cell, const XmlNode *part) {
    return cell == part || xml_ancestor(cell, "w:tr") == part;
}

/* The deletions of a cell's closing mark: the first for NULL, or else the one after `previous`. */
static const XmlNode *next_deletion(const XmlNode *cell, const XmlNode *previous) {
    if (!previous)
        return xml_at(closing_paragraph(cell), "w:pPr/w:rPr/w:del");
    return marked_paragraph(previous) ? second_of(previous) : second_before(previous);
}

bool have_one_author(const XmlNode *change, const XmlNode *other) {
    return change && other && text_equal(xml_get(change, "w:author"), xml_get(other, "w:author"));
}

static bool is_in_every_cell(const XmlNode *part, const XmlNode *change) {
    EACH_FROM (cell, part, "w:tc") {
        if (!is_cell_of(cell, part))
            continue;
        const XmlNode *own = next_deletion(cell, NULL);
        while (own && !have_one_author(change, own))
            own = next_deletion(cell, own);
        if (!own)
            return false;
    }
    return true;
}

const XmlNode *second_of_part(const XmlNode *part, const XmlNode *mark,
                              bool (*counts)(const Settling *settling, const XmlNode *change),
                              const Settling *settling) {
    const XmlNode *cell = word_first(part, "w:tc"), *row = part == cell ? xml_ancestor(cell, "w:tr") : NULL;
    for (const XmlNode *change = NULL; (change = next_deletion(cell, change));) {
        /* Whoever deleted its row has not deleted a cell's column. */
        bool is_of_row = xml_at(row, "w:trPr/w:del") && is_in_every_cell(row, change);
        if (!have_one_author(change, mark) && !is_of_row && counts(settling, change) && is_in_every_cell(part, change))
            return change;
    }
    return NULL;
}

void seconds_add_to_part(DocumentEditor *editor, XmlNode *part, const XmlNode *mark, const XmlNode *model) {
    Context *ctx = editor->ctx;
    EACH_FROM (cell, have_one_author(mark, model) ? NULL : part, "w:tc") {
        XmlNode *paragraph = is_cell_of(cell, part) ? closing_paragraph(cell) : NULL;
        if (!paragraph)
            continue;
        XmlNode *marks = property_ensure(ctx, properties_of(ctx, paragraph), "w:rPr");
        if (!xml_child(marks, "w:del"))
            property_put(marks, track_like(editor, mark, "w:del"));
        seconds_copy(editor, xml_child(marks, "w:del"), track_like(editor, model, "w:del"));
    }
}
