/* Copying slides, within a deck or from another. */
#include "base/selection.h"
#include "drawing/color.h"
#include "drawing/link.h"
#include "opc/graft.h"
#include "pptx/edit/transfer.h"
#include "pptx/ground.h"
#include "pptx/macros.h"

typedef struct Copier {
    DeckEditor *editor;
    bool keeps_design, drops_links;
    const Deck *source;
    const char *first_copy; /* Its part's name, which tells this copying from any other. */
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
    out->is_dropped = text_equal(link->kind, "slide");
    for (size_t index = 0; out->is_dropped && !copier->drops_links && index < copier->source->slides.count; index++)
        if (copier->source->slides.items[index].part == link->part)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                        "Copy that slide too, or give drop_links: true to keep the link's text without it.",
                        "a link leads to slide %zu of the other deck, which is not being copied", index + 1);
    return 0;
}

static void copier_open(Copier *copier, Edit *edit, Package *source) {
    copier->editor = edit->model;
    copier->graft =
        (Graft){.from = source, .to = edit->package, .route = route_link, .drop = slide_link_remove, .payload = copier};
}

static int copy_the_rest(Copier *copier) {
    TRY(graft_finish(&copier->graft));
    EACH (original, &copier->graft.originals)
        if (text_equal(part_content_type(*original), DECK_TYPE("slideMaster")))
            TRY(masters_insert(copier->editor, graft_counterpart(&copier->graft, *original)));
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
    copier->first_copy = text_or(copier->first_copy, out->part->name);
    TRY(slide_tables_set_apart(out, copier->first_copy));
    return page_adopt_comments(out, copier->graft.from);
}

static int duplicate(Edit *edit, Part *original, size_t index) {
    Copier copier = {0};
    Page page;
    Part *copy;
    connectors_finish(edit->model);
    TRY(echoes_follow(edit->model));
    TRY(twins_follow(edit->model));
    copier_open(&copier, edit, edit->package);
    TRY(graft_part(&copy, &copier.graft, original));
    TRY(copy_the_rest(&copier));
    return list_copy(&page, &copier, original, index);
}

int pptx_duplicate_slide(Edit *edit, const Json *op, Json *change) {
    Page original;
    TRY(page_of(&original, edit, op));
    TRY(links_resolve(edit->model));
    json_add_count(edit->ctx, change, "slide", original.index + 2);
    TRY(duplicate(edit, original.part, original.index + 1));
    DeckEditor *editor = edit->model;
    XmlNode *theme = map_get(&editor->old_themes, original.part->name);
    return theme ? map_put(edit->ctx, &editor->old_themes, editor->deck->slides.items[original.index + 1].part->name,
                           theme)
                 : 0;
}

int deck_open_other(Deck **out, Edit *edit, const char *path) {
    int file;
    Sniffed kind;
    TRY(edit->host->open_file(&file, edit->host->self, path));
    TRY(sniff_file(&kind, edit->ctx, file, path));
    if (kind.family != FAMILY_DECK || !kind.package)
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT,
                    "Name a pptx file. office_convert makes one from an older format.", "%s is %s", path, kind.format);
    return deck_open(out, kind.package);
}

/* Whether a slide that fills no placeholder, and so only stood on its layout, would get another ground from the layout
 * of that name: a diagram on a bare "Title Slide" is no cover. */
static bool would_change_ground(const Page *page, const Styling *before, const Styling *after, Scaling scaling) {
    bool changes = false;
    EACH_SHAPE (shape, page->tree) {
        uint32_t was, is;
        Box box;
        if (shape_placeholder(shape) && !text_in(shape_placeholder_type(shape), "dt ftr sldNum hdr") &&
            (shape_has_text(shape) || !xml_is(shape, "p:sp")))
            return false;
        if (!shape_is(shape) || shape_placeholder(shape) || !shape_box(&box, shape, before->lineage) ||
            !ground_color(&was, page->ctx, before, NULL, NULL, box))
            continue;
        changes |=
            !ground_color(&is, page->ctx, after, NULL, NULL, box_scaled(box, scaling)) || color_contrast(was, is) > 2;
    }
    return changes;
}

static int naturalise(Page *page, const Copier *copier, Part *original) {
    XmlNode *styles;
    Part *layout;
    Styling own = page->styling;
    bool has_room;
    TRY(part_related_xml(&styles, copier->source->package->main, "tableStyles"));
    EACH_BELOW (used, page->tree, "a:tableStyleId")
        if (xml_child_with(styles, NULL, "styleId", xml_text(used)))
            TRY(slide_table_style_add(page->editor,
                                      xml_copy(page->ctx, xml_child_with(styles, NULL, "styleId", xml_text(used)))));
    TRY(part_related(&layout, page->part, "slideLayout"));
    TRY(slide_styling(&page->styling, copier->source, original));
    const Styling before = page->styling;
    Contrasts contrasts = {0};
    Directions directions;
    TRY(page_note_directions(&directions, page));
    TRY(copier->keeps_design ? page_keep_defaults(page) : page_note_contrasts(&contrasts, page));
    Scaling scaling = scaling_between(deck_box(copier->source), deck_box(page->editor->deck));
    bool needs_plain_page = would_change_ground(page, &before, &own, scaling);
    Asides asides;
    TRY(page_note_asides(&asides, page, scaling.from));
    TRY(page_scale(page, scaling));
    if (copier->keeps_design || !layout) {
        page->styling = own;
        page_keep_asides(page, &asides, scaling);
        return 0;
    }
    TRY(layout_has_room(&has_room, page->editor, layout, page->root));
    if (needs_plain_page)
        TRY(layout_for_role(&layout, page->editor, ROLE_BLANK, true));
    else if (!has_room)
        TRY(layout_like(&layout, page->editor, page->root));
    OldTexts texts;
    TRY(page_note_texts(&texts, page->ctx, page));
    TRY(page_set_layout(page, layout, RELAYOUT_COPY, &scaling));
    page_refit_copied(page, &texts, &before);
    page_keep_asides(page, &asides, scaling);
    page_keep_directions(page, &directions);
    TRY(page_keep_series_seen(page, &before));
    return page_keep_contrasts(page, &contrasts);
}

/* The masters and layouts that have come along. */
static int scale_design(const Copier *copier) {
    Scaling scaling = scaling_between(deck_box(copier->source), deck_box(copier->editor->deck));
    EACH (original, &copier->graft.originals) {
        if (!text_in(part_content_type(*original), DECK_TYPE("slideMaster") " " DECK_TYPE("slideLayout")))
            continue;
        Page page = {.ctx = copier->editor->ctx,
                     .editor = copier->editor,
                     .part = graft_counterpart(&copier->graft, *original),
                     .styling.defaults = xml_child(copier->source->root, "p:defaultTextStyle")};
        TRY(part_xml(&page.root, page.part));
        page.tree = xml_at(page.root, "p:cSld/p:spTree");
        TRY(page_keep_defaults(&page));
        Asides asides;
        TRY(page_note_asides(&asides, &page, scaling.from));
        TRY(page_scale(&page, scaling));
        page_keep_asides(&page, &asides, scaling);
    }
    return 0;
}

int copies_drop_dead_actions(const Graft *graft) {
    Part *macros;
    PartList copies = {0};
    TRY(part_related(&macros, graft->to->main, "vbaProject"));
    if (macros)
        return 0;
    EACH (original, &graft->originals)
        TRY(LIST_ADD(graft->to->ctx, &copies, graft_counterpart(graft, *original)));
    return pages_drop_macro_actions(graft->to->ctx, &copies);
}

/* An action whose own deck has no macros either has nothing to lose. */
static int refuse_losing_macros(const Copier *copier) {
    Context *ctx = copier->editor->ctx;
    Part *theirs, *own;
    TRY(part_related(&theirs, copier->graft.from->main, "vbaProject"));
    TRY(part_related(&own, copier->graft.to->main, "vbaProject"));
    if (!theirs || own || copier->drops_links)
        return 0;
    EACH (original, &copier->graft.originals) {
        const char *macro;
        TRY(page_find_macro(&macro, ctx, *original));
        if (!macro)
            continue;
        size_t index = deck_slide_index(copier->source, *original);
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Give drop_links: true to keep the shape or the text without its action, or copy this deck's "
                    "slides into the deck that has the macros.",
                    "%s of the other deck runs the macro \"%s\", and this deck has no macros",
                    index < copier->source->slides.count ? text_format(ctx, "slide %zu", index + 1) : "the design",
                    text_brief(ctx, macro, 60));
    }
    return 0;
}

/* In the order in which they are named. */
static int choose_slides(PartList *out, Context *ctx, const Deck *source, const Json *value) {
    SCRATCH(scratch, ctx);
    const char *text = cJSON_IsString(value) ? value->valuestring : json_print(ctx, value);
    Slice rest = slice_of(value ? text : "1-"), piece;
    if (cJSON_IsArray(value) && rest.size)
        rest = (Slice){rest.data + 1, rest.size - 2};
    while ((value || source->slides.count) && slice_split(&piece, &rest, ',')) {
        bool *wanted;
        context_reset(&scratch);
        TRY(selection_parse(&wanted, &scratch, json_new_string(&scratch, slice_copy(&scratch, piece)),
                            source->slides.count, "slide"));
        for (size_t index = 0; index < source->slides.count; index++)
            if (wanted[index] && source->slides.items[index].part)
                TRY(LIST_ADD(ctx, out, source->slides.items[index].part));
    }
    return 0;
}

int pptx_copy_slides(Edit *edit, const Json *op, Json *change) {
    TRY(links_pin(edit->model));
    Copier copier = {.editor = edit->model,
                     .keeps_design = json_boolean(op, "keep_design", false),
                     .drops_links = json_boolean(op, "drop_links", false)};
    const char *path = json_string(op, "from", "");
    Deck *source;
    PartList chosen = {0};
    Map listed = {0};
    Part *copy;
    size_t position;
    TRY(slide_position(&position, copier.editor, op));
    TRY(deck_open_other(&source, edit, path));
    TRY(data_links_adopt(edit, source->package, path));
    TRY(choose_slides(&chosen, edit->ctx, source, json_get(op, "slides")));
    copier_open(&copier, edit, source->package);
    copier.source = source;
    EACH (original, &chosen)
        TRY(graft_part(&copy, &copier.graft, *original));
    TRY(copy_the_rest(&copier));
    TRY(refuse_losing_macros(&copier));
    TRY(copies_drop_dead_actions(&copier.graft));
    TRY(scale_design(&copier));
    json_add_count(edit->ctx, change, "slide", position + 1);
    json_add_count(edit->ctx, change, "slides", chosen.count);
    EACH (original, &chosen) {
        Page page;
        if (map_get(&listed, (*original)->name)) {
            TRY(duplicate(edit, graft_counterpart(&copier.graft, *original), position++));
            continue;
        }
        TRY(map_put(edit->ctx, &listed, (*original)->name, *original));
        TRY(list_copy(&page, &copier, *original, position++));
        TRY(naturalise(&page, &copier, *original));
    }
    return 0;
}
