/* Keeping a line on the second axis clear of the columns and their labels: the columns get the lower part of the plot,
 * and the line a band above them. On a sheet the cells change under the chart, so there the axes stay automatic. */
#include "base/number.h"
#include "drawing/chart/internal.h"
#include "drawing/extension.h"

#include <math.h>
#include <stdlib.h>

/* Shares of the plot's height. */
#define BARS_END 0.6
#define LINE_START 0.7
#define LINE_HEIGHT 0.2

static const char *const limits[] = {"c:min", "c:max", "c:majorUnit"};

static XmlNode *holder_of(XmlNode *axis, const char *limit) {
    return text_equal(limit, "c:majorUnit") ? axis : xml_child(axis, "c:scaling");
}

/* The limits of all the axes, by which it is told whether somebody has changed one since. */
static const char *all_limits(Context *ctx, XmlNode *area) {
    BUFFER(text, ctx);
    EACH_NAMED (axis, area, "c:valAx")
        for (size_t index = 0; index < COUNT(limits); index++)
            buffer_format(&text, "%.6g;",
                          xml_number(xml_child(holder_of(axis, limits[index]), limits[index]), "val", 0));
    return buffer_keep(&text, ctx);
}

bool chart_release_bands(Context *ctx, XmlNode *area) {
    XmlNode *mark = chart_mark(area, "q:banded");
    bool is_own = mark && text_equal(xml_get(mark, "limits"), all_limits(ctx, area));
    EACH_NAMED (axis, is_own ? area : NULL, "c:valAx")
        for (size_t index = 0; index < COUNT(limits); index++)
            xml_remove_children(holder_of(axis, limits[index]), limits[index]);
    extension_remove(mark);
    return is_own;
}

/* An axis that starts at zero is as good as free. */
static bool is_free(const XmlNode *axis, bool may_start_at_zero) {
    const XmlNode *scaling = xml_child(axis, "c:scaling"), *least = xml_child(scaling, "c:min");
    return (!least || (may_start_at_zero && xml_number(least, "val", 1) == 0)) && !xml_child(scaling, "c:max") &&
           !xml_child(scaling, "c:logBase") && !xml_child(axis, "c:majorUnit") &&
           !text_equal(chart_value(scaling, "c:orientation"), "maxMin");
}

static double round_step(double least) {
    double unit = pow(10, floor(log10(least)));
    if (least > 5 * unit)
        return 10 * unit;
    return unit * (least > 2 * unit ? 5 : 2);
}

static void set_limits(Context *ctx, XmlNode *axis, double low, double high) {
    bool is_shown = !chart_mark(axis, "q:spared");
    double step = round_step((high - low) / (is_shown ? 10 : 100));
    const double values[] = {floor(low / step) * step, ceil(high / step) * step, step};
    for (size_t index = 0; index < COUNT(limits) - !is_shown; index++)
        chart_set_value(ctx, holder_of(axis, limits[index]), limits[index],
                        number_text(ctx, strtod(text_format(ctx, "%.12g", values[index]), NULL) + 0.0));
}

bool chart_set_bands(const ChartJob *job, XmlNode *area) {
    Context *ctx = job->edit->ctx;
    const XmlNode *bars = xml_child(area, "c:barChart");
    XmlNode *lower = chart_axis_of(bars, 1), *upper = NULL;
    bool has_labels = false;
    if (job->place.home == CHART_ON_SHEET || job->recipe.type || !lower || chart_is_sideways(bars))
        return false;
    EACH_BELOW (series, area, "c:ser") {
        has_labels |= chart_shows_values(series) || chart_role_of(series) == CHART_STACK_TOTAL;
        if (chart_axis_of(series->parent, 1) == lower)
            continue;
        if (!xml_is(series->parent, "c:lineChart"))
            return false;
        upper = chart_axis_of(series->parent, 1);
    }
    ChartSpan columns = chart_span_of(ctx, lower), line = chart_span_of(ctx, upper);
    double foot = fmin(columns.low, 0), below = (fmax(columns.high, 0) - foot) / BARS_END,
           above = fmax(line.high - line.low, fabs(line.high) / 100) / LINE_HEIGHT;
    if (!has_labels || !is_free(lower, true) || !is_free(upper, false) || !columns.is_known || !line.is_known ||
        !(fmin(below, above) > 1e-100 && fmax(below, above) < 1e100))
        return false;
    set_limits(ctx, lower, foot, foot + below);
    set_limits(ctx, upper, line.low - above * LINE_START, line.low + above * (1 - LINE_START));
    xml_set(ctx, chart_ensure_mark(ctx, area, "q:banded"), "limits", all_limits(ctx, area));
    return true;
}
