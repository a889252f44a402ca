/* What a cell's stored value means. */
#pragma once

#include "xlsx/workbook.h"

typedef enum ValueKind { VALUE_NONE, VALUE_NUMBER, VALUE_DATE, VALUE_TEXT, VALUE_BOOLEAN, VALUE_ERROR } ValueKind;

typedef struct Value {
    ValueKind kind;
    Slice text; /* A number as stored, a date in ISO 8601, TRUE or FALSE, an error's code, or the text. */
} Value;

int value_of_cell(Value *out, Context *scratch, Workbook *book, const Cell *cell);
/* With no format: a number in its fewest digits, and the rest as in Value. */
void value_add_plain(Buffer *out, Value value);
/* As Excel displays it. */
int value_add_displayed(Buffer *out, Context *scratch, Workbook *book, const Cell *cell);
/* The same under another number format than its own. */
int value_add_formatted(Buffer *out, Context *scratch, Workbook *book, const Cell *cell, const NumberFormat *format);
/* The contract's shape of a cell. `formula` is as typed, or has no data. */
void value_add_json(Buffer *out, Value value, Slice formula);
