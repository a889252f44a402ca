/* Whether a chart's figures still read as what they are, after its data, its type or its stacking has changed. */
#include "drawing/chart/internal.h"

#include <math.h>

static bool shows_shares(const XmlNode *axis) {
    EACH_CHILD (plot, axis->parent)
        if (text_equal(chart_value(plot, "c:grouping"), "percentStacked") && chart_axis_of(plot, 1) == axis)
            return true;
    return false;
}

/* Whether an axis of shares also carries figures that can be none. */
static bool is_mixed(Context *ctx, const XmlNode *axis) {
    if (!shows_shares(axis))
        return false;
    ChartSpan span = chart_span_of(ctx, axis);
    return span.is_known && (span.high > 1 || span.low < -1);
}

static ChartPeak *find_peak(const ChartUnits *units, const char *format) {
    EACH (peak, &units->peaks)
        if (text_equal(peak->format, format))
            return peak;
    return NULL;
}

/* `shower` is an axis or a c:dLbls, which has a number format of its own or else that of the series' cells. */
static int note_peak(ChartUnits *units, Context *ctx, const XmlNode *series, const XmlNode *shower) {
    const XmlNode *own = xml_child(shower, "c:numFmt"), *values = chart_values_of(series);
    const char *format = own && !xml_boolean(own, "sourceLinked", false) ? xml_get(own, "formatCode")
                                                                         : xml_text(xml_find(values, "c:formatCode"));
    if (text_is_empty(format) || text_equal(format, "General"))
        return 0;
    if (!find_peak(units, format))
        TRY(LIST_ADD(ctx, &units->peaks, (ChartPeak){.format = text_copy(ctx, format)}));
    SCRATCH(scratch, ctx);
    ChartPeak *peak = find_peak(units, format);
    NEED(peak);
    ChartNumbers numbers = chart_numbers(&scratch, chart_read_points(&scratch, values, true));
    for (size_t index = 0; index < numbers.count; index++)
        peak->size = fmax(peak->size, fabs(numbers.items[index]));
    return 0;
}

bool chart_has_scale(const XmlNode *axis) {
    const XmlNode *deleted = xml_child(axis, "c:delete");
    return axis && !(deleted && xml_boolean(deleted, "val", true)) &&
           !text_equal(chart_value(axis, "c:tickLblPos"), "none") && !shows_shares(axis);
}

static bool has_negative(Context *ctx, const XmlNode *series) {
    SCRATCH(scratch, ctx);
    ChartNumbers numbers = chart_numbers(&scratch, chart_read_points(&scratch, chart_values_of(series), true));
    for (size_t index = 0; index < numbers.count; index++)
        if (numbers.items[index] < 0)
            return true;
    return false;
}

/* An area has no way to leave a point out. In a stack a missing part only adds nothing, as it does among columns. */
static bool has_gap_in_area(Context *ctx, const XmlNode *series) {
    if (!xml_is_any(series->parent, "c:areaChart c:area3DChart") ||
        (chart_is_stacked(series->parent) && !chart_shows_values(series)))
        return false;
    SCRATCH(scratch, ctx);
    EACH_JSON (value, chart_read_points(&scratch, chart_values_of(series), true))
        if (!cJSON_IsNumber(value))
            return true;
    return false;
}

static bool has_unfit_trend(Context *ctx, const XmlNode *series) {
    SCRATCH(scratch, ctx);
    EACH_NAMED (trend, series, "c:trendline") {
        const char *type = chart_value(trend, "c:trendlineType");
        const XmlNode *const taken[] = {text_in(type, "exp power") ? chart_values_of(series) : NULL,
                                        text_in(type, "log power") ? xml_child(series, "c:xVal") : NULL};
        for (size_t index = 0; index < COUNT(taken); index++)
            EACH_JSON (value, taken[index] ? chart_read_points(&scratch, taken[index], true) : NULL)
                if (cJSON_IsNumber(value) && value->valuedouble <= 0)
                    return true;
    }
    return false;
}

/* The part of a category's room that a series fills, from 0 to 1. Clustered bars share it out. */
static ChartSpan room_of(const XmlNode *series) {
    const XmlNode *plot = series->parent;
    if (!xml_is(plot, "c:barChart") || chart_is_stacked(plot))
        return (ChartSpan){0, 1, xml_is_any(plot, "c:barChart c:areaChart")};
    double before = 0, count = (double)xml_count(plot, "c:ser");
    while ((series = xml_previous(series, "c:ser")))
        before++;
    return (ChartSpan){before / count, (before + 1) / count, true};
}

static bool covers(Context *ctx, const XmlNode *front, const XmlNode *back) {
    ChartSpan ours = room_of(front), theirs = room_of(back);
    /* An area still shows between the columns that stand in front of it. */
    if (!ours.is_known || !theirs.is_known || ours.low >= theirs.high || theirs.low >= ours.high ||
        (xml_is(front->parent, "c:barChart") && xml_is(back->parent, "c:areaChart")))
        return false;
    SCRATCH(scratch, ctx);
    ChartNumbers over = chart_numbers(&scratch, chart_read_points(&scratch, chart_values_of(front), true)),
                 under = chart_numbers(&scratch, chart_read_points(&scratch, chart_values_of(back), true));
    for (size_t at = 0; at < over.count; at++)
        if (over.items[at] * chart_number_at(under, at) > 0)
            return true;
    return false;
}

/* Each axis lays its series out as if the other had none, and those of the second are drawn last. */
static bool has_covered_series(Context *ctx, const XmlNode *area) {
    const XmlNode *first = xml_find(area, "c:ser"), *primary = first ? chart_axis_of(first->parent, 1) : NULL;
    EACH_BELOW (front, area, "c:ser")
        EACH_BELOW (back, chart_axis_of(front->parent, 1) != primary ? area : NULL, "c:ser")
            if (chart_axis_of(back->parent, 1) == primary && !chart_role_of(back) && covers(ctx, front, back))
                return true;
    return false;
}

int chart_survey_units(ChartUnits *out, Context *ctx, const XmlNode *area) {
    *out = (ChartUnits){.pie_series = xml_count(xml_child(area, "c:pieChart"), "c:ser"),
                        .has_covered_series = has_covered_series(ctx, area)};
    EACH_NAMED (axis, area, "c:valAx") {
        out->has_mixed_axis |= is_mixed(ctx, axis);
        if (shows_shares(axis))
            TRY(LIST_ADD(ctx, &out->share_axes, axis));
    }
    EACH_BELOW (series, area, "c:ser") {
        const XmlNode *axis = chart_axis_of(series->parent, 1), *labels = xml_child(series, "c:dLbls");
        if (chart_role_of(series) == CHART_TARGET)
            continue;
        out->has_negative_slice |= chart_is_round(series->parent) && has_negative(ctx, series);
        out->has_gap_in_area |= has_gap_in_area(ctx, series);
        out->has_unfit_trend |= has_unfit_trend(ctx, series);
        if (chart_has_scale(axis))
            TRY(note_peak(out, ctx, series, axis));
        labels = labels ? labels : xml_child(series->parent, "c:dLbls");
        /* Beside a percentage, the format is that of the percentage. */
        if (chart_shows_values(series) && !xml_boolean(xml_child(labels, "c:showPercent"), "val", false))
            TRY(note_peak(out, ctx, series, labels));
    }
    return 0;
}

void chart_convert_axes(Context *ctx, XmlNode *area, const ChartUnits *before) {
    EACH_NAMED (axis, area, "c:valAx") {
        bool had_shares = false, has_shares = shows_shares(axis);
        EACH (old, &before->share_axes)
            had_shares |= *old == axis;
        if (had_shares == has_shares)
            continue;
        xml_remove_children(xml_child(axis, "c:scaling"), "c:min c:max c:logBase");
        xml_remove_children(axis, "c:majorUnit c:minorUnit c:dispUnits");
        XmlNode *format = xml_ensure(ctx, axis, "c:numFmt");
        xml_set(ctx, format, "formatCode", has_shares ? "0%" : "General");
        xml_set(ctx, format, "sourceLinked", has_shares ? "0" : "1");
    }
}

static bool names_format(const Json *options, const char *format) {
    EACH_JSON (member, options)
        if (names_format(member, format) ||
            (text_equal(member->string, "number_format") && text_equal(cJSON_GetStringValue(member), format)))
            return true;
    return false;
}

static const char *shown(const ChartJob *job, double number, const char *format) {
    const Host *host = job->edit->host;
    return host->show_number(host->self, number, text_or(format, "General"));
}

/* A long calendar labels only some of its days, so there a format of months is as it should be. */
static bool shows_dates_alike(const ChartJob *job, const XmlNode *axis, const ChartCells *dates) {
    enum { ENOUGH_LABELS = 6 };
    const XmlNode *own = xml_child(axis, "c:numFmt");
    const char *format = own && !xml_boolean(own, "sourceLinked", false) ? xml_get(own, "formatCode") : dates->format,
               *last = NULL;
    ChartNumbers days = chart_numbers(job->edit->ctx, dates->values);
    size_t labels = 0, repeats = 0;
    for (size_t index = 0; index < days.count && (labels < ENOUGH_LABELS || xml_is(axis, "c:catAx")); index++) {
        const char *text = isnan(days.items[index]) ? NULL : shown(job, days.items[index], format);
        if (text && text_equal(text, last))
            repeats += fabs(days.items[index] - days.items[index - 1]) >= 1;
        else
            labels++;
        last = text;
    }
    return repeats && (labels < ENOUGH_LABELS || xml_is(axis, "c:catAx"));
}

XmlNode *chart_axis_of_like_dates(const ChartJob *job, const XmlNode *area) {
    const XmlNode *series = xml_find(area, "c:ser");
    XmlNode *axis = series ? chart_axis_of(series->parent, 0) : NULL;
    if (!xml_is_any(axis, "c:catAx c:dateAx") || !xml_find(chart_categories_of(series), "c:formatCode"))
        return NULL;
    ChartCells dates = chart_read_cache(job->edit->ctx, chart_categories_of(series));
    return chart_has_dates(&dates) && shows_dates_alike(job, axis, &dates) ? axis : NULL;
}

void chart_tell_dates_apart(const ChartJob *job, const XmlNode *area) {
    XmlNode *axis = chart_axis_of_like_dates(job, area);
    if (!axis)
        return;
    XmlNode *format = xml_ensure(job->edit->ctx, axis, "c:numFmt");
    xml_set(job->edit->ctx, format, "formatCode", "yyyy-mm-dd");
    xml_set(job->edit->ctx, format, "sourceLinked", "0");
}

/* A % sign in quotes multiplies nothing. */
static bool is_percentage(const ChartJob *job, const char *format) {
    return strstr(shown(job, 7, format), "700");
}

/* Whether the call asks for this format, or the data comes from cells that have it. */
static bool is_meant(const ChartJob *job, const char *format) {
    EACH (series, &job->source.series)
        if (!series->has_old_format && (text_equal(series->values.format, format) ||
                                        (is_percentage(job, series->values.format) && is_percentage(job, format))))
            return true;
    return names_format(job->options, format);
}

/* A format that multiplies or divides was chosen for figures of a certain size. */
static int check_peak(const ChartJob *job, const ChartPeak *peak, double old_size) {
    enum { LEAP = 20, LARGEST_RATE = 2 };
    Context *ctx = job->edit->ctx;
    const char *text = shown(job, peak->size, peak->format);
    bool is_inflated = is_percentage(job, peak->format) && peak->size > LARGEST_RATE && peak->size > LEAP * old_size,
         is_lost = peak->size > 0 && strchr(text, '0') && !strpbrk(text, "123456789") && old_size > LEAP * peak->size;
    if ((!is_inflated && !is_lost) || is_meant(job, peak->format))
        return 0;
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                "Give the figures in the chart's unit, in which 5% is 0.05. Or give set_chart_data the number_format "
                "that they are to have: for a secondary series its own, and that of y2_axis.",
                "the chart's number format %s would show %g as %s", text_brief(ctx, peak->format, 60), peak->size,
                text);
}

int chart_check_units(const ChartJob *job, const XmlNode *area, const ChartUnits *before) {
    Context *ctx = job->edit->ctx;
    ChartUnits after;
    TRY(chart_survey_units(&after, ctx, area));
    if (after.pie_series > MAX(before->pie_series, 1))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Give one series, or a range with one column of values. A doughnut shows several.",
                    "a pie shows one series, not %zu", after.pie_series);
    if (after.has_negative_slice && !before->has_negative_slice)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Use the type column, bar or waterfall. If all are costs, give them without their sign.",
                    "a pie or a doughnut would draw a negative figure as a positive share");
    if (after.has_mixed_axis && !before->has_mixed_axis)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give that series \"secondary\": true, or the chart stacked: true.",
                    "a series that is no part of the 100%% stacks would be read on their axis of percentages");
    if (after.has_unfit_trend && !before->has_unfit_trend)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give that series the trendline \"linear\" or \"none\".",
                    "the trendline cannot be fitted to figures that are not above 0, and would leave them out");
    if (after.has_covered_series && !before->has_covered_series)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Give the secondary series \"type\": \"line\" in a chart of columns, or put both on one axis, or "
                    "make two charts.",
                    "the series on the second axis would be drawn over those on the first, and hide them");
    /* On a sheet the chart follows its cells, whatever they come to hold. */
    if (job->place.home == CHART_ON_SHEET)
        return 0;
    if (after.has_gap_in_area && !before->has_gap_in_area)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Use the type line or column, which leave gaps. Or give 0 where that is meant, or leave those "
                    "categories out.",
                    "an area chart would draw a missing figure as 0");
    EACH (peak, &after.peaks) {
        const ChartPeak *old = find_peak(before, peak->format);
        if (old && old->size > 0)
            TRY(check_peak(job, peak, old->size));
    }
    return 0;
}
