/* Titles and axes. */
#include "base/number.h"
#include "drawing/chart/internal.h"
#include "drawing/extension.h"

void chart_set_title(Context *ctx, XmlNode *owner, const char *text) {
    bool is_main = xml_is(owner, "c:chart");
    if (!text || !owner)
        return;
    if (is_main)
        chart_set_value(ctx, owner, "c:autoTitleDeleted", *text ? "0" : "1");
    XmlNode *rich = xml_at(owner, "c:title/c:tx/c:rich");
    if (!*text || !rich)
        xml_remove_children(owner, "c:title");
    if (!*text)
        return;
    const XmlNode *root = xml_ancestor(owner, "c:chartSpace");
    int64_t size = xml_integer(xml_find(xml_child(root, "c:txPr"), "a:defRPr"), "sz", 1000);
    size = MIN(MAX(size, 100), 10000) * (is_main ? 13 : 10) / 1000 * 100;
    if (!rich) {
        XmlNode *title =
            xml_build(ctx, NULL,
                      "<c:title><c:tx><c:rich><a:bodyPr/><a:p><a:pPr><a:defRPr sz='%ld' b='%d'/></a:pPr><a:r><a:rPr "
                      "sz='%ld' b='%d'/></a:r></a:p></c:rich></c:tx><c:overlay val='0'/></c:title>",
                      size, is_main, size, is_main);
        rich = xml_at(xml_place(owner, title), "c:tx/c:rich");
        if (text_in(chart_value(owner, "c:axPos"), "l r"))
            xml_set(ctx, xml_child(rich, "a:bodyPr"), "rot", "-5400000");
    }
    const XmlNode *properties = xml_at(rich, "a:p/a:pPr"), *look = xml_find(rich, "a:rPr");
    xml_remove_children(rich, "a:p");
    Slice rest = slice_of(text), line;
    while (slice_split(&line, &rest, '\n')) {
        XmlNode *paragraph = xml_add(ctx, rich, "a:p");
        xml_append(paragraph, xml_copy(ctx, properties));
        XmlNode *run = xml_add(ctx, paragraph, "a:r");
        xml_append(run, xml_copy(ctx, look));
        xml_set_text(ctx, xml_add(ctx, run, "a:t"), slice_copy(ctx, line));
    }
}

/* A null gives the choice back to Office. */
static void set_number(Context *ctx, XmlNode *parent, const char *name, const Json *value) {
    if (cJSON_IsNull(value))
        xml_remove_children(parent, name);
    else if (value)
        chart_set_value(ctx, parent, name, number_text(ctx, value->valuedouble));
}

/* From now on the caller decides whether it is shown, and not the labels. */
static void take_over(Context *ctx, XmlNode *axis, bool is_hidden) {
    if (chart_mark(axis, "q:spared")) {
        chart_set_value(ctx, axis, "c:delete", is_hidden ? "1" : "0");
        chart_set_value(ctx, axis, "c:tickLblPos", "nextTo");
        extension_remove(chart_mark(axis, "q:spared"));
    }
    if (xml_is(axis, "c:valAx"))
        chart_ensure_mark(ctx, axis, "q:chosen");
}

static int set_axis(Context *ctx, XmlNode *axis, const Json *options, const char *key) {
    const Json *wanted = json_get(options, key);
    if (!wanted)
        return 0;
    if (!axis)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "A pie has no axes, and y2_axis needs a series with \"secondary\": true.", "the chart has no %s",
                    key);
    if (xml_is(axis, "c:catAx") &&
        (json_get(wanted, "min") || json_get(wanted, "max") || json_get(wanted, "step") || json_get(wanted, "log")))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "The values are on y_axis, in a bar chart too.",
                    "%s holds categories, so it has no min, max, step or log", key);
    XmlNode *scaling = xml_ensure(ctx, axis, "c:scaling");
    chart_set_title(ctx, axis, json_string(wanted, "title", NULL));
    chart_set_format(ctx, axis, json_string(wanted, "number_format", NULL));
    set_number(ctx, scaling, "c:min", json_get(wanted, "min"));
    set_number(ctx, scaling, "c:max", json_get(wanted, "max"));
    set_number(ctx, axis, "c:majorUnit", json_get(wanted, "step"));
    if (xml_child(scaling, "c:min") && xml_child(scaling, "c:max") &&
        xml_number(xml_child(scaling, "c:min"), "val", 0) >= xml_number(xml_child(scaling, "c:max"), "val", 0))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Use \"reverse\": true to turn an axis round.",
                    "%s.min is not below its max", key);
    if (json_boolean(wanted, "log", false))
        chart_set_value(ctx, scaling, "c:logBase", "10");
    else if (json_get(wanted, "log"))
        xml_remove_children(scaling, "c:logBase");
    if (json_get(wanted, "reverse")) {
        bool downward = xml_is(axis, "c:catAx") && text_in(chart_value(axis, "c:axPos"), "l r");
        chart_set_value(ctx, scaling, "c:orientation",
                        json_boolean(wanted, "reverse", false) != downward ? "maxMin" : "minMax");
    }
    if (json_get(wanted, "hidden"))
        chart_set_value(ctx, axis, "c:delete", json_boolean(wanted, "hidden", false) ? "1" : "0");
    if (json_get(wanted, "hidden") || json_get(wanted, "gridlines") || json_get(wanted, "step"))
        take_over(ctx, axis, json_boolean(wanted, "hidden", false));
    if (!json_boolean(wanted, "gridlines", true))
        xml_remove_children(axis, "c:majorGridlines");
    else if (json_get(wanted, "gridlines") && !xml_child(axis, "c:majorGridlines"))
        xml_place(axis, xml_child(xml_resource(ctx, "drawing/chart/value_axis.xml"), "c:majorGridlines"));
    return 0;
}

int chart_set_axes(Context *ctx, XmlNode *area, const Json *options) {
    XmlNode *across = NULL, *values = NULL, *secondary = NULL;
    EACH_CHILD (plot, area) {
        XmlNode *own = chart_is_plot(plot) ? chart_axis_of(plot, 1) : NULL;
        if (own && !values) {
            across = chart_axis_of(plot, 0);
            values = own;
            if (!text_equal(chart_value(plot, "c:grouping"), "percentStacked"))
                chart_set_format(ctx, values, json_string(options, "number_format", NULL));
        } else if (own && own != values) {
            secondary = own;
        }
    }
    TRY(set_axis(ctx, across, options, "x_axis"));
    TRY(set_axis(ctx, values, options, "y_axis"));
    return set_axis(ctx, secondary, options, "y2_axis");
}
