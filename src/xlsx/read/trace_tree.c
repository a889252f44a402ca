/* Finds the tree of a trace. */
#include "text/xstring.h"
#include "xlsx/read/trace.h"

enum { MOST_COMPARED = 1000 };

typedef struct Growth {
    Trace *trace;
    Context *ctx;
    Graph *graph;
    uint32_t first_pivot; /* The nodes from here on stand for pivot tables. */
    LIST(const Table *) pivots;
    LIST(Limb *) blocks, queue;
    LIST(Limb *) shown; /* The first inputs, so that what lies within them is not shown again. */
    RangeIndex
        *index; /* For each sheet, the blocks that are not in the tree yet: by their cells, or by what they read. */
    Map inputs;
} Growth;

static int add_edge(Graph *graph, uint32_t node, uint32_t sheet, Range range) {
    graph->nodes.items[node].edge_count++;
    TRY(LIST_ADD(graph->ctx, &graph->readers[sheet].entries, (IndexEntry){range, (uint32_t)graph->edges.count}));
    return LIST_ADD_IN(&graph->edge_room, &graph->edges, (Edge){sheet, range, false, node});
}

/* Gives a node the cells that its INDIRECT and OFFSET come to now. */
static int resolve_node(Model *model, uint32_t index) {
    Graph *graph = model->graph;
    Node *node = &graph->nodes.items[index];
    uint32_t first = node->first_edge, count = node->edge_count, sheet = node->name ? 0 : node->sheet;
    Tree part = *node->tree;
    bool is_known = tree_calls(node->tree, "INDIRECT OFFSET");
    node->first_edge = (uint32_t)graph->edges.count;
    for (uint32_t at = first; at < first + count; at++) {
        Edge edge = graph->edges.items[at];
        TRY(LIST_ADD_IN(&graph->edge_room, &graph->edges, edge));
    }
    EACH_TERM (term, node->tree->root) {
        Datum value;
        if (!term_calls(part.root = term, "INDIRECT OFFSET"))
            continue;
        TRY(calc_consult(&value, model->calc, &part, sheet, node->name ? part.origin : node->range.first, true));
        is_known &= value.kind == DATUM_REFERENCE || value.kind == DATUM_ERROR;
        for (const Reference *cells = value.kind == DATUM_REFERENCE ? value.reference : NULL; cells;
             cells = cells->next)
            if (cells->sheet < graph->name_sheet)
                TRY(add_edge(graph, index, cells->sheet, cells->range));
    }
    node->reads_anything = !is_known;
    return 0;
}

static int add_pivots(Growth *growth) {
    Graph *graph = growth->graph;
    PivotFamilies families;
    growth->first_pivot = (uint32_t)graph->nodes.count;
    TRY(workbook_pivot_families(&families, growth->ctx, graph->book));
    EACH (family, &families) {
        PivotSources sources;
        TRY(pivot_sources(&sources, growth->ctx, family));
        EACH (table, &family->tables) {
            uint32_t index = (uint32_t)graph->nodes.count;
            Node node = {(uint32_t)sheet_index((*table)->sheet), pivot_whole_range(*table),
                         .first_edge = (uint32_t)graph->edges.count};
            TRY(LIST_ADD(growth->ctx, &growth->pivots, *table));
            TRY(LIST_ADD_IN(&graph->node_room, &graph->nodes, node));
            TRY(LIST_ADD(graph->ctx, &graph->writers[node.sheet].entries, (IndexEntry){node.range, index}));
            EACH (source, &sources)
                TRY(add_edge(graph, index, (uint32_t)sheet_index(source->sheet), source->range));
        }
    }
    return 0;
}

/* No index of the graph may have been searched yet. */
static int complete_graph(Growth *growth) {
    for (uint32_t index = 0; index < growth->graph->nodes.count; index++)
        if (growth->graph->nodes.items[index].reads_anything && growth->graph->nodes.items[index].tree)
            TRY(resolve_node(growth->trace->model, index));
    return add_pivots(growth);
}

static int mark_reached(Growth *growth, uint32_t sheet, Range range) {
    Graph *graph = growth->graph;
    if (!growth->trace->is_to_inputs) {
        TRY(graph_mark_readers(graph, sheet, range, NO_NODE));
        return graph_spread(graph);
    }
    TRY(graph_mark_writers(graph, sheet, range));
    while (graph->pending.count) {
        const Node *node = &graph->nodes.items[graph->pending.items[--graph->pending.count]];
        for (uint32_t at = 0; at < node->edge_count; at++)
            TRY(graph_mark_writers(graph, node_edges(graph, node)[at].sheet, node_edges(graph, node)[at].range));
    }
    return 0;
}

static bool is_same_formula(Context *ctx, const Node *one, const Node *other) {
    if (!one->tree || !other->tree || one->name || one->kind >= FORMULA_ARRAY || other->kind >= FORMULA_ARRAY ||
        one->sheet != other->sheet)
        return false;
    if (one->tree == other->tree)
        return true;
    BUFFER(text, ctx);
    tree_add_at(&text, other->tree, other->range.first);
    return tree_matches(one->tree, buffer_slice(&text), other->range.first);
}

/* What the cells of a block read through one reference is one range. */
static int add_reads(Growth *growth, Limb *block, const Edge *edges, size_t count) {
    for (size_t at = 0; at < count; at++) {
        Edge *same = at < block->reads.count ? &block->reads.items[at] : NULL;
        if (same && same->sheet == edges[at].sheet &&
            (same->sheet != growth->graph->name_sheet || range_equal(same->range, edges[at].range)))
            same->range = range_union(same->range, edges[at].range);
        else
            TRY(LIST_ADD(growth->ctx, &block->reads, edges[at]));
    }
    return 0;
}

static int new_block(Limb **out, Growth *growth, uint32_t index) {
    const Node *node = &growth->graph->nodes.items[index];
    Limb *block = *out = NEW(growth->ctx, Limb);
    NEED(block);
    *block = (Limb){node->name ? LIMB_NAME : LIMB_FORMULAS, node->sheet, node->range, node, xml_get(node->name, "name"),
                    .is_unknown = node->reads_anything};
    if (growth->pivots.count && index >= growth->first_pivot) {
        block->kind = LIMB_PIVOT;
        block->name =
            xstring_text(growth->ctx, xml_get(growth->pivots.items[index - growth->first_pivot]->root, "name"));
    }
    return add_reads(growth, block, node_edges(growth->graph, node), node->edge_count);
}

/* A run of cells joins the block that lies just above it, if that has its columns and its formula. */
static int close_run(Growth *growth, Map *above, Limb *run) {
    const uint32_t facts[] = {run->sheet, run->range.first.column, run->range.last.column};
    Slice key = {(const char *)facts, sizeof facts};
    Limb *block = map_find(above, key);
    if (block && block->range.last.row + 1 == run->range.first.row &&
        is_same_formula(growth->ctx, block->node, run->node)) {
        block->range.last.row = run->range.last.row;
        block->is_unknown |= run->is_unknown;
        return add_reads(growth, block, run->reads.items, run->reads.count);
    }
    TRY(map_store(growth->ctx, above, block ? key : slice_keep(growth->ctx, key), run));
    return LIST_ADD(growth->ctx, &growth->blocks, run);
}

static int gather_blocks(Growth *growth, uint32_t root) {
    Graph *graph = growth->graph;
    Map above = {0};
    Limb *run = NULL;
    for (uint32_t index = 0; index < graph->nodes.count; index++) {
        const Node *node = &graph->nodes.items[index];
        growth->trace->unknown += !growth->trace->is_to_inputs && node->reads_anything && !node->is_marked;
        /* A name that no formula uses, such as a print area, depends on nothing. */
        if (!node->is_marked || index == root || (node->name && !graph_find_reader(graph, node)))
            continue;
        growth->trace->formulas += !node->name && index < growth->first_pivot;
        if (run && address_equal((Address){run->range.last.row, run->range.last.column + 1}, node->range.first) &&
            is_same_formula(growth->ctx, run->node, node)) {
            run->range.last = node->range.last;
            run->is_unknown |= node->reads_anything;
            TRY(add_reads(growth, run, node_edges(graph, node), node->edge_count));
            continue;
        }
        if (run)
            TRY(close_run(growth, &above, run));
        TRY(new_block(&run, growth, index));
    }
    return run ? close_run(growth, &above, run) : 0;
}

static int index_blocks(Growth *growth) {
    Context *ctx = growth->ctx;
    NEED(growth->index = NEW_ARRAY(ctx, RangeIndex, growth->graph->name_sheet + 1));
    for (uint32_t at = 0; at < growth->blocks.count; at++) {
        const Limb *block = growth->blocks.items[at];
        if (growth->trace->is_to_inputs)
            TRY(LIST_ADD(ctx, &growth->index[block->sheet].entries, (IndexEntry){block->range, at}));
        for (size_t read = 0; !growth->trace->is_to_inputs && read < block->reads.count; read++)
            TRY(LIST_ADD(ctx, &growth->index[block->reads.items[read].sheet].entries,
                         (IndexEntry){block->reads.items[read].range, at}));
    }
    for (uint32_t sheet = 0; sheet <= growth->graph->name_sheet; sheet++)
        range_index_fill(&growth->index[sheet], ctx);
    return 0;
}

static int attach(Growth *growth, Limb *parent, Limb *child) {
    child->depth = parent->depth + 1;
    TRY(LIST_ADD(growth->ctx, &parent->children, child));
    return LIST_ADD(growth->ctx, &growth->queue, child);
}

static bool is_alias(const Limb *block) {
    return block->kind == LIMB_NAME && block->reads.count == 1 && term_cells(block->node->tree->root);
}

typedef struct Survey {
    const Growth *growth;
    uint32_t sheet;
    Range within, typed;
    bool has_formula;
} Survey;

static int survey_row(void *payload, Row *row) {
    Survey *survey = payload;
    EACH (cell, &row->cells) {
        Address address = {row->number, cell->column};
        if (!cell_has_content(cell) || !range_contains(survey->within, address))
            continue;
        if (cell->formula || graph_node_at(survey->growth->graph, survey->sheet, address) != NO_NODE)
            survey->has_formula = true;
        else
            survey->typed = range_union(survey->typed, range_of(address));
    }
    return 0;
}

/* Narrows a range to its typed values. One that holds nothing at all is shown too, since that may be the slip. */
static int narrow_inputs(bool *is_shown, const Growth *growth, Limb *inputs) {
    Survey survey = {growth, inputs->sheet, .within = inputs->range};
    Grid *grid = growth->graph->book->sheets.items[inputs->sheet]->grid;
    if (grid)
        TRY(grid_visit(grid, inputs->range.first.row, inputs->range.last.row, false, survey_row, &survey));
    inputs->range = survey.typed.first.row ? survey.typed : inputs->range;
    *is_shown = grid && (survey.typed.first.row || !survey.has_formula);
    return 0;
}

static int add_inputs(Growth *growth, Limb *parent, uint32_t sheet, Range range, const char *name) {
    const uint32_t facts[] = {sheet, range.first.row, range.first.column, range.last.row, range.last.column};
    Slice key = {(const char *)facts, sizeof facts};
    Graph *graph = growth->graph;
    if (sheet == graph->name_sheet || map_find(&growth->inputs, key))
        return 0;
    const IndexEntry *writer = range_index_find(&graph->writers[sheet], range);
    if (writer && range_covers(writer->range, range))
        return 0;
    Limb *inputs = NEW(growth->ctx, Limb);
    NEED(inputs);
    *inputs = (Limb){LIMB_INPUTS, sheet, range, .name = name, .depth = parent->depth + 1};
    bool is_any;
    TRY(narrow_inputs(&is_any, growth, inputs));
    EACH (shown, &growth->shown)
        is_any &= (*shown)->sheet != sheet || !range_covers((*shown)->range, inputs->range);
    if (is_any && parent->depth >= growth->trace->depth) {
        parent->has_more = true;
        return 0;
    }
    TRY(map_store(growth->ctx, &growth->inputs, slice_keep(growth->ctx, key), inputs));
    if (is_any && growth->shown.count < MOST_COMPARED)
        TRY(LIST_ADD(growth->ctx, &growth->shown, inputs));
    return is_any ? LIST_ADD(growth->ctx, &parent->children, inputs) : 0;
}

/* A name that is only another word for some cells gets no line. */
static int follow(Growth *growth, Limb *parent, uint32_t sheet, Range range, const char *name) {
    bool is_to_inputs = growth->trace->is_to_inputs, is_last = parent->depth >= growth->trace->depth;
    if (is_last)
        parent->has_more |= range_index_find(&growth->index[sheet], range) != NULL;
    for (const IndexEntry *entry; !is_last && (entry = range_index_take(&growth->index[sheet], range));) {
        Limb *block = growth->blocks.items[entry->item];
        if (block->depth)
            continue;
        block->depth = parent->depth + 1;
        block->name = block->kind == LIMB_FORMULAS && range_equal(block->range, range) ? name : block->name;
        if (!is_alias(block) || name)
            TRY(attach(growth, parent, block));
        else if (is_to_inputs)
            TRY(follow(growth, parent, block->reads.items[0].sheet, block->reads.items[0].range, block->name));
        else
            TRY(follow(growth, parent, block->sheet, block->range, block->name));
    }
    return is_to_inputs ? add_inputs(growth, parent, sheet, range, name) : 0;
}

int trace_grow(Trace *trace, uint32_t sheet, Address address) {
    Growth growth = {.trace = trace, .ctx = trace->ctx, .graph = trace->graph};
    TRY(complete_graph(&growth));
    uint32_t root = graph_node_at(trace->graph, sheet, address);
    TRY(mark_reached(&growth, sheet, range_of(address)));
    for (uint32_t each = 0; each <= trace->graph->name_sheet; each++) {
        range_index_fill(&trace->graph->readers[each], trace->graph->ctx);
        range_index_fill(&trace->graph->writers[each], trace->graph->ctx);
    }
    TRY(gather_blocks(&growth, root));
    TRY(index_blocks(&growth));
    if (root != NO_NODE)
        TRY(new_block(&trace->root, &growth, root));
    else
        NEED(trace->root = NEW(trace->ctx, Limb));
    trace->root->kind = root == NO_NODE ? LIMB_INPUTS : trace->root->kind;
    trace->root->sheet = sheet;
    trace->root->range = range_of(address);
    TRY(LIST_ADD(trace->ctx, &growth.queue, trace->root));
    for (size_t at = 0; at < growth.queue.count; at++) {
        Limb *limb = growth.queue.items[at];
        if (!trace->is_to_inputs)
            TRY(follow(&growth, limb, limb->sheet, limb->range, NULL));
        for (size_t read = 0; trace->is_to_inputs && read < limb->reads.count; read++)
            TRY(follow(&growth, limb, limb->reads.items[read].sheet, limb->reads.items[read].range, NULL));
        TRY(context_check(trace->ctx));
    }
    return 0;
}
