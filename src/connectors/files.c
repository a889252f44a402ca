/* Files between a drive and the workspace. */
#include "base/file.h"
#include "base/unicode.h"
#include "connectors/actions.h"
#include "connectors/store.h"
#include "connectors/tokens.h"

enum { LONGEST_NAME = 200 };

const char *files_safe_name(Context *ctx, const char *name) {
    char *safe = (char *)slice_copy(ctx, utf8_tail(slice_of(text_is_empty(name) ? "unnamed" : name), LONGEST_NAME));
    for (char *at = safe; *at; at++)
        if (*at == '/' || *at == '\\' || (uint8_t)*at < ' ' || (at == safe && *at == '.'))
            *at = '_';
    return safe;
}

int files_list(Cloud *cloud) {
    json_add_array(cloud->ctx, cloud->result, "files");
    return cloud->provider->drive->list(cloud);
}

static const char *version_name(const Cloud *cloud, const RemoteFile *remote, const char *path) {
    const char *key = text_format(cloud->ctx, "%s\n%s\n%s\n%s", cloud->workspace->key, cloud->provider->name,
                                  text_after_last(remote->id, '/'), path);
    return text_format(cloud->ctx, "versions/%.32s", digest_of(slice_of(key)).hex);
}

static int64_t modified_ms(int file) {
    struct stat status;
    return fstat(file, &status) ? 0 : (int64_t)status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000;
}

/* Kept for the path, so that an older copy cannot pass for a newer; and for no path, for a copy saved elsewhere.
   `since` is when a download last brought someone else's change, which no copy saved before then can hold. */
static void remember_version(Cloud *cloud, const RemoteFile *remote, const char *path, int64_t downloaded_ms) {
    Json *record = json_new_object(cloud->ctx), *last = NULL;
    int status = store_read(&last, cloud, version_name(cloud, remote, ""));
    bool is_news = downloaded_ms && last && !text_equal(field_text(last, "version"), remote->version);
    json_add_integer(cloud->ctx, record, "since", is_news ? downloaded_ms : json_integer(last, "since", 0));
    json_add_string(cloud->ctx, record, "version", remote->version);
    if (status || store_write(cloud, version_name(cloud, remote, path), record) ||
        store_write(cloud, version_name(cloud, remote, ""), record))
        context_warn(cloud->ctx, "version_not_kept",
                     "the file's version could not be kept in the state, so replace will fail");
}

int files_refuse_trashed(Cloud *cloud, const RemoteFile *remote) {
    if (!remote->is_trashed)
        return 0;
    return FAIL(cloud->ctx, QUIRE_CONFLICT, "The user can restore it. Or upload yours as a new file, elsewhere.",
                "%s is in the trash", text_brief(cloud->ctx, secrets_mask(cloud, remote->name), 200));
}

static int describe_file(RemoteFile *out, Cloud *cloud) {
    TRY(cloud->provider->drive->describe(out, cloud, argument(cloud, "id")));
    return out->content
               ? 0
               : FAIL(cloud->ctx, QUIRE_UNSUPPORTED_FORMAT, "Name a file. The action list shows what a folder holds.",
                      "%s is a folder, or has no content", text_brief(cloud->ctx, secrets_mask(cloud, out->name), 200));
}

/* A folder, be it there already or written with a slash at its end, takes the file under its own name. */
static int place_download(const char **out, Cloud *cloud, const char *name) {
    const char *given = text_or(argument(cloud, "path"), ""), *path;
    struct stat status;
    TRY(workspace_resolve(&path, cloud->ctx, cloud->workspace, given));
    bool is_folder = text_ends(given, "/") || (!fstatat(cloud->workspace->folder, path, &status, AT_SYMLINK_NOFOLLOW) &&
                                               S_ISDIR(status.st_mode));
    *out = !*path ? name : is_folder ? text_format(cloud->ctx, "%s/%s", path, name) : given;
    return 0;
}

int files_download(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    RemoteFile remote, after;
    Write *write;
    bool was_resumed = false;
    TRY(describe_file(&remote, cloud));
    const char *path, *name = files_safe_name(ctx, secrets_mask(cloud, remote.name));
    if (remote.extension && !text_equal(path_extension(ctx, name), remote.extension))
        name = text_format(ctx, "%s.%s", name, remote.extension);
    TRY(place_download(&path, cloud, name));
    TRY(write_begin(&write, ctx, cloud->workspace, path, cloud->tool,
                    json_boolean(cloud->arguments, "overwrite", false)));
    TRY(api_download(&was_resumed, cloud, (Request){.url = remote.content}, write->file));
    if (was_resumed) {
        TRY(describe_file(&after, cloud));
        if (!text_equal(after.version, remote.version))
            return FAIL(ctx, QUIRE_CONFLICT, "Download it again.", "%s changed while it was being downloaded", name);
    }
    json_add_string(ctx, cloud->result, "path", write->path);
    json_add_count(ctx, cloud->result, "bytes", file_size(write->file));
    int64_t downloaded_ms = modified_ms(write->file);
    TRY(write_commit(write));
    json_add_string(ctx, cloud->result, "sha256", write->digest.hex);
    json_add_flag(ctx, cloud->result, "exported", remote.extension != NULL);
    json_add_flag(ctx, cloud->result, "in_trash", remote.is_trashed);
    remember_version(cloud, &remote, write->path, downloaded_ms);
    return 0;
}

static int open_source(int *file, const char **path, Cloud *cloud) {
    TRY(workspace_resolve(path, cloud->ctx, cloud->workspace, argument(cloud, "path")));
    return workspace_read(file, cloud->ctx, cloud->workspace, *path);
}

static int report_stored(Cloud *cloud, const RemoteFile *remote, const char *path, int file) {
    if (!remote->id)
        return api_fail_unknown(cloud, "the service's reply names no file");
    json_add_string(cloud->ctx, cloud->result, "id", remote->reference);
    json_add_string(cloud->ctx, cloud->result, "name", remote->name);
    json_add_count(cloud->ctx, cloud->result, "bytes", file_size(file));
    json_add_string(cloud->ctx, cloud->result, "link", remote->link);
    remember_version(cloud, remote, path, 0);
    return 0;
}

int files_upload(Cloud *cloud) {
    RemoteFile remote;
    const char *path;
    int file;
    TRY(open_source(&file, &path, cloud));
    const char *name = text_or(argument(cloud, "name"), text_after_last(path, '/'));
    if (strpbrk(name, "/\\") || !name[strspn(name, ".")])
        return FAIL(cloud->ctx, QUIRE_INVALID_ARGUMENT, "Give the folder's id as folder.",
                    "name must be a file's name alone");
    TRY(cloud->provider->drive->create(&remote, cloud, name, file));
    return report_stored(cloud, &remote, path, file);
}

int files_replace(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    RemoteFile old, remote;
    Json *record;
    const char *path;
    int file;
    TRY(open_source(&file, &path, cloud));
    TRY(describe_file(&old, cloud));
    TRY(files_refuse_trashed(cloud, &old));
    if (old.extension)
        return FAIL(ctx, QUIRE_REFUSED, "Upload it as a new file.",
                    "the file is in Google's own format, and would lose what its export does not hold");
    TRY(store_read(&record, cloud, version_name(cloud, &old, path)));
    bool is_other_copy = !record;
    if (is_other_copy)
        TRY(store_read(&record, cloud, version_name(cloud, &old, "")));
    if (!record)
        return FAIL(ctx, QUIRE_CONFLICT, "Download it first, and edit that.",
                    "the file was never downloaded into this workspace");
    if (!text_equal(field_text(record, "version"), old.version))
        return FAIL(ctx, QUIRE_CONFLICT,
                    "Download it again, repeat the edit there and give that path, or upload yours as a new file.",
                    "the file has changed since it was downloaded");
    int64_t since = json_integer(record, "since", 0);
    if (is_other_copy && since && modified_ms(file) < since)
        return FAIL(ctx, QUIRE_CONFLICT, "Repeat the edit on the latest download, or upload yours as a new file.",
                    "%s was saved before someone else's change was downloaded", path);
    TRY(cloud->provider->drive->replace(&remote, cloud, &old, file));
    return report_stored(cloud, &remote, path, file);
}

/* Whoever approves must see which file it is. */
int files_prepare_share(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    RemoteFile remote;
    if (!json_first(json_get(cloud->arguments, "to")) == !argument(cloud, "link"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name people in to, or the kind of link.",
                    "share takes either to or link");
    if (!provider_is_microsoft(cloud) && text_equal(argument(cloud, "link"), "organization") &&
        !field_text(cloud->account, "domain"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Share it with people. The user can set connectors.google.domain.",
                    "the organization's domain is not configured");
    TRY(cloud->provider->drive->describe(&remote, cloud, argument(cloud, "id")));
    TRY(files_refuse_trashed(cloud, &remote));
    json_set(cloud->arguments, "id", json_new_string(ctx, remote.reference));
    json_set(cloud->arguments, "role", json_new_string(ctx, text_or(argument(cloud, "role"), "read")));
    json_add_string(ctx, cloud->arguments, "name", secrets_mask(cloud, remote.name));
    json_add_flag(ctx, cloud->arguments, "is_folder", !remote.content);
    return 0;
}
