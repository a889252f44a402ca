/* office_generate with for_each: one file from the template for each row of a table, all of them or none. */
#include "base/file.h"
#include "query/merge.h"
#include "tools/tool.h"
#include "workspace/batch.h"

enum { MOST_ROWS = 10000, MOST_LISTED = 50 };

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
    TRY(merge_path(&path, &scratch, json_string(call.arguments, "path", ""), values, taken->count + 1));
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
    TRY(tool_save_package(&call, change.edit.package, staged, tool_password_to_save(parent, true)));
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
    TRY(host.read_source(&table, host.self, json_get(call->arguments, "for_each"), SOURCE_RECORDS));
    const Json *rows = table.rows;
    if (json_count(rows) > MOST_ROWS)
        return FAIL(ctx, QUIRE_LIMIT_EXCEEDED, "Choose fewer with range.", "for_each takes at most %d rows", MOST_ROWS);
    TRY(batch_begin(&batch, ctx, call->workspace, call->name));
    json_add_array(ctx, call->result, "paths");
    const PackageKind *kind = package_kind_by_extension(path_extension(ctx, json_string(call->arguments, "path", "")));
    const Json *header = merge_find_header(rows);
    TRY(merge_apply_formats(ctx, header, json_get(json_get(call->arguments, "for_each"), "formats")));
    for (const Json *row = header ? header->next : NULL; row; row = row->next) {
        Json *values = merge_values(ctx, header, row, kind && kind->family == FAMILY_WORKBOOK);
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
