/* office_parse for a document. */
#include "docx/read/read.h"

typedef struct Pass {
    const Reading *reading;
    Reader *reader;
} Pass;

/* A match in a table is addressed by the table's id, its row and its column. */
static int find_below(const Reading *reading, Context *ctx, const Json *description, const char *where, bool in_body) {
    const char *text = json_string(description, "text", NULL);
    if (in_body && json_get(description, "id"))
        where = *where && !json_get(description, "rows")
                    ? text_format(ctx, "[%s] in %s", json_string(description, "id", ""), where)
                    : text_format(ctx, "[%s]", json_string(description, "id", ""));
    if (text)
        TRY(view_match(reading->view, reading->find, where, slice_of(text)));
    const char *line = text_equal(description->string, "rows")    ? "row"
                       : text_equal(description->string, "cells") ? "column"
                                                                  : NULL;
    size_t number = 0;
    EACH_JSON (member, description)
        TRY(find_below(reading, ctx, member, line ? text_format(ctx, "%s %s %zu", where, line, ++number) : where,
                       in_body));
    return 0;
}

static int write_block(void *payload, const XmlNode *node) {
    const Pass *pass = payload;
    Context *scratch = pass->reader->ctx;
    View *view = pass->reading->view;
    Json *block;
    context_reset(scratch);
    TRY(block_describe(&block, pass->reader, node));
    if (block && pass->reading->find)
        return find_below(pass->reading, scratch, block, "", true);
    if (view->is_json)
        return view_value(view, NULL, block);
    block_add_markdown(&view->text, scratch, block);
    return view_flush(view);
}

static const char *story_label(Context *ctx, const char *list, const Json *story) {
    const char *id = json_string(story, "id", ""), *type = json_string(story, "type", "default");
    if (text_in(list, "headers footers"))
        return text_format(ctx, "%s (section %" PRId64 "%s%s)", *list == 'h' ? "Header" : "Footer",
                           json_integer(story, "section", 1), text_equal(type, "default") ? "" : ", ",
                           text_equal(type, "default") ? "" : type);
    if (!text_equal(list, "comments"))
        return text_format(ctx, "[^%s%s]", *list == 'e' ? "e" : "", id);
    const char *parent = json_string(story, "reply_to", NULL), *on = json_string(story, "on", "");
    const char *about = parent ? text_format(ctx, ", in reply to c%s", parent)
                        : *on  ? text_format(ctx, " on \"%s\"", text_brief(ctx, on, 80))
                               : "";
    return text_format(ctx, "Comment c%s by %s%s%s", id, json_string(story, "author", "nobody"), about,
                       json_get(story, "resolved") ? " (resolved)" : "");
}

static void add_revision_summary(Buffer *out, Context *ctx, const Json *revisions) {
    TextList authors = {0};
    Map seen = {0};
    EACH_JSON (revision, revisions) {
        const char *author = json_string(revision, "author", "");
        if (!map_get(&seen, author) && (map_put(ctx, &seen, author, author) || LIST_ADD(ctx, &authors, author)))
            return;
    }
    if (authors.count)
        buffer_format(out, "\nTracked changes: %zu, by %s. The json view lists them.\n", json_count(revisions),
                      text_join(ctx, &authors, 10));
}

static int write_stories(const Reading *reading, Reader *reader) {
    Context *ctx = reader->ctx;
    View *view = reading->view;
    Json *stories = json_new_object(ctx), *revisions = json_new_array(ctx);
    TRY(stories_describe(stories, reader));
    if (!reading->find)
        TRY(revisions_describe(revisions, reader));
    if (view->is_json && !reading->find) {
        json_add(stories, "revisions", revisions);
        return view_members(view, stories);
    }
    EACH_JSON (list, stories) {
        const char *gap = "\n";
        EACH_JSON (story, list) {
            const char *label = story_label(ctx, list->string, story), *line = description_line(ctx, story);
            if (*line && !reading->find)
                buffer_format(&view->text, "%s%s: %s\n", gap, label, line);
            gap = *line ? "" : gap;
            TRY(reading->find ? find_below(reading, ctx, story, label, false) : view_flush(view));
        }
    }
    add_revision_summary(&view->text, ctx, revisions);
    return 0;
}

int document_read(const Reading *reading) {
    SCRATCH(scratch, reading->ctx);
    Reader reader = {
        .ctx = &scratch, .part = reading->package->main, .marks = reading->kind == VIEW_MARKDOWN && !reading->find};
    TRY(document_open(&reader.document, reading->package));
    TRY(document_assign_ids(reader.document));
    TRY(numbering_open(&reader.numbering, reader.document));
    if (reading->kind == VIEW_OUTLINE && !reading->find)
        return document_write_outline(&reader, reading->view);
    bool listed = reading->view->is_json && !reading->find;
    if (listed)
        TRY(view_open_array(reading->view, "blocks"));
    EACH_NAMED (body, reader.document->body->parent, "w:body")
        TRY(blocks_visit(body, "w:p w:tbl", write_block, &(Pass){reading, &reader}));
    if (listed)
        view_close(reading->view);
    return write_stories(reading, &reader);
}
