/* A chart's data from the cells of a workbook. */
#include "drawing/chart/internal.h"
#include "drawing/rows.h"

#include <math.h>

/* The cells of a range, turned so that each series is a column. */
typedef struct Turned {
    Context *ctx;
    Rows rows;
    bool in_rows;
    size_t height, width;
    size_t headings; /* How many rows name the series. */
} Turned;

static const Json *cell_at(const Turned *cells, size_t row, size_t column) {
    return cells->in_rows ? rows_cell(&cells->rows, column, row) : rows_cell(&cells->rows, row, column);
}

static const char *text_at(const Turned *cells, size_t row, size_t column) {
    return json_string(cell_at(cells, row, column), "text", "");
}

/* Whether a column has words, and no number. An error or a dash stands for a number that is missing. */
static bool is_wordy(const Turned *cells, size_t column) {
    bool has_words = false;
    for (size_t row = cells->headings; row < cells->height; row++) {
        const char *text = text_at(cells, row, column);
        if (text_equal(json_string(cell_at(cells, row, column), "type", NULL), "number"))
            return false;
        has_words |= *text && *text != '#' && !text_in(text, "- – — n/a N/A");
    }
    return has_words;
}

/* The first cell of a column that holds times with no date, and no other figure or date; or NULL. */
static const Json *first_time(const Turned *cells, size_t column) {
    const Json *first = NULL;
    for (size_t row = cells->headings; row < cells->height; row++) {
        const Json *cell = cell_at(cells, row, column);
        if (json_get(cell, "type") && !json_get(cell, "time"))
            return NULL;
        if (!first && json_get(cell, "time"))
            first = cell;
    }
    return first;
}

/* Times between the labels and the figures say when those were taken, unless they are minutes and seconds alone. */
static bool is_level(const Turned *cells, size_t column) {
    const Json *time = first_time(cells, column);
    if (!time)
        return is_wordy(cells, column);
    for (size_t later = column + 1; later < cells->width; later++)
        if (!is_wordy(cells, later))
            return strpbrk(json_string(time, "format", ""), "hH");
    return false;
}

/* A chart draws a time as its share of a day, as Excel does. */
static void count_times(Turned *cells, size_t column) {
    if (!first_time(cells, column))
        return;
    for (size_t row = cells->headings; row < cells->height; row++) {
        if (!json_get(cell_at(cells, row, column), "time"))
            continue;
        Json *figure = json_copy(cells->ctx, cell_at(cells, row, column));
        json_set(figure, "value", json_new_number(cells->ctx, json_number(figure, "time", 0)));
        json_set(figure, "type", json_new_string(cells->ctx, "number"));
        size_t width = cells->rows.width;
        cells->rows.cells[cells->in_rows ? column * width + row : row * width + column] = figure;
    }
}

static bool is_blank(const Turned *cells, size_t column) {
    for (size_t row = 0; row < cells->height; row++)
        if (*text_at(cells, row, column) || cJSON_IsNumber(json_get(cell_at(cells, row, column), "value")))
            return false;
    return true;
}

/* Figures that a sheet holds as text would be gaps in a series, or would hide the whole of it. Whole numbers may name a
 * level of the categories. */
static int refuse_texts(const Turned *cells, size_t column, bool is_level) {
    for (size_t row = cells->headings; row < cells->height; row++) {
        const Json *cell = cell_at(cells, row, column);
        const char *text = text_at(cells, row, column);
        if (!json_get(cell, "type") && strpbrk(text, "0123456789") &&
            !text[strspn(text, "0123456789.,'%+-() $€£¥\u00A0\u202F")] && (!is_level || strpbrk(text, ".,%")))
            return FAIL(cells->ctx, QUIRE_INVALID_ARGUMENT,
                        "Make such cells numbers in the workbook, or give a range that leaves them out.",
                        "the chart's data has the figure \"%s\" stored as text", text_brief(cells->ctx, text, 40));
    }
    return 0;
}

/* An upper heading goes on over the columns after it that have none, up to one that is outside it. */
static const char *name_of(const Turned *cells, size_t column, size_t first_column) {
    BUFFER(name, cells->ctx);
    for (size_t row = 0; row < cells->headings; row++) {
        size_t own = column;
        while (row + 1 < cells->headings && own > first_column && !*text_at(cells, row, own) &&
               !json_get(cell_at(cells, row, own), "unheaded"))
            own--;
        if (*text_at(cells, row, own))
            buffer_format(&name, "%s%s", name.size ? " " : "", text_at(cells, row, own));
    }
    return buffer_keep(&name, cells->ctx);
}

static ChartCells read_numbers(const Turned *cells, size_t column, const char *name) {
    Context *ctx = cells->ctx;
    Json *values = json_new_array(ctx);
    ChartCells out = {.values = values};
    for (size_t row = cells->headings; row < cells->height; row++) {
        const Json *cell = cell_at(cells, row, column), *value = json_get(cell, "value");
        if (!cJSON_IsNumber(value) && *text_at(cells, row, column))
            context_warn(ctx, "not_a_number",
                         "The series \"%s\" has cells that hold no number, which the chart shows as gaps.",
                         text_brief(ctx, name, 60));
        json_add(values, NULL, cJSON_IsNumber(value) ? json_copy(ctx, value) : json_new_null(ctx));
        if (!out.format && cJSON_IsNumber(value))
            out.format = json_string(cell, "format", NULL);
    }
    return out;
}

/* As a format does that shows thousands or millions. */
static bool divides(const ChartJob *job, const char *format) {
    const Host *host = job->edit->host;
    return !strstr(host->show_number(host->self, 777, format), "777");
}

/* A series has one number format, that of its first figure. A cell with no unit of its own may take it, as in accounts
 * that have the currency on their first line alone, unless its figure would vanish or grow a hundredfold. */
static int refuse_mixed_units(const Turned *cells, const ChartJob *job, size_t column, const ChartSeries *series) {
    enum { LARGEST_RATE = 2 };
    const Host *host = job->edit->host;
    const char *format = text_or(series->values.format, "General");
    for (size_t row = cells->headings; row < cells->height; row++) {
        const Json *cell = cell_at(cells, row, column);
        const char *own_format = json_string(cell, "format", "General"), *text = text_at(cells, row, column);
        if (!cJSON_IsNumber(json_get(cell, "value")) || text_equal(own_format, format))
            continue;
        double number = json_number(cell, "value", 0);
        const char *unit = chart_unit_of(job->edit, format), *own_unit = chart_unit_of(job->edit, own_format),
                   *label = host->show_number(host->self, number, format);
        bool is_lost = strpbrk(text, "123456789") && !strpbrk(label, "123456789"),
             is_inflated = strchr(unit, '%') && fabs(number) > LARGEST_RATE;
        bool is_other = !text_equal(unit, own_unit) || divides(job, format) != divides(job, own_format);
        if (number != 0 && is_other && ((*unit && *own_unit) || is_lost || is_inflated))
            return FAIL(cells->ctx, QUIRE_INVALID_ARGUMENT,
                        "Give a range in one unit, or series_in so that each unit is a series of its own. If they are "
                        "one unit, give the cells one number format.",
                        "the series \"%s\" mixes units: the chart would show %s as %s",
                        text_brief(cells->ctx, series->name, 60), text_brief(cells->ctx, text, 40),
                        text_brief(cells->ctx, label, 40));
    }
    return 0;
}

static Json *read_names(const Turned *cells, size_t column) {
    Json *names = json_new_array(cells->ctx);
    for (size_t row = cells->headings; row < cells->height; row++)
        json_add_string(cells->ctx, names, NULL, text_at(cells, row, column));
    return names;
}

/* No values unless all are dates. */
static ChartCells read_dates(const Turned *cells, const XmlNode *root) {
    Json *days = json_new_array(cells->ctx);
    ChartCells out = {.values = days, .format = json_string(cell_at(cells, cells->headings, 0), "format", NULL)};
    for (size_t row = cells->headings; row < cells->height; row++) {
        const Json *cell = cell_at(cells, row, 0);
        double serial;
        if (!text_equal(json_string(cell, "type", NULL), "date") ||
            !chart_date_parse(&serial, cells->ctx, root, json_string(cell, "value", "")))
            return (ChartCells){0};
        json_add_number(cells->ctx, days, NULL, serial);
    }
    return chart_has_dates(&out) ? out : (ChartCells){0};
}

static ChartCells read_categories(const Turned *cells, const ChartJob *job, size_t levels, bool keeps_dates) {
    bool has_x = text_in(job->type, "scatter bubble");
    ChartCells dates = levels == 1 && (keeps_dates || has_x) ? read_dates(cells, job->root) : (ChartCells){0};
    Json *all = json_new_array(cells->ctx);
    if (dates.values)
        return dates;
    if (has_x && !is_wordy(cells, 0))
        return read_numbers(cells, 0, name_of(cells, 0, 0));
    for (size_t level = 0; level < levels; level++)
        json_add(all, NULL, read_names(cells, level));
    return (ChartCells){.values = levels > 1 ? chart_join_levels(cells->ctx, all) : json_first(all)};
}

static int drop_false_headings(ChartData *out, Turned *cells, const Json *options) {
    ChartOpenings lines = {0};
    for (size_t column = 0; column < cells->width; column++) {
        ChartOpening line = {
            {chart_describe_cell(cell_at(cells, 0, column)), chart_describe_cell(cell_at(cells, 1, column))}};
        TRY(LIST_ADD(cells->ctx, &lines, line));
    }
    TRY(chart_lacks_headings(&out->lacks_headings, cells->ctx, &lines, options));
    if (out->lacks_headings)
        cells->headings = 0;
    return 0;
}

/* Empty rows may stand between the headings and the amounts. */
static bool is_row_of_amounts(Turned cells, const ChartJob *job) {
    cells.in_rows = true;
    cells.height = cells.rows.width;
    cells.width = cells.rows.height;
    if (cells.height < 2 || cells.width < 2)
        return false;
    for (size_t line = 1; line + 1 < cells.width; line++)
        if (!is_blank(&cells, line))
            return false;
    ChartOpening first = {
        {chart_describe_cell(cell_at(&cells, 0, 0)), chart_describe_cell(cell_at(&cells, 0, cells.width - 1))}};
    return chart_is_row_of_amounts(&first, job->type, job->options);
}

int chart_read_source(ChartData *out, SourceTable *table, const ChartJob *job, const Json *from, bool keeps_dates) {
    Context *ctx = job->edit->ctx;
    const Host *host = job->edit->host;
    Turned cells = {
        .ctx = ctx, .in_rows = text_equal(json_string(job->options, "series_in", NULL), "rows"), .headings = 1};
    TRY(host->read_source(table, host->self, from, text_equal(job->type, "waterfall") ? SOURCE_BRIDGE : SOURCE_CHART));
    TRY(rows_of(&cells.rows, ctx, table->rows, table->header_rows));
    bool is_one_row = !cells.in_rows && is_row_of_amounts(cells, job);
    cells.in_rows |= is_one_row;
    cells.height = cells.in_rows ? cells.rows.width : cells.rows.height;
    cells.width = cells.in_rows ? cells.rows.height : cells.rows.width;
    bool is_alone = cells.width == 1 && text_in(job->type, "histogram clusteredColumn boxWhisker");
    if (cells.height < 2 || (cells.width < 2 && !is_alone))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Its first row names the series, and its first column holds the categories.",
                    "the range of a chart needs at least two rows and two columns");
    size_t levels = is_alone ? 0 : 1;
    if (cells.in_rows)
        levels = MIN(table->header_rows, cells.width - 1);
    else
        cells.headings = MIN(table->header_rows, cells.height - 1);
    if (is_one_row) {
        out->lacks_headings = true;
        cells.headings = 0;
    } else {
        TRY(drop_false_headings(out, &cells, job->options));
    }
    while (!cells.in_rows && levels && levels + 1 < cells.width && is_level(&cells, levels))
        TRY(refuse_texts(&cells, levels++, true));
    /* Observations may have no heading. */
    if (is_alone && cJSON_IsNumber(json_get(cell_at(&cells, 0, 0), "value")))
        cells.headings = 0;
    Json *totals = json_new_array(ctx);
    *out = (ChartData){.categories = read_categories(&cells, job, levels, keeps_dates),
                       .totals = totals,
                       .lacks_headings = out->lacks_headings,
                       .is_one_row = is_one_row};
    size_t row = cells.headings;
    EACH_JSON (name, chart_shown_categories(ctx, job->root, &out->categories))
        if (json_get(cell_at(&cells, row++, 0), "total"))
            json_add_string(ctx, totals, NULL, chart_point_name(ctx, name));
    for (size_t column = levels; column < cells.width; column++) {
        ChartSeries series = {.name = cells.headings || is_alone ? name_of(&cells, column, levels)
                                                                 : chart_default_name(ctx, out)};
        count_times(&cells, column);
        TRY(refuse_texts(&cells, column, false));
        /* A column of remarks is no series, nor is one with no name and no figure. */
        if (is_wordy(&cells, column) || is_blank(&cells, column))
            continue;
        series.values = read_numbers(&cells, column, series.name);
        TRY(refuse_mixed_units(&cells, job, column, &series));
        TRY(LIST_ADD(ctx, &out->series, series));
    }
    return text_equal(job->type, "bubble") ? chart_pair_bubbles(out, ctx) : context_check(ctx);
}

static ChartCells one_cell(Context *ctx, const ChartCells *cells, size_t index) {
    Json *values = json_new_array(ctx);
    json_add(values, NULL, json_copy(ctx, cJSON_GetArrayItem(cells->values, (int)index)));
    return (ChartCells){chart_slice(ctx, cells->reference, index, index), values, cells->format};
}

int chart_pair_bubbles(ChartData *data, Context *ctx) {
    enum { MOST_NAMED = 255 };
    ChartData paired = {0};
    const ChartSeries *lines = data->series.items;
    size_t count = json_count(data->categories.values);
    bool has_names = data->series.count == 3;
    if (!has_names && (data->series.count % 2 || cJSON_IsString(json_first(data->categories.values))))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give columns of x, y and size, after one of names if there are any.",
                    "the range does not have the columns of a bubble chart");
    if (!has_names)
        paired.categories = data->categories;
    for (size_t index = 0; !has_names && index < data->series.count; index += 2) {
        TRY(LIST_ADD(ctx, &paired.series, lines[index]));
        paired.series.items[index / 2].sizes = lines[index + 1].values;
    }
    /* A bubble that has a name is a series, since that is how Office labels one. */
    const Json *name = json_first(has_names ? data->categories.values : NULL);
    for (size_t index = 0; name && index <= MIN(count, MOST_NAMED); index++, name = name->next)
        TRY(LIST_ADD(ctx, &paired.series,
                     (ChartSeries){.name = chart_point_name(ctx, name),
                                   .name_reference = chart_slice(ctx, data->categories.reference, index, index),
                                   .x = one_cell(ctx, &lines[0].values, index),
                                   .values = one_cell(ctx, &lines[1].values, index),
                                   .sizes = one_cell(ctx, &lines[2].values, index)}));
    *data = paired;
    return 0;
}
