/* What a table holds, for writing SQL against it. */
#include "query/query.h"

enum { MOST_DESCRIBED = 60, LONGEST_SHOWN = 40 };

static Json *brief_value(Context *ctx, sqlite3_stmt *statement, int column) {
    Json *value = column_value(ctx, statement, column);
    return cJSON_IsString(value) ? json_new_string(ctx, text_brief(ctx, value->valuestring, LONGEST_SHOWN)) : value;
}

static int add_common(Json *out, Database *database, const char *table, const char *column) {
    Context *ctx = database->ctx;
    sqlite3_stmt *statement;
    TRY(database_prepare(
        &statement, database,
        text_format(ctx, "SELECT %1$s, count(*) FROM %2$s WHERE %1$s NOTNULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5",
                    column, table)));
    int status;
    while ((status = database_step(database, statement)) == 0) {
        Json *pair = json_add_array(ctx, json_array_at(ctx, out, "common"), NULL);
        json_add(pair, NULL, brief_value(ctx, statement, 0));
        json_add(pair, NULL, column_value(ctx, statement, 1));
    }
    return status == STOP ? 0 : status;
}

static int describe_column(Json *out, Database *database, const Source *source, const char *name) {
    Context *ctx = database->ctx;
    const char *column = sql_name(ctx, name), *table = sql_name(ctx, source->name);
    json_add_string(ctx, out, "name", name);
    const Hazard *hazard = map_get(&source->hazards, name);
    if (hazard && hazard->place && database->is_final) {
        json_add_string(ctx, out, "uncalculated", hazard->place);
        return 0;
    }
    json_add_string(ctx, out, "beware", hazard ? hazard->problem : NULL);
    sqlite3_stmt *statement;
    TRY(database_prepare(
        &statement, database,
        text_format(
            ctx,
            "SELECT count(%1$s), count(DISTINCT %1$s), min(%1$s), max(%1$s), total(typeof(%1$s) = 'real'), "
            "total(typeof(%1$s) = 'integer'), total(%1$s GLOB '[12][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]*') FROM %2$s",
            column, table)));
    TRY(database_step(database, statement));
    int64_t filled = sqlite3_column_int64(statement, 0), distinct = sqlite3_column_int64(statement, 1),
            numbers = sqlite3_column_int64(statement, 4);
    const char *type = !filled                                        ? "empty"
                       : numbers == filled                            ? "number"
                       : sqlite3_column_int64(statement, 5) == filled ? "boolean"
                       : sqlite3_column_int64(statement, 6) == filled ? "date"
                       : numbers                                      ? "mixed"
                                                                      : "text";
    json_add_string(ctx, out, "type", type);
    json_add_integer(ctx, out, "blanks", (int64_t)source->rows - filled);
    json_add_integer(ctx, out, "distinct", distinct);
    if (text_in(type, "number date mixed")) {
        json_add(out, "min", brief_value(ctx, statement, 2));
        json_add(out, "max", brief_value(ctx, statement, 3));
    }
    sqlite3_reset(statement);
    return filled && (text_in(type, "text mixed") || distinct <= 10) ? add_common(out, database, table, column) : 0;
}

int source_describe(Json **out, Database *database, Source *source) {
    Context *ctx = database->ctx;
    if (!source->is_loaded)
        TRY(source_load(database, source));
    *out = json_new_object(ctx);
    json_add_string(ctx, *out, "name", source->name);
    json_add_count(ctx, *out, "rows", source->rows);
    if (source->header_row)
        json_add_count(ctx, *out, "header_row", source->header_row);
    Json *columns = json_add_array(ctx, *out, "columns");
    for (size_t index = 0; index < MIN(source->columns.count, (size_t)MOST_DESCRIBED); index++)
        TRY(describe_column(json_add_object(ctx, columns, NULL), database, source, source->columns.items[index]));
    if (source->columns.count > MOST_DESCRIBED)
        json_add_count(ctx, *out, "columns_total", source->columns.count);
    return 0;
}
