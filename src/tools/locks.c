/* Files that have a password. The plain copy is a temporary file with no name, and what is saved is locked again. */
#include "base/file.h"
#include "base/unicode.h"
#include "tools/tool.h"
#include "workspace/history.h"

enum { LONGEST_PASSWORD = 255 };

static int may_be_locked_pdf(bool *out, Context *ctx, const Input *input) {
    BUFFER(bytes, ctx);
    TRY(file_read_all(&bytes, ctx, input->file));
    *out = slice_contains(buffer_slice(&bytes), "/Encrypt");
    return 0;
}

int tool_identify(Input *input, ToolCall *call) {
    Context *ctx = call->ctx;
    int status = sniff_file(&input->kind, ctx, input->file, input->name), plain;
    const Json *given = json_peek(call->arguments, "password");
    if (!given || text_is_empty(given->valuestring) || (status && (status != QUIRE_ENCRYPTED || input->kind.family)))
        return status;
    bool is_locked = status || input->kind.has_password;
    if (input->kind.family == FAMILY_PDF)
        TRY(may_be_locked_pdf(&is_locked, ctx, input));
    if (!is_locked)
        return 0;
    TRY(engine_unlock(&plain, ctx, call->engine, input, json_string(call->arguments, "password", "")));
    input->locked = input->file;
    input->file = plain;
    return sniff_file(&input->kind, ctx, plain, input->name);
}

int tool_stored_file(const Input *input) {
    return input->locked ? input->locked : input->file;
}

const char *tool_password_to_save(ToolCall *call, bool is_from_locked) {
    const char *kept = is_from_locked ? json_string(call->arguments, "password", NULL) : NULL;
    const char *password = json_string(call->arguments, "new_password", kept);
    return text_is_empty(password) ? NULL : password;
}

int tool_write_locked(ToolCall *call, int plain, int file, const char *password) {
    SCRATCH(scratch, call->ctx);
    int locked;
    if (utf16_length(slice_of(password)) > LONGEST_PASSWORD)
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Choose a shorter one.",
                    "Office takes no password of over %d characters", LONGEST_PASSWORD);
    Input input = {.file = plain, .name = "the result"};
    TRY(sniff_file(&input.kind, &scratch, plain, input.name));
    TRY(engine_lock(&locked, &scratch, call->engine, &input, password));
    return file_copy(file, locked, UINT64_MAX) ? 0 : FAIL_IO(call->ctx, "cannot write the result");
}

int tool_save_package(ToolCall *call, Package *package, int file, const char *password) {
    int plain;
    if (!password)
        return package_save(package, file);
    TRY(package_save_temporary(&plain, package));
    return tool_write_locked(call, plain, file, password);
}

int tool_forget_plain_copies(ToolCall *call, const char *resolved) {
    Context *ctx = call->ctx;
    Forgotten forgotten;
    cache_clear(&call->composition->engine);
    sandbox_clear_mirrors(ctx, call->workspace->state);
    TRY(history_forget(&forgotten, ctx, call->workspace->state,
                       text_format(ctx, "%s/%s", call->workspace->root, resolved)));
    json_add_count(ctx, call->result, "versions_forgotten", forgotten.versions);
    return 0;
}
