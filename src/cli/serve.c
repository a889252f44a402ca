/* quire serve, and the lines that put it in a client's config. */
#include "base/file.h"
#include "base/process.h"
#include "cli/program.h"
#include "mcp/server.h"
#include "tools/tool.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>

static Json *section(Program *program, const char *name) {
    Json *found = json_get(program->settings, name);
    return found ? found : json_add_object(program->ctx, program->settings, name);
}

static int take_options(const char **address, Program *program, int count, char **words) {
    Context *ctx = program->ctx;
    const char *tools = NULL, *log = NULL, *value;
    bool read_only = false;
    for (int at = 0; at < count;) {
        if ((value = option_value("--http", &at, count, words)) != NULL)
            *address = value;
        else if ((value = option_value("--tools", &at, count, words)) != NULL)
            tools = value;
        else if ((value = option_value("--log", &at, count, words)) != NULL)
            log = value;
        else if (text_equal(words[at], "--read-only"))
            read_only = ++at;
        else if (program_take_option(program, &at, count, words))
            return program_refuse_option(program, words[at], "--http --tools --read-only --log");
    }
    TRY(program_load_config(program));
    Json *offered = tools ? json_set(section(program, "tools"), "offered", json_new_array(ctx)) : NULL;
    for (Slice rest = slice_of(tools), name; slice_split(&name, &rest, ',');)
        json_add_string(ctx, offered, NULL, slice_copy(ctx, slice_trim(name)));
    if (read_only)
        json_set(section(program, "tools"), "read_only", json_new_boolean(ctx, true));
    if (log)
        json_set(section(program, "log"), "jsonl", json_new_string(ctx, log));
    return 0;
}

static int serve(Program *program, int count, char **words) {
    Context *ctx = program->ctx;
    const char *address = NULL, *token = getenv("QUIRE_HTTP_TOKEN");
    TRY(take_options(&address, program, count, words));
    /* These signals end the server in good order. They are blocked before any thread starts, so that none takes them.
     */
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
    signal(SIGPIPE, SIG_IGN);
    AUTO_CLOSE int stop = signalfd(-1, &endings, SFD_CLOEXEC);
    program->keep_engine = true;
    TRY(program_compose(program));
    /* Clients often start a server in / or the home folder, whatever the project. */
    if (!program->root && workspace_is_too_wide(ctx, &program->composition->workspace))
        return FAIL(ctx, QUIRE_REFUSED, "Name the workspace with --root. quire mcp-config prints the whole line.",
                    "serve does not take / or the home folder as its workspace unless told to");
    Server server;
    server_init(&server, program->composition);
    return address ? mcp_serve_http(ctx, &server, address, text_is_empty(token) ? NULL : token, stop)
                   : mcp_serve_stdio(ctx, &server, stop);
}

int command_serve(Program *program, int count, char **words) {
    return serve(program, count, words) ? program_report(program, EXIT_USAGE) : 0;
}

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

static Json *server_entry(Context *ctx, const TextList *words) {
    Json *entry = json_new_object(ctx);
    EACH (word, words) {
        if (word == words->items)
            json_add_string(ctx, entry, "command", *word);
        else
            json_add_string(ctx, json_array_at(ctx, entry, "args"), NULL, *word);
    }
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
    const Json *entry = server_entry(ctx, &argv);
    printf("# Claude Code\nclaude mcp add quire --%s\n\n", shell_line(ctx, &argv));
    printf("# Claude Desktop, Cursor, Gemini CLI and most others\n%s\n\n", mcp_config_json(ctx, &argv));
    printf("# VS Code, in .vscode/mcp.json\n{\"servers\":{\"quire\":%s}}\n\n", json_print(ctx, entry));
    printf("# Codex, in config.toml\n[mcp_servers.quire]\ncommand = %s\nargs = %s\n",
           json_print(ctx, json_get(entry, "command")), json_print(ctx, json_get(entry, "args")));
    return 0;
}
