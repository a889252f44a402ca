/* Where shapes lie, and moving them. */
#include "drawing/length.h"
#include "pptx/edit/content.h"

#include <math.h>
#include <stdlib.h>

Box page_box_of(const Page *page, const XmlNode *shape) {
    Box box;
    shape_box(&box, shape, page->styling.lineage);
    return box;
}

Pose page_pose_of(const Page *page, const XmlNode *shape) {
    Pose pose;
    shape_pose(&pose, shape, page->styling.lineage);
    return pose;
}

Box page_bounds_of(const Page *page, const XmlNode *shape) {
    return pose_bounds(page_pose_of(page, shape));
}

Box box_around(Box first, Box second) {
    int64_t x = MIN(first.x, second.x), y = MIN(first.y, second.y);
    return (Box){x, y, MAX(first.x + first.width, second.x + second.width) - x,
                 MAX(first.y + first.height, second.y + second.height) - y};
}

Box page_content_area(const Page *page) {
    Box slide = deck_box(page->editor->deck),
        area = {slide.width / 20, slide.height / 12, slide.width * 9 / 10, slide.height * 4 / 5};
    const XmlNode *const designs[] = {page->styling.lineage.master, page->styling.lineage.layout};
    for (size_t index = 0; index < COUNT(designs); index++) {
        EACH_CHILD (shape, xml_at(designs[index], "p:cSld/p:spTree")) {
            Box body = page_box_of(page, shape);
            if (text_in(shape_placeholder_type(shape), "body obj") && body.width > slide.width * 2 / 3 &&
                body.height > slide.height * 9 / 20)
                area = body;
        }
    }
    EACH_SHAPE (shape, page->tree) {
        Box title = shape_is_title(shape) || shape == page->title ? page_box_of(page, shape) : (Box){0};
        int64_t top = title.y + title.height + slide.height / 100, bottom = area.y + area.height;
        if (top > area.y && bottom - top > slide.height / 5)
            area = (Box){area.x, top, area.width, bottom - top};
    }
    return area;
}

int page_read_box(Box *box, const Page *page, const Json *op) {
    Box slide = deck_box(page->editor->deck);
    TRY(length_get(&box->x, page->ctx, op, "x", slide.width));
    TRY(length_get(&box->y, page->ctx, op, "y", slide.height));
    TRY(length_get(&box->width, page->ctx, op, "width", slide.width));
    TRY(length_get(&box->height, page->ctx, op, "height", slide.height));
    return box->width >= 0 && box->height >= 0 ? 0
                                               : FAIL(page->ctx, QUIRE_INVALID_ARGUMENT, "Give a size of 0 or more.",
                                                      "a width or a height is negative");
}

static void write_box(Context *ctx, XmlNode *transform, const char *offset_name, const char *extent_name, Box box) {
    XmlNode *offset = xml_ensure(ctx, transform, offset_name), *extent = xml_ensure(ctx, transform, extent_name);
    xml_set_integer(ctx, offset, "x", box.x);
    xml_set_integer(ctx, offset, "y", box.y);
    xml_set_integer(ctx, extent, "cx", MAX(box.width, 0));
    xml_set_integer(ctx, extent, "cy", MAX(box.height, 0));
}

static XmlNode *ensure_transform(Context *ctx, XmlNode *shape) {
    if (xml_is(shape, "p:contentPart"))
        return shape_transform(shape);
    if (xml_is(shape, "p:graphicFrame"))
        return xml_ensure(ctx, shape, "p:xfrm");
    return xml_ensure(ctx, xml_child(shape, xml_is(shape, "p:grpSp") ? "p:grpSpPr" : "p:spPr"), "a:xfrm");
}

/* Ink goes by the picture that stands in for it. */
static void store_pose(Context *ctx, XmlNode *shape, Pose pose) {
    XmlNode *transform = ensure_transform(ctx, shape),
            *ink = xml_is(shape->parent, "mc:Fallback") ? xml_at(shape_outer(shape), "mc:Choice/p:contentPart") : NULL;
    if (shape_transform(ink)) {
        /* The picture has a margin, which the ink keeps in proportion. */
        Pose old = pose_stored(transform), own = pose_stored(shape_transform(ink));
        own.centre = pose_point(pose, pose_share(old, own.centre));
        own.width *= old.width > 0 ? pose.width / old.width : 1;
        own.height *= old.height > 0 ? pose.height / old.height : 1;
        own.angle = (own.angle + pose.angle - old.angle + FULL_TURN) % FULL_TURN;
        pose_store(ctx, shape_transform(ink), own);
    }
    pose_store(ctx, transform, pose);
    if (xml_is(shape, "p:grpSp") && !xml_child(transform, "a:chExt"))
        write_box(ctx, transform, "a:chOff", "a:chExt", pose_box(pose));
}

void shape_set_box(Context *ctx, XmlNode *shape, Box box) {
    if (shape)
        store_pose(ctx, shape, pose_with_box(pose_stored(shape_transform(shape)), shape_turned_box(shape, box)));
}

void shape_set_pose(Context *ctx, XmlNode *shape, Pose pose) {
    pose = pose_in_group(pose, xml_ancestor(shape, "p:grpSp"));
    for (XmlNode *twin = shape; twin; twin = shape_twin(twin))
        store_pose(ctx, twin, pose);
}

static Box stored_box(const XmlNode *shape, bool of_children) {
    return of_children ? pose_box(pose_of_members(shape))
                       : shape_turned_box(shape, pose_box(pose_stored(shape_transform(shape))));
}

static int64_t scaled(int64_t length, int64_t from, int64_t to) {
    return from ? llround(fmax(-1e12, fmin((double)length * (double)to / (double)from, 1e12))) : length;
}

/* A box in the coordinates of `to`, which covers the same ground as `from`. */
static Box mapped(Box box, Box from, Box to) {
    return (Box){to.x + scaled(box.x - from.x, from.width, to.width),
                 to.y + scaled(box.y - from.y, from.height, to.height), scaled(box.width, from.width, to.width),
                 scaled(box.height, from.height, to.height)};
}

void group_refit(Context *ctx, XmlNode *group) {
    for (; group; group = xml_ancestor(group, "p:grpSp")) {
        Box around = {0};
        size_t count = 0;
        EACH_SHAPE (member, group) {
            if (!shape_transform(member))
                continue;
            Box own = pose_bounds(pose_stored(shape_transform(member)));
            around = count++ ? box_around(around, own) : own;
        }
        if (!count)
            return;
        shape_set_pose(ctx, group, pose_on_slide(pose_with_box((Pose){0}, around), group));
        for (XmlNode *twin = group; twin; twin = shape_twin(twin))
            write_box(ctx, shape_transform(twin), "a:chOff", "a:chExt", around);
    }
}

void group_settle_members(Context *ctx, XmlNode *group) {
    if (!xml_is(group, "p:grpSp") || !xml_find(group, "a:stCxn") || xml_find(group, "p:contentPart"))
        return;
    Box inner = stored_box(group, true), outer = stored_box(group, false);
    if (inner.width <= 0 || inner.height <= 0 ||
        llabs(scaled(inner.height, inner.width, outer.width) - outer.height) > EMU_PER_POINT)
        return;
    EACH_BELOW (member, group, NULL) {
        if (member == group || !shape_is(member) || !shape_transform(member))
            continue;
        shape_set_box(ctx, member, mapped(stored_box(member, false), inner, outer));
        if (xml_is(member, "p:grpSp"))
            write_box(ctx, shape_transform(member), "a:chOff", "a:chExt",
                      mapped(stored_box(member, true), inner, outer));
    }
    write_box(ctx, shape_transform(group), "a:chOff", "a:chExt", outer);
}

void lengths_scale(Context *ctx, XmlNode *parent, const char *name, const char *attribute, int64_t total) {
    int64_t sum = 0;
    EACH_NAMED (child, parent, name)
        sum += (int32_t)xml_integer(child, attribute, 0);
    EACH_NAMED (child, parent, name)
        xml_set_integer(ctx, child, attribute, scaled(xml_integer(child, attribute, 0), sum, total));
}

static bool poses_equal(Pose a, Pose b) {
    Box first = pose_box(a), second = pose_box(b);
    return !memcmp(&first, &second, sizeof first) && a.angle == b.angle && a.flips_across == b.flips_across &&
           a.flips_down == b.flips_down;
}

void page_pose_shape(Page *page, XmlNode *shape, Pose pose) {
    XmlNode *table = xml_at(shape, "a:graphic/a:graphicData/a:tbl");
    Box old = pose_box(page_pose_of(page, shape)), box = pose_box(pose);
    if (shape_transform(shape) && poses_equal(page_pose_of(page, shape), pose))
        return;
    GluedEnds ends = page_note_ends(page, shape);
    DiagramFrames diagrams = page_note_diagrams(page, shape);
    shape_set_pose(page->ctx, shape, pose);
    if (table && (old.width != box.width || old.height != box.height)) {
        lengths_scale(page->ctx, xml_child(table, "a:tblGrid"), "a:gridCol", "w", box.width);
        lengths_scale(page->ctx, table, "a:tr", "h", box.height);
        slide_table_settle(page, shape);
    }
    for (XmlNode *twin = shape; twin; twin = shape_twin(twin))
        group_settle_members(page->ctx, twin);
    diagrams_follow_frames(page->ctx, &diagrams);
    group_refit(page->ctx, xml_ancestor(shape, "p:grpSp"));
    page_reroute_connectors(page, &ends);
}

void page_move_shape(Page *page, XmlNode *shape, Box box) {
    page_pose_shape(page, shape, pose_with_box(page_pose_of(page, shape), shape_turned_box(shape, box)));
}

Box box_fitted(Box room, double width_to_height) {
    int64_t width = llround(fmin((double)room.width, (double)room.height * width_to_height)),
            height = llround((double)width / width_to_height);
    return (Box){room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width, height};
}
