/* JSON-RPC, the revisions of the protocol, and cancelling. */
#include "base/resource.h"
#include "mcp/outline.h"
#include "mcp/server.h"
#include "tools/tool.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

#define HANDSHAKE_REVISIONS "2025-11-25 2025-06-18 2025-03-26 2024-11-05"

enum { LIST_TTL_MS = 60000, ENVELOPE_DEPTH = 4, DRAIN_TICK_MS = 1, REST_TICK_MS = 500 };

bool revision_is_known(const char *revision) {
    return text_in(revision, STATELESS_REVISION " " HANDSHAKE_REVISIONS);
}

const char *message_revision(const Json *message) {
    return json_string(json_get(json_get(message, "params"), "_meta"), META_REVISION, NULL);
}

int server_init(Server *server, Context *ctx, quire_composition *composition) {
    *server = (Server){.composition = composition, .limits = composition->limits, .lock = PTHREAD_MUTEX_INITIALIZER};
    /* malloc_trim leaves the top of every heap but the first, so each would stay at its largest. */
    mallopt(M_ARENA_MAX, 1);
    server->limits.request_depth += VIEW_DEEPEST + ENVELOPE_DEPTH; /* The tools hold arguments to the real limit. */
    return preview_new(&server->preview, ctx, composition, NULL);
}

static bool is_busy(Server *server) {
    pthread_mutex_lock(&server->lock);
    bool busy = server->running;
    pthread_mutex_unlock(&server->lock);
    return busy;
}

int server_poll(Server *server, struct pollfd *files, size_t count) {
    int ready;
    while ((ready = (int)TEMP_FAILURE_RETRY(poll(files, count, REST_TICK_MS))) == 0)
        if (!is_busy(server) && atomic_exchange(&server->has_worked, false))
            malloc_trim(0);
    return ready;
}

void server_drain(Server *server, int stop) {
    for (int wait_ms = 0; !wait_ms || is_busy(server); wait_ms = DRAIN_TICK_MS)
        if (poll(&(struct pollfd){server->is_stopping ? -1 : stop, POLLIN, 0}, 1, wait_ms) > 0)
            server->is_stopping = true;
}

static const char *key_of(Exchange *exchange, const Json *id) {
    return text_format(&exchange->ctx, "%s %s", exchange->client, json_print(&exchange->ctx, id));
}

static Json *outline_of(Context *ctx, Slice text) {
    quire_error reason = ctx->call->error;
    Outline outline = {0};
    Json *parsed;
    outline_add(&outline, text);
    int status = json_parse(&parsed, ctx, slice_of(outline.text), "the message");
    ctx->call->error = reason;
    return status ? NULL : parsed;
}

Exchange *exchange_new(Server *server, Slice text, const char *client) {
    Exchange *exchange = calloc(1, sizeof *exchange);
    if (!exchange)
        return NULL;
    exchange->server = server;
    context_begin(&exchange->ctx, &exchange->call, &server->limits, NULL);
    exchange->client = text_copy(&exchange->ctx, client);
    if (json_parse(&exchange->message, &exchange->ctx, text, "the message")) {
        exchange->message = NULL;
        exchange->outline = outline_of(&exchange->ctx, text);
    }
    exchange->shows_apps = message_offers_apps(exchange->message);
    return exchange;
}

bool exchange_enlist(Exchange *exchange) {
    Server *server = exchange->server;
    const char *key = key_of(exchange, json_get(exchange->message, "id"));
    uint64_t count = 0;
    pthread_mutex_lock(&server->lock);
    for (const Exchange *each = server->running; each; each = each->next)
        count++;
    if (count <= server->limits.running_calls + server->limits.waiting_calls) {
        exchange->key = key;
        exchange->next = server->running;
        server->running = exchange;
    }
    pthread_mutex_unlock(&server->lock);
    return exchange->key;
}

void exchange_free(Exchange *exchange) {
    Server *server = exchange->server;
    pthread_mutex_lock(&server->lock);
    for (Exchange **place = &server->running; *place; place = &(*place)->next) {
        if (*place == exchange) {
            *place = exchange->next;
            break;
        }
    }
    context_release(&exchange->ctx);
    free(exchange);
    server->has_worked = true;
    pthread_mutex_unlock(&server->lock);
}

bool exchange_is_slow(const Exchange *exchange) {
    return cJSON_IsArray(exchange->message) || text_equal(json_string(exchange->message, "method", NULL), "tools/call");
}

static void cancel(Exchange *exchange, const Json *params) {
    const char *key = key_of(exchange, json_get(params, "requestId"));
    pthread_mutex_lock(&exchange->server->lock);
    for (Exchange *each = exchange->server->running; each; each = each->next)
        if (text_equal(each->key, key))
            each->cancelled = true;
    pthread_mutex_unlock(&exchange->server->lock);
}

static Json *server_info(Context *ctx) {
    Json *info = json_new_object(ctx);
    json_add_string(ctx, info, "name", "quire");
    json_add_string(ctx, info, "version", quire_version());
    return info;
}

static Json *revisions(Context *ctx) {
    Json *list = json_new_array(ctx);
    Slice rest = slice_of(STATELESS_REVISION " " HANDSHAKE_REVISIONS), revision;
    while (slice_split(&revision, &rest, ' '))
        json_add_string(ctx, list, NULL, slice_copy(ctx, revision));
    return list;
}

static int discover(Json *result, Exchange *exchange, const Json *params) {
    Context *ctx = &exchange->ctx;
    json_add(result, "supportedVersions", params ? revisions(ctx) : NULL);
    Json *capabilities = json_add_object(ctx, result, "capabilities");
    json_add_object(ctx, capabilities, "tools");
    json_add_object(ctx, capabilities, "resources");
    if (app_is_offered(exchange))
        json_add_object(ctx, json_add_object(ctx, capabilities, "extensions"), APPS_EXTENSION);
    json_add_string(ctx, result, "instructions", resource_get("mcp/instructions.txt").data);
    return 0;
}

static int initialize(Json *result, Exchange *exchange, const Json *params) {
    const char *asked = json_string(params, "protocolVersion", NULL);
    json_add_string(&exchange->ctx, result, "protocolVersion",
                    text_in(asked, HANDSHAKE_REVISIONS) ? asked : "2025-11-25");
    json_add(result, "serverInfo", server_info(&exchange->ctx));
    return discover(result, exchange, NULL);
}

static int ping(Json *result, Exchange *exchange, const Json *params) {
    (void)result, (void)exchange, (void)params;
    return 0;
}

static int list_templates(Json *result, Exchange *exchange, const Json *params) {
    (void)params;
    json_add_array(&exchange->ctx, result, "resourceTemplates");
    return 0;
}

static int run_method(Json *result, Exchange *exchange, const Json *message) {
    enum { HANDSHAKE = 1, STATELESS = 2, BOTH = 3 };
    static const struct {
        const char *name;
        int (*run)(Json *result, Exchange *exchange, const Json *params);
        int revisions;
    } methods[] = {{"initialize", initialize, HANDSHAKE},       {"ping", ping, HANDSHAKE},
                   {"server/discover", discover, STATELESS},    {"tools/list", mcp_list_tools, BOTH},
                   {"tools/call", mcp_call_tool, BOTH},         {"resources/list", mcp_list_resources, BOTH},
                   {"resources/read", mcp_read_resource, BOTH}, {"resources/templates/list", list_templates, BOTH}};
    Context *ctx = &exchange->ctx;
    const char *method = json_string(message, "method", ""), *revision = message_revision(message);
    const Json *params = json_get(message, "params");
    bool is_stateless = revision || text_equal(method, "server/discover");
    if (revision && !text_equal(revision, STATELESS_REVISION))
        return FAIL(ctx, RPC_BAD_REVISION, "", "Unsupported protocol version");
    if (is_stateless && (!revision || !cJSON_IsObject(json_get(json_get(params, "_meta"),
                                                               "io.modelcontextprotocol/clientCapabilities"))))
        return FAIL(ctx, RPC_BAD_PARAMS, "", "_meta needs the protocol version and the client's capabilities");
    if (json_get(params, "cursor"))
        return FAIL(ctx, RPC_BAD_PARAMS, "", "No list here has a cursor");
    for (size_t index = 0; index < COUNT(methods); index++) {
        if (!text_equal(methods[index].name, method) ||
            !(methods[index].revisions & (is_stateless ? STATELESS : HANDSHAKE)))
            continue;
        int code = methods[index].run(result, exchange, params);
        if (is_stateless) {
            json_add_string(ctx, result, "resultType", "complete");
            json_add(json_add_object(ctx, result, "_meta"), "io.modelcontextprotocol/serverInfo", server_info(ctx));
        }
        if (is_stateless && !text_equal(method, "tools/call")) {
            json_add_integer(ctx, result, "ttlMs", LIST_TTL_MS);
            json_add_string(ctx, result, "cacheScope", "private");
        }
        return code == RPC_NO_RESOURCE && is_stateless ? RPC_BAD_PARAMS : code;
    }
    return FAIL(ctx, RPC_NO_METHOD, "", "Method not found: %s", text_brief(ctx, method, 80));
}

static Json *envelope(Context *ctx, const Json *message) {
    const Json *id = cJSON_IsObject(message) ? json_get(message, "id") : NULL;
    Json *reply = json_new_object(ctx);
    json_add_string(ctx, reply, "jsonrpc", "2.0");
    json_add(reply, "id", cJSON_IsString(id) || cJSON_IsNumber(id) ? json_copy(ctx, id) : json_new_null(ctx));
    return reply;
}

static Json *error_reply(Exchange *exchange, const Json *message, int code, const char *text) {
    Context *ctx = &exchange->ctx;
    Json *reply = envelope(ctx, message), *error = json_add_object(ctx, reply, "error");
    exchange->error_code = code < 0 ? code : RPC_INTERNAL;
    json_add_integer(ctx, error, "code", exchange->error_code);
    json_add_string(ctx, error, "message", text_copy(ctx, text));
    if (code == RPC_BAD_REVISION) {
        Json *data = json_add_object(ctx, error, "data");
        json_add(data, "supported", revisions(ctx));
        json_add_string(ctx, data, "requested", text_or(message_revision(message), ""));
    }
    return reply;
}

/* NULL for a notification, or a client's own reply. */
static Json *reply_to(Exchange *exchange, const Json *message) {
    const Json *id = json_get(message, "id");
    const char *method = json_string(message, "method", NULL);
    if (!method && (json_get(message, "result") || json_get(message, "error")))
        return NULL;
    if (!cJSON_IsObject(message) || !method || !text_equal(json_string(message, "jsonrpc", NULL), "2.0") ||
        (id && !cJSON_IsString(id) && !cJSON_IsNumber(id)))
        return error_reply(exchange, message, RPC_BAD_REQUEST, "Not a JSON-RPC 2.0 request");
    if (text_equal(method, "notifications/cancelled"))
        cancel(exchange, json_get(message, "params"));
    if (!id)
        return NULL;
    Json *reply = envelope(&exchange->ctx, message);
    int code = run_method(json_add_object(&exchange->ctx, reply, "result"), exchange, message);
    return code ? error_reply(exchange, message, code, exchange->call.error.message) : reply;
}

static void send_reply(Exchange *exchange, const Json *reply) {
    BUFFER(text, &exchange->ctx);
    if (!reply || exchange->cancelled)
        return;
    json_write(&text, reply);
    exchange->send(
        exchange,
        exchange->call.exhausted
            ? slice_of("{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32603,\"message\":\"Out of memory\"}}")
            : buffer_slice(&text));
}

void exchange_refuse(Exchange *exchange, int code, const char *message) {
    send_reply(exchange,
               error_reply(exchange, exchange->message ? exchange->message : exchange->outline, code, message));
}

void exchange_answer(Exchange *exchange) {
    if (!exchange->message) {
        exchange_refuse(exchange, RPC_PARSE_ERROR, exchange->call.error.message);
        return;
    }
    /* Only the revision 2025-03-26 has batches. */
    bool is_batch = cJSON_IsArray(exchange->message) && json_first(exchange->message);
    Json *replies = is_batch ? json_new_array(&exchange->ctx) : NULL;
    EACH_JSON (message, is_batch ? exchange->message : NULL)
        json_add(replies, NULL, reply_to(exchange, message));
    send_reply(exchange, !is_batch ? reply_to(exchange, exchange->message) : json_first(replies) ? replies : NULL);
}
