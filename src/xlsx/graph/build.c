/* Reads every formula of a workbook into a graph. */
#include "xlsx/formula/functions.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/graph/graph.h"

typedef struct Builder {
    Graph *graph;
    Context *scratch;
    Sheet *home;
    uint32_t home_index;
    bool with_formulas;
    SharedFormulas shared;
    Map rows_of_names; /* From the address of an x:definedName to its node. */
} Builder;

static int add_edge(Builder *builder, Node *node, size_t sheet, Range range, bool is_weak) {
    Graph *graph = builder->graph;
    node->edge_count++;
    return LIST_ADD(graph->ctx, &graph->edges, (Edge){(uint32_t)sheet, range, is_weak, NO_NODE});
}

static int add_reference(Builder *builder, Node *node, const Token *token, bool is_weak) {
    const Workbook *book = builder->graph->book;
    Range range = area_range(token->area);
    const Area *area = &token->area;
    /* In a name, a part with no $ follows the cell that uses the name. */
    if (node->name && area->first.row && (!area->first.fixed_row || !area->last.fixed_row))
        range.first.row = 1, range.last.row = LAST_ROW, is_weak = true;
    if (node->name && area->first.column && (!area->first.fixed_column || !area->last.fixed_column))
        range.first.column = 1, range.last.column = LAST_COLUMN, is_weak = true;
    size_t first, last;
    if (token_sheet_span(&first, &last, builder->scratch, book, token)) {
        for (; first <= last; first++)
            TRY(add_edge(builder, node, first, range, is_weak));
        return 0;
    }
    const Sheet *sheet = token_sheet(builder->scratch, book, builder->home, token);
    node->reads_anything |= node->name && !token->sheet.size && !token->book.size;
    return !sheet ? 0
                  : add_edge(builder, node, sheet == builder->home ? builder->home_index : sheet_index(sheet), range,
                             is_weak);
}

static int add_named(Builder *builder, Node *node, const Token *token, bool is_weak) {
    Graph *graph = builder->graph;
    Workbook *book = graph->book;
    TableReference reference;
    Range range;
    if ((token->book.size && !slice_is(token->book, "[0]")) || !table_reference_parse(&reference, token->body))
        return 0;
    const XmlNode *name =
        token->kind == TOKEN_TABLE
            ? NULL
            : workbook_find_name(book, token_sheet(builder->scratch, book, builder->home, token), token->body);
    const Node *named = name ? map_find(&builder->rows_of_names, (Slice){(const char *)&name, sizeof name}) : NULL;
    if (named)
        return add_edge(builder, node, graph->name_sheet, named->range, is_weak);
    const Table *table = token->kind == TOKEN_FUNCTION  ? NULL
                         : reference.table.size         ? workbook_find_table(book, reference.table)
                         : builder->home && !node->name ? sheet_table_at(builder->home, node->range.first)
                                                        : NULL;
    node->is_outdated |=
        book->outdated_names.count && (!reference.this_row || !table) &&
        workbook_name_is_outdated(book, builder->scratch,
                                  table ? table_name(table) : slice_copy(builder->scratch, reference.table));
    if (!table ||
        !table_reference_range(&range, builder->scratch, table, &reference, node->name ? 0 : node->range.first.row))
        return 0;
    return add_edge(builder, node, sheet_index(table->sheet), range, is_weak || (node->name && reference.this_row));
}

/* In A1:INDEX(...) the colon reads all that lies between its sides, so each sheet's references are joined. */
static int add_spans(Builder *builder, Node *node) {
    Graph *graph = builder->graph;
    Edge span = {.sheet = NO_NODE};
    for (uint32_t index = 0; index < node->edge_count; index++) {
        Edge edge = graph->edges.items[node->first_edge + index];
        span.sheet = span.sheet == NO_NODE ? edge.sheet : span.sheet;
        node->reads_anything |= edge.sheet == graph->name_sheet || edge.sheet != span.sheet;
        span.range = range_union(span.range, edge.range);
    }
    return node->reads_anything || !node->edge_count ? 0 : add_edge(builder, node, span.sheet, span.range, true);
}

static int read_formula(Builder *builder, Node *node, Slice formula) {
    Graph *graph = builder->graph;
    node->first_edge = (uint32_t)graph->edges.count;
    node->formula = builder->with_formulas ? slice_keep(graph->ctx, formula) : (Slice){0};
    Slice function = {0}; /* The one whose first argument comes next. */
    bool has_span = false;
    for (Token token; token_next(&token, &formula);) {
        bool is_alone = slice_starts(formula, ")") || slice_starts(formula, ",");
        bool needs_only_place = is_alone && function_in(function, "ROW COLUMN ROWS COLUMNS");
        bool is_weak =
            needs_only_place || (is_alone && function_in(function, "OFFSET ISFORMULA FORMULATEXT ISREF SHEET AREAS"));
        if (token.kind == TOKEN_REFERENCE && !needs_only_place)
            TRY(add_reference(builder, node, &token, is_weak || function_in(function, "CELL")));
        else if (token.kind == TOKEN_NAME || token.kind == TOKEN_TABLE || token.kind == TOKEN_FUNCTION)
            TRY(add_named(builder, node, &token, is_weak));
        has_span |= slice_is(token.text, ":");
        if (token.kind == TOKEN_FUNCTION) {
            function = token.body;
            node->reads_anything |= function_in(function, "INDIRECT OFFSET");
            node->is_outdated |= (graph->book->visibility_changed && function_in(function, "SUBTOTAL AGGREGATE")) ||
                                 (graph->book->layout_changed && function_in(function, "SHEET SHEETS CELL"));
        } else if (token.kind == TOKEN_CLOSE || (token.kind == TOKEN_SEPARATOR && !function_in(function, "CELL"))) {
            function = (Slice){0};
        }
    }
    return has_span ? add_spans(builder, node) : 0;
}

/* SUMIF(A1:A9,x,B1) sums as many cells as it tests, whatever the size of its last argument. */
static int add_resized_sums(Builder *builder, Node *node, Slice formula) {
    if (!slice_contains(formula, "IF(") || !formula_calls(formula, "SUMIF AVERAGEIF"))
        return 0;
    Range tested = {0};
    int depth = -1, argument = 0;
    for (Token token; token_next(&token, &formula);) {
        if (token.kind == TOKEN_FUNCTION && function_in(token.body, "SUMIF AVERAGEIF"))
            depth = argument = 0, tested = (Range){0};
        depth += depth < 0 ? 0 : (token.kind == TOKEN_OPEN) - (token.kind == TOKEN_CLOSE);
        depth = !depth && token.kind == TOKEN_CLOSE ? -1 : depth;
        argument += depth == 1 && token.kind == TOKEN_SEPARATOR;
        if (depth != 1 || token.kind != TOKEN_REFERENCE)
            continue;
        Range range = area_range(token.area);
        tested = argument ? tested : range;
        if (argument != 2 || (range_height(range) >= range_height(tested) && range_width(range) >= range_width(tested)))
            continue;
        range.last = (Address){MIN(range.first.row + range_height(tested) - 1, LAST_ROW),
                               MIN(range.first.column + range_width(tested) - 1, LAST_COLUMN)};
        token.area = area_over(token.area, range);
        TRY(add_reference(builder, node, &token, true));
    }
    return 0;
}

/* A data table reads its input cells, and the row above it and the column to its left. */
static int add_data_table(Builder *builder, Node *node) {
    Range range = node->range;
    if (range.first.row > 1)
        TRY(add_edge(
            builder, node, node->sheet,
            (Range){{range.first.row - 1, MAX(range.first.column - 1, 1)}, {range.first.row - 1, range.last.column}},
            true));
    return range.first.column == 1
               ? 0
               : add_edge(builder, node, node->sheet,
                          (Range){{range.first.row, range.first.column - 1}, {range.last.row, range.first.column - 1}},
                          true);
}

static int read_row(void *payload, Row *row) {
    Builder *builder = payload;
    Graph *graph = builder->graph;
    context_reset(builder->scratch);
    TRY(shared_formulas_note(&builder->shared, graph->ctx, row));
    EACH (cell, &row->cells) {
        const Formula *formula = cell->formula;
        Address address = {row->number, cell->column};
        Slice text = shared_formulas_expand(&builder->shared, builder->scratch, cell, row->number);
        bool is_array = formula && formula->kind >= FORMULA_ARRAY && address_equal(formula->ref.first, address);
        /* Excel writes an empty formula into the other cells of some arrays. */
        if (!formula || (!text.size && formula->kind != FORMULA_SHARED))
            continue;
        Node node = {.sheet = builder->home_index,
                     .range = is_array ? formula->ref : range_of(address),
                     .is_dynamic = cell_is_dynamic(cell),
                     .lacks_value = !cell->value.data,
                     .is_error = cell->type == CELL_ERROR};
        TRY(read_formula(builder, &node, text));
        TRY(formula->kind == FORMULA_DATA_TABLE ? add_data_table(builder, &node)
                                                : add_resized_sums(builder, &node, text));
        TRY(LIST_ADD(graph->ctx, &graph->nodes, node));
    }
    return 0;
}

static int read_names(Builder *builder) {
    Graph *graph = builder->graph;
    EACH_NAME(name, graph->book)
    TRY(LIST_ADD(graph->ctx, &graph->nodes,
                 (Node){.sheet = graph->name_sheet,
                        .range = range_of((Address){(uint32_t)graph->nodes.count + 1, 1}),
                        .name = name}));
    /* The list of nodes moves as it grows, so the map points into a copy. */
    EACH (node, &graph->nodes) {
        Node *copy = NEW(graph->ctx, Node);
        NEED(copy);
        *copy = *node;
        TRY(map_store(graph->ctx, &builder->rows_of_names, (Slice){(const char *)&copy->name, sizeof copy->name},
                      copy));
    }
    EACH (node, &graph->nodes) {
        context_reset(builder->scratch);
        builder->home = name_scope(graph->book, node->name);
        builder->home_index = builder->home ? (uint32_t)sheet_index(builder->home) : 0;
        node->is_outdated = workbook_name_is_outdated(graph->book, builder->scratch, xml_get(node->name, "name"));
        TRY(read_formula(builder, node, slice_of(xml_text(node->name))));
    }
    return 0;
}

int graph_build(Graph **out, Context *ctx, Workbook *book, bool with_formulas) {
    Graph *graph = *out = NEW(ctx, Graph);
    NEED(graph);
    *graph = (Graph){.ctx = ctx, .book = book, .name_sheet = (uint32_t)book->sheets.count};
    NEED(graph->readers = NEW_ARRAY(ctx, RangeIndex, book->sheets.count + 1));
    NEED(graph->writers = NEW_ARRAY(ctx, RangeIndex, book->sheets.count + 1));
    SCRATCH(scratch, ctx);
    Builder builder = {.graph = graph, .scratch = &scratch, .with_formulas = with_formulas};
    TRY(workbook_load_tables(book));
    TRY(read_names(&builder));
    for (builder.home_index = 0; builder.home_index < book->sheets.count; builder.home_index++) {
        builder.home = book->sheets.items[builder.home_index];
        builder.shared = (SharedFormulas){0};
        if (!builder.home->has_cells)
            continue;
        TRY(sheet_grid(builder.home));
        TRY(grid_visit(builder.home->grid, 1, LAST_ROW, true, read_row, &builder));
    }
    for (uint32_t index = 0; index < graph->nodes.count; index++) {
        const Node *node = &graph->nodes.items[index];
        TRY(LIST_ADD(ctx, &graph->writers[node->sheet].entries, (IndexEntry){node->range, index}));
        for (uint32_t at = node->first_edge; at < node->first_edge + node->edge_count; at++)
            TRY(LIST_ADD(ctx, &graph->readers[graph->edges.items[at].sheet].entries,
                         (IndexEntry){graph->edges.items[at].range, at}));
        for (uint32_t at = 0; at < node->edge_count; at++)
            graph->edges.items[node->first_edge + at].node = index;
    }
    return graph_reset(graph);
}
