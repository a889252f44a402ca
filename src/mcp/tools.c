/* The tools, as the protocol lists and calls them. */
#include "base/schema.h"
#include "mcp/server.h"
#include "tools/tool.h"

#include <fcntl.h>
#include <unistd.h>

/* The reference client closes the connection on a message past 10 MiB. */
enum { MOST_TEXT_BYTES = 2 << 20 };
enum { QUIET_MS = 2000 };

typedef struct Progress {
    Exchange *exchange;
    const Json *token;
    pthread_t thread; /* The only one that may send. */
    uint64_t reported_ms;
} Progress;

/* Clients run a tool that says it only reads without asking, so here such a tool writes nothing but scratch. This one
 * runs it with the right to write. */
static const char SAVE[] = "office_save";

/* The tools that it can run. NULL if it is not offered. */
static Json *saving_tools(Exchange *exchange) {
    const quire_composition *composition = exchange->server->composition;
    Json *names = json_new_array(&exchange->ctx);
    for (const Tool *tool = tool_table; tool->name; tool++)
        if (tool->saves && tool_is_offered(composition, tool->name, false))
            json_add_string(&exchange->ctx, names, NULL, tool->name);
    return json_first(names) ? names : NULL;
}

static int save_schema(Json **out, Context *ctx, Json *names) {
    TRY(json_resource(out, ctx, "mcp/office_save.json"));
    json_set(json_get(json_get(*out, "properties"), "tool"), "enum", names);
    return 0;
}

static void add_tool(Context *ctx, Json *list, const quire_tool *tool) {
    Json *entry = json_add_object(ctx, list, NULL);
    json_add_string(ctx, entry, "name", tool->name);
    json_add_string(ctx, entry, "description", tool->description);
    json_add(entry, "inputSchema", json_new_raw(ctx, tool->schema));
    Json *annotations = json_add_object(ctx, entry, "annotations");
    json_add_boolean(ctx, annotations, "readOnlyHint", tool->read_only);
    json_add_boolean(ctx, annotations, "destructiveHint", tool->destructive);
    json_add_boolean(ctx, annotations, "openWorldHint", tool->open_world);
}

int mcp_list_tools(Json *result, Exchange *exchange, const Json *params) {
    (void)params;
    Context *ctx = &exchange->ctx;
    size_t count;
    const quire_tool *tools = quire_composition_tools(&count, exchange->server->composition);
    Json *list = json_add_array(ctx, result, "tools"), *saving = saving_tools(exchange), *schema;
    for (size_t index = 0; index < count; index++)
        add_tool(ctx, list, &tools[index]);
    if (app_is_offered(exchange))
        TRY(app_list_tools(list, ctx));
    if (!saving)
        return 0;
    TRY(save_schema(&schema, ctx, saving));
    quire_tool save = {.name = SAVE, .destructive = true};
    tool_publish(&save, ctx, schema);
    add_tool(ctx, list, &save);
    return 0;
}

static void report_progress(void *payload, const char *message) {
    Progress *progress = payload;
    Exchange *exchange = progress->exchange;
    SCRATCH(scratch, &exchange->ctx);
    if (!progress->token || exchange->cancelled || !exchange->streams)
        return;
    progress->reported_ms = clock_ms();
    Json *note = json_new_object(&scratch);
    json_add_string(&scratch, note, "jsonrpc", "2.0");
    json_add_string(&scratch, note, "method", "notifications/progress");
    Json *params = json_add_object(&scratch, note, "params");
    json_add(params, "progressToken", json_copy(&scratch, progress->token));
    json_add_integer(&scratch, params, "progress", ++exchange->progress);
    json_add_string(&scratch, params, "message", redact_text(&scratch, exchange->server->composition, message));
    exchange->send(exchange, slice_of(json_print(&scratch, note)));
}

/* A call asks this all the while that it works or waits. One with no steps to report then still shows that it is alive,
 * which is what keeps a client from timing out. */
static bool is_cancelled(void *payload) {
    const Progress *progress = payload;
    if (progress->token && pthread_equal(progress->thread, pthread_self()) &&
        clock_ms() - progress->reported_ms >= QUIET_MS)
        report_progress(payload, "Still working");
    return progress->exchange->cancelled || progress->exchange->server->is_stopping;
}

static void add_text(Context *ctx, Json *content, const char *text) {
    Json *block = json_add_object(ctx, content, NULL);
    json_add_string(ctx, block, "type", "text");
    json_add_string(ctx, block, "text",
                    strlen(text) <= MOST_TEXT_BYTES
                        ? text
                        : "The result is too large for one message. Ask for less, or write it to a file with out.");
}

/* Moves a long text out of the JSON, where each quote and line break would cost an escape. */
static void lift_text(Context *ctx, Json *content, Json *answer, const char *key, const char *label) {
    const char *text = json_string(answer, key, NULL);
    if (text && (*text || !*label))
        add_text(ctx, content, text_format(ctx, "%s%s", label, *text ? text : "(empty)"));
    json_remove(answer, text ? json_get(answer, key) : NULL);
}

static const quire_tool *find_tool(Exchange *exchange, const char *name) {
    size_t count;
    const quire_tool *tools = quire_composition_tools(&count, exchange->server->composition);
    while (count--)
        if (text_equal(tools[count].name, name))
            return &tools[count];
    return NULL;
}

static void add_error(Json *result, Context *ctx, const char *code, const char *message, const char *hint) {
    add_text(ctx, json_array_at(ctx, result, "content"), text_format(ctx, "%s: %s\n%s", code, message, hint));
    json_add_flag(ctx, result, "isError", true);
}

static int run(Json *result, Exchange *exchange, const Json *params, ToolRequest request) {
    Context *ctx = &exchange->ctx;
    Progress progress = {exchange, json_get(json_get(params, "_meta"), "progressToken"), pthread_self(), clock_ms()};
    char *printed;
    Json *answer;
    int status = tool_call(&printed, exchange->server->composition, request,
                           &(quire_call_options){QUIRE_OPTIONS_VERSION, 0, &progress, is_cancelled, report_progress});
    int parsed = json_parse(&answer, ctx, slice_of(printed), "the result");
    quire_free(printed);
    TRY(parsed);
    Json *content = json_add_array(ctx, result, "content"), *error = json_get(answer, "error");
    if (status)
        add_error(result, ctx, json_string(error, "code", ""), json_string(error, "message", ""),
                  json_string(error, "hint", ""));
    json_remove(answer, error);
    json_remove(answer, json_get(answer, "ok"));
    if (strstr(json_string(error, "message", ""),
               slice_copy(ctx, slice_trim(slice_of(json_string(answer, "stderr", "?"))))))
        json_remove(answer, json_get(answer, "stderr"));
    lift_text(ctx, content, answer, "content", "");
    lift_text(ctx, content, answer, "stdout", "stdout:\n");
    lift_text(ctx, content, answer, "stderr", "stderr:\n");
    if (json_first(answer) || !json_first(content))
        add_text(ctx, content, json_print(ctx, answer));
    mcp_add_pictures(exchange, content, json_get(answer, "images"));
    return 0;
}

static const char *request_text(Context *ctx, const Json *arguments) {
    return arguments && !cJSON_IsNull(arguments) ? json_print(ctx, arguments) : "{}";
}

static int run_saving(Json *result, Exchange *exchange, const Json *params, Json *names) {
    Context *ctx = &exchange->ctx;
    Json *schema, *arguments;
    TRY(save_schema(&schema, ctx, names));
    TRY(json_parse(&arguments, ctx, slice_of(request_text(ctx, json_get(params, "arguments"))), "the request"));
    int status = schema_check(ctx, schema, arguments, "");
    if (!status)
        return run(result, exchange, params,
                   (ToolRequest){.tool = json_string(arguments, "tool", ""),
                                 .arguments = request_text(ctx, json_get(arguments, "arguments"))});
    const quire_composition *composition = exchange->server->composition;
    add_error(result, ctx, quire_status_name(status), redact_text(ctx, composition, ctx->call->error.message),
              ctx->call->error.hint);
    return 0;
}

static bool exists(Context *ctx, const Workspace *workspace, const char *path) {
    const char *resolved;
    return path && !workspace_resolve(&resolved, ctx, workspace, path) &&
           !faccessat(workspace->folder, resolved, F_OK, AT_SYMLINK_NOFOLLOW);
}

/* What a call would write over, or NULL. Scratch has no history, and may be another tool's work. */
static const char *replaced_by(Exchange *exchange, const Json *arguments) {
    Context *ctx = &exchange->ctx;
    SCRATCH(scratch, ctx);
    Json *into = json_get(arguments, "into");
    if (cJSON_IsString(into) && json_parse(&into, ctx, slice_of(into->valuestring), "into"))
        into = NULL;
    const char *targets[] = {json_string(arguments, "out", NULL), json_string(arguments, "redline", NULL),
                             json_string(arguments, "extract", NULL),
                             cJSON_IsObject(into) ? json_string(into, "path", json_string(arguments, "path", NULL))
                                                  : NULL};
    for (size_t index = 0; index < COUNT(targets); index++)
        if (exists(&scratch, &exchange->server->composition->workspace, targets[index]))
            return targets[index];
    return NULL;
}

int mcp_call_tool(Json *result, Exchange *exchange, const Json *params) {
    Context *ctx = &exchange->ctx;
    const char *name = json_string(params, "name", "");
    const quire_tool *tool = find_tool(exchange, name);
    Json *saving = saving_tools(exchange);
    if (!tool && saving && text_equal(name, SAVE))
        return run_saving(result, exchange, params, saving);
    if (!tool && app_is_offered(exchange) && text_equal(name, APP_TOOL))
        return app_call(result, exchange, json_get(params, "arguments"));
    if (!tool)
        return FAIL(ctx, RPC_BAD_PARAMS, "", "Unknown tool: %s", text_brief(ctx, name, 80));
    ToolRequest request = {.tool = name, .arguments = request_text(ctx, json_get(params, "arguments"))};
    const char *hint = saving
                           ? "Make the same call through office_save {tool, arguments}, or use a new path under tmp/."
                           : "Use a new path under tmp/.";
    const char *replaced = tool->read_only ? replaced_by(exchange, json_get(params, "arguments")) : NULL;
    if (replaced) {
        const char *message =
            text_format(ctx, "%s only reads, and %s exists already", name, text_brief(ctx, replaced, 200));
        add_error(result, ctx, quire_status_name(QUIRE_REFUSED),
                  redact_text(ctx, exchange->server->composition, message), hint);
        return 0;
    }
    request.scratch_only = tool->read_only && saving ? hint : NULL;
    return run(result, exchange, params, request);
}
