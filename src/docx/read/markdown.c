/* A described block as Markdown: one line for each, led by its id. */
#include "base/markdown.h"
#include "docx/read/read.h"
#include "drawing/chart_read.h"

/* Whether it is a table whose cells would lose their columns if they ran on in a line. */
static bool is_grid(const Json *description) {
    const Json *rows = json_get(description, "rows");
    EACH_JSON (row, rows)
        if (json_count(json_get(row, "cells")) > 1)
            return json_first(rows)->next;
    return false;
}

static void add_line(Buffer *out, const Json *description, bool names_grids) {
    if (names_grids && is_grid(description)) {
        const char *id = json_string(description, "id", NULL);
        buffer_format(out, "%s(table%s%s, below)", out->size ? "\n" : "", id ? " " : "", text_or(id, ""));
        return;
    }
    const char *text = description_text(description), *label = json_string(description, "label", NULL);
    if (*text)
        buffer_format(out, "%s%s%s%s", out->size ? "\n" : "", text_or(label, ""), label ? " " : "", text);
    EACH_JSON (member, description)
        if (member->child)
            add_line(out, member, names_grids);
}

static const char *line_of(Context *ctx, const Json *description, bool names_grids) {
    BUFFER(lines, ctx);
    BUFFER(line, ctx);
    add_line(&lines, description, names_grids);
    markdown_add_cell(&line, slice_trim(buffer_slice(&lines)));
    return buffer_keep(&line, ctx);
}

const char *description_line(Context *ctx, const Json *description) {
    return line_of(ctx, description, false);
}

const char *description_line_without_grids(Context *ctx, const Json *description) {
    return line_of(ctx, description, true);
}

void description_add_grids(Buffer *out, Context *ctx, const Json *description) {
    EACH_JSON (member, description) {
        if (is_grid(member))
            block_add_markdown(out, ctx, member);
        else
            description_add_grids(out, ctx, member);
    }
}

static void add_table(Buffer *out, Context *ctx, const Json *rows) {
    int64_t width = 0;
    EACH_JSON (row, rows) {
        int64_t columns = json_integer(row, "columns_before", 0) + json_integer(row, "columns_after", 0);
        EACH_JSON (cell, json_get(row, "cells"))
            columns += json_integer(cell, "span", 1);
        width = MAX(width, columns);
    }
    EACH_JSON (row, rows) {
        int64_t columns = json_integer(row, "columns_before", 0);
        buffer_repeat(out, '|', (size_t)columns);
        EACH_JSON (cell, json_get(row, "cells")) {
            const char *line = description_line_without_grids(ctx, cell);
            if (json_get(cell, *line ? "covered" : "merged_up"))
                line = "^";
            else if (!*line && json_get(cell, "merged_left"))
                line = "<";
            buffer_format(out, "|%s", line);
            for (int64_t span = json_integer(cell, "span", 1); span; span--, columns++)
                buffer_add(out, span > 1 ? "|<" : "");
        }
        bool is_padded = row == rows->child || json_get(row, "columns_after");
        buffer_repeat(out, '|', is_padded ? (size_t)(width - columns) + 1 : 1);
        buffer_put(out, '\n');
        if (row == rows->child)
            markdown_add_rule(out, (size_t)width);
    }
}

static void add_objects(Buffer *out, Context *ctx, const Json *objects) {
    EACH_JSON (object, objects) {
        const char *type = json_string(object, "type", "");
        if (json_get(object, "chart")) {
            chart_add_markdown(out, ctx, json_get(object, "chart"), true);
        } else if (json_get(object, "blocks")) {
            buffer_add(out, "(text box)\n");
            EACH_JSON (block, json_get(object, "blocks"))
                block_add_markdown(out, ctx, block);
            buffer_add(out, "(end of text box)\n");
        } else if (!text_equal(type, "picture")) {
            buffer_format(out, "(%s) %s\n", type, json_string(object, "name", description_line(ctx, object)));
            diagram_add_markdown(out, json_get(object, "items"));
        }
    }
}

static void add_lead(Buffer *out, const Json *block) {
    const char *label = json_string(block, "label", NULL), *style = json_string(block, "style", "");
    size_t level = (size_t)json_integer(block, "level", 1);
    if (text_equal(json_string(block, "type", NULL), "heading")) {
        buffer_repeat(out, '#', level);
        buffer_put(out, ' ');
    } else if (label) {
        buffer_repeat(out, ' ', 2 * (level - 1));
    } else if (text_equal(style, "Title") || text_equal(style, "Subtitle")) {
        buffer_format(out, "%s: ", style);
    } else if (text_ends(style, "Quote")) {
        buffer_add(out, "> ");
    }
    if (label)
        buffer_format(out, "%s ", text_equal(label, "•") ? "-" : label);
}

static void add_imported(Buffer *out, Context *ctx, const Json *chunk) {
    if (json_get(chunk, "unread")) {
        buffer_format(out, "(imported text in %s, which cannot be read: convert the document to see it)\n",
                      json_string(chunk, "unread", ""));
        return;
    }
    buffer_add(out, "(imported text)\n");
    EACH_JSON (block, json_get(chunk, "blocks"))
        block_add_markdown(out, ctx, block);
    buffer_add(out, "(end of imported text)\n");
}

void block_add_markdown(Buffer *out, Context *ctx, const Json *block) {
    if (text_equal(json_string(block, "type", NULL), "imported")) {
        add_imported(out, ctx, block);
        return;
    }
    const Json *rows = json_get(block, "rows"), *objects = json_get(block, "objects");
    Slice text = slice_trim(slice_of(json_string(block, "text", "")));
    const char *end = json_get(block, "section_break") ? "(section break)"
                      : json_get(block, "page_break")  ? "(page break)"
                                                       : NULL;
    if (!block || (!text.size && !rows && !objects && !end))
        return;
    if (json_get(block, "id")) {
        buffer_put(out, '[');
        buffer_add(out, json_string(block, "id", ""));
        buffer_add(out, "] ");
    }
    if (rows) {
        buffer_add(out, "Table\n");
        add_table(out, ctx, rows);
        buffer_put(out, '\n');
        description_add_grids(out, ctx, rows);
        return;
    }
    if (text.size)
        add_lead(out, block);
    buffer_append(out, text);
    if (end)
        buffer_format(out, "%s%s", text.size ? " " : "", end);
    buffer_add(out, text.size || end ? "\n" : "");
    add_objects(out, ctx, objects);
    buffer_add(out, out->size && out->data[out->size - 1] == '\n' ? "" : "\n");
}
