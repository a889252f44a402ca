/* extend: one more period after the last, with its formulas, formats and heading. */
#include "base/number.h"
#include "calc/dates.h"
#include "calc/syntax/tokens.h"
#include "xlsx/periods.h"
#include "xlsx/structure/clip.h"
#include "xlsx/structure/merges.h"
#include "xlsx/structure/odd_formulas.h"
#include "xlsx/structure/remarks.h"
#include "xlsx/value.h"

#include <math.h>

enum { MONTHS = 12, MOST_MONTH_DAYS = 31 };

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

/* The whole numbers that rise by one up to a cell, and what stands before them. */
typedef struct Count {
    double first, last;
    double before;     /* 0 if they are the first numbers of their line. */
    const char *label; /* Of the line, in lower case. */
} Count;

static int read_count(Count *out, Context *ctx, Sheet *sheet, Address at, bool sideways) {
    bool is_rising = true;
    *out = (Count){.label = ""};
    for (uint32_t length = 0; line_of(at, sideways); --*along(&at, sideways)) {
        Cell *cell;
        double number;
        TRY(grid_find_cell(&cell, sheet->grid, at));
        if (!cell_has_content(cell))
            continue;
        if (cell->type != CELL_NUMBER || !number_parse(&number, cell->value)) {
            TRY(sheet_text_at(&out->label, ctx, sheet, at));
            out->label = text_lower(ctx, out->label);
            break;
        }
        if (!length++) {
            out->first = out->last = number;
        } else if (is_rising && number == out->first - 1) {
            out->first = number;
        } else if (is_rising) {
            out->before = number;
            is_rising = false;
        }
        if (!is_rising && out->first == out->last)
            break;
    }
    return context_check(ctx);
}

/* "Day", "Week no." or "#", but not "Units per day" or "No. of staff". */
static bool names_a_counter(Context *ctx, const char *label) {
    static const char gaps[] = " \n.:_/";
    size_t words = 0;
    bool is_counter = false;
    for (const char *at = label; *(at += strspn(at, gaps)); at += strcspn(at, gaps)) {
        const char *word = slice_copy(ctx, slice_between(at, at + strcspn(at, gaps)));
        if (text_in(word, "per of a") || ++words > 2)
            return false;
        is_counter = text_in(word, "day week wk month quarter year period no nr # id index step round") ||
                     (is_counter && text_equal(word, "number"));
    }
    return is_counter;
}

/* What follows a counter such as 1, 2, 3; NULL for any other number. Figures may rise by one too, so it must be named
 * as one. One that has started again, as the days of months do, gives a
 * JSON null where it may do so once more. */
static int next_count(Json **out, Step *step, Address source, bool sideways, uint32_t steps) {
    enum { LEAST_MONTH_DAYS = 28 };
    SCRATCH(scratch, step->ctx);
    Count count;
    *out = NULL;
    TRY(read_count(&count, &scratch, step->sheet, source, sideways));
    double rises = count.last - count.first, next = count.last + steps;
    if (count.last != floor(count.last) || rises < 1 || !names_a_counter(&scratch, count.label))
        return 0;
    double most = count.before > LEAST_MONTH_DAYS && count.before <= MOST_MONTH_DAYS ? LEAST_MONTH_DAYS : count.before;
    *out = count.before > count.first && next > most ? json_new_null(step->ctx) : json_new_number(step->ctx, next);
    return 0;
}

/* What follows a constant, if it heads a period: a date, a year, a month, a quarter or a count. Else NULL. Below the
 * first heading, as in a second block of the sheet, a year or a numbered period needs more before it to tell it from
 * data. */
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
    else if (last > 0 && last == before + 1)
        TRY(next_count(out, step, source, sideways, steps));
    else
        *out = json_new_string(step->ctx, text_or(period_later_in_year(step->ctx, text, steps),
                                                  is_heading ? period_later_numbered(step->ctx, text, steps) : NULL));
    return 0;
}

/* =892.75 and =12+5 are one period's figures, as a typed number is. */
static bool is_typed(const Cell *cell) {
    if (!cell->formula)
        return cell->value.data;
    Slice rest = cell->formula->text;
    for (Token token; token_next(&token, &rest);)
        if (token.kind != TOKEN_NUMBER && token.kind != TOKEN_OPERATOR && token.kind != TOKEN_SPACE &&
            !slice_is(token.text, "(") && !slice_is(token.text, ")"))
            return false;
    return cell->formula->text.size && cell->formula->kind < FORMULA_ARRAY;
}

static int settle_constants(Step *step, const Shift *shift, Range source) {
    SCRATCH(memory, step->ctx);
    Clip clip, periods;
    bool is_first = true, copies = text_equal(json_string(step->op, "inputs", ""), "copy");
    TRY(clip_take(&clip, &memory, step->sheet, source));
    *along(&source.first, shift->sideways) -=
        MIN(line_of(source.first, shift->sideways) - 1, (uint32_t)PERIODS_COMPARED);
    TRY(clip_take(&periods, &memory, step->sheet, source));
    EACH (row, &clip.rows) {
        EACH (cell, &row->cells) {
            Address from = {row->number, cell->column}, to = from;
            bool is_odd = period_has_odd_formula(&periods, from, shift->sideways);
            if (is_odd)
                json_add_string(step->ctx, json_array_at(step->ctx, step->change, "one_off_formulas"), NULL,
                                address_text(step->ctx, from));
            for (uint32_t steps = 1; (is_odd || is_typed(cell)) &&
                                     ++*along(&to, shift->sideways) <= line_of(shift->block.last, shift->sideways);
                 steps++) {
                Json *heading;
                TRY(next_heading(&heading, step, from, shift->sideways, steps, is_first));
                const char *list = heading ? "continued" : "copied";
                if (heading ? cJSON_IsNull(heading) : !copies) {
                    list = "left_empty";
                    TRY(cell_write(step->sheet, to, json_new_null(&memory)));
                    TRY(remark_empty_input(step->sheet, to));
                } else if (heading) {
                    TRY(cell_write(step->sheet, to, heading));
                }
                json_add_string(step->ctx, json_array_at(step->ctx, step->change, list), NULL,
                                address_text(step->ctx, to));
            }
            is_first &= !cell_has_content(cell);
        }
    }
    return 0;
}

/* Whether a heading such as FY2025 is as wide as the one before it, so that the new period is no part of it. */
static int is_complete(bool *out, Step *step, const XmlNode *merges, Range merge, bool sideways) {
    uint32_t length = line_of(merge.last, sideways) - line_of(merge.first, sideways) + 1;
    Cell *cell;
    Value value = {0};
    TRY(grid_find_cell(&cell, step->sheet->grid, merge.first));
    if (cell)
        TRY(value_of_cell(&value, step->ctx, step->book, cell));
    *out = line_of(merge.first, sideways) > length && strpbrk(slice_copy(step->ctx, value.text), "0123456789") &&
           xml_child_with(merges, "x:mergeCell", "ref",
                          range_text(step->ctx, range_moved(merge, sideways ? 0 : -(int64_t)length,
                                                            sideways ? -(int64_t)length : 0)));
    return 0;
}

/* A merged heading that ended over the last period takes in the new ones. */
static int widen_headings(Step *step, const Shift *shift) {
    bool sideways = shift->sideways, stays;
    XmlNode *merges = xml_child(step->sheet->grid->frame, "x:mergeCells");
    EACH_CHILD (node, merges) {
        Range merge;
        if (!range_parse(&merge, slice_of(xml_get(node, "ref"))) || !shift_would_grow(shift, merge) ||
            line_of(merge.first, sideways) == line_of(merge.last, sideways))
            continue;
        TRY(is_complete(&stays, step, merges, merge, sideways));
        if (stays)
            continue;
        *along(&merge.last, sideways) = line_of(shift->block.last, sideways);
        xml_set(step->ctx, node, "ref", range_text(step->ctx, merge));
        shift_note_growth(shift, "merged heading", range_text(step->ctx, merge));
    }
    return 0;
}

/* How many months the period lasts that this cell heads, or 0. */
static int months_headed(uint32_t *out, Context *ctx, Sheet *sheet, Address at, bool sideways) {
    enum { LEAST_MONTH_DAYS = 28 };
    Address previous = at;
    double last, before;
    bool is_date = false, was_date = false;
    const char *text;
    --*along(&previous, sideways);
    TRY(number_at(&last, &is_date, sheet, at));
    TRY(number_at(&before, &was_date, sheet, previous));
    TRY(sheet_text_at(&text, ctx, sheet, at));
    *out = is_date ? 0 : period_months(ctx, text);
    for (uint32_t months = 1; is_date && was_date && months < MONTHS; months++)
        if (last - before >= months * LEAST_MONTH_DAYS && last - before <= months * MOST_MONTH_DAYS)
            *out = months;
    return 0;
}

/* Reads the headings after that of the last period, so that a total under "Q4" takes in no January. */
static int read_total_headings(Shift *shift, Context *memory, uint32_t line) {
    enum { MOST_TITLE_LINES = 20, MOST_HEADINGS = 100 };
    bool sideways = shift->sideways;
    Address at = {0};
    uint32_t unit = 0, *across = along(&at, !sideways);
    *along(&at, sideways) = line;
    while ((!unit || unit >= MONTHS) && ++*across <= MOST_TITLE_LINES)
        TRY(months_headed(&unit, memory, shift->sheet, at, sideways));
    if (!unit || unit >= MONTHS)
        return 0;
    shift->last_headed = MIN(line + MOST_HEADINGS, line_of(shift->sheet->grid->used.last, sideways));
    uint8_t *periods = NEW_ARRAY(memory, uint8_t, shift->last_headed + 1);
    NEED(shift->periods_in = periods);
    while (++*along(&at, sideways) <= shift->last_headed) {
        const char *text;
        TRY(sheet_text_at(&text, memory, shift->sheet, at));
        periods[line_of(at, sideways)] = (uint8_t)(period_months(memory, text) / unit);
    }
    return 0;
}

int xlsx_extend(Step *step) {
    static const char *const lists[] = {"grown", "continued", "copied", "left_empty", "one_off_formulas"};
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
    SCRATCH(memory, step->ctx);
    TRY(read_total_headings(&shift, &memory, line));
    TRY(sheet_content(&taken, step->sheet, shift.block));
    shift.adds_period = true;
    shift.was_empty = !taken.first.row;
    step_report(step, shift.block);
    TRY(shift_apply(&shift));
    TRY(LIST_ADD(step->ctx, &step->book->fresh_periods, (FreshPeriod){step->sheet, shift.block}));
    TRY(shift_copy_formats(&shift, "before"));
    TRY(sheet_copy_range(step->sheet, source, step->sheet, shift.block, PASTE_FORMULAS));
    TRY(settle_constants(step, &shift, source));
    TRY(widen_headings(step, &shift));
    TRY(sheet_repeat_merges(step->sheet, shift.block, sideways, false));
    for (size_t index = 0; index < COUNT(lists); index++)
        json_cut_list(step->ctx, step->change, lists[index], MOST_LISTED_PLACES);
    return 0;
}
