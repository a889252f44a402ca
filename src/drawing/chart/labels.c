/* Data labels: what they show, and where. */
#include "drawing/chart/internal.h"

static bool is_on(const XmlNode *labels, const char *flag) {
    return xml_child(labels, flag) && xml_boolean(xml_child(labels, flag), "val", true);
}

bool chart_shows_values(const XmlNode *series) {
    const XmlNode *own = xml_child(series, "c:dLbls");
    return !xml_get(chart_mark(own, "q:fitted"), "crowded") &&
           is_on(own ? own : xml_child(series->parent, "c:dLbls"), "c:showVal");
}

XmlNode *chart_label_of(Context *ctx, XmlNode *labels, size_t index) {
    XmlNode *label = chart_point(labels, "c:dLbl", index), *later = xml_child(labels, "c:dLbl");
    if (label)
        return label;
    label = xml_build(ctx, NULL, "<c:dLbl><c:idx val='%zu'/></c:dLbl>", index);
    EACH_CHILD (setting, labels)
        if (!xml_is_any(setting, "c:dLbl c:showLeaderLines c:leaderLines c:extLst"))
            xml_append(label, xml_copy(ctx, setting));
    while (later && xml_integer(xml_child(later, "c:idx"), "val", 0) < (int64_t)index)
        later = xml_next(later, "c:dLbl");
    return later ? xml_insert_before(later, label) : xml_place(labels, label);
}

XmlNode *chart_label_look(Context *ctx, XmlNode *labels) {
    if (!xml_find(xml_child(labels, "c:txPr"), "a:defRPr")) {
        const XmlNode *usual = xml_child(xml_ancestor(labels, "c:chartSpace"), "c:txPr");
        XmlNode *look = xml_find(usual, "a:defRPr")
                            ? xml_copy(ctx, usual)
                            : xml_build(ctx, NULL, "<c:txPr><a:bodyPr/><a:p><a:pPr><a:defRPr/></a:pPr></a:p></c:txPr>");
        /* In a small room, a label would break between its digits. */
        xml_set(ctx, xml_child(chart_replace(labels, look), "a:bodyPr"), "wrap", "none");
    }
    return xml_find(xml_child(labels, "c:txPr"), "a:defRPr");
}

/* Labels that were typed stay, unless there are to be none. */
static void show_labels(Context *ctx, XmlNode *series, const char *kind) {
    const XmlNode *plot = series->parent;
    bool percent = strstr(kind, "percent") && chart_is_round(plot), is_bubble = xml_is(plot, "c:bubbleChart"),
         is_named = text_starts(kind, "category"), has_value = !percent && !text_equal(kind, "category");
    if (text_equal(kind, "none")) {
        chart_replace(series, xml_build(ctx, NULL, "<c:dLbls><c:delete val='1'/></c:dLbls>"));
        return;
    }
    XmlNode *labels = xml_build(ctx, NULL,
                                "<c:dLbls><c:spPr><a:noFill/></c:spPr><c:showLegendKey val='0'/><c:showVal "
                                "val='%d'/><c:showCatName val='%d'/><c:showSerName val='%d'/><c:showPercent "
                                "val='%d'/><c:showBubbleSize val='%d'/><c:separator>, </c:separator></c:dLbls>",
                                has_value && !is_bubble, is_named && !is_bubble, is_named && is_bubble, percent,
                                has_value && is_bubble);
    if (percent)
        chart_set_format(ctx, labels, "0%");
    EACH_NAMED (label, xml_child(series, "c:dLbls"), "c:dLbl")
        if (xml_child(label, "c:tx"))
            xml_place(labels, label);
    chart_replace(series, labels);
    chart_label_look(ctx, labels);
    chart_ensure_mark(ctx, labels, "q:fitted");
    /* The tops of bars are where a line over them has its own labels. */
    const XmlNode *line = xml_at(plot->parent, "c:lineChart/c:ser");
    if (xml_is(plot, "c:barChart") && !chart_is_stacked(plot) && line && !chart_role_of(line))
        chart_set_value(ctx, labels, "c:dLblPos", "inBase");
    else if (xml_is_any(plot, "c:barChart c:pieChart"))
        chart_set_value(ctx, labels, "c:dLblPos", chart_is_stacked(plot) ? "ctr" : "outEnd");
    else if (xml_is_any(plot, "c:lineChart c:scatterChart c:bubbleChart"))
        chart_set_value(ctx, labels, "c:dLblPos", is_bubble ? "r" : "t");
}

void chart_carry_labels(Context *ctx, XmlNode *series, const XmlNode *old) {
    bool has_percent = is_on(old, "c:showPercent"), is_named = is_on(old, "c:showCatName"),
         has_figure = has_percent || is_on(old, "c:showVal") || is_on(old, "c:showBubbleSize");
    const XmlNode *format = xml_child(old, "c:numFmt");
    if (!has_figure && !is_named && !xml_find(old, "c:tx"))
        return;
    XmlNode *typed = chart_replace(series, xml_copy(ctx, old));
    EACH_NAMED (label, typed, "c:dLbl")
        xml_remove_children(label, "c:dLblPos c:layout");
    show_labels(ctx, series, has_percent ? "percent" : "value");
    XmlNode *labels = xml_child(series, "c:dLbls");
    chart_set_value(ctx, labels, "c:showCatName", is_named ? "1" : "0");
    if (!has_figure) {
        chart_set_value(ctx, labels, "c:showVal", "0");
        chart_set_value(ctx, labels, "c:showBubbleSize", "0");
    }
    if (format && !has_percent)
        chart_replace(labels, xml_copy(ctx, format));
}

/* Office refuses a file whose labels have a position that their type of chart does not offer. */
static int set_position(Context *ctx, XmlNode *series, const char *position, bool is_own) {
    static const char *const values[] = {"outEnd", "inEnd", "ctr", "inBase", "t", "b", "l", "r"};
    const XmlNode *plot = series->parent;
    XmlNode *labels = xml_child(series, "c:dLbls");
    const char *offered = "";
    if (xml_is(plot, "c:barChart"))
        offered = chart_is_stacked(plot) ? "inside center base" : "outside inside center base";
    else if (xml_is_any(plot, "c:pieChart c:pie3DChart"))
        offered = "outside inside center";
    else if (xml_is_any(plot, "c:lineChart c:scatterChart c:bubbleChart"))
        offered = "above below left right center";
    /* In a combined chart, one position for all goes to the plots that have it. */
    bool is_combined = false;
    EACH_BELOW (other, plot->parent, "c:ser")
        is_combined |= !chart_role_of(other) && !xml_is(other->parent, plot->name);
    if (!text_in(position, offered) && is_combined && !is_own)
        return 0;
    if (!text_in(position, offered))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    *offered ? text_format(ctx, "Use one of: %s.", offered) : "Leave it out.",
                    "the labels of this type of chart cannot have the position \"%s\"", position);
    if (xml_child(labels, "c:delete"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give labels: true as well.", "the series has no labels to place");
    const char *value = values[text_index(position, "outside inside center base above below left right")];
    chart_set_value(ctx, labels, "c:dLblPos", value);
    EACH_NAMED (label, labels, "c:dLbl")
        if (!xml_child(label, "c:delete"))
            chart_set_value(ctx, label, "c:dLblPos", value);
    xml_set(ctx, chart_ensure_mark(ctx, labels, "q:fitted"), "placed", "1");
    return 0;
}

static bool is_on_second_axis(const XmlNode *series) {
    const XmlNode *own = chart_axis_of(series->parent, 1);
    EACH_CHILD (plot, series->parent->parent)
        if (own && chart_is_plot(plot) && chart_axis_of(plot, 1))
            return chart_axis_of(plot, 1) != own;
    return false;
}

int chart_set_labels(Context *ctx, XmlNode *series, const Json *own, const Json *options) {
    const Json *wanted = json_get(json_get(own, "labels") ? own : options, "labels");
    const char *position = json_string(own, "label_position", json_string(options, "label_position", NULL)),
               *format = json_string(options, "number_format", NULL), *kind = cJSON_IsTrue(wanted) ? "value" : "none";
    if (wanted)
        show_labels(ctx, series, text_or(cJSON_GetStringValue(wanted), kind));
    else if (position && !xml_at(series, "c:dLbls/c:showVal"))
        show_labels(ctx, series, chart_is_round(series->parent) ? "percent" : "value");
    if (position &&
        (json_get(own, "label_position") || !json_get(own, "labels") || !xml_at(series, "c:dLbls/c:delete")))
        TRY(set_position(ctx, series, position, json_get(own, "label_position")));
    /* The chart's format is that of the first axis. The second has another unit. */
    const char *second_format = json_string(json_get(options, "y2_axis"), "number_format", NULL);
    if (json_boolean(own, "secondary", false))
        format = second_format;
    else if (!chart_role_of(series) && is_on_second_axis(series))
        format = wanted ? second_format : NULL;
    XmlNode *labels = xml_child(series, "c:dLbls");
    if (is_on(labels, "c:showVal") || is_on(labels, "c:showBubbleSize"))
        chart_set_format(ctx, labels, json_string(own, "number_format", format));
    return 0;
}
