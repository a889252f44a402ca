/* sort_range and remove_duplicates, which both compare the values of rows. */
#include "base/collation.h"
#include "base/number.h"
#include "xlsx/read/header.h"
#include "xlsx/structure/groups.h"
#include "xlsx/structure/lists.h"
#include "xlsx/structure/lower_lists.h"
#include "xlsx/structure/namesakes.h"
#include "xlsx/structure/points.h"
#include "xlsx/structure/record_names.h"
#include "xlsx/structure/shift.h"
#include "xlsx/structure/sorted_formulas.h"
#include "xlsx/structure/stacks.h"
#include "xlsx/value.h"

/* In Excel's order. An empty cell is last whichever way the sort goes. */
typedef enum Rank { RANK_NUMBER, RANK_TEXT, RANK_BOOLEAN, RANK_ERROR, RANK_EMPTY } Rank;

typedef struct Key {
    Rank rank;
    double number;
    const char *text;
} Key;

typedef struct KeyColumn {
    uint32_t column;
    bool descending;
} KeyColumn;

typedef struct Keys Keys;

typedef struct KeyedRow {
    const Keys *all;
    uint32_t number;
    Key *keys;
} KeyedRow;

struct Keys {
    Context *ctx;
    Workbook *book;
    Range headed, body;
    ListTotals totals;
    LIST(KeyColumn) columns;
    KeyedRow *rows;
    bool *is_hidden; /* For each row of the body, in the sheet's order. */
    Collation *collation;
};

static int read_keys(void *payload, Row *row) {
    Keys *keys = payload;
    Key *key = keys->rows[row->number - keys->body.first.row].keys;
    keys->is_hidden[row->number - keys->body.first.row] = attributes_flag(row->attributes, "hidden");
    EACH (column, &keys->columns) {
        const Cell *cell = row_find(row, column->column);
        Value value;
        TRY(value_of_cell(&value, keys->ctx, keys->book, cell));
        if (value.kind && cell->type == CELL_NUMBER && number_parse(&key->number, slice_trim(cell->value)))
            key->rank = RANK_NUMBER;
        else if (value.kind)
            *key = (Key){value.kind == VALUE_BOOLEAN ? RANK_BOOLEAN
                         : value.kind == VALUE_ERROR ? RANK_ERROR
                                                     : RANK_TEXT,
                         0, NULL};
        if (value.kind && key->rank != RANK_NUMBER)
            TRY(collation_key(&key->text, keys->collation, keys->ctx, value.text));
        key++;
    }
    return 0;
}

static int compare_keys(const KeyedRow *one, const KeyedRow *other) {
    for (size_t index = 0; index < one->all->columns.count; index++) {
        const Key *a = &one->keys[index], *b = &other->keys[index];
        int order = a->rank != b->rank   ? (int)a->rank - (int)b->rank
                    : a->text && b->text ? strcmp(a->text, b->text)
                                         : (a->number > b->number) - (a->number < b->number);
        if (order)
            return one->all->columns.items[index].descending && a->rank != RANK_EMPTY && b->rank != RANK_EMPTY ? -order
                                                                                                               : order;
    }
    return 0;
}

static int compare_rows(const void *a, const void *b) {
    int order = compare_keys(a, b);
    return order ? order : (int)((const KeyedRow *)a)->number - (int)((const KeyedRow *)b)->number;
}

/* Whether a range starts with a row that has a number, right under one of words alone. */
static int starts_under_header(bool *out, Sheet *sheet, Range range) {
    bool has_number = false;
    *out = range.first.row > 1 && range_width(range) > 1;
    for (Address at = range.first; *out && at.column <= range.last.column; at.column++) {
        Cell *cell;
        TRY(grid_find_cell(&cell, sheet->grid, at));
        has_number |= cell_has_content(cell) && cell->type == CELL_NUMBER;
        TRY(grid_find_cell(&cell, sheet->grid, (Address){at.row - 1, at.column}));
        *out = cell_has_content(cell) && cell->type >= CELL_SHARED && cell->type <= CELL_STRING;
    }
    *out &= has_number;
    return 0;
}

static int find_header(bool *out, Keys *keys, Step *step) {
    Range range = keys->body;
    const Table *table = sheet_table_at(step->sheet, range.first);
    bool is_record = false;
    *out = json_boolean(step->op, "header", !table || !range_contains(table_body(table), range.first));
    if (table && !*out && table_has_header(table))
        keys->headed.first.row = table->range.first.row;
    if (!table && !json_get(step->op, "header")) {
        TRY(starts_under_header(&is_record, step->sheet, range));
        if (!is_record)
            TRY(header_is_record(&is_record, step->sheet, range));
    }
    return is_record ? INVALID(step, "Start the range at its header, or say with header whether it has one.",
                               "row %u would be left out as the header, but looks like a record", range.first.row)
                     : 0;
}

static int take_body(Keys *keys, Step *step) {
    Range range, content;
    TRY(step_range(&range, step, "range"));
    TRY(sheet_content(&content, step->sheet, range));
    bool is_whole = range_height(range) == LAST_ROW;
    range.last = (Address){MAX(content.last.row, range.first.row),
                           range_width(range) == LAST_COLUMN ? MAX(content.last.column, 1) : range.last.column};
    bool has_header;
    TRY(sheet_load_tables(step->sheet));
    if (is_whole && content.first.row && json_boolean(step->op, "header", true)) {
        range.first.row = content.first.row;
        TRY(list_drop_titles_and_notes(&range, step->sheet));
        TRY(list_keep_first(&range, step->sheet));
    }
    keys->headed = keys->body = range;
    TRY(find_header(&has_header, keys, step));
    bool has_units = false;
    if (has_header) {
        TRY(list_drop_upper_headings(&keys->body, step->sheet));
        TRY(header_has_units(&has_units, step->sheet, keys->body));
    }
    keys->body.first.row += has_header + has_units;
    const Table *table = sheet_table_at(step->sheet, keys->body.first);
    if (table && table_has_totals(table) && keys->body.last.row == table->range.last.row)
        keys->body.last.row--;
    else if (!table)
        TRY(list_find_totals(&keys->totals, step->sheet, keys->body));
    if (keys->totals.foot) {
        keys->body.last.row = keys->totals.last_record;
        json_add_count(step->ctx, step->change, "total_row_left_in_place", keys->totals.foot);
    }
    return keys->body.first.row <= keys->body.last.row
               ? 0
               : INVALID(step, "Check the range, and set header to false if it has none.", "%s has no rows of data",
                         range_text(step->ctx, range));
}

static int order_rows(Keys *keys, Step *step) {
    size_t count = range_height(keys->body);
    Key *all = NEW_ARRAY(keys->ctx, Key, count * keys->columns.count);
    NEED(all && (keys->collation = collation_new(keys->ctx)) && (keys->rows = NEW_ARRAY(keys->ctx, KeyedRow, count)));
    NEED(keys->is_hidden = NEW_ARRAY(keys->ctx, bool, count));
    memset(keys->is_hidden, grid_hides_absent_rows(step->sheet->grid), count);
    for (size_t index = 0; index < count * keys->columns.count; index++)
        all[index].rank = RANK_EMPTY;
    for (uint32_t index = 0; index < count; index++)
        keys->rows[index] = (KeyedRow){keys, keys->body.first.row + index, all + index * keys->columns.count};
    Range compared = {0};
    EACH (column, &keys->columns)
        compared = range_union(compared,
                               (Range){{keys->body.first.row, column->column}, {keys->body.last.row, column->column}});
    TRY(sheet_require_values(step->sheet, compared, "to compare"));
    TRY(grid_visit(step->sheet->grid, keys->body.first.row, keys->body.last.row, false, read_keys, keys));
    list_sort(keys->rows, count, sizeof *keys->rows, compare_rows);
    return 0;
}

/* As in Excel, merges are no obstacle if each row has the same ones. */
static int check_merges(Step *step, Range body) {
    SCRATCH(scratch, step->ctx);
    struct Merges {
        Range first;
        uint32_t alike;
    } *columns = NEW_ARRAY(&scratch, struct Merges, range_width(body));
    Range range, odd = {0};
    NEED(columns);
    EACH_CHILD (merge, xml_child(step->sheet->grid->frame, "x:mergeCells")) {
        if (!range_parse(&range, slice_of(xml_get(merge, "ref"))) || !range_overlaps(range, body))
            continue;
        struct Merges *column = &columns[MAX(range.first.column, body.first.column) - body.first.column];
        column->first = column->first.first.row ? column->first : range;
        column->alike +=
            range_height(range) == 1 && range_covers(body, range) && range.last.column == column->first.last.column;
    }
    for (uint32_t index = 0; index < range_width(body) && !odd.first.row; index++)
        if (columns[index].alike != range_height(body))
            odd = columns[index].first;
    return odd.first.row ? INVALID(step, "Unmerge them first.", "the merged cells in %s cannot be sorted",
                                   range_text(step->ctx, odd))
                         : 0;
}

/* With no header, a text such as "B" in the first record does not hide that column. */
static int key_column(uint32_t *out, Step *step, const Keys *keys, const char *name) {
    if (keys->headed.first.row == keys->body.first.row && range_has_letter(out, keys->body, name))
        return 0;
    return step_column(out, step, keys->headed, name);
}

static int check_sortable(Step *step, Range body) {
    EACH (array, &step->sheet->grid->arrays)
        if (range_overlaps(*array, body))
            return INVALID(step, "Sort the array's source, or paste its values first.",
                           "the array formula in %s cannot be sorted", range_text(step->ctx, *array));
    TRY(check_merges(step, body));
    EACH (table, &step->sheet->tables)
        if (range_overlaps((*table)->range, body) &&
            (body.first.row < table_body(*table).first.row || body.last.row > table_body(*table).last.row))
            return INVALID(step, "Give the table's name as range.",
                           "this would sort the header or totals of the table %s in with its data", table_name(*table));
    EACH (table, &step->sheet->tables)
        if (range_overlaps((*table)->range, body) &&
            (body.first.column > (*table)->range.first.column || body.last.column < (*table)->range.last.column))
            return INVALID(step, "Give the table's name as range, and the column as by.",
                           "this would sort only some columns of the table %s, and tear its rows", table_name(*table));
    return 0;
}

/* As in Excel, a hidden row stays where it is, so a filter still hides what it hid. Gives how many there are. */
static size_t place_rows(uint32_t *new_rows, const Keys *keys) {
    uint32_t top = keys->body.first.row, next = 0;
    size_t hidden = 0;
    for (uint32_t index = 0; index < range_height(keys->body); index++) {
        uint32_t from = keys->rows[index].number - top;
        while (!keys->is_hidden[from] && keys->is_hidden[next])
            next++;
        new_rows[from] = top + (keys->is_hidden[from] ? from : next++);
        hidden += keys->is_hidden[from];
    }
    return hidden;
}

int xlsx_sort_range(Step *step) {
    SCRATCH(memory, step->ctx);
    Keys keys = {.ctx = &memory, .book = step->book};
    TRY(take_body(&keys, step));
    TRY(check_sortable(step, keys.body));
    TRY(list_refuse_group_labels(step, keys.body));
    if (keys.totals.inner)
        return INVALID(step, "Sort each group by itself, with header false.",
                       "row %u totals other rows, and would be sorted in among them", keys.totals.inner);
    TRY(list_refuse_headings(step, keys.body));
    bool *is_key = NEW_ARRAY(&memory, bool, range_width(keys.body));
    NEED(is_key);
    EACH_JSON (by, json_get(step->op, "by")) {
        KeyColumn column = {.descending = json_boolean(by, "descending", false)};
        TRY(key_column(&column.column, step, &keys,
                       cJSON_IsString(by) ? by->valuestring : json_string(by, "column", "")));
        is_key[column.column - keys.body.first.column] = true;
        TRY(LIST_ADD(&memory, &keys.columns, column));
    }
    TRY(order_rows(&keys, step));
    uint32_t *new_rows = NEW_ARRAY(&memory, uint32_t, range_height(keys.body)), top = keys.body.first.row;
    const Row **sources = NEW_ARRAY(&memory, const Row *, range_height(keys.body));
    NEED(new_rows && sources);
    size_t hidden = place_rows(new_rows, &keys);
    if (hidden)
        json_add_count(step->ctx, step->change, "hidden_rows_not_moved", hidden);
    Shift shift = {SHIFT_SORT, step->sheet, keys.body, .new_rows = new_rows};
    /* Sheets that are in line have the same labels, so a sort by those keeps them so. */
    bool is_by_label = keys.columns.count && keys.columns.items->column == keys.body.first.column;
    TRY(sort_check_stacks(&shift, json_strings(&memory, is_by_label ? json_get(step->op, "sheet") : NULL)));
    TRY(points_check_sort(&shift));
    TRY(sort_check_namesakes(&shift));
    Clip clip, staying;
    TRY(clip_take(&clip, &memory, step->sheet, keys.body));
    TRY(clip_sort_formulas(&staying, &clip, step->sheet, new_rows, is_key));
    TRY(sort_record_names(&shift, &staying));
    TRY(sheet_clear(step->sheet, keys.body, true));
    EACH (row, &clip.rows)
        sources[new_rows[row->number - top] - top] = row;
    for (uint32_t index = 0; index < range_height(keys.body); index++)
        if (sources[index])
            TRY(clip_put_row(&clip, sources[index], step->sheet, (int64_t)top + index - sources[index]->number, 0,
                             PASTE_MOVED));
    EACH (row, &staying.rows)
        TRY(clip_put_row(&staying, row, step->sheet, 0, 0, PASTE_FORMULAS));
    step_report(step, keys.body);
    MarkedSeriesList marked;
    TRY(points_find(&marked, &memory, step->book));
    TRY(points_follow(&marked, &shift));
    TRY(shift_frame(&shift));
    return shift_objects(&shift);
}

/* Whole rows go, unless that would take cells beside the list along, or move them for no reason. */
static int choose_width(Range *block, Step *step, Range body) {
    Range used = step->sheet->grid->used, left = {0}, right = {0};
    bool has_left = used.first.column<body.first.column, has_right = used.last.column> body.last.column;
    if (has_left)
        TRY(sheet_content(&left, step->sheet, (Range){{body.first.row, 1}, {body.last.row, body.first.column - 1}}));
    if (has_right)
        TRY(sheet_content(&right, step->sheet,
                          (Range){{body.first.row, body.last.column + 1}, {body.last.row, LAST_COLUMN}}));
    bool has_neighbours = left.first.row || right.first.row;
    uint32_t wider;
    TRY(list_find_wider_row(&wider, step->sheet, body));
    if (wider && has_neighbours)
        return INVALID(step, "Move that block, or what stands beside the list, with move_range first.",
                       "row %u is wider than the list above it, and would be torn as the list closes up", wider);
    if (wider || (!has_left && !has_right)) {
        block->first.column = 1;
        block->last.column = LAST_COLUMN;
    }
    return 0;
}

int xlsx_remove_duplicates(Step *step) {
    SCRATCH(memory, step->ctx);
    Keys keys = {.ctx = &memory, .book = step->book};
    TRY(take_body(&keys, step));
    TRY(list_refuse_group_labels(step, keys.body));
    TextList names = json_strings(&memory, json_get(step->op, "columns"));
    for (uint32_t index = 0; index < (names.count ? names.count : range_width(keys.body)); index++) {
        KeyColumn column = {.column = keys.body.first.column + index};
        if (names.count)
            TRY(key_column(&column.column, step, &keys, names.items[index]));
        TRY(LIST_ADD(&memory, &keys.columns, column));
    }
    TRY(order_rows(&keys, step));
    bool *repeats = NEW_ARRAY(&memory, bool, range_height(keys.body));
    NEED(repeats);
    for (uint32_t index = 1; index < range_height(keys.body); index++)
        repeats[keys.rows[index].number - keys.body.first.row] =
            !compare_keys(&keys.rows[index - 1], &keys.rows[index]);
    Shift shift = {SHIFT_DELETE, step->sheet, .block = keys.body, .closes_chains = true, .records = keys.body};
    size_t count = 0;
    for (uint32_t number = keys.body.first.row; number <= keys.body.last.row; number++) {
        count += repeats[number - keys.body.first.row];
        if (repeats[number - keys.body.first.row])
            TRY(shift_add_span(&shift, number, number));
    }
    json_add_count(step->ctx, step->change, "removed", count);
    json_add_count(step->ctx, step->change, "kept", range_height(keys.body) - count);
    if (!count)
        return 0;
    TRY(choose_width(&shift.block, step, keys.body));
    return shift_apply(&shift);
}
