/* Google Drive. An id may also be a link. */
#include "base/file.h"
#include "base/number.h"
#include "connectors/google/google.h"

#define OWN_FORMAT "application/vnd.google-apps."
#define FILE_QUERY "supportsAllDrives=true&fields=id,name,mimeType,version,headRevisionId,webViewLink"

static const char *plain_id(Context *ctx, const char *id) {
    const char *marks[] = {"/d/", "/folders/", "id="};
    for (size_t index = 0; text_starts(id, "https://") && index < COUNT(marks); index++) {
        const char *found = strstr(id, marks[index]);
        if (found)
            return slice_copy(ctx,
                              (Slice){found + strlen(marks[index]), strcspn(found + strlen(marks[index]), "/?&#")});
    }
    return id;
}

static const char *export_extension(const Json *item) {
    static const char *const exports[][2] = {{OWN_FORMAT "spreadsheet", "xlsx"},
                                             {OWN_FORMAT "document", "docx"},
                                             {OWN_FORMAT "presentation", "pptx"},
                                             {OWN_FORMAT "drawing", "pdf"}};
    for (size_t index = 0; index < COUNT(exports); index++)
        if (text_equal(field_text(item, "mimeType"), exports[index][0]))
            return exports[index][1];
    return NULL;
}

static const char *quote(Context *ctx, const char *text) {
    BUFFER(quoted, ctx);
    for (const char *at = text; *at; at++)
        buffer_format(&quoted, "%s%c", *at == '\'' || *at == '\\' ? "\\" : "", *at);
    return text_format(ctx, "'%s'", buffer_text(&quoted));
}

static int list(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    const char *query = argument(cloud, "query"),
               *words = quote(ctx, query ? query : plain_id(ctx, text_or(argument(cloud, "folder"), "root")));
    const char *filter =
        query ? text_format(ctx, "(name contains %s or fullText contains %s) and trashed=false", words, words)
              : text_format(ctx, "%s in parents and trashed=false", words);
    const char *form =
        FORM(ctx, "q", filter, "corpora", query ? "allDrives" : NULL, "orderBy", query ? NULL : "folder,name",
             "supportsAllDrives", "true", "includeItemsFromAllDrives", "true", "fields",
             "nextPageToken,incompleteSearch,files(id,name,mimeType,size,modifiedTime)");
    Json *items;
    TRY(api_list(&items, cloud, (Request){.url = GOOGLE(cloud, GOOGLE_ORIGIN, "/drive/v3/files?%s", form)}, "files"));
    EACH_JSON (item, items) {
        Json *entry = fields_add_item(cloud, "files", item, "name modified=modifiedTime id");
        if (field_text(item, "size") && !export_extension(item))
            json_add_integer(ctx, entry, "bytes", integer_or(field_text(item, "size"), 0));
        json_add_flag(ctx, entry, "folder", text_equal(field_text(item, "mimeType"), OWN_FORMAT "folder"));
        json_add_string(ctx, entry, "exports_as", export_extension(item));
    }
    return 0;
}

/* `version` also moves when only the sharing or the like has changed, so it is the second choice. */
static RemoteFile file_of(Cloud *cloud, const Json *item) {
    Context *ctx = cloud->ctx;
    RemoteFile file = {field_text(item, "id"),
                       json_string(item, "name", ""),
                       field_text(item, "webViewLink"),
                       text_or(field_text(item, "headRevisionId"), field_text(item, "version")),
                       NULL,
                       export_extension(item)};
    if (file.extension)
        file.content = GOOGLE(cloud, GOOGLE_ORIGIN, "/drive/v3/files/%s/export?mimeType=%s", url_encode(ctx, file.id),
                              url_encode(ctx, media_type_of(ctx, text_format(ctx, "a.%s", file.extension))));
    else if (!text_starts(json_string(item, "mimeType", ""), OWN_FORMAT))
        file.content = GOOGLE(cloud, GOOGLE_ORIGIN, "/drive/v3/files/%s?alt=media&supportsAllDrives=true",
                              url_encode(ctx, file.id));
    return file;
}

static int describe(RemoteFile *out, Cloud *cloud, const char *id) {
    Json *item;
    TRY(api_json(&item, cloud,
                 &(Request){.url = GOOGLE(cloud, GOOGLE_ORIGIN, "/drive/v3/files/%s?" FILE_QUERY,
                                          url_encode(cloud->ctx, plain_id(cloud->ctx, id)))}));
    *out = file_of(cloud, item);
    return out->id ? 0 : api_fail_malformed(cloud);
}

/* With no id, it makes a new file. */
static int put(RemoteFile *out, Cloud *cloud, const char *id, const char *name, const Json *metadata, int file) {
    Context *ctx = cloud->ctx;
    Json *item;
    Request opening = {id ? "PATCH" : "POST",
                       GOOGLE(cloud, GOOGLE_ORIGIN, "/upload/drive/v3/files%s%s?uploadType=resumable&" FILE_QUERY,
                              id ? "/" : "", url_encode(ctx, id)),
                       {text_format(ctx, "X-Upload-Content-Type: %s", media_type_of(ctx, name)),
                        text_format(ctx, "X-Upload-Content-Length: %" PRIu64, file_size(file))},
                       .json = metadata};
    TRY(api_upload(&item, cloud, opening, UPLOAD_GOOGLE, file));
    *out = file_of(cloud, item);
    return 0;
}

static int create(RemoteFile *out, Cloud *cloud, const char *name, int file) {
    Context *ctx = cloud->ctx;
    Json *metadata = json_new_object(ctx);
    json_add_string(ctx, metadata, "name", name);
    if (argument(cloud, "folder"))
        json_add_string(ctx, json_add_array(ctx, metadata, "parents"), NULL, plain_id(ctx, argument(cloud, "folder")));
    return put(out, cloud, NULL, name, metadata, file);
}

static int replace(RemoteFile *out, Cloud *cloud, const RemoteFile *old, int file) {
    return put(out, cloud, old->id, old->name, json_new_object(cloud->ctx), file);
}

static int permit(Cloud *cloud, const char *type, const char *key, const char *who) {
    Context *ctx = cloud->ctx;
    bool is_person = text_equal(type, "user");
    Json *body = json_new_object(ctx), *reply;
    json_add_string(ctx, body, "type", type);
    json_add_string(ctx, body, "role", text_equal(argument(cloud, "role"), "write") ? "writer" : "reader");
    json_add_string(ctx, body, key, who);
    const char *form = FORM(ctx, "supportsAllDrives", "true", "sendNotificationEmail", is_person ? "true" : NULL,
                            "emailMessage", is_person ? argument(cloud, "message") : NULL);
    return api_json(&reply, cloud,
                    &(Request){"POST",
                               GOOGLE(cloud, GOOGLE_ORIGIN, "/drive/v3/files/%s/permissions?%s",
                                      argument_encoded(cloud, "id"), form),
                               .json = body});
}

static int share(Cloud *cloud) {
    RemoteFile file;
    const char *link = argument(cloud, "link");
    size_t done = 0;
    TRY(describe(&file, cloud, argument(cloud, "id")));
    if (link)
        TRY(text_equal(link, "anyone") ? permit(cloud, "anyone", "domain", NULL)
                                       : permit(cloud, "domain", "domain", field_text(cloud->account, "domain")));
    EACH_JSON (address, json_get(cloud->arguments, "to")) {
        int status = permit(cloud, "user", "emailAddress", address->valuestring);
        if (status && done) {
            cloud->is_unknown = true; /* Repeating it would mail the first ones again. */
            context_locate_error(cloud->ctx, "it is shared with the first %zu, but for %s", done, address->valuestring);
        }
        TRY(status);
        done++;
    }
    json_add_flag(cloud->ctx, cloud->result, "shared", true);
    json_add_string(cloud->ctx, cloud->result, "link", file.link);
    return 0;
}

const Drive google_drive = {list, describe, create, replace, share};
