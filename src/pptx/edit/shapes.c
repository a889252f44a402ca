/* Adding, changing and deleting shapes. */
#include "drawing/color.h"
#include "drawing/route.h"
#include "pptx/edit/content.h"

void shape_bind(Context *ctx, XmlNode *shape, const XmlNode *model) {
    static const char *const attributes[] = {"type", "orient", "sz", "idx"};
    XmlNode *placeholder = xml_ensure(ctx, xml_child(xml_child(shape, NULL), "p:nvPr"), "p:ph");
    for (size_t index = 0; index < COUNT(attributes); index++)
        xml_set(ctx, placeholder, attributes[index], xml_get(shape_placeholder(model), attributes[index]));
}

XmlNode *page_add_text_shape(Page *page, const Slot *slot) {
    Context *ctx = page->ctx;
    int64_t id = page_next_id(page);
    XmlNode *shape = page_append(
        page,
        xml_build(
            ctx, NULL,
            "<p:sp><p:nvSpPr><p:cNvPr id='%ld' name='Text "
            "%ld'/><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr/><p:txBody><a:bodyPr/><a:lstStyle/><a:p/></p:txBody></p:sp>",
            id, id));
    if (slot->model) {
        xml_set(ctx, shape_identity(shape), "name", text_or(xml_get(shape_identity(slot->model), "name"), ""));
        xml_set(ctx, xml_add(ctx, xml_find(shape, "p:cNvSpPr"), "a:spLocks"), "noGrp", "1");
        shape_bind(ctx, shape, slot->model);
    } else {
        xml_set(ctx, xml_find(shape, "p:cNvSpPr"), "txBox", "1");
        xml_set(ctx, xml_find(shape, "a:bodyPr"), "wrap", "square");
        xml_set(ctx, xml_add(ctx, xml_child(shape, "p:spPr"), "a:prstGeom"), "prst", "rect");
    }
    Box inherited = page_box_of(page, shape);
    if (shape_is_orphan(shape) || memcmp(&inherited, &slot->box, sizeof inherited))
        shape_set_box(ctx, shape, slot->box);
    return shape;
}

XmlNode *page_add_frame(Page *page, const Slot *slot, const char *noun, XmlNode *graphic) {
    int64_t id = page_next_id(page);
    XmlNode *frame =
        page_append(page, xml_build(page->ctx, NULL,
                                    "<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id='%ld' name=\"%s "
                                    "%ld\"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr></p:graphicFrame>",
                                    id, noun, id));
    shape_set_box(page->ctx, frame, slot->box);
    xml_append(frame, graphic);
    if (text_in(shape_placeholder_type(slot->model), "obj chart tbl"))
        shape_bind(page->ctx, frame, slot->model);
    return frame;
}

/* An embedded object has a second picture in the slide's legacy drawing. */
static int remove_legacy_picture(Page *page, const char *id) {
    Part *part;
    XmlNode *drawing;
    bool has_others = xml_find(page->root, "p:control");
    EACH_BELOW (object, page->root, "p:oleObj")
        has_others |= xml_get(object, "spid") != NULL;
    if (!has_others)
        return part_unlink_kind(page->part, "vmlDrawing");
    TRY(part_related(&part, page->part, "vmlDrawing"));
    TRY(part_xml(&drawing, part));
    EACH_NAMED (shape, drawing, "v:shape") {
        if (!text_equal(xml_get(shape, "id"), id) && !text_equal(xml_get(shape, "o:spid"), id))
            continue;
        const char *picture = xml_get(xml_child(shape, "v:imagedata"), "o:relid");
        Relationship *link;
        xml_remove(shape);
        EACH_BELOW (other, drawing, "v:imagedata")
            picture = text_equal(xml_get(other, "o:relid"), picture) ? NULL : picture;
        TRY(part_relationship(&link, part, picture));
        if (link)
            part_unlink(part, link);
    }
    return 0;
}

int page_remove_shape(Page *page, XmlNode *shape) {
    XmlNode *outer = shape_outer(shape), *group = outer->parent;
    /* Its animations may have sounds. */
    const XmlNode *timing = xml_copy(page->ctx, xml_ancestor(xml_find(page->root, "p:sndTgt"), "p:timing"));
    xml_remove(outer);
    EACH_BELOW (identity, outer, "p:cNvPr") {
        int64_t id = xml_integer(identity, "id", 0);
        if (page_shape_by_id(page, id))
            continue;
        timing_forget(page, id);
        EACH_BELOW (ends, page->tree, "p:cNvCxnSpPr")
            EACH_CHILD (end, ends)
                if (xml_integer(end, "id", -1) == id)
                    xml_remove(end);
    }
    EACH_BELOW (object, outer, "p:oleObj")
        if (xml_get(object, "spid"))
            TRY(remove_legacy_picture(page, xml_get(object, "spid")));
    TRY(page_release_links(page, timing));
    TRY(page_release_links(page, outer));
    bool is_empty = xml_is(group, "p:grpSp");
    EACH_CHILD (member, group)
        is_empty &= xml_is_any(member, "p:nvGrpSpPr p:grpSpPr p:extLst");
    if (is_empty)
        return page_remove_shape(page, group);
    group_refit(page->ctx, xml_is(group, "p:grpSp") ? group : NULL);
    return 0;
}

int page_claim_slot(Slot *out, Page *page, const Json *op, const char *types) {
    *out = (Slot){.box = page_content_area(page)};
    bool is_placed = json_get(op, "x") || json_get(op, "y");
    EACH_NAMED (shape, is_placed || !xml_is(page->root, "p:sld") ? NULL : page->tree, "p:sp") {
        if (text_in(shape_placeholder_type(shape), types) && !xml_find(shape, "a:t")) {
            *out = (Slot){.model = shape, .box = page_box_of(page, shape)};
            TRY(page_remove_shape(page, shape));
            break;
        }
    }
    if (xml_is(page->root, "p:sld") && !(json_get(op, "width") && json_get(op, "height")) &&
        !text_equal(shape_placeholder_type(out->model), "pic")) {
        if (!out->model && !is_placed)
            TRY(page_clear_of_artwork(&out->box, page, &(NodeList){0}, 6 * EMU_PER_POINT, false));
        out->box = page_clear_of_marks(page, out->box);
    }
    Box area = out->box;
    TRY(page_read_box(&out->box, page, op));
    if (!json_get(op, "width"))
        out->box.width = MAX(area.x + area.width - out->box.x, EMU_PER_INCH / 2);
    if (!json_get(op, "height"))
        out->box.height = MAX(area.y + area.height - out->box.y, EMU_PER_INCH / 2);
    return 0;
}

int page_report_shape(Page *page, XmlNode *shape, const Json *op, Json *change) {
    json_add_integer(page->ctx, change, "shape", shape_id(shape));
    return shape_apply_look(page, shape, op);
}

const char *page_ink_for(const Page *page, const XmlNode *fill) {
    uint32_t paint, light, dark;
    if (!color_resolve(&paint, xml_child(fill, NULL), page->styling.theme, page->styling.color_map) ||
        !color_resolve(&light, color_node(page->ctx, (Color){.scheme = "bg1"}), page->styling.theme,
                       page->styling.color_map) ||
        !color_resolve(&dark, color_node(page->ctx, (Color){.scheme = "tx1"}), page->styling.theme,
                       page->styling.color_map))
        return fill ? "bg1" : "tx1";
    return color_contrast(paint, light) >= 3 || color_contrast(paint, light) >= color_contrast(paint, dark) ? "bg1"
                                                                                                            : "tx1";
}

static int make_figure(Page *page, XmlNode *shape, const Json *op) {
    static const char names[] = "rectangle rounded_rectangle ellipse triangle diamond pentagon hexagon chevron "
                                "right_arrow left_arrow up_arrow down_arrow star callout cylinder cloud";
    static const char *const presets[] = {
        "rect",    "roundRect",  "ellipse",   "triangle", "diamond",   "homePlate", "hexagon",
        "chevron", "rightArrow", "leftArrow", "upArrow",  "downArrow", "star5",     "wedgeRoundRectCallout",
        "can",     "cloud"};
    Context *ctx = page->ctx;
    xml_set(ctx, xml_find(shape, "p:cNvSpPr"), "txBox", NULL);
    xml_set(ctx, shape_identity(shape), "name", text_format(ctx, "Shape %" PRId64, shape_id(shape)));
    xml_set(ctx, xml_find(shape, "a:prstGeom"), "prst",
            presets[MAX(text_index(json_string(op, "type", NULL), names), 0)]);
    xml_set(ctx, xml_find(shape, "a:bodyPr"), "anchor", "ctr");
    TRY(color_set_fill(ctx, xml_child(shape, "p:spPr"), json_string(op, "fill", "accent1")));
    xml_build(ctx, xml_find(shape, "a:p"),
              "<a:pPr algn='ctr'/><a:endParaRPr><a:solidFill><a:schemeClr val=\"%s\"/></a:solidFill></a:endParaRPr>",
              page_ink_for(page, xml_at(shape, "p:spPr/a:solidFill")));
    return 0;
}

/* A figure that was given no size grows about its centre to hold its text, so that it stays in line with its peers. */
static void grow_to_text(Page *page, XmlNode *shape) {
    enum { MOST_TENTHS = 7 };
    Box usual = page_box_of(page, shape), slide = deck_box(page->editor->deck);
    for (int64_t tenths = 1; tenths <= MOST_TENTHS && text_fitting_scale(page, shape, 0) < 1; tenths++) {
        int64_t wider = usual.width * tenths / 20, taller = usual.height * tenths / 10;
        Box box = {usual.x - wider, usual.y - taller, usual.width + 2 * wider, usual.height + 2 * taller};
        if (box.x < 0 || box.y < 0 || box.x + box.width > slide.width || box.y + box.height > slide.height)
            return;
        page_move_shape(page, shape, box);
    }
}

/* A label ends with its words, so that lines meet it and shapes line up with it where it is seen. */
static void narrow_to_text(Page *page, XmlNode *shape) {
    Box box = page_box_of(page, shape);
    XmlNode *frame = xml_find(shape, "a:bodyPr");
    xml_set(page->ctx, frame, "wrap", "none");
    TextExtent extent = text_extent(page, shape);
    if (extent.is_empty || extent.alignment || extent.width > box.width * 9 / 10) {
        xml_set(page->ctx, frame, "wrap", "square");
        return;
    }
    box.width = extent.width + 2 * EMU_PER_POINT;
    page_move_shape(page, shape, box);
}

int pptx_add_shape(Edit *edit, const Json *op, Json *change) {
    Page page;
    Paragraphs paragraphs = {0};
    bool is_text = text_equal(json_string(op, "type", "text_box"), "text_box");
    TRY(page_of(&page, edit, op));
    Slot slot = {.box = page_content_area(&page)};
    int64_t right = slot.box.x + slot.box.width;
    TRY(page_read_box(&slot.box, &page, op));
    if (!json_get(op, "width"))
        slot.box.width = is_text ? MAX(right - slot.box.x, EMU_PER_INCH) : 2 * EMU_PER_INCH;
    if (!json_get(op, "height"))
        slot.box.height = is_text ? 1 : EMU_PER_INCH;
    XmlNode *shape = page_add_text_shape(&page, &slot);
    NEED(shape);
    if (!is_text)
        TRY(make_figure(&page, shape, op));
    else if (!json_get(op, "height"))
        xml_add(edit->ctx, xml_find(shape, "a:bodyPr"), "a:spAutoFit");
    /* The shape's look comes first, so that a paragraph's own can differ from it. */
    TRY(page_report_shape(&page, shape, op, change));
    TRY(paragraphs_read(&paragraphs, edit->ctx, json_get(op, "text"), BULLET_KEPT));
    TRY(text_write(&page, shape, &paragraphs));
    TRY(shape_format_words(&page, shape, op));
    if (!is_text && paragraphs.count && !json_get(op, "width") && !json_get(op, "height"))
        grow_to_text(&page, shape);
    if (is_text && json_get(op, "x") && !json_get(op, "width") && !json_get(op, "height"))
        narrow_to_text(&page, shape);
    text_fit(&page, shape, json_number(op, "min_font_size", 0));
    return 0;
}

static int place(Page *page, XmlNode *shape, const Json *op) {
    Box old = page_box_of(page, shape), box = old;
    TRY(page_read_box(&box, page, op));
    if (xml_is(shape, "p:pic") && old.width > 0 && old.height > 0 &&
        !json_get(op, "width") != !json_get(op, "height")) {
        double ratio = (double)old.width / (double)old.height;
        box.width = json_get(op, "width") ? box.width : (int64_t)MIN((double)box.height * ratio, INT32_MAX);
        box.height = json_get(op, "height") ? box.height : (int64_t)MIN((double)box.width / ratio, INT32_MAX);
    }
    if (!memcmp(&old, &box, sizeof box))
        return 0;
    TRY(page_note_stray(page, shape));
    page_move_shape(page, shape, box);
    return 0;
}

/* A chart, SmartArt and an embedded object have looks of their own, and a picture or a line has no text. */
static int refuse_idle_looks(const Page *page, const NodeList *shapes, const Json *op) {
    bool has_text = false, has_outline = false, has_cells = false;
    EACH (shape, shapes) {
        has_cells |= xml_find(*shape, "a:tc") != NULL;
        has_text |= xml_is(*shape, "p:sp") || xml_find(*shape, "p:sp");
        has_outline |= !xml_is(*shape, "p:graphicFrame") && xml_find(*shape, "p:spPr");
    }
    EACH_JSON (member, op) {
        const char *name = member->string;
        if ((text_in(name, "font font_size bold italic underline color align valign margin line_spacing space_before "
                           "space_after") &&
             !has_text && !has_cells) ||
            (text_in(name, "line line_width line_dash") && !has_outline) ||
            (text_equal(name, "fill") && !has_outline && !has_cells))
            return FAIL(page->ctx, QUIRE_INVALID_ARGUMENT,
                        "Use set_chart for a chart, set_table for a table's borders, and `line` for a line's colour.",
                        "%s has no effect on shape %" PRId64, name, shape_id(shapes->items[0]));
    }
    return 0;
}

/* A box that the caller has given keeps its top left corner. */
static void refit(Page *page, XmlNode *shape, const Json *op, const TextExtent *before) {
    /* A box that follows its text would not keep the width unless that text wraps. */
    if (json_get(op, "width") && !before->wraps && xml_at(text_body(shape), "a:bodyPr/a:spAutoFit"))
        xml_set(page->ctx, xml_child(text_body(shape), "a:bodyPr"), "wrap", "square");
    if (!json_get(op, "width") && (json_get(op, "x") || json_get(op, "y"))) {
        Box given = page_box_of(page, shape);
        text_follow_width(page, shape, before);
        given.width = page_box_of(page, shape).width;
        page_move_shape(page, shape, given);
    }
    if (json_get(op, "width") || json_get(op, "height") || json_get(op, "x") || json_get(op, "y"))
        text_fit(page, shape, json_number(op, "font_size", 0));
    else
        text_refit(page, shape, json_number(op, "font_size", 0), before);
}

int pptx_set_shape(Edit *edit, const Json *op, Json *change) {
    Page page;
    NodeList shapes;
    bool affects_text = false;
    TRY(page_of(&page, edit, op));
    TRY(page_find_shapes(&shapes, &page, op));
    EACH_JSON (member, op)
        affects_text |= text_in(member->string,
                                "width height font font_size bold words margin line_spacing space_before space_after");
    TRY(refuse_idle_looks(&page, &shapes, op));
    EACH (shape, &shapes) {
        TextExtent before = text_extent(&page, *shape);
        TRY(place(&page, *shape, op));
        ShapeExtents members = {0};
        EACH_BELOW (member, affects_text ? *shape : NULL, "p:sp")
            if (shape_has_text(member) && !xml_ancestor(member, "mc:Fallback"))
                TRY(LIST_ADD(edit->ctx, &members, (ShapeExtent){member, text_extent(&page, member)}));
        for (XmlNode *twin = *shape; twin; twin = shape_twin(twin))
            TRY(shape_apply_look(&page, twin, op));
        TRY(shape_format_words(&page, shape_outer(*shape), op));
        if (affects_text && xml_is(*shape, "p:graphicFrame") && xml_find(*shape, "a:tbl"))
            slide_table_settle(&page, *shape);
        else if (affects_text && text_body(*shape))
            refit(&page, *shape, op, &before);
        EACH (member, &members)
            text_refit(&page, member->shape, json_number(op, "font_size", 0), &member->before);
    }
    json_add_count(edit->ctx, change, "shapes", shapes.count);
    return 0;
}

static bool runs_beside(const Page *page, const XmlNode *arrow, const XmlNode *label) {
    enum { REACH = 3 };
    Route route;
    return connector_read(&route, xml_child(arrow, "p:spPr"), box_in_points(page_box_of(page, arrow))) &&
           route_length_inside(&route, rect_grown(box_in_points(page_box_of(page, label)), REACH)) > 0;
}

static bool is_listed(const NodeList *shapes, const XmlNode *shape) {
    EACH (listed, shapes)
        if (*listed == shape)
            return true;
    return false;
}

/* In a flow chart, bare text such as "Yes" goes with the last arrow that runs beside it. */
static int add_labels(NodeList *shapes, const Page *page, const XmlNode *group) {
    if (!text_starts(text_or(xml_get(shape_identity(group), "descr"), ""), "Flow chart: "))
        return 0;
    EACH_NAMED (label, group, "p:sp") {
        bool has_lost = false, is_needed = !xml_at(label, "p:spPr/a:noFill") || !xml_at(label, "p:spPr/a:ln/a:noFill");
        EACH_NAMED (arrow, group, "p:cxnSp") {
            bool is_beside = runs_beside(page, arrow, label);
            has_lost |= is_beside && is_listed(shapes, arrow);
            is_needed |= connector_meets(arrow, label) || (is_beside && !is_listed(shapes, arrow));
        }
        if (has_lost && !is_needed)
            TRY(LIST_ADD(page->ctx, shapes, label));
    }
    return 0;
}

/* The connectors that would be left pointing at nothing, and their labels. */
static int add_loose_ends(NodeList *shapes, size_t *connectors, Page *page) {
    size_t named = shapes->count;
    EACH_BELOW (connector, page->tree, "p:cxnSp") {
        bool is_glued = false, is_named = xml_ancestor(connector, "mc:Fallback");
        for (size_t index = 0; index < named; index++) {
            is_glued |= connector_meets(connector, shapes->items[index]);
            for (const XmlNode *node = connector; node; node = node->parent)
                is_named |= node == shapes->items[index];
        }
        if (!is_glued || is_named)
            continue;
        ++*connectors;
        TRY(LIST_ADD(page->ctx, shapes, connector));
    }
    EACH_BELOW (group, *connectors ? page->tree : NULL, "p:grpSp")
        TRY(add_labels(shapes, page, group));
    return 0;
}

int pptx_delete_shape(Edit *edit, const Json *op, Json *change) {
    Page page;
    NodeList shapes;
    TRY(page_of(&page, edit, op));
    TRY(page_find_shapes(&shapes, &page, op));
    size_t connectors = 0;
    json_add_count(edit->ctx, change, "deleted", shapes.count);
    if (!json_boolean(op, "keep_connectors", false))
        TRY(add_loose_ends(&shapes, &connectors, &page));
    EACH (shape, &shapes)
        if (xml_ancestor(*shape, "p:spTree"))
            TRY(page_remove_shape(&page, *shape));
    if (connectors)
        json_add_count(edit->ctx, change, "connectors", connectors);
    return 0;
}
