/* One call: its turn, its arguments checked, the tool, and the result as redacted JSON. */
#include "base/schema.h"
#include "base/suggest.h"
#include "tools/activity.h"
#include "workspace/sources.h"

#include <locale.h>
#include <stdlib.h>
#include <time.h>

enum { QUEUE_TICK_NS = 50 * 1000 * 1000 };

static void end_turn(void *composition) {
    quire_composition *self = composition;
    pthread_mutex_lock(&self->lock);
    self->running--;
    pthread_cond_signal(&self->turn);
    pthread_mutex_unlock(&self->lock);
}

static int take_turn(Context *ctx, quire_composition *self) {
    pthread_mutex_lock(&self->lock);
    int status = self->running >= self->limits.running_calls && self->waiting >= self->limits.waiting_calls
                     ? FAIL_LIMIT(ctx, waiting_calls, "the number of calls that are waiting")
                     : 0;
    self->waiting++;
    while (!status && self->running >= self->limits.running_calls) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until = (struct timespec){until.tv_sec + (until.tv_nsec + QUEUE_TICK_NS) / 1000000000,
                                  (until.tv_nsec + QUEUE_TICK_NS) % 1000000000};
        pthread_cond_timedwait(&self->turn, &self->lock, &until);
        /* This calls the host, which may be slow or call quire. */
        pthread_mutex_unlock(&self->lock);
        status = context_check(ctx);
        pthread_mutex_lock(&self->lock);
    }
    self->waiting--;
    self->running += !status;
    pthread_mutex_unlock(&self->lock);
    return status ? status : context_defer(ctx, end_turn, self);
}

static int call_connector(ToolCall *call, const quire_connector *connector, const quire_tool *tool) {
    Context *ctx = call->ctx;
    Json *schema;
    char *reply = NULL;
    TRY(json_parse(&schema, ctx, slice_of(tool->schema), "the tool's schema"));
    TRY(schema_check(ctx, schema, call->arguments, ""));
    TRY(connector->call(&reply, connector->self, tool->name, json_print(ctx, call->arguments), &ctx->call->error));
    TRY(context_defer(ctx, free, reply));
    if (json_parse(&call->result, ctx, slice_of(reply), "the reply") || !cJSON_IsObject(call->result))
        return FAIL(ctx, QUIRE_REMOTE, "Tell the host's developer.", "the connector of %s gave no JSON object",
                    tool->name);
    json_remove(call->result, json_get(call->result, "ok"));
    return 0;
}

/* A conversion of a locked file is a plain copy of it. */
static int keep_no_conversions(ToolCall *call) {
    Engine *engine = NEW(call->ctx, Engine);
    NEED(engine);
    *engine = *call->engine;
    engine->cache = NULL;
    call->engine = engine;
    return 0;
}

static int dispatch(ToolCall *call) {
    Context *ctx = call->ctx;
    const quire_options *options = &call->composition->options;
    TextList names = {0};
    for (const Tool *tool = tool_table; tool->name; tool++) {
        Json *schema;
        if (!tool_is_offered(call->composition, tool->name, tool->read_only))
            continue;
        TRY(LIST_ADD(ctx, &names, tool->name));
        if (!text_equal(tool->name, call->name))
            continue;
        TRY(json_resource(&schema, ctx, text_format(ctx, "tools/%s.json", tool->name)));
        effect_watch(call->arguments);
        TRY(schema_check(ctx, schema, call->arguments, ""));
        if (json_peek(call->arguments, "password"))
            TRY(keep_no_conversions(call));
        TRY(tool->run(call));
        /* A tool that writes has asked before it did. */
        return ctx->call->has_written ? 0 : effect_require(ctx, call->arguments, "");
    }
    for (size_t index = 0; index < options->connector_count; index++) {
        const quire_connector *connector = &options->connectors[index];
        for (const quire_tool *tool = connector->tools; tool < connector->tools + connector->tool_count; tool++) {
            if (!tool_is_offered(call->composition, tool->name, tool->read_only))
                continue;
            if (text_equal(tool->name, call->name))
                return call_connector(call, connector, tool);
            TRY(LIST_ADD(ctx, &names, tool->name));
        }
    }
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, suggest_hint(ctx, call->name, "tools", &names), "there is no tool \"%s\"",
                text_brief(ctx, call->name, 80));
}

static int read_request(ToolCall *call, const char *arguments) {
    Context *ctx = call->ctx;
    if (strlen(arguments) > ctx->call->limits->request_bytes)
        return FAIL_LIMIT(ctx, request_bytes, "the size of the request");
    return json_parse(&call->arguments, ctx, slice_of(arguments), "the request");
}

/* Calls that start no program and read no document do not queue behind those that do. */
static int run_tool(ToolCall *call) {
    Context *ctx = call->ctx;
    if (!text_in(call->name, "work_history work_files") && !json_get(call->arguments, "op") &&
        !json_get(call->arguments, "skill"))
        TRY(take_turn(ctx, call->composition));
    TRY(workspace_recover(ctx, &call->composition->workspace));
    ctx->call->has_written = false;
    TRY(workspace_for_call(&call->workspace, ctx, call->workspace));
    NEED(call->result = json_new_object(ctx));
    return dispatch(call);
}

static void add_warnings(Json *reply, Context *ctx, const Call *call) {
    size_t count = 0;
    for (const Warning *warning = call->warnings; warning; warning = warning->next, count++) {
        Json *entry = json_add_object(ctx, json_array_at(ctx, reply, "warnings"), NULL);
        json_add_string(ctx, entry, "code", warning->code);
        json_add_string(ctx, entry, "message", warning->message);
    }
    if (call->warning_count > count)
        json_add_count(ctx, reply, "warnings_total", call->warning_count);
}

/* It has a budget of its own, so that a call which ran out of memory can still say so. */
static char *print_reply(const ToolCall *call, int status) {
    Call own;
    Context ctx;
    Limits limits = default_limits;
    limits.request_depth = VIEW_DEEPEST + limits.xml_depth;
    context_begin(&ctx, &own, &limits, NULL);
    Json *reply = json_new_object(&ctx);
    json_add_boolean(&ctx, reply, "ok", !status);
    if (status) {
        Json *error = json_add_object(&ctx, reply, "error");
        json_add_string(&ctx, error, "code", quire_status_name(status));
        json_add_string(&ctx, error, "message",
                        *call->ctx->call->error.message ? call->ctx->call->error.message : quire_status_name(status));
        json_add_string(&ctx, error, "hint", call->ctx->call->error.hint);
    }
    for (Json *field; (!status || call->keeps_result) && (field = json_first(call->result));) {
        json_remove(call->result, field);
        json_add(reply, field->string, field);
    }
    add_warnings(reply, &ctx, call->ctx->call);
    EACH_JSON (field, reply)
        redact_value(&ctx, call->composition, field);
    const char *printed = json_print(&ctx, reply);
    char *text = own.exhausted ? NULL : strdup(printed);
    context_release(&ctx);
    return text;
}

/* A caller that took an error to mean that nothing was done would make its change twice. */
static int report_exhausted(Call *state) {
    call_out_of_memory(state);
    if (state->has_written)
        quire_error_set(&state->error, QUIRE_LIMIT_EXCEEDED, "Read the files before you call again.",
                        "a change was saved, and then memory ran out");
    return QUIRE_LIMIT_EXCEEDED;
}

int tool_call(char **result, quire_composition *composition, ToolRequest request, const quire_call_options *options) {
    /* printf and strtod follow the thread's locale, and a host may have set one that has a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), hosts = uselocale(plain);
    Call state;
    Context ctx;
    context_begin(&ctx, &state, &composition->limits, options);
    Workspace workspace = composition->workspace;
    workspace.scratch_only = request.scratch_only;
    ToolCall call = {.ctx = &ctx,
                     .name = text_or(request.tool, ""),
                     .composition = composition,
                     .workspace = &workspace,
                     .sandbox = &composition->sandbox,
                     .engine = &composition->engine};
    Activity activity;
    int status = read_request(&call, text_or(request.arguments, "{}"));
    activity_start(&activity, &call);
    status = status ? status : run_tool(&call);
    if (state.exhausted)
        status = report_exhausted(&state);
    activity_end(&activity, &call, status);
    *result = print_reply(&call, status);
    if (!*result) {
        call.result = NULL;
        state.warnings = NULL;
        state.warning_count = 0;
        *result = print_reply(&call, status = report_exhausted(&state));
    }
    context_release(&ctx);
    uselocale(hosts);
    if (plain)
        freelocale(plain);
    return *result ? status : QUIRE_LIMIT_EXCEEDED;
}

int quire_call(char **result, quire_composition *composition, const char *tool, const char *arguments,
               const quire_call_options *options) {
    return tool_call(result, composition, (ToolRequest){.tool = tool, .arguments = arguments}, options);
}

int quire_run(char **result, quire_composition *composition, const char *const *argv,
              const quire_call_options *options) {
    Call state;
    Context ctx;
    context_begin(&ctx, &state, &composition->limits, NULL);
    Json *arguments = json_new_object(&ctx);
    json_add_string(&ctx, arguments, "file", argv[0]);
    for (size_t index = 1; argv[0] && argv[index]; index++)
        json_add_string(&ctx, json_array_at(&ctx, arguments, "args"), NULL, argv[index]);
    const char *request = json_print(&ctx, arguments);
    *result = NULL;
    int status =
        state.exhausted ? QUIRE_LIMIT_EXCEEDED : quire_call(result, composition, "work_exec", request, options);
    context_release(&ctx);
    return status;
}

static int read_other(char **text, Context *ctx, quire_composition *composition, const char *path) {
    const quire_options *options = &composition->options;
    int file;
    char *raw = NULL;
    if (!options->read_other)
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "Set read_other in the options.",
                    "the composition has no reader for other formats");
    TRY(workspace_read(&file, ctx, &composition->workspace, path));
    TRY(options->read_other(&raw, options->payload, path, file, &ctx->call->error));
    TRY(context_defer(ctx, free, raw));
    *text = strdup(redact_text(ctx, composition, text_or(raw, "")));
    return *text ? 0 : call_out_of_memory(ctx->call);
}

int quire_read_other(char **text, quire_composition *composition, const char *path, quire_error *error) {
    Call state;
    Context ctx;
    context_begin(&ctx, &state, &composition->limits, NULL);
    *text = NULL;
    int status = read_other(text, &ctx, composition, path);
    if (status)
        quire_error_set(error, status, redact_text(&ctx, composition, state.error.hint), "%s",
                        redact_text(&ctx, composition, state.error.message));
    context_release(&ctx);
    return status;
}
