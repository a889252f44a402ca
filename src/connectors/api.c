#include "connectors/api.h"

#include "base/file.h"
#include "base/number.h"
#include "connectors/provider.h"
#include "connectors/tokens.h"

#include <poll.h>

enum { MOST_REDIRECTS = 5, MOST_PAGES = 200, USUAL_LIMIT = 25, LONGEST_WAIT_SECONDS = 65, TICK_MS = 50 };
/* Their waits come to 63.75 seconds, which outlasts a quota by the minute. */
enum { MOST_THROTTLED_ATTEMPTS = 9 };

int api_pause(Context *ctx, double seconds) {
    for (uint64_t until = clock_ms() + (uint64_t)(seconds * 1000); clock_ms() < until; poll(NULL, 0, TICK_MS))
        TRY(context_check(ctx));
    return 0;
}

int api_back_off(Cloud *cloud, const Reply *reply, unsigned attempt) {
    double seconds;
    if (!reply->retry_after || !number_parse(&seconds, slice_of(reply->retry_after)) || seconds < 0)
        seconds = 0.25 * (1U << attempt);
    if (seconds > LONGEST_WAIT_SECONDS)
        return FAIL(cloud->ctx, QUIRE_REMOTE, text_format(cloud->ctx, "Try again in %.0f seconds.", seconds),
                    "%s is throttling requests", cloud->provider->name);
    context_progress(cloud->ctx, "waiting %.0f s to ask %s again", seconds, cloud->provider->name);
    return api_pause(cloud->ctx, seconds);
}

int api_fail_unknown(Cloud *cloud, const char *reason) {
    cloud->is_unknown = true;
    return FAIL(cloud->ctx, QUIRE_REMOTE,
                "Look whether it happened. Only if it did not, make the same call with repeat: true.",
                "the outcome is unknown: %s", reason);
}

int api_fail_malformed(Cloud *cloud) {
    return FAIL(cloud->ctx, QUIRE_REMOTE, "Try again later.", "the reply of %s is malformed", cloud->provider->name);
}

static const char *reason_of(const Reply *reply) {
    const char *paths[] = {"error/errors/0/reason", "error/code", "error/status"}, *reason = NULL;
    for (size_t index = 0; index < COUNT(paths) && !reason; index++)
        reason = field_text(reply->json, paths[index]);
    return text_or(reason, "");
}

int api_fail(Cloud *cloud, const Reply *reply) {
    static const struct {
        long status;
        int code;
        const char *hint;
    } known[] = {
        {400, QUIRE_REMOTE, "Check the arguments."},
        {401, QUIRE_REMOTE, "The user must sign in again, with quire login or a new token."},
        {403, QUIRE_REMOTE, "The account lacks access to it, or the sign-in lacks the scope."},
        {404, QUIRE_NOT_FOUND, "Take the id from a list or a search."},
        {409, QUIRE_CONFLICT, "Use another name, or download the file that is there and replace it."},
        {412, QUIRE_CONFLICT, "Someone has changed it. Download it again, and repeat the edit."},
        {423, QUIRE_CONFLICT, "Someone has it open. Try again later."},
        {507, QUIRE_REMOTE, "The account's storage is full."},
    };
    Context *ctx = cloud->ctx;
    if (!reply->status)
        return FAIL(ctx, QUIRE_REMOTE, "Check the network, and try again.", "the connection to %s failed: %s",
                    cloud->provider->name, text_or(reply->failure, "no reply"));
    size_t index = 0;
    while (index < COUNT(known) && known[index].status != reply->status)
        index++;
    const char *said =
        text_format(ctx, "%s %s", reason_of(reply), text_or(field_text(reply->json, "error/message"), ""));
    return FAIL(ctx, index < COUNT(known) ? known[index].code : QUIRE_REMOTE,
                index < COUNT(known) ? known[index].hint : "Try again later.", "%s answered %ld %s",
                cloud->provider->name, reply->status, text_brief(ctx, secrets_mask(cloud, said), 300));
}

/* Such a request was turned away unread, so even a write may be sent again. */
static bool is_throttled(const Reply *reply) {
    return reply->status == 429 || reply->status == 509 ||
           (reply->status == 403 && text_in(reason_of(reply), "rateLimitExceeded userRateLimitExceeded"));
}

bool api_may_retry(const Reply *reply, unsigned attempt) {
    if (is_throttled(reply))
        return attempt + 1 < MOST_THROTTLED_ATTEMPTS;
    return attempt + 1 < MOST_ATTEMPTS && (!reply->status || (reply->status >= 500 && reply->status != 507));
}

static bool is_own_origin(const Cloud *cloud, const char *url) {
    const char *origin = url_origin(cloud->ctx, url);
    return origin && text_in(origin, provider_url(cloud, cloud->provider->api_origins, ""));
}

static int follow_redirects(Reply *out, Cloud *cloud, Request request) {
    Context *ctx = cloud->ctx;
    for (unsigned count = 0; count <= MOST_REDIRECTS; count++) {
        TRY(http_exchange(out, cloud, &request, is_own_origin(cloud, request.url) ? cloud->token : NULL));
        if (request.method || out->status / 100 != 3 || !out->location)
            return 0;
        request.url =
            text_format(ctx, "%s%s", *out->location == '/' ? url_origin(ctx, request.url) : "", out->location);
    }
    return FAIL(ctx, QUIRE_REMOTE, "Try again later.", "%s redirects without end", cloud->provider->name);
}

static int request_until_done(Reply *out, bool *was_resumed, Cloud *cloud, Request request) {
    bool is_renewed = false;
    uint64_t furthest = 0;
    if (!cloud->token)
        TRY(token_obtain(cloud));
    for (unsigned attempt = 0;;) {
        int status = follow_redirects(out, cloud, request);
        bool is_unsure = !out->status || (out->status >= 500 && out->status != 507 && !is_throttled(out));
        if (is_unsure && out->was_sent && !request_is_repeatable(&request))
            return api_fail_unknown(cloud, out->status
                                               ? text_format(cloud->ctx, "the service answered %ld", out->status)
                                               : "the request was sent, and no whole answer came");
        if (status || out->status / 100 == 2)
            return status;
        if (out->status == 401 && !is_renewed) {
            is_renewed = true;
            TRY(token_obtain(cloud));
            continue;
        }
        uint64_t size = request.sink ? file_size(*request.sink) : 0;
        attempt = size > furthest ? 0 : attempt;
        furthest = MAX(furthest, size);
        if (!api_may_retry(out, attempt))
            return api_fail(cloud, out);
        TRY(api_back_off(cloud, out, attempt++));
        if (request.sink)
            request.headers[2] = size ? text_format(cloud->ctx, "Range: bytes=%" PRIu64 "-", size) : NULL;
        if (size && was_resumed)
            *was_resumed = true;
    }
}

int api_request(Reply *out, Cloud *cloud, const Request *request) {
    return request_until_done(out, NULL, cloud, *request);
}

int api_download(bool *was_resumed, Cloud *cloud, Request request, int file) {
    Reply reply;
    request.sink = &file;
    return request_until_done(&reply, was_resumed, cloud, request);
}

int api_json(Json **out, Cloud *cloud, const Request *request) {
    Reply reply;
    TRY(api_request(&reply, cloud, request));
    *out = reply.json;
    return *out                             ? 0
           : request_is_repeatable(request) ? api_fail_malformed(cloud)
                                            : api_fail_unknown(cloud, "the service's reply is malformed");
}

/* STOP if there are more. */
static int collect(Json **out, Cloud *cloud, Request request, const char *key, int64_t offset, int64_t limit) {
    Context *ctx = cloud->ctx;
    const char *first = request.url;
    int64_t seen = 0;
    bool is_partial = false;
    NEED(*out = json_new_array(ctx));
    for (unsigned count = 0; count < MOST_PAGES; count++) {
        Json *page;
        TRY(api_json(&page, cloud, &request));
        Json *items = json_get(page, key);
        if (items && !cJSON_IsArray(items))
            return api_fail_malformed(cloud);
        if (!is_partial && json_boolean(page, "incompleteSearch", false)) {
            is_partial = true;
            context_warn(ctx, "search_incomplete", "the service did not search every drive, so files may be missing");
        }
        EACH_JSON (item, items) {
            if (seen == offset + limit)
                return STOP;
            if (seen++ >= offset)
                json_add(*out, NULL, json_copy(ctx, item));
        }
        const char *next = field_text(page, cloud->provider->next_page);
        if (!next)
            return 0;
        request.url =
            provider_is_microsoft(cloud) ? next : text_format(ctx, "%s&pageToken=%s", first, url_encode(ctx, next));
        if (!is_own_origin(cloud, request.url))
            return FAIL(ctx, QUIRE_REMOTE, "Check api_origin in the config.",
                        "the next page is not at the provider's origin");
    }
    return FAIL(ctx, QUIRE_REMOTE, "Narrow the search.", "the list has not ended after %d pages", MOST_PAGES);
}

int api_list(Json **out, Cloud *cloud, Request request, const char *key) {
    int64_t offset = json_integer(cloud->arguments, "offset", 0),
            limit = json_integer(cloud->arguments, "limit", USUAL_LIMIT);
    int status = collect(out, cloud, request, key, offset, limit);
    if (status == STOP)
        json_add_integer(cloud->ctx, cloud->result, "next_offset", offset + limit);
    return status == STOP ? 0 : status;
}

int api_list_all(Json **out, Cloud *cloud, Request request, const char *key) {
    return collect(out, cloud, request, key, 0, INT64_MAX);
}
