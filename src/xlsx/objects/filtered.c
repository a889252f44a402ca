/* Where a filter is on, Excel deletes, clears, formats and copies only the rows that show. An address means them all.
 */
#include "xlsx/objects/objects.h"
#include "xlsx/structure/shift.h"

/* The rows under the header of a filter that has a criterion. Zeroed for any other. */
static Range rows_under(const XmlNode *filter) {
    Range range;
    if (!xml_child(filter, "x:filterColumn") || !range_parse(&range, slice_of(xml_get(filter, "ref"))) ||
        range_height(range) < 2)
        return (Range){0};
    return lines_range(range.first.row + 1, range.last.row, false);
}

int sheet_filtered_rows(Range *out, Sheet *sheet) {
    TRY(sheet_load_tables(sheet));
    *out = rows_under(xml_child(sheet->grid->frame, "x:autoFilter"));
    EACH (table, &sheet->tables) {
        Range rows = rows_under(xml_child((*table)->root, "x:autoFilter"));
        *out = rows.first.row ? range_union(*out, rows) : *out;
    }
    return 0;
}

typedef struct Tally {
    Range range;
    uint32_t hidden, first;
    Address typed; /* The first value in a hidden row. */
} Tally;

static int count_hidden(void *payload, Row *row) {
    Tally *tally = payload;
    if (!attributes_flag(row->attributes, "hidden"))
        return 0;
    if (!tally->hidden++)
        tally->first = row->number;
    EACH (cell, &row->cells) {
        Address at = {row->number, cell->column};
        if (!tally->typed.row && !cell->formula && cell_has_content(cell) && range_contains(tally->range, at))
            tally->typed = at;
    }
    return 0;
}

/* It counts none if the operation takes them all, or if the range has no other rows. */
static int tally_hidden(Tally *tally, Step *step, Range range) {
    Range rows;
    *tally = (Tally){.range = range};
    if (json_boolean(step->op, "hidden", false) || range_height(range) == 1)
        return 0;
    TRY(sheet_filtered_rows(&rows, step->sheet));
    if (!rows.first.row || !range_overlaps(rows, range))
        return 0;
    rows = range_common(rows, range);
    TRY(grid_visit(step->sheet->grid, rows.first.row, rows.last.row, false, count_hidden, tally));
    if (tally->hidden == range_height(range))
        *tally = (Tally){0};
    return 0;
}

int step_refuse_filtered_values(Step *step, Range range) {
    Tally tally;
    TRY(tally_hidden(&tally, step, range));
    if (!tally.typed.row)
        return 0;
    return FAIL(step->ctx, QUIRE_REFUSED, "Give hidden: true to write those rows too. Or name only the rows that show.",
                "writing %s would overwrite values in rows that a filter hides, such as %s",
                range_text(step->ctx, range), address_text(step->ctx, tally.typed));
}

int step_refuse_filtered(Step *step, Range range) {
    Tally tally;
    TRY(tally_hidden(&tally, step, range));
    if (!tally.hidden)
        return 0;
    return FAIL(step->ctx, QUIRE_REFUSED,
                "Give hidden: true to take those too. Or name only the rows that show, or choose records with "
                "office_query.",
                "%s has %u row(s) that a filter hides, from row %u on, which Excel would leave out",
                range_text(step->ctx, range), tally.hidden, tally.first);
}
