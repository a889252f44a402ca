/* Writes the tree of a trace, a line or an object for each block. */
#include "xlsx/read/trace.h"

#include "base/number.h"
#include "xlsx/value.h"

/* Of a block with more values, the first few and the last are shown. */
enum { MOST_VALUES = 6, FIRST_VALUES = 3, LONGEST_VALUE = 60, DEEPEST_INDENT = 24 };

typedef struct Sample {
    Context *ctx;
    const Trace *trace;
    const Limb *limb;
    Cell cells[MOST_VALUES]; /* The last of them is always the latest. */
    size_t count;
} Sample;

static int sample_row(void *payload, Row *row) {
    Sample *sample = payload;
    const Limb *limb = sample->limb;
    const Cell *latest = NULL;
    EACH (cell, &row->cells) {
        Address address = {row->number, cell->column};
        if (!cell_has_content(cell) || !range_contains(limb->range, address) ||
            (limb->kind == LIMB_INPUTS && graph_node_at(sample->trace->graph, limb->sheet, address) != NO_NODE))
            continue;
        if (sample->count < MOST_VALUES)
            TRY(cell_copy(&sample->cells[sample->count], sample->ctx, cell));
        latest = sample->count++ < MOST_VALUES ? NULL : cell;
    }
    return latest ? cell_copy(&sample->cells[MOST_VALUES - 1], sample->ctx, latest) : 0;
}

/* A line of text has ten digits of a number, and JSON all. */
static int add_value(Json *parent, const char *key, Context *ctx, Workbook *book, const Cell *cell, bool is_exact) {
    BUFFER(text, ctx);
    Value value;
    double number;
    TRY(value_of_cell(&value, ctx, book, cell));
    if (!is_exact && value.kind == VALUE_NUMBER && number_parse(&number, slice_trim(value.text)))
        buffer_format(&text, "%.10g", number);
    else if (!is_exact && value.kind == VALUE_TEXT)
        json_write_string(&text, slice_of(text_brief(ctx, slice_copy(ctx, value.text), LONGEST_VALUE)));
    else if (!is_exact)
        buffer_append(&text, value.kind ? value.text : slice_of("(no value)"));
    else
        value_add_json(&text, value, (Slice){0});
    json_add(parent, key, json_new_raw(ctx, buffer_keep(&text, ctx)));
    return 0;
}

static int describe_values(Json *entry, Context *ctx, const Trace *trace, const Limb *limb, bool is_exact) {
    Workbook *book = trace->graph->book;
    Sample sample = {.ctx = ctx, .trace = trace, .limb = limb};
    TRY(grid_visit(book->sheets.items[limb->sheet]->grid, limb->range.first.row, limb->range.last.row, false,
                   sample_row, &sample));
    json_add_flag(ctx, entry, "empty", !sample.count);
    if (sample.count && range_is_cell(limb->range))
        return add_value(entry, "value", ctx, book, sample.cells, is_exact);
    for (size_t at = 0; at < (sample.count > MOST_VALUES ? FIRST_VALUES : sample.count); at++)
        TRY(add_value(json_array_at(ctx, entry, "values"), NULL, ctx, book, &sample.cells[at], is_exact));
    if (sample.count <= MOST_VALUES)
        return 0;
    json_add_count(ctx, entry, "count", sample.count);
    return add_value(entry, "last", ctx, book, &sample.cells[MOST_VALUES - 1], is_exact);
}

static int describe(Json *entry, Context *ctx, const Trace *trace, const Limb *limb, bool is_exact) {
    Graph *graph = trace->graph;
    const char *rows, *columns;
    json_add_count(ctx, entry, "depth", limb->depth);
    if (limb->kind != LIMB_NAME)
        json_add_string(ctx, entry, range_is_cell(limb->range) ? "cell" : "range",
                        graph_place(ctx, graph, limb->sheet, limb->range));
    json_add_string(ctx, entry, limb->kind == LIMB_PIVOT ? "pivot_table" : "name", limb->name);
    if (limb->kind != LIMB_NAME && (limb->kind != LIMB_PIVOT || range_is_cell(limb->range))) {
        TRY(sheet_labels(&rows, &columns, ctx, graph->book->sheets.items[limb->sheet], limb->range));
        json_add_string(ctx, entry, "row", rows);
        json_add_string(ctx, entry, "column", columns);
        TRY(describe_values(entry, ctx, trace, limb, is_exact));
    }
    if (limb->kind == LIMB_FORMULAS || limb->kind == LIMB_NAME)
        TRY(dependencies_describe_formula(entry, ctx, graph, limb->node));
    json_add_flag(ctx, entry, "may_read_any_cell", limb->is_unknown);
    json_add_flag(ctx, entry, "more", limb->has_more);
    return 0;
}

static void add_if_any(Buffer *out, const Json *entry, const char *key, const char *before, const char *after) {
    const Json *member = json_get(entry, key);
    if (member)
        buffer_format(out, "%s%s%s", before, text_or(member->valuestring, ""), after);
}

/* The sheet is named where it is not that of the line above in the tree. */
static void write_line(Buffer *out, const Json *entry, const Limb *limb, const Limb *parent) {
    const char *place = json_string(entry, "cell", json_string(entry, "range", NULL));
    buffer_repeat(out, ' ', 2 * (size_t)MIN(limb->depth, DEEPEST_INDENT));
    if (limb->depth > DEEPEST_INDENT)
        buffer_format(out, "(%u) ", limb->depth);
    if (place)
        buffer_add(out, parent && parent->sheet == limb->sheet ? text_after_last(place, '!') : place);
    add_if_any(out, entry, "name", place ? " {" : "{", "}");
    add_if_any(out, entry, "pivot_table", " pivot table ", "");
    add_if_any(out, entry, "row", " ", "");
    add_if_any(out, entry, "column", " [", "]");
    add_if_any(out, entry, "empty", ": empty", "");
    add_if_any(out, entry, "value", ": ", "");
    EACH_JSON (value, json_get(entry, "values"))
        buffer_format(out, "%s%s", value == json_first(json_get(entry, "values")) ? ": " : ", ", value->valuestring);
    add_if_any(out, entry, "last", " … ", "");
    if (json_get(entry, "count"))
        buffer_format(out, " (%" PRId64 " cells)", json_integer(entry, "count", 0));
    add_if_any(out, entry, "formula", "  =", "");
    add_if_any(out, entry, "may_read_any_cell", "  (may read other cells)", "");
    add_if_any(out, entry, "more", "  (goes on)", "");
    buffer_put(out, '\n');
}

typedef struct Visit {
    const Limb *limb, *parent;
} Visit;

static int write_tree(const Trace *trace, View *view) {
    SCRATCH(scratch, trace->ctx);
    LIST(Visit) waiting = {0};
    TRY(LIST_ADD(trace->ctx, &waiting, (Visit){trace->root, NULL}));
    while (waiting.count) {
        Visit visit = waiting.items[--waiting.count];
        context_reset(&scratch);
        Json *entry = json_new_object(&scratch);
        TRY(describe(entry, &scratch, trace, visit.limb, view->is_json));
        if (!view->is_json)
            write_line(&view->text, entry, visit.limb, visit.parent);
        TRY(view->is_json ? view_value(view, NULL, entry) : view_flush(view));
        for (size_t at = visit.limb->children.count; at-- > 0;)
            TRY(LIST_ADD(trace->ctx, &waiting, (Visit){visit.limb->children.items[at], visit.limb}));
    }
    return 0;
}

int workbook_read_trace(const Reading *reading, Workbook *book, Sheet *sheet, Address address) {
    Context *ctx = reading->ctx;
    View *view = reading->view;
    Trace trace = {.ctx = ctx, .depth = (uint32_t)json_integer(reading->arguments, "depth", INT32_MAX)};
    uint32_t home = (uint32_t)sheet_index(sheet);
    TRY(model_open_settled(&trace.model, ctx, book, NULL));
    trace.graph = trace.model->graph;
    bool is_worked_out = calc_entry_at(trace.model->calc, home, address);
    EACH (pivot, &sheet->pivots)
        is_worked_out |= range_contains((*pivot)->range, address);
    const char *toward = json_string(reading->arguments, "toward", is_worked_out ? "inputs" : "dependants");
    trace.is_to_inputs = text_equal(toward, "inputs");
    TRY(trace_grow(&trace, home, address));
    Json *head = json_new_object(ctx);
    json_add_string(ctx, head, "toward", toward);
    json_add_count(ctx, head, "formulas", trace.formulas);
    if (trace.unknown)
        json_add_count(ctx, head, "indirect_formulas", trace.unknown);
    if (view->is_json) {
        TRY(view_members(view, head));
        TRY(view_open_array(view, "tree"));
        TRY(write_tree(&trace, view));
        view_close(view);
        return 0;
    }
    buffer_format(&view->text,
                  "Toward the %s, through %zu other formula(s). A range shows its first cell's formula, and each is "
                  "shown once.\n",
                  toward, trace.formulas);
    if (trace.unknown)
        buffer_format(&view->text, "%zu more may read it, by references that cannot be followed.\n", trace.unknown);
    return write_tree(&trace, view);
}
