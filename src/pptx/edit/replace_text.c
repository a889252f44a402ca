/* replace_text and fill in a deck: its slides, their charts and SmartArt, and their notes. */
#include "base/selection.h"
#include "drawing/chart.h"
#include "pptx/edit/content.h"
#include "text/fill.h"

int pptx_replace_text(Edit *edit, const Json *op, Json *change) {
    Deck *deck = ((DeckEditor *)edit->model)->deck;
    Replacement *replacement;
    Walk walk;
    bool *wanted;
    TRY(selection_parse(&wanted, edit->ctx, json_get(op, "slide"), deck->slides.count, "slide"));
    TRY(replacement_open(&replacement, edit->ctx, op));
    TRY(replacement_walk(&walk, replacement));
    EACH (slide, &deck->slides) {
        XmlNode *root;
        if (!wanted[slide - deck->slides.items])
            continue;
        TRY(part_xml(&root, slide->part));
        TRY(timing_note_characters(edit->model, root));
        TRY(slide_walk(&walk, slide->part));
    }
    timing_follow_characters(edit->model);
    if (json_boolean(op, "masters", false))
        TRY(deck_walk_design(&walk, deck));
    if (!json_get(op, "slide"))
        TRY(walk_properties(&walk, edit->package));
    TRY(charts_follow_replacement(edit, &walk, replacement));
    return replacement_report(replacement, change);
}

static void follow_repeat(void *page, const XmlNode *node, size_t copies) {
    timing_repeat(page, node, copies);
}

static int fill_page(Page *page, Fill *fill, Walk *walk, Walk *recording) {
    NodeList holders = {0};
    EACH_BELOW (shape, page->tree, NULL)
        if (xml_is_any(shape, "p:sp p:graphicFrame") && strstr(drawing_text(page->ctx, shape), fill->opening))
            TRY(LIST_ADD(page->ctx, &holders, shape));
    size_t before = fill->replacement->count;
    fill->will_repeat = follow_repeat;
    fill->payload = page;
    fill->item = 0;
    TRY(fill_repeat_below(fill, page->tree, "a:tr a:p", replacement_in_drawing));
    if (recording)
        TRY(slide_walk(recording, page->part));
    TRY(slide_walk(walk, page->part));
    timing_follow_characters(page->editor);
    EACH (shape, &holders) {
        /* An empty list may have taken a body's only paragraph, and repeated rows have one id. */
        EACH_BELOW (frame, *shape, "a:bodyPr")
            xml_ensure(page->ctx, frame->parent, "a:p", "a:p");
        if (fill->replacement->count == before)
            continue;
        EACH_BELOW (row, *shape, "a:tr")
            xml_remove_children(row, "a:extLst");
        if (xml_find(*shape, "a:tbl"))
            slide_table_settle(page, *shape);
        else
            text_fit(page, *shape, 0);
    }
    return 0;
}

int pptx_fill(Edit *edit, const Json *op, Json *change) {
    Context *ctx = edit->ctx;
    DeckEditor *editor = edit->model;
    const Json *whole;
    LinkRecorder recorder = {0};
    Fill *fill;
    Walk walk, recording;
    bool *wanted;
    TRY(link_begin_fill(&whole, &recorder, edit, op));
    TRY(selection_parse(&wanted, ctx, json_get(op, "slide"), editor->deck->slides.count, "slide"));
    TRY(fill_open(&fill, ctx, whole));
    TRY(replacement_walk(&walk, fill->replacement));
    recorder.fill = fill;
    TRY(link_recording_walk(&recording, &recorder));
    for (size_t index = 0; index < editor->deck->slides.count; index++) {
        Page page;
        if (!wanted[index] || !editor->deck->slides.items[index].part)
            continue;
        TRY(page_open(&page, editor, index));
        TRY(fill_page(&page, fill, &walk, recorder.link ? &recording : NULL));
    }
    if (!json_get(op, "slide")) {
        if (recorder.link)
            TRY(deck_walk_design(&recording, editor->deck));
        TRY(deck_walk_design(&walk, editor->deck));
        TRY(walk_properties(&walk, edit->package));
    }
    TRY(charts_follow_labels(edit, &walk));
    return fill_end(fill, change);
}
