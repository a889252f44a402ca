/* A deck as items: slides, which hold shapes and notes; a table holds rows. */
#include "drawing/picture.h"
#include "pptx/deck.h"
#include "review/items.h"
#include "text/walk.h"

typedef struct Page {
    Context *ctx;
    Part *part;
    Lineage lineage;
    Item *slide;
} Page;

static int add_rows(Item *item, Context *ctx, const XmlNode *table) {
    EACH_NAMED (node, table, "a:tr") {
        BUFFER(text, ctx);
        EACH_NAMED (cell, node, "a:tc")
            buffer_format(&text, "%s%s", xml_previous(cell, "a:tc") ? " | " : "", drawing_literal_text(ctx, cell));
        TRY(LIST_ADD(ctx, &item->children,
                     (Item){.where = text_format(ctx, "%s row %zu", item->where, item->children.count + 1),
                            .text = buffer_keep(&text, ctx)}));
    }
    item_gather_text(item, ctx, "\n");
    return 0;
}

static int add_shape(const Page *page, const XmlNode *shape) {
    Context *ctx = page->ctx;
    const XmlNode *identity = shape_identity(shape), *table = xml_find(shape, "a:tbl");
    Item item = {.where = text_format(ctx, "%s [%s]", page->slide->where, text_or(xml_get(identity, "id"), "")),
                 .text = drawing_literal_text(ctx, shape),
                 .identity = xml_get(identity, "id")};
    Box box;
    if (table)
        TRY(add_rows(&item, ctx, table));
    if (shape_box(&box, shape, page->lineage))
        TRY(item_add_trait(&item, ctx, "position",
                           text_format(ctx, "at %" PRId64 ",%" PRId64 ", %" PRId64 " by %" PRId64 " pt",
                                       box.x / EMU_PER_POINT, box.y / EMU_PER_POINT, box.width / EMU_PER_POINT,
                                       box.height / EMU_PER_POINT),
                           0));
    Trait look = runs_trait(ctx, shape);
    EACH_CHILD (property, xml_child(shape, "p:spPr"))
        look.detail +=
            xml_is(property, "a:xfrm") ? (uint64_t)xml_integer(property, "rot", 0) : xml_fingerprint(property);
    const char *fill = xml_get(xml_child(xml_at(shape, "p:spPr/a:solidFill"), NULL), "val");
    look.value = fill ? text_format(ctx, "%s; fill %s", look.value, fill) : look.value;
    TRY(LIST_ADD(ctx, &item.traits, look));
    TRY(item_add_trait(&item, ctx, "alt_text", xml_get(identity, "descr"), 0));
    TRY(item_add_graphics(&item, ctx, page->part, shape));
    item.text = *item.text ? item.text : text_format(ctx, "(%s)", text_or(xml_get(identity, "name"), "shape"));
    return LIST_ADD(ctx, &page->slide->children, item);
}

static int add_slide(Items *out, Context *ctx, const Slide *slide) {
    Item item = {.where = text_format(ctx, "slide %zu", out->count + 1)};
    Page page = {.ctx = ctx, .part = slide->part, .slide = &item};
    XmlNode *root, *notes;
    TRY(part_xml(&root, slide->part));
    TRY(slide_lineage(&page.lineage, slide->part));
    EACH_BELOW (node, xml_at(root, "p:cSld/p:spTree"), NULL)
        if (xml_is_any(node, "p:sp p:pic p:graphicFrame p:cxnSp") && !xml_ancestor(node, "mc:Fallback") &&
            !text_in(shape_placeholder_type(node), "sldNum dt"))
            TRY(add_shape(&page, node));
    TRY(part_related_xml(&notes, slide->part, "notesSlide"));
    EACH_BELOW (shape, notes, "p:sp")
        if (text_equal(shape_placeholder_type(shape), "body") && *drawing_literal_text(ctx, shape))
            TRY(LIST_ADD(ctx, &item.children,
                         (Item){.where = text_format(ctx, "%s notes", item.where),
                                .text = drawing_literal_text(ctx, shape),
                                .identity = "notes"}));
    item_gather_text(&item, ctx, "\n");
    TRY(item_add_trait(&item, ctx, "layout", xml_get(xml_child(page.lineage.layout, "p:cSld"), "name"), 0));
    TRY(item_add_trait(&item, ctx, "visibility", xml_boolean(root, "show", true) ? "shown" : "hidden", 0));
    TRY(item_add_trait(&item, ctx, "format", "background and transition",
                       xml_fingerprint(xml_at(root, "p:cSld/p:bg")) + xml_fingerprint(xml_find(root, "p:transition"))));
    return LIST_ADD(ctx, out, item);
}

/* All else is compared with its slide. */
static bool is_beside_shapes(const Spot *spot) {
    return spot->kind == SPOT_ADDRESS ||
           (spot->kind == SPOT_PROSE && !xml_ancestor(spot->anchor, "p:sld") && !xml_ancestor(spot->anchor, "p:notes"));
}

static int other_items(Items *out, Deck *deck) {
    Walk walk;
    TRY(other_text_walk(&walk, deck->ctx, out, is_beside_shapes));
    EACH (slide, &deck->slides)
        TRY(slide_walk(&walk, slide->part));
    TRY(deck_walk_design(&walk, deck));
    return walk_properties(&walk, deck->package);
}

static int deck_items(Items *out, Items *others, uint64_t *theme, Package *package) {
    Deck *deck;
    XmlNode *root;
    TRY(deck_open(&deck, package));
    EACH (slide, &deck->slides)
        TRY(add_slide(out, package->ctx, slide));
    TRY(part_related_xml(&root, package->main, "theme"));
    *theme = xml_fingerprint(root);
    return other_items(others, deck);
}

int diff_decks(Diff *diff, Package *before, Package *after) {
    Items old = {0}, new = {0}, old_others = {0}, new_others = {0};
    uint64_t old_theme, new_theme;
    TRY(deck_items(&old, &old_others, &old_theme, before));
    TRY(deck_items(&new, &new_others, &new_theme, after));
    if (old_theme != new_theme)
        diff_report(diff, "format", "theme", NULL, "its colours or fonts changed");
    TRY(items_diff(diff, &old, &new));
    return items_diff(diff, &old_others, &new_others);
}
