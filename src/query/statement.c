#include "query/statement.h"

#include "base/map.h"
#include "base/number.h"
#include "base/text.h"
#include "base/unicode.h"

#include <strings.h>

/* What can follow a column, other than a name for it. */
static const char KEYWORDS[] =
    "from where group order having limit and or is in not like glob isnull notnull asc when then "
    "else end collate join left inner cross union except intersect";

static bool is_word_byte(char byte) {
    return is_letter(byte) || is_digit(byte) || byte == '_' || byte & 0x80;
}

static const char *after_space(const char *sql) {
    for (;;) {
        sql += strspn(sql, " \t\r\n");
        const char *end = text_starts(sql, "/*") ? strstr(sql + 2, "*/") : NULL;
        if (!end && !text_starts(sql, "--"))
            return sql;
        sql = end ? end + 2 : strchrnul(sql, '\n');
    }
}

/* A word, a quoted name with no quotes, a text with them, or one sign. */
static Slice next_token(const char **sql) {
    const char *start = after_space(*sql), *end = start + (*start != 0);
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

bool statement_has(const char *sql, const char *words) {
    while (*(sql = after_space(sql))) {
        bool is_quoted = strchr("\"`[", *sql);
        if (slice_in_caseless(next_token(&sql), words) && !is_quoted)
            return true;
    }
    return false;
}

bool statement_names(const char *sql, const char *column) {
    while (*(sql = after_space(sql)))
        if (slice_is_caseless(next_token(&sql), column) && *after_space(sql) != '(')
            return true;
    return false;
}

static bool has_star_after(const char *sql, const char *words) {
    while (*(sql = after_space(sql)))
        if (slice_in_caseless(next_token(&sql), words) && *after_space(sql) == '*')
            return true;
    return false;
}

bool statement_selects_all(const char *sql) {
    return has_star_after(sql, "select distinct all , .");
}

bool statement_counts_rows(const char *sql) {
    return has_star_after(sql, "(");
}

/* Whether a text starts with digits and a mark, and not with a year in four digits and then -MM and -DD. */
static bool is_odd_date(const char *text) {
    size_t digits = strspn(text, "0123456789");
    if (!digits || text[digits] == '\'')
        return false;
    if (digits != 4 || text[4] != '-')
        return true;
    size_t month = strspn(text + 5, "0123456789");
    return month == 1 || (month == 2 && text[7] == '-' && strspn(text + 8, "0123456789") == 1);
}

static bool is_day(Slice token) {
    return token.size == sizeof "'2026-03-01'" - 1 && *token.data == '\'' && token.data[5] == '-';
}

static bool ends_at_day(const char *rest) {
    Slice first = next_token(&rest), second = next_token(&rest), third = next_token(&rest);
    if (slice_in_caseless(first, "between"))
        return slice_in_caseless(third, "and") && is_day(next_token(&rest));
    return (slice_is(first, "=") && is_day(second)) || (slice_is(first, "<") && slice_is(second, "=") && is_day(third));
}

/* Whether a text starts as a pattern does, in which 9 stands for any digit. */
static bool starts_like(Slice text, const char *pattern) {
    for (size_t at = 0; pattern[at]; at++)
        if (at == text.size || (pattern[at] == '9' ? !is_digit(text.data[at]) : text.data[at] != pattern[at]))
            return false;
    return true;
}

static unsigned against_moment(Slice text) {
    if (!starts_like(text, "9999-99-99 9") && !starts_like(text, "9999-99-99T9"))
        return 0;
    Slice time = slice_from(text, strlen("2026-03-01T"));
    return (starts_like(text, "9999-99-99T99:99:99") ? 0 : USE_AGAINST_ODD_MOMENT) |
           (slice_in_caseless(time, "00:00 00:00:00 00:00:00.000") ? USE_AGAINST_MIDNIGHT : 0);
}

static unsigned against_text(Slice token) {
    double number;
    if (token.size < 2 || *token.data != '\'')
        return 0;
    Slice text = {token.data + 1, token.size - 2};
    if (slice_in_caseless(text, "true false"))
        return USE_AGAINST_TRUTH;
    unsigned uses = against_moment(text) | (is_day(token) ? USE_AS_DATE : 0);
    if (starts_like(text, "99:99:99"))
        uses |= USE_AGAINST_CLOCK;
    else if (is_odd_date(text.data))
        uses |= USE_AGAINST_ODD_DATE;
    if (strcspn(text.data, "0123456789") < text.size && !number_parse(&number, slice_trim(text)))
        uses |= USE_AGAINST_FIGURE;
    return uses;
}

/* `rest` follows a column. */
static unsigned compared_with(const char *rest) {
    Slice token = next_token(&rest);
    if (!slice_in_caseless(token, "= < > ! between in is not"))
        return 0;
    int directions = 0; /* <> has two. */
    bool is_between = false;
    for (; slice_in_caseless(token, "= < > ! between in is not ("); token = next_token(&rest)) {
        directions += slice_in_caseless(token, "< > between");
        is_between |= slice_is_caseless(token, "between");
    }
    if (slice_is_caseless(token, "datetime") && *after_space(rest) == '(')
        return USE_AGAINST_ODD_MOMENT;
    if (slice_starts(token, "'")) {
        bool has_end = is_between && slice_is_caseless(next_token(&rest), "and");
        return against_text(token) | (has_end ? against_text(next_token(&rest)) : 0);
    }
    if (!token.size || !is_digit(*token.data) || strchr("\"`[", token.data[-1]))
        return 0;
    return USE_AGAINST_NUMBER | (directions == 1 ? USE_RANKED_BY_NUMBER : 0);
}

/* The two tokens on either side of a column. */
typedef struct Around {
    Slice earlier, before, after, further;
} Around;

static unsigned uses_in(Around at) {
    unsigned uses = 0;
    Slice function = slice_is(at.before, "(") ? at.earlier : (Slice){0};
    bool is_unequal = (slice_is(at.after, "<") && slice_is(at.further, ">")) ||
                      (slice_is(at.earlier, "<") && slice_is(at.before, ">"));
    if (slice_in_caseless(at.before, "+ - * / %") || slice_in_caseless(at.after, "+ - * / %"))
        uses |= USE_ARITHMETIC;
    if (slice_in_caseless(at.before, "+ -") || slice_in_caseless(at.after, "+ -"))
        uses |= USE_ADDED;
    if ((!is_unequal && (slice_in_caseless(at.before, "< >") || slice_in_caseless(at.after, "< > between desc"))) ||
        slice_in_caseless(function, "min max") || (slice_is(at.before, "=") && slice_in_caseless(at.earlier, "< >")))
        uses |= USE_RANKED;
    if (slice_is(at.before, "=") || slice_in_caseless(at.after, "= in like glob between"))
        uses |= USE_AS_KEY;
    if (slice_in_caseless(function, "abs round sum avg total"))
        uses |= USE_SUMMED;
    if (slice_in_caseless(function, "date datetime julianday unixepoch") ||
        (slice_is(at.before, ",") && at.earlier.size > 1 && text_starts(at.earlier.data, "'%") &&
         slice_is(at.after, ")")))
        uses |= USE_AS_DATE;
    if (slice_in_caseless(at.after, "as") &&
        slice_in_caseless(at.further, "real int integer numeric decimal float double"))
        uses |= USE_CAST_TO_NUMBER;
    if (slice_in_caseless(function, "coalesce ifnull nullif"))
        uses |= USE_DEFAULTED;
    if (slice_is(at.before, "|") || slice_in_caseless(at.after, "| like glob") ||
        (slice_in_caseless(at.after, "not") && slice_in_caseless(at.further, "like glob")) ||
        (slice_in_caseless(at.after, "as") && slice_in_caseless(at.further, "text varchar char")) ||
        slice_in_caseless(function, "substr substring length replace instr trim ltrim rtrim upper lower group_concat"))
        uses |= USE_AS_TEXT;
    else if (slice_in_caseless(at.before, "then else") || slice_in_caseless(at.after, ")") || slice_is(at.before, "("))
        uses |= slice_in_caseless(function, "count printf cast") ? 0 : USE_PASSED_ON;
    return uses;
}

/* `sql` is at a call's opening bracket, or else stays. */
static const char *after_brackets(const char *sql) {
    for (int depth = 0; *(sql = after_space(sql)) && (depth || *sql == '(');) {
        depth += (*sql == '(') - (*sql == ')');
        next_token(&sql);
        if (!depth)
            break;
    }
    return sql;
}

/* Takes the next term of a list, less a table's name, ASC and the like. `name` has no data unless that leaves one
 * token. False if the list ends with it. */
static bool next_term(Slice *name, const char **sql) {
    static const char ends[] = ", ) ; from limit rows range groups order having";
    size_t count = 0;
    bool has_ended = false;
    while (*(*sql = after_space(*sql))) {
        bool is_quoted = strchr("\"`[", **sql);
        Slice token = **sql == '(' ? slice_of("(") : next_token(sql);
        if (!is_quoted && slice_is(token, "(")) {
            *sql = after_brackets(*sql);
            count += 2;
        } else if (!is_quoted && slice_in_caseless(token, ends)) {
            *name = count == 1 ? *name : (Slice){0};
            return slice_is(token, ",");
        } else if (!is_quoted && slice_in_caseless(token, "as asc desc collate nulls")) {
            has_ended = true;
        } else if (!has_ended && *after_space(*sql) == '.') {
            next_token(sql);
        } else if (!has_ended && (is_quoted || !slice_in_caseless(token, "distinct all"))) {
            *name = token;
            count++;
        }
    }
    *name = count == 1 ? *name : (Slice){0};
    return false;
}

/* What a key such as the 2 in ORDER BY 2 stands for, where `results` follows its SELECT. */
static Slice result_at(const char *results, int64_t position) {
    Slice name = {0};
    for (bool has_more = true; position-- > 0; has_more = next_term(&name, &results))
        if (!has_more)
            return (Slice){0};
    return name;
}

static bool is_same_name(Slice one, Slice other) {
    return one.size && one.size == other.size && !strncasecmp(one.data, other.data, one.size);
}

/* After a key that is worked out from a column, the column itself only breaks ties. */
static bool has_key(const char *keys, const char *results, Slice column) {
    for (bool has_more = true; has_more;) {
        const char *start = keys;
        Slice name = {0};
        int64_t position;
        has_more = next_term(&name, &keys);
        if (results && name.size && integer_parse(&position, name))
            name = result_at(results, position);
        if (is_same_name(name, column))
            return true;
        while (start < keys)
            if (is_same_name(next_token(&start), column))
                return false;
    }
    return false;
}

/* A name that is given to something worked out, as in CAST(Size AS REAL) AS Size, means that in ORDER BY. */
static bool is_key_of(const char *sql, const char *clauses, Slice column) {
    enum { DEEPEST = 32 };
    const char *results[DEEPEST] = {0};
    size_t depth = 0;
    for (Slice earlier = {0}, before = {0}, token; *(sql = after_space(sql)); earlier = before, before = token) {
        depth += *sql == '(';
        depth -= *sql == ')' && depth;
        token = next_token(&sql);
        if (is_same_name(token, column) && slice_is_caseless(before, "as") && slice_in_caseless(earlier, ") end"))
            return false;
        if (slice_is_caseless(token, "select"))
            results[depth % DEEPEST] = sql;
        if (slice_in_caseless(before, clauses) && slice_is_caseless(token, "by") &&
            has_key(sql, results[depth % DEEPEST], column))
            return true;
    }
    return false;
}

static unsigned find_uses(const char *statement, Slice column, int depth) {
    const char *sql = statement;
    unsigned uses = is_key_of(statement, "order", column) ? USE_SORTED : 0;
    if (is_key_of(statement, "group partition", column))
        uses |= USE_AS_KEY;
    Around at = {0};
    for (Slice here = next_token(&sql); here.size || *sql; at.earlier = at.before, at.before = here, here = at.after) {
        const char *following = sql;
        at.after = next_token(&sql);
        if (slice_in_caseless(here, "distinct")) {
            here = at.before;
            at.before = at.earlier;
            continue;
        }
        if (slice_is(at.after, ".")) { /* A table's name. */
            here = at.before;
            at.before = at.earlier;
            at.after = next_token(&sql);
            continue;
        }
        if (here.size != column.size || strncasecmp(here.data, column.data, column.size) || slice_is(at.after, "("))
            continue;
        bool is_quoted = here.data > statement && strchr("\"`[", here.data[-1]);
        if (!is_quoted && (slice_is_caseless(here, "from") || is_digit(*here.data))) /* As in SELECT * FROM. */
            continue;
        const char *rest = sql;
        at.further = next_token(&rest);
        uses |= uses_in(at) | compared_with(following) | (ends_at_day(following) ? USE_UP_TO_DAY : 0);
        Slice alias = slice_in_caseless(at.after, "as") ? at.further : at.after;
        if (depth && alias.size && is_word_byte(*alias.data) && !slice_in_caseless(alias, KEYWORDS))
            uses |= find_uses(statement, alias, depth - 1);
    }
    return uses;
}

bool statement_excludes_by(const char *statement, const char *table, const char *column) {
    for (const char *sql = statement; *(sql = after_space(sql));) {
        bool is_negated = slice_is_caseless(next_token(&sql), "not");
        const char *rest = sql;
        if (!is_negated || !slice_is_caseless(next_token(&rest), "in") || !slice_is(next_token(&rest), "(") ||
            !slice_is_caseless(next_token(&rest), "select"))
            continue;
        Slice name = {0}, token = next_token(&rest);
        /* Past DISTINCT, and a table's name. */
        for (int step = 0; step < 4 && !slice_is_caseless(token, "from"); step++, token = next_token(&rest))
            name = token;
        if (slice_is_caseless(token, "from") && slice_is_caseless(name, column) &&
            slice_is_caseless(next_token(&rest), table))
            return true;
    }
    return false;
}

static bool is_first_argument(const char *bracket, const char *column) {
    if (!slice_is(next_token(&bracket), "("))
        return false;
    Slice name = next_token(&bracket), after = next_token(&bracket);
    if (slice_is(after, ".")) {
        name = next_token(&bracket);
        after = next_token(&bracket);
    }
    return slice_is_caseless(name, column) && slice_in_caseless(after, ", )");
}

/* These functions give a value of the column's own kind, so max(x) - min(x) calculates with x. */
static bool calculates_with_a_pick(const char *statement, const char *column) {
    static const char picks[] =
        "min max lag lead first_value last_value nth_value coalesce ifnull nullif date datetime";
    Slice before = {0};
    for (const char *sql = statement; *(sql = after_space(sql));) {
        Slice token = next_token(&sql), after;
        if (slice_in_caseless(token, picks) && is_first_argument(sql, column)) {
            const char *rest = after_brackets(sql);
            while (slice_in_caseless(after = next_token(&rest), "filter over as"))
                rest = after_brackets(rest);
            bool is_alias = after.size && is_word_byte(*after.data) && !slice_in_caseless(after, KEYWORDS);
            if (uses_in((Around){.before = before, .after = after}) & USE_ARITHMETIC ||
                (is_alias && find_uses(statement, after, 0) & USE_ARITHMETIC))
                return true;
        }
        before = token;
    }
    return false;
}

unsigned statement_uses(const char *sql, const char *column) {
    enum { MOST_RENAMINGS = 2 };
    if (!sql)
        return 0;
    return find_uses(sql, slice_of(column), MOST_RENAMINGS) |
           (calculates_with_a_pick(sql, column) ? USE_PICK_AS_NUMBER : 0);
}

typedef enum Literal { LITERAL_NONE, LITERAL_NUMBER, LITERAL_QUOTED_FIGURE } Literal;

/* What a value is compared with, where `rest` follows it and `before` precedes it. */
static Literal literal_against(Slice before, const char *rest) {
    const char *sign = after_space(rest);
    bool is_case = slice_is_caseless(before, "case");
    if (slice_in_caseless(before, "+ - * / % |") ||
        !slice_in_caseless(next_token(&sign), is_case ? "when" : "= < > ! between in is not"))
        return LITERAL_NONE;
    const char *operand;
    do
        operand = after_space(sign);
    while (slice_in_caseless(next_token(&sign), "= < > between in not ("));
    if (*after_space(sign) == '|')
        return LITERAL_NONE;
    if (is_digit(*operand))
        return LITERAL_NUMBER;
    return *operand == '\'' && is_digit(operand[1]) ? LITERAL_QUOTED_FIGURE : LITERAL_NONE;
}

/* The literal on the left of a comparison whose right side lies from `value` to `rest`. */
static Literal literal_before(const char *statement, const char *value, const char *rest) {
    if (slice_in_caseless(next_token(&rest), "+ - * / % |"))
        return LITERAL_NONE;
    Literal literal = LITERAL_NONE;
    bool is_compared = false;
    Slice before = {0}, token;
    for (const char *sql = statement; (sql = after_space(sql)) < value; before = token) {
        const char *start = sql;
        token = next_token(&sql);
        if (slice_in_caseless(token, "= < > ! between in is not") || (is_compared && *start == '(')) {
            is_compared = true;
            continue;
        }
        is_compared = false;
        literal = LITERAL_NONE;
        if (is_digit(*start) && !slice_is(before, "|"))
            literal = LITERAL_NUMBER;
        else if (*start == '\'' && is_digit(start[1]) && !slice_in_caseless(before, "+ - * / % |"))
            literal = LITERAL_QUOTED_FIGURE;
    }
    return is_compared ? literal : LITERAL_NONE;
}

/* A name that is also used before it is given, as in trim(Code) AS Code, may mean a table's column. */
static bool is_alias_against(const char *statement, Slice alias, Literal literal) {
    Slice before = {0};
    for (const char *sql = statement; *(sql = after_space(sql));) {
        Slice token = next_token(&sql);
        if (token.size == alias.size && !strncasecmp(token.data, alias.data, alias.size)) {
            if (token.data < alias.data && slice_in_caseless(before, "( , ."))
                return false;
            if (literal_against(before, sql) == literal || literal_before(statement, token.data, sql) == literal)
                return true;
        }
        before = token;
    }
    return false;
}

int statement_check_comparisons(Context *ctx, const char *statement) {
    static const char texts[] = "strftime date datetime time substr substring printf format trim ltrim rtrim replace",
                      numbers[] = "sum total avg count round abs length julianday unixepoch";
    Slice before = {0}, token;
    for (const char *sql = statement; *(sql = after_space(sql)); before = token) {
        token = next_token(&sql);
        bool gives_text = slice_in_caseless(token, texts);
        if (*after_space(sql) != '(' || (!gives_text && !slice_in_caseless(token, numbers)))
            continue;
        const char *end = after_brackets(sql), *rest = end;
        Literal wrong = gives_text ? LITERAL_NUMBER : LITERAL_QUOTED_FIGURE;
        Slice alias = next_token(&rest);
        if (slice_is_caseless(alias, "as"))
            alias = next_token(&rest);
        bool is_named = alias.size && is_word_byte(*alias.data) && !slice_in_caseless(alias, KEYWORDS) &&
                        slice_in_caseless(before, "select distinct ,");
        if (literal_against(before, end) != wrong && literal_before(statement, token.data, end) != wrong &&
            !(is_named && is_alias_against(statement, alias, wrong)))
            continue;
        Slice call = slice_between(token.data, end);
        if (gives_text)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                        "Compare it with a text, such as '2026' or '03', or write CAST(... AS INTEGER) around it.",
                        "%.*s gives text, which in SQL is greater than any number", SLICE_ARGS(call));
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Write the number without quotes, or a date as julianday('2026-03-01').",
                    "%.*s gives a number, which in SQL is less than any text", SLICE_ARGS(call));
    }
    return 0;
}

static const char AS_REAL[] = "*1.0/*exact*/";

static bool calls_tally(Slice token, const char *rest) {
    return slice_in_caseless(token, "count sum") && *after_space(rest) == '(';
}

/* The names that the statement gives to counts and sums. */
static void list_tallies(Map *names, Context *ctx, const char *sql) {
    for (const char *end = sql; *(sql = after_space(sql));) {
        Slice token = next_token(&sql);
        if (sql < end || !calls_tally(token, sql))
            continue;
        const char *rest = end = after_brackets(sql);
        while (slice_in_caseless(token = next_token(&rest), "filter over as"))
            rest = after_brackets(rest);
        if (token.size && is_word_byte(*token.data) && !slice_in_caseless(token, KEYWORDS))
            (void)map_put(ctx, names, unicode_fold(ctx, token), names);
    }
}

static bool starts_with_tally(Context *ctx, const Map *names, const char *sql) {
    Slice token = next_token(&sql);
    while (slice_in_caseless(token, "( select nullif coalesce ifnull .") || *after_space(sql) == '.')
        token = next_token(&sql);
    return calls_tally(token, sql) || map_get(names, unicode_fold(ctx, token));
}

const char *statement_with_exact_shares(Context *ctx, const char *sql) {
    Map names = {0};
    BUFFER(out, ctx);
    list_tallies(&names, ctx, sql);
    while (*sql) {
        const char *start = sql;
        bool divides = *after_space(sql) == '/';
        next_token(&sql);
        if (divides && starts_with_tally(ctx, &names, sql))
            buffer_add(&out, AS_REAL);
        buffer_append(&out, slice_between(start, sql));
    }
    return buffer_keep(&out, ctx);
}

const char *statement_own_name(Context *ctx, const char *name) {
    BUFFER(out, ctx);
    for (const char *found; (found = strstr(name, AS_REAL)); name = found + strlen(AS_REAL))
        buffer_append(&out, slice_between(name, found));
    buffer_add(&out, name);
    return buffer_keep(&out, ctx);
}
