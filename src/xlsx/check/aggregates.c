/* Sums, averages and the like whose range ends before its data does. */
#include "base/number.h"
#include "xlsx/check/sheet_pass.h"
#include "xlsx/structure/shift.h"

#include <math.h>

enum { MOST_AGGREGATES = 20000, SHORTEST = 3 };

static const char aggregates[] =
    "SUM AVERAGE AVERAGEA MIN MAX MINA MAXA COUNT COUNTA MEDIAN PRODUCT SUMSQ SUMPRODUCT SUBTOTAL AGGREGATE SUMIF "
    "SUMIFS "
    "COUNTIF COUNTIFS AVERAGEIF AVERAGEIFS MINIFS MAXIFS STDEV STDEVP STDEV.S STDEV.P VAR VARP VAR.S VAR.P GEOMEAN "
    "HARMEAN "
    "MODE MODE.SNGL LARGE SMALL PERCENTILE PERCENTILE.INC PERCENTILE.EXC QUARTILE QUARTILE.INC QUARTILE.EXC TRIMMEAN "
    "AVEDEV NPV XNPV IRR XIRR MIRR CORREL SLOPE INTERCEPT";

static uint32_t length_of(Range range, bool sideways) {
    return sideways ? range_width(range) : range_height(range);
}

static void report(Check *check, Context *ctx, const char *place, const char *function, const char *sheet, Range range,
                   Range whole) {
    const char *taken = sheet ? place_text(ctx, sheet, range) : range_text(ctx, range);
    check_report(check, SEVERITY_WARNING, "sum_stops_short", place,
                 text_format(ctx, "Unless that is meant, take %s.", range_text(ctx, whole)),
                 "%s takes %s, but the data goes on to %s", function, taken, address_text(ctx, whole.last));
}

/* Where the numbers that a range ends in go on to, before the formula's own cell. */
static Address data_end(const SheetPass *pass, const Seen *cell, Range range) {
    Address end = range.last;
    const NumberRun *run = &pass->runs[end.column];
    if (range.first.column == end.column && end.column == cell->address.column && run->first <= end.row &&
        end.row < run->last && run->last < cell->address.row)
        end.row = run->last;
    if (range.first.row != end.row || end.row != cell->address.row ||
        !is_typed_number(pass_neighbour(pass, cell, 0, (int)end.column - (int)cell->address.column)))
        return end;
    while (end.column + 1 < cell->address.column &&
           is_typed_number(pass_neighbour(pass, cell, 0, (int)end.column + 1 - (int)cell->address.column)))
        end.column++;
    return end.column + 1 == cell->address.column ? end : range.last;
}

/* The call that takes a range, as it is or item by item, as SUMPRODUCT((A2:A9=1)*B2:B9) and MAX(IF(A2:A9,1)) do. */
static const Term *aggregate_of(const Term *reference) {
    const Term *call = reference->parent;
    while (call && (call->kind == TERM_BRACKETS || call->kind == TERM_UNARY ||
                    term_calls(call, "IF IFERROR FILTER UNIQUE ABS ROUND ISNUMBER") ||
                    (call->kind == TERM_OPERATION && call->first->next->joint < SIGN_UNION)))
        call = call->parent;
    return call && term_calls(call, aggregates) ? call : NULL;
}

/* Whether the same formula takes more of that row or column by another reference, as in SUM(B2:B9)+B10. */
static bool takes_more(const Seen *cell, const Term *reference, Range range, bool sideways) {
    Range rest = {range.last, range.last};
    ++*along(&rest.first, sideways);
    *along(&rest.last, sideways) += length_of(range, sideways);
    EACH (other, &cell->tree->references)
        if (*other != reference && (*other)->prefix_size == reference->prefix_size &&
            range_overlaps(area_range_at(&(*other)->area, cell->tree->origin, cell->address), rest))
            return true;
    return false;
}

static bool check_nearby(SheetPass *pass, const Seen *cell, const Term *reference, Range range) {
    Range whole = {range.first, data_end(pass, cell, range)};
    bool sideways = whole.last.column != range.last.column;
    const Term *call = address_equal(whole.last, range.last) ? NULL : aggregate_of(reference);
    if (!call || takes_more(cell, reference, range, sideways))
        return false;
    /* Half or less is a part that was chosen, except where a total stands. */
    bool is_total = call == cell->tree->root && call->count == 1 && term_calls(call, "SUM");
    if (!is_total && 2 * length_of(range, sideways) <= length_of(whole, sideways))
        return false;
    report(pass->check, pass->rows[1].memory, pass_place(pass, cell->address), call->function->name, NULL, range,
           whole);
    return true;
}

/* A range that moves along with its formula is a running total or a window. */
static bool slides(const SheetPass *pass, const Seen *cell, const Term *reference, bool sideways) {
    int down = !sideways;
    return !(sideways ? reference->area.last.fixed_column : reference->area.last.fixed_row) &&
           (is_fill_of(cell, pass_neighbour(pass, cell, -down, down - 1)) ||
            is_fill_of(cell, pass_neighbour(pass, cell, down, 1 - down)));
}

static int note_aggregate(SheetPass *pass, const Seen *cell, const Term *reference, Range range, bool is_reported) {
    Reach *reach = pass->reach;
    Sheet *home = pass->scan->sheet;
    bool sideways = range_height(range) == 1;
    const Term *call = reach->aggregates.count < MOST_AGGREGATES ? aggregate_of(reference) : NULL;
    Token token = call ? term_token(reference) : (Token){0};
    const Sheet *sheet = call ? token_sheet(pass->rows[1].memory, home->book, home, &token) : NULL;
    if (!sheet || slides(pass, cell, reference, sideways))
        return 0;
    Aggregate *last = reach->aggregates.count ? &reach->aggregates.items[reach->aggregates.count - 1] : NULL;
    bool is_filled = !address_equal(cell->tree->origin, cell->address);
    if (is_filled && last && last->sheet == sheet && range_equal(last->range, range))
        return 0;
    return LIST_ADD(reach->ctx, &reach->aggregates,
                    (Aggregate){home, sheet, cell->address, range, call->function->name,
                                is_reported || length_of(range, sideways) < SHORTEST ||
                                    takes_more(cell, reference, range, sideways)});
}

/* The range that a name stands for is noted once for each way in which a formula is written. */
static int note_named(SheetPass *pass, const Seen *cell) {
    Sheet *home = pass->scan->sheet;
    Context *scratch = pass->rows[1].memory;
    EACH_TERM (term, cell->tree->root) {
        const Term *call = term->kind == TERM_NAME ? aggregate_of(term) : NULL;
        Token token = call ? term_token(term) : (Token){0};
        const XmlNode *name =
            call && !token.book.size
                ? workbook_find_name(home->book, token_sheet(scratch, home->book, home, &token), token.body)
                : NULL;
        if (!name || !formula_is_operand(&token, slice_of(xml_text(name))) || token.kind != TOKEN_REFERENCE ||
            !token.area.last.fixed_row || !token.area.last.fixed_column)
            continue;
        const Sheet *sheet = token_sheet(scratch, home->book, home, &token);
        Range range = area_range(token.area);
        if (sheet && MAX(range_height(range), range_width(range)) >= SHORTEST &&
            pass->reach->aggregates.count < MOST_AGGREGATES)
            TRY(LIST_ADD(pass->reach->ctx, &pass->reach->aggregates,
                         (Aggregate){home, sheet, cell->address, range, call->function->name, false}));
    }
    return 0;
}

int pass_aggregates(SheetPass *pass, const Seen *cell) {
    bool is_reported = false;
    for (size_t index = 0; cell->tree && index < cell->tree->references.count; index++) {
        const Term *reference = cell->tree->references.items[index];
        if (!reference->area.is_range)
            continue;
        Range range = area_range_at(&reference->area, cell->tree->origin, cell->address);
        is_reported = is_reported || (!reference->prefix_size && check_nearby(pass, cell, reference, range));
        if (pass->reach)
            TRY(note_aggregate(pass, cell, reference, range, is_reported));
    }
    return pass->reach && cell->tree && address_equal(cell->tree->origin, cell->address) ? note_named(pass, cell) : 0;
}

/* Whether a cell is more of the same as the one before it: a number in the same format, typed or filled alike. */
static int continues(bool *out, const SheetPass *pass, const Seen *before, const Seen *cell) {
    const NumberFormat *format, *other;
    *out = before && before->value.kind == cell->value.kind &&
           (cell->value.kind == VALUE_NUMBER || cell->value.kind == VALUE_DATE) && cell->tree == before->tree;
    if (!*out || before->style == cell->style)
        return 0;
    TRY(workbook_number_format(&format, pass->scan->sheet->book, cell->style));
    TRY(workbook_number_format(&other, pass->scan->sheet->book, before->style));
    *out = format == other;
    return 0;
}

/* A typed number that is the sum of the series so far is its total, and no part of it. */
static int lengthen(Series *series, SheetPass *pass, const Seen *cell, double number, bool goes_on, bool sideways) {
    RangeIndex *index = &pass->reach->series[2 * sheet_index(pass->scan->sheet) + sideways];
    if (!goes_on || (series->length > 2 && number != 0 && fabs(number - series->sum) < 1e-6 * fabs(number))) {
        *series = (Series){cell->address, 1, .sum = number};
        return 0;
    }
    series->sum += number;
    if (++series->length > 2) {
        index->entries.items[series->entry].range.last = cell->address;
        return 0;
    }
    series->entry = (uint32_t)index->entries.count;
    return LIST_ADD(pass->reach->ctx, &index->entries, (IndexEntry){{series->first, cell->address}, 0});
}

int pass_series(SheetPass *pass) {
    Series across = {0};
    bool goes_on, is_record = false;
    EACH (cell, &pass->rows[1].cells) {
        bool has_left = cell > pass->rows[1].cells.items && cell[-1].address.column + 1 == cell->address.column;
        double number = 0;
        if (is_typed_number(cell))
            number_parse(&number, cell->value.text);
        TRY(continues(&goes_on, pass, has_left ? cell - 1 : NULL, cell));
        TRY(lengthen(&across, pass, cell, number, goes_on, true));
        if (cell->value.kind == VALUE_TEXT)
            continue;
        Series *down = &pass->series[cell->address.column];
        TRY(continues(&goes_on, pass, pass_neighbour(pass, cell, -1, 0), cell));
        TRY(lengthen(down, pass, cell, number, goes_on, false));
        is_record |= down->length > 1 && !cell->formula.data;
    }
    /* Texts go on as far as the numbers beside them, which leaves out the label of a total. */
    EACH (cell, &pass->rows[1].cells) {
        const Seen *above = cell->value.kind == VALUE_TEXT ? pass_neighbour(pass, cell, -1, 0) : NULL;
        if (cell->value.kind == VALUE_TEXT)
            TRY(lengthen(&pass->series[cell->address.column], pass, cell, 0,
                         is_record && above && above->value.kind == VALUE_TEXT && !cell->formula.data, false));
    }
    return 0;
}

/* Whether another aggregate takes what one leaves, as the second half of a year does. */
static bool is_shared_out(RangeIndex *taken, const Reach *reach, const Aggregate *aggregate, Range rest) {
    bool sideways = range_height(aggregate->range) == 1;
    range_index_fill(taken, reach->ctx);
    for (const IndexEntry *entry; (entry = range_index_take(taken, rest));)
        if (reach->aggregates.items[entry->item].sheet == aggregate->sheet && length_of(entry->range, sideways) > 1 &&
            line_of(entry->range.first, sideways) > line_of(aggregate->range.last, sideways))
            return true;
    return false;
}

int reach_report(Reach *reach, Check *check, const Workbook *book) {
    RangeIndex taken = {0};
    const Aggregate *reported = NULL;
    for (size_t index = 0; index < 2 * book->sheets.count; index++)
        range_index_fill(&reach->series[index], reach->ctx);
    for (uint32_t index = 0; index < reach->aggregates.count; index++)
        TRY(LIST_ADD(reach->ctx, &taken.entries, (IndexEntry){reach->aggregates.items[index].range, index}));
    EACH (aggregate, &reach->aggregates) {
        Range range = aggregate->range;
        bool sideways = range_height(range) == 1;
        const IndexEntry *series =
            range_index_find(&reach->series[2 * sheet_index(aggregate->sheet) + sideways], range_of(range.last));
        if (aggregate->is_excused || !series || address_equal(series->range.last, range.last) ||
            (reported && reported->home == aggregate->home && address_equal(reported->cell, aggregate->cell)))
            continue;
        Range whole = {range.first, series->range.last}, rest = {range.last, whole.last};
        ++*along(&rest.first, sideways);
        /* A subtotal that heads its lines is followed by other lines. */
        Range headed = whole;
        --*along(&headed.first, sideways);
        if (line_of(range.first, sideways) > line_of(series->range.first, sideways) + 1 ||
            2 * length_of(range, sideways) <= length_of(whole, sideways) ||
            (aggregate->home == aggregate->sheet && range_contains(headed, aggregate->cell)) ||
            is_shared_out(&taken, reach, aggregate, rest))
            continue;
        reported = aggregate;
        report(check, reach->ctx, place_text(reach->ctx, aggregate->home->name, range_of(aggregate->cell)),
               aggregate->function, aggregate->sheet == aggregate->home ? NULL : aggregate->sheet->name, range, whole);
    }
    return 0;
}
