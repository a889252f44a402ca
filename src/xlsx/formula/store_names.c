/* The sheets, tables, names and parameters that a formula mentions. */
#include "base/suggest.h"
#include "base/unicode.h"
#include "xlsx/formula/functions.h"
#include "xlsx/formula/store.h"
#include "xlsx/names.h"

enum { DEEPEST_NAME = 3 };

int parser_write_prefix(Sheet **sheet, Parser *parser) {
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

int parser_read_table(Shape *shape, Parser *parser) {
    const Storing *storing = parser->storing;
    TableReference reference;
    Range range;
    if (!table_reference_parse(&reference, parser->token.body))
        return parser_unexpected(parser);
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
    return inner.name_depth > DEEPEST_NAME || parser_read_expression(&shape, &inner) ? 0 : shape;
}

const Parameter *parser_find_parameter(const Parser *parser, Slice name) {
    for (size_t index = parser->parameters.count; index-- > 0;)
        if (unicode_equal_caseless(parser->parameters.items[index].name, name_without_prefixes(name)))
            return &parser->parameters.items[index];
    return NULL;
}

int parser_read_name(Shape *shape, Parser *parser, const Sheet *sheet) {
    Slice name = parser->token.body;
    const Parameter *parameter = parser->token.prefix.size ? NULL : parser_find_parameter(parser, name);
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
        return parser_read_table(shape, parser);
    } else if (function && formula_calls(slice_of(parser->typed), "GROUPBY PIVOTBY BYROW BYCOL MAP REDUCE SCAN")) {
        buffer_format(parser->out, "_xleta.%s", function->name);
        return 0;
    } else if (!parser->token.book.size) {
        TRY(wait_or_fail(parser, "name", name, "names and tables", known_names(parser)));
    }
    buffer_append(parser->out, name);
    return 0;
}
