#include "base/file.h"
#include "tools/tool.h"

int office_convert(ToolCall *call) {
    Context *ctx = call->ctx;
    const char *path = json_string(call->arguments, "path", ""),
               *to = text_lower(ctx, text_after_last(json_string(call->arguments, "to", ""), '.'));
    const char *out = json_string(call->arguments, "out", path_with_extension(ctx, path, to));
    Input input;
    Write *write;
    int converted;
    TRY(tool_open(&input, call, path));
    TRY(write_begin(&write, ctx, call->workspace, out, call->name,
                    json_boolean(call->arguments, "overwrite", false) ||
                        workspace_is_scratch(ctx, call->workspace, out)));
    /* A file that only has the wrong extension is copied, since LibreOffice would lose things in saving it. */
    converted = input.file;
    if (!text_equal(input.kind.format, to))
        TRY(engine_convert(&converted, ctx, call->sandbox, &input, to));
    if (!file_copy(write->file, converted, UINT64_MAX))
        return FAIL_IO(ctx, "cannot write %s", out);
    json_add_string(ctx, call->result, "out", write->path);
    return write_commit(write);
}
