#include "xlsx/what_if/trials.h"

int trials_open(Trials *trials, Context *ctx, Workbook *book, const Calculator *calculator) {
    *trials = (Trials){0};
    return model_open_settled(&trials->model, ctx, book, calculator);
}

int trials_input(TrialInput **out, Trials *trials, const Sheet *sheet, Address address) {
    Model *model = trials->model;
    TrialInput input = {(uint32_t)sheet_index(sheet), address, .usual = EMPTY};
    const uint32_t facts[] = {input.sheet, address.row, address.column};
    Slice key = {(const char *)facts, sizeof facts};
    size_t *place = map_find(&trials->places, key);
    if (!place) {
        NEED(place = NEW(model->ctx, size_t));
        *place = trials->inputs.count;
        TRY(calc_get(&input.usual, model->calc, input.sheet, address));
        input.entry = (Entry *)calc_entry_at(model->calc, input.sheet, address);
        if (input.entry) {
            trials->needs_edits |= !input.entry->tree || input.entry->kind != ENTRY_PLAIN;
            input.tree = input.entry->tree;
            TRY(tree_parse(&input.constant, model->ctx, slice_of("0"), address));
        }
        EACH (pivot, &sheet->pivots)
            trials->needs_edits |= range_contains(pivot_whole_range(*pivot), address);
        EACH (table, &sheet->tables)
            trials->needs_edits |=
                range_contains((*table)->range, address) && !range_contains(table_body(*table), address);
        TRY(LIST_ADD(model->ctx, &trials->inputs, input));
        TRY(map_store(model->ctx, &trials->places, slice_keep(model->ctx, key), place));
    }
    *out = &trials->inputs.items[*place];
    return 0;
}

static int mark_downstream(Trials *trials) {
    Model *model = trials->model;
    Graph *graph = model->graph;
    Reference *cells = NEW_ARRAY(model->ctx, Reference, trials->inputs.count + 1);
    NEED(cells);
    TRY(graph_reset(graph));
    for (size_t at = 0; at < trials->inputs.count; at++) {
        const TrialInput *input = &trials->inputs.items[at];
        cells[at] = (Reference){input->sheet, input->sheet, range_of(input->address), &cells[at + 1]};
        TRY(graph_mark_readers(graph, input->sheet, range_of(input->address), NO_NODE));
        if (input->tree)
            TRY(model_mark(model, (uint32_t)(input->entry - calc_entry(model->calc, 0)), NO_NODE));
        trials->needs_edits |= model->source.rounds_as_shown;
    }
    /* An input may stand in the way of a spill. */
    for (uint32_t index = 0; index < model_entry_count(model); index++) {
        const Node *node = model_node(model, index);
        for (size_t at = 0; node->is_dynamic && node->is_error && at < trials->inputs.count; at++)
            if (trials->inputs.items[at].sheet == node->sheet)
                TRY(model_mark(model, index, NO_NODE));
    }
    TRY(graph_mark_readers_of_anything(graph, NO_NODE));
    TRY(graph_spread_with_spills(graph));
    return model_mark_through_pivots(model, cells);
}

static int mark_read(Trials *trials, uint32_t sheet, Range range) {
    Graph *graph = trials->model->graph;
    trials->needs_edits |= sheet < graph->name_sheet && model_reaches_pivot(trials->model, sheet, range);
    return graph_mark_writers(graph, sheet, range);
}

/* Marks what the outputs need. A spill may come to fill any cell, and INDIRECT may read any. */
static int mark_upstream(bool *is_all, Trials *trials, const Watches *outputs, const bool *is_downstream) {
    Model *model = trials->model;
    Graph *graph = model->graph;
    TRY(graph_reset(graph));
    EACH (output, outputs) {
        if (output->sheet)
            TRY(mark_read(trials, (uint32_t)sheet_index(output->sheet), range_of(output->address)));
        for (uint32_t index = 0; !output->sheet && index < graph->name_count; index++)
            if (graph->nodes.items[index].name == output->name)
                TRY(graph_mark(graph, index, NO_NODE));
    }
    for (uint32_t index = 0; index < graph->nodes.count; index++)
        if (is_downstream[index] && graph->nodes.items[index].is_dynamic)
            TRY(graph_mark(graph, index, NO_NODE));
    while (graph->pending.count) {
        const Node *node = &graph->nodes.items[graph->pending.items[--graph->pending.count]];
        *is_all |= node->reads_anything;
        for (uint32_t at = 0; at < node->edge_count; at++)
            TRY(mark_read(trials, node_edges(graph, node)[at].sheet, node_edges(graph, node)[at].range));
    }
    for (uint32_t sheet = 0; *is_all && sheet < graph->name_sheet; sheet++)
        trials->needs_edits |= model_reaches_pivot(model, sheet, WHOLE_SHEET);
    return 0;
}

int trials_prepare(Trials *trials, const Watches *outputs) {
    Model *model = trials->model;
    Graph *graph = model->graph;
    bool *is_downstream = NEW_ARRAY(model->ctx, bool, graph->nodes.count), is_all = false;
    NEED(is_downstream);
    TRY(mark_downstream(trials));
    for (uint32_t index = 0; index < graph->nodes.count; index++)
        is_downstream[index] = graph->nodes.items[index].is_marked;
    TRY(mark_upstream(&is_all, trials, outputs, is_downstream));
    for (uint32_t index = 0; index < model_entry_count(model); index++)
        if (is_downstream[graph->name_count + index] && (is_all || model_node(model, index)->is_marked))
            TRY(LIST_ADD(model->ctx, &trials->affected, index));
    trials->is_connected = trials->affected.count || trials->needs_edits;
    if (!model->source.iterations)
        return 0;
    NEED(trials->starts = NEW_ARRAY(model->ctx, Datum, trials->affected.count));
    for (size_t at = 0; at < trials->affected.count; at++) {
        const Entry *entry = calc_entry(model->calc, trials->affected.items[at]);
        TRY(calc_get(&trials->starts[at], model->calc, entry->sheet, entry->range.first));
    }
    return 0;
}

int trials_set(Trials *trials, const TrialInput *input, Datum value) {
    if (!input->entry)
        return calc_put(trials->model->calc, input->sheet, input->address, value);
    input->constant->root->constant = value;
    input->entry->tree = input->constant;
    return 0;
}

int trials_restore(Trials *trials, const TrialInput *input) {
    if (!input->entry)
        return trials_set(trials, input, input->usual);
    input->entry->tree = input->tree;
    return 0;
}

int trials_run(Trials *trials) {
    Calc *calc = trials->model->calc;
    /* Each trial's loops start from the stored values, since an error would stay in them for good. */
    for (size_t at = 0; trials->starts && at < trials->affected.count; at++) {
        const Entry *entry = calc_entry(calc, trials->affected.items[at]);
        TRY(calc_put(calc, entry->sheet, entry->range.first, trials->starts[at]));
    }
    bool learns_order = !trials->is_ordered && !trials->starts;
    trials->is_ordered = true;
    TRY(calc_run_again(calc, &trials->affected, learns_order));
    return context_check(trials->model->ctx);
}

int trials_read(Datum *out, const char **reason, Trials *trials, const Watched *output) {
    Model *model = trials->model;
    if (!output->sheet) {
        *reason = "the name has no value";
        return model_name_value(out, model, output->name);
    }
    uint32_t sheet = (uint32_t)sheet_index(output->sheet);
    TRY(calc_get(out, model->calc, sheet, output->address));
    const Entry *entry = calc_entry_at(model->calc, sheet, output->address);
    if (entry && entry->standing != STANDING_SETTLED) {
        *out = MISSING;
        *reason = entry->cause ? entry->cause->reason : "it has no value";
    }
    return 0;
}
