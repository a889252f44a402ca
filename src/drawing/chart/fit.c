/* Labels that can be read: in a colour that stands out from what is behind them, and clear of each other. Office lays a
 * chart out itself, so the room that a label has is an estimate. Only the labels that quire made are touched. */
#include "base/unicode.h"
#include "drawing/chart/internal.h"
#include "drawing/color.h"

#include <math.h>

enum { MOST_FITTED = 500, SMALLEST_TYPE = 8, SMALLEST_ON_SLIDE = 10, NARROWEST_GAP = 20 };

typedef struct Labelled {
    XmlNode *series, *labels;
    ChartNumbers values;
    double widest; /* In ems. */
} Labelled;

typedef struct Fit {
    Context *ctx;
    const ChartJob *job;
    XmlNode *plot;
    LIST(Labelled) all;
    size_t count;         /* Of categories. */
    double along, across; /* Points for all the categories, and for the span of the values. */
    double span, size;
    bool is_upright;
} Fit;

static bool resolve(uint32_t *rgb, const Fit *fit, const XmlNode *color) {
    return color_resolve(rgb, color, fit->job->place.theme, fit->job->place.color_map);
}

/* The colour of text or that of the background, whichever stands out more from a fill. */
static int contrast_with(const Fit *fit, XmlNode *labels, const XmlNode *owner) {
    Context *ctx = fit->ctx;
    uint32_t fill, text, back;
    const XmlNode *color = xml_child(xml_at(owner, "c:spPr/a:solidFill"), NULL);
    bool is_known = color ? resolve(&fill, fit, color) : chart_automatic_color(&fill, ctx, owner, fit->job->place);
    bool takes_text = xml_at(owner, "c:spPr/a:noFill") ||
                      (is_known && resolve(&text, fit, xml_build(ctx, NULL, "<a:schemeClr val='tx1'/>")) &&
                       resolve(&back, fit, xml_build(ctx, NULL, "<a:schemeClr val='bg1'/>")) &&
                       color_contrast(fill, back) < fmin(color_contrast(fill, text), 3.5));
    return color_set_fill(ctx, chart_label_look(ctx, labels), takes_text ? "text1" : "background1");
}

static bool is_inside(const Labelled *one) {
    const XmlNode *plot = one->series->parent;
    const char *position = chart_value(one->labels, "c:dLblPos");
    if (chart_is_stroked(plot) || xml_is(plot, "c:bubbleChart") || chart_role_is_unseen(chart_role_of(one->series)))
        return false;
    return xml_is(plot, "c:doughnutChart") || chart_is_stacked(plot) || text_in(position, "ctr inEnd inBase");
}

static int color_labels(const Fit *fit, const Labelled *one) {
    /* A line's labels may come to lie on a bar, so they bring their own background. */
    if (xml_is(fit->plot, "c:lineChart") && !chart_role_of(one->series) &&
        (xml_child(fit->plot->parent, "c:barChart") || xml_child(fit->plot->parent, "c:areaChart")))
        return color_set_fill(fit->ctx, xml_child(one->labels, "c:spPr"),
                              chart_mark(fit->plot->parent, "q:banded") ? "none" : "background1");
    if (!is_inside(one) && chart_series_with(fit->plot->parent, CHART_TARGET))
        return color_set_fill(fit->ctx, xml_child(one->labels, "c:spPr"), "background1");
    if (!is_inside(one))
        return 0;
    TRY(contrast_with(fit, one->labels, one->series));
    EACH_NAMED (point, one->series, "c:dPt") {
        size_t index = (size_t)xml_integer(xml_child(point, "c:idx"), "val", -1);
        if (index < one->values.count && xml_at(point, "c:spPr/a:solidFill") &&
            !xml_child(chart_point(one->labels, "c:dLbl", index), "c:delete"))
            TRY(contrast_with(fit, chart_label_of(fit->ctx, one->labels, index), point));
    }
    return 0;
}

static bool is_own(const XmlNode *label) {
    return !xml_child(label, "c:layout") &&
           (!xml_child(label, "c:tx") || text_equal(xml_get(xml_find(label, "a:fld"), "type"), "CELLRANGE"));
}

static void hide(const Fit *fit, const Labelled *one, size_t index) {
    XmlNode *label = index < one->values.count ? chart_label_of(fit->ctx, one->labels, index) : NULL;
    if (!label || !is_own(label))
        return;
    xml_remove_children(label, NULL);
    xml_build(fit->ctx, label, "<c:idx val='%zu'/><c:delete val='1'/>", index);
}

static double ems_of(const char *text) {
    return 0.53 * (double)utf8_length(slice_of(text)) + 0.3;
}

static double ems_at(const Fit *fit, const Labelled *one, size_t index) {
    const Host *host = fit->job->edit->host;
    const char *format = text_or(xml_get(xml_child(one->labels, "c:numFmt"), "formatCode"),
                                 xml_text(xml_find(chart_values_of(one->series), "c:formatCode")));
    double value = chart_number_at(one->values, index);
    return isnan(value) ? 0 : ems_of(host->show_number(host->self, value, *format ? format : "General"));
}

static void set_type(const Fit *fit, const Labelled *one, bool is_upright) {
    chart_label_look(fit->ctx, one->labels);
    EACH_BELOW (node, one->labels, NULL) {
        const XmlNode *label = xml_ancestor(node, "c:dLbl");
        if (xml_is_any(node, "a:defRPr a:rPr") && (!label || is_own(label)))
            xml_set_integer(fit->ctx, node, "sz", lround(fit->size * 100));
        else if (xml_is(node, "a:bodyPr") && (!label || is_own(label)))
            xml_set(fit->ctx, node, "rot", is_upright ? "-5400000" : NULL);
    }
}

static bool names_labels(const Json *options) {
    const Json *labels = json_peek(options, "labels");
    return cJSON_IsTrue(labels) || (cJSON_IsString(labels) && !text_equal(cJSON_GetStringValue(labels), "none"));
}

static bool asks_for_labels(const ChartJob *job) {
    EACH_JSON (series, json_peek(job->options, "series"))
        if (names_labels(series))
            return true;
    return names_labels(job->options);
}

/* The points along the axis that one label has. */
static double room_of(const Fit *fit, double gap) {
    double room = fit->along / (double)fit->count;
    if (!xml_is(fit->plot, "c:barChart"))
        return room;
    double abreast = chart_is_stacked(fit->plot) ? 1 : (double)xml_count(fit->plot, "c:ser");
    return abreast > 1 || is_inside(fit->all.items) ? room / (abreast + gap / 100) : room;
}

/* Bars that are narrower than a line of type move closer together, if that makes room for labels that were asked for.
 */
static double widen_bars(const Fit *fit, double wanted) {
    double gap = xml_number(xml_child(fit->plot, "c:gapWidth"), "val", 150);
    if (room_of(fit, gap) >= wanted || room_of(fit, NARROWEST_GAP) <= room_of(fit, gap) || !asks_for_labels(fit->job) ||
        json_peek(fit->job->options, "gap"))
        return room_of(fit, gap);
    while (gap > NARROWEST_GAP && room_of(fit, gap) < wanted)
        gap = fmax(fmin(gap, 500) - 10, NARROWEST_GAP);
    xml_set_integer(fit->ctx, xml_ensure(fit->ctx, fit->plot, "c:gapWidth"), "val", lround(gap));
    return room_of(fit, gap);
}

/* Smaller type, then labels that stand upright, and at last only some of a line's, or none of the bars'. */
static void fit_along(Fit *fit) {
    bool has_bars = xml_is(fit->plot, "c:barChart"), is_sideways = chart_is_sideways(fit->plot);
    double needed = 1.15;
    EACH (one, &fit->all)
        needed = is_sideways ? needed : fmax(needed, one->widest);
    double floor_size = fmin(fit->size, fit->job->place.home == CHART_ON_SLIDE ? SMALLEST_ON_SLIDE : SMALLEST_TYPE);
    double room = widen_bars(fit, floor_size);
    if (has_bars && room < floor_size)
        floor_size = fmax(floor(room), fmin(floor_size, SMALLEST_TYPE));
    fit->size = fmax(floor_size, fmin(fit->size, floor(room / needed)));
    bool is_upright = !is_sideways && needed * fit->size > room && (has_bars || chart_role_of(fit->all.items->series));
    size_t stride = (size_t)fmin(ceil((is_upright || is_sideways ? 1 : needed) * fit->size / room), MOST_FITTED);
    bool is_crowded = stride > 1 && has_bars;
    fit->is_upright = is_upright;
    EACH (one, &fit->all) {
        set_type(fit, one, is_upright);
        for (size_t index = 0; stride > 1 && index < fit->count; index++)
            if (is_crowded || (fit->count - 1 - index) % stride)
                hide(fit, one, index);
    }
}

/* A label that is larger than its bar would lie on the next one, or on the background in that one's colour. */
static int fit_inside(const Fit *fit, const Labelled *one) {
    bool is_alone = !chart_is_stacked(fit->plot) || chart_series_with(fit->plot, CHART_MARGIN);
    for (size_t index = 0; index < one->values.count; index++) {
        bool runs_along_bar = chart_is_sideways(fit->plot) || fit->is_upright;
        double needed = fit->size * (runs_along_bar ? ems_at(fit, one, index) : 1), span = fit->span;
        if (text_equal(chart_value(fit->plot, "c:grouping"), "percentStacked")) {
            span = 0;
            EACH (other, &fit->all)
                span += fmax(fabs(chart_number_at(other->values, index)), 0);
        }
        if (!(fabs(one->values.items[index]) / span * fit->across < needed))
            continue;
        XmlNode *label = chart_label_of(fit->ctx, one->labels, index);
        if (!is_alone) {
            hide(fit, one, index);
        } else if (!xml_child(label, "c:delete") && is_own(label)) {
            TRY(color_set_fill(fit->ctx, chart_label_look(fit->ctx, label), "text1"));
            if (chart_is_stacked(fit->plot))
                TRY(color_set_fill(fit->ctx, xml_child(label, "c:spPr"), "background1"));
            else
                chart_set_value(fit->ctx, label, "c:dLblPos", "outEnd");
        }
    }
    return 0;
}

/* From the highest line down, a label goes above its point if there is room, else below it, else nowhere. */
static void fit_lines(const Fit *fit) {
    double height = 1.9 * fit->size * fit->span / fit->across;
    for (size_t index = 0; index < fit->count; index++) {
        double ceiling = INFINITY, last = INFINITY;
        for (const Labelled *previous = NULL;;) {
            const Labelled *next = NULL;
            EACH (one, &fit->all) {
                double value = chart_number_at(one->values, index);
                if ((value < last || (value == last && one > previous)) && (!next || value > next->values.items[index]))
                    next = one;
            }
            if (!next)
                break;
            previous = next;
            last = next->values.items[index];
            XmlNode *label = chart_point(next->labels, "c:dLbl", index);
            if (last + height <= ceiling || label) {
                ceiling = last;
            } else if (last <= ceiling + height / 4) {
                chart_set_value(fit->ctx, chart_label_of(fit->ctx, next->labels, index), "c:dLblPos", "b");
                ceiling = last - height;
            } else {
                hide(fit, next, index);
            }
        }
    }
}

/* Office moves the labels of thin slices apart if it is left to place them. A ring has no room for them. */
static void fit_slices(const Fit *fit, const Labelled *one, bool is_placed) {
    double sum = 0;
    size_t thin = 0;
    for (size_t index = 0; index < one->values.count; index++)
        sum += fmax(fabs(one->values.items[index]), 0);
    for (size_t index = 0; index < one->values.count; index++) {
        if (!(fabs(one->values.items[index]) < sum * 0.03))
            continue;
        thin++;
        if (xml_is(fit->plot, "c:doughnutChart"))
            hide(fit, one, index);
        else if (!is_placed)
            chart_set_value(fit->ctx, chart_label_of(fit->ctx, one->labels, index), "c:dLblPos", "bestFit");
    }
    if (thin && xml_is(fit->plot, "c:pieChart"))
        chart_set_value(fit->ctx, one->labels, "c:showLeaderLines", "1");
}

/* Bars that have lost most of their labels need a scale. With none left, a call that asked for them is refused. */
static int judge_bars(const Fit *fit) {
    size_t shown = 0, hidden = 0;
    bool had_labels = false;
    EACH (one, &fit->all) {
        had_labels |= !text_equal(xml_get(chart_mark(one->labels, "q:fitted"), "crowded"), "1");
        for (size_t index = 0; index < one->values.count; index++) {
            if (!(fabs(one->values.items[index]) > 0))
                continue;
            const XmlNode *label = chart_point(one->labels, "c:dLbl", index);
            if (xml_child(label, "c:delete"))
                hidden++;
            else if (!label || is_own(label))
                shown++;
        }
    }
    const char *crowding = NULL;
    if (hidden > shown)
        crowding = shown ? "partly" : "1";
    EACH (one, &fit->all)
        xml_set(fit->ctx, chart_mark(one->labels, "q:fitted"), "crowded", crowding);
    if (shown || !hidden || !had_labels)
        return 0;
    if (asks_for_labels(fit->job))
        return FAIL(fit->ctx, QUIRE_REFUSED,
                    "Give fewer categories or series, a larger chart or a smaller gap. Or leave labels out: the chart "
                    "then has a scale.",
                    "the chart's %zu bars are too small for labels that can be read, even upright and in %g pt", hidden,
                    fit->size);
    if (!fit->job->is_new)
        context_warn(fit->ctx, "labels_left_out",
                     "A chart's %zu bars are too small for their labels, which are left out until there is room. Show "
                     "fewer categories or series, or enlarge the chart and give labels again.",
                     hidden);
    return 0;
}

static int gather(Fit *fit) {
    EACH_NAMED (series, fit->plot, "c:ser") {
        Labelled one = {series, xml_child(series, "c:dLbls"),
                        chart_numbers(fit->ctx, chart_read_points(fit->ctx, chart_values_of(series), true)), 0};
        if (!chart_mark(one.labels, "q:fitted") || one.values.count > MOST_FITTED)
            continue;
        EACH_NAMED (label, chart_role_is_unseen(chart_role_of(series)) ? NULL : one.labels, "c:dLbl")
            if (!xml_child(label, "c:tx") && !xml_child(label, "c:layout"))
                xml_remove(label);
        const XmlNode *texts = xml_find(series, "c15:dlblRangeCache");
        EACH_BELOW (text, texts, "c:v")
            one.widest = fmax(one.widest, ems_of(xml_text(text)));
        for (size_t index = 0; !texts && index < one.values.count; index++)
            one.widest = fmax(one.widest, ems_at(fit, &one, index));
        fit->count = MAX(fit->count, one.values.count);
        TRY(LIST_ADD(fit->ctx, &fit->all, one));
    }
    return 0;
}

static int fit_plot(const ChartJob *job, XmlNode *plot) {
    Fit fit = {.ctx = job->edit->ctx, .job = job, .plot = plot};
    TRY(gather(&fit));
    if (!fit.count)
        return 0;
    ChartSpan span = chart_span_of(fit.ctx, chart_axis_of(plot, 1));
    /* The size is kept for a change of cells, which knows no more than the chart's part. */
    XmlNode *mark = chart_mark(fit.all.items->labels, "q:fitted");
    if (job->place.width >= 1 && job->place.height >= 1) {
        xml_set_integer(fit.ctx, mark, "width", llround(job->place.width));
        xml_set_integer(fit.ctx, mark, "height", llround(job->place.height));
    }
    double width = fmax(xml_number(mark, "width", 480), 1), height = fmax(xml_number(mark, "height", 288), 1);
    fit.along = chart_is_sideways(plot) ? height * 0.8 : width * 0.92;
    fit.across = chart_is_sideways(plot) ? width * 0.7 : height * 0.7;
    const XmlNode *scaling = xml_child(chart_axis_of(plot, 1), "c:scaling");
    fit.span = xml_number(xml_child(scaling, "c:max"), "val", fmax(span.high, 0)) -
               xml_number(xml_child(scaling, "c:min"), "val", fmin(span.low, 0));
    fit.size = fmax(xml_number(xml_find(xml_child(job->root, "c:txPr"), "a:defRPr"), "sz", 1000) / 100, 1);
    bool is_placed = false;
    EACH (one, &fit.all)
        is_placed |= xml_get(chart_mark(one->labels, "q:fitted"), "placed") || chart_role_of(one->series);
    if (xml_is_any(plot, "c:barChart c:lineChart c:areaChart"))
        fit_along(&fit);
    EACH (one, &fit.all) {
        TRY(color_labels(&fit, one));
        if (xml_is(plot, "c:barChart") && is_inside(one))
            TRY(fit_inside(&fit, one));
        if (chart_is_round(plot))
            fit_slices(&fit, one, is_placed);
    }
    if (xml_is(plot, "c:lineChart") && !chart_is_stacked(plot) && !is_placed && fit.all.count <= 16)
        fit_lines(&fit);
    return xml_is(plot, "c:barChart") ? judge_bars(&fit) : 0;
}

int chart_fit_labels(const ChartJob *job) {
    EACH_CHILD (plot, xml_at(job->root, "c:chart/c:plotArea"))
        if (chart_is_plot(plot))
            TRY(fit_plot(job, plot));
    chart_choose_scales(job, xml_at(job->root, "c:chart/c:plotArea"));
    return context_check(job->edit->ctx);
}
