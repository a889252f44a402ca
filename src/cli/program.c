/* The config file, and the composition that is made from it. */
#include "cli/program.h"

#include "base/file.h"
#include "base/settings.h"
#include "cli/named.h"
#include "cli/toml.h"
#include "tools/activity.h"

#include <stdio.h>
#include <stdlib.h>

int program_report(const Program *program, int exit_status) {
    const quire_error *error = &program->ctx->call->error;
    fprintf(stderr, "quire: %s\n%s%s", text_for_terminal(program->ctx, error->message),
            text_for_terminal(program->ctx, error->hint), *error->hint ? "\n" : "");
    return exit_status;
}

/* The message of a schema's error names the key, in quotes or as its first word. */
static void locate_key(Context *ctx, const char *path, Slice text) {
    const char *message = ctx->call->error.message;
    const char *key = text_starts(message, "unknown argument \"") ? strchr(message, '"') + 1 : message;
    unsigned line = toml_line_of(text.data, text.size, slice_copy(ctx, (Slice){key, strcspn(key, "\" ")}));
    context_locate_error(ctx, "%s%s", path, line ? text_format(ctx, ", line %u", line) : "");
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
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Correct the TOML there.", "%s, %s", program->config, problem);
    int status = settings_parse(&program->settings, ctx, json);
    free(json);
    EACH_JSON (variable, status ? NULL : json_get(program->settings, "environment"))
        if (is_token_name(variable->string))
            status = FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Remove it: connectors' tokens stay on the host.",
                          "environment.%s may not enter the sandbox", variable->string);
    if (status)
        locate_key(ctx, program->config, buffer_slice(&text));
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
    if (!text_equal(backend, "none")) {
        TRY(quire_sandbox_new(&program->sandbox, backend, options.settings, program->state, &ctx->call->error));
        options.sandbox = &program->sandbox;
    }
    return quire_composition_new(&program->composition, &options, &ctx->call->error);
}

const char *program_state(const Program *program) {
    return program->state ? program->state : path_of_user_folder(program->ctx, "XDG_STATE_HOME", ".local/state");
}
