/* Checks a typed formula and spells it as Excel stores it. It follows the shape of each value, never the value, to
 * learn whether the formula must be stored as an array. So the operators' precedence does not matter here. */
#pragma once

#include "xlsx/formula/spelling.h"
#include "xlsx/formula/tokens.h"

/* The ways in which a value may be larger than one cell. */
typedef unsigned Shape;
enum { TALL = 1, WIDE = 2, ANY_SIZE = TALL | WIDE };

typedef struct Parameter {
    Slice name;
    Shape shape;
} Parameter;

typedef struct Parser {
    Context *ctx;
    Workbook *book;
    Storing *storing;
    const char *typed;
    Buffer *out;
    Slice rest;
    Token token; /* The next one. Its text is empty at the end. */
    bool after_space, takes_arrays;
    unsigned depth, name_depth;
    LIST(Parameter) parameters;
} Parser;

/* Spaces are written only once the next token is, so that what wraps an operand can leave them outside. */
static inline void advance(Parser *parser) {
    if (!token_next(&parser->token, &parser->rest))
        parser->token = (Token){.kind = TOKEN_INVALID};
    parser->after_space = parser->token.kind == TOKEN_SPACE;
    if (!parser->after_space)
        return;
    buffer_append(parser->out, parser->token.text);
    if (!token_next(&parser->token, &parser->rest))
        parser->token = (Token){.kind = TOKEN_INVALID};
}

static inline void take(Parser *parser) {
    buffer_append(parser->out, parser->token.text);
    advance(parser);
}

static inline bool sees(const Parser *parser, const char *text) {
    return slice_is(parser->token.text, text);
}

static inline bool take_if(Parser *parser, const char *text) {
    bool found = sees(parser, text);
    if (found)
        take(parser);
    return found;
}

static inline Shape shape_of(Range range) {
    return (range_height(range) > 1 ? TALL : 0U) | (range_width(range) > 1 ? WIDE : 0U);
}

/* Fails, and says where the formula cannot be read. */
int parser_unexpected(Parser *parser);
/* Each writes what it reads to `out`, and gives its shape. A table and a name leave their token to be passed. */
int parser_read_expression(Shape *shape, Parser *parser);
int parser_read_call(Shape *shape, Parser *parser, const Sheet *sheet);
int parser_read_table(Shape *shape, Parser *parser);
int parser_read_name(Shape *shape, Parser *parser, const Sheet *sheet);
/* Writes the token's workbook and sheet, and gives the sheet that it means. */
int parser_write_prefix(Sheet **sheet, Parser *parser);
/* The innermost parameter of a LET or a LAMBDA with that name, or NULL. */
const Parameter *parser_find_parameter(const Parser *parser, Slice name);
