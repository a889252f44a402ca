/* Splits a formula, stored or typed, into tokens. It never fails, and the tokens' texts joined are the formula. */
#pragma once

#include "xlsx/address.h"

typedef enum TokenKind {
    TOKEN_SPACE, /* Also the intersection operator. */
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_BOOLEAN,
    TOKEN_ERROR,
    TOKEN_REFERENCE,
    TOKEN_NAME,
    TOKEN_FUNCTION, /* Its name. The bracket that follows is a token of its own. */
    TOKEN_TABLE,    /* Sales[Amount], or [@Amount] */
    TOKEN_OPERATOR,
    TOKEN_OPEN, /* ( or { */
    TOKEN_CLOSE,
    TOKEN_SEPARATOR,
    TOKEN_INVALID
} TokenKind;

/* The row is 0 in A:C, and the column in 2:5. */
typedef struct Corner {
    uint32_t row, column;
    bool fixed_row, fixed_column;
} Corner;

typedef struct Area {
    Corner first, last; /* As written, so `first` need not be the top left. Equal unless `is_range`. */
    bool is_range;
} Area;

typedef struct Token {
    TokenKind kind;
    Slice text;
    Slice prefix; /* The start of `text` through the "!", or empty. */
    Slice body;   /* The rest. */
    /* From the prefix, with apostrophes still doubled. `book` has its brackets, and any path before them. */
    Slice book, sheet, last_sheet;
    Area area; /* Of a reference. */
} Token;

/* Takes the next token from `rest`. False at the end. */
bool token_next(Token *token, Slice *rest);
/* A `sheet` of a token as the workbook spells it. */
Slice token_sheet_name(Context *ctx, Slice quoted);

Range area_range(Area area);
/* The same area over other cells, with its $ signs and its shape of whole rows or columns. */
Area area_over(Area area, Range range);
/* A range with every $ sign. */
Area area_fixed(Range range);
void area_add(Buffer *out, Area area);
/* The formula as it reads after being copied that far. */
void formula_add_moved(Buffer *out, Slice formula, int64_t rows, int64_t columns);
