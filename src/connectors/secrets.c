/* Masks the tokens of a call in its result and its error. */
#include "connectors/tokens.h"

const char *secrets_add(Cloud *cloud, const char *secret) {
    return text_is_empty(secret) || LIST_ADD(cloud->ctx, &cloud->secrets, secret) ? NULL : secret;
}

const char *secrets_mask(const Cloud *cloud, const char *text) {
    if (text && cloud->ctx->call->exhausted)
        return ""; /* The list may have been lost. */
    EACH (secret, &cloud->secrets) {
        BUFFER(masked, cloud->ctx);
        for (const char *found; text && (found = strstr(text, *secret)); text = found + strlen(*secret))
            buffer_format(&masked, "%.*s[redacted]", SLICE_ARGS(slice_between(text, found)));
        text = masked.size ? text_format(cloud->ctx, "%s%s", buffer_text(&masked), text) : text;
    }
    return text;
}

static void mask_value(const Cloud *cloud, Json *value) {
    value->valuestring = (char *)secrets_mask(cloud, value->valuestring);
    EACH_JSON (member, value)
        mask_value(cloud, member);
}

int secrets_mask_outcome(Cloud *cloud, int status) {
    Context *ctx = cloud->ctx;
    quire_error *error = &ctx->call->error;
    if (cloud->result)
        mask_value(cloud, cloud->result);
    if (status && !ctx->call->exhausted)
        quire_error_set(error, status, secrets_mask(cloud, text_copy(ctx, error->hint)), "%s",
                        secrets_mask(cloud, text_copy(ctx, error->message)));
    return status;
}
