/* replace_text, set_text and set_segments. */
#include "docx/core/concordance.h"
#include "docx/edit/operations.h"
#include "docx/refresh/refresh.h"
#include "drawing/chart.h"
#include "text/script.h"
#include "text/segments.h"

static int walk_scope(Walk *walk, DocumentEditor *editor, const NodeList *scope) {
    EACH (top, scope)
        TRY(walk_tree(walk, editor_part_of(editor, *top), *top));
    return 0;
}

int docx_replace_text(Edit *edit, const Json *op, Json *change) {
    SCRATCH(scratch, edit->ctx);
    DocumentEditor *editor = edit->model;
    Replacement *replacement;
    NodeList scope;
    Walk walk;
    TRY(replacement_open(&replacement, edit->ctx, op));
    TRY(replacement_begin(&walk, editor, replacement, editor->tracking ? REPLACE_WORDS : REPLACE_PHRASES));
    TRY(concordance_scope(&scope, &scratch, editor, op));
    TRY(walk_scope(&walk, editor, &scope));
    /* With no match so far all is read, which also lets the error show the nearest text. */
    if (!replacement->seen && !replacement->followed && !replacement->untracked) {
        TRY(address_scope(&scope, editor, op));
        TRY(walk_scope(&walk, editor, &scope));
    }
    if (!json_get(op, "in"))
        TRY(walk_properties(&walk, edit->package));
    TRY(charts_follow_replacement(edit, &walk, replacement));
    return replacement_report(replacement, change);
}

static Slice without_start(Slice text, Slice own, const char *start) {
    return start && slice_starts(text, start) && !slice_starts(own, start) ? slice_from(text, strlen(start)) : text;
}

Slice paragraph_drop_lead(DocumentEditor *editor, const XmlNode *paragraph, Slice text) {
    Context *ctx = editor->ctx;
    const Numbered *numbered = node_map_get(&editor->before->by_node, paragraph);
    const char *style = text_or(word_value(paragraph_style(editor->document, paragraph), "w:name"), "");
    int level = paragraph_heading_level(editor->document, paragraph);
    Slice own = slice_trim(slice_of(line_text(ctx, paragraph))), bare = slice_trim(text), whole = bare;
    if (level)
        bare = without_start(bare, own, text_format(ctx, "%.*s ", level, "#########"));
    if (text_in(style, "Title Subtitle"))
        bare = without_start(bare, own, text_format(ctx, "%s: ", style));
    if (text_ends(style, "Quote"))
        bare = without_start(bare, own, "> ");
    if (numbered && numbered->shown)
        bare = without_start(bare, own, text_format(ctx, "%.*s ", SLICE_ARGS(slice_trim(slice_of(numbered->shown)))));
    else if (paragraph_property(editor->document, paragraph, "w:pPr/w:numPr"))
        bare = without_start(bare, own, "- ");
    bare = slice_trim(bare);
    const char *end = xml_at(paragraph, "w:pPr/w:sectPr") ? "(section break)" : "(page break)";
    if (bare.size >= strlen(end) && slice_is(slice_from(bare, bare.size - strlen(end)), end) &&
        !slice_contains(own, end) && (xml_at(paragraph, "w:pPr/w:sectPr") || xml_find(paragraph, "w:br")))
        bare = slice_trim((Slice){bare.data, bare.size - strlen(end)});
    return bare.size == whole.size ? text : bare;
}

int docx_set_text(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    XmlNode *block;
    const char *markdown = json_string(op, "markdown", NULL);
    if (!markdown == !json_get(op, "text"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give text, or markdown.",
                    markdown ? "both text and markdown are given" : "no new text is given");
    TRY(address_block(&block, editor, json_string(op, "block", "")));
    if (!xml_is(block, "w:p"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Use set_cells.", "%s is a table", json_string(op, "block", ""));
    Slice text = paragraph_drop_lead(editor, block, slice_of(text_or(markdown, json_string(op, "text", ""))));
    TRY(paragraph_set(editor, block, text, markdown ? GRAMMAR_FULL : GRAMMAR_PLAIN, REWRITE_REFUSES_LOSS));
    return editor_mention(editor, change, block);
}

/* Word changes a description without tracking it, and has no way to track the rest. */
static int require_trackable(Segments *segments, const Spot *spot) {
    if (spot->kind == SPOT_DESCRIPTION || scribe_of(&segments->scribes, spot)->is_tracking)
        return 0;
    return editor_refuse_tracking(segments->payload,
                                  text_format(segments->ctx, "the text of a %s", text_or(spot->noun, "shape")));
}

int docx_set_segments(Edit *edit, const Json *op, Json *change) {
    Context *ctx = edit->ctx;
    DocumentEditor *editor = edit->model;
    Segments *segments;
    TRY(segments_open_editing(&segments, ctx, op));
    TRY(editor_scribes(&segments->scribes, editor));
    segments->will_change = require_trackable;
    segments->payload = editor;
    TRY(document_walk(&segments->walk, editor->document));
    TRY(segments_end(segments, change));
    /* What is typed from now on is in that language too. */
    XmlNode *defaults = xml_at(editor->document->styles, "w:docDefaults/w:rPrDefault/w:rPr");
    if (segments->language && !editor->tracking && defaults && segments_are_all_given(segments))
        properties_set_language(ctx, defaults, segments->language);
    return charts_follow_labels(edit, &segments->walk);
}
