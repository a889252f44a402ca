/* Lines between shapes, which keep clear of other shapes and stay attached when theirs move. */
#include "drawing/length.h"
#include "drawing/route.h"
#include "pptx/edit/content.h"

#include <math.h>

enum { CLEARANCE = 12, MOST_OBSTACLES = 100 };

typedef enum LineKind { LINE_STRAIGHT, LINE_ELBOW, LINE_CURVED } LineKind;

typedef struct End {
    XmlNode *shape; /* NULL for a point. */
    Terminal terminal;
    int sites[SIDES]; /* -1 where the line cannot be glued. */
} End;

static End end_at(XmlNode *shape, Box box) {
    End end = {.shape = shape, .terminal = terminal_of(box_in_points(box)), .sites = {-1, -1, -1, -1}};
    if (shape && !xml_is(shape, "p:grpSp"))
        end.terminal =
            connector_terminal(end.sites, xml_child(shape, "p:spPr"), box_in_points(shape_turned_box(shape, box)));
    end.terminal.box = box_in_points(box);
    if (!end.terminal.sides)
        end.terminal.sides = ALL_SIDES;
    return end;
}

static bool holds(Rect outer, Rect inner) {
    return rects_meet(outer, (Rect){inner.x + inner.width / 2, inner.y + inner.height / 2, 0, 0});
}

static bool shares_end(const XmlNode *first, const XmlNode *second, const char *glue) {
    return xml_find(first, glue) && xml_find(second, glue) && xml_equal(xml_find(first, glue), xml_find(second, glue));
}

/* What lies near the two ends. A panel on which one of them stands is no obstacle. */
static int survey(Terrain *out, Context *ctx, const Page *page, const XmlNode *connector, const End ends[2]) {
    Rect a = ends[0].terminal.box, b = ends[1].terminal.box, near = {fmin(a.x, b.x), fmin(a.y, b.y), 0, 0};
    near.width = fmax(a.x + a.width, b.x + b.width) - near.x;
    near.height = fmax(a.y + a.height, b.y + b.height) - near.y;
    near = rect_grown(near, 10 * CLEARANCE);
    *out = (Terrain){.bounds = box_in_points(deck_box(page->editor->deck)), .clearance = CLEARANCE};
    EACH_BELOW (identity, page->tree, "p:cNvPr") {
        const XmlNode *shape = identity->parent->parent;
        Route line;
        if (!xml_is_any(shape, "p:sp p:pic p:graphicFrame p:cxnSp") || shape == connector ||
            xml_boolean(identity, "hidden", false))
            continue;
        /* The others of a fan may not have followed their shape yet. */
        if (connector && xml_is(shape, "p:cxnSp") &&
            (shares_end(shape, connector, "a:stCxn") || shares_end(shape, connector, "a:endCxn")))
            continue;
        Rect box = box_in_points(page_box_of(page, shape));
        if (!rects_meet(near, box) || out->boxes.count + out->lines.count == MOST_OBSTACLES)
            continue;
        if (connector_read(&line, xml_child(shape, "p:spPr"), box))
            TRY(LIST_ADD(ctx, &out->lines, line));
        else if (!holds(box, a) && !holds(box, b) && !holds(a, box) && !holds(b, box) &&
                 (!xml_is(shape, "p:sp") || !shape_placeholder(shape) || xml_find(shape, "a:t")))
            TRY(LIST_ADD(ctx, &out->boxes, box));
    }
    return 0;
}

/* Whether a shape has a neighbour in its own row, as those on one level of an org chart have. */
static bool stands_in_row(const Terrain *terrain, Rect box) {
    EACH (other, &terrain->boxes)
        if (fabs(other->y - box.y) < box.height / 4 && fabs(other->height - box.height) < box.height / 2)
            return true;
    return false;
}

/* A line reads best between facing sides. Where the shapes are apart both ways, an elbow leaves as the lines before it
 * did, and else goes from bottom to top unless the gap is low or its end stands in no row. */
static void prefer_sides(End ends[2], const Terrain *terrain, LineKind kind) {
    Rect a = ends[0].terminal.box, b = ends[1].terminal.box;
    double across = fmax(b.x - a.x - a.width, a.x - b.x - b.width),
           down = fmax(b.y - a.y - a.height, a.y - b.y - b.height);
    Side level = a.x < b.x ? SIDE_RIGHT : SIDE_LEFT, upright = a.y < b.y ? SIDE_BOTTOM : SIDE_TOP;
    bool is_sideways = across >= down;
    if (across > 0 && down >= 1.5 * CLEARANCE && ends[1].shape) {
        is_sideways &= !stands_in_row(terrain, b) && !(kind != LINE_STRAIGHT && stands_in_row(terrain, a));
        EACH (line, &terrain->lines)
            if (kind != LINE_STRAIGHT && hypot(line->points[0].x - ends[0].terminal.sites[level].x,
                                               line->points[0].y - ends[0].terminal.sites[level].y) < 1)
                is_sideways = true;
    }
    Side side = is_sideways ? level : upright;
    ends[0].terminal.preferred = 1U << side;
    ends[1].terminal.preferred = 1U << (side + 2) % SIDES;
}

/* The way between the facing sides stands unless it runs through something. A line that `may_bend` does so if it must.
 */
static int find_way(Route *out, const Page *page, const XmlNode *connector, const End given[2], LineKind kind,
                    bool may_bend) {
    SCRATCH(scratch, page->ctx);
    Terrain terrain;
    Route bent;
    End ends[] = {given[0], given[1]};
    TRY(survey(&terrain, &scratch, page, connector, ends));
    prefer_sides(ends, &terrain, kind);
    Terminal from = ends[0].terminal, to = ends[1].terminal;
    bool (*find)(Route *, const Terminal *, const Terminal *, const Terrain *) =
        kind == LINE_STRAIGHT ? route_find_straight : route_find;
    from.sides &= from.preferred;
    to.sides &= to.preferred;
    if (find(out, &from, &to, &terrain) && out->count <= 4)
        return 0;
    if (!find(out, &ends[0].terminal, &ends[1].terminal, &terrain) && kind == LINE_STRAIGHT && may_bend &&
        route_find(&bent, &ends[0].terminal, &ends[1].terminal, &terrain))
        *out = bent;
    return 0;
}

static void draw(Page *page, XmlNode *connector, const End ends[2], const Route *route, LineKind kind) {
    static const char *const glues[] = {"a:stCxn", "a:endCxn"};
    Context *ctx = page->ctx;
    XmlNode *properties = xml_child(connector, "p:spPr"), *holder = xml_find(connector, "p:cNvCxnSpPr");
    connector_draw(ctx, properties, route, kind == LINE_CURVED);
    const XmlNode *offset = xml_at(properties, "a:xfrm/a:off"), *extent = xml_at(properties, "a:xfrm/a:ext");
    page_move_shape(page, connector,
                    (Box){xml_integer(offset, "x", 0), xml_integer(offset, "y", 0), xml_integer(extent, "cx", 0),
                          xml_integer(extent, "cy", 0)});
    for (size_t index = 0; index < COUNT(glues); index++) {
        int site = ends[index].sites[index ? route->to : route->from];
        if (site < 0)
            continue;
        XmlNode *glue = xml_ensure(ctx, holder, glues[index]);
        xml_set_integer(ctx, glue, "id", shape_id(ends[index].shape));
        xml_set_integer(ctx, glue, "idx", site);
    }
}

/* Where a shape stands. The angle is in radians. */
typedef struct Pose {
    Rect box;
    double angle;
} Pose;

static Pose pose_of(Box box, int64_t rotation) {
    return (Pose){box_in_points(box), (double)rotation / 60000 * M_PI / 180};
}

static Point turned(Point point, double angle) {
    return (Point){point.x * cos(angle) - point.y * sin(angle), point.x * sin(angle) + point.y * cos(angle)};
}

/* Where a point of a shape goes with it. */
static Point carried(Point point, Pose from, Pose to) {
    Point own = turned((Point){point.x - from.box.x - from.box.width / 2, point.y - from.box.y - from.box.height / 2},
                       -from.angle);
    own.x *= from.box.width > 0 ? to.box.width / from.box.width : 1;
    own.y *= from.box.height > 0 ? to.box.height / from.box.height : 1;
    own = turned(own, to.angle);
    return (Point){to.box.x + to.box.width / 2 + own.x, to.box.y + to.box.height / 2 + own.y};
}

/* Whether a group that holds the shape, but not the line, is turned or mirrored. Boxes do not tell of that. */
static bool is_turned_apart(const XmlNode *shape, const XmlNode *connector) {
    for (const XmlNode *group = xml_ancestor(shape, "p:grpSp"); group; group = xml_ancestor(group, "p:grpSp")) {
        for (const XmlNode *outer = connector; outer; outer = outer->parent)
            if (outer == group)
                return false;
        if (shape_rotation(group) || xml_boolean(shape_transform(group), "flipH", false) ||
            xml_boolean(shape_transform(group), "flipV", false))
            return true;
    }
    return false;
}

/* An end that is glued keeps to its site. A loose one, and one at a site that quire does not know, lie at `point`. */
static End old_end(const Page *page, const XmlNode *connector, const XmlNode *glue, Point point) {
    XmlNode *shape = glue ? page_shape_by_id(page, xml_integer(glue, "id", -1)) : NULL;
    End end = end_at(shape, shape ? page_box_of(page, shape) : (Box){length_emu(point.x), length_emu(point.y), 0, 0});
    if (!shape)
        return end;
    for (Side side = 0; side < SIDES && !is_turned_apart(shape, connector); side++) {
        if (end.sites[side] == xml_integer(glue, "idx", -2)) {
            end.terminal.sides = 1U << side;
            return end;
        }
    }
    Rect box = end.terminal.box;
    const double depths[] = {point.y - box.y, point.x - box.x, box.y + box.height - point.y,
                             box.x + box.width - point.x};
    Side nearest = SIDE_TOP;
    for (Side side = 0; side < SIDES; side++)
        nearest = depths[side] < depths[nearest] ? side : nearest;
    end.terminal.sides = 1U << nearest;
    end.terminal.sites[nearest] = point;
    end.sites[nearest] = -1;
    return end;
}

static bool names_part_of(const XmlNode *connection, const XmlNode *moved) {
    EACH_BELOW (identity, connection ? moved : NULL, "p:cNvPr")
        if (text_equal(xml_get(identity, "id"), xml_get(connection, "id")))
            return true;
    return false;
}

static LineKind kind_of(const XmlNode *connector) {
    const char *preset = xml_get(xml_at(connector, "p:spPr/a:prstGeom"), "prst");
    if (text_starts(preset, "curved"))
        return LINE_CURVED;
    return text_starts(preset, "bent") ? LINE_ELBOW : LINE_STRAIGHT;
}

/* A line of a shape of its own is stretched from corner to corner, as a straight one is. */
static void follow(Page *page, XmlNode *connector, const bool is_carried[2], Pose from, Pose to) {
    XmlNode *properties = xml_child(connector, "p:spPr"), *outline = NULL;
    Rect box = box_in_points(page_box_of(page, connector));
    Route route;
    if (!connector_read(&route, properties, box)) {
        outline = xml_child(properties, xml_child(properties, "a:custGeom") ? "a:custGeom" : "a:prstGeom");
        xml_remove(outline);
        xml_set(page->ctx, xml_ensure(page->ctx, properties, "a:prstGeom"), "prst", "line");
        connector_read(&route, properties, box);
    }
    Point points[] = {route.points[0], route.points[route.count - 1]};
    for (size_t index = 0; index < COUNT(points); index++)
        points[index] = is_carried[index] ? carried(points[index], from, to) : points[index];
    const End ends[] = {old_end(page, connector, xml_find(connector, "a:stCxn"), points[0]),
                        old_end(page, connector, xml_find(connector, "a:endCxn"), points[1])};
    /* It fails only for want of memory, which fails the call. */
    if (find_way(&route, page, connector, ends, kind_of(connector), false))
        return;
    draw(page, connector, ends, &route, kind_of(connector));
    if (outline) {
        xml_remove_children(properties, "a:prstGeom");
        xml_place(properties, outline);
    }
}

void page_reroute_connectors(Page *page, const XmlNode *moved, Box old_box, int64_t old_rotation) {
    EACH_BELOW (connector, page->tree, "p:cxnSp") {
        bool has_start = names_part_of(xml_find(connector, "a:stCxn"), moved),
             has_end = names_part_of(xml_find(connector, "a:endCxn"), moved), is_member = false;
        if (!has_start && !has_end)
            continue;
        for (const XmlNode *outer = connector; outer; outer = outer->parent)
            is_member |= outer == moved;
        Pose from = pose_of(old_box, old_rotation), to = pose_of(page_box_of(page, moved), shape_rotation(moved));
        if (has_start != has_end || !is_member)
            follow(page, connector, (const bool[]){has_start && !is_member, has_end && !is_member}, from, to);
    }
}

static int read_end(End *out, Page *page, const Json *value) {
    XmlNode *shape = NULL;
    Box box = {0};
    if (cJSON_IsObject(value))
        TRY(page_read_box(&box, page, value));
    else
        TRY(page_find_shape(&shape, page, value));
    *out = end_at(shape, shape ? page_box_of(page, shape) : box);
    return 0;
}

int pptx_add_connector(Edit *edit, const Json *op, Json *change) {
    Context *ctx = edit->ctx;
    Page page;
    End ends[2];
    Route route;
    LineKind kind = (LineKind)text_index(json_string(op, "type", "straight"), "straight elbow curved");
    TRY(page_of(&page, edit, op));
    TRY(read_end(&ends[0], &page, json_get(op, "from")));
    TRY(read_end(&ends[1], &page, json_get(op, "to")));
    TRY(find_way(&route, &page, NULL, ends, kind, !json_get(op, "type") && ends[0].shape && ends[1].shape));
    XmlNode *connector = page_append(
        &page,
        xml_build(
            ctx, NULL,
            "<p:cxnSp><p:nvCxnSpPr><p:cNvPr id='%ld' name='Connector'/><p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr>"
            "<p:spPr><a:ln w='19050'><a:solidFill><a:schemeClr val='tx2'/></a:solidFill></a:ln></p:spPr></p:cxnSp>",
            page_next_id(&page)));
    NEED(connector);
    const char *arrow = json_string(op, "arrow", "end");
    if (text_in(arrow, "start both"))
        xml_set(ctx, xml_add(ctx, xml_find(connector, "a:ln"), "a:headEnd"), "type", "triangle");
    if (text_in(arrow, "end both"))
        xml_set(ctx, xml_add(ctx, xml_find(connector, "a:ln"), "a:tailEnd"), "type", "triangle");
    draw(&page, connector, ends, &route, kind);
    return page_report_shape(&page, connector, op, change);
}
