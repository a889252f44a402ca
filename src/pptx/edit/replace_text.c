/* replace_text and fill in a deck: its slides, their charts and SmartArt, and their notes. */
#include "base/selection.h"
#include "drawing/chart.h"
#include "pptx/edit/content.h"
#include "text/fill.h"

int pptx_replace_text(Edit *edit, const Json *op, Json *change) {
    Deck *deck = ((Editor *)edit->model)->deck;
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

/* Adds what a range shows to `values`: a name and its value in each row, or with `as` a list under a header row. */
static int read_values(Json *values, Edit *edit, const Json *from) {
    Context *ctx = edit->ctx;
    Json *rows;
    TRY(edit->host->read_table(&rows, edit->host->self, from));
    Json *list = json_get(from, "as") ? json_set(values, json_string(from, "as", ""), json_new_array(ctx)) : NULL;
    if (!list && json_count(json_first(rows)) != 2)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "For a table under a header row, name its list with \"as\".",
                    "the range must have two columns: names, and their values");
    EACH_JSON (row, rows) {
        const Json *heading = json_first(json_first(rows));
        const char *name = json_string(json_first(row), "text", "");
        if (!list && *name && !json_get(values, name) && json_first(row))
            json_add_string(ctx, values, name, json_string(json_first(row)->next, "text", ""));
        Json *item = list && row != json_first(rows) ? json_add_object(ctx, list, NULL) : NULL;
        for (const Json *cell = json_first(row); item && cell && heading; cell = cell->next, heading = heading->next)
            json_add_string(ctx, item, json_string(heading, "text", ""), json_string(cell, "text", ""));
    }
    return 0;
}

static void follow_repeat(void *page, const XmlNode *node, size_t copies) {
    timing_repeat(page, node, copies);
}

static int fill_page(Page *page, Fill *fill, Walk *walk) {
    NodeList holders = {0};
    EACH_BELOW (shape, page->tree, NULL)
        if (xml_is_any(shape, "p:sp p:graphicFrame") && strstr(drawing_text(page->ctx, shape), fill->opening))
            TRY(LIST_ADD(page->ctx, &holders, shape));
    size_t before = fill->replacement->count;
    fill->will_repeat = follow_repeat;
    fill->payload = page;
    TRY(fill_repeat_below(fill, page->tree, "a:tr a:p", replacement_in_drawing));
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
    Editor *editor = edit->model;
    Json *whole = json_copy(ctx, op),
         *values = json_get(whole, "values") ? json_get(whole, "values") : json_add_object(ctx, whole, "values");
    Fill *fill;
    Walk walk;
    bool *wanted;
    if (!json_get(op, "values") && !json_get(op, "from"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give values: {NAME: text}, or from: {path, sheet, range}.",
                    "no values are given");
    if (json_get(op, "from"))
        TRY(read_values(values, edit, json_get(op, "from")));
    TRY(selection_parse(&wanted, ctx, json_get(op, "slide"), editor->deck->slides.count, "slide"));
    TRY(fill_open(&fill, ctx, whole));
    TRY(replacement_walk(&walk, fill->replacement));
    for (size_t index = 0; index < editor->deck->slides.count; index++) {
        Page page;
        if (!wanted[index] || !editor->deck->slides.items[index].part)
            continue;
        TRY(page_open(&page, editor, index));
        TRY(fill_page(&page, fill, &walk));
    }
    if (!json_get(op, "slide")) {
        TRY(deck_walk_design(&walk, editor->deck));
        TRY(walk_properties(&walk, edit->package));
    }
    TRY(charts_follow_labels(edit, &walk));
    return fill_end(fill, change);
}
