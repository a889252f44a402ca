/* Running the engine's programs: in a worker where one can, and else in a session of their own. */
#include "base/file.h"
#include "base/process.h"
#include "base/resource.h"
#include "engine/worker.h"

#include <signal.h>

enum { SHELL_FOUND_NO_PROGRAM = 127 };

int engine_fail_timeout(Context *ctx, const char *name) {
    return FAIL(ctx, QUIRE_TIMEOUT, "Split the file, or the host can raise engine_seconds under [limits].",
                "%s was stopped after %" PRIu64 " s", name, ctx->call->limits->engine_seconds);
}

static int run_with_input(Run *run, Session *session, const char *name, const char *const *argv, Slice input) {
    Context *ctx = session->ctx;
    *run = (Run){.is_own = true, .input = input, .timeout_ms = ctx->call->limits->engine_seconds * 1000};
    words_add(&run->argv, ctx, argv);
    TRY(context_check(ctx));
    int status = session_run(session, run);
    if (status == QUIRE_TIMEOUT && !context_check(ctx))
        return engine_fail_timeout(ctx, name);
    if (!status && run->exit_code == 128 + SIGKILL)
        return FAIL(ctx, QUIRE_ENGINE_FAILED, "Call again. The machine may be short of memory.",
                    "%s was killed before it had finished", name);
    return status == QUIRE_NOT_FOUND || (!status && run->exit_code == SHELL_FOUND_NO_PROGRAM)
               ? FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, "Use a sandbox that has LibreOffice and poppler.",
                      "the sandbox has no %s", name)
               : status;
}

int engine_run(Run *run, Session *session, const char *name, const char *const *argv) {
    return run_with_input(run, session, name, argv, (Slice){0});
}

int engine_run_script(Script *script, Context *ctx, const Engine *engine, int input) {
    const char *first = NULL;
    TRY(session_open(&script->session, ctx, engine->sandbox, NULL));
    TRY(session_put(script->session, "input", input));
    for (Slice rest = slice_of(script->files), each; slice_split(&each, &rest, ' ');) {
        const char *given = slice_copy(ctx, each), *name = text_after_last(given, '/'),
                   *path = strchr(given, '/') ? given : text_format(ctx, "%s/%s", script->folder, name);
        int file;
        first = text_or(first, name);
        TRY(file_temporary_with(&file, ctx, resource_get(path)));
        TRY(session_put(script->session, name, file));
    }
    return run_with_input(&script->run, script->session, "python3",
                          (const char *[]){"python3", "-B", first, script->argument, NULL}, script->input);
}

int engine_check_script(const Script *script, const char *name) {
    Context *ctx = script->session->ctx;
    const char *errors = script->run.errors;
    if (!script->run.exit_code)
        return 0;
    if (strstr(errors, "ModuleNotFoundError") || strstr(errors, "directory: 'mutool'"))
        return FAIL(ctx, QUIRE_SANDBOX_UNAVAILABLE, "Run quire setup again, or build the image anew.",
                    "the sandbox lacks a package that %s needs: %s", name,
                    text_after_last(slice_copy(ctx, slice_trim(slice_of(errors))), '\n'));
    return FAIL(ctx, QUIRE_ENGINE_FAILED, "The file may be damaged. Ask for another copy.",
                "the sandbox failed on %s: %s", name, output_tail(ctx, errors));
}

static int prefixed(TextList *out, Context *ctx, const char *const *prefix, const char *const *argv) {
    *out = (TextList){0};
    words_add(out, ctx, prefix);
    words_add(out, ctx, argv);
    TRY(LIST_ADD(ctx, out, NULL));
    return context_check(ctx);
}

int engine_filter(int *out, Run *run, Context *ctx, const Engine *engine, int input, const char *const *argv) {
    SCRATCH(scratch, ctx);
    TextList words;
    Session *session;
    *run = (Run){.errors = ""};
    TRY(prefixed(&words, &scratch, (const char *[]){"run", NULL}, argv));
    int status = worker_do(out, ctx, engine, argv[0], input, words.items);
    if (status != STOP)
        return status;
    TRY(prefixed(&words, &scratch, (const char *[]){"sh", "-c", "exec \"$@\" >output", "sh", NULL}, argv));
    TRY(session_open(&session, &scratch, engine->sandbox, NULL));
    TRY(session_put(session, "input", input));
    TRY(engine_run(run, session, argv[0], words.items));
    *run = (Run){.exit_code = run->exit_code, .errors = text_copy(ctx, run->errors)};
    return session_get(out, ctx, session, "output");
}
