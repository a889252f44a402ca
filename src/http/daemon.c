/* libmicrohttpd, which is loaded on first use. */
#include "http/daemon.h"

#include "base/digest.h"
#include "base/dynamic.h"
#include "base/number.h"

#include <arpa/inet.h>
#include <netdb.h>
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

enum { MOST_CONNECTIONS = 256, IDLE_SECONDS = 120 };

const char *request_header(const Request *request, const char *name) {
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

enum MHD_Result request_reply(const Request *request, unsigned status, Slice body, const char *const *headers) {
    return queue(request, status,
                 library.MHD_create_response_from_buffer(body.size, (void *)body.data, MHD_RESPMEM_MUST_COPY), headers);
}

enum MHD_Result request_stream(const Request *request, MHD_ContentReaderCallback read,
                               MHD_ContentReaderFreeCallback end, void *payload, const char *const *headers) {
    struct MHD_Response *response =
        library.MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 64 * KIB, read, payload, end);
    if (!response)
        end(payload);
    return queue(request, MHD_HTTP_OK, response, headers);
}

enum MHD_Result request_refuse(const Request *request, unsigned status, const char *reason, const char *name,
                               const char *value) {
    return request_reply(request, status, slice_of(reason),
                         (const char *[]){"Content-Type", "text/plain", name, value, NULL});
}

bool authority_is_local(Slice authority) {
    const char *end = slice_starts(authority, "[") ? memchr(authority.data, ']', authority.size) : NULL;
    Slice host = {authority.data, end ? (size_t)(end - authority.data) + 1 : strcspn(authority.data, ":")},
          port = slice_from(authority, host.size);
    int64_t number;
    return (slice_is_caseless(host, "localhost") || slice_is(host, "127.0.0.1") || slice_is(host, "[::1]")) &&
           (!port.size || (port.data[0] == ':' && integer_parse(&number, slice_from(port, 1))));
}

bool secret_matches(Slice given, const char *secret) {
    return text_equal(digest_of(given).hex, digest_of(slice_of(secret)).hex);
}

static enum MHD_Result on_request(void *payload, struct MHD_Connection *connection, const char *url, const char *method,
                                  const char *version, const char *data, size_t *size, void **state) {
    (void)version;
    const Service *service = payload;
    Request *request = *state;
    if (!request) {
        if ((request = *state = calloc(1, sizeof *request)) == NULL)
            return MHD_NO;
        context_begin(&request->ctx, &request->call, service->limits, NULL);
        request->body.call = request->reply.call = &request->call;
        request->connection = connection;
        request->url = text_copy(&request->ctx, url);
        request->method = text_copy(&request->ctx, method);
        return service->admit(service->self, request);
    }
    if (!*size)
        return service->answer(service->self, request);
    buffer_append(&request->body, (Slice){data, *size});
    *size = 0;
    return request->body.size > service->most_body ? MHD_NO : MHD_YES;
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

int daemon_resolve(Daemon *out, Context *ctx, const char *address) {
    const char *colon = strrchr(address, ':');
    Slice host = colon ? slice_between(address, colon) : (Slice){0};
    host = slice_starts(host, "[") && host.size > 1 ? (Slice){host.data + 1, host.size - 2} : host;
    struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    *out = (Daemon){.authority = address};
    if (getaddrinfo(host.size && !slice_is(host, "localhost") ? slice_copy(ctx, host) : "127.0.0.1",
                    colon ? colon + 1 : address, &hints, &out->address))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Write a port, or an IP address and a port, as in 127.0.0.1:8765.",
                    "\"%s\" is not an address", address);
    TRY(context_defer(ctx, (void (*)(void *))freeaddrinfo, out->address));
    const void *found = out->address->ai_addr;
    out->is_loopback = out->address->ai_family == AF_INET6
                           ? IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)found)->sin6_addr)
                           : ntohl(((const struct sockaddr_in *)found)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    return 0;
}

int daemon_start(Daemon *daemon, Context *ctx, Service *service) {
    const struct addrinfo *found = daemon->address;
    TRY(library_load(&library, ctx, (const char *[]){"libmicrohttpd.so.12", NULL}, "libmicrohttpd12",
                     (const char *[]){FUNCTIONS(NAME) NULL}));
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL |
                     (found->ai_family == AF_INET6 ? MHD_USE_IPv6 : 0);
    daemon->running = library.MHD_start_daemon(flags, 0, NULL, NULL, on_request, service, MHD_OPTION_SOCK_ADDR,
                                               found->ai_addr, MHD_OPTION_NOTIFY_COMPLETED, on_done, NULL,
                                               MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                                               MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!daemon->running)
        return FAIL(ctx, QUIRE_IO, "Choose a port that is free.", "cannot listen on %s", daemon->authority);
    char host[INET6_ADDRSTRLEN] = "";
    getnameinfo(found->ai_addr, found->ai_addrlen, host, sizeof host, NULL, 0, NI_NUMERICHOST);
    daemon->authority = text_format(ctx, found->ai_family == AF_INET6 ? "[%s]:%u" : "%s:%u", host,
                                    library.MHD_get_daemon_info(daemon->running, MHD_DAEMON_INFO_BIND_PORT)->port);
    return 0;
}

void daemon_stop(Daemon *daemon) {
    library.MHD_stop_daemon(daemon->running);
}
