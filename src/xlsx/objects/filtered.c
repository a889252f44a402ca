/* Where a filter is on, Excel deletes, clears and copies only the rows that show. An address means them all. */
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
    uint32_t hidden, first;
} Tally;

static int count_hidden(void *payload, Row *row) {
    Tally *tally = payload;
    if (attributes_flag(row->attributes, "hidden") && !tally->hidden++)
        tally->first = row->number;
    return 0;
}

int step_refuse_filtered(Step *step, Range range) {
    Range rows;
    Tally tally = {0};
    if (json_boolean(step->op, "hidden", false) || range_height(range) == 1)
        return 0;
    TRY(sheet_filtered_rows(&rows, step->sheet));
    if (!rows.first.row || !range_overlaps(rows, range))
        return 0;
    rows = range_common(rows, range);
    TRY(grid_visit(step->sheet->grid, rows.first.row, rows.last.row, false, count_hidden, &tally));
    if (!tally.hidden || tally.hidden == range_height(range))
        return 0;
    return FAIL(step->ctx, QUIRE_REFUSED,
                "Give hidden: true to take those too. Or name only the rows that show, or choose records with "
                "office_query.",
                "%s has %u row(s) that a filter hides, from row %u on, which Excel would leave out",
                range_text(step->ctx, range), tally.hidden, tally.first);
}
