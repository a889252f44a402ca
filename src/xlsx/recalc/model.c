/* Opens a model, and answers what the evaluator asks of the workbook. */
#include "xlsx/recalc/model.h"

#include "base/number.h"
#include "xlsx/escapes.h"
#include "xlsx/formula/spelling.h"

enum { USUAL_ITERATIONS = 100, MOST_ITERATIONS = 32767, USUAL_WIDTH = 8 };

static int bind(void *self, Context *ctx, Tree *tree, uint32_t sheet) {
    Model *model = self;
    return binder_bind(&model->graph->binder, ctx, tree, model->book->sheets.items[sheet]);
}

/* The file does not say why a row is hidden. While a filter is on, Excel counts all hidden rows of the sheet as its. */
static bool is_filtering(const Sheet *sheet) {
    EACH (table, &sheet->tables)
        if (xml_at((*table)->root, "x:autoFilter/x:filterColumn"))
            return true;
    return xml_at(sheet->grid->frame, "x:autoFilter/x:filterColumn") ||
           xml_boolean(xml_child(sheet->grid->frame, "x:sheetPr"), "filterMode", false);
}

static RowState row_state(void *self, uint32_t index, uint32_t row) {
    const Model *model = self;
    const uint8_t *hidden = index < model->book->sheets.count ? model->sheets[index].hidden_rows : NULL;
    if (!hidden || !(hidden[row / 8] >> row % 8 & 1))
        return ROW_SHOWN;
    return is_filtering(model->book->sheets.items[index]) ? ROW_FILTERED : ROW_HIDDEN;
}

static int is_obstructed(bool *out, void *self, uint32_t index, Range range) {
    Model *model = self;
    const Sheet *sheet = model->book->sheets.items[index];
    SheetModel *known = &model->sheets[index];
    if (!known->knows_obstacles) {
        Range merge;
        EACH (table, &sheet->tables)
            TRY(LIST_ADD(model->ctx, &known->obstacles.entries, (IndexEntry){(*table)->range, 0}));
        EACH (pivot, &sheet->pivots)
            TRY(LIST_ADD(model->ctx, &known->obstacles.entries, (IndexEntry){(*pivot)->range, 0}));
        EACH_CHILD (node, xml_child(sheet->grid->frame, "x:mergeCells"))
            if (range_parse(&merge, slice_of(xml_get(node, "ref"))))
                TRY(LIST_ADD(model->ctx, &known->obstacles.entries, (IndexEntry){merge, 0}));
        range_index_fill(&known->obstacles, model->ctx);
        known->knows_obstacles = true;
    }
    *out = range_index_find(&known->obstacles, range);
    return 0;
}

/* In characters, less the padding that the file counts in. */
static double column_width(const Grid *grid, uint32_t column) {
    const double padding = 5.0 / 7;
    double width;
    EACH_NAMED (node, xml_child(grid->frame, "x:cols"), "x:col")
        if (xml_integer(node, "min", 0) <= column && column <= xml_integer(node, "max", 0) &&
            number_parse(&width, slice_of(xml_get(node, "width"))))
            return xml_boolean(node, "hidden", false) ? 0 : width - padding;
    return frame_usual_width(grid->frame) - padding;
}

static Slice typed_formula(Context *ctx, const Entry *entry, const Cell *cell, Address address) {
    BUFFER(stored, ctx);
    BUFFER(typed, ctx);
    if (entry->tree)
        tree_add_at(&stored, entry->tree, entry->range.first);
    else if (cell)
        buffer_append(&stored, shared_formulas_expand(&(SharedFormulas){0}, ctx, cell, address.row));
    bool has_braces = entry->kind == ENTRY_ARRAY || entry->kind == ENTRY_TABLE;
    buffer_add(&typed, has_braces ? "{=" : "=");
    formula_add_typed(&typed, escapes_decode(ctx, buffer_slice(&stored)));
    buffer_add(&typed, has_braces ? "}" : "");
    return slice_keep(ctx, buffer_slice(&typed));
}

static int describe(CellFacts *out, void *self, Context *ctx, uint32_t index, Address address, const Entry *entry) {
    Model *model = self;
    Workbook *book = model->book;
    Grid *grid = index < book->sheets.count ? book->sheets.items[index]->grid : NULL;
    Row *row = NULL;
    if (grid) {
        TRY(grid_trim(grid));
        TRY(grid_find_row(&row, grid, address.row));
    }
    const Cell *cell = row ? row_find(row, address.column) : NULL;
    uint32_t style = cell ? cell->style : 0;
    if (!cell && grid)
        style = grid_inherited_style(grid, row, address.column);
    *out = (CellFacts){.width = grid ? column_width(grid, address.column) : USUAL_WIDTH};
    TRY(workbook_number_format(&out->format, book, style));
    const XmlNode *look = style < book->cell_styles.count ? book->cell_styles.items[style] : NULL;
    out->alignment = xml_get(xml_child(look, "x:alignment"), "horizontal");
    out->is_locked = xml_boolean(xml_child(look, "x:protection"), "locked", true);
    if (entry)
        out->formula = typed_formula(ctx, entry, cell, address);
    return 0;
}

static int what_if(WhatIf *out, void *self, Context *ctx, uint32_t entry) {
    Model *model = self;
    Graph *graph = model->graph;
    const Node *table = model_node(model, entry);
    Cell *cell;
    TRY(grid_find_cell(&cell, model->book->sheets.items[table->sheet]->grid, table->range.first));
    *out = (WhatIf){0};
    Slice attributes = cell && cell->formula ? cell->formula->attributes : slice_of("");
    bool has_two = attributes_flag(attributes, "dt2D"), is_by_row = has_two || attributes_flag(attributes, "dtr");
    Address first, second = {0};
    if (attributes_flag(attributes, "del1") || attributes_flag(attributes, "del2") ||
        !address_parse(&first, attributes_get(attributes, "r1")) ||
        (has_two && !address_parse(&second, attributes_get(attributes, "r2"))))
        return 0;
    out->row_input = is_by_row ? first : second;
    out->column_input = is_by_row ? second : first;
    TRY(graph_reset(graph));
    /* Data tables keep their values while another is tried, and so do the input cells' own formulas. */
    EACH (node, &graph->nodes)
        node->is_marked = node->kind == FORMULA_DATA_TABLE;
    TRY(graph_mark_readers(graph, table->sheet, range_of(first), NO_NODE));
    TRY(graph_mark_readers(graph, table->sheet, range_of(second), NO_NODE));
    TRY(graph_mark_readers_of_anything(graph, NO_NODE));
    TRY(graph_spread_with_spills(graph));
    for (uint32_t index = 0; index < model_entry_count(model); index++)
        if (model_node(model, index)->is_marked && model_node(model, index)->tree)
            TRY(LIST_ADD(ctx, &out->affected, index));
    return 0;
}

static int find_loops(void *self) {
    Model *model = self;
    uint32_t names = model->graph->name_count;
    CycleList cycles;
    TRY(graph_cycles(&cycles, model->graph));
    EACH (cycle, &cycles)
        EACH (node, cycle)
            if (*node >= names)
                calc_entry(model->calc, *node - names)->is_in_loop = true;
    return 0;
}

/* The graph knows each array by the range that the file gives it, which may have grown since. */
static int outdate_readers(void *self, const Reference *cells) {
    Model *model = self;
    Graph *graph = model->graph;
    TRY(graph_reset(graph));
    for (; cells; cells = cells->next)
        TRY(graph_mark_readers(graph, cells->sheet, cells->range, NO_NODE));
    TRY(graph_mark_readers_of_anything(graph, NO_NODE));
    while (graph->pending.count) {
        uint32_t index = graph->pending.items[--graph->pending.count];
        const Node *node = &graph->nodes.items[index];
        Range range = node->name ? node->range : calc_entry(model->calc, index - graph->name_count)->range;
        TRY(graph_mark_readers(graph, node->sheet, range_union(range, node->range), NO_NODE));
        if (!node->name)
            TRY(calc_outdate(model->calc, index - graph->name_count));
    }
    return 0;
}

static int describe_source(Model *model) {
    Workbook *book = model->book;
    const XmlNode *settings = xml_child(book->root, "x:calcPr");
    int64_t iterations = xml_integer(settings, "iterateCount", USUAL_ITERATIONS);
    Source *source = &model->source;
    *source = (Source){.self = model,
                       .date1904 = book->date1904,
                       .rounds_as_shown = !xml_boolean(settings, "fullPrecision", true),
                       .iterations = workbook_iterates(book) ? (uint32_t)MIN(MAX(iterations, 1), MOST_ITERATIONS) : 0,
                       .goes_on_past_limits = model->job->is_for_reading,
                       .file_name = model->job->calculator->file_name,
                       .sheet_count = book->sheets.count +
                                      (xml_child(book->root, "x:externalReferences") ? MOST_LINKED_SHEETS : 0),
                       .load = model_load,
                       .is_known_empty = model_is_known_empty,
                       .bind = bind,
                       .row_state = row_state,
                       .is_obstructed = is_obstructed,
                       .describe = describe,
                       .find_in_pivot = model_find_in_pivot,
                       .what_if = what_if,
                       .find_loops = find_loops,
                       .outdate_readers = outdate_readers,
                       .ask = model_ask};
    if (!number_parse(&source->tolerance, slice_of(xml_get(settings, "iterateDelta"))))
        source->tolerance = 0.001;
    EACH (sheet, &book->sheets)
        TRY(LIST_ADD(model->ctx, &source->sheet_names, (*sheet)->name));
    return 0;
}

static int hear_row(void *self, uint32_t sheet, const Row *row) {
    return model_load_row(self, sheet, row);
}

static EntryKind entry_kind(const Node *node) {
    if (node->kind == FORMULA_DATA_TABLE)
        return ENTRY_TABLE;
    if (node->kind != FORMULA_ARRAY)
        return ENTRY_PLAIN;
    return node->is_dynamic ? ENTRY_DYNAMIC : ENTRY_ARRAY;
}

int model_open(Model **out, Context *ctx, Workbook *book, const Recalculation *job) {
    Model *model = *out = NEW(ctx, Model);
    NEED(model);
    *model = (Model){.ctx = ctx, .book = book, .job = job};
    NEED(model->sheets = NEW_ARRAY(ctx, SheetModel, book->sheets.count));
    TRY(describe_source(model));
    TRY(calc_open(&model->calc, ctx, &model->source));
    TRY(graph_build(&model->graph, ctx, book, &(RowListener){model, hear_row}));
    for (size_t index = 0; index < book->sheets.count; index++)
        if (book->sheets.items[index]->has_cells)
            TRY(grid_rows_without_formulas(&model->sheets[index].unloaded, ctx, book->sheets.items[index]->grid));
    TRY(calc_expect(model->calc, model_entry_count(model)));
    for (uint32_t index = 0; index < model_entry_count(model); index++) {
        const Node *node = model_node(model, index);
        TRY(calc_add(model->calc, (Entry){node->tree, node->sheet, node->range, .kind = (uint8_t)entry_kind(node)}));
    }
    return model_open_pivots(model);
}
