/* What a field of a CSV file may be. Where it could be read two ways, its column decides. */
#pragma once

#include "base/buffer.h"

typedef enum FieldKind { FIELD_EMPTY, FIELD_TEXT, FIELD_CODE, FIELD_NUMBER, FIELD_DATE, FIELD_BOOLEAN } FieldKind;

/* The two ways: a decimal point or comma; a day or a month first. */
enum { WAY_POINT = 1, WAY_COMMA = 2, WAY_DAY_FIRST = 1, WAY_MONTH_FIRST = 2, EITHER_WAY = 3 };

enum { DATE_SIZE = 64 };

/* Small enough for one register. */
typedef struct Field {
    uint8_t kind;  /* A FieldKind. A code is digits that must stay text: with a leading zero, or more than 15. */
    uint8_t ways;  /* Those that can read it. */
    bool depends;  /* The two give different values. */
    bool is_plain; /* A number that is spelled as a cell stores it. */
} Field;

/* `text` is trimmed. */
Field field_classify(Slice text);
/* Adds a number as a cell stores it, and the number format that shows it as it was, unless General does. False if
 * it cannot be read that way. */
bool field_read_number(Buffer *stored, Buffer *format, Slice text, unsigned way);
/* Gives a date in ISO 8601. */
bool field_read_date(char iso[DATE_SIZE], Slice text, unsigned way);

typedef enum ClockTrait {
    CLOCK_HALF_DAY = 1 << 0, /* AM or PM. */
    CLOCK_SECONDS = 1 << 1,
    CLOCK_PADDED = 1 << 2, /* Its hours, as in 08:00. */
    CLOCK_ZERO = 1 << 3,   /* Its hours or its minutes start with one, as no score or ratio does. */
    CLOCK_LONG = 1 << 4,   /* A day or more. */
    CLOCKS_CERTAIN = CLOCK_HALF_DAY | CLOCK_SECONDS | CLOCK_ZERO
} ClockTrait;

typedef struct Clock {
    double days;
    unsigned traits;
} Clock;

/* For a field that is text by itself, since only its column tells a time from a score. */
bool field_read_clock(Clock *out, Slice text);
/* The number format for a column whose fields have these traits between them. */
const char *clock_format(unsigned traits);
