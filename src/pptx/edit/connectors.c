/* Lines between shapes, which keep clear of other shapes and stay attached when theirs move. */
#include "drawing/length.h"
#include "drawing/route.h"
#include "pptx/edit/content.h"

#include <math.h>

enum { CLEARANCE = 12, MOST_OBSTACLES = 100 };

typedef enum LineKind { LINE_STRAIGHT, LINE_ELBOW, LINE_CURVED } LineKind;

static const char *const glues[] = {"a:stCxn", "a:endCxn"};

typedef struct End {
    XmlNode *shape; /* NULL for a point. */
    Terminal terminal;
    int sites[SIDES]; /* -1 where the line cannot be glued. */
} End;

/* An spPr with the shape's outline, as it stands on the slide. */
static const XmlNode *outline_on_slide(const Page *page, const XmlNode *shape) {
    Context *ctx = page->ctx;
    const XmlNode *own = xml_child(shape, "p:spPr");
    if (shape_transform(shape) && !xml_ancestor(shape, "p:grpSp"))
        return own;
    XmlNode *properties = xml_new(ctx, "p:spPr");
    pose_store(ctx, xml_add(ctx, properties, "a:xfrm"), page_pose_of(page, shape));
    xml_append(properties, xml_copy(ctx, xml_child(own, "a:prstGeom")));
    xml_append(properties, xml_copy_empty(ctx, xml_child(own, "a:custGeom")));
    return properties;
}

static End end_at_point(Box box) {
    End end = {.terminal = terminal_of(box_in_points(box)), .sites = {-1, -1, -1, -1}};
    end.terminal.sides = ALL_SIDES;
    return end;
}

static End end_on(const Page *page, XmlNode *shape) {
    Box bounds = page_bounds_of(page, shape);
    End end = end_at_point(bounds);
    end.shape = shape;
    if (!xml_is(shape, "p:grpSp"))
        end.terminal = connector_terminal(end.sites, outline_on_slide(page, shape),
                                          box_in_points(pose_box(page_pose_of(page, shape))));
    end.terminal.box = box_in_points(bounds);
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
            xml_ancestor(shape, "mc:Fallback") || xml_boolean(identity, "hidden", false))
            continue;
        /* The others of a fan may not have followed their shape yet. */
        if (connector && xml_is(shape, "p:cxnSp") &&
            (shares_end(shape, connector, "a:stCxn") || shares_end(shape, connector, "a:endCxn")))
            continue;
        Pose pose = page_pose_of(page, shape);
        Rect box = box_in_points(pose_bounds(pose));
        if (!rects_meet(near, box) || out->boxes.count + out->lines.count == MOST_OBSTACLES)
            continue;
        Page trial = *page;
        trial.ctx = ctx;
        if (connector_read(&line, outline_on_slide(&trial, shape), box_in_points(pose_box(pose))))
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
    Context *ctx = page->ctx;
    XmlNode *properties = xml_child(connector, "p:spPr"), *holder = xml_find(connector, "p:cNvCxnSpPr");
    connector_draw(ctx, properties, route, kind == LINE_CURVED);
    shape_set_pose(ctx, connector, pose_stored(shape_transform(connector)));
    group_refit(ctx, xml_ancestor(connector, "p:grpSp"));
    for (size_t index = 0; index < COUNT(glues); index++) {
        int site = ends[index].sites[index ? route->to : route->from];
        if (site < 0)
            continue;
        XmlNode *glue = xml_ensure(ctx, holder, glues[index]);
        xml_set_integer(ctx, glue, "id", shape_id(ends[index].shape));
        xml_set_integer(ctx, glue, "idx", site);
    }
}

/* A line runs from one corner of its frame to the opposite one. */
static const Point corners[] = {{-0.5, -0.5}, {0.5, 0.5}};

/* In EMU. */
static Point end_point(const Page *page, const XmlNode *connector, bool is_last) {
    return pose_point(page_pose_of(page, connector), corners[is_last]);
}

static XmlNode *glued_shape(const Page *page, const XmlNode *glue) {
    return glue ? page_shape_by_id(page, xml_integer(glue, "id", -1)) : NULL;
}

static const GluedEnd *find_end(const GluedEnds *ends, const XmlNode *glue) {
    EACH (end, ends)
        if (end->glue == glue)
            return end;
    return NULL;
}

/* An end that is glued keeps to its site, or where quire does not know that to its place on the shape. */
static End old_end(const Page *page, const XmlNode *connector, const GluedEnds *noted, bool is_last) {
    const XmlNode *glue = xml_find(connector, glues[is_last]);
    const GluedEnd *known = find_end(noted, glue);
    XmlNode *shape = known ? glued_shape(page, glue) : NULL;
    Point point = shape ? pose_point(page_pose_of(page, shape), known->share) : end_point(page, connector, is_last);
    if (!shape)
        return end_at_point((Box){llround(point.x), llround(point.y), 0, 0});
    End end = end_on(page, shape);
    point = (Point){point.x / EMU_PER_POINT, point.y / EMU_PER_POINT};
    for (Side side = 0; side < SIDES; side++) {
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

static bool names_part_of(const XmlNode *glue, const XmlNode *shape) {
    EACH_BELOW (identity, glue ? shape : NULL, "p:cNvPr")
        if (text_equal(xml_get(identity, "id"), xml_get(glue, "id")))
            return true;
    return false;
}

bool connector_meets(const XmlNode *connector, const XmlNode *shape) {
    return xml_is(connector, "p:cxnSp") && (names_part_of(xml_find(connector, "a:stCxn"), shape) ||
                                            names_part_of(xml_find(connector, "a:endCxn"), shape));
}

static bool is_within(const XmlNode *node, const XmlNode *shape) {
    while (node && node != shape)
        node = node->parent;
    return node;
}

static int note_ends(GluedEnds *out, Page *page, const XmlNode *connector) {
    for (size_t index = 0; index < COUNT(glues); index++) {
        XmlNode *glue = xml_find(connector, glues[index]), *shape = glued_shape(page, glue);
        const GluedEnd *stray = find_end(&page->editor->stray_ends, glue);
        if (!shape || find_end(out, glue))
            continue;
        Point share = stray ? stray->share : pose_share(page_pose_of(page, shape), end_point(page, connector, index));
        TRY(LIST_ADD(page->ctx, out, (GluedEnd){glue, page->styling.lineage, share}));
    }
    return 0;
}

/* A connector that lies in the group that moves goes with it, unless one end is held outside. */
static bool has_to_follow(const XmlNode *connector, const XmlNode *moved) {
    if (!is_within(connector, moved))
        return connector_meets(connector, moved);
    for (size_t index = 0; index < COUNT(glues); index++)
        if (connector != moved && xml_find(connector, glues[index]) &&
            !names_part_of(xml_find(connector, glues[index]), moved))
            return true;
    return false;
}

GluedEnds page_note_ends(Page *page, const XmlNode *shape) {
    GluedEnds ends = {0};
    /* It fails only for want of memory, which fails the call. */
    EACH_BELOW (connector, page->tree, "p:cxnSp")
        if (has_to_follow(connector, shape) && note_ends(&ends, page, connector))
            break;
    return ends;
}

int page_note_stray(Page *page, const XmlNode *shape) {
    return xml_is(shape, "p:cxnSp") ? note_ends(&page->editor->stray_ends, page, shape) : 0;
}

void connectors_finish(DeckEditor *editor) {
    EACH (end, &editor->stray_ends) {
        Page page = {.tree = xml_ancestor(end->glue, "p:spTree"), .styling.lineage = end->lineage};
        const XmlNode *shape = page.tree ? glued_shape(&page, end->glue) : NULL;
        if (!shape)
            continue;
        Point site = pose_point(page_pose_of(&page, shape), end->share),
              own = end_point(&page, xml_ancestor(end->glue, "p:cxnSp"), xml_is(end->glue, "a:endCxn"));
        if (hypot(site.x - own.x, site.y - own.y) > EMU_PER_POINT)
            xml_remove(end->glue);
    }
    editor->stray_ends.count = 0;
}

static LineKind kind_of(const XmlNode *connector) {
    const char *preset = xml_get(xml_at(connector, "p:spPr/a:prstGeom"), "prst");
    if (text_starts(preset, "curved"))
        return LINE_CURVED;
    return text_starts(preset, "bent") ? LINE_ELBOW : LINE_STRAIGHT;
}

/* A line of a shape of its own is stretched from corner to corner, as a straight one is. */
static void follow(Page *page, XmlNode *connector, const GluedEnds *noted) {
    XmlNode *properties = xml_child(connector, "p:spPr"), *outline = NULL;
    Route route;
    if (!connector_read(&route, properties, (Rect){0}))
        outline = xml_child(properties, xml_child(properties, "a:custGeom") ? "a:custGeom" : "a:prstGeom");
    const End ends[] = {old_end(page, connector, noted, false), old_end(page, connector, noted, true)};
    /* It fails only for want of memory, which fails the call. */
    if (find_way(&route, page, connector, ends, kind_of(connector), false))
        return;
    draw(page, connector, ends, &route, kind_of(connector));
    if (outline) {
        xml_remove_children(properties, "a:prstGeom");
        xml_place(properties, outline);
    }
}

typedef struct Course {
    const XmlNode *connector;
    Pose pose;
    const XmlNode *outline;
} Course;

static const Course *first_course(Page *page, XmlNode *connector) {
    Course *course = map_find(&page->editor->courses, (Slice){(const char *)&connector, sizeof(XmlNode *)});
    if (course || !(course = NEW(page->ctx, Course)))
        return course;
    *course =
        (Course){connector, page_pose_of(page, connector), xml_copy(page->ctx, xml_at(connector, "p:spPr/a:prstGeom"))};
    Slice key = {(const char *)&course->connector, sizeof(XmlNode *)};
    return map_store(page->ctx, &page->editor->courses, key, course) ? NULL : course;
}

/* Where both ends have gone the same way, the line keeps the course that somebody gave it. */
static bool shift(Page *page, XmlNode *connector, const GluedEnds *noted) {
    const Course *course = first_course(page, connector);
    Point steps[2];
    for (size_t index = 0; index < COUNT(glues); index++) {
        const GluedEnd *end = find_end(noted, xml_find(connector, glues[index]));
        if (!end || !course)
            return false;
        Point site = pose_point(page_pose_of(page, glued_shape(page, end->glue)), end->share),
              own = pose_point(course->pose, corners[index]);
        steps[index] = (Point){site.x - own.x, site.y - own.y};
    }
    if (hypot(steps[0].x - steps[1].x, steps[0].y - steps[1].y) > EMU_PER_POINT / 2.0)
        return false;
    XmlNode *outline = course->outline ? xml_at(connector, "p:spPr/a:prstGeom") : NULL;
    xml_insert_before(outline, xml_copy(page->ctx, course->outline));
    xml_remove(outline);
    Pose pose = course->pose;
    pose.centre = (Point){pose.centre.x + steps[0].x, pose.centre.y + steps[0].y};
    shape_set_pose(page->ctx, connector, pose);
    group_refit(page->ctx, xml_ancestor(connector, "p:grpSp"));
    return true;
}

static void reroute(Page *page, const GluedEnds *ends, bool may_shift) {
    const XmlNode *done = NULL;
    EACH (end, ends) {
        XmlNode *connector = xml_ancestor(end->glue, "p:cxnSp");
        if (connector != done && !(may_shift && shift(page, connector, ends)))
            follow(page, connector, ends);
        done = connector;
    }
}

void page_reroute_connectors(Page *page, const GluedEnds *ends) {
    reroute(page, ends, true);
}

void page_redraw_connectors(Page *page, const GluedEnds *ends) {
    reroute(page, ends, false);
}

static int read_end(End *out, Page *page, const Json *value) {
    XmlNode *shape = NULL;
    Box box = {0};
    if (cJSON_IsObject(value))
        TRY(page_read_box(&box, page, value));
    else
        TRY(page_find_shape(&shape, page, value));
    *out = shape ? end_on(page, shape) : end_at_point(box);
    return 0;
}

static bool can_be_glued(const End *end) {
    bool has_site = xml_at(end->shape, "p:spPr/a:custGeom");
    for (Side side = 0; side < SIDES; side++)
        has_site |= end->sites[side] >= 0;
    return has_site;
}

static double gap_between(Rect a, Rect b) {
    return hypot(fmax(0, fmax(b.x - a.x - a.width, a.x - b.x - b.width)),
                 fmax(0, fmax(b.y - a.y - a.height, a.y - b.y - b.height)));
}

/* A group has no sites, so the line goes to the member that is nearest to its other end. */
static int settle_end(End *end, Page *page, Rect other) {
    XmlNode *named = end->shape;
    double least = INFINITY;
    EACH_BELOW (identity, xml_is(named, "p:grpSp") ? named : NULL, "p:cNvPr") {
        XmlNode *shape = identity->parent->parent;
        if (!xml_is_any(shape, "p:sp p:pic p:graphicFrame") || xml_ancestor(shape, "mc:Fallback") ||
            xml_boolean(identity, "hidden", false))
            continue;
        End member = end_on(page, shape);
        if (can_be_glued(&member) && gap_between(member.terminal.box, other) < least) {
            least = gap_between(member.terminal.box, other);
            *end = member;
        }
    }
    if (named && !can_be_glued(end))
        return FAIL(page->ctx, QUIRE_REFUSED, "For a line that only touches it, give that end as a point: {x, y}.",
                    "a connector would not follow shape %" PRId64 ", since quire knows no site on its outline",
                    shape_id(named));
    return 0;
}

static const char *guide_at(double share, const char *low, const char *middle, const char *high) {
    if (fabs(share) < 0.25)
        return middle;
    return share < 0 ? low : high;
}

/* A freeform lists its own sites. This is the number of the one in the middle of a side, which is added if need be. */
static int64_t freeform_site(Context *ctx, XmlNode *geometry, Point share) {
    const char *x = guide_at(share.x, "l", "hc", "r"), *y = guide_at(share.y, "t", "vc", "b");
    XmlNode *sites = xml_child(geometry, "a:cxnLst"),
            *after = xml_child(geometry, xml_child(geometry, "a:rect") ? "a:rect" : "a:pathLst");
    int64_t number = 0;
    if (!sites)
        sites = after ? xml_insert_before(after, xml_new(ctx, "a:cxnLst")) : xml_add(ctx, geometry, "a:cxnLst");
    EACH_NAMED (site, sites, "a:cxn") {
        if (text_equal(xml_get(xml_child(site, "a:pos"), "x"), x) &&
            text_equal(xml_get(xml_child(site, "a:pos"), "y"), y))
            return number;
        number++;
    }
    xml_build(ctx, sites, "<a:cxn ang='%s'><a:pos x='%s' y='%s'/></a:cxn>",
              guide_at(share.x, "cd2", guide_at(share.y, "3cd4", "0", "cd4"), "0"), x, y);
    return number;
}

static void glue_to_freeforms(Page *page, XmlNode *connector, const End ends[2]) {
    Context *ctx = page->ctx;
    for (size_t index = 0; index < COUNT(glues); index++) {
        XmlNode *shape = ends[index].shape, *geometry = xml_at(shape, "p:spPr/a:custGeom");
        if (!geometry || xml_find(connector, glues[index]))
            continue;
        XmlNode *glue = xml_ensure(ctx, xml_find(connector, "p:cNvCxnSpPr"), glues[index]);
        Point share = pose_share(page_pose_of(page, shape), end_point(page, connector, index));
        xml_set_integer(ctx, glue, "id", shape_id(shape));
        xml_set_integer(ctx, glue, "idx", freeform_site(ctx, geometry, share));
    }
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
    TRY(settle_end(&ends[0], &page, ends[1].terminal.box));
    TRY(settle_end(&ends[1], &page, ends[0].terminal.box));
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
    glue_to_freeforms(&page, connector, ends);
    return page_report_shape(&page, connector, op, change);
}
