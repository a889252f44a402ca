#include "base/base64.h"
#include "base/file.h"
#include "base/unicode.h"
#include "tools/tool.h"
#include "workspace/batch.h"
#include "workspace/listing.h"

enum { USUAL_BYTES = 32768, MOST_LISTED = 200, MOST_PATHS_LISTED = 100 };

static int list_matches(Listing *out, ToolCall *call, const char *glob) {
    int status = workspace_list(out, call->ctx, call->workspace, &(TextList){&glob, 1, 1},
                                call->ctx->call->limits->mirror_files);
    return status == STOP ? FAIL_LIMIT(call->ctx, mirror_files, "the number of files that match") : status;
}

static int list_files(ToolCall *call, const char *glob) {
    Context *ctx = call->ctx;
    Listing listing;
    TRY(list_matches(&listing, call, glob));
    Json *files = json_add_array(ctx, call->result, "files");
    int64_t skipped = json_integer(call->arguments, "offset", 0), count = 0;
    EACH (file, &listing) {
        if (!S_ISREG(file->mode) || ++count <= skipped || count > skipped + MOST_LISTED)
            continue;
        Json *entry = json_add_object(ctx, files, NULL);
        json_add_string(ctx, entry, "path", file->path);
        json_add_count(ctx, entry, "bytes", file->size);
        json_add_string(ctx, entry, "time", time_iso(ctx, file->modified.tv_sec));
    }
    if (count > skipped + MOST_LISTED) {
        json_add_integer(ctx, call->result, "files_total", count);
        json_add_integer(ctx, call->result, "next_offset", skipped + MOST_LISTED);
    }
    return 0;
}

static int read_content(ToolCall *call, const char *path) {
    Context *ctx = call->ctx;
    int file;
    Digest digest;
    TRY(workspace_read(&file, ctx, call->workspace, path));
    TRY(digest_of_file(&digest, ctx, file));
    bool binary = text_equal(json_string(call->arguments, "encoding", NULL), "base64");
    size_t budget = (size_t)json_integer(call->arguments, "max_bytes", USUAL_BYTES),
           wanted = binary ? budget / 4 * 3 : budget;
    int64_t offset = json_integer(call->arguments, "offset", 0);
    char *bytes = context_allocate(ctx, wanted + 1);
    NEED(bytes);
    ssize_t got = pread(file, bytes, wanted + !binary, offset);
    if (got < 0)
        return FAIL_IO(ctx, "cannot read %s", path);
    Slice piece = utf8_head((Slice){bytes, (size_t)got}, wanted);
    if (!binary && (!utf8_is_valid(piece) || memchr(piece.data, 0, piece.size)))
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "Read an Office file with office_parse, or set encoding to base64.",
                    "%s is not UTF-8 text", path);
    BUFFER(content, ctx);
    (binary ? base64_add : buffer_append)(&content, piece);
    json_add_count(ctx, call->result, "bytes", file_size(file));
    json_add_string(ctx, call->result, "sha256", text_copy(ctx, digest.hex));
    json_add_string(ctx, call->result, "content", buffer_keep(&content, ctx));
    if ((uint64_t)offset + piece.size < file_size(file))
        json_add_count(ctx, call->result, "next_offset", (uint64_t)offset + piece.size);
    return 0;
}

static int write_content(ToolCall *call, const char *path) {
    Context *ctx = call->ctx;
    Slice content = slice_of(json_string(call->arguments, "content", NULL));
    bool append = json_boolean(call->arguments, "append", false);
    BUFFER(decoded, ctx);
    if (!content.data)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give the text, or base64 with encoding set to that.",
                    "content is required to write");
    if (text_equal(json_string(call->arguments, "encoding", NULL), "base64")) {
        if (!base64_decode(&decoded, content))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Encode it again, with no data: prefix.", "content is not base64");
        content = buffer_slice(&decoded);
    }
    Write *write;
    TRY(write_begin(&write, ctx, call->workspace, path, call->name,
                    append || json_boolean(call->arguments, "overwrite", false)));
    if ((append && write->old >= 0 && !file_copy(write->file, write->old, UINT64_MAX)) ||
        !file_write_all(write->file, content))
        return FAIL_IO(ctx, "cannot write %s", path);
    json_add_string(ctx, call->result, "path", write->path);
    json_add_count(ctx, call->result, "bytes", file_size(write->file));
    json_add_string(ctx, call->result, "sha256", write->digest.hex); /* Filled in by the commit. */
    return write_commit(write);
}

static int stage_copy(Batch *batch, ToolCall *call, const Listed *file, const char *wanted) {
    SCRATCH(scratch, call->ctx);
    Write *target;
    int source;
    AUTO_CLOSE int staged = -1;
    TRY(workspace_read(&source, &scratch, call->workspace, file->path));
    TRY(write_begin(&target, &scratch, call->workspace, wanted, call->name,
                    json_boolean(call->arguments, "overwrite", false)));
    if (text_equal(target->path, file->path))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Name another place.", "%s would go to where it is", file->path);
    TRY(batch_stage(&staged, batch));
    if (!file_copy(staged, source, UINT64_MAX))
        return FAIL_IO(call->ctx, "cannot copy %s", file->path);
    batch_write(batch, target->path, target->stamp, file->mode);
    return 0;
}

/* `*base` is how much of each source's path the target stands for. A glob, or a target that is a folder, keeps names.
 */
static int plan_target(const char **to, size_t *base, ToolCall *call, const char *path, const Listing *sources) {
    const char *given = json_string(call->arguments, "to", NULL);
    if (!given)
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Name the new path, or a folder ending with /.",
                    "to is required to copy or move");
    TRY(workspace_resolve(to, call->ctx, call->workspace, given));
    bool is_literal = text_equal(sources->items[0].path, path);
    if (is_literal && S_ISDIR(sources->items[0].mode) && path_is_within(*to, path))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Name another place.", "%s cannot go into itself", path);
    AUTO_CLOSE int folder = file_open_below(call->workspace->folder, **to ? *to : ".", O_RDONLY | O_DIRECTORY);
    bool into = !is_literal || folder >= 0 || text_ends(given, "/");
    for (*base = is_literal ? strlen(path) : strcspn(path, "*?["); into && *base && path[*base - 1] != '/';)
        --*base;
    *to = into && **to ? text_format(call->ctx, "%s/", *to) : *to;
    return 0;
}

static int transfer(ToolCall *call, const char *path, bool copies, bool deletes) {
    Context *ctx = call->ctx;
    Listing sources;
    Batch *batch;
    const char *to = NULL;
    size_t base = 0;
    int unused;
    if (!*path)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name a file, a folder or a glob.",
                    "path is required, and cannot be the whole workspace");
    TRY(list_matches(&sources, call, path));
    if (!sources.count)
        return workspace_read(&unused, ctx, call->workspace, path)
                   ? ctx->call->error.code
                   : FAIL(ctx, QUIRE_REFUSED, "Use another path.", "%s is not the tools' to change", path);
    if (copies)
        TRY(plan_target(&to, &base, call, path, &sources));
    TRY(batch_begin(&batch, ctx, call->workspace, call->name));
    EACH (file, &sources) {
        const char *target = copies ? text_format(ctx, "%s%s", to, file->path + base) : NULL;
        if (copies && S_ISREG(file->mode))
            TRY(stage_copy(batch, call, file, target));
        if (deletes && S_ISREG(file->mode))
            batch_delete(batch, file->path, file->stamp);
        else if (deletes && S_ISDIR(file->mode))
            batch_remove_folder(batch, file->path);
    }
    TRY(batch_commit(batch, call->result));
    json_cut_list(ctx, call->result, "created", MOST_PATHS_LISTED);
    json_cut_list(ctx, call->result, "modified", MOST_PATHS_LISTED);
    json_cut_list(ctx, call->result, "deleted", MOST_PATHS_LISTED);
    return 0;
}

int work_files(ToolCall *call) {
    const char *action = json_string(call->arguments, "action", ""), *path;
    TRY(workspace_resolve(&path, call->ctx, call->workspace, json_string(call->arguments, "path", "")));
    if (text_equal(action, "list"))
        return list_files(call, path);
    if (text_equal(action, "read"))
        return read_content(call, path);
    if (text_equal(action, "write"))
        return write_content(call, path);
    return transfer(call, path, !text_equal(action, "delete"), !text_equal(action, "copy"));
}
