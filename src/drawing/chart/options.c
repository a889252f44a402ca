/* Applying a chart's options. */
#include "base/suggest.h"
#include "drawing/chart/internal.h"
#include "drawing/color.h"

#include <math.h>

static void set_stacking(Context *ctx, XmlNode *plot, const Json *stacked) {
    bool bars = xml_is_any(plot, "c:barChart c:bar3DChart"), on = !cJSON_IsFalse(stacked),
         percent = cJSON_IsString(stacked);
    const char *apart = bars ? "clustered" : "standard", *together = percent ? "percentStacked" : "stacked";
    chart_set_value(ctx, plot, "c:grouping", on ? together : apart);
    if (xml_is(plot, "c:barChart"))
        chart_set_value(ctx, plot, "c:overlap", on ? "100" : "-5");
    /* Office refuses a file whose stacked bars have labels outside their ends. */
    EACH_BELOW (position, on && bars ? plot : NULL, "c:dLblPos")
        if (text_equal(xml_get(position, "val"), "outEnd"))
            xml_set(ctx, position, "val", "ctr");
}

static const Json *either(const Json *own, const Json *options, const char *key) {
    return json_get(own, key) ? json_get(own, key) : json_get(options, key);
}

static int set_stroke(Context *ctx, XmlNode *series, const Json *own, const Json *options, const char *color) {
    const Json *markers = either(own, options, "markers"), *smooth = either(own, options, "smooth"),
               *lines = either(own, options, "lines");
    if (markers)
        chart_set_value(ctx, xml_ensure(ctx, series, "c:marker"), "c:symbol",
                        cJSON_IsTrue(markers) ? "circle" : "none");
    if (smooth && !xml_is(series->parent, "c:radarChart"))
        chart_set_value(ctx, series, "c:smooth", cJSON_IsTrue(smooth) ? "1" : "0");
    if (!lines)
        return 0;
    return color_set_fill(ctx, color_outline(ctx, xml_ensure(ctx, series, "c:spPr")),
                          cJSON_IsTrue(lines) ? color : "none");
}

static int set_series(Context *ctx, XmlNode *series, size_t position, const Json *options) {
    const Json *own = chart_series_options(ctx, options, series, position), *colors = json_get(options, "colors"),
               *listed = json_first(colors);
    for (size_t index = 0; listed && index < position; index++)
        listed = listed->next;
    const char *color = json_string(own, "color", listed ? listed->valuestring : NULL),
               *trend = json_string(own, "trendline", NULL);
    if (chart_is_stroked(series->parent))
        TRY(set_stroke(ctx, series, own, options, text_or(color, chart_default_color(ctx, position))));
    if (chart_is_round(series->parent) ? colors != NULL : color != NULL)
        TRY(chart_paint(ctx, series, color, colors));
    TRY(chart_set_labels(ctx, series, own, options));
    if (trend)
        xml_remove_children(series, "c:trendline");
    if (!trend || text_equal(trend, "none"))
        return 0;
    if (chart_is_round(series->parent) || chart_is_stacked(series->parent) || xml_is(series->parent, "c:radarChart"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Leave it out, or use an unstacked chart.",
                    "a series of this type cannot have a trendline");
    XmlNode *line =
        xml_build(ctx, NULL,
                  "<c:trendline><c:spPr><a:ln w='19050'><a:prstDash val='dash'/></a:ln></c:spPr><c:trendlineType "
                  "val=\"%s\"/><c:dispRSqr val='0'/><c:dispEq val='0'/></c:trendline>",
                  text_equal(trend, "linear")        ? trend
                  : text_equal(trend, "exponential") ? "exp"
                                                     : "log");
    return color_set_fill(ctx, xml_at(xml_place(series, line), "c:spPr/a:ln"),
                          text_or(color, chart_default_color(ctx, position)));
}

/* The series that the caller's options speak of. */
static bool takes_options(const XmlNode *series) {
    ChartRole role = chart_role_of(series);
    return role == CHART_DATA || role == CHART_COUNT || role == CHART_RANKED;
}

static int check_series_names(Context *ctx, const NodeList *all, const Json *options) {
    TextList names = {0};
    EACH (series, all)
        if (takes_options(*series) || chart_role_of(*series) == CHART_STEPS)
            TRY(LIST_ADD(ctx, &names, chart_series_name(ctx, *series)));
    EACH_JSON (entry, json_get(options, "series")) {
        const char *name = json_string(entry, "name", NULL);
        bool found = !name;
        EACH (known, &names)
            found |= text_equal(*known, name);
        if (!found)
            return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, name, "series", &names),
                        "the chart has no series \"%s\"", text_brief(ctx, name, 60));
    }
    return 0;
}

/* A point is named by its category, or in a scatter chart by its x. */
static int paint_points(const ChartJob *job, XmlNode *series, const Json *colors) {
    Context *ctx = job->edit->ctx;
    ChartCells categories = chart_read_cache(ctx, colors ? chart_categories_of(series) : NULL);
    TextList names = {0};
    EACH_JSON (name, chart_shown_categories(ctx, job->root, &categories))
        TRY(LIST_ADD(ctx, &names, chart_point_name(ctx, name)));
    if (colors && xml_is_any(series->parent, "c:areaChart c:area3DChart"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Use columns or a line.", "an area has no points to colour");
    EACH_JSON (color, colors) {
        bool is_found = false;
        for (size_t index = 0; index < names.count; index++) {
            if (!text_equal(names.items[index], color->string))
                continue;
            is_found = true;
            if (cJSON_IsString(color))
                TRY(chart_paint_point(ctx, series, index, color->valuestring));
            else
                xml_remove(chart_point(series, "c:dPt", index));
        }
        if (!is_found)
            return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, color->string, "categories", &names),
                        "point_colors has \"%s\", which is no category", text_brief(ctx, color->string, 60));
    }
    return 0;
}

/* A legend lists the series in the order of their plots. */
static void hide_entries(const ChartJob *job, XmlNode *area) {
    XmlNode *legend = xml_child(area->parent, "c:legend");
    size_t index = 0;
    if (!chart_has_workings(job) && !job->old_workings)
        return;
    xml_remove_children(legend, "c:legendEntry");
    EACH_BELOW (series, area, "c:ser") {
        ChartRole role = chart_role_of(series);
        if ((chart_role_is_unseen(role) || role == CHART_RISE_BELOW || role == CHART_FALL_BELOW) &&
            !chart_is_nameless(series))
            xml_place(legend, xml_build(job->edit->ctx, NULL,
                                        "<c:legendEntry><c:idx val='%zu'/><c:delete val='1'/></c:legendEntry>", index));
        index++;
    }
}

static void set_legend(Context *ctx, XmlNode *chart, const char *place) {
    if (text_equal(place, "none")) {
        xml_remove_children(chart, "c:legend");
    } else if (place) {
        XmlNode *legend = xml_ensure(ctx, chart, "c:legend");
        xml_remove_children(legend, "c:layout");
        chart_set_value(ctx, legend, "c:legendPos", text_format(ctx, "%c", *place));
        chart_set_value(ctx, legend, "c:overlay", "0");
    }
}

static void set_font_size(Context *ctx, XmlNode *root, double points) {
    if (!xml_child(root, "c:txPr"))
        xml_place(root, xml_build(ctx, NULL, "<c:txPr><a:bodyPr/><a:p><a:pPr><a:defRPr/></a:pPr></a:p></c:txPr>"));
    const XmlNode *title = xml_at(root, "c:chart/c:title");
    EACH_BELOW (node, root, NULL)
        if (xml_is_any(node, "a:defRPr a:rPr"))
            xml_set_integer(ctx, node, "sz",
                            lround(points * (title && xml_ancestor(node, "c:title") == title ? 130 : 100)));
}

int chart_set_plots(const ChartJob *job, const Json *options) {
    Context *ctx = job->edit->ctx;
    XmlNode *area = xml_at(job->root, "c:chart/c:plotArea");
    TRY(chart_arrange(ctx, area, options));
    bool is_first = true;
    EACH_CHILD (plot, area) {
        /* In a combined chart the lines stand for totals or rates, and stay unstacked. */
        if (json_get(options, "stacked") && xml_child(plot, "c:grouping") && (is_first || !chart_is_stroked(plot)))
            set_stacking(ctx, plot, json_get(options, "stacked"));
        if (json_get(options, "gap") && xml_is_any(plot, "c:barChart c:bar3DChart"))
            xml_set_integer(ctx, xml_ensure(ctx, plot, "c:gapWidth"), "val", json_integer(options, "gap", 0));
        is_first &= !chart_is_plot(plot);
    }
    /* The unseen bar of a target would take half the room of a single row of bars. */
    XmlNode *bars = xml_child(area, "c:barChart");
    bool has_target = chart_series_with(bars, CHART_TARGET);
    if (chart_is_sideways(bars) && !chart_is_stacked(bars) && (has_target || job->old_recipe.has_target))
        chart_set_value(ctx, bars, "c:overlap", has_target && xml_count(bars, "c:ser") == 2 ? "100" : "-5");
    return 0;
}

int chart_set_options(const ChartJob *job, const Json *options) {
    Context *ctx = job->edit->ctx;
    XmlNode *area = xml_at(job->root, "c:chart/c:plotArea");
    NodeList all;
    size_t position = 0;
    TRY(chart_list_series(&all, ctx, area));
    TRY(check_series_names(ctx, &all, options));
    if (json_get(options, "font_size"))
        set_font_size(ctx, job->root, json_number(options, "font_size", 0));
    EACH (series, &all) {
        ChartRole role = chart_role_of(*series);
        const Json *own =
            role ? json_first(json_get(options, "series")) : chart_series_options(ctx, options, *series, position);
        if (takes_options(*series))
            TRY(set_series(ctx, *series, position++, options));
        if (takes_options(*series) || (role >= CHART_TOTAL && role <= CHART_FALL_BELOW))
            TRY(paint_points(job, *series, either(own, options, "point_colors")));
    }
    chart_set_title(ctx, area->parent, json_string(options, "title", NULL));
    set_legend(ctx, area->parent, json_string(options, "legend", NULL));
    hide_entries(job, area);
    return chart_set_axes(ctx, area, options);
}

XmlNode *drawing_chart(const XmlNode *frame) {
    return xml_find(frame, xml_find(frame, "cx:chart") ? "cx:chart" : "c:chart");
}

XmlNode *chart_graphic(Context *ctx, const Relationship *link) {
    bool strict = link->part && link->part->package->strict;
    return xml_build(ctx, NULL,
                     "<a:graphic><a:graphicData uri=\"%s\"><c:chart r:id=\"%s\"/></a:graphicData></a:graphic>",
                     namespace_uri(namespace_by_prefix(slice_of("c")), strict), link->id);
}

const char *chart_summary(Context *ctx, Part *chart) {
    Json *described;
    TextList names = {0};
    if (chart_describe(&described, ctx, chart))
        return "Chart";
    EACH_JSON (series, json_get(described, "series"))
        if (*json_string(series, "name", "") && LIST_ADD(ctx, &names, json_string(series, "name", "")))
            break;
    const char *type = json_string(described, "type", "empty"),
               *subject = json_string(json_get(described, "title"), "text", text_join(ctx, &names, 6));
    return text_format(ctx, "%c%s chart%s%s", to_upper(*type), type + !!*type, *subject ? ": " : "", subject);
}
