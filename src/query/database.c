#include "query/query.h"

#include "base/suggest.h"

#include "xlsx/escapes.h"
#include "xlsx/read/scan.h"

#include <stdlib.h>

enum { STEPS_BETWEEN_CHECKS = 2000, LONGEST_VALUE = 16 << 20 };

static void close_database(void *handle) {
    sqlite3_close_v2(handle);
}

/* SQLite counts memory for the whole process, so queries that run at once count against each other. */
static int watch(void *payload) {
    Database *database = payload;
    Context *ctx = database->ctx;
    if (sqlite3_memory_used() - database->memory_before > (int64_t)ctx->call->limits->call_memory_bytes)
        database->interruption = FAIL_LIMIT(ctx, call_memory_bytes, "the memory that the query needs");
    else if (database->deadline_ms && clock_ms() > database->deadline_ms)
        database->interruption = FAIL(
            ctx, QUIRE_TIMEOUT, "Narrow it, join on equal keys, or the host can raise query_seconds under [limits].",
            "the query took longer than %" PRIu64 " s", ctx->call->limits->query_seconds);
    else
        database->interruption = context_check(ctx);
    return database->interruption;
}

int database_fail(Database *database) {
    if (database->interruption)
        return database->interruption;
    return FAIL(database->ctx, QUIRE_INVALID_ARGUMENT,
                "Write one SELECT in SQLite's dialect, with names in \"double\" and text in 'single' quotes.",
                "the SQL failed: %s", sqlite3_errmsg(database->handle));
}

int database_open(Database **out, Context *ctx) {
    Database *database = *out = NEW(ctx, Database);
    NEED(database);
    *database = (Database){.ctx = ctx, .memory_before = sqlite3_memory_used(), .left_out = json_new_array(ctx)};
    int opened = sqlite3_open_v2(":memory:", &database->handle,
                                 SQLITE_OPEN_READWRITE | SQLITE_OPEN_MEMORY | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3 *handle = database->handle;
    TRY(context_defer(ctx, close_database, handle));
    if (opened != SQLITE_OK)
        return call_out_of_memory(ctx->call);
    /* Else a misspelt "column" would quietly be a string. */
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, NULL);
    sqlite3_enable_load_extension(handle, 0);
    sqlite3_limit(handle, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
    sqlite3_progress_handler(handle, STEPS_BETWEEN_CHECKS, watch, database);
    TRY(database_replace_sums(database));
    TRY(database_replace_case(database));
    return sqlite3_exec(handle, "PRAGMA temp_store = MEMORY; PRAGMA page_size = 32768; BEGIN", NULL, NULL, NULL)
               ? database_fail(database)
               : 0;
}

static Source *find_source(const Database *database, const char *name) {
    EACH (source, &database->sources)
        if (text_equal_caseless((*source)->name, name))
            return *source;
    return NULL;
}

static int add_source(Database *database, Source source, Piece piece) {
    Source *kept = find_source(database, source.name);
    if (kept)
        return piece.file ? LIST_ADD(database->ctx, &kept->pieces, piece) : 0;
    NEED(kept = NEW(database->ctx, Source));
    *kept = source;
    TRY(LIST_ADD(database->ctx, &kept->pieces, piece));
    return LIST_ADD(database->ctx, &database->sources, kept);
}

static int offer_tables(Database *database, Sheet *sheet) {
    Context *ctx = database->ctx;
    TRY(part_load_relationships(sheet->part));
    EACH (link, &sheet->part->relationships) {
        XmlNode *table;
        TRY(part_xml(&table, text_equal((*link)->kind, "table") ? (*link)->part : NULL));
        Source source = {.name = text_or(xml_get(table, "displayName"), ""), .has_header_on_top = true};
        Piece piece = {.sheet = sheet};
        if (!range_parse(&piece.range, slice_of(xml_get(table, "ref"))))
            continue;
        EACH_CHILD (column, xml_integer(table, "headerRowCount", 1) ? NULL : xml_child(table, "x:tableColumns"))
            TRY(LIST_ADD(ctx, &source.given_names,
                         slice_copy(ctx, escapes_decode(ctx, slice_of(xml_get(column, "name"))))));
        TRY(add_source(database, source, piece));
    }
    return 0;
}

/* Where a table and a sheet have one name, the table is meant. */
int database_offer(Database *database, Workbook *book, const Json *doubts) {
    database->main = book;
    database->main_doubts = doubts;
    EACH (sheet, &book->sheets)
        if ((*sheet)->has_cells)
            TRY(offer_tables(database, *sheet));
    EACH (sheet, &book->sheets)
        if ((*sheet)->has_cells)
            TRY(add_source(database, (Source){.name = (*sheet)->name},
                           (Piece){.sheet = *sheet, .range = WHOLE_SHEET, .doubts = doubts}));
    return 0;
}

int database_offer_range(Database *database, Workbook *book, const char *name, const char *sheet, const char *range,
                         Piece piece) {
    piece.range = WHOLE_SHEET;
    TRY(workbook_choose(&piece.sheet, &piece.range, book, sheet, range, true));
    if (!piece.sheet)
        return FAIL(database->ctx, QUIRE_NOT_FOUND, "Name another file.", "the workbook for %s has no worksheet", name);
    return add_source(database, (Source){.name = name, .has_header_on_top = piece.range.last.row < LAST_ROW}, piece);
}

static int authorise(void *payload, int action, const char *first, const char *second, const char *schema,
                     const char *view) {
    (void)schema, (void)view;
    Database *database = payload;
    const Source *source = action == SQLITE_READ ? find_source(database, first) : NULL;
    const Hazard *hazard = source ? source_hazard(database, source, second) : NULL;
    if (hazard) {
        database->met = hazard;
        return SQLITE_DENY;
    }
    if (action == SQLITE_FUNCTION)
        return text_in(second, "load_extension fts3_tokenizer readfile writefile") ? SQLITE_DENY : SQLITE_OK;
    /* A table function such as json_each declares itself by an update of the schema, which stays in memory. */
    return action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE ||
                   (action == SQLITE_UPDATE && text_equal(first, "sqlite_master"))
               ? SQLITE_OK
               : SQLITE_DENY;
}

static int load_named(Database *database, const char *name) {
    Context *ctx = database->ctx;
    const char *bang = strrchr(name, '!');
    if (!find_source(database, name) && database->main) {
        bool is_quoted = bang && *name == '\'';
        database_offer_range(database, database->main, name,
                             bang && !is_quoted ? slice_copy(ctx, slice_between(name, bang)) : NULL,
                             bang && !is_quoted ? bang + 1 : name, (Piece){.doubts = database->main_doubts});
    }
    Source *source = find_source(database, name);
    if (source && !source->is_loaded)
        return source_load(database, source);
    TextList names = {0};
    EACH (each, &database->sources)
        TRY(LIST_ADD(ctx, &names, (*each)->name));
    return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, name, "tables", &names), "there is no table \"%s\"", name);
}

static int refuse_hazard(const Database *database) {
    const Hazard *met = database->met;
    return met ? FAIL(database->ctx, QUIRE_INVALID_ARGUMENT, met->remedy, "%s", met->problem) : 0;
}

/* SQLite does not tell the authoriser of the columns that USING and NATURAL compare, so any might be read. */
static int check_implicit_joins(Database *database, const char *sql) {
    if (!strcasestr(sql, "join") || (!strcasestr(sql, "using") && !strcasestr(sql, "natural")))
        return 0;
    EACH (source, &database->sources)
        EACH (column, &(*source)->columns)
            database->met = database->met ? database->met : source_hazard(database, *source, *column);
    return refuse_hazard(database);
}

static int explain(Database *database, const char *message) {
    Context *ctx = database->ctx;
    TextList names = {0};
    TRY(refuse_hazard(database));
    if (sqlite3_errcode(database->handle) == SQLITE_AUTH || strstr(message, "not authorized") ||
        strstr(message, "attached databases"))
        return FAIL(ctx, QUIRE_REFUSED, "Write a SELECT. To save its result, use out or into.",
                    "the statement does more than read");
    if (!text_starts(message, "no such column: "))
        return database_fail(database);
    EACH (source, &database->sources)
        EACH (column, &(*source)->columns)
            TRY(LIST_ADD(ctx, &names, *column));
    return FAIL(
        ctx, QUIRE_INVALID_ARGUMENT,
        text_format(ctx, "%s Text goes in 'single' quotes.",
                    suggest_hint(ctx, text_after_last(message + strlen("no such column: "), '.'), "columns", &names)),
        "there is %s", message);
}

static void finalise(void *statement) {
    sqlite3_finalize(statement);
}

int database_prepare(sqlite3_stmt **out, Database *database, const char *sql) {
    Context *ctx = database->ctx;
    sqlite3 *handle = database->handle;
    sqlite3_stmt *second = NULL;
    const char *rest;
    for (database->deadline_ms = 0;;) {
        sqlite3_set_authorizer(handle, authorise, database);
        if (sqlite3_prepare_v2(handle, sql, -1, out, &rest) == SQLITE_OK)
            break;
        const char *message = text_copy(ctx, sqlite3_errmsg(handle));
        if (!text_starts(message, "no such table: "))
            return explain(database, message);
        sqlite3_set_authorizer(handle, NULL, NULL);
        TRY(load_named(database, message + strlen("no such table: ")));
    }
    TRY(context_defer(ctx, finalise, *out));
    TRY(check_implicit_joins(database, sql));
    bool has_more = sqlite3_prepare_v2(handle, rest, -1, &second, NULL) != SQLITE_OK || second;
    sqlite3_finalize(second);
    if (!*out || has_more || !sqlite3_stmt_readonly(*out) || !sqlite3_column_count(*out))
        return FAIL(ctx, QUIRE_REFUSED, "Write one SELECT. WITH joins several steps.",
                    "sql must be one statement that only reads");
    database->deadline_ms = clock_ms() + ctx->call->limits->query_seconds * 1000;
    return 0;
}

int database_step(Database *database, sqlite3_stmt *statement) {
    int result = sqlite3_step(statement);
    return result == SQLITE_ROW ? 0 : result == SQLITE_DONE ? STOP : database_fail(database);
}

bool column_is_boolean(const Database *database, sqlite3_stmt *statement, int column) {
    if (sqlite3_column_type(statement, column) != SQLITE_INTEGER ||
        (uint64_t)sqlite3_column_int64(statement, column) > 1)
        return false;
    EACH (source, &database->sources)
        if (text_equal((*source)->name, sqlite3_column_table_name(statement, column)))
            return map_get(&(*source)->with_booleans, sqlite3_column_origin_name(statement, column));
    return false;
}

Json *column_value(Context *ctx, sqlite3_stmt *statement, int column) {
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_INTEGER && llabs(sqlite3_column_int64(statement, column) / 2) >> 52)
        return json_new_string(ctx, text_copy(ctx, (const char *)sqlite3_column_text(statement, column)));
    if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
        return json_new_number(ctx, sqlite3_column_double(statement, column));
    return type == SQLITE_NULL
               ? json_new_null(ctx)
               : json_new_string(ctx, text_copy(ctx, (const char *)sqlite3_column_text(statement, column)));
}

const char *sql_name(Context *ctx, const char *name) {
    BUFFER(quoted, ctx);
    for (; *name; name++)
        buffer_repeat(&quoted, *name, *name == '"' ? 2 : 1);
    return text_format(ctx, "\"%s\"", buffer_text(&quoted));
}
