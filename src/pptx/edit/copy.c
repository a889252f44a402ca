/* Copying slides, within a deck or from another. */
#include "base/selection.h"
#include "drawing/link.h"
#include "opc/graft.h"
#include "pptx/edit/content.h"

typedef struct Copier {
    DeckEditor *editor;
    bool keeps_design;
    Graft graft;
} Copier;

static int route_link(Route *out, Graft *graft, const Relationship *link) {
    const Copier *copier = graft->payload;
    Context *ctx = copier->editor->ctx;
    XmlNode *layout;
    if (graft->from == graft->to && text_in(link->kind, "slide slideLayout notesMaster")) {
        out->target = link->part;
        return 0;
    }
    if (text_equal(link->kind, "notesMaster"))
        return notes_master(&out->target, copier->editor);
    if (text_equal(link->kind, "slideLayout") && !copier->keeps_design) {
        TRY(part_xml(&layout, link->part));
        return layout_like(&out->target, copier->editor, layout);
    }
    if (text_equal(link->kind, "comments"))
        context_warn(ctx, "comments_not_copied", "A copy of a slide has none of its comments. add_comment adds one.");
    if (text_equal(link->kind, "slide"))
        context_warn(ctx, "link_dropped", "A link to a slide that was not copied is gone. Its text stays.");
    out->is_dropped = text_in(link->kind, "slide comments");
    return 0;
}

static void copier_open(Copier *copier, Edit *edit, Package *source) {
    copier->editor = edit->model;
    copier->graft =
        (Graft){.from = source, .to = edit->package, .route = route_link, .drop = slide_link_remove, .payload = copier};
}

/* Masters and layouts share one range of ids. */
static int list_master(DeckEditor *editor, Part *master) {
    Context *ctx = editor->ctx;
    XmlNode *list = xml_ensure(ctx, editor->deck->root, "p:sldMasterIdLst", presentation_order), *root;
    Relationship *link;
    int64_t id = xml_greatest(list, "p:sldMasterId", "id", INT32_MAX);
    EACH_CHILD (entry, list) {
        Part *other;
        TRY(part_target(&other, editor->deck->package->main, xml_get(entry, "r:id")));
        TRY(part_xml(&root, other));
        id = xml_greatest(xml_child(root, "p:sldLayoutIdLst"), "p:sldLayoutId", "id", id);
    }
    id = MIN(id, UINT32_MAX);
    TRY(part_link(&link, editor->deck->package->main, "slideMaster", master));
    xml_build(ctx, list, "<p:sldMasterId id='%ld' r:id=\"%s\"/>", ++id, link->id);
    TRY(part_xml(&root, master));
    EACH_NAMED (entry, xml_child(root, "p:sldLayoutIdLst"), "p:sldLayoutId")
        xml_set_integer(ctx, entry, "id", ++id);
    return 0;
}

static int copy_the_rest(Copier *copier) {
    TRY(graft_finish(&copier->graft));
    EACH (original, &copier->graft.originals)
        if (text_equal(part_content_type(*original), DECK_TYPE("slideMaster")))
            TRY(list_master(copier->editor, graft_counterpart(&copier->graft, *original)));
    return 0;
}

static int list_copy(Page *out, Copier *copier, const Part *original, size_t index) {
    TRY(slides_insert(copier->editor, graft_counterpart(&copier->graft, original), index));
    TRY(page_open(out, copier->editor, index));
    XmlNode *extensions[] = {xml_at(out->root, "p:cSld/p:extLst"), xml_child(out->root, "p:extLst")};
    for (size_t at = 0; at < COUNT(extensions); at++)
        EACH_CHILD (extension, extensions[at])
            if (!xml_child(extension, NULL) || xml_child(extension, "p14:creationId"))
                xml_remove(extension);
    return 0;
}

int pptx_duplicate_slide(Edit *edit, const Json *op, Json *change) {
    Copier copier = {0};
    Page original, page;
    Part *copy;
    copier_open(&copier, edit, edit->package);
    TRY(page_of(&original, edit, op));
    TRY(links_resolve(copier.editor));
    TRY(graft_part(&copy, &copier.graft, original.part));
    TRY(copy_the_rest(&copier));
    json_add_count(edit->ctx, change, "slide", original.index + 2);
    return list_copy(&page, &copier, original.part, original.index + 1);
}

static int open_source(Deck **out, Edit *edit, const char *path) {
    int file;
    Sniffed kind;
    TRY(edit->host->open_file(&file, edit->host->self, path));
    TRY(sniff_file(&kind, edit->ctx, file, path));
    if (kind.family != FAMILY_DECK || !kind.package)
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT,
                    "Name a pptx file. office_convert makes one from an older format.", "%s is %s", path, kind.format);
    TRY(data_links_adopt(edit, kind.package, path));
    return deck_open(out, kind.package);
}

/* What lies at a fixed place keeps its place on a slide of another size, and its proportions. */
static void rescale(Page *page, Box from, Box to) {
    double scale = MIN((double)to.width / (double)from.width, (double)to.height / (double)from.height);
    EACH_CHILD (shape, from.width != to.width || from.height != to.height ? page->tree : NULL) {
        Box box = page_box_of(page, shape);
        if (!shape_is(shape) || !shape_transform(shape))
            continue;
        box = (Box){to.width / 2 + (int64_t)(((double)box.x - (double)from.width / 2) * scale),
                    to.height / 2 + (int64_t)(((double)box.y - (double)from.height / 2) * scale),
                    (int64_t)((double)box.width * scale), (int64_t)((double)box.height * scale)};
        if (xml_is(shape, "p:graphicFrame"))
            page_move_shape(page, shape, box);
        else
            shape_set_box(page->ctx, shape, box);
    }
}

static int naturalise(Page *page, const Copier *copier, Deck *source, Part *original) {
    XmlNode *styles;
    Part *layout;
    TRY(part_related_xml(&styles, source->package->main, "tableStyles"));
    EACH_BELOW (used, page->tree, "a:tableStyleId")
        if (xml_child_with(styles, NULL, "styleId", xml_text(used)))
            TRY(slide_table_style_add(page->editor,
                                      xml_copy(page->ctx, xml_child_with(styles, NULL, "styleId", xml_text(used)))));
    TRY(part_related(&layout, page->part, "slideLayout"));
    if (copier->keeps_design || !layout)
        return 0;
    TRY(slide_lineage(&page->styling.lineage, original));
    rescale(page, deck_box(source), deck_box(page->editor->deck));
    return page_set_layout(page, layout, false);
}

int pptx_copy_slides(Edit *edit, const Json *op, Json *change) {
    Copier copier = {.editor = edit->model, .keeps_design = json_boolean(op, "keep_design", false)};
    Deck *source;
    PartList chosen = {0};
    Part *copy;
    Page page;
    bool *wanted;
    size_t position;
    TRY(slide_position(&position, copier.editor, op));
    TRY(open_source(&source, edit, json_string(op, "from", "")));
    TRY(selection_parse(&wanted, edit->ctx, json_get(op, "slides"), source->slides.count, "slide"));
    copier_open(&copier, edit, source->package);
    EACH (slide, &source->slides) {
        if (!wanted[slide - source->slides.items] || !slide->part || graft_counterpart(&copier.graft, slide->part))
            continue;
        TRY(graft_part(&copy, &copier.graft, slide->part));
        TRY(LIST_ADD(edit->ctx, &chosen, slide->part));
    }
    TRY(copy_the_rest(&copier));
    json_add_count(edit->ctx, change, "slide", position + 1);
    json_add_count(edit->ctx, change, "slides", chosen.count);
    EACH (original, &chosen) {
        TRY(list_copy(&page, &copier, *original, position++));
        TRY(naturalise(&page, &copier, source, *original));
    }
    Box theirs = deck_box(source), ours = deck_box(copier.editor->deck);
    if (copier.keeps_design && (theirs.width != ours.width || theirs.height != ours.height))
        context_warn(edit->ctx, "slide_size_differs",
                     "The copied slides were designed for another slide size, and keep their positions.");
    return 0;
}
