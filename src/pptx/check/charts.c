/* Chart labels that cannot be read: too small, too faint, or too many for their room. Office lays a chart out itself,
 * so room is estimated, and only what misses it by far is reported. */
#include "drawing/color.h"
#include "drawing/length.h"
#include "drawing/theme.h"
#include "pptx/check/check.h"

#include <math.h>
#include <stdlib.h>

#define FAINT 1.8
/* The share of a chart's side that its plot takes at most. */
#define PLOT_SHARE 0.9

enum { SMALLEST_LABEL = 8, MOST_POINTS = 500 };

typedef struct ChartSight {
    const Inspection *slide;
    const Seen *seen;
    const XmlNode *root;
    double width, height;
} ChartSight;

static bool is_on(const XmlNode *parent, const char *name) {
    return xml_child(parent, name) && xml_boolean(xml_child(parent, name), "val", true);
}

static bool shows_text(const XmlNode *node) {
    if (is_on(node, "c:delete"))
        return false;
    if (xml_is(node, "c:dLbls"))
        return is_on(node, "c:showVal") || is_on(node, "c:showPercent") || is_on(node, "c:showCatName");
    return xml_is_any(node, "c:catAx c:dateAx c:valAx c:legend") &&
           !text_equal(xml_get(xml_child(node, "c:tickLblPos"), "val"), "none");
}

static const XmlNode *look_of(const XmlNode *owner) {
    return xml_find(xml_child(owner, "c:txPr"), "a:defRPr");
}

static double size_of(const ChartSight *chart, const XmlNode *owner) {
    return xml_number(look_of(owner), "sz", xml_number(look_of(chart->root), "sz", 1000)) / 100;
}

static const char *noun_of(const XmlNode *owner) {
    if (xml_is(owner, "c:legend"))
        return "The legend's entries";
    return xml_is(owner, "c:dLbls") ? "The data labels" : "The labels of an axis";
}

static double width_of(const ChartSight *chart, const XmlNode *owner, const char *text) {
    return metrics_width(chart->slide->metrics,
                         (Font){.family = theme_font(chart->slide->styling.theme, NULL), .size = size_of(chart, owner)},
                         slice_of(text));
}

/* Data labels may lie on their bars, so only the others are held against what is behind the chart. */
static const char *faintness(const ChartSight *chart, const XmlNode *owner) {
    const Styling *styling = &chart->slide->styling;
    const XmlNode *fill = xml_child(look_of(owner), "a:solidFill"), *own = xml_child(chart->root, "c:spPr"),
                  *map = xml_child(chart->root, "c:clrMapOvr");
    uint32_t ink, ground;
    fill = fill ? fill : xml_child(look_of(chart->root), "a:solidFill");
    map = map ? map : styling->color_map;
    if (xml_is(owner, "c:dLbls") || xml_at(owner, "c:spPr/a:solidFill") ||
        !color_resolve(&ink, xml_child(fill, NULL), styling->theme, map))
        return NULL;
    bool is_known = !own || xml_child(own, "a:noFill")
                        ? inspection_ground(&ground, chart->slide, chart->seen)
                        : color_resolve(&ground, xml_child(xml_child(own, "a:solidFill"), NULL), styling->theme, map);
    if (!is_known || color_contrast(ink, ground) >= FAINT)
        return NULL;
    return text_format(chart->slide->ctx, "are #%06X on #%06X, a contrast of only %.1f to 1", ink, ground,
                       color_contrast(ink, ground));
}

/* Office turns names that do not fit, and where even a line's height is lacking it leaves some out. That does no harm
 * to dates and numbers, or along a line. */
static const char *crowded_names(const ChartSight *chart, const XmlNode *axis) {
    const XmlNode *bars = xml_child(axis->parent, "c:barChart"),
                  *names = xml_find(xml_find(bars, "c:cat"), "c:strCache");
    bool is_sideways = text_equal(xml_get(xml_child(bars, "c:barDir"), "val"), "bar");
    double count = 0, room = (is_sideways ? chart->height : chart->width) * PLOT_SHARE;
    EACH_NAMED (name, names, "c:pt")
        count += !strpbrk(xml_text(xml_child(name, "c:v")), "0123456789") || is_sideways;
    if (xml_integer(xml_child(axis, "c:tickLblSkip"), "val", 1) > 1 || count * size_of(chart, axis) <= room)
        return NULL;
    return text_format(chart->slide->ctx, "are %g names in %.0f pt, so some are left out or overlap", count, room);
}

static bool is_labelled(const XmlNode *labels, const XmlNode *point) {
    EACH_NAMED (label, labels, "c:dLbl")
        if (text_equal(xml_get(xml_child(label, "c:idx"), "val"), xml_get(point, "idx")))
            return !is_on(label, "c:delete") && !xml_at(label, "c:layout/c:manualLayout");
    return true;
}

/* The labels of neighbouring slices that are thinner than a line of text lie on each other. */
static const char *crowded_slices(const ChartSight *chart, const XmlNode *labels, const XmlNode *values) {
    double sum = 0, rim = M_PI * fmin(chart->width, chart->height) * PLOT_SHARE;
    size_t run = 0, longest = 0;
    EACH_NAMED (point, values, "c:pt")
        sum += fabs(strtod(xml_text(xml_child(point, "c:v")), NULL));
    EACH_NAMED (point, values, "c:pt") {
        double arc = rim * fabs(strtod(xml_text(xml_child(point, "c:v")), NULL)) / sum;
        run = arc < size_of(chart, labels) && is_labelled(labels, point) ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest < 4 ? NULL : text_format(chart->slide->ctx, "of %zu thin slices lie on each other", longest);
}

static const char *crowded_values(const ChartSight *chart, const XmlNode *labels) {
    const XmlNode *series = xml_is(labels->parent, "c:ser") ? labels->parent : xml_child(labels->parent, "c:ser"),
                  *values = xml_find(xml_child(series, "c:val"), "c:numCache"), *plot = series ? series->parent : NULL;
    if (xml_count(values, "c:pt") > MOST_POINTS || (series != labels->parent && xml_child(series, "c:dLbls")))
        return NULL;
    if (xml_is_any(plot, "c:pieChart c:pie3DChart c:doughnutChart"))
        return crowded_slices(chart, labels, values);
    bool is_sideways = text_equal(xml_get(xml_child(plot, "c:barDir"), "val"), "bar"),
         is_upright = llabs(xml_integer(xml_at(labels, "c:txPr/a:bodyPr"), "rot", 0)) == 5400000;
    double needed = 0, room = (is_sideways ? chart->height : chart->width) * PLOT_SHARE;
    /* A format may shorten a number, so it counts with four digits at most. */
    EACH_NAMED (point, xml_is_any(plot, "c:barChart c:lineChart c:areaChart") ? values : NULL, "c:pt") {
        const char *text = xml_text(xml_child(point, "c:v"));
        if (is_labelled(labels, point))
            needed += is_sideways || is_upright ? size_of(chart, labels) * 0.8
                                                : width_of(chart, labels, "0") * (double)MIN(strlen(text), 4);
    }
    if (text_equal(xml_get(xml_child(plot, "c:grouping"), "val"), "clustered"))
        needed *= (double)xml_count(plot, "c:ser");
    if (needed <= room * 1.25)
        return NULL;
    return text_format(chart->slide->ctx, "need about %.0f pt and have %.0f, so they run into each other", needed,
                       room);
}

static const char *fault_of(const ChartSight *chart, const XmlNode *owner) {
    const char *faint = faintness(chart, owner);
    if (round(size_of(chart, owner) * 2) < 2 * SMALLEST_LABEL)
        return text_format(chart->slide->ctx, "are %g pt, too small to read in a room", size_of(chart, owner));
    if (faint)
        return faint;
    if (xml_is(owner, "c:catAx"))
        return crowded_names(chart, owner);
    return xml_is(owner, "c:dLbls") ? crowded_values(chart, owner) : NULL;
}

int inspect_chart(const Inspection *slide, const Seen *seen) {
    Part *part;
    XmlNode *root;
    TRY(part_target(&part, slide->part, xml_get(xml_find(seen->shape, "c:chart"), "r:id")));
    if (!part)
        return 0;
    TRY(part_peek_xml(&root, slide->ctx, part));
    ChartSight chart = {slide, seen, root, length_points(seen->box.width), length_points(seen->box.height)};
    EACH_BELOW (owner, root, NULL) {
        const char *fault = xml_is_any(owner, "c:dLbls c:catAx c:dateAx c:valAx c:legend") && shows_text(owner)
                                ? fault_of(&chart, owner)
                                : NULL;
        if (!fault)
            continue;
        check_report(
            slide->check, SEVERITY_WARNING, "unreadable_labels", inspection_place(slide, seen),
            "Show fewer categories or labels with set_chart, enlarge the chart with set_shape, or add it anew.",
            "%s %s.", noun_of(owner), fault);
        break;
    }
    return 0;
}
