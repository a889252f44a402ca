/* When the tasks of a Gantt chart happen, and the columns under which they can be shown. Time is counted in days since
 * 1970, or in periods. */
#pragma once

#include "base/calendar.h"
#include "drawing/diagram/internal.h"

typedef enum TimeUnit { UNIT_DAY, UNIT_WEEK, UNIT_MONTH, UNIT_QUARTER, UNIT_YEAR, UNIT_PERIOD } TimeUnit;

typedef struct Task {
    const Item *item, *phase; /* `phase` is the item that it lies below, or NULL. */
    double start, end;        /* The end is not a part of it. */
    bool is_milestone;
} Task;

typedef struct Schedule {
    LIST(Task) tasks;
    double start, end, today; /* `today` is NAN if none was given. */
    TimeUnit unit;            /* The finest in which a time was given. */
    bool has_dates, has_periods;
    TextList periods;
    Calendar *calendar;
} Schedule;

typedef struct TimeColumn {
    double start, end;
    const char *name, *group; /* "Mar" and "2027". `group` may be NULL. */
} TimeColumn;

typedef LIST(TimeColumn) TimeColumns;

int schedule_read(Schedule *out, Sketch *sketch);
/* In a unit; or for periods, with so many steps towards more periods to a column. None if they would be too many. */
TimeColumns schedule_columns(Context *ctx, const Schedule *schedule, TimeUnit unit);
