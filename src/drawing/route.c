/* Finds the way for a line. Each shape that a connector can take is tried along the channels between the boxes, and
 * the cheapest wins. A cost is in points of length. */
#include "drawing/route.h"

#include <math.h>

#define NEAR 0.5

enum {
    BEND_COST = 30,
    SIDE_COST = 45,
    GRAZE_COST = 60,
    HOOK_COST = 80, /* For more than three legs. */
    CROSSING_COST = 220,
    SHARED_COST = 500,
    ROUNDABOUT_COST = 1200,
    OUTSIDE_COST = 2000,
    HIT_COST = 100000
};

static const Point outward[] = {{0, -1}, {-1, 0}, {0, 1}, {1, 0}};

typedef struct Search {
    const Terminal *from, *to;
    const Terrain *terrain;
    Side first, last;
    Route best;
    double cost;
} Search;

Rect rect_grown(Rect box, double margin) {
    return (Rect){box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

bool rects_meet(Rect first, Rect second) {
    return first.x < second.x + second.width && second.x < first.x + first.width &&
           first.y < second.y + second.height && second.y < first.y + first.height;
}

Terminal terminal_of(Rect box) {
    Terminal terminal = {.box = box, .sides = ALL_SIDES, .preferred = ALL_SIDES};
    for (Side side = 0; side < SIDES; side++)
        terminal.sites[side] =
            (Point){box.x + box.width * (1 + outward[side].x) / 2, box.y + box.height * (1 + outward[side].y) / 2};
    return terminal;
}

static bool is_upright(Side side) {
    return side == SIDE_TOP || side == SIDE_BOTTOM;
}

static double distance(Point a, Point b) {
    return hypot(b.x - a.x, b.y - a.y);
}

/* Narrows the part of a leg, from 0 to 1, to what lies between two edges. */
static void clip(double part[2], double start, double end, double low, double high) {
    if (fabs(end - start) < 1e-9) {
        part[1] = start > low && start < high ? part[1] : -1;
        return;
    }
    double a = (low - start) / (end - start), b = (high - start) / (end - start);
    part[0] = fmax(part[0], fmin(a, b));
    part[1] = fmin(part[1], fmax(a, b));
}

double route_length_inside(const Route *route, Rect box) {
    double length = 0;
    for (size_t index = 1; index < route->count && box.width > 0 && box.height > 0; index++) {
        Point a = route->points[index - 1], b = route->points[index];
        double part[] = {0, 1};
        clip(part, a.x, b.x, box.x, box.x + box.width);
        clip(part, a.y, b.y, box.y, box.y + box.height);
        if (part[1] > part[0])
            length += (part[1] - part[0]) * distance(a, b);
    }
    return length;
}

static Rect leg_box(const Route *route, size_t index) {
    Point a = route->points[index - 1], b = route->points[index];
    return rect_grown((Rect){fmin(a.x, b.x), fmin(a.y, b.y), fabs(b.x - a.x), fabs(b.y - a.y)}, 2);
}

/* Lines that leave one site, or reach one, may share their way, as those of an org chart do. */
static double meeting_cost(const Route *route, const Route *other) {
    double cost = 0;
    bool shares_start = distance(route->points[0], other->points[0]) < NEAR,
         shares_end = distance(route->points[route->count - 1], other->points[other->count - 1]) < NEAR;
    if (shares_start != shares_end)
        return 0;
    for (size_t mine = 1; mine < route->count; mine++) {
        for (size_t theirs = 1; theirs < other->count; theirs++) {
            Rect a = leg_box(route, mine), b = leg_box(other, theirs);
            if (rects_meet(a, b))
                cost += (a.width > a.height) == (b.width > b.height) ? SHARED_COST : CROSSING_COST;
        }
    }
    return cost;
}

bool routes_cross(const Route *first, const Route *second) {
    return meeting_cost(first, second) > 0;
}

/* The box of an end, without the rim in which its sites lie. */
static Rect core_of(const Terminal *end) {
    const Point *sites = end->sites;
    return rect_grown((Rect){sites[SIDE_LEFT].x, sites[SIDE_TOP].y, sites[SIDE_RIGHT].x - sites[SIDE_LEFT].x,
                             sites[SIDE_BOTTOM].y - sites[SIDE_TOP].y},
                      -NEAR);
}

static void consider(Search *search, Route route, double cost) {
    const Terrain *terrain = search->terrain;
    route.from = search->first;
    route.to = search->last;
    cost += BEND_COST * (double)(route.count - 2) + SIDE_COST * !(search->from->preferred >> route.from & 1) +
            SIDE_COST * !(search->to->preferred >> route.to & 1);
    for (size_t index = 1; index < route.count; index++) {
        cost += distance(route.points[index - 1], route.points[index]);
        if (!rects_meet(terrain->bounds, (Rect){route.points[index].x, route.points[index].y, 0, 0}))
            cost += OUTSIDE_COST;
    }
    if (route_length_inside(&route, core_of(search->from)) + route_length_inside(&route, core_of(search->to)) > 0)
        cost += HIT_COST;
    EACH (box, &terrain->boxes) {
        if (cost >= search->cost)
            return;
        if (route_length_inside(&route, rect_grown(*box, terrain->clearance * 0.4)) > 0)
            cost += route_length_inside(&route, rect_grown(*box, -NEAR)) > 0 ? HIT_COST : GRAZE_COST;
    }
    EACH (line, &terrain->lines)
        cost += cost < search->cost ? meeting_cost(&route, line) : 0;
    if (cost < search->cost) {
        search->best = route;
        search->cost = cost;
    }
}

/* How far a point lies out from the site of a side. */
static double reach(Point site, Side side, Point point) {
    return (point.x - site.x) * outward[side].x + (point.y - site.y) * outward[side].y;
}

/* The legs are level and upright in turn, and each stop is where one ends along its own axis. */
static void try_stops(Search *search, const double *stops, size_t count, double cost) {
    Point start = search->from->sites[search->first], end = search->to->sites[search->last];
    Route route = {.points = {start}, .count = count + 3};
    bool upright = is_upright(search->first);
    for (size_t index = 0; index <= count; index++, upright = !upright) {
        Point *next = &route.points[index + 1];
        double goal = upright ? end.y : end.x;
        *next = route.points[index];
        *(upright ? &next->y : &next->x) = index < count ? stops[index] : goal;
        if (distance(route.points[index], *next) < NEAR)
            return;
    }
    route.points[count + 2] = end;
    bool is_ahead = reach(start, search->first, end) > 0, is_met = reach(end, search->last, start) > 0;
    route.is_roundabout = count >= 2 && ((is_ahead && is_met) || search->first == search->last);
    cost += route.is_roundabout ? ROUNDABOUT_COST : 0;
    cost += count >= 2 ? HOOK_COST : 0;
    double stub = fmin(reach(start, search->first, route.points[1]), reach(end, search->last, route.points[count + 1]));
    if (stub > 0)
        consider(search, route, cost + (stub < search->terrain->clearance * 0.8 ? GRAZE_COST : 0));
}

static double along(Point point, bool upright) {
    return upright ? point.y : point.x;
}

/* Tries the routes that have a leg in a channel: at this y if it is level, else at this x. */
static void try_channel(Search *search, double channel, bool is_level, double cost) {
    bool first = is_upright(search->first), last = is_upright(search->last);
    double gap = search->terrain->clearance,
           leave = along(search->from->sites[search->first], first) + gap * along(outward[search->first], first),
           enter = along(search->to->sites[search->last], last) + gap * along(outward[search->last], last);
    if (first == last && first == is_level)
        try_stops(search, &channel, 1, cost);
    else if (first == last)
        try_stops(search, (double[]){leave, channel, enter}, 3, cost);
    else if (first == is_level)
        try_stops(search, (double[]){channel, enter}, 2, cost);
    else
        try_stops(search, (double[]){leave, channel}, 2, cost);
}

static void try_around(Search *search, Rect box) {
    for (int lane = 0; lane < 3; lane++) {
        Rect ring = rect_grown(box, search->terrain->clearance * (1 + lane * 0.5));
        try_channel(search, ring.x, false, 2 + lane);
        try_channel(search, ring.x + ring.width, false, 1 + lane);
        try_channel(search, ring.y, true, 2 + lane);
        try_channel(search, ring.y + ring.height, true, 1 + lane);
    }
}

static void try_bent(Search *search) {
    Point start = search->from->sites[search->first], end = search->to->sites[search->last];
    bool upright = is_upright(search->first);
    if (upright != is_upright(search->last))
        try_stops(search, NULL, 0, 0);
    else if (search->first != search->last && fabs(along(start, !upright) - along(end, !upright)) < NEAR &&
             reach(start, search->first, end) >= 0)
        consider(search, (Route){.points = {start, end}, .count = 2}, 0);
    try_channel(search, (start.x + end.x) / 2, false, 0);
    try_channel(search, (start.y + end.y) / 2, true, 0);
    try_around(search, search->from->box);
    try_around(search, search->to->box);
    EACH (box, &search->terrain->boxes)
        try_around(search, *box);
}

static void try_straight(Search *search) {
    Point start = search->from->sites[search->first], end = search->to->sites[search->last];
    bool faces = (search->first + 2) % SIDES == search->last;
    /* Between other sides it has to leave both at an angle, and not run along them. */
    if (faces || fmin(reach(start, search->first, end), reach(end, search->last, start)) > distance(start, end) / 4)
        consider(search, (Route){.points = {start, end}, .count = 2}, faces ? 0 : BEND_COST);
}

static bool search_sides(Route *out, const Terminal *from, const Terminal *to, const Terrain *terrain,
                         void (*attempt)(Search *)) {
    Search search = {.from = from, .to = to, .terrain = terrain, .cost = INFINITY};
    search.best = route_between(from->box, SIDE_BOTTOM, to->box);
    for (search.first = 0; search.first < SIDES; search.first++)
        for (search.last = 0; search.last < SIDES; search.last++)
            if (from->sides >> search.first & to->sides >> search.last & 1)
                attempt(&search);
    *out = search.best;
    /* Where there is no way at all, ends that are bound to a side still keep to it. */
    if (from->sides && to->sides && !(from->sides >> out->from & to->sides >> out->to & 1)) {
        Side first = (Side)__builtin_ctz(from->sides), last = (Side)__builtin_ctz(to->sides);
        *out = (Route){{from->sites[first], to->sites[last]}, 2, first, last, false};
    }
    return search.cost < HIT_COST;
}

bool route_find(Route *out, const Terminal *from, const Terminal *to, const Terrain *terrain) {
    return search_sides(out, from, to, terrain, try_bent);
}

bool route_find_straight(Route *out, const Terminal *from, const Terminal *to, const Terrain *terrain) {
    return search_sides(out, from, to, terrain, try_straight);
}

Route route_between(Rect from, Side side, Rect to) {
    Side facing = (side + 2) % SIDES;
    Point start = terminal_of(from).sites[side], end = terminal_of(to).sites[facing];
    double x = (start.x + end.x) / 2, y = (start.y + end.y) / 2;
    if (fabs(along(start, !is_upright(side)) - along(end, !is_upright(side))) < NEAR)
        return (Route){{start, end}, 2, side, facing, false};
    if (is_upright(side))
        return (Route){{start, {start.x, y}, {end.x, y}, end}, 4, side, facing, false};
    return (Route){{start, {x, start.y}, {x, end.y}, end}, 4, side, facing, false};
}
