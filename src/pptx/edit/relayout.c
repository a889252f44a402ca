/* Moving a slide to another layout, or back to its own. */
#include "pptx/edit/transfer.h"
#include "pptx/ground.h"
#include "pptx/habits.h"
#include "text/symbols.h"

#include <math.h>

/* Text that was not written for a layout may be shrunk further than new text, since it cannot be continued. */
enum { SMALLEST_TYPE = 12 };

typedef struct Tenant {
    XmlNode *shape;
    Box box; /* Under the old layout. */
    Slot *slot;
    Pose pose;
    GluedEnds ends;
    bool stays;  /* It keeps its box, whichever slot it gets. */
    double size; /* Of its type under the old layout. */
    ListItems items;
} Tenant;

static const char *acceptable_types(const XmlNode *shape) {
    if (shape_is_title(shape))
        return "title ctrTitle";
    if (xml_is(shape, "p:sp"))
        return "body obj subTitle";
    return xml_is(shape, "p:pic")       ? "pic obj"
           : xml_find(shape, "a:tbl")   ? "tbl obj"
           : xml_find(shape, "c:chart") ? "chart obj"
                                        : "obj";
}

static double distance(Box a, Box b) {
    return hypot((double)(a.x - b.x), (double)(a.y - b.y)) +
           hypot((double)(a.width - b.width), (double)(a.height - b.height));
}

static int compare_tenants(const void *first, const void *second) {
    const Tenant *a = first, *b = second;
    double difference = (double)b->box.width * (double)b->box.height - (double)a->box.width * (double)a->box.height;
    return difference != 0 ? (difference > 0 ? 1 : -1) : (a->box.x > b->box.x) - (a->box.x < b->box.x);
}

static Slot *nearest_slot(SlotList *slots, const Tenant *tenant) {
    Slot *best = NULL;
    EACH (slot, slots)
        if ((!slot->is_used || tenant->stays) && text_in(slot->type, acceptable_types(tenant->shape)) &&
            (!best || distance(slot->box, tenant->box) < distance(best->box, tenant->box)))
            best = slot;
    if (best)
        best->is_used = true;
    return best;
}

/* A footer follows the new layout's. Only a slide that is made a cover with no place for it does without. */
static void move_footer(Page *page, XmlNode *shape, Relayout how) {
    EACH_CHILD (model, xml_at(page->styling.lineage.layout, "p:cSld/p:spTree")) {
        if (text_equal(shape_placeholder_type(model), shape_placeholder_type(shape))) {
            shape_bind(page->ctx, shape, model);
            xml_remove(shape_transform(shape));
            page_fit_footer(page, shape);
            return;
        }
    }
    if (xml_find(shape, "a:t") && (how != RELAYOUT_AFRESH || !layout_is_cover(page->styling.lineage.layout))) {
        page_improvise_footer(page, shape);
        return;
    }
    timing_forget(page, shape_id(shape));
    xml_remove(shape_outer(shape));
}

static bool is_footer(const XmlNode *shape) {
    return text_in(shape_placeholder_type(shape), "dt ftr sldNum hdr");
}

static bool is_vacant(const XmlNode *shape) {
    return xml_is(shape, "p:sp") && !shape_has_text(shape) && !xml_find(shape, "a:blip");
}

static void move_into_slot(Page *page, const Tenant *tenant) {
    XmlNode *shape = tenant->shape;
    Box box = tenant->slot->box;
    if (xml_is(shape, "p:sp")) {
        xml_remove(shape_transform(shape));
        if (shape_is_orphan(shape))
            shape_set_box(page->ctx, shape, box);
        return;
    }
    if (xml_find(shape, "a:tbl"))
        box.height = MIN(box.height, tenant->box.height);
    else if (!xml_find(shape, "c:chart") && tenant->box.width > 0 && tenant->box.height > 0)
        box = box_fitted(box, (double)tenant->box.width / (double)tenant->box.height);
    page_move_shape(page, shape, box);
}

/* LibreOffice, and so a PDF, gives a placeholder that its layout lacks the first text colour, and not the master's. */
static void spell_out_ink(Page *page, XmlNode *shape) {
    Context *ctx = page->ctx;
    EACH_NAMED (paragraph, text_body(shape), "a:p") {
        ParagraphStyle style = text_style_of(&page->styling, shape, paragraph);
        const XmlNode *look = NULL;
        for (size_t index = 0; index < COUNT(style.sources) && !ground_has_fill(look); index++)
            look = xml_child(style.sources[index], "a:defRPr");
        const XmlNode *fill = xml_child(look, "a:solidFill");
        if (!fill || text_equal(xml_get(xml_child(fill, "a:schemeClr"), "val"), "tx1"))
            continue;
        XmlNode *level = xml_ensure(ctx, xml_ensure(ctx, text_body(shape), "a:lstStyle"),
                                    text_format(ctx, "a:lvl%dpPr", text_level(paragraph) + 1));
        XmlNode *own = xml_ensure(ctx, level, "a:defRPr");
        if (!ground_has_fill(own))
            xml_place(own, xml_copy(ctx, fill));
    }
}

static int settle(Page *page, const Tenant *tenant, Relayout how) {
    XmlNode *shape = tenant->shape;
    if (!tenant->slot && is_vacant(shape))
        return page_remove_shape(page, shape);
    if (tenant->slot) {
        shape_bind(page->ctx, shape, tenant->slot->model);
    } else {
        /* An index that no layout has: the shape then takes its type from the master, as in PowerPoint. */
        xml_set(page->ctx, shape_is_title(shape) ? NULL : shape_placeholder(shape), "idx", "4294967295");
        spell_out_ink(page, shape);
    }
    bullets_keep(page, &tenant->items);
    if (tenant->slot && !tenant->stays)
        move_into_slot(page, tenant);
    else
        shape_set_pose(page->ctx, shape, tenant->pose);
    Box box = page_box_of(page, shape);
    if (memcmp(&box, &tenant->box, sizeof box) != 0)
        page_reroute_connectors(page, &tenant->ends);
    if (xml_is(shape, "p:sp") && (how != RELAYOUT_DECK || !shape_is_title(shape)))
        text_fit(page, shape, fmin(tenant->size, SMALLEST_TYPE));
    return 0;
}

static bool has_own_place(const Page *page, const XmlNode *shape) {
    const XmlNode *ancestry[3];
    shape_ancestry(ancestry, shape, page->styling.lineage);
    Box own = page_box_of(page, shape), given = page_box_of(page, ancestry[1] ? ancestry[1] : ancestry[2]);
    return xml_is(shape, "p:sp") ? shape_transform(shape) != NULL
                                 : own.x != given.x || own.y != given.y || own.width != given.width;
}

/* A box that the old layout gave was for the old slide's size. */
static void scale_tenant(Tenant *tenant, Scaling scaling) {
    tenant->box = box_scaled(tenant->box, scaling);
    tenant->pose.centre.x = (double)scaling.x + tenant->pose.centre.x * scaling.factor;
    tenant->pose.centre.y = (double)scaling.y + tenant->pose.centre.y * scaling.factor;
    tenant->pose.width *= scaling.factor;
    tenant->pose.height *= scaling.factor;
}

int page_set_layout(Page *page, Part *layout, Relayout how, const Scaling *scaling) {
    bool resets = how == RELAYOUT_AFRESH;
    LIST(Tenant) tenants = {0};
    SlotList slots;
    Relationship *link;
    bool is_crowded = false;
    EACH_SHAPE (shape, page->tree) {
        if (!shape_placeholder(shape))
            continue;
        Box box = page_box_of(page, shape);
        ListItems items = {0};
        if (!resets)
            TRY(bullets_note(&items, page, shape));
        TRY(LIST_ADD(page->ctx, &tenants,
                     (Tenant){.shape = shape,
                              .items = items,
                              .box = box,
                              .pose = page_pose_of(page, shape),
                              .ends = page_note_ends(page, shape),
                              .stays = !resets && has_own_place(page, shape),
                              .size = text_measure(page->editor->metrics, &page->styling, shape, box, 0).largest}));
    }
    EACH (tenant, &tenants)
        if (scaling && !xml_child(shape_transform(tenant->shape), "a:ext"))
            scale_tenant(tenant, *scaling);
    LIST_SORT(&tenants, compare_tenants);
    TRY(part_unlink_kind(page->part, "slideLayout"));
    TRY(part_link(&link, page->part, "slideLayout", layout));
    TRY(slide_styling(&page->styling, page->editor->deck, page->part));
    TRY(layout_slots(&slots, page->editor, layout));
    EACH (tenant, &tenants) {
        tenant->slot = is_footer(tenant->shape) ? NULL : nearest_slot(&slots, tenant);
        is_crowded |=
            !tenant->slot && !is_footer(tenant->shape) && !is_vacant(tenant->shape) && !shape_is_title(tenant->shape);
    }
    EACH (tenant, &tenants) {
        /* If one has to stay, the others could come to lie on it. */
        tenant->stays |= is_crowded && !shape_is_title(tenant->shape);
        if (is_footer(tenant->shape))
            move_footer(page, tenant->shape, how);
        else
            TRY(settle(page, tenant, how));
    }
    /* The new layout's other places come as empty placeholders, ready for set_text, add_picture and the like. */
    EACH (slot, &slots)
        if (!slot->is_used && resets)
            page_add_text_shape(page, slot);
    return 0;
}

/* Whether all the runs have that attribute or child alike. */
static bool is_uniform(const XmlNode *shape, const char *name) {
    const XmlNode *first = NULL;
    EACH_BELOW (run, shape, "a:r") {
        const XmlNode *look = xml_child(run, "a:rPr"), *own = xml_child(look, name);
        if (!slice_trim(slice_of(xml_text(xml_child(run, "a:t")))).size)
            continue;
        first = first ? first : look;
        if (own ? !xml_child(first, name) || !xml_equal(own, xml_child(first, name))
                : !text_equal(xml_get(look, name), xml_get(first, name)))
            return false;
    }
    return true;
}

static void clear_attributes(Context *ctx, XmlNode *node, const char *names) {
    for (const XmlAttribute *own = node ? node->attributes : NULL, *next; own; own = next) {
        next = own->next;
        if (text_in(own->name, names))
            xml_set(ctx, node, own->name, NULL);
    }
}

void shape_reset_look(Context *ctx, XmlNode *shape, bool is_whole) {
    bool is_bold = is_uniform(shape, "b"), is_italic = is_uniform(shape, "i"),
         is_colored = is_whole || is_uniform(shape, "a:solidFill"), has_font = is_whole || is_uniform(shape, "a:latin");
    XmlNode *body = text_body(shape), *frame = xml_child(body, "a:bodyPr");
    xml_remove_children(xml_child(shape, "p:spPr"), "a:noFill a:solidFill a:gradFill a:pattFill a:ln a:effectLst");
    xml_remove_children(shape, "p:style");
    xml_remove_children(xml_child(body, "a:lstStyle"), NULL);
    xml_remove_children(frame, NULL);
    clear_attributes(ctx, frame, "anchor anchorCtr wrap lIns tIns rIns bIns");
    EACH_BELOW (node, body, NULL) {
        if (xml_is(node, "a:pPr")) {
            xml_remove_children(node, "a:lnSpc a:spcBef a:spcAft a:buClr a:buSzPct a:buSzPts");
            bool has_own_bullet = xml_child(node, "a:buNone") || xml_child(node, "a:buAutoNum") ||
                                  xml_child(node, "a:buChar") || xml_child(node, "a:buBlip");
            clear_attributes(ctx, node, has_own_bullet ? "algn" : "algn marL indent");
        }
        if (!xml_is_any(node, "a:rPr a:endParaRPr"))
            continue;
        clear_attributes(ctx, node, "sz spc cap");
        /* In an equation, bold and italics say what a letter stands for. */
        XmlNode *prose = xml_ancestor(node, "a14:m") ? NULL : node;
        xml_set(ctx, is_bold ? prose : NULL, "b", NULL);
        xml_set(ctx, is_italic ? prose : NULL, "i", NULL);
        xml_remove_children(node, is_colored ? "a:solidFill a:gradFill a:ln a:effectLst" : "a:effectLst");
        /* Letters in a font of symbols would become other signs. */
        bool has_symbols = symbol_font(xml_get(xml_child(node, "a:latin"), "typeface"));
        xml_remove_children(has_font && !has_symbols ? prose : NULL, "a:latin a:ea a:cs");
    }
}

int page_reset_backdrop(Page *page) {
    XmlNode *background = xml_child(page->tree->parent, "p:bg"),
            *map = xml_at(page->root, "p:clrMapOvr/a:overrideClrMapping");
    xml_remove(background);
    xml_set(page->ctx, page->root, "showMasterSp", NULL);
    if (map)
        xml_insert_before(map, xml_new(page->ctx, "a:masterClrMapping"));
    xml_remove(map);
    return page_release_links(page, background);
}

int page_reset(Page *page) {
    Part *layout;
    TRY(part_related(&layout, page->part, "slideLayout"));
    if (!layout)
        return FAIL(page->ctx, QUIRE_CORRUPT, "Give it one with `layout`.", "slide %zu has no layout", page->index + 1);
    EACH_SHAPE (shape, page->tree)
        if (xml_is(shape, "p:sp") && shape_placeholder(shape))
            shape_reset_look(page->ctx, shape, true);
    TRY(page_reset_backdrop(page));
    return page_set_layout(page, layout, RELAYOUT_AFRESH, NULL);
}
