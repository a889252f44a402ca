#include "base/file.h"
#include "tools/tool.h"
#include "xlsx/graph/dependencies.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/recalc/recalc.h"
#include "xlsx/what_if/watch.h"

enum { MOST_SCENARIOS_BESIDE_REPORT = 10 };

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
    json_cut_list(ctx, call->result, "scenarios", MOST_SCENARIOS_BESIDE_REPORT);
    json_add_string(ctx, call->result, "report", write->path);
    TRY(context_check(ctx));
    return file_write_all(write->file, buffer_slice(&text)) ? 0 : FAIL_IO(ctx, "cannot write %s", write->path);
}

static int prepare_scenarios(ToolCall *call) {
    if (!json_first(json_get(call->arguments, "watch")))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Name the outputs, as in \"watch\":[\"Plan!B6\"].",
                    "scenarios need watch");
    if (json_get(call->arguments, "out") || text_equal(json_string(call->arguments, "engine", NULL), "libreoffice"))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT,
                    "Leave out and engine out. office_edit saves a scenario that is to stay.",
                    "scenarios write no workbook, and are calculated by quire");
    json_set(call->arguments, "engine", json_new_string(call->ctx, "quire"));
    json_set(call->arguments, "dry_run", json_new_boolean(call->ctx, true));
    return 0;
}

/* Of the workbook as it is, only what casts doubt on them is kept. */
static int run_scenarios(Change *change, const Json *scenarios) {
    Json *result = change->call->result;
    for (Json *member = json_first(result), *next; member; member = next) {
        next = member->next;
        if (!text_in(member->string, "ok watched may_differ may_differ_total"))
            json_remove(result, member);
    }
    return xlsx_run_scenarios(&change->edit, scenarios);
}

int office_recalc(ToolCall *call) {
    const char *report = json_string(call->arguments, "report", NULL);
    Change change;
    Write *write = NULL;
    const Json *scenarios = json_get(call->arguments, "scenarios");
    if (scenarios)
        TRY(prepare_scenarios(call));
    TRY(change_begin(&change, call));
    if (!text_equal(change.format->name, "xlsx"))
        return FAIL(call->ctx, QUIRE_UNSUPPORTED_FORMAT, "Name a workbook.", "%s is a %s file, which has no formulas",
                    json_string(call->arguments, "path", ""), change.format->name);
    if (report)
        TRY(begin_report(&write, call, &change, report));
    Workbook *book = change.edit.model;
    TRY(workbook_calculate(book, &(Recalculation){change.edit.calculator, call->result, .is_whole = true,
                                                  .lists_all = report != NULL, .original = -1}));
    TRY(xlsx_report_watched(&change.edit));
    if (scenarios) {
        TRY(run_scenarios(&change, scenarios));
    } else {
        workbook_warn_of_stale_pivots(book);
        TRY(workbook_refresh_caches(book));
        TRY(workbook_save(book));
    }
    if (write)
        TRY(write_report(call, write));
    if (!scenarios)
        TRY(change_save(&change));
    return write ? write_commit(write) : 0;
}
