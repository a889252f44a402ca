/* The currency that a number format shows. */
#include "base/unicode.h"
#include "query/query.h"

#include <utf8proc.h>

static bool names_currency(Slice text) {
    bool is_code = text.size == 3;
    for (size_t at = 0; at < text.size; at++)
        is_code &= is_capital(text.data[at]);
    if (is_code || slice_is(text, "kr") || slice_is(text, "zł") || slice_is(text, "Kč"))
        return true;
    while (text.size)
        if (utf8proc_category(utf8_next(&text)) == UTF8PROC_CATEGORY_SC)
            return true;
    return false;
}

static const char *one_name(Context *ctx, Slice shown) {
    static const char *const same[][2] = {{"EUR", "€"}, {"GBP", "£"}, {"INR", "₹"}, {"US$", "USD"}, {"PLN", "zł"}};
    for (size_t index = 0; index < COUNT(same); index++)
        if (slice_is(shown, same[index][0]))
            return same[index][1];
    return slice_copy(ctx, shown);
}

const char *currency_of_format(Context *ctx, const char *code) {
    for (Slice rest = slice_of(code), shown; rest.size && *rest.data != ';';) {
        const char *start = rest.data;
        int32_t character = utf8_next(&rest);
        if (character == '"' || character == '[') {
            slice_split(&shown, &rest, character == '"' ? '"' : ']');
            /* [$€-407] is a sign with its language, and [$-407] only a language. */
            if (character == '[' && slice_starts(shown, "$") && shown.size > 1 && shown.data[1] != '-')
                return one_name(ctx, (Slice){shown.data + 1, strcspn(shown.data + 1, "-]")});
            if (character == '"' && names_currency(slice_trim(shown)))
                return one_name(ctx, slice_trim(shown));
        } else if ((character == '_' || character == '*') && rest.size) {
            utf8_next(&rest);
        } else if (names_currency(slice_between(start, rest.data))) {
            return one_name(ctx, slice_between(start, rest.data));
        }
    }
    return NULL;
}

/* One that names a currency, as "Amount EUR" does, has been converted. */
static bool names_amount(Context *ctx, const char *name) {
    static const char words[] =
        "amount amt price total cost value net gross fee debit credit balance revenue sales payment "
        "paid betrag preis montant prix importe precio importo bedrag belopp";
    char *spaced = (char *)text_copy(ctx, name);
    bool found = false;
    for (char *at = spaced; (at = strpbrk(at, "_()[]")) != NULL;)
        *at = ' ';
    for (Slice rest = slice_of(spaced), word; slice_split(&word, &rest, ' ');) {
        const char *lower = text_lower(ctx, slice_copy(ctx, word));
        if (!text_in(lower, words) && (names_currency(word) || text_in(lower, "base local usd eur gbp")))
            return false;
        found |= text_in(lower, words);
    }
    return found;
}

static int find_two_values(const char **out, Database *database, const Source *source, const char *column) {
    Context *ctx = database->ctx;
    sqlite3_stmt *statement;
    const char *sql = text_format(ctx, "SELECT nullif(min(%1$s), max(%1$s)) || ' and ' || max(%1$s) FROM %2$s",
                                  sql_name(ctx, column), sql_name(ctx, source->name));
    bool has_failed =
        sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL) || sqlite3_step(statement) != SQLITE_ROW;
    const char *found = has_failed ? NULL : (const char *)sqlite3_column_text(statement, 0);
    int status = has_failed ? database_fail(database) : 0;
    *out = found ? text_brief(ctx, text_copy(ctx, found), 60) : NULL;
    sqlite3_finalize(statement);
    return status;
}

int source_note_currency_column(Database *database, Source *source) {
    Context *ctx = database->ctx;
    const char *key = NULL, *both = NULL;
    EACH (column, &source->columns)
        if (text_in(text_lower(ctx, *column), "currency currency_code ccy cur curr währung devise moneda valuta") ||
            text_equal_caseless(*column, "currency code"))
            key = *column;
    if (key)
        TRY(find_two_values(&both, database, source, key));
    EACH (column, &source->columns)
        if (both && names_amount(ctx, *column) && !map_get(&source->amount_formats, *column))
            TRY(source_note_hazard(
                database, source, *column,
                (Hazard){.kind = HAZARD_CURRENCIES,
                         .key = key,
                         .problem = text_format(ctx, "%s.%s has amounts in both %s", source->name, *column, both),
                         .remedy = text_format(ctx, "Group or filter by %s.", sql_name(ctx, key))}));
    return 0;
}
