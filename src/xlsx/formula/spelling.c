#include "xlsx/formula/spelling.h"

#include "base/resource.h"
#include "base/unicode.h"
#include "xlsx/escapes.h"
#include "xlsx/formula/tokens.h"

enum { LONGEST_FORMULA = 8192 };

typedef struct SharedFormula {
    uint32_t group;
    Address origin;
    Slice text;
} SharedFormula;

static Slice without_prefixes(Slice name) {
    static const char *const prefixes[] = {"_xlfn.", "_xlws.", "_xlpm.", "_xleta."};
    for (size_t index = 0; index < COUNT(prefixes); index++)
        if (slice_starts(name, prefixes[index]))
            name = slice_from(name, strlen(prefixes[index]));
    return name;
}

/* Takes "(operand)" from the front of `rest`, if that is what stands there. */
static bool take_lone_argument(Token *argument, Slice *rest) {
    Slice after = *rest;
    Token bracket;
    if (!token_next(&bracket, &after) || !token_next(argument, &after) || !token_next(&bracket, &after) ||
        bracket.kind != TOKEN_CLOSE)
        return false;
    *rest = after;
    return true;
}

void formula_add_typed(Buffer *out, Slice stored) {
    if (!slice_contains(stored, "_xl")) {
        buffer_append(out, stored);
        return;
    }
    for (Token token, argument; token_next(&token, &stored);) {
        bool single = slice_is(token.text, "_xlfn.SINGLE");
        if ((single || slice_is(token.text, "_xlfn.ANCHORARRAY")) && take_lone_argument(&argument, &stored))
            buffer_format(out, single ? "@%.*s" : "%.*s#", SLICE_ARGS(without_prefixes(argument.text)));
        else
            buffer_append(out, single                       ? slice_of("@")
                               : token.kind == TOKEN_STRING ? token.text
                                                            : without_prefixes(token.text));
    }
}

static const char *function_prefix(Slice name) {
    if (slice_is_caseless(name, "FILTER") || slice_is_caseless(name, "SORT"))
        return "_xlfn._xlws.";
    for (const char *word = resource_get("xlsx/formula/newer_functions.txt").data; *word; word += strspn(word, " \n")) {
        size_t size = strcspn(word, " \n");
        if (unicode_equal_caseless(name, (Slice){word, size}))
            return "_xlfn.";
        word += size;
    }
    return "";
}

static int check_sheets(Context *ctx, Workbook *book, const Token *token) {
    Sheet *sheet;
    if (token->book.size)
        return 0;
    if (token->sheet.size)
        TRY(workbook_sheet(&sheet, book, slice_copy(ctx, token_sheet_name(ctx, token->sheet))));
    return token->last_sheet.size
               ? workbook_sheet(&sheet, book, slice_copy(ctx, token_sheet_name(ctx, token->last_sheet)))
               : 0;
}

int formula_to_stored(Slice *out, Context *ctx, Workbook *book, const char *typed) {
    Slice rest = slice_trim(slice_of(typed));
    rest = slice_from(rest, slice_starts(rest, "="));
    if (!rest.size || utf16_length(rest) > LONGEST_FORMULA)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "To clear a cell, write null. Split a long formula over cells.",
                    "a formula has 1 to %d characters", LONGEST_FORMULA);
    BUFFER(stored, ctx);
    int depth = 0;
    for (Token token; depth >= 0 && token_next(&token, &rest);) {
        if (token.kind == TOKEN_INVALID)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Write it as in an English Excel, with commas between arguments.",
                        "the formula %s cannot be read at: %.*s", text_brief(ctx, typed, 200),
                        SLICE_ARGS(utf8_head(token.text, 30)));
        TRY(check_sheets(ctx, book, &token));
        depth += (token.kind == TOKEN_OPEN) - (token.kind == TOKEN_CLOSE);
        buffer_add(&stored, token.kind == TOKEN_FUNCTION ? function_prefix(token.text) : "");
        buffer_append(&stored, token.text);
    }
    if (depth)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Match each bracket.", "the formula %s has %s",
                    text_brief(ctx, typed, 200),
                    depth > 0 ? "a bracket that is not closed" : "a closing bracket too many");
    *out = slice_keep(ctx, escapes_encode(ctx, buffer_slice(&stored)));
    return 0;
}

int shared_formulas_note(SharedFormulas *shared, Context *ctx, const Row *row) {
    EACH (cell, &row->cells) {
        const Formula *formula = cell->formula;
        if (!formula || formula->kind != FORMULA_SHARED || !formula->text.size)
            continue;
        SharedFormula *first = NEW(ctx, SharedFormula);
        NEED(first);
        *first = (SharedFormula){formula->group, {row->number, cell->column}, slice_keep(ctx, formula->text)};
        TRY(map_store(ctx, &shared->by_group, (Slice){(const char *)&first->group, sizeof first->group}, first));
    }
    return 0;
}

Slice shared_formulas_expand(const SharedFormulas *shared, Context *scratch, const Cell *cell, uint32_t row) {
    const Formula *formula = cell->formula;
    if (formula && formula->kind == FORMULA_DATA_TABLE) {
        Slice first = attributes_get(formula->attributes, "r1"), second = attributes_get(formula->attributes, "r2");
        bool by_row = second.size || attributes_flag(formula->attributes, "dtr");
        return slice_of(text_format(scratch, "TABLE(%.*s,%.*s)", SLICE_ARGS(by_row ? first : second),
                                    SLICE_ARGS(by_row ? second : first)));
    }
    if (!formula || formula->text.size)
        return formula ? formula->text : (Slice){0};
    const SharedFormula *first =
        formula->kind == FORMULA_SHARED
            ? map_find(&shared->by_group, (Slice){(const char *)&formula->group, sizeof formula->group})
            : NULL;
    if (!first)
        return (Slice){0};
    BUFFER(text, scratch);
    formula_add_moved(&text, first->text, (int64_t)row - first->origin.row,
                      (int64_t)cell->column - first->origin.column);
    return slice_keep(scratch, buffer_slice(&text));
}
