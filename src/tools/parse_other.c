/* office_parse for what is no package's content: a PDF, plain text, a raw part, and the files inside a package. */
#include "base/csv.h"
#include "base/file.h"
#include "base/selection.h"
#include "base/unicode.h"
#include "opc/xpath.h"
#include "tools/tool.h"
#include "workspace/batch.h"

enum { OUTLINE_LINE = 80, MOST_LISTED = 100 };

/* Layout costs many spaces. Two are enough to show a gap between columns, and one empty line between paragraphs. */
static void add_squeezed(Buffer *out, Slice page) {
    Slice line;
    size_t start = out->size;
    for (bool was_empty = false; slice_split(&line, &page, '\n'); was_empty = !line.size) {
        line = slice_trim(line);
        buffer_add(out, was_empty && line.size && out->size > start ? "\n" : "");
        for (size_t at = 0; at < line.size; at++)
            if (at < 2 || line.data[at] != ' ' || line.data[at - 1] != ' ' || line.data[at - 2] != ' ')
                buffer_put(out, line.data[at]);
        buffer_add(out, line.size ? "\n" : "");
    }
}

static int match_lines(const Reading *reading, Slice text, const char *where) {
    Slice line;
    for (size_t number = 1; slice_split(&line, &text, '\n'); number++)
        if (unicode_find_caseless(line, slice_of(reading->find)).data)
            TRY(view_match(reading->view, reading->find, where ? where : text_format(reading->ctx, "line %zu", number),
                           line));
    return 0;
}

static int write_page(const Reading *reading, size_t number, Slice raw) {
    SCRATCH(scratch, reading->ctx);
    BUFFER(text, &scratch);
    add_squeezed(&text, raw);
    if (!text.size)
        context_warn(&scratch, "no_text",
                     "Some pages have no text: they are scans, pictures or blank. office_render shows them.");
    if (reading->find)
        return match_lines(reading, buffer_slice(&text), text_format(&scratch, "page %zu", number));
    if (!reading->view->is_json) {
        buffer_format(&reading->view->text, "## Page %zu\n%s\n", number,
                      text.size ? buffer_text(&text) : "(no text: a scan, a picture or blank)\n");
        return view_flush(reading->view);
    }
    Json *page = json_new_object(&scratch);
    json_add_count(&scratch, page, "number", number);
    json_add_string(&scratch, page, "text",
                    reading->kind == VIEW_OUTLINE ? text_brief(&scratch, buffer_text(&text), OUTLINE_LINE)
                                                  : buffer_text(&text));
    json_add_flag(&scratch, page, "no_text", !text.size);
    return view_value(reading->view, NULL, page);
}

int parse_pdf(const Reading *reading, ToolCall *call, const Input *input) {
    Context *ctx = call->ctx;
    Pdf pdf;
    bool *wanted;
    BUFFER(text, ctx);
    TRY(pdf_open(&pdf, ctx, call->engine, input, "pdf"));
    TRY(selection_parse(&wanted, ctx, json_get(call->arguments, "pages"), pdf.pages, "page"));
    TRY(pdf_text(&text, &pdf));
    if (reading->view->is_json && !reading->find)
        TRY(view_open_array(reading->view, "pages"));
    Slice rest = buffer_slice(&text), page;
    for (size_t index = 0; index < pdf.pages && slice_split(&page, &rest, '\f'); index++)
        if (wanted[index])
            TRY(write_page(reading, index + 1, page));
    return 0;
}

int parse_text(const Reading *reading, const Input *input) {
    Context *ctx = reading->ctx;
    BUFFER(bytes, ctx);
    Slice text;
    TRY(file_read_all(&bytes, ctx, input->file));
    TRY(text_decode(&text, ctx, buffer_slice(&bytes), NULL));
    if (reading->find)
        return match_lines(reading, text, NULL);
    if (reading->view->is_json)
        return view_value(reading->view, "text", json_new_string(ctx, slice_copy(ctx, text)));
    buffer_append(&reading->view->text, text);
    return 0;
}

int parse_part(const Reading *reading) {
    Context *ctx = reading->ctx;
    const char *name = json_string(reading->arguments, "part", ""),
               *xpath = json_string(reading->arguments, "xpath", NULL);
    Buffer *out = &reading->view->text;
    Part *part;
    XmlNode *root;
    XmlMatches matches;
    if (text_equal(name, "*")) {
        EACH (each, &reading->package->parts)
            buffer_format(out, "%s\n", (*each)->name);
        return 0;
    }
    TRY(tool_find_part(&part, reading->package, name));
    if (!xpath) {
        TRY(part_read(out, part));
        if (reading->view->file < 0 && (!utf8_is_valid(buffer_slice(out)) || memchr(buffer_text(out), 0, out->size)))
            return FAIL(ctx, QUIRE_UNSUPPORTED_FORMAT, "Write it to a file with out.", "%s is not UTF-8 text",
                        part->name);
        return 0;
    }
    TRY(part_xml(&root, part));
    TRY(xml_select(&matches, ctx, root, reading->package->strict, xpath));
    EACH (match, &matches) {
        if (match->value)
            buffer_add(out, match->value);
        else
            xml_write(out, ctx, match->node, reading->package->strict);
        buffer_put(out, '\n');
        TRY(view_flush(reading->view));
    }
    return matches.count
               ? 0
               : FAIL(ctx, QUIRE_NO_MATCH, "Every element needs its prefix: w:, a:, p:, c:, or x: in a workbook.",
                      "the xpath matches nothing in %s", part->name);
}

/* Only the last word of a part's name is used, so no name inside a package can choose the folder. */
static int stage_part(Batch *batch, ToolCall *call, Map *taken, Part *part, const char *folder) {
    Context *ctx = call->ctx;
    SCRATCH(scratch, ctx);
    BUFFER(bytes, ctx);
    Write *target;
    AUTO_CLOSE int staged = -1;
    const char *name = text_after_last(text_after_last(part->name, '/'), '\\');
    name = *name == '.' || map_get(taken, name) ? text_format(ctx, "%zu-%s", taken->count, name) : name;
    TRY(map_put(ctx, taken, name, part));
    const char *path = text_format(ctx, "%s/%s", *folder ? folder : ".", name);
    TRY(write_begin(&target, &scratch, call->workspace, path, call->name,
                    json_boolean(call->arguments, "overwrite", false) ||
                        workspace_is_scratch(ctx, call->workspace, path)));
    TRY(part_read(&bytes, part));
    TRY(batch_stage(&staged, batch));
    if (!file_write_all(staged, buffer_slice(&bytes)))
        return FAIL_IO(ctx, "cannot write %s", path);
    batch_write(batch, target->path, target->stamp, 0);
    json_add_string(ctx, json_get(call->result, "files"), NULL, text_copy(ctx, target->path));
    return 0;
}

int parse_extract(ToolCall *call, Package *package, const char *folder) {
    Context *ctx = call->ctx;
    Batch *batch;
    Map seen = {0}, taken = {0};
    json_add_array(ctx, call->result, "files");
    TRY(batch_begin(&batch, ctx, call->workspace, call->name));
    EACH (owner, &package->parts) {
        TRY(part_load_relationships(*owner));
        EACH (link, &(*owner)->relationships) {
            Part *part = (*link)->part;
            if (!part || !text_in((*link)->kind, "image media video audio oleObject package hdphoto") ||
                map_get(&seen, part->name))
                continue;
            TRY(map_put(ctx, &seen, part->name, part));
            TRY(stage_part(batch, call, &taken, part, folder));
        }
    }
    json_cut_list(ctx, call->result, "files", MOST_LISTED);
    TRY(effect_require(ctx, call->arguments, ""));
    return batch_commit(batch, NULL);
}
