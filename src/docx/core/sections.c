/* Sections, and the room for text that they give. */
#include "base/number.h"
#include "docx/core/address.h"
#include "docx/core/track.h"

#include <math.h>

XmlNode *final_section(const DocumentEditor *editor) {
    XmlNode *last = editor->body->last;
    while (last && !xml_is_any(last, BLOCK_ELEMENTS " w:sectPr"))
        last = last->previous;
    return xml_is(last, "w:sectPr") ? last : NULL;
}

int document_sections(NodeList *out, DocumentEditor *editor) {
    *out = (NodeList){0};
    if (!final_section(editor))
        xml_add(editor->ctx, editor->body, "w:sectPr");
    EACH_BELOW (section, editor->body, "w:sectPr")
        if (!xml_is(section->parent, "w:sectPrChange"))
            TRY(LIST_ADD(editor->ctx, out, section));
    return context_check(editor->ctx);
}

static const char *margin_type(const XmlNode *reference) {
    return text_in(xml_get(reference, "w:type"), "first even") ? xml_get(reference, "w:type") : "default";
}

/* A section's own reference of the same kind and type as another. */
static const XmlNode *margin_like(const XmlNode *section, const XmlNode *reference) {
    EACH_NAMED (own, section, reference->name)
        if (text_equal(margin_type(own), margin_type(reference)))
            return own;
    return NULL;
}

static bool is_margin(const XmlNode *node) {
    return xml_is_any(node, "w:headerReference w:footerReference");
}

/* Whether the sections before one would hand on the same header or footer. */
static bool is_inherited(const DocumentEditor *editor, const XmlNode *section, const XmlNode *reference) {
    const XmlNode *block = section;
    while (block->parent != editor->body)
        block = block->parent;
    while ((block = xml_previous(block, NULL))) {
        const XmlNode *earlier = margin_like(xml_at(block, "w:pPr/w:sectPr"), reference);
        if (earlier)
            return text_equal(xml_get(earlier, "r:id"), xml_get(reference, "r:id"));
    }
    return false;
}

void section_hand_down(DocumentEditor *editor, const XmlNode *section) {
    XmlNode *next = xml_ancestor(section, "w:body") ? xml_find_next(section, editor->body, "w:sectPr") : NULL;
    while (next && xml_is(next->parent, "w:sectPrChange"))
        next = xml_find_next(next, editor->body, "w:sectPr");
    EACH_CHILD (reference, next ? section : NULL)
        if (is_margin(reference) && !margin_like(next, reference) && !is_inherited(editor, section, reference))
            xml_prepend(next, xml_copy(editor->ctx, reference));
}

void sections_spell_out(Context *ctx, const NodeList *sections) {
    for (size_t index = 1; index < sections->count; index++)
        EACH_CHILD (reference, sections->items[index - 1])
            if (is_margin(reference) && !margin_like(sections->items[index], reference))
                xml_prepend(sections->items[index], xml_copy(ctx, reference));
}

int address_sections(NodeList *out, DocumentEditor *editor, const Json *op) {
    size_t number = (size_t)json_integer(op, "section", 0);
    TRY(document_sections(out, editor));
    if (number > out->count)
        return FAIL(editor->ctx, QUIRE_NOT_FOUND, "insert_break starts a new one.",
                    "there is no section %zu: the document has %zu", number, out->count);
    if (number)
        *out = (NodeList){out->items + number - 1, 1, 1};
    return 0;
}

bool block_shows_anything(const XmlNode *block) {
    EACH_BELOW (node, block, NULL)
        if (xml_is_any(node, "w:t w:sym w:drawing w:pict w:object m:oMath"))
            return true;
    return false;
}

XmlNode *place_closing_break(const Place *place) {
    XmlNode *section = xml_at(place->near, "w:pPr/w:sectPr");
    return section && !place->is_past_break && place->next && block_beside(place->next, xml_previous) == place->near &&
                   !paragraph_is_deleted(place->near) && (place->head || block_shows_anything(place->near))
               ? section
               : NULL;
}

/* While changes are tracked, the break stays with the old paragraph mark, as when Enter is pressed before it. */
void section_extend(DocumentEditor *editor, XmlNode *section, XmlNode *last) {
    Context *ctx = editor->ctx;
    XmlNode *old = section->parent, *paragraph = old->parent;
    if (!xml_is(last, "w:p") || (editor->tracking && !xml_at(last, "w:pPr/w:rPr/w:ins"))) {
        last = xml_insert_after(last, xml_new(ctx, "w:p"));
        xml_append(last, editor->tracking ? properties_copy(ctx, old) : NULL);
    }
    XmlNode *properties = properties_of(ctx, last);
    if (editor->tracking) {
        XmlNode *wanted = xml_copy(ctx, properties), *kept = properties_copy(ctx, old);
        xml_remove_children(properties, NULL);
        EACH_CHILD (child, old)
            xml_append(properties, child);
        EACH_CHILD (child, kept)
            xml_append(old, child);
        property_put(property_ensure(ctx, old, "w:rPr"), track_new(editor, "w:ins"));
        format_become(editor, properties, wanted);
    } else {
        property_put(properties, section);
    }
    properties_prune(xml_child(paragraph, "w:pPr"));
}

XmlNode *place_section(const DocumentEditor *editor, const Place *place) {
    if (place_closing_break(place))
        return place_closing_break(place);
    const XmlNode *block = place->parent == editor->body ? place->next : place->parent;
    while (block && block->parent != editor->body)
        block = block->parent;
    for (; block; block = block->next)
        if (xml_at(block, "w:pPr/w:sectPr"))
            return xml_at(block, "w:pPr/w:sectPr");
    return final_section(editor);
}

int64_t word_twips(const XmlNode *node, const char *attribute, int64_t fallback) {
    static const double per_unit[] = {20, 1440, 1440 / 2.54, 144 / 2.54, 240};
    Slice text = slice_of(xml_get(node, attribute));
    int unit = text.size > 2 ? text_index(text.data + text.size - 2, "pt in cm mm pc") : -1;
    double value;
    text.size -= unit < 0 ? 0 : 2;
    return number_parse(&value, text) && fabs(value) < 1e6 ? llround(value * (unit < 0 ? 1 : per_unit[unit]))
                                                           : fallback;
}

int64_t section_width(const XmlNode *section) {
    const XmlNode *margins = xml_child(section, "w:pgMar");
    int64_t width = word_twips(xml_child(section, "w:pgSz"), "w:w", 12240) - word_twips(margins, "w:left", 1440) -
                    word_twips(margins, "w:right", 1440) - word_twips(margins, "w:gutter", 0);
    return MAX(width, 720);
}

bool section_is_landscape(const XmlNode *section) {
    const XmlNode *size = xml_child(section, "w:pgSz");
    return word_twips(size, "w:w", 0) > word_twips(size, "w:h", 0);
}

int64_t section_column_width(const XmlNode *section) {
    const XmlNode *columns = xml_child(section, "w:cols");
    int64_t count = MIN(MAX(xml_integer(columns, "w:num", 1), 1), 45);
    return (section_width(section) - (count - 1) * word_twips(columns, "w:space", 720)) / count;
}

int64_t place_width(const DocumentEditor *editor, const Place *place) {
    enum { CELL_PADDING = 216 };
    int64_t width = section_column_width(place_section(editor, place));
    const XmlNode *cell_width =
        xml_at(xml_is(place->parent, "w:tc") ? place->parent : xml_ancestor(place->parent, "w:tc"), "w:tcPr/w:tcW");
    if (text_equal(xml_get(cell_width, "w:type"), "dxa"))
        width = word_twips(cell_width, "w:w", width) - CELL_PADDING;
    return MAX(width, 360);
}
