/* The looks of the series that have roles. */
#include "drawing/chart/internal.h"
#include "drawing/color.h"
#include "drawing/extension.h"

#define LABEL_RANGE "{02D57815-91ED-43cb-92C2-25804820EDAC}"
#define LABEL_OPTIONS "{CE6537A1-D6FC-4f65-9D91-7224C49458BB}"

static void make_unseen(Context *ctx, XmlNode *series) {
    chart_replace(series, xml_build(ctx, NULL, "<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>"));
    if (chart_is_stroked(series->parent))
        chart_replace(series, xml_build(ctx, NULL, "<c:marker><c:symbol val='none'/></c:marker>"));
}

static void add_flags(Context *ctx, XmlNode *owner, const char *position) {
    xml_build(
        ctx, owner,
        "<c:dLblPos val=\"%s\"/><c:showLegendKey val='0'/><c:showVal val='0'/><c:showCatName val='0'/><c:showSerName "
        "val='0'/><c:showPercent val='0'/><c:showBubbleSize val='0'/><c:extLst><c:ext uri='" LABEL_OPTIONS
        "'><c15:showDataLabelsRange val='1'/></c:ext></c:extLst>",
        position);
}

/* Office's "value from cells". */
static void label_from_cells(const ChartJob *job, XmlNode *series, const ChartCells *cells, bool is_shown) {
    Context *ctx = job->edit->ctx;
    const char *position = chart_is_stroked(series->parent) ? "t" : "inBase";
    XmlNode *old = xml_child(series, "c:dLbls"), *look = xml_child(old, "c:txPr");
    extension_remove(xml_find(series, "c15:datalabelsRange"));
    xml_remove(old);
    if (!is_shown)
        return;
    XmlNode *labels = xml_place(series, xml_new(ctx, "c:dLbls"));
    size_t index = 0;
    EACH_JSON (text, cells->values) {
        /* A reader that lacks the feature shows the field's text, which on a sheet would not follow the cells. */
        const char *shown = job->place.home == CHART_ON_SHEET ? "[CELLRANGE]" : text->valuestring;
        XmlNode *label =
            xml_build(ctx, labels,
                      "<c:dLbl><c:idx val='%zu'/><c:tx><c:rich><a:bodyPr wrap='none'/><a:p><a:fld id=\"%s\" "
                      "type='CELLRANGE'><a:rPr/><a:t>%s</a:t></a:fld></a:p></c:rich></c:tx></c:dLbl>",
                      index, text_format(ctx, "{7A1C0E52-3B64-4D0F-9E27-%012zX}", index), shown);
        index++;
        add_flags(ctx, label, position);
    }
    xml_build(ctx, labels, "<c:spPr><a:noFill/></c:spPr>");
    xml_append(labels, look);
    add_flags(ctx, labels, position);
    chart_ensure_mark(ctx, labels, "q:fitted");
    /* LibreOffice does not find it after an entry that it does not know. */
    XmlNode *entry = xml_build(ctx, NULL, "<c:ext uri='" LABEL_RANGE "'><c15:datalabelsRange/></c:ext>"),
            *range = xml_child(xml_prepend(xml_child(series, "c:extLst"), entry), NULL);
    xml_set_text(ctx, xml_add(ctx, range, "c15:f"), text_or(cells->reference, ""));
    chart_add_points(ctx, xml_add(ctx, range, "c15:dlblRangeCache"), cells->values, false);
}

/* A line from one series would stop at the middle of the outer bars, so its trend is drawn, which goes on to the edges.
 * That is also the only line that can lie over bars that run across. */
static int dress_target(const ChartJob *job, XmlNode *series, bool is_fresh) {
    Context *ctx = job->edit->ctx;
    const char *color = json_string(json_get(job->options, "target"), "color", is_fresh ? "text1+25" : NULL);
    bool is_single = xml_integer(xml_find(chart_values_of(series), "c:ptCount"), "val", 0) < 2,
         has_margins = text_equal(chart_value(chart_axis_of(series->parent, 1), "c:crossBetween"), "between");
    if (is_single)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Show the target as a second category.",
                    "a target line needs at least two categories");
    if (is_fresh) {
        make_unseen(ctx, series);
        xml_place(series,
                  xml_build(ctx, NULL,
                            "<c:trendline><c:name/><c:spPr><a:ln w='19050'><a:prstDash val='dash'/></a:ln></c:spPr>"
                            "<c:trendlineType val='linear'/><c:forward/><c:backward/><c:dispRSqr val='0'/><c:dispEq "
                            "val='0'/></c:trendline>"));
    }
    XmlNode *line = xml_child(series, "c:trendline");
    if (job->drawn.series.count)
        xml_set_text(ctx, xml_child(line, "c:name"), xml_text(xml_find(xml_child(series, "c:tx"), "c:v")));
    xml_set(ctx, xml_child(line, "c:forward"), "val", has_margins ? "0.5" : "0");
    xml_set(ctx, xml_child(line, "c:backward"), "val", has_margins ? "0.5" : "0");
    return color_set_fill(ctx, xml_at(line, "c:spPr/a:ln"), color);
}

/* A waterfall's `colors` are those of its totals, its rises and its falls. */
static const char *color_for(const ChartJob *job, ChartRole role, bool is_fresh) {
    static const char *const usual[] = {"accent1", "#2E8B57", "#C0392B"};
    size_t which = role <= CHART_FALL_BELOW ? (size_t)(role - CHART_TOTAL + 1) / 2 : 0;
    const Json *given = json_first(json_get(job->options, "colors"));
    for (size_t index = 0; given && index < (role == CHART_SHARE ? 1 : which); index++)
        given = given->next;
    if (given)
        return given->valuestring;
    if (!is_fresh)
        return NULL;
    return role == CHART_SHARE ? "accent2" : usual[which];
}

/* What is needed to draw the chart anew, and cannot be told from its series. */
static void remember(const ChartJob *job, XmlNode *series, ChartRole role) {
    Context *ctx = job->edit->ctx;
    XmlNode *mark = chart_mark(series, "q:role");
    xml_set(ctx, mark, "format", job->recipe.format);
    if (role != CHART_STEPS && role != CHART_COUNT && role != CHART_RANKED)
        return;
    xml_set(ctx, mark, "bins", job->recipe.bins ? text_format(ctx, "%" PRId64, job->recipe.bins) : NULL);
    xml_remove_children(mark, NULL);
    if (job->source.categories.reference)
        xml_build(ctx, mark, "<q:categories><c:f>%s</c:f></q:categories>", job->source.categories.reference);
    if (job->source.series.items[0].values.reference)
        xml_build(ctx, mark, "<q:values><c:f>%s</c:f></q:values>", job->source.series.items[0].values.reference);
}

static int dress_series(const ChartJob *job, XmlNode *series, ChartRole role) {
    Context *ctx = job->edit->ctx;
    bool is_fresh = !xml_child(series, "c:spPr");
    if (is_fresh && xml_child(series->parent, "c:barDir"))
        chart_set_value(ctx, series, "c:invertIfNegative", "0");
    if (is_fresh && xml_is(series->parent, "c:lineChart"))
        chart_set_value(ctx, series, "c:smooth", "0");
    EACH (drawn, &job->drawn.series) {
        if (drawn->role != role)
            continue;
        const Json *wanted = role == CHART_STEPS ? json_get(job->options, "labels") : NULL;
        bool is_off = cJSON_IsFalse(wanted) || text_equal(cJSON_GetStringValue(wanted), "none");
        remember(job, series, role);
        if (drawn->labels.values)
            label_from_cells(job, series, &drawn->labels, wanted ? !is_off : is_fresh || xml_child(series, "c:dLbls"));
    }
    if (role == CHART_TARGET)
        TRY(dress_target(job, series, is_fresh));
    if (chart_is_nameless(series))
        chart_replace(series, xml_build(ctx, NULL, "<c:tx><c:v>\u00A0</c:v></c:tx>"));
    if (role == CHART_TARGET)
        return 0;
    if (is_fresh && role == CHART_SHARE)
        xml_place(series, xml_build(ctx, NULL, "<c:spPr><a:ln w='28575' cap='rnd'/></c:spPr>"));
    if (is_fresh && chart_role_is_unseen(role))
        make_unseen(ctx, series);
    if (is_fresh && role >= CHART_LINK_1) {
        xml_set(ctx, xml_at(series, "c:spPr/a:ln"), "w", "6350");
        return color_set_fill(ctx, xml_at(series, "c:spPr/a:ln"), "text1+35");
    }
    const char *color = chart_role_is_unseen(role) ? NULL : color_for(job, role, is_fresh);
    return color ? chart_paint(ctx, series, color, NULL) : 0;
}

int chart_dress(const ChartJob *job, XmlNode *area) {
    EACH_CHILD (plot, area)
        EACH_NAMED (series, plot, "c:ser")
            if (chart_role_of(series))
                TRY(dress_series(job, series, chart_role_of(series)));
    return 0;
}
