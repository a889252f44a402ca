/* Walks over the graph: all that is downstream, and cycles. */
#include "xlsx/graph/graph.h"

int graph_reset(Graph *graph) {
    EACH (node, &graph->nodes)
        node->is_marked = false;
    for (uint32_t sheet = 0; sheet <= graph->name_sheet; sheet++) {
        range_index_fill(&graph->readers[sheet], graph->ctx);
        range_index_fill(&graph->writers[sheet], graph->ctx);
    }
    graph->pending.count = 0;
    return context_check(graph->ctx);
}

int graph_mark(Graph *graph, uint32_t node, uint32_t cause) {
    if (graph->nodes.items[node].is_marked)
        return 0;
    graph->nodes.items[node].is_marked = true;
    graph->nodes.items[node].cause = cause;
    return LIST_ADD(graph->ctx, &graph->pending, node);
}

typedef struct Marking {
    Graph *graph;
    uint32_t cause;
} Marking;

static int mark_reader(void *payload, uint32_t edge) {
    const Marking *marking = payload;
    return graph_mark(marking->graph, marking->graph->edges.items[edge].node, marking->cause);
}

int graph_mark_readers(Graph *graph, uint32_t sheet, Range range, uint32_t cause) {
    return range_index_take_all(&graph->readers[sheet], range, mark_reader, &(Marking){graph, cause});
}

int graph_mark_writers(Graph *graph, uint32_t sheet, Range range) {
    for (const IndexEntry *entry; (entry = range_index_take(&graph->writers[sheet], range));)
        TRY(graph_mark(graph, entry->item, NO_NODE));
    return 0;
}

const Edge *graph_find_reader(Graph *graph, const Node *node) {
    for (const IndexEntry *found; (found = range_index_find(&graph->readers[node->sheet], node->range));) {
        const Edge *edge = &graph->edges.items[found->item];
        const Node *reader = &graph->nodes.items[edge->node];
        if (!reader->name || range_index_find(&graph->readers[reader->sheet], reader->range))
            return edge;
        range_index_take(&graph->readers[node->sheet], node->range);
    }
    return NULL;
}

int graph_mark_readers_of_anything(Graph *graph, uint32_t cause) {
    for (uint32_t index = 0; index < graph->nodes.count; index++)
        if (graph->nodes.items[index].reads_anything)
            TRY(graph_mark(graph, index, cause));
    return 0;
}

static bool lies_on_top(Range upper, Range lower) {
    return upper.last.row + 1 == lower.first.row && upper.first.column == lower.first.column &&
           upper.last.column == lower.last.column;
}

/* The formulas of a filled column are marked one after another, and their readers are looked for together. */
int graph_spread(Graph *graph) {
    while (graph->pending.count) {
        const Node *node = &graph->nodes.items[graph->pending.items[--graph->pending.count]];
        Range range = node->range;
        for (; graph->pending.count; graph->pending.count--) {
            const Node *next = &graph->nodes.items[graph->pending.items[graph->pending.count - 1]];
            if (next->sheet != node->sheet || next->cause != node->cause || !lies_on_top(next->range, range))
                break;
            range.first = next->range.first;
        }
        TRY(graph_mark_readers(graph, node->sheet, range, node->cause));
    }
    return context_check(graph->ctx);
}

int graph_spread_through_names(Graph *graph) {
    while (graph->pending.count) {
        const Node *node = &graph->nodes.items[graph->pending.items[--graph->pending.count]];
        if (node->name)
            TRY(graph_mark_readers(graph, node->sheet, node->range, NO_NODE));
    }
    return 0;
}

uint32_t graph_node_at(const Graph *graph, uint32_t sheet, Address address) {
    const IndexEntry *entry = range_index_find(&graph->writers[sheet], range_of(address));
    return entry ? entry->item : NO_NODE;
}

const char *graph_place(Context *ctx, const Graph *graph, uint32_t sheet, Range range) {
    if (sheet == graph->name_sheet)
        return text_or(xml_get(graph->nodes.items[range.first.row - 1].name, "name"), "");
    return place_text(ctx, graph->book->sheets.items[sheet]->name, range);
}

const char *graph_node_place(Context *ctx, const Graph *graph, uint32_t node) {
    return graph_place(ctx, graph, graph->nodes.items[node].sheet, range_of(graph->nodes.items[node].range.first));
}

/* Depth first through the dependants, listing each node as it is finished. */
static int finish_dependants(NodeNumbers *finished, Graph *graph, uint32_t start) {
    TRY(graph_mark(graph, start, start));
    while (graph->pending.count) {
        uint32_t top = graph->pending.items[graph->pending.count - 1];
        const Node *node = &graph->nodes.items[top];
        const IndexEntry *entry = range_index_take(&graph->readers[node->sheet], node->range);
        if (entry && !graph->edges.items[entry->item].is_weak)
            TRY(graph_mark(graph, graph->edges.items[entry->item].node, start));
        if (entry)
            continue;
        graph->pending.count--;
        TRY(LIST_ADD(graph->ctx, finished, top));
    }
    return 0;
}

/* The unmarked precedents of a node, which in Kosaraju's order are the members of its group. */
static int gather_group(NodeNumbers *group, bool *reads_itself, Graph *graph, uint32_t start) {
    TRY(graph_mark(graph, start, start));
    while (graph->pending.count) {
        uint32_t member = graph->pending.items[--graph->pending.count];
        const Node *node = &graph->nodes.items[member];
        TRY(LIST_ADD(graph->ctx, group, member));
        for (uint32_t index = 0; index < node->edge_count; index++) {
            const Edge *edge = &node_edges(graph, node)[index];
            *reads_itself |= !edge->is_weak && edge->sheet == node->sheet && range_overlaps(edge->range, node->range);
            for (const IndexEntry *entry;
                 !edge->is_weak && (entry = range_index_take(&graph->writers[edge->sheet], edge->range));)
                TRY(graph_mark(graph, entry->item, start));
        }
    }
    return 0;
}

static int compare_nodes(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

int graph_cycles(CycleList *out, Graph *graph) {
    NodeNumbers finished = {0}, group = {0};
    *out = (CycleList){0};
    TRY(graph_reset(graph));
    for (uint32_t index = 0; index < graph->nodes.count; index++)
        TRY(finish_dependants(&finished, graph, index));
    TRY(graph_reset(graph));
    while (finished.count) {
        bool reads_itself = false;
        group.count = 0;
        TRY(gather_group(&group, &reads_itself, graph, finished.items[--finished.count]));
        LIST_SORT(&group, compare_nodes);
        /* The names come first, and a LAMBDA may call itself. */
        if ((group.count < 2 && !reads_itself) || !group.count || graph->nodes.items[group.items[group.count - 1]].name)
            continue;
        TRY(LIST_ADD(graph->ctx, out, group));
        group = (NodeNumbers){0};
    }
    return graph_reset(graph);
}
