/* text_analyze: finds the text of a file, and has it counted. */
#include "base/file.h"
#include "text/analysis.h"
#include "tools/tool.h"
#include "xlsx/read/scan.h"

static void add_texts(Buffer *out, const Json *value) {
    if (*json_string(value, "text", ""))
        buffer_format(out, "%s%s", out->size ? "\n" : "", json_string(value, "text", ""));
    EACH_JSON (member, value)
        add_texts(out, member);
}

static int add_cells(Buffer *out, Package *package) {
    Workbook *book;
    TRY(workbook_open(&book, package));
    EACH (sheet, &book->sheets) {
        SCRATCH(pass, book->ctx);
        Scan *scan;
        TRY(scan_open(&scan, &pass, *sheet, WHOLE_SHEET));
        for (bool more = true; more;) {
            TRY(scan_next(&more, scan));
            for (size_t index = 0; more && index < scan->row.cells.count; index++) {
                buffer_add(out, index ? "\t" : out->size ? "\n" : "");
                TRY(value_add_displayed(out, scan->scratch, book, &scan->row.cells.items[index]));
            }
        }
    }
    return 0;
}

/* Of a document, the body and its notes, as Word counts: not headers, footers or comments. */
static int text_of_file(Slice *out, ToolCall *call, const char *path) {
    Context *ctx = call->ctx;
    Input input;
    Json *content;
    int file;
    BUFFER(text, ctx);
    TRY(tool_open(&input, call, path));
    if (tool_is_plain(&input) || text_equal(input.kind.format, "csv"))
        return tool_text_of_plain(out, call, &input);
    TRY(tool_modernise(&input, call, true));
    if (input.kind.family == FAMILY_WORKBOOK) {
        TRY(add_cells(&text, input.kind.package));
    } else {
        TRY(file_temporary(&file, ctx));
        TRY(tool_write_view(ctx, &input, VIEW_JSON, NULL, file));
        TRY(file_read_all(&text, ctx, file));
        TRY(json_parse(&content, ctx, buffer_slice(&text), path));
        text.size = 0;
        EACH_JSON (list, content)
            add_texts(&text, text_in(list->string, "blocks footnotes endnotes slides") ? list : NULL);
    }
    *out = slice_keep(ctx, buffer_slice(&text));
    return 0;
}

int text_analyze(ToolCall *call) {
    const char *path = json_string(call->arguments, "path", NULL);
    Slice text = slice_of(json_string(call->arguments, "text", NULL));
    if (!path == !text.data)
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.", "give either text or path");
    if (path)
        TRY(text_of_file(&text, call, path));
    return text_add_analysis(call->result, call->ctx, text, call->arguments);
}
