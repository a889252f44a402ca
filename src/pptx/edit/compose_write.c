/* Writes the parts of a new slide into their places. */
#include "base/number.h"
#include "base/suggest.h"
#include "pptx/edit/compose.h"

/* More than any slide holds, so that a long list is not written out anew for each of its slides. */
enum { MOST_PARAGRAPHS = 120 };

Json *text_look_with(Context *ctx, const char *flag) {
    Json *look = json_new_object(ctx);
    json_add_flag(ctx, look, flag, true);
    return look;
}

static Json *look_of_size(Context *ctx, double points) {
    Json *look = json_new_object(ctx);
    json_add_number(ctx, look, "font_size", points);
    return look;
}

static double floor_of(const Composition *work) {
    return json_number(work->spec, "min_font_size", json_number(work->page.editor->design, "min_font_size", 0));
}

static int write_into(Composition *work, const Slot *slot, const Paragraphs *paragraphs) {
    XmlNode *shape = page_add_text_shape(&work->page, slot);
    NEED(shape);
    /* A text box lines up with the text of the placeholders. */
    EACH_CHILD (model, slot->model ? NULL : xml_at(work->page.styling.lineage.master, "p:cSld/p:spTree"))
        if (text_equal(shape_placeholder_type(model), "body"))
            xml_set(work->page.ctx, xml_find(shape, "a:bodyPr"), "lIns", xml_get(xml_find(model, "a:bodyPr"), "lIns"));
    TRY(text_write(&work->page, shape, paragraphs));
    text_fit(&work->page, shape, shape_is_title(shape) ? 0 : floor_of(work));
    return 0;
}

static int write_lines(Composition *work, const Slot *slot, const char *text, const Json *look) {
    Paragraphs paragraphs = {0};
    TRY(paragraphs_from_lines(&paragraphs, work->page.ctx, text, look, false));
    EACH (paragraph, &paragraphs)
        paragraph->bullet = text_in(slot->type, "title ctrTitle") ? BULLET_KEPT : BULLET_NONE;
    return write_into(work, slot, &paragraphs);
}

/* For a layout with no title: a low text placeholder at its top, else the master's title, else a text box. */
static Slot improvised_title(Composition *work) {
    Box slide = deck_box(work->page.editor->deck);
    EACH (slot, &work->slots) {
        if (text_equal(slot->type, "body") && slot->box.y + slot->box.height < slide.height / 4 &&
            slot->box.width > slide.width / 3) {
            slot->is_used = true;
            return *slot;
        }
    }
    EACH_CHILD (model, xml_at(work->page.styling.lineage.master, "p:cSld/p:spTree"))
        if (shape_is_title(model))
            return (Slot){.model = model, .type = "title", .box = page_box_of(&work->page, model)};
    return (Slot){.box = {slide.width / 20, slide.height / 25, slide.width * 9 / 10, slide.height / 7}};
}

static int write_title(Composition *work, const char *title) {
    const Slot *slot = slots_take(&work->slots, "title ctrTitle");
    if (slot)
        return write_lines(work, slot, title, NULL);
    Slot own = improvised_title(work);
    Json *look = own.model ? NULL : text_look_with(work->page.ctx, "bold");
    json_add_number(work->page.ctx, look, "font_size", 28);
    TRY(write_lines(work, &own, title, look));
    work->page.title = work->page.tree->last;
    EACH (other, &work->slots) {
        int64_t overlap = own.box.y + own.box.height - other->box.y;
        if (overlap > 0 && overlap < other->box.height / 2) {
            other->box.y += overlap;
            other->box.height -= overlap;
        }
    }
    return 0;
}

static int write_named(Composition *work, const Json *value) {
    Context *ctx = work->page.ctx;
    TextList names = {0};
    Paragraphs paragraphs = {0};
    XmlNode *shape;
    EACH (slot, &work->slots) {
        const char *name = text_or(xml_get(shape_identity(slot->model), "name"), "");
        int64_t index = xml_integer(shape_placeholder(slot->model), "idx", 0);
        if (slot->is_used)
            continue;
        TRY(LIST_ADD(ctx, &names, text_format(ctx, "%" PRId64 " (%s)", index, name)));
        if (index != integer_or(value->string, -1) && !text_equal(name, value->string))
            continue;
        slot->is_used = true;
        if (text_equal(slot->type, "pic"))
            return page_add_picture(&shape, &work->page, slot, value);
        TRY(paragraphs_read(&paragraphs, ctx, value, BULLET_KEPT));
        return write_into(work, slot, &paragraphs);
    }
    return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, value->string, "free placeholders", &names),
                "the layout has no placeholder \"%s\"", text_brief(ctx, value->string, 60));
}

/* How many paragraphs stay on this slide: an even share if one more slide will do, and not parted from their children.
 */
static size_t break_point(const Paragraphs *all, size_t fitting) {
    size_t count = MAX(all->count < 2 * fitting ? MIN((all->count + 1) / 2, fitting) : fitting, 1);
    for (size_t at = count; at > count / 2 && at < all->count; at--)
        if (!all->items[at].level)
            return at;
    return count;
}

/* Type that was sized for a whole slide is too large for a column of it. */
static void narrow_type(Page *page, const XmlNode *shape, const Slot *slot, Paragraphs *paragraphs) {
    ParagraphStyle style = text_style_of(&page->styling, shape, NULL);
    if (slot->box.width * 3 > page_box_of(page, slot->model).width * 2 ||
        text_style_font(&page->styling, &style, NULL).size <= 24)
        return;
    EACH (paragraph, paragraphs) {
        Json *look = paragraph->look ? json_copy(page->ctx, paragraph->look) : json_new_object(page->ctx);
        if (!json_get(look, "font_size"))
            json_add_number(page->ctx, look, "font_size", paragraph->level ? 18 : 22);
        paragraph->look = look;
    }
}

static int write_text(Composition *work, Block *block) {
    Page *page = &work->page;
    Paragraphs shown = block->paragraphs;
    bool may_continue = json_boolean(work->spec, "continue", true);
    XmlNode *shape = page_add_text_shape(page, &block->slot);
    NEED(shape);
    shown.count = may_continue ? MIN(shown.count, MOST_PARAGRAPHS) : shown.count;
    narrow_type(page, shape, &block->slot, &shown);
    TRY(text_write(page, shape, &shown));
    if (may_continue && shown.count > 1 && text_fitting_scale(page, shape, floor_of(work)) <= 0) {
        shown.count = break_point(
            &block->paragraphs, text_measure(page->editor->metrics, &page->styling, shape, block->slot.box, 1).fitting);
        TRY(text_write(page, shape, &shown));
    }
    /* A quotation, and a few lines beside a chart or a picture, stand in the middle. */
    BlockKind first = work->blocks.items[0].kind;
    bool is_beside = work->blocks.count == 2 && !block->heading && !json_get(work->spec, "columns") &&
                     (first == BLOCK_CHART || first == BLOCK_PICTURE);
    if (is_beside || json_get(work->spec, "quote"))
        xml_set(page->ctx, xml_find(shape, "a:bodyPr"), "anchor", "ctr");
    text_fit(page, shape, floor_of(work));
    block->paragraphs.items += shown.count;
    block->paragraphs.count = block->paragraphs.capacity = block->paragraphs.count - shown.count;
    return 0;
}

static int write_heading(Composition *work, Block *block) {
    Json *look = NULL;
    if (!block->heading_slot.model) {
        int64_t height = MIN(40 * EMU_PER_POINT, block->slot.box.height / 3);
        block->heading_slot.box = (Box){block->slot.box.x, block->slot.box.y, block->slot.box.width, height};
        block->slot.box.y += height;
        block->slot.box.height -= height;
        look = text_look_with(work->page.ctx, "bold");
        json_add_number(work->page.ctx, look, "font_size", 22);
    }
    return write_lines(work, &block->heading_slot, block->heading, look);
}

static int write_block(Composition *work, Block *block) {
    XmlNode *shape;
    if (block->heading)
        TRY(write_heading(work, block));
    if (block->kind == BLOCK_TEXT)
        return block->paragraphs.count ? write_text(work, block) : 0;
    if (block->kind == BLOCK_DIAGRAM)
        return page_add_diagram(&shape, &work->page, &block->slot, block->spec);
    if (block->kind == BLOCK_TABLE)
        return page_add_table(&shape, &work->page, &block->slot, block->spec, &block->rows, &block->next_row,
                              json_boolean(work->spec, "continue", true));
    return (block->kind == BLOCK_CHART ? page_add_chart : page_add_picture)(&shape, &work->page, &block->slot,
                                                                            block->spec);
}

/* An unused text placeholder above all the content, or below it. */
static const Slot *spare_slot(Composition *work, bool is_above) {
    EACH (slot, &work->slots) {
        bool suits = !slot->is_used && text_in(slot->type, "subTitle body obj") &&
                     (!json_get(work->spec, "numbers") || slot->box.y + slot->box.height <= work->numbers.y);
        EACH (block, &work->blocks)
            suits &= (slot->box.y < block->slot.box.y) == is_above;
        if (suits) {
            slot->is_used = true;
            return slot;
        }
    }
    return NULL;
}

/* A subtitle takes a placeholder that is left, or else a strip off the top of the content. */
static int write_subtitle(Composition *work, const char *text) {
    enum { HEIGHT = 34 * EMU_PER_POINT };
    const Slot *slot = slots_take(&work->slots, "subTitle");
    slot = slot ? slot : spare_slot(work, true);
    if (slot)
        return write_lines(work, slot, text, NULL);
    Slot strip = {.box = page_content_area(&work->page)};
    if (json_get(work->spec, "numbers")) {
        strip.box = work->numbers;
        work->numbers.y += HEIGHT;
        work->numbers.height -= HEIGHT;
    }
    for (size_t index = 0; index < work->blocks.count && !json_get(work->spec, "numbers"); index++) {
        Box *box = &work->blocks.items[index].slot.box;
        strip.box = index ? box_around(strip.box, *box) : *box;
        box->y += HEIGHT;
        box->height -= MIN(HEIGHT, box->height / 2);
    }
    strip.box.height = HEIGHT;
    return write_lines(work, &strip, text, look_of_size(work->page.ctx, 18));
}

/* A small line at the foot, which the content makes room for. */
static int write_source(Composition *work, const char *text) {
    enum { HEIGHT = 22 * EMU_PER_POINT };
    Slot strip = {.box = page_content_area(&work->page)};
    strip.box.y += strip.box.height - HEIGHT;
    strip.box.height = HEIGHT;
    EACH (block, &work->blocks)
        block->slot.box.height = MIN(block->slot.box.height, MAX(strip.box.y - block->slot.box.y, HEIGHT));
    return write_lines(work, &strip, text, look_of_size(work->page.ctx, 11));
}

/* In a placeholder of its own if the layout has one, else as the quotation's last paragraph. */
static int write_attribution(Composition *work, const char *name) {
    Context *ctx = work->page.ctx;
    const char *text = text_format(ctx, "— %s", name);
    const Slot *slot = spare_slot(work, false);
    if (slot)
        return write_lines(work, slot, text, NULL);
    EACH (block, &work->blocks)
        if (block->kind == BLOCK_TEXT)
            return LIST_ADD(ctx, &block->paragraphs,
                            (Paragraph){.text = text, .bullet = BULLET_NONE, .look = look_of_size(ctx, 18)});
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give a quote as well.", "the attribution has no text to stand under");
}

int composition_write(Composition *work, bool is_first) {
    Context *ctx = work->page.ctx;
    const char *title = json_string(work->spec, "title", NULL),
               *attribution = json_string(work->spec, "attribution", NULL);
    if (!text_is_empty(title))
        TRY(write_title(work, is_first
                                  ? title
                                  : text_format(ctx, "%s%s", title,
                                                json_string(work->page.editor->design, "continued", " (continued)"))));
    EACH_JSON (value, is_first ? json_get(work->spec, "placeholders") : NULL)
        TRY(write_named(work, value));
    TRY(composition_place(work));
    if (json_get(work->spec, "subtitle"))
        TRY(write_subtitle(work, json_string(work->spec, "subtitle", "")));
    if (json_get(work->spec, "source"))
        TRY(write_source(work, json_string(work->spec, "source", "")));
    if (json_get(work->spec, "numbers"))
        TRY(page_add_numbers(&work->page, work->numbers, json_get(work->spec, "numbers"), !work->blocks.count));
    if (attribution)
        TRY(write_attribution(work, attribution));
    EACH (block, &work->blocks)
        TRY(write_block(work, block));
    /* A slide given no content is to be filled by later operations, so it offers its places. */
    bool is_bare = !work->blocks.count && !json_get(work->spec, "numbers") && !json_get(work->spec, "subtitle") &&
                   !json_get(work->spec, "placeholders") && !work->page.editor->design;
    EACH (slot, &work->slots)
        if (is_bare && !slot->is_used)
            page_add_text_shape(&work->page, slot);
    return page_inherit_footers(&work->page);
}
