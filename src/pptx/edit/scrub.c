/* Removing what should not leave with a deck. */
#include "format/scrub.h"
#include "drawing/link.h"
#include "pptx/edit/content.h"
#include "text/authors.h"

static int remove_hidden_shapes(Page *page, Json *change) {
    NodeList hidden = {0};
    Lineage lineage;
    TRY(slide_lineage(&lineage, page->part));
    EACH_BELOW (shape, page->tree, NULL)
        if (shape_is_unseen(shape, lineage, page->editor->deck))
            TRY(LIST_ADD(page->ctx, &hidden, shape));
    EACH (shape, &hidden) {
        if (!xml_ancestor(*shape, "p:spTree"))
            continue;
        TRY(page_remove_shape(page, *shape));
        scrub_report(page->ctx, change, "hidden_shapes", 1);
    }
    return 0;
}

static int scrub_page(Page *page, const Json *op, Json *change) {
    XmlNode *comments;
    if (scrub_wants(op, "hidden") && !xml_boolean(page->root, "show", true)) {
        scrub_report(page->ctx, change, "hidden_slides", 1);
        return slides_delete(page->editor, page->index);
    }
    if (scrub_wants(op, "hidden"))
        TRY(remove_hidden_shapes(page, change));
    if (scrub_wants(op, "notes"))
        TRY(scrub_related(change, page->part, "notesSlide", "notes"));
    if (!scrub_wants(op, "comments"))
        return 0;
    TRY(part_related_xml(&comments, page->part, "comments"));
    scrub_report(page->ctx, change, "comments", xml_count(comments, NULL));
    return page_delete_comments(page, NULL);
}

int pptx_scrub(Edit *edit, const Json *op, Json *change) {
    TRY(links_pin(edit->model));
    DeckEditor *editor = edit->model;
    for (size_t index = editor->deck->slides.count; index--;) {
        Page page;
        TRY(page_open(&page, editor, index));
        TRY(scrub_page(&page, op, change));
    }
    if (scrub_wants(op, "hidden"))
        scrub_report(edit->ctx, change, "empty_sections", deck_sections_prune(editor->deck));
    if (scrub_wants(op, "comments"))
        TRY(scrub_related(change, edit->package->main, "commentAuthors authors", NULL));
    if (scrub_wants(op, "tracked_changes"))
        TRY(scrub_related(change, edit->package->main, "changesInfo revisionInfo", "change_records"));
    if (!scrub_wants(op, "metadata"))
        return 0;
    Walk walk;
    TRY(data_links_remove(edit, change));
    TRY(scrub_metadata(edit, change));
    TRY(authors_walk(&walk, edit->ctx, op, change));
    EACH (slide, &editor->deck->slides)
        TRY(slide_walk(&walk, slide->part));
    return walk_related(&walk, edit->package->main, "commentAuthors authors");
}
