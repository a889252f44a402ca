/* The one way that a file gets into the workspace: lock, history, temporary file, fsync, rename.
 *
 * The lock is a flock on the file itself, so writers take turns whatever their state folder. The new content has no
 * name until the last moment, and while it has one a marker in the state says where, for the call after a kill. */
#include "base/file.h"
#include "workspace/history.h"
#include "workspace/pending.h"
#include "workspace/sources.h"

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

/* For a disk that has no nameless files. The first try only shows the usual mode, since anybody may have opened it. */
static int open_named_temporary(Write *write, int folder, const char *above) {
    struct stat status;
    TRY(plan_temporary(write, above));
    const char *name = text_after_last(write->temporary, '/');
    AUTO_CLOSE int trial = openat(folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    write->has_name = trial >= 0;
    if (trial < 0 || fstat(trial, &status))
        return FAIL_IO(write->ctx, "cannot write %s", write->path);
    write->usual_mode = status.st_mode;
    file_close(&trial);
    if (!unlinkat(folder, name, 0))
        write->file = openat(folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return write->file < 0 ? FAIL_IO(write->ctx, "cannot write %s", write->path) : 0;
}

/* In the nearest folder that exists, since a write that fails must not leave new folders either. */
static int open_temporary(Write *write) {
    for (const char *above = path_folder(write->ctx, write->path);; above = path_folder(write->ctx, above)) {
        AUTO_CLOSE int folder = file_open_below(write->workspace->folder, *above ? above : ".", O_RDONLY | O_DIRECTORY);
        if (folder < 0 && errno == ENOENT && *above)
            continue;
        write->file = folder < 0 ? -1 : openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE);
        if (write->file < 0 && (errno == EOPNOTSUPP || errno == EISDIR))
            return open_named_temporary(write, folder, above);
        return write->file < 0 ? FAIL_IO(write->ctx, "cannot write %s", write->path) : 0;
    }
}

/* A person's own file under tmp/ stays theirs, whatever tools do to it, and so does one that has been theirs. */
static bool is_scratch(const Write *write) {
    if (write->old >= 0)
        return workspace_made_as_scratch(write->ctx, write->workspace, write->path, write->stamp);
    return text_starts(write->path, "tmp/") && !history_exists(write->ctx, write->workspace, write->path);
}

int write_begin_resolved(Write **out, Context *ctx, const Workspace *workspace, const char *resolved, const char *tool,
                         bool overwrite) {
    Write *write = *out = NEW(ctx, Write);
    NEED(write);
    *write = (Write){.path = resolved,
                     .ctx = ctx,
                     .workspace = workspace,
                     .tool = tool,
                     .overwrite = overwrite,
                     .file = -1,
                     .old = -1,
                     .marker_file = -1};
    TRY(context_defer(ctx, abandon, write));
    TRY(take_turn(write));
    write->is_scratch = is_scratch(write);
    if (workspace->read_only && !write->is_scratch)
        return FAIL(ctx, QUIRE_REFUSED, "Use a new path under tmp/.",
                    "the host has made the workspace read-only, so %s cannot be written", resolved);
    if (workspace->scratch_only && !write->is_scratch)
        return FAIL(ctx, QUIRE_REFUSED, workspace->scratch_only, "%s only reads, so it cannot write %s", tool,
                    resolved);
    if (write->old >= 0 && workspace_is_open_in_office(ctx, workspace, write->path))
        context_warn(
            ctx, "open_in_office",
            "%s seems to be open in an Office program. Close it there without saving, or that will undo this change.",
            write->path);
    return open_temporary(write);
}

int write_begin(Write **out, Context *ctx, const Workspace *workspace, const char *path, const char *tool,
                bool overwrite) {
    const char *resolved;
    TRY(workspace_resolve(&resolved, ctx, workspace, path));
    TRY(workspace_check_change(ctx, workspace, resolved));
    return write_begin_resolved(out, ctx, workspace, resolved, tool, overwrite);
}

/* `successor` is the file that will be at the path, or -1. */
static int keep_in_history(Write *write, int successor) {
    Context *ctx = write->ctx;
    Access access;
    Turnover change = {write->path, write->tool, write->old, &access, successor, NULL, write->undo, write->old_digest};
    if (write->is_scratch || (write->old < 0 && !history_exists(ctx, write->workspace, write->path)))
        return 0;
    if (write->old >= 0)
        TRY(access_read(&access, ctx, write->old, write->path));
    if (successor >= 0 && !*write->digest.hex)
        TRY(digest_of_file(&write->digest, ctx, write->file));
    change.digest = successor >= 0 ? &write->digest : NULL;
    return history_keep(ctx, write->workspace, &change);
}

static int keep_old(Write *write, int successor) {
    Context *ctx = write->ctx;
    TRY(context_check(ctx));
    if (write->old < 0)
        return 0;
    TRY(keep_in_history(write, successor));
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

/* Of a program's mode, two things count: that the file is to be run, and who is shut out. */
static mode_t with_program_mode(mode_t usual, mode_t given) {
    if (given & S_IXUSR)
        usual |= (usual & (S_IRUSR | S_IRGRP | S_IROTH)) >> 2;
    return usual & mode_allowed_by_program(given);
}

static int set_new_access(Write *write) {
    Context *ctx = write->ctx;
    Access access;
    if (write->like) {
        access = *write->like;
        access.mode &= sources_allow(write->workspace, &access, write->path, write->original);
        TRY(access_give(ctx, write->file, &access, write->path));
        return write->keeps_time ? access_give_time(ctx, write->file, &access, write->path) : 0;
    }
    TRY(access_read(&access, ctx, write->file, write->path));
    mode_t mode = write->usual_mode ? write->usual_mode : access.mode;
    if (write->mode)
        mode = with_program_mode(mode, write->mode);
    mode &= sources_allow(write->workspace, &access, write->path, NULL);
    if (mode != access.mode && fchmod(write->file, mode & ALLPERMS))
        return FAIL_IO(ctx, "cannot set the permissions of %s", write->path);
    return 0;
}

/* Scratch can be made again, so it need not survive a power cut. */
static int sync_new(const Write *write) {
    return write->is_scratch || !fsync(write->file) ? 0 : FAIL_IO(write->ctx, "cannot write %s", write->path);
}

/* Only root can give a file away. So a file of another owner, or of a group that this user is not in, is written over
 * where it is, and keeps all that it has. */
static int write_over_old(Write *write) {
    AUTO_CLOSE int target = file_open_below(write->workspace->folder, write->path, O_WRONLY);
    if (target < 0)
        return FAIL_IO(write->ctx, "cannot write %s", write->path);
    TRY(keep_old(write, write->old));
    return pending_write_over(write->ctx, write->workspace, write->path, target, write->file);
}

static int replace_old(Write *write, int folder) {
    Context *ctx = write->ctx;
    Access access;
    TRY(access_read(&access, ctx, write->old, write->path));
    access_drop_privileges(&access);
    mode_t before = access.mode;
    if (write->like)
        access.mode &= access_allowed_by(write->like, &access);
    if (write->mode)
        access.mode &= mode_allowed_by_program(write->mode);
    if (!write->is_edit && !sources_include(write->workspace, write->path))
        access.mode &= sources_allow(write->workspace, &access, write->path, write->original);
    if (access.mode == before && !access_give_owner(write->file, &access) && (errno == EPERM || errno == EINVAL))
        return write_over_old(write);
    TRY(access_give(ctx, write->file, &access, write->path));
    TRY(sync_new(write));
    if (!write->has_name) {
        TRY(plan_temporary(write, path_folder(ctx, write->path)));
        if (!give_name(write, folder, text_after_last(write->temporary, '/')))
            return FAIL_IO(ctx, "cannot write %s", write->path);
        write->has_name = true;
    }
    TRY(keep_old(write, write->file));
    AUTO_CLOSE int from = folder_open_parent(write->workspace->folder, write->temporary, 0);
    return renameat(from, text_after_last(write->temporary, '/'), folder, text_after_last(write->path, '/'))
               ? FAIL_IO(ctx, "cannot replace %s", write->path)
               : 0;
}

static int put_in_place(Write *write, int folder) {
    while (write->old < 0) {
        if (give_name(write, folder, text_after_last(write->path, '/')))
            return 0;
        if (errno != EEXIST)
            return FAIL_IO(write->ctx, "cannot write %s", write->path);
        TRY(take_turn(write));
        write->is_scratch = is_scratch(write);
    }
    return replace_old(write, folder);
}

/* The history wants the digests of both contents, which are taken side by side. */
static int take_digests(Write *write) {
    SCRATCH(scratch, write->ctx);
    Digesting *old = NULL;
    if (write->old >= 0 && !write->is_scratch)
        TRY(digest_start(&old, &scratch, write->old));
    if (write->skips_digest && !old)
        return 0;
    sync_file_range(write->file, 0, 0, SYNC_FILE_RANGE_WRITE);
    TRY(digest_of_file(&write->digest, write->ctx, write->file));
    return old ? digest_finish(&write->old_digest, &scratch, old) : 0;
}

int write_commit(Write *write) {
    Context *ctx = write->ctx;
    const Workspace *workspace = write->workspace;
    if (file_size(write->file) > ctx->call->limits->file_bytes && !write->is_any_size &&
        !text_starts(write->path, "tmp/"))
        return FAIL_LIMIT(ctx, file_bytes, "the size of %s", write->path);
    TRY(take_digests(write));
    if (write->old < 0) {
        TRY(set_new_access(write));
        TRY(sync_new(write));
        TRY(keep_in_history(write, write->file));
    }
    TRY(context_check(ctx));
    AUTO_CLOSE int folder = folder_open_parent(workspace->folder, write->path, ACCESSPERMS);
    if (folder < 0)
        return FAIL_IO(ctx, "cannot make the folder of %s", write->path);
    TRY(put_in_place(write, folder));
    if (write->is_scratch)
        scratch_note(ctx, workspace, write->path, stamp_at(write));
    else
        fsync(folder);
    abandon(write);
    context_note_write(ctx, write->path, write->stamp ? "modified" : "created");
    if (workspace->file_produced)
        workspace->file_produced(workspace->payload, write->path);
    return 0;
}

int write_commit_removal(Write *write) {
    TRY(keep_old(write, -1));
    AUTO_CLOSE int folder = folder_open_parent(write->workspace->folder, write->path, 0);
    if (write->old >= 0 && (unlinkat(folder, text_after_last(write->path, '/'), 0) || fsync(folder)))
        return FAIL_IO(write->ctx, "cannot delete %s", write->path);
    abandon(write);
    context_note_write(write->ctx, write->path, "deleted");
    return 0;
}
