/* work_history: lists a path's versions, and brings one back. */
#include "base/file.h"
#include "tools/tool.h"
#include "workspace/history.h"

enum { MOST_LISTED = 50 };

static void describe(Json *list, ToolCall *call, const Json *version) {
    static const char *const shown[] = {"version", "sha256", "bytes", "time", "tool"};
    Context *ctx = call->ctx;
    Json *entry = json_add_object(ctx, list, NULL);
    const char *moved_to = json_string(version, "moved_to", NULL), *root = call->workspace->root;
    mode_t mode = (mode_t)json_integer(json_get(version, "access"), "mode", S_IFREG);
    for (size_t index = 0; index < COUNT(shown); index++)
        json_add(entry, shown[index], json_copy(ctx, json_get(version, shown[index])));
    if (!S_ISREG(mode))
        json_add_string(ctx, entry, "kind", S_ISDIR(mode) ? "folder" : "link");
    if (moved_to)
        json_add_string(ctx, entry, "moved_to",
                        path_is_within(moved_to, root) ? moved_to + strlen(root) + 1 : "outside the workspace");
}

/* It is only hashed, so it may have any size. */
static int add_digest(ToolCall *call, const char *path) {
    Digest digest;
    AUTO_CLOSE int file = file_open_below(call->workspace->folder, path, O_RDONLY);
    if (file < 0)
        return FAIL_IO(call->ctx, "cannot open %s", path);
    TRY(digest_of_file(&digest, call->ctx, file));
    json_add_string(call->ctx, call->result, "sha256", text_copy(call->ctx, digest.hex));
    return 0;
}

int work_history(ToolCall *call) {
    Context *ctx = call->ctx;
    const char *given = json_string(call->arguments, "path", ""), *path;
    Json *versions;
    mode_t kind;
    if (json_integer(call->arguments, "restore", 0) == -1)
        TRY(history_resolve_undo(&path, ctx, call->workspace, given));
    else
        TRY(workspace_resolve(&path, ctx, call->workspace, given));
    if (json_get(call->arguments, "restore"))
        TRY(effect_require(ctx, call->arguments, ""));
    if (json_get(call->arguments, "restore"))
        return history_restore(call->result, ctx, call->workspace, path, json_integer(call->arguments, "restore", 0),
                               call->name);
    TRY(history_versions(&versions, ctx, call->workspace, path));
    TRY(workspace_kind(&kind, ctx, call->workspace, path));
    if (S_ISREG(kind))
        TRY(add_digest(call, path));
    else if (!json_first(versions)) /* This fails, and says what is there instead. */
        TRY(workspace_read(&(int){-1}, ctx, call->workspace, path));
    json_add_flag(ctx, call->result, "deleted", !kind);
    int64_t before = json_integer(call->arguments, "before", INT64_MAX);
    Json *newest_first = json_add_array(ctx, call->result, "versions");
    while (json_first(versions)) {
        Json *version = versions->child->prev;
        json_remove(versions, version);
        if (json_integer(version, "version", 0) < before)
            describe(newest_first, call, version);
    }
    json_cut_list(ctx, call->result, "versions", MOST_LISTED);
    return 0;
}
