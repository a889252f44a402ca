/* Signing in: by browser, with a redirect to loopback and PKCE, or for Microsoft by a device code. */
#include "base/file.h"
#include "connectors/actions.h"
#include "connectors/tokens.h"

#include <netinet/in.h>
#include <nettle/sha2.h>
#include <poll.h>
#include <sys/random.h>
#include <sys/socket.h>

#define GOOGLE_SCOPE " https://www.googleapis.com/auth/"

enum {
    LOGIN_MS = 15 * 60 * 1000,
    TICK_MS = 200,
    REQUEST_WAIT_MS = 2000,
    USUAL_INTERVAL_SECONDS = 5,
    LONGEST_INTERVAL_SECONDS = 60
};

typedef void (*Tell)(Context *ctx, const char *text);

/* No more is asked for than the config allows. */
static const char *scopes_of(const Cloud *cloud) {
    static const struct {
        const char *writes, *microsoft[2], *google[2];
    } areas[] = {
        {"upload replace share",
         {" Files.Read.All", " Files.ReadWrite.All"},
         {GOOGLE_SCOPE "drive.readonly", GOOGLE_SCOPE "drive"}},
        {"draft send",
         {" Mail.Read", " Mail.ReadWrite"},
         {GOOGLE_SCOPE "gmail.readonly", GOOGLE_SCOPE "gmail.readonly" GOOGLE_SCOPE "gmail.compose"}},
        {"send", {"", " Mail.Send"}, {"", ""}},
        {"create_event invite",
         {" Calendars.Read", " Calendars.ReadWrite"},
         {GOOGLE_SCOPE "calendar.events.readonly", GOOGLE_SCOPE "calendar.events"}},
        {"create_task complete_task",
         {" Tasks.Read", " Tasks.ReadWrite"},
         {GOOGLE_SCOPE "tasks.readonly", GOOGLE_SCOPE "tasks"}},
    };
    BUFFER(scopes, cloud->ctx);
    buffer_add(&scopes, provider_is_microsoft(cloud) ? "offline_access" : "");
    for (size_t index = 0; index < COUNT(areas); index++)
        buffer_add(&scopes,
                   (provider_is_microsoft(cloud) ? areas[index].microsoft
                                                 : areas[index].google)[policy_allows(cloud, areas[index].writes)]);
    return json_string(cloud->account, "scopes", slice_copy(cloud->ctx, slice_trim(buffer_slice(&scopes))));
}

static int fail_too_late(Context *ctx) {
    return FAIL(ctx, QUIRE_TIMEOUT, "Run quire login again.", "the sign-in was not finished in time");
}

static int login_by_device_code(Cloud *cloud, Tell tell) {
    Context *ctx = cloud->ctx;
    Reply reply;
    TRY(token_post(&reply, cloud, "devicecode", FORM(ctx, "scope", scopes_of(cloud))));
    const char *device = secrets_add(cloud, field_text(reply.json, "device_code")),
               *code = field_text(reply.json, "user_code"), *page = field_text(reply.json, "verification_uri");
    if (!device || !code || !page)
        return token_fail(cloud, &reply);
    double interval = json_number(reply.json, "interval", USUAL_INTERVAL_SECONDS);
    tell(ctx, text_format(ctx, "Open %s and enter the code %s", page, code));
    for (uint64_t until = clock_ms() + LOGIN_MS; clock_ms() < until;) {
        TRY(api_pause(ctx, MIN(MAX(interval, 0.1), LONGEST_INTERVAL_SECONDS)));
        TRY(token_post(&reply, cloud, "token",
                       FORM(ctx, "grant_type", "urn:ietf:params:oauth:grant-type:device_code", "device_code", device)));
        const char *error = field_text(reply.json, "error");
        if (text_equal(error, "slow_down"))
            interval += USUAL_INTERVAL_SECONDS;
        else if (!text_equal(error, "authorization_pending"))
            return token_save_login(cloud, &reply);
    }
    return fail_too_late(ctx);
}

static int random_text(const char **out, Context *ctx) {
    char bytes[32];
    if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes)
        return FAIL_IO(ctx, "cannot get random bytes");
    *out = url_base64(ctx, (Slice){bytes, sizeof bytes});
    return 0;
}

static const char *challenge_of(Context *ctx, const char *verifier) {
    struct sha256_ctx hash;
    uint8_t bytes[SHA256_DIGEST_SIZE];
    sha256_init(&hash);
    sha256_update(&hash, strlen(verifier), (const uint8_t *)verifier);
    sha256_digest(&hash, sizeof bytes, bytes);
    return url_base64(ctx, (Slice){(const char *)bytes, sizeof bytes});
}

/* A parameter in the first line of a request, still percent-encoded. */
static const char *parameter_of(Context *ctx, const char *request, const char *name) {
    const char *query = strchr(request, '?'), *prefix = text_format(ctx, "%s=", name);
    for (Slice rest = {query ? query + 1 : "", query ? strcspn(query + 1, " \r\n") : 0}, pair;
         slice_split(&pair, &rest, '&');)
        if (slice_starts(pair, prefix))
            return slice_copy(ctx, slice_from(pair, strlen(prefix)));
    return NULL;
}

/* A browser also asks for icons, and opens connections that it never uses: only the right state ends the wait. */
static int await_redirect(const char **code, Context *ctx, int listener, const char *state) {
    for (uint64_t until = clock_ms() + LOGIN_MS; clock_ms() < until;) {
        TRY(context_check(ctx));
        AUTO_CLOSE int peer = poll(&(struct pollfd){listener, POLLIN, 0}, 1, TICK_MS) > 0
                                  ? accept4(listener, NULL, NULL, SOCK_CLOEXEC)
                                  : -1;
        char request[16 * KIB] = "";
        for (ssize_t size = 0, got = 1; peer >= 0 && got > 0 && !strstr(request, "\r\n\r\n"); size += got)
            got = poll(&(struct pollfd){peer, POLLIN, 0}, 1, REQUEST_WAIT_MS) > 0
                      ? read(peer, request + size, sizeof request - 1 - (size_t)size)
                      : 0;
        bool is_ours = text_equal(parameter_of(ctx, request, "state"), state);
        const char *answer =
            is_ours
                ? "HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\nYou can close this page, and go back to quire.\n"
                : "HTTP/1.0 404 Not Found\r\n\r\n";
        if (peer >= 0)
            send(peer, answer, strlen(answer), MSG_NOSIGNAL);
        if (!is_ours)
            continue;
        *code = parameter_of(ctx, request, "code");
        return *code ? 0
                     : FAIL(ctx, QUIRE_REFUSED, "Run quire login again.", "the sign-in was declined: %.80s",
                            text_or(parameter_of(ctx, request, "error"), "no code came"));
    }
    return fail_too_late(ctx);
}

static int login_by_redirect(Cloud *cloud, Tell tell) {
    Context *ctx = cloud->ctx;
    const char *verifier, *state, *code, *client = provider_setting(cloud, "client_id");
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    Reply reply;
    if (!client)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Register a desktop app with the provider, and put its id in the config.",
                    "connectors.%s.client_id is not set", cloud->provider->name);
    AUTO_CLOSE int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, size) || listen(listener, 8) ||
        getsockname(listener, (struct sockaddr *)&address, &size))
        return FAIL_IO(ctx, "cannot listen on loopback");
    TRY(random_text(&verifier, ctx));
    TRY(random_text(&state, ctx));
    /* Microsoft takes any port for a registered http://localhost. Google asks for the address. */
    bool is_microsoft = provider_is_microsoft(cloud);
    const char *redirect =
        text_format(ctx, "http://%s:%u", is_microsoft ? "localhost" : "127.0.0.1", ntohs(address.sin_port));
    const char *page = is_microsoft
                           ? token_url(cloud, "authorize")
                           : text_format(ctx, "%s/o/oauth2/v2/auth",
                                         json_string(cloud->account, "login_origin", "https://accounts.google.com"));
    tell(ctx, text_format(ctx, "Open this in a browser on this machine:\n%s?%s&%s", page,
                          FORM(ctx, "client_id", client, "redirect_uri", redirect, "response_type", "code", "scope",
                               scopes_of(cloud), "state", state, "code_challenge", challenge_of(ctx, verifier),
                               "code_challenge_method", "S256"),
                          is_microsoft ? "response_mode=query&prompt=select_account"
                                       : "access_type=offline&prompt=consent"));
    TRY(await_redirect(&code, ctx, listener, state));
    secrets_add(cloud, code);
    TRY(token_post(&reply, cloud, "token",
                   text_format(ctx, "code=%s&%s", code,
                               FORM(ctx, "grant_type", "authorization_code", "redirect_uri", redirect, "code_verifier",
                                    verifier))));
    return token_save_login(cloud, &reply);
}

int connectors_login(Cloud *cloud, const char *provider, bool by_device_code, Tell tell) {
    TRY(provider_choose(cloud, provider));
    if (by_device_code && !provider_is_microsoft(cloud))
        return FAIL(cloud->ctx, QUIRE_INVALID_ARGUMENT, "Leave out --device-code.",
                    "Google gives a device code no access to mail, calendars or all of Drive");
    return secrets_mask_outcome(cloud,
                                by_device_code ? login_by_device_code(cloud, tell) : login_by_redirect(cloud, tell));
}
