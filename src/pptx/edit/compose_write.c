/* Writes the parts of a new slide into their places. */
#include "base/number.h"
#include "base/suggest.h"
#include "pptx/edit/compose.h"
#include "pptx/ground.h"

#include <math.h>

Json *text_look_with(Context *ctx, const char *flag) {
    Json *look = json_new_object(ctx);
    json_add_flag(ctx, look, flag, true);
    return look;
}

Json *text_look_of(Context *ctx, double size, const char *color) {
    Json *look = json_new_object(ctx);
    json_add_number(ctx, look, "font_size", size);
    json_add_string(ctx, look, "color", color);
    return look;
}

static int write_lines(Composition *work, const Slot *slot, const char *text) {
    XmlNode *shape;
    TRY(composition_write_lines(&shape, work, slot, text, NULL));
    text_fit(&work->page, shape, composition_floor(work));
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
        NEED(shape = page_add_text_shape(&work->page, slot));
        TRY(text_write(&work->page, shape, &paragraphs));
        text_fit(&work->page, shape, composition_floor(work));
        return 0;
    }
    return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, value->string, "free placeholders", &names),
                "the layout has no placeholder \"%s\"", text_brief(ctx, value->string, 60));
}

/* A short table has its rows spread, and the text beside it ends where it does. */
static void fill_with_table(Composition *work, Block *table) {
    Box box = page_box_of(&work->page, table->shape), room = table->slot.box;
    int64_t rows = (int64_t)xml_count(xml_find(table->shape, "a:tbl"), "a:tr"),
            height = MIN(room.height, rows * composition_length(work, work->blocks.count > 1 ? 60 : 68));
    if (table->next_row || height <= box.height)
        return;
    page_move_shape(&work->page, table->shape, (Box){box.x, box.y, box.width, height});
    EACH (block, &work->blocks)
        if (block->kind == BLOCK_TEXT && work->blocks.count == 2 &&
            (height * 3 > room.height * 2 || block->paragraphs.count <= (size_t)rows))
            block->slot.box.height -= room.height - MAX(height, room.height * 2 / 3);
}

static int write_figure(Composition *work, Block *block) {
    Page *page = &work->page;
    bool is_continued = block->next_row, is_narrow = block->slot.box.width < composition_length(work, 480);
    block->slot.largest_type = composition_type(work, is_narrow ? 14 : 18);
    switch (block->kind) {
    case BLOCK_CHART:
        return page_add_chart(&block->shape, page, &block->slot, block->spec);
    case BLOCK_PICTURE:
        return page_add_picture(&block->shape, page, &block->slot, block->spec);
    case BLOCK_DIAGRAM:
        return page_add_diagram(&block->shape, page, &block->slot, block->spec);
    case BLOCK_TABLE:
        TRY(page_add_table(&block->shape, page, &block->slot, block->spec, &block->rows, &block->next_row,
                           json_boolean(work->spec, "continue", true)));
        if (!is_continued)
            fill_with_table(work, block);
        return 0;
    case BLOCK_TEXT:
        break;
    }
    return 0;
}

/* Text is no larger than the headings above it, or than the table beside it. */
static int write_blocks(Composition *work) {
    double heading_size;
    TRY(composition_write_headings(&heading_size, work));
    bool is_roomy = work->blocks.count <= 2 && work->blocks.count &&
                    work->blocks.items[work->blocks.count - 1].slot.box.width > composition_length(work, 400);
    double largest = fmin(fmax(heading_size - (is_roomy ? 0 : 2), composition_type(work, 14)),
                          composition_type(work, is_roomy ? 20 : 18));
    EACH (block, &work->blocks) {
        TRY(write_figure(work, block));
        if (block->kind == BLOCK_TEXT && block->slot.box.width < composition_length(work, 230))
            largest = fmin(largest, composition_type(work, 16));
        if (block->kind == BLOCK_TABLE)
            largest = fmin(largest, fmax(xml_number(xml_find(block->shape, "a:rPr"), "sz", 1800) / 100,
                                         composition_type(work, 14)));
    }
    return composition_write_text(work, largest);
}

/* An unused text placeholder above all the content, or below it. */
static const Slot *spare_slot(Composition *work, bool is_above) {
    bool has_content = work->blocks.count || json_get(work->spec, "numbers");
    EACH (slot, &work->slots) {
        int64_t middle = slot->box.y + slot->box.height / 2;
        bool is_clear = is_above ? middle < work->area.y : middle > work->area.y + work->area.height;
        if (!slot->is_used && text_in(slot->type, "subTitle body obj") && (is_clear || !has_content)) {
            slot->is_used = true;
            return slot;
        }
    }
    return NULL;
}

/* A subtitle takes a placeholder that is left, or else a strip off the top of the content. */
static int write_subtitle(Composition *work, const char *text) {
    const Slot *slot = work->blocks.count ? NULL : slots_take(&work->slots, "subTitle");
    slot = slot ? slot : spare_slot(work, true);
    if (!slot)
        return composition_write_subtitle(work, text);
    Page *page = &work->page;
    XmlNode *shape;
    TRY(composition_write_lines(&shape, work, slot, text, NULL));
    double most = fmax(round(work->title_size * 0.6), composition_type(work, 18));
    if (page->title && text_measure(page->editor->metrics, &page->styling, shape, slot->box, 1).largest > most + 2)
        TRY(text_apply_look(page->ctx, shape, text_look_of(page->ctx, most, NULL)));
    text_fit(page, shape, composition_floor(work));
    return 0;
}

/* In a placeholder of its own if the layout has one, else as the quotation's last paragraph. */
static int write_attribution(Composition *work, const char *name) {
    Context *ctx = work->page.ctx;
    const char *text = text_format(ctx, "— %s", name);
    const Slot *slot = spare_slot(work, false);
    if (slot)
        return write_lines(work, slot, text);
    EACH (block, &work->blocks)
        if (block->kind == BLOCK_TEXT)
            return LIST_ADD(ctx, &block->paragraphs,
                            (Paragraph){.text = text,
                                        .bullet = BULLET_NONE,
                                        .look = text_look_of(ctx, composition_type(work, 18), NULL)});
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give a quote as well.", "the attribution has no text to stand under");
}

/* Puts what was written from the foot upwards after the content, which is the order that it is read in. */
static void move_to_end(Page *page, XmlNode *after, const XmlNode *last) {
    for (XmlNode *shape = NULL; after != last && shape != last;)
        page_append(page, shape = xml_next(after, NULL));
}

static int write_content(Composition *work) {
    Page *page = &work->page;
    const char *subtitle = json_string(work->spec, "subtitle", NULL), *source = json_string(work->spec, "source", NULL),
               *takeaway = json_string(work->spec, "takeaway", NULL);
    if (json_get(work->spec, "attribution"))
        TRY(write_attribution(work, json_string(work->spec, "attribution", "")));
    if (subtitle)
        TRY(write_subtitle(work, subtitle));
    XmlNode *head = page->tree->last;
    if (!text_is_empty(source))
        TRY(composition_write_source(work, source));
    XmlNode *foot = page->tree->last;
    if (!text_is_empty(takeaway))
        TRY(composition_write_takeaway(work, takeaway));
    XmlNode *band = page->tree->last;
    composition_place(work);
    if (json_get(work->spec, "numbers"))
        TRY(composition_write_numbers(work));
    TRY(write_blocks(work));
    move_to_end(page, foot, band);
    move_to_end(page, head, foot);
    return 0;
}

int composition_write(Composition *work, bool is_first) {
    Page *page = &work->page;
    const char *title = json_string(work->spec, "title", NULL);
    XmlNode *before = page->tree->last;
    work->title = (Slot){0};
    if (!text_is_empty(title))
        composition_place_title(work);
    EACH_JSON (value, json_get(work->spec, "placeholders"))
        TRY(write_named(work, value));
    TRY(composition_find_area(work));
    XmlNode *last = page->tree->last;
    if (!text_is_empty(title)) {
        const char *suffix = is_first ? "" : json_string(page->editor->design, "continued", " (continued)");
        TRY(composition_write_title(work, text_format(page->ctx, "%s%s", title, suffix)));
        XmlNode *shape = xml_insert_after(before, page->tree->last);
        last = last == before ? shape : last;
    }
    /* A template that leaves little of the slide gets smaller type and gaps. */
    double unit = work->unit, share = box_covered(deck_box(page->editor->deck), work->area);
    work->unit *= work->blocks.count ? fmin(fmax(sqrt(share / 0.52), 0.85), 1) : 1;
    composition_choose_colors(work);
    TRY(write_content(work));
    work->unit = unit;
    TRY(composition_settle_colors(work, last));
    /* A slide given no content is to be filled by later operations, so it offers its places. */
    bool is_bare = !work->blocks.count && !json_get(work->spec, "numbers") && !json_get(work->spec, "subtitle") &&
                   !json_get(work->spec, "placeholders") && !page->editor->design;
    EACH (slot, &work->slots) {
        if (!is_bare || slot->is_used)
            continue;
        XmlNode *shape = page_add_text_shape(page, slot);
        if (text_in(slot->type, "body obj"))
            composition_seed(work, shape, &work->habit->body, true);
    }
    return page_inherit_footers(page);
}
