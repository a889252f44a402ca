/* Origins, and the encodings of URLs and forms. */
#include "base/base64.h"
#include "connectors/http.h"

/* Stricter than any parser of URLs, so that libcurl cannot find another host in what passes. */
const char *url_origin(Context *ctx, const char *url) {
    bool is_plain = slice_starts_caseless(slice_of(url), "http://");
    if (!url || (!is_plain && !slice_starts_caseless(slice_of(url), "https://")))
        return NULL;
    const char *start = strstr(url, "//") + 2, *end = start;
    if (text_starts(start, "[::1]"))
        end += strlen("[::1]");
    else
        while (is_letter(*end) || is_digit(*end) || *end == '.' || *end == '-')
            end++;
    const char *host = text_lower(ctx, slice_copy(ctx, slice_between(start, end)));
    if (*end == ':')
        end += 1 + strspn(end + 1, "0123456789");
    if (!*host || (*end && *end != '/' && *end != '?') || (is_plain && !text_in(host, "127.0.0.1 [::1] localhost")))
        return NULL;
    return text_lower(ctx, slice_copy(ctx, slice_between(url, end)));
}

const char *url_encode(Context *ctx, const char *text) {
    BUFFER(encoded, ctx);
    for (const char *at = text_or(text, ""); *at; at++)
        if (is_letter(*at) || is_digit(*at) || strchr("-._~", *at))
            buffer_put(&encoded, *at);
        else
            buffer_format(&encoded, "%%%02X", (uint8_t)*at);
    return buffer_keep(&encoded, ctx);
}

const char *url_base64(Context *ctx, Slice bytes) {
    BUFFER(encoded, ctx);
    base64_add(&encoded, bytes);
    while (encoded.size && encoded.data[encoded.size - 1] == '=')
        encoded.size--;
    for (size_t index = 0; index < encoded.size; index++)
        if (encoded.data[index] == '+' || encoded.data[index] == '/')
            encoded.data[index] = encoded.data[index] == '+' ? '-' : '_';
    return buffer_keep(&encoded, ctx);
}

const char *url_form(Context *ctx, const char *const *pairs) {
    BUFFER(form, ctx);
    for (; *pairs; pairs += 2)
        if (pairs[1])
            buffer_format(&form, "%s%s=%s", form.size ? "&" : "", pairs[0], url_encode(ctx, pairs[1]));
    return buffer_keep(&form, ctx);
}
