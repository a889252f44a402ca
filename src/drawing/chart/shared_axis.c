/* Series in different units on one value axis, which Office gives the number format of the first. */
#include "drawing/chart/internal.h"

#include <math.h>

enum { LARGEST_RATE = 2 };

typedef struct Measure {
    const char *format, *unit;
    double peak;
} Measure;

const char *chart_unit_of(const Edit *edit, const char *format) {
    BUFFER(unit, edit->ctx);
    for (const char *at = edit->host->show_number(edit->host->self, 1, format); *at; at++) {
        if (text_starts(at, "\u00A0") || text_starts(at, "\u202F"))
            at += *at == *"\u00A0" ? 1 : 2;
        else if (!strchr("0123456789.,:/'+-() ", *at))
            buffer_put(&unit, *at);
    }
    return buffer_keep(&unit, edit->ctx);
}

static Measure measure_of(const Edit *edit, const XmlNode *series) {
    SCRATCH(scratch, edit->ctx);
    const XmlNode *values = chart_values_of(series);
    const char *format = xml_text(xml_find(values, "c:formatCode"));
    Measure measure = {.format = text_is_empty(format) ? "General" : format};
    measure.unit = chart_unit_of(edit, measure.format);
    ChartNumbers numbers = chart_numbers(&scratch, chart_read_points(&scratch, values, true));
    for (size_t index = 0; index < numbers.count; index++)
        measure.peak = fmax(measure.peak, fabs(numbers.items[index]));
    return measure;
}

/* A % sign in quotes multiplies nothing. */
static bool is_rate(const Edit *edit, Measure measure) {
    return strchr(measure.unit, '%') && strstr(edit->host->show_number(edit->host->self, 7, measure.format), "700");
}

static bool is_read_on(const XmlNode *series, const XmlNode *axis) {
    return !chart_role_of(series) && chart_axis_of(series->parent, 1) == axis && chart_has_scale(axis);
}

/* What the series of an axis have among them. */
typedef struct Sharing {
    const XmlNode *rate, *amount; /* The first series of percentages, and the first with figures that can be none. */
    bool misstates;               /* The first series' unit is not that of all. */
    double peak;
} Sharing;

static Sharing sharing_of(const Edit *edit, const XmlNode *axis) {
    Sharing sharing = {0};
    Measure first = {0};
    EACH_BELOW (series, axis->parent, "c:ser") {
        if (!is_read_on(series, axis))
            continue;
        Measure own = measure_of(edit, series);
        if (!first.format)
            first = own;
        bool is_amount = !strchr(own.unit, '%') && own.peak > LARGEST_RATE;
        if (!sharing.rate && is_rate(edit, own))
            sharing.rate = series;
        if (!sharing.amount && is_amount)
            sharing.amount = series;
        /* Fractions with no format may be rates too, and the parts of a stack are one measure. */
        bool may_be_alike = chart_is_stacked(series->parent) ||
                            (is_rate(edit, first) && text_equal(own.format, "General") && own.peak > 0 && !is_amount);
        sharing.misstates |= *first.unit && !text_equal(first.unit, own.unit) && !may_be_alike;
        sharing.peak = fmax(sharing.peak, own.peak);
    }
    return sharing;
}

bool chart_has_rates_among_amounts(const Edit *edit, const XmlNode *area) {
    EACH_NAMED (axis, area, "c:valAx") {
        Sharing sharing = sharing_of(edit, axis);
        if (sharing.rate && sharing.amount)
            return true;
    }
    return false;
}

static bool sets_axis_format(const Json *options) {
    return json_peek(options, "number_format") || json_peek(json_peek(options, "y_axis"), "number_format") ||
           json_peek(json_peek(options, "y2_axis"), "number_format");
}

static const char *brief_name(Context *ctx, const XmlNode *series) {
    return text_brief(ctx, text_or(xml_text(xml_find(xml_child(series, "c:tx"), "c:v")), ""), 60);
}

int chart_refuse_rates_among_amounts(const ChartJob *job, const XmlNode *area) {
    Context *ctx = job->edit->ctx;
    if (sets_axis_format(job->options))
        return 0;
    EACH_NAMED (axis, area, "c:valAx") {
        Sharing sharing = sharing_of(job->edit, axis);
        if (sharing.rate && sharing.amount)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                        "In series, give the percentages \"type\": \"line\" and \"secondary\": true, or chart them "
                        "apart. If they are one unit, give the chart a number_format.",
                        "the percentages of \"%s\" and the amounts of \"%s\" cannot be read on one axis",
                        brief_name(ctx, sharing.rate), brief_name(ctx, sharing.amount));
    }
    return 0;
}

void chart_drop_unshared_units(const Edit *edit, XmlNode *area) {
    enum { GROUPED_FROM = 1000 };
    EACH_NAMED (axis, area, "c:valAx") {
        if (!xml_boolean(xml_child(axis, "c:numFmt"), "sourceLinked", false))
            continue;
        Sharing sharing = sharing_of(edit, axis);
        if (sharing.misstates)
            chart_set_format(edit->ctx, axis, sharing.peak >= GROUPED_FROM ? "#,##0" : "General");
    }
}
