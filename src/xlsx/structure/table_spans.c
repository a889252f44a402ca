/* Keeps a span of a table's columns, such as Sales[[Jan]:[Jun]], on the cells that a plain range would keep. It names
 * only its ends, so it would otherwise follow one of them wherever that goes. The table has shifted already. */
#include "xlsx/objects/objects.h"
#include "xlsx/structure/rewrite.h"

static bool find_old_header(Address *out, const Rewrite *rewrite, const Table *table, Slice name) {
    Sheet *sheet = table->sheet;
    const Shift *shift = rewrite->shift_of(rewrite, sheet);
    *out = (Address){table->range.first.row, table_find_column(table, column_name_unescape(rewrite->scratch, name))};
    return shift->sheet == sheet && out->column && shift_back(shift, &sheet, out);
}

static bool find_old_headers(Range *out, const Rewrite *rewrite, const Table *table, const TableReference *span) {
    Address first, last;
    if (!span->first.size || !span->last.size || !find_old_header(&first, rewrite, table, span->first) ||
        !find_old_header(&last, rewrite, table, span->last))
        return false;
    *out = range_union(range_of(first), range_of(last));
    return range_width(*out) > 1;
}

bool table_span_moves(Range *old, Range *now, const Rewrite *rewrite, const Table *table, const TableReference *span) {
    const Shift *shift = rewrite->shift_of(rewrite, table->sheet);
    if (shift->kind != SHIFT_MOVE || !find_old_headers(old, rewrite, table, span) ||
        !range_overlaps(shift->block, *old) || range_covers(shift->block, *old))
        return false;
    Range block = shift->block, room = shift_target(shift);
    *now = *old;
    if (block.first.column <= old->first.column)
        now->first.column = block.last.column + 1;
    if (block.last.column >= old->last.column)
        now->last.column = block.first.column - 1;
    bool is_within = block.first.column >= old->first.column && block.last.column <= old->last.column,
         is_near = room.last.column + 1 >= old->first.column && room.first.column <= old->last.column + 1,
         displaces_key = room.first.column < old->first.column && tree_calls(rewrite->tree, "VLOOKUP");
    if (is_within && is_near && !displaces_key) {
        now->first.column = MIN(now->first.column, room.first.column);
        now->last.column = MAX(now->last.column, room.last.column);
    }
    return range_covers(table->range, *now);
}

static bool takes_new_period(Range *now, const Rewrite *rewrite, const Table *table, const TableReference *span) {
    const Shift *shift = rewrite->shift_of(rewrite, table->sheet);
    if (!shift->adds_period || !shift->sideways || !find_old_headers(now, rewrite, table, span) ||
        !shift_would_grow(shift, *now))
        return false;
    /* A calculated column's formula grows as those in its cells do. */
    Rewrite reader = *rewrite;
    if (rewrite->table && xml_is(rewrite->node->parent, "x:tableColumn")) {
        Slice own = slice_of(table_column_name(rewrite->scratch, rewrite->node->parent));
        find_old_header(&reader.cell, rewrite, rewrite->table, column_name_escape(rewrite->scratch, own));
    }
    uint32_t last = now->last.column;
    now->last.column = shift_last_taken_in(&reader, shift, range_width(*now));
    if (now->last.column == last || !range_covers(table->range, *now))
        return false;
    if (!rewrite->cell.row || !span->this_row)
        shift_note_growth(shift, text_format(rewrite->scratch, "columns of %s", table_name(table)),
                          range_text(rewrite->scratch, *now));
    return true;
}

static Slice name_at(Context *ctx, const Table *table, uint32_t column) {
    return column_name_escape(ctx, slice_of(table_column_name(ctx, table_column_at(table, column))));
}

bool shift_table_span(Rewrite *rewrite, Buffer *out, const Token *token) {
    TableReference span;
    Range old, now;
    if (token->book.size || !table_reference_parse(&span, token->body) || !span.last.size)
        return false;
    const Table *table = workbook_find_table(rewrite->book, span.table);
    if (!table ||
        (!table_span_moves(&old, &now, rewrite, table, &span) && !takes_new_period(&now, rewrite, table, &span)))
        return false;
    span.first = name_at(rewrite->scratch, table, now.first.column);
    span.last = name_at(rewrite->scratch, table, now.last.column);
    buffer_append(out, token->prefix);
    table_reference_add(out, &span);
    return rewrite->is_outdated = true;
}
