#include "workspace/batch.h"

#include "base/file.h"
#include "workspace/history.h"
#include "workspace/pending.h"

#include <errno.h>

enum { JOURNAL_VERSION = 1, MOST_COPIES = 1000 };

static void end_batch(void *object) {
    Batch *batch = object;
    if (batch->path && !batch->is_pending)
        folder_remove_all(AT_FDCWD, batch->path);
    file_close(&batch->folder);
}

int batch_begin(Batch **out, Context *ctx, const Workspace *workspace, const char *tool) {
    NEED(*out = NEW(ctx, Batch));
    **out = (Batch){.ctx = ctx, .workspace = workspace, .tool = tool, .folder = -1, .steps = json_new_array(ctx)};
    return context_defer(ctx, end_batch, *out);
}

static int ensure_folder(Batch *batch) {
    return batch->folder >= 0 ? 0 : pending_folder(&batch->path, &batch->folder, batch->ctx, batch->workspace);
}

int batch_stage(int *file, Batch *batch) {
    TRY(ensure_folder(batch));
    *file = openat(batch->folder, text_format(batch->ctx, "%zu", batch->staged), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC,
                   0600);
    return *file < 0 ? FAIL_IO(batch->ctx, "cannot stage a file in quire's state") : 0;
}

static const char *stamp_text(Context *ctx, uint64_t stamp) {
    return text_format(ctx, "%" PRIx64, stamp);
}

static Json *add_step(Batch *batch, const char *action, const char *path, uint64_t stamp) {
    Json *step = json_add_object(batch->ctx, batch->steps, NULL);
    json_add_string(batch->ctx, step, "action", action);
    json_add_string(batch->ctx, step, "path", text_copy(batch->ctx, path));
    json_add_string(batch->ctx, step, "stamp", stamp_text(batch->ctx, stamp));
    return step;
}

void batch_write(Batch *batch, const char *path, uint64_t stamp, mode_t mode) {
    Json *step = add_step(batch, "write", path, stamp);
    json_add_string(batch->ctx, step, "staged", text_format(batch->ctx, "%zu", batch->staged++));
    json_add_integer(batch->ctx, step, "mode", mode & 0111 ? 0755 : 0);
}

void batch_delete(Batch *batch, const char *path, uint64_t stamp) {
    add_step(batch, "delete", path, stamp);
}

void batch_make_folder(Batch *batch, const char *path) {
    add_step(batch, "make_folder", path, 0);
}

void batch_remove_folder(Batch *batch, const char *path) {
    add_step(batch, "remove_folder", path, 0);
}

static void list_change(Batch *batch, Json *changes, const char *kind, const char *path) {
    json_add_string(batch->ctx, json_get(changes, kind), NULL, text_copy(batch->ctx, path));
}

static int commit_staged(Batch *batch, Write *write, const Json *step, int staged, Json *changes) {
    write->mode = (mode_t)json_integer(step, "mode", 0);
    write->skips_digest = true;
    if (!file_copy(write->file, staged, UINT64_MAX))
        return FAIL_IO(write->ctx, "cannot write %s", write->path);
    TRY(write_commit(write));
    list_change(batch, changes, write->stamp ? "modified" : "created", write->path);
    return 0;
}

/* If something that is no folder blocks the way, the copy goes to the top of the workspace. */
static int write_beside(Batch *batch, Context *scratch, const Json *step, int staged, Json *changes) {
    const char *path = json_string(step, "path", ""), *extension = path_extension(scratch, path);
    AUTO_CLOSE int folder = folder_open_parent(batch->workspace->folder, path, 0);
    const char *stem = folder < 0 && errno != ENOENT ? text_after_last(path, '/') : path;
    int stem_size = (int)(strlen(stem) - strlen(extension)) - (*extension != 0), status = QUIRE_CONFLICT;
    for (int number = 1; status == QUIRE_CONFLICT && number < MOST_COPIES; number++) {
        Write *write;
        status = write_begin(&write, scratch, batch->workspace,
                             text_format(scratch, "%.*s (conflict %d)%s", stem_size, stem, number, stem + stem_size),
                             batch->tool, false);
        if (status)
            continue;
        context_warn(scratch, "conflict",
                     "%s also changed in the workspace meanwhile, and stays as it is. The other version is %s.", path,
                     write->path);
        status = commit_staged(batch, write, step, staged, changes);
    }
    return status;
}

/* Whether the path is still a file or nothing, reached through no link. */
static int check_plain(bool *is_plain, const Batch *batch, const char *path) {
    AUTO_CLOSE int file = file_open_below(batch->workspace->folder, path, O_PATH);
    struct stat status;
    bool found = file >= 0 && !fstat(file, &status);
    *is_plain = found ? S_ISREG(status.st_mode) : errno == ENOENT;
    /* Only a failure that may pass is one. Any other would keep the batch waiting for ever. */
    bool may_pass = errno == EIO || errno == ESTALE || errno == ENOMEM || errno == EMFILE || errno == ENFILE;
    return !found && may_pass ? FAIL_IO(batch->ctx, "cannot open %s", path) : 0;
}

static int apply_to_file(Batch *batch, Context *scratch, const Json *step, Json *changes) {
    const char *path = json_string(step, "path", ""), *name = json_string(step, "staged", NULL);
    AUTO_CLOSE int staged = name ? file_open_below(batch->folder, name, O_RDONLY) : -1;
    Write *write = NULL;
    bool is_plain;
    if (name && staged < 0) /* If it is gone, it was applied before the kill. */
        return errno == ENOENT ? 0 : FAIL_IO(scratch, "cannot read the staged %s", path);
    TRY(check_plain(&is_plain, batch, path));
    if (is_plain)
        TRY(write_begin(&write, scratch, batch->workspace, path, batch->tool, true));
    bool as_expected = write && text_equal(stamp_text(scratch, write->stamp), json_string(step, "stamp", ""));
    if (!name && as_expected) {
        TRY(write_commit_removal(write));
        list_change(batch, changes, "deleted", path);
    } else if (!name && write && write->stamp) {
        context_warn(scratch, "conflict", "%s changed in the workspace meanwhile, so it was not deleted.", path);
    } else if (name && write && (as_expected || !write->stamp)) {
        TRY(commit_staged(batch, write, step, staged, changes));
    } else if (name && !(write && digest_files_equal(scratch, write->old, staged))) {
        TRY(write_beside(batch, scratch, step, staged, changes));
    }
    if (name)
        unlinkat(batch->folder, name, 0);
    return 0;
}

static void apply_to_folder(const Batch *batch, const Json *step, bool make) {
    const char *path = json_string(step, "path", "");
    AUTO_CLOSE int parent = folder_open_parent(batch->workspace->folder, path, make ? 0777 : 0);
    if (make)
        mkdirat(parent, text_after_last(path, '/'), 0777);
    else
        unlinkat(parent, text_after_last(path, '/'), AT_REMOVEDIR);
}

/* Deletions come first, so that a file can take a folder's place. Folders go from the deepest up. */
static int apply(Batch *batch, Json *changes) {
    static const char *const order[] = {"delete", "remove_folder", "make_folder", "write"};
    SCRATCH(scratch, batch->ctx);
    const Json *first = json_first(batch->steps);
    for (size_t phase = 0; first && phase < COUNT(order); phase++) {
        bool backward = phase == 1;
        for (const Json *step = backward ? first->prev : first; step; step = !backward       ? step->next
                                                                             : step == first ? NULL
                                                                                             : step->prev) {
            if (!text_equal(json_string(step, "action", NULL), order[phase]))
                continue;
            if (text_ends(order[phase], "_folder"))
                apply_to_folder(batch, step, !backward);
            else
                TRY(apply_to_file(batch, &scratch, step, changes));
            context_reset(&scratch);
        }
    }
    return 0;
}

static int keep_what_goes(Batch *batch) {
    EACH_JSON (step, batch->steps) {
        const char *path = json_string(step, "path", "");
        bool replaces = !text_equal(json_string(step, "stamp", ""), "0");
        if (replaces)
            TRY(check_plain(&replaces, batch, path));
        AUTO_CLOSE int file = replaces ? file_open_below(batch->workspace->folder, path, O_RDONLY) : -1;
        if (file >= 0)
            TRY(history_keep(batch->ctx, batch->workspace, path, file, batch->tool));
        AUTO_CLOSE int staged = json_get(step, "staged") && !text_starts(path, "tmp/")
                                    ? file_open_below(batch->folder, json_string(step, "staged", ""), O_RDONLY)
                                    : -1;
        if (staged >= 0 && fsync(staged))
            return FAIL_IO(batch->ctx, "cannot stage %s", path);
    }
    return context_check(batch->ctx);
}

int batch_commit(Batch *batch, Json *changes) {
    Context *ctx = batch->ctx;
    json_add_array(ctx, changes, "created");
    json_add_array(ctx, changes, "modified");
    json_add_array(ctx, changes, "deleted");
    if (!json_first(batch->steps))
        return 0;
    TRY(ensure_folder(batch));
    TRY(keep_what_goes(batch));
    Json *journal = json_new_object(ctx);
    json_add_integer(ctx, journal, "format", JOURNAL_VERSION);
    json_add_string(ctx, journal, "tool", batch->tool);
    json_add(journal, "steps", batch->steps);
    TRY(file_replace(ctx, batch->folder, "journal", slice_of(json_print(ctx, journal)), true));
    /* From here on the batch is finished whatever happens, so a cancel comes too late. */
    ctx->call->options.cancelled = NULL;
    ctx->call->deadline_ms = 0;
    int status = apply(batch, changes);
    batch->is_pending = status;
    if (status)
        context_locate_error(ctx, "the files left are staged, and the next call will write them");
    return status;
}

int batch_resume(Context *ctx, const Workspace *workspace, int folder) {
    BUFFER(text, ctx);
    Json *journal;
    if (!file_read_path(&text, folder, "journal"))
        return errno == ENOENT ? 0 : FAIL_IO(ctx, "cannot read a journal");
    TRY(json_parse(&journal, ctx, buffer_slice(&text), "a journal"));
    if (json_integer(journal, "format", 0) != JOURNAL_VERSION)
        return FAIL(ctx, QUIRE_IO, "Use the newer quire that wrote it.",
                    "a journal has a format that this quire does not know");
    Batch batch = {.ctx = ctx,
                   .workspace = workspace,
                   .tool = json_string(journal, "tool", ""),
                   .folder = folder,
                   .steps = json_get(journal, "steps")};
    TRY(apply(&batch, NULL));
    context_warn(ctx, "recovered", "An earlier %s was cut off while it wrote its files. They have now been written.",
                 batch.tool);
    return 0;
}
