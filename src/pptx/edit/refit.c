/* Fitting text again after a change that did not aim at its shape: other words, another font, another slide size. */
#include "pptx/edit/content.h"

#include <math.h>
#include <stdlib.h>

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
        slide_table_squeeze(page, text->shape, old);
}

int page_note_texts(OldTexts *out, Context *ctx, const Page *page) {
    *out = (OldTexts){0};
    EACH_BELOW (shape, page->tree, NULL)
        if (xml_is_any(shape, "p:sp p:graphicFrame") && xml_find(shape, "a:t"))
            TRY(LIST_ADD(ctx, out, (OldText){shape, xml_copy(ctx, shape)}));
    return context_check(ctx);
}

static void refit_shape(Page *page, const OldText *text, const Styling *before) {
    const Styling *old = before ? before : &page->styling;
    Box box = page_box_of(page, text->shape);
    TextExtent extent = text_measure(page->editor->metrics, old, text->copy, box, 1);
    if (!before)
        text_keep_clear(page, text->shape, 0, true, &extent);
    text_follow_width(page, text->shape, &extent);
    if (fits(page, &page->styling, text->shape, box) || !fits(page, old, text->copy, box))
        return;
    if (before)
        text_shrink_with_siblings(page, text->shape);
    text_refit(page, text->shape, 0, &extent);
}

void page_refit_texts(Page *page, const OldTexts *texts, const Styling *before) {
    EACH (text, texts) {
        if (!before && xml_hash(text->shape) == xml_hash(text->copy))
            continue;
        if (xml_is(text->shape, "p:sp"))
            refit_shape(page, text, before);
        else
            refit_table(page, before ? before : &page->styling, text);
    }
}

void page_refit_copied(Page *page, const OldTexts *texts, const Styling *before) {
    page_widen_labels(page, texts, before);
    EACH (text, texts) {
        if (!xml_is(text->shape, "p:sp"))
            refit_table(page, before, text);
        else if (!shape_placeholder(text->shape) && text_extent(page, text->shape).wraps)
            refit_shape(page, text, before);
    }
}

void page_widen_labels(Page *page, const OldTexts *texts, const Styling *before) {
    EACH (text, texts) {
        if (!xml_is(text->shape, "p:sp") || shape_placeholder(text->shape))
            continue;
        TextExtent extent = text_measure(page->editor->metrics, before, text->copy, page_box_of(page, text->shape), 1);
        if (text_extent(page, text->shape).width > extent.width)
            text_follow_width(page, text->shape, &extent);
    }
}

/* In a group, bare labels are one kind and boxes another. */
static bool are_siblings(const Page *page, const XmlNode *first, const XmlNode *second) {
    Box a = page_box_of(page, first), b = page_box_of(page, second);
    if (xml_is(first->parent, "p:grpSp"))
        return !xml_at(first, "p:spPr/a:solidFill") == !xml_at(second, "p:spPr/a:solidFill");
    return llabs(a.width - b.width) < EMU_PER_POINT && llabs(a.height - b.height) < EMU_PER_POINT;
}

static void scale_type(const Page *page, XmlNode *frame, double factor) {
    EACH_BELOW (paragraph, frame, "a:p") {
        ParagraphStyle style = text_style_of(&page->styling, xml_ancestor(paragraph, "a:tc"), paragraph);
        xml_ensure(page->ctx, xml_find(paragraph, "a:t") ? NULL : paragraph, "a:endParaRPr");
        EACH_CHILD (child, paragraph) {
            if (!xml_is_any(child, "a:r a:fld a:br a:endParaRPr"))
                continue;
            XmlNode *look = xml_is(child, "a:endParaRPr") ? child : xml_ensure(page->ctx, child, "a:rPr");
            double size = text_style_font(&page->styling, &style, look).size * factor;
            xml_set_integer(page->ctx, look, "sz", MAX((int64_t)(size * 10) * 10, 100));
        }
    }
}

void slide_table_keep_size(Page *page, XmlNode *frame) {
    enum { STEPS = 5 };
    Box box = page_box_of(page, frame);
    for (int step = 0; step <= STEPS; step++) {
        SCRATCH(scratch, page->ctx);
        Page trial = *page;
        bool splits_word = false;
        double factor = 1 - 0.04 * step;
        XmlNode *copy = step ? xml_copy(&scratch, frame) : frame;
        trial.ctx = &scratch;
        scale_type(&trial, step ? copy : NULL, factor);
        if (table_height(&splits_word, page, &page->styling, copy) > box.height * 103 / 100 || splits_word)
            continue;
        scale_type(page, step ? frame : NULL, factor);
        return;
    }
}

/* In hundredths of a point. A placeholder's is a matter of its layout, so only a size of its own counts. */
static int64_t size_of(const Page *page, const XmlNode *shape, const XmlNode *look) {
    if (!look || xml_get(look, "sz") || shape_placeholder(shape))
        return xml_integer(look, "sz", 0);
    ParagraphStyle style = text_style_of(&page->styling, shape, xml_ancestor(look, "a:p"));
    return llround(text_style_font(&page->styling, &style, look).size * 100);
}

static bool has_stored_scale(const XmlNode *shape) {
    return text_share(xml_find(shape, "a:normAutofit"), "fontScale", 1) < 1;
}

void text_shrink_with_siblings(Page *page, XmlNode *shape) {
    enum { SMALLEST = 900 };
    /* Such text is fitted by that scale, which would make smaller type smaller again. */
    if (has_stored_scale(shape))
        return;
    int64_t size = size_of(page, shape, xml_find(shape, "a:rPr"));
    double scale = size && !shape_placeholder(shape) ? text_fitting_scale(page, shape, 0) : 1;
    /* Bare text may grow as it is set to, but a box that shows would run into its neighbours. */
    bool may_grow = xml_is(text_autofit(&page->styling, shape), "a:spAutoFit") &&
                    !xml_find(xml_child(shape, "p:spPr"), "a:solidFill");
    if (scale <= 0 || scale >= 1 || may_grow)
        return;
    /* A little is kept in hand, as for any word that has only just been kept whole. */
    int64_t smaller = MAX((int64_t)((double)size * scale * 0.97 / 50) * 50, MIN(size, SMALLEST));
    EACH_NAMED (sibling, shape->parent, "p:sp")
        EACH_BELOW (look, are_siblings(page, shape, sibling) && !has_stored_scale(sibling) ? sibling : NULL, NULL)
            if (xml_is_any(look, "a:rPr a:endParaRPr") && size_of(page, sibling, look) == size)
                xml_set_integer(page->ctx, look, "sz", smaller);
}
