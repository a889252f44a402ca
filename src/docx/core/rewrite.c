/* Changing the text of paragraphs. */
#include "docx/core/cut_fields.h"
#include "docx/core/track.h"
#include "docx/math/equation.h"

static void write_piece(Context *ctx, XmlNode *node, const char *text) {
    XmlNode *run = node->parent;
    if (xml_is(node, "w:t") && *text && !strpbrk(text, "\r\n\t")) {
        xml_set_spaced_text(ctx, node, text);
        return;
    }
    run_insert_text(ctx, node, text);
    xml_remove(node);
    if (xml_count(run, NULL) == xml_count(run, "w:rPr"))
        xml_remove(run);
}

static XmlNode *runs_like(Editor *editor, const XmlNode *look, const char *text) {
    XmlNode *holder = xml_new(editor->ctx, "holder");
    runs_add_text(editor, holder, look, text);
    return holder;
}

static bool ends_field(const XmlNode *run) {
    return text_equal(xml_get(xml_child(run, "w:fldChar"), "w:fldCharType"), "end");
}

/* Text typed at the end of a link or a field is no part of it. */
static void insert_text_after(Editor *editor, XmlNode *run, const char *text) {
    const XmlNode *look = xml_child(run, "w:rPr");
    XmlNode *place = run;
    if (xml_is_any(run->parent, "w:hyperlink w:fldSimple") && !xml_next(run, NULL))
        place = run->parent;
    else if (ends_field(xml_next(run, NULL)))
        place = xml_next(run, NULL);
    inlines_insert_after(editor, place,
                         runs_like(editor, place == run ? look : paragraph_look(xml_ancestor(run, "w:p")), text));
}

static int rewrite_one(Editor *editor, RunText *line, const Match *change) {
    NodeList runs;
    TRY(line_isolate(&runs, editor, line, change->start, change->end));
    if (runs.count)
        return inlines_replace(editor, &runs, runs_like(editor, xml_child(runs.items[0], "w:rPr"), change->with));
    size_t next = line_piece_at(line, change->start);
    const RunPiece *before = next ? &line->pieces.items[next - 1] : NULL;
    bool touches_next = next < line->pieces.count && line->pieces.items[next].start == change->end &&
                        editor_part_of(editor, line->pieces.items[next].node);
    if (before && (before->start + before->size == change->start || !touches_next)) {
        insert_text_after(editor, run_isolate(editor, before->node), change->with);
    } else if (next < line->pieces.count) {
        XmlNode *run = run_isolate(editor, line->pieces.items[next].node);
        inlines_insert_before(editor, run, runs_like(editor, xml_child(run, "w:rPr"), change->with));
    }
    return 0;
}

int line_rewrite(Editor *editor, RunText *line, const MatchList *changes) {
    for (size_t index = changes->count; index--;)
        TRY(rewrite_one(editor, line, &changes->items[index]));
    run_text_clear(line);
    return context_check(editor->ctx);
}

/* Whether the new text can go straight into the old runs, which keeps their number down. */
static bool fits_in_place(const Editor *editor, const RunText *line, const MatchList *changes) {
    bool needs_runs = editor->tracking;
    EACH (change, changes)
        needs_runs |= change->start == change->end || text_needs_script(change->with);
    EACH (piece, &line->pieces)
        if (needs_runs && !xml_is(piece->node->parent, "w:r"))
            return true;
    return !needs_runs;
}

static int replace_in_line(Editor *editor, Replacement *replacement, const XmlNode *parent, unsigned options,
                           bool by_words) {
    RunText *line = &replacement->text;
    TRY(line_collect(line, parent, options | (editor->tracking ? LINE_WHOLE_RUNS : 0)));
    TRY(replacement_match(replacement, buffer_slice(&line->text)));
    MatchList whole = replacement->matches, narrowed = {0};
    EACH (piece, &line->pieces)
        by_words &= xml_is(piece->node->parent, "w:r");
    EACH (match, &whole)
        TRY(!by_words          ? LIST_ADD(editor->ctx, &narrowed, *match)
            : editor->tracking ? words_compare(&narrowed, editor->ctx, line, match)
                               : words_replace(&narrowed, editor->ctx, line, match));
    CutFields fields;
    TRY(cut_fields_find(&fields, editor->ctx, parent, line, &narrowed));
    if (!fits_in_place(editor, line, &narrowed)) {
        TRY(line_rewrite(editor, line, &narrowed));
        return cut_fields_settle(editor, &fields);
    }
    replacement->matches = narrowed;
    int status = replacement_write(replacement, write_piece);
    replacement->matches = whole;
    return status ? status : cut_fields_settle(editor, &fields);
}

int replace_below(Editor *editor, Replacement *replacement, XmlNode *top, bool by_words) {
    EACH_PARAGRAPH (paragraph, top) {
        replacement->is_twin = xml_ancestor(paragraph, "mc:Fallback");
        TRY(replace_in_line(editor, replacement, paragraph, 0, by_words));
        replacement->is_twin = true;
        EACH_BELOW (fallback, paragraph, "mc:Fallback")
            if (xml_ancestor(fallback, "w:p") == paragraph && !(editor->tracking && xml_ancestor(fallback, "w:r")))
                TRY(replace_in_line(editor, replacement, fallback, LINE_FALLBACK, by_words));
    }
    replacement->is_twin = false;
    return editor->tracking ? 0 : replacement_in_drawing(replacement, top);
}

/* An equation that the new text spells as it reads is the one that is there. */
static const char *with_equations_as_barriers(Context *ctx, const XmlNode *paragraph, const char *text) {
    EACH_CHILD (node, paragraph) {
        const char *spelled = xml_is_any(node, "m:oMath m:oMathPara") ? equation_markdown(ctx, node) : NULL,
                   *found = spelled ? strstr(text, spelled) : NULL;
        if (found)
            text = text_format(ctx, "%.*s\xFF%s", (int)(found - text), text, found + strlen(spelled));
    }
    return text;
}

static const char *without_barriers(Context *ctx, const char *text) {
    BUFFER(kept, ctx);
    for (; *text; text++)
        buffer_repeat(&kept, *text, *text != '\xFF');
    return buffer_keep(&kept, ctx);
}

int paragraph_set_text(Editor *editor, XmlNode *paragraph, const char *text) {
    Context *ctx = editor->ctx;
    RunText *line = &editor->line;
    MatchList changes = {0};
    run_text_clear(line);
    TRY(line_collect(line, paragraph, LINE_WHOLE_RUNS | LINE_VISIBLE));
    text = with_equations_as_barriers(ctx, paragraph, text);
    if (!line->pieces.count) {
        inlines_append(editor, paragraph, runs_like(editor, paragraph_look(paragraph), without_barriers(ctx, text)));
    } else {
        TRY(words_compare(&changes, ctx, line, &(Match){0, line->text.size, text}));
        EACH (change, &changes)
            change->with = without_barriers(ctx, change->with);
        CutFields fields;
        TRY(cut_fields_find(&fields, ctx, paragraph, line, &changes));
        TRY(line_rewrite(editor, line, &changes));
        TRY(cut_fields_settle(editor, &fields));
    }
    if (xml_is(paragraph, "w:p") && text_needs_script(text)) {
        XmlNode *properties = format_begin(editor, properties_of(ctx, paragraph));
        paragraph_set_direction(editor, paragraph);
        format_end(properties);
    }
    return 0;
}

int container_set_text(Editor *editor, XmlNode *container, const char *text) {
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
