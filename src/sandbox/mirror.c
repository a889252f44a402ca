#include "sandbox/mirror.h"

#include "base/file.h"

static int copy_in(void *payload, const char *path, const struct stat *status) {
    Mirror *mirror = payload;
    Context *ctx = mirror->ctx;
    if (workspace_is_private(mirror->workspace, path))
        return SKIP_FOLDER;
    quire_entry entry = {path, S_ISDIR(status->st_mode) ? QUIRE_ENTRY_FOLDER : QUIRE_ENTRY_FILE, status->st_mode,
                         (uint64_t)status->st_size, 0};
    AUTO_CLOSE int file = S_ISREG(status->st_mode) ? file_open_below(mirror->workspace->folder, path, O_RDONLY) : -1;
    if (file >= 0) {
        Digest *digest = NEW(ctx, Digest);
        NEED(digest);
        if (mirror->files.count >= ctx->call->limits->mirror_files)
            return FAIL_LIMIT(ctx, mirror_files, "the number of files in the workspace");
        if ((mirror->bytes += entry.size) > ctx->call->limits->mirror_bytes)
            return FAIL_LIMIT(ctx, mirror_bytes, "the size of the workspace");
        TRY(digest_of_file(digest, ctx, file));
        TRY(map_put(ctx, &mirror->files, text_copy(ctx, path), digest));
    }
    return file >= 0 || S_ISDIR(status->st_mode)
               ? mirror->session->sandbox->table.files.put(mirror->session->store, &entry, file, &ctx->call->error)
               : 0;
}

int mirror_open(Mirror *mirror, Context *ctx, const Sandbox *sandbox, const Workspace *workspace) {
    *mirror = (Mirror){.ctx = ctx, .workspace = workspace};
    TRY(session_open(&mirror->session, ctx, sandbox, NULL));
    int status = folder_walk(workspace->folder, copy_in, mirror);
    return status == WALK_FAILED ? FAIL_IO(ctx, "cannot list the workspace") : status;
}

static int copy_out(void *payload, const quire_entry *entry) {
    Mirror *mirror = payload;
    if (entry->kind != QUIRE_ENTRY_FILE)
        return 0;
    SCRATCH(scratch, mirror->ctx);
    int file;
    Digest digest;
    Write *write;
    const Digest *before = map_get(&mirror->files, entry->path);
    TRY(session_get(&file, &scratch, mirror->session, entry->path));
    TRY(digest_of_file(&digest, &scratch, file));
    if (before && text_equal(before->hex, digest.hex))
        return 0;
    TRY(workspace_write_file(&write, &scratch, mirror->workspace, entry->path, "work_exec", before, file));
    json_add_string(mirror->ctx, json_get(mirror->changes, before ? "modified" : "created"), NULL,
                    text_copy(mirror->ctx, entry->path));
    return 0;
}

int mirror_bring_back(Mirror *mirror, Json *changes) {
    mirror->changes = changes;
    json_add_array(mirror->ctx, changes, "created");
    json_add_array(mirror->ctx, changes, "modified");
    json_add_array(mirror->ctx, changes, "deleted");
    return mirror->session->sandbox->table.files.list(mirror->session->store, copy_out, mirror,
                                                      &mirror->ctx->call->error);
}
