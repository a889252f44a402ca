/* Aligning, distributing, ordering and grouping shapes. */
#include "pptx/edit/content.h"

typedef struct Placed {
    XmlNode *shape;
    Box box;
    int64_t key;
} Placed;

static Box bounds_of(const Page *page, const NodeList *shapes) {
    Box bounds = {0};
    EACH (shape, shapes) {
        Box own = page_bounds_of(page, *shape);
        bounds = shape == shapes->items ? own : box_around(bounds, own);
    }
    return bounds;
}

/* Moves a shape so that the box around it, as it is turned, begins where `bounds` does. */
static int move_to(Page *page, XmlNode *shape, Box bounds) {
    Pose pose = page_pose_of(page, shape);
    Box old = pose_bounds(pose);
    if (old.x == bounds.x && old.y == bounds.y)
        return 0;
    pose.centre.x += (double)(bounds.x - old.x);
    pose.centre.y += (double)(bounds.y - old.y);
    TRY(page_note_stray(page, shape));
    page_pose_shape(page, shape, pose);
    return 0;
}

static int align(Page *page, const NodeList *shapes, Box bounds, const char *edge) {
    int across = text_index(edge, "left center right"), down = text_index(edge, "top middle bottom");
    EACH (shape, shapes) {
        Box box = page_bounds_of(page, *shape);
        box.x = across < 0 ? box.x : bounds.x + (bounds.width - box.width) * across / 2;
        box.y = down < 0 ? box.y : bounds.y + (bounds.height - box.height) * down / 2;
        TRY(move_to(page, *shape, box));
    }
    return 0;
}

static int compare_keys(const void *first, const void *second) {
    const Placed *a = first, *b = second;
    return a->key != b->key ? (a->key < b->key ? -1 : 1)
                            : (shape_id(a->shape) > shape_id(b->shape)) - (shape_id(a->shape) < shape_id(b->shape));
}

/* With `margins`, there is a gap before the first and after the last as well. */
static int distribute(Page *page, const NodeList *shapes, Box bounds, bool sideways, bool margins) {
    LIST(Placed) list = {0};
    int64_t spare = sideways ? bounds.width : bounds.height, gaps = (int64_t)shapes->count + (margins ? 1 : -1),
            index = margins;
    EACH (shape, shapes) {
        Box box = page_bounds_of(page, *shape);
        spare -= sideways ? box.width : box.height;
        TRY(LIST_ADD(page->ctx, &list, (Placed){*shape, box, sideways ? box.x : box.y}));
    }
    LIST_SORT(&list, compare_keys);
    int64_t taken = sideways ? bounds.x : bounds.y;
    EACH (placed, &list) {
        *(sideways ? &placed->box.x : &placed->box.y) = taken + spare * index++ / MAX(gaps, 1);
        taken += sideways ? placed->box.width : placed->box.height;
        TRY(move_to(page, placed->shape, placed->box));
    }
    return 0;
}

static bool is_member(const XmlNode *node) {
    return shape_is(node) || xml_is_any(node, "mc:AlternateContent p:contentPart");
}

static bool is_chosen(const NodeList *shapes, const XmlNode *node) {
    EACH (shape, shapes)
        if (shape_outer(*shape) == node)
            return true;
    return false;
}

/* Those that move keep their order among themselves, so the one that is furthest along goes first. */
static int reorder(Page *page, const NodeList *shapes, const char *order) {
    bool up = text_in(order, "front forward");
    NodeList nodes = {0};
    EACH_BELOW (node, page->tree, NULL)
        if (is_member(node) && is_chosen(shapes, node))
            TRY(LIST_ADD(page->ctx, &nodes, node));
    for (size_t index = 0; index < nodes.count; index++) {
        XmlNode *node = nodes.items[up ? nodes.count - 1 - index : index];
        do {
            XmlNode *other = up ? xml_next(node, NULL) : xml_previous(node, NULL);
            if (!is_member(other) || is_chosen(shapes, other))
                break;
            (up ? xml_insert_after : xml_insert_before)(other, node);
        } while (text_in(order, "front back"));
    }
    return 0;
}

/* A connector follows the shapes that it is glued to, and a member follows its group. */
static int leave_out_followers(NodeList *out, Context *ctx, const NodeList *shapes) {
    EACH (shape, shapes) {
        bool follows = false;
        EACH (other, shapes) {
            follows |= !xml_is(*other, "p:cxnSp") && connector_meets(*shape, *other);
            for (const XmlNode *outer = xml_ancestor(*shape, "p:grpSp"); outer; outer = xml_ancestor(outer, "p:grpSp"))
                follows |= outer == *other;
        }
        if (!follows)
            TRY(LIST_ADD(ctx, out, *shape));
    }
    return 0;
}

int pptx_arrange_shapes(Edit *edit, const Json *op, Json *change) {
    Page page;
    NodeList shapes;
    TRY(page_of(&page, edit, op));
    TRY(page_find_shapes(&shapes, &page, op));
    if (!json_get(op, "align") && !json_get(op, "distribute") && !json_get(op, "order"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give align, distribute or order.",
                    "nothing is asked of the shapes");
    NodeList leaders = {0};
    TRY(leave_out_followers(&leaders, edit->ctx, &shapes));
    bool to_slide = json_boolean(op, "to_slide", shapes.count == 1);
    Box bounds = to_slide ? deck_box(page.editor->deck) : bounds_of(&page, &leaders);
    if (json_get(op, "align"))
        TRY(align(&page, &leaders, bounds, json_string(op, "align", "")));
    if (json_get(op, "distribute"))
        TRY(distribute(&page, &leaders, bounds, text_equal(json_string(op, "distribute", NULL), "horizontal"),
                       to_slide));
    if (json_get(op, "order"))
        TRY(reorder(&page, &shapes, json_string(op, "order", "")));
    json_add_count(edit->ctx, change, "shapes", shapes.count);
    return 0;
}

/* Only a whole group can be animated. */
static int refuse_animated(const Page *page, const XmlNode *shape) {
    if (!timing_has_effect(page, shape_id(shape)))
        return 0;
    return FAIL(page->ctx, QUIRE_REFUSED,
                "Give it the effect none with animate first, and animate the result afterwards.",
                "shape %" PRId64 " is animated, and would lose that", shape_id(shape));
}

int pptx_group_shapes(Edit *edit, const Json *op, Json *change) {
    Page page;
    NodeList shapes;
    TRY(page_of(&page, edit, op));
    TRY(page_find_shapes(&shapes, &page, op));
    EACH (shape, &shapes)
        if (shape_outer(*shape)->parent != page.tree || shape_placeholder(*shape) || xml_find(*shape, "a:tbl"))
            return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Leave it out.",
                        "shape %" PRId64 " is a placeholder, a table or in a group already, so it cannot be grouped",
                        shape_id(*shape));
    EACH (shape, &shapes)
        TRY(refuse_animated(&page, *shape));
    XmlNode *group = xml_build(edit->ctx, NULL,
                               "<p:grpSp><p:nvGrpSpPr><p:cNvPr id='%ld' "
                               "name='Group'/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/></p:grpSp>",
                               page_next_id(&page));
    NEED(group);
    shape_set_box(edit->ctx, group, bounds_of(&page, &shapes));
    EACH_CHILD (child, page.tree) {
        /* The group takes the place of its topmost member. */
        if (is_chosen(&shapes, child))
            xml_append(xml_insert_before(child, group), child);
    }
    return page_report_shape(&page, group, op, change);
}

/* What a member had from its group. */
static void inherit(Context *ctx, XmlNode *shape, const XmlNode *group) {
    XmlNode *properties = xml_child(shape, xml_is(shape, "p:grpSp") ? "p:grpSpPr" : "p:spPr"),
            *shared = xml_child(properties, "a:grpFill"), *identity = shape_identity(shape);
    const XmlNode *fill = xml_next(shape_transform(group), NULL), *effects = xml_at(group, "p:grpSpPr/a:effectLst");
    if (shared) {
        xml_insert_before(shared,
                          fill && text_ends(fill->name, "Fill") ? xml_copy(ctx, fill) : xml_new(ctx, "a:noFill"));
        xml_remove(shared);
    }
    if (xml_child(effects, NULL) && !xml_child(properties, "a:effectLst") && !xml_child(properties, "a:effectDag"))
        xml_place(properties, xml_copy(ctx, effects));
    if (xml_boolean(shape_identity(group), "hidden", false))
        xml_set(ctx, identity, "hidden", "1");
    if (!xml_child(identity, "a:hlinkClick"))
        xml_prepend(identity, xml_copy(ctx, xml_child(shape_identity(group), "a:hlinkClick")));
}

int pptx_ungroup_shapes(Edit *edit, const Json *op, Json *change) {
    Page page;
    XmlNode *group;
    TRY(page_of(&page, edit, op));
    TRY(page_find_shape(&group, &page, json_get(op, "shape")));
    if (!xml_is(group, "p:grpSp") || shape_outer(group) != group)
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "The json view of office_parse shows the groups.",
                    "shape %" PRId64 " is no plain group", shape_id(group));
    if (xml_find(group, "p:graphicFrame") && pose_stored(shape_transform(group)).angle)
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Set its rotation to 0 first.",
                    "the group is turned, and holds a chart or another object that cannot be");
    TRY(refuse_animated(&page, group));
    DiagramFrames diagrams = page_note_diagrams(&page, group);
    XmlNode *last = group;
    EACH_CHILD (member, group) {
        if (!is_member(member))
            continue;
        XmlNode *shape = shape_inner(member);
        Pose pose = page_pose_of(&page, shape);
        last = xml_insert_after(last, member);
        for (XmlNode *twin = shape; twin; twin = shape_twin(twin))
            inherit(edit->ctx, twin, group);
        /* Nothing moves on the slide, so no connector has to follow. */
        shape_set_pose(edit->ctx, shape, pose);
        json_add_integer(edit->ctx, json_array_at(edit->ctx, change, "shapes"), NULL, shape_id(shape));
    }
    diagrams_follow_frames(edit->ctx, &diagrams);
    json_cut_list(edit->ctx, change, "shapes", 30);
    xml_remove(group);
    return page_release_links(&page, group);
}
