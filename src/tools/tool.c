/* The table of tools, and what they share. */
#include "tools/tool.h"

#include "docx/docx.h"
#include "pptx/pptx.h"
#include "xlsx/xlsx.h"

const Tool tool_table[] = {
    {"office_parse", office_parse, .read_only = true},
    {"office_generate", office_generate, .destructive = true},
    {"office_edit", office_edit, .destructive = true},
    {"office_recalc", office_recalc, .destructive = false},
    {"office_render", office_render, .read_only = true},
    {"office_convert", office_convert, .destructive = true},
    {"work_exec", work_exec, .destructive = true},
    {"work_info", work_info, .read_only = true},
    {"work_history", work_history, .destructive = false},
    {"work_files", work_files, .destructive = true},
    {0},
};

const Format *format_of_family(Family family) {
    return family == FAMILY_WORKBOOK   ? &xlsx_format
           : family == FAMILY_DOCUMENT ? &docx_format
           : family == FAMILY_DECK     ? &pptx_format
                                       : NULL;
}

int tool_open(Input *out, ToolCall *call, const char *path) {
    *out = (Input){.name = path};
    TRY(workspace_read(&out->file, call->ctx, call->workspace, path));
    return sniff_file(&out->kind, call->ctx, out->file, path);
}

int tool_refuse_arguments(ToolCall *call, const char *names, const char *format) {
    EACH_JSON (argument, call->arguments)
        if (text_in(argument->string, names))
            return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Leave it out.", "%s does not apply to a %s file",
                        argument->string, format);
    return 0;
}

int tool_paths(TextList *out, ToolCall *call, const char *name) {
    *out = json_strings(call->ctx, json_get(call->arguments, name));
    EACH (path, out)
        TRY(workspace_resolve(path, call->ctx, call->workspace, *path));
    return 0;
}

int tool_choose_sandbox(ToolCall *call) {
    const char *name = json_string(call->arguments, "sandbox", "main");
    return text_equal(name, "main")
               ? 0
               : FAIL(call->ctx, QUIRE_NOT_FOUND, "The sandboxes are: main.", "there is no sandbox \"%s\"", name);
}
