/* Streamable HTTP on /mcp. */
#include "base/base64.h"
#include "base/file.h"
#include "base/number.h"
#include "http/daemon.h"
#include "mcp/server.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#define SHOWS_APPS "-apps"

enum { KEEP_ALIVE_MS = 500, ENVELOPE_BYTES = 64 << 10, SHORTEST_TOKEN = 16 };

typedef struct Http {
    Server *server;
    const char *token;
} Http;

/* A call whose messages go out as server-sent events, through a pipe from its thread to the connection's. */
typedef struct Stream {
    Exchange *exchange;
    pthread_t thread;
    int ends[2];
    bool is_stateless, is_inside_event;
} Stream;

/* A web page can make a browser call here, even under its own name by rebinding that. Host and Origin give it away. */
static bool comes_from_a_stranger(const Http *http, const Request *request) {
    const char *host = text_or(request_header(request, "Host"), ""), *origin = request_header(request, "Origin"),
               *authority = origin ? strstr(origin, "://") : NULL;
    if (!http->token && !authority_is_local(slice_of(host)))
        return true;
    return origin && !(authority && (authority_is_local(slice_of(authority + 3)) ||
                                     (http->token && text_equal_caseless(authority + 3, host))));
}

static bool is_authorised(const Http *http, const Request *request) {
    Slice given = slice_of(request_header(request, "Authorization"));
    return !http->token || (slice_starts_caseless(given, "Bearer ") &&
                            secret_matches(slice_from(given, strlen("Bearer ")), http->token));
}

static bool header_agrees(Request *request, const char *name, const char *expected) {
    Slice given = slice_trim(slice_of(request_header(request, name)));
    BUFFER(decoded, &request->ctx);
    if (given.size > strlen("=?base64?"
                            "?=") &&
        slice_starts(given, "=?base64?") &&
        base64_decode(&decoded, (Slice){given.data + strlen("=?base64?"), given.size - strlen("=?base64?"
                                                                                              "?=")}))
        given = buffer_slice(&decoded);
    return given.data && slice_is(given, expected);
}

static int check_headers(Request *request, const Json *message) {
    const char *revision = message_revision(message), *declared = request_header(request, "MCP-Protocol-Version"),
               *method = json_string(message, "method", "");
    const Json *params = json_get(message, "params");
    if (!revision)
        return text_equal(declared, STATELESS_REVISION) && json_get(message, "id") ? RPC_BAD_PARAMS
               : declared && !revision_is_known(declared)                          ? RPC_BAD_REQUEST
                                                                                   : 0;
    bool has_name = text_in(method, "tools/call resources/read prompts/get");
    bool agrees =
        header_agrees(request, "MCP-Protocol-Version", revision) && header_agrees(request, "Mcp-Method", method) &&
        (!has_name || header_agrees(request, "Mcp-Name",
                                    json_string(params, text_equal(method, "resources/read") ? "uri" : "name", "")));
    return agrees ? 0 : RPC_HEADER_MISMATCH;
}

static void send_event(Exchange *exchange, Slice message) {
    const Stream *stream = exchange->transport;
    if (file_write_all(stream->ends[1], slice_of("event: message\ndata: ")) && file_write_all(stream->ends[1], message))
        file_write_all(stream->ends[1], slice_of("\n\n"));
}

static void *answer_in_stream(void *payload) {
    Stream *stream = payload;
    exchange_answer(stream->exchange);
    close(stream->ends[1]);
    return NULL;
}

/* A comment goes out when nothing else does, since only a write shows that the client has gone. */
static ssize_t read_events(void *payload, uint64_t position, char *into, size_t room) {
    (void)position;
    Stream *stream = payload;
    if (!stream->is_inside_event && room > 3 &&
        poll(&(struct pollfd){stream->ends[0], POLLIN, 0}, 1, KEEP_ALIVE_MS) == 0) {
        memset(into, '\n', 3);
        *into = ':';
        return 3;
    }
    ssize_t got = TEMP_FAILURE_RETRY(read(stream->ends[0], into, room));
    stream->is_inside_event = got > 0 && into[got - 1] != '\n';
    return got > 0 ? got : MHD_CONTENT_READER_END_OF_STREAM;
}

/* In the stateless revision a closed stream is a cancel. In the others the call goes on. */
static void end_stream(void *payload) {
    Stream *stream = payload;
    if (stream->is_stateless)
        stream->exchange->cancelled = true;
    close(stream->ends[0]);
    pthread_join(stream->thread, NULL);
    exchange_free(stream->exchange);
}

static enum MHD_Result begin_stream(const Request *request, Exchange *exchange) {
    Stream *stream = NEW(&exchange->ctx, Stream);
    if (!stream || pipe2(stream->ends, O_CLOEXEC))
        return MHD_NO;
    stream->exchange = exchange;
    stream->is_stateless = message_revision(exchange->message);
    exchange->transport = stream;
    exchange->send = send_event;
    exchange->streams = true;
    if (pthread_create(&stream->thread, NULL, answer_in_stream, stream)) {
        close(stream->ends[0]);
        close(stream->ends[1]);
        exchange_free(exchange);
        return MHD_NO;
    }
    return request_stream(request, read_events, end_stream, stream,
                          (const char *[]){"Content-Type", "text/event-stream", "Cache-Control", "no-cache", NULL});
}

static void keep_reply(Exchange *exchange, Slice message) {
    buffer_append(&((Request *)exchange->transport)->reply, message);
}

static unsigned status_for(const Exchange *exchange, int refusal, size_t reply_size) {
    bool is_stateless = message_revision(exchange->message) ||
                        text_equal(json_string(exchange->message, "method", NULL), "server/discover");
    int code = exchange->error_code;
    if (!reply_size)
        return MHD_HTTP_ACCEPTED;
    if (refusal == RPC_INTERNAL)
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    if (is_stateless && code == RPC_NO_METHOD)
        return MHD_HTTP_NOT_FOUND;
    return refusal || code == RPC_PARSE_ERROR || code == RPC_BAD_REQUEST || code == RPC_BAD_REVISION ||
                   (is_stateless && code == RPC_BAD_PARAMS)
               ? MHD_HTTP_BAD_REQUEST
               : MHD_HTTP_OK;
}

static enum MHD_Result answer(void *self, Request *request) {
    const Http *http = self;
    /* Clients with no session use the same ids, and must not cancel each other's calls. */
    const char *client = request_header(request, "Mcp-Session-Id");
    Exchange *exchange = exchange_new(http->server, buffer_slice(&request->body),
                                      text_is_empty(client) ? random_name(&request->ctx) : client);
    if (!exchange)
        return MHD_NO;
    const Json *message = exchange->message;
    exchange->shows_apps |= text_ends(exchange->client, SHOWS_APPS);
    int refusal = message ? check_headers(request, message) : 0;
    refusal = !refusal && exchange_is_slow(exchange) && !exchange_enlist(exchange) ? RPC_INTERNAL : refusal;
    bool is_sound = !message_revision(message) || text_equal(message_revision(message), STATELESS_REVISION);
    if (!refusal && is_sound && exchange_is_slow(exchange) && json_get(message, "id") &&
        strstr(text_or(request_header(request, "Accept"), ""), "text/event-stream"))
        return begin_stream(request, exchange);
    exchange->transport = request;
    exchange->send = keep_reply;
    if (refusal)
        exchange_refuse(exchange, refusal,
                        refusal == RPC_INTERNAL
                            ? TOO_MANY_CALLS
                            : "The MCP headers are missing, name an unknown revision, or differ from the body");
    else
        exchange_answer(exchange);
    unsigned status = status_for(exchange, refusal, request->reply.size);
    /* The server keeps no state for an id. It tells one client's request ids from another's, for cancelling, and its
     * end tells whether the client shows apps. */
    const char *session = text_equal(json_string(message, "method", NULL), "initialize") && !exchange->error_code
                              ? "Mcp-Session-Id"
                              : NULL,
               *id = text_format(&request->ctx, "%s%s", random_name(&request->ctx),
                                 message_offers_apps(message) ? SHOWS_APPS : "");
    exchange_free(exchange);
    return request_reply(request, status, buffer_slice(&request->reply),
                         (const char *[]){"Content-Type", "application/json", session, id, NULL});
}

static enum MHD_Result admit(void *self, Request *request) {
    const Http *http = self;
    if (comes_from_a_stranger(http, request))
        return request_refuse(request, MHD_HTTP_FORBIDDEN, "This Host or Origin is not allowed.\n", NULL, NULL);
    if (!is_authorised(http, request))
        return request_refuse(request, MHD_HTTP_UNAUTHORIZED, "A bearer token is needed.\n", "WWW-Authenticate",
                              "Bearer");
    if (!text_in(request->url, "/mcp /"))
        return request_refuse(request, MHD_HTTP_NOT_FOUND, "The endpoint is /mcp.\n", NULL, NULL);
    if (!text_equal(request->method, "POST"))
        return request_refuse(request, MHD_HTTP_METHOD_NOT_ALLOWED, "Only POST is served.\n", "Allow", "POST");
    if ((uint64_t)integer_or(request_header(request, "Content-Length"), 0) >
        http->server->limits.request_bytes + ENVELOPE_BYTES)
        return request_refuse(request, 413, "The message is past the limit limits.request_bytes.\n", NULL, NULL);
    return MHD_YES;
}

int mcp_serve_http(Context *ctx, Server *server, const char *address, const char *token, int stop) {
    Http http = {.server = server, .token = token};
    Service service = {&server->limits, server->limits.request_bytes + ENVELOPE_BYTES, &http, admit, answer};
    Daemon daemon;
    TRY(daemon_resolve(&daemon, ctx, address));
    if (token ? strlen(token) < SHORTEST_TOKEN : !daemon.is_loopback)
        return FAIL(ctx, QUIRE_REFUSED,
                    "Set QUIRE_HTTP_TOKEN to a random secret of at least 16 characters, and put TLS in front.",
                    "serving on %s needs a %sbearer token", address, token ? "longer " : "");
    TRY(daemon_start(&daemon, ctx, &service));
    fprintf(stderr, "quire: serving http://%s/mcp\n", daemon.authority);
    server_poll(server, &(struct pollfd){stop, POLLIN, 0}, 1);
    server_drain(server, stop);
    daemon_stop(&daemon);
    return 0;
}
