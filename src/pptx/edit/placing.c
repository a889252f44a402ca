/* Where each part of a new slide goes: which placeholder it takes, and how much of the slide. */
#include "pptx/edit/compose.h"
#include "pptx/ground.h"

#include <stdlib.h>

#define CONTENT_TYPES "body obj subTitle"

static Box slide_of(const Composition *work) {
    return deck_box(work->page.editor->deck);
}

static Box top_strip(Box slide) {
    return (Box){slide.width / 20, slide.height / 25, slide.width * 9 / 10, slide.height / 7};
}

/* For a layout with no title: a low text placeholder at its top, else the master's title, else a box of its own. */
static Slot improvised_title(Composition *work) {
    Box slide = slide_of(work);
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
    if (!work->blocks.count && !work->page.index)
        return (Slot){.box = {slide.width / 20, slide.height / 4, slide.width * 9 / 10, slide.height / 4}};
    return (Slot){.box = top_strip(slide)};
}

void composition_place_title(Composition *work) {
    const Slot *slot = slots_take(&work->slots, "title ctrTitle");
    Box slide = slide_of(work);
    work->title = slot ? *slot : improvised_title(work);
    if (box_covered(work->habit->title.box, slide) > 0.8)
        work->title.box = work->habit->title.box;
    if (box_covered(work->title.box, slide) < 0.7 || work->title.box.height < slide.height / 40)
        work->title.box = top_strip(slide);
}

static int compare_across(const void *first, const void *second) {
    const Slot *a = *(Slot *const *)first, *b = *(Slot *const *)second;
    if (llabs(a->box.x - b->box.x) > EMU_PER_INCH / 4)
        return a->box.x < b->box.x ? -1 : 1;
    return (a->box.y > b->box.y) - (a->box.y < b->box.y);
}

/* A low text placeholder that stands right above a block's. */
static void find_heading_slot(Composition *work, Block *block) {
    Box below = block->slot.box;
    EACH (slot, &work->slots) {
        Box box = slot->box;
        if (slot->is_used || !text_equal(slot->type, "body") || box.y >= below.y || box.height > below.height / 2 ||
            llabs(box.x - below.x) > below.width / 4 || box.width > below.width * 5 / 4)
            continue;
        slot->is_used = true;
        block->heading_slot = *slot;
        return;
    }
}

static Box joined(Box first, Box second) {
    if (first.width <= 0 || second.width <= 0)
        return first.width > 0 ? first : second;
    return box_around(first, second);
}

/* With too few to go round, text comes first, and its columns share the largest. */
static void share_slot(Composition *work, const Slot *slot) {
    bool is_claimed = false;
    EACH (block, &work->blocks)
        is_claimed |= block->kind == BLOCK_TEXT;
    EACH (block, &work->blocks) {
        if (block->slot.model || (block->kind != BLOCK_TEXT && is_claimed))
            continue;
        block->slot = *slot;
        is_claimed = true;
    }
}

/* Makes the area the box around all that were taken. `has_all` tells whether each block got one of its own. */
static int take_slots(bool *has_all, Composition *work) {
    static const char *const own_types[] = {[BLOCK_CHART] = "chart", [BLOCK_TABLE] = "tbl", [BLOCK_PICTURE] = "pic"};
    LIST(Slot *) general = {0};
    size_t waiting = 0, index = 0;
    work->area = (Box){0};
    EACH (block, &work->blocks) {
        const char *type = block->kind < COUNT(own_types) ? own_types[block->kind] : NULL;
        Slot *own = type ? slots_take(&work->slots, type) : NULL;
        block->slot = own ? *own : (Slot){0};
        block->heading_slot = (Slot){0};
        waiting += !own;
    }
    for (Slot *slot; general.count < waiting && (slot = slots_take(&work->slots, CONTENT_TYPES));) {
        /* A caption or a label is no place for a column of content. */
        if (general.count &&
            box_covered(slide_of(work), slot->box) * 4 < box_covered(slide_of(work), general.items[0]->box)) {
            slot->is_used = false;
            break;
        }
        TRY(LIST_ADD(work->page.ctx, &general, slot));
        work->area = joined(work->area, slot->box);
    }
    *has_all = general.count == waiting && work->blocks.count;
    if (general.count && !*has_all)
        share_slot(work, general.items[0]);
    LIST_SORT(&general, compare_across);
    EACH (block, &work->blocks) {
        if (*has_all && !block->slot.model && index < general.count)
            block->slot = *general.items[index++];
        if (*has_all && block->heading)
            find_heading_slot(work, block);
        work->area = joined(joined(work->area, block->slot.box), block->heading_slot.box);
    }
    return 0;
}

static bool is_fair(Box area, Box slide) {
    return box_is_wide(area, slide) && area.height >= slide.height * 2 / 5 && box_covered(area, slide) > 0.9;
}

static int keep_clear(Composition *work, bool may_narrow) {
    const Page *page = &work->page;
    NodeList own = {0};
    EACH_CHILD (shape, page->tree)
        if (shape_is(shape))
            TRY(LIST_ADD(page->ctx, &own, shape));
    return page_clear_of_artwork(&work->area, page, &own, composition_length(work, 6), may_narrow);
}

/* Panels, frames or rules that the layout has drawn for its placeholders. */
static bool has_own_artwork(const Composition *work) {
    EACH_CHILD (shape, xml_at(work->page.styling.lineage.layout, "p:cSld/p:spTree")) {
        Box box = shape_is(shape) && !shape_placeholder(shape) ? page_box_of(&work->page, shape) : (Box){0};
        if (box.width > 0 && box_covered((Box){box.x, box.y, box.width, MAX(box.height, 1)}, work->area) > 0.6)
            return true;
    }
    return false;
}

static bool suits_as_it_is(const Composition *work) {
    Box slide = slide_of(work);
    bool has_picture_slot = false;
    EACH (block, &work->blocks)
        has_picture_slot |= text_equal(block->slot.type, "pic");
    if (json_get(work->spec, "numbers") || box_covered(work->area, slide) < 0.9)
        return false;
    if (json_get(work->spec, "placeholders") || has_picture_slot)
        return true;
    if (json_get(work->spec, "layout") || work->like.part || json_get(work->spec, "quote"))
        return work->area.height > slide.height / 5 && (!work->like.part || box_is_wide(work->area, slide));
    return is_fair(work->area, slide) && has_own_artwork(work);
}

/* Then the master has settled the margins, whatever artwork reaches into them. */
static bool has_wide_body(const Composition *work) {
    EACH_CHILD (shape, xml_at(work->page.styling.lineage.master, "p:cSld/p:spTree"))
        if (text_equal(shape_placeholder_type(shape), "body") &&
            is_fair(page_box_of(&work->page, shape), slide_of(work)) &&
            page_box_of(&work->page, shape).x == work->area.x)
            return !xml_find(xml_at(work->page.styling.lineage.layout, "p:cSld/p:spTree"), "p:pic");
    return false;
}

static Box usual_area(const Composition *work) {
    Box slide = slide_of(work), learnt = work->habit->body.box, area = page_content_area(&work->page);
    if (is_fair(learnt, slide))
        area = learnt;
    EACH (slot, &work->slots)
        if (text_in(slot->type, "body obj chart tbl") && is_fair(slot->box, slide))
            area = slot->box;
    area.height = MIN(area.height, slide.height * 24 / 25 - area.y);
    return area;
}

int composition_find_area(Composition *work) {
    Box slide = slide_of(work);
    int64_t gap = composition_length(work, 8);
    bool has_all, has_content = work->blocks.count || json_get(work->spec, "numbers");
    TRY(take_slots(&has_all, work));
    work->keeps_places = has_all && suits_as_it_is(work);
    if (work->keeps_places) {
        work->area = box_avoiding(work->area, work->title.box, 0, 0.5, false);
        EACH (block, &work->blocks)
            if (!text_equal(block->slot.type, "pic") && !block->heading_slot.model)
                block->slot.box = page_clear_of_marks(&work->page, block->slot.box);
        return 0;
    }
    bool is_given = work->area.width > 0 && json_get(work->spec, "placeholders");
    if (!is_given && !is_fair(work->area, slide))
        work->area = usual_area(work);
    else if (!is_given && json_get(work->spec, "numbers"))
        work->area = joined(work->area, usual_area(work));
    else
        is_given = true;
    Box rest = work->title.box.width > 0 ? box_avoiding(work->area, work->title.box, gap, 0.1, true) : work->area;
    if (has_content && work->title.box.width > 0 && !json_get(work->spec, "placeholders") &&
        (!box_is_wide(rest, slide) || rest.height < slide.height / 3 || box_covered(work->title.box, rest) > 0)) {
        work->title.box = top_strip(slide);
        rest = box_avoiding(work->area, work->title.box, gap, 0.1, false);
    }
    work->area = rest;
    bool is_plain = work->blocks.count == 1 && work->blocks.items->kind == BLOCK_TEXT && is_given &&
                    !json_get(work->spec, "source") && !json_get(work->spec, "takeaway");
    if (!is_plain)
        TRY(keep_clear(work, !is_given && !has_wide_body(work)));
    if (has_content)
        work->area = page_clear_of_marks(&work->page, work->area);
    return 0;
}

static Box between(Box box, Box area) {
    int64_t top = MAX(box.y, area.y), bottom = MIN(box.y + box.height, area.y + area.height);
    return (Box){box.x, top, box.width, MAX(bottom - top, EMU_PER_INCH / 4)};
}

/* Text beside a chart, a table or a diagram gets a third, and beside a picture or in a column of its own more. */
static int64_t weight_of(const Composition *work, const Block *block) {
    if (block->kind == BLOCK_TEXT)
        return 20;
    return block->kind == BLOCK_PICTURE || json_get(work->spec, "columns") ? 30 : 44;
}

static void place_numbers(Composition *work) {
    Box *area = &work->area;
    bool is_text = true, has_two_rows = json_count(json_get(work->spec, "numbers")) > 4;
    EACH (block, &work->blocks)
        is_text &= block->kind == BLOCK_TEXT;
    work->numbers = *area;
    if (!work->blocks.count)
        return;
    work->numbers.height = area->height * ((is_text ? 52 : 34) + 12 * has_two_rows) / 100;
    int64_t taken = work->numbers.height + composition_length(work, is_text ? 22 : 12);
    area->y += taken;
    area->height -= taken;
}

void composition_place(Composition *work) {
    int64_t gap = work->area.width / (work->panels == PANELS_RULES ? 28 : 44), weights = 0, x = work->area.x;
    if (json_get(work->spec, "numbers"))
        place_numbers(work);
    EACH (block, &work->blocks)
        weights += weight_of(work, block);
    EACH (block, &work->blocks) {
        if (work->keeps_places) {
            block->slot.box = between(joined(block->slot.box, block->heading_slot.box), work->area);
            continue;
        }
        int64_t width =
            (work->area.width - gap * ((int64_t)work->blocks.count - 1)) * weight_of(work, block) / MAX(weights, 1);
        block->slot.box = (Box){x, work->area.y, width, work->area.height};
        x += width + gap;
    }
    /* A layout that has drawn something for its headings keeps them where they are. */
    EACH (block, &work->blocks)
        if (!work->keeps_places || !has_own_artwork(work))
            block->heading_slot.box = (Box){0};
    if (work->keeps_places && has_own_artwork(work))
        work->panels = PANELS_NONE;
}
