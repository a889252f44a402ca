/* Fitting text again after a change that did not aim at its shape: other words, another font, another slide size. */
#include "pptx/edit/content.h"

static bool fits(const Page *page, const Styling *styling, const XmlNode *shape, Box box) {
    TextExtent extent = text_measure(page->editor->metrics, styling, shape, box, 0);
    return !text_overflows(&extent) && !text_breaks_word(&extent);
}

static int64_t table_height(bool *splits_word, const Page *page, const Styling *styling, const XmlNode *frame) {
    int64_t height = 0;
    EACH_NAMED (row, xml_find(frame, "a:tbl"), "a:tr")
        height += text_row_height(page->editor->metrics, styling, row, splits_word);
    return height;
}

static void refit_table(Page *page, const Styling *before, const OldText *text) {
    bool did_split = false, splits = false;
    int64_t old = table_height(&did_split, page, before, text->copy),
            now = table_height(&splits, page, &page->styling, text->shape);
    if (splits && !did_split)
        slide_table_widen(page, xml_find(text->shape, "a:tbl"));
    if (now > old || (splits && !did_split))
        slide_table_settle(page, text->shape);
}

int page_note_texts(OldTexts *out, Context *ctx, const Page *page) {
    *out = (OldTexts){0};
    EACH_BELOW (shape, page->tree, NULL)
        if (xml_is_any(shape, "p:sp p:graphicFrame") && xml_find(shape, "a:t"))
            TRY(LIST_ADD(ctx, out, (OldText){shape, xml_copy(ctx, shape)}));
    return context_check(ctx);
}

void page_refit_texts(Page *page, const OldTexts *texts, const Styling *before) {
    const Styling *old = before ? before : &page->styling;
    EACH (text, texts) {
        if (!before && xml_hash(text->shape) == xml_hash(text->copy))
            continue;
        Box box = page_box_of(page, text->shape);
        if (!xml_is(text->shape, "p:sp")) {
            refit_table(page, old, text);
        } else if (!fits(page, &page->styling, text->shape, box) && fits(page, old, text->copy, box)) {
            if (before)
                text_shrink_with_siblings(page, text->shape);
            text_fit(page, text->shape, 0);
        }
    }
}

void text_shrink_with_siblings(Page *page, XmlNode *shape) {
    enum { SMALLEST = 900 };
    int64_t size = xml_integer(xml_find(shape, "a:rPr"), "sz", 0);
    double scale = size && xml_is(shape->parent, "p:grpSp") ? text_fitting_scale(page, shape, 0) : 1;
    if (scale <= 0 || scale >= 1 || xml_is(text_autofit(&page->styling, shape), "a:spAutoFit"))
        return;
    /* A little is kept in hand, as for any word that has only just been kept whole. */
    int64_t smaller = MAX((int64_t)((double)size * scale * 0.97 / 50) * 50, MIN(size, SMALLEST));
    EACH_NAMED (sibling, shape->parent, "p:sp")
        EACH_BELOW (look, sibling, NULL)
            if (xml_is_any(look, "a:rPr a:endParaRPr") && xml_integer(look, "sz", 0) == size)
                xml_set_integer(page->ctx, look, "sz", smaller);
}
