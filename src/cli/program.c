/* The config file, and the composition that is made from it. */
#include "cli/program.h"

#include "base/file.h"
#include "base/settings.h"
#include "cli/named.h"
#include "cli/toml.h"
#include "tools/activity.h"
#include "tools/tool.h"
#include "workspace/sources.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>

int program_report(const Program *program, int exit_status) {
    const quire_error *error = &program->ctx->call->error;
    fprintf(stderr, "quire: %s\n%s%s", text_for_terminal(program->ctx, error->message),
            text_for_terminal(program->ctx, error->hint), *error->hint ? "\n" : "");
    return exit_status;
}

/* A schema's errors speak of a call and its arguments. */
static void reword(char *text, const char *from, const char *shorter) {
    char *at = strstr(text, from);
    if (!at)
        return;
    const char *rest = at + strlen(from);
    memmove(mempcpy(at, shorter, strlen(shorter)), rest, strlen(rest) + 1);
}

static const char *syntax_hint(const char *problem) {
    static const char *const hints[][2] = {
        {"value type", "Put text in straight quotes, as in backend = \"podman\"."},
        {"escape sequence", "Put text that has a backslash in single quotes."},
        {"inline table", "Keep each {key = value, …} on one line, with no comma at its end."},
        {"utf-8", "Save the file as UTF-8."},
        {"expected '='", "The file is TOML: write key = value, under a [table]."}};
    for (size_t index = 0; index < COUNT(hints); index++)
        if (strstr(problem, hints[index][0]))
            return hints[index][1];
    return "Correct the TOML there.";
}

/* The message of an error in the settings names the key, in quotes or as its first word. A key that is missing is
 * placed at its table. */
static void locate_key(const Program *program) {
    Context *ctx = program->ctx;
    const char *message = ctx->call->error.message;
    const char *start = text_starts(message, "unknown argument \"") ? strchr(message, '"') + 1 : message;
    char *key = (char *)slice_copy(ctx, (Slice){start, strcspn(start, "\" ")});
    unsigned line;
    while (!(line = toml_line_of(program->config_text.data, program->config_text.size, key)) && strrchr(key, '.'))
        *strrchr(key, '.') = 0;
    reword(ctx->call->error.message, "unknown argument", "unknown key");
    reword(ctx->call->error.hint, "The arguments are", "The keys are");
    reword(ctx->call->error.hint, " it and call again", " it");
    context_locate_error(ctx, "%s%s", program->config, line ? text_format(ctx, ", line %u", line) : "");
}

/* A config in the current folder is never picked up by itself: a sandboxed program could have written it. */
int program_load_config(Program *program) {
    Context *ctx = program->ctx;
    const char *usual = text_format(ctx, "%s/config.toml", path_of_user_folder(ctx, "XDG_CONFIG_HOME", ".config"));
    if (program->settings)
        return 0;
    NEED(program->settings = json_new_object(ctx));
    if (!program->config)
        program->config = !text_is_empty(getenv("QUIRE_CONFIG")) ? getenv("QUIRE_CONFIG")
                          : access(usual, F_OK)                  ? NULL
                                                                 : usual;
    if (!program->config)
        return 0;
    BUFFER(text, ctx);
    char problem[512] = "";
    if (!file_read_path(&text, AT_FDCWD, program->config))
        return FAIL_IO(ctx, "cannot read the config %s", program->config);
    char *json = toml_to_json(buffer_text(&text), text.size, problem, sizeof problem);
    if (!json)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, syntax_hint(problem), "%s, %s", program->config, problem);
    int status = settings_parse(&program->settings, ctx, json);
    free(json);
    program->config_text = slice_keep(ctx, buffer_slice(&text));
    if (status)
        locate_key(program);
    else
        settings_anchor(ctx, program->settings, path_folder(ctx, workspace_absolute(ctx, program->config)));
    return status;
}

static void release(void *object) {
    const Program *program = object;
    quire_composition_free(program->composition);
    if (program->sandbox.release)
        program->sandbox.release(program->sandbox.self);
}

int program_compose(Program *program) {
    Context *ctx = program->ctx;
    TRY(program_load_config(program));
    Named named;
    if (program->workspace) {
        if (program->root)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.", "both --root and --workspace are given");
        TRY(named_find(&named, program, program->workspace, true));
        program->root = named.files;
    }
    TRY(context_defer(ctx, release, program));
    const char *backend =
        text_or(program->backend, json_string(json_get(program->settings, "sandbox"), "backend", "bwrap"));
    quire_options options = {.version = QUIRE_OPTIONS_VERSION,
                             .root = program->root,
                             .state = program->state,
                             .keep_engine = program->keep_engine,
                             .settings = json_first(program->settings) ? json_print(ctx, program->settings) : NULL,
                             .private_paths = (const char *[]){program->config, NULL}};
    options.sandbox = text_equal(backend, "none") ? NULL : &program->sandbox;
    quire_error *error = &ctx->call->error;
    int status =
        options.sandbox ? quire_sandbox_new(&program->sandbox, backend, options.settings, program->state, error) : 0;
    bool is_unknown = status && text_starts(error->message, "there is no sandbox backend");
    if (is_unknown && !program->backend)
        context_locate_error(ctx, "sandbox.backend is wrong");
    else if (is_unknown && json_get(json_get(json_get(program->settings, "sandbox"), "sandboxes"), backend))
        (void)snprintf(error->hint, sizeof error->hint,
                       "That is a named sandbox: write quire exec --sandbox %s PROGRAM.", backend);
    status = status ? status : quire_composition_new(&program->composition, &options, error);
    if (status && program->config && text_starts(error->message, "sandbox."))
        locate_key(program);
    return status;
}

const char *program_state(const Program *program) {
    return program->state ? program->state : path_of_user_folder(program->ctx, "XDG_STATE_HOME", ".local/state");
}

int program_note_sources(Program *program, const TextList *paths, bool has_read_input) {
    Workspace *shared = &program->composition->workspace;
    const Workspace *noting;
    TRY(workspace_for_call(&noting, program->ctx, shared));
    EACH (path, paths)
        TRY(sources_note_absolute(noting, *path));
    if (has_read_input)
        TRY(sources_note_open(noting, STDIN_FILENO));
    shared->sources = noting->sources;
    return 0;
}

/* The signals are blocked before any thread starts, so that none takes them. */
int program_await_ending(void) {
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
    signal(SIGPIPE, SIG_IGN);
    return signalfd(-1, &endings, SFD_CLOEXEC);
}
