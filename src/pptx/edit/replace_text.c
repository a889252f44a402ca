/* replace_text and fill in a deck: its slides, their charts and SmartArt, and their notes. */
#include "base/selection.h"
#include "drawing/chart.h"
#include "drawing/chart_read.h"
#include "drawing/fill.h"
#include "drawing/runs.h"
#include "pptx/edit/content.h"

/* SmartArt holds its text twice: in its data, and in the shapes that were last drawn from that. The second is replaced
 * inside an mc:Fallback, where matches are not counted again. */
static int replace_in_diagram(Replacement *replacement, Part *slide, const XmlNode *ids) {
    Context *ctx = replacement->ctx;
    Part *data, *drawing;
    XmlNode *root;
    size_t before = replacement->count;
    TRY(diagram_parts(&data, &drawing, slide, ids));
    TRY(part_xml(&root, data));
    TRY(replacement_in_drawing(replacement, root));
    if (replacement->count == before)
        return 0;
    TRY(part_xml(&root, drawing));
    XmlNode *twin = xml_append(xml_new(ctx, "mc:Fallback"), xml_copy(ctx, root));
    TRY(replacement_in_drawing(replacement, twin));
    xml_remove_children(root, NULL);
    while (twin && twin->first)
        xml_append(root, twin->first);
    return 0;
}

static int replace_beside(Edit *edit, Replacement *replacement, Part *slide, const XmlNode *root) {
    XmlNode *notes;
    Part *chart;
    EACH_BELOW (graphic, root, "a:graphicData") {
        const XmlNode *content = xml_child(graphic, NULL);
        if (xml_is(content, "dgm:relIds"))
            TRY(replace_in_diagram(replacement, slide, content));
        TRY(part_target(&chart, slide, xml_is_any(content, "c:chart cx:chart") ? xml_get(content, "r:id") : NULL));
        if (chart)
            TRY(chart_replace_text(edit, chart, replacement));
    }
    TRY(part_related_xml(&notes, slide, "notesSlide"));
    return replacement_in_drawing(replacement, notes);
}

static int replace_in_design(Deck *deck, Replacement *replacement) {
    PartList layouts;
    Map done = {0};
    TRY(deck_layouts(&layouts, deck));
    EACH (layout, &layouts) {
        Part *master;
        XmlNode *root;
        TRY(part_xml(&root, *layout));
        TRY(replacement_in_drawing(replacement, root));
        TRY(part_related(&master, *layout, "slideMaster"));
        if (!master || map_get(&done, master->name))
            continue;
        TRY(map_put(deck->ctx, &done, master->name, master));
        TRY(part_xml(&root, master));
        TRY(replacement_in_drawing(replacement, root));
    }
    return 0;
}

int pptx_replace_text(Edit *edit, const Json *op, Json *change) {
    Deck *deck = ((Editor *)edit->model)->deck;
    Replacement *replacement;
    bool *wanted;
    TRY(selection_parse(&wanted, edit->ctx, json_get(op, "slide"), deck->slides.count, "slide"));
    TRY(replacement_open(&replacement, edit->ctx, op));
    EACH (slide, &deck->slides) {
        XmlNode *root;
        if (!wanted[slide - deck->slides.items])
            continue;
        TRY(part_xml(&root, slide->part));
        TRY(replacement_in_drawing(replacement, root));
        TRY(replace_beside(edit, replacement, slide->part, root));
    }
    if (json_boolean(op, "masters", false))
        TRY(replace_in_design(deck, replacement));
    json_add_count(edit->ctx, change, "replaced", replacement->count);
    return replacement_end(replacement);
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

static int fill_page(Page *page, Fill *fill) {
    NodeList holders = {0};
    EACH_BELOW (shape, page->tree, NULL)
        if (xml_is_any(shape, "p:sp p:graphicFrame") && strstr(drawing_text(page->ctx, shape), "{{"))
            TRY(LIST_ADD(page->ctx, &holders, shape));
    size_t before = fill->replacement->count;
    TRY(fill_repeat_below(fill, page->tree, "a:tr a:p", replacement_in_drawing));
    TRY(replacement_in_drawing(fill->replacement, page->tree));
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
    return replace_beside(page->editor->edit, fill->replacement, page->part, page->root);
}

int pptx_fill(Edit *edit, const Json *op, Json *change) {
    Context *ctx = edit->ctx;
    Editor *editor = edit->model;
    Json *whole = json_copy(ctx, op),
         *values = json_get(whole, "values") ? json_get(whole, "values") : json_add_object(ctx, whole, "values");
    Fill *fill;
    bool *wanted;
    if (!json_get(op, "values") && !json_get(op, "from"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give values: {NAME: text}, or from: {path, sheet, range}.",
                    "no values are given");
    if (json_get(op, "from"))
        TRY(read_values(values, edit, json_get(op, "from")));
    TRY(selection_parse(&wanted, ctx, json_get(op, "slide"), editor->deck->slides.count, "slide"));
    TRY(fill_open(&fill, ctx, whole));
    for (size_t index = 0; index < editor->deck->slides.count; index++) {
        Page page;
        if (!wanted[index] || !editor->deck->slides.items[index].part)
            continue;
        TRY(page_open(&page, editor, index));
        TRY(fill_page(&page, fill));
    }
    if (!json_get(op, "slide"))
        TRY(replace_in_design(editor->deck, fill->replacement));
    return fill_end(fill, change);
}
