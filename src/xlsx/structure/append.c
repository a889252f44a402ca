/* append_rows: more rows at the end of a table or of a sheet's data. */
#include "calc/dates.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/objects/objects.h"
#include "xlsx/structure/choices.h"
#include "xlsx/structure/clip.h"
#include "xlsx/structure/groups.h"
#include "xlsx/structure/lists.h"
#include "xlsx/structure/lower_lists.h"
#include "xlsx/structure/merges.h"
#include "xlsx/structure/odd_formulas.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/shift.h"

/* Fills down the formulas of the row `distance` above the block, where none has been written. From further up come
 * only those that a typed number has overridden, in a column that has two in a row. */
static int fill_formulas_down(Sheet *sheet, Range block, uint32_t distance) {
    SCRATCH(memory, sheet->book->ctx);
    Clip clip;
    uint32_t source = block.first.row - distance;
    TRY(clip_take(&clip, &memory, sheet, (Range){{source, block.first.column}, {source, block.last.column}}));
    TRY(record_hold_references(&clip, sheet));
    EACH (row, &clip.rows) {
        size_t kept = 0;
        EACH (cell, &row->cells) {
            Cell *below, *last, *above;
            TRY(grid_find_cell(&below, sheet->grid, (Address){block.first.row, cell->column}));
            TRY(grid_find_cell(&last, sheet->grid, (Address){block.first.row - 1, cell->column}));
            TRY(grid_find_cell(&above, sheet->grid, (Address){MAX(source - 1, 1), cell->column}));
            bool is_meant =
                distance == 1 || (cell_has_content(last) && last->type == CELL_NUMBER && above && above->formula);
            if (is_meant && cell_is_rule(cell) && !cell_has_content(below))
                row->cells.items[kept++] = *cell;
        }
        row->cells.count = kept;
        for (uint32_t number = block.first.row; number <= block.last.row; number++)
            TRY(clip_put_row(&clip, row, sheet, number - row->number, 0, PASTE_FORMULAS));
    }
    return sheet_mark_edited(sheet, block);
}

/* A misspelt header such as Qty is also a column's letter, far to the right. */
static int named_column(uint32_t *out, Step *step, Range headed, const char *name) {
    enum { ONE_LETTER = 26 };
    headed.last.column = MIN(headed.last.column, MAX(step->sheet->grid->used.last.column + 1, ONE_LETTER));
    return step_column(out, step, headed, name);
}

/* In a column with gaps, the cell above may have no format to pass on. A date then takes that of the nearest value
 * above it, if that is a date too. One that is given as a date looks past a few texts, such as "open". */
static int take_date_format(Sheet *sheet, Address at, uint32_t header, const Json *content) {
    enum { MOST_TEXTS = 10 };
    Workbook *book = sheet->book;
    bool is_typed = text_equal(json_string(content, "type", NULL), "date");
    const Json *value = is_typed ? json_get(content, "value") : content;
    const NumberFormat *format;
    Cell *cell;
    Row *row;
    double serial;
    if (!content_spells_date(value, book))
        return 0;
    TRY(grid_edit_cell(&cell, &row, sheet->grid, at));
    TRY(workbook_number_format(&format, book, cell->style));
    if (!text_equal_caseless(format->code, "General"))
        return 0;
    Cell *above = NULL;
    size_t texts_left = is_typed ? MOST_TEXTS : 1;
    for (Address up = {at.row - 1, at.column}; up.row > header && texts_left && !above; up.row--) {
        TRY(grid_find_cell(&cell, sheet->grid, up));
        if (cell_has_content(cell) && cell->type == CELL_NUMBER)
            above = cell;
        else if (cell_has_content(cell))
            texts_left--;
    }
    if (!above)
        return 0;
    TRY(workbook_number_format(&format, book, above->style));
    bool has_day = date_parse_iso(&serial, slice_of(value->valuestring), book->date1904) != TIME_ONLY;
    if (!format->is_date || format->shows_date != has_day)
        return 0;
    TRY(grid_edit_cell(&cell, &row, sheet->grid, at));
    return workbook_style_with_format(&cell->style, book, cell->style, format->code);
}

/* A row is a list from the first column on, or an object by header. Null leaves a cell to its column's formula. */
static int write_appended(Step *step, Range headed, uint32_t number) {
    Map columns = {0};
    EACH_JSON (row, json_get(step->op, "rows")) {
        Address at = {number++, headed.first.column};
        EACH_JSON (content, row) {
            uint32_t *known = map_get(&columns, content->string);
            if (content->string && !known) {
                NEED(known = NEW(step->ctx, uint32_t));
                TRY(named_column(known, step, headed, content->string));
                TRY(map_put(step->ctx, &columns, content->string, known));
            }
            at.column = known ? *known : at.column;
            if (at.column > headed.last.column)
                return INVALID(step, "Add the column first.", "a row has more cells than %s has columns",
                               range_text(step->ctx, headed));
            TRY(sheet_check_uncovered(step->sheet, at, content));
            TRY(take_date_format(step->sheet, at, headed.first.row, content));
            if (!cJSON_IsNull(content))
                TRY(cell_write(step->sheet, at, content));
            at.column++;
        }
        TRY(grid_trim(step->sheet->grid));
    }
    return 0;
}

static int gives_column(bool *out, Step *step, Range headed, const Json *row, uint32_t wanted) {
    uint32_t column = headed.first.column;
    *out = false;
    EACH_JSON (content, row) {
        if (content->string)
            TRY(named_column(&column, step, headed, content->string));
        *out |= column++ == wanted && !cJSON_IsNull(content);
    }
    return 0;
}

/* Such a formula may be an exception or the new rule. Only the caller knows, unless a table has filled the column. */
static int refuse_odd_formulas(Step *step, Range data, const OddColumns *odd, uint32_t source) {
    EACH (column, odd) {
        Cell *filled, *last;
        TRY(grid_find_cell(&filled, step->sheet->grid, (Address){data.last.row + 1, *column}));
        TRY(grid_find_cell(&last, step->sheet->grid, (Address){data.last.row, *column}));
        if (cell_has_content(filled) ||
            (source < data.last.row && (!last || last->formula || last->type != CELL_NUMBER)))
            continue;
        EACH_JSON (row, json_get(step->op, "rows")) {
            bool is_given;
            TRY(gives_column(&is_given, step, data, row, *column));
            if (!is_given)
                return INVALID(step, "Give each new row its own formula or value in that column.",
                               "the formulas in %s differ, so it is unclear how a new row is calculated",
                               range_text(step->ctx, (Range){{source - 1, *column}, {source, *column}}));
        }
    }
    return 0;
}

/* Those of the last record, and of the one before, which count where the last has a typed number. */
typedef struct OddFormulas {
    OddColumns last, overridden;
    bool is_any;
} OddFormulas;

static int find_odd_formulas(OddFormulas *out, Step *step, Range data, uint32_t spare_rows) {
    if (spare_rows || data.last.row <= data.first.row)
        return 0;
    TRY(list_find_odd_formulas(&out->last, step->ctx, step->sheet, data));
    data.last.row--;
    TRY(list_find_odd_formulas(&out->overridden, step->ctx, step->sheet, data));
    out->is_any = out->last.count || out->overridden.count;
    return 0;
}

static int continue_formulas(Step *step, Range data, Range block, const OddFormulas *odd) {
    TRY(refuse_odd_formulas(step, data, &odd->last, data.last.row));
    TRY(refuse_odd_formulas(step, data, &odd->overridden, data.last.row - 1));
    TRY(fill_formulas_down(step->sheet, block, 1));
    if (range_height(data) > 3)
        TRY(fill_formulas_down(step->sheet, block, 2));
    return 0;
}

/* Whether each row has content and no formula, so that it makes no difference to the rows that come after it. */
static bool has_plain_rows(const Json *op) {
    EACH_JSON (row, json_get(op, "rows")) {
        bool has_content = false;
        EACH_JSON (content, row) {
            if (json_get(content, "formula"))
                return false;
            has_content |= cJSON_IsNumber(content) || !text_is_empty(cJSON_GetStringValue(content));
        }
        if (!has_content)
            return false;
    }
    return true;
}

/* Making room looks at the whole workbook, so the first of a run of appends to one place does it for them all. */
static uint32_t rows_of_run(const Step *step) {
    size_t rows = 0;
    const Json *op = has_plain_rows(step->op) ? step->op->next : NULL;
    for (; op && text_equal(json_string(op, "op", NULL), "append_rows") && has_plain_rows(op) && rows < LAST_ROW &&
           text_equal(json_string(op, "sheet", ""), json_string(step->op, "sheet", "")) &&
           text_equal(json_string(op, "table", ""), json_string(step->op, "table", ""));
         op = op->next)
        rows += json_count(json_get(op, "rows"));
    return (uint32_t)MIN(rows, LAST_ROW);
}

static int append_in_room(Step *step, uint32_t count) {
    AppendRoom *room = &step->book->room;
    uint32_t first = room->block.last.row + 1;
    step->sheet = room->sheet;
    room->left -= count;
    room->block.first.row = first;
    room->block.last.row += count;
    step_report(step, room->block);
    return write_appended(step, room->headed, first);
}

/* The header's cells from the first column that the rows name to the last. */
static int find_written(Range *out, Step *step, Range headed, bool with_nulls) {
    Map seen = {0};
    *out = (Range){0};
    EACH_JSON (row, json_get(step->op, "rows")) {
        uint32_t next = headed.first.column;
        EACH_JSON (content, row) {
            uint32_t column = next++;
            if ((cJSON_IsNull(content) && !with_nulls) || (content->string && map_get(&seen, content->string)))
                continue;
            if (content->string) {
                TRY(named_column(&column, step, headed, content->string));
                TRY(map_put(step->ctx, &seen, content->string, content));
            }
            *out = range_union(*out, range_of((Address){headed.first.row, column}));
        }
    }
    return 0;
}

/* The last column that the rows write. */
static int find_reach(uint32_t *out, Step *step, Range headed) {
    Range written;
    TRY(find_written(&written, step, headed, true));
    *out = MAX(headed.first.column, written.last.column);
    return 0;
}

/* What the rows are added to. */
typedef struct Target {
    Table *table;
    Range data; /* From the header to the last record. */
    bool has_side, has_foot;
    bool has_others; /* Other lists stand above or under it. */
    bool is_blank;   /* It has a total and no record. */
    uint32_t vacant; /* The first of enough rows that have their formulas already, and wait for inputs. */
    TotalledGroup group;
    Range choices; /* One of several lists for drop-downs, which grows alone. */
} Target;

/* Whether the first of some rows has the formulas of the record above it, and nothing in the column `input`. */
static int waits_for_inputs(bool *out, Sheet *sheet, Range rows, uint32_t input) {
    Row *row, *record;
    *out = false;
    TRY(grid_find_row(&record, sheet->grid, rows.first.row - 1));
    TRY(grid_find_row(&row, sheet->grid, rows.first.row));
    if (!row || !record || cell_has_content(row_find(row, input)))
        return 0;
    EACH (cell, &row->cells) {
        if (!cell->formula || cell->column > rows.last.column)
            continue;
        const Cell *above = row_find(record, cell->column);
        *out = above && above->formula &&
               (!cell->formula->text.size || !above->formula->text.size || cell->formula->kind == FORMULA_SHARED ||
                formula_outline(above->formula->text) == formula_outline(cell->formula->text));
        if (!*out)
            break;
    }
    return 0;
}

static int find_list(Target *target, Step *step) {
    Sheet *sheet = step->sheet;
    Range *data = &target->data, all = *data;
    ListTotals totals;
    uint32_t reach;
    TRY(list_drop_pivots(data, &target->has_side, sheet));
    TRY(list_drop_titles_and_notes(data, sheet));
    TRY(list_keep_named(data, &target->has_others, sheet, json_get(step->op, "rows")));
    if (!range_equal(*data, all))
        TRY(sheet_content(data, sheet, *data));
    if ((target->table = sheet_table_at(sheet, (Address){data->last.row, data->first.column})))
        return 0;
    TRY(find_reach(&reach, step, (Range){data->first, {data->last.row, LAST_COLUMN}}));
    Range written;
    TRY(find_written(&written, step, (Range){data->first, {data->last.row, LAST_COLUMN}}, false));
    if (written.first.row && !sheet_table_at(sheet, written.first))
        TRY(choices_find_list(&target->choices, step, written));
    if (target->choices.first.row)
        return 0;
    uint32_t last_column = data->last.column;
    TRY(list_drop_side(data, sheet, reach + 1));
    if ((target->has_side |= data->last.column < last_column))
        TRY(list_drop_titles_and_notes(data, sheet));
    if ((target->table = sheet_table_at(sheet, (Address){data->last.row, data->first.column})))
        return 0;
    TRY(list_find_foot(&totals, sheet, (Range){{data->first.row + 1, data->first.column}, data->last}));
    bool waits = false;
    if (totals.last_typed && totals.last_record - totals.last_typed >= json_count(json_get(step->op, "rows")))
        TRY(waits_for_inputs(&waits, sheet, (Range){{totals.last_typed + 1, data->first.column}, data->last}, reach));
    target->vacant = waits ? totals.last_typed + 1 : 0;
    if (totals.foot && totals.is_rigid && !target->vacant)
        return INVALID(step, "Make each of its figures a SUM over the rows first, or use insert_rows and set_cells.",
                       "a total in row %u is no formula over a range, and would leave the new rows out", totals.foot);
    TRY(list_find_totalled_group(&target->group, sheet, *data, &totals));
    if (!target->vacant && totals.last_typed) {
        TRY(find_written(&written, step, (Range){data->first, {data->last.row, LAST_COLUMN}}, true));
        TRY(choices_find_short_list(&target->choices, step,
                                    (Range){data->first, {totals.last_typed, data->last.column}}, written));
    }
    target->is_blank = totals.foot && totals.last_record == data->first.row;
    data->last.row = totals.foot ? totals.last_record + target->is_blank : data->last.row;
    TRY(sheet_content(&all, sheet, (Range){{data->last.row, all.first.column}, {all.last.row, data->last.column}}));
    target->has_foot = all.last.row > data->last.row;
    return 0;
}

/* How many rows at a table's end are empty, or have only the formulas that wait for a record. `content` is what its
 * body holds. */
static int count_spare_rows(uint32_t *out, Step *step, const Table *table, Range content) {
    Range body = table_body(table);
    ListTotals totals;
    uint32_t reach;
    bool waits = false;
    *out = content.first.row ? body.last.row - content.last.row : range_height(body);
    if (*out)
        return 0;
    TRY(list_find_foot(&totals, step->sheet, body));
    if (totals.foot || totals.last_typed < body.first.row || totals.last_typed >= body.last.row)
        return 0;
    TRY(find_reach(&reach, step, table->range));
    TRY(waits_for_inputs(&waits, step->sheet, (Range){{totals.last_typed + 1, body.first.column}, body.last}, reach));
    *out = waits ? body.last.row - totals.last_typed : 0;
    return 0;
}

/* What ended at a table's last record takes in the empty rows under it that are about to be used. */
static int grow_into_empty_rows(Step *step, Range block, Json *grown) {
    Shift shift = {SHIFT_INSERT, step->sheet, block, .grows = true, .stays = true, .grown = grown};
    TRY(shift_apply(&shift));
    TRY(shift_copy_formats(&shift, "before"));
    sheet_drop_claims(step->sheet);
    return fill_formulas_down(step->sheet, block, 1);
}

static int refuse_tearing(Step *step, const Table *table) {
    uint32_t wider = 0;
    TRY(list_find_wider_row(&wider, step->sheet, table->range));
    if (wider)
        return INVALID(step, "Make room with insert_rows, which moves whole rows.",
                       "row %u is wider than the table above it, and would be torn as the table grows", wider);
    return 0;
}

/* Only the list's own columns make way, and a gap above what stands under it is kept. */
static int append_choices(Step *step, Range headed, Range list, uint32_t count) {
    Range block = {{list.last.row + 1, list.first.column}, {list.last.row + count, list.last.column}}, taken;
    if (block.last.row >= LAST_ROW)
        return INVALID(step, "Go on in another sheet.", "a sheet has at most %d rows", LAST_ROW);
    TRY(sheet_content(&taken, step->sheet, (Range){block.first, {block.last.row + 1, block.last.column}}));
    Json *grown = json_add_array(step->ctx, step->change, "grown");
    Shift shift = {SHIFT_INSERT, step->sheet, block, .grows = true, .stays = !taken.first.row, .grown = grown};
    TRY(shift_apply(&shift));
    TRY(shift_copy_formats(&shift, "before"));
    sheet_drop_claims(step->sheet);
    TRY(fill_formulas_down(step->sheet, block, 1));
    json_cut_list(step->ctx, step->change, "grown", MOST_LISTED_PLACES);
    step_report(step, block);
    return write_appended(step, headed, block.first.row);
}

/* Sets the step's sheet, and `out` if a table is named. */
static int find_sheet(Table **out, Step *step) {
    if (json_get(step->op, "table"))
        TRY(workbook_table(out, step->book, json_string(step->op, "table", "")));
    const Table *table = *out;
    TRY(workbook_sheet_to_edit(&step->sheet, step->book,
                               json_string(step->op, "sheet", table ? table->sheet->name : NULL)));
    if (table && table->sheet != step->sheet)
        return INVALID(step, "Leave sheet out.", "the table %s is on \"%s\", not on \"%s\"", table_name(table),
                       table->sheet->name, step->sheet->name);
    return workbook_load_tables(step->book);
}

int xlsx_append_rows(Step *step) {
    Table *table = NULL;
    Range data;
    uint32_t own = (uint32_t)json_count(json_get(step->op, "rows"));
    if (step->book->room.left)
        return append_in_room(step, own);
    TRY(find_sheet(&table, step));
    TRY(sheet_content(&data, step->sheet, table ? table_body(table) : WHOLE_SHEET));
    Target target = {.table = table ? table : sheet_table_at(step->sheet, (Address){data.last.row, data.first.column}),
                     .data = data};
    if (!target.table && data.first.row)
        TRY(find_list(&target, step));
    if (target.choices.first.row)
        return append_choices(step, target.data, target.choices, own);
    table = target.table;
    data = target.data;
    uint32_t spare = target.is_blank;
    Range content = {0};
    if (table) {
        TRY(sheet_content(&content, step->sheet, table_body(table)));
        TRY(count_spare_rows(&spare, step, table, content));
    }
    data = table ? (Range){table->range.first, table_body(table).last}
                 : (Range){{MAX(data.first.row, 1), MAX(data.first.column, 1)},
                           {data.last.row, target.has_side ? data.last.column : LAST_COLUMN}};
    if (target.vacant) {
        step_report(step,
                    (Range){{target.vacant, data.first.column}, {target.vacant + own - 1, target.data.last.column}});
        return write_appended(step, data, target.vacant);
    }
    OddFormulas odd = {0};
    TRY(find_odd_formulas(&odd, step, data, spare));
    bool may_run =
        !odd.is_any && data.last.row > data.first.row && !target.has_side && !target.has_others && !target.group.column;
    uint32_t count = own + (may_run ? rows_of_run(step) : 0);
    Range block = {{data.last.row + 1, table ? data.first.column : 1},
                   {data.last.row + count - spare, data.last.column}},
          taken = {0};
    if (block.last.row > LAST_ROW)
        return INVALID(step, "Go on in another sheet.", "a sheet has at most %d rows", LAST_ROW);
    bool has_empty_rows = content.first.row && content.last.row < data.last.row;
    Json *grown =
        has_empty_rows || (count > spare && data.last.row) ? json_add_array(step->ctx, step->change, "grown") : NULL;
    if (has_empty_rows)
        TRY(grow_into_empty_rows(
            step,
            (Range){{content.last.row + 1, data.first.column}, {MIN(block.last.row, data.last.row), data.last.column}},
            grown));
    if (count > spare && data.last.row) {
        /* A gap above a total or a note is kept. */
        TRY(sheet_content(&taken, step->sheet,
                          (Range){block.first, {MIN(block.last.row + target.has_foot, LAST_ROW), block.last.column}}));
        Shift shift = {SHIFT_INSERT,
                       step->sheet,
                       block,
                       .grows = true,
                       .stays = !taken.first.row && !(table && table_has_totals(table)),
                       .grown = grown};
        if (table && !shift.stays)
            TRY(refuse_tearing(step, table));
        TRY(shift_apply(&shift));
        if (data.last.row > data.first.row)
            TRY(shift_copy_formats(&shift, "before"));
        if (data.last.row > data.first.row && !table)
            TRY(sheet_repeat_merges(step->sheet, block, false, range_height(data) > 2));
        sheet_drop_claims(step->sheet);
        TRY(continue_formulas(step, data, block, &odd));
    }
    if (grown)
        json_cut_list(step->ctx, step->change, "grown", MOST_LISTED_PLACES);
    block.first.row -= spare;
    block.last.row -= count - own;
    step->book->room = (AppendRoom){step->sheet, data, block, count - own};
    step_report(step, block);
    TRY(write_appended(step, data, block.first.row));
    return list_refuse_strangers(step, &target.group, block);
}

/* Takes in the columns on one side of the last record that calculate from it, and have room under them. */
static int take_formula_columns(Range *block, Sheet *sheet, bool to_the_left) {
    uint32_t *edge = to_the_left ? &block->first.column : &block->last.column;
    while (*edge != (to_the_left ? 1 : LAST_COLUMN)) {
        uint32_t column = to_the_left ? *edge - 1 : *edge + 1;
        Cell *last;
        Range taken;
        TRY(grid_find_cell(&last, sheet->grid, (Address){block->first.row - 1, column}));
        if (!last || !last->formula || last->formula->kind >= FORMULA_ARRAY)
            break;
        TRY(sheet_content(&taken, sheet, (Range){{block->first.row, column}, {block->last.row, column}}));
        if (taken.first.row)
            break;
        *edge = column;
    }
    return 0;
}

int workbook_grow_list(Workbook *book, const char *sheet_name, Range block) {
    Sheet *sheet;
    TRY(workbook_sheet_to_edit(&sheet, book, sheet_name));
    TRY(take_formula_columns(&block, sheet, true));
    TRY(take_formula_columns(&block, sheet, false));
    Shift shift = {SHIFT_INSERT, sheet, block, .grows = true, .stays = true};
    TRY(shift_apply(&shift));
    TRY(shift_copy_formats(&shift, "before"));
    sheet_drop_claims(sheet);
    TRY(fill_formulas_down(sheet, block, 1));
    workbook_forget_stored(book);
    return 0;
}
