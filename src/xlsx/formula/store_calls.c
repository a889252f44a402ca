/* The calls in a formula: their arguments, and the shape of their results. */
#include "base/unicode.h"
#include "xlsx/formula/functions.h"
#include "xlsx/formula/store.h"
#include "xlsx/names.h"

/* What the arguments of a call were like. */
typedef struct Arguments {
    size_t count;
    Shape first, third, last, any, lifted;
    bool has_zero; /* One after the first is 0 or left out. */
} Arguments;

static Shape result_shape(const Function *function, const Arguments *arguments, Slice text) {
    const char *name = function->name;
    if (function->result != 'x')
        return arguments->lifted | (function->result == 'a' ? ANY_SIZE : function->result == 'p' ? arguments->any : 0);
    bool is_array = text_equal(name, "INDEX")      ? arguments->first == ANY_SIZE
                                                         ? arguments->has_zero || arguments->count == 2
                                                         : arguments->has_zero && arguments->first
                    : text_equal(name, "XLOOKUP")  ? arguments->third == ANY_SIZE
                    : text_equal(name, "OFFSET")   ? arguments->first || arguments->count > 3
                    : text_equal(name, "INDIRECT") ? slice_contains(text, ":")
                                                   : arguments->last != 0;
    return arguments->lifted | (is_array ? ANY_SIZE : 0U);
}

static bool sees_declaration(const Parser *parser, const Function *function, size_t index) {
    bool optional = parser->token.kind == TOKEN_TABLE && slice_starts(parser->token.text, "[");
    return function && (parser->token.kind == TOKEN_NAME || optional) && slice_starts(slice_trim(parser->rest), ",") &&
           (text_equal(function->name, "LAMBDA") || (text_equal(function->name, "LET") && index % 2 == 0));
}

static int read_declaration(Parser *parser) {
    Slice name = parser->token.body;
    bool optional = slice_starts(name, "[") || slice_starts(name, "_xlop.");
    name = slice_starts(name, "[") ? (Slice){name.data + 1, name.size - 2}
           : optional              ? slice_from(name, strlen("_xlop."))
                                   : name_without_prefixes(name);
    buffer_format(parser->out, optional ? "_xlop.%.*s" : "_xlpm.%.*s", SLICE_ARGS(name));
    advance(parser);
    return LIST_ADD(parser->ctx, &parser->parameters, (Parameter){name, 0});
}

/* From the opening bracket to the closing one. `function` is NULL for one of the workbook's own. */
static int read_arguments(Arguments *arguments, Parser *parser, const Function *function) {
    size_t outer_parameters = parser->parameters.count;
    bool took_arrays = parser->takes_arrays;
    take(parser);
    for (bool more = !sees(parser, ")"); more; more = take_if(parser, ",")) {
        size_t index = arguments->count++;
        char kind = function ? function_argument_kind(function, index) : 'r';
        Shape shape = 0;
        bool left_out = sees(parser, ",") || sees(parser, ")");
        arguments->has_zero |= index && (left_out || sees(parser, "0"));
        parser->takes_arrays = kind == 'a' || (took_arrays && kind == 'v');
        if (sees_declaration(parser, function, index))
            TRY(read_declaration(parser));
        else if (!left_out)
            TRY(parser_read_expression(&shape, parser));
        if (index % 2 && parser->parameters.count > outer_parameters)
            parser->parameters.items[parser->parameters.count - 1].shape = shape;
        arguments->first = index ? arguments->first : shape;
        arguments->third = index == 2 ? shape : arguments->third;
        arguments->last = shape;
        arguments->any |= shape;
        arguments->lifted |= kind == 'v' ? shape : 0;
    }
    parser->takes_arrays = took_arrays;
    parser->parameters.count = MIN(parser->parameters.count, outer_parameters);
    return take_if(parser, ")") ? 0 : parser_unexpected(parser);
}

/* A call of a LAMBDA that has a name, of a macro or of an add-in. */
static int read_own_call(Shape *shape, Parser *parser, const Sheet *sheet) {
    Context *ctx = parser->ctx;
    Slice name = parser->token.body;
    Part *macros;
    TRY(part_related(&macros, parser->book->package->main, "vbaProject"));
    if (parser_find_parameter(parser, name) || workbook_find_name(parser->book, sheet, name)) {
        TRY(parser_read_name(shape, parser, sheet));
        *shape = ANY_SIZE;
    } else if (macros || slice_starts(name, "_xl") || parser->token.book.size || parser->storing->may_wait) {
        parser->storing->is_waiting |= parser->storing->may_wait;
        buffer_append(parser->out, name);
    } else {
        const char *nearest = function_nearest(ctx, parser->book, slice_copy(ctx, name));
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    nearest ? text_format(ctx, "Did you mean %s?", nearest)
                            : "Use the function's English name. One newer than quire is written _xlfn.NAME.",
                    "the formula %s uses the unknown function %.*s", text_brief(ctx, parser->typed, 200),
                    SLICE_ARGS(utf8_head(name, 80)));
    }
    advance(parser);
    return read_arguments(&(Arguments){0}, parser, NULL);
}

int parser_read_call(Shape *shape, Parser *parser, const Sheet *sheet) {
    const Function *function;
    TRY(function_find(&function, parser->book, parser->token.body));
    if (!function || parser_find_parameter(parser, parser->token.body))
        return read_own_call(shape, parser, sheet);
    const char *start = parser->rest.data;
    Arguments arguments = {0};
    buffer_format(parser->out, "%s%s", function->prefix, function->name);
    advance(parser);
    TRY(read_arguments(&arguments, parser, function));
    if (arguments.count < function->least || arguments.count > function->most)
        return FAIL(parser->ctx, QUIRE_INVALID_ARGUMENT, "Check the commas and brackets.",
                    "in the formula %s, %s has %zu arguments but takes %s", text_brief(parser->ctx, parser->typed, 200),
                    function->name, arguments.count,
                    text_format(parser->ctx, function->least == function->most ? "%zu" : "%zu to %zu", function->least,
                                function->most));
    *shape = result_shape(function, &arguments, slice_between(start, parser->rest.data));
    parser->storing->needs_array |=
        (function->result == 'a' || arguments.lifted || (function->result == 'p' && *shape)) &&
        (!parser->takes_arrays || *function->prefix || text_in(function->name, "IF IFERROR CHOOSE TRANSPOSE"));
    while (sees(parser, "(") && !parser->after_space) {
        TRY(read_arguments(&(Arguments){0}, parser, NULL));
        *shape = ANY_SIZE;
    }
    return 0;
}
