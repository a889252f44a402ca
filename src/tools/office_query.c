#include "base/csv.h"
#include "base/file.h"
#include "base/number.h"
#include "calc/dates.h"
#include "query/query.h"
#include "tools/tool.h"
#include "xlsx/edit/edit.h"
#include "xlsx/recalc/recalc.h"

enum { USUAL_ROWS = 200, USUAL_BYTES = 32768, MOST_TABLES_DESCRIBED = 20, WRITTEN_AT_ONCE = 256 << 10 };

typedef struct Answer {
    ToolCall *call;
    Database *database;
    sqlite3_stmt *statement;
    LIST(int) columns;
    Json *names;
} Answer;

static int open_workbook(Workbook **out, ToolCall *call, const char *path, bool recalculate) {
    Input input;
    TRY(tool_open(&input, call, path));
    if (input.kind.family != FAMILY_WORKBOOK)
        return FAIL(call->ctx, QUIRE_UNSUPPORTED_FORMAT, "Name a workbook, or a file that ends with .csv or .tsv.",
                    "%s is %s, which has no cells", path, input.kind.format);
    TRY(tool_modernise(&input, call, true));
    TRY(workbook_open(out, input.kind.package));
    return recalculate ? workbook_calculate_for_reading(*out, workbook_has_placeholders(*out)) : 0;
}

static int open_database(Database **out, ToolCall *call, bool recalculate) {
    const char *path = json_string(call->arguments, "path", NULL);
    Workbook *book;
    TRY(database_open(out, call->ctx));
    (*out)->is_final = recalculate;
    EACH_JSON (table, json_get(call->arguments, "tables")) {
        TRY(open_workbook(&book, call, json_string(table, "path", table->valuestring), recalculate));
        TRY(database_offer_range(*out, book, table->string, json_string(table, "sheet", NULL),
                                 json_string(table, "range", NULL)));
    }
    if (!path)
        return (*out)->sources.count
                   ? 0
                   : FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Name a workbook or a CSV file.", "path is required");
    TRY(open_workbook(&(*out)->main, call, path, recalculate));
    return database_offer(*out, (*out)->main, "");
}

static int describe(Answer *answer) {
    Context *ctx = answer->call->ctx;
    Json *tables = json_set(answer->call->result, "tables", json_new_array(ctx));
    for (size_t index = 0; index < answer->database->sources.count; index++) {
        Source *source = answer->database->sources.items[index];
        Json *table = json_new_object(ctx);
        json_add_string(ctx, table, "name", source->name);
        if (index < MOST_TABLES_DESCRIBED && strlen(json_print(ctx, tables)) < USUAL_BYTES)
            TRY(source_describe(&table, answer->database, source));
        json_add(tables, NULL, table);
    }
    return 0;
}

/* SELECT * leaves _row out: it is shown at most as often as the statement names it. */
static int prepare(Answer *answer, bool recalculate) {
    Context *ctx = answer->call->ctx;
    const char *sql = json_string(answer->call->arguments, "sql", NULL);
    TRY(open_database(&answer->database, answer->call, recalculate));
    if (!sql)
        return describe(answer);
    TRY(database_prepare(&answer->statement, answer->database, sql));
    answer->names = json_add_array(ctx, answer->call->result, "columns");
    const char *unused = sql;
    for (int column = 0; column < sqlite3_column_count(answer->statement); column++) {
        const char *name = text_copy(ctx, sqlite3_column_name(answer->statement, column));
        if (text_equal(name, "_row")) {
            const char *mention = strcasestr(unused, "_row");
            if (!mention)
                continue;
            unused = mention + 1;
        }
        json_add_string(ctx, answer->names, NULL, name);
        TRY(LIST_ADD(ctx, &answer->columns, column));
    }
    return 0;
}

static int next_row(Json **row, Context *ctx, const Answer *answer) {
    TRY(database_step(answer->database, answer->statement));
    *row = json_new_array(ctx);
    EACH (column, &answer->columns)
        json_add(*row, NULL, column_value(ctx, answer->statement, *column));
    return context_check(ctx);
}

static int return_rows(const Answer *answer) {
    Context *ctx = answer->call->ctx;
    int64_t most = json_integer(answer->call->arguments, "max_rows", USUAL_ROWS);
    size_t budget = json_get(answer->call->arguments, "max_rows") ? ctx->call->limits->request_bytes : USUAL_BYTES;
    Json *rows = json_add_array(ctx, answer->call->result, "rows"), *row;
    BUFFER(printed, ctx);
    int status;
    while ((status = next_row(&row, ctx, answer)) == 0) {
        json_write(&printed, row);
        if (!most-- || printed.size > budget)
            break;
        json_add(rows, NULL, row);
    }
    json_add_boolean(ctx, answer->call->result, "truncated", !status);
    return status == STOP ? 0 : status;
}

static void add_csv_row(Buffer *out, const Json *row) {
    EACH_JSON (value, row) {
        if (cJSON_IsNumber(value))
            number_add(out, value->valuedouble);
        csv_add_text(out, slice_of(value->valuestring), true);
        buffer_add(out, value->next ? "," : "\r\n");
    }
}

static int write_csv(const Answer *answer, const char *path) {
    ToolCall *call = answer->call;
    Context *ctx = call->ctx;
    SCRATCH(scratch, ctx);
    BUFFER(text, ctx);
    Write *write;
    TRY(write_begin(&write, ctx, call->workspace, path, call->name,
                    json_boolean(call->arguments, "overwrite", false) ||
                        workspace_is_scratch(ctx, call->workspace, path)));
    add_csv_row(&text, answer->names);
    size_t count = 0;
    for (int status = 0; status != STOP; context_reset(&scratch)) {
        Json *row = NULL;
        status = next_row(&row, &scratch, answer);
        if (status && status != STOP)
            return status;
        if (!status && ++count > ctx->call->limits->query_rows)
            return FAIL_LIMIT(ctx, query_rows, "the number of rows in the result");
        add_csv_row(&text, row);
        if ((status || text.size > WRITTEN_AT_ONCE) && !file_write_all(write->file, buffer_slice(&text)))
            return FAIL_IO(ctx, "cannot write %s", path);
        text.size = text.size > WRITTEN_AT_ONCE ? 0 : text.size;
    }
    json_add_string(ctx, call->result, "out", write->path);
    json_add_count(ctx, call->result, "row_count", count);
    TRY(effect_require(ctx, call->arguments, ""));
    return write_commit(write);
}

/* A row as a list of cells, with its dates as dates. */
static int add_row(Json *rows, Context *ctx, Json *row, Address at) {
    Json *cells = json_add_array(ctx, rows, NULL);
    for (Json *value; (value = json_first(row)); at.column++) {
        double serial;
        if (at.row > LAST_ROW || at.column > LAST_COLUMN)
            return FAIL(ctx, QUIRE_LIMIT_EXCEEDED, "Write it to a CSV file with out.",
                        "the result does not fit on the sheet");
        json_remove(row, value);
        if (cJSON_IsString(value) && date_parse_iso(&serial, slice_of(value->valuestring), false)) {
            Json *date = json_new_object(ctx);
            json_add(date, "value", value);
            json_add_string(ctx, date, "type", "date");
            value = date;
        }
        json_add(cells, NULL, value);
    }
    return 0;
}

/* The rest of an earlier, longer result would pass for part of this one. `at` is under the first column. */
static int warn_of_rows_below(const Answer *answer, Workbook *book, const char *name, Address at) {
    Context *ctx = answer->call->ctx;
    Sheet *sheet = book ? workbook_find_sheet(book, slice_of(name)) : NULL;
    Range left, row = {at, {at.row, (uint32_t)MIN(at.column + answer->columns.count - 1, LAST_COLUMN)}};
    if (!sheet || !sheet->has_cells || at.row > LAST_ROW || !answer->columns.count)
        return 0;
    TRY(sheet_grid(sheet));
    TRY(sheet_content(&left, sheet, row));
    if (left.first.row)
        context_warn(
            ctx, "old_rows_below",
            "%s, right under the result, keeps what it had. If that is an earlier result, clear_range removes it.",
            place_text(ctx, sheet->name, left));
    return 0;
}

/* It is an office_edit like any other: references stay true, and the old file is kept. */
static int write_into(const Answer *answer, const Json *into) {
    ToolCall edit = *answer->call;
    Context *ctx = edit.ctx;
    const char *path = json_string(into, "path", json_string(edit.arguments, "path", "")),
               *sheet = json_string(into, "sheet", "");
    Address at;
    Input target;
    Workbook *book = NULL;
    TRY(address_argument(&at, ctx, json_string(into, "at", "A1")));
    int status = tool_open(&target, &edit, path);
    if (status != QUIRE_NOT_FOUND)
        TRY(status ? status
            : target.kind.family == FAMILY_WORKBOOK && target.kind.package
                ? workbook_open(&book, target.kind.package)
                : FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Set into.path to an xlsx file, new or not.",
                       "%s is %s, which into cannot write", path, target.kind.format));
    edit.arguments = json_new_object(ctx);
    json_add_string(ctx, edit.arguments, "path", path);
    Json *ops = json_add_array(ctx, edit.arguments, "ops"), *row;
    Json *holder = NULL;
    bool has_header = json_boolean(into, "header", true);
    if (!book || !workbook_find_sheet(book, slice_of(sheet))) {
        holder = json_add_object(ctx, book ? ops : json_add_array(ctx, edit.arguments, "sheets"), NULL);
        json_add_string(ctx, holder, "op", book ? "add_sheet" : NULL);
        json_add_string(ctx, holder, "name", sheet);
        json_add_count(ctx, holder, "header", has_header);
    }
    /* A new sheet that is given its rows gets the look of a generated one. */
    if (!holder || !address_equal(at, (Address){1, 1})) {
        holder = json_add_object(ctx, ops, NULL);
        json_add_string(ctx, holder, "op", "set_cells");
        json_add_string(ctx, holder, "sheet", sheet);
        json_add_string(ctx, holder, "at", address_text(ctx, at));
    }
    Json *rows = json_add_array(ctx, holder, "rows");
    if (has_header) {
        TRY(add_row(rows, ctx, json_copy(ctx, answer->names), at));
        at.row++;
    }
    for (; (status = next_row(&row, ctx, answer)) == 0; at.row++)
        TRY(add_row(rows, ctx, row, at));
    json_add_count(ctx, edit.result, "row_count", json_count(rows) - has_header);
    TRY(status == STOP ? warn_of_rows_below(answer, book, sheet, at) : status);
    TRY(effect_require(ctx, answer->call->arguments, ""));
    return book ? office_edit(&edit) : office_generate(&edit);
}

int office_query(ToolCall *call) {
    Answer answer = {.call = call};
    const char *out = json_string(call->arguments, "out", NULL);
    const Json *into = json_get(call->arguments, "into");
    if ((out && into) || ((out || into) && !json_get(call->arguments, "sql")))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Give sql, and one of them.",
                    "out and into each take the result of sql");
    int status = prepare(&answer, false);
    if (status && answer.database && answer.database->uncalculated)
        status = prepare(&answer, true);
    if (status || !answer.statement)
        return status;
    return out ? write_csv(&answer, out) : into ? write_into(&answer, into) : return_rows(&answer);
}
