/* The lines that put quire serve in a client's config. */
#include "base/file.h"
#include "base/process.h"
#include "cli/program.h"
#include "workspace/workspace.h"

#include <stdio.h>
#include <stdlib.h>

/* For clients that give up on a call after 60 s. It is the most that Roo Code takes: quire's own limits end a call. */
enum { PATIENCE_SECONDS = 3600 };

TextList program_serve_words(const Program *program) {
    Context *ctx = program->ctx;
    TextList words = {0};
    ADD_WORDS(&words, ctx, program_path(ctx), program->workspace ? "--workspace" : "--root",
              program->workspace ? program->workspace : workspace_absolute(ctx, text_or(program->root, ".")));
    if (program->state || program->workspace)
        ADD_WORDS(&words, ctx, "--state", workspace_absolute(ctx, program_state(program)));
    if (program->config)
        ADD_WORDS(&words, ctx, "--config", workspace_absolute(ctx, program->config));
    if (program->backend)
        ADD_WORDS(&words, ctx, "--sandbox", program->backend);
    ADD_WORDS(&words, ctx, "serve");
    return words;
}

/* Clients start a server with few variables. These say where its sandbox, state and config are, and hold no secret. */
static Json *server_environment(Context *ctx) {
    static const char *const names[] = {"QUIRE_SANDBOX_ROOT",
                                        "QUIRE_CONFIG",
                                        "XDG_CACHE_HOME",
                                        "XDG_CONFIG_HOME",
                                        "XDG_DATA_HOME",
                                        "XDG_STATE_HOME",
                                        "XDG_RUNTIME_DIR",
                                        "TMPDIR",
                                        "DOCKER_HOST",
                                        "DOCKER_CONTEXT",
                                        "DOCKER_CONFIG",
                                        "DOCKER_CERT_PATH",
                                        "DOCKER_TLS_VERIFY",
                                        "CONTAINER_HOST",
                                        "CONTAINER_CONNECTION",
                                        "CONTAINERS_CONF",
                                        "CONTAINERS_STORAGE_CONF",
                                        "KUBECONFIG"};
    Json *environment = json_new_object(ctx);
    for (size_t index = 0; index < COUNT(names); index++) {
        const char *value = getenv(names[index]);
        bool is_own_path = text_starts(names[index], "QUIRE_"); /* The client starts it in another folder. */
        if (!text_is_empty(value))
            json_add_string(ctx, environment, names[index], is_own_path ? workspace_absolute(ctx, value) : value);
    }
    return environment;
}

static Json *server_entry(Context *ctx, const TextList *words) {
    Json *entry = json_new_object(ctx);
    EACH (word, words) {
        if (word == words->items)
            json_add_string(ctx, entry, "command", *word);
        else
            json_add_string(ctx, json_array_at(ctx, entry, "args"), NULL, *word);
    }
    Json *environment = server_environment(ctx);
    if (json_first(environment))
        json_add(entry, "env", environment);
    return entry;
}

const char *mcp_config_json(Context *ctx, const TextList *words) {
    return text_format(ctx, "{\"mcpServers\":{\"quire\":%s}}", json_print(ctx, server_entry(ctx, words)));
}

static const char *shell_line(Context *ctx, const TextList *words) {
    BUFFER(line, ctx);
    EACH (word, words) {
        bool is_bare = !(*word)[strspn(*word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-")];
        buffer_add(&line, is_bare ? " " : " '");
        for (const char *at = *word; *at; at++)
            buffer_append(&line, *at == '\'' ? slice_of("'\\''") : (Slice){at, 1});
        buffer_add(&line, is_bare ? "" : "'");
    }
    return buffer_keep(&line, ctx);
}

int command_mcp_config(Program *program, int count, char **words) {
    Context *ctx = program->ctx;
    if (program_take_options(program, count, words) || program_load_config(program))
        return program_report(program, EXIT_USAGE);
    TextList argv = program_serve_words(program);
    Json *entry = server_entry(ctx, &argv);
    TextList options = {0};
    EACH_JSON (variable, json_get(entry, "env"))
        ADD_WORDS(&options, ctx, "--env", text_format(ctx, "%s=%s", variable->string, variable->valuestring));
    printf("# Claude Code\nclaude mcp add quire%s --%s\n\n", shell_line(ctx, &options), shell_line(ctx, &argv));
    printf("# Claude Desktop, Cursor, Gemini CLI and most others\n%s\n\n", mcp_config_json(ctx, &argv));
    printf("# VS Code, in .vscode/mcp.json\n{\"servers\":{\"quire\":%s}}\n\n", json_print(ctx, entry));
    json_add_integer(ctx, entry, "timeout", PATIENCE_SECONDS);
    printf("# Cline and Roo Code\n{\"mcpServers\":{\"quire\":%s}}\n\n", json_print(ctx, entry));
    printf("# Codex, in config.toml\n[mcp_servers.quire]\ncommand = %s\nargs = %s\ntool_timeout_sec = %d\n",
           json_print(ctx, json_get(entry, "command")), json_print(ctx, json_get(entry, "args")), PATIENCE_SECONDS);
    EACH_JSON (variable, json_get(entry, "env"))
        printf("env.%s = %s\n", variable->string, json_print(ctx, variable));
    return 0;
}
