/* What a shape is and where it lies. */
#include "pptx/deck.h"

#include "drawing/picture.h"

#include <math.h>

XmlNode *shape_identity(const XmlNode *shape) {
    return xml_child(xml_child(shape, NULL), "p:cNvPr");
}

XmlNode *shape_placeholder(const XmlNode *shape) {
    return xml_at(xml_child(shape, NULL), "p:nvPr/p:ph");
}

const char *shape_placeholder_type(const XmlNode *shape) {
    const XmlNode *placeholder = shape_placeholder(shape);
    return placeholder ? text_or(xml_get(placeholder, "type"), "obj") : NULL;
}

bool shape_is_title(const XmlNode *shape) {
    return text_in(shape_placeholder_type(shape), "title ctrTitle");
}

/* A master has one title and one body, which stand for all the kinds of either. */
static const char *master_type(const XmlNode *shape) {
    const char *type = shape_placeholder_type(shape);
    return !type || text_in(type, "dt ftr sldNum hdr sldImg") ? type : shape_is_title(shape) ? "title" : "body";
}

static const XmlNode *placeholder_like(const XmlNode *page, const XmlNode *shape, bool by_index) {
    const XmlNode *by_type = NULL;
    EACH_CHILD (other, shape_placeholder(shape) ? xml_at(page, "p:cSld/p:spTree") : NULL) {
        if (!text_equal(master_type(other), master_type(shape)))
            continue;
        if (by_index &&
            xml_integer(shape_placeholder(other), "idx", 0) == xml_integer(shape_placeholder(shape), "idx", 0))
            return other;
        by_type = by_type ? by_type : other;
    }
    return by_type;
}

void shape_ancestry(const XmlNode *out[3], const XmlNode *shape, Lineage lineage) {
    out[0] = shape;
    out[1] = placeholder_like(lineage.layout, shape, true);
    out[2] = placeholder_like(lineage.master, shape, false);
}

XmlNode *shape_transform(const XmlNode *shape) {
    return xml_at(shape, xml_is(shape, "p:graphicFrame") ? "p:xfrm"
                         : xml_is(shape, "p:grpSp")      ? "p:grpSpPr/a:xfrm"
                                                         : "p:spPr/a:xfrm");
}

Box shape_turned_box(const XmlNode *shape, Box box) {
    if (!xml_is(shape, "p:pic") || !picture_frame_is_sideways(xml_child(shape, "p:spPr")))
        return box;
    return (Box){box.x + (box.width - box.height) / 2, box.y + (box.height - box.width) / 2, box.height, box.width};
}

int64_t shape_rotation(const XmlNode *shape) {
    enum { CIRCLE = 21600000 };
    int64_t angle = (int32_t)xml_integer(shape_transform(shape), "rot", 0),
            turn = xml_is(shape, "p:pic") ? picture_frame_turn(xml_child(shape, "p:spPr")) : 0;
    return turn ? (angle - turn + CIRCLE) % CIRCLE : angle;
}

static int64_t coordinate(double value) {
    return llround(fmax(-1e13, fmin(value, 1e13)));
}

static Box read_box(const XmlNode *offset, const XmlNode *extent) {
    return (Box){coordinate(xml_number(offset, "x", 0)), coordinate(xml_number(offset, "y", 0)),
                 coordinate(xml_number(extent, "cx", 0)), coordinate(xml_number(extent, "cy", 0))};
}

bool shape_box(Box *out, const XmlNode *shape, Lineage lineage) {
    const XmlNode *transform = shape_transform(shape);
    /* The layout and the master are searched only if the shape, and then the layout, does not say. */
    if (!xml_child(transform, "a:ext"))
        transform = shape_transform(placeholder_like(lineage.layout, shape, true));
    if (!xml_child(transform, "a:ext"))
        transform = shape_transform(placeholder_like(lineage.master, shape, false));
    *out = shape_turned_box(shape, read_box(xml_child(transform, "a:off"), xml_child(transform, "a:ext")));
    for (const XmlNode *group = xml_ancestor(shape, "p:grpSp"); group; group = xml_ancestor(group, "p:grpSp")) {
        const XmlNode *own = shape_transform(group);
        Box outer = read_box(xml_child(own, "a:off"), xml_child(own, "a:ext")),
            inner = read_box(xml_child(own, "a:chOff"), xml_child(own, "a:chExt"));
        double across = inner.width ? (double)outer.width / (double)inner.width : 1,
               down = inner.height ? (double)outer.height / (double)inner.height : 1;
        *out = (Box){outer.x + coordinate((double)(out->x - inner.x) * across),
                     outer.y + coordinate((double)(out->y - inner.y) * down), coordinate((double)out->width * across),
                     coordinate((double)out->height * down)};
    }
    return xml_child(transform, "a:ext");
}

bool shape_is(const XmlNode *node) {
    return xml_is_any(node, "p:sp p:pic p:grpSp p:graphicFrame p:cxnSp");
}

Box deck_box(const Deck *deck) {
    Box box = read_box(NULL, xml_child(deck->root, "p:sldSz"));
    return box.width > 0 && box.height > 0 ? box : (Box){0, 0, 9144000, 6858000};
}

bool shape_is_unseen(const XmlNode *shape, Lineage lineage, const Deck *deck) {
    Box box, slide = deck_box(deck);
    if (shape_is(shape) && xml_boolean(shape_identity(shape), "hidden", false))
        return true;
    if (!shape_is(shape) || !shape_box(&box, shape, lineage))
        return false;
    /* One that is turned may reach as far as its longer side. */
    for (const XmlNode *outer = shape; shape_is(outer); outer = outer->parent)
        if (xml_integer(shape_transform(outer), "rot", 0) && outer != shape)
            return false;
    int64_t reach = shape_rotation(shape) ? MAX(box.width, box.height) / 2 : 0;
    if (box.x - reach <= slide.width && box.y - reach <= slide.height && box.x + box.width + reach >= 0 &&
        box.y + box.height + reach >= 0)
        return false;
    EACH_BELOW (target, xml_child(xml_ancestor(shape, "p:sld"), "p:timing"), "p:spTgt")
        for (const XmlNode *outer = shape; shape_is(outer); outer = outer->parent)
            if (text_equal(xml_get(target, "spid"), xml_get(shape_identity(outer), "id")))
                return false;
    return true;
}
