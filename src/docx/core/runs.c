/* Making runs, and splitting them. */
#include "base/unicode.h"
#include "docx/core/editor.h"

void run_insert_text(Context *ctx, XmlNode *next, const char *text) {
    while (*text) {
        size_t size = strcspn(text, "\r\n\t");
        text += *text == '\r' && text[1] == '\n';
        XmlNode *node = xml_insert_before(next, xml_new(ctx, size ? "w:t" : *text == '\t' ? "w:tab" : "w:br"));
        if (size)
            xml_set_spaced_text(ctx, node, slice_copy(ctx, (Slice){text, size}));
        text += MAX(size, 1);
    }
}

XmlNode *run_add(Context *ctx, XmlNode *parent, const XmlNode *look, const char *text) {
    XmlNode *run = xml_append(parent, xml_new(ctx, "w:r"));
    xml_append(run, properties_copy(ctx, look));
    XmlNode *end = xml_add(ctx, run, "w:t");
    run_insert_text(ctx, end, text);
    xml_remove(end);
    return run;
}

XmlNode *run_add_field_mark(Context *ctx, XmlNode *parent, const XmlNode *look, const char *type) {
    XmlNode *run = run_add(ctx, parent, look, "");
    xml_set(ctx, xml_add(ctx, run, "w:fldChar"), "w:fldCharType", type);
    return run;
}

void runs_add_field(Context *ctx, XmlNode *parent, const XmlNode *look, const char *instruction, const char *result) {
    run_add_field_mark(ctx, parent, look, "begin");
    xml_set_spaced_text(ctx, xml_add(ctx, run_add(ctx, parent, look, ""), "w:instrText"),
                        text_format(ctx, " %s ", instruction));
    run_add_field_mark(ctx, parent, look, "separate");
    if (!text_is_empty(result))
        run_add(ctx, parent, look, result);
    if (result)
        run_add_field_mark(ctx, parent, look, "end");
}

const XmlNode *paragraph_look(const XmlNode *paragraph) {
    const XmlNode *look = xml_at(paragraph, "w:pPr/w:rPr");
    size_t longest = 0;
    EACH_BELOW (text, paragraph, "w:t") {
        size_t size = strlen(xml_text(text));
        if (size > longest && xml_ancestor(text, "w:p") == paragraph && !xml_ancestor(text, "w:hyperlink")) {
            longest = size;
            look = xml_child(text->parent, "w:rPr");
        }
    }
    return look;
}

int64_t paragraph_list_level(const Document *document, const XmlNode *paragraph) {
    return xml_integer(paragraph_property(document, paragraph, "w:pPr/w:numPr/w:ilvl"), "w:val", 0);
}

int64_t paragraph_size(const Document *document, const XmlNode *paragraph) {
    enum { UNSTATED = 20, LARGEST = 3276 };
    const XmlNode *sources[] = {xml_child(paragraph_look(paragraph), "w:sz"),
                                style_property(document, paragraph_style(document, paragraph), "w:rPr/w:sz"),
                                xml_at(document->styles, "w:docDefaults/w:rPrDefault/w:rPr/w:sz")};
    for (size_t index = 0; index < COUNT(sources); index++)
        if (sources[index])
            return MIN(MAX(xml_integer(sources[index], "w:val", 0), 0), LARGEST);
    return UNSTATED;
}

/* Moves a child and all after it into a new run. */
static XmlNode *split_before(DocumentEditor *editor, XmlNode *child) {
    XmlNode *run = child->parent, *rest = xml_insert_after(run, xml_copy_empty(editor->ctx, run));
    XmlNode *change = xml_child(xml_append(rest, xml_copy(editor->ctx, xml_child(run, "w:rPr"))), "w:rPrChange");
    if (change)
        xml_set_integer(editor->ctx, change, "w:id", editor_next_id(editor));
    for (XmlNode *next; child; child = next) {
        next = child->next;
        xml_append(rest, child);
    }
    return rest;
}

XmlNode *run_isolate(DocumentEditor *editor, XmlNode *child) {
    XmlNode *previous = xml_previous(child, NULL), *next = xml_next(child, NULL);
    if (next)
        split_before(editor, next);
    return previous && !xml_is(previous, "w:rPr") ? split_before(editor, child) : child->parent;
}

/* The stored characters are as many as those shown, but in a symbol font not the same. */
static int cut_piece(DocumentEditor *editor, Passage *line, size_t offset) {
    Context *ctx = editor->ctx;
    size_t index = passage_piece_at(line, offset);
    Piece *head = index < line->pieces.count ? &line->pieces.items[index] : NULL;
    if (!head || head->start >= offset || head->kind != PIECE_TEXT)
        return 0;
    Piece tail = *head;
    Slice stored = slice_of(xml_text(head->node)), rest = stored;
    NEED(tail.node = xml_insert_after(head->node, xml_new(ctx, "w:t")));
    head->text.size = head->size = offset - head->start;
    tail.text = slice_from(tail.text, head->size);
    tail.size = tail.text.size;
    tail.start = offset;
    for (size_t count = utf8_length(head->text); count && rest.size; count--)
        utf8_next(&rest);
    xml_set_spaced_text(ctx, head->node, slice_copy(ctx, slice_between(stored.data, rest.data)));
    xml_set_spaced_text(ctx, tail.node, slice_copy(ctx, rest));
    return LIST_INSERT(line->ctx, &line->pieces, index + 1, tail);
}

int line_isolate(NodeList *runs, DocumentEditor *editor, Passage *line, size_t start, size_t end) {
    *runs = (NodeList){0};
    TRY(cut_piece(editor, line, start));
    TRY(cut_piece(editor, line, end));
    for (size_t index = passage_piece_at(line, start);
         index < line->pieces.count && line->pieces.items[index].start < end; index++)
        if (line->pieces.items[index].size)
            TRY(LIST_ADD(editor->ctx, runs, run_isolate(editor, line->pieces.items[index].node)));
    return context_check(editor->ctx);
}
