/* A row's hiding belongs to the sheet, so it stays behind when only a list's columns shift. This takes it along. */
#include "xlsx/structure/shift.h"

/* The range of a filter that hides rows, if the shift moves its records whole. Else zeroed. */
static Range filtered_list(const Shift *shift, const XmlNode *owner) {
    const XmlNode *filter = xml_child(owner, "x:autoFilter");
    Range list;
    if (xml_child(filter, "x:filterColumn") && range_parse(&list, slice_of(xml_get(filter, "ref"))) &&
        shift_spans(shift, list) && range_overlaps(shift_zone(shift), list))
        return list;
    return (Range){0};
}

typedef struct Hiding {
    uint32_t top;
    bool *is_hidden;
} Hiding;

static int read_hiding(void *payload, Row *row) {
    Hiding *hiding = payload;
    hiding->is_hidden[row->number - hiding->top] = attributes_flag(row->attributes, "hidden");
    return 0;
}

static int refuse_neighbours(const Shift *shift, const Row *row) {
    Context *ctx = shift->sheet->book->ctx;
    EACH (cell, &row->cells) {
        Address at = {row->number, cell->column};
        if (cell_has_content(cell) && !range_contains(shift_zone(shift), at))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                        "Show the rows with set_rows, or move what stands beside the list with move_range first.",
                        "the list has hidden rows, and closing it up would hide or show %s beside it",
                        address_text(ctx, at));
    }
    return 0;
}

/* A filter hides what stands beside its list as it comes. Rows that were hidden by hand must not change for that. */
static int carry_hiding(const Shift *shift, Range list, bool is_filtered) {
    SCRATCH(scratch, shift->sheet->book->ctx);
    Grid *grid = shift->sheet->grid;
    Range after = list;
    uint32_t top = shift->block.first.row, end = list.last.row;
    if (shift_place(shift, &after))
        end = MAX(end, after.last.row);
    uint32_t reach = MIN(end + range_height(shift->block), LAST_ROW);
    Hiding old = {top, NEW_ARRAY(&scratch, bool, reach - top + 1)};
    NEED(old.is_hidden);
    memset(old.is_hidden, grid_hides_absent_rows(grid), reach - top + 1);
    TRY(grid_visit(grid, top, reach, false, read_hiding, &old));
    for (uint32_t number = top; number <= end; number++) {
        Address from = {number, list.first.column};
        bool hides = shift_back(shift, &(Sheet *){shift->sheet}, &from) && old.is_hidden[from.row - top];
        if (hides == old.is_hidden[number - top])
            continue;
        Row *row;
        TRY(grid_edit_row(&row, grid, number));
        if (!is_filtered)
            TRY(refuse_neighbours(shift, row));
        attributes_set(&row->attributes, row->memory, "hidden", hides ? "1" : NULL);
        shift->sheet->book->visibility_changed = true;
        TRY(grid_trim(grid));
    }
    return 0;
}

int shift_hiding(const Shift *shift) {
    if (shift->kind >= SHIFT_MOVE || shift->sideways || shift->stays || shift_spans(shift, WHOLE_SHEET))
        return 0;
    Range list = filtered_list(shift, shift->sheet->grid->frame);
    EACH (table, &shift->sheet->tables)
        if (!list.first.row)
            list = filtered_list(shift, (*table)->root);
    if (list.first.row)
        return carry_hiding(shift, list, true);
    return shift->records.first.row ? carry_hiding(shift, shift->records, false) : 0;
}
