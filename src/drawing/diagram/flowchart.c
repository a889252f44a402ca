/* A flow chart: nodes on a grid of ranks and lanes, and arrows routed between them. The first four forms run to the
 * right and the others down, each winding through one to four bands. */
#include "drawing/diagram/network.h"

enum { MOST_BANDS = 4 };

typedef struct Flowchart {
    Sketch *sketch;
    const Network *network;
    bool is_down;
    size_t bands, across; /* The ranks in a band. */
    Point *cells;         /* Each vertex's column and row. */
    double columns, rows;
    Rect *boxes;
    Terrain terrain;
} Flowchart;

int flowchart_prepare(Sketch *sketch) {
    NEED(sketch->model = NEW(sketch->ctx, Network));
    return network_read(sketch->model, sketch);
}

static void assign_cells(Flowchart *chart) {
    const Network *network = chart->network;
    double lanes = 0;
    for (size_t band = 0; band < chart->bands; band++) {
        double low = INFINITY, high = -INFINITY;
        EACH (vertex, &network->vertices) {
            low = vertex->rank / chart->across == band ? fmin(low, vertex->lane) : low;
            high = vertex->rank / chart->across == band ? fmax(high, vertex->lane) : high;
        }
        EACH (vertex, &network->vertices) {
            size_t step = vertex->rank % chart->across;
            double along = (double)(band % 2 ? chart->across - 1 - step : step), lane = lanes + vertex->lane - low;
            if (vertex->rank / chart->across == band)
                chart->cells[vertex - network->vertices.items] =
                    chart->is_down ? (Point){lane, along} : (Point){along, lane};
        }
        lanes += fmax(high - low + 1, 0);
    }
    chart->columns = chart->is_down ? lanes : (double)chart->across;
    chart->rows = chart->is_down ? (double)chart->across : lanes;
}

static Label label_at(const Sketch *sketch, const Vertex *vertex) {
    Label label = label_of(sketch, vertex->item, LABEL_WHOLE);
    label.inset_across = 0.35 * sketch->em;
    label.inset_down = 0.25 * sketch->em;
    if (vertex->item->items.count)
        label.align = ALIGN_START;
    if (vertex->shape == STEP_DECISION) {
        label.size = sketch->small;
        label.inset_across = label.inset_down = 0;
    }
    return label;
}

/* The text of a diamond has half of each side, and that of the other shapes loses a little at their ends. */
static double height_for(Sketch *sketch, const Vertex *vertex, double width) {
    static const Point lost_ems[] = {[STEP_TERMINAL] = {0.7, 0.7}, [STEP_DATA] = {0, 0.9}};
    Label label = label_at(sketch, vertex);
    if (vertex->shape == STEP_DECISION)
        return fmax(2 * label_height(sketch, label, width / 2), width * 0.5);
    Point lost = lost_ems[vertex->shape];
    return label_height(sketch, label, width - lost.x * sketch->em) + lost.y * sketch->em;
}

typedef struct FlowGrid {
    Point gap, margin; /* Lines that go round need a margin. */
    Point plain, diamond;
} FlowGrid;

static FlowGrid grid_spacing(const Flowchart *chart) {
    const Sketch *sketch = chart->sketch;
    const Vertex *vertices = chart->network->vertices.items;
    double em = sketch->em, words = 0, margin = 0;
    EACH (edge, &chart->network->edges) {
        if (vertices[edge->to].rank != vertices[edge->from].rank + !vertices[edge->to].is_aside)
            margin = fmax(margin, edge->label.words.count ? 2.4 * em : 1.3 * em);
        if (!edge->leads_back)
            words = fmax(words, fmin(label_width(sketch, label_small(sketch, &edge->label)), 7 * em));
    }
    return (FlowGrid){.gap = {fmax(1.7 * em, words + (chart->is_down ? 0.3 : 0.8) * em), (words > 0 ? 2.2 : 1.5) * em},
                      .margin = chart->is_down ? (Point){margin * 1.6, 0} : (Point){0, margin}};
}

/* Gives each box its x and width, or with `is_upright` its y and height, and gives the end of the last. Cells lie at
 * halves too. Only a column or a row that holds a diamond is as large as one. */
static double spread(Flowchart *chart, const FlowGrid *grid, bool is_upright) {
    const Network *network = chart->network;
    double plain = is_upright ? grid->plain.y : grid->plain.x, diamond = is_upright ? grid->diamond.y : grid->diamond.x,
           gap = is_upright ? grid->gap.y : grid->gap.x, cleared = -gap, pending = -gap, middle = -gap / 2, end = 0;
    for (int half = 0; half < 2 * (is_upright ? chart->rows : chart->columns) - 1; half++) {
        double size = plain;
        bool is_used = false;
        for (size_t index = 0; index < network->vertices.count; index++) {
            bool is_here = lround(2 * (is_upright ? chart->cells[index].y : chart->cells[index].x)) == half;
            is_used |= is_here;
            size = is_here && network->vertices.items[index].shape == STEP_DECISION ? fmax(plain, diamond) : size;
        }
        middle = fmax(middle + (plain + gap) / 2, is_used ? fmax(cleared + gap, 0) + size / 2 : 0);
        cleared = pending;
        pending = is_used ? fmax(pending, middle + size / 2) : pending;
        end = fmax(end, pending);
        for (size_t index = 0; index < network->vertices.count; index++) {
            Rect *box = &chart->boxes[index];
            double own = network->vertices.items[index].shape == STEP_DECISION ? size : plain;
            if (lround(2 * (is_upright ? chart->cells[index].y : chart->cells[index].x)) != half)
                continue;
            *(is_upright ? &box->y : &box->x) = middle - own / 2;
            *(is_upright ? &box->height : &box->width) = own;
        }
    }
    return end;
}

/* Boxes are as wide as their words ask, and narrower where the row would not hold them. */
static bool set_widths(Flowchart *chart, FlowGrid *grid) {
    const Sketch *sketch = chart->sketch;
    double em = sketch->em, room = sketch->width - 2 * grid->margin.x,
           width = fmin(fmax(labels_width(sketch, LABEL_WHOLE) + 2 * em, 9 * em), 17 * em);
    for (int narrower = 0; width - narrower > 2 * em; narrower++) {
        grid->plain.x = width - narrower;
        grid->diamond.x = fmin(grid->plain.x * 1.4, grid->plain.x + 3 * em);
        double spare = room - spread(chart, grid, false);
        if (spare < 0)
            continue;
        grid->gap.x =
            fmin(grid->gap.x + spare / (chart->columns - (chart->is_down ? 0 : 0.99)), fmax(grid->gap.x, 4.5 * em));
        double left = (sketch->width - spread(chart, grid, false)) / 2;
        for (size_t index = 0; index < chart->network->vertices.count; index++)
            chart->boxes[index].x += left;
        return true;
    }
    return false;
}

/* Gives the height of it all. */
static double set_boxes(Flowchart *chart) {
    Sketch *sketch = chart->sketch;
    double em = sketch->em;
    FlowGrid grid = grid_spacing(chart);
    if (!set_widths(chart, &grid))
        return INFINITY;
    grid.plain.y = 2.2 * em;
    EACH (vertex, &chart->network->vertices) {
        Point *size = vertex->shape == STEP_DECISION ? &grid.diamond : &grid.plain;
        size->y = fmax(size->y, height_for(sketch, vertex, size->x));
    }
    if (!isfinite(grid.plain.y + grid.diamond.y))
        return INFINITY;
    double spare = (sketch->place->height - 2 * grid.margin.y - spread(chart, &grid, true)) / chart->rows;
    grid.plain.y = sketch_grown(sketch, grid.plain.y, fmax(grid.plain.y + em, 3.8 * em), spare / 2);
    grid.gap.y = sketch_grown(sketch, grid.gap.y, 3.6 * em, spare / 2);
    double height = spread(chart, &grid, true);
    for (size_t index = 0; index < chart->network->vertices.count; index++)
        chart->boxes[index].y += grid.margin.y;
    return height + 2 * grid.margin.y;
}

static void add_vertex(const Flowchart *chart, const Vertex *vertex) {
    static const char *const presets[] = {NULL, "diamond", "roundRect", "can"};
    Sketch *sketch = chart->sketch;
    const Palette *palette = &sketch->palette;
    const Paint fills[] = {palette->strong, palette->wash, palette->deep, palette->wash};
    Figure figure = {.box = chart->boxes[vertex - chart->network->vertices.items],
                     .preset = presets[vertex->shape],
                     .fill = item_fill(vertex->item, fills[vertex->shape])};
    if (vertex->shape == STEP_TERMINAL)
        figure.adjustment = fmin(fmin(figure.box.height, figure.box.width) / 2, 1.15 * sketch->em);
    if (vertex->shape == STEP_DATA)
        figure.adjustment = 0.6 * sketch->em;
    if (figure.fill.opacity < 100) {
        figure.line = palette->strong;
        figure.line_width = 1.25;
    }
    sketch_add(sketch, figure, label_at(sketch, vertex));
}

/* An arrow leaves by a side where none arrives, and a loop keeps to the flanks. */
static Terminal terminal_for(const Flowchart *chart, const Edge *edge, bool is_end) {
    size_t index = is_end ? edge->to : edge->from;
    const Vertex *vertex = &chart->network->vertices.items[index];
    Terminal terminal = terminal_of(chart->boxes[index]);
    Side ahead = chart->is_down ? SIDE_BOTTOM : SIDE_RIGHT;
    unsigned flanks = 1U << (ahead + 1) % SIDES | 1U << (ahead + 3) % SIDES;
    terminal.preferred = 1U << (ahead + 2 * (vertex->rank / chart->across + is_end)) % SIDES;
    const Vertex *from = &chart->network->vertices.items[edge->from], *to = &chart->network->vertices.items[edge->to];
    bool skips = to->rank > from->rank + 1 || (from->is_aside && to->lane != from->lane);
    if (edge->leads_back || (is_end && (skips || vertex->is_aside)))
        terminal.preferred = flanks;
    else if (skips || (!is_end && vertex->shape == STEP_DECISION))
        terminal.preferred |= flanks;
    EACH (line, &chart->terrain.lines) {
        Point other = line->points[is_end ? 0 : line->count - 1], same = line->points[is_end ? line->count - 1 : 0];
        for (Side side = 0; side < SIDES; side++) {
            Point site = terminal.sites[side];
            if (hypot(site.x - other.x, site.y - other.y) < 1 && terminal.sides != 1U << side)
                terminal.sides &= ~(1U << side);
            if (hypot(site.x - same.x, site.y - same.y) < 1 && !is_end && vertex->shape == STEP_DECISION &&
                terminal.sides != 1U << side)
                terminal.sides &= ~(1U << side);
        }
    }
    return terminal;
}

static bool is_free(const Flowchart *chart, Rect box) {
    Rect room = chart->terrain.bounds;
    bool free = box.x >= room.x && box.y >= room.y && box.x + box.width <= room.x + room.width &&
                box.y + box.height <= room.y + room.height;
    EACH (other, &chart->terrain.boxes)
        free &= !rects_meet(*other, rect_grown(box, -0.5));
    EACH (line, &chart->terrain.lines)
        free &= route_length_inside(line, rect_grown(box, -0.5)) <= 0;
    return free;
}

/* Whether another line runs through a point of this one, so that words there could be meant for either. On its
 * first leg only a line from the same site counts, since words there are read with where they start. */
static bool is_shared(const Flowchart *chart, const Route *route, size_t leg, Point point) {
    EACH (line, &chart->terrain.lines)
        if (line != route &&
            (leg > 1 || hypot(line->points[0].x - route->points[0].x, line->points[0].y - route->points[0].y) < 1) &&
            route_length_inside(line, (Rect){point.x - 1, point.y - 1, 2, 2}) > 0)
            return true;
    return false;
}

/* Beside its line, as early as there is room. */
static bool add_edge_label(Flowchart *chart, const Edge *edge, const Route *route) {
    static const double shares[] = {0.5, 0.3, 0.7, 0.15, 0.85};
    Sketch *sketch = chart->sketch;
    Label label = label_small(sketch, &edge->label);
    double width = fmin(label_width(sketch, label), 7 * sketch->em), height = label_height(sketch, label, width);
    for (size_t leg = 1; leg < route->count && isfinite(height); leg++) {
        Point a = route->points[leg - 1], b = route->points[leg];
        bool is_level = fabs(b.x - a.x) > fabs(b.y - a.y);
        double length = hypot(b.x - a.x, b.y - a.y), own = is_level ? width : height;
        for (size_t choice = 0; choice < 2 * COUNT(shares) && length >= own * 0.9; choice++) {
            double share = choice < 2 && length > 3 * own ? (own / 2 + 0.4 * sketch->em) / length : shares[choice / 2],
                   side = (double)(choice % 2);
            Point at = {a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
            Rect box = is_level ? (Rect){at.x - width / 2, at.y - height + side * height, width, height}
                                : (Rect){at.x + 2 - side * (width + 4), at.y - height / 2, width, height};
            if (!is_free(chart, box) || is_shared(chart, route, leg, at))
                continue;
            sketch_add(sketch, (Figure){.box = box}, label);
            return !LIST_ADD(sketch->ctx, &chart->terrain.boxes, box);
        }
    }
    return false;
}

static double edge_length(const Flowchart *chart, const Edge *edge) {
    Point a = chart->cells[edge->from], b = chart->cells[edge->to];
    return fabs(a.x - b.x) + fabs(a.y - b.y) + (edge->leads_back ? 100 : 0);
}

/* Short edges first, so that they stay straight and the long ones go round. */
static void add_edges(Flowchart *chart) {
    Sketch *sketch = chart->sketch;
    const Network *network = chart->network;
    LIST(const Edge *) order = {0};
    EACH (edge, &network->edges) {
        size_t at = order.count;
        while (at && edge_length(chart, order.items[at - 1]) > edge_length(chart, edge))
            at--;
        if (LIST_INSERT(sketch->ctx, &order, at, edge))
            return;
    }
    for (size_t index = 0; index < order.count && !sketch->defect; index++) {
        const Edge *edge = order.items[index];
        Terminal from = terminal_for(chart, edge, false), to = terminal_for(chart, edge, true);
        Route route;
        if (!route_find(&route, &from, &to, &chart->terrain) || LIST_ADD(sketch->ctx, &chart->terrain.lines, route))
            sketch->defect = "an arrow finds no way between the boxes";
        for (size_t point = 0; point < route.count; point++)
            if (!rects_meet(chart->terrain.bounds, (Rect){route.points[point].x, route.points[point].y, 0, 0}))
                sketch->defect = "an arrow finds no way between the boxes";
        Figure line = sketch_line(sketch, route, edge->from + 1, edge->to + 1);
        line.has_arrow = true;
        line.is_dashed = edge->is_dashed;
        sketch_add_shape(sketch, line);
        sketch->flaw += route.is_roundabout ? 4 : 0;
        EACH (other, &chart->terrain.lines)
            sketch->flaw += 1.5 * routes_cross(&route, other);
        sketch->flaw += route.count > 3 && !edge->leads_back && chart->bands > 1 ? 0.4 : 0.3 * (route.count > 4);
    }
    for (size_t index = 0; index < order.count && !sketch->defect; index++)
        if (order.items[index]->label.words.count &&
            !add_edge_label(chart, order.items[index], &chart->terrain.lines.items[index]))
            sketch->defect = text_format(sketch->ctx, "the label \"%s\" finds no room beside its arrow",
                                         text_brief(sketch->ctx, order.items[index]->label.plain, 40));
}

void flowchart_draw(Sketch *sketch) {
    const Network *network = sketch->model;
    size_t count = network->vertices.count, bands = (size_t)sketch->form % MOST_BANDS + 1;
    Flowchart chart = {.sketch = sketch,
                       .network = network,
                       .is_down = sketch->form >= MOST_BANDS,
                       .bands = bands,
                       .across = (network->ranks + bands - 1) / bands,
                       .cells = NEW_ARRAY(sketch->ctx, Point, count),
                       .boxes = NEW_ARRAY(sketch->ctx, Rect, count)};
    if (!chart.cells || !chart.boxes || !sketch_may_run(sketch, chart.is_down) || (bands > 1 && chart.across < 3))
        return;
    assign_cells(&chart);
    sketch->height = set_boxes(&chart);
    sketch->flaw = (bands > 1 ? 0.2 + (double)bands * 0.8 : 0) + (chart.is_down ? 1.5 : 0);
    /* Winding suits a chain, and is hard to follow where ways part and join. */
    if (bands > 1 && network->edges.count >= count)
        sketch->flaw += 3;
    if (!sketch_fits(sketch))
        return;
    double spare = fmin((sketch->place->height - sketch->height) / 2, 3 * sketch->em);
    chart.terrain = (Terrain){.bounds = rect_grown((Rect){0, -spare, sketch->width, sketch->height + 2 * spare}, 0.01),
                              .clearance = 0.8 * sketch->em};
    EACH (vertex, &network->vertices) {
        add_vertex(&chart, vertex);
        if (LIST_ADD(sketch->ctx, &chart.terrain.boxes, chart.boxes[vertex - network->vertices.items]))
            return;
    }
    add_edges(&chart);
}
