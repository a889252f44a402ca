/* Changing the text of paragraphs. */
#include "docx/core/track.h"

int line_replace(DocumentEditor *editor, const Match *match, ReplaceMode mode) {
    Scribe scribe;
    TRY(word_scribe(&scribe, editor, editor->tracking));
    return passage_replace(&scribe, &editor->line, &(MatchList){(Match *)match, 1, 1}, mode);
}

int replacement_begin(Walk *out, DocumentEditor *editor, Replacement *replacement, ReplaceMode mode) {
    replacement->mode = mode;
    TRY(editor_scribes(&replacement->scribes, editor));
    TRY(replacement_walk(out, replacement));
    out->styles = &editor->document->styles_by_id;
    return 0;
}

int paragraph_set(DocumentEditor *editor, XmlNode *paragraph, Slice text, Grammar grammar, unsigned options) {
    Scribe scribe;
    TRY(word_scribe(&scribe, editor, editor->tracking));
    editor->line.part = editor_part_of(editor, paragraph);
    TRY(passage_read(&editor->line, paragraph, PASSAGE_VISIBLE));
    return passage_set(&scribe, &editor->line, text, grammar, options);
}

int paragraph_set_text(DocumentEditor *editor, XmlNode *paragraph, const char *text) {
    return paragraph_set(editor, paragraph, slice_of(text), GRAMMAR_PLAIN, 0);
}

int container_set_text(DocumentEditor *editor, XmlNode *container, const char *text) {
    Context *ctx = editor->ctx;
    NodeList old = {0};
    EACH_PARAGRAPH (paragraph, container)
        if (!xml_at(paragraph, "w:pPr/w:rPr/w:del") && xml_ancestor(paragraph, container->name) == container &&
            xml_ancestor(paragraph, "w:p") == xml_ancestor(container, "w:p"))
            TRY(LIST_ADD(ctx, &old, paragraph));
    if (!old.count) {
        TRY(LIST_ADD(ctx, &old, xml_add(ctx, container, "w:p")));
        track_inserted(editor, old.items[0], "w:ins");
    }
    TextList lines = {0};
    for (Slice rest = slice_of(text), line; slice_split(&line, &rest, '\n');)
        TRY(LIST_ADD(ctx, &lines, slice_copy(ctx, line)));
    if (!lines.count)
        TRY(LIST_ADD(ctx, &lines, ""));
    /* The last paragraph holds the container's own mark, so paragraphs come and go before it. */
    XmlNode *last = old.items[old.count - 1];
    for (size_t index = 0; index + 1 < MAX(lines.count, old.count); index++) {
        if (index + 1 >= lines.count) {
            TRY(content_delete(editor, old.items[index]));
        } else if (index + 1 < old.count) {
            TRY(paragraph_set_text(editor, old.items[index], lines.items[index]));
        } else {
            XmlNode *added = xml_insert_before(last, xml_new(ctx, "w:p"));
            xml_append(added, properties_copy(ctx, xml_child(last, "w:pPr")));
            runs_add_text(editor, added, paragraph_look(last), lines.items[index]);
            track_inserted(editor, added, "w:ins");
        }
    }
    return paragraph_set_text(editor, last, lines.items[lines.count - 1]);
}
