/* Text that is hard to tell from what lies behind it, and titles that cannot be seen at all. Where a picture lies
 * behind, nothing is said. */
#include "drawing/color.h"
#include "pptx/check/check.h"
#include "pptx/ground.h"

#include <math.h>

#define UNSEEN_CONTRAST 1.4

enum { MOST_SHAPES = 400 };

bool inspection_ground(uint32_t *rgb, const Inspection *slide, const Seen *seen) {
    return slide->shapes.count <= MOST_SHAPES &&
           ground_color(rgb, slide->ctx, &slide->styling, slide->root, seen->shape, seen->ink);
}

bool seen_is_opaque(const Seen *seen) {
    const XmlNode *fill = xml_at(seen->shape, "p:spPr/a:solidFill");
    if (fill)
        return !xml_find(fill, "a:alpha");
    return xml_is(seen->shape, "p:sp") && xml_integer(xml_at(seen->shape, "p:style/a:fillRef"), "idx", 0) &&
           !xml_at(seen->shape, "p:spPr/a:noFill") && !xml_find(xml_child(seen->shape, "p:spPr"), "a:alpha");
}

/* A title under a picture is reported as an overlap, since the picture may be clear there. */
static bool inspect_cover(const Inspection *slide, const Seen *title) {
    for (const Seen *front = title + 1; front < slide->shapes.items + slide->shapes.count; front++) {
        if (front->is_animated || front->is_turned || !seen_is_opaque(front) ||
            box_covered(title->ink, front->box) < 0.8 ||
            !text_in(xml_get(xml_at(front->shape, "p:spPr/a:prstGeom"), "prst"), "rect roundRect"))
            continue;
        check_report(slide->check, SEVERITY_WARNING, "invisible_title", inspection_place(slide, title),
                     "Bring it to the front with arrange_shapes, or move one of them.",
                     "The title lies behind shape %" PRId64 ".", xml_integer(shape_identity(front->shape), "id", 0));
        return true;
    }
    return false;
}

/* The mean of a gradient tells only of text that is as good as unseen. */
static bool lies_on_gradient(const Inspection *slide, const Seen *seen) {
    for (const Seen *back = seen + 1; back-- > slide->shapes.items;) {
        if (box_covered(seen->ink, back->box) < 0.3)
            continue;
        if (xml_at(back->shape, "p:spPr/a:solidFill"))
            return false;
        if (xml_at(back->shape, "p:spPr/a:gradFill") ||
            xml_integer(xml_at(back->shape, "p:style/a:fillRef"), "idx", 0) > 1)
            return true;
    }
    return ground_is_gradient(&slide->styling, slide->root);
}

void inspect_contrast(const Inspection *slide, const Seen *seen) {
    uint32_t background, color, worst = 0;
    double least = INFINITY, most = 0;
    bool is_title = shape_is_title(seen->shape);
    if ((is_title && inspect_cover(slide, seen)) || text_in(shape_placeholder_type(seen->shape), "dt ftr sldNum") ||
        !inspection_ground(&background, slide, seen))
        return;
    EACH_BELOW (run, seen->shape, "a:r") {
        const XmlNode *look = xml_child(run, "a:rPr");
        if (xml_child(look, "a:hlinkClick") || xml_child(look, "a:highlight") || xml_child(look, "a:ln") ||
            !slice_trim(slice_of(xml_text(xml_child(run, "a:t")))).size ||
            !ground_ink(&color, slide->ctx, &slide->styling, seen->shape, look ? look : run))
            continue;
        worst = color_contrast(color, background) < least ? color : worst;
        least = fmin(least, color_contrast(color, background));
        most = fmax(most, color_contrast(color, background));
    }
    if (least >= LEAST_CONTRAST || (least >= UNSEEN_CONTRAST && lies_on_gradient(slide, seen)))
        return;
    check_report(slide->check, SEVERITY_WARNING,
                 is_title && most < UNSEEN_CONTRAST ? "invisible_title" : "low_contrast", inspection_place(slide, seen),
                 "Change its color or its fill with set_shape.",
                 "%s in #%06X on #%06X has a contrast of only %.1f to 1.", is_title ? "The title" : "Text", worst,
                 background, least);
}
