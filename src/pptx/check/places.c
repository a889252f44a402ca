/* Shapes that leave the slide or run into each other, and slides left half empty. What counts is where text really
 * lies, not its box. */
#include "drawing/length.h"
#include "drawing/picture.h"
#include "pptx/check/check.h"
#include "pptx/habits.h"

#include <math.h>

/* Every pair is compared, so a drawing of more parts than this is compared only that far. */
enum { MOST_COMPARED = 400, USUAL_INSET = 91440 };

double box_shared_area(Box first, Box second) {
    int64_t width = MIN(first.x + first.width, second.x + second.width) - MAX(first.x, second.x),
            height = MIN(first.y + first.height, second.y + second.height) - MAX(first.y, second.y);
    return width > 0 && height > 0 ? (double)width * (double)height : 0;
}

/* Text without its insets and the air above and below its letters. */
static Box solid_part(const Seen *seen) {
    Box ink = seen->ink;
    int64_t air = USUAL_INSET / 2 + llround(seen->text.smallest * 0.15 * EMU_PER_POINT);
    return seen->text.is_empty
               ? ink
               : (Box){ink.x + USUAL_INSET, ink.y + air, ink.width - 2 * USUAL_INSET, ink.height - 2 * air};
}

static bool carries_content(const Seen *seen) {
    return !seen->text.is_empty || xml_is(seen->shape, "p:graphicFrame");
}

static void inspect_edges(const Inspection *slide, const Seen *seen) {
    static const char *const edges[] = {"left", "top", "right", "bottom"};
    Box box = solid_part(seen);
    const int64_t beyond[] = {-box.x, -box.y, box.x + box.width - slide->bounds.width,
                              box.y + box.height - slide->bounds.height};
    size_t worst = 0;
    for (size_t index = 1; index < COUNT(beyond); index++)
        worst = beyond[index] > beyond[worst] ? index : worst;
    /* Pictures and decoration are often meant to bleed over the edge. */
    bool is_mostly_out = box_shared_area(box, slide->bounds) < 0.6 * box_shared_area(box, box);
    if (beyond[worst] > 4 * EMU_PER_POINT && (carries_content(seen) || is_mostly_out))
        check_report(slide->check,
                     carries_content(seen) || xml_is(seen->shape, "p:pic") ? SEVERITY_WARNING : SEVERITY_NOTE,
                     "off_slide", inspection_place(slide, seen), "Move or resize it with set_shape.",
                     "It reaches %g pt past the %s edge of the slide.", length_points(beyond[worst]), edges[worst]);
}

/* Blank lines are how people make room inside one text for something else. */
static bool has_blank_lines(const Seen *seen) {
    EACH_NAMED (paragraph, text_body(seen->shape), "a:p")
        if (!xml_find(paragraph, "a:t"))
            return true;
    return false;
}

/* Text on a picture, a panel or a chart is a label. Text on text, text under a picture and half-covered tables are not.
 */
static bool collides(const Seen *back, const Seen *front) {
    Box below = solid_part(back), above = solid_part(front);
    double shared = box_shared_area(below, above),
           smaller = fmin(box_shared_area(below, below), box_shared_area(above, above));
    if (!carries_content(back) || shared <= 0.12 * smaller || shared <= 0)
        return false;
    if (strcasestr(text_or(xml_get(xml_at(front->shape, "p:spPr/a:prstGeom"), "prst"), ""), "callout") ||
        (has_blank_lines(back) && box_shared_area(back->box, above) >= box_shared_area(above, above)))
        return false;
    if (!back->text.is_empty)
        return carries_content(front) ||
               (xml_is(front->shape, "p:pic") && shared > 0.3 * box_shared_area(below, below));
    return carries_content(front) && (xml_is(front->shape, "p:graphicFrame") || shared < 0.9 * smaller);
}

void inspect_places(const Inspection *slide) {
    EACH (seen, &slide->shapes) {
        if (seen->is_turned || seen->is_animated)
            continue;
        inspect_edges(slide, seen);
        for (const Seen *back = slide->shapes.items; back < seen && seen - slide->shapes.items < MOST_COMPARED;
             back++) {
            if (back->is_turned || back->is_animated || !collides(back, seen))
                continue;
            check_report(slide->check, SEVERITY_WARNING, "overlap", inspection_place(slide, seen),
                         "Move one of them with set_shape or arrange_shapes.", "It covers part of shape %" PRId64 ".",
                         xml_integer(shape_identity(back->shape), "id", 0));
            break;
        }
    }
}

/* Covers, quotations and slides with a picture behind them are meant to be spare. */
void inspect_balance(const Inspection *slide) {
    const Seen *title = NULL;
    int64_t bottom = 0, foot = slide->bounds.height * 86 / 100;
    EACH (seen, &slide->shapes)
        title = shape_is_title(seen->shape) && !seen->text.is_empty ? seen : title;
    if (!title || layout_is_cover(slide->styling.lineage.layout) ||
        xml_find(xml_at(slide->root, "p:cSld/p:bg"), "a:blip") ||
        title->box.y + title->box.height > slide->bounds.height / 3)
        return;
    EACH (seen, &slide->shapes) {
        bool is_blank = xml_is(seen->shape, "p:sp") && shape_placeholder(seen->shape) && seen->text.is_empty &&
                        !xml_find(seen->shape, "a14:m") && !xml_find(seen->shape, "a:blip");
        Box box = xml_at(seen->shape, "p:spPr/a:solidFill") || seen_is_opaque(seen) || seen->is_turned ? seen->box
                                                                                                       : seen->ink;
        if (seen != title && !is_blank && box.y < foot &&
            !text_in(shape_placeholder_type(seen->shape), "dt ftr sldNum"))
            bottom = MAX(bottom, box.y + box.height);
    }
    if (bottom && bottom < slide->bounds.height / 2)
        check_report(
            slide->check, SEVERITY_NOTE, "half_empty", text_format(slide->check->ctx, "slide %zu", slide->number),
            "Give it larger type or more spacing with set_shape, show it as a diagram, or join it with another slide.",
            "The content ends %.0f%% of the way down, and the rest of the slide is empty.",
            100 * (double)bottom / (double)slide->bounds.height);
}
