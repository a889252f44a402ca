/* Brings back what a program changed. All of it is untrusted: its names, its kinds and its sizes. */
#include "base/file.h"
#include "base/tree.h"
#include "base/unicode.h"
#include "sandbox/mirror.h"
#include "workspace/secrets.h"
#include "workspace/sources.h"

#include <errno.h>

/* A file that is no longer where it was. If a new file has its content, the program has moved it. */
typedef struct Gone {
    const Listed *file;
    Digest digest;
    struct Gone *twin; /* The next with that content. */
    bool has_moved;
} Gone;

typedef struct Harvest {
    Mirror *mirror;
    LIST(quire_entry) changed;
    uint64_t bytes, seen;
    Batch *batch;
    LIST(Gone) gone;
    Map gone_by_digest;
    Map arrivals; /* The changed entries, by path. */
    Map renamed;  /* By a folder that is gone: the new folder that its files went to, or "" if they went to several. */
    bool knows_digests, knows_sources;
} Harvest;

static bool never_comes_back(const Mirror *mirror, const char *path) {
    Slice rest = slice_of(path), name;
    while (slice_split(&name, &rest, '/'))
        if (name_is_of_dependencies(name) || slice_is_caseless(name, ".git") || slice_starts(name, ".quire-"))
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

/* Whether the program has shut the group or the others out of something that it was given. */
static bool has_closed(const Mirrored *entry, const quire_entry *found) {
    return entry && !entry->is_replaced && found->mode && entry->mode & ~mode_allowed_by_program(found->mode);
}

static int consider(void *payload, const quire_entry *found) {
    Harvest *harvest = payload;
    Mirror *mirror = harvest->mirror;
    Context *ctx = mirror->ctx;
    Mirrored *entry = map_get(&mirror->mirrored, found->path);
    bool is_folder = found->kind == QUIRE_ENTRY_FOLDER;
    if (entry && (found->kind == QUIRE_ENTRY_OTHER || is_folder == S_ISDIR(entry->host->mode)))
        entry->is_there = true;
    else if (entry)
        entry->is_replaced = true;
    bool is_same = entry && entry->is_there && (is_folder || (found->stamp && found->stamp == entry->stamp));
    if ((is_same && !has_closed(entry, found)) || never_comes_back(mirror, found->path))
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
    if (old < 0 || !mirror->inputs || fstat(old, &status) ||
        workspace_withholds(mirror->workspace, path, mirror->inputs))
        return 0;
    bool is_older =
        status.st_ctim.tv_sec < mirror->started.tv_sec ||
        (status.st_ctim.tv_sec == mirror->started.tv_sec && status.st_ctim.tv_nsec < mirror->started.tv_nsec);
    return is_older ? workspace_stamp(&status) : 0;
}

/* Nobody knows what a program has read, so all that it was given counts as the source of what it makes. */
static int note_sources(Harvest *harvest) {
    const Mirror *mirror = harvest->mirror;
    if (harvest->knows_sources)
        return 0;
    harvest->knows_sources = true;
    EACH (file, &mirror->listing)
        if (S_ISREG(file->mode) && map_get(&mirror->mirrored, file->path))
            TRY(sources_note(mirror->workspace, file->path));
    return 0;
}

/* Last first, so that twins are found in the order of their names. */
static int digest_gone(Harvest *harvest) {
    const Mirror *mirror = harvest->mirror;
    harvest->knows_digests = true;
    for (size_t index = harvest->gone.count; index--;) {
        Gone *gone = &harvest->gone.items[index];
        const Mirrored *entry = map_get(&mirror->mirrored, gone->file->path);
        AUTO_CLOSE int file = file_open_below(mirror->workspace->folder, gone->file->path, O_RDONLY);
        struct stat status;
        if (!entry || entry->is_replaced || file < 0 || fstat(file, &status) ||
            workspace_stamp(&status) != gone->file->stamp)
            continue;
        TRY(digest_of_file(&gone->digest, mirror->ctx, file));
        gone->twin = map_get(&harvest->gone_by_digest, gone->digest.hex);
        TRY(map_put(mirror->ctx, &harvest->gone_by_digest, gone->digest.hex, gone));
    }
    return 0;
}

static bool is_gone_folder(const Mirror *mirror, const char *path) {
    const Mirrored *entry = map_get(&mirror->mirrored, path);
    return entry && S_ISDIR(entry->host->mode) && !entry->is_there && !entry->is_replaced;
}

static bool is_new_folder(const Harvest *harvest, const char *path) {
    const quire_entry *found = map_get(&harvest->arrivals, path);
    struct stat status;
    return found && found->kind == QUIRE_ENTRY_FOLDER &&
           fstatat(harvest->mirror->workspace->folder, path, &status, AT_SYMLINK_NOFOLLOW) && errno == ENOENT;
}

/* What keeps its name and goes from a folder that is gone to one that is new shows that the folder was renamed. */
static int note_renames(Harvest *harvest, const char *from, const char *to) {
    Context *ctx = harvest->mirror->ctx;
    while (text_equal(text_after_last(from, '/'), text_after_last(to, '/'))) {
        from = path_folder(ctx, from);
        to = path_folder(ctx, to);
        const char *known = map_get(&harvest->renamed, from);
        if (text_equal(known, to) || !is_gone_folder(harvest->mirror, from) || !is_new_folder(harvest, to))
            return 0;
        TRY(map_put(ctx, &harvest->renamed, from, known ? "" : to));
    }
    return 0;
}

typedef struct Renaming {
    Harvest *harvest;
    const char *from, *to;
} Renaming;

static bool holds_private(Context *ctx, const Workspace *workspace, const char *path) {
    const char *full = text_format(ctx, "%s/%s", workspace->root, path);
    EACH (own, &workspace->private_paths)
        if (path_is_within(*own, full))
            return true;
    return false;
}

static int take_along(void *payload, const char *name, const struct stat *status) {
    const Renaming *renaming = payload;
    Harvest *harvest = renaming->harvest;
    const Mirror *mirror = harvest->mirror;
    Context *ctx = mirror->ctx;
    const char *from = text_format(ctx, "%s/%s", renaming->from, name),
               *to = text_format(ctx, "%s/%s", renaming->to, name);
    if (is_gone_folder(mirror, from) && !map_get(&harvest->renamed, from) && is_new_folder(harvest, to))
        TRY(map_put(ctx, &harvest->renamed, from, to));
    const Mirrored *entry = map_get(&mirror->mirrored, from);
    bool is_left_behind = S_ISLNK(status->st_mode) || text_equal(name, ".git") ||
                          name_is_of_dependencies(slice_of(name)) ||
                          workspace_withholds(mirror->workspace, from, mirror->inputs);
    if (is_left_behind && !(entry && entry->is_there) && !map_get(&harvest->arrivals, to) &&
        !holds_private(ctx, mirror->workspace, from) && !holds_private(ctx, mirror->workspace, to))
        (S_ISLNK(status->st_mode) ? batch_move : batch_move_guarded)(harvest->batch, from, to, 0);
    return SKIP_FOLDER;
}

/* A renamed folder takes along what never comes back from a program: its links, secrets, .git and dependencies. The
 * listing has a folder before those in it. */
static int finish_renames(Harvest *harvest) {
    const Mirror *mirror = harvest->mirror;
    EACH (file, &mirror->listing) {
        const char *to = map_get(&harvest->renamed, file->path);
        if (!to || !*to)
            continue;
        AUTO_CLOSE int folder = file_open_below(mirror->workspace->folder, file->path, O_RDONLY | O_DIRECTORY);
        int status = folder < 0 ? WALK_FAILED : folder_walk(folder, take_along, &(Renaming){harvest, file->path, to});
        /* One that cannot be read stays, and the batch warns of that. */
        if (status != WALK_FAILED)
            TRY(status);
    }
    return 0;
}

/* A move keeps the file's permissions, time and history. */
static int stage_as_move(bool *has_moved, Harvest *harvest, const quire_entry *found, int staged, uint64_t stamp) {
    Context *ctx = harvest->mirror->ctx;
    Digest digest;
    if (!harvest->knows_digests)
        TRY(digest_gone(harvest));
    TRY(digest_of_file(&digest, ctx, staged));
    Gone *gone = map_get(&harvest->gone_by_digest, digest.hex);
    if (!gone || !found->size || (found->mode ^ gone->file->mode) & (S_IXUSR | S_IRWXG | S_IRWXO))
        return 0;
    *has_moved = gone->has_moved = true;
    batch_move_guarded(harvest->batch, gone->file->path, found->path, stamp);
    TRY(note_renames(harvest, gone->file->path, found->path));
    return map_put(ctx, &harvest->gone_by_digest, gone->digest.hex, gone->twin);
}

static int stage(Harvest *harvest, const quire_entry *found) {
    Mirror *mirror = harvest->mirror;
    Batch *batch = harvest->batch;
    Context *ctx = mirror->ctx;
    const Mirrored *entry = map_get(&mirror->mirrored, found->path);
    TRY(context_check(ctx));
    if (found->kind == QUIRE_ENTRY_FOLDER) {
        (has_closed(entry, found) ? batch_close_folder : batch_make_folder)(batch, found->path, found->mode);
        return 0;
    }
    if (found->size > ctx->call->limits->file_bytes)
        return FAIL_LIMIT(ctx, file_bytes, "nothing was brought back: the size of %s", found->path);
    AUTO_CLOSE int staged = -1;
    AUTO_CLOSE int old = file_open_below(mirror->workspace->folder, found->path, O_RDONLY);
    bool is_free = old < 0 && errno == ENOENT, has_moved = false;
    TRY(batch_stage(&staged, batch));
    TRY(mirror->session->sandbox->table.files.get(mirror->session->store, found->path, staged, found->size,
                                                  &ctx->call->error));
    if (digest_files_equal(ctx, old, staged) && !has_closed(entry, found))
        return 0;
    TRY(note_sources(harvest));
    uint64_t stamp = expected_stamp(mirror, found->path, old);
    if ((is_free || (entry && stamp)) && harvest->gone.count)
        TRY(stage_as_move(&has_moved, harvest, found, staged, is_free ? 0 : stamp));
    if (has_moved)
        return 0;
    if (old >= 0 && mirror->inspect)
        mirror->inspect(ctx, found->path, old, staged);
    /* What the sandbox itself took away from a file is no doing of the program's. */
    bool keeps_mode = entry && !entry->is_replaced && !has_closed(entry, found);
    batch_write(batch, found->path, stamp,
                found->mode | S_IRUSR | (keeps_mode ? entry->host->mode & (S_IRWXG | S_IRWXO) : 0));
    return 0;
}

int mirror_bring_back(Mirror *mirror, Json *changes) {
    Context *ctx = mirror->ctx;
    Harvest harvest = {.mirror = mirror};
    for (size_t index = 0; index < mirror->mirrored.capacity; index++)
        if (mirror->mirrored.entries[index].value)
            ((Mirrored *)mirror->mirrored.entries[index].value)->is_there = false;
    TRY(mirror->session->sandbox->table.files.list(mirror->session->store, consider, &harvest, &ctx->call->error));
    TRY(batch_begin(&harvest.batch, ctx, mirror->workspace, "work_exec"));
    EACH (file, &mirror->listing) {
        const Mirrored *entry = map_get(&mirror->mirrored, file->path);
        if (!entry || entry->is_there || never_comes_back(mirror, file->path) || !is_sound_path(file->path))
            continue;
        if (S_ISDIR(file->mode))
            batch_remove_folder(harvest.batch, file->path);
        else
            TRY(LIST_ADD(ctx, &harvest.gone, (Gone){.file = file}));
    }
    LIST_SORT(&harvest.changed, text_compare); /* The path comes first in an entry. */
    EACH (found, &harvest.changed)
        TRY(map_put(ctx, &harvest.arrivals, found->path, found));
    EACH (found, &harvest.changed)
        TRY(stage(&harvest, found));
    TRY(finish_renames(&harvest));
    EACH (gone, &harvest.gone)
        if (!gone->has_moved)
            batch_delete(harvest.batch, gone->file->path, gone->file->stamp);
    return batch_commit(harvest.batch, changes);
}
