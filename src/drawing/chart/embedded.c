/* A chart's data as a caller gives it: inline, or from a range of a workbook. */
#include "drawing/chart/internal.h"
#include "drawing/chart_read.h"

static Json *cell_at(const Json *row, size_t column) {
    Json *cell = json_first(row);
    while (cell && column--)
        cell = cell->next;
    return cell;
}

/* Turns rows of cells into columns. */
static Json *transposed(Context *ctx, const Json *rows) {
    Json *columns = json_new_array(ctx);
    EACH_JSON (cell, json_first(rows))
        json_add_array(ctx, columns, NULL);
    EACH_JSON (row, rows) {
        Json *column = json_first(columns);
        for (const Json *cell = json_first(row); cell && column; cell = cell->next, column = column->next)
            json_add(column, NULL, json_copy(ctx, cell));
    }
    return columns;
}

/* All but the first cell of a line: as displayed, or as numbers. */
static int read_line(ChartCells *out, Context *ctx, const Json *line, bool as_text) {
    Json *values = json_new_array(ctx);
    *out = (ChartCells){.values = values};
    for (const Json *cell = cell_at(line, 1); cell; cell = cell->next) {
        const Json *value = json_get(cell, "value");
        const char *text = json_string(cell, "text", ""), *format = json_string(cell, "format", NULL);
        if (!as_text && !cJSON_IsNumber(value) && *text)
            context_warn(ctx, "not_a_number",
                         "The series \"%s\" has cells that hold no number, which the chart shows as gaps.",
                         text_brief(ctx, json_string(json_first(line), "text", ""), 60));
        json_add(values, NULL,
                 as_text                 ? json_new_string(ctx, text)
                 : cJSON_IsNumber(value) ? json_copy(ctx, value)
                                         : json_new_null(ctx));
        if (!as_text && !out->format && cJSON_IsNumber(value) && !text_is_empty(format))
            out->format = format;
    }
    return context_check(ctx);
}

static int read_range(ChartData *out, Edit *edit, const Json *spec, bool scattered) {
    Context *ctx = edit->ctx;
    Json *lines;
    TRY(edit->host->read_table(&lines, edit->host->self, json_get(spec, "from")));
    if (json_count(lines) < 2 || json_count(json_first(lines)) < 2)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Its first row names the series, and its first column holds the categories.",
                    "the range of a chart needs at least two rows and two columns");
    if (!text_equal(json_string(spec, "series_in", NULL), "rows"))
        lines = transposed(ctx, lines);
    TRY(read_line(&out->categories, ctx, json_first(lines), !scattered));
    for (const Json *line = cell_at(lines, 1); line; line = line->next) {
        ChartSeries series = {.name = json_string(json_first(line), "text", "")};
        TRY(read_line(&series.values, ctx, line, false));
        TRY(LIST_ADD(ctx, &out->series, series));
    }
    return 0;
}

static bool has_inline_values(const Json *spec) {
    EACH_JSON (entry, json_get(spec, "series"))
        if (json_get(entry, "values"))
            return true;
    return json_get(spec, "categories");
}

/* `kept` are the categories that stay if `spec` gives none. */
static int read_data(ChartData *out, Edit *edit, const Json *spec, bool scattered, const Json *kept) {
    Context *ctx = edit->ctx;
    *out = (ChartData){0};
    if (json_get(spec, "from") && has_inline_values(spec))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.",
                    "the chart has both `from` and values of its own");
    if (json_get(spec, "from"))
        return read_range(out, edit, spec, scattered);
    out->categories.values = json_get(spec, "categories") ? json_get(spec, "categories") : kept;
    EACH_JSON (entry, json_get(spec, "series")) {
        ChartSeries series = {.name = json_string(entry, "name", text_format(ctx, "Series %zu", out->series.count + 1)),
                              .values.values = json_get(entry, "values"),
                              .values.format = json_string(entry, "number_format", NULL),
                              .x.values = json_get(entry, "x")};
        const Json *across = series.x.values ? series.x.values : out->categories.values;
        size_t count = json_count(series.values.values);
        if (!count || (across && json_count(across) != count))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one value for each category, with null for a gap.",
                        "the series \"%s\" has %zu values for %zu categories", text_brief(ctx, series.name, 60), count,
                        json_count(across));
        TRY(LIST_ADD(ctx, &out->series, series));
    }
    return out->series.count ? 0
                             : FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                                    "Give categories and series: [{name, values}], or from: {path, sheet, range}.",
                                    "the chart has no data");
}

int chart_add_embedded(Relationship **link, Edit *edit, Part *from, const Json *spec, ChartHome home) {
    ChartData data;
    TRY(read_data(&data, edit, spec, text_equal(json_string(spec, "type", NULL), "scatter"), NULL));
    TRY(chart_add(link, from, &data, spec, home));
    XmlNode *area;
    TRY(chart_plot_area(&area, (*link)->part));
    /* The new workbook's cells have no formats, so an axis must not take its own from them. */
    EACH_BELOW (format, area, "c:numFmt")
        if (!text_equal(xml_get(format, "formatCode"), "General"))
            xml_set(edit->ctx, format, "sourceLinked", "0");
    TRY(chart_store_workbook(edit, (*link)->part, &data, true));
    return chart_set_data((*link)->part, &data);
}

int chart_update_embedded(Edit *edit, Part *chart, const Json *spec) {
    XmlNode *area;
    ChartData data;
    Json *old;
    TRY(chart_plot_area(&area, chart));
    if (json_get(spec, "from") || has_inline_values(spec)) {
        const char *type = json_string(spec, "type", xml_child(area, "c:scatterChart") ? "scatter" : "");
        TRY(chart_describe(&old, edit->ctx, chart));
        TRY(read_data(&data, edit, spec, text_equal(type, "scatter"), json_get(old, "categories")));
        TRY(chart_store_workbook(edit, chart, &data, json_boolean(spec, "embed", false)));
        TRY(chart_set_data(chart, &data));
    }
    return chart_set_options(chart, spec);
}
