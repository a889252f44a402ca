/* work_files: listing, reading and writing. workspace/transfer.c has the rest. */
#include "base/base64.h"
#include "base/file.h"
#include "base/unicode.h"
#include "tools/tool.h"
#include "workspace/listing.h"

enum { USUAL_BYTES = 32768, MOST_LISTED = 200 };

static int list_files(ToolCall *call, const char *glob) {
    Context *ctx = call->ctx;
    Listing listing;
    int status = workspace_list_within(&listing, ctx, call->workspace, &(TextList){&glob, 1, 1}, UINT64_MAX);
    TRY(status == STOP ? FAIL_LIMIT(ctx, mirror_files, "the number of files that match") : status);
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
                    json_boolean(call->arguments, "overwrite", false) || append));
    TRY(effect_require(ctx, call->arguments, ""));
    if ((append && write->old >= 0 && !file_copy(write->file, write->old, UINT64_MAX)) ||
        !file_write_all(write->file, content))
        return FAIL_IO(ctx, "cannot write %s", path);
    json_add_string(ctx, call->result, "path", write->path);
    json_add_count(ctx, call->result, "bytes", file_size(write->file));
    json_add_string(ctx, call->result, "sha256", write->digest.hex); /* Filled in by the commit. */
    return write_commit(write);
}

int work_files(ToolCall *call) {
    const char *action = json_string(call->arguments, "action", ""), *path;
    FileCall files = tool_file_call(call);
    if (text_in(action, "copy move delete"))
        return workspace_transfer(&files, action);
    TRY(workspace_resolve(&path, call->ctx, call->workspace, json_string(call->arguments, "path", "")));
    if (text_equal(action, "list"))
        return list_files(call, path);
    return text_equal(action, "read") ? read_content(call, path) : write_content(call, path);
}
