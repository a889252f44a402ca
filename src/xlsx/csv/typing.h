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
