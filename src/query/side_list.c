/* A longer list beside the first, past an empty column. Its further rows would be counted as the first one's. */
#include "query/loader.h"
#include "query/statement.h"

/* What lies in a column, or in several, from the header down. */
typedef struct Reach {
    uint32_t last_row, cells;
} Reach;

/* Whether the header has a gap, or the sheet goes on past its end. Most tables are spared a pass by this. */
static bool may_have_side(const Loader *loader, Range header) {
    Range declared;
    if (loader->scan->row.cells.count < range_width(header))
        return true;
    return loader->scan->range.last.column > header.last.column + 1 &&
           range_parse(&declared, slice_of(xml_get(xml_child(loader->scan->frame, "x:dimension"), "ref"))) &&
           declared.last.column > header.last.column + 1;
}

static int measure_columns(Range *all, Reach *columns, const Loader *loader) {
    SCRATCH(pass, loader->ctx);
    Range range = loader->piece->range;
    Scan *scan;
    range.first.row = loader->header.row;
    TRY(scan_open(&scan, &pass, loader->piece->sheet, range));
    for (bool more;;) {
        TRY(scan_next(&more, scan));
        if (!more)
            return 0;
        EACH (cell, &scan->row.cells) {
            columns[cell->column] = (Reach){scan->row.number, columns[cell->column].cells + 1};
            *all = range_union(*all, range_of((Address){scan->row.number, cell->column}));
        }
    }
}

/* The first list, if a longer one stands beside it. Headings that have many empty rows between them are no list, and
 * one row more beside a single column may be a total. */
static Range find_first_list(const Reach *columns, Range all) {
    Reach left = {0};
    for (uint32_t column = all.first.column; column < all.last.column; column++) {
        left = (Reach){MAX(left.last_row, columns[column].last_row), MAX(left.cells, columns[column].cells)};
        if (columns[column].cells || left.last_row <= all.first.row)
            continue;
        Range list = {all.first, {left.last_row, column - 1}};
        if (left.last_row + (range_width(list) == 1) < all.last.row && left.cells * 4 > range_height(list) * 3)
            return list;
    }
    return (Range){0};
}

static bool names_column_of(const Loader *loader, const Reach *columns, Range range) {
    BUFFER(letters, loader->ctx);
    for (uint32_t column = range.first.column; column <= range.last.column; column++) {
        int slot = loader->slots[column];
        letters.size = 0;
        column_add(&letters, column);
        if (columns[column].cells &&
            statement_names(loader->database->sql,
                            slot ? loader->source->columns.items[slot - 1] : buffer_text(&letters)))
            return true;
    }
    return false;
}

static int note_side_list(Loader *loader, Range first, Range side) {
    Context *ctx = loader->database->ctx;
    const char *sheet = loader->piece->sheet->name;
    Hazard *hazard = NEW(ctx, Hazard);
    NEED(hazard);
    *hazard =
        (Hazard){.kind = HAZARD_AMBIGUOUS,
                 .problem = text_format(ctx, "%s holds lists of different lengths side by side, in %s and %s",
                                        text_or(loader->piece->file, loader->source->name), range_text(ctx, first),
                                        range_text(ctx, side)),
                 .remedy = text_format(ctx, "Query one list's range, as in FROM \"%s\", or choose the rows by _row.",
                                       place_text(ctx, sheet, first))};
    loader->source->second_list = hazard;
    return 0;
}

int loader_leave_out_side_list(Loader *loader) {
    const char *sql = loader->database->sql;
    const Row *row = &loader->scan->row;
    Range all = {{row->number, row->cells.items[0].column},
                 {row->number, row->cells.items[row->cells.count - 1].column}};
    if (!sql || loader->database->totals == TOTALS_KEEP || !may_have_side(loader, all))
        return 0;
    Reach *columns = NEW_ARRAY(loader->ctx, Reach, LAST_COLUMN + 1);
    NEED(columns);
    TRY(measure_columns(&all, columns, loader));
    Range first = find_first_list(columns, all), side = {{all.first.row, first.last.column + 1}, all.last};
    if (!first.first.row)
        return 0;
    while (!columns[side.first.column].cells)
        side.first.column++;
    bool names_first = names_column_of(loader, columns, first);
    if (names_column_of(loader, columns, side) || statement_selects_all(sql))
        return names_first && statement_counts_rows(sql) ? note_side_list(loader, first, side) : 0;
    /* A narrow block may as well be a few settings beside the list that is meant. */
    if (!names_first && range_width(first) <= range_width(side))
        return note_side_list(loader, first, side);
    loader->scan->range.last.column = first.last.column;
    loader_note_left_out(loader, text_format(loader->ctx, "the list in %s", range_text(loader->ctx, side)));
    return 0;
}
