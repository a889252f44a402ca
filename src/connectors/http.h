/* One exchange over libcurl, which is loaded when first needed. It follows no redirect and repeats nothing. */
#pragma once

#include "connectors/connectors.h"

typedef struct Request {
    const char *method; /* NULL for GET. */
    const char *url;
    const char *headers[3]; /* Whole lines. Any may be NULL. */
    const Json *json;       /* The body; or else the next two. */
    Slice body;
    const char *type;
    const int *sink;    /* Takes the body of a success, in place of the reply. A 206 is appended. */
    bool is_large;      /* The reply may hold a whole attachment. */
    bool is_repeatable; /* Doing it twice does no harm. A GET always is. */
} Request;

typedef struct Reply {
    long status; /* 0 if the exchange broke off, and then `failure` says why. */
    const char *failure;
    bool was_sent;
    Json *json; /* NULL unless the body is a JSON object. */
    const char *location, *range, *content_range, *retry_after;
} Reply;

/* `token` may be NULL. A broken connection is no failure of this function: see the reply's status. */
int http_exchange(Reply *out, Cloud *cloud, const Request *request, const char *token);
bool request_is_repeatable(const Request *request);

/* "https://host:port" in lower case. NULL for what is neither HTTPS nor plain HTTP to loopback. */
const char *url_origin(Context *ctx, const char *url);
/* All but letters, digits and -._~ is percent-encoded. NULL gives "". */
const char *url_encode(Context *ctx, const char *text);
/* Base64 for URLs, with no padding. */
const char *url_base64(Context *ctx, Slice bytes);
/* name=value&..., from pairs that end with a NULL name. A pair whose value is NULL is left out. */
const char *url_form(Context *ctx, const char *const *pairs);
#define FORM(ctx, ...) url_form(ctx, (const char *const[]){__VA_ARGS__, NULL})
