/* Reads the times of a Gantt chart, and divides them into columns. */
#include "drawing/diagram/schedule.h"

#include "base/number.h"

#include <time.h>

enum { DAY = 86400, MOST_COLUMNS = 60, LAST_PERIOD = 9999 };

#define TIME_HINT \
    "Give \"2027-03-15\", \"2027-03\", \"2027-Q1\" or \"2027\"; or a period's number, or its name in `periods`."

typedef struct TimeSpan {
    double start, end;
} TimeSpan;

static struct tm date_of(double days) {
    struct tm date;
    gmtime_r(&(time_t){(time_t)days * DAY}, &date);
    return date;
}

static double days_of(struct tm date) {
    return floor((double)timegm(&date) / DAY);
}

/* The day, week, month, quarter or year in which a day lies. A week starts on Monday. */
static TimeSpan span_around(double day, TimeUnit unit) {
    static const int months[] = {[UNIT_MONTH] = 1, [UNIT_QUARTER] = 3, [UNIT_YEAR] = 12};
    struct tm date = date_of(day);
    if (unit == UNIT_DAY)
        return (TimeSpan){day, day + 1};
    if (unit == UNIT_WEEK)
        return (TimeSpan){day - (date.tm_wday + 6) % 7, day - (date.tm_wday + 6) % 7 + 7};
    date.tm_mday = 1;
    date.tm_mon -= date.tm_mon % months[unit];
    double start = days_of(date);
    date.tm_mon += months[unit];
    return (TimeSpan){start, days_of(date)};
}

static bool parse_date(TimeSpan *out, TimeUnit *unit, const char *text) {
    /* A quarter is read as if it were a month. */
    static const struct {
        const char *pattern;
        TimeUnit unit;
    } forms[] = {{"%Y-%m-%d", UNIT_DAY},   {"%Y-%m", UNIT_MONTH},    {"%Y-Q%m", UNIT_QUARTER},
                 {"%Y Q%m", UNIT_QUARTER}, {"Q%m %Y", UNIT_QUARTER}, {"%Y", UNIT_YEAR}};
    for (size_t index = 0; index < COUNT(forms); index++) {
        struct tm date = {.tm_mday = 1};
        const char *rest = strptime(text, forms[index].pattern, &date);
        *unit = forms[index].unit;
        date.tm_mon *= *unit == UNIT_QUARTER ? 3 : 1;
        if (!rest || *rest || date.tm_year < -900 || date.tm_mon >= 12 ||
            date_of(days_of(date)).tm_mday != date.tm_mday)
            continue;
        *out = span_around(days_of(date), *unit);
        return true;
    }
    return false;
}

static int read_time(TimeSpan *out, Schedule *schedule, Context *ctx, const Json *value) {
    double period = cJSON_IsNumber(value) ? value->valuedouble : NAN;
    TimeUnit unit = UNIT_PERIOD;
    const char *name = cJSON_IsNumber(value) ? number_text(ctx, period) : cJSON_GetStringValue(value);
    double named = NAN;
    for (size_t index = schedule->periods.count; index--;)
        named = text_equal(schedule->periods.items[index], name) ? (double)index + 1 : named;
    if (!isnan(named) && named != period && period >= 1 && period <= (double)schedule->periods.count)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give the period's name as a string.",
                    "%s may be the period of that name, or the one in that place, which is \"%s\"", name,
                    text_brief(ctx, schedule->periods.items[(size_t)period - 1], 40));
    period = isnan(named) ? period : named;
    bool is_period = schedule->periods.count ? period >= 1 && period < (double)schedule->periods.count + 1
                                             : period >= 0 && period <= LAST_PERIOD;
    *out = (TimeSpan){period, period + 1};
    if (!is_period &&
        (schedule->periods.count || !cJSON_IsString(value) || !parse_date(out, &unit, value->valuestring)))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, TIME_HINT, "%s is %s", text_brief(ctx, json_print(ctx, value), 40),
                    schedule->periods.count ? "none of the gantt's periods" : "neither a date nor a period");
    schedule->has_periods |= is_period;
    schedule->has_dates |= !is_period;
    schedule->unit = MIN(schedule->unit, unit);
    if (schedule->has_dates && schedule->has_periods)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give all its times as dates, or all as periods.",
                    "the gantt mixes dates and the numbers of periods");
    return 0;
}

/* A phase with no times of its own spans its tasks. */
static int read_task(Schedule *schedule, Context *ctx, const Item *item, const Item *phase) {
    const Json *start = json_get(item->spec, "start"), *end = json_get(item->spec, "end");
    TimeSpan first = {INFINITY, -INFINITY}, last = first;
    size_t index = schedule->tasks.count;
    if (!start && (end || !item->items.count))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give it a start, and an end unless it is a milestone.",
                    "the task \"%s\" has no start", text_brief(ctx, item->text.plain, 60));
    if (start)
        TRY(read_time(&first, schedule, ctx, start));
    if (end)
        TRY(read_time(&last, schedule, ctx, end));
    if (end && last.end <= first.start)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Its end is its last day or period.",
                    "the task \"%s\" ends before it starts", text_brief(ctx, item->text.plain, 60));
    TRY(LIST_ADD(ctx, &schedule->tasks,
                 (Task){item, phase, first.start, end ? last.end : first.end, !end && !item->items.count}));
    EACH (below, &item->items) {
        TRY(read_task(schedule, ctx, below, item));
        Task *own = &schedule->tasks.items[index], *task = &schedule->tasks.items[schedule->tasks.count - 1];
        own->start = start ? own->start : fmin(own->start, task->start);
        own->end = end ? own->end : fmax(own->end, task->end);
    }
    return 0;
}

int schedule_read(Schedule *out, Sketch *sketch) {
    Context *ctx = sketch->ctx;
    TimeSpan today = {NAN, NAN};
    *out = (Schedule){.unit = UNIT_PERIOD, .periods = json_strings(ctx, json_get(sketch->spec, "periods"))};
    EACH (item, &sketch->items)
        TRY(read_task(out, ctx, item, NULL));
    TimeUnit unit = out->unit;
    if (json_get(sketch->spec, "today"))
        TRY(read_time(&today, out, ctx, json_get(sketch->spec, "today")));
    out->unit = unit;
    out->today = (today.start + today.end) / 2;
    out->start = out->periods.count ? 1 : today.start;
    out->end = out->periods.count ? (double)out->periods.count + 1 : today.end;
    EACH (task, &out->tasks) {
        out->start = fmin(out->start, task->start);
        out->end = fmax(out->end, task->end);
    }
    if (out->has_dates)
        return calendar_open(&out->calendar, ctx, json_string(sketch->spec, "language", "en"), "gregorian");
    return 0;
}

static const char *date_text(Context *ctx, const Schedule *schedule, const char *pattern, double day) {
    BUFFER(text, ctx);
    calendar_add(&text, schedule->calendar, pattern, (int64_t)day * DAY);
    return buffer_keep(&text, ctx);
}

static TimeColumn column_at(Context *ctx, const Schedule *schedule, TimeUnit unit, double time) {
    static const char *const names[] = {"d", "d", "LLL", "QQQ", "y"}, *const groups[] = {"LLL y", "LLL y", "y", "y",
                                                                                         NULL};
    static const double strides[] = {1, 2, 5, 10, 50};
    if (schedule->has_periods) {
        size_t number = (size_t)time;
        return (TimeColumn){floor(time), fmin(floor(time) + strides[unit], ceil(schedule->end)),
                            number && number <= schedule->periods.count ? schedule->periods.items[number - 1]
                                                                        : text_format(ctx, "%zu", number),
                            NULL};
    }
    TimeSpan span = span_around(time, unit);
    return (TimeColumn){span.start, span.end, date_text(ctx, schedule, names[unit], span.start),
                        groups[unit] ? date_text(ctx, schedule, groups[unit], span.start) : NULL};
}

TimeColumns schedule_columns(Context *ctx, const Schedule *schedule, TimeUnit unit) {
    TimeColumns columns = {0};
    double time = schedule->start;
    if (schedule->has_dates && unit < schedule->unit)
        return columns;
    while (time < schedule->end) {
        TimeColumn column = column_at(ctx, schedule, unit, time);
        if (columns.count == MOST_COLUMNS || LIST_ADD(ctx, &columns, column))
            return (TimeColumns){0};
        time = column.end;
    }
    return columns;
}
