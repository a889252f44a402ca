/* A slide, described, and that description as Markdown. */
#include "base/markdown.h"
#include "drawing/chart_read.h"
#include "pptx/read/read.h"
#include "text/passage.h"

/* A notes page that came from an old .ppt file has its number and date in plain text boxes. */
static bool is_page_field(const XmlNode *shape) {
    return !shape_placeholder(shape) && xml_find(shape, "a:fld") && !xml_find(shape, "a:r");
}

static int describe_notes(Json *out, Context *ctx, Part *slide) {
    Part *part;
    XmlNode *root;
    TRY(part_related(&part, slide, "notesSlide"));
    TRY(part_peek_xml(&root, ctx, part));
    BUFFER(text, ctx);
    BUFFER(shown, ctx);
    EACH_BELOW (shape, root, "p:sp") {
        bool is_note =
            text_in(text_or(shape_placeholder_type(shape), "body"), "body obj") && !xml_ancestor(shape, "mc:Fallback");
        const char *own = is_note && !is_page_field(shape) ? drawing_text(ctx, shape) : "";
        if (!*own)
            continue;
        buffer_format(&shown, "%s%s", text.size ? "\n" : "", drawing_literal_text(ctx, shape));
        buffer_format(&text, "%s%s", text.size ? "\n" : "", own);
    }
    Json *notes = text.size ? json_add_object(ctx, out, "notes") : NULL;
    json_add_string(ctx, notes, "text", buffer_keep(&text, ctx));
    json_add_string(ctx, notes, "shown",
                    slice_equal(buffer_slice(&text), buffer_slice(&shown)) ? NULL : buffer_keep(&shown, ctx));
    return 0;
}

static int describe_comments(Json *out, Context *ctx, Deck *deck, Part *slide) {
    Part *part;
    XmlNode *root, *authors;
    TRY(part_related(&part, slide, "comments"));
    TRY(part_peek_xml(&root, ctx, part));
    if (!root)
        return 0;
    TRY(part_related_xml(&authors, deck->package->main, xml_is(root, "p:cmLst") ? "commentAuthors" : "authors"));
    EACH_BELOW (node, root, NULL) {
        if (!xml_is_any(node, "p:cm p188:cm p188:reply"))
            continue;
        Json *comment = json_add_object(ctx, json_array_at(ctx, out, "comments"), NULL);
        json_add_string(ctx, comment, "author",
                        xml_get(xml_child_with(authors, NULL, "id", xml_get(node, "authorId")), "name"));
        json_add_string(ctx, comment, "text",
                        xml_is(node, "p:cm") ? xml_text(xml_child(node, "p:text"))
                                             : drawing_text(ctx, xml_child(node, "p188:txBody")));
    }
    return 0;
}

/* The name of the section that a slide opens. */
static const char *section_opened(const Deck *deck, const Slide *slide) {
    EACH_CHILD (section, xml_find(xml_child(deck->root, "p:extLst"), "p14:sectionLst"))
        if (text_equal(xml_get(xml_at(section, "p14:sldIdLst/p14:sldId"), "id"), xml_get(slide->entry, "id")))
            return xml_get(section, "name");
    return NULL;
}

int slide_describe(Json **out, Context *ctx, Deck *deck, size_t index, bool marks) {
    const Slide *slide = &deck->slides.items[index];
    SlideReader reader = {.ctx = ctx, .part = slide->part, .marks = marks};
    XmlNode *root;
    TRY(part_peek_xml(&root, ctx, slide->part));
    TRY(slide_lineage(&reader.lineage, slide->part));
    NEED(*out = json_new_object(ctx));
    json_add_count(ctx, *out, "number", index + 1);
    json_add_string(ctx, *out, "layout", text_or(xml_get(xml_child(reader.lineage.layout, "p:cSld"), "name"), ""));
    json_add_string(ctx, *out, "section", section_opened(deck, slide));
    json_add_flag(ctx, *out, "hidden", !xml_boolean(root, "show", true));
    TRY(shapes_describe(json_add_array(ctx, *out, "shapes"), &reader, xml_at(root, "p:cSld/p:spTree")));
    TRY(controls_describe(*out, &reader, root));
    TRY(describe_notes(*out, ctx, slide->part));
    return describe_comments(*out, ctx, deck, slide->part);
}

static void add_table(Buffer *out, const Json *rows) {
    EACH_JSON (row, rows) {
        EACH_JSON (cell, json_get(row, "cells")) {
            const char *text = json_string(cell, "text", "");
            buffer_put(out, '|');
            if (*text)
                markdown_add_cell(out, slice_of(text));
            else if (json_get(cell, "merged_left"))
                buffer_put(out, '<');
            else if (json_get(cell, "merged_up"))
                buffer_put(out, '^');
        }
        buffer_add(out, "|\n");
        if (row == rows->child)
            markdown_add_rule(out, json_count(json_get(row, "cells")));
    }
}

/* Shapes that only decorate are left to the json view. */
static void add_shapes(Buffer *out, Context *ctx, const Json *shapes) {
    EACH_JSON (shape, shapes) {
        const char *type = json_string(shape, "type", ""), *text = description_text(shape),
                   *placeholder = json_string(shape, "placeholder", NULL);
        add_shapes(out, ctx, json_get(shape, "shapes"));
        if (text_in(placeholder, "dt sldNum") ||
            (!*text && (!placeholder || text_equal(placeholder, "ftr")) && text_in(type, "text shape connector group")))
            continue;
        buffer_format(out, "[%" PRId64 "]%s ", json_integer(shape, "id", 0),
                      json_get(shape, "hidden") ? " (hidden)" : "");
        if (json_get(shape, "chart")) {
            chart_add_markdown(out, ctx, json_get(shape, "chart"), true);
        } else if (json_get(shape, "rows")) {
            buffer_add(out, "Table\n");
            add_table(out, json_get(shape, "rows"));
        } else if (*text && text_in(placeholder, "title ctrTitle")) {
            buffer_add(out, "# ");
            for (Slice rest = slice_of(text), line; slice_split(&line, &rest, '\n');)
                buffer_format(out, "%.*s%s", SLICE_ARGS(line), rest.data ? "<br>" : "\n");
        } else if (*text) {
            out->size -= strchr(text, '\n') && out->size;
            buffer_format(out, "%s%s\n", strchr(text, '\n') ? "\n" : "", text);
        } else if (text_equal(type, "text")) {
            buffer_format(out, "(empty %s placeholder)\n",
                          text_equal(placeholder, "obj") ? "content" : text_or(placeholder, ""));
        } else {
            buffer_format(out, "(%s) %s\n", type,
                          text_brief(ctx, json_string(shape, "alt", json_string(shape, "name", "")), 300));
        }
        diagram_add_markdown(out, json_get(shape, "items"));
    }
}

void slide_add_markdown(Buffer *out, Context *ctx, const Json *slide) {
    if (json_get(slide, "section"))
        buffer_format(out, "Section: %s\n", json_string(slide, "section", ""));
    buffer_format(out, "## Slide %" PRId64 " (%s%s)\n", json_integer(slide, "number", 0),
                  json_string(slide, "layout", ""), json_get(slide, "hidden") ? ", hidden" : "");
    add_shapes(out, ctx, json_get(slide, "shapes"));
    EACH_JSON (control, json_get(slide, "controls"))
        buffer_format(out, "ActiveX %s: %s\n", json_string(control, "kind", "control"),
                      text_brief(ctx, json_string(control, "name", ""), 300));
    if (json_get(slide, "notes"))
        buffer_format(out, "Notes: %s\n", description_text(json_get(slide, "notes")));
    EACH_JSON (comment, json_get(slide, "comments"))
        buffer_format(out, "Comment by %s: %s\n", json_string(comment, "author", "nobody"),
                      json_string(comment, "text", ""));
    buffer_put(out, '\n');
}
