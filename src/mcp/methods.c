/* Tools and resources as the protocol shapes them. */
#include "base/base64.h"
#include "base/file.h"
#include "mcp/server.h"
#include "tools/tool.h"

/* The reference client closes the connection on a message past 10 MiB. */
enum { MOST_INLINE_BYTES = 5 << 20, LARGEST_PICTURE = 3 << 20, MOST_TEXT_BYTES = 2 << 20 };
enum { QUIET_MS = 2000 };

typedef struct Progress {
    Exchange *exchange;
    const Json *token;
    pthread_t thread; /* The only one that may send. */
    uint64_t reported_ms;
} Progress;

int mcp_list_tools(Json *result, Exchange *exchange, const Json *params) {
    (void)params;
    Context *ctx = &exchange->ctx;
    size_t count;
    const quire_tool *tools = quire_composition_tools(&count, exchange->server->composition);
    Json *list = json_add_array(ctx, result, "tools");
    for (size_t index = 0; index < count; index++) {
        Json *tool = json_add_object(ctx, list, NULL);
        json_add_string(ctx, tool, "name", tools[index].name);
        json_add_string(ctx, tool, "description", tools[index].description);
        json_add(tool, "inputSchema", json_new_raw(ctx, tools[index].schema));
        Json *annotations = json_add_object(ctx, tool, "annotations");
        json_add_boolean(ctx, annotations, "readOnlyHint", tools[index].read_only);
        json_add_boolean(ctx, annotations, "destructiveHint", tools[index].destructive);
        json_add_boolean(ctx, annotations, "openWorldHint", tools[index].open_world);
    }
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

static void add_pictures(Exchange *exchange, Json *content, const Json *images) {
    Context *ctx = &exchange->ctx;
    uint64_t total = 0;
    EACH_JSON (image, images) {
        BUFFER(bytes, ctx);
        BUFFER(encoded, ctx);
        int file;
        const char *path = json_string(image, "path", "");
        if (workspace_read(&file, ctx, &exchange->server->composition->workspace, path) ||
            file_size(file) > LARGEST_PICTURE || (total += file_size(file)) > MOST_INLINE_BYTES ||
            file_read_all(&bytes, ctx, file)) {
            add_text(ctx, content,
                     text_format(ctx, "%s is too large to show here. Render fewer pages, or at a lower dpi.", path));
            continue;
        }
        base64_add(&encoded, buffer_slice(&bytes));
        Json *block = json_add_object(ctx, content, NULL);
        json_add_string(ctx, block, "type", "image");
        json_add_string(ctx, block, "mimeType", "image/png");
        json_add_string(ctx, block, "data", buffer_keep(&encoded, ctx));
    }
}

static bool is_offered(Exchange *exchange, const char *name) {
    size_t count;
    const quire_tool *tools = quire_composition_tools(&count, exchange->server->composition);
    while (count--)
        if (text_equal(tools[count].name, name))
            return true;
    return false;
}

int mcp_call_tool(Json *result, Exchange *exchange, const Json *params) {
    Context *ctx = &exchange->ctx;
    const char *name = json_string(params, "name", "");
    const Json *arguments = json_get(params, "arguments");
    if (!is_offered(exchange, name))
        return FAIL(ctx, RPC_BAD_PARAMS, "", "Unknown tool: %s", text_brief(ctx, name, 80));
    Progress progress = {exchange, json_get(json_get(params, "_meta"), "progressToken"), pthread_self(), clock_ms()};
    char *printed;
    Json *answer;
    int status = quire_call(&printed, exchange->server->composition, name,
                            arguments && !cJSON_IsNull(arguments) ? json_print(ctx, arguments) : "{}",
                            &(quire_call_options){QUIRE_OPTIONS_VERSION, 0, &progress, is_cancelled, report_progress});
    int parsed = json_parse(&answer, ctx, slice_of(printed), "the result");
    quire_free(printed);
    TRY(parsed);
    Json *content = json_add_array(ctx, result, "content"), *error = json_get(answer, "error");
    if (status)
        add_text(ctx, content,
                 text_format(ctx, "%s: %s\n%s", json_string(error, "code", ""), json_string(error, "message", ""),
                             json_string(error, "hint", "")));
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
    add_pictures(exchange, content, json_get(answer, "images"));
    json_add_flag(ctx, result, "isError", status);
    return 0;
}

static void describe_file(Context *ctx, Json *out, const Json *skill, const Json *file) {
    json_add_string(ctx, out, "uri", text_format(ctx, "skill://%s/%s", json_string(skill, "name", ""), file->string));
    json_add_string(ctx, out, "mimeType", text_ends(file->string, ".md") ? "text/markdown" : "text/plain");
}

static Json *redacted_skills(Exchange *exchange) {
    Json *skills = skills_load(&exchange->ctx, exchange->server->composition);
    redact_value(&exchange->ctx, exchange->server->composition, skills);
    return skills;
}

int mcp_list_resources(Json *result, Exchange *exchange, const Json *params) {
    (void)params;
    Context *ctx = &exchange->ctx;
    Json *list = json_add_array(ctx, result, "resources");
    EACH_JSON (skill, redacted_skills(exchange)) {
        EACH_JSON (file, json_get(skill, "files")) {
            bool is_main = text_equal(file->string, "SKILL.md");
            Json *resource = json_add_object(ctx, list, NULL);
            describe_file(ctx, resource, skill, file);
            json_add_string(ctx, resource, "name", is_main ? json_string(skill, "name", "") : file->string);
            json_add_string(ctx, resource, "description",
                            is_main ? json_string(skill, "description", "")
                                    : text_format(ctx, "A file of the %s skill.", json_string(skill, "name", "")));
        }
    }
    return 0;
}

int mcp_read_resource(Json *result, Exchange *exchange, const Json *params) {
    Context *ctx = &exchange->ctx;
    const char *uri = json_string(params, "uri", "");
    EACH_JSON (skill, redacted_skills(exchange)) {
        EACH_JSON (file, json_get(skill, "files")) {
            Json *resource = json_new_object(ctx);
            describe_file(ctx, resource, skill, file);
            if (!text_equal(json_string(resource, "uri", NULL), uri))
                continue;
            json_add_string(ctx, resource, "text", file->valuestring);
            json_add(json_add_array(ctx, result, "contents"), NULL, resource);
            return 0;
        }
    }
    return FAIL(ctx, RPC_NO_RESOURCE, "", "Resource not found: %s", text_brief(ctx, uri, 200));
}
