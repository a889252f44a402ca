/* The series that draw a waterfall, a funnel, a histogram, a Pareto chart, the totals of stacks and a target. Each
 * value is worked out here for the cache, and is a formula on the sheet of workings, so that the chart follows its
 * cells. */
#include "base/number.h"
#include "drawing/chart/internal.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_COLUMNS = 16, MOST_ROWS = 1000, MOST_BINS = 200 };

#define NO_FIGURE "–"
#define UNMEASURED " (no figure)"

typedef struct Workings {
    Context *ctx;
    ChartJob *job;
    const char *sheet;
    Json *cells, *formats;
    const ChartSeries *first; /* Of the source. */
    ChartNumbers numbers;     /* Its values. */
    const char *format;
    bool has_formulas;
    size_t columns;
    const char *headings[MOST_COLUMNS];
    Json *values[MOST_COLUMNS];
} Workings;

static size_t add_column(Workings *work, const char *heading) {
    work->headings[work->columns] = heading;
    work->values[work->columns] = json_new_array(work->ctx);
    json_add_string(work->ctx, work->cells, chart_address(work->ctx, (long)work->columns + 1, 1, ""), heading);
    return work->columns++;
}

/* The next cell of a column. */
static void put(Workings *work, size_t column, size_t index, Json *value, const char *formula) {
    Context *ctx = work->ctx;
    const char *cell = chart_address(ctx, (long)column + 1, (long)index + 2, "");
    json_add(work->values[column], NULL, value);
    if (formula && work->has_formulas)
        json_add_string(ctx, json_add_object(ctx, work->cells, cell), "formula", formula);
    else if (!cJSON_IsNull(value))
        json_add(work->cells, cell, json_copy(ctx, value));
}

static void put_number(Workings *work, size_t column, size_t index, double value, const char *formula) {
    put(work, column, index, isnan(value) ? json_new_null(work->ctx) : json_new_number(work->ctx, value + 0.0),
        formula);
}

static void set_format(Workings *work, size_t column, size_t first, size_t last, const char *format) {
    if (!format || text_equal(format, "General"))
        return;
    json_add_string(
        work->ctx, json_array_at(work->ctx, work->formats, format), NULL,
        text_format(work->ctx, "%c%zu:%c%zu", (char)('A' + column), first + 2, (char)('A' + column), last + 2));
}

static const char *reference_to(const Workings *work, size_t column, long top, long bottom) {
    ChartBlock block = {work->sheet, (long)column + 1, top, (long)column + 1, bottom};
    return work->sheet ? chart_block_text(work->ctx, block) : NULL;
}

static ChartCells cells_of(Workings *work, size_t column, const char *format) {
    size_t count = json_count(work->values[column]);
    set_format(work, column, 0, count - 1, format);
    return (ChartCells){reference_to(work, column, 2, (long)count + 1), work->values[column], format};
}

static ChartSeries series_of(Workings *work, size_t column, ChartRole role, const char *format) {
    return (ChartSeries){.name = work->headings[column],
                         .name_reference = reference_to(work, column, 1, 1),
                         .values = cells_of(work, column, format),
                         .role = role};
}

/* The series that stands for the caller's has its name. */
static int add_named(Workings *work, ChartSeries series) {
    series.name = work->first->name;
    series.name_reference = work->first->name_reference;
    return LIST_ADD(work->ctx, &work->job->drawn.series, series);
}

static const char *cell_at(const Workings *work, const ChartSeries *series, size_t index) {
    return text_or(chart_slice(work->ctx, series->values.reference, index, index), "");
}

static const char *shown(const Workings *work, double number, const char *format) {
    const Host *host = work->job->edit->host;
    return host->show_number(host->self, number, text_or(format, "General"));
}

/* A figure that is missing is not 0. */
static const char *label_for(const Workings *work, double number, const char *format) {
    return isnan(number) ? NO_FIGURE : shown(work, number, format);
}

static double or_zero(double number) {
    return isnan(number) ? 0 : number;
}

/* Sums of decimals leave traces in their last digits. */
static double tidied(Context *ctx, double number) {
    return strtod(text_format(ctx, "%.14g", number), NULL);
}

static bool is_total(const Workings *work, const Json *name, size_t index) {
    const ChartRecipe *recipe = &work->job->recipe;
    EACH_JSON (total, recipe->totals)
        if (text_equal(chart_point_name(work->ctx, total), chart_point_name(work->ctx, name)))
            return true;
    return (recipe->starts_with_total && !index) || (recipe->ends_with_total && index + 1 == work->numbers.count);
}

/* How far a figure may be from the truth by rounding: half of the last decimal that any of them has. */
static double rounding_of(const ChartNumbers *numbers) {
    double unit = 1;
    for (size_t at = 0; at < numbers->count; at++)
        while (unit > 1e-9 && fabs(remainder(or_zero(numbers->items[at]), unit)) > unit * 1e-6)
            unit /= 10;
    return unit / 2;
}

static bool is_given_figures(const ChartJob *job) {
    bool is_given = job->is_new;
    EACH_JSON (option, job->options) {
        is_given |= text_in(option->string, "from data totals type");
        EACH_JSON (entry, text_equal(option->string, "series") ? option : NULL)
            is_given |= json_peek(entry, "values") != NULL;
    }
    return is_given && !json_peek(job->options, "is_fallback");
}

int chart_check_totals(const ChartJob *job, const ChartNumbers *numbers, const bool *stands) {
    Context *ctx = job->edit->ctx;
    const Json *name = json_first(chart_shown_categories(ctx, job->root, &job->source.categories));
    double end = 0, rounding = rounding_of(numbers);
    size_t steps = 0;
    if (!is_given_figures(job))
        return 0;
    for (size_t at = 0; at < numbers->count; at++, name = name ? name->next : NULL) {
        double value = numbers->items[at];
        if (isnan(value))
            continue;
        if (!stands[at]) {
            end += value;
            steps++;
            continue;
        }
        /* A total that follows another with no step between begins a bridge of its own. */
        if (steps && fabs(value - end) > rounding * (double)(steps + 2) + fabs(value) / 1000)
            return FAIL(ctx, QUIRE_REFUSED,
                        "Correct the figures, with a minus on each fall; add a step for the difference; or leave the "
                        "total empty (null) to have it worked out.",
                        "the waterfall's total \"%s\" is %.12g, but the bars before it come to %.12g, a difference of "
                        "%.10g",
                        text_brief(ctx, chart_point_name(ctx, name), 60), value, end, value - end);
        end = value;
        steps = 0;
    }
    return 0;
}

/* A balance that is taken for a step counts everything twice. A step may match by chance, so only the caller can tell.
 */
static int refuse_unnamed_total(const Workings *work, const Json *name) {
    const ChartJob *job = work->job;
    double end = 0, rounding = rounding_of(&work->numbers);
    size_t steps = 0;
    if (json_peek(job->options, "totals") || text_equal(job->old_recipe.type, "waterfall") || !is_given_figures(job))
        return 0;
    for (size_t at = 0; at < work->numbers.count; at++, name = name ? name->next : NULL) {
        double value = work->numbers.items[at];
        if (isnan(value))
            continue;
        if (is_total(work, name, at)) {
            end = value;
            steps = 0;
            continue;
        }
        if (at > 1 && steps && fabs(value - end) < fmin(rounding * (double)(steps + 2), fabs(value) / 100))
            return FAIL(work->ctx, QUIRE_INVALID_ARGUMENT,
                        "Name the opening balance, the subtotals and the closing balance in totals. If all are steps, "
                        "give totals: [].",
                        "the waterfall's \"%s\" is %.12g, which the bars before it come to, but it would be drawn as "
                        "one more step",
                        text_brief(work->ctx, chart_point_name(work->ctx, name), 60), value);
        end += value;
        steps++;
    }
    return 0;
}

static int check_totals(const Workings *work, const Json *name) {
    TRY(refuse_unnamed_total(work, name));
    bool *stands = NEW_ARRAY(work->ctx, bool, work->numbers.count + 1);
    NEED(stands);
    for (size_t at = 0; at < work->numbers.count; at++, name = name ? name->next : NULL)
        stands[at] = is_total(work, name, at);
    return chart_check_totals(work->job, &work->numbers, stands);
}

/* `ends` is the column with the level at which each bar ends. */
static int work_out_links(Workings *work, size_t ends) {
    enum { SERIES = 3 };
    ChartNumbers levels = chart_numbers(work->ctx, work->values[ends]);
    for (size_t first = 0; first < SERIES && first + 1 < levels.count; first++) {
        size_t column = add_column(work, text_format(work->ctx, "Link %zu", first + 1));
        for (size_t at = 0; at < levels.count; at++) {
            size_t past = (at + SERIES - first) % SERIES, from = at - past;
            if (past < 2 && at >= past && from + 1 < levels.count)
                put_number(work, column, at, levels.items[from],
                           text_format(work->ctx, "%c%zu", (char)('A' + ends), from + 2));
            else
                put_number(work, column, at, NAN, NULL);
        }
        TRY(LIST_ADD(work->ctx, &work->job->drawn.series,
                     series_of(work, column, (ChartRole)(CHART_LINK_1 + first), work->format)));
    }
    return 0;
}

/* A step that crosses zero has a bar on either side of it, since bars stack away from zero. */
static int work_out_waterfall(Workings *work) {
    enum { START, END, BASE, TOTAL, RISE, RISE_BELOW, FALL, FALL_BELOW, TOP, LABEL };
    static const char *const headings[] = {
        "Start", "End",  "Base", "Total", "Increase", "Increase below zero", "Decrease", "Decrease below zero",
        "Top",   "Label"};
    Context *ctx = work->ctx;
    const char *plain = text_or(work->format, "General"),
               *with_sign = strchr(plain, ';') ? plain : text_format(ctx, "+%s;-%s;%s", plain, plain, plain);
    const Json *name = json_first(chart_shown_categories(ctx, work->job->root, &work->job->source.categories));
    Json *labels = json_new_array(ctx);
    double end = 0;
    TRY(check_totals(work, name));
    for (size_t column = 0; column < COUNT(headings); column++)
        add_column(work, headings[column]);
    for (size_t at = 0, row = 2; at < work->numbers.count; at++, row++, name = name ? name->next : NULL) {
        bool stands = is_total(work, name, at);
        double value = work->numbers.items[at], start = stands ? 0 : end;
        const char *cell = cell_at(work, work->first, at), *previous = at ? text_format(ctx, "B%zu", row - 1) : "0",
                   *pair = text_format(ctx, "A%zu:B%zu", row, row),
                   *up = text_format(ctx, "MAX(B%zu,0)-MAX(A%zu,0)", row, row),
                   *down = text_format(ctx, "MIN(B%zu,0)-MIN(A%zu,0)", row, row);
        end = stands && isnan(value) ? end : start + or_zero(value);
        double above = fmax(end, 0) - fmax(start, 0), below = fmin(end, 0) - fmin(start, 0);
        put_number(work, START, at, start, stands ? NULL : previous);
        put_number(work, END, at, end,
                   stands ? text_format(ctx, "IF(ISNUMBER(%s),%s,%s)", cell, cell, previous)
                          : text_format(ctx, "A%zu+N(%s)", row, cell));
        put_number(work, BASE, at, fmax(fmin(start, end), 0) + fmin(fmax(start, end), 0),
                   text_format(ctx, "MAX(MIN(%s),0)+MIN(MAX(%s),0)", pair, pair));
        put_number(work, TOTAL, at, stands ? end : NAN, stands ? text_format(ctx, "B%zu", row) : NULL);
        const double parts[] = {fmax(above, 0), -fmax(below, 0), -fmin(above, 0), fmin(below, 0)};
        const char *const formulas[] = {text_format(ctx, "MAX(%s,0)", up), text_format(ctx, "-MAX(%s,0)", down),
                                        text_format(ctx, "-MIN(%s,0)", up), text_format(ctx, "MIN(%s,0)", down)};
        for (size_t part = 0; part < COUNT(parts); part++)
            put_number(work, RISE + part, at, stands || isnan(value) ? NAN : parts[part],
                       stands ? NULL : formulas[part]);
        put_number(work, TOP, at, fmax(start, end), text_format(ctx, "MAX(%s)", pair));
        double own = stands ? tidied(ctx, end) : value;
        put_number(work, LABEL, at, own,
                   stands ? text_format(ctx, "B%zu", row)
                          : text_format(ctx, "IF(ISNUMBER(%s),%s,\"" NO_FIGURE "\")", cell, cell));
        set_format(work, LABEL, at, at, stands ? plain : with_sign);
        json_add_string(ctx, labels, NULL, label_for(work, own, stands ? plain : with_sign));
    }
    for (size_t column = BASE; column < TOP; column++)
        TRY(LIST_ADD(ctx, &work->job->drawn.series,
                     series_of(work, column, (ChartRole)(CHART_BASE + column - BASE), work->format)));
    ChartSeries top = series_of(work, TOP, CHART_STEPS, work->format);
    top.labels = (ChartCells){cells_of(work, LABEL, NULL).reference, labels, NULL};
    TRY(add_named(work, top));
    return work_out_links(work, END);
}

static int work_out_funnel(Workings *work) {
    Context *ctx = work->ctx;
    size_t margin = add_column(work, "Margin");
    double widest = 0;
    for (size_t at = 0; at < work->numbers.count; at++)
        widest = fmax(widest, work->numbers.items[at]);
    for (size_t at = 0; at < work->numbers.count; at++)
        put_number(work, margin, at, (widest - or_zero(work->numbers.items[at])) / 2,
                   text_format(ctx, "(MAX(%s)-N(%s))/2", text_or(work->first->values.reference, ""),
                               cell_at(work, work->first, at)));
    TRY(LIST_ADD(ctx, &work->job->drawn.series, series_of(work, margin, CHART_MARGIN, NULL)));
    return LIST_ADD(ctx, &work->job->drawn.series, *work->first);
}

/* Round edges: as many bins as were asked for, or about as many as the square root of the count. */
static size_t choose_bins(double *start, double *width, const Workings *work, ChartSpan span, size_t count) {
    static const double steps[] = {1, 2, 5, 10};
    int64_t asked = work->job->recipe.bins;
    double length = span.high > span.low ? span.high - span.low : 1,
           rough = length / (asked ? (double)asked : fmin(ceil(sqrt((double)count)) + 1, 20)),
           unit = pow(10, floor(log10(rough)));
    if (asked) {
        *start = floor(tidied(work->ctx, span.low / unit)) * unit;
        *width = fmax(ceil(tidied(work->ctx, (span.high - *start) / (double)asked / unit * 10)), 1) * unit / 10;
        return (size_t)asked;
    }
    for (size_t step = COUNT(steps); step--;)
        *width = steps[step] * unit >= rough || step + 1 == COUNT(steps) ? steps[step] * unit : *width;
    *start = floor(tidied(work->ctx, span.low / *width)) * *width;
    return (size_t)fmin(fmax(ceil(tidied(work->ctx, (span.high - *start) / *width)), 1), MOST_BINS);
}

static const char *formula_text(Context *ctx, const char *text) {
    BUFFER(quoted, ctx);
    for (; *text; text++)
        buffer_repeat(&quoted, *text, *text == '"' ? 2 : 1);
    return buffer_keep(&quoted, ctx);
}

/* A bin has its lower edge, and the last its upper one too. In the formulas the outer bins take whatever comes to lie
 * beyond them, and say so. */
static int work_out_histogram(Workings *work) {
    Context *ctx = work->ctx;
    ChartSpan span = {INFINITY, -INFINITY, true};
    size_t count = 0, names = add_column(work, "Bin"), counts = add_column(work, "Count");
    for (size_t at = 0; at < work->numbers.count; at++) {
        count += isnan(work->numbers.items[at]) ? 0 : 1;
        span = (ChartSpan){fmin(span.low, work->numbers.items[at]), fmax(span.high, work->numbers.items[at]), true};
    }
    if (!count || !isfinite(span.high - span.low))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Give it the observations. If they are formulas that this call writes, add it in the next call.",
                    "the histogram has no numbers to count");
    double start, width = 1;
    size_t bins = choose_bins(&start, &width, work, span, count);
    const char *all = text_or(work->first->values.reference, "");
    for (size_t bin = 0; bin < bins; bin++) {
        double low = tidied(ctx, start + width * (double)bin), high = tidied(ctx, start + width * (double)(bin + 1)),
               inside = 0;
        bool is_last = bin + 1 == bins;
        for (size_t at = 0; at < work->numbers.count; at++)
            inside += (work->numbers.items[at] >= low || (!bin && !isnan(work->numbers.items[at]))) &&
                      (work->numbers.items[at] < high || is_last);
        const char *from = shown(work, low, work->first->values.format),
                   *to = shown(work, high, work->first->values.format),
                   *name = text_format(ctx, "%s%s%s", from, low < 0 ? " to " : "–", to),
                   *formula = text_format(ctx, "\"%s\"", formula_text(ctx, name)),
                   *counter = text_format(ctx, "COUNT(%s)", all);
        if (bin)
            counter = text_format(ctx, "COUNTIF(%s,\">=\"&%s)", all, number_text(ctx, low));
        else
            formula = text_format(ctx, "IF(MIN(%s)<%s,\"< %s\",%s)", all, number_text(ctx, low), formula_text(ctx, to),
                                  formula);
        if (is_last)
            formula = text_format(ctx, "IF(MAX(%s)>%s,\"≥ %s\",%s)", all, number_text(ctx, high),
                                  formula_text(ctx, from), formula);
        else
            counter = text_format(ctx, "%s-COUNTIF(%s,\">=\"&%s)", counter, all, number_text(ctx, high));
        put(work, names, bin, json_new_string(ctx, name), bin && !is_last ? NULL : formula);
        put_number(work, counts, bin, inside, counter);
    }
    work->job->drawn.categories = cells_of(work, names, NULL);
    return add_named(work, series_of(work, counts, CHART_COUNT, "General"));
}

/* Excel's own Pareto chart adds up the rows of one category. Bars for each row would rank the causes wrongly. */
static int refuse_repeats(Context *ctx, const Json *categories) {
    Map seen = {0};
    EACH_JSON (category, categories) {
        const char *name = chart_point_name(ctx, category);
        if (*name && map_get(&seen, name))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Add them up first, with a pivot table or office_query's into.",
                        "a Pareto chart has one bar for each category, and \"%s\" comes twice",
                        text_brief(ctx, name, 60));
        TRY(map_put(ctx, &seen, name, category));
    }
    return 0;
}

static int work_out_pareto(Workings *work) {
    Context *ctx = work->ctx;
    const ChartCells *categories = &work->job->source.categories;
    const char *all = text_or(work->first->values.reference, ""),
               *names_at = chart_slice(ctx, categories->reference, 0, work->numbers.count - 1);
    size_t count = work->numbers.count, ranks = add_column(work, "Rank"), names = add_column(work, "Category"),
           values = add_column(work, "Value"), shares = add_column(work, "Cumulative share"),
           *order = NEW_ARRAY(ctx, size_t, count);
    const Json **named = NEW_ARRAY(ctx, const Json *, count), *name = json_first(categories->values);
    double sum = 0, so_far = 0;
    NEED(order && named);
    TRY(refuse_repeats(ctx, categories->values));
    for (size_t at = 0; at < count; at++, name = name ? name->next : NULL) {
        double own = or_zero(work->numbers.items[at]);
        size_t rank = 0;
        for (size_t other = 0; other < count; other++)
            rank +=
                or_zero(work->numbers.items[other]) > own || (other < at && or_zero(work->numbers.items[other]) == own);
        const char *cell = cell_at(work, work->first, at);
        put_number(work, ranks, at, (double)rank + 1,
                   text_format(ctx, "SUMPRODUCT(--(%s>N(%s)))+SUMPRODUCT(--(%s=N(%s)))", all, cell,
                               text_or(chart_slice(ctx, all, 0, at), ""), cell));
        order[rank] = at;
        named[at] = name;
        sum += own;
    }
    work->has_formulas &= names_at != NULL;
    for (size_t rank = 0; rank < count; rank++) {
        const char *place = text_format(ctx, "MATCH(%zu,A$2:A$%zu,0)", rank + 1, count + 1);
        const Json *own = named[order[rank]];
        so_far += or_zero(work->numbers.items[order[rank]]);
        const char *formula = text_format(ctx, "INDEX(%s,%s)", text_or(names_at, ""), place);
        Json *label = cJSON_IsNumber(own) ? json_copy(ctx, own) : json_new_string(ctx, chart_point_name(ctx, own));
        /* A sheet's cell may be empty at any time, and no formula gives a gap. So the category says that it is no 0. */
        if (work->job->place.home == CHART_ON_SHEET) {
            formula =
                text_format(ctx, "IF(ISNUMBER(INDEX(%s,%s)),%s,%s&\"" UNMEASURED "\")", all, place, formula, formula);
            if (isnan(work->numbers.items[order[rank]]))
                label = json_new_string(ctx, text_format(ctx, "%s" UNMEASURED, chart_point_name(ctx, own)));
        }
        put(work, names, rank, label, formula);
        put_number(work, values, rank, or_zero(work->numbers.items[order[rank]]),
                   text_format(ctx, "N(INDEX(%s,%s))", all, place));
        put_number(
            work, shares, rank, sum > 0 ? so_far / sum : 0,
            text_format(ctx, "IF(SUM(C$2:C$%zu)>0,SUM(C$2:C%zu)/SUM(C$2:C$%zu),0)", count + 1, rank + 2, count + 1));
    }
    work->job->drawn.categories = cells_of(work, names, categories->format);
    TRY(add_named(work, series_of(work, values, CHART_RANKED, work->format)));
    return LIST_ADD(ctx, &work->job->drawn.series, series_of(work, shares, CHART_SHARE, "0%"));
}

/* A line over the bars is no part of their stacks. */
static bool is_in_stack(const Workings *work, const char *name, size_t position) {
    const Json *own = chart_series_entry(work->job->options, name, position);
    const char *type = json_string(own, "type", json_string(work->job->options, "type", NULL));
    bool is_line = text_equal(type, "line");
    EACH_BELOW (series, type ? NULL : work->job->root, "c:ser")
        is_line |= chart_is_stroked(series->parent) && text_equal(chart_series_name(work->ctx, series), name);
    return !is_line && !json_boolean(own, "secondary", false);
}

/* The label stands at the end of the stack's positive part, and shows the sum of all. */
static int work_out_stack_totals(Workings *work) {
    Context *ctx = work->ctx;
    const ChartData *source = &work->job->source;
    bool is_sideways = text_equal(work->job->type, "bar");
    size_t tops = add_column(work, "Top"), sums = add_column(work, "Total");
    ChartNumbers *all = NEW_ARRAY(ctx, ChartNumbers, source->series.count);
    Json *labels = json_new_array(ctx);
    NEED(all);
    for (size_t index = 0; index < source->series.count; index++)
        if (is_in_stack(work, source->series.items[index].name, index))
            all[index] = chart_numbers(ctx, source->series.items[index].values.values);
    for (size_t at = 0; at < work->numbers.count; at++) {
        BUFFER(cells, ctx);
        BUFFER(positives, ctx);
        double sum = NAN, top = 0;
        for (size_t index = 0; index < source->series.count; index++) {
            const char *cell = cell_at(work, &source->series.items[index], at);
            if (!all[index].items)
                continue;
            if (!isnan(chart_number_at(all[index], at)))
                sum = or_zero(sum) + chart_number_at(all[index], at);
            top += fmax(chart_number_at(all[index], at), 0);
            buffer_format(&cells, ",%s", cell);
            buffer_format(&positives, "+MAX(%s,0)", cell);
        }
        put_number(work, tops, at, is_sideways ? 0 : top,
                   is_sideways ? NULL : text_format(ctx, "0%s", buffer_text(&positives)));
        put_number(
            work, sums, at, sum,
            text_format(ctx, "IF(COUNT(0%s)>1,SUM(0%s),\"" NO_FIGURE "\")", buffer_text(&cells), buffer_text(&cells)));
        json_add_string(ctx, labels, NULL, label_for(work, tidied(ctx, sum), work->format));
    }
    ChartSeries series = series_of(work, tops, CHART_STACK_TOTAL, work->format);
    series.labels = (ChartCells){cells_of(work, sums, work->format).reference, labels, NULL};
    return LIST_ADD(ctx, &work->job->drawn.series, series);
}

static int work_out_target(Workings *work) {
    const ChartRecipe *recipe = &work->job->recipe;
    if (!work->job->drawn.series.count)
        return FAIL(work->ctx, QUIRE_INVALID_ARGUMENT, "Give the chart a series.",
                    "a target needs values to stand beside");
    size_t column = add_column(
               work, text_format(work->ctx, "%s (%s)", recipe->target_name, shown(work, recipe->target, work->format))),
           count = json_count(work->job->drawn.series.items[0].values.values);
    for (size_t at = 0; at < count; at++)
        put_number(work, column, at, recipe->target, at ? text_format(work->ctx, "%c$2", (char)('A' + column)) : NULL);
    return LIST_ADD(work->ctx, &work->job->drawn.series, series_of(work, column, CHART_TARGET, work->format));
}

static int check_source(const Workings *work) {
    const ChartJob *job = work->job;
    const char *type = job->recipe.type;
    if (type && job->source.series.count != 1)
        return FAIL(work->ctx, QUIRE_INVALID_ARGUMENT, "Give one series, or a range with one column of values.",
                    "a %s chart has one series, not %zu", type, job->source.series.count);
    if (!work->numbers.count || (work->numbers.count > MOST_ROWS && !text_equal(type, "histogram")))
        return FAIL(work->ctx, QUIRE_INVALID_ARGUMENT, "Check the range, or sum the small ones up as one category.",
                    "such a chart has 1 to %d categories, not %zu", MOST_ROWS, work->numbers.count);
    for (size_t at = 0; at < work->numbers.count; at++) {
        if (work->numbers.items[at] < 0 && text_in(type, "funnel pareto"))
            return FAIL(work->ctx, QUIRE_INVALID_ARGUMENT, "Use a bar chart.", "a %s chart cannot show %g", type,
                        work->numbers.items[at]);
        /* On a sheet the chart follows its cells, which may be filled later. */
        if (isnan(work->numbers.items[at]) && text_equal(type, "pareto") && job->place.home != CHART_ON_SHEET &&
            is_given_figures(job))
            return FAIL(work->ctx, QUIRE_INVALID_ARGUMENT,
                        "Give 0 where that is meant, or leave those categories out. A bar chart leaves a gap.",
                        "a Pareto chart would rank a missing figure as 0, and work its shares out without it");
        if (fabs(work->numbers.items[at]) > 1e300)
            return FAIL(work->ctx, QUIRE_INVALID_ARGUMENT, "Give it in larger units.", "%g is too large to add up",
                        work->numbers.items[at]);
    }
    return 0;
}

int chart_derive(ChartJob *job, const char *sheet, Json *ops) {
    static int (*const kinds[])(Workings *) = {work_out_waterfall, work_out_funnel, work_out_histogram,
                                               work_out_pareto};
    Context *ctx = job->edit->ctx;
    Workings work = {.ctx = ctx,
                     .job = job,
                     .sheet = sheet,
                     .cells = json_new_object(ctx),
                     .formats = json_new_object(ctx),
                     .first = job->source.series.items,
                     .has_formulas = true};
    work.numbers = chart_numbers(ctx, work.first->values.values);
    work.format = text_or(job->recipe.format, work.first->values.format);
    TRY(check_source(&work));
    EACH (series, &job->source.series)
        work.has_formulas &= chart_slice(ctx, series->values.reference, 0, 0) != NULL;
    job->drawn = (ChartData){.categories = job->source.categories};
    if (job->recipe.type)
        TRY(kinds[text_index(job->recipe.type, "waterfall funnel histogram pareto")](&work));
    for (size_t index = 0; !job->recipe.type && index < job->source.series.count; index++)
        TRY(LIST_ADD(ctx, &job->drawn.series, job->source.series.items[index]));
    if (job->recipe.has_stack_totals)
        TRY(work_out_stack_totals(&work));
    if (job->recipe.has_target)
        TRY(work_out_target(&work));
    if (!sheet)
        return context_check(ctx);
    json_add(chart_add_operation(ctx, ops, "set_cells", sheet), "cells", work.cells);
    EACH_JSON (ranges, work.formats) {
        Json *op = chart_add_operation(ctx, ops, "format_cells", sheet);
        json_add(op, "range", json_copy(ctx, ranges));
        json_add_string(ctx, op, "number_format", ranges->string);
    }
    return context_check(ctx);
}
