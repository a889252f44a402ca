/* Which way a paragraph runs, where its design runs the other way. */
#include "base/unicode.h"
#include "pptx/edit/transfer.h"
#include "text/script.h"

static bool has_right_to_left(const XmlNode *parent) {
    EACH_BELOW (text, parent, "a:t") {
        Slice letters = slice_of(xml_text(text));
        for (int32_t character; letters.size && (character = utf8_next(&letters)) >= 0;)
            if (script_of(character) == SCRIPT_HEBREW || script_of(character) == SCRIPT_ARABIC)
                return true;
    }
    return false;
}

/* The nearest of a paragraph's sources that has an attribute, or their count. */
static size_t source_with(const ParagraphStyle *style, const char *attribute) {
    size_t index = 0;
    while (index < COUNT(style->sources) && !xml_get(style->sources[index], attribute))
        index++;
    return index;
}

static bool inherits_right_to_left(const Page *page, const XmlNode *shape, const XmlNode *paragraph) {
    ParagraphStyle style = text_style_of(&page->styling, shape, paragraph);
    style.sources[0] = NULL;
    size_t source = source_with(&style, "rtl");
    return source < COUNT(style.sources) && xml_boolean(style.sources[source], "rtl", false);
}

static void turn(const Page *page, const XmlNode *shape, XmlNode *paragraph, bool is_right_to_left) {
    enum { MASTERS_TEXT_STYLE = 4 };
    ParagraphStyle style = text_style_of(&page->styling, shape, paragraph);
    size_t source = source_with(&style, "algn");
    const char *side = source < COUNT(style.sources) ? xml_get(style.sources[source], "algn") : "l";
    XmlNode *properties = xml_ensure(page->ctx, paragraph, "a:pPr");
    xml_set(page->ctx, properties, "rtl", is_right_to_left ? "1" : "0");
    /* A side that the shape or its layout names is a matter of design. Otherwise it was only the start of the line. */
    if (source >= MASTERS_TEXT_STYLE && text_equal(side, is_right_to_left ? "l" : "r"))
        xml_set(page->ctx, properties, "algn", is_right_to_left ? "r" : "l");
}

void page_direct_paragraph(const Page *page, const XmlNode *shape, XmlNode *paragraph) {
    if (!xml_get(xml_child(paragraph, "a:pPr"), "rtl") && inherits_right_to_left(page, shape, paragraph) &&
        xml_find(paragraph, "a:t") && !has_right_to_left(paragraph) && !has_right_to_left(page->tree))
        turn(page, shape, paragraph, false);
}

int page_note_directions(Directions *out, const Page *page) {
    *out = (Directions){0};
    EACH_BELOW (paragraph, page->tree, "a:p")
        if (xml_find(paragraph, "a:t"))
            TRY(LIST_ADD(
                page->ctx, out,
                (InheritedDirection){paragraph, inherits_right_to_left(page, paragraph->parent->parent, paragraph)}));
    return 0;
}

void page_keep_directions(const Page *page, const Directions *before) {
    bool reads_from_right = has_right_to_left(page->tree);
    EACH (old, before) {
        const XmlNode *shape = old->paragraph->parent ? old->paragraph->parent->parent : NULL;
        if (!shape || inherits_right_to_left(page, shape, old->paragraph) == old->is_right_to_left ||
            xml_boolean(xml_child(old->paragraph, "a:pPr"), "rtl", old->is_right_to_left) != old->is_right_to_left)
            continue;
        /* Text that ran the wrong way for its script is better off in the new design's direction. */
        if (old->is_right_to_left ? reads_from_right : !has_right_to_left(old->paragraph))
            turn(page, shape, old->paragraph, old->is_right_to_left);
    }
}
