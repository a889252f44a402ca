/* What sets the content of a new slide off: cards, rules and headings, and the lines above and below it. */
#include "base/unicode.h"
#include "drawing/color.h"
#include "pptx/edit/compose.h"

#include <math.h>

void shape_set_insets(Context *ctx, XmlNode *shape, int64_t across, int64_t down) {
    XmlNode *frame = xml_find(shape, "a:bodyPr");
    xml_set_integer(ctx, frame, "lIns", across);
    xml_set_integer(ctx, frame, "tIns", down);
    xml_set_integer(ctx, frame, "rIns", across);
    xml_set_integer(ctx, frame, "bIns", down);
}

void composition_wash(Composition *work, XmlNode *shape, bool is_strong) {
    Context *ctx = work->page.ctx;
    XmlNode *properties = xml_child(shape, "p:spPr");
    const char *color = work->palette.is_dark ? "tx1" : "accent1";
    int opacity = (work->palette.is_dark ? 12 : 9) * (is_strong && work->panels != PANELS_RULES ? 2 : 1);
    /* A veil quietens a picture. */
    if (work->palette.is_on_picture) {
        color = "bg1";
        opacity = is_strong ? 85 : 60;
    } else if (work->palette.is_faint) {
        color = "bg1";
        opacity = is_strong ? 45 : 25;
    }
    xml_remove_children(properties, "a:solidFill a:gradFill");
    xml_place(properties,
              xml_build(ctx, NULL,
                        "<a:solidFill><a:schemeClr val=\"%s\"><a:alpha val='%d'/></a:schemeClr></a:solidFill>", color,
                        opacity * 1000));
}

int composition_add_rule(Composition *work, Box box, const char *color) {
    Context *ctx = work->page.ctx;
    XmlNode *shape = page_add_text_shape(&work->page, &(Slot){.box = box});
    xml_set(ctx, shape_identity(shape), "name", "Rule");
    xml_build(ctx, shape_identity(shape),
              "<a:extLst><a:ext uri='{C183D7F6-B498-43B3-948B-1728B52AA6E4}'><adec:decorative "
              "val='1'/></a:ext></a:extLst>");
    xml_set(ctx, xml_find(shape, "p:cNvSpPr"), "txBox", NULL);
    xml_remove(text_body(shape));
    return color_set_fill(ctx, xml_child(shape, "p:spPr"), color);
}

static int64_t height_of(Composition *work, const XmlNode *shape, double scale) {
    Page *page = &work->page;
    return text_measure(page->editor->metrics, &page->styling, shape, page_box_of(page, shape), scale).height;
}

/* Makes a shape as high as its text, and moves it to the top or the foot of the area, which loses that and a gap. */
static Box take_strip(Composition *work, XmlNode *shape, const char *name, bool is_at_foot, double gap) {
    Box *area = &work->area, box = *area;
    box.height = MIN(height_of(work, shape, 1), area->height / 3);
    int64_t taken = MIN(box.height + composition_length(work, gap), area->height / 2);
    if (is_at_foot)
        box.y += area->height - box.height;
    else
        area->y += taken;
    area->height -= taken;
    xml_set(work->page.ctx, shape_identity(shape), "name", name);
    shape_set_box(work->page.ctx, shape, box);
    text_fit(&work->page, shape, 0);
    return box;
}

int composition_write_subtitle(Composition *work, const char *text) {
    XmlNode *shape;
    bool is_cover = !work->blocks.count && !json_get(work->spec, "numbers");
    TRY(composition_write_lines(
        &shape, work, &(Slot){.box = work->area}, text,
        text_look_of(work->page.ctx, composition_type(work, is_cover ? 20 : 16), work->palette.muted)));
    take_strip(work, shape, "Subtitle", false, 8);
    return 0;
}

/* A low placeholder at the foot that the template has named for the purpose. */
static Slot *source_slot(Composition *work) {
    static const char *const words[] = {"source", "footnote", "quelle", "fußnote", "fuente", "fonte"};
    Context *ctx = work->page.ctx;
    Box slide = deck_box(work->page.editor->deck);
    EACH (slot, &work->slots) {
        if (slot->is_used || !text_equal(slot->type, "body") || slot->box.y < slide.height * 4 / 5)
            continue;
        const char *label = text_format(ctx, "%s %s", text_or(xml_get(shape_identity(slot->model), "name"), ""),
                                        drawing_text(ctx, slot->model));
        for (size_t index = 0; index < COUNT(words); index++)
            if (strcasestr(label, words[index]))
                return slot;
    }
    return NULL;
}

int composition_write_source(Composition *work, const char *text) {
    Context *ctx = work->page.ctx;
    XmlNode *shape;
    Slot *slot = source_slot(work);
    if (slot) {
        slot->is_used = true;
        if (slot->box.y > work->area.y + work->area.height / 2)
            work->area.height = MIN(work->area.height, slot->box.y - work->area.y);
        TRY(composition_write_lines(&shape, work, slot, text, NULL));
        text_fit(&work->page, shape, 0);
        return 0;
    }
    TRY(composition_write_lines(&shape, work, &(Slot){.box = work->area}, text,
                                text_look_of(ctx, composition_type(work, 10), work->palette.muted)));
    shape_set_insets(ctx, shape, 0, 0);
    xml_set(ctx, xml_find(shape, "a:bodyPr"), "anchor", "b");
    take_strip(work, shape, "Source", true, 9);
    return 0;
}

int composition_write_takeaway(Composition *work, const char *text) {
    Context *ctx = work->page.ctx;
    const Palette *palette = &work->palette;
    bool is_ruled = work->panels == PANELS_RULES, is_solid = work->panels == PANELS_SOLID;
    XmlNode *shape;
    Json *look = text_look_of(ctx, composition_type(work, work->area.width < composition_length(work, 700) ? 15 : 17),
                              is_solid ? palette_ink_on(work, palette->strong) : palette->strong);
    json_add_flag(ctx, look, is_ruled ? "italic" : "bold", true);
    json_add_string(ctx, look, "font", is_ruled ? "+mj-lt" : NULL);
    TRY(composition_write_lines(&shape, work, &(Slot){.box = work->area}, text, look));
    shape_set_insets(ctx, shape, composition_length(work, is_ruled ? 0 : 16), composition_length(work, 9));
    xml_set(ctx, xml_find(shape, "a:bodyPr"), "anchor", "ctr");
    Box box = take_strip(work, shape, "Takeaway", true, 14);
    if (is_ruled)
        return composition_add_rule(work, (Box){box.x, box.y, box.width, EMU_PER_POINT}, palette->accent);
    if (is_solid)
        return color_set_fill(ctx, xml_child(shape, "p:spPr"), palette->strong);
    composition_wash(work, shape, true);
    return composition_add_rule(work, (Box){box.x, box.y, composition_length(work, 4), box.height}, palette->accent);
}

bool composition_has_panels(const Composition *work) {
    return work->blocks.count > 1 && work->panels != PANELS_NONE;
}

/* Columns of text are cards with their headings. Above a chart or a table, a heading has only a rule. */
static bool has_cards(const Composition *work) {
    bool is_all_text = true;
    EACH (block, &work->blocks)
        is_all_text &= block->kind == BLOCK_TEXT;
    return is_all_text && composition_has_panels(work) && work->panels != PANELS_RULES;
}

static int64_t padding_of(const Composition *work, const Block *block) {
    return MIN(composition_length(work, 16), block->slot.box.width / 16);
}

static int open_heading(XmlNode **out, Composition *work, Block *block, double size) {
    Context *ctx = work->page.ctx;
    const Palette *palette = &work->palette;
    const char *fill = NULL, *ink = block->is_highlighted ? palette->accent : palette->strong;
    if (has_cards(work) && (block->is_highlighted || work->panels == PANELS_SOLID)) {
        fill = ink;
        ink = palette_ink_on(work, fill);
    }
    Json *look = text_look_of(ctx, size, ink);
    json_add_flag(ctx, look, "bold", true);
    json_add_string(ctx, look, "align", "left");
    json_add_string(ctx, look, "font", work->panels == PANELS_RULES ? "+mj-lt" : NULL);
    block->heading_slot.box = block->slot.box;
    TRY(composition_write_lines(out, work, &block->heading_slot, text_or(block->heading, ""), look));
    xml_set(ctx, block->heading_slot.model ? NULL : shape_identity(*out), "name", "Heading");
    xml_set(ctx, xml_find(*out, "a:bodyPr"), "anchor", has_cards(work) ? "ctr" : "b");
    shape_set_insets(ctx, *out, has_cards(work) || block->is_highlighted ? padding_of(work, block) : 0,
                     composition_length(work, has_cards(work) ? 11 : 5));
    if (has_cards(work) || block->is_highlighted)
        composition_wash(work, *out, block->is_highlighted);
    return color_set_fill(ctx, xml_child(*out, "p:spPr"), fill);
}

static int close_heading(Composition *work, Block *block, XmlNode *shape, int64_t height) {
    Box *box = &block->slot.box, own = {box->x, box->y, box->width, height};
    int64_t taken = height + (has_cards(work) || block->is_highlighted ? 0 : composition_length(work, 6));
    shape_set_box(work->page.ctx, shape, own);
    text_fit(&work->page, shape, 0);
    box->y += taken;
    box->height -= taken;
    if (!has_cards(work))
        return composition_add_rule(work, (Box){own.x, own.y + height, own.width, EMU_PER_POINT},
                                    block->is_highlighted ? work->palette.accent : work->palette.muted);
    if (work->panels == PANELS_SOLID || block->is_highlighted)
        return 0;
    return composition_add_rule(work, (Box){own.x, own.y, own.width, composition_length(work, 3)},
                                work->palette.strong);
}

/* Where the layout has drawn the columns itself. */
static int write_in_place(Composition *work, Block *block) {
    XmlNode *shape;
    Box *box = &block->slot.box, own = block->heading_slot.box;
    int64_t taken = MAX(own.y + own.height - box->y, 0) + composition_length(work, 8);
    box->y += taken;
    box->height -= taken;
    TRY(composition_write_lines(&shape, work, &block->heading_slot, block->heading, NULL));
    text_fit(&work->page, shape, 0);
    return 0;
}

static bool is_crowded(Composition *work, const XmlNode *shape, double scale) {
    Page *page = &work->page;
    TextExtent extent = text_measure(page->editor->metrics, &page->styling, shape, page_box_of(page, shape), scale);
    return extent.splits_word || (double)extent.height > extent.largest * 1.9 * EMU_PER_POINT +
                                                             2 * xml_number(xml_find(shape, "a:bodyPr"), "tIns", 0);
}

int composition_write_headings(double *size, Composition *work) {
    Context *ctx = work->page.ctx;
    bool is_caption = !json_get(work->spec, "columns") && work->blocks.count && work->blocks.items->kind != BLOCK_TEXT;
    double given = composition_type(work, is_caption ? 15 : 20), least = fmin(given, composition_type(work, 15));
    XmlNode **shapes = NEW_ARRAY(ctx, XmlNode *, work->blocks.count + 1);
    int64_t height = 0;
    NEED(shapes);
    *size = given;
    for (size_t index = 0; index < work->blocks.count; index++) {
        Block *block = &work->blocks.items[index];
        if (block->heading && block->heading_slot.box.width > 0)
            TRY(write_in_place(work, block));
        else if (block->heading)
            TRY(open_heading(&shapes[index], work, block, given));
        while (shapes[index] && *size > least && is_crowded(work, shapes[index], *size / given))
            --*size;
    }
    for (size_t index = 0; index < work->blocks.count; index++) {
        TRY(text_apply_look(ctx, shapes[index], text_look_of(ctx, *size, NULL)));
        height = shapes[index] ? MAX(height, height_of(work, shapes[index], 1)) : height;
    }
    for (size_t index = 0; index < work->blocks.count; index++)
        if (shapes[index])
            TRY(close_heading(work, &work->blocks.items[index], shapes[index], MIN(height, work->area.height / 3)));
    if (is_caption)
        *size = composition_type(work, 20);
    return 0;
}

int composition_set_off(Composition *work, Block *block) {
    Box box = block->slot.box;
    int64_t padding = padding_of(work, block);
    bool is_under_rule = block->heading && !has_cards(work);
    if (!composition_has_panels(work))
        return 0;
    if (block->is_highlighted || (work->panels != PANELS_RULES && !is_under_rule)) {
        shape_set_insets(work->page.ctx, block->shape, padding, padding);
        composition_wash(work, block->shape, block->is_highlighted);
        return 0;
    }
    shape_set_insets(work->page.ctx, block->shape, 0, composition_length(work, is_under_rule ? 10 : 4));
    if (is_under_rule || block == work->blocks.items)
        return 0;
    xml_set_integer(work->page.ctx, xml_find(block->shape, "a:bodyPr"), "lIns", padding);
    return composition_add_rule(work, (Box){box.x, box.y, EMU_PER_POINT / 2, box.height}, work->palette.muted);
}
