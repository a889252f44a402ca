/* Checks a typed formula and spells it as Excel stores it. It follows the shape of each value, never the value, to
 * learn whether the formula must be stored as an array. So the operators' precedence does not matter here. */
#include "base/suggest.h"
#include "base/unicode.h"
#include "xlsx/escapes.h"
#include "xlsx/formula/functions.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/names.h"

enum { LONGEST_FORMULA = 8192, DEEPEST = 65, DEEPEST_NAME = 3, LONGEST_STRING = 255 };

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

static int read_expression(Shape *shape, Parser *parser);

/* Spaces are written only once the next token is, so that what wraps an operand can leave them outside. */
static void advance(Parser *parser) {
    if (!token_next(&parser->token, &parser->rest))
        parser->token = (Token){.kind = TOKEN_INVALID};
    parser->after_space = parser->token.kind == TOKEN_SPACE;
    if (!parser->after_space)
        return;
    buffer_append(parser->out, parser->token.text);
    if (!token_next(&parser->token, &parser->rest))
        parser->token = (Token){.kind = TOKEN_INVALID};
}

static void take(Parser *parser) {
    buffer_append(parser->out, parser->token.text);
    advance(parser);
}

static bool sees(const Parser *parser, const char *text) {
    return slice_is(parser->token.text, text);
}

static bool accept(Parser *parser, const char *text) {
    bool found = sees(parser, text);
    if (found)
        take(parser);
    return found;
}

static int unexpected(Parser *parser) {
    Context *ctx = parser->ctx;
    const char *hint = "Write it as in an English Excel: commas between arguments, text in \"double quotes\", a sheet "
                       "with spaces as 'My sheet'!A1.";
    if (!parser->token.text.size)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Match each bracket, and give each operator its operands.",
                    "the formula %s ends too soon", text_brief(ctx, parser->typed, 200));
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, hint, "the formula %s cannot be read at: %s",
                text_brief(ctx, parser->typed, 200), text_brief(ctx, parser->token.text.data, 30));
}

static Shape shape_of(Range range) {
    return (range_height(range) > 1 ? TALL : 0U) | (range_width(range) > 1 ? WIDE : 0U);
}

static int write_prefix(Sheet **sheet, Parser *parser) {
    const Token *token = &parser->token;
    Sheet *last = NULL;
    *sheet = parser->storing->sheet;
    if (token->book.size && !is_digit(token->book.data[1]) && parser->storing->may_wait)
        return FAIL(parser->ctx, QUIRE_INVALID_ARGUMENT,
                    "Copy its values in, or use a link that the workbook has, as office_parse spells it: [1]Plan!A1.",
                    "a new link to the workbook %.*s cannot be made", SLICE_ARGS(utf8_head(token->book, 80)));
    if (token->book.size || !token->sheet.size) {
        buffer_append(parser->out, token->prefix);
        return 0;
    }
    TRY(workbook_sheet(sheet, parser->book, slice_copy(parser->ctx, token_sheet_name(parser->ctx, token->sheet))));
    if (token->last_sheet.size)
        TRY(workbook_sheet(&last, parser->book,
                           slice_copy(parser->ctx, token_sheet_name(parser->ctx, token->last_sheet))));
    sheet_prefix_add(parser->out, (*sheet)->name, last ? last->name : NULL);
    return 0;
}

static int wait_or_fail(Parser *parser, const char *what, Slice name, const char *plural, TextList choices) {
    Context *ctx = parser->ctx;
    parser->storing->is_waiting = true;
    if (parser->storing->may_wait)
        return 0;
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                choices.count ? suggest_hint(ctx, slice_copy(ctx, name), plural, &choices)
                              : "Define it with set_name or add_table. Text goes in \"double quotes\".",
                "the formula %s uses the unknown %s \"%.*s\"", text_brief(ctx, parser->typed, 200), what,
                SLICE_ARGS(utf8_head(name, 80)));
}

static TextList known_names(Parser *parser) {
    return parser->storing->may_wait ? (TextList){0} : workbook_all_names(parser->ctx, parser->book);
}

static int read_table(Shape *shape, Parser *parser) {
    const Storing *storing = parser->storing;
    TableReference reference;
    Range range;
    if (!table_reference_parse(&reference, parser->token.body))
        return unexpected(parser);
    const Table *table = reference.table.size ? workbook_find_table(parser->book, reference.table)
                         : storing->sheet     ? sheet_table_at(storing->sheet, storing->cell)
                                              : NULL;
    if (table) {
        reference.table = slice_of(table_name(table));
        bool found = table_reference_range(&range, parser->ctx, table, &reference, 1);
        bool lacks_first = !table_find_column(table, column_name_unescape(parser->ctx, reference.first));
        if (!found && !range.first.column)
            TRY(wait_or_fail(parser, "column", lacks_first ? reference.first : reference.last, "columns",
                             table_column_names(parser->ctx, table)));
        *shape = shape_of(range) | (reference.this_row || reference.headers || reference.totals ? 0U : TALL);
    } else if (!parser->token.book.size) {
        TRY(wait_or_fail(parser, "table", reference.table.size ? reference.table : parser->token.body,
                         "names and tables", known_names(parser)));
    }
    table_reference_add(parser->out, &reference);
    return 0;
}

/* A name that cannot be read, as one that the file has may be, counts as one value. */
static Shape shape_of_name(const Parser *parser, const XmlNode *name) {
    BUFFER(ignored, parser->ctx);
    Storing storing = {.sheet = parser->storing->sheet, .may_wait = true};
    Parser inner = {parser->ctx,
                    parser->book,
                    &storing,
                    xml_text(name),
                    &ignored,
                    slice_of(xml_text(name)),
                    .name_depth = parser->name_depth + 1};
    Shape shape = 0;
    advance(&inner);
    return inner.name_depth > DEEPEST_NAME || read_expression(&shape, &inner) ? 0 : shape;
}

static const Parameter *find_parameter(const Parser *parser, Slice name) {
    for (size_t index = parser->parameters.count; index-- > 0;)
        if (unicode_equal_caseless(parser->parameters.items[index].name, name_without_prefixes(name)))
            return &parser->parameters.items[index];
    return NULL;
}

static int read_name(Shape *shape, Parser *parser, const Sheet *sheet) {
    Slice name = parser->token.body;
    const Parameter *parameter = parser->token.prefix.size ? NULL : find_parameter(parser, name);
    const XmlNode *defined = workbook_find_name(parser->book, sheet, name);
    const Function *function;
    TRY(function_find(&function, parser->book, name));
    if (parameter) {
        *shape = parameter->shape;
        buffer_format(parser->out, "_xlpm.%.*s", SLICE_ARGS(parameter->name));
        return 0;
    }
    if (defined) {
        *shape = shape_of_name(parser, defined);
    } else if (workbook_find_table(parser->book, name)) {
        return read_table(shape, parser);
    } else if (function && formula_calls(slice_of(parser->typed), "GROUPBY PIVOTBY BYROW BYCOL MAP REDUCE SCAN")) {
        buffer_format(parser->out, "_xleta.%s", function->name);
        return 0;
    } else if (!parser->token.book.size) {
        TRY(wait_or_fail(parser, "name", name, "names and tables", known_names(parser)));
    }
    buffer_append(parser->out, name);
    return 0;
}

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
    for (bool more = !sees(parser, ")"); more; more = accept(parser, ",")) {
        size_t index = arguments->count++;
        char kind = function ? function_argument_kind(function, index) : 'r';
        Shape shape = 0;
        bool left_out = sees(parser, ",") || sees(parser, ")");
        arguments->has_zero |= index && (left_out || sees(parser, "0"));
        parser->takes_arrays = kind == 'a' || (took_arrays && kind == 'v');
        if (sees_declaration(parser, function, index))
            TRY(read_declaration(parser));
        else if (!left_out)
            TRY(read_expression(&shape, parser));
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
    return accept(parser, ")") ? 0 : unexpected(parser);
}

/* A call of a LAMBDA that has a name, of a macro or of an add-in. */
static int read_own_call(Shape *shape, Parser *parser, const Sheet *sheet) {
    Context *ctx = parser->ctx;
    Slice name = parser->token.body;
    Part *macros;
    TRY(part_related(&macros, parser->book->package->main, "vbaProject"));
    if (find_parameter(parser, name) || workbook_find_name(parser->book, sheet, name)) {
        TRY(read_name(shape, parser, sheet));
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

static int read_call(Shape *shape, Parser *parser, const Sheet *sheet) {
    const Function *function;
    TRY(function_find(&function, parser->book, parser->token.body));
    if (!function || find_parameter(parser, parser->token.body))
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

static int read_constant_array(Shape *shape, Parser *parser) {
    size_t width = 0, column = 0;
    do {
        *shape |= sees(parser, ",") ? WIDE : sees(parser, ";") ? TALL : 0U;
        take(parser);
        accept(parser, "-");
        if (parser->token.kind < TOKEN_NUMBER || parser->token.kind > TOKEN_ERROR)
            return unexpected(parser);
        take(parser);
        column++;
        if (sees(parser, ","))
            continue;
        if (width && column != width)
            return unexpected(parser);
        width = column;
        column = 0;
    } while (parser->token.kind == TOKEN_SEPARATOR);
    return accept(parser, "}") ? 0 : unexpected(parser);
}

static int read_bracketed(Shape *shape, Parser *parser) {
    do {
        Shape part = 0;
        take(parser);
        TRY(read_expression(&part, parser));
        *shape |= part;
    } while (sees(parser, ","));
    return accept(parser, ")") ? 0 : unexpected(parser);
}

static int read_primary(Shape *shape, Parser *parser) {
    const Token *token = &parser->token;
    if (token->kind == TOKEN_OPEN)
        return sees(parser, "{") ? read_constant_array(shape, parser) : read_bracketed(shape, parser);
    if (token->kind > TOKEN_TABLE)
        return unexpected(parser);
    if (token->kind == TOKEN_STRING && utf16_length(token->text) > LONGEST_STRING + 2 &&
        !memchr(token->text.data + 1, '"', token->text.size - 2))
        return FAIL(parser->ctx, QUIRE_INVALID_ARGUMENT, "Join shorter pieces with &.",
                    "text in a formula has at most %d characters", LONGEST_STRING);
    bool spills = slice_starts(parser->rest, "#") && (token->kind == TOKEN_REFERENCE || token->kind == TOKEN_NAME);
    Sheet *sheet;
    buffer_add(parser->out, spills ? "_xlfn.ANCHORARRAY(" : "");
    TRY(write_prefix(&sheet, parser));
    if (token->kind == TOKEN_FUNCTION)
        return read_call(shape, parser, sheet);
    if (token->kind == TOKEN_REFERENCE) {
        *shape = shape_of(area_range(token->area));
        area_add(parser->out, token->area);
    } else if (token->kind == TOKEN_NAME || token->kind == TOKEN_TABLE) {
        TRY(token->kind == TOKEN_NAME ? read_name(shape, parser, sheet) : read_table(shape, parser));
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
        bool spans = accept(parser, ":");
        Shape other = 0;
        TRY(read_primary(&other, parser));
        *shape = spans ? ANY_SIZE : *shape & other;
    }
    buffer_add(parser->out, single ? ")" : "");
    *shape = single ? 0 : *shape;
    return 0;
}

static int read_expression(Shape *shape, Parser *parser) {
    if (++parser->depth > DEEPEST)
        return FAIL(parser->ctx, QUIRE_INVALID_ARGUMENT, "Split it over cells, or use LET.",
                    "a formula is nested at most %d deep", DEEPEST - 1);
    bool computes = false;
    for (;; computes = true, take(parser)) {
        Shape operand = 0;
        while (accept(parser, "-") || accept(parser, "+"))
            computes = true;
        TRY(read_operand(&operand, parser));
        while (accept(parser, "%"))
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
        TRY(read_expression(&shape, &parser));
        storing->may_spill |= shape != 0;
    } while (!storing->cell.row && accept(&parser, ","));
    if (parser.token.text.size)
        return unexpected(&parser);
    storing->needs_array |= storing->may_spill;
    storing->text = slice_keep(ctx, escapes_encode(ctx, buffer_slice(&stored)));
    return 0;
}

int formula_to_stored(Slice *out, Context *ctx, Workbook *book, const char *typed) {
    Storing storing = {0};
    TRY(formula_store(&storing, ctx, book, typed));
    *out = storing.text;
    return 0;
}
