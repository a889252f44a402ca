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
    EACH_CHILD (shape, page->tree) {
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

void shape_set_box(Context *ctx, XmlNode *shape, Box box) {
    XmlNode *transform =
        xml_is(shape, "p:graphicFrame")
            ? xml_ensure(ctx, shape, "p:xfrm")
            : xml_ensure(ctx, xml_child(shape, xml_is(shape, "p:grpSp") ? "p:grpSpPr" : "p:spPr"), "a:xfrm");
    write_box(ctx, transform, "a:off", "a:ext", shape_turned_box(shape, box));
    if (xml_is(shape, "p:grpSp") && !xml_child(transform, "a:chExt"))
        write_box(ctx, transform, "a:chOff", "a:chExt", box);
}

static Box stored_box(const XmlNode *shape, bool of_children) {
    const XmlNode *offset = xml_child(shape_transform(shape), of_children ? "a:chOff" : "a:off"),
                  *extent = xml_child(shape_transform(shape), of_children ? "a:chExt" : "a:ext");
    return shape_turned_box(shape, (Box){(int32_t)xml_integer(offset, "x", 0), (int32_t)xml_integer(offset, "y", 0),
                                         (int32_t)xml_integer(extent, "cx", 0), (int32_t)xml_integer(extent, "cy", 0)});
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

/* A group's box is the one around its members. */
static void refit_groups(Context *ctx, XmlNode *member) {
    for (XmlNode *group = xml_ancestor(member, "p:grpSp"); group; group = xml_ancestor(group, "p:grpSp")) {
        Box around = stored_box(member, false);
        EACH_CHILD (child, group)
            if (shape_is(child) && shape_transform(child))
                around = box_around(around, stored_box(child, false));
        shape_set_box(ctx, group, mapped(around, stored_box(group, true), stored_box(group, false)));
        write_box(ctx, shape_transform(group), "a:chOff", "a:chExt", around);
        member = group;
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

void page_move_shape(Page *page, XmlNode *shape, Box box) {
    XmlNode *group = xml_ancestor(shape, "p:grpSp"), *table = xml_at(shape, "a:graphic/a:graphicData/a:tbl");
    Box old = page_box_of(page, shape);
    for (XmlNode *twin = shape; twin; twin = shape_twin(twin))
        shape_set_box(page->ctx, twin, group ? mapped(box, page_box_of(page, group), stored_box(group, true)) : box);
    if (table && (old.width != box.width || old.height != box.height)) {
        lengths_scale(page->ctx, xml_child(table, "a:tblGrid"), "a:gridCol", "w", box.width);
        lengths_scale(page->ctx, table, "a:tr", "h", box.height);
        slide_table_settle(page, shape);
    }
    group_settle_members(page->ctx, shape);
    refit_groups(page->ctx, shape);
    if (!xml_is(shape, "p:cxnSp"))
        page_reroute_connectors(page, shape, old, shape_rotation(shape));
}

Box box_fitted(Box room, double width_to_height) {
    int64_t width = llround(fmin((double)room.width, (double)room.height * width_to_height)),
            height = llround((double)width / width_to_height);
    return (Box){room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width, height};
}
