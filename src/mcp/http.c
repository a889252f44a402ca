/* Streamable HTTP on /mcp, by libmicrohttpd with a thread for each connection. */
#include "base/base64.h"
#include "base/digest.h"
#include "base/dynamic.h"
#include "base/file.h"
#include "base/number.h"
#include "mcp/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

// clang-format off
#define FUNCTIONS(X) \
    X(MHD_start_daemon) X(MHD_stop_daemon) X(MHD_lookup_connection_value) X(MHD_create_response_from_buffer) \
    X(MHD_create_response_from_callback) X(MHD_add_response_header) X(MHD_queue_response) X(MHD_destroy_response) \
    X(MHD_get_daemon_info)
// clang-format on
#define DECLARE(name) __typeof__(name) *(name);
#define NAME(name) #name,

static struct { FUNCTIONS(DECLARE) } library;

enum {
    MOST_CONNECTIONS = 256,
    IDLE_SECONDS = 120,
    KEEP_ALIVE_MS = 500,
    ENVELOPE_BYTES = 64 << 10,
    SHORTEST_TOKEN = 16
};

typedef struct Http {
    Server *server;
    const char *token;
    bool is_loopback;
} Http;

typedef struct Request {
    Call call;
    Context ctx;
    Buffer body, reply;
    struct MHD_Connection *connection;
} Request;

/* A call whose messages go out as server-sent events, through a pipe from its thread to the connection's. */
typedef struct Stream {
    Exchange *exchange;
    pthread_t thread;
    int ends[2];
    bool is_stateless, is_inside_event;
} Stream;

static const char *header(const Request *request, const char *name) {
    return library.MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result queue(const Request *request, unsigned status, struct MHD_Response *response,
                             const char *const *headers) {
    if (!response)
        return MHD_NO;
    for (; *headers; headers += 2)
        library.MHD_add_response_header(response, headers[0], headers[1]);
    enum MHD_Result result = library.MHD_queue_response(request->connection, status, response);
    library.MHD_destroy_response(response);
    return result;
}

static enum MHD_Result refuse(const Request *request, unsigned status, const char *reason, const char *name,
                              const char *value) {
    return queue(request, status,
                 library.MHD_create_response_from_buffer(strlen(reason), (void *)reason, MHD_RESPMEM_MUST_COPY),
                 (const char *[]){"Content-Type", "text/plain", name, value, NULL});
}

static bool is_local_name(Slice authority) {
    const char *end = slice_starts(authority, "[") ? memchr(authority.data, ']', authority.size) : NULL;
    Slice host = {authority.data, end ? (size_t)(end - authority.data) + 1 : strcspn(authority.data, ":")},
          port = slice_from(authority, host.size);
    int64_t number;
    return (slice_is_caseless(host, "localhost") || slice_is(host, "127.0.0.1") || slice_is(host, "[::1]")) &&
           (!port.size || (port.data[0] == ':' && integer_parse(&number, slice_from(port, 1))));
}

/* A web page can make a browser call here, even under its own name by rebinding that. Host and Origin give it away. */
static bool comes_from_a_stranger(const Http *http, const Request *request) {
    const char *host = text_or(header(request, "Host"), ""), *origin = header(request, "Origin"),
               *authority = origin ? strstr(origin, "://") : NULL;
    if (!http->token && !is_local_name(slice_of(host)))
        return true;
    return origin && !(authority && (is_local_name(slice_of(authority + 3)) ||
                                     (http->token && text_equal_caseless(authority + 3, host))));
}

/* Digests are compared, so the time taken says nothing of the token. */
static bool is_authorised(const Http *http, const Request *request) {
    Slice given = slice_of(header(request, "Authorization"));
    return !http->token ||
           (slice_starts_caseless(given, "Bearer ") &&
            text_equal(digest_of(slice_from(given, strlen("Bearer "))).hex, digest_of(slice_of(http->token)).hex));
}

static bool header_agrees(Request *request, const char *name, const char *expected) {
    Slice given = slice_trim(slice_of(header(request, name)));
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
    const char *revision = message_revision(message), *declared = header(request, "MCP-Protocol-Version"),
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

static struct MHD_Response *begin_stream(Exchange *exchange) {
    Stream *stream = NEW(&exchange->ctx, Stream);
    if (!stream || pipe2(stream->ends, O_CLOEXEC))
        return NULL;
    stream->exchange = exchange;
    stream->is_stateless = message_revision(exchange->message);
    exchange->transport = stream;
    exchange->send = send_event;
    exchange->streams = true;
    struct MHD_Response *response = NULL;
    if (pthread_create(&stream->thread, NULL, answer_in_stream, stream)) {
        close(stream->ends[0]);
        close(stream->ends[1]);
        exchange_free(exchange);
    } else if ((response = library.MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 64 * KIB, read_events, stream,
                                                                     end_stream)) == NULL) {
        end_stream(stream);
    }
    return response;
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

static enum MHD_Result answer(const Http *http, Request *request) {
    /* Clients with no session use the same ids, and must not cancel each other's calls. */
    const char *client = header(request, "Mcp-Session-Id");
    Exchange *exchange = exchange_new(http->server, buffer_slice(&request->body),
                                      text_is_empty(client) ? random_name(&request->ctx) : client);
    if (!exchange)
        return MHD_NO;
    const Json *message = exchange->message;
    int refusal = message ? check_headers(request, message) : 0;
    refusal = !refusal && exchange_is_slow(exchange) && !exchange_enlist(exchange) ? RPC_INTERNAL : refusal;
    bool is_sound = !message_revision(message) || text_equal(message_revision(message), STATELESS_REVISION);
    if (!refusal && is_sound && exchange_is_slow(exchange) && json_get(message, "id") &&
        strstr(text_or(header(request, "Accept"), ""), "text/event-stream"))
        return queue(request, MHD_HTTP_OK, begin_stream(exchange),
                     (const char *[]){"Content-Type", "text/event-stream", "Cache-Control", "no-cache", NULL});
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
    /* The id keeps no state. It only tells one client's request ids from another's, for cancelling. */
    const char *session = text_equal(json_string(message, "method", NULL), "initialize") && !exchange->error_code
                              ? "Mcp-Session-Id"
                              : NULL;
    exchange_free(exchange);
    return queue(
        request, status,
        library.MHD_create_response_from_buffer(request->reply.size, request->reply.data, MHD_RESPMEM_MUST_COPY),
        (const char *[]){"Content-Type", "application/json", session, random_name(&request->ctx), NULL});
}

static enum MHD_Result begin_request(const Http *http, struct MHD_Connection *connection, const char *url,
                                     const char *method, void **state) {
    Request *request = *state = calloc(1, sizeof *request);
    if (!request)
        return MHD_NO;
    context_begin(&request->ctx, &request->call, &http->server->limits, NULL);
    request->body.call = request->reply.call = &request->call;
    request->connection = connection;
    if (comes_from_a_stranger(http, request))
        return refuse(request, MHD_HTTP_FORBIDDEN, "This Host or Origin is not allowed.\n", NULL, NULL);
    if (!is_authorised(http, request))
        return refuse(request, MHD_HTTP_UNAUTHORIZED, "A bearer token is needed.\n", "WWW-Authenticate", "Bearer");
    if (!text_in(url, "/mcp /"))
        return refuse(request, MHD_HTTP_NOT_FOUND, "The endpoint is /mcp.\n", NULL, NULL);
    if (!text_equal(method, "POST"))
        return refuse(request, MHD_HTTP_METHOD_NOT_ALLOWED, "Only POST is served.\n", "Allow", "POST");
    if ((uint64_t)integer_or(header(request, "Content-Length"), 0) >
        http->server->limits.request_bytes + ENVELOPE_BYTES)
        return refuse(request, 413, "The message is past the limit limits.request_bytes.\n", NULL, NULL);
    return MHD_YES;
}

static enum MHD_Result on_request(void *payload, struct MHD_Connection *connection, const char *url, const char *method,
                                  const char *version, const char *data, size_t *size, void **state) {
    (void)version;
    const Http *http = payload;
    Request *request = *state;
    if (!request)
        return begin_request(http, connection, url, method, state);
    if (!*size)
        return answer(http, request);
    buffer_append(&request->body, (Slice){data, *size});
    *size = 0;
    return request->body.size > http->server->limits.request_bytes + ENVELOPE_BYTES ? MHD_NO : MHD_YES;
}

static void on_done(void *payload, struct MHD_Connection *connection, void **state,
                    enum MHD_RequestTerminationCode reason) {
    (void)payload, (void)connection, (void)reason;
    Request *request = *state;
    if (!request)
        return;
    buffer_release(&request->body);
    buffer_release(&request->reply);
    context_release(&request->ctx);
    free(request);
}

static int resolve(struct addrinfo **out, Http *http, Context *ctx, const char *address) {
    const char *colon = strrchr(address, ':');
    Slice host = colon ? slice_between(address, colon) : (Slice){0};
    host = slice_starts(host, "[") && host.size > 1 ? (Slice){host.data + 1, host.size - 2} : host;
    struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    if (getaddrinfo(host.size && !slice_is(host, "localhost") ? slice_copy(ctx, host) : "127.0.0.1",
                    colon ? colon + 1 : address, &hints, out))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Write a port, or an IP address and a port, as in 127.0.0.1:8765.",
                    "\"%s\" is not an address", address);
    TRY(context_defer(ctx, (void (*)(void *))freeaddrinfo, *out));
    const void *found = (*out)->ai_addr;
    http->is_loopback = (*out)->ai_family == AF_INET6
                            ? IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)found)->sin6_addr)
                            : ntohl(((const struct sockaddr_in *)found)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    if (http->token ? strlen(http->token) < SHORTEST_TOKEN : !http->is_loopback)
        return FAIL(ctx, QUIRE_REFUSED,
                    "Set QUIRE_HTTP_TOKEN to a random secret of at least 16 characters, and put TLS in front.",
                    "serving on %s needs a %sbearer token", address, http->token ? "longer " : "");
    return 0;
}

int mcp_serve_http(Context *ctx, Server *server, const char *address, const char *token, int stop) {
    Http http = {.server = server, .token = token};
    struct addrinfo *found;
    TRY(resolve(&found, &http, ctx, address));
    TRY(library_load(&library, ctx, (const char *[]){"libmicrohttpd.so.12", NULL}, "libmicrohttpd12",
                     (const char *[]){FUNCTIONS(NAME) NULL}));
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL |
                     (found->ai_family == AF_INET6 ? MHD_USE_IPv6 : 0);
    struct MHD_Daemon *daemon = library.MHD_start_daemon(
        flags, 0, NULL, NULL, on_request, &http, MHD_OPTION_SOCK_ADDR, found->ai_addr, MHD_OPTION_NOTIFY_COMPLETED,
        on_done, NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!daemon)
        return FAIL(ctx, QUIRE_IO, "Choose a port that is free.", "cannot listen on %s", address);
    char host[INET6_ADDRSTRLEN] = "";
    getnameinfo(found->ai_addr, found->ai_addrlen, host, sizeof host, NULL, 0, NI_NUMERICHOST);
    fprintf(stderr,
            found->ai_family == AF_INET6 ? "quire: serving http://[%s]:%u/mcp\n" : "quire: serving http://%s:%u/mcp\n",
            host, library.MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    server_poll(server, &(struct pollfd){stop, POLLIN, 0}, 1);
    server_drain(server, stop);
    library.MHD_stop_daemon(daemon);
    return 0;
}
