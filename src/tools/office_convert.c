#include "base/file.h"
#include "base/selection.h"
#include "docx/read/read.h"
#include "engine/many.h"
#include "pptx/macros.h"
#include "tools/tool.h"
#include "xlsx/read/scan.h"

/* The first that shows. Unless a range says what is wanted, no other may show anything. */
static int choose_sheet(const char **name, Workbook *book, bool has_range) {
    TextList filled = {0};
    EACH (sheet, &book->sheets) {
        bool has_values;
        if (!(*sheet)->has_cells || !text_equal(sheet_state(*sheet), "visible"))
            continue;
        *name = text_or(*name, (*sheet)->name);
        TRY(sheet_has_values(&has_values, *sheet, WHOLE_SHEET));
        if (has_values)
            TRY(LIST_ADD(book->ctx, &filled, (*sheet)->name));
    }
    if (has_range || !filled.count)
        return 0;
    *name = filled.items[0];
    if (filled.count == 1)
        return 0;
    return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, "Name one with sheet, and convert each that is wanted.",
                "CSV holds one sheet, and the workbook has %s", text_join(book->ctx, &filled, 10));
}

/* For people, who open it in a spreadsheet: with a byte order mark, and text that would run as a formula guarded. */
static int write_csv(ToolCall *call, const Input *input, int file) {
    Context *ctx = call->ctx;
    Workbook *book;
    Json *arguments = json_new_object(ctx);
    const char *name = json_string(call->arguments, "sheet", NULL),
               *range = json_string(call->arguments, "range", NULL);
    TRY(workbook_open(&book, input->kind.package));
    if (!name)
        TRY(choose_sheet(&name, book, range != NULL));
    json_add_string(ctx, arguments, "sheet", name);
    json_add_string(ctx, arguments, "range", range);
    json_add_flag(ctx, arguments, "omits_hidden", !json_boolean(call->arguments, "hidden", false));
    return file_write_all(file, slice_of("\xEF\xBB\xBF")) ? tool_write_view(ctx, input, VIEW_CSV, arguments, file)
                                                          : FAIL_IO(ctx, "cannot write the CSV");
}

/* How many pages there are is known only once they have been laid out. */
static int open_pages(Pdf *out, Context *job, ToolCall *call, Input *input, const char *to) {
    const Json *pages = input->kind.family == FAMILY_DECK ? NULL : json_get(call->arguments, "pages");
    bool *wanted;
    TRY(pdf_open(out, job, call->engine, input, to));
    if (!pages)
        return 0;
    TRY(selection_parse(&wanted, job, pages, out->pages, "page"));
    input->pages = selection_text(call->ctx, wanted, out->pages);
    if (input->kind.family == FAMILY_PDF)
        return pdf_excerpt(&out->file, out, input->pages);
    return pdf_open(out, job, call->engine, input, to);
}

static int write_pages(ToolCall *call, Input *input, const char *to, int file) {
    SCRATCH(job, call->ctx);
    BUFFER(text, &job);
    Pdf pdf;
    bool is_text = text_equal(to, "txt");
    TRY(open_pages(&pdf, &job, call, input, is_text ? "pdf" : to));
    if (is_text)
        TRY(pdf_text(&text, &pdf));
    bool is_written = is_text ? file_write_all(file, buffer_slice(&text)) : file_copy(file, pdf.file, UINT64_MAX);
    return is_written ? 0 : FAIL_IO(call->ctx, "cannot write the result");
}

static int write_web_page(ToolCall *call, int converted, int file) {
    BUFFER(page, call->ctx);
    BUFFER(cleaned, call->ctx);
    TRY(file_read_all(&page, call->ctx, converted));
    TRY(privacy_clean_web_page(&cleaned, call->ctx, buffer_slice(&page)));
    page.size = 0;
    tool_place_figures(&page, call, buffer_text(&cleaned));
    TRY(context_check(call->ctx));
    return file_write_all(file, buffer_slice(&page)) ? 0 : FAIL_IO(call->ctx, "cannot write the result");
}

/* Between kinds of one package, such as potx and pptx, only the content type changes. */
static int write_package(ToolCall *call, const Input *input, const PackageKind *kind, int file) {
    Package *package = input->kind.package;
    TRY(part_set_content_type(package->main, kind->content_type));
    if (!kind->macros)
        TRY(package_drop_macros(package));
    TRY(context_check(call->ctx));
    return package_save(package, file);
}

static int refuse_losing_macros(ToolCall *call, const Input *input, const char *to, const PackageKind *kind) {
    Part *macros = NULL;
    if (input->kind.package && !(kind && kind->macros))
        TRY(part_related(&macros, input->kind.package->main, "vbaProject"));
    if ((!macros && !input->kind.has_macros) || text_in(to, "pdf pdfa csv txt html") || tool_may_drop(call, "macros"))
        return 0;
    return FAIL(call->ctx, QUIRE_REFUSED,
                macros ? "Keep it in a format that holds them, such as xlsm, or give drop: [\"macros\"]."
                       : "Save it in the new format with Office, or give drop: [\"macros\"].",
                "the macros of %s would not come into the %s file", input->name, to);
}

/* Whether it goes by way of a PDF. */
static bool is_paged(const ToolCall *call, const Input *input, const char *to) {
    Family family = input->kind.family;
    if (text_equal(to, "txt"))
        return family == FAMILY_DECK || (family == FAMILY_DOCUMENT && json_peek(call->arguments, "pages"));
    return text_starts(to, "pdf") && json_peek(call->arguments, "pages") &&
           (family != FAMILY_PDF || text_equal(to, "pdf"));
}

static int produce_from_pdf(ToolCall *call, Input *input, const char *to, int file) {
    Slice text;
    if (text_equal(to, "txt")) {
        TRY(tool_pdf_as_text(&text, call, input));
        return file_write_all(file, text) ? 0 : FAIL_IO(call->ctx, "cannot write the result");
    }
    TRY(text_equal(to, "docx") ? tool_pdf_as_document(input, call) : tool_pdf_as_workbook(input, call));
    return text_equal(to, "csv") ? write_csv(call, input, file) : package_save(input->kind.package, file);
}

/* LibreOffice would leave out text boxes, frames and notes. */
static int write_document_text(ToolCall *call, Input *input, int file) {
    BUFFER(text, call->ctx);
    TRY(tool_modernise(input, call, true));
    TRY(tool_choose_content(input, call, "txt"));
    buffer_add(&text, "\xEF\xBB\xBF");
    TRY(document_write_plain(&text, input->kind.package));
    return file_write_all(file, buffer_slice(&text)) ? 0 : FAIL_IO(call->ctx, "cannot write the result");
}

static int report_fonts(ToolCall *call, const Input *input) {
    const Pdf pdf = {.ctx = call->ctx, .engine = *call->engine};
    return input->kind.package ? pdf_report_fonts(&pdf, input->kind.package) : 0;
}

static int produce(ToolCall *call, Input *input, const char *to, int file) {
    if (input->kind.family == FAMILY_PDF && text_in(to, "txt docx xlsx csv"))
        return produce_from_pdf(call, input, to, file);
    if (input->kind.family == FAMILY_DOCUMENT && text_equal(to, "txt") && !is_paged(call, input, to) &&
        !text_in(input->kind.format, "txt html"))
        return write_document_text(call, input, file);
    const PackageKind *kind = package_kind_by_extension(to);
    kind = kind && kind->family == input->kind.family ? kind : NULL;
    bool to_csv = text_equal(to, "csv") && input->kind.family == FAMILY_WORKBOOK;
    bool is_copy = !to_csv && text_equal(input->kind.format, to);
    int original = input->file, converted;
    if (!is_copy)
        TRY(refuse_losing_macros(call, input, to, kind));
    if (!is_copy && (kind || to_csv || text_equal(input->kind.format, "csv")))
        TRY(tool_modernise(input, call, false));
    if (to_csv)
        return write_csv(call, input, file);
    if (!kind && !is_copy && !is_paged(call, input, to))
        TRY(engine_check_target(call->ctx, input, to));
    if (text_equal(input->kind.format, "csv"))
        TRY(tool_repack(input));
    TRY(tool_choose_content(input, call, to));
    /* A file that only has the wrong extension is copied, since LibreOffice would lose things in saving it. */
    is_copy &= input->file == original && !is_paged(call, input, to);
    converted = input->file;
    if (kind && !is_copy)
        return write_package(call, input, kind, file);
    if (!is_copy)
        TRY(tool_prepare_export(call->ctx, call, input, to));
    if (input->kind.family == FAMILY_DOCUMENT && text_equal(to, "pdf") &&
        json_boolean(call->arguments, "markup", false))
        to = "pdf+comments";
    if (text_starts(to, "pdf"))
        TRY(report_fonts(call, input));
    if (is_paged(call, input, to))
        return write_pages(call, input, to, file);
    if (!is_copy)
        TRY(engine_convert(&converted, call->ctx, call->engine, input, to));
    if (text_equal(to, "html") && !is_copy)
        return write_web_page(call, converted, file);
    return file_copy(file, converted, UINT64_MAX) ? 0 : FAIL_IO(call->ctx, "cannot write the result");
}

static int convert_file(ToolCall *call, Conversion conversion) {
    const char *path = conversion.path, *to = conversion.to, *out = conversion.out;
    Context *ctx = call->ctx;
    Input input;
    Write *write;
    TRY(tool_open(&input, call, path));
    if (text_equal(to, "modern"))
        to = convert_modern_format(input.kind.format, input.kind.family);
    out = out ? out : path_with_extension(ctx, path, convert_extension(to));
    TRY(write_begin(&write, ctx, call->workspace, out, call->name,
                    conversion.overwrite || workspace_is_scratch(ctx, call->workspace, out)));
    const char *password = tool_password_to_save(call, input.locked);
    if (password && !package_kind_by_extension(to) && !text_equal(to, "pdf")) {
        if (json_peek(call->arguments, "new_password"))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Convert to xlsx, docx, pptx or pdf.",
                        "quire cannot give %s a password", to);
        password = NULL;
    }
    int made = write->file;
    if (password)
        TRY(file_temporary(&made, ctx));
    TRY(produce(call, &input, to, made));
    if (password)
        TRY(tool_write_locked(call, made, write->file, password));
    if (password || input.locked)
        json_add_boolean(ctx, call->result, "locked", password != NULL);
    if (!json_peek(call->arguments, "out_dir"))
        TRY(effect_require(ctx, call->arguments, ""));
    json_add_string(ctx, call->result, "out", write->path);
    TRY(write_commit(write));
    return password && json_peek(call->arguments, "new_password") ? tool_forget_plain_copies(call, write->path) : 0;
}

static int convert_one_of_many(void *parent, const FileCall *own, Conversion conversion) {
    ToolCall call = *(const ToolCall *)parent;
    call.ctx = own->ctx;
    call.workspace = own->workspace;
    call.arguments = own->arguments;
    call.result = own->result;
    return convert_file(&call, conversion);
}

int office_convert(ToolCall *call) {
    Context *ctx = call->ctx;
    const char *path = json_string(call->arguments, "path", ""),
               *to = text_lower(ctx, text_after_last(json_string(call->arguments, "to", ""), '.'));
    to = text_equal(to, "text") ? "txt" : text_equal(to, "pdf/a") ? "pdfa" : to;
    if (!to[0] || to[strspn(to, "abcdefghijklmnopqrstuvwxyz")])
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give an extension, such as docx or pdf.", "\"%s\" is not a format",
                    text_brief(ctx, to, 40));
    if (json_get(call->arguments, "out_dir")) {
        FileCall files = tool_file_call(call);
        if (json_get(call->arguments, "out"))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.", "both out and out_dir are given");
        return convert_many(&files, path, to, convert_one_of_many, call);
    }
    if (strchr(path, '*') && workspace_read(&(int){-1}, ctx, call->workspace, path))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name the folder for the results in out_dir.", "a glob needs out_dir");
    return convert_file(call, (Conversion){path, to, json_string(call->arguments, "out", NULL),
                                           json_boolean(call->arguments, "overwrite", false)});
}
