/* Giving paragraphs their bullets and numbers. The items of a numbered list all name its first number. */
#include "base/number.h"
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

int bullets_note(ListItems *out, const Page *page, const XmlNode *shape) {
    *out = (ListItems){0};
    EACH_NAMED (node, text_body(shape), "a:p")
        if (xml_find(node, "a:t") && bullet_of(page, node))
            TRY(LIST_ADD(page->ctx, out, (ListItem){node, bullet_of(page, node)}));
    return 0;
}

void bullets_keep(Page *page, const ListItems *items) {
    bool has_lost = false;
    double size = 0;
    EACH (item, items) {
        ParagraphStyle style = text_style_of(&page->styling, item->paragraph->parent->parent, item->paragraph);
        size = fmax(size, text_style_font(&page->styling, &style, xml_find(item->paragraph, "a:rPr")).size);
        has_lost |= !text_style_bullet(&style);
    }
    /* One paragraph is no list. */
    if (!has_lost || items->count < 2)
        return;
    /* All the items get their margins by one step, since the design's own levels did not allow for these marks. */
    EACH (item, items) {
        bool is_number = kind_of(item->bullet) == BULLET_NUMBER;
        int64_t step = llround(size * EMU_PER_POINT * (is_number ? 1.6 : 1.1));
        XmlNode *properties = xml_ensure(page->ctx, item->paragraph, "a:pPr");
        xml_set_integer(page->ctx, properties, "marL", MIN(step * (text_level(item->paragraph) + 1), WIDEST_INDENT));
        xml_set_integer(page->ctx, properties, "indent", -MIN(step, WIDEST_INDENT));
        if (bullet_of(page, item->paragraph))
            continue;
        xml_remove_children(properties, "a:buFontTx a:buFont");
        xml_set(page->ctx, xml_ensure(page->ctx, properties, "a:buFont"), "typeface", is_number ? "+mn-lt" : "Arial");
        xml_place(properties,
                  is_number ? xml_copy(page->ctx, item->bullet) : xml_build(page->ctx, NULL, "<a:buChar char='•'/>"));
    }
}

Lists bullet_lists(const Page *page, const NodeList *old, const Paragraphs *paragraphs) {
    Lists lists = {0};
    EACH (node, old)
        lists.is_rewrite =
            lists.is_rewrite || (xml_find(*node, "a:t") && kind_of(bullet_of(page, *node)) == BULLET_NUMBER);
    EACH (paragraph, paragraphs) {
        Bullet kind = paragraph->same ? kind_of(bullet_of(page, paragraph->same)) : paragraph->bullet;
        lists.are_typed[paragraph->level] |= paragraph->has_lead && kind == BULLET_NUMBER;
    }
    return lists;
}

/* A line that is written back as it was read still has its number before its words. */
static int64_t typed_number(const Paragraph *paragraph) {
    const char *text = paragraph->text + strspn(paragraph->text, " ");
    int64_t number = paragraph->number;
    if (paragraph->same && is_digit(*text))
        integer_parse(&number, (Slice){text, strspn(text, "0123456789")});
    return number;
}

/* Whether a paragraph is the next item of a list. `former` is the a:buAutoNum that it came with, or NULL. */
static bool goes_on(const Lists *lists, const Numbering *list, const XmlNode *former, const Paragraph *paragraph,
                    bool is_new) {
    if (!list->bullet || (paragraph->scheme && !text_equal(paragraph->scheme, xml_get(list->bullet, "type"))))
        return false;
    if (!lists->is_rewrite && paragraph->bullet == BULLET_NUMBER)
        return paragraph->number == list->number + 1;
    if (typed_number(paragraph) == 1 && list->first_typed == 1 && list->typed > 1)
        return false;
    if (former && (text_numbers_go_on(list->former, former) || text_numbers_go_on(list->bullet, former)))
        return true;
    /* One that began a list of its own still does, unless it is given the next number. */
    return paragraph->bullet == BULLET_NUMBER && (is_new || !former || paragraph->number == list->number + 1);
}

static void set_bullet(Context *ctx, XmlNode *node, XmlNode *bullet) {
    XmlNode *properties = xml_ensure(ctx, node, "a:pPr");
    xml_remove_children(properties, "a:buAutoNum");
    xml_place(properties, bullet);
}

/* Neighbours that name the same first number are one list. To end it, its last item names its own number. */
static int end_list(Context *ctx, const Numbering *list) {
    if (list->number == xml_integer(list->bullet, "startAt", 1))
        return FAIL(
            ctx, QUIRE_INVALID_ARGUMENT,
            "Renumber them, or keep the numbers as text: {\"text\": \"1. Ann\", \"literal\": true, \"bullet\": false}.",
            "items in a row have the number %" PRId64 ", which PowerPoint would count on from", list->number);
    XmlNode *own = xml_copy(ctx, list->bullet);
    xml_set_integer(ctx, own, "startAt", MIN(list->number, HIGHEST_START));
    set_bullet(ctx, list->item, own);
    return 0;
}

/* Where the item takes its margin from the list style, or is on the slide before, this takes it from there. */
static void align_with_item(Context *ctx, XmlNode *node, const XmlNode *item) {
    XmlNode *properties = xml_ensure(ctx, node, "a:pPr");
    xml_set(ctx, properties, "marL", xml_get(xml_child(item, "a:pPr"), "marL"));
    xml_set(ctx, properties, "indent", "0");
}

int bullet_write(Page *page, Lists *lists, XmlNode *node, const Paragraph *paragraph, bool is_new) {
    Context *ctx = page->ctx;
    int level = text_level(node);
    Numbering *list = &lists->levels[level];
    const XmlNode *bullet = bullet_of(page, node), *former = kind_of(bullet) == BULLET_NUMBER ? bullet : NULL;
    Bullet kind = paragraph->bullet;
    if (kind == BULLET_KEPT && former && lists->are_typed[level] && !paragraph->has_lead && *paragraph->text)
        kind = BULLET_NONE;
    if (kind != BULLET_KEPT && kind != kind_of(bullet)) {
        change_kind(page, node, &(Paragraph){.bullet = kind, .level = paragraph->level});
        bullet = bullet_of(page, node);
    }
    if (bullet)
        lists->items[level] = node;
    else if (json_get(paragraph->look, CONTINUES_ITEM))
        align_with_item(ctx, node, lists->items[level]);
    memset(list + 1, 0, sizeof *list * (size_t)(TEXT_LEVELS - level - 1));
    if (kind_of(bullet) != BULLET_NUMBER) {
        /* Where this parts a list that was one, its count is kept for the items that follow. */
        *list = is_new || former ? (Numbering){.former = list->former, .number = list->number} : (Numbering){0};
        return 0;
    }
    bool is_next = goes_on(lists, list, former, paragraph, is_new);
    XmlNode *wanted = xml_copy(ctx, is_next ? list->bullet : bullet);
    if (!is_next && paragraph->bullet == BULLET_NUMBER)
        xml_set_integer(ctx, wanted, "startAt", MIN(MAX(paragraph->number, 1), HIGHEST_START));
    else if (!list->bullet && paragraph->has_lead && text_numbers_go_on(list->former, former))
        xml_set_integer(ctx, wanted, "startAt", MIN(list->number + 1, HIGHEST_START));
    if (paragraph->scheme)
        xml_set(ctx, wanted, "type", paragraph->scheme);
    if (!is_next && text_numbers_go_on(list->bullet, wanted))
        TRY(end_list(ctx, list));
    if (former && (!is_new || !is_next))
        list->former = former;
    list->bullet = wanted;
    list->item = node;
    list->number = is_next ? list->number + 1 : xml_integer(wanted, "startAt", 1) & INT32_MAX;
    list->typed = typed_number(paragraph);
    if (!is_next)
        list->first_typed = list->typed;
    if (!text_numbers_go_on(bullet, wanted))
        set_bullet(ctx, node, wanted);
    return 0;
}
