/* office_generate with for_each: one file from the template for each row of a table, all of them or none. */
#include "base/file.h"
#include "base/suggest.h"
#include "tools/tool.h"
#include "workspace/batch.h"
#include "xlsx/xlsx.h"

enum { MOST_ROWS = 10000, MOST_LISTED = 50 };

/* The header is the first row that has as many cells as any near it. */
static const Json *find_header(const Json *rows) {
    const Json *header = NULL;
    size_t widest = 0, seen = 0;
    for (const Json *row = json_first(rows); row && seen++ < 20; row = row->next) {
        size_t filled = 0;
        EACH_JSON (cell, row)
            filled += *json_string(cell, "text", "") != 0;
        header = filled > widest + widest / 2 ? row : header;
        widest = header == row ? filled : widest;
    }
    return header;
}

/* Rewrites the text of the cells below the header, in the columns that have a format. */
static int apply_formats(Context *ctx, const Json *header, const Json *formats) {
    TextList names = {0};
    EACH_JSON (name, header)
        TRY(LIST_ADD(ctx, &names, json_string(name, "text", "")));
    EACH_JSON (format, formats) {
        size_t column = 0;
        while (column < names.count && !text_equal(names.items[column], format->string))
            column++;
        if (column == names.count)
            return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, format->string, "columns", &names),
                        "formats has \"%s\", which is no column", text_brief(ctx, format->string, 80));
        if (!cJSON_IsString(format))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give a code such as \"#,##0.00\" or \"d mmmm yyyy\".",
                        "the format of \"%s\" is not text", names.items[column]);
        TRY(xlsx_format_column(ctx, header->next, column, format->valuestring));
    }
    return 0;
}

/* In a workbook, a number or a date stays one, so that the template's formulas can use it. */
static Json *value_of(Context *ctx, const Json *cell, bool is_typed) {
    Json *value = is_typed && json_get(cell, "type") ? json_copy(ctx, cell) : NULL;
    if (!value)
        return json_new_string(ctx, json_string(cell, "text", ""));
    json_remove(value, json_get(value, "format"));
    return value;
}

/* NULL for an empty row. */
static Json *values_of(Context *ctx, const Json *header, const Json *row, bool is_typed) {
    Json *values = json_new_object(ctx);
    bool is_empty = true;
    for (const Json *name = json_first(header), *cell = json_first(row); name && cell;
         name = name->next, cell = cell->next) {
        is_empty &= !*json_string(cell, "text", "");
        if (*json_string(name, "text", ""))
            json_set(values, json_string(name, "text", ""), value_of(ctx, cell, is_typed));
    }
    return is_empty ? NULL : values;
}

/* A value is only ever part of one name: it cannot add a folder. */
static int fill_path(const char **out, Context *ctx, const char *pattern, const Json *values, size_t number) {
    BUFFER(path, ctx);
    for (const char *start, *end; (start = strstr(pattern, "{{")) && (end = strstr(start, "}}")); pattern = end + 2) {
        const char *name = slice_copy(ctx, slice_trim(slice_between(start + 2, end)));
        const char *value = json_string(values, name, text_equal(name, "#") ? text_format(ctx, "%zu", number) : NULL);
        value = json_string(json_get(values, name), "text", value);
        TextList names = json_keys(ctx, values);
        if (!value)
            return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, name, "columns", &names),
                        "path has {{%s}}, which is no column", name);
        buffer_append(&path, slice_between(pattern, start));
        for (const char *at = value; *at; at++)
            buffer_put(&path, strchr("/\\:*?\"<>|\n\r\t", *at) || (*at == '.' && at == value) ? '_' : *at);
    }
    buffer_add(&path, pattern);
    *out = buffer_keep(&path, ctx);
    return 0;
}

static int make_one(Batch *batch, Map *taken, ToolCall *parent, Json *values) {
    SCRATCH(scratch, parent->ctx);
    ToolCall call = *parent;
    const char *path;
    Write *target;
    Change change = {.source = -1};
    AUTO_CLOSE int staged = -1;
    call.ctx = &scratch;
    call.result = json_new_object(&scratch);
    call.arguments = json_copy(&scratch, parent->arguments);
    Json *fill = json_add_object(&scratch, json_array_at(&scratch, call.arguments, "ops"), NULL);
    json_add_string(&scratch, fill, "op", "fill");
    json_add_boolean(&scratch, fill, "report_unused", false);
    json_add(fill, "values", json_copy(&scratch, values));
    TRY(fill_path(&path, &scratch, json_string(call.arguments, "path", ""), values, taken->count + 1));
    TRY(write_begin(&target, &scratch, call.workspace, path, call.name,
                    json_boolean(call.arguments, "overwrite", false)));
    path = text_copy(parent->ctx, target->path);
    if (map_get(taken, path))
        return FAIL(&scratch, QUIRE_INVALID_ARGUMENT,
                    "Put a column that differs in each row in path, or {{#}} for the row's number.",
                    "two rows would both be %s", path);
    TRY(map_put(parent->ctx, taken, path, path));
    TRY(generate_package(&change, &call));
    TRY(batch_stage(&staged, batch));
    TRY(package_save(change.edit.package, staged));
    batch_write(batch, path, target->stamp, 0);
    json_add_string(parent->ctx, json_get(parent->result, "paths"), NULL, path);
    return 0;
}

int generate_for_each(ToolCall *call) {
    Context *ctx = call->ctx;
    Host host = tool_host(call);
    SourceTable table;
    Batch *batch;
    Map taken = {0};
    if (!json_get(call->arguments, "template") && !json_get(call->arguments, "markdown"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give a template, or markdown, with {{Column}} where each value goes.",
                    "for_each has nothing to fill");
    /* A template names the columns that it shows, so hidden ones serve too. */
    Json *from = json_copy(ctx, json_get(call->arguments, "for_each"));
    json_add_flag(ctx, from, "hidden", true);
    TRY(host.read_source(&table, host.self, from, SOURCE_CELLS));
    const Json *rows = table.rows;
    if (json_count(rows) > MOST_ROWS)
        return FAIL(ctx, QUIRE_LIMIT_EXCEEDED, "Choose fewer with range.", "for_each takes at most %d rows", MOST_ROWS);
    TRY(batch_begin(&batch, ctx, call->workspace, call->name));
    json_add_array(ctx, call->result, "paths");
    const PackageKind *kind = package_kind_by_extension(path_extension(ctx, json_string(call->arguments, "path", "")));
    const Json *header = find_header(rows);
    TRY(apply_formats(ctx, header, json_get(json_get(call->arguments, "for_each"), "formats")));
    for (const Json *row = header ? header->next : NULL; row; row = row->next) {
        Json *values = values_of(ctx, header, row, kind && kind->family == FAMILY_WORKBOOK);
        int status = values ? make_one(batch, &taken, call, values) : 0;
        if (status) {
            context_locate_error(ctx, "record %zu", taken.count);
            return status;
        }
    }
    json_add_count(ctx, call->result, "files", taken.count);
    json_cut_list(ctx, call->result, "paths", MOST_LISTED);
    return taken.count ? batch_commit(batch, NULL)
                       : FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                              "The first row names the columns, and each row below it makes a file.",
                              "for_each has no rows below its header");
}
