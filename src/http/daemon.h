/* An HTTP server, by libmicrohttpd with a thread for each connection. */
#pragma once

#include "base/buffer.h"

#include <microhttpd.h>

typedef struct Request {
    Call call;
    Context ctx;
    const char *url, *method;
    Buffer body, reply;
    struct MHD_Connection *connection;
} Request;

/* Each function queues a reply or not, and gives MHD_NO to close the connection. */
typedef struct Service {
    const Limits *limits;
    uint64_t most_body;
    void *self;
    /* Sees a request before its body is read, and may refuse it. */
    enum MHD_Result (*admit)(void *self, Request *request);
    enum MHD_Result (*answer)(void *self, Request *request);
} Service;

typedef struct Daemon {
    struct addrinfo *address;
    bool is_loopback;
    const char *authority; /* As in 127.0.0.1:8765, once it has started. */
    struct MHD_Daemon *running;
} Daemon;

/* `address` is PORT or HOST:PORT. Port 0 is any that is free. */
int daemon_resolve(Daemon *out, Context *ctx, const char *address);
int daemon_start(Daemon *daemon, Context *ctx, Service *service);
/* Waits for the requests that are being answered. */
void daemon_stop(Daemon *daemon);

const char *request_header(const Request *request, const char *name);
/* `headers` are names and values, and end with NULL. */
enum MHD_Result request_reply(const Request *request, unsigned status, Slice body, const char *const *headers);
/* With a body that `read` gives piece by piece. `end` is called whatever happens. */
enum MHD_Result request_stream(const Request *request, MHD_ContentReaderCallback read,
                               MHD_ContentReaderFreeCallback end, void *payload, const char *const *headers);
/* In plain text. `name` and `value` are one more header, or NULL. */
enum MHD_Result request_refuse(const Request *request, unsigned status, const char *reason, const char *name,
                               const char *value);

/* Whether a Host, or an Origin less its scheme, names this machine. It must end with a NUL. */
bool authority_is_local(Slice authority);
/* The time taken says nothing of the secret. */
bool secret_matches(Slice given, const char *secret);
