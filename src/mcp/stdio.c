/* One message a line. Each tool call has a thread, so the next line is read while it runs. */
#include "base/file.h"
#include "mcp/outline.h"
#include "mcp/server.h"

#include <errno.h>
#include <poll.h>

enum { CHUNK = 64 << 10, ENVELOPE_BYTES = 64 << 10 };

static pthread_mutex_t output_lock = PTHREAD_MUTEX_INITIALIZER;

static void send_line(Exchange *exchange, Slice message) {
    (void)exchange;
    pthread_mutex_lock(&output_lock);
    if (file_write_all(STDOUT_FILENO, message))
        file_write_all(STDOUT_FILENO, slice_of("\n"));
    pthread_mutex_unlock(&output_lock);
}

static void *answer(void *exchange) {
    exchange_answer(exchange);
    exchange_free(exchange);
    return NULL;
}

/* Of a line that was too long, only the outline is given. `shows_apps` is what the handshake said. */
static void take_line(Server *server, bool *shows_apps, Slice line, bool was_too_long) {
    Exchange *exchange = was_too_long || slice_trim(line).size ? exchange_new(server, line, "") : NULL;
    pthread_t thread;
    if (!exchange)
        return;
    if (text_equal(json_string(exchange->message, "method", NULL), "initialize"))
        *shows_apps = exchange->shows_apps;
    if (!message_revision(exchange->message))
        exchange->shows_apps = *shows_apps;
    exchange->send = send_line;
    exchange->streams = true;
    if (was_too_long) {
        exchange_refuse(exchange, RPC_BAD_REQUEST, "The message is past the limit limits.request_bytes");
    } else if (!exchange_is_slow(exchange)) {
        exchange_answer(exchange);
    } else if (!exchange_enlist(exchange) || pthread_create(&thread, NULL, answer, exchange)) {
        exchange_refuse(exchange, RPC_INTERNAL, TOO_MANY_CALLS);
    } else {
        pthread_detach(thread);
        return;
    }
    exchange_free(exchange);
}

/* At the end of input, calls that are running are answered first, so that a script can pipe its requests in. */
int mcp_serve_stdio(Context *ctx, Server *server, int stop) {
    BUFFER(pending, ctx);
    bool is_too_long = false, shows_apps = false;
    Outline outline = {0};
    struct pollfd files[] = {{STDIN_FILENO, POLLIN, 0}, {stop, POLLIN, 0}};
    while (server_poll(server, files, COUNT(files)) > 0 && !files[1].revents) {
        char chunk[CHUNK];
        ssize_t got = read(STDIN_FILENO, chunk, sizeof chunk);
        if (got < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        Slice rest = got > 0 ? (Slice){chunk, (size_t)got} : slice_of("\n"), line;
        while (slice_split(&line, &rest, '\n')) {
            is_too_long |= pending.size + line.size > server->limits.request_bytes + ENVELOPE_BYTES;
            buffer_append(&pending, line);
            if (is_too_long) {
                outline_add(&outline, buffer_slice(&pending));
                buffer_release(&pending);
            }
            if (!rest.data)
                break;
            take_line(server, &shows_apps, is_too_long ? slice_of(outline.text) : buffer_slice(&pending), is_too_long);
            buffer_release(&pending);
            is_too_long = false;
            outline = (Outline){0};
        }
        if (got <= 0)
            break;
    }
    server_drain(server, stop);
    return 0;
}
