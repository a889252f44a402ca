/* Lists side by side. The further rows of the longer would be counted as the other's, and a record would go with the
 * other's total. */
#include "query/loader.h"
#include "query/statement.h"

#include <math.h>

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

static int note_lists(Loader *loader, Hazard hazard) {
    Hazard *kept = NEW(loader->database->ctx, Hazard);
    NEED(kept);
    *kept = hazard;
    loader->source->second_list = kept;
    return 0;
}

static Hazard lists_hazard(const Loader *loader, const char *sign) {
    return (Hazard){.kind = HAZARD_AMBIGUOUS,
                    .problem = text_format(loader->database->ctx, "%s holds lists side by side: %s",
                                           text_or(loader->piece->file, loader->source->name), sign),
                    .remedy = "Query one list's range, as in FROM \"Sheet1!D1:E20\"."};
}

static int note_lost_record(Loader *loader) {
    Context *ctx = loader->database->ctx;
    Range record = loader->beside_total.record;
    Hazard hazard = lists_hazard(
        loader, text_format(ctx, "%s is a record of one, in the row of the other's total", range_text(ctx, record)));
    loader->beside_total.record = (Range){0};
    for (uint32_t column = record.first.column; column <= record.last.column; column++)
        TRY(source_note_hazard(loader->database, loader->source,
                               loader->source->columns.items[loader->slots[column] - 1], hazard));
    return loader->database->sql && statement_counts_rows(loader->database->sql) ? note_lists(loader, hazard) : 0;
}

static bool is_sum(double sum, double number) {
    return fabs(sum - number) <= 0.01 * fabs(number);
}

/* The cells that touch from `name` on, up to the total's label, if they have typed figures and none is a sum. */
static Range record_from(const Loader *loader, const Entry *name, const Entry *label) {
    const Entry *end = loader->row.items + loader->row.count, *entry = name;
    bool has_figure = false;
    if (name->value.kind != VALUE_TEXT || !loader->tallies[name->slot].texts || marks_missing(name->value.text) ||
        layout_label(loader->scan->scratch, name->value.text) != LABEL_PLAIN)
        return (Range){0};
    for (; entry < end && entry != label && entry->cell->column == name->cell->column + (entry - name); entry++) {
        const Tally *tally = &loader->tallies[entry->slot];
        if (entry->value.kind != VALUE_NUMBER)
            continue;
        if (tally->run_length > 1 && (is_sum(tally->sum, entry->number) || is_sum(tally->run, entry->number)))
            return (Range){0};
        has_figure |= !entry->cell->formula && tally->summed;
    }
    uint32_t row = loader->scan->row.number;
    return has_figure ? (Range){{row, name->cell->column}, {row, entry[-1].cell->column}} : (Range){0};
}

static bool has_empty_column(const Loader *loader, uint32_t one, uint32_t other) {
    for (uint32_t column = MIN(one, other) + 1; column < MAX(one, other); column++) {
        const Tally *tally = &loader->tallies[loader->slots[column]];
        if (!tally->numbers && !tally->texts && !tally->missing)
            return true;
    }
    return false;
}

int loader_look_beside_total(Loader *loader, Slice label_text) {
    const Entry *label = NULL;
    EACH (entry, &loader->row)
        label = !label && label_text.size && slice_equal(entry->value.text, label_text) ? entry : label;
    loader->beside_total.record = (Range){0};
    EACH (entry, &loader->row) {
        Range record = label && entry != label ? record_from(loader, entry, label) : (Range){0};
        if (!record.first.row)
            continue;
        loader->beside_total.record = record;
        loader->beside_total.label_column = label->cell->column;
        uint32_t nearest = entry < label ? record.last.column : record.first.column;
        return has_empty_column(loader, label->cell->column, nearest) ? note_lost_record(loader) : 0;
    }
    return 0;
}

int loader_look_under_total(Loader *loader) {
    Range record = loader->beside_total.record;
    size_t under = 0;
    if (!record.first.row || record.first.row + 1 != loader->scan->row.number)
        return 0;
    EACH (entry, &loader->row) {
        if (entry->cell->column == loader->beside_total.label_column)
            return 0;
        under += range_contains(record, (Address){record.first.row, entry->cell->column});
    }
    return under > 1 && under == loader->row.count ? note_lost_record(loader) : 0;
}

int loader_find_touching_lists(Loader *loader) {
    const char *sql = loader->database->sql;
    size_t count = loader->source->columns.count;
    if (!sql || loader->piece->file || loader->header.declared.first.row || loader->source->second_list ||
        loader->database->totals == TOTALS_KEEP || !statement_counts_rows(sql))
        return 0;
    uint32_t *lengths = NEW_ARRAY(loader->ctx, uint32_t, count + 1);
    NEED(lengths);
    for (size_t index = 0; index < count; index++) {
        const Tally *tally = &loader->tallies[index + 1];
        lengths[index] = (uint32_t)(tally->texts + tally->missing);
        if (tally->numbers || (lengths[index] && tally->last_filled != loader->header.row + lengths[index]))
            return 0;
    }
    if (!layout_are_lists(lengths, count))
        return 0;
    Hazard hazard = lists_hazard(loader, "its columns have different lengths, so its rows are no records to count");
    hazard.remedy = "Count one column, as in count(Name), or query one list's range.";
    return note_lists(loader, hazard);
}
