/* New data for the kinds of Office 2016: waterfalls, funnels, treemaps, sunbursts, histograms, box plots and maps. */
#include "base/suggest.h"
#include "drawing/chart/internal.h"
#include "drawing/names.h"
#include "text/xstring.h"

#include <math.h>

static void add_level(Context *ctx, XmlNode *dimension, const Json *values, const char *format) {
    XmlNode *level = xml_build(ctx, dimension, "<cx:lvl ptCount='%zu'/>", json_count(values));
    size_t index = 0;
    xml_set(ctx, level, "formatCode", format);
    EACH_JSON (value, values) {
        if (format ? cJSON_IsNumber(value) : !cJSON_IsNull(value))
            xml_build(ctx, level, "<cx:pt idx='%zu'>%s</cx:pt>", index,
                      xstring_stored(ctx, chart_point_name(ctx, value)));
        index++;
    }
}

void chart_cache_dimension(Context *ctx, XmlNode *dimension, const Json *values, const char *format) {
    format = text_or(format, text_or(xml_get(xml_child(dimension, "cx:lvl"), "formatCode"), "General"));
    xml_remove_children(dimension, "cx:lvl");
    if (!chart_depth_of(values))
        add_level(ctx, dimension, values, xml_is(dimension, "cx:numDim") ? format : NULL);
    for (size_t level = chart_depth_of(values); level--;)
        add_level(ctx, dimension, chart_level_of(ctx, values, level), NULL);
}

static XmlNode *add_dimension(Context *ctx, XmlNode *data, const char *name, const char *type, const ChartCells *cells,
                              bool in_rows) {
    XmlNode *dimension = xml_add(ctx, data, name), *formula = cells->reference ? xml_add(ctx, dimension, "cx:f") : NULL;
    xml_set(ctx, dimension, "type", type);
    xml_set(ctx, formula, "dir", in_rows ? "row" : NULL);
    xml_set_text(ctx, formula, text_or(cells->reference, ""));
    return dimension;
}

static void write_data(const ChartJob *job, XmlNode *data, const ChartSeries *series, const XmlNode *model) {
    Context *ctx = job->edit->ctx;
    const ChartCells *categories = &job->drawn.categories;
    const XmlNode *old = xml_child(model, "cx:numDim");
    ChartBlock block;
    bool in_rows = chart_block_parse(&block, ctx, series->values.reference) && block.right > block.left;
    XmlNode *names = categories->values ? add_dimension(ctx, data, "cx:strDim", "cat", categories, in_rows) : NULL;
    chart_cache_dimension(ctx, names, chart_shown_categories(ctx, job->root, categories), NULL);
    chart_cache_dimension(
        ctx, add_dimension(ctx, data, "cx:numDim", text_or(xml_get(old, "type"), "val"), &series->values, in_rows),
        series->values.values, text_or(series->values.format, xml_get(xml_child(old, "cx:lvl"), "formatCode")));
}

static int names_of(TextList *out, Context *ctx, const Json *categories) {
    *out = (TextList){0};
    EACH_JSON (name, categories)
        TRY(LIST_ADD(ctx, out, chart_point_name(ctx, name)));
    return 0;
}

/* Colours, labels and totals go with their categories. A total at either end that has a new name stays there. */
static int follow_points(const ChartJob *job, XmlNode *series, const XmlNode *old_data) {
    Context *ctx = job->edit->ctx;
    TextList before, after;
    size_t *matches, *places;
    TRY(names_of(&before, ctx, chart_read_points(ctx, xml_child(old_data, "cx:strDim"), false)));
    TRY(names_of(&after, ctx, chart_shown_categories(ctx, job->root, &job->drawn.categories)));
    TRY(names_match(&matches, NULL, ctx, &before, &after));
    TRY(names_invert(&places, ctx, matches, after.count, before.count));
    NodeList all = {0};
    EACH_BELOW (node, before.count && after.count ? series : NULL, NULL)
        if (xml_is_any(node, "cx:dataPt cx:dataLabel cx:dataLabelHidden cx:idx"))
            TRY(LIST_ADD(ctx, &all, node));
    EACH (node, &all) {
        bool is_total = xml_is(*node, "cx:idx");
        const char *attribute = is_total ? "val" : "idx";
        size_t old = (size_t)xml_integer(*node, attribute, -1), now = old < before.count ? places[old] : NO_MATCH;
        if (is_total && !old && now == NO_MATCH)
            now = 0;
        else if (is_total && old && old + 1 == before.count && (now == NO_MATCH || !now))
            now = after.count - 1;
        if (now == NO_MATCH)
            xml_remove(*node);
        else
            xml_set_integer(ctx, *node, attribute, (int64_t)now);
    }
    return 0;
}

static int set_totals(const ChartJob *job) {
    Context *ctx = job->edit->ctx;
    XmlNode *series = xml_find(job->root, "cx:series");
    TextList names;
    TRY(names_of(&names, ctx,
                 chart_read_points(ctx, xml_child(chart_extended_data(job->root, series), "cx:strDim"), false)));
    XmlNode *totals = xml_ensure(ctx, xml_ensure(ctx, series, "cx:layoutPr"), "cx:subtotals");
    xml_remove_children(totals, NULL);
    EACH_JSON (total, json_get(job->options, "totals")) {
        const char *wanted = chart_point_name(ctx, total);
        size_t before = xml_count(totals, NULL);
        EACH (name, &names)
            if (text_equal(*name, wanted))
                xml_build(ctx, totals, "<cx:idx val='%zu'/>", (size_t)(name - names.items));
        if (xml_count(totals, NULL) == before)
            return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, wanted, "categories", &names),
                        "totals has \"%s\", which is no category", text_brief(ctx, wanted, 60));
    }
    return 0;
}

static bool *totals_of(const ChartJob *job, size_t count) {
    bool *stands = NEW_ARRAY(job->edit->ctx, bool, count + 1);
    EACH_CHILD (total, stands ? xml_find(job->root, "cx:subtotals") : NULL)
        stands[MIN((size_t)xml_integer(total, "val", -1), count)] = true;
    return stands;
}

static void free_axes(const ChartJob *job) {
    double low = INFINITY, high = -INFINITY;
    EACH (series, &job->drawn.series) {
        ChartNumbers numbers = chart_numbers(job->edit->ctx, series->values.values);
        const bool *stands = totals_of(job, numbers.count);
        double end = 0;
        for (size_t at = 0; stands && at < numbers.count; at++) {
            if (isnan(numbers.items[at]))
                continue;
            end = numbers.items[at] + (text_equal(job->type, "waterfall") && !stands[at] ? end : 0);
            low = fmin(low, end);
            high = fmax(high, end);
        }
    }
    /* What is counted or summed by bins is not known here, so a fixed end over that always gives way. */
    bool is_binned = xml_find(job->root, "cx:binning") || xml_find(job->root, "cx:aggregation");
    XmlNode *scaling = xml_find(job->root, "cx:valScaling");
    if (!is_binned && low < xml_number(scaling, "min", NAN))
        xml_set(job->edit->ctx, scaling, "min", NULL);
    if (is_binned || high > xml_number(scaling, "max", NAN))
        xml_set(job->edit->ctx, scaling, "max", NULL);
}

/* A Pareto line has no data of its own, and names its bars by their position. */
static int set_series(const ChartJob *job) {
    Context *ctx = job->edit->ctx;
    XmlNode *region = xml_find(job->root, "cx:plotAreaRegion"), *store = xml_child(job->root, "cx:chartData"),
            *old_store = xml_copy(ctx, store), *holder = xml_new(ctx, "holder");
    NodeList olds = {0};
    TextList old_names = {0}, new_names = {0};
    size_t *matches, matched, count = job->drawn.series.count;
    EACH_NAMED (series, region, "cx:series") {
        if (!xml_child(series, "cx:dataId"))
            continue;
        TRY(LIST_ADD(ctx, &olds, xml_append(holder, series)));
        TRY(LIST_ADD(ctx, &old_names, xstring_text(ctx, xml_text(xml_find(xml_child(series, "cx:tx"), "cx:v")))));
    }
    if (!olds.count || (count > 1 && !text_equal(job->type, "boxWhisker")))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one series, or a range with one column of values.",
                    "a %s chart shows one series, not %zu", job->type, count);
    EACH (series, &job->drawn.series)
        TRY(LIST_ADD(ctx, &new_names, text_or(series->name, "")));
    TRY(names_match(&matches, &matched, ctx, &old_names, &new_names));
    XmlNode *line = xml_child(region, "cx:series");
    while (xml_next(line, "cx:series"))
        xml_remove(xml_next(line, "cx:series"));
    xml_set(ctx, line, "ownerIdx", "0");
    xml_remove_children(store, "cx:data");
    for (size_t index = 0; index < count; index++) {
        const ChartSeries *own = &job->drawn.series.items[index];
        bool is_known = matches[index] != NO_MATCH || (!matched && index < olds.count);
        XmlNode *series =
            xml_copy(ctx, olds.items[matches[index] != NO_MATCH ? matches[index] : MIN(index, olds.count - 1)]);
        const XmlNode *model =
            xml_child_with(old_store, "cx:data", "id", xml_get(xml_child(series, "cx:dataId"), "val"));
        xml_remove_children(series, is_known ? "cx:tx" : "cx:tx cx:spPr cx:dataPt");
        xml_set(ctx, series, "hidden", NULL);
        xml_set(ctx, series, "uniqueId", is_known ? xml_get(series, "uniqueId") : NULL);
        xml_set(ctx, series, "formatIdx", is_known ? xml_get(series, "formatIdx") : NULL);
        XmlNode *name = xml_child(xml_prepend(series, xml_build(ctx, NULL, "<cx:tx><cx:txData/></cx:tx>")), NULL);
        if (own->name_reference)
            xml_build(ctx, name, "<cx:f>%s</cx:f>", own->name_reference);
        xml_build(ctx, name, "<cx:v>%s</cx:v>", xstring_stored(ctx, new_names.items[index]));
        xml_set_integer(ctx, xml_child(series, "cx:dataId"), "val", (int64_t)index);
        write_data(job, xml_place(store, xml_build(ctx, NULL, "<cx:data id='%zu'/>", index)), own, model);
        TRY(follow_points(job, series, model));
        xml_place(region, series);
    }
    xml_remove(line);
    xml_place(region, line);
    return 0;
}

static void set_title(const ChartJob *job, const char *text) {
    Context *ctx = job->edit->ctx;
    XmlNode *chart = xml_child(job->root, "cx:chart"), *title = xml_child(chart, "cx:title");
    if (!*text) {
        xml_remove(title);
        return;
    }
    title = title ? title : xml_prepend(chart, xml_build(ctx, NULL, "<cx:title pos='t' align='ctr' overlay='0'/>"));
    xml_remove_children(title, "cx:tx");
    xml_prepend(title, xml_build(ctx, NULL, "<cx:tx><cx:txData><cx:v>%s</cx:v></cx:txData></cx:tx>",
                                 xstring_stored(ctx, text)));
    /* Its look repeats the text. */
    EACH_BELOW (words, xml_child(title, "cx:txPr"), "a:t") {
        xml_set_text(ctx, words, text);
        text = "";
    }
}

int chart_set_extended(const ChartJob *job) {
    Context *ctx = job->edit->ctx;
    const char *kind = text_or(xml_get(xml_find(job->root, "cx:series"), "layoutId"), "");
    Json *schema;
    TRY(json_resource(&schema, ctx, "drawing/chart.json"));
    EACH_JSON (option, job->options) {
        bool is_taken = text_in(option->string, "title series") ||
                        (text_equal(option->string, "type") && text_equal(job->type, kind)) ||
                        (text_equal(option->string, "totals") && text_equal(kind, "waterfall"));
        EACH_JSON (entry, text_equal(option->string, "series") ? option : NULL)
            EACH_JSON (member, entry)
                is_taken &= text_in(member->string, "name values");
        if (!is_taken && json_get(json_get(schema, "properties"), option->string))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Leave it out, or delete the chart and add one of quire's.",
                        "a %s chart of Office 2016 takes new data, a title and totals, but not this %s", kind,
                        option->string);
    }
    if (job->drawn.series.count)
        TRY(set_series(job));
    if (json_get(job->options, "totals"))
        TRY(set_totals(job));
    if (job->drawn.series.count && text_equal(kind, "waterfall")) {
        ChartNumbers numbers = chart_numbers(ctx, job->drawn.series.items[0].values.values);
        const bool *stands = totals_of(job, numbers.count);
        NEED(stands);
        TRY(chart_check_totals(job, &numbers, stands));
    }
    if (json_get(job->options, "title"))
        set_title(job, json_string(job->options, "title", ""));
    free_axes(job);
    return context_check(ctx);
}
