#include "base/file.h"
#include "base/process.h"
#include "sandbox/mirror.h"
#include "tools/tool.h"

#include <signal.h>

enum { USUAL_SECONDS = 30, MOST_SOFFICE_SECONDS = 60, LONGEST_CODE = 120 << 10, MOST_PATHS_LISTED = 100 };

/* One of: a program; a script of the workspace; inline code. The last two need a language, which is never guessed. */
static int plan_argv(TextList *argv, ToolCall *call) {
    Context *ctx = call->ctx;
    const char *file = json_string(call->arguments, "file", NULL),
               *script = json_string(call->arguments, "script", NULL),
               *code = json_string(call->arguments, "code", NULL),
               *language = json_string(call->arguments, "language", NULL);
    if (!!file + !!script + !!code != 1 || !file == !language)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Such as {\"file\":\"ls\",\"args\":[\"-l\"]}, {\"code\":\"print(1)\",\"language\":\"python\"} or "
                    "{\"script\":\"a.py\",\"language\":\"python\"}.",
                    "give either file, or script or code with its language");
    bool is_shell = text_equal(language, "shell");
    if (is_shell && !json_boolean(call->sandbox->policy, "allow_shell", false))
        return FAIL(ctx, QUIRE_REFUSED, "Use Python. The host can set allow_shell under [policy].",
                    "shell scripts are not allowed");
    if (code && strlen(code) > LONGEST_CODE)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Write it to a file with work_files, and give that as script.",
                    "code is longer than %d bytes", LONGEST_CODE);
    ADD_WORDS(argv, ctx, file ? file : is_shell ? "bash" : "python3");
    if (code)
        ADD_WORDS(argv, ctx, "-c", code, is_shell ? "bash" : NULL);
    if (script) {
        int opened;
        const char *directory;
        TRY(workspace_read(&opened, ctx, call->workspace, script));
        TRY(workspace_resolve(&script, ctx, call->workspace, script));
        TRY(workspace_resolve(&directory, ctx, call->workspace, json_string(call->arguments, "cwd", "")));
        ADD_WORDS(argv, ctx, text_format(ctx, "%s/%s", *directory ? "/workspace" : ".", script));
        json_add_string(ctx, json_get(call->arguments, "inputs"), NULL, script);
    }
    EACH_JSON (word, json_get(call->arguments, "args"))
        ADD_WORDS(argv, ctx, word->valuestring);
    return context_check(ctx);
}

static int plan_run(Run *run, ToolCall *call) {
    Context *ctx = call->ctx;
    double seconds =
        json_number(call->arguments, "timeout_s", json_number(call->sandbox->options, "timeout_s", USUAL_SECONDS));
    *run = (Run){.environment = json_get(call->arguments, "env"),
                 .input = slice_of(json_string(call->arguments, "stdin", ""))};
    TRY(plan_argv(&run->argv, call));
    TRY(policy_apply(&run->argv, ctx, call->sandbox, false));
    double most = policy_is_soffice(run->argv.items[0]) ? MOST_SOFFICE_SECONDS : seconds;
    run->timeout_ms = (uint64_t)(MIN(seconds, most) * 1000);
    if (json_number(call->arguments, "timeout_s", 0) > most)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Lower timeout_s. office_convert allows longer.",
                    "soffice may run for at most %d s", MOST_SOFFICE_SECONDS);
    return workspace_resolve(&run->directory, ctx, call->workspace, json_string(call->arguments, "cwd", ""));
}

static bool any_matches(const Listing *listing, const char *glob) {
    EACH (file, listing)
        if (glob_matches(glob, file->path, false))
            return true;
    return false;
}

static int open_mirror(Mirror *mirror, TextList *inputs, ToolCall *call, const Run *run) {
    Context *ctx = call->ctx;
    TRY(tool_paths(inputs, call, "inputs"));
    *mirror = (Mirror){.inputs = json_get(call->arguments, "inputs") ? inputs : NULL,
                       .discard = json_strings(ctx, json_get(call->arguments, "discard")),
                       .inspect = warn_of_damage};
    if (!mirror->inputs && workspace_is_too_wide(ctx, call->workspace))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name the files that the program needs in inputs; [] for none.",
                    "the workspace is / or the home folder, which is not copied whole into a sandbox");
    TRY(mirror_open(mirror, ctx, call->sandbox, call->workspace));
    EACH (input, inputs)
        if (!any_matches(&mirror->listing, *input))
            return FAIL(ctx, QUIRE_NOT_FOUND, "work_files lists what there is.",
                        "nothing in the workspace matches the input %s", *input);
    if (*run->directory && !any_matches(&mirror->listing, run->directory))
        return FAIL(ctx, QUIRE_NOT_FOUND, "Name a folder of the workspace, and one that inputs covers.",
                    "the sandbox has no folder %s", run->directory);
    const Mirrored *directory = map_get(&mirror->mirrored, run->directory);
    return directory && !S_ISDIR(directory->host->mode)
               ? FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name a folder.", "cwd %s is a file", run->directory)
               : 0;
}

static int bring_back(Mirror *mirror, ToolCall *call, const TextList *outputs) {
    static const char *const kinds[] = {"created", "modified", "deleted"};
    Context *ctx = call->ctx;
    Json *files = json_add_object(ctx, call->result, "files");
    TRY(mirror_bring_back(mirror, files));
    for (size_t index = 0; index < COUNT(kinds); index++)
        json_cut_list(ctx, files, kinds[index], MOST_PATHS_LISTED);
    EACH (output, outputs) {
        Listing found;
        if (!workspace_list(&found, ctx, call->workspace, &(TextList){output, 1, 1}, 0))
            context_warn(ctx, "output_missing", "The program did not leave %s.", *output);
    }
    return 0;
}

int work_exec(ToolCall *call) {
    Context *ctx = call->ctx;
    Run run;
    Mirror mirror;
    TextList inputs, outputs;
    TRY(tool_choose_sandbox(call));
    TRY(plan_run(&run, call));
    TRY(tool_paths(&outputs, call, "outputs"));
    TRY(open_mirror(&mirror, &inputs, call, &run));
    int status = session_run(mirror.session, &run);
    status = status ? status : run_diagnose(ctx, &run);
    if (!run.started || status == QUIRE_CANCELLED || status == QUIRE_REFUSED)
        return status;
    quire_error ending = ctx->call->error;
    call->keeps_result = true;
    json_add_integer(ctx, call->result, "exit_code", run.exit_code);
    json_add_string(ctx, call->result, "stdout", run.output);
    json_add_string(ctx, call->result, "stderr", run.errors);
    json_add_boolean(ctx, call->result, "truncated", run.truncated);
    if (!status && run.exit_code == 128 + SIGKILL)
        return FAIL(ctx, QUIRE_COMMAND_FAILED, "Run it again. The machine may be short of memory.",
                    "%s was killed, so its files may be half written, and none was brought back", run.argv.items[0]);
    TRY(bring_back(&mirror, call, &outputs));
    ctx->call->error = ending;
    if (status || !run.exit_code)
        return status;
    const char *tail = output_tail(ctx, run.errors), *hint = "Read stderr, mend the cause and run it again.";
    if (mirror.withheld.count)
        hint = text_format(ctx, "%s Secrets are in the sandbox only if inputs names them: %s.", hint,
                           text_join(ctx, &mirror.withheld, 3));
    return FAIL(ctx, QUIRE_COMMAND_FAILED, hint, "%s",
                *tail ? tail : text_format(ctx, "%s exited with status %d", run.argv.items[0], run.exit_code));
}
