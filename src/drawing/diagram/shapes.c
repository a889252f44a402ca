/* Figures as the DrawingML that slides and documents have in common. */
#include "drawing/diagram/internal.h"
#include "drawing/length.h"

XmlNode *path_new(Context *ctx, Rect box) {
    XmlNode *path = xml_new(ctx, "a:path");
    xml_set_integer(ctx, path, "w", length_emu(box.width));
    xml_set_integer(ctx, path, "h", length_emu(box.height));
    return path;
}

void path_add_point(Context *ctx, XmlNode *path, Rect box, Point point) {
    XmlNode *node = xml_add(ctx, xml_add(ctx, path, xml_child(path, NULL) ? "a:lnTo" : "a:moveTo"), "a:pt");
    xml_set_integer(ctx, node, "x", length_emu(point.x - box.x));
    xml_set_integer(ctx, node, "y", length_emu(point.y - box.y));
}

void path_add_arc(Context *ctx, XmlNode *path, double radius, double start, double sweep) {
    enum { HALF_TURN = 10800000 };
    XmlNode *arc = xml_add(ctx, path, "a:arcTo");
    xml_set_integer(ctx, arc, "wR", length_emu(radius));
    xml_set_integer(ctx, arc, "hR", length_emu(radius));
    xml_set_integer(ctx, arc, "stAng", llround(fmod(start / M_PI + 4, 2) * HALF_TURN));
    xml_set_integer(ctx, arc, "swAng", llround(sweep / M_PI * HALF_TURN));
}

XmlNode *paint_fill(Context *ctx, Paint paint) {
    if (!paint.opacity)
        return xml_new(ctx, "a:noFill");
    XmlNode *fill = xml_new(ctx, "a:solidFill"), *color = xml_append(fill, color_node(ctx, paint.color));
    if (paint.opacity < 100)
        xml_set_integer(ctx, xml_add(ctx, color, "a:alpha"), "val", paint.opacity * 1000);
    return fill;
}

static XmlNode *add_transform(Context *ctx, XmlNode *properties, Rect box) {
    return xml_build(ctx, properties, "<a:xfrm><a:off x='%ld' y='%ld'/><a:ext cx='%ld' cy='%ld'/></a:xfrm>",
                     length_emu(box.x), length_emu(box.y), length_emu(box.width), length_emu(box.height));
}

void diagram_write_transform(Context *ctx, XmlNode *properties, Rect box) {
    xml_build(ctx, add_transform(ctx, properties, box), "<a:chOff x='%ld' y='%ld'/><a:chExt cx='%ld' cy='%ld'/>",
              length_emu(box.x), length_emu(box.y), length_emu(box.width), length_emu(box.height));
}

static void add_geometry(Context *ctx, XmlNode *properties, const Figure *figure) {
    if (figure->path) {
        XmlNode *geometry = xml_build(ctx, properties,
                                      "<a:custGeom><a:avLst/><a:gdLst/><a:ahLst/><a:cxnLst/><a:rect l='l' t='t' r='r' "
                                      "b='b'/><a:pathLst/></a:custGeom>");
        xml_add(ctx, xml_append(xml_child(geometry, "a:pathLst"), figure->path), "a:close");
        return;
    }
    XmlNode *geometry =
        xml_build(ctx, properties, "<a:prstGeom prst='%s'><a:avLst/></a:prstGeom>", text_or(figure->preset, "rect"));
    if (figure->adjustment > 0)
        xml_build(ctx, xml_child(geometry, "a:avLst"), "<a:gd name='adj' fmla='val %ld'/>",
                  lround(figure->adjustment / fmin(figure->box.width, figure->box.height) * 100000));
}

void figure_write_properties(Context *ctx, XmlNode *properties, const Figure *figure, Point origin) {
    /* An arrowhead grows with its line, and the thin lines of a slide need a large one. */
    const char *head = figure->line_width > 1 && figure->line_width < 1.5 ? "lg" : "med";
    Route route = figure->route;
    Rect box = figure->box;
    for (size_t index = 0; index < route.count; index++)
        route.points[index] = (Point){route.points[index].x + origin.x, route.points[index].y + origin.y};
    if (route.count) {
        connector_draw(ctx, properties, &route, false);
    } else {
        add_transform(ctx, properties, (Rect){box.x + origin.x, box.y + origin.y, box.width, box.height});
        add_geometry(ctx, properties, figure);
    }
    xml_append(properties, paint_fill(ctx, figure->fill));
    XmlNode *line = xml_add(ctx, properties, "a:ln");
    xml_append(line, paint_fill(ctx, figure->line));
    if (figure->line.opacity)
        xml_set_integer(ctx, line, "w", length_emu(figure->line_width));
    if (figure->is_dashed)
        xml_set(ctx, xml_add(ctx, line, "a:prstDash"), "val", "dash");
    if (figure->has_arrow)
        xml_build(ctx, line, "<a:tailEnd type='triangle' w='%s' len='%s'/>", head, head);
}

void figure_write_frame(Context *ctx, XmlNode *frame, const Figure *figure) {
    static const char *const anchors[] = {"t", "ctr", "b"};
    xml_set(ctx, frame, "vert", figure->is_upright ? "vert270" : NULL);
    xml_set(ctx, frame, "wrap", "square");
    xml_set_integer(ctx, frame, "lIns", length_emu(figure->inset_across));
    xml_set_integer(ctx, frame, "tIns", length_emu(figure->inset_down));
    xml_set_integer(ctx, frame, "rIns", length_emu(figure->inset_across));
    xml_set_integer(ctx, frame, "bIns", length_emu(figure->inset_down));
    xml_set(ctx, frame, "anchor", anchors[figure->anchor]);
    xml_add(ctx, frame, "a:noAutofit");
}

void figure_write_glue(Context *ctx, XmlNode *parent, const Diagram *diagram, const Figure *line, const int64_t *ids) {
    const size_t ends[] = {line->from, line->to};
    const Side sides[] = {line->route.from, line->route.to};
    for (size_t index = 0; index < COUNT(ends); index++) {
        if (!ends[index])
            continue;
        XmlNode *glue = xml_add(ctx, parent, index ? "a:endCxn" : "a:stCxn");
        xml_set_integer(ctx, glue, "id", ids[ends[index] - 1]);
        xml_set_integer(ctx, glue, "idx",
                        connector_site(text_or(diagram->figures.items[ends[index] - 1].preset, "rect"), sides[index]));
    }
}
