/* What a format is handed for all that lies outside it: workspace files, and workbooks. */
#include "base/file.h"
#include "tools/tool.h"
#include "xlsx/xlsx.h"

static int open_file(int *file, void *self, const char *path) {
    ToolCall *call = self;
    Input input = {.name = path};
    if (call->only_files) {
        const Slice *bytes = map_get(call->only_files, path);
        return bytes ? file_temporary_with(file, call->ctx, *bytes)
                     : FAIL(call->ctx, QUIRE_ENGINE_FAILED, "Ask for another copy of the file.",
                            "the picture %s is missing", path);
    }
    TRY(workspace_read(&input.file, call->ctx, call->workspace, path));
    if (json_peek(call->arguments, "password") && package_kind_by_extension(path_extension(call->ctx, path)))
        TRY(tool_identify(&input, call));
    *file = input.file;
    return 0;
}

int tool_edit_package(ToolCall *call, Package *package, Family family, Json *arguments, Json *ops) {
    const Format *format = format_of_family(family);
    Host host = tool_host(call);
    /* A chart's workbook has formulas that draw it, which quire calculates by itself. */
    static const Calculator calculator = {0};
    Edit edit = {.ctx = call->ctx,
                 .calculator = &calculator,
                 .original = -1,
                 .package = package,
                 .arguments = arguments,
                 .host = &host,
                 .result = json_new_object(call->ctx)};
    TRY(format->open(&edit));
    if (family == FAMILY_WORKBOOK) /* This gives a blank workbook its first sheet. */
        TRY(format->generate(&edit));
    TRY(edit_run_operations(&edit, format, ops));
    return format->finish ? format->finish(&edit) : 0;
}

int tool_accept_changes(ToolCall *call, Package *package) {
    Json *ops = json_new_array(call->ctx);
    json_add_string(call->ctx, json_add_object(call->ctx, ops, NULL), "op", "accept_changes");
    int status = tool_edit_package(call, package, FAMILY_DOCUMENT, json_new_object(call->ctx), ops);
    return status == QUIRE_NOT_FOUND || status == QUIRE_NO_MATCH ? 0 : status;
}

static int open_cells(Package **out, Csv *written, const char **resolved, ToolCall *call, const char *path) {
    Input input;
    TRY(tool_open(&input, call, path));
    if (input.kind.family != FAMILY_WORKBOOK)
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Name a workbook or a CSV file.", "%s is %s, which has no cells",
                    input.name, input.kind.format);
    input.written = written;
    TRY(tool_modernise(&input, call, true));
    *out = input.kind.package;
    return workspace_resolve(resolved, call->ctx, call->workspace, path);
}

static int open_workbook(Package **out, const char **resolved, void *self, const char *path) {
    return open_cells(out, NULL, resolved, self, path);
}

static int read_source(SourceTable *out, void *self, const Json *from, SourceUse use) {
    Package *package;
    const char *path;
    Csv written = {0};
    TRY(open_cells(&package, &written, &path, self, json_string(from, "path", "")));
    TRY(xlsx_read_source(out, package, &written, from, use));
    json_set(out->again, "path", json_new_string(package->ctx, path));
    return 0;
}

static const char *show_number(void *self, double number, const char *code) {
    return xlsx_show_number(((ToolCall *)self)->ctx, number, code);
}

static int edit_workbook(Slice *bytes, void *self, Json *ops) {
    ToolCall *call = self;
    Context *ctx = call->ctx;
    Package *package;
    int file;
    BUFFER(saved, ctx);
    TRY(bytes->data ? package_open_bytes(&package, ctx, *bytes) : package_from_resources(&package, ctx, "xlsx/blank/"));
    TRY(tool_edit_package(call, package, FAMILY_WORKBOOK, json_new_object(ctx), ops));
    TRY(file_temporary(&file, ctx));
    TRY(package_save(package, file));
    int status = file_read_all(&saved, ctx, file);
    *bytes = slice_keep(ctx, buffer_slice(&saved));
    return status;
}

static int lay_out(const char **text, void *self, Package *package) {
    ToolCall *call = self;
    SCRATCH(job, call->ctx);
    BUFFER(pages, call->ctx);
    Input input = {.kind = {.format = "docx", .family = FAMILY_DOCUMENT}, .name = "the document"};
    Pdf pdf;
    *text = NULL;
    if (!call->sandbox->present)
        return 0;
    TRY(package_save_temporary(&input.file, package));
    TRY(tool_prepare_export(&job, call, &input, "pdf"));
    TRY(pdf_open(&pdf, &job, call->engine, &input, "pdf"));
    TRY(pdf_text(&pages, &pdf));
    *text = buffer_keep(&pages, call->ctx);
    return 0;
}

static int redraw_picture(Buffer *out, double size[2], void *self, Slice picture, const char *path) {
    const ToolCall *call = self;
    if (size)
        return engine_draw_svg(out, size, call->ctx, call->engine, picture, path);
    return engine_turn_upright(out, call->ctx, call->engine, picture, path);
}

Host tool_host(ToolCall *call) {
    return (Host){call, open_file, read_source, edit_workbook, lay_out, open_workbook, show_number, redraw_picture};
}
