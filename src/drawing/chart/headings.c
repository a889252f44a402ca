/* Tells a range that starts with a record from one whose first row names the series. */
#include "drawing/chart.h"

#include <math.h>

ChartCell chart_describe_cell(const Json *cell) {
    const char *type = json_string(cell, "type", NULL);
    ChartCell out = {.format = json_string(cell, "format", NULL), .is_bold = json_boolean(cell, "bold", false)};
    if (text_equal(type, "number")) {
        out.kind = CHART_CELL_FIGURE;
        out.number = json_number(cell, "value", 0);
    } else if (*json_string(cell, "text", "")) {
        out.kind = text_equal(type, "date") ? CHART_CELL_DATE : CHART_CELL_WORDS;
    }
    return out;
}

static bool is_bare(const ChartCell *cell) {
    return !cell->format || text_in(cell->format, "General 0");
}

static bool is_percentage(const ChartCell *cell) {
    return cell->format && strchr(cell->format, '%');
}

static bool is_year(const ChartCell *cell) {
    enum { FIRST_YEAR = 1900, LAST_YEAR = 2200 };
    return is_bare(cell) && cell->number >= FIRST_YEAR && cell->number <= LAST_YEAR &&
           cell->number == floor(cell->number);
}

/* A whole number with noughts in front, such as 007, is a code. */
static bool is_code(const ChartCell *cell) {
    return cell->format && strlen(cell->format) > 1 && !cell->format[strspn(cell->format, "0")];
}

/* The formats need not be the same: a statement has a currency sign on its first line alone. */
static bool stands_out(const ChartCell *first, const ChartCell *second) {
    if (first->kind != second->kind || (first->is_bold && !second->is_bold))
        return true;
    return first->kind == CHART_CELL_FIGURE &&
           ((is_bare(first) && !is_bare(second)) || (is_code(first) && !is_code(second)) ||
            is_percentage(first) != is_percentage(second));
}

static bool starts_with_record(const ChartOpenings *lines) {
    size_t figures = 0, years = 0, counted = 0, alike = 0;
    EACH (line, lines) {
        const ChartCell *first = &line->cells[0], *second = &line->cells[1];
        bool has_categories = line == lines->items && lines->count > 1;
        if (first->kind == CHART_CELL_BLANK) {
            if (has_categories)
                return false;
            continue;
        }
        if (second->kind == CHART_CELL_BLANK ? first->kind != CHART_CELL_FIGURE : stands_out(first, second))
            return false;
        if (has_categories || first->kind != CHART_CELL_FIGURE)
            continue;
        years += is_year(first);
        counted += first->number == (double)++figures;
        alike += second->kind == CHART_CELL_FIGURE;
    }
    return alike && years < figures && (counted < figures || figures == 1);
}

static bool counts_up(const ChartOpenings *lines) {
    size_t count = 0;
    double last = -INFINITY;
    for (size_t index = 1; index < lines->count; index++) {
        const ChartCell *cell = &lines->items[index].cells[0];
        if (cell->kind != CHART_CELL_FIGURE)
            continue;
        if (!is_bare(cell) || cell->number != floor(cell->number) || cell->number <= last)
            return false;
        last = cell->number;
        count++;
    }
    return count > 1;
}

/* Lists are often keyed by a first column of numbers, such as those of shops, in any order and any format. */
static bool may_be_keys(const ChartOpenings *lines) {
    size_t count = 0;
    for (size_t index = 1; index < lines->count; index++) {
        const ChartCell *cell = &lines->items[index].cells[0];
        if (cell->kind != CHART_CELL_FIGURE)
            continue;
        if (cell->number != floor(cell->number) && text_equal(cell->format, lines->items[index].cells[1].format))
            return false;
        count++;
    }
    return count > 1;
}

int chart_lacks_headings(bool *out, Context *ctx, const ChartOpenings *lines, const Json *options) {
    *out = !json_boolean(options, "header", !starts_with_record(lines));
    if (!*out || json_peek(options, "header"))
        return 0;
    bool in_rows = text_equal(json_string(options, "series_in", ""), "rows");
    if (!(in_rows ? may_be_keys(lines) : counts_up(lines)))
        return 0;
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give header: true if they name the series, or false if they are values.",
                "the chart's range starts with figures that can be headings or a record");
}

bool chart_is_row_of_amounts(const ChartOpening *first, const char *type, const Json *options) {
    const ChartCell *heading = &first->cells[0], *amount = &first->cells[1];
    bool is_label = is_year(amount) || (is_bare(amount) && amount->number == 1);
    return !json_peek(options, "series_in") && !text_in(type, "scatter bubble") &&
           (heading->kind == CHART_CELL_WORDS || heading->kind == CHART_CELL_DATE) &&
           amount->kind == CHART_CELL_FIGURE && !is_label && json_boolean(options, "header", true);
}

const char *chart_default_name(Context *ctx, const ChartData *data) {
    return text_format(ctx, "Series %zu", data->series.count + 1);
}
