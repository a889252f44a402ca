/* office_parse for what is no package's content: a PDF, plain text, a raw part, and the files inside a package. */
#include "base/csv.h"
#include "base/file.h"
#include "base/unicode.h"
#include "opc/xpath.h"
#include "tools/tool.h"
#include "workspace/batch.h"

enum { OUTLINE_LINE = 80, MOST_LISTED = 100 };

static int match_lines(const Reading *reading, Slice text, const char *where) {
    Slice line;
    for (size_t number = 1; slice_split(&line, &text, '\n'); number++)
        if (unicode_find_caseless(line, slice_of(reading->find)).data)
            TRY(view_match(reading->view, reading->find, where ? where : text_format(reading->ctx, "line %zu", number),
                           line));
    return 0;
}

static int write_page(const Reading *reading, Json *page) {
    SCRATCH(scratch, reading->ctx);
    const char *text = json_string(page, "text", ""), *note = *text ? "" : "(no text: blank, or a drawing)\n";
    int64_t number = json_integer(page, "number", 0);
    bool is_scanned = json_boolean(page, "scanned", false), is_recognised = json_boolean(page, "ocr", false);
    if (is_scanned)
        note = is_recognised ? "(a scan, read by OCR)\n" : "(a scan, whose text was not read)\n";
    if (is_scanned && !is_recognised)
        context_warn(&scratch, "no_text",
                     "Some pages are scans, whose text was not read. office_render shows them, and quire setup "
                     "--toolbox adds OCR.");
    if (reading->find)
        return match_lines(reading, slice_of(text), text_format(&scratch, "page %" PRId64, number));
    if (!reading->view->is_json) {
        buffer_format(&reading->view->text, "## Page %" PRId64 "\n%s%s\n", number, note, text);
        return view_flush(reading->view);
    }
    Json *shown = json_new_object(&scratch);
    json_add_integer(&scratch, shown, "number", number);
    json_add_string(&scratch, shown, "text",
                    reading->kind == VIEW_OUTLINE ? text_brief(&scratch, text, OUTLINE_LINE) : text);
    json_add_flag(&scratch, shown, "no_text", !*text);
    json_add_flag(&scratch, shown, "scanned", is_scanned);
    json_add_flag(&scratch, shown, "ocr", is_recognised);
    EACH_JSON (block, json_get(page, "blocks")) {
        if (reading->kind != VIEW_OUTLINE)
            json_add(json_array_at(&scratch, shown, "blocks"), NULL, json_copy(&scratch, block));
        else if (text_equal(json_string(block, "type", ""), "heading"))
            json_add_string(&scratch, json_array_at(&scratch, shown, "headings"), NULL, json_string(block, "text", ""));
    }
    return view_value(reading->view, NULL, shown);
}

int parse_pdf(const Reading *reading, ToolCall *call, const Input *input) {
    Json *content;
    const char *wanted = reading->view->is_json ? "json" : "markdown";
    TRY(tool_read_pdf(&content, NULL, call, input, reading->find ? "find" : wanted));
    if (reading->view->is_json && !reading->find)
        TRY(view_open_array(reading->view, "pages"));
    EACH_JSON (page, json_get(content, "pages"))
        TRY(write_page(reading, page));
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
