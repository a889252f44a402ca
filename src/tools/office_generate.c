#include "base/file.h"
#include "pptx/macros.h"
#include "tools/tool.h"

static int open_start(Package **out, int *source, ToolCall *call, const PackageKind *kind) {
    Context *ctx = call->ctx;
    const char *template = json_string(call->arguments, "template", NULL), *format = family_format(kind->family);
    Input input;
    if (!template)
        return package_from_resources(out, ctx, text_format(ctx, "%s/blank/", format));
    TRY(tool_open(&input, call, template));
    if (input.kind.family != kind->family || !input.kind.package)
        return FAIL(
            ctx, QUIRE_INVALID_ARGUMENT,
            text_format(ctx, "Use a %s file or template. office_convert makes one from an older format.", format),
            "the template %s is %s", template, input.kind.format);
    *out = input.kind.package;
    *source = input.file;
    /* As in Office, a template's macros stay with the template unless the new file is of a kind that holds them. */
    return kind->macros ? 0 : package_drop_macros(*out);
}

int generate_package(Change *change, ToolCall *call) {
    static const char *const foreign[] = {[FAMILY_WORKBOOK] = "markdown markdown_path slides",
                                          [FAMILY_DOCUMENT] = "sheets slides",
                                          [FAMILY_DECK] = "sheets"};
    Context *ctx = call->ctx;
    const char *path = json_string(call->arguments, "path", "");
    const PackageKind *kind = package_kind_by_extension(path_extension(ctx, path));
    if (!kind)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "End it with .xlsx, .docx or .pptx. office_convert makes other formats from those.",
                    "the extension of %s names no format that quire writes", path);
    TRY(tool_refuse_arguments(call, foreign[kind->family], kind->extension));
    Package *package;
    TRY(open_start(&package, &change->source, call, kind));
    change->is_from_locked = true; /* Its password, if it is given one, locks the new file. */
    TRY(part_set_content_type(package->main, kind->content_type));
    TRY(change_adopt(change, call, package, kind->family));
    bool keeps_content = !json_peek(call->arguments, "markdown") && !json_peek(call->arguments, "markdown_path") &&
                         !json_peek(call->arguments, "slides");
    if (change->source >= 0)
        TRY(privacy_clear_template(&change->edit, keeps_content));
    TRY(change->format->generate(&change->edit));
    if (change->source >= 0 && !keeps_content)
        TRY(package_drop_orphans(&(size_t){0}, package));
    return change_apply(change);
}

int office_generate(ToolCall *call) {
    Change change = {.source = -1};
    if (json_get(call->arguments, "for_each"))
        return generate_for_each(call);
    TRY(write_begin(&change.write, call->ctx, call->workspace, json_string(call->arguments, "path", ""), call->name,
                    json_boolean(call->arguments, "overwrite", false)));
    TRY(generate_package(&change, call));
    return change_save(&change);
}
