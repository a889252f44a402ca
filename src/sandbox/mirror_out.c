/* Brings back what a program changed. All of it is untrusted: its names, its kinds and its sizes. */
#include "base/file.h"
#include "base/unicode.h"
#include "sandbox/mirror.h"

typedef struct Harvest {
    Mirror *mirror;
    LIST(quire_entry) changed;
    uint64_t bytes, seen;
} Harvest;

static bool never_comes_back(const Mirror *mirror, const char *path) {
    static const char *const names[] = {"__pycache__", "node_modules", ".venv", ".cache", ".git"};
    Slice rest = slice_of(path), name;
    while (slice_split(&name, &rest, '/'))
        for (size_t index = 0; index < COUNT(names); index++)
            if (slice_is_caseless(name, names[index]) || slice_starts(name, ".quire-"))
                return true;
    EACH (pattern, &mirror->discard)
        if (glob_matches(*pattern, path, true))
            return true;
    return workspace_is_private(mirror->workspace, path);
}

static bool is_sound_path(const char *path) {
    Slice rest = slice_of(path), name;
    while (slice_split(&name, &rest, '/'))
        if (!name.size || slice_is(name, ".") || slice_is(name, ".."))
            return false;
    return utf8_is_valid(slice_of(path));
}

static int consider(void *payload, const quire_entry *found) {
    Harvest *harvest = payload;
    Mirror *mirror = harvest->mirror;
    Context *ctx = mirror->ctx;
    Mirrored *entry = map_get(&mirror->mirrored, found->path);
    bool is_folder = found->kind == QUIRE_ENTRY_FOLDER;
    if (entry && (found->kind == QUIRE_ENTRY_OTHER || is_folder == S_ISDIR(entry->host->mode)))
        entry->is_there = true;
    if ((entry && entry->is_there && (is_folder || (found->stamp && found->stamp == entry->stamp))) ||
        never_comes_back(mirror, found->path))
        return 0;
    if (++harvest->seen > ctx->call->limits->mirror_files)
        return FAIL_LIMIT(ctx, mirror_files, "nothing was brought back: the number of files that the program wrote");
    if (found->kind == QUIRE_ENTRY_OTHER || !is_sound_path(found->path)) {
        context_warn(ctx, "dropped", "%s was not brought back: %s.", text_brief(ctx, found->path, 200),
                     found->kind == QUIRE_ENTRY_OTHER ? "it is a link or a device" : "its name is not plain UTF-8");
        return 0;
    }
    if (!is_folder && found->mode & (S_ISUID | S_ISGID))
        context_warn(ctx, "dropped", "%s came back without its set-id bits.", found->path);
    bool is_counted = !is_folder && (found->stamp || !entry || found->size != entry->host->size);
    if (is_counted && (harvest->bytes += MIN(found->size, UINT64_MAX / 4)) > ctx->call->limits->sandbox_written_bytes)
        return FAIL_LIMIT(ctx, sandbox_written_bytes, "nothing was brought back: the size of what the program wrote");
    quire_entry kept = *found;
    kept.path = text_copy(ctx, found->path);
    return LIST_ADD(ctx, &harvest->changed, kept);
}

/* A file that the program could not see is replaced like any other, unless it is newer than the call. */
static uint64_t expected_stamp(const Mirror *mirror, const char *path, int old) {
    const Mirrored *entry = map_get(&mirror->mirrored, path);
    struct stat status;
    if (entry)
        return S_ISREG(entry->host->mode) ? entry->host->stamp : 0;
    if (old < 0 || !mirror->inputs || fstat(old, &status))
        return 0;
    bool is_older =
        status.st_ctim.tv_sec < mirror->started.tv_sec ||
        (status.st_ctim.tv_sec == mirror->started.tv_sec && status.st_ctim.tv_nsec < mirror->started.tv_nsec);
    return is_older ? workspace_stamp(&status) : 0;
}

static int stage(Mirror *mirror, Batch *batch, const quire_entry *found) {
    Context *ctx = mirror->ctx;
    TRY(context_check(ctx));
    if (found->kind == QUIRE_ENTRY_FOLDER) {
        batch_make_folder(batch, found->path);
        return 0;
    }
    if (found->size > ctx->call->limits->file_bytes)
        return FAIL_LIMIT(ctx, file_bytes, "nothing was brought back: the size of %s", found->path);
    AUTO_CLOSE int staged = -1;
    AUTO_CLOSE int old = file_open_below(mirror->workspace->folder, found->path, O_RDONLY);
    TRY(batch_stage(&staged, batch));
    TRY(mirror->session->sandbox->table.files.get(mirror->session->store, found->path, staged, found->size,
                                                  &ctx->call->error));
    if (digest_files_equal(ctx, old, staged))
        return 0;
    if (old >= 0 && mirror->inspect)
        mirror->inspect(ctx, found->path, old, staged);
    batch_write(batch, found->path, expected_stamp(mirror, found->path, old), found->mode);
    return 0;
}

int mirror_bring_back(Mirror *mirror, Json *changes) {
    Context *ctx = mirror->ctx;
    Harvest harvest = {.mirror = mirror};
    Batch *batch;
    for (size_t index = 0; index < mirror->mirrored.capacity; index++)
        if (mirror->mirrored.entries[index].value)
            ((Mirrored *)mirror->mirrored.entries[index].value)->is_there = false;
    TRY(mirror->session->sandbox->table.files.list(mirror->session->store, consider, &harvest, &ctx->call->error));
    TRY(batch_begin(&batch, ctx, mirror->workspace, "work_exec"));
    EACH (file, &mirror->listing) {
        const Mirrored *entry = map_get(&mirror->mirrored, file->path);
        if (!entry || entry->is_there || never_comes_back(mirror, file->path) || !is_sound_path(file->path))
            continue;
        if (S_ISDIR(file->mode))
            batch_remove_folder(batch, file->path);
        else
            batch_delete(batch, file->path, file->stamp);
    }
    LIST_SORT(&harvest.changed, text_compare); /* The path comes first in an entry. */
    EACH (found, &harvest.changed)
        TRY(stage(mirror, batch, found));
    return batch_commit(batch, changes);
}
