/* Moving a slide to another layout. */
#include "pptx/edit/content.h"

#include <math.h>

typedef struct Tenant {
    XmlNode *shape;
    Box box; /* Under the old layout. */
    Slot *slot;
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
        if (!slot->is_used && text_in(slot->type, acceptable_types(tenant->shape)) &&
            (!best || distance(slot->box, tenant->box) < distance(best->box, tenant->box)))
            best = slot;
    if (best)
        best->is_used = true;
    return best;
}

/* A footer follows the new layout's, and goes if there is none. */
static void move_footer(Page *page, XmlNode *shape) {
    EACH_CHILD (model, xml_at(page->styling.lineage.layout, "p:cSld/p:spTree")) {
        if (text_equal(shape_placeholder_type(model), shape_placeholder_type(shape))) {
            shape_bind(page->ctx, shape, model);
            xml_remove(shape_transform(shape));
            return;
        }
    }
    timing_forget(page, shape_id(shape), -1);
    xml_remove(shape);
}

static void settle(Page *page, const Tenant *tenant) {
    XmlNode *shape = tenant->shape;
    bool is_text = xml_is(shape, "p:sp");
    if (!tenant->slot && is_text && !xml_find(shape, "a:t")) {
        timing_forget(page, shape_id(shape), -1);
        xml_remove(shape);
    } else if (!tenant->slot) {
        /* An index that no layout has: the shape then takes its type from the master, as in PowerPoint. */
        shape_set_box(page->ctx, shape, tenant->box);
        xml_set(page->ctx, shape_is_title(shape) ? NULL : shape_placeholder(shape), "idx", "4294967295");
        context_warn(page->ctx, "no_placeholder",
                     "Slide %zu: the layout has no place for shape %" PRId64 ", which stays where it was.",
                     page->index + 1, shape_id(shape));
    } else {
        Box box = tenant->slot->box;
        shape_bind(page->ctx, shape, tenant->slot->model);
        if (xml_is(shape, "p:pic") && tenant->box.width > 0 && tenant->box.height > 0)
            box = box_fitted(box, (double)tenant->box.width / (double)tenant->box.height);
        if (xml_find(shape, "a:tbl"))
            box.height = MIN(box.height, tenant->box.height);
        if (!is_text && (xml_is(shape, "p:pic") || xml_find(shape, "a:tbl") || xml_find(shape, "c:chart")))
            page_move_shape(page, shape, box);
        if (is_text) {
            xml_remove(shape_transform(shape));
            text_fit(page, shape, 0);
        }
    }
}

int page_set_layout(Page *page, Part *layout, bool offers_places) {
    LIST(Tenant) tenants = {0};
    SlotList slots;
    Relationship *link;
    EACH_CHILD (shape, page->tree)
        if (shape_placeholder(shape))
            TRY(LIST_ADD(page->ctx, &tenants, (Tenant){shape, page_box_of(page, shape), NULL}));
    LIST_SORT(&tenants, compare_tenants);
    TRY(part_unlink_kind(page->part, "slideLayout"));
    TRY(part_link(&link, page->part, "slideLayout", layout));
    TRY(slide_styling(&page->styling, page->editor->deck, page->part));
    TRY(layout_slots(&slots, page->editor, layout));
    EACH (tenant, &tenants) {
        if (text_in(shape_placeholder_type(tenant->shape), "dt ftr sldNum hdr")) {
            move_footer(page, tenant->shape);
            continue;
        }
        tenant->slot = nearest_slot(&slots, tenant);
        settle(page, tenant);
    }
    /* The new layout's other places come as empty placeholders, ready for set_text, add_picture and the like. */
    EACH (slot, &slots)
        if (!slot->is_used && offers_places)
            page_add_text_shape(page, slot);
    return 0;
}
