#include "workspace/history.h"

#include "base/file.h"
#include "base/map.h"
#include "base/number.h"

#include <errno.h>

#define FORMAT_VERSION "1"

typedef struct Store {
    Context *ctx;
    int folder;
} Store;

typedef struct Candidate {
    Json *index, *version;
    const char *name;
} Candidate;

typedef struct Pruning {
    const Store *store;
    LIST(Candidate) candidates;
    Map uses; /* By digest: how many versions have it. */
    uint64_t bytes;
} Pruning;

static const char *name_of(Context *ctx, const char *resolved) {
    return text_format(ctx, "%.32s", digest_of(slice_of(resolved)).hex);
}

/* Locked until the context ends. */
static int open_store(Store *store, Context *ctx, const Workspace *workspace) {
    *store = (Store){ctx, workspace_state_folder(ctx, workspace, "history", true)};
    if (store->folder < 0)
        return FAIL_IO(ctx, "cannot open the history in %s", workspace->state);
    TRY(file_close_later(ctx, store->folder));
    TRY(file_lock(ctx, store->folder));
    BUFFER(format, ctx);
    if (!file_read_path(&format, store->folder, "format"))
        return file_replace(ctx, store->folder, "format", slice_of(FORMAT_VERSION), true);
    if (!slice_is(buffer_slice(&format), FORMAT_VERSION))
        return FAIL(ctx, QUIRE_IO, "Use the newer quire that wrote it, or another --state.",
                    "the history has the format \"%s\", which this quire does not know",
                    text_brief(ctx, buffer_text(&format), 20));
    return 0;
}

static int read_index(Json **out, const Store *store, const char *name) {
    Context *ctx = store->ctx;
    BUFFER(text, ctx);
    *out = json_new_object(ctx);
    if (!file_read_path(&text, store->folder, text_format(ctx, "files/%s", name)))
        return errno == ENOENT ? 0 : FAIL_IO(ctx, "cannot read the history");
    if (json_parse(out, ctx, buffer_slice(&text), "an index"))
        return FAIL(ctx, QUIRE_IO, "Move that file out of quire's state folder.",
                    "the history's index files/%s is damaged", name);
    return 0;
}

static int write_index(const Store *store, const char *name, const Json *index) {
    return file_replace(store->ctx, store->folder, text_format(store->ctx, "files/%s", name),
                        slice_of(json_print(store->ctx, index)), true);
}

static int survey_index(void *payload, const char *name, const struct stat *status) {
    (void)status;
    Pruning *pruning = payload;
    Context *ctx = pruning->store->ctx;
    Json *index;
    if (strchr(name, '.'))
        return 0;
    TRY(read_index(&index, pruning->store, name));
    EACH_JSON (version, json_get(index, "versions")) {
        size_t *uses = map_get(&pruning->uses, json_string(version, "sha256", ""));
        if (!uses) {
            NEED(uses = NEW(ctx, size_t));
            TRY(map_put(ctx, &pruning->uses, json_string(version, "sha256", ""), uses));
            pruning->bytes += (uint64_t)json_integer(version, "bytes", 0);
        }
        ++*uses;
        if (version->next)
            TRY(LIST_ADD(ctx, &pruning->candidates, (Candidate){index, version, text_copy(ctx, name)}));
    }
    return 0;
}

static int compare_age(const void *first, const void *second) {
    const Json *a = ((const Candidate *)first)->version, *b = ((const Candidate *)second)->version;
    int by_time = strcmp(json_string(a, "time", ""), json_string(b, "time", ""));
    return by_time ? by_time : (int)(json_integer(a, "version", 0) - json_integer(b, "version", 0));
}

static int sweep_object(void *payload, const char *name, const struct stat *status) {
    (void)status;
    const Pruning *pruning = payload;
    const size_t *uses = map_get(&pruning->uses, name);
    if (!uses || !*uses)
        unlinkat(pruning->store->folder, text_format(pruning->store->ctx, "objects/%s", name), 0);
    return 0;
}

static int walk_store(Pruning *pruning, const char *name, FolderVisitor visit) {
    AUTO_CLOSE int folder = openat(pruning->store->folder, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int status = folder < 0 ? 0 : folder_walk(folder, visit, pruning);
    return status == WALK_FAILED ? FAIL_IO(pruning->store->ctx, "cannot list the history") : status;
}

/* Frees a tenth more than it must, so that the next calls need not prune too. Nothing goes unless enough can. */
static int make_room(uint64_t *bytes, const Store *store, uint64_t wanted, const char *resolved) {
    Context *ctx = store->ctx;
    uint64_t budget = ctx->call->limits->history_bytes;
    Pruning pruning = {.store = store};
    TRY(walk_store(&pruning, "files", survey_index));
    const char *own = name_of(ctx, resolved);
    Json *index = NULL;
    EACH (candidate, &pruning.candidates)
        index = text_equal(candidate->name, own) ? candidate->index : index;
    if (!index)
        TRY(read_index(&index, store, own));
    Json *newest = json_first(json_get(index, "versions")); /* It is about to be so no longer. */
    if (newest)
        TRY(LIST_ADD(ctx, &pruning.candidates, (Candidate){index, newest->prev, own}));
    LIST_SORT(&pruning.candidates, compare_age);
    Map changed = {0};
    EACH (candidate, &pruning.candidates) {
        size_t *uses = map_get(&pruning.uses, json_string(candidate->version, "sha256", ""));
        if (pruning.bytes + wanted <= budget - budget / 10 || !uses)
            break;
        pruning.bytes -= --*uses ? 0 : (uint64_t)json_integer(candidate->version, "bytes", 0);
        json_remove(json_get(candidate->index, "versions"), candidate->version);
        TRY(map_put(ctx, &changed, candidate->name, candidate));
    }
    if (pruning.bytes + wanted > budget)
        return FAIL_LIMIT(ctx, history_bytes, "nothing was changed: the history with the old %s in it", resolved);
    EACH (candidate, &pruning.candidates)
        if (map_get(&changed, candidate->name) == candidate)
            TRY(write_index(store, candidate->name, candidate->index));
    *bytes = pruning.bytes;
    return walk_store(&pruning, "objects", sweep_object);
}

static int store_object(const Store *store, const Digest *digest, int file, const char *resolved) {
    Context *ctx = store->ctx;
    const char *name = text_format(ctx, "objects/%s", digest->hex);
    if (!faccessat(store->folder, name, F_OK, 0))
        return 0;
    BUFFER(recorded, ctx);
    file_read_path(&recorded, store->folder, "bytes");
    uint64_t size = file_size(file), bytes = (uint64_t)integer_or(buffer_text(&recorded), 0);
    if (bytes + size > ctx->call->limits->history_bytes)
        TRY(make_room(&bytes, store, size, resolved));
    TRY(file_replace(ctx, store->folder, "bytes", slice_of(text_format(ctx, "%" PRIu64, bytes + size)), false));
    return file_replace_by_copy(ctx, store->folder, name, file);
}

int history_keep(Context *ctx, const Workspace *workspace, const char *resolved, int file, const char *tool) {
    SCRATCH(scratch, ctx);
    struct stat status;
    if (!fstat(file, &status) && workspace_made_as_scratch(&scratch, workspace, resolved, workspace_stamp(&status)))
        return 0;
    Digest digest;
    Store store;
    Json *index;
    const char *name = name_of(&scratch, resolved);
    TRY(digest_of_file(&digest, ctx, file));
    TRY(open_store(&store, &scratch, workspace));
    TRY(store_object(&store, &digest, file, resolved));
    TRY(read_index(&index, &store, name));
    Json *versions = json_array_at(&scratch, index, "versions");
    if (json_first(versions) && text_equal(json_string(versions->child->prev, "sha256", NULL), digest.hex))
        return 0;
    int64_t number = json_integer(index, "next", 1);
    Json *version = json_add_object(&scratch, versions, NULL);
    json_add_integer(&scratch, version, "version", number);
    json_add_string(&scratch, version, "sha256", digest.hex);
    json_add_count(&scratch, version, "bytes", file_size(file));
    json_add_string(&scratch, version, "time", clock_iso(&scratch));
    json_add_string(&scratch, version, "tool", tool);
    if (json_count(versions) > ctx->call->limits->history_versions)
        json_remove(versions, json_first(versions));
    json_set(index, "path", json_new_string(&scratch, resolved));
    json_set(index, "next", json_new_number(&scratch, (double)number + 1));
    return write_index(&store, name, index);
}

int history_versions(Json **out, Context *ctx, const Workspace *workspace, const char *resolved) {
    SCRATCH(scratch, ctx);
    Store store;
    Json *index;
    TRY(open_store(&store, &scratch, workspace));
    TRY(read_index(&index, &store, name_of(&scratch, resolved)));
    NEED(*out = json_copy(ctx, json_array_at(&scratch, index, "versions")));
    return 0;
}

int history_open(int *file, Context *ctx, const Workspace *workspace, const char *resolved, int64_t version) {
    Json *versions;
    TextList numbers = {0};
    TRY(history_versions(&versions, ctx, workspace, resolved));
    EACH_JSON (kept, versions) {
        TRY(LIST_INSERT(ctx, &numbers, 0, json_print(ctx, json_get(kept, "version"))));
        if (json_integer(kept, "version", 0) != version)
            continue;
        AUTO_CLOSE int objects = workspace_state_folder(ctx, workspace, "history/objects", false);
        Digest digest;
        *file = file_open_below(objects, json_string(kept, "sha256", ""), O_RDONLY);
        if (*file < 0)
            return FAIL_IO(ctx, "cannot open version %" PRId64 " of %s", version, resolved);
        TRY(file_close_later(ctx, *file));
        TRY(digest_of_file(&digest, ctx, *file));
        return text_equal(digest.hex, json_string(kept, "sha256", ""))
                   ? 0
                   : FAIL(ctx, QUIRE_CORRUPT, "Use another version.", "version %" PRId64 " of %s is damaged on disk",
                          version, resolved);
    }
    return FAIL(ctx, QUIRE_NOT_FOUND, text_format(ctx, "Its versions are: %s.", text_join(ctx, &numbers, 20)),
                "%s has no version %" PRId64, resolved, version);
}

/* The mark is a link whose target is the file's stamp, which one call reads or makes. */
void history_note_scratch(Context *ctx, const Workspace *workspace, const char *resolved, uint64_t stamp) {
    AUTO_CLOSE int folder = workspace_state_folder(ctx, workspace, "scratch", true);
    unlinkat(folder, name_of(ctx, resolved), 0);
    if (symlinkat(text_format(ctx, "%" PRIx64, stamp), folder, name_of(ctx, resolved)))
        errno = 0; /* Unmarked, the file only gets a history that it does not need. */
}

bool workspace_made_as_scratch(Context *ctx, const Workspace *workspace, const char *resolved, uint64_t stamp) {
    char mark[32] = {0};
    AUTO_CLOSE int folder =
        text_starts(resolved, "tmp/") ? workspace_state_folder(ctx, workspace, "scratch", false) : -1;
    return folder >= 0 && readlinkat(folder, name_of(ctx, resolved), mark, sizeof mark - 1) > 0 &&
           text_equal(mark, text_format(ctx, "%" PRIx64, stamp));
}
