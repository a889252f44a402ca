/* Reads a flow chart and puts it in layers, after Sugiyama: loops are opened, each node goes one rank past the last
 * that leads to it, and within a rank as near to the lanes of those as its neighbours allow. */
#include "drawing/diagram/network.h"

#include "base/suggest.h"

enum { MOST_VERTICES = 40 };

static int find_vertex(size_t *out, Context *ctx, const TextList *ids, const Network *network, const char *name) {
    size_t found = 0;
    for (int by_text = 0; by_text < 2 && !found; by_text++) {
        for (size_t index = 0; index < ids->count; index++) {
            if (text_equal(by_text ? network->vertices.items[index].item->text.plain : ids->items[index], name)) {
                *out = index;
                found++;
            }
        }
    }
    if (found > 1)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give each an id of its own, and name that in the edges.",
                    "%zu items of the flow are called \"%s\"", found, text_brief(ctx, name, 60));
    if (!found)
        return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, name, "items", ids), "the flow has no item \"%s\"",
                    text_brief(ctx, name, 60));
    return 0;
}

static int read_edges(Network *network, Sketch *sketch) {
    Context *ctx = sketch->ctx;
    const Json *given = json_get(sketch->spec, "edges");
    TextList ids = {0};
    EACH (item, &sketch->items)
        TRY(LIST_ADD(ctx, &ids, json_string(item->spec, "id", item->text.source)));
    for (size_t index = 1; index < ids.count && !given; index++)
        TRY(LIST_ADD(ctx, &network->edges, (Edge){.from = index - 1, .to = index}));
    EACH_JSON (spec, given) {
        Edge edge = {.is_dashed = json_boolean(spec, "dashed", false)};
        TRY(find_vertex(&edge.from, ctx, &ids, network, json_string(spec, "from", "")));
        TRY(find_vertex(&edge.to, ctx, &ids, network, json_string(spec, "to", "")));
        TRY(phrase_read(&edge.label, sketch, json_string(spec, "label", NULL)));
        TRY(LIST_ADD(ctx, &network->edges, edge));
    }
    return 0;
}

/* Marks the edges that close a loop. */
static void walk(Network *network, size_t index) {
    Vertex *vertex = &network->vertices.items[index];
    if (vertex->is_seen)
        return;
    vertex->is_seen = vertex->is_open = true;
    EACH (edge, &network->edges) {
        if (edge->from != index)
            continue;
        edge->leads_back = network->vertices.items[edge->to].is_open;
        walk(network, edge->to);
        if (edge->leads_back)
            continue;
        vertex->onward = MAX(vertex->onward, network->vertices.items[edge->to].onward + 1);
        vertex->reached |= network->vertices.items[edge->to].reached | (uint64_t)1 << edge->to;
    }
    vertex->is_open = false;
}

static size_t ways_in(const Network *network, size_t index) {
    size_t count = 0;
    EACH (edge, &network->edges)
        count += edge->to == index && !edge->leads_back;
    return count;
}

/* Of a decision's two ways, the lesser steps aside: a detour that comes back to the other, or else the shorter. */
static void step_aside(Network *network, size_t index) {
    Vertex *vertices = network->vertices.items;
    size_t ways[2], count = 0;
    EACH (edge, &network->edges)
        if (edge->from == index && !edge->leads_back && count++ < COUNT(ways))
            ways[count - 1] = edge->to;
    if (count != COUNT(ways) || vertices[index].shape != STEP_DECISION || vertices[index].is_aside)
        return;
    const Vertex *first = &vertices[ways[0]], *second = &vertices[ways[1]];
    bool is_first =
        first->reached >> ways[1] & 1 || (!(second->reached >> ways[0] & 1) && first->onward < second->onward);
    size_t lesser = ways[!is_first];
    vertices[lesser].is_aside |= ways_in(network, lesser) == 1 && vertices[lesser].shape != STEP_DECISION;
}

static void assign_ranks(Network *network) {
    Vertex *vertices = network->vertices.items;
    for (size_t index = 0; index < network->vertices.count; index++)
        walk(network, index);
    for (size_t index = 0; index < network->vertices.count; index++)
        step_aside(network, index);
    for (size_t round = 0; round < network->vertices.count; round++)
        EACH (edge, &network->edges)
            if (!edge->leads_back)
                vertices[edge->to].rank =
                    MAX(vertices[edge->to].rank, vertices[edge->from].rank + !vertices[edge->to].is_aside);
    /* What nothing leads to stands right before what it leads to. */
    for (size_t index = 0; index < network->vertices.count; index++) {
        size_t nearest = SIZE_MAX;
        EACH (edge, &network->edges)
            if (edge->from == index && !edge->leads_back)
                nearest = MIN(nearest, vertices[edge->to].rank);
        if (!ways_in(network, index) && nearest && nearest != SIZE_MAX)
            vertices[index].rank = nearest - 1;
        network->ranks = MAX(network->ranks, vertices[index].rank + 1);
    }
}

/* The mean lane of those that lead to it; but where a branch joins a way that skips ranks, the lane of that way. */
static double wished_lane(const Network *network, size_t index) {
    double sum = 0, count = 0;
    size_t earliest = SIZE_MAX;
    EACH (edge, &network->edges) {
        const Vertex *from = &network->vertices.items[edge->from];
        size_t order = 2 * from->rank + from->is_aside;
        if (edge->to != index || edge->leads_back || order > earliest)
            continue;
        sum = from->lane + (order == earliest ? sum : 0);
        count = 1 + (order == earliest ? count : 0);
        earliest = order;
    }
    return count > 0 ? round(2 * sum / count) / 2 + network->vertices.items[index].is_aside : NAN;
}

/* Where a run of neighbours starts: so that the one with the longest way ahead keeps its lane, or else about their
 * middle. */
static double run_start(Vertex *const *run, size_t count) {
    size_t longest = 0;
    double sum = 0, equals = 0;
    for (size_t index = 0; index < count; index++)
        longest = MAX(longest, run[index]->onward);
    for (size_t index = 0; index < count; index++) {
        if (run[index]->onward == longest) {
            sum += run[index]->lane - (double)index;
            equals++;
        }
    }
    return round(2 * sum / equals) / 2;
}

static bool goes_before(const Vertex *first, const Vertex *second) {
    return first->lane < second->lane || (first->lane == second->lane && first->onward > second->onward);
}

static void assign_lanes(Network *network, size_t rank) {
    Vertex *row[MOST_VERTICES];
    size_t count = 0, starts[MOST_VERTICES + 1] = {0}, runs = 0;
    double lanes[MOST_VERTICES];
    /* Those that stand aside come in a second round, when the lanes of their decisions are known. */
    for (size_t turn = 0; turn < 2 * network->vertices.count; turn++) {
        Vertex *vertex = &network->vertices.items[turn % network->vertices.count];
        if (vertex->rank != rank || vertex->is_aside != (turn >= network->vertices.count))
            continue;
        vertex->lane = wished_lane(network, (size_t)(vertex - network->vertices.items));
        if (isnan(vertex->lane))
            vertex->lane = count ? row[count - 1]->lane + 1 : 0;
        size_t at = count++;
        for (; at && goes_before(vertex, row[at - 1]); at--)
            row[at] = row[at - 1];
        row[at] = vertex;
    }
    /* Runs that would overlap are pooled. */
    for (size_t index = 0; index < count; index++) {
        starts[runs] = index;
        lanes[runs++] = row[index]->lane;
        while (runs > 1 && lanes[runs - 2] + (double)(starts[runs - 1] - starts[runs - 2]) > lanes[runs - 1]) {
            runs--;
            lanes[runs - 1] = run_start(row + starts[runs - 1], index + 1 - starts[runs - 1]);
        }
    }
    starts[runs] = count;
    for (size_t run = 0; run < runs; run++)
        for (size_t index = starts[run]; index < starts[run + 1]; index++)
            row[index]->lane = lanes[run] + (double)(index - starts[run]);
}

int network_read(Network *out, Sketch *sketch) {
    if (sketch->items.count > MOST_VERTICES)
        return FAIL(sketch->ctx, QUIRE_INVALID_ARGUMENT, "Split it into several diagrams.",
                    "the flow has more than %d items, which no page shows legibly", MOST_VERTICES);
    EACH (item, &sketch->items)
        TRY(LIST_ADD(sketch->ctx, &out->vertices, (Vertex){.item = item}));
    TRY(read_edges(out, sketch));
    EACH (vertex, &out->vertices) {
        size_t ways = 0;
        EACH (edge, &out->edges)
            ways += &out->vertices.items[edge->from] == vertex;
        const char *usual = ways > 1 && text_ends(vertex->item->text.plain, "?") ? "decision" : "step";
        vertex->shape =
            (StepShape)text_index(json_string(vertex->item->spec, "shape", usual), "step decision terminal data");
    }
    assign_ranks(out);
    for (size_t rank = 0; rank < out->ranks; rank++)
        assign_lanes(out, rank);
    return 0;
}
