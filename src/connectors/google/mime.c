/* Gmail takes messages in their own form. All that a user wrote is encoded, so it cannot become a header. */
#include "base/base64.h"
#include "base/file.h"
#include "base/unicode.h"
#include "connectors/google/google.h"

/* Base64 has no hyphens, so nothing in a part can look like this. */
#define BOUNDARY "quire-part-boundary"

enum { LINE_BYTES = 57, WORD_BYTES = 39 };

static void add_content(Buffer *out, Slice bytes) {
    buffer_add(out, "Content-Transfer-Encoding: base64\r\n\r\n");
    for (size_t at = 0; at < bytes.size; at += LINE_BYTES) {
        base64_add(out, (Slice){bytes.data + at, MIN(bytes.size - at, LINE_BYTES)});
        buffer_add(out, "\r\n");
    }
}

static void add_headers(Buffer *out, const Cloud *cloud) {
    const char *names[][2] = {{"to", "To: "}, {"cc", "Cc: "}, {"bcc", "Bcc: "}};
    for (size_t index = 0; index < COUNT(names); index++) {
        const Json *addresses = json_get(cloud->arguments, names[index][0]);
        EACH_JSON (address, addresses)
            buffer_format(out, "%s%s%s\r\n", address == json_first(addresses) ? names[index][1] : " ",
                          address->valuestring, address->next ? "," : "");
    }
    buffer_add(out, "Subject:");
    Slice rest = slice_of(text_brief(cloud->ctx, argument(cloud, "subject"), SIZE_MAX));
    do {
        Slice word = utf8_head(rest, WORD_BYTES);
        buffer_add(out, " =?UTF-8?B?");
        base64_add(out, word);
        buffer_add(out, "?=\r\n");
        rest = slice_from(rest, word.size);
    } while (rest.size);
    buffer_add(out, "MIME-Version: 1.0\r\n");
}

int mime_write(Buffer *out, Cloud *cloud, const Attachments *attachments) {
    Context *ctx = cloud->ctx;
    BUFFER(text, ctx);
    for (const char *at = text_or(argument(cloud, "body"), ""); *at; at++)
        buffer_append(&text, *at == '\n' ? slice_of("\r\n") : (Slice){at, *at != '\r' || at[1] != '\n'});
    add_headers(out, cloud);
    if (attachments->count)
        buffer_add(out, "Content-Type: multipart/mixed; boundary=\"" BOUNDARY "\"\r\n\r\n--" BOUNDARY "\r\n");
    buffer_add(out, "Content-Type: text/plain; charset=UTF-8\r\n");
    add_content(out, buffer_slice(&text));
    EACH (attachment, attachments) {
        BUFFER(bytes, ctx);
        TRY(file_read_all(&bytes, ctx, attachment->file));
        buffer_format(out,
                      "\r\n--" BOUNDARY
                      "\r\nContent-Type: %s\r\nContent-Disposition: attachment;\r\n filename*=UTF-8''%s\r\n",
                      media_type_of(ctx, attachment->name), url_encode(ctx, attachment->name));
        add_content(out, buffer_slice(&bytes));
    }
    buffer_add(out, attachments->count ? "\r\n--" BOUNDARY "--\r\n" : "");
    return context_check(ctx);
}
