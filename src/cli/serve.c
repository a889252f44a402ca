/* quire serve. */
#include "base/file.h"
#include "cli/program.h"
#include "mcp/server.h"
#include "tools/tool.h"

#include <stdio.h>
#include <stdlib.h>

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
    AUTO_CLOSE int stop = program_await_ending();
    program->keep_engine = true;
    TRY(program_compose(program));
    /* Clients often start a server in / or the home folder, whatever the project. */
    if (!program->root && workspace_is_too_wide(ctx, &program->composition->workspace))
        return FAIL(ctx, QUIRE_REFUSED, "Name the workspace with --root. quire mcp-config prints the whole line.",
                    "serve does not take / or the home folder as its workspace unless told to");
    Server server;
    TRY(server_init(&server, ctx, program->composition));
    return address ? mcp_serve_http(ctx, &server, address, text_is_empty(token) ? NULL : token, stop)
                   : mcp_serve_stdio(ctx, &server, stop);
}

int command_serve(Program *program, int count, char **words) {
    return serve(program, count, words) ? program_report(program, EXIT_USAGE) : 0;
}
