/* Changing the text of paragraphs. */
#include "docx/core/cell_lists.h"
#include "docx/core/choices.h"
#include "text/align.h"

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

/* The controls around a paragraph, and in it, that show a prompt; and by each its words. */
static int find_prompts(NodeList *out, Map *words, Context *ctx, XmlNode *paragraph) {
    NodeList controls = {0};
    for (XmlNode *outer = xml_ancestor(paragraph, "w:sdt"); outer; outer = xml_ancestor(outer, "w:sdt"))
        TRY(LIST_ADD(ctx, &controls, outer));
    EACH_BELOW (inner, paragraph, "w:sdt")
        TRY(LIST_ADD(ctx, &controls, inner));
    EACH (control, &controls) {
        if (!xml_at(*control, "w:sdtPr/w:showingPlcHdr"))
            continue;
        TRY(LIST_ADD(ctx, out, *control));
        TRY(node_map_put(ctx, words, *control, line_text(ctx, *control)));
    }
    return 0;
}

/* Words that are written over a prompt are its control's value: they are not grey, and a click does not wipe them. */
static void end_prompt(DocumentEditor *editor, XmlNode *control) {
    xml_remove_children(xml_child(control, "w:sdtPr"), "w:showingPlcHdr");
    EACH_BELOW (run, control, "w:r") {
        const XmlNode *style = map_get(&editor->document->styles_by_id, word_value(run, "w:rPr/w:rStyle"));
        if (word_is_deleted(run) || !text_equal_caseless(word_value(style, "w:name"), "Placeholder Text"))
            continue;
        XmlNode *properties = format_begin(editor, xml_child(run, "w:rPr"));
        xml_remove_children(properties, "w:rStyle");
        format_end(properties);
    }
}

int paragraph_set(DocumentEditor *editor, XmlNode *paragraph, Slice text, Grammar grammar, unsigned options) {
    Scribe scribe;
    TRY(word_scribe(&scribe, editor, editor->tracking));
    editor->line.part = editor_part_of(editor, paragraph);
    TRY(passage_read(&editor->line, paragraph, PASSAGE_VISIBLE));
    SCRATCH(scratch, editor->ctx);
    NodeList prompts = {0};
    Map words = {0};
    Choices choices;
    TRY(find_prompts(&prompts, &words, &scratch, paragraph));
    TRY(choices_note(&choices, &scratch, paragraph));
    TRY(passage_set(&scribe, &editor->line, text, grammar, options));
    EACH (control, &prompts)
        if (*line_text(&scratch, *control) &&
            !text_equal(line_text(&scratch, *control), node_map_get(&words, *control)))
            end_prompt(editor, *control);
    return choices_keep(&choices, editor);
}

int paragraph_set_text(DocumentEditor *editor, XmlNode *paragraph, const char *text) {
    return paragraph_set(editor, paragraph, slice_of(text), GRAMMAR_PLAIN, 0);
}

/* Gives each line the old paragraph that it becomes, or NULL: the one most like it, or else the next that is free. */
static int pair_lines(XmlNode **heirs, Context *ctx, const NodeList *old, const TextList *lines) {
    SCRATCH(scratch, ctx);
    Prints prints[2] = {0};
    Pairings pairs = {0};
    for (size_t index = 0; old->count != lines->count && index < old->count + lines->count; index++) {
        bool is_new = index >= old->count;
        Print print = {0};
        TRY(print_add_words(
            &print, &scratch,
            slice_of(is_new ? lines->items[index - old->count] : line_text(&scratch, old->items[index]))));
        TRY(LIST_ADD(&scratch, &prints[is_new], print));
    }
    TRY(prints[0].count ? align(&pairs, &scratch, &prints[0], &prints[1], false) : 0);
    TRY(LIST_ADD(&scratch, &pairs, (Pairing){old->count, lines->count, false}));
    size_t before = 0, after = 0;
    EACH (pair, &pairs) {
        if (pair->before == UNPAIRED || pair->after == UNPAIRED)
            continue;
        while (before < pair->before && after < pair->after)
            heirs[after++] = old->items[before++];
        if (pair->after < lines->count)
            heirs[pair->after] = old->items[pair->before];
        before = pair->before + 1;
        after = pair->after + 1;
    }
    return 0;
}

void paragraph_vacate(DocumentEditor *editor, XmlNode *last) {
    XmlNode *own = xml_insert_before(last, xml_new(editor->ctx, "w:p"));
    xml_append(own, properties_copy(editor->ctx, xml_child(last, "w:pPr")));
    track_inserted(editor, own, "w:ins");
    EACH_CHILD (child, last)
        if (!xml_is(child, "w:pPr"))
            xml_append(own, child);
}

/* A new line looks like the paragraph `model`, and goes before `next`. With `closes` it is written in that. */
static XmlNode *add_line(DocumentEditor *editor, XmlNode *next, const XmlNode *model, const char *text, bool closes) {
    Context *ctx = editor->ctx;
    XmlNode *added = xml_new(ctx, closes ? "holder" : "w:p");
    xml_append(added, closes ? NULL : properties_copy(ctx, xml_child(model, "w:pPr")));
    runs_add_text(editor, added, paragraph_look(model), text);
    if (closes)
        inlines_append(editor, next, added);
    else
        track_inserted(editor, xml_insert_before(next, added), "w:ins");
    return closes ? next : added;
}

/* Where the last paragraph goes, its words do, and so does the mark of the last that stays. */
static int delete_last(DocumentEditor *editor, XmlNode *last, XmlNode *kept) {
    Context *ctx = editor->ctx;
    if (!editor->tracking || xml_at(kept, "w:pPr/w:rPr/w:ins") || kept->parent != last->parent ||
        xml_next(kept, "w:tbl")) {
        XmlNode *parent = last->parent;
        TRY(content_delete(editor, last));
        container_mend(ctx, parent);
        return 0;
    }
    EACH_CHILD (child, last)
        if (!xml_is(child, "w:pPr") && child->first)
            TRY(content_delete(editor, child));
    format_become(editor, properties_of(ctx, last), properties_copy(ctx, xml_child(kept, "w:pPr")));
    property_put(property_ensure(ctx, properties_of(ctx, kept), "w:rPr"), track_new(editor, "w:del"));
    return 0;
}

static bool is_blank(const char *text) {
    return !slice_trim(slice_of(text)).size;
}

/* The view does not show empty paragraphs, and they seldom have the look of the words around them. So they take lines
 * only if some of those are empty too. */
static int list_takers(NodeList *out, Context *ctx, const NodeList *old, const TextList *lines) {
    bool has_blank = false;
    EACH (line, lines)
        has_blank |= is_blank(*line);
    EACH (paragraph, old)
        if (!has_blank && !is_blank(line_text(ctx, *paragraph)))
            TRY(LIST_ADD(ctx, out, *paragraph));
    if (!out->count)
        *out = *old;
    return 0;
}

/* New text for a cell is no reason for a picture or a shape to go. */
static bool keeps_drawing(const XmlNode *paragraph) {
    EACH_BELOW (node, xml_is(paragraph->parent, "w:tc") ? paragraph : NULL, NULL)
        if (xml_is_any(node, "w:drawing w:pict w:object") && !word_is_deleted(node))
            return true;
    return false;
}

/* Takes away a paragraph that has no line. One that stays for its drawing becomes `kept`. */
static int drop_paragraph(XmlNode **kept, DocumentEditor *editor, XmlNode *paragraph, bool is_last) {
    if (keeps_drawing(paragraph))
        return paragraph_set_text(editor, *kept = paragraph, "");
    return is_last ? delete_last(editor, paragraph, *kept) : content_delete(editor, paragraph);
}

static int write_lines(DocumentEditor *editor, const NodeList *old, const TextList *texts, CellLine *lines) {
    XmlNode **heirs = NEW_ARRAY(editor->ctx, XmlNode *, texts->count), *model = NULL, *kept = NULL;
    NodeList takers = {0};
    size_t passed = 0, unwritten = 0;
    NEED(heirs && texts->items);
    TRY(list_takers(&takers, editor->ctx, old, texts));
    TRY(pair_lines(heirs, editor->ctx, &takers, texts));
    for (size_t index = 0; index < texts->count; index++) {
        if (!heirs[index])
            continue;
        const XmlNode *neighbour = model ? model : heirs[index];
        for (CellLine *line = &lines[unwritten]; unwritten < index; unwritten++, line++)
            line->written =
                add_line(editor, heirs[index], line->model ? line->model : neighbour, texts->items[unwritten], false);
        while (old->items[passed++] != heirs[index])
            TRY(drop_paragraph(&kept, editor, old->items[passed - 1], false));
        lines[index].written = kept = model = heirs[index];
        TRY(paragraph_set_text(editor, model, texts->items[unwritten++]));
    }
    NEED(model);
    if (unwritten < texts->count) {
        paragraph_vacate(editor, kept);
        lines[unwritten - 1].written = model = xml_previous(kept, NULL);
    }
    for (CellLine *line = &lines[unwritten]; unwritten < texts->count; unwritten++, line++)
        line->written = add_line(editor, kept, line->model ? line->model : model, texts->items[unwritten],
                                 unwritten + 1 == texts->count);
    /* Before the last paragraph goes, since that may take the format of the last line. */
    TRY(cell_lines_finish(editor, lines, texts->count));
    for (; passed < old->count; passed++)
        TRY(drop_paragraph(&kept, editor, old->items[passed], passed + 1 == old->count));
    return 0;
}

int container_set_text(DocumentEditor *editor, XmlNode *container, const char *text) {
    Context *ctx = editor->ctx;
    NodeList old = {0};
    NodeList joined = {0};
    EACH_PARAGRAPH (paragraph, container) {
        if (xml_ancestor(paragraph, container->name) != container ||
            xml_ancestor(paragraph, "w:p") != xml_ancestor(container, "w:p"))
            continue;
        if (xml_at(paragraph, "w:pPr/w:rPr/w:del"))
            TRY(LIST_ADD(ctx, &joined, paragraph));
        else
            TRY(LIST_ADD(ctx, &old, paragraph));
    }
    /* Words whose mark is deleted run on into the next paragraph, which gets the whole of that line. */
    EACH (paragraph, &joined)
        if (*line_text(ctx, *paragraph))
            TRY(paragraph_set_text(editor, *paragraph, ""));
    if (!old.count) {
        TRY(LIST_ADD(ctx, &old, xml_add(ctx, container, "w:p")));
        track_inserted(editor, old.items[0], "w:ins");
    }
    TextList lines = {0};
    for (Slice rest = slice_of(text), line; slice_split(&line, &rest, '\n');)
        TRY(LIST_ADD(ctx, &lines, slice_copy(ctx, line)));
    if (!lines.count)
        TRY(LIST_ADD(ctx, &lines, ""));
    CellLine *read;
    TRY(cell_lines_read(&read, &lines, editor, &old));
    return old.count == 1 && lines.count == 1 && !read->model ? paragraph_set_text(editor, old.items[0], lines.items[0])
                                                              : write_lines(editor, &old, &lines, read);
}
