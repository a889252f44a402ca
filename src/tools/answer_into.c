/* A query's rows into a sheet. */
#include "calc/dates.h"
#include "tools/answer.h"
#include "xlsx/edit/edit.h"
#include "xlsx/read/scan.h"

typedef struct Writing {
    const Answer *answer;
    Context *ctx;
    const char *sheet;
    Address at;
    bool has_header;
    bool names_currency; /* The result has a column such as Amount_currency. */
    Json *ops, *rows;
    Json *amounts; /* By number format, the ranges that get it. */
} Writing;

/* A cell's time of day always comes with its seconds, so "10:30" was text, such as a score or a verse. */
static bool is_date(const Json *value) {
    return cJSON_IsString(value) && strlen(value->valuestring) >= strlen("10:30:00") &&
           date_parse_iso(&(double){0}, slice_of(value->valuestring), false);
}

/* A row as a list of cells, with its dates as dates. */
static int add_row(Json *rows, Context *ctx, Json *row, Address at) {
    Json *cells = json_add_array(ctx, rows, NULL);
    for (Json *value; (value = json_first(row)); at.column++) {
        if (at.row > LAST_ROW || at.column > LAST_COLUMN)
            return FAIL(ctx, QUIRE_LIMIT_EXCEEDED, "Write it to a CSV file with out.",
                        "the result does not fit on the sheet");
        json_remove(row, value);
        if (is_date(value)) {
            Json *date = json_new_object(ctx);
            json_add(date, "value", value);
            json_add_string(ctx, date, "type", "date");
            value = date;
        }
        json_add(cells, NULL, value);
    }
    return 0;
}

static Json *add_op(const Writing *writing, const char *name) {
    Json *op = json_add_object(writing->ctx, writing->ops, NULL);
    json_add_string(writing->ctx, op, "op", name);
    json_add_string(writing->ctx, op, "sheet", writing->sheet);
    return op;
}

static const Json *value_named(const Writing *writing, const Json *row, const char *wanted) {
    const Json *value = json_first(row);
    EACH_JSON (name, writing->answer->names) {
        if (text_equal_caseless(name->valuestring, wanted))
            return value;
        value = value->next;
    }
    return NULL;
}

static void note_format(const Writing *writing, const char *format, Range range) {
    if (format)
        json_add_string(writing->ctx, json_array_at(writing->ctx, writing->amounts, format), NULL,
                        range_text(writing->ctx, range));
}

/* An amount keeps its currency: that of the column beside it, or else the one that its own column has. */
static void note_currencies(const Writing *writing, const Json *row, uint32_t number) {
    const Database *database = writing->answer->database;
    uint32_t column = writing->at.column;
    EACH_JSON (name, writing->answer->names) {
        const Json *currency = value_named(writing, row, text_format(writing->ctx, "%s_currency", name->valuestring));
        if (cJSON_IsString(currency) && *currency->valuestring)
            note_format(writing, map_get(&database->currency_formats, currency->valuestring),
                        range_of((Address){number, column}));
        column++;
    }
}

static void note_column_currencies(const Writing *writing, Range body) {
    EACH_JSON (name, writing->answer->names) {
        const char *format = NULL;
        body.last.column = body.first.column;
        EACH (source, &writing->answer->database->sources)
            format = text_or(format, map_get(&(*source)->amount_formats, name->valuestring));
        note_format(writing, format, body);
        body.first.column++;
    }
}

/* Gives the cells that the rows take, which is none if there are no rows. */
static int add_rows(Range *out, const Writing *writing) {
    const Answer *answer = writing->answer;
    Context *ctx = writing->ctx;
    Address at = writing->at;
    Json *row;
    int status;
    if (writing->has_header) {
        TRY(add_row(writing->rows, ctx, json_copy(ctx, answer->names), at));
        at.row++;
    }
    Address first = at;
    for (; (status = answer_next_row(&row, ctx, answer)) == 0; at.row++) {
        if (writing->names_currency)
            note_currencies(writing, row, at.row);
        TRY(add_row(writing->rows, ctx, row, at));
    }
    *out = (Range){writing->at, {at.row - 1, (uint32_t)MIN(at.column + answer->columns.count - 1, LAST_COLUMN)}};
    if (at.row > first.row)
        note_column_currencies(writing, (Range){first, out->last});
    json_add_count(ctx, answer->call->result, "row_count", at.row - first.row);
    return status == STOP ? 0 : status;
}

static int is_own_header(bool *out, const Writing *writing, const Scan *scan) {
    const Json *name = json_first(writing->answer->names);
    *out = writing->has_header && scan->row.cells.count == writing->answer->columns.count;
    for (const Cell *cell = scan->row.cells.items; *out && name; cell++, name = name->next) {
        Value value;
        TRY(value_of_cell(&value, scan->scratch, scan->sheet->book, cell));
        *out = slice_is(value.text, name->valuestring);
    }
    return 0;
}

/* The last of the rows that go on from `at` with no gap and no formula, and whether they start with the same header.
 * `beyond` is the first row after them that is not empty, or 0. */
static int find_earlier(uint32_t *last, uint32_t *beyond, bool *is_own, const Writing *writing, Sheet *sheet,
                        Range written) {
    SCRATCH(pass, writing->ctx);
    Scan *scan;
    TRY(scan_open(&scan, &pass, sheet, (Range){written.first, {LAST_ROW, written.last.column}}));
    for (*last = written.first.row - 1;; ++*last) {
        bool more, has_formula = false;
        TRY(scan_next(&more, scan));
        *beyond = more ? scan->row.number : 0;
        if (*beyond != *last + 1)
            return 0;
        EACH (cell, &scan->row.cells)
            has_formula |= cell->formula != NULL;
        if (has_formula)
            return 0;
        if (*beyond == written.first.row)
            TRY(is_own_header(is_own, writing, scan));
    }
}

/* The rest of an earlier, longer result would pass for part of this one. `added` gets the empty cells by which an
 * earlier, shorter one grows. */
static int replace_earlier(Range *added, const Writing *writing, Sheet *sheet, Range written) {
    Context *ctx = writing->ctx;
    uint32_t last, beyond;
    bool is_own = false;
    TRY(find_earlier(&last, &beyond, &is_own, writing, sheet, written));
    Range rest = {{written.last.row + 1, written.first.column}, {last, written.last.column}};
    bool may_overwrite = json_boolean(writing->answer->call->arguments, "overwrite", false);
    if (is_own && beyond && beyond <= written.last.row && !may_overwrite)
        return FAIL(ctx, QUIRE_CONFLICT, "Make room with insert_rows, or give overwrite: true.",
                    "the result has grown, and would cover what is in row %u of %s", beyond, sheet->name);
    if (is_own && last > written.first.row && last < written.last.row && (!beyond || beyond > written.last.row))
        *added = (Range){{last + 1, written.first.column}, written.last};
    if (last < rest.first.row)
        return 0;
    if (!is_own && !may_overwrite)
        return FAIL(ctx, QUIRE_CONFLICT, "Give overwrite: true to clear it too, or write elsewhere.",
                    "%s would be left right under the result, and pass for part of it",
                    place_text(ctx, sheet->name, rest));
    json_add_string(ctx, add_op(writing, "clear_range"), "range", range_text(ctx, rest));
    return 0;
}

/* NULL if there is no such file yet. */
static int open_target(Workbook **out, ToolCall *call, const char *path) {
    Input target;
    int status = tool_open(&target, call, path);
    *out = NULL;
    if (status)
        return status == QUIRE_NOT_FOUND ? 0 : status;
    if (target.kind.family != FAMILY_WORKBOOK || !target.kind.package)
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Set into.path to an xlsx file, new or not.",
                    "%s is %s, which into cannot write", path, target.kind.format);
    return workbook_open(out, target.kind.package);
}

static int save_edit(ToolCall *edit, const char *sheet, Range added) {
    Change change;
    if (!added.first.row)
        return office_edit(edit);
    TRY(change_begin(&change, edit));
    TRY(workbook_grow_list(change.edit.model, sheet, added));
    TRY(change_apply(&change));
    return change_save(&change);
}

int answer_write_into(const Answer *answer, const Json *into) {
    ToolCall edit = *answer->call;
    Context *ctx = edit.ctx;
    const char *path = json_string(into, "path", json_string(edit.arguments, "path", ""));
    Writing writing = {.answer = answer,
                       .ctx = ctx,
                       .sheet = json_string(into, "sheet", ""),
                       .has_header = json_boolean(into, "header", true),
                       .names_currency = strstr(json_print(ctx, answer->names), "_currency"),
                       .amounts = json_new_object(ctx)};
    Workbook *book;
    Range written, added = {0};
    TRY(address_argument(&writing.at, ctx, json_string(into, "at", "A1")));
    TRY(open_target(&book, &edit, path));
    Sheet *sheet = book ? workbook_find_sheet(book, slice_of(writing.sheet)) : NULL;
    edit.arguments = json_new_object(ctx);
    json_add_string(ctx, edit.arguments, "path", path);
    if (json_peek(answer->call->arguments, "password"))
        json_add_string(ctx, edit.arguments, "password", json_string(answer->call->arguments, "password", NULL));
    writing.ops = json_add_array(ctx, edit.arguments, "ops");
    Json *holder = NULL;
    if (!sheet) {
        holder = json_add_object(ctx, book ? writing.ops : json_add_array(ctx, edit.arguments, "sheets"), NULL);
        json_add_string(ctx, holder, "op", book ? "add_sheet" : NULL);
        json_add_string(ctx, holder, "name", writing.sheet);
        json_add_count(ctx, holder, "header", writing.has_header);
    }
    /* A new sheet that is given its rows gets the look of a generated one. */
    if (!holder || !address_equal(writing.at, (Address){1, 1})) {
        holder = add_op(&writing, "set_cells");
        json_add_string(ctx, holder, "at", address_text(ctx, writing.at));
    }
    writing.rows = json_add_array(ctx, holder, "rows");
    TRY(add_rows(&written, &writing));
    if (sheet && !json_first(writing.rows))
        json_remove(writing.ops, holder);
    if (sheet && sheet->has_cells && answer->columns.count)
        TRY(replace_earlier(&added, &writing, sheet, written));
    /* A sheet that was there keeps its own formats, unless the currency differs from row to row. */
    EACH_JSON (ranges, sheet && !writing.names_currency ? NULL : writing.amounts) {
        Json *op = add_op(&writing, "format_cells");
        json_add_string(ctx, op, "number_format", ranges->string);
        json_add_boolean(ctx, op, "hidden", true);
        json_add(op, "range", json_copy(ctx, ranges));
    }
    TRY(effect_require(ctx, answer->call->arguments, ""));
    return book ? save_edit(&edit, writing.sheet, added) : office_generate(&edit);
}
