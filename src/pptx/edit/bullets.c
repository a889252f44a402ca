/* Giving paragraphs their bullets and numbers. The items of a numbered list all name its first number. */
#include "pptx/edit/content.h"

#include <math.h>

enum { WIDEST_INDENT = 51206400, HIGHEST_START = 32767 };

static const XmlNode *bullet_of(const Page *page, const XmlNode *node) {
    ParagraphStyle style = text_style_of(&page->styling, node->parent->parent, node);
    return text_style_bullet(&style);
}

static Bullet kind_of(const XmlNode *bullet) {
    if (!bullet)
        return BULLET_NONE;
    return xml_is(bullet, "a:buAutoNum") ? BULLET_NUMBER : BULLET_DOT;
}

static void change_kind(Page *page, XmlNode *node, const Paragraph *paragraph) {
    Context *ctx = page->ctx;
    ParagraphStyle style = text_style_of(&page->styling, node->parent->parent, node);
    XmlNode *properties = xml_ensure(ctx, node, "a:pPr");
    int64_t step = llround(text_style_font(&page->styling, &style, xml_find(node, "a:rPr")).size * EMU_PER_POINT *
                           (paragraph->bullet == BULLET_NUMBER ? 1.6 : 1.1));
    xml_remove_children(properties, "a:buFontTx a:buFont a:buNone a:buAutoNum a:buChar a:buBlip");
    xml_set_integer(ctx, properties, "marL",
                    MIN(step * (paragraph->level + (paragraph->bullet != BULLET_NONE)), WIDEST_INDENT));
    xml_set_integer(ctx, properties, "indent", paragraph->bullet == BULLET_NONE ? 0 : -MIN(step, WIDEST_INDENT));
    if (paragraph->bullet == BULLET_NONE) {
        xml_place(properties, xml_new(ctx, "a:buNone"));
        return;
    }
    bool is_dot = paragraph->bullet == BULLET_DOT;
    xml_set(ctx, xml_ensure(ctx, properties, "a:buFont"), "typeface", is_dot ? "Arial" : "+mn-lt");
    xml_place(properties, is_dot ? xml_build(ctx, NULL, "<a:buChar char='•'/>")
                                 : xml_build(ctx, NULL, "<a:buAutoNum type='arabicPeriod' startAt='1'/>"));
}

/* Whether a paragraph is the next item of a list. `former` is the a:buAutoNum that it came with, or NULL. */
static bool goes_on(const Numbering *list, const XmlNode *former, const Paragraph *paragraph, bool is_new) {
    if (!list->bullet || (paragraph->scheme && !text_equal(paragraph->scheme, xml_get(list->bullet, "type"))))
        return false;
    if (former && (text_numbers_go_on(list->former, former) || text_numbers_go_on(list->bullet, former)))
        return true;
    /* One that began a list of its own still does, unless it is given the next number. */
    return paragraph->bullet == BULLET_NUMBER && (is_new || !former || paragraph->number == list->number + 1);
}

void bullet_write(Page *page, Numbering lists[TEXT_LEVELS], XmlNode *node, const Paragraph *paragraph, bool is_new) {
    Context *ctx = page->ctx;
    int level = text_level(node);
    Numbering *list = &lists[level];
    const XmlNode *bullet = bullet_of(page, node), *former = kind_of(bullet) == BULLET_NUMBER ? bullet : NULL;
    if (paragraph->bullet != BULLET_KEPT && paragraph->bullet != kind_of(bullet)) {
        change_kind(page, node, paragraph);
        bullet = bullet_of(page, node);
    }
    memset(list + 1, 0, sizeof *list * (size_t)(TEXT_LEVELS - level - 1));
    if (kind_of(bullet) != BULLET_NUMBER) {
        *list = (Numbering){0};
        return;
    }
    bool is_next = goes_on(list, former, paragraph, is_new);
    XmlNode *wanted = xml_copy(ctx, is_next ? list->bullet : bullet);
    if (!is_next && paragraph->bullet == BULLET_NUMBER)
        xml_set_integer(ctx, wanted, "startAt", MIN(MAX(paragraph->number, 1), HIGHEST_START));
    if (paragraph->scheme)
        xml_set(ctx, wanted, "type", paragraph->scheme);
    if (former && (!is_new || !is_next))
        list->former = former;
    list->bullet = wanted;
    list->number = is_next ? list->number + 1 : xml_integer(wanted, "startAt", 1) & INT32_MAX;
    if (text_numbers_go_on(bullet, wanted))
        return;
    XmlNode *properties = xml_ensure(ctx, node, "a:pPr");
    xml_remove_children(properties, "a:buAutoNum");
    xml_place(properties, wanted);
}
