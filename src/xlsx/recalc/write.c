/* Puts a calculation's values into their cells. */
#include "xlsx/edit/edit.h"
#include "xlsx/objects/spills.h"
#include "xlsx/recalc/report.h"

typedef struct Writer {
    Model *model;
    Report *report; /* NULL if there is to be none. */
    size_t changed;
    bool has_replaced; /* Some stored value was there, and is another now. */
} Writer;

static bool stands(Datum stored, Datum value, const Cell *cell) {
    bool is_newer_error = value.kind == DATUM_ERROR && value.error > ERROR_NA && datum_identical(stored, BAD_VALUE) &&
                          attributes_get(cell->attributes, "vm").size;
    return is_newer_error || value_stands(stored, value);
}

int model_entry_differs(bool *out, Model *model, uint32_t index) {
    SCRATCH(scratch, model->ctx);
    const Entry *entry = calc_entry(model->calc, index);
    Grid *grid = model->book->sheets.items[entry->sheet]->grid;
    *out = !range_equal(entry->range, model_node(model, index)->range);
    for (Address at = entry->range.first; entry->has_changed && !*out && at.row <= entry->range.last.row; at.row++) {
        TRY(at.row % 64 ? 0 : grid_trim(grid));
        for (at.column = entry->range.first.column; !*out && at.column <= entry->range.last.column; at.column++) {
            Datum value, stored;
            Cell *cell;
            TRY(calc_get(&value, model->calc, entry->sheet, at));
            TRY(grid_find_cell(&cell, grid, at));
            TRY(cell_datum(&stored, &scratch, model->book, cell));
            *out = !cell || !stands(stored, value, cell);
        }
    }
    return 0;
}

static int write_cell(Writer *writer, uint32_t index, Address address) {
    Model *model = writer->model;
    uint32_t home = model_node(model, index)->sheet;
    Sheet *sheet = model->book->sheets.items[home];
    Datum value, stored = EMPTY;
    Cell *cell;
    Row *row;
    bool is_same = false;
    TRY(calc_get(&value, model->calc, home, address));
    TRY(grid_find_row(&row, sheet->grid, address.row));
    if (row && (cell = row_find(row, address.column))) {
        TRY(cell_datum(&stored, row->memory, model->book, cell));
        is_same = stands(stored, value, cell);
    } else {
        TRY(grid_edit_cell(&cell, &row, sheet->grid, address));
    }
    if (writer->report && (!is_same || writer->report->distrusts_cells))
        TRY(report_value(writer->report, index, address, stored, value, cell->style));
    if (is_same)
        return 0;
    row_changed(row);
    cell_set_datum(cell, row->memory, value);
    writer->changed++;
    writer->has_replaced |= stored.kind;
    return 0;
}

static bool has_new_shape(Model *model, uint32_t index) {
    const Entry *entry = calc_entry(model->calc, index);
    return entry->standing == STANDING_SETTLED && !range_equal(entry->range, model_node(model, index)->range);
}

/* One that is blocked or fails leaves its charts as they are, for when it is back. */
static int note_spill(SpillList *spills, Model *model, uint32_t index) {
    const Node *node = model_node(model, index);
    Spill spill = {model->book->sheets.items[node->sheet], node->range, calc_entry(model->calc, index)->range,
                   .was_sized = !range_is_cell(node->range) || (!node->lacks_value && !node->is_error)};
    Datum first;
    TRY(calc_get(&first, model->calc, node->sheet, spill.now.first));
    if (range_is_cell(spill.now) && first.kind == DATUM_ERROR)
        return 0;
    return LIST_ADD(model->ctx, spills, spill);
}

/* All arrays give up their old cells before any takes new ones. The sheets' lists of them are made anew, since taking
 * each out would cost a pass. */
static int reshape_arrays(Writer *writer, const EntryList *entries) {
    Model *model = writer->model;
    Sheet **sheets = model->book->sheets.items;
    SpillList spills = {0};
    EACH (index, entries)
        writer->has_replaced |= has_new_shape(model, *index);
    if (!writer->has_replaced)
        return 0;
    for (uint32_t index = 0; index < model_entry_count(model); index++)
        grid_clear_arrays(sheets[model_node(model, index)->sheet]->grid);
    EACH (index, entries) {
        const Node *node = model_node(model, *index);
        Cell *cell;
        Row *row;
        if (!has_new_shape(model, *index))
            continue;
        if ((index - entries->items) % 64 == 0)
            TRY(grid_trim(sheets[node->sheet]->grid));
        TRY(sheet_collapse_array(sheets[node->sheet], node->range));
        TRY(grid_edit_cell(&cell, &row, sheets[node->sheet]->grid, node->range.first));
        NEED(cell->formula);
        cell->formula->ref = calc_entry(model->calc, *index)->range;
        TRY(note_spill(&spills, model, *index));
    }
    for (uint32_t index = 0; index < model_entry_count(model); index++) {
        const Node *node = model_node(model, index);
        Range range = has_new_shape(model, index) ? calc_entry(model->calc, index)->range : node->range;
        if (!range_is_cell(range))
            TRY(LIST_ADD(model->book->ctx, &sheets[node->sheet]->grid->arrays, range));
    }
    return charts_follow_spills(model->book, &spills);
}

static int write_entries(Writer *writer, const EntryList *entries) {
    Model *model = writer->model;
    TRY(reshape_arrays(writer, entries));
    EACH (index, entries) {
        const Entry *entry = calc_entry(model->calc, *index);
        Sheet *sheet = model->book->sheets.items[entry->sheet];
        size_t changed = writer->changed;
        model->unresolved += entry->standing == STANDING_UNRESOLVED;
        if (entry->standing != STANDING_SETTLED ||
            (!entry->has_changed && !(writer->report && writer->report->distrusts_cells)))
            continue;
        for (Address at = entry->range.first; at.row <= entry->range.last.row; at.row++) {
            for (at.column = entry->range.first.column; at.column <= entry->range.last.column; at.column++)
                TRY(write_cell(writer, *index, at));
            if (at.row % 64 == 0 || (index - entries->items) % 64 == 0) {
                TRY(grid_trim_above(sheet->grid, entry->range.first.row));
                TRY(context_check(model->ctx));
            }
        }
        model_node(model, *index)->is_rewritten = writer->changed > changed;
        if (writer->changed > changed)
            TRY(sheet_mark_edited(sheet, entry->range));
    }
    return 0;
}

/* An unresolved formula keeps its stored value only if nothing upstream of it has changed. */
static int settle_unresolved(Writer *writer, const EntryList *entries) {
    Model *model = writer->model;
    Graph *graph = model->graph;
    TRY(graph_reset(graph));
    EACH (index, entries) {
        const Node *node = model_node(model, *index);
        const Entry *entry = calc_entry(model->calc, *index);
        if (node->is_rewritten && (!node->lacks_value || !range_equal(entry->range, node->range)))
            TRY(graph_mark_readers(graph, node->sheet, range_union(node->range, entry->range), NO_NODE));
    }
    if (writer->has_replaced)
        TRY(graph_mark_readers_of_anything(graph, NO_NODE));
    TRY(graph_spread(graph));
    EACH (index, entries) {
        const Node *node = model_node(model, *index);
        if (calc_entry(model->calc, *index)->standing == STANDING_UNRESOLVED && (node->is_outdated || node->is_marked))
            TRY(graph_drop_value(graph, node));
    }
    return 0;
}

int model_write(Model *model, const EntryList *entries, const DoubtList *doubts) {
    Workbook *book = model->book;
    const Recalculation *job = model->job;
    Report report;
    Writer writer = {.model = model, .report = job->result ? &report : NULL};
    if (writer.report)
        TRY(report_open(&report, model));
    TRY(write_entries(&writer, entries));
    if (!writer.report && writer.changed)
        book->has_lost_originals = book->was_calculated = true;
    if (model->unresolved)
        TRY(settle_unresolved(&writer, entries));
    if (writer.report)
        TRY(report_finish(&report, entries, doubts));
    /* While something is unresolved, Excel must still calculate it on opening. */
    if (workbook_has_placeholders(book))
        xml_set(book->ctx, workbook_calculation_settings(book), "fullCalcOnLoad",
                model->unresolved && !job->is_for_reading ? "1" : NULL);
    return context_check(book->ctx);
}
