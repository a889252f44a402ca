/* Gmail. */
#include "base/base64.h"
#include "base/file.h"
#include "base/number.h"
#include "connectors/google/google.h"

#define GMAIL(cloud, ...) GOOGLE(cloud, GMAIL_ORIGIN, "/gmail/v1/users/me" __VA_ARGS__)

typedef LIST(const Json *) Parts;

static const char *header_of(const Json *part, const char *name) {
    EACH_JSON (header, json_get(part, "headers"))
        if (text_equal_caseless(json_string(header, "name", ""), name))
            return field_text(header, "value");
    return NULL;
}

static int get_message(Json **out, Cloud *cloud, const char *id, const char *format) {
    return api_json(out, cloud,
                    &(Request){.url = GMAIL(cloud, "/messages/%s?format=%s", url_encode(cloud->ctx, id), format),
                               .is_large = true});
}

static void copy_head(Cloud *cloud, Json *to, const Json *message) {
    Context *ctx = cloud->ctx;
    Json *head = json_new_object(ctx);
    int64_t seconds = integer_or(field_text(message, "internalDate"), 0) / 1000;
    json_add_string(ctx, head, "id", field_text(message, "id"));
    json_add_string(ctx, head, "from", header_of(json_get(message, "payload"), "from"));
    json_add_string(ctx, head, "subject", header_of(json_get(message, "payload"), "subject"));
    json_add_string(ctx, head, "date", seconds > 0 && seconds < UINT32_MAX ? time_iso(ctx, seconds) : NULL);
    fields_copy(cloud, to, head, "id from subject date");
}

static int search(Cloud *cloud) {
    Json *hits, *message;
    TRY(api_list(&hits, cloud,
                 (Request){.url = GMAIL(cloud, "/messages?%s",
                                        FORM(cloud->ctx, "maxResults", "100", "q", argument(cloud, "query")))},
                 "messages"));
    EACH_JSON (hit, hits) {
        int status = get_message(&message, cloud, field_text(hit, "id"), "metadata");
        if (status == QUIRE_NOT_FOUND) /* It was deleted meanwhile. */
            continue;
        TRY(status);
        Json *entry = json_add_object(cloud->ctx, json_get(cloud->result, "messages"), NULL);
        copy_head(cloud, entry, message);
        fields_copy(cloud, entry, message, "preview=snippet");
    }
    return 0;
}

static int list_parts(Parts *out, Context *ctx, const Json *part) {
    TRY(LIST_ADD(ctx, out, part));
    EACH_JSON (child, field_text(part, "filename") ? NULL : json_get(part, "parts"))
        TRY(list_parts(out, ctx, child));
    return 0;
}

static int get_content(Buffer *out, Cloud *cloud, const Json *part) {
    Json *body = json_get(part, "body");
    const char *id = field_text(body, "attachmentId");
    if (id)
        TRY(api_json(&body, cloud,
                     &(Request){.url = GMAIL(cloud, "/messages/%s/attachments/%s", argument_encoded(cloud, "id"),
                                             url_encode(cloud->ctx, id)),
                                .is_large = true}));
    bool is_whole = base64_decode(out, slice_of(json_string(body, "data", ""))) &&
                    (out->size || !json_integer(json_get(part, "body"), "size", 0));
    return is_whole ? 0 : api_fail_malformed(cloud);
}

/* A comma inside a quoted name parts nothing. */
static void copy_addresses(Cloud *cloud, const Json *payload, const char *name) {
    Context *ctx = cloud->ctx;
    Json *people = json_new_array(ctx);
    bool is_quoted = false;
    for (const char *start = text_or(header_of(payload, name), ""), *at = start; *start; at++) {
        is_quoted ^= *at == '"';
        if (*at && (*at != ',' || is_quoted))
            continue;
        json_add_string(ctx, json_add_object(ctx, people, NULL), "address",
                        slice_copy(ctx, slice_trim(slice_between(start, at))));
        start = at + (*at != 0);
    }
    fields_copy_each(cloud, cloud->result, name, people, "address");
}

static bool has_text(const Json *part, const char *types) {
    if (field_text(part, "filename"))
        return false;
    bool found = text_in(json_string(part, "mimeType", ""), types) && json_integer(json_get(part, "body"), "size", 1);
    EACH_JSON (child, json_get(part, "parts"))
        found |= has_text(child, types);
    return found;
}

static int add_body(Buffer *out, Cloud *cloud, const Json *part);

/* The branches of an alternative say the same. Plain text needs no reading of HTML, unless it is blank; else the last
 * is the fullest. */
static int add_branch(Buffer *out, Cloud *cloud, const Json *alternative) {
    const Json *plain = NULL, *rich = NULL;
    size_t start = out->size;
    EACH_JSON (branch, json_get(alternative, "parts")) {
        if (!plain && has_text(branch, "text/plain"))
            plain = branch;
        else if (has_text(branch, "text/html"))
            rich = branch;
    }
    TRY(add_body(out, cloud, plain));
    if (!rich || slice_trim(slice_from(buffer_slice(out), start)).size)
        return 0;
    out->size = start;
    return add_body(out, cloud, rich);
}

/* A file placed in the text splits it into several parts. */
static int add_body(Buffer *out, Cloud *cloud, const Json *part) {
    const char *type = json_string(part, "mimeType", "");
    if (!has_text(part, "text/plain text/html"))
        return 0;
    if (text_equal(type, "multipart/alternative"))
        return add_branch(out, cloud, part);
    EACH_JSON (child, json_get(part, "parts"))
        TRY(add_body(out, cloud, child));
    if (!text_starts(type, "text/"))
        return 0;
    BUFFER(bytes, cloud->ctx);
    BUFFER(text, cloud->ctx);
    TRY(get_content(&bytes, cloud, part));
    if (out->size && out->data[out->size - 1] != '\n')
        buffer_put(out, '\n');
    TRY(charset_decode(&text, cloud->ctx, buffer_slice(&bytes), text_or(header_of(part, "content-type"), "")));
    if (text_equal(type, "text/html"))
        return html_text(out, cloud->ctx, buffer_slice(&text));
    buffer_append(out, buffer_slice(&text));
    return 0;
}

static int read_message(const char **body, Cloud *cloud) {
    Context *ctx = cloud->ctx;
    Json *message;
    Parts parts = {0};
    BUFFER(text, ctx);
    TRY(get_message(&message, cloud, argument(cloud, "id"), "full"));
    copy_head(cloud, cloud->result, message);
    copy_addresses(cloud, json_get(message, "payload"), "to");
    copy_addresses(cloud, json_get(message, "payload"), "cc");
    TRY(list_parts(&parts, ctx, json_get(message, "payload")));
    EACH (part, &parts)
        if (field_text(*part, "filename"))
            fields_add_item(cloud, "attachments", *part, "name=filename bytes=body/size");
    TRY(add_body(&text, cloud, json_get(message, "payload")));
    *body = buffer_keep(&text, ctx);
    return 0;
}

static int fetch_attachments(Attachments *out, Cloud *cloud) {
    Context *ctx = cloud->ctx;
    Json *message;
    Parts parts = {0};
    TRY(get_message(&message, cloud, argument(cloud, "id"), "full"));
    TRY(list_parts(&parts, ctx, json_get(message, "payload")));
    EACH (part, &parts) {
        Attachment attachment = {field_text(*part, "filename"), -1};
        BUFFER(bytes, ctx);
        if (!attachment.name || !attachment_is_wanted(cloud, attachment.name))
            continue;
        TRY(get_content(&bytes, cloud, *part));
        TRY(file_temporary_with(&attachment.file, ctx, buffer_slice(&bytes)));
        TRY(LIST_ADD(ctx, out, attachment));
    }
    return 0;
}

static int compose(Cloud *cloud, const Attachments *attachments, bool send) {
    BUFFER(message, cloud->ctx);
    Json *made;
    TRY(mime_write(&message, cloud, attachments));
    const char *url =
        GOOGLE(cloud, GMAIL_ORIGIN, "/upload/gmail/v1/users/me/%s?uploadType=media", send ? "messages/send" : "drafts");
    TRY(api_json(&made, cloud, &(Request){"POST", url, .body = buffer_slice(&message), .type = "message/rfc822"}));
    fields_copy(cloud, cloud->result, made, send ? "id" : "id=message/id");
    json_add_flag(cloud->ctx, cloud->result, "sent", send);
    return 0;
}

const Mailbox google_mailbox = {search, read_message, fetch_attachments, compose};
