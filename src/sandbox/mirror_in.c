/* Brings a session's files up to date with the workspace. */
#include "base/file.h"
#include "sandbox/mirror.h"
#include "workspace/secrets.h"

#include <time.h>

/* A file changed this lately could change again within one tick of its clock, so its stamp proves nothing yet. */
enum { UNSETTLED_MS = 50, MOST_COPIES = 4 };

/* That a file of one stamp was copied to a file of another. It holds whichever session has the copy. */
typedef struct Pair {
    uint64_t host, copy;
} Pair;

static const Pair manifest_header = {0x726f7272696d71, 2}; /* "qmirror", and the version */

typedef struct Sync {
    Mirror *mirror;
    Buffer *manifest;
    Map known; /* Its pairs. */
    TextList strays;
    bool after_copying;
} Sync;

static Slice pair_key(const Pair *pair) {
    return (Slice){(const char *)pair, sizeof *pair};
}

static int load_manifest(Sync *sync) {
    Context *ctx = sync->mirror->ctx;
    AUTO_CLOSE int folder = workspace_state_folder(ctx, sync->mirror->workspace, "mirror", false);
    if (!file_read_path(sync->manifest, folder, "manifest") || sync->manifest->size < sizeof(Pair) ||
        memcmp(sync->manifest->data, &manifest_header, sizeof(Pair)))
        sync->manifest->size = 0;
    const Pair *pairs = (const Pair *)sync->manifest->data;
    for (size_t index = 1; index < sync->manifest->size / sizeof(Pair); index++)
        TRY(map_store(ctx, &sync->known, pair_key(&pairs[index]), &pairs[index]));
    return 0;
}

static bool is_settled(const Mirror *mirror, const Listed *file) {
    return (mirror->started.tv_sec - file->changed.tv_sec) * 1000 +
               (mirror->started.tv_nsec - file->changed.tv_nsec) / 1000000 >
           UNSETTLED_MS;
}

/* Other sessions' pairs stay as long as their file is unchanged. */
static int save_manifest(Sync *sync) {
    Mirror *mirror = sync->mirror;
    Context *ctx = mirror->ctx;
    BUFFER(bytes, ctx);
    Map current = {0};
    buffer_append(&bytes, pair_key(&manifest_header));
    EACH (file, &mirror->listing) {
        const Mirrored *entry = map_get(&mirror->mirrored, file->path);
        if (!entry || !entry->stamp || !S_ISREG(file->mode) || !is_settled(mirror, file))
            continue;
        buffer_append(&bytes, pair_key(&(Pair){file->stamp, entry->stamp}));
        TRY(map_store(ctx, &current, (Slice){(const char *)&file->stamp, sizeof file->stamp}, entry));
    }
    const Pair *pairs = (const Pair *)sync->manifest->data;
    for (size_t index = 1; index < MIN(sync->manifest->size / sizeof(Pair), MOST_COPIES * current.count); index++) {
        const Mirrored *entry = map_find(&current, (Slice){(const char *)&pairs[index].host, sizeof(uint64_t)});
        if (entry && entry->stamp != pairs[index].copy)
            buffer_append(&bytes, pair_key(&pairs[index]));
    }
    AUTO_CLOSE int folder = workspace_state_folder(ctx, mirror->workspace, "mirror", true);
    return file_replace(ctx, folder, "manifest", buffer_slice(&bytes), false);
}

static int compare_entry(void *payload, const quire_entry *found) {
    Sync *sync = payload;
    Mirrored *entry = map_get(&sync->mirror->mirrored, found->path);
    bool is_folder = found->kind == QUIRE_ENTRY_FOLDER;
    if (entry &&
        (sync->after_copying ||
         (is_folder ? S_ISDIR(entry->host->mode) && !((found->mode ^ entry->host->mode) & (S_IRWXG | S_IRWXO))
                    : found->stamp && map_find(&sync->known, pair_key(&(Pair){entry->host->stamp, found->stamp}))))) {
        entry->stamp = found->stamp;
        entry->mode = found->mode;
        entry->is_there = true;
        return 0;
    }
    bool within_last = sync->strays.count && path_is_within(found->path, sync->strays.items[sync->strays.count - 1]);
    return within_last || sync->after_copying
               ? 0
               : LIST_ADD(sync->mirror->ctx, &sync->strays, text_copy(sync->mirror->ctx, found->path));
}

static int too_large(Context *ctx, int status) {
    const quire_error *error = &ctx->call->error;
    return FAIL(ctx, status, text_format(ctx, "Name what the program needs in inputs. %s", error->hint), "%s",
                error->message);
}

static int choose_files(Mirror *mirror) {
    static const Listed scratch_folder = {.path = "tmp", .mode = S_IFDIR | 0755};
    Context *ctx = mirror->ctx;
    const Limits *limits = ctx->call->limits;
    int status = workspace_list_within(&mirror->listing, ctx, mirror->workspace, mirror->inputs, limits->mirror_bytes);
    if (status && status != STOP)
        return status;
    uint64_t bytes = 0;
    size_t links = 0;
    TRY(LIST_INSERT(ctx, &mirror->listing, 0, scratch_folder));
    EACH (file, &mirror->listing) {
        links += S_ISLNK(file->mode);
        if (!S_ISREG(file->mode) && !S_ISDIR(file->mode))
            continue;
        if (workspace_withholds(mirror->workspace, file->path, mirror->inputs)) {
            TRY(LIST_ADD(ctx, &mirror->withheld, file->path));
            continue;
        }
        bytes += S_ISREG(file->mode) ? file->size : 0;
        Mirrored *entry = NEW(ctx, Mirrored);
        NEED(entry);
        entry->host = file;
        TRY(map_put(ctx, &mirror->mirrored, file->path, entry));
    }
    if (links)
        context_warn(ctx, "link_left_out",
                     "%zu link(s) in the workspace are not in the sandbox. Use the paths that they lead to.", links);
    if (bytes > limits->mirror_bytes)
        return too_large(ctx, FAIL_LIMIT(ctx, mirror_bytes, "the size of the files to copy into the sandbox"));
    return status ? too_large(ctx, FAIL_LIMIT(ctx, mirror_files, "the number of files to copy into the sandbox")) : 0;
}

static int copy_in(bool *copied, Mirror *mirror, const Listed *file) {
    Context *ctx = mirror->ctx;
    Mirrored *entry = map_get(&mirror->mirrored, file->path);
    if (!entry || entry->is_there || entry->host != file)
        return 0;
    TRY(context_check(ctx));
    AUTO_CLOSE int source = S_ISREG(file->mode) ? file_open_below(mirror->workspace->folder, file->path, O_RDONLY) : -1;
    if (S_ISREG(file->mode) && source < 0) {
        context_warn(ctx, "unreadable", "%s cannot be read, and is not in the sandbox.", file->path);
        return map_put(ctx, &mirror->mirrored, file->path, NULL);
    }
    *copied |= source >= 0;
    entry->mode = file->mode;
    quire_entry item = {file->path, source < 0 ? QUIRE_ENTRY_FOLDER : QUIRE_ENTRY_FILE, file->mode & 0777,
                        source < 0 ? 0 : file_size(source), 0};
    return mirror->session->sandbox->table.files.put(mirror->session->store, &item, source, &ctx->call->error);
}

/* Or a program's first write could leave a copy's stamp as it was. */
static void wait_for_next_tick(void) {
    struct timespec tick;
    clock_getres(CLOCK_REALTIME_COARSE, &tick);
    nanosleep(&tick, NULL);
}

int mirror_open(Mirror *mirror, Context *ctx, const Sandbox *sandbox, const Workspace *workspace) {
    mirror->ctx = ctx;
    mirror->workspace = workspace;
    clock_gettime(CLOCK_REALTIME, &mirror->started);
    TRY(session_open(&mirror->session, ctx, sandbox, mirror->inputs ? NULL : workspace->key));
    TRY(choose_files(mirror));
    BUFFER(manifest, ctx);
    Sync sync = {.mirror = mirror, .manifest = &manifest};
    const quire_filesystem *files = &sandbox->table.files;
    void *store = mirror->session->store;
    TRY(load_manifest(&sync));
    TRY(files->list(store, compare_entry, &sync, &ctx->call->error));
    EACH (stray, &sync.strays)
        TRY(files->remove(store, *stray, &ctx->call->error));
    bool copied = false;
    EACH (file, &mirror->listing)
        TRY(copy_in(&copied, mirror, file));
    if (!copied)
        return 0;
    sync.after_copying = true;
    TRY(files->list(store, compare_entry, &sync, &ctx->call->error));
    wait_for_next_tick();
    return mirror->inputs ? 0 : save_manifest(&sync);
}
