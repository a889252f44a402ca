/* What reaches other people waits here for approval. A draft is whole, so what was approved is what goes out. */
#include "base/file.h"
#include "connectors/actions.h"
#include "connectors/store.h"
#include "connectors/tokens.h"

#include <dirent.h>
#include <time.h>

enum { ID_LENGTH = 16, LIFE_SECONDS = 7 * 86400, MOST_DRAFTS = 100 };

static bool is_id(const char *id) {
    return strlen(id) == ID_LENGTH && strspn(id, "0123456789abcdef") == ID_LENGTH;
}

static const char *name_of(const Cloud *cloud, const char *id) {
    return text_format(cloud->ctx, "drafts/%s", id);
}

static const char *attachment_name(const Cloud *cloud, const char *id, size_t index) {
    return text_format(cloud->ctx, "attachments/%s/%zu", id, index);
}

static void remove_attachments(const Cloud *cloud, const char *id) {
    folder_remove_all(AT_FDCWD, store_path(cloud, text_format(cloud->ctx, "attachments/%s", id)));
}

static int fail_absent(Cloud *cloud, const char *id) {
    return FAIL(cloud->ctx, QUIRE_NOT_FOUND, "`quire approve` lists those that wait.", "there is no draft %s",
                text_brief(cloud->ctx, id, 40));
}

int draft_reject(Cloud *cloud, const char *id) {
    if (!is_id(id) || !store_remove(cloud, name_of(cloud, id)))
        return fail_absent(cloud, id);
    remove_attachments(cloud, id);
    return 0;
}

static bool remove_if_expired(Cloud *cloud, const char *id) {
    struct stat status;
    return !stat(store_path(cloud, name_of(cloud, id)), &status) && status.st_mtime + LIFE_SECONDS < time(NULL) &&
           !draft_reject(cloud, id);
}

TextList drafts_list(Cloud *cloud) {
    TextList ids = {0};
    DIR *folder = opendir(store_path(cloud, "drafts"));
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (is_id(entry->d_name) && !remove_if_expired(cloud, entry->d_name) &&
            LIST_ADD(cloud->ctx, &ids, text_copy(cloud->ctx, entry->d_name)))
            break;
    if (folder)
        closedir(folder);
    LIST_SORT(&ids, text_compare);
    return ids;
}

int draft_read(Json **out, Cloud *cloud, const char *id) {
    *out = NULL;
    if (is_id(id) && !remove_if_expired(cloud, id))
        TRY(store_read(out, cloud, name_of(cloud, id)));
    return *out ? 0 : fail_absent(cloud, id);
}

static int keep(Cloud *cloud, const char *id, Json *draft, const Attachments *attachments) {
    Json *same;
    size_t waiting = drafts_list(cloud).count;
    TRY(store_read(&same, cloud, name_of(cloud, id)));
    if (same)
        return 0;
    if (waiting >= MOST_DRAFTS)
        return FAIL(cloud->ctx, QUIRE_LIMIT_EXCEEDED, "The user must approve or reject some, with `quire approve`.",
                    "%d drafts are waiting already", MOST_DRAFTS);
    for (size_t index = 0; index < attachments->count; index++) {
        AUTO_CLOSE int copy = -1;
        TRY(store_open(&copy, cloud, attachment_name(cloud, id, index), O_WRONLY | O_TRUNC));
        if (!file_copy(copy, attachments->items[index].file, UINT64_MAX))
            return FAIL_IO(cloud->ctx, "cannot keep a copy of %s", attachments->items[index].name);
    }
    return store_write(cloud, name_of(cloud, id), draft);
}

int draft_submit(Cloud *cloud, const Action *action, const Attachments *attachments) {
    Context *ctx = cloud->ctx;
    const char *id = action_key(cloud);
    Json *draft = json_new_object(ctx);
    json_add_string(ctx, draft, "id", id);
    json_add_string(ctx, draft, "created", clock_iso(ctx));
    json_add_string(ctx, draft, "workspace", cloud->workspace->root);
    json_add_string(ctx, draft, "provider", cloud->provider->name);
    json_add_string(ctx, draft, "origins", provider_origins(cloud));
    json_add_string(ctx, draft, "tool", cloud->tool);
    json_add(draft, "arguments", json_copy(ctx, cloud->arguments));
    const char *shown = secrets_mask(cloud, json_print(ctx, draft));
    TRY(context_check(ctx));
    if (cloud->options->connector_approve && cloud->options->connector_approve(cloud->options->payload, shown)) {
        if (store_remove(cloud, name_of(cloud, id)))
            remove_attachments(cloud, id);
        return action_write(cloud, action, attachments, id);
    }
    TRY(keep(cloud, id, draft, attachments));
    cloud->is_waiting = true;
    json_add_string(ctx, cloud->result, "approval", id);
    json_add(cloud->result, "draft", json_copy(ctx, cloud->arguments));
    return FAIL(
        ctx, QUIRE_REFUSED,
        text_format(ctx, "Tell the user, who can run `quire approve %s`. That carries it out: do not call again.", id),
        "this reaches other people, so it is kept as a draft until it is approved");
}

static int open_attachments(Attachments *out, Cloud *cloud, const char *id) {
    Context *ctx = cloud->ctx;
    EACH_JSON (listed, json_get(cloud->arguments, "attachments")) {
        Attachment attachment = {json_string(listed, "name", ""),
                                 open(store_path(cloud, attachment_name(cloud, id, out->count)), O_RDONLY | O_CLOEXEC)};
        Digest digest;
        if (attachment.file < 0)
            return FAIL_IO(ctx, "cannot read the draft's copy of %s", attachment.name);
        TRY(file_close_later(ctx, attachment.file));
        TRY(digest_of_file(&digest, ctx, attachment.file));
        if (!text_equal(digest.hex, field_text(listed, "sha256")))
            return FAIL(ctx, QUIRE_CORRUPT, "Reject the draft, and have it made again.",
                        "the draft's copy of %s has changed", attachment.name);
        TRY(LIST_ADD(ctx, out, attachment));
    }
    return 0;
}

static int approve(Cloud *cloud, const char *id) {
    Json *draft;
    const Action *action;
    Attachments attachments = {0};
    TRY(draft_read(&draft, cloud, id));
    TRY(provider_choose(cloud, json_string(draft, "provider", "")));
    if (!text_equal(field_text(draft, "origins"), provider_origins(cloud)))
        return FAIL(cloud->ctx, QUIRE_REFUSED, "Use the config that it was made under.",
                    "the draft is for other origins");
    cloud->tool = field_text(draft, "tool");
    cloud->arguments = json_get(draft, "arguments");
    TRY(action_find(&action, cloud));
    TRY(open_attachments(&attachments, cloud, id));
    /* Whoever removes the draft carries it out. It comes back only if it surely did not happen. */
    if (!store_remove(cloud, name_of(cloud, id)))
        return fail_absent(cloud, id);
    int status = action_write(cloud, action, &attachments, id);
    if (!status || cloud->is_unknown)
        remove_attachments(cloud, id);
    else
        TRY(store_write(cloud, name_of(cloud, id), draft));
    return status;
}

int draft_approve(Cloud *cloud, const char *id) {
    return secrets_mask_outcome(cloud, approve(cloud, id));
}
