/* Which placeholder each part of a new slide goes into. */
#include "pptx/edit/compose.h"

#include <stdlib.h>

static int compare_across(const void *first, const void *second) {
    const Slot *a = *(Slot *const *)first, *b = *(Slot *const *)second;
    if (llabs(a->box.x - b->box.x) > EMU_PER_INCH / 4)
        return a->box.x < b->box.x ? -1 : 1;
    return (a->box.y > b->box.y) - (a->box.y < b->box.y);
}

static bool is_placed(const Block *block) {
    return block->slot.box.width > 0;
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

/* Columns of one place. Text beside a chart, a table or a picture gets the smaller share. */
static void share(Composition *work, Slot whole, bool is_all) {
    int64_t gap = whole.box.width / 30, weights = 0, x = whole.box.x, count = 0;
    bool is_claimed = false, has_text = false;
    EACH (block, &work->blocks) {
        if (is_all || !is_placed(block)) {
            weights += block->kind == BLOCK_TEXT ? 2 : 3;
            has_text |= block->kind == BLOCK_TEXT;
            count++;
        }
    }
    EACH (block, &work->blocks) {
        if (!is_all && is_placed(block))
            continue;
        block->slot = whole;
        block->slot.box.x = x;
        block->slot.box.width =
            (whole.box.width - gap * (count - 1)) * (block->kind == BLOCK_TEXT ? 2 : 3) / MAX(weights, 1);
        if (block->kind != BLOCK_TEXT && (has_text || is_claimed))
            block->slot.model = NULL;
        is_claimed = true;
        x += block->slot.box.width + gap;
    }
}

/* The numbers stand above the rest: in the room that the layout leaves there, or in the upper half of its place. */
static void place_numbers(Composition *work, Slot *main) {
    Box area = page_content_area(&work->page), *box = &main->box;
    int64_t gap = area.height / 20;
    work->numbers = area;
    if (!work->blocks.count)
        return;
    if (box->y - area.y > area.height * 2 / 5) {
        work->numbers.height = box->y - area.y - gap;
        return;
    }
    work->numbers = (Box){box->x, box->y, box->width, box->height * 2 / 5};
    box->y += work->numbers.height + gap;
    box->height -= work->numbers.height + gap;
}

int composition_place(Composition *work) {
    static const char *const own_types[] = {"", "chart", "tbl", "pic", "dgm"};
    LIST(Slot *) general = {0};
    size_t waiting = 0;
    bool has_numbers = json_get(work->spec, "numbers");
    EACH (block, &work->blocks) {
        Slot *own = has_numbers ? NULL : slots_take(&work->slots, own_types[block->kind]);
        block->slot = own ? *own : (Slot){0};
        block->heading_slot = (Slot){0};
        waiting += !is_placed(block);
    }
    for (Slot *slot; general.count < (has_numbers ? MIN(waiting, 1) : waiting) &&
                     (slot = slots_take(&work->slots, "body obj subTitle"));) {
        const Slot *largest = general.count ? general.items[0] : slot;
        /* A caption or a label is no place for a column of content. */
        if ((double)slot->box.width * (double)slot->box.height * 4 <
                (double)largest->box.width * (double)largest->box.height ||
            slot->box.width <= 0) {
            slot->is_used = false;
            break;
        }
        TRY(LIST_ADD(work->page.ctx, &general, slot));
    }
    Slot main = general.count ? *general.items[0] : (Slot){.box = page_content_area(&work->page)};
    if (has_numbers)
        place_numbers(work, &main);
    if (general.count == waiting && !has_numbers) {
        size_t index = 0;
        LIST_SORT(&general, compare_across);
        EACH (block, &work->blocks)
            if (!is_placed(block) && index < general.count)
                block->slot = *general.items[index++];
    } else {
        EACH (slot, &general)
            main.box = has_numbers ? main.box : box_around(main.box, (*slot)->box);
        share(work, main, !general.count);
    }
    EACH (block, &work->blocks)
        if (block->heading)
            find_heading_slot(work, block);
    return 0;
}
