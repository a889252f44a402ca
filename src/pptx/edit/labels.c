/* Text that does not wrap has no edge of its own. With new words it is kept off what stands beside it. */
#include "drawing/length.h"
#include "pptx/edit/content.h"
#include "pptx/ground.h"

/* The usual insets, which a TextExtent includes, and the least gap between two texts. */
enum { INSET = 91440, GAP = 2 * EMU_PER_POINT };

/* Where letters may stand, across the slide. */
typedef struct Span {
    int64_t left, right;
} Span;

static Box letters_of(Box box, const TextExtent *extent) {
    return (Box){box.x + extent->left + INSET, box.y + extent->top + INSET * 2 / 3, extent->width - 2 * INSET,
                 extent->height - INSET * 4 / 3};
}

static TextExtent extent_shown(const Page *page, const XmlNode *shape) {
    return text_measure(page->editor->metrics, &page->styling, shape, page_box_of(page, shape), 0);
}

static bool is_filled(const Page *page, const XmlNode *shape) {
    uint32_t rgb;
    return xml_is(shape, "p:sp") && ground_fill(&rgb, page->ctx, &page->styling, shape);
}

static bool is_level(const Page *page, const XmlNode *shape, const TextExtent *extent) {
    return !extent->is_empty && !extent->is_vertical && !page_pose_of(page, shape).angle;
}

/* What a label must keep off: text, and whatever would hide it. Where a text spills from its box towards the label, as
 * it may before its own turn to be fitted, each gets half of the gap between the boxes. */
static bool find_obstacle(Box *out, const Page *page, Box label, const XmlNode *other, bool is_in_front) {
    *out = page_bounds_of(page, other);
    if (xml_is(other, "p:graphicFrame") || (is_in_front && (xml_is(other, "p:pic") || is_filled(page, other))))
        return true;
    TextExtent extent = extent_shown(page, other);
    if (!is_level(page, other, &extent))
        return false;
    Box box = *out;
    *out = letters_of(box, &extent);
    int64_t left = out->x, right = out->x + out->width;
    if (box.x > label.x)
        left = MAX(left, MIN(box.x + INSET, (label.x + label.width + box.x) / 2));
    else
        right = MIN(right, MAX(box.x + box.width - INSET, (box.x + box.width + label.x) / 2));
    out->x = left;
    out->width = right - left;
    return true;
}

/* It holds at least the old letters, and nothing that those lay on counts. */
static Span free_span(const Page *page, const XmlNode *shape, Box old) {
    Box box = page_box_of(page, shape);
    Span span = {-INT32_MAX, INT32_MAX};
    if (!xml_is(text_autofit(&page->styling, shape), "a:spAutoFit")) {
        bool is_inside = old.x >= box.x && old.x + old.width <= box.x + box.width;
        Box within = is_inside && is_filled(page, shape) ? box : deck_box(page->editor->deck);
        span = (Span){within.x + GAP, within.x + within.width - GAP};
    }
    bool is_in_front = false;
    EACH_BELOW (other, page->tree, NULL) {
        Box obstacle;
        is_in_front |= other == shape;
        if (other == shape || !xml_is_any(other, "p:sp p:pic p:graphicFrame") || xml_ancestor(other, "mc:Fallback") ||
            xml_boolean(shape_identity(other), "hidden", false) ||
            !find_obstacle(&obstacle, page, box, other, is_in_front) || obstacle.y >= old.y + old.height ||
            obstacle.y + obstacle.height <= old.y)
            continue;
        if (obstacle.x >= old.x + old.width - INSET)
            span.right = MIN(span.right, obstacle.x - GAP);
        else if (obstacle.x + obstacle.width <= old.x + INSET)
            span.left = MAX(span.left, obstacle.x + obstacle.width + GAP);
    }
    return (Span){MIN(span.left, old.x), MAX(span.right, old.x + old.width)};
}

/* How wide letters may be that stand where the old ones did, by their alignment. */
static int64_t free_width(Span span, Box old, int alignment) {
    int64_t left = old.x - span.left, right = span.right - old.x - old.width;
    const int64_t gains[] = {right, 2 * MIN(left, right), left};
    return old.width + gains[alignment];
}

/* False if a word would break. A box that shows keeps its size. */
static bool wrap_within(Page *page, XmlNode *shape, const TextExtent *extent, int64_t room, double floor) {
    SCRATCH(scratch, page->ctx);
    Box box = page_box_of(page, shape);
    int64_t wider = room + 2 * INSET - extent->room_width;
    box.x -= wider * extent->alignment / 2;
    box.width += wider;
    bool keeps_box = is_filled(page, shape);
    XmlNode *trial = xml_copy(&scratch, shape);
    xml_set(&scratch, xml_child(text_body(trial), "a:bodyPr"), "wrap", "square");
    if (text_measure(page->editor->metrics, &page->styling, trial, keeps_box ? page_box_of(page, shape) : box, 1)
            .splits_word)
        return false;
    xml_set(page->ctx, xml_child(text_body(shape), "a:bodyPr"), "wrap", "square");
    if (!keeps_box)
        page_move_shape(page, shape, box);
    text_refit_by_scale(page, shape, floor, extent);
    return true;
}

void text_keep_clear(Page *page, XmlNode *shape, double floor, bool may_resize_runs, const TextExtent *before) {
    TextExtent extent = text_extent(page, shape);
    if (extent.wraps || before->is_empty || extent.width <= before->width + EMU_PER_POINT ||
        !is_level(page, shape, &extent) || xml_find(shape, "a14:m"))
        return;
    Box old = letters_of(page_box_of(page, shape), before);
    /* A box that Office has fitted shows what the estimate is out by, as in text_follow_width. */
    int64_t spare = MAX(before->room_width - before->width, 0);
    if (!xml_is(text_autofit(&page->styling, shape), "a:spAutoFit") || spare >= before->room_width / 4)
        spare = 0;
    old.x -= spare * extent.alignment / 2;
    old.width += spare;
    int64_t room = free_width(free_span(page, shape, old), old, extent.alignment),
            width = extent.width + spare - 2 * INSET;
    if (width <= room + GAP || room <= spare)
        return;
    if (may_resize_runs && text_shrink_runs(page, shape, (double)(room - spare) / (double)(width - spare), floor))
        return;
    if (!wrap_within(page, shape, &extent, room, floor))
        misfit_note(page, shape, (Misfit){MISFIT_WIDTH, .room = room - spare + 2 * INSET});
}
