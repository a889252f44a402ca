#include "workspace/pending.h"

#include "base/file.h"

#include <errno.h>
#include <sys/file.h>

typedef struct Sweep {
    Context *ctx;
    TextList names;
} Sweep;

/* The lock on pending/ itself keeps a sweep from taking an entry between its making and its locking. */
static int make_entry(const char **path, int *file, Context *ctx, const Workspace *workspace, bool is_folder) {
    AUTO_CLOSE int pending = workspace_state_folder(ctx, workspace, "pending", true);
    const char *name = text_format(ctx, "%s.%s", random_name(ctx), is_folder ? "batch" : "temporary");
    const char *full = text_format(ctx, "%s/roots/%s/pending/%s", workspace->state, workspace->key, name);
    TRY(context_check(ctx));
    if (pending >= 0 && !flock(pending, LOCK_SH) && (!is_folder || !mkdirat(pending, name, 0700)))
        *file =
            openat(pending, name, O_CLOEXEC | (is_folder ? O_RDONLY | O_DIRECTORY : O_RDWR | O_CREAT | O_EXCL), 0600);
    if (*file < 0)
        return FAIL_IO(ctx, "cannot write in quire's state, %s", workspace->state);
    flock(*file, LOCK_EX);
    *path = full;
    return 0;
}

int pending_mark(const char **marker, int *file, Context *ctx, const Workspace *workspace, const char *temporary) {
    TRY(make_entry(marker, file, ctx, workspace, false));
    return file_write_all(*file, slice_of(temporary))
               ? 0
               : FAIL_IO(ctx, "cannot write in quire's state, %s", workspace->state);
}

int pending_folder(const char **path, int *folder, Context *ctx, const Workspace *workspace) {
    return make_entry(path, folder, ctx, workspace, true);
}

static int collect(void *payload, const char *path, const struct stat *status) {
    (void)status;
    Sweep *sweep = payload;
    TRY(LIST_ADD(sweep->ctx, &sweep->names, text_copy(sweep->ctx, path)));
    return SKIP_FOLDER;
}

static int clear_entry(Context *ctx, const Workspace *workspace, int pending, const char *name) {
    flock(pending, LOCK_EX);
    AUTO_CLOSE int entry = openat(pending, name, O_RDONLY | O_CLOEXEC);
    bool orphaned = entry >= 0 && !flock(entry, LOCK_EX | LOCK_NB) && !faccessat(pending, name, F_OK, 0);
    flock(pending, LOCK_UN);
    if (!orphaned)
        return 0;
    BUFFER(temporary, ctx);
    if (text_ends(name, ".batch")) {
        TRY(batch_resume(ctx, workspace, entry));
    } else if (!file_read_all(&temporary, ctx, entry) &&
               text_starts(text_after_last(buffer_text(&temporary), '/'), ".quire-")) {
        AUTO_CLOSE int folder = folder_open_parent(workspace->folder, buffer_text(&temporary), 0);
        unlinkat(folder, text_after_last(buffer_text(&temporary), '/'), 0);
    }
    folder_remove_all(pending, name);
    return 0;
}

/* What cannot be finished now, as on a full disk, waits for a later call and does not stop this one. */
int workspace_recover(Context *ctx, const Workspace *workspace) {
    SCRATCH(scratch, ctx);
    AUTO_CLOSE int pending = workspace_state_folder(&scratch, workspace, "pending", false);
    Sweep sweep = {.ctx = &scratch};
    if (pending >= 0)
        folder_walk(pending, collect, &sweep);
    EACH (name, &sweep.names)
        if (clear_entry(&scratch, workspace, pending, *name))
            context_warn(ctx, "unfinished", "An earlier call's files are still waiting to be written: %s",
                         ctx->call->error.message);
    return context_check(ctx);
}
