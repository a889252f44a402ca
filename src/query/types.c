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

void tally_text(Tally *tally, Slice text) {
    double number;
    if (tally->texts++ > tally->numerals + tally->numbers || !(is_digit(*text.data) || *text.data == '-') ||
        !number_parse(&number, text))
        return;
    bool is_plain = *text.data != '-' && !memchr(text.data, '.', text.size);
    tally->numeral_size = is_plain && (!tally->numerals || tally->numeral_size == text.size) ? text.size : SIZE_MAX;
    tally->numerals++;
    tally->padded += text.size > 1 && text.data[0] == '0' && is_digit(text.data[1]);
}

static Hazard misuse(const Loader *loader, const char *name, const Tally *tally) {
    Context *ctx = loader->database->ctx;
    const char *column = sql_name(ctx, name);
    unsigned uses = tally->uses;
    if (tally->dates && tally->dates == tally->numbers &&
        uses & (USE_ARITHMETIC | USE_AGAINST_NUMBER | USE_AGAINST_ODD_DATE))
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
    if (uses & USE_AGAINST_TRUTH && !tally->texts && map_get(&loader->source->with_booleans, name))
        return (Hazard){.problem = "holds TRUE and FALSE, which are no text", .remedy = "Leave the quotes out."};
    if (!tally->numbers && tally->numerals && tally->numerals == tally->texts && !tally->padded &&
        tally->numeral_size == SIZE_MAX && uses & USE_RANKED)
        return (Hazard){.problem = "holds numbers as text, where 9 would come after 10",
                        .remedy = text_format(ctx, "Write CAST(%s AS REAL).", column)};
    if (uses & USE_AS_TEXT && tally->wholes && !tally->takes_integers &&
        !statement_has(loader->database->sql, "typeof"))
        return (Hazard){.problem = "is both calculated with and made text, where 7 would read 7.0",
                        .remedy = text_format(ctx, "For the text write printf('%%.15g', %s).", column)};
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
