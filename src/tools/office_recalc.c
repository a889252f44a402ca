#include "base/file.h"
#include "tools/tool.h"
#include "xlsx/audit.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/recalc/recalc.h"

static int begin_report(Write **out, ToolCall *call, const Change *change, const char *path) {
    Context *ctx = call->ctx;
    const char *report, *source;
    TRY(workspace_resolve(&report, ctx, call->workspace, path));
    TRY(workspace_resolve(&source, ctx, call->workspace, json_string(call->arguments, "path", "")));
    if (text_equal(report, source) || text_equal(report, change->edit.calculator->file_name))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name a JSON file, such as tmp/report.json.",
                    "report is the workbook itself");
    return write_begin(out, ctx, call->workspace, path, call->name,
                       json_boolean(call->arguments, "overwrite", false) ||
                           workspace_is_scratch(ctx, call->workspace, path));
}

static int write_report(ToolCall *call, Write *write) {
    Context *ctx = call->ctx;
    BUFFER(text, ctx);
    Json *whole = json_copy(ctx, call->result);
    json_array_at(ctx, whole, "values");
    json_array_at(ctx, whole, "may_differ");
    json_array_at(ctx, whole, "circular");
    json_write(&text, whole);
    buffer_put(&text, '\n');
    recalculation_cut_lists(ctx, call->result);
    json_add_string(ctx, call->result, "report", write->path);
    TRY(context_check(ctx));
    return file_write_all(write->file, buffer_slice(&text)) ? 0 : FAIL_IO(ctx, "cannot write %s", write->path);
}

int office_recalc(ToolCall *call) {
    const char *report = json_string(call->arguments, "report", NULL);
    Change change;
    Write *write = NULL;
    TRY(change_begin(&change, call));
    if (!text_equal(change.format->name, "xlsx"))
        return FAIL(call->ctx, QUIRE_UNSUPPORTED_FORMAT, "Name a workbook.", "%s is a %s file, which has no formulas",
                    json_string(call->arguments, "path", ""), change.format->name);
    if (report)
        TRY(begin_report(&write, call, &change, report));
    Workbook *book = change.edit.model;
    TRY(workbook_calculate(book, &(Recalculation){change.edit.calculator, call->result, .is_whole = true,
                                                  .lists_all = report != NULL, .original = -1}));
    workbook_warn_of_stale_pivots(book);
    TRY(workbook_refresh_caches(book));
    TRY(workbook_save(book));
    if (write)
        TRY(write_report(call, write));
    TRY(change_save(&change));
    return write ? write_commit(write) : 0;
}
