/* What a paragraph holds: its text, and the links, notes and objects in it. */
#include "base/unicode.h"
#include "docx/math/equation.h"
#include "docx/read/read.h"
#include "drawing/chart_read.h"
#include "drawing/runs.h"

#include <stdlib.h>

enum { BOLD = 1, ITALIC = 2, STRUCK = 4, MARKS = 3 };

typedef struct Inlines {
    Reader *reader;
    Json *block;
    const XmlNode *style; /* The paragraph's. */
    Buffer *text, *hidden, *field;
    unsigned open_marks;
    bool in_deletion;
    size_t link_start; /* Where the result of a HYPERLINK field began. */
    const char *link;
} Inlines;

static int walk(Inlines *inlines, const XmlNode *parent);

/* Marks close before the spaces at the end of the text, or Markdown would not see them. */
static void set_marks(Inlines *inlines, unsigned wanted) {
    static const char *const spellings[MARKS] = {"**", "*", "~~"};
    Buffer *text = inlines->text;
    if (wanted == inlines->open_marks)
        return;
    size_t spaces = 0;
    while (inlines->open_marks && spaces < text->size && text->data[text->size - spaces - 1] == ' ')
        spaces++;
    text->size -= spaces;
    for (int mark = MARKS; mark--;)
        buffer_add(text, inlines->open_marks >> mark & 1 ? spellings[mark] : "");
    buffer_repeat(text, ' ', spaces);
    for (int mark = 0; mark < MARKS; mark++)
        buffer_add(text, wanted >> mark & 1 ? spellings[mark] : "");
    inlines->open_marks = wanted;
}

static void add_mark(Inlines *inlines, const char *before, const char *middle, const char *after) {
    if (!inlines->reader->marks)
        return;
    set_marks(inlines, 0);
    buffer_format(inlines->text, "%s%s%s", before, text_or(middle, ""), after);
}

static void add_text(Inlines *inlines, const char *text, unsigned marks) {
    size_t spaces = strspn(text, " ");
    buffer_append(inlines->text, (Slice){text, spaces});
    if (text[spaces])
        set_marks(inlines, marks);
    buffer_add(inlines->text, text + spaces);
}

static const XmlNode *run_property(const Inlines *inlines, const XmlNode *run, const XmlNode *style, const char *path) {
    const XmlNode *own = xml_at(run, path);
    return own ? own : style_property(inlines->reader->document, style, path);
}

static void add_link(Inlines *inlines, const char *url, size_t start) {
    Context *ctx = inlines->reader->ctx;
    add_mark(inlines, "](", url, ")");
    Json *link = json_add_object(ctx, json_array_at(ctx, inlines->block, "links"), NULL);
    json_add_string(ctx, link, "label",
                    slice_copy(ctx, slice_from(buffer_slice(inlines->text), MIN(start, inlines->text->size))));
    json_add_string(ctx, link, "url", url);
}

static int read_hyperlink(Inlines *inlines, const XmlNode *node) {
    Relationship *link;
    TRY(part_relationship(&link, inlines->reader->part, xml_get(node, "r:id")));
    if (!link)
        return walk(inlines, node);
    const char *anchor = xml_get(node, "w:anchor");
    add_mark(inlines, "[", NULL, "");
    size_t start = inlines->text->size;
    TRY(walk(inlines, node));
    add_link(inlines, anchor ? text_format(inlines->reader->ctx, "%s#%s", link->target, anchor) : link->target, start);
    return 0;
}

static void read_field_mark(Inlines *inlines, const XmlNode *node) {
    const char *type = xml_get(node, "w:fldCharType");
    const XmlNode *box = xml_at(node, "w:ffData/w:checkBox");
    Slice instruction = slice_trim(buffer_slice(inlines->field)), word, url;
    if (box)
        add_text(inlines,
                 word_is_on(xml_child(box, xml_child(box, "w:checked") ? "w:checked" : "w:default")) ? "☒" : "☐", 0);
    if (text_equal(type, "separate") && !inlines->link && slice_split(&word, &instruction, '"') &&
        slice_is(slice_trim(word), "HYPERLINK") && slice_split(&url, &instruction, '"')) {
        add_mark(inlines, "[", NULL, "");
        inlines->link = slice_copy(inlines->reader->ctx, url);
        inlines->link_start = inlines->text->size;
    } else if (text_equal(type, "end") && inlines->link) {
        add_link(inlines, inlines->link, inlines->link_start);
        inlines->link = NULL;
    }
    inlines->field->size = 0;
}

static Json *add_object(Inlines *inlines, const char *type) {
    Context *ctx = inlines->reader->ctx;
    Json *object = json_add_object(ctx, json_array_at(ctx, inlines->block, "objects"), NULL);
    json_add_string(ctx, object, "type", type);
    return object;
}

static void read_picture(Inlines *inlines, const XmlNode *node) {
    const XmlNode *frame = xml_ancestor(node, "w:drawing"), *about = xml_find(frame, "wp:docPr");
    const char *alt = text_or(xml_get(about, "descr"), text_or(xml_get(node->parent, "alt"), ""));
    Json *picture = add_object(inlines, "picture");
    json_add_string(inlines->reader->ctx, picture, "name", xml_get(about, "name"));
    json_add_string(inlines->reader->ctx, picture, "alt", *alt ? alt : NULL);
    add_mark(inlines, "![", *alt ? text_brief(inlines->reader->ctx, alt, 300) : "picture", "]");
}

static int read_graphic(Inlines *inlines, const XmlNode *parent) {
    Reader *reader = inlines->reader;
    Context *ctx = reader->ctx;
    EACH_CHILD (node, parent) {
        Part *part;
        Json *described;
        if (xml_is(node, "w:txbxContent")) {
            TRY(blocks_describe(json_add_array(ctx, add_object(inlines, "text_box"), "blocks"), reader, node));
        } else if (xml_is_any(node, "c:chart cx:chart")) {
            TRY(part_target(&part, reader->part, xml_get(node, "r:id")));
            TRY(chart_describe(&described, ctx, part));
            json_add(add_object(inlines, "chart"), "chart", described);
        } else if (xml_is(node, "dgm:relIds")) {
            TRY(diagram_describe(&described, ctx, reader->part, node));
            json_add(add_object(inlines, "smart_art"), "items", described);
        } else if (xml_is(node, "a:txBody") || (xml_is(node, "v:textpath") && xml_get(node, "string"))) {
            json_add_string(ctx, add_object(inlines, "shape"), "text",
                            text_or(xml_get(node, "string"), drawing_text(ctx, node)));
        } else if (xml_is_any(node, "pic:pic v:imagedata")) {
            read_picture(inlines, node);
        } else if (xml_is(node, "o:OLEObject")) {
            json_add_string(ctx, add_object(inlines, "embedded"), "name", xml_get(node, "ProgID"));
        } else {
            TRY(read_graphic(inlines, xml_is(node, "mc:AlternateContent") ? xml_chosen_branch(node) : node));
        }
    }
    return 0;
}

static void read_reference(Inlines *inlines, const XmlNode *node) {
    static const char *const lists[] = {"footnotes", "endnotes", "comments"}, *const openers[] = {"[^", "[^e", "{>>c"};
    int kind = MAX(text_index(node->name, "w:footnoteReference w:endnoteReference w:commentReference"), 0);
    Context *ctx = inlines->reader->ctx;
    json_add_string(ctx, json_array_at(ctx, inlines->block, lists[kind]), NULL, xml_get(node, "w:id"));
    add_mark(inlines, openers[kind], xml_get(node, "w:id"), kind == 2 ? "<<}" : "]");
}

static int read_run_content(Inlines *inlines, const XmlNode *run, unsigned marks) {
    EACH_CHILD (node, run) {
        if (xml_is(node, "w:t") || (inlines->in_deletion && xml_is(node, "w:delText"))) {
            add_text(inlines, xml_text(node), marks);
        } else if (xml_is(node, "w:rPr")) {
            continue;
        } else if (xml_is(node, "w:br") && text_equal(xml_get(node, "w:type"), "page")) {
            json_set(inlines->block, "page_break", json_new_boolean(inlines->reader->ctx, true));
        } else if (xml_is_any(node, "w:tab w:ptab w:br w:cr w:noBreakHyphen")) {
            add_text(inlines,
                     xml_is_any(node, "w:tab w:ptab")  ? "\t"
                     : xml_is(node, "w:noBreakHyphen") ? "‑"
                                                       : "\n",
                     0);
        } else if (xml_is(node, "w:sym")) {
            utf8_add(inlines->text, (int32_t)strtol(text_or(xml_get(node, "w:char"), ""), NULL, 16));
        } else if (xml_is(node, "w:instrText")) {
            buffer_add(inlines->field, xml_text(node));
        } else if (xml_is(node, "w:fldChar")) {
            read_field_mark(inlines, node);
        } else if (xml_is_any(node, "w:footnoteReference w:endnoteReference w:commentReference")) {
            read_reference(inlines, node);
        } else if (xml_is_any(node, "w:drawing w:pict w:object")) {
            TRY(read_graphic(inlines, node));
        } else if (xml_is(node, "mc:AlternateContent")) {
            TRY(read_run_content(inlines, xml_chosen_branch(node), marks));
        } else {
            TRY(walk(inlines, xml_is(node, "w:ruby") ? xml_child(node, "w:rubyBase") : node));
        }
    }
    return 0;
}

static int read_run(Inlines *inlines, const XmlNode *run) {
    const Document *document = inlines->reader->document;
    const XmlNode *style = map_get(&document->styles_by_id, word_value(run, "w:rPr/w:rStyle"));
    const XmlNode *vanish = run_property(inlines, run, style, "w:rPr/w:vanish");
    if (word_is_on(vanish ? vanish : style_property(document, inlines->style, "w:rPr/w:vanish"))) {
        EACH_NAMED (text, run, "w:t")
            buffer_add(inlines->hidden, xml_text(text));
        return 0;
    }
    unsigned marks = 0;
    if (inlines->reader->marks && xml_child(run, "w:rPr"))
        marks = (word_is_on(run_property(inlines, run, style, "w:rPr/w:b")) ? BOLD : 0U) |
                (word_is_on(run_property(inlines, run, style, "w:rPr/w:i")) ? ITALIC : 0U) |
                (word_is_on(run_property(inlines, run, style, "w:rPr/w:strike")) ? STRUCK : 0U);
    return read_run_content(inlines, run, marks);
}

/* Changes that follow one another read as one. */
static int read_change(Inlines *inlines, const XmlNode *node, bool deleted) {
    const char *opener = deleted ? "{--" : "{++", *closer = deleted ? "--}" : "++}";
    if (!inlines->reader->marks)
        return deleted ? 0 : walk(inlines, node);
    if (text_ends(buffer_text(inlines->text), closer))
        inlines->text->size -= strlen(closer);
    else
        add_mark(inlines, opener, NULL, "");
    bool was_in_deletion = inlines->in_deletion;
    inlines->in_deletion |= deleted;
    TRY(walk(inlines, node));
    inlines->in_deletion = was_in_deletion;
    if (text_ends(buffer_text(inlines->text), opener))
        inlines->text->size -= strlen(opener);
    else
        add_mark(inlines, closer, NULL, "");
    return 0;
}

static int walk(Inlines *inlines, const XmlNode *parent) {
    EACH_CHILD (node, parent) {
        if (xml_is(node, "w:r"))
            TRY(read_run(inlines, node));
        else if (xml_is_any(node, "w:pPr w:rPr w:sdtPr w:sdtEndPr"))
            continue;
        else if (xml_is_any(node, "w:ins w:moveTo w:del w:moveFrom"))
            TRY(read_change(inlines, node, xml_is_any(node, "w:del w:moveFrom")));
        else if (xml_is(node, "m:oMath") || xml_is(node, "m:oMathPara"))
            add_text(inlines, equation_markdown(inlines->reader->ctx, node), 0);
        else if (xml_is(node, "w:hyperlink"))
            TRY(read_hyperlink(inlines, node));
        else
            TRY(walk(inlines, xml_is(node, "mc:AlternateContent") ? xml_chosen_branch(node) : node));
    }
    return 0;
}

int inlines_describe(Json *out, Reader *reader, const XmlNode *paragraph) {
    Context *ctx = reader->ctx;
    BUFFER(text, ctx);
    BUFFER(hidden, ctx);
    BUFFER(field, ctx);
    Json *own_text = json_add(out, "text", json_new_string(ctx, ""));
    NEED(own_text);
    Inlines inlines = {.reader = reader,
                       .block = out,
                       .style = paragraph_style(reader->document, paragraph),
                       .text = &text,
                       .hidden = &hidden,
                       .field = &field};
    TRY(walk(&inlines, paragraph));
    if (inlines.link)
        add_link(&inlines, inlines.link, inlines.link_start);
    set_marks(&inlines, 0);
    own_text->valuestring = (char *)buffer_keep(&text, ctx);
    json_add_string(ctx, out, "hidden", hidden.size ? buffer_keep(&hidden, ctx) : NULL);
    return 0;
}
