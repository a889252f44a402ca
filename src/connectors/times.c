/* The times of events and tasks. No zone is ever guessed for what is written. */
#include "connectors/actions.h"

#include <time.h>

enum { HOUR = 3600, DAY = 24 * HOUR };

typedef enum MomentKind { MOMENT_DATE, MOMENT_LOCAL, MOMENT_EXACT } MomentKind;

typedef struct Moment {
    MomentKind kind;
    int64_t seconds; /* As if in UTC, unless it is exact. */
} Moment;

static bool parse_moment(Moment *out, const char *text) {
    static const struct {
        const char *format;
        MomentKind kind;
    } forms[] = {
        {"%Y-%m-%d", MOMENT_DATE},          {"%Y-%m-%dT%H:%M", MOMENT_LOCAL},      {"%Y-%m-%dT%H:%M:%S", MOMENT_LOCAL},
        {"%Y-%m-%dT%H:%M%z", MOMENT_EXACT}, {"%Y-%m-%dT%H:%M:%S%z", MOMENT_EXACT},
    };
    for (size_t index = 0; index < COUNT(forms); index++) {
        struct tm parts = {0};
        const char *end = strptime(text, forms[index].format, &parts);
        if (!end || *end)
            continue;
        int day = parts.tm_mday;
        long offset = parts.tm_gmtoff;
        *out = (Moment){forms[index].kind, timegm(&parts) - offset};
        return parts.tm_mday == day && parts.tm_year >= 0 && parts.tm_year < 8000; /* timegm moves 30 February on. */
    }
    return false;
}

/* Many programs write a fraction of a second, which no calendar shows. */
static const char *without_fraction(Context *ctx, const char *text) {
    const char *point = strchr(text, '.');
    if (!point || point - text != sizeof "2026-03-01T14:30:00" - 1)
        return text;
    return text_format(ctx, "%.*s%s", (int)(point - text), text, point + 1 + strspn(point + 1, "0123456789"));
}

/* Leaves `out` alone if the argument is absent. */
static int read_moment(Moment *out, Cloud *cloud, const char *name) {
    return !argument(cloud, name) || parse_moment(out, without_fraction(cloud->ctx, argument(cloud, name)))
               ? 0
               : FAIL(cloud->ctx, QUIRE_INVALID_ARGUMENT,
                      "Write it as 2026-03-01, 2026-03-01T14:30 or 2026-03-01T14:30+01:00.",
                      "%s is not a date or a time", name);
}

static void write_moment(Cloud *cloud, const char *name, Moment moment) {
    int length = moment.kind == MOMENT_DATE ? 10 : moment.kind == MOMENT_LOCAL ? 19 : 20;
    json_set(
        cloud->arguments, name,
        json_new_string(cloud->ctx, text_format(cloud->ctx, "%.*s", length, time_iso(cloud->ctx, moment.seconds))));
}

static int check_order(Cloud *cloud, Moment start, Moment end) {
    return end.seconds > start.seconds
               ? 0
               : FAIL(cloud->ctx, QUIRE_INVALID_ARGUMENT, "The end is exclusive: one whole day ends on the next.",
                      "end is not after start");
}

int calendar_list(Cloud *cloud) {
    Moment start = {MOMENT_EXACT, time(NULL)};
    TRY(read_moment(&start, cloud, "start"));
    Moment end = {MOMENT_EXACT, start.seconds + 7 * DAY};
    TRY(read_moment(&end, cloud, "end"));
    TRY(check_order(cloud, start, end));
    json_add_array(cloud->ctx, cloud->result, "events");
    return cloud->provider->planner->list_events(cloud, time_iso(cloud->ctx, start.seconds),
                                                 time_iso(cloud->ctx, end.seconds));
}

int calendar_prepare_event(Cloud *cloud) {
    Moment start = {0};
    TRY(read_moment(&start, cloud, "start"));
    Moment end = {start.kind, start.seconds + (start.kind == MOMENT_DATE ? DAY : HOUR)};
    TRY(read_moment(&end, cloud, "end"));
    if (start.kind != end.kind)
        return FAIL(cloud->ctx, QUIRE_INVALID_ARGUMENT, "Give two dates, two times with offsets, or two without.",
                    "start and end are of different kinds");
    if (start.kind == MOMENT_LOCAL && !argument(cloud, "time_zone"))
        return FAIL(cloud->ctx, QUIRE_INVALID_ARGUMENT, "Add an offset, or a time_zone such as Europe/Paris.",
                    "start has no time zone");
    TRY(check_order(cloud, start, end));
    write_moment(cloud, "start", start);
    write_moment(cloud, "end", end);
    return 0;
}

int tasks_prepare_task(Cloud *cloud) {
    Moment due = {MOMENT_DATE, 0};
    TRY(read_moment(&due, cloud, "due"));
    if (due.kind != MOMENT_DATE)
        return FAIL(cloud->ctx, QUIRE_INVALID_ARGUMENT, "Write it as 2026-03-01.", "due must be a date");
    if (argument(cloud, "due"))
        write_moment(cloud, "due", due);
    return 0;
}
