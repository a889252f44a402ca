/* An answer is what changed, with the outputs first, and gives each reason once. */
#include "xlsx/recalc/report.h"

enum { MOST_LISTED = 50, MOST_AFTER_EDIT = 20, MOST_IN_CIRCLE = 8, MOST_CIRCLES = 20 };
/* A larger workbook with no true values is not calculated twice for the sake of `old`. */
enum { MOST_CALCULATED_TWICE = 20000 };

static const char *const list_names[] = {"values", "errors", "unresolved", "may_differ"};

int report_open(Report *report, Model *model) {
    const Recalculation *job = model->job;
    Workbook *book = model->book;
    *report =
        (Report){model, book->ctx, job->is_after_edit ? MOST_AFTER_EDIT : MOST_LISTED,
                 .original = {model->ctx, book, job->original,
                              .calculator = model_entry_count(model) <= MOST_CALCULATED_TWICE ? job->calculator : NULL},
                 .distrusts_cells = job->is_after_edit && (book->was_calculated || book->had_placeholders)};
    if (job->lists_all)
        report->most = SIZE_MAX;
    for (Rank rank = 0; rank < RANKS; rank++)
        report->values[rank] = json_new_array(report->ctx);
    return context_check(report->ctx);
}

static Json *add_place(const Report *report, Json *list, uint32_t sheet, Address address) {
    Json *entry = json_add_object(report->ctx, list, NULL);
    json_add_string(report->ctx, entry, "sheet", report->model->book->sheets.items[sheet]->name);
    json_add_string(report->ctx, entry, "cell", address_text(report->ctx, address));
    return entry;
}

/* Adds {sheet, cell} to one of the result's lists, and gives it. Past the first few it only counts, and gives NULL. */
static Json *list_cell(Report *report, ListName list, uint32_t sheet, Address address) {
    if (++report->counts[list] > report->most)
        return NULL;
    return add_place(report, json_array_at(report->ctx, report->model->job->result, list_names[list]), sheet, address);
}

/* A pass over the corners of all references costs less than a search for each of many cells. */
static int note_read_corners(Report *report) {
    Model *model = report->model;
    const Entry *first = calc_entry(model->calc, 0);
    NEED(report->is_read = NEW_ARRAY(model->ctx, bool, model_entry_count(model)));
    EACH (edge, &model->graph->edges) {
        if (edge->node < model->graph->name_count || edge->sheet == model->graph->name_sheet)
            continue;
        Address corners[] = {edge->range.first, edge->range.last};
        for (size_t at = 0; at < (address_equal(corners[0], corners[1]) ? 1U : 2U); at++) {
            const Entry *entry = calc_entry_at(model->calc, edge->sheet, corners[at]);
            if (entry && entry->tree)
                report->is_read[entry - first] = true;
        }
    }
    return 0;
}

static int is_read(bool *out, Report *report, uint32_t index) {
    enum { FEW_SEARCHES = 256 };
    Graph *graph = report->model->graph;
    const Node *node = model_node(report->model, index);
    *out = (report->is_read && report->is_read[index]) ||
           (report->latest.sheet == node->sheet && range_overlaps(report->latest.range, node->range));
    if (*out)
        return 0;
    if (!report->searches++)
        TRY(graph_reset(graph));
    if (report->searches == FEW_SEARCHES)
        TRY(note_read_corners(report));
    const Edge *reader = graph_find_reader(graph, node);
    report->latest = reader ? *reader : report->latest;
    *out = reader;
    return 0;
}

static int find_rank(Rank *out, Report *report, uint32_t index) {
    enum { FEW_CELLS = 12 };
    const Entry *entry = calc_entry(report->model->calc, index);
    bool is_filled = (entry->tree && entry->tree->uses > FEW_CELLS) || range_height(entry->range) > FEW_CELLS,
         has_reader = true;
    *out = is_filled ? RANK_FILLED_OUTPUT : RANK_OUTPUT;
    if (!report->model->job->lists_all && report->ranked[*out] < report->most &&
        report->ranked[RANK_OUTPUT] < report->most)
        TRY(is_read(&has_reader, report, index));
    *out = has_reader ? RANK_READ : *out;
    return 0;
}

int report_value(Report *report, uint32_t index, Address address, Datum stored, Datum value, uint32_t style) {
    Model *model = report->model;
    uint32_t sheet = model_node(model, index)->sheet;
    bool is_after_edit = model->job->is_after_edit;
    Rank rank;
    if (is_after_edit && (report->distrusts_cells || !stored.kind)) {
        TRY(original_value(&stored, model->ctx, &report->original, model->book->sheets.items[sheet], address, true));
        if (value_stands(stored, value))
            return 0;
    }
    report->changed++;
    if (!stored.kind && !is_after_edit)
        return 0;
    report->counts[VALUES]++;
    TRY(find_rank(&rank, report, index));
    if (++report->ranked[rank] > report->most)
        return 0;
    Json *entry = add_place(report, report->values[rank], sheet, address);
    if (stored.kind)
        TRY(json_add_datum(model->book, entry, "old", stored, style));
    return json_add_datum(model->book, entry, "value", value, style);
}

static void list_values(Report *report) {
    size_t count = 0;
    for (Rank rank = 0; rank < RANKS; rank++) {
        for (Json *entry; count < report->most && (entry = json_first(report->values[rank])); count++) {
            json_remove(report->values[rank], entry);
            json_add(json_array_at(report->ctx, report->model->job->result, "values"), NULL, entry);
        }
    }
}

/* After an edit, the errors that it did not reach are only counted. */
static int list_errors(size_t *unlisted, Report *report) {
    Model *model = report->model;
    for (uint32_t index = 0; index < model_entry_count(model); index++) {
        const Entry *entry = calc_entry(model->calc, index);
        if (entry->standing != STANDING_SETTLED || (!entry->was_outdated && !model_node(model, index)->is_error))
            continue;
        for (Address at = entry->range.first; at.row <= entry->range.last.row; at.row++) {
            for (at.column = entry->range.first.column; at.column <= entry->range.last.column; at.column++) {
                Datum value;
                TRY(calc_get(&value, model->calc, entry->sheet, at));
                if (value.kind == DATUM_ERROR && entry->was_outdated)
                    json_add_string(report->ctx, list_cell(report, ERRORS, entry->sheet, at), "value",
                                    error_spelling(value.error));
                else
                    *unlisted += value.kind == DATUM_ERROR;
            }
        }
    }
    return 0;
}

static const char *entry_place(Context *ctx, const Model *model, uint32_t entry) {
    return graph_node_place(ctx, model->graph, model->graph->name_count + entry);
}

/* A reason that was given already is pointed to. A report in a file gives it each time. */
static int give_reason(Report *report, Map *said, Json *listed, uint32_t index, const char *reason) {
    const char *earlier = report->model->job->lists_all ? NULL : map_get(said, reason);
    json_add_string(report->ctx, listed, earlier ? "see" : "reason",
                    earlier ? earlier : text_copy(report->ctx, reason));
    return earlier ? 0 : map_put(report->model->ctx, said, reason, entry_place(report->ctx, report->model, index));
}

/* The formulas where a cause starts come before those that only read them. */
static int list_unresolved(Report *report, const EntryList *entries) {
    Model *model = report->model;
    Map said = {0};
    for (int turn = 0; turn < 2 && (!turn || model->unresolved > report->counts[UNRESOLVED]); turn++) {
        EACH (index, entries) {
            const Entry *entry = calc_entry(model->calc, *index);
            const Cause *cause = entry->cause;
            if (entry->standing != STANDING_UNRESOLVED || turn == (cause->entry == *index || cause->kind == CAUSE_CELL))
                continue;
            Json *listed = list_cell(report, UNRESOLVED, entry->sheet, entry->range.first);
            const char *start = listed && turn ? entry_place(report->ctx, model, cause->entry) : NULL;
            if (start && !model->job->lists_all && map_get(&said, cause->reason))
                json_add_string(report->ctx, listed, "see", start);
            else if (listed)
                TRY(give_reason(report, &said, listed, *index,
                                start ? text_format(model->ctx, "it depends on %s: %s", start, cause->reason)
                                      : cause->reason));
        }
    }
    return 0;
}

static int list_doubts(Report *report, const EntryList *entries, const DoubtList *doubts) {
    Model *model = report->model;
    Graph *graph = model->graph;
    Map said = {0};
    TRY(graph_reset(graph));
    for (uint32_t at = 0; at < doubts->count; at++)
        TRY(model_mark(model, doubts->items[at].entry, at));
    /* Where both engines have calculated all, each difference is known, and none need be inferred. */
    if (!recalculation_defers(model->job)) {
        TRY(graph_mark_readers_of_anything(graph, (uint32_t)doubts->count));
        TRY(graph_spread_with_spills(graph));
    }
    for (size_t turn = 0; turn < 2 * entries->count; turn++) {
        uint32_t index = entries->items[turn % entries->count];
        const Node *node = model_node(model, index);
        if (!node->is_marked || calc_entry(model->calc, index)->standing != STANDING_SETTLED)
            continue;
        bool is_certain = node->cause < doubts->count;
        const Doubt *doubt = &doubts->items[is_certain ? node->cause : 0];
        Json *listed = (doubt->entry == index) == (turn < entries->count)
                           ? list_cell(report, MAY_DIFFER, node->sheet, node->range.first)
                           : NULL;
        const char *start = listed ? entry_place(report->ctx, model, doubt->entry) : NULL;
        if (listed && doubt->entry == index)
            TRY(give_reason(report, &said, listed, index, doubt->reason));
        else if (listed && is_certain && !model->job->lists_all)
            json_add_string(report->ctx, listed, "see", start);
        else if (listed)
            TRY(give_reason(report, &said, listed, index,
                            text_format(model->ctx, "it %s on %s", is_certain ? "depends" : "may depend", start)));
    }
    if (report->counts[MAY_DIFFER])
        context_warn(report->ctx, "may_differ",
                     "Excel may give other values than these for the cells under may_differ.");
    return 0;
}

static int list_circles(const Report *report) {
    Context *ctx = report->ctx;
    Json *result = report->model->job->result;
    Map seen = {0};
    EACH (circle, calc_circles(report->model->calc)) {
        TextList places = {0};
        EACH (member, circle)
            TRY(LIST_ADD(ctx, &places, places.count < MOST_IN_CIRCLE ? entry_place(ctx, report->model, *member) : ""));
        const char *members = text_join(ctx, &places, MOST_IN_CIRCLE);
        if (!map_get(&seen, members))
            json_add_string(ctx, json_array_at(ctx, result, "circular"), NULL, members);
        TRY(map_put(ctx, &seen, members, members));
    }
    if (!report->model->job->lists_all)
        json_cut_list(ctx, result, "circular", MOST_CIRCLES);
    return 0;
}

int report_finish(Report *report, const EntryList *entries, const DoubtList *doubts) {
    Context *ctx = report->ctx;
    Json *result = report->model->job->result;
    size_t other_errors = 0;
    list_values(report);
    TRY(list_errors(&other_errors, report));
    if (report->model->unresolved)
        TRY(list_unresolved(report, entries));
    if (doubts->count)
        TRY(list_doubts(report, entries, doubts));
    TRY(list_circles(report));
    for (size_t list = 0; list < LISTS; list++) {
        size_t more = list == ERRORS ? other_errors : 0;
        if (report->counts[list] > report->most || more)
            json_add_count(ctx, result, text_format(ctx, "%s_total", list_names[list]), report->counts[list] + more);
    }
    json_set(result, "formulas", json_new_number(ctx, model_entry_count(report->model)));
    json_set(result, "changed", json_new_number(ctx, json_number(result, "changed", 0) + (double)report->changed));
    json_array_at(ctx, result, "errors");
    json_array_at(ctx, result, "unresolved");
    return context_check(ctx);
}

void recalculation_cut_lists(Context *ctx, Json *result) {
    for (size_t list = 0; list < LISTS; list++)
        json_cut_list(ctx, result, list_names[list], MOST_LISTED);
    json_cut_list(ctx, result, "circular", MOST_CIRCLES);
}
