/* OneDrive and SharePoint. An id is ITEM in the user's own drive, DRIVE/ITEM in any, or a link. */
#include "base/file.h"
#include "connectors/microsoft/microsoft.h"

#define LISTED_FIELDS "$top=200&$select=id,name,size,folder,lastModifiedDateTime,parentReference,remoteItem"
#define CONFLICT_BEHAVIOUR "@microsoft.graph.conflictBehavior"

enum { SMALL_UPLOAD_BYTES = 4000000 };

static const char *item_url(Cloud *cloud, const char *id, const char *rest) {
    Context *ctx = cloud->ctx;
    if (text_is_empty(id))
        return GRAPH(cloud, "/me/drive/root%s", rest);
    if (text_starts(id, "https://"))
        return GRAPH(cloud, "/shares/u!%s/driveItem%s", url_base64(ctx, slice_of(id)), rest);
    const char *slash = strchr(id, '/');
    return slash ? GRAPH(cloud, "/drives/%s/items/%s%s", url_encode(ctx, slice_copy(ctx, slice_between(id, slash))),
                         url_encode(ctx, slash + 1), rest)
                 : GRAPH(cloud, "/me/drive/items/%s%s", url_encode(ctx, id), rest);
}

/* A drive's id is long, so it is left out where the item is known to be the user's own. */
static const char *id_of(Cloud *cloud, const Json *item, const char *asked) {
    const Json *remote = json_get(item, "remoteItem");
    const char *id = field_text(remote ? remote : item, "id"),
               *drive = field_text(remote ? remote : item, "parentReference/driveId");
    bool may_be_foreign = remote || argument(cloud, "query") || (asked && strchr(asked, '/'));
    return id && drive && may_be_foreign ? text_format(cloud->ctx, "%s/%s", drive, id) : id;
}

static bool is_folder(const Json *item) {
    return json_get(item, "folder") || field_at(item, "remoteItem/folder");
}

static RemoteFile file_of(Cloud *cloud, const Json *item, const char *asked) {
    const char *id = id_of(cloud, item, asked);
    return (RemoteFile){.id = id,
                        .reference = id,
                        .name = json_string(item, "name", ""),
                        .link = field_text(item, "webUrl"),
                        .version = text_or(field_text(item, "cTag"), field_text(item, "eTag")),
                        .content = is_folder(item) ? NULL : item_url(cloud, id, "/content"),
                        .is_trashed = json_get(item, "deleted") != NULL,
                        .is_personal = text_equal(field_text(item, "parentReference/driveType"), "personal")};
}

static int describe(RemoteFile *out, Cloud *cloud, const char *id) {
    Json *item;
    TRY(api_json(&item, cloud, &(Request){.url = item_url(cloud, id, "")}));
    *out = file_of(cloud, item, id);
    return out->id ? 0 : api_fail_malformed(cloud);
}

/* A link becomes the id that it stands for. */
static int find_folder(const char **id, Cloud *cloud) {
    RemoteFile folder = {.id = argument(cloud, "folder")};
    if (folder.id && text_starts(folder.id, "https://"))
        TRY(describe(&folder, cloud, folder.id));
    *id = folder.id;
    return 0;
}

static int list(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    const char *query = argument(cloud, "query"), *folder;
    Json *items;
    BUFFER(quoted, ctx);
    for (const char *at = text_or(query, ""); *at; at++)
        buffer_repeat(&quoted, *at, *at == '\'' ? 2 : 1);
    TRY(find_folder(&folder, cloud));
    const char *url =
        query ? GRAPH(cloud, "/me/drive/search(q='%s')?" LISTED_FIELDS, url_encode(ctx, buffer_text(&quoted)))
              : item_url(cloud, folder, "/children?" LISTED_FIELDS);
    TRY(api_list(&items, cloud, (Request){.url = url}, "value"));
    EACH_JSON (item, items) {
        Json *entry = fields_add_item(cloud, "files", item,
                                      is_folder(item) ? "name modified=lastModifiedDateTime"
                                                      : "name bytes=size modified=lastModifiedDateTime");
        json_add_string(ctx, entry, "id", id_of(cloud, item, folder));
        json_add_flag(ctx, entry, "folder", is_folder(item));
    }
    return 0;
}

/* `target` is an item's URL. Only a session is documented to honour If-Match, but it cannot take an empty file. */
static int put(Json **item, Cloud *cloud, const char *target, const RemoteFile *old, int file) {
    Context *ctx = cloud->ctx;
    const char *behaviour = old ? "replace" : "fail",
               *guard = old ? text_format(ctx, "If-Match: %s", old->version) : NULL;
    if (file_size(file) <= (old ? 0 : SMALL_UPLOAD_BYTES)) {
        BUFFER(bytes, ctx);
        TRY(file_read_all(&bytes, ctx, file));
        return api_json(item, cloud,
                        &(Request){"PUT",
                                   text_format(ctx, "%s/content?" CONFLICT_BEHAVIOUR "=%s", target, behaviour),
                                   {guard},
                                   .body = buffer_slice(&bytes),
                                   .type = "application/octet-stream"});
    }
    Json *body = json_new_object(ctx);
    json_add_string(ctx, json_add_object(ctx, body, "item"), CONFLICT_BEHAVIOUR, behaviour);
    UploadPlan plan = {.kind = UPLOAD_ONEDRIVE,
                       .opening = {"POST", text_format(ctx, "%s/createUploadSession", target), {guard}, .json = body}};
    if (!old || !old->is_personal) {
        plan.replaced = old;
        return api_upload(item, cloud, plan, file);
    }
    /* Only a personal OneDrive checks If-Match in the request that stores the file. */
    Json *stored = json_new_object(ctx);
    json_add_string(ctx, stored, "name", old->name);
    json_add_string(ctx, stored, CONFLICT_BEHAVIOUR, behaviour);
    json_add_boolean(ctx, body, "deferCommit", true);
    plan.commit = (Request){"PUT", target, {guard}, .json = stored};
    return api_upload(item, cloud, plan, file);
}

static int create(RemoteFile *out, Cloud *cloud, const char *name, int file) {
    const char *folder;
    Json *item;
    TRY(find_folder(&folder, cloud));
    TRY(put(&item, cloud, item_url(cloud, folder, text_format(cloud->ctx, ":/%s:", url_encode(cloud->ctx, name))), NULL,
            file));
    *out = file_of(cloud, item, folder);
    return 0;
}

static int replace(RemoteFile *out, Cloud *cloud, const RemoteFile *old, int file) {
    Json *item;
    TRY(put(&item, cloud, item_url(cloud, old->id, ""), old, file));
    *out = file_of(cloud, item, old->id);
    return 0;
}

static int share(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    const char *link = argument(cloud, "link"), *role = argument(cloud, "role");
    Json *body = json_new_object(ctx), *reply;
    if (link) {
        json_add_string(ctx, body, "type", text_equal(role, "write") ? "edit" : "view");
        json_add_string(ctx, body, "scope", text_equal(link, "anyone") ? "anonymous" : "organization");
    } else {
        EACH_JSON (address, json_get(cloud->arguments, "to"))
            json_add_string(ctx, json_add_object(ctx, json_array_at(ctx, body, "recipients"), NULL), "email",
                            address->valuestring);
        json_add_string(ctx, json_add_array(ctx, body, "roles"), NULL, role);
        json_add_boolean(ctx, body, "requireSignIn", true);
        json_add_boolean(ctx, body, "sendInvitation", true);
        json_add_string(ctx, body, "message", argument(cloud, "message"));
    }
    TRY(api_json(&reply, cloud,
                 &(Request){"POST", item_url(cloud, argument(cloud, "id"), link ? "/createLink" : "/invite"),
                            .json = body, .is_repeatable = link != NULL}));
    EACH_JSON (permission, json_get(reply, "value"))
        if (json_get(permission, "error"))
            return api_fail_unknown(cloud, "the service reports a failure for some of the people");
    json_add_flag(ctx, cloud->result, "shared", true);
    fields_copy(cloud, cloud->result, reply, "link=link/webUrl");
    return 0;
}

const Drive microsoft_drive = {list, describe, create, replace, share};
