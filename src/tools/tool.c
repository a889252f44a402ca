/* What the tools share. */
#include "tools/tool.h"

#include "base/file.h"
#include "base/suggest.h"
#include "docx/document.h"
#include "docx/docx.h"
#include "pptx/pptx.h"
#include "xlsx/csv/import.h"
#include "xlsx/export/snapshot.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/recalc/recalc.h"
#include "xlsx/xlsx.h"

const Format *format_of_family(Family family) {
    return family == FAMILY_WORKBOOK   ? &xlsx_format
           : family == FAMILY_DOCUMENT ? &docx_format
           : family == FAMILY_DECK     ? &pptx_format
                                       : NULL;
}

int tool_open_quietly(Input *out, ToolCall *call, const char *path) {
    *out = (Input){.name = path};
    TRY(workspace_read(&out->file, call->ctx, call->workspace, path));
    return tool_identify(out, call);
}

int tool_open(Input *out, ToolCall *call, const char *path) {
    TRY(tool_open_quietly(out, call, path));
    if (workspace_is_open_in_office(call->ctx, call->workspace, path))
        context_warn(call->ctx, "open_in_office",
                     "%s seems to be open in an Office program. This is what was last saved.", path);
    return 0;
}

int tool_refuse_arguments(ToolCall *call, const char *names, const char *format) {
    for (const Json *argument = call->arguments->child; argument; argument = argument->next)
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
    TextList names = {0};
    for (Sandbox *sandbox = &call->composition->sandbox; sandbox; sandbox = sandbox->next) {
        if (text_equal(sandbox->name, name)) {
            call->sandbox = sandbox;
            return 0;
        }
        TRY(LIST_ADD(call->ctx, &names, sandbox->name));
    }
    return FAIL(call->ctx, QUIRE_NOT_FOUND, suggest_hint(call->ctx, name, "sandboxes", &names),
                "there is no sandbox \"%s\"", text_brief(call->ctx, name, 80));
}

static int make_package(Input *input, ToolCall *call, bool lenient) {
    Context *ctx = call->ctx;
    BUFFER(bytes, ctx);
    Csv written;
    if (!format_of_family(input->kind.family))
        return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT,
                    "Name a workbook, a document or a deck. office_render shows this file.", "%s is %s", input->name,
                    input->kind.format);
    if (!text_equal(input->kind.format, "csv"))
        return engine_modernise(&input->kind.package, ctx, call->engine, input);
    Json *doubts = input->doubts;
    if (lenient && !doubts)
        NEED(doubts = json_new_array(ctx));
    TRY(file_read_all(&bytes, ctx, input->file));
    TRY(csv_to_workbook(&input->kind.package, &written, ctx, buffer_slice(&bytes),
                        input->csv ? input->csv : json_get(call->arguments, "csv"), doubts));
    if (input->written) {
        *input->written = written;
        input->written->text = slice_keep(ctx, written.text);
    }
    EACH_JSON (doubt, input->doubts ? NULL : doubts)
        context_warn(ctx, "ambiguous", "%s, so such values were read as text. %s", json_string(doubt, "problem", ""),
                     json_string(doubt, "remedy", ""));
    return 0;
}

int tool_modernise(Input *input, ToolCall *call, bool lenient) {
    bool is_xls = !input->kind.package && text_equal(input->kind.format, "xls");
    Workbook *book;
    if (!input->kind.package)
        TRY(make_package(input, call, lenient));
    if (input->kind.family == FAMILY_WORKBOOK)
        TRY(tool_calculator(&input->kind.package->calculator, call, input->name));
    if (input->kind.family == FAMILY_WORKBOOK)
        TRY(package_warn_of_stale_pivots(input->kind.package));
    if (!is_xls)
        return 0;
    /* LibreOffice drops the values that an xls file stores, and calculates by its own rules. */
    TRY(workbook_open(&book, input->kind.package));
    return workbook_calculate_for_reading(book, true);
}

int tool_repack(Input *input) {
    if (!package_kind_by_extension(input->kind.format))
        input->kind.format = family_format(input->kind.family);
    return package_save_temporary(&input->file, input->kind.package);
}

bool tool_may_drop(ToolCall *call, const char *what) {
    EACH_JSON (item, json_get(call->arguments, "drop"))
        if (text_equal(item->valuestring, what))
            return true;
    return false;
}

int tool_prepare_export(Context *ctx, ToolCall *call, Input *input, const char *to) {
    SCRATCH(scratch, ctx);
    Package *copy;
    bool changed = false;
    int file;
    Input modern = *input;
    if (text_equal(input->kind.format, "xls")) {
        TRY(tool_modernise(&modern, call, true));
        TRY(tool_repack(&modern));
    }
    bool is_document = modern.kind.family == FAMILY_DOCUMENT;
    if ((modern.kind.family != FAMILY_WORKBOOK && !is_document) || !package_kind_by_extension(modern.kind.format))
        return 0;
    int status = package_open(&copy, &scratch, modern.file);
    if (is_document) {
        status = status ? status : document_prepare_export(&changed, copy, to);
    } else {
        TRY(status);
        TRY(tool_calculator(&copy->calculator, call, input->name));
        if (text_in(to, "ods xls")) {
            status = xlsx_make_portable(&changed, copy, to, tool_may_drop(call, "formulas"));
        } else {
            status = xlsx_keep_only_values(&changed, copy);
            status = status ? status : xlsx_prepare_numbers(&changed, copy, text_starts(to, "pdf"));
        }
    }
    /* What quire cannot read, the engine may still show. */
    if (status == QUIRE_CORRUPT || status == QUIRE_UNSUPPORTED_FORMAT || (!status && !changed))
        return context_check(ctx);
    TRY(status);
    TRY(file_temporary(&file, ctx));
    TRY(package_save(copy, file));
    *input = modern;
    input->file = file;
    return 0;
}

int tool_write_view(Context *ctx, const Input *input, ViewKind kind, const Json *arguments, int file) {
    View *view = NEW(ctx, View);
    NEED(view);
    *view = (View){.is_json = kind == VIEW_JSON || kind == VIEW_OUTLINE,
                   .omits_hidden = json_boolean(arguments, "omits_hidden", false),
                   .file = file};
    TRY(view_begin(view, ctx));
    return view_end(
        view, format_of_family(input->kind.family)
                  ->read(&(Reading){
                      .ctx = ctx, .package = input->kind.package, .arguments = arguments, .kind = kind, .view = view}));
}

int tool_find_part(Part **out, Package *package, const char *name) {
    TextList names = {0};
    *out = package_find(package, name);
    EACH (part, &package->parts)
        if (!*out && !(*part)->removed)
            TRY(LIST_ADD(package->ctx, &names, (*part)->name));
    return *out ? 0
                : FAIL(package->ctx, QUIRE_NOT_FOUND, suggest_hint(package->ctx, name, "parts", &names),
                       "there is no part \"%s\"", name);
}

static int crop_picture(Buffer *out, void *self, Slice picture, Crop crop) {
    const ToolCall *call = self;
    return engine_crop_picture(out, call->ctx, call->engine, picture,
                               (double[]){crop.left, crop.top, crop.right, crop.bottom});
}

Cropper tool_cropper(ToolCall *call) {
    return (Cropper){call, crop_picture};
}

static int scrub_package(Edit *edit, const Json *op, Json *change) {
    return privacy_scrub(edit, op, change, tool_cropper(((Change *)edit->owner)->call));
}

const Format *tool_format(Context *ctx, Family family) {
    const Format *plain = format_of_family(family);
    size_t count = format_operation_names(ctx, plain).count;
    Format *format = NEW(ctx, Format);
    Operation *operations = NEW_ARRAY(ctx, Operation, count + 3);
    if (!format || !operations)
        return plain;
    memcpy(operations, plain->operations, count * sizeof *operations);
    for (size_t index = 0; index < count; index++)
        if (text_equal(operations[index].name, "scrub"))
            operations[index].run = scrub_package;
    operations[count] = (Operation){.name = "redact", .run = privacy_redact};
    operations[count + 1] = (Operation){.name = "edit_xml", .run = edit_xml};
    *format = *plain;
    format->operations = operations;
    return format;
}
