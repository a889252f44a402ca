/* Making text fit its shape. */
#include "drawing/length.h"
#include "pptx/edit/content.h"

#include <math.h>
#include <stdlib.h>

enum { SCALE_STEPS = 40, SMALLEST_TYPE = 9 };

static TextExtent measure(Page *page, const XmlNode *shape, double scale) {
    return text_measure(page->editor->metrics, &page->styling, shape, page_box_of(page, shape), scale);
}

/* In steps of 2.5%, as PowerPoint's own. Unless the caller says otherwise, a body keeps three quarters of its size and
 * other text 60%. */
static int lowest_step(const XmlNode *shape, double size, double floor) {
    if (floor <= 0)
        floor = fmax(size * (text_in(shape_placeholder_type(shape), "body obj") ? 0.75 : 0.6), SMALLEST_TYPE);
    return (int)fmin(fmax(ceil(floor / fmax(size, 1) * SCALE_STEPS - 1e-9), 1), SCALE_STEPS);
}

double text_fitting_scale(Page *page, const XmlNode *shape, double floor) {
    TextExtent extent = measure(page, shape, 1);
    int lowest = lowest_step(shape, extent.largest, floor);
    double with_split_word = 0;
    for (int step = SCALE_STEPS; step >= lowest; step--) {
        double scale = (double)step / SCALE_STEPS;
        extent = step == SCALE_STEPS ? extent : measure(page, shape, scale);
        if (!text_overflows(&extent) && !extent.splits_word)
            return scale;
        if (!text_overflows(&extent))
            with_split_word = fmax(with_split_word, scale);
    }
    return with_split_word;
}

static void store_scale(Context *ctx, XmlNode *shape, double scale, bool strict) {
    XmlNode *frame = xml_child(text_body(shape), "a:bodyPr");
    if (scale >= 1 && !xml_child(frame, "a:normAutofit"))
        return;
    xml_remove_children(frame, "a:noAutofit a:spAutoFit");
    XmlNode *fit = xml_ensure(ctx, frame, "a:normAutofit");
    xml_set(ctx, fit, "fontScale",
            scale >= 1 ? NULL
            : strict   ? text_format(ctx, "%.1f%%", scale * 100)
                       : text_format(ctx, "%ld", lround(scale * 100000)));
    xml_set(ctx, fit, "lnSpcReduction", NULL);
}

/* Changes a shape's size about the edge or the middle at which its text stands. */
static void resize_about_text(Page *page, XmlNode *shape, const TextExtent *extent, int64_t wider, int64_t taller) {
    Pose pose = page_pose_of(page, shape), upright = {.width = 1, .height = 1, .centre = pose.centre};
    /* Text is not mirrored with its shape, but is upside down in one that is mirrored top to bottom. */
    upright.angle = pose.angle + (pose.flips_down ? FULL_TURN / 2 : 0);
    pose.centre = pose_point(
        upright, (Point){(double)(wider * (1 - extent->alignment)) / 2, (double)(taller * (1 - extent->anchor)) / 2});
    pose.width = fmax(pose.width + (double)wider, 0);
    pose.height = fmax(pose.height + (double)taller, 0);
    page_pose_shape(page, shape, pose);
}

static bool follows_text(const Page *page, const XmlNode *shape) {
    return xml_is(text_autofit(&page->styling, shape), "a:spAutoFit");
}

void text_follow_width(Page *page, XmlNode *shape, const TextExtent *before) {
    TextExtent extent = measure(page, shape, 1);
    if (!follows_text(page, shape) || extent.wraps || extent.is_vertical || extent.is_empty ||
        extent.room_width != before->room_width || llabs(extent.width - before->width) <= EMU_PER_POINT)
        return;
    /* What the estimate was out by before, it is taken to be out by again. */
    int64_t spare = MAX(before->room_width - before->width, 0);
    bool was_snug = spare < before->room_width / 4;
    int64_t wider = extent.width + (was_snug ? spare : 0) - extent.room_width;
    if (!was_snug && wider <= 0)
        return;
    /* At the edge of the slide it wraps. */
    Box box = page_box_of(page, shape);
    int64_t left = MAX(box.x, 0), right = MAX(deck_box(page->editor->deck).width - box.x - box.width, 0);
    const int64_t rooms[] = {right, 2 * MIN(left, right), left};
    if (wider > rooms[extent.alignment] + EMU_PER_INCH / 10 && !shape_rotation(shape)) {
        wider = rooms[extent.alignment];
        xml_set(page->ctx, xml_child(text_body(shape), "a:bodyPr"), "wrap", "square");
    }
    resize_about_text(page, shape, &extent, wider, 0);
}

/* A shape that is set to follow its text does so, as long as it stays on the slide. A new one keeps its top. */
static bool follow_text(Page *page, XmlNode *shape, const TextExtent *extent, bool is_new) {
    Box box = page_box_of(page, shape);
    TextExtent anchored = *extent;
    anchored.anchor = is_new ? 0 : extent->anchor;
    int64_t taller = extent->height - box.height, top = box.y - taller * anchored.anchor / 2;
    if (!follows_text(page, shape) || extent->room_height != box.height ||
        (text_overflows(extent) && (top + extent->height > deck_box(page->editor->deck).height || top < MIN(box.y, 0))))
        return false;
    if (!text_overflows(extent) && (extent->height >= extent->room_height * 3 / 4 || xml_find(shape, "a14:m")))
        return true;
    box.height = extent->height;
    if (is_new)
        page_move_shape(page, shape, box);
    else
        resize_about_text(page, shape, extent, 0, taller);
    return true;
}

static void resize_runs(Page *page, XmlNode *shape, int step) {
    EACH_NAMED (paragraph, text_body(shape), "a:p") {
        ParagraphStyle style = text_style_of(&page->styling, shape, paragraph);
        EACH_CHILD (run, paragraph) {
            if (!xml_is_any(run, "a:r a:fld a:br"))
                continue;
            XmlNode *look = xml_ensure(page->ctx, run, "a:rPr");
            double size = text_style_font(&page->styling, &style, look).size * step / SCALE_STEPS;
            xml_set_integer(page->ctx, look, "sz", MAX((int64_t)(size * 2) * 50, 100));
        }
    }
}

bool text_shrink_runs(Page *page, XmlNode *shape, double scale, double floor) {
    double given = measure(page, shape, 1).largest;
    int step = (int)(scale * SCALE_STEPS), lowest = lowest_step(shape, given, floor);
    if (step < lowest)
        return false;
    resize_runs(page, shape, step);
    double largest = measure(page, shape, 1).largest;
    if (largest < given * NOTICEABLE_SHRINKING)
        misfit_note(page, shape, (Misfit){MISFIT_TEXT, false, given, largest, .floor = given * lowest / SCALE_STEPS});
    return true;
}

/* Office and LibreOffice work a stored scale out anew, and only from the height. So where a word would break, the type
 * itself is made smaller, if that keeps the word whole above the floor. Gives the floor in points. */
static double keep_words_whole(Page *page, XmlNode *shape, const TextExtent *extent, double floor) {
    enum { SPARE_PERCENT = 3 };
    int step = SCALE_STEPS, lowest = lowest_step(shape, extent->largest, floor);
    while (step >= lowest && measure(page, shape, (double)step / SCALE_STEPS * (100 + SPARE_PERCENT) / 100).splits_word)
        step--;
    if (step >= lowest)
        resize_runs(page, shape, step);
    return extent->largest * lowest / SCALE_STEPS;
}

/* Whether the text needs the room that it did, or runs over as its author let it and by no more. */
static bool is_as_before(const Page *page, const XmlNode *shape, const TextExtent *now, const TextExtent *before) {
    if (before->is_empty || now->splits_word > before->splits_word || now->room_height != before->room_height ||
        (now->wraps && now->room_width != before->room_width))
        return false;
    const XmlNode *fit = text_autofit(&page->styling, shape);
    if (llabs(now->height - before->height) <= EMU_PER_POINT)
        return true;
    return (!fit || xml_is(fit, "a:noAutofit")) && text_overflows(before) && now->height < before->height &&
           !shape_placeholder(shape);
}

static void fit_shape(Page *page, XmlNode *shape, double floor, bool may_resize_runs, const TextExtent *before) {
    if (before)
        text_follow_width(page, shape, before);
    TextExtent extent = measure(page, shape, 1);
    if (before && floor <= 0 && is_as_before(page, shape, &extent, before))
        return;
    double given = extent.largest;
    if (may_resize_runs && text_breaks_word(&extent) && extent.room_width > 0) {
        floor = keep_words_whole(page, shape, &extent, floor);
        extent = measure(page, shape, 1);
    }
    if (extent.is_empty || extent.room_width <= 0 || follow_text(page, shape, &extent, !before))
        return;
    double scale = text_fitting_scale(page, shape, floor),
           least = (double)lowest_step(shape, extent.largest, floor) / SCALE_STEPS;
    /* The height of an equation is not known, so what was shrunk for one stays so. */
    if (xml_find(shape, "a14:m") && scale >= text_share(xml_find(shape, "a:normAutofit"), "fontScale", 1))
        return;
    store_scale(page->ctx, shape, scale > 0 ? scale : least, page->part->package->strict);
    if (scale <= 0 || extent.largest * scale < given * NOTICEABLE_SHRINKING)
        misfit_note(page, shape,
                    (Misfit){MISFIT_TEXT, scale <= 0, given, extent.largest, .floor = extent.largest * least});
}

void text_fit(Page *page, XmlNode *shape, double floor) {
    fit_shape(page, shape, floor, true, NULL);
}

TextExtent text_extent(Page *page, const XmlNode *shape) {
    return measure(page, shape, 1);
}

void text_refit(Page *page, XmlNode *shape, double floor, const TextExtent *before) {
    fit_shape(page, shape, floor, true, before);
}

void text_refit_by_scale(Page *page, XmlNode *shape, double floor, const TextExtent *before) {
    fit_shape(page, shape, floor, false, before);
}

void text_grow_back(Page *page, XmlNode *shape) {
    XmlNode *list = xml_child(text_body(shape), "a:lstStyle");
    const XmlNode *ancestry[3];
    double own = xml_number(xml_at(list, "a:lvl1pPr/a:defRPr"), "sz", 0) / 100;
    if (!shape_placeholder(shape) || !xml_at(list, "a:lvl1pPr/a:spcBef") || own <= 0)
        return;
    /* Columns share one size. */
    EACH_SHAPE (other, page->tree)
        if (other != shape && xml_at(other, "p:txBody/a:lstStyle/a:lvl1pPr/a:spcBef"))
            return;
    shape_ancestry(ancestry, shape, page->styling.lineage);
    ParagraphStyle style = text_style_of(&page->styling, ancestry[1], NULL);
    for (int size = (int)fmin(text_style_font(&page->styling, &style, NULL).size, 100); size > own; size--) {
        TextExtent extent = measure(page, shape, size / own);
        if (extent.height > extent.room_height * 9 / 10 || extent.splits_word)
            continue;
        EACH_BELOW (look, list, "a:defRPr")
            if (xml_get(look, "sz"))
                xml_set_integer(page->ctx, look, "sz",
                                lround(fmin(xml_number(look, "sz", 0) / 100 * size / own, 4000)) * 100);
        return;
    }
}
