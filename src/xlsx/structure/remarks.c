#include "xlsx/structure/remarks.h"

#include "xlsx/graph/graph.h"

/* Filled formulas come row by row, and are joined with one of the latest ranges. */
static int add_remark(RemarkList *list, Sheet *sheet, Range range) {
    enum { MOST_TRIED = 64 };
    size_t shifts = sheet->book->shifts.count;
    for (size_t index = list->count; index-- > 0 && list->count - index < MOST_TRIED;) {
        Remark *other = &list->items[index];
        Range both = range_union(other->range, range);
        uint64_t cells = (uint64_t)range_height(other->range) * range_width(other->range) +
                         (uint64_t)range_height(range) * range_width(range);
        if (other->sheet == sheet && other->shifts == shifts &&
            (range_covers(other->range, range) ||
             (!range_overlaps(other->range, range) && (uint64_t)range_height(both) * range_width(both) == cells))) {
            other->range = both;
            return 0;
        }
    }
    return LIST_ADD(sheet->book->ctx, list, (Remark){sheet, range, shifts});
}

int remark_lookup(Sheet *sheet, Address address) {
    return add_remark(&sheet->book->changed_lookups, sheet, range_of(address));
}

int remark_empty_input(Sheet *sheet, Address address) {
    Workbook *book = sheet->book;
    return LIST_ADD(book->ctx, &book->empty_inputs, (Remark){sheet, range_of(address), book->shifts.count});
}

/* False if its cells have gone. */
static bool bring_up_to_date(const Workbook *book, Remark *remark) {
    for (; remark->shifts < book->shifts.count; remark->shifts++)
        if (!shift_range(book->shifts.items[remark->shifts], &remark->sheet, &remark->range))
            return false;
    return workbook_find_sheet(book, slice_of(remark->sheet->name)) == remark->sheet;
}

static void report(Workbook *book, const char *key, const RemarkList *list) {
    Context *ctx = book->ctx;
    EACH (remark, list)
        json_add_string(ctx, json_array_at(ctx, book->result, key), NULL,
                        place_text(ctx, remark->sheet->name, remark->range));
    json_cut_list(ctx, book->result, key, MOST_LISTED_PLACES);
}

/* The outputs are the formulas that nothing else reads. */
static int report_empty_inputs(Workbook *book) {
    SCRATCH(memory, book->ctx);
    Graph *graph = NULL;
    EACH (input, &book->empty_inputs) {
        Cell *cell;
        if (!bring_up_to_date(book, input))
            continue;
        TRY(grid_find_cell(&cell, input->sheet->grid, input->range.first));
        if (cell && cell_has_content(cell))
            continue;
        if (!graph)
            TRY(graph_build(&graph, &memory, book, NULL));
        TRY(graph_mark_readers(graph, (uint32_t)sheet_index(input->sheet), input->range, NO_NODE));
    }
    if (!graph)
        return 0;
    TRY(graph_spread(graph));
    NodeNumbers reached = {0};
    RemarkList outputs = {0};
    for (uint32_t index = graph->name_count; index < graph->nodes.count; index++)
        if (graph->nodes.items[index].is_marked)
            TRY(LIST_ADD(&memory, &reached, index));
    TRY(graph_reset(graph));
    EACH (index, &reached) {
        const Node *node = &graph->nodes.items[*index];
        if (!graph_find_reader(graph, node))
            TRY(add_remark(&outputs, book->sheets.items[node->sheet], node->range));
    }
    report(book, "rest_on_empty_inputs", &outputs);
    return 0;
}

int workbook_report_remarks(Workbook *book) {
    RemarkList lookups = {0};
    EACH (lookup, &book->changed_lookups)
        if (bring_up_to_date(book, lookup))
            TRY(add_remark(&lookups, lookup->sheet, lookup->range));
    report(book, "lookups_to_check", &lookups);
    return report_empty_inputs(book);
}
