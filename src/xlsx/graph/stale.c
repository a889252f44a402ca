/* Drops the stored values that an edit has outdated, and only those. */
#include "xlsx/graph/dependencies.h"

static int drop_in_row(void *payload, Row *row) {
    const Range *range = payload;
    EACH (cell, &row->cells) {
        if (cell->value.data && range_contains(*range, (Address){row->number, cell->column})) {
            cell_drop_value(cell, row->memory);
            row_changed(row);
        }
    }
    return 0;
}

int graph_drop_value(Graph *graph, const Node *node) {
    if (node->name || (node->lacks_value && range_is_cell(node->range)))
        return 0;
    Sheet *sheet = graph->book->sheets.items[node->sheet];
    Range range = node->range;
    Row *row;
    graph->book->has_lost_originals = true;
    /* Finding the row keeps its block parsed for the formulas that follow. */
    TRY(grid_trim(sheet->grid));
    TRY(grid_find_row(&row, sheet->grid, range.first.row));
    TRY(grid_visit(sheet->grid, range.first.row, range.last.row, false, drop_in_row, &range));
    return sheet_mark_edited(sheet, range);
}

int workbook_drop_all_values(Workbook *book) {
    SCRATCH(scratch, book->ctx);
    Graph *graph;
    TRY(graph_build(&graph, &scratch, book, NULL));
    book->has_lost_originals = book->layout_changed = true;
    EACH (node, &graph->nodes)
        TRY(graph_drop_value(graph, node));
    return workbook_refresh_caches(book);
}

static bool was_edited(const Workbook *book) {
    bool edited = book->layout_changed || book->outdated_names.count;
    EACH (sheet, &book->sheets)
        edited |= (*sheet)->edited.count > 0;
    return edited;
}

static bool precision_changed(const Workbook *book) {
    return book->looks_changed && !xml_boolean(xml_child(book->root, "x:calcPr"), "fullPrecision", true);
}

bool workbook_may_be_outdated(const Workbook *book) {
    return book->visibility_changed || precision_changed(book) || was_edited(book);
}

int graph_mark_outdated(Graph *graph) {
    Workbook *book = graph->book;
    bool is_all = precision_changed(book);
    book->has_lost_originals |= is_all;
    for (uint32_t sheet = 0; sheet < book->sheets.count; sheet++)
        EACH (range, &book->sheets.items[sheet]->edited)
            TRY(graph_mark_readers(graph, sheet, *range, NO_NODE));
    for (uint32_t index = 0; index < graph->nodes.count; index++) {
        const Node *node = &graph->nodes.items[index];
        /* What blocked a spill may be gone. */
        bool may_be_blocked =
            node->is_dynamic && node->is_error && range_is_cell(node->range) &&
            (book->layout_changed ||
             sheet_was_edited(book->sheets.items[node->sheet], (Range){node->range.first, {LAST_ROW, LAST_COLUMN}}));
        if (is_all || node->is_outdated || may_be_blocked || (node->is_dynamic && node->lacks_value))
            TRY(graph_mark(graph, index, NO_NODE));
    }
    if (was_edited(book) || graph->pending.count)
        TRY(graph_mark_readers_of_anything(graph, NO_NODE));
    return graph_spread_with_spills(graph);
}

int workbook_drop_stale_values(bool *lacks_values, Workbook *book) {
    *lacks_values = false;
    if (!workbook_may_be_outdated(book))
        return 0;
    SCRATCH(scratch, book->ctx);
    Graph *graph;
    TRY(graph_build(&graph, &scratch, book, NULL));
    TRY(graph_mark_outdated(graph));
    EACH (node, &graph->nodes) {
        *lacks_values |= !node->name && (node->is_marked || node->lacks_value);
        if (node->is_marked)
            TRY(graph_drop_value(graph, node));
    }
    return 0;
}
