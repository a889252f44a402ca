/* Changes, history and findings, as office_diff, work_history and office_check give them. */
#include "base/file.h"
#include "preview/internal.h"
#include "workspace/history.h"

enum { MOST_CHANGES = 3000, MOST_VERSIONS = 200 };

/* Its own descriptor, so that the edition is free for other questions meanwhile. */
static int borrow(Input *out, const Question *question, ToolCall *call, const char *key) {
    Edition *edition;
    TRY(edition_take(&edition, question->ctx, question->preview, question->path,
                     json_string(question->arguments, key, "")));
    *out = (Input){.name = question->path, .file = fcntl(edition->input.file, F_DUPFD_CLOEXEC, 0)};
    edition_give_back(edition, question->preview, false);
    if (out->file < 0)
        return FAIL_IO(question->ctx, "cannot read %s", question->path);
    TRY(file_close_later(question->ctx, out->file));
    return tool_identify(out, call);
}

int answer_changes(Question *question) {
    Context *ctx = question->ctx;
    ToolCall call;
    Input before, after;
    Diff diff = {.ctx = ctx,
                 .changes = json_add_array(ctx, question->answer, "changes"),
                 .most = MOST_CHANGES,
                 .names_all_places = true};
    TRY(preview_tool_call(&call, ctx, question->preview));
    TRY(borrow(&before, question, &call, "before"));
    TRY(borrow(&after, question, &call, "sha256"));
    if (after.kind.family != FAMILY_PICTURE)
        TRY(diff_inputs(&diff, &call, &before, &after));
    json_add_count(ctx, question->answer, "total", diff.count);
    return 0;
}

int answer_history(Question *question) {
    static const char *const shown[] = {"version", "sha256", "time", "tool"};
    Context *ctx = question->ctx;
    const quire_composition *composition = question->preview->composition;
    Json *versions = NULL, *list = json_add_array(ctx, question->answer, "versions");
    if (tool_is_offered(composition, "office_diff", true))
        TRY(history_versions(&versions, ctx, &composition->workspace, question->path));
    for (size_t count = 0; json_first(versions) && count < MOST_VERSIONS; count++) {
        Json *version = history_newest(versions),
             *entry = version_is_a_file(version) ? json_add_object(ctx, list, NULL) : NULL;
        json_remove(versions, version);
        for (size_t index = 0; entry && index < COUNT(shown); index++)
            json_add(entry, shown[index], json_copy(ctx, json_get(version, shown[index])));
    }
    json_add_boolean(ctx, question->answer, "can_restore", tool_is_offered(composition, "work_history", false));
    return 0;
}

/* By the same door as an agent's call, so that it is logged, and refused where that would be. */
static int call_tool(Question *question, const char *tool, Json *arguments) {
    Context *ctx = question->ctx;
    char *printed;
    json_add_string(ctx, arguments, "path", text_format(ctx, "./%s", question->path));
    int status =
        quire_call(&printed, question->preview->composition, tool, json_print(ctx, arguments), &ctx->call->options);
    int parsed = json_parse(&question->answer, ctx, slice_of(printed), "the result");
    quire_free(printed);
    TRY(parsed);
    const Json *error = json_get(question->answer, "error");
    return status ? FAIL(ctx, status, json_string(error, "hint", ""), "%s", json_string(error, "message", "")) : 0;
}

/* What the file holds now becomes a version first, whoever wrote it. */
int answer_restore(Question *question) {
    Context *ctx = question->ctx;
    Json *arguments = json_new_object(ctx), *versions;
    const Json *version;
    int64_t number = json_integer(question->arguments, "version", 0);
    if (!question->preview->watched)
        return FAIL(ctx, QUIRE_REFUSED, "Call work_history.", "a chat's view only reads");
    TRY(history_versions(&versions, ctx, &question->preview->composition->workspace, question->path));
    TRY(history_find(&version, ctx, versions, number, question->path));
    if (!version_is_a_file(version))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Use quire undo.", "that version is not a file");
    json_add_integer(ctx, arguments, "restore", number);
    return call_tool(question, "work_history", arguments);
}

int answer_findings(Question *question) {
    const Watched *watched = question->preview->watched;
    TRY(call_tool(question, "office_check", json_new_object(question->ctx)));
    Json *findings = json_get(question->answer, "findings");
    /* These quote other workbooks, which may lie outside what was named. */
    for (Json *finding = watched && *watched->path ? json_first(findings) : NULL, *next; finding; finding = next) {
        next = finding->next;
        if (!text_in(json_string(finding, "code", ""), "stale_figure source_unread"))
            continue;
        json_set(finding, "message", json_new_string(question->ctx, "it may not match the workbook that it came from"));
        json_set(finding, "hint", json_new_string(question->ctx, "Watch the folder that holds both to see how."));
    }
    return 0;
}
