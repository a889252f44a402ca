/* What lies beside a slide, such as a working note, stays beside it in another size or design. */
#include "pptx/edit/transfer.h"

/* -1 if it lies wholly before the room, 1 if wholly after it, and else 0. */
static int side_of(int64_t start, int64_t length, int64_t room) {
    return (start >= room && start + length > room) - (start < 0 && start + length <= 0);
}

static bool is_beside(Pose pose, Box slide) {
    Box box = pose_bounds(pose);
    return side_of(box.x, box.width, slide.width) || side_of(box.y, box.height, slide.height);
}

/* A path is measured from where its shape stands, so from another place it would end elsewhere. */
static bool has_path(const Page *page, const XmlNode *shape) {
    EACH_BELOW (motion, xml_child(page->root, "p:timing"), "p:animMotion")
        if (text_equal(xml_get(xml_find(motion, "p:spTgt"), "spid"), xml_get(shape_identity(shape), "id")))
            return true;
    return false;
}

static int note_members(Asides *asides, const Page *page, const XmlNode *parent, Box slide) {
    EACH_SHAPE (shape, parent) {
        Pose pose;
        if (!shape_is(shape) || !shape_pose(&pose, shape, page->styling.lineage) || has_path(page, shape))
            continue;
        if (is_beside(pose, slide))
            TRY(LIST_ADD(page->ctx, asides, (Aside){shape, pose}));
        else if (xml_is(shape, "p:grpSp"))
            TRY(note_members(asides, page, shape, slide));
    }
    return 0;
}

int page_note_asides(Asides *out, const Page *page, Box slide) {
    *out = (Asides){0};
    return note_members(out, page, page->tree, slide);
}

/* Along one axis. What was past an edge is measured from that edge. */
static double scaled_place(double place, int side, int64_t old_room, int64_t room, int64_t shift, double factor) {
    if (side > 0)
        return (double)room + (place - (double)old_room) * factor;
    return place * factor + (side < 0 ? 0 : (double)shift);
}

static void keep_aside(Page *page, const Aside *aside, Scaling scaling) {
    Pose pose = aside->pose, now;
    Box box = pose_bounds(pose), from = scaling.from, to = scaling.to;
    bool is_gone = !xml_ancestor(aside->shape, "p:spTree");
    if (is_gone ||
        (!shape_transform(aside->shape) && shape_pose(&now, aside->shape, page->styling.lineage) && is_beside(now, to)))
        return;
    pose.centre.x = scaled_place(pose.centre.x, side_of(box.x, box.width, from.width), from.width, to.width, scaling.x,
                                 scaling.factor);
    pose.centre.y = scaled_place(pose.centre.y, side_of(box.y, box.height, from.height), from.height, to.height,
                                 scaling.y, scaling.factor);
    pose.width *= scaling.factor;
    pose.height *= scaling.factor;
    page_pose_shape(page, aside->shape, pose);
}

void page_keep_asides(Page *page, const Asides *asides, Scaling scaling) {
    /* Connectors go first, since the shapes that they are glued to route them anew. */
    EACH (aside, asides)
        if (xml_is(aside->shape, "p:cxnSp"))
            keep_aside(page, aside, scaling);
    EACH (aside, asides)
        if (!xml_is(aside->shape, "p:cxnSp"))
            keep_aside(page, aside, scaling);
}
