/* Reading cells: whether they are ready, and their values. */
#include "calc/functions/toolkit.h"

Datum calc_reference(Calc *calc, uint32_t sheet, Range range) {
    Reference *reference = context_allocate(calc->scratch, sizeof *reference);
    if (!reference)
        return calc_fail(calc, QUIRE_LIMIT_EXCEEDED);
    *reference = (Reference){sheet, sheet, range, NULL};
    return (Datum){DATUM_REFERENCE, .reference = reference};
}

int calc_load(Calc *calc, uint32_t sheet, Range range) {
    Cells *cells = &calc->sheets[sheet];
    const Source *source = calc->source;
    return cells->is_loaded ? 0 : source->load(&cells->is_loaded, source->self, sheet, range.first.row, range.last.row);
}

const Entry *calc_entry_at(const Calc *calc, uint32_t sheet, Address address) {
    uint32_t owner = cells_owner(&calc->sheets[sheet], address);
    static const Cause cause = {CAUSE_CELL, "it reads a cell that holds a picture or linked data", 0};
    static const Entry unknown = {.standing = STANDING_UNRESOLVED, .cause = &cause};
    static const Cause stale = {CAUSE_CELL, "it reads a pivot table that is out of date", 0};
    static const Entry withheld = {.standing = STANDING_UNRESOLVED, .cause = &stale};
    if (owner >= WITHHELD_OWNER)
        return owner == UNKNOWN_OWNER ? &unknown : &withheld;
    return owner == NO_OWNER ? NULL : &calc->entries.items[owner - 1];
}

static void note_obstacle(Calc *calc, uint32_t sheet, Range range, Address unsettled) {
    Attempt *now = &calc->now;
    const Entry *entry = calc_entry_at(calc, sheet, unsettled);
    calc_miss(calc);
    switch (entry->standing) {
    case STANDING_STALE:
        now->has_tasks = true;
        if (LIST_ADD(calc->ctx, &calc->tasks, (Task){NO_ENTRY, sheet, range}))
            calc_fail(calc, QUIRE_LIMIT_EXCEEDED);
        break;
    case STANDING_ACTIVE:
        now->circle = (uint32_t)(entry - calc->entries.items);
        break;
    case STANDING_WAITING:
        now->waits = true;
        break;
    case STANDING_LOOPING:
        now->loops = true;
        break;
    default:
        now->cause = now->cause ? now->cause : entry->cause;
    }
}

bool calc_settle_range(Calc *calc, uint32_t sheet, Range range) {
    Cells *cells = &calc->sheets[sheet];
    Address unsettled;
    int status = calc_load(calc, sheet, range);
    if (status) {
        calc_fail(calc, status);
        return false;
    }
    cells_note_read(cells, range);
    if (!cells_find_unsettled(&unsettled, cells, range))
        return true;
    note_obstacle(calc, sheet, range, unsettled);
    return false;
}

bool calc_settle(Calc *calc, Datum datum) {
    bool is_ready = datum.kind != DATUM_MISSING;
    for (const Reference *area = datum.kind == DATUM_REFERENCE ? datum.reference : NULL; area; area = area->next)
        for (uint32_t sheet = area->sheet; sheet <= area->last_sheet; sheet++)
            is_ready &= calc_settle_range(calc, sheet, area->range);
    return is_ready;
}

Datum calc_read(Calc *calc, uint32_t sheet, Address address) {
    Cells *cells = &calc->sheets[sheet];
    const Page *page = cells_page(cells, address);
    uint32_t slot = address.row % PAGE_ROWS;
    /* A cell that holds a value has been loaded, and no array will spill into it. */
    if (page && !(page->unsettled >> slot & 1) && page->values[slot].kind != DATUM_EMPTY)
        return page->values[slot];
    return calc_settle_range(calc, sheet, range_of(address)) ? cells_value(cells, address) : MISSING;
}

Address calc_own_cell(Calc *calc) {
    calc->now.dependence |= BY_MORE;
    return calc->now.cell;
}

Datum calc_intersect(Calc *calc, Datum datum) {
    if (datum.kind == DATUM_ARRAY)
        return datum.array->items[0];
    if (datum.kind != DATUM_REFERENCE)
        return datum;
    const Reference *area = single_area(datum);
    if (!area || range_is_cell(area->range))
        return area ? datum : BAD_VALUE;
    Address own = calc_own_cell(calc), at = area->range.first;
    if (range_height(area->range) > 1)
        at.row = own.row;
    if (range_width(area->range) > 1)
        at.column = own.column;
    return range_contains(area->range, at) ? calc_reference(calc, area->sheet, range_of(at)) : BAD_VALUE;
}

static Datum read_array(Calc *calc, const Reference *area) {
    const Cells *cells = &calc->sheets[area->sheet];
    Range range = area->range, used = range;
    if (!calc_settle_range(calc, area->sheet, range))
        return MISSING;
    uint32_t rows = cells_clip(&used, cells) ? range_height(used) : 0;
    Array *array = array_new_short(calc, range_height(range), range_width(range), MIN(rows + 1, range_height(range)));
    for (uint32_t column = 0; array && column < array->columns; column++)
        for (uint32_t row = 0; row < array->stored_rows; row++)
            array->items[(size_t)row * array->columns + column] =
                cells_value(cells, (Address){range.first.row + row, range.first.column + column});
    return of_array(array);
}

/* An item that is a reference gives its first cell. */
static Datum read_item(Calc *calc, Datum *items, const void *payload) {
    const Reference *area = single_area(*items);
    (void)payload;
    return area ? calc_read(calc, area->sheet, area->range.first) : *items;
}

Datum calc_values(Calc *calc, Datum datum, Mode mode) {
    if (datum.kind == DATUM_ARRAY && datum.array->has_references) {
        const Array *array = datum.array;
        if (array->rows == 1 && array->columns == 1)
            return calc_values(calc, array->items[0], mode);
        return calc_lift(calc, &datum, NULL, 1, read_item, NULL);
    }
    if (datum.kind == DATUM_REFERENCE && mode == MODE_PLAIN)
        datum = calc_intersect(calc, datum);
    if (datum.kind != DATUM_REFERENCE)
        return datum;
    const Reference *area = single_area(datum);
    if (!area)
        return datum.reference->next ? BAD_VALUE : BAD_REFERENCE;
    return range_is_cell(area->range) ? calc_read(calc, area->sheet, area->range.first) : read_array(calc, area);
}

static bool each_in_range(Calc *calc, uint32_t sheet, Range range, ValueVisitor visit, void *payload) {
    const Cells *cells = &calc->sheets[sheet];
    if (!cells_clip(&range, cells))
        return true;
    if (!calc_spend(calc, (uint64_t)range_height(range) * range_width(range) / 4))
        return false;
    for (Address at = range.first; at.row <= range.last.row; at.row++) {
        for (at.column = range.first.column; at.column <= range.last.column; at.column++) {
            Datum value = cells_value(cells, at);
            if (value.kind != DATUM_EMPTY && !visit(payload, value, &(Reference){sheet, sheet, range_of(at), NULL}))
                return false;
        }
    }
    return true;
}

static bool each_in_array(Calc *calc, const Array *array, ValueVisitor visit, void *payload) {
    bool has_value = true;
    for (uint32_t row = 0; row < array->rows && (has_value || row < array->stored_rows); row++) {
        has_value = false;
        for (uint32_t column = 0; column < array->columns; column++) {
            Datum value = array_at(array, row, column);
            has_value |= value.kind != DATUM_EMPTY;
            if (value.kind != DATUM_EMPTY && !visit(payload, value, NULL))
                return false;
        }
        if (row % 1024 == 1023 && !calc_spend(calc, 256 * (uint64_t)array->columns))
            return false;
    }
    return true;
}

bool calc_each(Calc *calc, Datum datum, ValueVisitor visit, void *payload) {
    if (datum.kind == DATUM_ARRAY)
        return each_in_array(calc, datum.array, visit, payload);
    if (datum.kind != DATUM_REFERENCE)
        return datum.kind == DATUM_EMPTY || visit(payload, datum, NULL);
    for (const Reference *area = datum.reference; area; area = area->next)
        for (uint32_t sheet = area->sheet; sheet <= area->last_sheet; sheet++)
            if (!each_in_range(calc, sheet, area->range, visit, payload))
                return false;
    return true;
}
