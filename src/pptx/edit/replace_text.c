/* replace_text and fill in a deck: its slides, their charts and SmartArt, and their notes. */
#include "base/selection.h"
#include "drawing/chart.h"
#include "pptx/edit/content.h"
#include "pptx/pptx.h"
#include "text/fill.h"

static int replace_on_slide(DeckEditor *editor, size_t index, Walk *walk, Replacement *replacement) {
    SCRATCH(scratch, editor->ctx);
    Page page;
    OldTexts texts;
    Part *notes;
    size_t before = replacement->count;
    TRY(page_open(&page, editor, index));
    TRY(page_note_texts(&texts, &scratch, &page));
    TRY(timing_note_characters(editor, page.root));
    TRY(part_related(&notes, page.part, "notesSlide"));
    TRY(twins_note_part(editor, notes));
    TRY(part_replace_beyond_runs(page.part, replacement));
    TRY(part_replace_beyond_runs(notes, replacement));
    TRY(slide_walk(walk, page.part));
    if (replacement->count == before && !json_get(replacement->followed, "equations"))
        return 0;
    EACH (text, &texts)
        TRY(slide_table_follow_words(page.ctx, xml_find(text->shape, "a:tbl"), xml_find(text->copy, "a:tbl")));
    page_refit_texts(&page, &texts, NULL);
    return 0;
}

int pptx_replace_text(Edit *edit, const Json *op, Json *change) {
    Deck *deck = ((DeckEditor *)edit->model)->deck;
    Replacement *replacement;
    Walk walk;
    bool *wanted;
    TRY(selection_parse(&wanted, edit->ctx, json_get(op, "slide"), deck->slides.count, "slide"));
    TRY(replacement_open(&replacement, edit->ctx, op));
    TRY(replacement_walk(&walk, replacement));
    for (size_t index = 0; index < deck->slides.count; index++)
        if (wanted[index] && deck->slides.items[index].part)
            TRY(replace_on_slide(edit->model, index, &walk, replacement));
    timing_follow_characters(edit->model);
    if (json_boolean(op, "masters", false)) {
        TRY(pptx_expect_changes(edit));
        TRY(deck_walk_design(&walk, deck));
    }
    if (!json_get(op, "slide")) {
        TRY(deck_walk_names(&walk, edit->package));
        TRY(walk_properties(&walk, edit->package));
    }
    TRY(charts_follow_replacement(edit, &walk, replacement));
    return replacement_report(replacement, change);
}

static int insert_copies(const FillTree *tree, XmlNode *place, XmlNode *holder, Replacement *renamer) {
    TRY(replacement_in_drawing(renamer, holder));
    TRY(fill_expand(tree, holder));
    timing_repeat(tree->self, place, 1 + xml_count(holder, "a:p"));
    xml_unwrap(xml_insert_before(place, holder));
    return 0;
}

static int remove_block(void *page, XmlNode *node) {
    timing_repeat(page, node, 0);
    xml_remove(node);
    return 0;
}

/* A text body or a cell cannot do without a paragraph. */
static int mend_parent(void *self, XmlNode *parent) {
    const Page *page = self;
    if (xml_child(parent, "a:bodyPr"))
        xml_ensure(page->ctx, parent, "a:p");
    return 0;
}

static int expand_page(Page *page, Fill *fill) {
    FillTree tree = {fill, page, "a:p", "a:tr", "a:tbl", drawing_text, insert_copies, remove_block, mend_parent};
    return fill_expand(&tree, page->tree);
}

/* As a page of their own, since the slide's animations name other shapes by the same ids. */
static int expand_notes(const Page *slide, Part *notes, Fill *fill) {
    Page page = {.ctx = slide->ctx, .editor = slide->editor, .index = slide->index, .part = notes};
    TRY(part_xml(&page.root, notes));
    page.tree = xml_at(page.root, "p:cSld/p:spTree");
    return expand_page(&page, fill);
}

static int refuse_empty_tables(const Page *page, const NodeList *shapes) {
    EACH (shape, shapes)
        if (xml_find(*shape, "a:tbl") && !xml_find(*shape, "a:tr"))
            return FAIL(page->ctx, QUIRE_REFUSED, "Give it a header row, or remove it with delete_shape first.",
                        "table %" PRId64 " of slide %zu would have no rows left", shape_id(*shape), page->index + 1);
    return 0;
}

/* A table that has been filled in, and is yet to be fitted to its slide. */
typedef struct FilledTable {
    size_t slide;
    XmlNode *frame;
} FilledTable;

typedef LIST(FilledTable) FilledTables;

static int fill_page(FilledTables *tables, Page *page, Fill *fill, Walk *walk, Walk *recording) {
    NodeList holders = {0};
    Part *notes;
    ShapeExtents extents = {0};
    TRY(part_related(&notes, page->part, "notesSlide"));
    TRY(twins_note_part(page->editor, notes));
    EACH_BELOW (shape, page->tree, NULL)
        if (xml_is_any(shape, "p:sp p:graphicFrame") && strstr(drawing_text(page->ctx, shape), fill->opening))
            TRY(LIST_ADD(page->ctx, &holders, shape));
    EACH (shape, &holders) {
        TRY(LIST_ADD(page->ctx, &extents, (ShapeExtent){*shape, text_extent(page, *shape)}));
        if (xml_find(*shape, "a:tbl"))
            misfit_watch_rows(page, *shape);
    }
    TRY(expand_notes(page, notes, fill));
    size_t before = fill->replacement->count + fill->reshaped;
    TRY(expand_page(page, fill));
    TRY(refuse_empty_tables(page, &holders));
    if (recording)
        TRY(slide_walk(recording, page->part));
    TRY(slide_walk(walk, page->part));
    timing_follow_characters(page->editor);
    EACH (shape, &holders) {
        if (fill->replacement->count + fill->reshaped == before)
            continue;
        /* Repeated rows have one id. */
        EACH_BELOW (row, *shape, "a:tr")
            xml_remove_children(row, "a:extLst");
        const TextExtent *old = &extents.items[shape - holders.items].before;
        if (xml_find(*shape, "a:tbl")) {
            TRY(LIST_ADD(page->ctx, tables, (FilledTable){page->index, *shape}));
            continue;
        }
        if (old->height > old->room_height * 2 / 3 && text_extent(page, *shape).height < old->height * 9 / 10)
            text_grow_back(page, *shape);
        text_keep_clear(page, *shape, 0, true, old);
        text_follow_width(page, *shape, old);
        text_fit(page, *shape, 0);
    }
    return 0;
}

/* Only once all is filled in, so that no value is read as a placeholder; and from the back, since slides are added. */
static int fit_tables(DeckEditor *editor, const FilledTables *tables) {
    if (tables->count)
        TRY(links_pin(editor));
    for (size_t index = tables->count; index--;) {
        const FilledTable *table = &tables->items[index];
        Page page;
        TRY(page_open(&page, editor, table->slide));
        TRY(slide_table_fit(&page, table->frame));
    }
    return 0;
}

int pptx_fill(Edit *edit, const Json *op, Json *change) {
    Context *ctx = edit->ctx;
    DeckEditor *editor = edit->model;
    const Json *whole;
    LinkRecorder recorder = {0};
    FilledTables tables = {0};
    Fill *fill;
    Walk walk, recording;
    bool *wanted;
    TRY(link_begin_fill(&whole, &recorder, edit, op));
    TRY(selection_parse(&wanted, ctx, json_get(op, "slide"), editor->deck->slides.count, "slide"));
    TRY(fill_open(&fill, ctx, whole));
    TRY(replacement_walk(&walk, fill->replacement));
    recorder.fill = fill;
    TRY(link_recording_walk(&recording, &recorder));
    for (size_t index = 0; recorder.link && index < editor->deck->slides.count; index++) {
        Part *slide = wanted[index] ? editor->deck->slides.items[index].part : NULL;
        XmlNode *root, *notes;
        TRY(part_xml(&root, slide));
        TRY(part_related_xml(&notes, slide, "notesSlide"));
        link_note_conditions(&recorder, root, "a:p", drawing_text);
        link_note_conditions(&recorder, notes, "a:p", drawing_text);
    }
    for (size_t index = 0; index < editor->deck->slides.count; index++) {
        Page page;
        if (!wanted[index] || !editor->deck->slides.items[index].part)
            continue;
        TRY(page_open(&page, editor, index));
        recorder.owner = page.root;
        TRY(fill_page(&tables, &page, fill, &walk, recorder.link ? &recording : NULL));
    }
    if (!json_get(op, "slide")) {
        TRY(pptx_expect_changes(edit));
        TRY(part_xml(&recorder.owner, edit->package->main));
        if (recorder.link)
            TRY(deck_walk_beyond_slides(&recording, editor->deck, edit->package));
        TRY(deck_walk_beyond_slides(&walk, editor->deck, edit->package));
    }
    TRY(charts_follow_labels(edit, &walk));
    TRY(fit_tables(editor, &tables));
    return fill_end(fill, change);
}
