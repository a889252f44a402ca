/* The formats in which a chart shows the numbers of its caches. */
#include "base/number.h"
#include "drawing/chart/internal.h"
#include "drawing/chart_read.h"

#include <math.h>

typedef struct Showing {
    ChartFigureVisitor visit;
    void *payload;
    bool date1904;
} Showing;

static int show_as(const Showing *showing, ChartFigure figure, double number, const char *code) {
    figure.shown = number;
    figure.format = text_is_empty(code) ? "General" : code;
    figure.date1904 = showing->date1904;
    return isfinite(number) ? showing->visit(showing->payload, &figure) : 0;
}

/* NULL where labels or an axis go by the format of their data. */
static const char *own_format(const XmlNode *owner) {
    const XmlNode *format = xml_child(owner, xml_is(owner, "cx:dataLabels") ? "cx:numFmt" : "c:numFmt");
    return xml_boolean(format, "sourceLinked", false) ? NULL : xml_get(format, "formatCode");
}

/* Of a plot: 0 is that of its categories or x values, and 1 that of its values. */
static const XmlNode *axis_of(const XmlNode *plot, size_t position) {
    const XmlNode *id = xml_child(plot, "c:axId");
    if (position)
        id = xml_next(id, "c:axId");
    EACH_CHILD (axis, id ? plot->parent : NULL)
        if (text_ends(axis->name, "Ax") && text_equal(xml_get(xml_child(axis, "c:axId"), "val"), xml_get(id, "val")))
            return axis;
    return NULL;
}

/* Labels are in the display units of their axis (ECMA-376 part 1, 21.2.3.6). */
static double unit_of(const XmlNode *axis) {
    static const double sizes[] = {1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e12};
    const XmlNode *units = xml_child(axis, "c:dispUnits"), *named = xml_child(units, "c:builtInUnit");
    double size;
    if (number_parse(&size, slice_of(text_or(xml_get(xml_child(units, "c:custUnit"), "val"), ""))) && size > 0)
        return size;
    int index = text_index(text_or(xml_get(named, "val"), "thousands"),
                           "hundreds thousands tenThousands hundredThousands millions tenMillions hundredMillions "
                           "billions trillions");
    return named && index >= 0 ? sizes[index] : 1;
}

static int show_label(const Showing *showing, ChartFigure figure, const XmlNode *series, const char *data_format,
                      double sum) {
    const XmlNode *plot = series->parent, *all = xml_child(xml_child(series, "c:dLbls") ? series : plot, "c:dLbls"),
                  *own = chart_point(all, "c:dLbl", (size_t)xml_integer(figure.point, "idx", 0)),
                  *share = xml_child(own ? own : all, "c:showPercent");
    const char *format = text_or(own_format(own), own_format(all));
    if (xml_is_any(plot, "c:pieChart c:pie3DChart c:doughnutChart c:ofPieChart") && share &&
        xml_boolean(share, "val", true)) {
        bool is_for_shares = format && strchr(format, '%');
        ChartFigure derived = figure;
        derived.is_share = true;
        TRY(show_as(showing, derived, fabs(figure.number) / sum, is_for_shares ? format : "0%"));
        format = is_for_shares ? NULL : format;
    }
    if (!all)
        return 0;
    return show_as(showing, figure, figure.number / unit_of(axis_of(plot, 1)), text_or(format, data_format));
}

static int show_cache(const Showing *showing, Context *ctx, const XmlNode *cache) {
    const XmlNode *series = xml_ancestor(cache, "c:ser"),
                  *holder = xml_is(cache, "c:numLit") ? cache->parent : cache->parent->parent;
    double number, sum = 0;
    EACH_NAMED (point, cache, "c:pt")
        if (number_parse(&number, slice_of(xml_text(xml_child(point, "c:v")))))
            sum += fabs(number);
    EACH_NAMED (point, cache, "c:pt") {
        SCRATCH(scratch, ctx);
        ChartFigure figure = {.point = point};
        const char *format = text_or(xml_get(point, "formatCode"), xml_text(xml_child(cache, "c:formatCode"))), *sheet;
        if (!number_parse(&figure.number, slice_of(xml_text(xml_child(point, "c:v")))))
            continue;
        figure.cell = chart_cell_of(&sheet, &scratch, point);
        TRY(show_as(showing, figure, figure.number, format));
        if (series && xml_is(holder, "c:cat"))
            TRY(show_as(showing, figure, figure.number, text_or(own_format(axis_of(series->parent, 0)), format)));
        else if (series && xml_is_any(holder, "c:val c:yVal c:bubbleSize"))
            TRY(show_label(showing, figure, series, format, sum));
    }
    return context_check(ctx);
}

static int show_level(const Showing *showing, Context *ctx, const XmlNode *root, const XmlNode *level) {
    const char *label_format = NULL;
    EACH_BELOW (series, root, "cx:series")
        if (chart_extended_data(root, series) == level->parent->parent)
            label_format = text_or(own_format(xml_child(series, "cx:dataLabels")), label_format);
    EACH_NAMED (point, level, "cx:pt") {
        ChartFigure figure = {.point = point};
        if (!number_parse(&figure.number, slice_of(xml_text(point))))
            continue;
        TRY(show_as(showing, figure, figure.number, xml_get(level, "formatCode")));
        if (label_format)
            TRY(show_as(showing, figure, figure.number, label_format));
    }
    return context_check(ctx);
}

int chart_each_figure(Context *ctx, const XmlNode *root, ChartFigureVisitor visit, void *payload) {
    const XmlNode *epoch = xml_child(root, "c:date1904");
    Showing showing = {visit, payload, epoch && xml_boolean(epoch, "val", true)};
    EACH_BELOW (node, root, NULL) {
        if (xml_is_any(node, "c:numCache c:numLit"))
            TRY(show_cache(&showing, ctx, node));
        else if (xml_is(node, "cx:lvl") && xml_is(node->parent, "cx:numDim"))
            TRY(show_level(&showing, ctx, root, node));
    }
    return 0;
}
