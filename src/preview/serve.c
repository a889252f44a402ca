/* The preview over HTTP: GET /SECRET/ is the page, and POST /SECRET/ask a question. There is nothing else. */
#include "base/file.h"
#include "http/daemon.h"
#include "preview/internal.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/random.h>

enum { MOST_QUESTION_BYTES = 64 << 10, SECRET_LENGTH = 32, REST_MS = 5000 };

typedef struct Site {
    Preview *preview;
    const char *secret;
    atomic_bool is_stopping;
} Site;

/* Any other page, on this machine too, has another Origin. The port is free, for the sake of a tunnel. */
static bool comes_from_a_stranger(Request *request) {
    const char *host = text_or(request_header(request, "Host"), ""), *origin = request_header(request, "Origin");
    return !authority_is_local(slice_of(host)) ||
           (origin && !text_equal_caseless(origin, text_format(&request->ctx, "http://%s", host)));
}

static enum MHD_Result admit(void *self, Request *request) {
    const Site *site = self;
    if (comes_from_a_stranger(request))
        return request_refuse(request, MHD_HTTP_FORBIDDEN, "This Host or Origin is not allowed.\n", NULL, NULL);
    if (strlen(request->url) <= SECRET_LENGTH ||
        !secret_matches((Slice){request->url + 1, SECRET_LENGTH}, site->secret))
        return request_refuse(request, MHD_HTTP_FORBIDDEN, "Open the whole address that quire watch printed.\n", NULL,
                              NULL);
    const char *rest = request->url + 1 + SECRET_LENGTH, *method = text_equal(rest, "/ask") ? "POST" : "GET";
    if (!text_in(rest, "/ /ask"))
        return request_refuse(request, MHD_HTTP_NOT_FOUND, "There is no such page.\n", NULL, NULL);
    if (!text_equal(request->method, method))
        return request_refuse(request, MHD_HTTP_METHOD_NOT_ALLOWED, "That method is not served.\n", "Allow", method);
    return MHD_YES;
}

static bool is_cancelled(void *site) {
    return ((Site *)site)->is_stopping;
}

static enum MHD_Result reply(Request *request, const char *type, const char *body, const char *nonce) {
    const char *policy = text_format(&request->ctx,
                                     "default-src 'none'; script-src 'nonce-%s'; style-src 'nonce-%s'; img-src data:; "
                                     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
                                     nonce, nonce);
    if (request->call.exhausted)
        return MHD_NO;
    return request_reply(request, MHD_HTTP_OK, slice_of(body),
                         (const char *[]){"Content-Type", type, "Content-Security-Policy", policy, "Cache-Control",
                                          "no-store", "Referrer-Policy", "same-origin", "X-Content-Type-Options",
                                          "nosniff", NULL});
}

static enum MHD_Result answer(void *self, Request *request) {
    Site *site = self;
    Context *ctx = &request->ctx;
    const char *nonce = random_name(ctx);
    Json *question;
    if (text_equal(request->method, "GET"))
        return reply(request, "text/html; charset=utf-8", preview_page(ctx, nonce), nonce);
    if (json_parse(&question, ctx, buffer_slice(&request->body), "the question"))
        return request_refuse(request, MHD_HTTP_BAD_REQUEST, "The question is not JSON.\n", NULL, NULL);
    quire_call_options options = {QUIRE_OPTIONS_VERSION, 0, site, is_cancelled, NULL};
    return reply(request, "application/json", json_print(ctx, preview_ask(ctx, site->preview, question, &options)),
                 nonce);
}

int preview_serve(Context *ctx, Preview *preview, const char *port, int stop,
                  void (*announce)(void *payload, const char *address), void *payload) {
    uint64_t random[2];
    if (getrandom(random, sizeof random, 0) != sizeof random)
        return FAIL_IO(ctx, "cannot make a secret");
    Site site = {.preview = preview, .secret = text_format(ctx, "%016" PRIx64 "%016" PRIx64, random[0], random[1])};
    Service service = {&preview->composition->limits, MOST_QUESTION_BYTES, &site, admit, answer};
    Daemon daemon;
    mallopt(M_ARENA_MAX, 1); /* malloc_trim leaves the top of every heap but the first. */
    TRY(daemon_resolve(&daemon, ctx, text_format(ctx, "127.0.0.1:%s", port)));
    TRY(daemon_start(&daemon, ctx, &service));
    announce(payload, text_format(ctx, "http://%s/%s/", daemon.authority, site.secret));
    while (TEMP_FAILURE_RETRY(poll(&(struct pollfd){stop, POLLIN, 0}, 1, REST_MS)) == 0)
        malloc_trim(0);
    site.is_stopping = true;
    daemon_stop(&daemon);
    return 0;
}
