#include "xlsx/formula/functions.h"

#include "base/number.h"
#include "base/resource.h"
#include "base/suggest.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/formula/tokens.h"

enum { LONGEST_FUNCTION = 31 };

static bool spell_upper(char upper[LONGEST_FUNCTION + 1], Slice name) {
    name = name_without_prefixes(name);
    if (name.size > LONGEST_FUNCTION)
        return false;
    for (size_t at = 0; at < name.size; at++)
        upper[at] = to_upper(name.data[at]);
    upper[name.size] = '\0';
    return true;
}

static size_t take_count(Slice *line) {
    Slice word;
    int64_t count;
    return slice_split(&word, line, ' ') && integer_parse(&count, word) ? (size_t)count : 0;
}

static int load_functions(Workbook *book) {
    Context *ctx = book->ctx;
    for (Slice rest = resource_get("xlsx/formula/functions.txt"), line, word; slice_split(&line, &rest, '\n');) {
        if (slice_starts(line, "#") || !line.size || !slice_split(&word, &line, ' '))
            continue;
        Function model = {.result = word.data[0], .prefix = ""};
        model.least = take_count(&line);
        model.most = take_count(&line);
        slice_split(&model.kinds, &line, ' ');
        while (slice_split(&word, &line, ' ')) {
            Function *function = NEW(ctx, Function);
            NEED(function);
            *function = model;
            function->name = slice_copy(ctx, word);
            TRY(map_put(ctx, &book->functions, function->name, function));
        }
    }
    for (Slice rest = resource_get("xlsx/formula/newer_functions.txt"), line, word; slice_split(&line, &rest, '\n');) {
        while (line.size && slice_split(&word, &line, ' ')) {
            Function *function = map_find(&book->functions, word);
            if (function)
                function->prefix = text_in(function->name, "FILTER SORT") ? "_xlfn._xlws." : "_xlfn.";
        }
    }
    return 0;
}

int function_find(const Function **out, Workbook *book, Slice name) {
    char upper[LONGEST_FUNCTION + 1];
    if (!book->functions.count)
        TRY(load_functions(book));
    *out = spell_upper(upper, name) ? map_get(&book->functions, upper) : NULL;
    return 0;
}

char function_argument_kind(const Function *function, size_t index) {
    Slice kinds = function->kinds;
    const char *bar = memchr(kinds.data, '|', kinds.size);
    size_t fixed = bar ? (size_t)(bar - kinds.data) : kinds.size;
    if (index < fixed || !bar)
        return kinds.data[MIN(index, fixed - 1)];
    return bar[1 + (index - fixed) % (kinds.size - fixed - 1)];
}

const char *function_nearest(Context *ctx, const Workbook *book, const char *name) {
    TextList names = {0};
    for (size_t index = 0; index < book->functions.capacity; index++) {
        const Function *function = book->functions.entries[index].value;
        if (function && LIST_ADD(ctx, &names, function->name))
            break;
    }
    LIST_SORT(&names, text_compare);
    return suggest_nearest(name, &names);
}

bool function_in(Slice name, const char *names) {
    char upper[LONGEST_FUNCTION + 1];
    return name.size && spell_upper(upper, name) && strstr(names, upper) && text_in(upper, names);
}

bool formula_calls(Slice formula, const char *names) {
    for (Token token; token_next(&token, &formula);)
        if (token.kind == TOKEN_FUNCTION && function_in(token.body, names))
            return true;
    return false;
}
