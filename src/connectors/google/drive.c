/* Google Drive. An id may also be a link. */
#include "base/file.h"
#include "base/number.h"
#include "connectors/google/google.h"

#define OWN_FORMAT "application/vnd.google-apps."
#define FILE_FIELDS "id,name,mimeType,resourceKey,shortcutDetails"
#define FILE_QUERY "supportsAllDrives=true&fields=" FILE_FIELDS ",version,headRevisionId,webViewLink,trashed"
#define KEY_PARAMETER "resourcekey="

static const char *word_after(Context *ctx, const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    return found ? slice_copy(ctx, (Slice){found + strlen(mark), strcspn(found + strlen(mark), "/?&#")}) : NULL;
}

static const char *plain_id(Context *ctx, const char *reference) {
    const char *marks[] = {"/d/", "/folders/", "id="}, *key = strstr(reference, "?" KEY_PARAMETER);
    for (size_t index = 0; text_starts(reference, "https://") && index < COUNT(marks); index++)
        if (strstr(reference, marks[index]))
            return word_after(ctx, reference, marks[index]);
    return key ? slice_copy(ctx, slice_between(reference, key)) : reference;
}

/* Some files that are shared by link are found only with their resource key, which from here on goes along. */
static const char *take_id(Cloud *cloud, const char *reference) {
    Context *ctx = cloud->ctx;
    const char *id = plain_id(ctx, reference), *key = word_after(ctx, reference, KEY_PARAMETER);
    if (key)
        cloud->keys_header = text_format(ctx, "%s%s%s/%s", text_or(cloud->keys_header, "X-Goog-Drive-Resource-Keys: "),
                                         cloud->keys_header ? "," : "", url_encode(ctx, id), url_encode(ctx, key));
    return id;
}

static bool is_shortcut(const Json *item) {
    return field_text(item, "shortcutDetails/targetId") != NULL;
}

/* A shortcut stands for its target, here and below. */
static const char *reference_of(Context *ctx, const Json *item) {
    const char *id = field_text(item, is_shortcut(item) ? "shortcutDetails/targetId" : "id");
    const char *key = field_text(item, is_shortcut(item) ? "shortcutDetails/targetResourceKey" : "resourceKey");
    return id && key ? text_format(ctx, "%s?" KEY_PARAMETER "%s", id, key) : id;
}

static const char *type_of(const Json *item) {
    return json_string(is_shortcut(item) ? json_get(item, "shortcutDetails") : item,
                       is_shortcut(item) ? "targetMimeType" : "mimeType", "");
}

static const char *export_extension(const Json *item) {
    static const char *const exports[][2] = {{OWN_FORMAT "spreadsheet", "xlsx"},
                                             {OWN_FORMAT "document", "docx"},
                                             {OWN_FORMAT "presentation", "pptx"},
                                             {OWN_FORMAT "drawing", "pdf"}};
    for (size_t index = 0; index < COUNT(exports); index++)
        if (text_equal(type_of(item), exports[index][0]))
            return exports[index][1];
    return NULL;
}

static const char *quote(Context *ctx, const char *text) {
    BUFFER(quoted, ctx);
    for (const char *at = text; *at; at++)
        buffer_format(&quoted, "%s%c", *at == '\'' || *at == '\\' ? "\\" : "", *at);
    return text_format(ctx, "'%s'", buffer_text(&quoted));
}

/* `version` also moves when only the sharing or the like has changed, so it is the second choice. */
static RemoteFile file_of(Cloud *cloud, const Json *item) {
    Context *ctx = cloud->ctx;
    RemoteFile file = {.id = field_text(item, "id"),
                       .reference = reference_of(ctx, item),
                       .name = json_string(item, "name", ""),
                       .link = field_text(item, "webViewLink"),
                       .version = text_or(field_text(item, "headRevisionId"), field_text(item, "version")),
                       .extension = export_extension(item),
                       .is_trashed = json_boolean(item, "trashed", false)};
    if (file.extension)
        file.content = GOOGLE(cloud, GOOGLE_ORIGIN, "/drive/v3/files/%s/export?mimeType=%s", url_encode(ctx, file.id),
                              url_encode(ctx, media_type_of(ctx, text_format(ctx, "a.%s", file.extension))));
    else if (!text_starts(json_string(item, "mimeType", ""), OWN_FORMAT))
        file.content = GOOGLE(cloud, GOOGLE_ORIGIN, "/drive/v3/files/%s?alt=media&supportsAllDrives=true",
                              url_encode(ctx, file.id));
    return file;
}

static int get_item(Json **out, Cloud *cloud, const char *reference) {
    const char *id = url_encode(cloud->ctx, take_id(cloud, reference));
    return api_json(out, cloud, &(Request){.url = GOOGLE(cloud, GOOGLE_ORIGIN, "/drive/v3/files/%s?" FILE_QUERY, id)});
}

static int describe(RemoteFile *out, Cloud *cloud, const char *id) {
    Json *item;
    TRY(get_item(&item, cloud, id));
    if (is_shortcut(item)) /* Drive has no shortcut to a shortcut. */
        TRY(get_item(&item, cloud, reference_of(cloud->ctx, item)));
    *out = file_of(cloud, item);
    return out->id ? 0 : api_fail_malformed(cloud);
}

/* NULL if the call names none. */
static int find_folder(const char **id, Cloud *cloud) {
    RemoteFile folder = {0};
    if (argument(cloud, "folder"))
        TRY(describe(&folder, cloud, argument(cloud, "folder")));
    *id = folder.id;
    return files_refuse_trashed(cloud, &folder);
}

static int list(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    const char *query = argument(cloud, "query"), *folder;
    TRY(find_folder(&folder, cloud));
    const char *words = quote(ctx, text_or(query, text_or(folder, "root")));
    const char *filter =
        query ? text_format(ctx, "(name contains %s or fullText contains %s) and trashed=false", words, words)
              : text_format(ctx, "%s in parents and trashed=false", words);
    const char *fields = "nextPageToken,incompleteSearch,files(" FILE_FIELDS ",size,modifiedTime)";
    const char *form =
        FORM(ctx, "q", filter, "corpora", query ? "allDrives" : NULL, "orderBy", query ? NULL : "folder,name",
             "supportsAllDrives", "true", "includeItemsFromAllDrives", "true", "fields", fields);
    Json *items;
    TRY(api_list(&items, cloud, (Request){.url = GOOGLE(cloud, GOOGLE_ORIGIN, "/drive/v3/files?%s", form)}, "files"));
    EACH_JSON (item, items) {
        Json *entry = fields_add_item(cloud, "files", item, "name modified=modifiedTime");
        json_add_string(ctx, entry, "id", reference_of(ctx, item));
        if (field_text(item, "size") && !export_extension(item) && !is_shortcut(item))
            json_add_integer(ctx, entry, "bytes", integer_or(field_text(item, "size"), 0));
        json_add_flag(ctx, entry, "folder", text_equal(type_of(item), OWN_FORMAT "folder"));
        json_add_string(ctx, entry, "exports_as", export_extension(item));
    }
    return 0;
}

/* With no `old`, it makes a new file. */
static int put(RemoteFile *out, Cloud *cloud, const RemoteFile *old, const char *name, const Json *metadata, int file) {
    Context *ctx = cloud->ctx;
    const char *id = old ? old->id : NULL;
    Json *item;
    Request opening = {id ? "PATCH" : "POST",
                       GOOGLE(cloud, GOOGLE_ORIGIN, "/upload/drive/v3/files%s%s?uploadType=resumable&" FILE_QUERY,
                              id ? "/" : "", url_encode(ctx, id)),
                       {text_format(ctx, "X-Upload-Content-Type: %s", media_type_of(ctx, name)),
                        text_format(ctx, "X-Upload-Content-Length: %" PRIu64, file_size(file))},
                       .json = metadata};
    TRY(api_upload(&item, cloud, (UploadPlan){.kind = UPLOAD_GOOGLE, .opening = opening, .replaced = old}, file));
    *out = file_of(cloud, item);
    return 0;
}

static int create(RemoteFile *out, Cloud *cloud, const char *name, int file) {
    Context *ctx = cloud->ctx;
    Json *metadata = json_new_object(ctx);
    json_add_string(ctx, metadata, "name", name);
    const char *folder;
    TRY(find_folder(&folder, cloud));
    if (folder)
        json_add_string(ctx, json_add_array(ctx, metadata, "parents"), NULL, folder);
    return put(out, cloud, NULL, name, metadata, file);
}

/* Whether the file's history, which Drive lists oldest first, shows a revision between those two. */
static bool has_revision_between(Cloud *cloud, const RemoteFile *old, const RemoteFile *new) {
    Json *revisions = NULL;
    const char *url =
        GOOGLE(cloud, GOOGLE_ORIGIN, "/drive/v3/files/%s/revisions?pageSize=1000&fields=nextPageToken,revisions(id)",
               url_encode(cloud->ctx, old->id));
    if (api_list_all(&revisions, cloud, (Request){.url = url}, "revisions"))
        return false;
    EACH_JSON (revision, revisions)
        if (text_equal(field_text(revision, "id"), old->version))
            return revision->next && !text_equal(field_text(revision->next, "id"), new->version);
    return false;
}

/* Drive has no If-Match, so a save can still come between the last look and the last piece. */
static int replace(RemoteFile *out, Cloud *cloud, const RemoteFile *old, int file) {
    TRY(put(out, cloud, old, old->name, json_new_object(cloud->ctx), file));
    if (!out->is_trashed && !has_revision_between(cloud, old, out))
        return 0;
    return FAIL(cloud->ctx, QUIRE_CONFLICT, "Tell the user, who finds it in Drive's trash or under Manage versions.",
                "yours is stored, but %s",
                out->is_trashed ? "someone put the file in the trash at that moment"
                                : "over a change that someone saved at that moment");
}

static int permit(Cloud *cloud, const RemoteFile *file, const char *type, const char *key, const char *who) {
    Context *ctx = cloud->ctx;
    bool is_person = text_equal(type, "user");
    Json *body = json_new_object(ctx), *reply;
    json_add_string(ctx, body, "type", type);
    json_add_string(ctx, body, "role", text_equal(argument(cloud, "role"), "write") ? "writer" : "reader");
    json_add_string(ctx, body, key, who);
    const char *form = FORM(ctx, "supportsAllDrives", "true", "sendNotificationEmail", is_person ? "true" : NULL,
                            "emailMessage", is_person ? argument(cloud, "message") : NULL);
    return api_json(
        &reply, cloud,
        &(Request){"POST",
                   GOOGLE(cloud, GOOGLE_ORIGIN, "/drive/v3/files/%s/permissions?%s", url_encode(ctx, file->id), form),
                   .json = body});
}

static int share(Cloud *cloud) {
    RemoteFile file;
    const char *link = argument(cloud, "link");
    size_t done = 0;
    TRY(describe(&file, cloud, argument(cloud, "id")));
    TRY(files_refuse_trashed(cloud, &file));
    if (link)
        TRY(text_equal(link, "anyone")
                ? permit(cloud, &file, "anyone", "domain", NULL)
                : permit(cloud, &file, "domain", "domain", field_text(cloud->account, "domain")));
    EACH_JSON (address, json_get(cloud->arguments, "to")) {
        int status = permit(cloud, &file, "user", "emailAddress", address->valuestring);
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
