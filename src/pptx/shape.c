/* What a shape is and where it lies. */
#include "pptx/deck.h"

#include "drawing/picture.h"
#include "pptx/pose.h"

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

bool shape_is_orphan(const XmlNode *shape) {
    return xml_integer(shape_placeholder(shape), "idx", 0) == UINT32_MAX;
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
    if (xml_is(shape, "p:graphicFrame"))
        return xml_child(shape, "p:xfrm");
    if (xml_is(shape, "p:contentPart"))
        return xml_child(shape, "p14:xfrm");
    return xml_at(shape, xml_is(shape, "p:grpSp") ? "p:grpSpPr/a:xfrm" : "p:spPr/a:xfrm");
}

Box shape_turned_box(const XmlNode *shape, Box box) {
    if (!xml_is(shape, "p:pic") || !picture_frame_is_sideways(xml_child(shape, "p:spPr")))
        return box;
    return (Box){box.x + (box.width - box.height) / 2, box.y + (box.height - box.width) / 2, box.height, box.width};
}

int64_t shape_rotation(const XmlNode *shape) {
    int64_t turn = xml_is(shape, "p:pic") ? picture_frame_turn(xml_child(shape, "p:spPr")) : 0;
    Pose pose = pose_stored(shape_transform(shape));
    pose.angle = (pose.angle - turn + FULL_TURN) % FULL_TURN;
    return pose_on_slide(pose, xml_ancestor(shape, "p:grpSp")).angle;
}

bool shape_pose(Pose *out, const XmlNode *shape, Lineage lineage) {
    const XmlNode *transform = shape_transform(shape);
    /* The layout and the master are searched only if the shape, and then the layout, does not say. */
    if (!xml_child(transform, "a:ext"))
        transform = shape_transform(placeholder_like(lineage.layout, shape, true));
    if (!xml_child(transform, "a:ext"))
        transform = shape_transform(placeholder_like(lineage.master, shape, false));
    *out = pose_on_slide(pose_stored(transform), xml_ancestor(shape, "p:grpSp"));
    return xml_child(transform, "a:ext");
}

bool shape_box(Box *out, const XmlNode *shape, Lineage lineage) {
    Pose pose;
    bool is_placed = shape_pose(&pose, shape, lineage);
    *out = shape_turned_box(shape, pose_box(pose));
    return is_placed;
}

XmlNode *shape_inner(const XmlNode *node) {
    EACH_CHILD (branch, xml_is(node, "mc:AlternateContent") ? node : NULL)
        if (shape_is(xml_child(branch, NULL)))
            return xml_child(branch, NULL);
    return (XmlNode *)node;
}

bool shape_has_text(const XmlNode *shape) {
    return xml_find(shape, "a:t") || xml_find(shape, "a14:m");
}

bool shape_is(const XmlNode *node) {
    return xml_is_any(node, "p:sp p:pic p:grpSp p:graphicFrame p:cxnSp");
}

Box deck_box(const Deck *deck) {
    const XmlNode *size = xml_child(deck->root, "p:sldSz");
    Box box = {0, 0, MIN(xml_integer(size, "cx", 0), INT32_MAX), MIN(xml_integer(size, "cy", 0), INT32_MAX)};
    return box.width > 0 && box.height > 0 ? box : (Box){0, 0, 9144000, 6858000};
}

bool shape_is_unseen(const XmlNode *shape, Lineage lineage, const Deck *deck) {
    Pose pose;
    if (shape_is(shape) && xml_boolean(shape_identity(shape), "hidden", false))
        return true;
    if (!shape_is(shape) || !shape_pose(&pose, shape, lineage))
        return false;
    Box box = pose_bounds(pose), slide = deck_box(deck);
    if (box.x <= slide.width && box.y <= slide.height && box.x + box.width >= 0 && box.y + box.height >= 0)
        return false;
    EACH_BELOW (target, xml_child(xml_ancestor(shape, "p:sld"), "p:timing"), "p:spTgt")
        for (const XmlNode *outer = shape; shape_is(outer); outer = outer->parent)
            if (text_equal(xml_get(target, "spid"), xml_get(shape_identity(outer), "id")))
                return false;
    return true;
}
