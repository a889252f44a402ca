#include "format/view.h"

#include "base/file.h"
#include "base/unicode.h"

enum { WRITTEN_AT_ONCE = 256 << 10, AROUND_A_MATCH = 100, WIDEST_ESCAPE = 6, LONGEST_HEAD_TEXT = 40 };

int view_begin(View *view, Context *ctx) {
    view->ctx = ctx;
    TRY(buffer_attach(&view->text, ctx));
    if (view->is_json) {
        buffer_put(&view->text, '{');
        view->frames[view->depth++] = (ViewFrame){.is_written = true};
    }
    return 0;
}

static int write_out(View *view) {
    TRY(context_check(view->ctx));
    view->written += view->text.size;
    if (view->written > view->ctx->call->limits->inflated_bytes)
        return FAIL_LIMIT(view->ctx, inflated_bytes, "the size of the output");
    if (!file_write_all(view->file, buffer_slice(&view->text)))
        return FAIL_IO(view->ctx, "cannot write the output");
    view->text.size = 0;
    return 0;
}

/* Ends the page after a line if one ends in its second half. */
static int cut_page(View *view) {
    Slice page = utf8_head(buffer_slice(&view->text), view->budget);
    const char *line_end = memrchr(page.data, '\n', page.size);
    view->text.size =
        line_end && (size_t)(line_end - page.data) >= page.size / 2 ? (size_t)(line_end - page.data) + 1 : page.size;
    view->passed += view->text.size;
    view->is_full = true;
    return STOP;
}

int view_flush(View *view) {
    if (view->file >= 0)
        return view->text.size < WRITTEN_AT_ONCE ? 0 : write_out(view);
    if (view->is_json)
        return 0;
    if (view->passed < view->start) {
        size_t dropped = MIN(view->start - view->passed, view->text.size);
        buffer_consume(&view->text, dropped);
        view->passed += dropped;
    }
    return view->text.size > view->budget ? cut_page(view) : 0;
}

int view_end(View *view, int status) {
    if (!status)
        status = view_flush(view);
    if (status && status != STOP)
        return status;
    while (view->depth)
        view_close(view);
    return view->file >= 0 ? write_out(view) : context_check(view->ctx);
}

static void write_key(Buffer *out, ViewFrame *parent, const char *key) {
    if (parent->has_items)
        buffer_put(out, ',');
    parent->has_items = true;
    if (!parent->is_array) {
        json_write_string(out, slice_of(key));
        buffer_put(out, ':');
    }
}

static void write_frame(Buffer *out, ViewFrame *frame) {
    write_key(out, frame - 1, frame->key);
    buffer_put(out, frame->is_array ? '[' : '{');
    frame->is_written = true;
    EACH_JSON (member, frame->head) {
        write_key(out, frame, member->string);
        json_write(out, member);
    }
    if (frame->is_continued && !frame->is_array && frame[-1].is_array) {
        write_key(out, frame, "continued");
        buffer_add(out, "true");
    }
}

/* One item: a value, or with no data the opening of the innermost frame. A page holds at least one. */
static int add_item(View *view, const char *key, Slice printed) {
    if (view->passed < view->start) {
        view->passed++;
        return 0;
    }
    size_t size = view->text.size, written = view->depth;
    while (!view->frames[written - 1].is_written)
        written--;
    for (size_t index = written; index < view->depth; index++)
        write_frame(&view->text, &view->frames[index]);
    if (printed.data) {
        write_key(&view->text, &view->frames[view->depth - 1], key);
        buffer_append(&view->text, printed);
    }
    if (view->file < 0 && view->text.size + view->depth > view->budget) {
        if (view->passed == view->start)
            return FAIL(view->ctx, QUIRE_INVALID_ARGUMENT, "Raise max_bytes, or write the content to a file with out.",
                        "max_bytes is too small for the next piece of this file");
        view->text.size = size;
        view->depth = written;
        view->is_full = true;
        return STOP;
    }
    view->passed++;
    return view_flush(view);
}

static int open_frame(View *view, ViewFrame frame) {
    if (view->depth == VIEW_DEEPEST)
        return FAIL(view->ctx, QUIRE_LIMIT_EXCEEDED, "Write the content to a file with out.",
                    "the content nests too deeply to be paged");
    frame.is_continued = view->passed < view->start;
    view->frames[view->depth++] = frame;
    return add_item(view, NULL, (Slice){0});
}

int view_open_object(View *view, const char *key, const Json *head) {
    return open_frame(view, (ViewFrame){.key = key, .head = head});
}

int view_open_array(View *view, const char *key) {
    return open_frame(view, (ViewFrame){.key = key, .is_array = true});
}

void view_close(View *view) {
    const ViewFrame *frame = &view->frames[--view->depth];
    if (frame->is_written)
        buffer_put(&view->text, frame->is_array ? ']' : '}');
}

/* Each piece ends its page, since an object cannot have a key twice. */
static int add_long_string(View *view, const char *key, Slice text) {
    BUFFER(printed, view->ctx);
    for (bool first = true; text.size; first = false) {
        if (!first && view->passed > view->start) {
            view->is_full = true;
            return STOP;
        }
        Slice piece;
        size_t size = view->largest;
        do {
            piece = utf8_head(text, MAX(size, 4));
            printed.size = 0;
            json_write_string(&printed, piece);
            size -= size / 4;
        } while (printed.size > view->largest && size > view->largest / WIDEST_ESCAPE / 2);
        TRY(add_item(view, key, buffer_slice(&printed)));
        text = slice_from(text, piece.size);
    }
    return 0;
}

static bool identifies(const Json *member) {
    return text_in(member->string, "id number name type") && !member->child &&
           slice_of(member->valuestring).size <= LONGEST_HEAD_TEXT;
}

static int take_apart(View *view, const char *key, const Json *value) {
    if (cJSON_IsString(value))
        return add_long_string(view, key, slice_of(value->valuestring));
    SCRATCH(scratch, view->ctx);
    Json *head = json_new_object(&scratch);
    EACH_JSON (member, value)
        if (identifies(member))
            json_add(head, member->string, json_copy(&scratch, member));
    TRY(cJSON_IsArray(value) ? view_open_array(view, key) : view_open_object(view, key, head));
    EACH_JSON (member, value)
        if (!identifies(member))
            TRY(view_value(view, member->string, member));
    view_close(view);
    return 0;
}

static bool fits_whole(const View *view, size_t size) {
    return view->file >= 0 || size <= view->largest;
}

int view_value(View *view, const char *key, const Json *value) {
    if (!value)
        return 0;
    BUFFER(printed, view->ctx);
    json_write(&printed, value);
    if (fits_whole(view, printed.size) || !(value->child || cJSON_IsString(value)))
        return add_item(view, key, buffer_slice(&printed));
    buffer_release(&printed);
    return take_apart(view, key, value);
}

int view_members(View *view, const Json *object) {
    EACH_JSON (member, object)
        TRY(view_value(view, member->string, member));
    return 0;
}

int view_printed(View *view, const char *key, Slice printed) {
    if (fits_whole(view, printed.size))
        return add_item(view, key, printed);
    SCRATCH(scratch, view->ctx);
    Json *value;
    TRY(json_parse(&value, &scratch, printed, "a value"));
    return view_value(view, key, value);
}

int view_match(View *view, const char *needle, const char *where, Slice text) {
    Slice found = unicode_find_caseless(text, slice_of(needle));
    if (!found.data)
        return 0;
    SCRATCH(scratch, view->ctx);
    Slice through = utf8_head(text, (size_t)(found.data - text.data) + found.size + AROUND_A_MATCH);
    Slice shown = utf8_tail(through, (size_t)(through.data + through.size - found.data) + AROUND_A_MATCH);
    const char *excerpt = text_format(&scratch, "%s%.*s%s", shown.size < through.size ? "…" : "", SLICE_ARGS(shown),
                                      through.size < text.size ? "…" : "");
    if (!view->matches++ && view->is_json)
        TRY(view_open_array(view, "matches"));
    if (!view->is_json) {
        buffer_format(&view->text, "%s: %s\n", where, text_brief(&scratch, excerpt, SIZE_MAX));
        return view_flush(view);
    }
    Json *match = json_new_object(&scratch);
    json_add_string(&scratch, match, "where", where);
    json_add_string(&scratch, match, "text", excerpt);
    return view_value(view, NULL, match);
}

int view_end_matches(View *view, const char *needle) {
    if (view->matches)
        return 0;
    if (view->is_json)
        return view_open_array(view, "matches");
    buffer_format(&view->text, "No match for \"%s\".\n", needle);
    return 0;
}
