/* The steps of a change to a package. */
#include "base/file.h"
#include "tools/tool.h"

static int name_result(Change *change) {
    ToolCall *call = change->call;
    const char *path = json_string(call->arguments, "path", NULL), *out = json_string(call->arguments, "out", path);
    change->edit.is_renamed = !text_equal(path, out) || json_get(call->arguments, "template");
    if (!change->format->calculates)
        return 0;
    return tool_calculator(&change->edit.calculator, call, change->write ? change->write->path : out);
}

/* Links to workbooks are relative to the file, so they change when it is saved in another folder. */
static int settle_folder(Change *change) {
    ToolCall *call = change->call;
    const char *path = json_string(call->arguments, "path", ""),
               *origin = json_string(call->arguments, "template", path),
               *target = change->write ? change->write->path : NULL;
    if (!target)
        TRY(workspace_resolve(&target, call->ctx, call->workspace, json_string(call->arguments, "out", path)));
    change->edit.folder = path_folder(call->ctx, target);
    if (change->source < 0 || !change->format->follow_move)
        return 0;
    TRY(workspace_resolve(&origin, call->ctx, call->workspace, origin));
    return change->format->follow_move(change->edit.package, path_folder(call->ctx, origin), change->edit.folder);
}

int change_adopt(Change *change, ToolCall *call, Package *package, Family family) {
    change->call = call;
    change->family = family;
    change->format = tool_format(call->ctx, family);
    change->host = tool_host(call);
    change->edit = (Edit){.ctx = call->ctx,
                          .package = package,
                          .arguments = call->arguments,
                          .host = &change->host,
                          .owner = change,
                          .result = call->result,
                          .original = change->source};
    TRY(name_result(change));
    TRY(settle_folder(change));
    TRY(part_unlink_kind(package->root, "origin")); /* A signature holds only for the bytes that were signed. */
    return change->format->open(&change->edit);
}

static int check_digest(ToolCall *call, const Input *input) {
    const char *expected = json_string(call->arguments, "if_sha256", NULL);
    Digest digest;
    if (!expected)
        return 0;
    TRY(digest_of_file(&digest, call->ctx, tool_stored_file(input)));
    if (text_equal_caseless(digest.hex, expected))
        return 0;
    return FAIL(call->ctx, QUIRE_CONFLICT, "Read it again, and redo the edit on what it holds now.",
                "%s has changed since it was read: its sha256 is %s", input->name, digest.hex);
}

static int refuse_signed(const Input *input) {
    Part *signatures;
    TRY(part_related(&signatures, input->kind.package->root, "origin"));
    if (!signatures)
        return 0;
    return FAIL(input->kind.package->ctx, QUIRE_REFUSED,
                "Save the result elsewhere with out, as a copy that is not signed.",
                "%s is digitally signed, and a change would void the signature", input->name);
}

int change_begin(Change *change, ToolCall *call) {
    Context *ctx = call->ctx;
    const char *path = json_string(call->arguments, "path", ""), *out = json_string(call->arguments, "out", path),
               *source, *target;
    int file;
    Input input;
    *change = (Change){0};
    TRY(workspace_read(&file, ctx, call->workspace, path));
    TRY(workspace_resolve(&source, ctx, call->workspace, path));
    TRY(workspace_resolve(&target, ctx, call->workspace, out));
    bool overwrite =
        json_boolean(call->arguments, "overwrite", false) || text_equal(source, target) || text_starts(target, "tmp/");
    if (!json_boolean(call->arguments, "dry_run", false))
        TRY(write_begin(&change->write, ctx, call->workspace, out, call->name, overwrite));
    struct stat status;
    if (change->write && change->write->old >= 0 && !fstat(change->write->old, &status) && !(status.st_mode & 0222))
        return FAIL(ctx, QUIRE_REFUSED, "Save the result elsewhere with out, or have its owner make it writable.",
                    "%s is marked read-only", out);
    TRY(text_equal(out, path) ? tool_open_quietly(&input, call, path) : tool_open(&input, call, path));
    if (!input.kind.package)
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT,
                    input.kind.family == FAMILY_PDF
                        ? "Edit the file that it was made from."
                        : text_format(ctx, "Convert it to %s with office_convert, and change that.",
                                      family_format(input.kind.family)),
                    "%s is %s, which quire does not change", path, input.kind.format);
    const PackageKind *named = package_kind_by_extension(path_extension(ctx, target));
    if (!text_equal(source, target) && (!named || !text_equal(named->extension, input.kind.format)))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    text_format(ctx, "End it with .%s. office_convert changes the format.", input.kind.format),
                    "out is %s, but the file is %s", out, input.kind.format);
    if (text_equal(source, target))
        TRY(refuse_signed(&input));
    TRY(check_digest(call, &input));
    change->source = input.file;
    change->is_from_locked = input.locked;
    return change_adopt(change, call, input.kind.package, input.kind.family);
}

static int load_operations(Json **ops, Change *change) {
    Context *ctx = change->call->ctx;
    const char *path = json_string(change->call->arguments, "ops_path", NULL);
    *ops = json_get(change->call->arguments, "ops");
    if (!path)
        return 0;
    if (*ops)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.", "both ops and ops_path are given");
    Slice text;
    TRY(edit_read_file(&text, &change->edit, path));
    TRY(json_parse(ops, ctx, text, path));
    effect_watch(*ops);
    return cJSON_IsArray(*ops) ? 0
                               : FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Write it as [{\"op\": ...}, ...].",
                                      "%s does not hold a list of operations", path);
}

int change_apply(Change *change) {
    Json *ops;
    TRY(load_operations(&ops, change));
    if (ops)
        TRY(edit_run_operations(&change->edit, change->format, ops));
    if (change->format->finish)
        TRY(change->format->finish(&change->edit));
    TRY(effect_require(change->call->ctx, ops, "ops"));
    TRY(privacy_drop_leftovers(&change->edit));
    return warn_of_new_findings(change, change->family);
}

int change_save(Change *change) {
    ToolCall *call = change->call;
    const char *password = tool_password_to_save(call, change->is_from_locked);
    TRY(effect_require(call->ctx, call->arguments, ""));
    if (!change->write) {
        json_add_boolean(call->ctx, call->result, "dry_run", true);
        return 0;
    }
    TRY(tool_save_package(call, change->edit.package, change->write->file, password));
    json_add_string(call->ctx, call->result, "path", change->write->path);
    json_add_string(call->ctx, call->result, "sha256", change->write->digest.hex); /* Filled in by the commit. */
    json_add_flag(call->ctx, call->result, "locked", password != NULL);
    TRY(write_commit(change->write));
    return password && json_peek(call->arguments, "new_password") ? tool_forget_plain_copies(call, change->write->path)
                                                                  : 0;
}
