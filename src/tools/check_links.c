/* office_check's findings about figures that came from a workbook. */
#include "base/file.h"
#include "drawing/link.h"
#include "tools/tool.h"

static const char *value_text(Context *ctx, const Json *value) {
    if (cJSON_IsNull(value))
        return "nothing";
    return text_brief(ctx, cJSON_IsString(value) ? value->valuestring : json_print(ctx, value), 60);
}

static void report(Check *check, const Json *entry) {
    Context *ctx = check->ctx;
    const Json *figure = json_first(json_get(entry, "figures"));
    const char *where = json_string(entry, "where", ""), *source = json_string(entry, "source", "");
    size_t count = json_count(json_get(entry, "figures")) + (size_t)json_integer(entry, "more", 0);
    if (json_get(entry, "problem"))
        check_report(
            check, SEVERITY_WARNING, "source_unread", where,
            json_string(entry, "remedy",
                        "refresh_data with sources points it at another workbook, and scrub removes the link."),
            "it could not be compared with its source: %s", json_string(entry, "problem", ""));
    else if (figure)
        check_report(check, SEVERITY_WARNING, "stale_figure", where, "refresh_data updates it.",
                     "%s shows %s, but %s has %s%s", json_string(figure, "name", "a heading"),
                     value_text(ctx, json_get(figure, "old")), source, value_text(ctx, json_get(figure, "new")),
                     count > 1 ? text_format(ctx, "; %zu more differ", count - 1) : "");
    else
        check_report(check, SEVERITY_WARNING, "stale_figure", where, "refresh_data updates it.",
                     "its rows or columns are not those of %s, or not in that order", source);
}

int check_data_links(Check *check, ToolCall *call, Family family) {
    Context *ctx = call->ctx;
    const Format *format = format_of_family(family);
    Host host = tool_host(call);
    const char *path;
    bool has_links = false;
    Json *ops;
    if (family != FAMILY_WORKBOOK)
        TRY(data_links_exist(&has_links, check->package));
    if (!has_links)
        return 0;
    check_report(check, SEVERITY_NOTE, "data_link", "the file", "scrub removes it, if the file is to be sent.",
                 "it keeps the path of each workbook that its figures came from");
    TRY(workspace_resolve(&path, ctx, call->workspace, json_string(call->arguments, "path", "")));
    TRY(json_parse(&ops, ctx, slice_of("{\"ops\":[{\"op\":\"refresh_data\",\"check\":true}]}"),
                   "an operation of quire's"));
    Edit edit = {.ctx = ctx,
                 .package = check->package,
                 .arguments = ops,
                 .host = &host,
                 .result = json_new_object(ctx),
                 .folder = path_folder(ctx, path)};
    int status = format->open(&edit);
    if (!status)
        status = edit_run_operations(&edit, format, json_get(ops, "ops"));
    if (status)
        check_report(check, SEVERITY_WARNING, "source_unread", "the file", "scrub removes them.",
                     "its links to workbooks cannot be read: %s", ctx->call->error.message);
    EACH_JSON (entry, json_get(json_first(json_get(edit.result, "changes")), "changed"))
        report(check, entry);
    return context_check(ctx);
}
