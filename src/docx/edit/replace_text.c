/* replace_text in a document: every story, and the text boxes in them. */
#include "docx/edit/edit.h"
#include "drawing/runs.h"

void run_insert_text(Context *ctx, XmlNode *next, const char *text) {
    while (*text) {
        size_t size = strcspn(text, "\n\t");
        XmlNode *node = xml_insert_before(next, xml_new(ctx, size ? "w:t" : *text == '\n' ? "w:br" : "w:tab"));
        if (size)
            xml_set_spaced_text(ctx, node, slice_copy(ctx, (Slice){text, size}));
        text += MAX(size, 1);
    }
}

static void write_piece(Context *ctx, XmlNode *node, const char *text) {
    XmlNode *run = node->parent;
    if (xml_is(node, "w:t") && *text && !strpbrk(text, "\n\t")) {
        xml_set_spaced_text(ctx, node, text);
        return;
    }
    run_insert_text(ctx, node, text);
    xml_remove(node);
    if (xml_count(run, NULL) == xml_count(run, "w:rPr"))
        xml_remove(run);
}

/* The text as it reads with the changes accepted. Of alternatives inside a paragraph, `branch` is taken. */
static int collect(RunText *text, const XmlNode *parent, const char *branch) {
    EACH_CHILD (node, parent) {
        if (xml_is(node, "w:t"))
            TRY(run_text_add(text, node, NULL));
        else if (xml_is_any(node, "w:tab w:cr w:noBreakHyphen") ||
                 (xml_is(node, "w:br") && !text_in(xml_get(node, "w:type"), "page column")))
            TRY(run_text_add(text, node, xml_is(node, "w:tab") ? "\t" : xml_is(node, "w:noBreakHyphen") ? "‑" : "\n"));
        else if (xml_is_any(node, "w:br w:sym w:ptab w:drawing w:pict w:object m:oMath m:oMathPara"))
            run_text_add_barrier(text);
        else if (!xml_is_any(node, "w:rPr w:pPr w:sdtPr w:del w:moveFrom w:rt"))
            TRY(collect(text, xml_is(node, "mc:AlternateContent") ? xml_child(node, branch) : node, branch));
    }
    return 0;
}

static int replace_in_paragraph(Replacement *replacement, XmlNode *paragraph) {
    replacement->is_twin = xml_ancestor(paragraph, "mc:Fallback");
    TRY(collect(&replacement->text, paragraph, "mc:Choice"));
    TRY(replacement_apply(replacement, write_piece));
    replacement->is_twin = true;
    EACH_BELOW (fallback, paragraph, "mc:Fallback") {
        if (xml_ancestor(fallback, "w:p") != paragraph)
            continue;
        TRY(collect(&replacement->text, fallback, "mc:Fallback"));
        TRY(replacement_apply(replacement, write_piece));
    }
    replacement->is_twin = false;
    return 0;
}

int docx_replace_text(Edit *edit, const Json *op, Json *change) {
    Replacement *replacement = NEW(edit->ctx, Replacement);
    NEED(replacement);
    PartList stories;
    TRY(replacement_begin(replacement, edit->ctx, json_string(op, "find", ""), json_string(op, "with", "")));
    TRY(document_stories(&stories, edit->model));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        EACH_BELOW (paragraph, root, "w:p")
            TRY(replace_in_paragraph(replacement, paragraph));
        TRY(replacement_in_drawing(replacement, root));
    }
    json_add_count(edit->ctx, change, "replaced", replacement->count);
    return replacement_end(replacement);
}
