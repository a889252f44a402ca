/* The server's two transports. The input is a choice, and then lines for stdio, or headers, a blank line and a body. */
#include "base/file.h"
#include "fuzz/fuzz.h"
#include "mcp/server.h"

#include <arpa/inet.h>

#define META "'_meta':{'" META_REVISION "':'" STATELESS_REVISION "','io.modelcontextprotocol/clientCapabilities':{}}"

static Server server;
static struct sockaddr_in address = {.sin_family = AF_INET};

static void *serve_http(void *unused) {
    Call state;
    Context ctx;
    context_begin(&ctx, &state, &default_limits, NULL);
    mcp_serve_http(&ctx, &server, text_format(&ctx, "%u", ntohs(address.sin_port)), NULL, -1);
    fuzz_fail("%s", state.error.message);
    return unused;
}

static void prepare(void) {
    static const char *const messages[] = {
        "'id':1,'method':'initialize','params':{'protocolVersion':'2025-06-18'}",
        "'id':'a','method':'tools/list'",
        "'id':2,'method':'tools/"
        "call','params':{'name':'text_analyze','arguments':{'text':'a'},'_meta':{'progressToken':1}}",
        "'id':2,'method':'tools/call','params':{'name':'text_analyze','arguments':{'text':'a'}," META "}",
        "'id':3,'method':'server/discover','params':{" META "}",
        "'id':4,'method':'resources/list'",
        "'id':5,'method':'resources/read','params':{'uri':'skill://xlsx/SKILL.md'}",
        "'method':'notifications/cancelled','params':{'requestId':2}"};
    for (size_t index = 0; index < COUNT(messages); index++) {
        const char *message = quoted("{'jsonrpc':'2.0',%s}", messages[index]);
        seed(CHOICES(0), slice_of(message));
        seed(CHOICES(0), slice_of(quoted("[%s]\n%s\n", message, message)));
        seed(CHOICES(1),
             slice_of(quoted("Host: localhost:1\r\nOrigin: http://[::1]\r\nAccept: text/event-stream\r\n%s\r\n%s",
                             strstr(message, META_REVISION)
                                 ? "MCP-Protocol-Version: " STATELESS_REVISION
                                   "\r\nMcp-Method: tools/call\r\nMcp-Name: =?base64?dGV4dF9hbmFseXpl?=\r\n"
                                 : "",
                             message)));
    }
    configure("{'tools':{'offered':['text_analyze']},'limits':{'running_calls':1,'waiting_calls':1}}");
    static Call call;
    static Context lasting;
    context_begin(&lasting, &call, &default_limits, NULL);
    assert_int_equal(server_init(&server, &lasting, fixture.composition), 0);
    /* The server takes a port that the kernel has just found free. */
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int probe = socket(AF_INET, SOCK_STREAM, 0);
    assert_false(bind(probe, (struct sockaddr *)&address, sizeof address) ||
                 getsockname(probe, (struct sockaddr *)&address, &(socklen_t){sizeof address}));
    close(probe);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, serve_http, NULL), 0);
}

static void run_stdio(Context *ctx, Slice input) {
    int in = -1, out = -1;
    AUTO_CLOSE int shown = dup(STDOUT_FILENO);
    assert_false(file_temporary_with(&in, ctx, input) || file_temporary(&out, ctx));
    lseek(in, 0, SEEK_SET);
    dup2(in, STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    mcp_serve_stdio(ctx, &server, -1);
    dup2(shown, STDOUT_FILENO);
    BUFFER(replies, ctx);
    assert_int_equal(file_read_all(&replies, ctx, out), 0);
    Json *reply;
    for (Slice rest = buffer_slice(&replies), line; rest.size && slice_split(&line, &rest, '\n');)
        REQUIRE(!json_parse(&reply, ctx, line, "a reply"), "%s", ctx->call->error.message);
}

static void run_http(Context *ctx, Slice input) {
    const char *body = strstr(input.data, "\r\n\r\n");
    BUFFER(request, ctx);
    buffer_format(&request, "POST /mcp HTTP/1.1\r\nConnection: close\r\nContent-Length: %zu\r\n",
                  body ? input.size - (size_t)(body + 4 - input.data) : 0);
    buffer_append(&request, input);
    AUTO_CLOSE int link = socket(AF_INET, SOCK_STREAM, 0);
    /* Closing with a reset leaves no port waiting. */
    setsockopt(link, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    if (connect(link, (struct sockaddr *)&address, sizeof address))
        return;
    file_write_all(link, buffer_slice(&request));
    shutdown(link, SHUT_WR);
    for (char reply[4096]; read(link, reply, sizeof reply) > 0;)
        continue;
    server_drain(&server, -1);
}

static void run(Context *ctx, Slice input) {
    (take_choice(&input, 2) ? run_http : run_stdio)(ctx, input);
}

static void mutate(Buffer *out, Context *ctx, Slice input) {
    const char *start = memchr(input.data, '{', input.size);
    Json *message;
    if (!start || pick(2) || json_parse(&message, ctx, slice_of(start), "the input"))
        return;
    buffer_append(out, slice_between(input.data, start));
    mutate_json(message, ctx, NULL);
    json_write(out, message);
}

const Target target = {prepare, run, mutate};
