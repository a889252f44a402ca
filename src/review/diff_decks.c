/* A deck as items: slides, which hold shapes and notes; a table holds rows. */
#include "drawing/picture.h"
#include "pptx/deck.h"
#include "review/settings.h"
#include "text/walk.h"

typedef struct Page {
    Context *ctx;
    const Deck *deck;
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

/* Of paragraphs, cells and the text's frame. How far the text is shrunk follows from the text. */
static Trait arrangement_trait(const XmlNode *shape) {
    Trait trait = {.kind = "format", .value = "paragraphs and cells", .needs_same_text = true};
    uint64_t place = 0;
    EACH_BELOW (node, shape, NULL) {
        place += xml_is_any(node, "a:p a:tc");
        if (xml_is_any(node, "a:pPr a:tcPr a:tblPr a:gridCol a:srcRect"))
            trait.detail += (place + 1) * xml_fingerprint(node);
        for (const XmlAttribute *item = xml_is_any(node, "a:bodyPr a:tc") ? node->attributes : NULL; item;
             item = item->next)
            trait.detail += hash_bytes(slice_of(item->value), hash_bytes(slice_of(item->name), place));
    }
    return trait;
}

/* Links within the deck. A slide is known by its id, since its number changes with the slides before it. */
static int add_jumps(Item *item, const Page *page, const XmlNode *shape) {
    Context *ctx = page->ctx;
    BUFFER(targets, ctx);
    Trait trait = {.kind = "link"};
    const char *previous = NULL;
    EACH_BELOW (click, shape, "a:hlinkClick") {
        const char *action = xml_get(click, "action"), *identity = action, *shown = action;
        Part *target;
        if (!text_starts(text_or(action, ""), "ppaction://hlinksldjump") &&
            !text_starts(text_or(action, ""), "ppaction://hlinkshowjump"))
            continue;
        TRY(part_target(&target, page->part, xml_get(click, "r:id")));
        EACH (slide, &page->deck->slides)
            if (target && slide->part == target) {
                identity = text_or(xml_get(slide->entry, "id"), "");
                shown = text_format(ctx, "#%td", slide - page->deck->slides.items + 1);
            }
        /* One link may span several runs. */
        if (text_equal(identity, previous))
            continue;
        previous = identity;
        trait.detail = hash_bytes(slice_of(identity), trait.detail);
        buffer_format(&targets, "%s%s", targets.size ? ", " : "", shown);
    }
    trait.value = buffer_keep(&targets, ctx);
    return previous ? LIST_ADD(ctx, &item->traits, trait) : 0;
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
        look.detail += xml_is(property, "a:xfrm")
                           ? (uint64_t)xml_integer(property, "rot", 0) * 4 + xml_boolean(property, "flipH", false) +
                                 2 * (uint64_t)xml_boolean(property, "flipV", false)
                           : xml_fingerprint(property);
    const char *fill = xml_get(xml_child(xml_at(shape, "p:spPr/a:solidFill"), NULL), "val");
    look.value = fill ? text_format(ctx, "%s; fill %s", look.value, fill) : look.value;
    TRY(LIST_ADD(ctx, &item.traits, look));
    TRY(LIST_ADD(ctx, &item.traits, arrangement_trait(shape)));
    TRY(item_add_trait(&item, ctx, "alt_text", xml_get(identity, "descr"), 0));
    TRY(add_jumps(&item, page, shape));
    TRY(item_add_graphics(&item, ctx, page->part, shape));
    item.text = *item.text ? item.text : text_format(ctx, "(%s)", text_or(xml_get(identity, "name"), "shape"));
    return LIST_ADD(ctx, &page->slide->children, item);
}

/* Their text follows from the slide's place and from the day. */
static const char *automatic_fields(Context *ctx, const XmlNode *root) {
    bool has_number = false, has_date = false;
    EACH_BELOW (shape, root, "p:sp") {
        has_number |= text_equal(shape_placeholder_type(shape), "sldNum");
        has_date |= text_equal(shape_placeholder_type(shape), "dt");
    }
    return text_format(ctx, "%s number, %s date", has_number ? "a" : "no", has_date ? "a" : "no");
}

static int add_animations(Item *item, Context *ctx, const XmlNode *root) {
    BUFFER(text, ctx);
    EACH_BELOW (node, xml_child(root, "p:timing"), "p:cTn")
        if (xml_get(node, "presetClass"))
            buffer_format(&text, "%s[%s] %s %s %s", text.size ? ", " : "",
                          text_or(xml_get(xml_find(node, "p:spTgt"), "spid"), ""), xml_get(node, "presetClass"),
                          text_or(xml_get(node, "presetID"), ""), text_or(xml_get(node, "nodeType"), ""));
    return text.size ? item_add_trait(item, ctx, "animation", buffer_keep(&text, ctx), 0) : 0;
}

static int add_slide(Items *out, const Deck *deck, const Slide *slide) {
    Context *ctx = deck->ctx;
    Item item = {.where = text_format(ctx, "slide %zu", out->count + 1)};
    Page page = {.ctx = ctx, .deck = deck, .part = slide->part, .slide = &item};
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
    TRY(item_add_trait(&item, ctx, "footer", automatic_fields(ctx, root), 0));
    TRY(add_animations(&item, ctx, root));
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

static int list_settings(Items *out, const Deck *deck) {
    Context *ctx = deck->ctx;
    Settings settings = {.ctx = ctx, .out = out};
    const XmlNode *size = xml_child(deck->root, "p:sldSz");
    BUFFER(sections, ctx);
    TRY(setting_add_text(&settings, "slide size", NULL,
                         text_format(ctx, "%" PRId64 " by %" PRId64 " pt", xml_integer(size, "cx", 0) / EMU_PER_POINT,
                                     xml_integer(size, "cy", 0) / EMU_PER_POINT)));
    EACH_CHILD (section, xml_find(xml_child(deck->root, "p:extLst"), "p14:sectionLst"))
        buffer_format(&sections, "%s%s", sections.size ? ", " : "", text_or(xml_get(section, "name"), ""));
    TRY(setting_add_text(&settings, "sections", NULL, buffer_keep(&sections, ctx)));
    return settings_add_properties(&settings, deck->package);
}

typedef struct DeckItems {
    Items slides, others, settings;
    uint64_t theme, master;
} DeckItems;

static int deck_items(DeckItems *out, Package *package) {
    Deck *deck;
    XmlNode *root;
    TRY(deck_open(&deck, package));
    EACH (slide, &deck->slides)
        TRY(add_slide(&out->slides, deck, slide));
    TRY(part_related_xml(&root, package->main, "theme"));
    out->theme = xml_fingerprint(root);
    TRY(part_related_xml(&root, package->main, "slideMaster"));
    out->master = xml_fingerprint(xml_child(root, "p:cSld")) + xml_fingerprint(xml_child(root, "p:txStyles"));
    TRY(list_settings(&out->settings, deck));
    return other_items(&out->others, deck);
}

int diff_decks(Diff *diff, Package *before, Package *after) {
    DeckItems old = {0}, now = {0};
    TRY(deck_items(&old, before));
    TRY(deck_items(&now, after));
    if (old.theme != now.theme)
        diff_report(diff, "format", "theme", NULL, "its colours or fonts changed");
    if (old.master != now.master)
        diff_report(diff, "format", "master", NULL, "its shapes or text styles changed");
    TRY(items_diff(diff, &old.slides, &now.slides));
    TRY(items_diff(diff, &old.others, &now.others));
    return settings_diff(diff, &old.settings, &now.settings);
}
