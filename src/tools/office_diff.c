#include "base/csv.h"
#include "base/file.h"
#include "docx/compare/compare.h"
#include "review/review.h"
#include "text/align.h"
#include "tools/tool.h"
#include "workspace/history.h"
#include "workspace/sources.h"

enum {
    USUAL_CHANGES = 100,
    PAGE_SIDE = 900,
    GAP = 16,
    MOST_PAIRS = 8,
    MOST_PAGES = 200,
    THUMBNAIL = 400,
    BACKDROP = 0xD9DDE3,
    OLD_COLOUR = 0xB3261E,
    NEW_COLOUR = 0x1B7F3B
};

/* The call's `version`, where -1 is the newest and the default. Links, folders and moves have nothing to compare. */
static int find_file_version(const Json **out, ToolCall *call, Json *versions, const char *path) {
    for (Json *version = json_first(versions), *next; version; version = next) {
        next = version->next;
        if (json_get(version, "moved_to") || !S_ISREG(json_integer(json_get(version, "access"), "mode", S_IFREG)))
            json_remove(versions, version);
    }
    int64_t number = json_integer(call->arguments, "version", -1), count = (int64_t)json_count(versions);
    if (!count)
        return FAIL(call->ctx, QUIRE_NOT_FOUND, "Name the other file in after.", "%s has no earlier version", path);
    if (number < 0 && number >= -count)
        number = json_integer(cJSON_GetArrayItem(versions, (int)(count + number)), "version", 0);
    return history_find(out, call->ctx, versions, number, path);
}

static int open_before(Input *out, ToolCall *call) {
    Context *ctx = call->ctx;
    const char *path = json_string(call->arguments, "before", ""), *resolved;
    Json *versions;
    const Json *version;
    Access access;
    if (json_get(call->arguments, "after") && !json_get(call->arguments, "version"))
        return tool_open(out, call, path);
    TRY(workspace_resolve(&resolved, ctx, call->workspace, path));
    TRY(history_versions(&versions, ctx, call->workspace, resolved));
    TRY(find_file_version(&version, call, versions, path));
    TRY(access_from_json(&access, ctx, json_get(version, "access")));
    TRY(sources_note_access(call->workspace, &access));
    TRY(sources_note_folders(call->workspace, resolved));
    *out = (Input){.name = path};
    TRY(history_open(&out->file, ctx, call->workspace, version, resolved));
    return tool_identify(out, call);
}

int tool_text_of_plain(Slice *out, ToolCall *call, const Input *input) {
    BUFFER(bytes, call->ctx);
    if (input->kind.family == FAMILY_PDF)
        return tool_pdf_as_text(out, call, input);
    TRY(file_read_all(&bytes, call->ctx, input->file));
    return text_decode(out, call->ctx, slice_keep(call->ctx, buffer_slice(&bytes)), NULL);
}

bool tool_is_plain(const Input *input) {
    return input->kind.family == FAMILY_PDF || text_equal(input->kind.format, "txt");
}

int diff_inputs(Diff *diff, ToolCall *call, Input *before, Input *after) {
    static int (*const formats[])(Diff *, Package *, Package *) = {
        [FAMILY_WORKBOOK] = diff_workbooks, [FAMILY_DOCUMENT] = diff_documents, [FAMILY_DECK] = diff_decks};
    if (tool_is_plain(before) && tool_is_plain(after)) {
        Slice old, new;
        TRY(tool_text_of_plain(&old, call, before));
        TRY(tool_text_of_plain(&new, call, after));
        return diff_lines(diff, old, new);
    }
    if (before->kind.family != after->kind.family)
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Compare two files of one kind, or convert both to pdf.",
                    "%s is %s and %s is %s", before->name, before->kind.format, after->name, after->kind.format);
    TRY(tool_modernise(before, call, true));
    TRY(tool_modernise(after, call, true));
    return formats[before->kind.family](diff, before->kind.package, after->kind.package);
}

static int write_redline(ToolCall *call, const Input *before, const Input *after, const char *path) {
    Context *ctx = call->ctx;
    Edit edit = {.ctx = ctx, .package = before->kind.package, .arguments = call->arguments};
    Write *write;
    if (before->kind.family != FAMILY_DOCUMENT || !before->kind.package ||
        !text_equal(path_extension(ctx, path), "docx"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Compare two documents, and end redline with .docx.",
                    "a redline is a docx file made from two documents");
    TRY(write_begin(&write, ctx, call->workspace, path, call->name,
                    json_boolean(call->arguments, "overwrite", false) ||
                        workspace_is_scratch(ctx, call->workspace, path)));
    TRY(docx_redline(&edit, after->kind.package));
    TRY(tool_save_package(call, before->kind.package, write->file,
                          tool_password_to_save(call, before->locked || after->locked)));
    json_add_string(ctx, call->result, "redline", write->path);
    return write_commit(write);
}

static int join_pages(Raster *out, Context *ctx, const Pdf pdfs[2], const size_t pages[2]) {
    Raster sides[2] = {0};
    for (size_t side = 0; side < 2; side++)
        if (pages[side])
            TRY(pdf_draw(&sides[side], ctx, &pdfs[side], pages[side], pages[side], (PageSize){0, PAGE_SIDE}));
    uint32_t width = MAX(sides[0].width, sides[1].width);
    TRY(raster_new(out, ctx, 2 * width + 3 * GAP, MAX(sides[0].height, sides[1].height) + 2 * GAP + LABEL_HEIGHT,
                   BACKDROP));
    for (uint32_t side = 0; side < 2; side++) {
        raster_paste(out, &sides[side], GAP + side * (width + GAP), GAP + LABEL_HEIGHT);
        if (pages[side])
            raster_label(out, GAP + side * (width + GAP), GAP, pages[side], side ? NEW_COLOUR : OLD_COLOUR);
    }
    return 0;
}

/* Pages are lined up by their pixels, so that one inserted slide is one picture. */
static int print_pages(Prints *out, Context *ctx, const Pdf *pdf) {
    SCRATCH(scratch, ctx);
    size_t count = MIN(pdf->pages, (size_t)MOST_PAGES);
    Raster *pages = NEW_ARRAY(&scratch, Raster, count);
    NEED(pages);
    TRY(pdf_draw(pages, &scratch, pdf, 1, count, (PageSize){0, THUMBNAIL}));
    for (size_t index = 0; index < count; index++)
        TRY(LIST_ADD(ctx, out,
                     (Print){.hash = hash_bytes((Slice){(const char *)pages[index].pixels,
                                                        (size_t)pages[index].width * pages[index].height * 3},
                                                0)}));
    return 0;
}

int diff_pages(ToolCall *call, const Input *before, const Input *after, PageVisitor visit, void *payload) {
    SCRATCH(job, call->ctx);
    Pdf pdfs[2];
    Prints prints[2] = {0};
    Pairings pairs;
    for (size_t side = 0; side < 2; side++) {
        /* One at a time where sessions must take turns. */
        if (side && call->sandbox->table.files.self)
            return FAIL(call->ctx, QUIRE_SANDBOX_UNAVAILABLE, "Render each file by itself.",
                        "this sandbox holds one file at a time");
        Input shown = side ? *after : *before;
        TRY(tool_prepare_export(&job, call, &shown, "png"));
        TRY(pdf_open(&pdfs[side], &job, call->engine, &shown, "pdf"));
        TRY(print_pages(&prints[side], &job, &pdfs[side]));
    }
    TRY(align(&pairs, &job, &prints[0], &prints[1], true));
    size_t drawn = 0;
    EACH (pair, &pairs) {
        SCRATCH(scratch, &job);
        Raster joined;
        const size_t pages[] = {pair->before + 1, pair->after + 1}; /* UNPAIRED gives 0. */
        if (pages[0] && pages[1] && prints[0].items[pair->before].hash == prints[1].items[pair->after].hash)
            continue;
        if (++drawn > MOST_PAIRS) {
            context_warn(call->ctx, "pages_cut", "Only the first %d pages that differ were drawn.", MOST_PAIRS);
            break;
        }
        TRY(join_pages(&joined, &scratch, pdfs, pages));
        TRY(visit(payload, &joined, pages[1] ? pages[1] : pages[0]));
    }
    return 0;
}

static int save_pair(void *payload, const Raster *raster, size_t page) {
    ToolCall *call = payload;
    const char *name =
        text_after_last(json_string(call->arguments, "after", json_string(call->arguments, "before", "")), '/');
    return tool_save_picture(
        call, raster, text_format(call->ctx, "%s-diff-%zu", name, json_count(json_get(call->result, "images")) + 1),
        page);
}

int office_diff(ToolCall *call) {
    Context *ctx = call->ctx;
    Input before, after;
    Diff diff = {.ctx = ctx,
                 .changes = json_add_array(ctx, call->result, "changes"),
                 .most = (size_t)json_integer(call->arguments, "max_changes", USUAL_CHANGES)};
    TRY(tool_open(&after, call, json_string(call->arguments, "after", json_string(call->arguments, "before", ""))));
    TRY(open_before(&before, call));
    TRY(diff_inputs(&diff, call, &before, &after));
    if (diff.count > diff.most)
        json_add_count(ctx, call->result, "changes_total", diff.count);
    if (!diff.count && before.kind.package && after.kind.package)
        TRY(diff_parts(call->result, ctx, before.kind.package, after.kind.package));
    if (json_boolean(call->arguments, "side_by_side", false))
        TRY(diff_pages(call, &before, &after, save_pair, call));
    const char *redline = json_string(call->arguments, "redline", NULL);
    return redline ? write_redline(call, &before, &after, redline) : 0;
}
