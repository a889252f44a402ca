/* Connectors that run through a box which is neither of their ends. */
#include "drawing/route.h"
#include "pptx/check/check.h"

#include <math.h>

enum { MOST_SHAPES = 400, RIM = 3, NOTICEABLE = 8 };

static bool holds(Rect box, Point point) {
    return rects_meet(rect_grown(box, RIM), (Rect){point.x, point.y, 0, 0});
}

/* A curve may miss what its frame touches, and a line that is glued to nothing may be an axis or a rule. */
static bool read_line(Route *out, const Seen *seen) {
    const XmlNode *properties = xml_child(seen->shape, "p:spPr");
    for (const XmlNode *group = seen->shape; (group = xml_ancestor(group, "p:grpSp"));)
        if (xml_integer(shape_transform(group), "rot", 0) || xml_boolean(shape_transform(group), "flipH", false) ||
            xml_boolean(shape_transform(group), "flipV", false))
            return false;
    return xml_is(seen->shape, "p:cxnSp") && !seen->is_animated && !xml_at(properties, "a:ln/a:noFill") &&
           (xml_find(seen->shape, "a:stCxn") || xml_find(seen->shape, "a:endCxn") ||
            text_starts(xml_get(xml_child(properties, "a:prstGeom"), "prst"), "bent")) &&
           !text_starts(xml_get(xml_child(properties, "a:prstGeom"), "prst"), "curved") &&
           connector_read(out, properties, box_in_points(seen->box));
}

/* Words on a line, with no outline round them, are its label. A large shape in which it starts or ends is a panel. */
static bool runs_through(const Route *route, const Seen *seen) {
    const XmlNode *outline = xml_at(seen->shape, "p:spPr/a:ln");
    Rect box = box_in_points(seen->box), frame = box_in_points(text_frame(seen->shape, seen->box));
    bool has_outline =
        xml_child(outline, "a:solidFill") ||
        (!xml_child(outline, "a:noFill") && xml_integer(xml_at(seen->shape, "p:style/a:lnRef"), "idx", 0));
    bool is_text_box =
        xml_boolean(xml_at(seen->shape, "p:nvSpPr/p:cNvSpPr"), "txBox", false) || shape_placeholder(seen->shape);
    if (seen->text.is_empty || seen->is_turned || seen->is_animated || holds(box, route->points[0]) ||
        holds(box, route->points[route->count - 1]) ||
        (!has_outline && (is_text_box || (!xml_at(seen->shape, "p:spPr/a:solidFill") && !seen_is_opaque(seen)))))
        return false;
    frame.x += box.x;
    frame.y += box.y;
    return route_length_inside(route, rect_grown(frame, -RIM)) > NOTICEABLE;
}

void inspect_lines(const Inspection *slide) {
    EACH (line, &slide->shapes) {
        Route route;
        if (slide->shapes.count > MOST_SHAPES || !read_line(&route, line))
            continue;
        EACH (seen, &slide->shapes) {
            if (!runs_through(&route, seen))
                continue;
            check_report(slide->check, SEVERITY_WARNING, "line_through_shape", inspection_place(slide, line),
                         "Delete it and draw it again with add_connector, which goes round shapes, or move the shape.",
                         "The line runs %s shape %" PRId64 ", which is neither of its ends.",
                         seen > line ? "behind" : "across", xml_integer(shape_identity(seen->shape), "id", 0));
            break;
        }
    }
}
