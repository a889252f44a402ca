/* Finding and setting the elements of a chart. */
#include "drawing/chart/internal.h"
#include "drawing/color.h"
#include "drawing/extension.h"
#include "text/xstring.h"

static const char *const role_names[] = {
    "",      "base",   "total", "rise",        "rise_below", "fall",   "fall_below", "steps", "margin",
    "count", "ranked", "share", "stack_total", "target",     "link_1", "link_2",     "link_3"};

bool chart_is_plot(const XmlNode *node) {
    return text_ends(node->name, "Chart");
}

bool chart_is_round(const XmlNode *plot) {
    return xml_is_any(plot, "c:pieChart c:pie3DChart c:doughnutChart c:ofPieChart");
}

bool chart_is_stroked(const XmlNode *plot) {
    return xml_is_any(plot, "c:lineChart c:scatterChart c:stockChart") ||
           (xml_is(plot, "c:radarChart") && !text_equal(chart_value(plot, "c:radarStyle"), "filled"));
}

bool chart_is_stacked(const XmlNode *plot) {
    return text_in(chart_value(plot, "c:grouping"), "stacked percentStacked");
}

bool chart_is_scattered(const XmlNode *plot) {
    return xml_is_any(plot, "c:scatterChart c:bubbleChart");
}

bool chart_is_sideways(const XmlNode *plot) {
    return text_equal(chart_value(plot, "c:barDir"), "bar");
}

XmlNode *chart_values_of(const XmlNode *series) {
    return xml_child(series, xml_child(series, "c:val") ? "c:val" : "c:yVal");
}

XmlNode *chart_categories_of(const XmlNode *series) {
    return xml_child(series, xml_child(series, "c:cat") ? "c:cat" : "c:xVal");
}

const char *chart_series_name(Context *ctx, const XmlNode *series) {
    return xstring_text(ctx, xml_text(xml_find(xml_child(series, "c:tx"), "c:v")));
}

XmlNode *chart_point(const XmlNode *parent, const char *name, size_t index) {
    EACH_NAMED (point, parent, name)
        if (xml_integer(xml_child(point, "c:idx"), "val", -1) == (int64_t)index)
            return point;
    return NULL;
}

XmlNode *chart_mark(const XmlNode *owner, const char *name) {
    return extension_find(xml_child(owner, "c:extLst"), name);
}

XmlNode *chart_ensure_mark(Context *ctx, XmlNode *owner, const char *name) {
    XmlNode *list = xml_child(owner, "c:extLst");
    return extension_ensure(ctx, list ? list : xml_add(ctx, owner, "c:extLst"), "c:ext", name);
}

ChartRole chart_role_of(const XmlNode *series) {
    const char *name = xml_get(chart_mark(series, "q:role"), "name");
    for (size_t role = 0; name && role < COUNT(role_names); role++)
        if (text_equal(name, role_names[role]))
            return (ChartRole)role;
    return CHART_DATA;
}

XmlNode *chart_set_role(Context *ctx, XmlNode *series, ChartRole role) {
    XmlNode *mark = chart_ensure_mark(ctx, series, "q:role");
    xml_set(ctx, mark, "name", role_names[role]);
    return mark;
}

XmlNode *chart_series_with(const XmlNode *top, ChartRole role) {
    EACH_BELOW (series, top, "c:ser")
        if (chart_role_of(series) == role)
            return series;
    return NULL;
}

bool chart_role_is_unseen(ChartRole role) {
    return role == CHART_BASE || role == CHART_STEPS || role == CHART_MARGIN || role == CHART_STACK_TOTAL ||
           role >= CHART_LINK_1;
}

bool chart_is_nameless(const XmlNode *series) {
    ChartRole role = chart_role_of(series);
    return role == CHART_TARGET || (role && chart_is_sideways(series->parent));
}

static int compare_series(const void *first, const void *second) {
    int64_t a = xml_integer(xml_child(*(XmlNode *const *)first, "c:order"), "val", 0),
            b = xml_integer(xml_child(*(XmlNode *const *)second, "c:order"), "val", 0);
    return (a > b) - (a < b);
}

int chart_list_series(NodeList *out, Context *ctx, const XmlNode *area) {
    *out = (NodeList){0};
    EACH_CHILD (plot, area)
        EACH_NAMED (series, plot, "c:ser")
            TRY(LIST_ADD(ctx, out, series));
    LIST_SORT(out, compare_series);
    return 0;
}

const Json *chart_series_options(Context *ctx, const Json *options, const XmlNode *series, size_t position) {
    return chart_series_entry(options, chart_series_name(ctx, series), position);
}

const Json *chart_series_entry(const Json *options, const char *name, size_t position) {
    const Json *found = NULL;
    size_t index = 0;
    EACH_JSON (entry, json_get(options, "series")) {
        const char *own = json_string(entry, "name", NULL);
        if (index++ == position ? !own || text_equal(own, name) : !found && text_equal(own, name))
            found = entry;
    }
    return found;
}

XmlNode *chart_axis_of(const XmlNode *plot, int which) {
    const XmlNode *id = xml_child(plot, "c:axId");
    id = which ? xml_next(id, "c:axId") : id;
    EACH_CHILD (axis, id ? plot->parent : NULL)
        if (text_ends(axis->name, "Ax") && text_equal(chart_value(axis, "c:axId"), xml_get(id, "val")))
            return axis;
    return NULL;
}

const char *chart_value(const XmlNode *parent, const char *name) {
    return xml_get(xml_child(parent, name), "val");
}

XmlNode *chart_set_value(Context *ctx, XmlNode *parent, const char *name, const char *value) {
    XmlNode *child = xml_ensure(ctx, parent, name);
    xml_set(ctx, child, "val", value);
    return child;
}

XmlNode *chart_replace(XmlNode *parent, XmlNode *node) {
    if (node)
        xml_remove_children(parent, node->name);
    return xml_place(parent, node);
}

void chart_set_format(Context *ctx, XmlNode *owner, const char *format) {
    XmlNode *node = format ? xml_ensure(ctx, owner, "c:numFmt") : NULL;
    xml_set(ctx, node, "formatCode", xstring_stored(ctx, format));
    xml_set(ctx, node, "sourceLinked", "0");
}

const char *chart_default_color(Context *ctx, size_t index) {
    static const char *const rounds[] = {"", "+40", "-40", "+70"};
    return text_format(ctx, "accent%zu%s", index % 6 + 1, rounds[index / 6 % COUNT(rounds)]);
}

static int paint_marker(Context *ctx, XmlNode *marker, const char *color) {
    XmlNode *look = xml_ensure(ctx, marker, "c:spPr");
    TRY(color_set_fill(ctx, look, color));
    return color_set_fill(ctx, color_outline(ctx, look), color);
}

int chart_paint_point(Context *ctx, XmlNode *series, size_t index, const char *color) {
    XmlNode *point = chart_point(series, "c:dPt", index);
    if (!point) {
        XmlNode *later = xml_child(series, "c:dPt");
        while (later && xml_integer(xml_child(later, "c:idx"), "val", 0) < (int64_t)index)
            later = xml_next(later, "c:dPt");
        point = xml_build(ctx, NULL, "<c:dPt><c:idx val='%zu'/><c:bubble3D val='0'/></c:dPt>", index);
        if (later)
            xml_insert_before(later, point);
        else
            xml_place(series, point);
        xml_place(point, xml_copy(ctx, xml_child(series, "c:invertIfNegative")));
        if (chart_is_round(series->parent))
            xml_build(ctx, point,
                      "<c:spPr><a:ln w='19050'><a:solidFill><a:schemeClr val='bg1'/></a:solidFill></a:ln></c:spPr>");
    }
    if (!chart_is_stroked(series->parent))
        return color_set_fill(ctx, xml_ensure(ctx, point, "c:spPr"), color);
    XmlNode *marker = xml_build(ctx, NULL, "<c:marker><c:symbol val='circle'/><c:size val='10'/></c:marker>");
    return paint_marker(ctx, chart_replace(point, marker), color);
}

static int paint_slices(Context *ctx, XmlNode *series, const Json *colors) {
    enum { MOST_SLICES = 200 };
    int64_t count = xml_integer(xml_find(xml_child(series, "c:val"), "c:ptCount"), "val", 0);
    const Json *color = json_first(colors);
    if (colors)
        xml_remove_children(series, "c:dPt");
    for (size_t index = 0; (int64_t)index < MIN(count, MOST_SLICES); index++) {
        if (!chart_point(series, "c:dPt", index))
            TRY(chart_paint_point(ctx, series, index, color ? color->valuestring : chart_default_color(ctx, index)));
        color = color ? color->next : NULL;
    }
    return 0;
}

int chart_paint(Context *ctx, XmlNode *series, const char *color, const Json *colors) {
    if (chart_is_round(series->parent))
        return paint_slices(ctx, series, colors);
    XmlNode *look = xml_ensure(ctx, series, "c:spPr"), *marker = xml_child(series, "c:marker");
    if (xml_is(series->parent, "c:bubbleChart")) {
        /* A bubble lets those behind it show. */
        TRY(color_set_fill(ctx, look, color));
        xml_build(ctx, xml_child(xml_child(look, "a:solidFill"), NULL), "<a:alpha val='70000'/>");
        return 0;
    }
    if (!chart_is_stroked(series->parent))
        return color_set_fill(ctx, look, color);
    if (!xml_at(look, "a:ln/a:noFill"))
        TRY(color_set_fill(ctx, color_outline(ctx, look), color));
    return paint_marker(ctx, marker, color);
}
