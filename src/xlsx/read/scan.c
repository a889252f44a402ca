#include "xlsx/read/scan.h"

#include "xlsx/escapes.h"
#include "xlsx/recalc/recalc.h"

/* After a narrow read, this much more is read for the sake of what follows the rows. */
enum { CHEAP_TAIL_BYTES = 2 << 20 };

int scan_open(Scan **out, Context *ctx, Sheet *sheet, Range range) {
    Scan *scan = *out = NEW(ctx, Scan);
    NEED(scan);
    *scan = (Scan){.ctx = ctx, .scratch = context_child(ctx), .sheet = sheet, .range = range};
    NEED(scan->scratch);
    scan->may_have_placeholders = workbook_awaits_calculation(sheet->book);
    if (!sheet->part)
        return 0;
    TRY(records_open(&scan->records, ctx, sheet->part, "sheetData"));
    return records_head(&scan->frame, ctx, scan->records);
}

static int note_hidden_row(Scan *scan, uint32_t number) {
    Range *last = scan->hidden_rows.count ? &scan->hidden_rows.items[scan->hidden_rows.count - 1] : NULL;
    if (!last || last->last.row + 1 != number)
        return LIST_ADD(scan->ctx, &scan->hidden_rows, (Range){{number, 1}, {number, LAST_COLUMN}});
    last->last.row = number;
    return 0;
}

static int compare_columns(const void *a, const void *b) {
    return (int)((const Cell *)a)->column - (int)((const Cell *)b)->column;
}

static void keep_wanted_cells(Scan *scan) {
    Row *row = &scan->row;
    size_t kept = 0;
    bool in_order = true;
    EACH (cell, &row->cells) {
        if ((!cell->value.data && !cell->formula) || cell->column < scan->range.first.column ||
            cell->column > scan->range.last.column)
            continue;
        scan->uncalculated += !cell->value.data;
        in_order &= !kept || row->cells.items[kept - 1].column < cell->column;
        if (&row->cells.items[kept++] != cell)
            row->cells.items[kept - 1] = *cell;
    }
    row->cells.count = kept;
    if (!in_order)
        LIST_SORT(&row->cells, compare_columns);
}

/* A workbook is calculated only once a formula is met, so one that has none is read as fast as any. A formula fills no
 * row above its own, so those that have been read stand. */
static int read_on_calculated(Scan *scan) {
    Row *row = &scan->row;
    uint32_t number = row->number;
    scan->may_have_placeholders = false;
    TRY(workbook_calculate_on_opening(scan->sheet->book));
    TRY(records_open(&scan->records, scan->ctx, scan->sheet->part, "sheetData"));
    row->number = 0;
    do {
        context_reset(scan->scratch);
        TRY(row_next(row, scan->scratch, scan->records, row->number));
    } while (row->number && row->number != number);
    return 0;
}

int scan_next(bool *more, Scan *scan) {
    Row *row = &scan->row;
    for (*more = false; scan->records && !*more;) {
        context_reset(scan->scratch);
        TRY(row_next(row, scan->scratch, scan->records, row->number));
        if (!row->number || row->number > scan->range.last.row)
            break;
        EACH (cell, &row->cells)
            scan->has_formulas |= cell->formula != NULL;
        if (scan->has_formulas && scan->may_have_placeholders)
            TRY(read_on_calculated(scan));
        TRY(shared_formulas_note(&scan->shared, scan->ctx, row));
        if (row->number < scan->range.first.row)
            continue;
        if (row->attributes.size && attributes_flag(row->attributes, "hidden"))
            TRY(note_hidden_row(scan, row->number));
        keep_wanted_cells(scan);
        *more = row->cells.count > 0;
    }
    return 0;
}

int scan_finish(Scan *scan) {
    Records *records = scan->records;
    if (!records)
        return 0;
    TRY(records_skip(records, CHEAP_TAIL_BYTES));
    return records->ended ? records_frame(&scan->frame, scan->ctx, records) : 0;
}

int sheet_has_values(bool *out, Sheet *sheet, Range range) {
    SCRATCH(pass, sheet->book->ctx);
    Scan *scan;
    TRY(scan_open(&scan, &pass, sheet, range));
    return scan_next(out, scan);
}

Slice scan_formula(const Scan *scan, const Cell *cell) {
    Slice stored = shared_formulas_expand(&scan->shared, scan->scratch, cell, scan->row.number);
    if (!stored.data)
        return stored;
    BUFFER(typed, scan->scratch);
    formula_add_typed(&typed, escapes_decode(scan->scratch, slice_from(stored, slice_starts(stored, "="))));
    return slice_keep(scan->scratch, buffer_slice(&typed));
}
