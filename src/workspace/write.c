/* The one way that a file gets into the workspace: a temporary file, fsync, rename. */
#include "base/file.h"
#include "workspace/workspace.h"

#include <errno.h>
#include <stdio.h>
#include <sys/random.h>

static void abandon(void *object) {
    Write *write = object;
    if (write->temporary)
        unlinkat(write->folder, write->temporary, 0);
    file_close(&write->file);
    file_close(&write->folder);
}

int write_begin(Write **out, Context *ctx, const Workspace *workspace, const char *path, const char *tool,
                bool overwrite) {
    Write *write = *out = NEW(ctx, Write);
    NEED(write);
    *write = (Write){.ctx = ctx, .workspace = workspace, .tool = tool, .file = -1, .folder = -1};
    TRY(context_defer(ctx, abandon, write));
    TRY(workspace_resolve(&write->path, ctx, workspace, path));
    write->folder = folder_open_parent(workspace->folder, *write->path ? write->path : ".", 0777);
    if (write->folder < 0)
        return FAIL_IO(ctx, "cannot open the folder of %s", path);
    write->existed = !fstatat(write->folder, *write->path ? text_after_last(write->path, '/') : ".", &write->before,
                              AT_SYMLINK_NOFOLLOW);
    if (write->existed && !S_ISREG(write->before.st_mode))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name a file.", "\"%s\" is a folder or a device, not a file", path);
    if (write->existed && !overwrite)
        return FAIL(ctx, QUIRE_CONFLICT, "Set overwrite to replace it, or use another path.", "%s exists already",
                    path);
    uint64_t random = 0;
    const char *name =
        text_format(ctx, ".quire-%" PRIx64, getrandom(&random, sizeof random, 0) > 0 ? random : clock_ms());
    write->file = openat(write->folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    write->temporary = write->file < 0 ? NULL : name;
    return write->file < 0 ? FAIL_IO(ctx, "cannot write %s", path) : 0;
}

int write_commit(Write *write) {
    Context *ctx = write->ctx;
    TRY(digest_of_file(&write->digest, ctx, write->file));
    TRY(context_check(ctx));
    if ((write->existed && fchmod(write->file, write->before.st_mode & 0777)) || fsync(write->file) ||
        renameat(write->folder, write->temporary, write->folder, text_after_last(write->path, '/')))
        return FAIL_IO(ctx, "cannot write %s", write->path);
    write->temporary = NULL;
    fsync(write->folder);
    if (write->workspace->file_produced)
        write->workspace->file_produced(write->workspace->payload, write->path);
    return 0;
}

int workspace_write_file(Write **out, Context *ctx, const Workspace *workspace, const char *path, const char *tool,
                         bool overwrite, int source) {
    TRY(write_begin(out, ctx, workspace, path, tool, overwrite));
    return file_copy((*out)->file, source, UINT64_MAX) ? write_commit(*out) : FAIL_IO(ctx, "cannot write %s", path);
}
