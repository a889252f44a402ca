/* Reading back what a chart was given, from the series that draw it. */
#include "drawing/chart/internal.h"
#include "text/xstring.h"

#include <math.h>
#include <stdlib.h>

static ChartNumbers numbers_with(Context *ctx, const XmlNode *top, ChartRole role) {
    return chart_numbers(ctx, chart_read_points(ctx, chart_values_of(chart_series_with(top, role)), true));
}

Json *chart_waterfall_steps(Context *ctx, const XmlNode *area) {
    enum { DIGITS = 13 };
    static const double signs[] = {0, 1, 1, -1, -1, 1};
    ChartNumbers parts[COUNT(signs)];
    Json *steps = json_new_array(ctx);
    for (size_t part = 0; part < COUNT(signs); part++)
        parts[part] = numbers_with(ctx, area, (ChartRole)(CHART_BASE + part));
    for (size_t at = 0; at < parts[0].count; at++) {
        double step = 0, largest = 0;
        for (size_t part = 0; part < COUNT(signs); part++) {
            double value = chart_number_at(parts[part], at);
            step += isnan(value) ? 0 : signs[part] * value;
            largest = fmax(largest, fabs(value));
        }
        /* A bar that was taken out, as by redact, is no step of 0. */
        bool is_missing = false;
        for (ChartRole role = CHART_RISE; role <= CHART_FALL_BELOW; role++)
            is_missing |= parts[role - CHART_BASE].count && isnan(chart_number_at(parts[role - CHART_BASE], at));
        if (is_missing && isnan(chart_number_at(parts[CHART_TOTAL - CHART_BASE], at))) {
            json_add(steps, NULL, json_new_null(ctx));
            continue;
        }
        /* A step is the difference of two sums, so it has only as many true digits as they have. */
        int decimals = largest > 0 ? (int)fmax(0, fmin(DIGITS - floor(log10(largest)), 300)) : 0;
        json_add_number(ctx, steps, NULL, strtod(text_format(ctx, "%.*f", decimals, step), NULL) + 0.0);
    }
    return steps;
}

ChartRecipe chart_present_recipe(Context *ctx, const XmlNode *root) {
    static const struct {
        ChartRole role;
        const char *type;
    } kinds[] = {
        {CHART_STEPS, "waterfall"}, {CHART_MARGIN, "funnel"}, {CHART_COUNT, "histogram"}, {CHART_RANKED, "pareto"}};
    const XmlNode *target = chart_series_with(root, CHART_TARGET), *bars = chart_series_with(root, CHART_TOTAL);
    ChartRecipe recipe = {
        .has_stack_totals = chart_series_with(root, CHART_STACK_TOTAL), .has_target = target, .target_name = "Target"};
    for (size_t kind = 0; kind < COUNT(kinds); kind++)
        if (chart_series_with(root, kinds[kind].role))
            recipe.type = kinds[kind].type;
    EACH_BELOW (mark, root, "q:role") {
        recipe.bins = MIN(MAX(xml_integer(mark, "bins", recipe.bins), 0), 200);
        recipe.format = text_or(xml_get(mark, "format"), recipe.format);
    }
    if (target) {
        const char *name = xstring_text(ctx, xml_text(xml_at(target, "c:trendline/c:name"))),
                   *figure = strstr(name, " (");
        while (figure && strstr(figure + 1, " ("))
            figure = strstr(figure + 1, " (");
        recipe.target = chart_number_at(numbers_with(ctx, root, CHART_TARGET), 0);
        recipe.has_target = !isnan(recipe.target);
        recipe.target_name = figure ? slice_copy(ctx, slice_between(name, figure)) : name;
    }
    ChartCells categories = chart_read_cache(ctx, chart_categories_of(bars));
    ChartNumbers totals = numbers_with(ctx, root, CHART_TOTAL);
    Json *names = bars ? json_new_array(ctx) : NULL;
    size_t at = 0;
    EACH_JSON (name, chart_shown_categories(ctx, root, &categories))
        if (!isnan(chart_number_at(totals, at++)))
            json_add_string(ctx, names, NULL, chart_point_name(ctx, name));
    recipe.totals = names;
    recipe.starts_with_total = !isnan(chart_number_at(totals, 0));
    recipe.ends_with_total = !isnan(chart_number_at(totals, totals.count - 1));
    return recipe;
}

XmlNode *chart_extended_data(const XmlNode *root, const XmlNode *series) {
    return xml_child_with(xml_child(root, "cx:chartData"), "cx:data", "id",
                          xml_get(xml_child(series, "cx:dataId"), "val"));
}

static const char *reference_in(const XmlNode *holder) {
    const XmlNode *formula = xml_find(holder, "c:f");
    return formula ? xml_text(formula) : NULL;
}

int chart_present_data(ChartData *out, Context *ctx, const XmlNode *root) {
    const XmlNode *area = xml_at(root, "c:chart/c:plotArea"), *first = xml_find(root, "cx:series");
    NodeList all;
    *out = (ChartData){.categories = chart_read_cache(ctx, xml_child(chart_extended_data(root, first), "cx:strDim"))};
    EACH_BELOW (node, root, "cx:series")
        if (xml_child(node, "cx:dataId"))
            TRY(LIST_ADD(ctx, &out->series,
                         (ChartSeries){.name = xstring_text(ctx, xml_text(xml_find(xml_child(node, "cx:tx"), "cx:v"))),
                                       .values = chart_read_cache(
                                           ctx, xml_child(chart_extended_data(root, node), "cx:numDim"))}));
    TRY(chart_list_series(&all, ctx, area));
    EACH (node, &all) {
        ChartRole role = chart_role_of(*node);
        const XmlNode *mark = chart_mark(*node, "q:role");
        if (role && role != CHART_STEPS && role != CHART_COUNT && role != CHART_RANKED)
            continue;
        ChartSeries series = {.name = chart_series_name(ctx, *node),
                              .name_reference = reference_in(xml_child(*node, "c:tx")),
                              .values = chart_read_cache(ctx, chart_values_of(*node)),
                              .x = chart_read_cache(ctx, xml_child(*node, "c:xVal")),
                              .sizes = chart_read_cache(ctx, xml_child(*node, "c:bubbleSize"))};
        if (!out->series.count && role != CHART_COUNT)
            out->categories = chart_read_cache(ctx, chart_categories_of(*node));
        if (role) {
            series.values.reference = reference_in(xml_child(mark, "q:values"));
            out->categories.reference = reference_in(xml_child(mark, "q:categories"));
        }
        if (role == CHART_STEPS)
            series.values.values = chart_waterfall_steps(ctx, area);
        else if (role == CHART_COUNT)
            series.values.values = NULL;
        TRY(LIST_ADD(ctx, &out->series, series));
    }
    return 0;
}
