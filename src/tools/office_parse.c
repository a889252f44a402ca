#include "base/file.h"
#include "base/number.h"
#include "tools/tool.h"

enum { USUAL_BYTES = 32768 };

/* A cursor is POSITION-PIECE-MARK: where to go on, the size at which JSON was taken apart, and a mark of the file and
 * of the arguments that decide the content. */
static const char *cursor_mark(ToolCall *call, const Digest *digest) {
    BUFFER(text, call->ctx);
    buffer_add(&text, digest->hex);
    Slice rest = slice_of("view sheet range slides pages csv find formats trace depth toward part xpath"), name;
    while (slice_split(&name, &rest, ' '))
        json_write(&text, json_peek(call->arguments, slice_copy(call->ctx, name)));
    return text_format(call->ctx, "%.4s%.4s", digest->hex, digest_of(buffer_slice(&text)).hex);
}

static int resume(View *view, ToolCall *call, Digesting *digesting) {
    Slice rest = slice_of(json_string(call->arguments, "cursor", NULL)), position, piece;
    int64_t start, largest;
    Digest digest;
    if (!rest.size)
        return 0;
    TRY(digest_finish(&digest, call->ctx, digesting));
    const char *mark = cursor_mark(call, &digest);
    if (!slice_split(&position, &rest, '-') || !slice_split(&piece, &rest, '-') || !integer_parse(&start, position) ||
        !integer_parse(&largest, piece) || largest < 64 || rest.size != strlen(mark))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Pass next_cursor as it was given.", "this is not a cursor");
    if (strncmp(rest.data, mark, 4))
        return FAIL(call->ctx, QUIRE_CONFLICT, "Read it again from the start, with no cursor.",
                    "the file has changed since this cursor was given");
    if (!slice_is(rest, mark))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Repeat the arguments of the call that gave it.",
                    "the cursor belongs to another view or selection");
    view->start = (uint64_t)start;
    view->largest = (size_t)largest;
    return 0;
}

static int check_arguments(ToolCall *call, const Input *input, ViewKind kind) {
    Family family = input->kind.family;
    if (family != FAMILY_PDF)
        TRY(tool_refuse_arguments(call, "pages", input->kind.format));
    if (json_get(call->arguments, "xpath") && !json_get(call->arguments, "part"))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Name the part too. part \"*\" lists them.", "xpath needs part");
    if (!json_get(call->arguments, "trace") &&
        (json_get(call->arguments, "depth") || json_get(call->arguments, "toward")))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Name a cell as trace.", "depth and toward need trace");
    if (kind == VIEW_CSV && family != FAMILY_WORKBOOK)
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Use markdown, outline or json.",
                    "the csv view is for workbooks, and %s is %s", input->name, input->kind.format);
    if (kind == VIEW_SEGMENTS && (family == FAMILY_PDF || text_in(input->kind.format, "txt csv")))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Convert it to docx or xlsx first.",
                    "the segments view is for files that set_segments can write to, and %s is %s", input->name,
                    input->kind.format);
    if (kind == VIEW_SEGMENTS)
        TRY(tool_refuse_arguments(call, "find range formats trace part extract", "segments view of a"));
    if (json_peek(call->arguments, "extract"))
        TRY(tool_refuse_arguments(call, "view find xpath part max_bytes", "call that extracts from a"));
    return tool_refuse_arguments(call,
                                 family == FAMILY_WORKBOOK ? "slides"
                                 : family == FAMILY_DECK   ? "sheet range formats trace"
                                                           : "sheet range slides formats trace",
                                 input->kind.format);
}

static int begin_output(Write **write, View *view, ToolCall *call) {
    Context *ctx = call->ctx;
    const char *out = json_string(call->arguments, "out", NULL);
    *write = NULL;
    if (!out)
        return 0;
    if (view->start)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Leave cursor out.",
                    "out takes the whole content, so a cursor does not apply");
    TRY(write_begin(write, ctx, call->workspace, out, call->name,
                    json_boolean(call->arguments, "overwrite", false) ||
                        workspace_is_scratch(ctx, call->workspace, out)));
    view->file = (*write)->file;
    (*write)->skips_digest = true;
    return 0;
}

static int read_content(Reading *reading, ToolCall *call, Input *input) {
    if (input->kind.family == FAMILY_PDF)
        return parse_pdf(reading, call, input);
    if (text_equal(input->kind.format, "txt"))
        return parse_text(reading, input);
    TRY(tool_modernise(input, call, true));
    reading->package = input->kind.package;
    return json_get(call->arguments, "part") ? parse_part(reading)
                                             : format_of_family(input->kind.family)->read(reading);
}

int office_parse(ToolCall *call) {
    Context *ctx = call->ctx;
    Input input;
    Digest digest;
    Digesting *digesting;
    Write *write;
    View *view = NEW(ctx, View);
    NEED(view);
    Reading reading = {
        .ctx = ctx, .arguments = call->arguments, .find = json_string(call->arguments, "find", NULL), .view = view};
    reading.kind =
        (ViewKind)text_index(json_string(call->arguments, "view", "markdown"), "markdown outline json csv segments");
    view->is_json = reading.kind != VIEW_MARKDOWN && reading.kind != VIEW_CSV && !json_get(call->arguments, "part");
    view->file = -1;
    view->budget = (size_t)json_integer(call->arguments, "max_bytes", USUAL_BYTES);
    view->largest = view->budget / 3;
    TRY(tool_open(&input, call, json_string(call->arguments, "path", "")));
    TRY(check_arguments(call, &input, reading.kind));
    if (json_get(call->arguments, "extract")) {
        TRY(tool_modernise(&input, call, true));
        return parse_extract(call, input.kind.package, json_string(call->arguments, "extract", ""));
    }
    TRY(digest_start(&digesting, ctx, input.file));
    TRY(resume(view, call, digesting));
    TRY(begin_output(&write, view, call));
    TRY(view_begin(view, ctx));
    int status = read_content(&reading, call, &input);
    TRY(view_end(view, !status && reading.find ? view_end_matches(view, reading.find) : status));
    TRY(digest_finish(&digest, ctx, digesting));
    json_add_string(ctx, call->result, "format", input.kind.format);
    json_add_string(ctx, call->result, "sha256", text_copy(ctx, digest.hex));
    if (write) {
        TRY(effect_require(ctx, call->arguments, ""));
        json_add_string(ctx, call->result, "out", write->path);
        json_add_count(ctx, call->result, "bytes", view->written);
        return write_commit(write);
    }
    json_add(call->result, "content", (view->is_json ? json_new_raw : json_new_string)(ctx, buffer_text(&view->text)));
    if (view->is_full)
        json_add_string(
            ctx, call->result, "next_cursor",
            text_format(ctx, "%" PRIu64 "-%zu-%s", view->passed, view->largest, cursor_mark(call, &digest)));
    return 0;
}
