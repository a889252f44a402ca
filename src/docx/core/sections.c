/* Sections, and the room for text that they give. */
#include "base/number.h"
#include "docx/core/address.h"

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

XmlNode *place_section(const DocumentEditor *editor, const Place *place) {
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

int64_t place_width(const DocumentEditor *editor, const Place *place) {
    enum { CELL_PADDING = 216 };
    const XmlNode *section = place_section(editor, place), *columns = xml_child(section, "w:cols");
    const XmlNode *cell_width =
        xml_at(xml_is(place->parent, "w:tc") ? place->parent : xml_ancestor(place->parent, "w:tc"), "w:tcPr/w:tcW");
    int64_t count = MIN(MAX(xml_integer(columns, "w:num", 1), 1), 45),
            width = (section_width(section) - (count - 1) * word_twips(columns, "w:space", 720)) / count;
    if (text_equal(xml_get(cell_width, "w:type"), "dxa"))
        width = word_twips(cell_width, "w:w", width) - CELL_PADDING;
    return MAX(width, 360);
}
