#include "base/file.h"
#include "tools/tool.h"

int office_render(ToolCall *call) {
    Context *ctx = call->ctx;
    const char *path = json_string(call->arguments, "path", ""),
               *folder = json_string(call->arguments, "out_dir", "tmp/render");
    const char *resolved;
    Input input;
    Rendering rendering = {.pages = json_get(call->arguments, "pages"), .dpi = json_integer(call->arguments, "dpi", 0)};
    TRY(tool_open(&input, call, path));
    TRY(workspace_resolve(&resolved, ctx, call->workspace, folder));
    TRY(engine_render(&rendering, ctx, call->sandbox, &input));
    json_add_count(ctx, call->result, "pages", rendering.page_count);
    Json *images = json_add_array(ctx, call->result, "images");
    EACH (image, &rendering.images) {
        Write *write;
        TRY(workspace_write_file(
            &write, ctx, call->workspace,
            text_format(ctx, "%s/%s-%zu.png", *resolved ? resolved : ".", text_after_last(path, '/'), image->page),
            call->name, true, image->file));
        Json *entry = json_add_object(ctx, images, NULL);
        json_add_count(ctx, entry, "page", image->page);
        json_add_string(ctx, entry, "path", write->path);
        json_add_count(ctx, entry, "width", image->width);
        json_add_count(ctx, entry, "height", image->height);
    }
    return 0;
}
