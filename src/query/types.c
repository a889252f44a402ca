/* SQLite compares values of different types by their types alone, and calculates with the digits that a text starts
 * with. So each column is told what it holds, and a statement that takes it for something else is refused. */
#include "base/number.h"
#include "query/loader.h"
#include "query/statement.h"

void loader_begin_column(const Loader *loader, Tally *tally, const char *name) {
    const char *sql = loader->database->sql;
    tally->uses = statement_uses(sql, name);
    tally->takes_integers = tally->uses & USE_AS_TEXT && !statement_has(sql, "typeof") &&
                            !(tally->uses & (USE_ARITHMETIC | USE_PASSED_ON) && statement_has(sql, "/"));
}

static size_t take_digits(Slice *text) {
    size_t count = 0;
    while (count < text->size && is_digit(text->data[count]))
        count++;
    *text = slice_from(*text, count);
    return count;
}

/* A day and a month in either order, and then a year. */
static bool spells_date(Slice text) {
    for (int part = 0; part < 2; part++) {
        size_t digits = take_digits(&text);
        if (!digits || digits > 2 || !text.size || !strchr("./-", *text.data))
            return false;
        text = slice_from(text, 1);
    }
    size_t digits = take_digits(&text);
    return (digits == 2 || digits == 4) && (!text.size || *text.data == ' ');
}

static void tally_measure(Tally *tally, Slice text) {
    enum { LONGEST_UNIT = 5 };
    size_t digits = take_digits(&text);
    while (text.size && strchr(".,", *text.data)) {
        text = slice_from(text, 1);
        take_digits(&text);
    }
    text = slice_trim(text);
    if (!digits || !text.size || text.size > LONGEST_UNIT)
        return;
    for (size_t at = 0; at < text.size; at++)
        if (is_digit(text.data[at]) || text.data[at] == ' ')
            return;
    tally->measure_digits = !tally->measures++ || tally->measure_digits == digits ? digits : SIZE_MAX;
}

/* The rest of a text that starts with one of some marks; no data if it does not. */
static Slice after_mark(Slice text, const char *const *marks) {
    for (; *marks; marks++)
        if (slice_starts(text, *marks))
            return slice_from(text, strlen(*marks));
    return (Slice){0};
}

/* CAST stops at the first byte that is no part of a plain number, so "1,200" is 1 and "$5" is 0. */
static bool is_misread_by_cast(Slice text) {
    static const char *const signs[] = {"$", "€", "£", "¥", "₹", "₽", "−", "(", NULL};
    static const char *const spaces[] = {" ", "\u00A0", "\u202F", "'", "’", NULL};
    if (slice_starts(text, "-"))
        text = slice_from(text, 1);
    Slice rest = slice_trim(after_mark(text, signs));
    if (take_digits(&rest))
        return true;
    size_t digits = take_digits(&text);
    rest = after_mark(text, spaces);
    if (digits && digits <= 3 && take_digits(&rest) == 3)
        return true;
    if (digits && slice_starts(text, ".")) {
        text = slice_from(text, 1);
        digits = take_digits(&text);
    }
    return digits && text.size > 1 && text.data[0] == ',' && is_digit(text.data[1]);
}

void tally_text(const Loader *loader, Tally *tally, Slice text) {
    double number;
    if (tally->uses & USE_CAST_TO_NUMBER && !tally->misread && is_misread_by_cast(text))
        tally->misread = slice_copy(loader->ctx, text);
    tally->spelled_dates += spells_date(text);
    tally_measure(tally, text);
    if (tally->texts++ > tally->numerals + tally->numbers || !(is_digit(*text.data) || *text.data == '-') ||
        !number_parse(&number, text))
        return;
    bool is_plain = *text.data != '-' && !memchr(text.data, '.', text.size);
    tally->numeral_size = is_plain && (!tally->numerals || tally->numeral_size == text.size) ? text.size : SIZE_MAX;
    tally->numerals++;
    tally->padded += text.size > 1 && text.data[0] == '0' && is_digit(text.data[1]);
}

void loader_tally_label(const Loader *loader, Tally *tally, Slice text) {
    enum { PLAIN_RUN = 20 };
    size_t labels = tally->texts + tally->dates, rows = loader->source->rows;
    if (tally->is_plain)
        return;
    tally->is_plain = labels ? slice_equal(text, tally->label) || (labels >= PLAIN_RUN && labels == rows) : rows > 0;
    tally->label = slice_keep(loader->ctx, text);
}

/* Whether a column and those before it name each group once, by the rule of xlsx/structure/groups.h. */
static bool names_groups_once(const Loader *loader, const Tally *last) {
    for (const Tally *tally = loader->tallies + 1; tally <= last; tally++) {
        size_t labels = tally->texts + tally->dates;
        if (tally < last && !labels && !tally->numbers)
            continue;
        if (tally->is_plain || tally->numbers > tally->dates || labels < 2 ||
            2 * labels + tally->missing > loader->source->rows)
            return false;
    }
    return true;
}

/* For a column of text alone. */
static Hazard misuse_of_text(const Loader *loader, const char *column, const Tally *tally) {
    Context *ctx = loader->database->ctx;
    unsigned uses = tally->uses;
    if (tally->spelled_dates > tally->texts / 2 &&
        uses & (USE_RANKED | USE_SORTED | USE_ARITHMETIC | USE_AS_DATE | USE_PICK_AS_NUMBER))
        return (Hazard){.problem = text_format(ctx, "holds dates as text that is not ISO, such as %s",
                                               text_or(tally->text, "1/3/2026")),
                        .remedy = "Make them dates in the sheet, or put them together as '2026-03-01' with substr."};
    /* The name may by then stand for the number that was made of it. */
    if (uses & USE_AS_TEXT || statement_has(loader->database->sql, "cast typeof"))
        return (Hazard){0};
    bool has_words = tally->numerals < tally->texts;
    bool ranks_measures =
        tally->measures == tally->texts && tally->measure_digits == SIZE_MAX && uses & (USE_RANKED | USE_SORTED);
    if ((has_words && uses & USE_ARITHMETIC) || ((has_words || tally->padded) && uses & USE_RANKED_BY_NUMBER) ||
        ranks_measures)
        return (Hazard){
            .problem = text_format(ctx, "holds text, such as %s, which is no number", text_or(tally->text, "a note")),
            .remedy = text_format(ctx,
                                  "For the number that it starts with write CAST(%s AS REAL). Mind its units, and "
                                  "first replace any separator of thousands.",
                                  column)};
    return (Hazard){0};
}

static Hazard misuse(const Loader *loader, const char *name, const Tally *tally) {
    Context *ctx = loader->database->ctx;
    const char *column = sql_name(ctx, name);
    unsigned uses = tally->uses;
    unsigned as_other = USE_ARITHMETIC | USE_PICK_AS_NUMBER | USE_AGAINST_NUMBER | USE_AGAINST_ODD_DATE;
    /* A statement that also treats it as text may have cleaned it, or left those rows out. */
    if (tally->misread && !(uses & USE_AS_TEXT) && !statement_has(loader->database->sql, "typeof"))
        return (Hazard){.problem = text_format(ctx, "holds text such as \"%s\", whose figure CAST would misread",
                                               text_brief(ctx, tally->misread, 40)),
                        .remedy = text_format(ctx,
                                              "First take out signs of currency and separators of thousands, and make "
                                              "a decimal comma a point, as in CAST(replace(%s, ',', '') AS REAL).",
                                              column)};
    if (tally->clocks && tally->clocks == tally->numbers) {
        if (!(uses & (as_other | USE_SUMMED)))
            return (Hazard){0};
        return (Hazard){.problem = "holds times of day, which are text such as '08:00:00' in SQL",
                        .remedy = text_format(ctx,
                                              "Compare with such a text, seconds and all. For hours as a number write "
                                              "unixepoch(%s) %% 86400 / 3600.0.",
                                              column)};
    }
    if (tally->numbers && !tally->dates && !tally->texts && uses & USE_AGAINST_FIGURE && !(uses & USE_AS_TEXT))
        return (Hazard){.problem = "holds numbers, and is compared with a text that is none",
                        .remedy = "Write a plain number. 10% is 0.1, and a duration counts days, so 8:00 is 8 / 24.0."};
    if ((tally->times && uses & USE_AGAINST_ODD_MOMENT) || (tally->dates && uses & USE_AGAINST_MIDNIGHT))
        return (Hazard){
            .problem = "holds text such as '2026-03-01T08:00:00', and at midnight the day alone",
            .remedy = text_format(ctx, "Compare datetime(%s) with a text such as '2026-03-01 08:00:00'.", column)};
    if (tally->dates && tally->dates == tally->numbers && uses & (as_other | USE_AGAINST_CLOCK))
        return (Hazard){.problem = "holds dates, which are text such as '2026-03-01' in SQL",
                        .remedy = text_format(ctx,
                                              "Compare with such a text. For days between use julianday(%1$s), to add "
                                              "date(%1$s, '+30 days'), and for a year strftime('%%Y', %1$s).",
                                              column)};
    if (tally->times && uses & USE_UP_TO_DAY)
        return (Hazard){.problem = "has times of day, which come after that day's date alone",
                        .remedy = text_format(ctx, "Compare date(%s).", column)};
    if (uses & USE_ADDED && tally->numbers && tally->numbers + tally->texts < loader->source->rows &&
        statement_has(loader->database->sql, "sum total avg") &&
        !statement_has(loader->database->sql, "null notnull isnull coalesce ifnull typeof"))
        return (Hazard){
            .problem = "has blanks, and adding one makes its whole row NULL, which a sum then skips",
            .remedy = text_format(ctx, "Write coalesce(%1$s, 0), or leave those rows out with %1$s NOTNULL.", column)};
    const char *sql = loader->database->sql;
    if (sql && tally->numbers + tally->texts < loader->source->rows &&
        statement_excludes_by(sql, loader->source->name, name) &&
        !statement_has(sql, "null notnull isnull coalesce ifnull typeof"))
        return (Hazard){.problem = "has blanks, and NOT IN finds nothing if its list has one",
                        .remedy = text_format(ctx, "Add WHERE %s NOTNULL to that list.", column)};
    if (uses & USE_AS_KEY && names_groups_once(loader, tally) &&
        !statement_has(sql, "null notnull isnull coalesce ifnull") && !statement_names(sql, "_row"))
        return (Hazard){
            .problem = "names each group once, so the other rows of a group would be left out of it",
            .remedy = text_format(ctx,
                                  "With the table as t, a row's label is (SELECT %1$s FROM %2$s WHERE _row <= t._row "
                                  "AND %1$s NOTNULL ORDER BY _row DESC LIMIT 1). For the labelled rows alone, add "
                                  "%1$s NOTNULL.",
                                  column, sql_name(ctx, loader->source->name))};
    if (uses & USE_AGAINST_TRUTH && !tally->texts && map_get(&loader->source->with_booleans, name))
        return (Hazard){.problem = "holds TRUE and FALSE, which are no text", .remedy = "Leave the quotes out."};
    if (!tally->numbers && tally->numerals && tally->numerals == tally->texts && !tally->padded &&
        tally->numeral_size == SIZE_MAX && uses & (USE_RANKED | USE_SORTED))
        return (Hazard){.problem = "holds numbers as text, where 9 would come after 10",
                        .remedy = text_format(ctx, "Write CAST(%s AS REAL).", column)};
    if (uses & USE_AS_TEXT && tally->wholes && !tally->takes_integers &&
        !statement_has(loader->database->sql, "typeof"))
        return (Hazard){.problem = "is both calculated with and made text, where 7 would read 7.0",
                        .remedy = text_format(ctx, "For the text write printf('%%.15g', %s).", column)};
    if (tally->texts && !tally->numbers && !map_get(&loader->source->with_booleans, name))
        return misuse_of_text(loader, column, tally);
    return (Hazard){0};
}

/* With its affinity, a column of numbers equals '7', and one of text 7. */
static const char *affinity(const Loader *loader, const char *name, const Tally *tally) {
    if (tally->dates || map_get(&loader->source->with_booleans, name))
        return "";
    if (!tally->numbers)
        return tally->numerals ? "TEXT" : "";
    if (tally->padded)
        return "";
    return tally->takes_integers ? "INTEGER" : "REAL";
}

/* The types are known only now, and stored values need no change, so the table's definition is written anew. */
static int redeclare(const Loader *loader, const char *columns) {
    sqlite3 *handle = loader->database->handle;
    const char *name = loader->source->name;
    char *sql = sqlite3_mprintf(
        "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = %Q WHERE name = %Q;"
        "PRAGMA writable_schema = RESET",
        text_format(loader->ctx, "CREATE TABLE %s (_row INTEGER%s)", sql_name(loader->ctx, name), columns), name);
    if (!sql)
        return call_out_of_memory(loader->ctx->call);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 0, NULL);
    int status = sqlite3_exec(handle, sql, NULL, NULL, NULL) ? database_fail(loader->database) : 0;
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_free(sql);
    return status;
}

int loader_settle_types(Loader *loader) {
    Database *database = loader->database;
    Source *source = loader->source;
    BUFFER(columns, loader->ctx);
    if (!database->sql)
        return 0;
    for (size_t index = 0; index < source->columns.count; index++) {
        const char *name = source->columns.items[index];
        const Tally *tally = &loader->tallies[index + 1];
        Hazard hazard = misuse(loader, name, tally);
        buffer_format(&columns, ", %s %s", sql_name(loader->ctx, name), affinity(loader, name, tally));
        if (!hazard.problem)
            continue;
        hazard.kind = HAZARD_MISUSED;
        hazard.problem = text_format(database->ctx, "%s.%s %s", source->name, name, hazard.problem);
        TRY(source_note_hazard(database, source, name, hazard));
    }
    TRY(context_check(loader->ctx));
    /* A compound would give the values of its other parts the type of the first. */
    return statement_has(database->sql, "union except intersect") ? 0 : redeclare(loader, buffer_text(&columns));
}
