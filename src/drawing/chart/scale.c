/* What the axes make of the data: their ends, their kind, and whether a scale is shown at all. */
#include "drawing/chart/internal.h"

#include <math.h>

static void widen(ChartSpan *span, double value) {
    if (isnan(value))
        return;
    *span = (ChartSpan){span->is_known ? fmin(span->low, value) : value,
                        span->is_known ? fmax(span->high, value) : value, true};
}

static void widen_by_plot(ChartSpan *span, Context *ctx, const XmlNode *plot, bool is_across) {
    bool stacks = !is_across && chart_is_stacked(plot);
    LIST(ChartSpan) sums = {0};
    EACH_NAMED (series, plot, "c:ser") {
        ChartNumbers numbers = chart_numbers(
            ctx, chart_read_points(ctx, is_across ? chart_categories_of(series) : chart_values_of(series), true));
        for (size_t index = 0; index < numbers.count; index++) {
            double value = numbers.items[index];
            if (stacks && index == sums.count && LIST_ADD(ctx, &sums, (ChartSpan){0}))
                return;
            if (stacks && !isnan(value)) {
                /* Bars stack away from zero on either side, and lines and areas on one another. */
                double *sum =
                    value < 0 && xml_child(plot, "c:barDir") ? &sums.items[index].low : &sums.items[index].high;
                value = *sum += value;
            }
            widen(span, value);
        }
    }
}

ChartSpan chart_span_of(Context *ctx, const XmlNode *axis) {
    SCRATCH(scratch, ctx);
    ChartSpan span = {0};
    EACH_CHILD (plot, axis ? axis->parent : NULL) {
        if (!chart_is_plot(plot))
            continue;
        if (chart_axis_of(plot, 0) == axis)
            widen_by_plot(&span, &scratch, plot, true);
        else if (chart_axis_of(plot, 1) == axis && !text_equal(chart_value(plot, "c:grouping"), "percentStacked"))
            widen_by_plot(&span, &scratch, plot, false);
    }
    return span;
}

void chart_free_axes(Context *ctx, XmlNode *area) {
    enum { MOST_STEPS = 30 };
    EACH_CHILD (axis, area) {
        ChartSpan span = xml_is_any(axis, "c:valAx c:dateAx") ? chart_span_of(ctx, axis) : (ChartSpan){0};
        XmlNode *scaling = xml_child(axis, "c:scaling");
        if (!span.is_known)
            continue;
        double low = xml_number(xml_child(scaling, "c:min"), "val", NAN),
               high = xml_number(xml_child(scaling, "c:max"), "val", NAN);
        /* A bar that ends where the axis starts is not seen. */
        if (span.low < low || (span.low == low && low > 0 && xml_is(axis, "c:valAx") && xml_child(area, "c:barChart")))
            xml_remove_children(scaling, "c:min");
        if (span.high > high)
            xml_remove_children(scaling, "c:max");
        if (span.low <= 0)
            xml_remove_children(scaling, "c:logBase");
        double length = xml_number(xml_child(scaling, "c:max"), "val", fmax(span.high, 0)) -
                        xml_number(xml_child(scaling, "c:min"), "val", fmin(span.low, 0)),
               steps = length / xml_number(xml_child(axis, "c:majorUnit"), "val", NAN);
        if (xml_is(axis, "c:valAx") && !xml_child(scaling, "c:logBase") && (steps > MOST_STEPS || steps < 1))
            xml_remove_children(axis, "c:majorUnit c:minorUnit");
    }
}

/* The longest of "days", "months" and "years" in which no two dates fall together. `is_even` if none is skipped. */
static const char *date_unit(bool *is_even, Context *ctx, const Json *dates) {
    ChartNumbers days = chart_numbers(ctx, dates);
    double least = INFINITY, most = 0;
    for (size_t index = 1; index < days.count; index++) {
        least = fmin(least, fabs(days.items[index] - days.items[index - 1]));
        most = fmax(most, fabs(days.items[index] - days.items[index - 1]));
    }
    static const struct {
        const char *name;
        double shortest, longest;
    } units[] = {{"years", 365, 366}, {"months", 28, 31}, {"days", 1, 1}};
    *is_even = false;
    for (size_t index = 0; index < COUNT(units); index++) {
        *is_even = most <= units[index].longest;
        if (least >= units[index].shortest)
            return units[index].name;
    }
    return NULL;
}

static void drop_calendar(XmlNode *axis) {
    xml_remove_children(axis, "c:baseTimeUnit c:majorUnit c:majorTimeUnit c:minorUnit c:minorTimeUnit");
    xml_remove_children(xml_child(axis, "c:scaling"), "c:min c:max");
    xml_rename(axis, "c:catAx");
}

static void make_text_axis(Context *ctx, XmlNode *axis) {
    if (xml_is(axis, "c:dateAx")) {
        drop_calendar(axis);
        xml_set(ctx, xml_child(axis, "c:numFmt"), "formatCode", "General");
    }
}

static ChartCells dates_of_bars(Context *ctx, const XmlNode *area) {
    const XmlNode *holder = chart_categories_of(xml_at(area, "c:barChart/c:ser"));
    return holder ? chart_read_cache(ctx, holder) : (ChartCells){0};
}

bool chart_has_thin_bars(Context *ctx, const XmlNode *area) {
    enum { TWO_DAYS = 2, MONTH = 28, TWO_MONTHS = 59, YEAR = 365, TWO_YEARS = 730 };
    if (!xml_is(chart_axis_of(xml_child(area, "c:barChart"), 0), "c:dateAx"))
        return false;
    ChartCells dates = dates_of_bars(ctx, area);
    ChartNumbers days = chart_numbers(ctx, dates.values);
    if (!chart_has_dates(&dates) || days.count < 2)
        return false;
    /* Dates in no order have a step below zero, and need the calendar to sort them. */
    double least = INFINITY, direction = days.items[1] < days.items[0] ? -1 : 1;
    for (size_t index = 1; index < days.count; index++)
        least = fmin(least, direction * (days.items[index] - days.items[index - 1]));
    return (least >= TWO_DAYS && least < MONTH) || (least >= TWO_MONTHS && least < YEAR) || least >= TWO_YEARS;
}

/* Turns the axis of a plot's categories round, and keeps that of its values on its side. */
static void turn_round(Context *ctx, const XmlNode *plot) {
    XmlNode *scaling = xml_ensure(ctx, chart_axis_of(plot, 0), "c:scaling"), *values = chart_axis_of(plot, 1);
    chart_set_value(ctx, scaling, "c:orientation",
                    text_equal(chart_value(scaling, "c:orientation"), "maxMin") ? "minMax" : "maxMin");
    chart_set_value(ctx, values, "c:crosses", text_equal(chart_value(values, "c:crosses"), "max") ? "autoZero" : "max");
}

void chart_leave_calendar(Context *ctx, XmlNode *area) {
    ChartCells dates = dates_of_bars(ctx, area);
    ChartNumbers days = chart_numbers(ctx, dates.values);
    EACH_CHILD (plot, area) {
        XmlNode *axis = chart_is_plot(plot) ? chart_axis_of(plot, 0) : NULL, *values = chart_axis_of(plot, 1);
        if (!xml_is(axis, "c:dateAx"))
            continue;
        drop_calendar(axis);
        chart_set_value(ctx, axis, "c:auto", "0");
        if (text_equal(text_or(xml_get(xml_child(axis, "c:numFmt"), "formatCode"), "General"), "General"))
            chart_set_format(ctx, axis, dates.format);
        /* It crossed at a date. */
        if (xml_child(values, "c:crossesAt")) {
            xml_remove_children(values, "c:crossesAt");
            chart_set_value(ctx, values, "c:crosses", "autoZero");
        }
        if (chart_number_at(days, 1) < chart_number_at(days, 0))
            turn_round(ctx, plot);
    }
}

void chart_match_axes(Context *ctx, XmlNode *area, const ChartCells *categories, bool is_new) {
    bool is_even = false;
    const char *unit = chart_has_dates(categories) ? date_unit(&is_even, ctx, categories->values) : NULL;
    /* Bars for quarters or weeks would stand thin and far apart on a calendar. */
    bool wants_calendar =
        unit && is_new && !xml_child(area, "c:radarChart") && (is_even || !xml_child(area, "c:barChart"));
    EACH_CHILD (axis, area) {
        if (!xml_is_any(axis, "c:catAx c:dateAx"))
            continue;
        if (chart_depth_of(categories->values) && xml_child(axis, "c:noMultiLvlLbl"))
            chart_set_value(ctx, axis, "c:noMultiLvlLbl", "0");
        if (!cJSON_IsNumber(json_first(categories->values))) {
            make_text_axis(ctx, axis);
        } else if (wants_calendar) {
            xml_remove_children(axis, "c:lblAlgn c:noMultiLvlLbl");
            xml_rename(axis, "c:dateAx");
        } else if (is_new) {
            chart_set_value(ctx, axis, "c:auto", "0");
        }
        if (unit && xml_is(axis, "c:dateAx") && (is_new || xml_child(axis, "c:baseTimeUnit")) &&
            !text_equal(chart_value(axis, "c:baseTimeUnit"), unit) && json_count(categories->values) > 1) {
            chart_set_value(ctx, axis, "c:baseTimeUnit", unit);
            xml_remove_children(axis, "c:majorUnit c:majorTimeUnit c:minorUnit c:minorTimeUnit");
        }
    }
}

/* Whether every series on an axis that is seen shows its values, or has another show them. */
static bool is_labelled(const XmlNode *area, const XmlNode *axis) {
    bool all = true;
    if (chart_series_with(area, CHART_STEPS))
        return xml_find(chart_series_with(area, CHART_STEPS), "c:dLbl");
    EACH_BELOW (series, area, "c:ser") {
        ChartRole role = chart_role_of(series);
        if (chart_axis_of(series->parent, 1) == axis && !chart_role_is_unseen(role) && role != CHART_TARGET)
            all &= chart_shows_values(series) && !chart_is_scattered(series->parent) &&
                   !xml_is(series->parent, "c:radarChart");
    }
    return all;
}

/* Office starts the axis above zero when the values lie close together, and the bars then overstate the differences. */
static void stand_on_zero(Context *ctx, XmlNode *axis) {
    ChartSpan span = chart_span_of(ctx, axis);
    XmlNode *scaling = xml_child(axis, "c:scaling");
    if (span.is_known && span.low > span.high * 0.8 && !xml_child(scaling, "c:min") && !xml_child(scaling, "c:logBase"))
        chart_set_value(ctx, scaling, "c:min", "0");
}

void chart_choose_scales(const ChartJob *job, XmlNode *area) {
    Context *ctx = job->edit->ctx;
    XmlNode *model = xml_resource(ctx, "drawing/chart/value_axis.xml"), *first = NULL;
    EACH_CHILD (plot, area) {
        XmlNode *axis = chart_is_plot(plot) ? chart_axis_of(plot, 1) : NULL;
        first = first ? first : axis;
        /* An axis that somebody else designed, or that the caller has spoken of, stays as it is. */
        if (!axis || !xml_equal(xml_child(axis, "c:spPr"), xml_child(model, "c:spPr")))
            continue;
        bool is_chosen = chart_mark(axis, "q:chosen");
        if (xml_is(plot, "c:barChart") && job->place.home != CHART_ON_SHEET && (job->is_new || !is_chosen))
            stand_on_zero(ctx, axis);
        if (is_chosen)
            continue;
        bool is_spare = is_labelled(area, axis) || chart_series_with(area, CHART_MARGIN);
        if (is_spare == (chart_mark(axis, "q:spared") != NULL) ||
            (is_spare && !job->is_new && !xml_find(area, "q:fitted")))
            continue;
        /* Deleting it would take its title too, or put the series of two axes on one scale. */
        bool is_needed = xml_child(axis, "c:title") || xml_count(area, "c:valAx") > 1;
        chart_set_value(ctx, axis, "c:tickLblPos", is_spare && is_needed ? "none" : "nextTo");
        chart_set_value(ctx, axis, "c:delete", is_spare && !is_needed ? "1" : "0");
        xml_remove_children(axis, "c:majorGridlines c:extLst");
        if (is_spare)
            chart_ensure_mark(ctx, axis, "q:spared");
        else if (axis == first)
            xml_place(axis, xml_copy(ctx, xml_child(model, "c:majorGridlines")));
    }
}
