/* Outlook's mail. */
#include "base/base64.h"
#include "base/file.h"
#include "connectors/microsoft/microsoft.h"

/* Without the first, an id changes when its message is moved. */
#define PREFER "Prefer: IdType=\"ImmutableId\", outlook.body-content-type=\"text\""
#define HEAD_FIELDS "id from=from/emailAddress/address subject date=receivedDateTime"

enum { SMALL_ATTACHMENT_BYTES = 3 * MIB };

void graph_add_people(Cloud *cloud, Json *to, const char *key, const char *name) {
    Context *ctx = cloud->ctx;
    EACH_JSON (address, json_get(cloud->arguments, name)) {
        Json *person = json_add_object(ctx, json_array_at(ctx, to, key), NULL);
        json_add_string(ctx, json_add_object(ctx, person, "emailAddress"), "address", address->valuestring);
        json_add_string(ctx, person, "type", text_equal(key, "attendees") ? "required" : NULL);
    }
}

void graph_add_body(Cloud *cloud, Json *to) {
    Json *body = json_add_object(cloud->ctx, to, "body");
    json_add_string(cloud->ctx, body, "contentType", "text");
    json_add_string(cloud->ctx, body, "content", text_or(argument(cloud, "body"), ""));
}

static const char *message_url(Cloud *cloud, const char *id, const char *rest) {
    return GRAPH(cloud, "/me/messages/%s%s", url_encode(cloud->ctx, id), rest);
}

static int search(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    const char *query = argument(cloud, "query");
    Json *messages;
    BUFFER(quoted, ctx);
    for (const char *at = text_or(query, ""); *at; at++)
        buffer_format(&quoted, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    const char *form = FORM(ctx, "$search", quoted.size ? text_format(ctx, "\"%s\"", buffer_text(&quoted)) : NULL,
                            "$top", "50", "$select", "id,from,subject,receivedDateTime,bodyPreview");
    TRY(api_list(&messages, cloud, (Request){.url = GRAPH(cloud, "/me/messages?%s", form), .headers = {PREFER}},
                 "value"));
    EACH_JSON (message, messages)
        fields_add_item(cloud, "messages", message, HEAD_FIELDS " preview=bodyPreview");
    return 0;
}

static int list_attachments(Json **out, Cloud *cloud) {
    return api_list_all(out, cloud,
                        (Request){.url = message_url(cloud, argument(cloud, "id"), "/attachments?$select=id,name,size"),
                                  .headers = {PREFER}},
                        "value");
}

static int read_message(const char **body, Cloud *cloud) {
    Json *message, *attachments;
    TRY(api_json(&message, cloud,
                 &(Request){.url = message_url(cloud, argument(cloud, "id"), ""), .headers = {PREFER}}));
    fields_copy(cloud, cloud->result, message, HEAD_FIELDS);
    fields_copy_each(cloud, cloud->result, "to", json_get(message, "toRecipients"), "emailAddress/address");
    fields_copy_each(cloud, cloud->result, "cc", json_get(message, "ccRecipients"), "emailAddress/address");
    TRY(list_attachments(&attachments, cloud));
    EACH_JSON (attachment, attachments)
        fields_add_item(cloud, "attachments", attachment, "name bytes=size");
    *body = text_or(field_text(message, "body/content"), "");
    return 0;
}

static int fetch_attachments(Attachments *out, Cloud *cloud) {
    Context *ctx = cloud->ctx;
    Json *listed;
    TRY(list_attachments(&listed, cloud));
    EACH_JSON (item, listed) {
        Attachment attachment = {json_string(item, "name", ""), -1};
        if (!attachment_is_wanted(cloud, attachment.name))
            continue;
        if (text_ends(json_string(item, "@odata.type", ""), "referenceAttachment")) {
            context_warn(ctx, "attachment_is_link",
                         "a link to a file in a drive was not saved: cloud_files can find it");
            continue;
        }
        const char *rest = text_format(ctx, "/attachments/%s/$value", url_encode(ctx, field_text(item, "id")));
        TRY(file_temporary(&attachment.file, ctx));
        TRY(api_download(NULL, cloud,
                         (Request){.url = message_url(cloud, argument(cloud, "id"), rest), .headers = {PREFER}},
                         attachment.file));
        TRY(LIST_ADD(ctx, out, attachment));
    }
    return 0;
}

static int attach(Cloud *cloud, const char *id, const Attachment *attachment) {
    Context *ctx = cloud->ctx;
    bool is_small = file_size(attachment->file) < SMALL_ATTACHMENT_BYTES;
    Json *body = json_new_object(ctx), *item = is_small ? body : json_add_object(ctx, body, "AttachmentItem"), *reply;
    Request request = {"POST",
                       message_url(cloud, id, is_small ? "/attachments" : "/attachments/createUploadSession"),
                       {PREFER},
                       .json = body};
    json_add_string(ctx, item, is_small ? "@odata.type" : "attachmentType",
                    is_small ? "#microsoft.graph.fileAttachment" : "file");
    json_add_string(ctx, item, "name", attachment->name);
    json_add_string(ctx, item, "contentType", media_type_of(ctx, attachment->name));
    if (!is_small) {
        json_add_count(ctx, item, "size", file_size(attachment->file));
        return api_upload(&reply, cloud, (UploadPlan){.kind = UPLOAD_OUTLOOK, .opening = request}, attachment->file);
    }
    BUFFER(bytes, ctx);
    BUFFER(encoded, ctx);
    TRY(file_read_all(&bytes, ctx, attachment->file));
    base64_add(&encoded, buffer_slice(&bytes));
    json_add_string(ctx, item, "contentBytes", buffer_text(&encoded));
    return api_json(&reply, cloud, &request);
}

static int compose(Cloud *cloud, const Attachments *attachments, bool send) {
    Context *ctx = cloud->ctx;
    Json *message = json_new_object(ctx), *made;
    Reply reply;
    json_add_string(ctx, message, "subject", text_brief(ctx, argument(cloud, "subject"), SIZE_MAX)); /* One line. */
    graph_add_body(cloud, message);
    graph_add_people(cloud, message, "toRecipients", "to");
    graph_add_people(cloud, message, "ccRecipients", "cc");
    graph_add_people(cloud, message, "bccRecipients", "bcc");
    TRY(api_json(&made, cloud, &(Request){"POST", GRAPH(cloud, "/me/messages"), {PREFER}, .json = message}));
    const char *id = field_text(made, "id");
    if (!id)
        return api_fail_unknown(cloud, "the service's reply names no message");
    int status = 0;
    EACH (attachment, attachments)
        status = status ? status : attach(cloud, id, attachment);
    if (!status && send)
        status = api_request(&reply, cloud, &(Request){"POST", message_url(cloud, id, "/send"), .headers = {PREFER}});
    if (status && !cloud->is_unknown)
        context_locate_error(ctx, "an unfinished message is left in Drafts");
    fields_copy(cloud, cloud->result, made, send ? "id" : "id link=webLink");
    json_add_flag(ctx, cloud->result, "sent", send);
    return status;
}

const Mailbox microsoft_mailbox = {search, read_message, fetch_attachments, compose};
