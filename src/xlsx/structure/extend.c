/* extend and append_rows: more of the same, at the end. */
#include "base/number.h"
#include "xlsx/dates.h"
#include "xlsx/objects/objects.h"
#include "xlsx/periods.h"
#include "xlsx/structure/clip.h"
#include "xlsx/structure/shift.h"
#include "xlsx/value.h"

enum { MOST_LISTED = 40, MONTHS = 12, MOST_MONTH_DAYS = 31 };

static int number_at(double *number, bool *is_date, Sheet *sheet, Address address) {
    Cell *cell = NULL;
    const NumberFormat *format;
    *number = 0;
    if (address.row && address.column)
        TRY(grid_find_cell(&cell, sheet->grid, address));
    if (!cell || cell->type != CELL_NUMBER || !number_parse(number, cell->value))
        return 0;
    TRY(workbook_number_format(&format, sheet->book, cell->style));
    *is_date = format->is_date;
    return 0;
}

static bool ends_month(double serial, bool date1904) {
    Moment next;
    return date_from_serial(&next, serial + 1, date1904, 1) && next.day == 1;
}

/* The date that many steps after two others: by months if they are whole months apart, and else by days. */
static double later_date(Context *ctx, double before, double last, uint32_t steps, bool date1904) {
    Moment one, other;
    double serial = last + (last - before) * steps;
    bool at_end = ends_month(before, date1904) && ends_month(last, date1904);
    if (!date_from_serial(&one, before, date1904, 1) || !date_from_serial(&other, last, date1904, 1) ||
        (one.day != other.day && !at_end))
        return serial;
    int64_t month = other.year * MONTHS + other.month - 1;
    month += (month - (one.year * MONTHS + one.month - 1)) * steps;
    for (int day = at_end ? MOST_MONTH_DAYS : other.day; day > 0; day--)
        if (date_parse_iso(
                &serial,
                slice_of(text_format(ctx, "%04" PRId64 "-%02" PRId64 "-%02d", month / MONTHS, month % MONTHS + 1, day)),
                date1904))
            break;
    return serial;
}

/* What follows a constant, if it heads a period: a date, a year, a month or a quarter. Else NULL. Below the first
 * heading, as in a second block of the sheet, a year or a numbered period needs more before it to tell it from data. */
static int next_heading(Json **out, Step *step, Address source, bool sideways, uint32_t steps, bool is_first) {
    enum { EARLIEST_YEAR = 1900, LATEST_YEAR = 2200 };
    Address previous = source;
    double last, before, earlier;
    bool is_date = false, was_date = false;
    const char *text, *text_before = "";
    --*along(&previous, sideways);
    TRY(number_at(&last, &is_date, step->sheet, source));
    TRY(number_at(&before, &was_date, step->sheet, previous));
    TRY(sheet_text_at(&text, step->ctx, step->sheet, source));
    TRY(line_of(previous, sideways) ? sheet_text_at(&text_before, step->ctx, step->sheet, previous) : 0);
    *along(&previous, sideways) -= line_of(previous, sideways) > 0;
    TRY(number_at(&earlier, &(bool){false}, step->sheet, previous));
    bool is_heading = is_first || text_equal(period_later_numbered(step->ctx, text_before, 1), text);
    if (is_date && was_date && last > before)
        *out = json_new_number(step->ctx, later_date(step->ctx, before, last, steps, step->book->date1904));
    else if ((is_first || before == earlier + 1) && last == before + 1 && last > EARLIEST_YEAR && last < LATEST_YEAR)
        *out = json_new_number(step->ctx, last + steps);
    else if (is_date)
        *out = NULL;
    else
        *out = json_new_string(step->ctx, text_or(period_later_in_year(step->ctx, text, steps),
                                                  is_heading ? period_later_numbered(step->ctx, text, steps) : NULL));
    return 0;
}

static int settle_constants(Step *step, const Shift *shift, Range source) {
    SCRATCH(memory, step->ctx);
    Clip clip;
    bool is_first = true, copies = text_equal(json_string(step->op, "inputs", ""), "copy");
    TRY(clip_take(&clip, &memory, step->sheet, source));
    EACH (row, &clip.rows) {
        EACH (cell, &row->cells) {
            Address from = {row->number, cell->column}, to = from;
            for (uint32_t steps = 1; !cell->formula && cell->value.data &&
                                     ++*along(&to, shift->sideways) <= line_of(shift->block.last, shift->sideways);
                 steps++) {
                Json *heading;
                TRY(next_heading(&heading, step, from, shift->sideways, steps, is_first));
                if (heading || !copies)
                    TRY(cell_write(step->sheet, to, heading ? heading : json_new_null(&memory)));
                json_add_string(step->ctx,
                                json_array_at(step->ctx, step->change,
                                              heading  ? "continued"
                                              : copies ? "copied"
                                                       : "left_empty"),
                                NULL, address_text(step->ctx, to));
            }
            is_first &= !cell_has_content(cell);
        }
    }
    return 0;
}

int xlsx_extend(Step *step) {
    static const char *const lists[] = {"grown", "continued", "copied", "left_empty"};
    const char *letter = json_string(step->op, "column", NULL);
    bool sideways = letter;
    uint32_t line = (uint32_t)json_integer(step->op, "row", 0), count = (uint32_t)json_integer(step->op, "count", 1);
    if (sideways == (line > 0) || (letter && !column_parse(&line, slice_of(letter))) ||
        line + count > (sideways ? LAST_COLUMN : LAST_ROW))
        return INVALID(step, "Give the last period's column as a letter, or its row as a number.",
                       "exactly one of column and row is needed, with room after it");
    Shift shift = {SHIFT_INSERT,         step->sheet,   lines_range(line + 1, line + count, sideways),
                   .sideways = sideways, .grows = true, .grown = json_add_array(step->ctx, step->change, "grown")};
    Range source = lines_range(line, line, sideways);
    Range taken;
    TRY(sheet_content(&taken, step->sheet, shift.block));
    shift.adds_period = true;
    shift.was_empty = !taken.first.row;
    step_report(step, shift.block);
    TRY(shift_apply(&shift));
    TRY(LIST_ADD(step->ctx, &step->book->fresh_periods, (FreshPeriod){step->sheet, shift.block}));
    TRY(shift_copy_formats(&shift, line));
    TRY(sheet_copy_range(step->sheet, source, step->sheet, shift.block, PASTE_FORMULAS));
    TRY(settle_constants(step, &shift, source));
    for (size_t index = 0; index < COUNT(lists); index++)
        json_cut_list(step->ctx, step->change, lists[index], MOST_LISTED);
    return 0;
}

/* Fills down the formulas of the row above the block, where a table's own have not been written. */
static int fill_formulas_down(Sheet *sheet, Range block) {
    SCRATCH(memory, sheet->book->ctx);
    Clip clip;
    TRY(clip_take(&clip, &memory, sheet,
                  (Range){{block.first.row - 1, block.first.column}, {block.first.row - 1, block.last.column}}));
    EACH (row, &clip.rows) {
        size_t kept = 0;
        EACH (cell, &row->cells) {
            Cell *below;
            TRY(grid_find_cell(&below, sheet->grid, (Address){block.first.row, cell->column}));
            if (cell->formula && !cell_has_content(below))
                row->cells.items[kept++] = *cell;
        }
        row->cells.count = kept;
        for (uint32_t number = block.first.row; number <= block.last.row; number++)
            TRY(clip_put_row(&clip, row, sheet, number - row->number, 0, PASTE_FORMULAS));
    }
    return sheet_mark_edited(sheet, block);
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
                TRY(step_column(known, step, headed, content->string));
                TRY(map_put(step->ctx, &columns, content->string, known));
            }
            at.column = known ? *known : at.column;
            if (at.column > headed.last.column)
                return INVALID(step, "Add the column first.", "a row has more cells than %s has columns",
                               range_text(step->ctx, headed));
            if (!cJSON_IsNull(content))
                TRY(cell_write(step->sheet, at, content));
            at.column++;
        }
        TRY(grid_trim(step->sheet->grid));
    }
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
    for (; text_equal(json_string(op, "op", NULL), "append_rows") && has_plain_rows(op) && rows < LAST_ROW &&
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

int xlsx_append_rows(Step *step) {
    Table *table = NULL;
    Range data;
    uint32_t own = (uint32_t)json_count(json_get(step->op, "rows"));
    if (step->book->room.left)
        return append_in_room(step, own);
    if (json_get(step->op, "table"))
        TRY(workbook_table(&table, step->book, json_string(step->op, "table", "")));
    TRY(workbook_sheet_to_edit(&step->sheet, step->book,
                               table ? table->sheet->name : json_string(step->op, "sheet", NULL)));
    TRY(workbook_load_tables(step->book));
    TRY(sheet_content(&data, step->sheet, table ? table_body(table) : WHOLE_SHEET));
    table = table ? table : sheet_table_at(step->sheet, (Address){data.last.row, data.first.column});
    /* A table with no data has one empty row, which is used first. */
    uint32_t spare = table && !data.first.row && range_height(table_body(table)) == 1;
    data = table ? (Range){table->range.first, table_body(table).last}
                 : (Range){{MAX(data.first.row, 1), MAX(data.first.column, 1)}, {data.last.row, LAST_COLUMN}};
    uint32_t count = own + (data.last.row > data.first.row ? rows_of_run(step) : 0);
    Range block = {{data.last.row + 1, table ? data.first.column : 1},
                   {data.last.row + count - spare, data.last.column}},
          taken = {0};
    if (block.last.row > LAST_ROW)
        return INVALID(step, "Go on in another sheet.", "a sheet has at most %d rows", LAST_ROW);
    if (count > spare && data.last.row) {
        TRY(sheet_content(&taken, step->sheet, block));
        Shift shift = {SHIFT_INSERT,
                       step->sheet,
                       block,
                       .grows = true,
                       .stays = !taken.first.row && !(table && table_has_totals(table)),
                       .grown = json_add_array(step->ctx, step->change, "grown")};
        TRY(shift_apply(&shift));
        if (data.last.row > data.first.row)
            TRY(shift_copy_formats(&shift, data.last.row));
        TRY(fill_formulas_down(step->sheet, block));
        json_cut_list(step->ctx, step->change, "grown", MOST_LISTED);
    }
    block.first.row -= spare;
    block.last.row -= count - own;
    step->book->room = (AppendRoom){step->sheet, data, block, count - own};
    step_report(step, block);
    return write_appended(step, data, block.first.row);
}
