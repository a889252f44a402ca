#include "sandbox/mirror.h"
#include "tools/tool.h"

enum { USUAL_SECONDS = 30, MOST_SOFFICE_SECONDS = 60 };

static int plan_run(Run *run, ToolCall *call) {
    Context *ctx = call->ctx;
    const char *file = json_string(call->arguments, "file", "");
    double seconds = json_number(call->arguments, "timeout_s", USUAL_SECONDS);
    if (policy_is_soffice(file) && seconds > MOST_SOFFICE_SECONDS)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Lower timeout_s. office_convert allows longer.",
                    "soffice may run for at most %d s", MOST_SOFFICE_SECONDS);
    *run = (Run){.argv = json_strings(ctx, json_get(call->arguments, "args")),
                 .environment = json_get(call->arguments, "env"),
                 .input = slice_of(json_string(call->arguments, "stdin", "")),
                 .timeout_ms = (uint64_t)(seconds * 1000)};
    TRY(LIST_INSERT(ctx, &run->argv, 0, file));
    TRY(policy_apply(&run->argv, ctx, call->sandbox));
    return workspace_resolve(&run->directory, ctx, call->workspace, json_string(call->arguments, "cwd", ""));
}

int work_exec(ToolCall *call) {
    Context *ctx = call->ctx;
    Run run;
    Mirror mirror;
    TRY(plan_run(&run, call));
    TRY(mirror_open(&mirror, ctx, call->sandbox, call->workspace));
    int status = session_run(mirror.session, &run);
    if (!run.started || status == QUIRE_CANCELLED)
        return status;
    call->keeps_result = true;
    json_add_integer(ctx, call->result, "exit_code", run.exit_code);
    json_add_string(ctx, call->result, "stdout", run.output);
    json_add_string(ctx, call->result, "stderr", run.errors);
    json_add_boolean(ctx, call->result, "truncated", run.truncated);
    TRY(mirror_bring_back(&mirror, json_add_object(ctx, call->result, "files")));
    if (status || !run.exit_code)
        return status;
    const char *tail = output_tail(ctx, run.errors);
    return FAIL(ctx, QUIRE_COMMAND_FAILED, "Read stderr, mend the cause and run it again.", "%s",
                *tail ? tail : text_format(ctx, "%s exited with status %d", run.argv.items[0], run.exit_code));
}
