/* Grafts the engine's values into the original package, which the engine never rewrites. */
#include "xlsx/recalc/recalc.h"

#include "base/number.h"
#include "xlsx/edit/edit.h"
#include "xlsx/escapes.h"
#include "xlsx/value.h"

#include <math.h>
#include <stdio.h>

/* An array's size may follow from another's, which takes a pass for each link. */
enum { MOST_LISTED = 50, MOST_PASSES = 6 };

typedef struct Graft {
    Recalculation *job;
    bool after_edit;
    size_t changed;
    LIST(Edge) moved; /* The cells whose stored value was there and is another now. */
} Graft;

Spill *recalculation_spill(const Recalculation *job, uint32_t node) {
    size_t low = 0, high = job->spills.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (job->spills.items[middle].node == node)
            return &job->spills.items[middle];
        if (job->spills.items[middle].node < node)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

int recalculation_answer(Cell **out, const Recalculation *job, const char *sheet, Address address) {
    Sheet *twin = workbook_find_sheet(job->answers, slice_of(sheet));
    *out = NULL;
    if (!twin || !twin->has_cells)
        return 0;
    TRY(sheet_grid(twin));
    TRY(grid_trim(twin->grid));
    return grid_find_cell(out, twin->grid, address);
}

Json *recalculation_report(const Recalculation *job, const char *list, uint32_t sheet, Address address) {
    Context *ctx = job->book->ctx;
    char key[32];
    snprintf(key, sizeof key, "%s_total", list);
    Json *entries = json_array_at(ctx, job->result, list), *total = json_get(job->result, key);
    if (total)
        total->valuedouble++;
    else if (json_count(entries) == MOST_LISTED)
        json_add_count(ctx, job->result, text_copy(ctx, key), MOST_LISTED + 1);
    if (json_get(job->result, key))
        return NULL;
    Json *entry = json_add_object(ctx, entries, NULL);
    json_add_string(ctx, entry, "sheet", job->book->sheets.items[sheet]->name);
    json_add_string(ctx, entry, "cell", address_text(ctx, address));
    return entry;
}

static int report_value(Workbook *book, Json *entry, const char *key, const Cell *cell) {
    Context *ctx = book->ctx;
    Value value;
    if (!entry)
        return 0;
    BUFFER(text, ctx);
    TRY(value_of_cell(&value, ctx, book, cell));
    value_add_json(&text,
                   (Value){value.kind == VALUE_ERROR || value.kind == VALUE_DATE ? VALUE_TEXT : value.kind, value.text},
                   (Slice){0});
    json_add(entry, key, json_new_raw(ctx, buffer_keep(&text, ctx)));
    return 0;
}

/* The engine gives 15 digits. */
static bool agrees(const Cell *stored, CellType type, Slice value) {
    double old, new;
    if (!stored->value.data || stored->type != type)
        return false;
    if (type == CELL_NUMBER && number_parse(&old, stored->value) && number_parse(&new, value))
        return fabs(old - new) <= 1e-14 * fabs(old);
    return slice_equal(stored->value, value);
}

static int take_answer(CellType *type, Slice *value, Context *scratch, const Recalculation *job, uint32_t index,
                       Address address) {
    const Node *node = &job->graph->nodes.items[index];
    const Spill *spill = recalculation_spill(job, index);
    Cell *answer;
    double number;
    TRY(recalculation_answer(&answer, job, job->book->sheets.items[node->sheet]->name, address));
    *type = !answer                                                      ? CELL_NUMBER
            : answer->type == CELL_SHARED || answer->type == CELL_INLINE ? CELL_STRING
                                                                         : answer->type;
    *value = answer ? answer->value : (Slice){0};
    if (spill && spill->is_blocked) {
        *type = CELL_ERROR;
        *value = slice_of("#SPILL!");
    } else if (*type == CELL_STRING) {
        TRY(cell_text(value, scratch, job->answers, answer));
        *value = value->size ? escapes_encode(scratch, *value) : slice_of("");
    } else if (*type == CELL_BOOLEAN && slice_starts(node->formula, "--(")) {
        *type = CELL_NUMBER; /* The engine lets a boolean stay one when it is negated. */
    } else if (*type == CELL_NUMBER && !number_parse(&number, *value)) {
        *value = (Slice){0};
    } else if (*type == CELL_NUMBER && slice_is(*value, "-0")) {
        *value = slice_of("0");
    }
    return 0;
}

static int graft_cell(Graft *graft, uint32_t index, Address address) {
    Recalculation *job = graft->job;
    const Node *node = &job->graph->nodes.items[index];
    Sheet *sheet = job->book->sheets.items[node->sheet];
    SCRATCH(scratch, job->ctx);
    CellType type;
    Slice value;
    Cell *cell;
    Row *row;
    TRY(take_answer(&type, &value, &scratch, job, index, address));
    TRY(grid_trim(sheet->grid));
    TRY(grid_find_cell(&cell, sheet->grid, address));
    if (value.data ? !cell || !agrees(cell, type, value) : cell && cell->value.data) {
        TRY(grid_edit_cell(&cell, &row, sheet->grid, address));
        Json *entry =
            cell->value.data || graft->after_edit ? recalculation_report(job, "values", node->sheet, address) : NULL;
        if (cell->value.data) {
            TRY(report_value(job->book, entry, "old", cell));
            TRY(LIST_ADD(job->ctx, &graft->moved, (Edge){.sheet = node->sheet, .range = range_of(address)}));
        }
        value.data ? cell_set_value(cell, row->memory, type, value) : cell_drop_value(cell, row->memory);
        graft->changed++;
        TRY(report_value(job->book, entry, "value", cell));
        TRY(sheet_mark_edited(sheet, range_of(address)));
    }
    return type == CELL_ERROR
               ? report_value(job->book, recalculation_report(job, "errors", node->sheet, address), "value", cell)
               : 0;
}

static int graft_node(Graft *graft, uint32_t index) {
    const Node *node = &graft->job->graph->nodes.items[index];
    const Spill *spill = recalculation_spill(graft->job, index);
    Sheet *sheet = graft->job->book->sheets.items[node->sheet];
    Range range = spill ? spill->range : node->range;
    if (!range_equal(range, node->range)) {
        Cell *cell;
        Row *row;
        TRY(sheet_collapse_array(sheet, node->range));
        TRY(grid_edit_cell(&cell, &row, sheet->grid, range.first));
        NEED(cell->formula);
        cell->formula->ref = range;
        TRY(LIST_ADD(graft->job->ctx, &graft->moved,
                     (Edge){.sheet = node->sheet, .range = range_union(range, node->range)}));
    }
    for (Address at = range.first; at.row <= range.last.row; at.row++) {
        for (at.column = range.first.column; at.column <= range.last.column; at.column++)
            TRY(graft_cell(graft, index, at));
        TRY(range_is_cell(range) ? 0 : context_check(graft->job->ctx));
    }
    return 0;
}

/* An unresolved formula keeps an old value only if nothing upstream changed, and the file vouches for its values. */
static int settle_unresolved(Graft *graft, const NodeList *unresolved) {
    Graph *graph = graft->job->graph;
    XmlNode *settings = xml_child(graph->book->root, "x:calcPr");
    bool are_placeholders = xml_boolean(settings, "fullCalcOnLoad", false);
    if (!unresolved->count) {
        xml_set(graph->book->ctx, are_placeholders ? settings : NULL, "fullCalcOnLoad", NULL);
        return 0;
    }
    TRY(graph_reset(graph));
    EACH (cell, &graft->moved)
        TRY(graph_mark_readers(graph, cell->sheet, cell->range, NO_NODE));
    TRY(graft->moved.count ? graph_mark_readers_of_anything(graph, NO_NODE) : 0);
    TRY(graph_spread(graph));
    EACH (index, unresolved)
        if (are_placeholders || graph->nodes.items[*index].is_marked)
            TRY(graph_drop_value(graph, &graph->nodes.items[*index]));
    return 0;
}

static int graft_all(Graft *graft) {
    Recalculation *job = graft->job;
    Context *ctx = job->book->ctx;
    NodeList unresolved = {0};
    TRY(recalculation_mark_unresolved(job));
    for (uint32_t index = 0; index < job->graph->nodes.count; index++) {
        const Node *node = &job->graph->nodes.items[index];
        if (node->name)
            continue;
        TRY(node->is_marked ? LIST_ADD(job->ctx, &unresolved, index) : graft_node(graft, index));
        Json *entry = node->is_marked ? recalculation_report(job, "unresolved", node->sheet, node->range.first) : NULL;
        if (entry)
            json_add_string(ctx, entry, "reason",
                            node->cause == index
                                ? text_copy(ctx, job->reasons[index])
                                : text_format(ctx, "it %s on %s: %s", node->reads_anything ? "may depend" : "depends",
                                              graph_node_place(ctx, job->graph, node->cause),
                                              job->reasons[node->cause]));
    }
    TRY(recalculation_report_differences(job));
    TRY(settle_unresolved(graft, &unresolved));
    TRY(workbook_refresh_caches(job->book));
    return workbook_save(job->book);
}

static int run_engine(Recalculation *job, Calculator calculate, void *payload) {
    int original, copy;
    bool resized = true;
    TRY(package_save_temporary(&original, job->book->package));
    for (int pass = 0; resized && pass < MOST_PASSES; pass++) {
        Package *calculated;
        TRY(recalculation_copy(&copy, job, original));
        TRY(calculate(&calculated, payload, copy));
        TRY(workbook_open(&job->answers, calculated));
        TRY(recalculation_resize(&resized, job));
    }
    return 0;
}

int xlsx_recalculate(Json *result, Package *package, Calculator calculate, void *payload, bool after_edit) {
    Context *ctx = package->ctx;
    Recalculation job = {.ctx = ctx, .result = result};
    Graft graft = {.job = &job, .after_edit = after_edit};
    size_t formulas = 0;
    TRY(workbook_open(&job.book, package));
    TRY(graph_build(&job.graph, ctx, job.book, true));
    for (uint32_t index = 0; index < job.graph->nodes.count; index++) {
        const Node *node = &job.graph->nodes.items[index];
        formulas += !node->name;
        if (node->is_dynamic)
            TRY(LIST_ADD(ctx, &job.spills, (Spill){.node = index, .range = node->range}));
    }
    if (formulas) {
        TRY(run_engine(&job, calculate, payload));
        TRY(graft_all(&graft));
    }
    json_add_count(ctx, result, "formulas", formulas);
    json_add_count(ctx, result, "changed", graft.changed);
    json_array_at(ctx, result, "errors");
    json_array_at(ctx, result, "unresolved");
    return 0;
}
