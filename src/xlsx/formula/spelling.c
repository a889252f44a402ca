#include "xlsx/formula/spelling.h"

#include "base/resource.h"
#include "xlsx/formula/tokens.h"

typedef struct SharedFormula {
    uint32_t group;
    Address origin;
    Slice text;
} SharedFormula;

Slice name_without_prefixes(Slice name) {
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

static bool is_listed(Slice name) {
    Slice list = resource_get("xlsx/formula/functions.txt");
    for (const char *at; name.size && (at = memmem(list.data, list.size, name.data, name.size));) {
        if (at > list.data && at[-1] == ' ' && is_space(at[name.size]))
            return true;
        list = slice_between(at + 1, list.data + list.size);
    }
    return false;
}

/* A function that is newer than quire keeps its prefix, without which it could not be written back. */
static Slice shown_token(const Token *token) {
    Slice name = name_without_prefixes(token->text);
    bool is_function = slice_starts(token->text, "_xlfn.") || slice_starts(token->text, "_xlws.") ||
                       slice_starts(token->text, "_xleta.");
    return is_function && !is_listed(name) ? token->text : name;
}

void formula_add_typed(Buffer *out, Slice stored) {
    if (!slice_contains(stored, "_xl")) {
        buffer_append(out, stored);
        return;
    }
    for (Token token, argument; token_next(&token, &stored);) {
        bool single = slice_is(token.text, "_xlfn.SINGLE");
        if ((single || slice_is(token.text, "_xlfn.ANCHORARRAY")) && take_lone_argument(&argument, &stored))
            buffer_format(out, single ? "@%.*s" : "%.*s#", SLICE_ARGS(shown_token(&argument)));
        else
            buffer_append(out, single ? slice_of("@") : shown_token(&token));
    }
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
