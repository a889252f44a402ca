#include "connectors/tokens.h"

#include "base/file.h"
#include "base/number.h"
#include "connectors/provider.h"
#include "connectors/store.h"

#include <stdlib.h>
#include <time.h>

enum { EXPIRY_MARGIN_SECONDS = 60, USUAL_LIFE_SECONDS = 3600, LONGEST_LIFE_SECONDS = 86400 };

static const char *sign_in_hint(const Cloud *cloud) {
    return text_format(cloud->ctx, "The user must run `quire login %s`, or set %sACCESS_TOKEN.", cloud->provider->name,
                       cloud->provider->variable_prefix);
}

const char *token_url(const Cloud *cloud, const char *endpoint) {
    Context *ctx = cloud->ctx;
    const char *origin = json_string(cloud->account, "login_origin", cloud->provider->login_origin);
    if (!provider_is_microsoft(cloud))
        return text_format(ctx, "%s/%s", origin, endpoint);
    return text_format(ctx, "%s/%s/oauth2/v2.0/%s", origin,
                       url_encode(ctx, text_or(provider_setting(cloud, "tenant_id"), "common")), endpoint);
}

static int post_as(Reply *out, Cloud *cloud, const char *endpoint, const char *form, const Json *record) {
    Context *ctx = cloud->ctx;
    const char *client = json_string(record, "client_id", provider_setting(cloud, "client_id"));
    const char *secret =
        secrets_add(cloud, text_or(provider_setting(cloud, "client_secret"), field_text(record, "client_secret")));
    if (!client)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Register an app with the provider, and put its id in the config.",
                    "connectors.%s.client_id is not set", cloud->provider->name);
    Request request = {
        "POST", token_url(cloud, endpoint),
        .body = slice_of(text_format(ctx, "%s&%s", form, FORM(ctx, "client_id", client, "client_secret", secret))),
        .type = "application/x-www-form-urlencoded"};
    for (unsigned attempt = 0;; attempt++) {
        TRY(http_exchange(out, cloud, &request, NULL));
        secrets_add(cloud, field_text(out->json, "access_token"));
        secrets_add(cloud, field_text(out->json, "refresh_token"));
        bool is_busy = text_equal(field_text(out->json, "error"), "temporarily_unavailable");
        if (!api_may_retry(out, attempt) && !(is_busy && attempt + 1 < MOST_ATTEMPTS))
            return 0;
        TRY(api_back_off(cloud, out, attempt));
    }
}

int token_post(Reply *out, Cloud *cloud, const char *endpoint, const char *form) {
    return post_as(out, cloud, endpoint, form, NULL);
}

int token_fail(Cloud *cloud, const Reply *reply) {
    Context *ctx = cloud->ctx;
    const char *error = field_text(reply->json, "error");
    if (!error)
        return reply->status / 100 == 2 ? api_fail_malformed(cloud) : api_fail(cloud, reply);
    const char *said = text_format(ctx, "%s %s", error, json_string(reply->json, "error_description", ""));
    return FAIL(ctx, QUIRE_REMOTE, sign_in_hint(cloud), "%s refused the sign-in: %s", cloud->provider->name,
                text_brief(ctx, secrets_mask(cloud, said), 300));
}

/* Microsoft sends a new refresh token each time, and Google none. */
static int save(Cloud *cloud, const char *name, Json *record, const Reply *reply) {
    Context *ctx = cloud->ctx;
    const char *refresh = field_text(reply->json, "refresh_token");
    int64_t life =
        json_integer(reply->json, "expires_in", integer_or(field_text(reply->json, "expires_in"), USUAL_LIFE_SECONDS));
    cloud->token = reply->status == 200 ? field_text(reply->json, "access_token") : NULL;
    if (!cloud->token)
        return token_fail(cloud, reply);
    json_set(record, "origins", json_new_string(ctx, provider_origins(cloud)));
    json_set(record, "access_token", json_new_string(ctx, cloud->token));
    json_set(record, "expires", json_new_number(ctx, (double)(time(NULL) + MIN(MAX(life, 0), LONGEST_LIFE_SECONDS))));
    if (refresh)
        json_set(record, "refresh_token", json_new_string(ctx, refresh));
    return store_write(cloud, name, record);
}

static const char *login_name(const Cloud *cloud) {
    return text_format(cloud->ctx, "tokens/%s", cloud->provider->name);
}

int token_save_login(Cloud *cloud, const Reply *reply) {
    Json *record = json_new_object(cloud->ctx);
    json_add_string(cloud->ctx, record, "client_id", provider_setting(cloud, "client_id"));
    json_add_string(cloud->ctx, record, "client_secret", provider_setting(cloud, "client_secret"));
    return save(cloud, login_name(cloud), record, reply);
}

int connectors_logout(Cloud *cloud, const char *provider) {
    TRY(provider_choose(cloud, provider));
    return store_remove(cloud, login_name(cloud)) ? 0
                                                  : FAIL(cloud->ctx, QUIRE_NOT_FOUND, "There is nothing to do.",
                                                         "nobody is signed in to %s", cloud->provider->name);
}

/* What comes of a refresh token in the environment is stored apart from a login, since it may be another account. The
 * lock keeps two calls from spending one refresh token. */
static int obtain_stored(Cloud *cloud, const char *rejected) {
    Context *ctx = cloud->ctx;
    const char *seed = secrets_add(cloud, provider_setting(cloud, "refresh_token"));
    const char *name =
        seed ? text_format(ctx, "%s-%.16s", login_name(cloud), digest_of(slice_of(seed)).hex) : login_name(cloud);
    AUTO_CLOSE int lock = -1;
    Json *record;
    Reply reply;
    TRY(store_open(&lock, cloud, "tokens/lock", O_RDWR));
    TRY(file_lock(ctx, lock));
    TRY(store_read(&record, cloud, name));
    if (!text_equal(field_text(record, "origins"), provider_origins(cloud)))
        NEED(record = json_new_object(ctx));
    const char *refresh = text_or(secrets_add(cloud, field_text(record, "refresh_token")), seed);
    secrets_add(cloud, field_text(record, "client_secret"));
    cloud->token = secrets_add(cloud, field_text(record, "access_token"));
    if (cloud->token && !text_equal(cloud->token, rejected) &&
        json_integer(record, "expires", 0) > time(NULL) + EXPIRY_MARGIN_SECONDS)
        return 0;
    if (!refresh)
        return FAIL(ctx, QUIRE_REMOTE, sign_in_hint(cloud),
                    rejected ? "the token for %s has expired or is not valid" : "nobody is signed in to %s",
                    cloud->provider->name);
    TRY(post_as(&reply, cloud, "token", FORM(ctx, "grant_type", "refresh_token", "refresh_token", refresh), record));
    return save(cloud, name, record, &reply);
}

int token_obtain(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    const quire_options *options = cloud->options;
    const char *rejected = cloud->token;
    char *given = NULL;
    int status = options->connector_token ? options->connector_token(&given, options->payload, cloud->provider->name,
                                                                     rejected != NULL, &ctx->call->error)
                                          : 0;
    cloud->token = given ? secrets_add(cloud, text_copy(ctx, given)) : NULL;
    free(given);
    if (status || cloud->token)
        return status;
    /* A stored login never stands in for a variable that was rejected: it may be another account. */
    const char *variable = secrets_add(cloud, provider_setting(cloud, "access_token"));
    if (variable && rejected && !provider_setting(cloud, "refresh_token"))
        return FAIL(ctx, QUIRE_REMOTE, "The user must set a new one.", "%sACCESS_TOKEN has expired or is not valid",
                    cloud->provider->variable_prefix);
    cloud->token = rejected ? NULL : variable;
    return cloud->token ? 0 : obtain_stored(cloud, rejected);
}
