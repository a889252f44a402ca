/* Whether a statement uses a column in a way that its content would make wrong. */
#include "query/query.h"

/* What can follow a column, other than a name for it. */
static const char KEYWORDS[] =
    "from where group order having limit and or is in not like glob isnull notnull asc when then "
    "else end collate join left inner cross union except intersect";

int source_note_hazard(Database *database, Source *source, const char *column, Hazard hazard) {
    Hazard *kept = map_get(&source->hazards, column);
    if (kept && kept->kind <= hazard.kind)
        return 0;
    NEED(kept = NEW(database->ctx, Hazard));
    *kept = hazard;
    return map_put(database->ctx, &source->hazards, column, kept);
}

static bool is_word_byte(char byte) {
    return is_letter(byte) || is_digit(byte) || byte == '_' || byte & 0x80;
}

/* A word, a quoted name with no quotes, a text with them, or one sign. */
static Slice next_token(const char **sql) {
    const char *start = *sql + strspn(*sql, " \t\r\n"), *end = start + (*start != 0);
    if (*start && strchr("'\"`[", *start)) {
        char closing = *start == '[' ? ']' : *start;
        end = strchrnul(end, closing);
        *sql = end + (*end != 0);
        return *start == '\'' ? slice_between(start, *sql) : slice_between(start + 1, end);
    }
    while (is_word_byte(*start) && is_word_byte(*end))
        end++;
    *sql = end;
    return slice_between(start, end);
}

static bool is_one_of(Slice token, const char *words) {
    for (Slice rest = slice_of(words), word; slice_split(&word, &rest, ' ');)
        if (token.size == word.size && !strncasecmp(token.data, word.data, word.size))
            return true;
    return false;
}

/* Whether the column, or a name that it is given, stands where SQLite takes text for 0 or for more than any number. */
static bool calculates_with(const char *statement, Slice column, int depth) {
    const char *sql = statement;
    Slice earlier = {0}, before = {0}, here = next_token(&sql);
    for (Slice after; here.size || *sql; earlier = before, before = here, here = after) {
        after = next_token(&sql);
        if (slice_is(after, ".")) { /* A table's name. */
            here = before;
            before = earlier;
            after = next_token(&sql);
            continue;
        }
        if (here.size != column.size || strncasecmp(here.data, column.data, column.size))
            continue;
        const char *rest = sql;
        Slice further = next_token(&rest);
        bool is_unequal =
            (slice_is(after, "<") && slice_is(further, ">")) || (slice_is(earlier, "<") && slice_is(before, ">"));
        if (!is_unequal && (is_one_of(before, "+ - * / % < >") || is_one_of(after, "+ - * / % < > between desc")))
            return true;
        if ((slice_is(before, "(") && is_one_of(earlier, "min max abs round sum avg total coalesce ifnull nullif")) ||
            (slice_is(before, "=") && is_one_of(earlier, "< >")))
            return true;
        Slice alias = is_one_of(after, "as") ? further : after;
        bool is_name = alias.size && is_word_byte(*alias.data) && !is_one_of(alias, KEYWORDS);
        if (is_name && depth && calculates_with(statement, alias, depth - 1))
            return true;
    }
    return false;
}

static bool mentions(const char *sql, const char *const *words) {
    for (; *words; words++)
        if (strcasestr(sql, *words))
            return true;
    return false;
}

const Hazard *source_hazard(const Database *database, const Source *source, const char *column) {
    enum { MOST_RENAMINGS = 2 };
    const Hazard *hazard = map_get(&source->hazards, column);
    const char *sql = database->sql;
    if (!hazard || hazard->kind == HAZARD_UNCALCULATED)
        return hazard;
    if (!sql)
        return NULL;
    if (hazard->kind == HAZARD_AMBIGUOUS)
        return hazard;
    bool is_heeded = hazard->kind == HAZARD_CURRENCIES
                         ? strcasestr(sql, hazard->key) || strcasestr(sql, "currency")
                         : mentions(sql, (const char *[]){"typeof", "cast(", "date(", NULL});
    return !is_heeded && calculates_with(sql, slice_of(column), MOST_RENAMINGS) ? hazard : NULL;
}
