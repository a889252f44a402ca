/* office_parse for a document. */
#include "docx/read/read.h"
#include "text/segments.h"

typedef struct Pass {
    const Reading *reading;
    Reader *reader;
} Pass;

static int write_block(void *payload, const XmlNode *node) {
    const Pass *pass = payload;
    Context *scratch = pass->reader->ctx;
    View *view = pass->reading->view;
    Json *block;
    context_reset(scratch);
    TRY(block_describe(&block, pass->reader, node));
    if (view->is_json)
        return view_value(view, NULL, block);
    block_add_markdown(&view->text, scratch, block);
    return view_flush(view);
}

const char *story_label(Context *ctx, const char *list, const Json *story) {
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
    TRY(revisions_describe(revisions, reader));
    if (view->is_json) {
        json_add(stories, "revisions", revisions);
        return view_members(view, stories);
    }
    EACH_JSON (list, stories) {
        const char *gap = "\n";
        EACH_JSON (story, list) {
            const char *label = story_label(ctx, list->string, story),
                       *line = description_line_without_grids(ctx, story);
            if (*line)
                buffer_format(&view->text, "%s%s: %s\n", gap, label, line);
            description_add_grids(&view->text, ctx, story);
            gap = *line ? "" : gap;
            TRY(view_flush(view));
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
    if (reading->kind == VIEW_SEGMENTS) {
        Segments *segments;
        TRY(segments_open_reading(&segments, reading));
        return document_walk(&segments->walk, reader.document);
    }
    TRY(document_assign_ids(reader.document));
    TRY(numbering_open(&reader.numbering, reader.document));
    if (reading->find)
        return document_find(reading, &reader);
    if (reading->kind == VIEW_OUTLINE)
        return document_write_outline(&reader, reading->view);
    bool listed = reading->view->is_json;
    if (listed)
        TRY(view_open_array(reading->view, "blocks"));
    EACH_NAMED (body, reader.document->body->parent, "w:body")
        TRY(blocks_visit(body, READ_BLOCKS, write_block, &(Pass){reading, &reader}));
    if (listed)
        view_close(reading->view);
    return write_stories(reading, &reader);
}
