/* The grammar of a formula: operands, operators and brackets. */
#include "xlsx/formula/store.h"

#include "base/unicode.h"
#include "xlsx/escapes.h"
#include "xlsx/names.h"

enum { LONGEST_FORMULA = 8192, DEEPEST = 65, LONGEST_STRING = 255 };

int parser_unexpected(Parser *parser) {
    Context *ctx = parser->ctx;
    const char *hint = "Write it as in an English Excel: commas between arguments, text in \"double quotes\", a sheet "
                       "with spaces as 'My sheet'!A1.";
    if (!parser->token.text.size)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Match each bracket, and give each operator its operands.",
                    "the formula %s ends too soon", text_brief(ctx, parser->typed, 200));
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, hint, "the formula %s cannot be read at: %s",
                text_brief(ctx, parser->typed, 200), text_brief(ctx, parser->token.text.data, 30));
}

static int read_constant_array(Shape *shape, Parser *parser) {
    size_t width = 0, column = 0;
    do {
        *shape |= sees(parser, ",") ? WIDE : sees(parser, ";") ? TALL : 0U;
        take(parser);
        take_if(parser, "-");
        if (parser->token.kind < TOKEN_NUMBER || parser->token.kind > TOKEN_ERROR)
            return parser_unexpected(parser);
        take(parser);
        column++;
        if (sees(parser, ","))
            continue;
        if (width && column != width)
            return parser_unexpected(parser);
        width = column;
        column = 0;
    } while (parser->token.kind == TOKEN_SEPARATOR);
    return take_if(parser, "}") ? 0 : parser_unexpected(parser);
}

static int read_bracketed(Shape *shape, Parser *parser) {
    do {
        Shape part = 0;
        take(parser);
        TRY(parser_read_expression(&part, parser));
        *shape |= part;
    } while (sees(parser, ","));
    return take_if(parser, ")") ? 0 : parser_unexpected(parser);
}

static int read_primary(Shape *shape, Parser *parser) {
    const Token *token = &parser->token;
    if (token->kind == TOKEN_OPEN)
        return sees(parser, "{") ? read_constant_array(shape, parser) : read_bracketed(shape, parser);
    if (token->kind > TOKEN_TABLE)
        return parser_unexpected(parser);
    if (token->kind == TOKEN_STRING && utf16_length(token->text) > LONGEST_STRING + 2 &&
        !memchr(token->text.data + 1, '"', token->text.size - 2))
        return FAIL(parser->ctx, QUIRE_INVALID_ARGUMENT, "Join shorter pieces with &.",
                    "text in a formula has at most %d characters", LONGEST_STRING);
    bool spills = slice_starts(parser->rest, "#") && (token->kind == TOKEN_REFERENCE || token->kind == TOKEN_NAME);
    Sheet *sheet;
    buffer_add(parser->out, spills ? "_xlfn.ANCHORARRAY(" : "");
    TRY(parser_write_prefix(&sheet, parser));
    if (token->kind == TOKEN_FUNCTION)
        return parser_read_call(shape, parser, sheet);
    if (token->kind == TOKEN_REFERENCE) {
        *shape = shape_of(area_range(token->area));
        area_add(parser->out, token->area);
    } else if (token->kind == TOKEN_NAME || token->kind == TOKEN_TABLE) {
        TRY(token->kind == TOKEN_NAME ? parser_read_name(shape, parser, sheet) : parser_read_table(shape, parser));
    } else {
        for (size_t at = 0; at < token->body.size; at++)
            buffer_put(parser->out,
                       token->kind == TOKEN_STRING ? token->body.data[at] : to_upper(token->body.data[at]));
    }
    if (spills) {
        buffer_put(parser->out, ')');
        parser->rest = slice_from(parser->rest, 1);
        parser->storing->needs_array = true;
        *shape = ANY_SIZE;
    }
    advance(parser);
    return 0;
}

/* References joined by : or by a space, with any @ before them. */
static int read_operand(Shape *shape, Parser *parser) {
    bool single = sees(parser, "@");
    if (single) {
        buffer_add(parser->out, "_xlfn.SINGLE(");
        advance(parser);
    }
    bool is_constant = parser->token.kind < TOKEN_ERROR;
    TRY(read_primary(shape, parser));
    while (!is_constant &&
           (sees(parser, ":") || (parser->after_space && (sees(parser, "(") || (parser->token.kind >= TOKEN_REFERENCE &&
                                                                                parser->token.kind <= TOKEN_TABLE))))) {
        bool spans = take_if(parser, ":");
        Shape other = 0;
        TRY(read_primary(&other, parser));
        *shape = spans ? ANY_SIZE : *shape & other;
    }
    buffer_add(parser->out, single ? ")" : "");
    *shape = single ? 0 : *shape;
    return 0;
}

int parser_read_expression(Shape *shape, Parser *parser) {
    if (++parser->depth > DEEPEST)
        return FAIL(parser->ctx, QUIRE_INVALID_ARGUMENT, "Split it over cells, or use LET.",
                    "a formula is nested at most %d deep", DEEPEST - 1);
    bool computes = false;
    for (;; computes = true, take(parser)) {
        Shape operand = 0;
        while (take_if(parser, "-") || take_if(parser, "+"))
            computes = true;
        TRY(read_operand(&operand, parser));
        while (take_if(parser, "%"))
            computes = true;
        *shape |= operand;
        if (parser->token.kind != TOKEN_OPERATOR || strchr("@#:", parser->token.text.data[0]))
            break;
    }
    parser->storing->needs_array |= computes && *shape && !parser->takes_arrays;
    parser->depth--;
    return 0;
}

int formula_store(Storing *storing, Context *ctx, Workbook *book, const char *typed) {
    SCRATCH(scratch, ctx);
    BUFFER(stored, ctx);
    Slice rest = slice_trim(slice_of(typed));
    Parser parser = {&scratch, book, storing, typed, &stored, .rest = slice_from(rest, slice_starts(rest, "="))};
    if (!parser.rest.size || utf16_length(parser.rest) > LONGEST_FORMULA)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "To clear a cell, write null. Split a long formula over cells.",
                    "a formula has 1 to %d characters", LONGEST_FORMULA);
    TRY(workbook_load_tables(book));
    advance(&parser);
    /* Outside a cell, a list of ranges needs no brackets. */
    do {
        Shape shape = 0;
        TRY(parser_read_expression(&shape, &parser));
        storing->may_spill |= shape != 0;
    } while (!storing->cell.row && take_if(&parser, ","));
    if (parser.token.text.size)
        return parser_unexpected(&parser);
    storing->needs_array |= storing->may_spill;
    storing->text = slice_keep(ctx, escapes_encode(ctx, buffer_slice(&stored)));
    return 0;
}
