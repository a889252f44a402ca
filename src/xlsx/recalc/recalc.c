/* The steps of a recalculation: what is stale, whether the file bears the evaluator out, the new values. */
#include "xlsx/edit/edit.h"
#include "xlsx/links/links.h"
#include "xlsx/recalc/model.h"

/* No new value may come from the day that the file was saved: if any of the entries is downstream of TODAY or NOW, all
 * that is joins them. */
static int follow_the_clock(EntryList *entries, Model *model) {
    Graph *graph = model->graph;
    NodeNumbers clocks = {0};
    bool is_read = false;
    for (uint32_t index = 0; index < graph->nodes.count; index++) {
        const Tree *tree = graph->nodes.items[index].tree;
        if (tree && tree->traits & VOLATILE && tree_calls(tree, "NOW TODAY"))
            TRY(LIST_ADD(model->ctx, &clocks, index));
    }
    if (!clocks.count)
        return 0;
    TRY(graph_reset(graph));
    EACH (index, &clocks)
        TRY(graph_mark(graph, *index, NO_NODE));
    TRY(graph_mark_readers_of_anything(graph, NO_NODE));
    TRY(graph_spread_with_spills(graph));
    EACH (index, entries)
        is_read |= model_node(model, *index)->is_marked;
    if (!is_read)
        return 0;
    EACH (index, entries)
        model_node(model, *index)->is_marked = true;
    entries->count = 0;
    for (uint32_t index = 0; index < model_entry_count(model); index++)
        if (model_node(model, index)->is_marked)
            TRY(LIST_ADD(model->ctx, entries, index));
    return 0;
}

/* What an earlier operation of the batch had calculated is yet to be judged and reported. */
static int mark_calculated(Model *model) {
    Graph *graph = model->graph;
    for (uint32_t sheet = 0; sheet < graph->name_sheet; sheet++)
        EACH (range, &model->book->sheets.items[sheet]->edited)
            TRY(graph_mark_writers(graph, sheet, *range));
    return 0;
}

/* Afterwards a node `is_outdated` if its stored value cannot stand, whether or not it gets a new one. */
static int choose_entries(EntryList *out, Model *model) {
    Graph *graph = model->graph;
    bool has_placeholders = workbook_has_placeholders(model->book), is_any = false;
    if (model->book->was_calculated && model->job->result)
        TRY(mark_calculated(model));
    TRY(graph_mark_outdated(graph));
    for (uint32_t index = 0; index < model_entry_count(model); index++) {
        Node *node = model_node(model, index);
        is_any |= node->is_marked || node->lacks_value;
        node->is_outdated = node->is_marked || has_placeholders;
        if (node->lacks_value && !node->is_marked)
            TRY(model_mark(model, index, NO_NODE));
    }
    bool is_whole = model->job->is_whole || (is_any && (has_placeholders || recalculation_defers(model->job)));
    if (graph->pending.count && !is_whole) {
        TRY(graph_mark_readers_of_anything(graph, NO_NODE));
        TRY(graph_spread_with_spills(graph));
    }
    graph->pending.count = 0;
    if (!is_whole && !model->job->is_for_reading)
        TRY(model_mark_through_pivots(model, NULL));
    for (uint32_t index = 0; index < model_entry_count(model); index++)
        if (is_whole || model_node(model, index)->is_marked)
            TRY(LIST_ADD(model->ctx, out, index));
    return is_whole || !out->count ? 0 : follow_the_clock(out, model);
}

/* An array with no value could have spilled into cells that others have now read as empty. */
static int follow_unresolved_arrays(Model *model, EntryList *entries) {
    Graph *graph = model->graph;
    bool is_any = false;
    EACH (index, entries) {
        const Entry *entry = calc_entry(model->calc, *index);
        if (entry->kind != ENTRY_DYNAMIC || entry->standing != STANDING_UNRESOLVED ||
            !model_node(model, *index)->is_outdated)
            continue;
        if (!is_any)
            TRY(graph_reset(graph));
        is_any = true;
        TRY(graph_mark_possible_spill(graph, graph->name_count + *index, *index));
    }
    if (!is_any)
        return 0;
    TRY(graph_spread_with_spills(graph));
    EACH (index, entries) {
        const Node *node = model_node(model, *index);
        if (node->is_marked && calc_entry(model->calc, *index)->standing != STANDING_UNRESOLVED)
            calc_abandon(model->calc, *index, calc_entry(model->calc, node->cause)->cause);
    }
    return 0;
}

/* A read never waits for the whole of a workbook from LibreOffice. */
bool recalculation_defers(const Recalculation *job) {
    return job->calculator->takes_all && !job->is_for_reading;
}

/* Writes no value if a refresh changes formulas on the way. */
static int calculate_once(Workbook *book, const Recalculation *job) {
    SCRATCH(memory, book->ctx);
    Model *model;
    EntryList entries = {0};
    DoubtList doubts = {0};
    TRY(model_open(&model, &memory, book, job));
    TRY(choose_entries(&entries, model));
    if (!entries.count && !job->is_whole && !model->pivots.count)
        return 0;
    if (entries.count && job->result && !workbook_has_placeholders(book) && !recalculation_defers(job))
        TRY(model_judge(&doubts, model, &entries));
    EACH (index, &entries)
        TRY(calc_outdate(model->calc, *index));
    TRY(calc_run(model->calc));
    if (!job->is_for_reading)
        TRY(model_refresh_pivots(model));
    if (book->has_moved_pivot_readers)
        return 0;
    /* A spill can reach formulas that nothing else had outdated. */
    entries.count = 0;
    for (uint32_t index = 0; index < model_entry_count(model); index++)
        if (calc_entry(model->calc, index)->was_outdated)
            TRY(LIST_ADD(&memory, &entries, index));
    if (!entries.count && !job->is_whole)
        return 0;
    TRY(follow_unresolved_arrays(model, &entries));
    if (recalculation_defers(job) && entries.count)
        TRY(model_defer_to_libreoffice(&doubts, model));
    return model_write(model, &entries, &doubts);
}

int workbook_calculate(Workbook *book, const Recalculation *job) {
    enum { MOST_ATTEMPTS = 8 };
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        book->has_moved_pivot_readers = false;
        TRY(calculate_once(book, job));
        if (!book->has_moved_pivot_readers)
            return 0;
    }
    return FAIL(book->ctx, QUIRE_REFUSED, "Change the formulas in its source that read it.",
                "a pivot table changes its size with each refresh");
}

bool workbook_awaits_calculation(const Workbook *book) {
    return book->package->calculator && workbook_has_placeholders(book);
}

int workbook_calculate_for_reading(Workbook *book, bool is_whole) {
    const Calculator *calculator = book->package->calculator;
    if (!calculator)
        return 0;
    TRY(workbook_calculate(book,
                           &(Recalculation){calculator, .is_whole = is_whole, .is_for_reading = true, .original = -1}));
    TRY(workbook_refresh_caches(book));
    return workbook_save(book);
}

int workbook_calculate_on_opening(Workbook *book) {
    return workbook_awaits_calculation(book) ? workbook_calculate_for_reading(book, true) : 0;
}

int workbook_catch_up(Workbook *book) {
    bool has_placeholders = workbook_has_placeholders(book);
    TRY(workbook_settle_formulas(book, true));
    TRY(workbook_update_due_links(book));
    if (!book->calculator || book->has_waiting_formulas)
        return workbook_drop_stale_values(&(bool){false}, book);
    if (!has_placeholders && !workbook_may_be_outdated(book))
        return 0;
    return workbook_calculate(book, &(Recalculation){book->calculator, .is_whole = has_placeholders, .original = -1});
}
