#include "xlsx/graph/dependencies.h"

#include "xlsx/escapes.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/value.h"

enum { MOST_TRACED = 100 };

bool workbook_iterates(const Workbook *book) {
    return xml_boolean(xml_child(book->root, "x:calcPr"), "iterate", false);
}

int dependencies_cycles(Json **out, Graph *graph, size_t most) {
    Context *ctx = graph->book->ctx;
    CycleList cycles;
    TRY(graph_cycles(&cycles, graph));
    *out = json_new_array(ctx);
    EACH (cycle, &cycles) {
        Json *places = json_add_array(ctx, *out, NULL);
        for (size_t index = 0; index < MIN(cycle->count, most); index++)
            json_add_string(ctx, places, NULL, graph_node_place(ctx, graph, cycle->items[index]));
    }
    return 0;
}

typedef struct ErrorSearch {
    Range range;
    Address found;
} ErrorSearch;

static int find_error_in_row(void *payload, Row *row) {
    ErrorSearch *search = payload;
    EACH (cell, &row->cells) {
        if (cell->type == CELL_ERROR && range_contains(search->range, (Address){row->number, cell->column})) {
            search->found = (Address){row->number, cell->column};
            return STOP;
        }
    }
    return 0;
}

/* The first cell with an error that a node reads, through names too. `found->range` stays zeroed if there is none. */
static int find_error_read(Edge *found, Graph *graph, const Node *node, unsigned depth) {
    enum { DEEPEST_NAME = 4 };
    for (uint32_t index = 0; index < node->edge_count && !found->range.first.row; index++) {
        const Edge *edge = &node_edges(graph, node)[index];
        ErrorSearch search = {.range = edge->range};
        if (edge->sheet == graph->name_sheet && depth < DEEPEST_NAME)
            TRY(find_error_read(found, graph, &graph->nodes.items[edge->range.first.row - 1], depth + 1));
        if (edge->is_weak || edge->sheet == graph->name_sheet || !graph->book->sheets.items[edge->sheet]->grid)
            continue;
        TRY(grid_visit(graph->book->sheets.items[edge->sheet]->grid, edge->range.first.row, edge->range.last.row, false,
                       find_error_in_row, &search));
        *found = (Edge){.sheet = edge->sheet, .range = range_of(search.found)};
    }
    return 0;
}

/* Where the error in a cell starts: the cell upstream that has an error although none of its own precedents has one.
 * That may be the cell itself. */
static int find_error_start(Sheet **cause_sheet, Address *cause, Graph *graph, Sheet *sheet, Address address) {
    Edge place = {.sheet = (uint32_t)sheet_index(sheet), .range = range_of(address)};
    for (uint32_t index; (index = graph_node_at(graph, place.sheet, place.range.first)) != NO_NODE;) {
        Node *node = &graph->nodes.items[index];
        Edge next = {0};
        if (node->is_marked)
            break;
        node->is_marked = true;
        TRY(find_error_read(&next, graph, node, 0));
        if (!next.range.first.row)
            break;
        place = next;
    }
    TRY(graph_reset(graph));
    *cause_sheet = graph->book->sheets.items[place.sheet];
    *cause = place.range.first;
    return 0;
}

int dependencies_describe_formula(Json *entry, Context *ctx, Graph *graph, const Node *node) {
    BUFFER(stored, ctx);
    BUFFER(typed, ctx);
    Cell *cell;
    if (node->tree) {
        tree_add_at(&stored, node->tree, node->name ? node->tree->origin : node->range.first);
    } else {
        TRY(grid_find_cell(&cell, graph->book->sheets.items[node->sheet]->grid, node->range.first));
        buffer_append(&stored, shared_formulas_expand(&(SharedFormulas){0}, ctx, cell, node->range.first.row));
    }
    formula_add_typed(&typed, escapes_decode(ctx, buffer_slice(&stored)));
    json_add_string(ctx, entry, "formula", buffer_keep(&typed, ctx));
    return 0;
}

static int describe_place(Json *entry, Graph *graph, uint32_t sheet, Range range) {
    Context *ctx = graph->book->ctx;
    json_add_string(ctx, entry,
                    sheet == graph->name_sheet ? "name"
                    : range_is_cell(range)     ? "cell"
                                               : "range",
                    graph_place(ctx, graph, sheet, range));
    uint32_t index = range_is_cell(range) ? graph_node_at(graph, sheet, range.first) : NO_NODE;
    BUFFER(text, ctx);
    if (index != NO_NODE)
        TRY(dependencies_describe_formula(entry, ctx, graph, &graph->nodes.items[index]));
    Cell *cell = NULL;
    Value value;
    if (sheet != graph->name_sheet && range_is_cell(range) && graph->book->sheets.items[sheet]->grid)
        TRY(grid_find_cell(&cell, graph->book->sheets.items[sheet]->grid, range.first));
    TRY(value_of_cell(&value, ctx, graph->book, cell));
    value_add_json(&text, value, (Slice){0});
    if (value.kind)
        json_add(entry, "value", json_new_raw(ctx, buffer_keep(&text, ctx)));
    return 0;
}

static int trace_dependants(Json *out, Graph *graph, uint32_t sheet, Address address) {
    Context *ctx = graph->book->ctx;
    Json *list = json_add_array(ctx, out, "dependants");
    size_t direct = 0, downstream = 0, computed = 0;
    TRY(graph_mark_readers(graph, sheet, range_of(address), NO_NODE));
    /* A cell that reads it through a name counts as reading it. */
    for (; direct < graph->pending.count; direct++) {
        const Node *node = &graph->nodes.items[graph->pending.items[direct]];
        if (node->name)
            TRY(graph_mark_readers(graph, node->sheet, node->range, NO_NODE));
        if (direct < MOST_TRACED && !text_starts(text_or(xml_get(node->name, "name"), ""), "_xlnm."))
            TRY(describe_place(json_add_object(ctx, list, NULL), graph, node->sheet, range_of(node->range.first)));
    }
    if (direct > MOST_TRACED)
        json_add_count(ctx, out, "dependants_total", direct);
    TRY(graph_spread(graph));
    EACH (node, &graph->nodes) {
        downstream += node->is_marked && !node->name;
        computed += node->reads_anything && !node->is_marked;
    }
    json_add_count(ctx, out, "downstream", downstream);
    if (computed)
        json_add_count(ctx, out, "indirect_formulas", computed);
    return graph_reset(graph);
}

int dependencies_trace(Json **out, Graph *graph, Sheet *sheet, Address address) {
    Context *ctx = graph->book->ctx;
    uint32_t home = (uint32_t)sheet_index(sheet), index = graph_node_at(graph, home, address);
    *out = json_new_object(ctx);
    TRY(describe_place(*out, graph, home, range_of(address)));
    Json *list = json_add_array(ctx, *out, "precedents");
    const Node *node = index == NO_NODE ? NULL : &graph->nodes.items[index];
    for (uint32_t at = 0; node && at < node->edge_count; at++) {
        const Edge *edges = node_edges(graph, node);
        bool repeated = false;
        for (uint32_t earlier = 0; earlier < at; earlier++)
            repeated |= edges[earlier].sheet == edges[at].sheet && range_equal(edges[earlier].range, edges[at].range);
        if (!repeated)
            TRY(describe_place(json_add_object(ctx, list, NULL), graph, edges[at].sheet, edges[at].range));
    }
    json_cut_list(ctx, *out, "precedents", MOST_TRACED);
    json_add_flag(ctx, *out, "may_read_any_cell", node && node->reads_anything);
    if (node && node->is_error) {
        Address cause;
        TRY(find_error_start(&sheet, &cause, graph, sheet, address));
        json_add_string(ctx, *out, "error_starts_at", place_text(ctx, sheet->name, range_of(cause)));
    }
    return trace_dependants(*out, graph, home, address);
}
