#include "connectors/http.h"

#include "base/dynamic.h"
#include "base/file.h"
#include "connectors/provider.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <pthread.h>

enum { CONNECT_SECONDS = 20, STALLED_SECONDS = 60, REPLY_BYTES = 8 * MIB, LARGE_REPLY_BYTES = 72 * MIB };

typedef struct Curl {
    CURLcode (*global_init)(long flags);
    CURL *(*init)(void);
    void (*reset)(CURL *handle);
    void (*cleanup)(CURL *handle);
    CURLcode (*set)(CURL *handle, CURLoption option, ...);
    CURLcode (*get)(CURL *handle, CURLINFO info, ...);
    CURLcode (*perform)(CURL *handle);
    const char *(*describe)(CURLcode code);
    CURL *handle;
} Curl;

typedef struct Exchange {
    Cloud *cloud;
    const Request *request;
    Reply *reply;
    Buffer *body;
    bool has_begun;
    int status;
} Exchange;

static void close_handle(void *object) {
    const Curl *curl = object;
    curl->cleanup(curl->handle);
}

static int load(Cloud *cloud) {
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    Curl *curl = NEW(cloud->ctx, Curl);
    NEED(curl);
    TRY(library_load(curl, cloud->ctx, (const char *[]){"libcurl.so.4", "libcurl-gnutls.so.4", NULL}, "libcurl4",
                     (const char *[]){"curl_global_init", "curl_easy_init", "curl_easy_reset", "curl_easy_cleanup",
                                      "curl_easy_setopt", "curl_easy_getinfo", "curl_easy_perform",
                                      "curl_easy_strerror", NULL}));
    pthread_mutex_lock(&starting);
    curl->handle = curl->global_init(CURL_GLOBAL_DEFAULT) ? NULL : curl->init();
    pthread_mutex_unlock(&starting);
    if (!curl->handle)
        return FAIL(cloud->ctx, QUIRE_IO, "Install the package libcurl4 again.", "libcurl cannot start");
    TRY(context_defer(cloud->ctx, close_handle, curl));
    cloud->curl = curl;
    return 0;
}

static size_t on_header(char *data, size_t size, size_t count, void *payload) {
    const Exchange *exchange = payload;
    Reply *reply = exchange->reply;
    const char *names[] = {"location:", "range:", "content-range:", "retry-after:"};
    const char **values[] = {&reply->location, &reply->range, &reply->content_range, &reply->retry_after};
    Slice line = {data, size * count};
    for (size_t index = 0; index < COUNT(names); index++)
        if (slice_starts_caseless(line, names[index]))
            *values[index] = slice_copy(exchange->cloud->ctx, slice_trim(slice_from(line, strlen(names[index]))));
    return line.size;
}

/* A server may answer a request for a range with the whole. */
static int begin_file(Exchange *exchange, long status) {
    Context *ctx = exchange->cloud->ctx;
    int sink = *exchange->request->sink;
    exchange->has_begun = true;
    if (status != 206)
        return ftruncate(sink, 0) || lseek(sink, 0, SEEK_SET) ? FAIL_IO(ctx, "cannot write the download") : 0;
    return text_starts(text_or(exchange->reply->content_range, ""),
                       text_format(ctx, "bytes %" PRIu64 "-", file_size(sink)))
               ? 0
               : FAIL(ctx, QUIRE_REMOTE, "Download it again.", "the service sent another range than was asked for");
}

static int take_body(Exchange *exchange, Slice bytes) {
    Context *ctx = exchange->cloud->ctx;
    const Request *request = exchange->request;
    long status = 0;
    exchange->cloud->curl->get(exchange->cloud->curl->handle, CURLINFO_RESPONSE_CODE, &status);
    if (request->sink && status / 100 == 2) {
        if (!exchange->has_begun)
            TRY(begin_file(exchange, status));
        if (file_size(*request->sink) + bytes.size > ctx->call->limits->file_bytes)
            return FAIL_LIMIT(ctx, file_bytes, "the size of the download");
        return file_write_all(*request->sink, bytes) ? 0 : FAIL_IO(ctx, "cannot write the download");
    }
    if (exchange->body->size + bytes.size > (request->is_large ? LARGE_REPLY_BYTES : REPLY_BYTES))
        return FAIL(ctx, QUIRE_REMOTE, "Ask for less.", "the service's reply is too large");
    buffer_append(exchange->body, bytes);
    return 0;
}

static size_t on_body(char *data, size_t size, size_t count, void *payload) {
    Exchange *exchange = payload;
    exchange->status = take_body(exchange, (Slice){data, size * count});
    return exchange->status ? 0 : size * count;
}

static int on_progress(void *payload, curl_off_t to_get, curl_off_t got, curl_off_t to_send, curl_off_t sent) {
    Exchange *exchange = payload;
    (void)to_get, (void)got, (void)to_send, (void)sent;
    exchange->status = exchange->status ? exchange->status : context_check(exchange->cloud->ctx);
    return exchange->status != 0;
}

/* libcurl sends a header's text unchecked. */
static int list_headers(struct curl_slist **out, const Cloud *cloud, const Request *request, const char *token) {
    Context *ctx = cloud->ctx;
    const char *type = request->json ? "application/json" : request->type;
    const char *lines[] = {request->headers[0],
                           request->headers[1],
                           request->headers[2],
                           token ? cloud->keys_header : NULL,
                           "Expect:",
                           type ? text_format(ctx, "Content-Type: %s", type) : "Content-Type:",
                           token ? text_format(ctx, "Authorization: Bearer %s", token) : NULL};
    *out = NULL;
    for (size_t index = 0; index < COUNT(lines); index++) {
        if (!lines[index])
            continue;
        if (strpbrk(lines[index], "\r\n"))
            return FAIL(ctx, QUIRE_REMOTE, "Check the token, or try again later.", "a header would hold a line break");
        struct curl_slist *line = NEW(ctx, struct curl_slist);
        NEED(line);
        *line = (struct curl_slist){(char *)lines[index], *out};
        *out = line;
    }
    return 0;
}

bool request_is_repeatable(const Request *request) {
    return !request->method || request->is_repeatable;
}

static void set_options(const Curl *curl, Exchange *exchange, bool is_plain) {
    CURL *handle = curl->handle;
    const Request *request = exchange->request;
    const char *authorities = json_string(exchange->cloud->policy, "ca_file", NULL);
    curl->reset(handle);
    curl->set(handle, CURLOPT_URL, request->url);
    curl->set(handle, CURLOPT_PATH_AS_IS, 1L);
    curl->set(handle, CURLOPT_NOSIGNAL, 1L);
    curl->set(handle, CURLOPT_USERAGENT, "quire/" QUIRE_VERSION);
    curl->set(handle, CURLOPT_SSL_VERIFYPEER, 1L);
    curl->set(handle, CURLOPT_SSL_VERIFYHOST, 2L);
    curl->set(handle, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    if (authorities)
        curl->set(handle, CURLOPT_CAINFO, authorities);
    /* A proxy would read plain HTTP, and has another loopback. */
    if (is_plain || text_starts(request->url, "https://127.0.0.1:"))
        curl->set(handle, CURLOPT_NOPROXY, "*");
    /* When a connection that it has used before dies, libcurl sends the request again by itself. */
    curl->set(handle, CURLOPT_FRESH_CONNECT, (long)!request_is_repeatable(request));
    curl->set(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl->set(handle, CURLOPT_LOW_SPEED_LIMIT, 16L);
    curl->set(handle, CURLOPT_LOW_SPEED_TIME, (long)STALLED_SECONDS);
    curl->set(handle, CURLOPT_HEADERFUNCTION, on_header);
    curl->set(handle, CURLOPT_HEADERDATA, exchange);
    curl->set(handle, CURLOPT_WRITEFUNCTION, on_body);
    curl->set(handle, CURLOPT_WRITEDATA, exchange);
    curl->set(handle, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl->set(handle, CURLOPT_XFERINFODATA, exchange);
    curl->set(handle, CURLOPT_NOPROGRESS, 0L);
    if (request->method) {
        Slice body = request->json ? slice_of(json_print(exchange->cloud->ctx, request->json)) : request->body;
        curl->set(handle, CURLOPT_CUSTOMREQUEST, request->method);
        curl->set(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.size);
        curl->set(handle, CURLOPT_POSTFIELDS, text_or(body.data, ""));
    }
}

int http_exchange(Reply *out, Cloud *cloud, const Request *request, const char *token) {
    Context *ctx = cloud->ctx;
    const char *origin = url_origin(ctx, request->url);
    bool is_plain = origin && text_starts(origin, "http:");
    struct curl_slist *headers;
    BUFFER(body, ctx);
    Exchange exchange = {cloud, request, out, &body, false, 0};
    *out = (Reply){0};
    /* A service on the internet must not be able to point quire at this machine's own ports. */
    if (!origin || (is_plain && !strstr(provider_origins(cloud), "http://")))
        return FAIL(ctx, QUIRE_REMOTE, "Check the connector's origins in the config.",
                    "the service named an address that is not HTTPS");
    if (!cloud->curl)
        TRY(load(cloud));
    const Curl *curl = cloud->curl;
    TRY(list_headers(&headers, cloud, request, token));
    set_options(curl, &exchange, is_plain);
    curl->set(curl->handle, CURLOPT_HTTPHEADER, headers);
    TRY(context_check(ctx));
    CURLcode code = curl->perform(curl->handle);
    long sent = 0;
    curl->get(curl->handle, CURLINFO_REQUEST_SIZE, &sent);
    curl->set(curl->handle, CURLOPT_NOPROGRESS, 1L);
    out->was_sent = sent > 0;
    TRY(exchange.status);
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        return FAIL(ctx, QUIRE_REMOTE, "If the network has its own authority, name its file as connectors.ca_file.",
                    "the certificate of %s cannot be verified", origin);
    if (code) {
        out->failure = curl->describe(code);
        return 0;
    }
    curl->get(curl->handle, CURLINFO_RESPONSE_CODE, &out->status);
    if (request->sink && out->status / 100 == 2 && !exchange.has_begun)
        return begin_file(&exchange, out->status);
    if (!body.size || json_parse(&out->json, ctx, buffer_slice(&body), "the reply") || !cJSON_IsObject(out->json))
        out->json = NULL;
    return 0;
}
