/* Charts that carry their own workbook, with data as a caller gives it: inline, or from a range of a workbook. */
#include "drawing/chart/internal.h"

static bool has_inline_values(const Json *spec) {
    EACH_JSON (entry, json_get(spec, "series"))
        if (json_get(entry, "values"))
            return true;
    return json_get(spec, "categories");
}

/* Dates are dates, unless the chart has had text for its categories. */
static bool keeps_dates(const ChartJob *job, const ChartData *present) {
    return !job->is_extended && (!present->categories.values || chart_has_dates(&present->categories));
}

static int read_categories(ChartCells *out, const ChartJob *job, const ChartData *present) {
    Context *ctx = job->edit->ctx;
    const Json *given = json_get(job->options, "categories");
    size_t depth = chart_depth_of(given);
    Json *days = keeps_dates(job, present) && json_first(given) ? json_new_array(ctx) : NULL;
    EACH_JSON (category, given) {
        double serial;
        bool is_sound = cJSON_IsArray(category) ? depth > 1 && depth <= 16 && json_count(category) == depth : !depth;
        EACH_JSON (level, category)
            is_sound &= cJSON_IsString(level) || cJSON_IsNumber(level);
        if (!is_sound)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                        "Give each as a list of two or more names, such as [\"2026\", \"H1\"].",
                        "the categories do not all have the same levels");
        if (days && cJSON_IsString(category) && chart_date_parse(&serial, ctx, job->root, category->valuestring))
            json_add_number(ctx, days, NULL, serial);
        else
            days = NULL;
    }
    /* Numbers that follow dates are no dates, unless they are large enough to be their serial numbers. */
    bool was_dated = chart_has_dates(&present->categories),
         is_small = cJSON_IsNumber(json_first(given)) && json_first(given)->valuedouble < 10000;
    if (days)
        *out = (ChartCells){.values = days, .format = was_dated ? present->categories.format : "yyyy-mm-dd"};
    else
        *out = (ChartCells){.values = given, .format = was_dated && is_small ? "General" : NULL};
    return 0;
}

static bool names_a_series(const Json *entries, const char *name) {
    EACH_JSON (entry, entries)
        if (text_equal(json_string(entry, "name", NULL), name))
            return true;
    return false;
}

static int read_inline(ChartData *out, const ChartJob *job, const ChartData *present) {
    Context *ctx = job->edit->ctx;
    *out = (ChartData){0};
    if (json_get(job->options, "categories"))
        TRY(read_categories(&out->categories, job, present));
    else if (!text_equal(job->type, "histogram"))
        out->categories = (ChartCells){.values = present->categories.values, .format = present->categories.format};
    /* Such a chart shows its categories in another order than they were given in. */
    if (!json_get(job->options, "categories") && text_equal(job->old_recipe.type, "pareto"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give categories too.",
                    "a Pareto chart's values need their categories");
    bool all_have_x = true;
    EACH_JSON (entry, json_get(job->options, "series")) {
        size_t position = out->series.count;
        const char *usual = position < present->series.count && *present->series.items[position].name
                                ? present->series.items[position].name
                                : text_format(ctx, "Series %zu", position + 1);
        if (!json_get(entry, "name") && names_a_series(json_get(job->options, "series"), usual))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give each series its name.",
                        "series[%zu] has no name, and that of its position, \"%s\", is given to another", position,
                        text_brief(ctx, usual, 60));
        ChartSeries series = {.name = json_string(entry, "name", usual),
                              .values.values = json_get(entry, "values"),
                              .values.format = json_string(entry, "number_format", NULL),
                              .x.values = json_get(entry, "x"),
                              .sizes.values = json_get(entry, "sizes")};
        if (!series.x.values && !json_get(job->options, "categories") && position < present->series.count)
            series.x.values = present->series.items[position].x.values;
        const Json *across = series.x.values ? series.x.values : out->categories.values;
        size_t count = json_count(series.values.values);
        if (!count || (across && json_count(across) != count))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one value for each category, with null for a gap.",
                        "the series \"%s\" has %zu values for %zu categories", text_brief(ctx, series.name, 60), count,
                        json_count(across));
        if (series.sizes.values && json_count(series.sizes.values) != count)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one size for each value.",
                        "the series \"%s\" has %zu sizes for %zu values", text_brief(ctx, series.name, 60),
                        json_count(series.sizes.values), count);
        all_have_x &= series.x.values != NULL;
        TRY(LIST_ADD(ctx, &out->series, series));
    }
    if (all_have_x && out->series.count && json_first(json_get(job->options, "categories")) &&
        !cJSON_IsNumber(json_first(out->categories.values)))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Leave categories out. To name the points, make each a series of its own.",
                    "every series has its own x, so the categories would not be shown");
    if (all_have_x)
        out->categories = (ChartCells){0};
    return out->series.count ? 0
                             : FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                                    "Give categories and series: [{name, values}], or from: {path, sheet, range}.",
                                    "the chart has no data");
}

/* The names of the series and of the categories, as two rows. A histogram shows bins in their place. */
static Json *names_of(const ChartJob *job, const ChartData *data) {
    Context *ctx = job->edit->ctx;
    Json *rows = json_new_array(ctx), *names = json_add_array(ctx, rows, NULL),
         *labels = json_add_array(ctx, rows, NULL);
    EACH (series, &data->series)
        json_add_string(ctx, names, NULL, series->name);
    EACH_JSON (category, text_equal(job->recipe.type, "histogram") ? NULL : data->categories.values) {
        if (!cJSON_IsArray(category))
            json_add(labels, NULL, json_copy(ctx, category));
        EACH_JSON (level, cJSON_IsArray(category) ? category : NULL)
            json_add(labels, NULL, json_copy(ctx, level));
    }
    return rows;
}

static Json *link_for(const ChartJob *job, const SourceTable *table, const ChartData *data) {
    Json *link = link_new(job->edit, "chart", table);
    json_add_string(job->edit->ctx, link, "series_in",
                    json_string(job->options, "series_in", data->is_one_row ? "rows" : NULL));
    if (data->lacks_headings)
        json_add_boolean(job->edit->ctx, link, "header", false);
    if (!json_boolean(job->options, "embed", true))
        json_add_boolean(job->edit->ctx, link, "embed", false);
    return link;
}

/* Gives a link if the data came from a workbook. */
static int draw(Json **link, ChartJob *job) {
    Context *ctx = job->edit->ctx;
    const Json *from = json_get(job->options, "from");
    ChartData present, data;
    SourceTable table;
    *link = NULL;
    TRY(chart_begin(job));
    if (from && has_inline_values(job->options))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.",
                    "the chart has both `from` and values of its own");
    if (!from && json_get(job->options, "series_in"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Leave it out, or give from.", "series_in has no effect without from");
    if (!from && !has_inline_values(job->options) && !job->is_new && !job->needs_data) {
        bool is_settled = !cJSON_IsTrue(json_peek(job->options, "embed"));
        if (!is_settled)
            TRY(chart_has_own_workbook(&is_settled, job));
        if (is_settled)
            return chart_finish(job);
    }
    TRY(chart_present_data(&present, ctx, job->root));
    if (from) {
        TRY(chart_read_source(&data, &table, job, from, keeps_dates(job, &present)));
        *link = link_for(job, &table, &data);
    } else if (job->is_new || has_inline_values(job->options)) {
        TRY(read_inline(&data, job, &present));
    } else {
        data = present;
        data.categories = data.series.count && data.series.items[0].x.values ? (ChartCells){0} : data.categories;
    }
    /* Values with no format of their own keep that of the series of their name, or of the one in their place. */
    EACH (series, &data.series) {
        const char *usual = present.series.count == 1 ? present.series.items[0].values.format : NULL;
        EACH (old, &present.series)
            usual = text_equal(old->name, series->name) ? old->values.format : usual;
        if (!series->values.format ||
            (text_equal(series->values.format, "General") && usual && !text_equal(job->type, "histogram"))) {
            series->values.format = usual;
            series->has_old_format = true;
        }
    }
    TRY(chart_guard_hidden(job, &data));
    TRY(chart_store_workbook(job, &data));
    CellLabels labels;
    TRY(chart_find_cell_labels(&labels, job, &present, &data));
    TRY(chart_finish(job));
    chart_renew_cell_labels(ctx, &labels);
    if (*link) {
        TRY(chart_present_data(&present, ctx, job->root));
        json_add_string(ctx, *link, "words", link_table_words(ctx, names_of(job, &present)));
    }
    return 0;
}

int chart_add_embedded(Relationship **link, Json **data_link, Edit *edit, Part *from, const Json *spec,
                       ChartPlace place) {
    ChartJob job = {.edit = edit, .options = spec, .place = place};
    TRY(chart_add(link, &job, from));
    return draw(data_link, &job);
}

int chart_update_embedded(Edit *edit, Part *owner, XmlNode *reference, XmlNode *holder, const Json *spec,
                          ChartPlace place) {
    ChartJob job = {.edit = edit, .options = spec, .place = place};
    Json *link;
    TRY(part_target(&job.chart, owner, xml_get(reference, "r:id")));
    if (!job.chart)
        return FAIL(edit->ctx, QUIRE_CORRUPT, "Delete it and add a new chart.", "the file lacks the chart's part");
    TRY(draw(&link, &job));
    if (link || has_inline_values(spec))
        TRY(link_set(edit->ctx, holder, link));
    return job.is_extended ? chart_renew_fallback(&job, owner, reference) : 0;
}

static void add_column(Json *rows, Context *ctx, const char *name, const Json *values) {
    Json *row = json_first(rows);
    json_add_string(ctx, values ? row : NULL, NULL, name);
    for (const Json *value = json_first(values); value && row; value = value->next) {
        if (!row->next)
            json_add_string(ctx, json_add_array(ctx, rows, NULL), NULL, text_format(ctx, "%zu", json_count(rows)));
        row = row->next;
        json_add(row, NULL, json_copy(ctx, value));
    }
}

/* A row for each category and a column for each series. */
static Json *table_of(const ChartJob *job, const ChartData *data) {
    Context *ctx = job->edit->ctx;
    Json *rows = json_new_array(ctx);
    bool has_x = text_in(job->type, "scatter bubble");
    json_add_string(ctx, json_add_array(ctx, rows, NULL), NULL, "");
    EACH_JSON (name, has_x ? NULL : chart_shown_categories(ctx, job->root, &data->categories))
        json_add_string(ctx, json_add_array(ctx, rows, NULL), NULL, chart_point_name(ctx, name));
    EACH (series, &data->series) {
        if (has_x)
            add_column(rows, ctx, text_format(ctx, "%s (x)", series->name),
                       series->x.values ? series->x.values : data->categories.values);
        add_column(rows, ctx, series->name, series->values.values);
        add_column(rows, ctx, text_format(ctx, "%s (size)", series->name), series->sizes.values);
    }
    return rows;
}

/* A histogram and a Pareto chart are compared by their bars, and a waterfall with its totals worked out. */
static int as_shown(ChartData *present, ChartData *fresh, ChartJob *job) {
    Context *ctx = job->edit->ctx;
    if (!text_in(job->recipe.type, "histogram pareto waterfall"))
        return 0;
    TRY(chart_work_out(job, fresh, NULL, NULL));
    if (text_equal(job->recipe.type, "waterfall")) {
        Json *steps = json_new_array(ctx);
        const Json *total = json_first(job->drawn.series.items[CHART_TOTAL - CHART_BASE].values.values);
        for (const Json *step = json_first(fresh->series.items[0].values.values); step;
             step = step->next, total = total->next)
            json_add_number(ctx, steps, NULL, cJSON_IsNumber(total) ? total->valuedouble : step->valuedouble);
        fresh->series.items[0].values.values = steps;
        return 0;
    }
    const XmlNode *bars = xml_find(job->root, "c:ser");
    present->categories = chart_read_cache(ctx, chart_categories_of(bars));
    EACH (series, &present->series)
        series->values = chart_read_cache(ctx, chart_values_of(bars));
    *fresh = job->drawn;
    fresh->series.count = 1;
    return 0;
}

int chart_compare(Json **spec, Refresh *refresh, Part *chart, Json *data_link) {
    Context *ctx = refresh->ctx;
    Json *options = json_new_object(ctx), *from;
    ChartJob job = {.edit = refresh->edit, .chart = chart, .options = options};
    ChartData present, fresh;
    SourceTable table;
    bool differs;
    *spec = NULL;
    TRY(refresh_from(&from, refresh, data_link));
    if (!chart)
        return FAIL(ctx, QUIRE_CORRUPT, "Delete it and add a new chart.", "the file lacks the chart's part");
    json_add_string(ctx, options, "series_in", json_string(data_link, "series_in", NULL));
    json_add_boolean(ctx, options, "header", json_boolean(data_link, "header", true));
    if (!json_boolean(data_link, "embed", true))
        json_add_boolean(ctx, options, "embed", false);
    TRY(chart_begin(&job));
    TRY(chart_present_data(&present, ctx, job.root));
    TRY(chart_read_source(&fresh, &table, &job, from, keeps_dates(&job, &present)));
    link_renew(refresh->edit, data_link, &table);
    const Json *old_names = names_of(&job, &present), *names = names_of(&job, &fresh);
    TRY(as_shown(&present, &fresh, &job));
    TRY(refresh_compare(&differs, refresh, data_link, table_of(&job, &present), table_of(&job, &fresh), 1));
    if (differs)
        TRY(refresh_guard_words(refresh, data_link, old_names, names));
    else
        json_set(data_link, "words", json_new_string(ctx, link_table_words(ctx, old_names)));
    json_add(options, "from", from);
    /* A histogram's workbook holds the observations, which may have changed within their bins. */
    if ((differs || text_equal(job.type, "histogram")) && !refresh->only_checks)
        *spec = options;
    return 0;
}
