#include "base/file.h"
#include "tools/tool.h"
#include "workspace/history.h"

enum { MOST_LISTED = 50 };

static int restore(ToolCall *call, const char *path) {
    Context *ctx = call->ctx;
    int file;
    Write *write;
    TRY(history_open(&file, ctx, call->workspace, path, json_integer(call->arguments, "restore", 0)));
    TRY(workspace_write_file(&write, ctx, call->workspace, path, call->name, true, file));
    json_add_string(ctx, call->result, "path", write->path);
    json_add_string(ctx, call->result, "sha256", write->digest.hex);
    return 0;
}

int work_history(ToolCall *call) {
    Context *ctx = call->ctx;
    const char *path;
    Json *versions;
    int file;
    Digest digest;
    TRY(workspace_resolve(&path, ctx, call->workspace, json_string(call->arguments, "path", "")));
    if (json_get(call->arguments, "restore"))
        return restore(call, path);
    TRY(history_versions(&versions, ctx, call->workspace, path));
    int status = workspace_read(&file, ctx, call->workspace, path);
    if (status && (status != QUIRE_NOT_FOUND || !json_first(versions)))
        return status;
    if (!status) {
        TRY(digest_of_file(&digest, ctx, file));
        json_add_string(ctx, call->result, "sha256", text_copy(ctx, digest.hex));
    }
    json_add_flag(ctx, call->result, "deleted", status);
    Json *newest_first = json_add_array(ctx, call->result, "versions");
    while (json_first(versions)) {
        Json *version = versions->child->prev;
        json_remove(versions, version);
        if (json_integer(version, "version", 0) < json_integer(call->arguments, "before", INT64_MAX))
            json_add(newest_first, NULL, version);
    }
    json_cut_list(ctx, call->result, "versions", MOST_LISTED);
    return 0;
}
