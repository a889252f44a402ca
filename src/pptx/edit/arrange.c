/* Aligning, distributing, ordering and grouping shapes. */
#include "pptx/edit/content.h"

typedef struct Placed {
    XmlNode *shape;
    Box box;
    int64_t key;
} Placed;

static Box bounds_of(const Page *page, const NodeList *shapes) {
    Box bounds = {0};
    EACH (shape, shapes)
        bounds = shape == shapes->items ? page_box_of(page, *shape) : box_around(bounds, page_box_of(page, *shape));
    return bounds;
}

static void align(Page *page, const NodeList *shapes, Box bounds, const char *edge) {
    int across = text_index(edge, "left center right"), down = text_index(edge, "top middle bottom");
    EACH (shape, shapes) {
        Box box = page_box_of(page, *shape);
        box.x = across < 0 ? box.x : bounds.x + (bounds.width - box.width) * across / 2;
        box.y = down < 0 ? box.y : bounds.y + (bounds.height - box.height) * down / 2;
        page_move_shape(page, *shape, box);
    }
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
        Box box = page_box_of(page, *shape);
        spare -= sideways ? box.width : box.height;
        TRY(LIST_ADD(page->ctx, &list, (Placed){*shape, box, sideways ? box.x : box.y}));
    }
    LIST_SORT(&list, compare_keys);
    int64_t taken = sideways ? bounds.x : bounds.y;
    EACH (placed, &list) {
        *(sideways ? &placed->box.x : &placed->box.y) = taken + spare * index++ / MAX(gaps, 1);
        taken += sideways ? placed->box.width : placed->box.height;
        page_move_shape(page, placed->shape, placed->box);
    }
    return 0;
}

static bool is_member(const XmlNode *node) {
    return shape_is(node) || xml_is_any(node, "mc:AlternateContent p:contentPart");
}

static void reorder(XmlNode *node, const char *order) {
    bool up = text_in(order, "front forward");
    do {
        XmlNode *other = up ? xml_next(node, NULL) : xml_previous(node, NULL);
        if (!is_member(other))
            return;
        (up ? xml_insert_after : xml_insert_before)(other, node);
    } while (text_in(order, "front back"));
}

int pptx_arrange_shapes(Edit *edit, const Json *op, Json *change) {
    Page page;
    NodeList shapes;
    TRY(page_of(&page, edit, op));
    TRY(page_find_shapes(&shapes, &page, op));
    if (!json_get(op, "align") && !json_get(op, "distribute") && !json_get(op, "order"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give align, distribute or order.",
                    "nothing is asked of the shapes");
    bool to_slide = json_boolean(op, "to_slide", shapes.count == 1);
    Box bounds = to_slide ? deck_box(page.editor->deck) : bounds_of(&page, &shapes);
    if (json_get(op, "align"))
        align(&page, &shapes, bounds, json_string(op, "align", ""));
    if (json_get(op, "distribute"))
        TRY(distribute(&page, &shapes, bounds, text_equal(json_string(op, "distribute", NULL), "horizontal"),
                       to_slide));
    EACH (shape, &shapes)
        if (json_get(op, "order"))
            reorder(shape_outer(*shape), json_string(op, "order", ""));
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
        bool is_chosen = false;
        EACH (shape, &shapes)
            is_chosen |= shape_outer(*shape) == child;
        if (!is_chosen)
            continue;
        /* The group takes the place of its topmost member. */
        xml_append(xml_insert_before(child, group), child);
    }
    return page_report_shape(&page, group, op, change);
}

int pptx_ungroup_shapes(Edit *edit, const Json *op, Json *change) {
    Page page;
    XmlNode *group;
    TRY(page_of(&page, edit, op));
    TRY(page_find_shape(&group, &page, json_get(op, "shape")));
    const XmlNode *transform = shape_transform(group);
    if (!xml_is(group, "p:grpSp") || shape_outer(group) != group)
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "The json view of office_parse shows the groups.",
                    "shape %" PRId64 " is no plain group", shape_id(group));
    if (xml_integer(transform, "rot", 0) || xml_boolean(transform, "flipH", false) ||
        xml_boolean(transform, "flipV", false))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT,
                    "Set its rotation to 0 first, or change its members by their own ids.",
                    "the group is rotated or mirrored");
    TRY(refuse_animated(&page, group));
    XmlNode *last = group, *fill = xml_next(transform, NULL);
    EACH_CHILD (member, group) {
        if (!is_member(member))
            continue;
        XmlNode *shape = shape_is(member) ? member : xml_child(xml_child(member, NULL), NULL),
                *shared = xml_at(shape, "p:spPr/a:grpFill");
        Box box = page_box_of(&page, shape);
        last = xml_insert_after(last, member);
        if (shared && fill && text_ends(fill->name, "Fill")) {
            xml_insert_before(shared, xml_copy(edit->ctx, fill));
            xml_remove(shared);
        }
        /* Nothing moves on the slide, so no connector has to follow. */
        for (XmlNode *twin = shape; shape_is(twin); twin = shape_twin(twin))
            shape_set_box(edit->ctx, twin, box);
        json_add_integer(edit->ctx, json_array_at(edit->ctx, change, "shapes"), NULL, shape_id(shape));
    }
    json_cut_list(edit->ctx, change, "shapes", 30);
    xml_remove(group);
    return page_release_links(&page, group);
}
