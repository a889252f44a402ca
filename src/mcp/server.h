/* The Model Context Protocol, over the composition's tools: the handshake revisions and the stateless one. */
#pragma once

#include "base/json.h"
#include "preview/preview.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>

#define STATELESS_REVISION "2026-07-28"
#define META_REVISION "io.modelcontextprotocol/protocolVersion"
#define TOO_MANY_CALLS "Too many calls are waiting (limits.waiting_calls). Call again later."

enum {
    RPC_PARSE_ERROR = -32700,
    RPC_BAD_REQUEST = -32600,
    RPC_NO_METHOD = -32601,
    RPC_BAD_PARAMS = -32602,
    RPC_INTERNAL = -32603,
    RPC_NO_RESOURCE = -32002,
    RPC_HEADER_MISMATCH = -32020,
    RPC_BAD_REVISION = -32022
};

typedef struct Exchange Exchange;

typedef struct Server {
    quire_composition *composition;
    Limits limits;
    pthread_mutex_t lock;
    Exchange *running;
    atomic_bool has_worked;  /* Since it last gave memory back. */
    atomic_bool is_stopping; /* Every call is cancelled, and says so in its reply. */
    Preview *preview;        /* For the clients that show apps. */
} Server;

/* One message from a client, until it has been answered. */
struct Exchange {
    Server *server;
    Call call;
    Context ctx;
    Json *message;
    Json *outline;      /* In place of a message that could not be parsed. May be NULL too. */
    const char *client; /* Tells apart the ids of several clients; "" on stdio. */
    /* Sends one JSON message: progress, and then the reply. */
    void (*send)(Exchange *exchange, Slice message);
    void *transport;
    bool streams;          /* The transport can send more than the one reply. */
    bool shows_apps;       /* The client has offered the extension, in this message or in its handshake. */
    atomic_bool cancelled; /* By the client, which then gets no reply. */
    int error_code;        /* Of a JSON-RPC error that was the reply; else 0. */

    Exchange *next;
    const char *key;
    int64_t progress;
};

/* What it keeps lives as long as the context. */
int server_init(Server *server, Context *ctx, quire_composition *composition);
/* As poll with no timeout. Whenever no call is running, it gives freed memory back to the system. */
int server_poll(Server *server, struct pollfd *files, size_t count);
/* Waits until nothing is running. The server is stopping as soon as `stop`, a descriptor, is readable. */
void server_drain(Server *server, int stop);

/* NULL when memory has run out. Its `message` is NULL if the text is not JSON. */
Exchange *exchange_new(Server *server, Slice text, const char *client);
/* From here on it can be cancelled, and server_drain waits for it. False if too many are running. */
bool exchange_enlist(Exchange *exchange);
/* Sends the reply, if the message is one that has any. */
void exchange_answer(Exchange *exchange);
void exchange_refuse(Exchange *exchange, int code, const char *message);
void exchange_free(Exchange *exchange);
/* Whether it may take long, and so needs a thread of its own. */
bool exchange_is_slow(const Exchange *exchange);
/* The revision that a stateless request names, or NULL. */
const char *message_revision(const Json *message);
bool revision_is_known(const char *revision);

/* The methods. Each fills `result`, or returns a JSON-RPC code with its message in the context's error. */
int mcp_list_tools(Json *result, Exchange *exchange, const Json *params);
int mcp_call_tool(Json *result, Exchange *exchange, const Json *params);
int mcp_list_resources(Json *result, Exchange *exchange, const Json *params);
int mcp_read_resource(Json *result, Exchange *exchange, const Json *params);
/* Adds a result's `images` to its content, as large as clients take them. */
void mcp_add_pictures(Exchange *exchange, Json *content, const Json *images);

/* MCP Apps: the preview's page as the view of office_render, and the tool by which that page asks for what it shows. */
#define APPS_EXTENSION "io.modelcontextprotocol/ui"
#define APP_TYPE "text/html;profile=mcp-app"
#define APP_URI "ui://quire/preview.html"
#define APP_TOOL "preview"

/* Whether a handshake or a stateless request says that the client shows apps. */
bool message_offers_apps(const Json *message);
bool app_is_offered(const Exchange *exchange);
/* Gives office_render its view, and adds the page's tool. */
int app_list_tools(Json *tools, Context *ctx);
/* With `has_page` as it is read, and without as it is listed. */
Json *app_resource(Context *ctx, bool has_page);
int app_call(Json *result, Exchange *exchange, const Json *arguments);

/* Each runs until its input ends or `stop`, a descriptor, becomes readable. */
int mcp_serve_stdio(Context *ctx, Server *server, int stop);
/* `address` is PORT or HOST:PORT. `token` may be NULL on loopback. */
int mcp_serve_http(Context *ctx, Server *server, const char *address, const char *token, int stop);
