/* Reads every formula of a workbook into a graph. */
#include "xlsx/formula/spelling.h"
#include "xlsx/graph/reads.h"

typedef struct Builder {
    Graph *graph;
    const RowListener *listener;
    Sheet *home;
    uint32_t home_index;
    Forest forest;
    SharedFormulas shared;
} Builder;

/* A data table reads the row above it and the column to its left. */
static int add_data_table(Graph *graph, Node *node) {
    Range range = node->range;
    node->first_edge = (uint32_t)graph->edges.count;
    node->is_outdated = graph->book->sheets.items[node->sheet]->had_shift;
    if (range.first.row == 1 || range.first.column == 1)
        return 0;
    Address corner = {range.first.row - 1, range.first.column - 1};
    TRY(node_add_edge(graph, node, node->sheet, (Range){corner, {corner.row, range.last.column}}, true));
    return node_add_edge(graph, node, node->sheet,
                         (Range){{range.first.row, corner.column}, {range.last.row, corner.column}}, true);
}

static int find_tree(Tree **out, Builder *builder, const Formula *formula, Address address) {
    Graph *graph = builder->graph;
    *out = shared_formulas_tree(&builder->shared, formula);
    /* A group that has lost its first cell is left with an empty formula, which cannot be read. */
    if (!*out || (formula->text.size && !address_equal((*out)->origin, address)))
        TRY(forest_tree(out, &builder->forest, formula->text, address));
    if ((*out)->owner)
        return 0;
    TRY(binder_bind(&graph->binder, graph->ctx, *out, builder->home));
    return tree_note_reads(graph, *out, builder->home);
}

static int read_row(void *payload, Row *row) {
    Builder *builder = payload;
    Graph *graph = builder->graph;
    if (!row_has_formula(row))
        return 0;
    TRY(shared_formulas_note(&builder->shared, graph->ctx, row));
    EACH (cell, &row->cells) {
        const Formula *formula = cell->formula;
        Address address = {row->number, cell->column};
        /* Excel writes an empty formula into the other cells of some arrays. */
        if (!formula || (!formula->text.size && formula->kind != FORMULA_SHARED && formula->kind != FORMULA_DATA_TABLE))
            continue;
        bool is_array = formula->kind >= FORMULA_ARRAY && address_equal(formula->ref.first, address);
        Node node = {.sheet = builder->home_index,
                     .range = is_array ? formula->ref : range_of(address),
                     .kind = formula->kind,
                     .is_dynamic = cell_is_dynamic(cell),
                     .lacks_value = !cell->value.data,
                     .is_error = cell->type == CELL_ERROR};
        Tree *tree = NULL;
        if (formula->kind != FORMULA_DATA_TABLE)
            TRY(find_tree(&tree, builder, formula, address));
        node.tree = tree;
        TRY(tree ? node_add_edges(graph, &node) : add_data_table(graph, &node));
        TRY(LIST_ADD_IN(&graph->node_room, &graph->nodes, node));
    }
    const RowListener *listener = builder->listener;
    return listener ? listener->hear(listener->self, builder->home_index, row) : 0;
}

static int read_names(Graph *graph) {
    SCRATCH(scratch, graph->ctx);
    EACH_NAME (name, graph->book) {
        Tree *tree;
        context_reset(&scratch);
        TRY(binder_definition(&tree, &graph->binder, name));
        TRY(tree_note_name(graph, tree, graph->name_count++));
        TRY(LIST_ADD_IN(
            &graph->node_room, &graph->nodes,
            (Node){graph->name_sheet, range_of((Address){graph->name_count, 1}), tree, name,
                   .is_outdated = workbook_name_is_outdated(graph->book, &scratch, xml_get(name, "name"))}));
    }
    EACH (node, &graph->nodes) {
        TRY(tree_note_reads(graph, (Tree *)node->tree, NULL));
        TRY(node_add_edges(graph, node));
    }
    return 0;
}

static int fill_indexes(Graph *graph) {
    Context *ctx = graph->ctx;
    EACH (node, &graph->nodes)
        graph->writers[node->sheet].entries.capacity++;
    EACH (edge, &graph->edges)
        graph->readers[edge->sheet].entries.capacity++;
    for (uint32_t sheet = 0; sheet <= graph->name_sheet; sheet++) {
        RangeIndex *readers = &graph->readers[sheet], *writers = &graph->writers[sheet];
        NEED(readers->entries.items = context_allocate(ctx, readers->entries.capacity * sizeof(IndexEntry)));
        NEED(writers->entries.items = context_allocate(ctx, writers->entries.capacity * sizeof(IndexEntry)));
    }
    for (uint32_t index = 0; index < graph->nodes.count; index++) {
        const Node *node = &graph->nodes.items[index];
        TRY(LIST_ADD(ctx, &graph->writers[node->sheet].entries, (IndexEntry){node->range, index}));
        for (uint32_t at = node->first_edge; at < node->first_edge + node->edge_count; at++) {
            Edge *edge = &graph->edges.items[at];
            edge->node = index;
            TRY(LIST_ADD(ctx, &graph->readers[edge->sheet].entries, (IndexEntry){edge->range, at}));
        }
    }
    return graph_reset(graph);
}

int graph_build(Graph **out, Context *ctx, Workbook *book, const RowListener *listener) {
    Graph *graph = *out = NEW(ctx, Graph);
    NEED(graph);
    *graph = (Graph){
        .ctx = ctx, .book = book, .binder = {.ctx = ctx, .book = book}, .name_sheet = (uint32_t)book->sheets.count};
    TRY(buffer_attach(&graph->node_room, ctx));
    TRY(buffer_attach(&graph->edge_room, ctx));
    NEED(graph->readers = NEW_ARRAY(ctx, RangeIndex, book->sheets.count + 1));
    NEED(graph->writers = NEW_ARRAY(ctx, RangeIndex, book->sheets.count + 1));
    TRY(workbook_load_tables(book));
    TRY(read_names(graph));
    for (uint32_t index = 0; index < book->sheets.count; index++) {
        Builder builder = {graph, listener, book->sheets.items[index], index, .forest.ctx = ctx};
        if (builder.home->has_cells)
            TRY(sheet_read_formulas(builder.home, read_row, &builder));
    }
    return fill_indexes(graph);
}
