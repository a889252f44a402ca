/* work_files' copy, move and delete. They behave as cp -a, mv and rm -r do: a link is itself and not what it leads to,
 * and a folder goes whole. */
#include "base/file.h"
#include "base/tree.h"
#include "workspace/batch.h"
#include "workspace/file_call.h"
#include "workspace/listing.h"
#include "workspace/sources.h"

enum { MOST_PATHS_LISTED = 100 };

typedef enum Action { COPY, MOVE, DELETE } Action;

typedef struct Transfer {
    const FileCall *call;
    Action action;
    bool overwrites;
    Batch *batch;
    size_t entries;
    bool is_guarded; /* A folder has joined a more open one. */
} Transfer;

/* A folder whose entries are being planned. */
typedef struct Level {
    Transfer *transfer;
    const char *from, *to;
} Level;

static int plan_entry(Transfer *transfer, const char *from, const char *to, const struct stat *status);

static int plan_child(void *payload, const char *name, const struct stat *status) {
    const Level *level = payload;
    SCRATCH(scratch, level->transfer->call->ctx);
    TRY(plan_entry(level->transfer, text_format(&scratch, "%s/%s", level->from, name),
                   level->to ? text_format(&scratch, "%s/%s", level->to, name) : NULL, status));
    return SKIP_FOLDER;
}

static int plan_children(Transfer *transfer, const char *from, const char *to) {
    AUTO_CLOSE int folder = file_open_below(transfer->call->workspace->folder, from, O_RDONLY | O_DIRECTORY);
    int status = folder < 0 ? WALK_FAILED : folder_walk(folder, plan_child, &(Level){transfer, from, to});
    return status == WALK_FAILED ? FAIL_IO(transfer->call->ctx, "cannot read the folder %s", from) : status;
}

/* Its mode is 0 if nothing is there. */
static int look_at(struct stat *out, const FileCall *call, const char *path) {
    mode_t kind;
    *out = (struct stat){0};
    TRY(workspace_kind(&kind, call->ctx, call->workspace, path));
    if (kind && fstatat(call->workspace->folder, *path ? path : ".", out, AT_SYMLINK_NOFOLLOW))
        return FAIL_IO(call->ctx, "cannot open %s", path);
    return 0;
}

static int check_target(Transfer *transfer, const char *from, const char *to, const struct stat *source,
                        const struct stat *target) {
    const FileCall *call = transfer->call;
    mode_t kind = source->st_mode, there = target->st_mode;
    Context *ctx = call->ctx;
    if (text_equal(from, to))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name another place.", "%s would go to where it is", from);
    if (!there)
        return 0;
    /* rename(2) would succeed and leave both. */
    if (transfer->action == MOVE && !S_ISDIR(kind) && source->st_nlink > 1 && source->st_ino == target->st_ino &&
        source->st_dev == target->st_dev)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Delete the name that is not wanted.",
                    "%s and %s are two names of one file", from, to);
    /* Two repositories cannot become one, and no tool writes in one. */
    TRY(workspace_check_change(ctx, call->workspace, to));
    if (S_ISDIR(kind) != S_ISDIR(there))
        return FAIL(ctx, QUIRE_CONFLICT, "Name another place, or delete that first.",
                    "%s cannot replace %s, since only one of them is a folder", from, to);
    if (!S_ISDIR(kind) && !transfer->overwrites)
        return FAIL(ctx, QUIRE_CONFLICT, "Set overwrite to replace it, or use another path.", "%s exists already", to);
    return 0;
}

static int copy_file(Transfer *transfer, int source, const char *from, const char *to, const struct stat *there) {
    Context *ctx = transfer->call->ctx;
    SCRATCH(scratch, ctx);
    Access access;
    AUTO_CLOSE int staged = -1;
    if (file_size(source) > ctx->call->limits->file_bytes)
        return FAIL_LIMIT(ctx, file_bytes, "the size of %s", from);
    TRY(access_read(&access, &scratch, source, from));
    TRY(batch_stage(&staged, transfer->batch));
    if (!file_copy(staged, source, UINT64_MAX))
        return FAIL_IO(ctx, "cannot copy %s", from);
    batch_copy(transfer->batch, to, S_ISREG(there->st_mode) ? workspace_stamp(there) : 0, from, &access);
    return 0;
}

static int plan_copy(Transfer *transfer, const char *from, const char *to, const struct stat *status,
                     const struct stat *there) {
    SCRATCH(scratch, transfer->call->ctx);
    int root = transfer->call->workspace->folder;
    Access access = access_of_status(status);
    if (there->st_mode && !S_ISDIR(there->st_mode) && !(S_ISREG(status->st_mode) && S_ISREG(there->st_mode)))
        batch_delete(transfer->batch, to, workspace_stamp(there));
    if (S_ISLNK(status->st_mode)) {
        const char *target = link_read(&scratch, root, from);
        if (!target)
            return FAIL_IO(&scratch, "cannot read the link %s", from);
        batch_make_link(transfer->batch, to, target, &access);
        return 0;
    }
    if (!S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode))
        return FAIL(&scratch, QUIRE_INVALID_ARGUMENT, "Name the files that are wanted with a glob.",
                    "%s is a pipe, a socket or a device, which cannot be copied", from);
    AUTO_CLOSE int source = file_open_below(root, from, O_RDONLY);
    if (source < 0)
        return FAIL_IO(&scratch, "cannot open %s", from);
    if (S_ISREG(status->st_mode))
        return copy_file(transfer, source, from, to, there);
    TRY(access_read(&access, &scratch, source, from));
    if (!there->st_mode)
        batch_copy_folder(transfer->batch, to, &access);
    return plan_children(transfer, from, to);
}

/* What a folder has kept private stays so when it joins a more open one. */
static int note_guard(Transfer *transfer, const char *from, const char *to) {
    const Workspace *workspace = transfer->call->workspace;
    SCRATCH(scratch, transfer->call->ctx);
    Access source, target;
    TRY(access_peek(&source, &scratch, text_format(&scratch, "%s/%s", workspace->root, from)));
    TRY(access_peek(&target, &scratch, text_format(&scratch, "%s/%s", workspace->root, to)));
    if (!(target.mode & (S_IXGRP | S_IXOTH) & ~access_allowed_by(&source, &target)))
        return 0;
    transfer->is_guarded = true;
    return sources_note_folder(workspace, from);
}

/* A folder that is copied or moved onto another joins it. */
static int plan_entry(Transfer *transfer, const char *from, const char *to, const struct stat *status) {
    Context *ctx = transfer->call->ctx;
    struct stat there = {0};
    TRY(context_check(ctx));
    if (++transfer->entries > ctx->call->limits->mirror_files)
        return FAIL_LIMIT(ctx, mirror_files, "nothing was changed: the number of files");
    if (to) {
        TRY(look_at(&there, transfer->call, to));
        TRY(check_target(transfer, from, to, status, &there));
    }
    if (S_ISDIR(there.st_mode))
        TRY(note_guard(transfer, from, to));
    if (transfer->action == COPY)
        return plan_copy(transfer, from, to, status, &there);
    if (transfer->action == MOVE && !S_ISDIR(there.st_mode)) {
        uint64_t stamp = there.st_mode ? workspace_stamp(&there) : 0;
        if (transfer->is_guarded && (S_ISREG(status->st_mode) || S_ISDIR(status->st_mode)))
            batch_move_guarded(transfer->batch, from, to, stamp);
        else
            batch_move(transfer->batch, from, to, stamp);
        return 0;
    }
    if (!S_ISDIR(status->st_mode)) {
        batch_delete(transfer->batch, from, workspace_stamp(status));
        return 0;
    }
    batch_remove_folder(transfer->batch, from);
    return plan_children(transfer, from, to);
}

static bool lies_within_any(const Map *folders, const char *path) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (map_find(folders, slice_between(path, slash)))
            return true;
    return false;
}

/* What a glob matches, less all that lies in a folder which it matches too. `base` is where its first wild name starts.
 */
static int list_tops(TextList *out, const FileCall *call, const char *glob, size_t base) {
    Context *ctx = call->ctx;
    Listing listing;
    Map folders = {0};
    int status =
        workspace_list(&listing, ctx, call->workspace, &(TextList){&glob, 1, 1}, ctx->call->limits->mirror_files);
    TRY(status == STOP ? FAIL_LIMIT(ctx, mirror_files, "the number of files that match") : status);
    EACH (entry, &listing) {
        if (strlen(entry->path) <= base || lies_within_any(&folders, entry->path))
            continue;
        TRY(LIST_ADD(ctx, out, entry->path));
        if (S_ISDIR(entry->mode))
            TRY(map_put(ctx, &folders, entry->path, entry));
    }
    if (out->count)
        return 0;
    TRY(workspace_read(&(int){-1}, ctx, call->workspace, glob));
    return FAIL(ctx, QUIRE_REFUSED, "Use another path.", "%s is not the tools' to change", glob);
}

/* `*into` if the sources keep their names under `*to`: a folder, a link to one, or a path that ends with a slash. */
static int find_target(const char **to, bool *into, const Transfer *transfer) {
    const FileCall *call = transfer->call;
    Context *ctx = call->ctx;
    const char *given = json_string(call->arguments, "to", NULL);
    mode_t kind = 0;
    if (!given)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name the new path, or a folder ending with /.",
                    "to is required to copy or move");
    TRY(workspace_resolve(to, ctx, call->workspace, given));
    TRY(workspace_kind(&kind, ctx, call->workspace, *to));
    *into |= S_ISDIR(kind) || text_ends(given, "/");
    for (const char *above = *into ? *to : path_folder(ctx, *to); *above; above = path_folder(ctx, above)) {
        TRY(workspace_kind(&kind, ctx, call->workspace, above));
        if (kind && !S_ISDIR(kind))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name another place.", "%s is not a folder", above);
    }
    /* A copy is written through a link, and a move replaces it. */
    return *into || transfer->action == COPY ? 0 : workspace_resolve_entry(to, ctx, call->workspace, given);
}

static int plan_top(Transfer *transfer, const char *from, const char *to) {
    const FileCall *call = transfer->call;
    Context *ctx = call->ctx;
    struct stat status;
    const char *followed;
    TRY(look_at(&status, call, from));
    TRY(workspace_check_change(ctx, call->workspace, from));
    if (to)
        TRY(workspace_check_change(ctx, call->workspace, to));
    if (to && S_ISDIR(status.st_mode) && path_is_within(to, from))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name another place.", "%s cannot go into itself", from);
    if (to && S_ISLNK(status.st_mode) && !workspace_resolve(&followed, ctx, call->workspace, from) &&
        text_equal(followed, to))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name another place.", "the link %s would replace what it leads to",
                    from);
    if (transfer->action == COPY)
        TRY(sources_note_folders(call->workspace, from));
    return plan_entry(transfer, from, to, &status);
}

/* `*base` is how much of a source's path is left out under a folder that it goes into. */
static int find_sources(TextList *out, size_t *base, bool *is_glob, const FileCall *call, const char *path) {
    mode_t kind;
    TRY(workspace_kind(&kind, call->ctx, call->workspace, path));
    *is_glob = !kind;
    for (*base = kind ? strlen(path) : strcspn(path, "*?["); *base && path[*base - 1] != '/';)
        --*base;
    return kind ? LIST_ADD(call->ctx, out, path) : list_tops(out, call, path, *base);
}

int workspace_transfer(const FileCall *call, const char *action) {
    Context *ctx = call->ctx;
    Transfer transfer = {.call = call, .action = (Action)text_index(action, "copy move delete")};
    const char *given = json_string(call->arguments, "path", ""), *named, *path, *to = NULL;
    TextList sources = {0};
    size_t base;
    bool into;
    TRY(workspace_resolve_entry(&named, ctx, call->workspace, given));
    path = named;
    if (transfer.action == COPY) /* As with cp -H, a link that is named stands for what it leads to. */
        TRY(workspace_resolve(&path, ctx, call->workspace, given));
    if (!*path)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name a file, a folder or a glob.",
                    "path is required, and cannot be the whole workspace");
    TRY(find_sources(&sources, &base, &into, call, path));
    bool is_glob = into;
    if (transfer.action != DELETE)
        TRY(find_target(&to, &into, &transfer));
    transfer.overwrites = transfer.action != DELETE && json_boolean(call->arguments, "overwrite", false);
    TRY(effect_require(ctx, call->arguments, ""));
    TRY(batch_begin(&transfer.batch, ctx, call->workspace, call->name));
    EACH (source, &sources) {
        const char *name = is_glob ? *source + base : text_after_last(named, '/');
        TRY(plan_top(&transfer, *source, to && into ? text_format(ctx, "%s%s%s", to, *to ? "/" : "", name) : to));
    }
    TRY(batch_commit(transfer.batch, call->result));
    json_cut_list(ctx, call->result, "created", MOST_PATHS_LISTED);
    json_cut_list(ctx, call->result, "modified", MOST_PATHS_LISTED);
    json_cut_list(ctx, call->result, "deleted", MOST_PATHS_LISTED);
    return 0;
}
