#include "base/csv.h"
#include "base/file.h"
#include "base/number.h"
#include "query/statement.h"
#include "tools/answer.h"
#include "workspace/listing.h"
#include "xlsx/recalc/recalc.h"

enum { USUAL_ROWS = 200, USUAL_BYTES = 32768, MOST_TABLES_DESCRIBED = 20, WRITTEN_AT_ONCE = 256 << 10 };

enum { MOST_FILES = 500, MOST_LEFT_OUT = 20 };

/* `csv` is the file's own options, or NULL. */
static int open_workbook(Workbook **out, const Json **doubts, const Answer *answer, const char *path, const Json *csv) {
    ToolCall *call = answer->call;
    Input input;
    TRY(tool_open(&input, call, path));
    if (input.kind.family != FAMILY_WORKBOOK && input.kind.family != FAMILY_PDF)
        return FAIL(call->ctx, QUIRE_UNSUPPORTED_FORMAT,
                    "Name a workbook, a PDF, or a file that ends with .csv or .tsv.", "%s is %s, which has no cells",
                    path, input.kind.format);
    input.csv = csv;
    *doubts = input.doubts = json_new_array(call->ctx);
    TRY(input.kind.family == FAMILY_PDF ? tool_pdf_as_workbook(&input, call) : tool_modernise(&input, call, true));
    TRY(workbook_open(out, input.kind.package));
    return answer->database->is_final ? workbook_calculate_for_reading(*out, workbook_has_placeholders(*out)) : 0;
}

/* What a folder or a glob holds that has cells. Empty if the path is one file's. */
static int list_files(TextList *out, ToolCall *call, const char *path) {
    Context *ctx = call->ctx;
    Listing listing = {0};
    mode_t kind = 0;
    const char *glob;
    TRY(workspace_resolve(&glob, ctx, call->workspace, path));
    TRY(workspace_kind(&kind, ctx, call->workspace, glob));
    if (kind ? !S_ISDIR(kind) : !strpbrk(glob, "*?["))
        return 0;
    int status = workspace_list_within(&listing, ctx, call->workspace, &(TextList){&glob, 1, 1}, UINT64_MAX);
    TRY(status == STOP ? 0 : status);
    EACH (file, &listing) {
        const char *name = text_after_last(file->path, '/'), *extension = path_extension(ctx, name);
        bool has_cells = text_in(extension, "csv tsv tab xlsx xlsm xlsb xls ods") || text_ends(glob, ".pdf");
        if (!S_ISDIR(file->mode) && file->size && has_cells && !text_starts(name, "~$") && *name != '.')
            TRY(LIST_ADD(ctx, out, file->path));
    }
    if (status || out->count > MOST_FILES)
        return FAIL(ctx, QUIRE_LIMIT_EXCEEDED, "Narrow the glob.", "a table is made of at most %d files", MOST_FILES);
    return out->count ? 0
                      : FAIL(ctx, QUIRE_NOT_FOUND, "work_files lists what is there.",
                             "%s matches no CSV file or workbook", path);
}

static int offer_file(const Answer *answer, const Json *table, const char *path, Piece piece) {
    Workbook *book;
    int status = open_workbook(&book, &piece.doubts, answer, path, json_get(table, "csv"));
    status = status ? status
                    : database_offer_range(answer->database, book, table->string, json_string(table, "sheet", NULL),
                                           json_string(table, "range", NULL), piece);
    if (status && piece.file)
        context_locate_error(answer->call->ctx, "%s", path);
    return status;
}

static int open_database(Answer *answer, bool recalculate) {
    ToolCall *call = answer->call;
    const char *path = json_string(call->arguments, "path", NULL);
    TRY(database_open(&answer->database, call->ctx));
    answer->database->is_final = recalculate;
    answer->database->totals = (Totals)(text_index(json_string(call->arguments, "totals", ""), "keep drop") + 1);
    EACH_JSON (table, json_get(call->arguments, "tables")) {
        const char *own = json_string(table, "path", table->valuestring);
        TextList files = {0};
        TRY(list_files(&files, call, own));
        if (!files.count)
            TRY(offer_file(answer, table, own, (Piece){0}));
        EACH (file, &files)
            TRY(offer_file(answer, table, *file, (Piece){.file = *file}));
    }
    if (!path)
        return answer->database->sources.count
                   ? 0
                   : FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Name a workbook or a CSV file.", "path is required");
    Workbook *book;
    const Json *doubts;
    TRY(open_workbook(&book, &doubts, answer, path, NULL));
    return database_offer(answer->database, book, doubts);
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
    TRY(open_database(answer, recalculate));
    if (!sql)
        return describe(answer);
    answer->database->sql = sql;
    TRY(database_prepare(&answer->statement, answer->database, statement_with_exact_shares(ctx, sql)));
    TRY(statement_check_comparisons(ctx, sql));
    answer->names = json_add_array(ctx, answer->call->result, "columns");
    const char *unused = sql;
    for (int column = 0; column < sqlite3_column_count(answer->statement); column++) {
        const char *name = statement_own_name(ctx, text_or(sqlite3_column_name(answer->statement, column), ""));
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

int answer_next_row(Json **row, Context *ctx, const Answer *answer) {
    TRY(database_step(answer->database, answer->statement));
    *row = json_new_array(ctx);
    EACH (column, &answer->columns)
        json_add(*row, NULL,
                 column_is_boolean(answer->database, answer->statement, *column)
                     ? json_new_boolean(ctx, sqlite3_column_int(answer->statement, *column))
                     : column_value(ctx, answer->statement, *column));
    return context_check(ctx);
}

static int return_rows(const Answer *answer) {
    Context *ctx = answer->call->ctx;
    int64_t most = json_integer(answer->call->arguments, "max_rows", USUAL_ROWS);
    size_t budget = json_get(answer->call->arguments, "max_rows") ? ctx->call->limits->request_bytes : USUAL_BYTES;
    Json *rows = json_add_array(ctx, answer->call->result, "rows"), *row;
    BUFFER(printed, ctx);
    int status;
    while ((status = answer_next_row(&row, ctx, answer)) == 0) {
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
        if (cJSON_IsBool(value))
            buffer_add(out, cJSON_IsTrue(value) ? "TRUE" : "FALSE");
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
        status = answer_next_row(&row, &scratch, answer);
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

int office_query(ToolCall *call) {
    Answer answer = {.call = call};
    const char *out = json_string(call->arguments, "out", NULL);
    const Json *into = json_get(call->arguments, "into");
    if ((out && into) || ((out || into) && !json_get(call->arguments, "sql")))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Give sql, and one of them.",
                    "out and into each take the result of sql");
    int status = prepare(&answer, false);
    if (status && answer.database && answer.database->met && answer.database->met->kind == HAZARD_UNCALCULATED)
        status = prepare(&answer, true);
    TRY(status);
    if (json_first(answer.database->left_out)) {
        json_add(call->result, "left_out", answer.database->left_out);
        json_cut_list(call->ctx, call->result, "left_out", MOST_LEFT_OUT);
    }
    if (!answer.statement)
        return 0;
    if (into)
        return answer_write_into(&answer, into);
    return out ? write_csv(&answer, out) : return_rows(&answer);
}
