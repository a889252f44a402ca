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

/* Sizes the grid, and gives its height. Lines that go round need a margin. */
static double set_boxes(Flowchart *chart) {
    Sketch *sketch = chart->sketch;
    const Network *network = chart->network;
    double em = sketch->em, words = 0, margin = 0, plain = 2.2 * em, diamond = 0, reach = 0;
    EACH (edge, &network->edges) {
        words = fmax(words, fmin(label_width(sketch, label_small(sketch, &edge->label)), 7 * em));
        if (network->vertices.items[edge->to].rank != network->vertices.items[edge->from].rank + 1)
            margin = fmax(margin, edge->label.words.count ? 2.4 * em : 1.3 * em);
    }
    Point gap = {fmax(1.7 * em, words + (chart->is_down ? 0.3 : 0.8) * em), (words > 0 ? 2.2 : 1.5) * em};
    double side = chart->is_down ? margin * 1.6 : 0, top = chart->is_down ? 0 : margin,
           pitch = fmin((sketch->width - 2 * side + gap.x) / chart->columns, 17 * em + gap.x),
           width = fmin(pitch - gap.x, fmax(labels_width(sketch, LABEL_WHOLE) + 2 * em, 9 * em)),
           diamond_width = fmin(pitch - gap.x, width * 1.4);
    pitch = fmin(pitch, diamond_width + fmax(gap.x, 5 * em));
    EACH (vertex, &network->vertices) {
        if (vertex->shape == STEP_DECISION)
            diamond = fmax(diamond, height_for(sketch, vertex, diamond_width));
        else
            plain = fmax(plain, height_for(sketch, vertex, width));
    }
    double spare = (sketch->place->height - 2 * top + gap.y) / chart->rows - gap.y - fmax(plain, diamond);
    plain = sketch_grown(sketch, plain, fmax(plain + em, 3.8 * em), spare / 2);
    gap.y = sketch_grown(sketch, gap.y, 3.6 * em, spare / 2);
    /* Only the rows that hold a diamond are as high as one. */
    for (int half = 0; half < 2 * chart->rows - 1; half++) {
        double y = top, height = plain;
        EACH (vertex, &network->vertices) {
            size_t index = (size_t)(vertex - network->vertices.items);
            if (2 * chart->cells[index].y < half)
                y = fmax(y, chart->boxes[index].y + chart->boxes[index].height / 2 +
                                (half - 2 * chart->cells[index].y > 1 ? chart->boxes[index].height / 2 + gap.y : 0));
            else if (2 * chart->cells[index].y < half + 1 && vertex->shape == STEP_DECISION)
                height = fmax(height, diamond);
        }
        double middle = fmax(y + height / 2, top + plain / 2 + half * (plain + gap.y) / 2);
        EACH (vertex, &network->vertices) {
            size_t index = (size_t)(vertex - network->vertices.items);
            Point size = vertex->shape == STEP_DECISION ? (Point){diamond_width, height} : (Point){width, plain};
            if (lround(2 * chart->cells[index].y) != half)
                continue;
            double x = sketch->width / 2 + (chart->cells[index].x - (chart->columns - 1) / 2) * pitch;
            chart->boxes[index] = (Rect){x - size.x / 2, middle - size.y / 2, size.x, size.y};
            reach = fmax(reach, middle + size.y / 2);
        }
    }
    return isfinite(plain + diamond) ? reach + top : INFINITY;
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
    if (edge->leads_back)
        terminal.preferred = flanks;
    else if (!is_end && vertex->shape == STEP_DECISION)
        terminal.preferred |= flanks;
    EACH (line, &chart->terrain.lines) {
        Point other = line->points[is_end ? 0 : line->count - 1], same = line->points[is_end ? line->count - 1 : 0];
        for (Side side = 0; side < SIDES; side++) {
            Point site = terminal.sites[side];
            if (hypot(site.x - other.x, site.y - other.y) < 1 && terminal.sides != 1U << side)
                terminal.sides &= ~(1U << side);
            if (hypot(site.x - same.x, site.y - same.y) < 1 && !is_end && vertex->shape == STEP_DECISION)
                terminal.preferred &= ~(1U << side);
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

/* Whether another line runs through a point of this one, so that words there could be meant for either. */
static bool is_shared(const Flowchart *chart, const Route *route, Point point) {
    EACH (line, &chart->terrain.lines)
        if (line != route && route_length_inside(line, (Rect){point.x - 1, point.y - 1, 2, 2}) > 0)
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
            if (!is_free(chart, box) || is_shared(chart, route, at))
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
        sketch->flaw += route.count > 4 ? 0.3 : 0;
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
    sketch->flaw = (bands > 1 ? 1.5 + (double)bands * 0.5 : 0) + (chart.is_down ? 1.5 : 0);
    if (!sketch_fits(sketch))
        return;
    chart.terrain = (Terrain){.bounds = rect_grown((Rect){0, 0, sketch->width, sketch->height}, 0.01),
                              .clearance = 0.8 * sketch->em};
    EACH (vertex, &network->vertices) {
        add_vertex(&chart, vertex);
        if (LIST_ADD(sketch->ctx, &chart.terrain.boxes, chart.boxes[vertex - network->vertices.items]))
            return;
    }
    add_edges(&chart);
}
