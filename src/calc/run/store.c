/* Puts values into cells: those that the source loads, and the results of formulas, with their spills. */
#include "calc/functions/toolkit.h"

#include <float.h>

bool calc_write(Calc *calc, uint32_t sheet, Address address, Datum value, uint32_t owner) {
    Page *page = cells_make_page(&calc->sheets[sheet], calc->ctx, address);
    uint32_t slot = address.row % PAGE_ROWS;
    if (!page ||
        (calc->keeps_journal &&
         LIST_ADD(calc->ctx, &calc->journal, (Overwritten){sheet, page->owners[slot], address, page->values[slot]}))) {
        calc->status = QUIRE_LIMIT_EXCEEDED;
        return false;
    }
    page->owners[slot] = owner;
    if (datum_identical(page->values[slot], value))
        return false;
    page->values[slot] = value.kind == DATUM_TEXT ? of_text(slice_keep(calc->ctx, text_of(value))) : value;
    return true;
}

int calc_put(Calc *calc, uint32_t sheet, Address address, Datum value) {
    Page *page = cells_make_page(&calc->sheets[sheet], calc->ctx, address);
    NEED(page);
    uint32_t slot = address.row % PAGE_ROWS;
    bool is_unknown = value.kind == DATUM_MISSING;
    page->values[slot] = is_unknown ? BAD_VALUE : value;
    if (page->owners[slot] == (is_unknown ? NO_OWNER : UNKNOWN_OWNER)) {
        page->owners[slot] = is_unknown ? UNKNOWN_OWNER : NO_OWNER;
        cells_mark(&calc->sheets[sheet], address, is_unknown);
    }
    return 0;
}

int calc_put_or_withhold(Calc *calc, uint32_t sheet, Address address, Datum value, bool is_withheld) {
    Page *page = cells_make_page(&calc->sheets[sheet], calc->ctx, address);
    uint32_t slot = address.row % PAGE_ROWS;
    NEED(page);
    if (page->owners[slot] != NO_OWNER && page->owners[slot] != WITHHELD_OWNER)
        return 0;
    page->values[slot] = value;
    page->owners[slot] = is_withheld ? WITHHELD_OWNER : NO_OWNER;
    cells_mark(&calc->sheets[sheet], address, is_withheld);
    return 0;
}

int calc_get(Datum *out, Calc *calc, uint32_t sheet, Address address) {
    TRY(calc_load(calc, sheet, range_of(address)));
    *out = cells_value(&calc->sheets[sheet], address);
    return 0;
}

void calc_set_standing(Calc *calc, Entry *entry, Standing standing) {
    bool was_settled = entry->standing == STANDING_SETTLED, is_settled = standing == STANDING_SETTLED;
    Cells *cells = &calc->sheets[entry->sheet];
    uint32_t owner = (uint32_t)(entry - calc->entries.items) + 1;
    entry->standing = (uint8_t)standing;
    if (was_settled == is_settled)
        return;
    for (Address at = entry->range.first; at.row <= entry->range.last.row; at.row++)
        for (at.column = entry->range.first.column; at.column <= entry->range.last.column; at.column++)
            if (cells_owner(cells, at) == owner)
                cells_mark(cells, at, !is_settled);
}

int calc_expect(Calc *calc, size_t entries) {
    NEED(calc->entries.items = context_allocate(calc->ctx, entries * sizeof(Entry)));
    calc->entries.capacity = entries;
    return 0;
}

int calc_add(Calc *calc, Entry entry) {
    Cells *cells = &calc->sheets[entry.sheet];
    Range range = entry.range;
    if ((uint64_t)range_height(range) * range_width(range) > calc->ctx->call->limits->array_cells)
        return FAIL_LIMIT(calc->ctx, array_cells, "the size of the array formula in %s", range_text(calc->ctx, range));
    TRY(LIST_ADD(calc->ctx, &calc->entries, entry));
    for (Address at = range.first; at.row <= range.last.row; at.row++) {
        for (at.column = range.first.column; at.column <= range.last.column; at.column++) {
            Page *page = cells_make_page(cells, calc->ctx, at);
            NEED(page);
            if (page->unsettled)
                cells_mark(cells, at, false);
            page->owners[at.row % PAGE_ROWS] = (uint32_t)calc->entries.count;
        }
    }
    return 0;
}

void calc_abandon(Calc *calc, uint32_t index, const Cause *cause) {
    calc_set_standing(calc, &calc->entries.items[index], cause ? STANDING_UNRESOLVED : STANDING_SETTLED);
    calc->entries.items[index].cause = cause;
}

Datum calc_result_at(Calc *calc, const Entry *entry, Datum result, Address address) {
    const Source *source = calc->source;
    Datum value =
        datum_spread(result, address.row - entry->range.first.row, address.column - entry->range.first.column);
    if (value.kind >= DATUM_ARRAY)
        return BAD_CALCULATION;
    if (is_blank(value) || (value.kind == DATUM_NUMBER && fabs(value.number) < DBL_MIN))
        return of_number(0);
    if (value.kind == DATUM_NUMBER && !isfinite(value.number))
        return BAD_NUMBER;
    if (value.kind != DATUM_NUMBER || !source->rounds_as_shown)
        return value;
    CellFacts facts;
    int status = source->describe(&facts, source->self, calc->scratch, entry->sheet, address, NULL);
    return status ? calc_fail(calc, status) : of_number(number_format_round(facts.format, value.number));
}

static int find_obstacle(bool *is_blocked, Calc *calc, const Entry *entry, Range wanted) {
    const Cells *cells = &calc->sheets[entry->sheet];
    uint32_t owner = (uint32_t)(entry - calc->entries.items) + 1;
    Range used = wanted;
    TRY(calc_load(calc, entry->sheet, wanted));
    bool holds_any = cells_clip(&used, cells);
    *is_blocked = true;
    for (Address at = used.first; holds_any && at.row <= used.last.row; at.row++) {
        for (at.column = used.first.column; at.column <= used.last.column; at.column++) {
            uint32_t other = cells_owner(cells, at);
            if (other != owner && (other != NO_OWNER || cells_value(cells, at).kind != DATUM_EMPTY))
                return 0;
        }
    }
    return calc->source->is_obstructed(is_blocked, calc->source->self, entry->sheet, wanted);
}

/* Whether a formula may have read, as empty, a cell that an array now takes. */
static bool surprises(const Cells *cells, Range old, Range wanted) {
    for (uint32_t column = wanted.first.column; column <= wanted.last.column; column++) {
        uint32_t row = column <= old.last.column ? old.last.row + 1 : wanted.first.row;
        if (row <= wanted.last.row && cells_may_have_been_read(cells, (Address){row, column}))
            return true;
    }
    return false;
}

/* Gives a dynamic array the range that its result needs, or its first cell alone if that is taken. */
static int resize(Calc *calc, Entry *entry, Datum result) {
    Range old = entry->range, wanted = range_of(old.first);
    entry->is_blocked = false;
    if (result.kind == DATUM_ARRAY && (result.array->rows > 1 || result.array->columns > 1)) {
        wanted.last = (Address){old.first.row + result.array->rows - 1, old.first.column + result.array->columns - 1};
        entry->is_blocked = !range_covers(WHOLE_SHEET, wanted);
        if (!entry->is_blocked)
            TRY(find_obstacle(&entry->is_blocked, calc, entry, wanted));
    }
    if (entry->is_blocked) {
        wanted = range_of(old.first);
        TRY(LIST_ADD(calc->ctx, &calc->blocked, (uint32_t)(entry - calc->entries.items)));
    }
    if (range_equal(old, wanted))
        return 0;
    for (Address at = old.first; at.row <= old.last.row; at.row++)
        for (at.column = old.first.column; at.column <= old.last.column; at.column++)
            if (!range_contains(wanted, at) && calc_entry_at(calc, entry->sheet, at) == entry)
                calc_write(calc, entry->sheet, at, EMPTY, NO_OWNER);
    calc->has_shrunk |= !range_covers(wanted, old);
    entry->range = wanted;
    entry->has_changed = true;
    if (!surprises(&calc->sheets[entry->sheet], old, wanted))
        return 0;
    Reference *cells = NEW(calc->ctx, Reference);
    NEED(cells);
    *cells = (Reference){entry->sheet, entry->sheet, wanted, calc->surprised};
    calc->surprised = cells;
    return 0;
}

int calc_store(Calc *calc, uint32_t index, Datum result) {
    Entry *entry = &calc->entries.items[index];
    /* What is loaded later would cover the new values. */
    if (entry->kind != ENTRY_PLAIN)
        TRY(calc_load(calc, entry->sheet, entry->range));
    calc_set_standing(calc, entry, STANDING_SETTLED);
    entry->cause = NULL;
    if (entry->kind == ENTRY_DYNAMIC)
        TRY(resize(calc, entry, result));
    if (entry->is_blocked)
        result = of_error(ERROR_SPILL);
    Range range = entry->range;
    for (Address at = range.first; at.row <= range.last.row && !calc->status; at.row++) {
        for (at.column = range.first.column; at.column <= range.last.column; at.column++) {
            uint32_t owner = cells_owner(&calc->sheets[entry->sheet], at);
            /* In a damaged file, arrays overlap. */
            if (owner == NO_OWNER || owner == index + 1)
                entry->has_changed |=
                    calc_write(calc, entry->sheet, at, calc_result_at(calc, entry, result, at), index + 1);
        }
    }
    return calc->status;
}
