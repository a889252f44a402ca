/* The one way that a file gets into the workspace: lock, history, temporary file, fsync, rename.
 *
 * The lock is a flock on the file itself, so writers take turns whatever their state folder. The new content has no
 * name until the last moment, and while it has one a marker in the state says where, for the call after a kill. */
#include "base/file.h"
#include "workspace/history.h"
#include "workspace/pending.h"

#include <errno.h>
#include <stdio.h>

static void abandon(void *object) {
    Write *write = object;
    if (write->has_name) {
        AUTO_CLOSE int folder = folder_open_parent(write->workspace->folder, write->temporary, 0);
        unlinkat(folder, text_after_last(write->temporary, '/'), 0);
    }
    if (write->marker)
        unlink(write->marker);
    write->has_name = false;
    write->marker = NULL;
    file_close(&write->marker_file);
    file_close(&write->file);
    file_close(&write->old);
}

/* 0, with errno, if there is no file or it cannot be looked at. */
static uint64_t stamp_at(const Write *write) {
    AUTO_CLOSE int folder = folder_open_parent(write->workspace->folder, write->path, 0);
    struct stat status;
    return folder < 0 || fstatat(folder, text_after_last(write->path, '/'), &status, AT_SYMLINK_NOFOLLOW)
               ? 0
               : workspace_stamp(&status);
}

/* The writer before may have replaced the file while this one waited, and then it is the new one that must be locked.
 */
static int take_turn(Write *write) {
    Context *ctx = write->ctx;
    do {
        struct stat status;
        file_close(&write->old);
        write->stamp = 0;
        write->old = file_open_below(write->workspace->folder, *write->path ? write->path : ".", O_RDONLY);
        if (write->old < 0)
            return errno == ENOENT ? 0 : FAIL_IO(ctx, "cannot open %s", write->path);
        if (fstat(write->old, &status))
            return FAIL_IO(ctx, "cannot open %s", write->path);
        if (!S_ISREG(status.st_mode))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name a file.", "\"%s\" is a folder or a device, not a file",
                        write->path);
        if (!write->overwrite)
            return FAIL(ctx, QUIRE_CONFLICT, "Set overwrite to replace it, or use another path.", "%s exists already",
                        write->path);
        TRY(file_lock(ctx, write->old));
        if (fstat(write->old, &status))
            return FAIL_IO(ctx, "cannot open %s", write->path);
        write->stamp = workspace_stamp(&status);
        TRY(context_check(ctx));
    } while (write->stamp != stamp_at(write));
    return 0;
}

static int plan_temporary(Write *write, const char *folder) {
    write->temporary = text_format(write->ctx, "%s%s.quire-%s", folder, *folder ? "/" : "", random_name(write->ctx));
    return pending_mark(&write->marker, &write->marker_file, write->ctx, write->workspace, write->temporary);
}

/* In the nearest folder that exists, since a write that fails must not leave new folders either. */
static int open_temporary(Write *write) {
    for (const char *above = path_folder(write->ctx, write->path);; above = path_folder(write->ctx, above)) {
        AUTO_CLOSE int folder = file_open_below(write->workspace->folder, *above ? above : ".", O_RDONLY | O_DIRECTORY);
        if (folder < 0 && errno == ENOENT && *above)
            continue;
        write->file = folder < 0 ? -1 : openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
        if (write->file < 0 && (errno == EOPNOTSUPP || errno == EISDIR)) {
            TRY(plan_temporary(write, above));
            write->file =
                openat(folder, text_after_last(write->temporary, '/'), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            write->has_name = write->file >= 0;
        }
        return write->file < 0 ? FAIL_IO(write->ctx, "cannot write %s", write->path) : 0;
    }
}

int write_begin(Write **out, Context *ctx, const Workspace *workspace, const char *path, const char *tool,
                bool overwrite) {
    Write *write = *out = NEW(ctx, Write);
    NEED(write);
    *write = (Write){.ctx = ctx,
                     .workspace = workspace,
                     .tool = tool,
                     .overwrite = overwrite,
                     .file = -1,
                     .old = -1,
                     .marker_file = -1};
    TRY(context_defer(ctx, abandon, write));
    TRY(workspace_resolve(&write->path, ctx, workspace, path));
    /* git runs what its folder names, on the host. */
    if (strcasestr(text_format(ctx, "/%s/", write->path), "/.git/"))
        return FAIL(ctx, QUIRE_REFUSED, "Use another path.",
                    "%s lies in a repository's own folder, which no tool writes", path);
    TRY(take_turn(write));
    if (workspace->read_only &&
        (!text_starts(write->path, "tmp/") ||
         (write->old >= 0 && !workspace_made_as_scratch(ctx, workspace, write->path, write->stamp))))
        return FAIL(ctx, QUIRE_REFUSED, "Use a new path under tmp/.",
                    "the host has made the workspace read-only, so %s cannot be written", path);
    if (write->old >= 0 && workspace_is_open_in_office(ctx, workspace, write->path))
        context_warn(
            ctx, "open_in_office",
            "%s seems to be open in an Office program. Close it there without saving, or that will undo this change.",
            write->path);
    return open_temporary(write);
}

static int keep_old(Write *write) {
    Context *ctx = write->ctx;
    TRY(context_check(ctx));
    if (write->old < 0)
        return 0;
    TRY(history_keep(ctx, write->workspace, write->path, write->old, write->tool));
    uint64_t stamp = stamp_at(write);
    if (!stamp && errno != ENOENT && errno != ENOTDIR)
        return FAIL_IO(ctx, "cannot open %s", write->path);
    if (stamp != write->stamp)
        return FAIL(ctx, QUIRE_CONFLICT, "Read it again, and redo the change on what it holds now.",
                    "%s was changed by something else meanwhile, and was left as that made it", write->path);
    return context_check(ctx);
}

static bool give_name(const Write *write, int folder, const char *name) {
    if (!write->has_name)
        return !linkat(AT_FDCWD, text_format(write->ctx, "/proc/self/fd/%d", write->file), folder, name,
                       AT_SYMLINK_FOLLOW);
    AUTO_CLOSE int from = folder_open_parent(write->workspace->folder, write->temporary, 0);
    const char *temporary = text_after_last(write->temporary, '/');
    return !renameat2(from, temporary, folder, name, RENAME_NOREPLACE) ||
           (errno == EINVAL && !linkat(from, temporary, folder, name, 0));
}

static int replace_old(Write *write, int folder) {
    struct stat old;
    if (fstat(write->old, &old) || fchmod(write->file, old.st_mode & 0777))
        return FAIL_IO(write->ctx, "cannot set the permissions of %s", write->path);
    if (fchown(write->file, old.st_uid, old.st_gid) && fchown(write->file, (uid_t)-1, old.st_gid) &&
        old.st_uid == geteuid())
        context_warn(write->ctx, "group_changed", "%s could not keep its group.", write->path);
    if (!write->has_name) {
        TRY(plan_temporary(write, path_folder(write->ctx, write->path)));
        if (!give_name(write, folder, text_after_last(write->temporary, '/')))
            return FAIL_IO(write->ctx, "cannot write %s", write->path);
        write->has_name = true;
    }
    TRY(keep_old(write));
    AUTO_CLOSE int from = folder_open_parent(write->workspace->folder, write->temporary, 0);
    return renameat(from, text_after_last(write->temporary, '/'), folder, text_after_last(write->path, '/'))
               ? FAIL_IO(write->ctx, "cannot replace %s", write->path)
               : 0;
}

static int put_in_place(Write *write, int folder) {
    while (write->old < 0) {
        if (give_name(write, folder, text_after_last(write->path, '/')))
            return 0;
        if (errno != EEXIST)
            return FAIL_IO(write->ctx, "cannot write %s", write->path);
        TRY(take_turn(write));
    }
    return replace_old(write, folder);
}

int write_commit(Write *write) {
    Context *ctx = write->ctx;
    const Workspace *workspace = write->workspace;
    bool scratch = text_starts(write->path, "tmp/");
    if (file_size(write->file) > ctx->call->limits->file_bytes && !scratch)
        return FAIL_LIMIT(ctx, file_bytes, "the size of %s", write->path);
    if (!write->skips_digest) {
        sync_file_range(write->file, 0, 0, SYNC_FILE_RANGE_WRITE);
        TRY(digest_of_file(&write->digest, ctx, write->file));
    }
    TRY(context_check(ctx));
    /* Scratch that replaces nothing of value can be made again, so it need not survive a power cut. */
    bool durable =
        !scratch || (write->old >= 0 && !workspace_made_as_scratch(ctx, workspace, write->path, write->stamp));
    if ((write->mode && fchmod(write->file, write->mode)) || (durable && fsync(write->file)))
        return FAIL_IO(ctx, "cannot write %s", write->path);
    AUTO_CLOSE int folder = folder_open_parent(workspace->folder, write->path, 0777);
    if (folder < 0)
        return FAIL_IO(ctx, "cannot make the folder of %s", write->path);
    TRY(put_in_place(write, folder));
    if (durable)
        fsync(folder);
    if (scratch)
        history_note_scratch(ctx, workspace, write->path, stamp_at(write));
    abandon(write);
    context_note_write(ctx, write->path, write->stamp ? "modified" : "created");
    if (workspace->file_produced)
        workspace->file_produced(workspace->payload, write->path);
    return 0;
}

int write_commit_removal(Write *write) {
    TRY(keep_old(write));
    AUTO_CLOSE int folder = folder_open_parent(write->workspace->folder, write->path, 0);
    if (write->old >= 0 && (unlinkat(folder, text_after_last(write->path, '/'), 0) || fsync(folder)))
        return FAIL_IO(write->ctx, "cannot delete %s", write->path);
    abandon(write);
    context_note_write(write->ctx, write->path, "deleted");
    return 0;
}

int workspace_write_file(Write **out, Context *ctx, const Workspace *workspace, const char *path, const char *tool,
                         bool overwrite, int source) {
    TRY(write_begin(out, ctx, workspace, path, tool, overwrite));
    return file_copy((*out)->file, source, UINT64_MAX) ? write_commit(*out) : FAIL_IO(ctx, "cannot write %s", path);
}
