/* Changing the text of paragraphs. */
#include "docx/core/track.h"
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
    TRY(find_prompts(&prompts, &words, &scratch, paragraph));
    TRY(passage_set(&scribe, &editor->line, text, grammar, options));
    EACH (control, &prompts)
        if (*line_text(&scratch, *control) &&
            !text_equal(line_text(&scratch, *control), node_map_get(&words, *control)))
            end_prompt(editor, *control);
    return 0;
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
static void add_line(DocumentEditor *editor, XmlNode *next, const XmlNode *model, const char *text, bool closes) {
    Context *ctx = editor->ctx;
    XmlNode *added = xml_new(ctx, closes ? "holder" : "w:p");
    xml_append(added, closes ? NULL : properties_copy(ctx, xml_child(model, "w:pPr")));
    runs_add_text(editor, added, paragraph_look(model), text);
    if (closes)
        inlines_append(editor, next, added);
    else
        track_inserted(editor, xml_insert_before(next, added), "w:ins");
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

static int write_lines(DocumentEditor *editor, const NodeList *old, const TextList *lines) {
    XmlNode **heirs = NEW_ARRAY(editor->ctx, XmlNode *, lines->count), *last = old->items[old->count - 1], *kept = NULL;
    size_t passed = 0, unwritten = 0;
    NEED(heirs && lines->items);
    TRY(pair_lines(heirs, editor->ctx, old, lines));
    for (size_t index = 0; index < lines->count; index++) {
        if (!heirs[index])
            continue;
        for (; unwritten < index; unwritten++)
            add_line(editor, heirs[index], kept ? kept : heirs[index], lines->items[unwritten], false);
        while (old->items[passed++] != heirs[index])
            TRY(content_delete(editor, old->items[passed - 1]));
        TRY(paragraph_set_text(editor, kept = heirs[index], lines->items[unwritten++]));
    }
    if (unwritten < lines->count) {
        paragraph_vacate(editor, last);
        kept = xml_previous(last, NULL);
    }
    for (; unwritten < lines->count; unwritten++)
        add_line(editor, last, kept, lines->items[unwritten], unwritten + 1 == lines->count);
    for (; passed + 1 < old->count; passed++)
        TRY(content_delete(editor, old->items[passed]));
    return kept && passed < old->count ? delete_last(editor, last, kept) : 0;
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
    return old.count == 1 && lines.count == 1 ? paragraph_set_text(editor, old.items[0], lines.items[0])
                                              : write_lines(editor, &old, &lines);
}
