/* A PDF as the source of a document, of sheets, or of text. */
#include "base/csv.h"
#include "base/file.h"
#include "base/selection.h"
#include "tools/tool.h"
#include "xlsx/csv/import.h"

int tool_read_pdf(Json **out, Map *pictures, ToolCall *call, const Input *input, const char *wanted) {
    SCRATCH(job, call->ctx);
    Pdf pdf;
    bool *pages;
    TRY(pdf_open(&pdf, &job, call->engine, input, "pdf"));
    TRY(selection_parse(&pages, &job, json_get(call->arguments, "pages"), pdf.pages, "page"));
    return pdf_read(out, pictures, call->ctx, &pdf, wanted, pages);
}

/* Whatever is made of the rest would pass for the whole. */
static int refuse_unread_scans(Context *ctx, const Json *content, const Input *input) {
    EACH_JSON (page, json_get(content, "pages"))
        if (json_boolean(page, "scanned", false) && !json_boolean(page, "ocr", false))
            return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT,
                        "Choose the others with office_convert's pages, or look at it with office_render. quire setup "
                        "--toolbox adds OCR.",
                        "page %" PRId64 " of %s is a scan, whose text could not be read",
                        json_integer(page, "number", 0), input->name);
    return 0;
}

int tool_pdf_as_text(Slice *out, ToolCall *call, const Input *input) {
    BUFFER(text, call->ctx);
    Json *content;
    TRY(tool_read_pdf(&content, NULL, call, input, "text"));
    TRY(refuse_unread_scans(call->ctx, content, input));
    EACH_JSON (page, json_get(content, "pages"))
        buffer_format(&text, "%s\f", json_string(page, "text", ""));
    *out = slice_keep(call->ctx, buffer_slice(&text));
    return context_check(call->ctx);
}

/* Its values are typed as those of a CSV file are. */
static int add_sheet(Workbook *book, ToolCall *call, Input *input, const Json *rows, size_t number) {
    Context *ctx = call->ctx;
    BUFFER(text, ctx);
    Sheet *sheet;
    Json *doubts = input->doubts ? json_new_array(ctx) : NULL;
    buffer_add(&text, "sep=\t\n");
    EACH_JSON (row, rows) {
        EACH_JSON (cell, row) {
            csv_add_text(&text, slice_of(cell->valuestring), false);
            buffer_put(&text, cell->next ? '\t' : '\n');
        }
    }
    TRY(workbook_add_sheet(&sheet, book, text_format(ctx, "table%zu", number)));
    TRY(csv_import_printed(sheet, buffer_slice(&text), input->csv ? input->csv : json_get(call->arguments, "csv"),
                           doubts));
    EACH_JSON (doubt, doubts) {
        json_add_string(ctx, doubt, "sheet", sheet->name);
        json_add(input->doubts, NULL, json_copy(ctx, doubt));
    }
    return 0;
}

int tool_pdf_as_workbook(Input *input, ToolCall *call) {
    Context *ctx = call->ctx;
    Json *content;
    Package *package;
    Workbook *book;
    TRY(tool_read_pdf(&content, NULL, call, input, "tables"));
    TRY(refuse_unread_scans(ctx, content, input));
    if (!json_first(json_get(content, "tables")))
        return FAIL(ctx, QUIRE_NOT_FOUND, "office_parse shows what it holds.", "no table was found in %s", input->name);
    TRY(package_from_resources(&package, ctx, "xlsx/blank/"));
    TRY(workbook_open(&book, package));
    EACH_JSON (rows, json_get(content, "tables"))
        TRY(add_sheet(book, call, input, rows, book->sheets.count + 1));
    TRY(workbook_save(book));
    input->kind = (Sniffed){.format = "xlsx", .family = FAMILY_WORKBOOK, .package = package};
    return tool_calculator(&package->calculator, call, input->name);
}

int tool_pdf_as_document(Input *input, ToolCall *call) {
    Context *ctx = call->ctx;
    Map pictures = {0};
    Json *content;
    Change change = {.source = -1};
    TRY(tool_read_pdf(&content, &pictures, call, input, "document"));
    TRY(refuse_unread_scans(ctx, content, input));
    ToolCall making = *call;
    making.only_files = &pictures;
    making.result = json_new_object(ctx);
    making.arguments = json_new_object(ctx);
    json_add_string(ctx, making.arguments, "path", "made.docx");
    json_add_string(ctx, making.arguments, "markdown", json_string(content, "markdown", ""));
    json_add(making.arguments, "design", json_copy(ctx, json_get(content, "design")));
    TRY(generate_package(&change, &making));
    input->kind = (Sniffed){.format = "docx", .family = FAMILY_DOCUMENT, .package = change.edit.package};
    return 0;
}
