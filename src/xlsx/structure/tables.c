/* Tables and pivot tables under a shift. */
#include "xlsx/objects/objects.h"
#include "xlsx/structure/running.h"

static Range column_of(const Table *table, uint32_t column) {
    return (Range){{table->range.first.row, column}, {table->range.last.row, column}};
}

static Range row_of(const Table *table, uint32_t row) {
    return (Range){{row, table->range.first.column}, {row, table->range.last.column}};
}

/* Whole columns that move to new ones in their own table, as move_columns has it. */
static bool reorders_columns(const Shift *shift, const Table *table) {
    Range target = shift_target(shift), range = table->range;
    return shift->to_sheet == shift->sheet && target.first.row == shift->block.first.row &&
           target.first.row <= range.first.row && target.last.row >= range.last.row &&
           MIN(target.first.column, shift->block.first.column) >= range.first.column &&
           MAX(target.last.column, shift->block.last.column) <= range.last.column &&
           !range_overlaps(target, shift->block);
}

static const char *objection(const Shift *shift, const Table *table) {
    Range range = table->range, header = row_of(table, range.first.row), body = table_body(table);
    if (shift->stays || !range_overlaps(shift_zone(shift), range))
        return NULL;
    if (shift->kind == SHIFT_MOVE && range_covers(shift->block, range))
        return shift->to_sheet == shift->sheet ? NULL : "take it to another sheet";
    if (shift->kind == SHIFT_MOVE)
        return table_has_header(table) && range_overlaps(shift->block, header) && !reorders_columns(shift, table)
                   ? "move part of its header"
                   : NULL;
    if (!shift_spans(shift, range))
        return "shift only part of it";
    if (!shift_place(shift, &range))
        return NULL;
    return table_has_header(table) && !shift_place(shift, &header) ? "delete its header row"
           : !shift_place(shift, &body)                            ? "leave it no row of data"
                                                                   : NULL;
}

int shift_check_tables(const Shift *shift) {
    Context *ctx = shift->sheet->book->ctx;
    EACH (table, &shift->sheet->tables) {
        if (objection(shift, *table))
            return FAIL(
                ctx, QUIRE_INVALID_ARGUMENT,
                "Take in the whole table or keep one row of it, or make it a plain range with delete_table first.",
                "the table %s is in %s, and this would %s", table_name(*table), range_text(ctx, (*table)->range),
                objection(shift, *table));
        TRY(running_totals_check_start(shift, *table));
    }
    return 0;
}

static void swap_columns(const Shift *shift, Table *table) {
    for (uint32_t offset = 0; offset < range_width(shift->block); offset++) {
        XmlNode *one = table_column_at(table, shift->block.first.column + offset),
                *other = table_column_at(table, shift->to.column + offset);
        if (!one || !other)
            return;
        XmlNode *mark = xml_insert_before(one, xml_new(table->sheet->book->ctx, "x:tableColumn"));
        xml_insert_before(other, one);
        xml_insert_before(mark, other);
        xml_remove(mark);
    }
}

static int shift_table(const Shift *shift, Table *table) {
    Context *ctx = table->sheet->book->ctx;
    Range old = table->range, range = old, totals = row_of(table, old.last.row);
    if (shift->kind == SHIFT_MOVE && reorders_columns(shift, table))
        swap_columns(shift, table);
    if (shift->kind == SHIFT_MOVE && !range_covers(shift->block, old))
        return 0;
    if (!shift_place(shift, &range))
        return table_delete(table, true);
    if (shift->grows && shift_would_grow(shift, old) && (shift->sideways || !table_has_totals(table))) {
        *along(&range.last, shift->sideways) = line_of(shift->block.last, shift->sideways);
        shift_note_growth(shift, table_name(table), range_text(ctx, range));
    }
    if (!shift->sideways && !table_has_totals(table) && shift_reorders(shift, old) && shift_would_grow(shift, old))
        range.last.row = shift->block.last.row;
    if (table_has_totals(table) && !shift_place(shift, &totals))
        xml_set(ctx, table->root, "totalsRowCount", NULL);
    for (uint32_t column = old.last.column; range_width(range) < range_width(old) && column >= old.first.column;
         column--)
        if (!shift_place(shift, (Range[]){column_of(table, column)}))
            TRY(table_delete_column(table, table_column_at(table, column)));
    if (range_width(range) > range_width(old))
        TRY(table_insert_columns(table, shift->block.first.column, range_width(range) - range_width(old)));
    if (range_width(range) != range_width(old) || range_height(range) != range_height(old))
        TRY(workbook_outdate_name(table->sheet->book, table_name(table)));
    if (!range_equal(range, old))
        table_set_range(table, range);
    return 0;
}

bool shift_narrows(const Shift *shift, const Table *table) {
    Range now = table->before_shift;
    return shift->kind == SHIFT_DELETE && shift->sideways && shift_place(shift, &now) &&
           range_width(now) < range_width(table->before_shift);
}

int shift_narrow_tables(const Shift *shift) {
    EACH (table, &shift->sheet->tables)
        if (shift_narrows(shift, *table))
            TRY(shift_table(shift, *table));
    return 0;
}

int shift_tables(const Shift *shift) {
    Sheet *sheet = shift->sheet;
    for (size_t index = sheet->tables.count; index-- > 0;) {
        Table *table = sheet->tables.items[index];
        table->before_shift = table->range;
        if (!shift_narrows(shift, table))
            TRY(shift_table(shift, table));
    }
    EACH (pivot, &sheet->pivots)
        if (shift_place(shift, &(*pivot)->range))
            xml_set(sheet->book->ctx, xml_child((*pivot)->root, "x:location"), "ref",
                    range_text(sheet->book->ctx, (*pivot)->range));
    return 0;
}

int shift_fill_tables(const Shift *shift) {
    EACH (table, &shift->sheet->tables) {
        Range body = table_body(*table);
        if (shift->kind != SHIFT_INSERT || shift->sideways)
            continue;
        for (size_t index = shift_block_from(shift, body.first.row);
             index < shift_block_count(shift) && range_overlaps(body, shift_block_at(shift, index)); index++)
            TRY(table_fill_calculated(*table, range_common(body, shift_block_at(shift, index))));
    }
    return sheet_sync_headers(shift->sheet);
}
