/* Formatting text and shapes. */
#include "drawing/color.h"
#include "drawing/length.h"
#include "pptx/edit/content.h"

#include <math.h>

int text_run_apply_look(Context *ctx, XmlNode *properties, const Json *look) {
    if (json_get(look, "font_size"))
        xml_set_integer(ctx, properties, "sz", lround(fmin(fmax(json_number(look, "font_size", 0), 1), 4000) * 100));
    if (json_get(look, "bold"))
        xml_set_integer(ctx, properties, "b", json_boolean(look, "bold", false));
    if (json_get(look, "italic"))
        xml_set_integer(ctx, properties, "i", json_boolean(look, "italic", false));
    if (json_get(look, "underline"))
        xml_set(ctx, properties, "u", json_boolean(look, "underline", false) ? "sng" : "none");
    if (json_string(look, "font", NULL)) {
        xml_remove_children(properties, "a:latin");
        xml_set(ctx, xml_ensure(ctx, properties, "a:latin"), "typeface", json_string(look, "font", NULL));
    }
    return color_set_fill(ctx, properties, json_string(look, "color", NULL));
}

static void set_spacing(Context *ctx, XmlNode *paragraph, const char *name, int64_t hundredths) {
    XmlNode *spacing = xml_ensure(ctx, xml_ensure(ctx, paragraph, "a:pPr"), name);
    bool is_share = text_equal(name, "a:lnSpc");
    xml_remove_children(spacing, NULL);
    xml_set_integer(ctx, xml_add(ctx, spacing, is_share ? "a:spcPct" : "a:spcPts"), "val",
                    hundredths * (is_share ? 1000 : 1));
}

static void apply_spacing(Context *ctx, XmlNode *paragraph, const Json *look) {
    static const char *const spacings[][2] = {
        {"line_spacing", "a:lnSpc"}, {"space_before", "a:spcBef"}, {"space_after", "a:spcAft"}};
    for (size_t index = 0; index < COUNT(spacings); index++)
        if (json_get(look, spacings[index][0]))
            set_spacing(ctx, paragraph, spacings[index][1], llround(json_number(look, spacings[index][0], 0) * 100));
}

static int apply_margins(Context *ctx, XmlNode *shape, const Json *margin) {
    static const char *const sides[][3] = {
        {"left", "lIns", "marL"}, {"top", "tIns", "marT"}, {"right", "rIns", "marR"}, {"bottom", "bIns", "marB"}};
    bool is_cell = xml_is(shape, "a:tc");
    for (size_t index = 0; index < COUNT(sides); index++) {
        const Json *value = cJSON_IsObject(margin) ? json_get(margin, sides[index][0]) : margin;
        int64_t length;
        if (!value)
            continue;
        TRY(length_parse(&length, ctx, value, "a margin", 0));
        if (length < 0 || length > 22 * EMU_PER_INCH)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give a length from 0 to 22in.", "a margin is out of range");
        xml_set_integer(ctx, is_cell ? xml_ensure(ctx, shape, "a:tcPr") : xml_child(text_body(shape), "a:bodyPr"),
                        sides[index][1 + is_cell], length);
    }
    return 0;
}

int text_paragraph_apply_look(Context *ctx, XmlNode *paragraph, const Json *look) {
    static const char *const alignments[] = {"l", "ctr", "r", "just"};
    int alignment = text_index(json_string(look, "align", NULL), "left center right justify");
    bool touches_runs = false;
    EACH_JSON (member, look)
        touches_runs |= text_in(member->string, "font_size bold italic underline font color");
    if (alignment >= 0)
        xml_set(ctx, xml_ensure(ctx, paragraph, "a:pPr"), "algn", alignments[alignment]);
    apply_spacing(ctx, paragraph, look);
    if (!touches_runs)
        return 0;
    if (!xml_find(paragraph, "a:t"))
        xml_ensure(ctx, paragraph, "a:endParaRPr");
    EACH_CHILD (child, paragraph) {
        if (xml_is_any(child, "a:r a:br a:fld"))
            TRY(text_run_apply_look(ctx, xml_ensure(ctx, child, "a:rPr"), look));
        else if (xml_is(child, "a:endParaRPr"))
            TRY(text_run_apply_look(ctx, child, look));
    }
    return 0;
}

int text_apply_look(Context *ctx, XmlNode *shape, const Json *look) {
    static const char *const anchors[] = {"t", "ctr", "b"};
    int anchor = text_index(json_string(look, "valign", NULL), "top middle bottom");
    if (anchor >= 0)
        xml_set(ctx, xml_is(shape, "a:tc") ? xml_ensure(ctx, shape, "a:tcPr") : xml_child(text_body(shape), "a:bodyPr"),
                "anchor", anchors[anchor]);
    TRY(apply_margins(ctx, shape, json_get(look, "margin")));
    EACH_NAMED (paragraph, text_body(shape), "a:p")
        TRY(text_paragraph_apply_look(ctx, paragraph, look));
    return 0;
}

static int apply_outline(Context *ctx, XmlNode *properties, const Json *op) {
    static const char *const dashes[] = {"solid", "dash", "sysDot"};
    int64_t width = -1;
    int dash = text_index(json_string(op, "line_dash", NULL), "solid dashed dotted");
    TRY(length_get(&width, ctx, op, "line_width", 0));
    if (width < 0 && dash < 0 && !json_get(op, "line"))
        return 0;
    XmlNode *line = color_outline(ctx, properties);
    if (width >= 0)
        xml_set_integer(ctx, line, "w", MIN(width, 1584 * EMU_PER_POINT));
    if (dash >= 0) {
        xml_remove_children(line, "a:custDash");
        xml_set(ctx, xml_ensure(ctx, line, "a:prstDash"), "val", dashes[dash]);
    }
    return color_set_fill(ctx, line, json_string(op, "line", NULL));
}

static int apply_paint(Context *ctx, XmlNode *shape, const Json *op) {
    EACH_CHILD (member, xml_is(shape, "p:grpSp") ? shape : NULL)
        if (shape_is(member))
            TRY(apply_paint(ctx, member, op));
    EACH_BELOW (cell, xml_is(shape, "p:graphicFrame") ? shape : NULL, "a:tc") {
        TRY(text_apply_look(ctx, cell, op));
        if (json_get(op, "fill"))
            TRY(color_set_fill(ctx, xml_ensure(ctx, cell, "a:tcPr"), json_string(op, "fill", NULL)));
    }
    TRY(color_set_fill(ctx, xml_child(shape, "p:spPr"), json_string(op, "fill", NULL)));
    TRY(apply_outline(ctx, xml_child(shape, "p:spPr"), op));
    return text_apply_look(ctx, shape, op);
}

int shape_apply_look(Page *page, XmlNode *shape, const Json *op) {
    Context *ctx = page->ctx;
    XmlNode *identity = shape_identity(shape), *old = xml_child(identity, "a:hlinkClick"), *click;
    const char *link = json_string(op, "link", NULL);
    if (json_get(op, "name"))
        xml_set(ctx, identity, "name", json_string(op, "name", ""));
    if (json_get(op, "alt"))
        xml_set(ctx, identity, "descr", json_string(op, "alt", ""));
    if (json_get(op, "rotation")) {
        if (!shape_transform(shape))
            page_move_shape(page, shape, page_box_of(page, shape));
        int64_t before = shape_rotation(shape), turn = picture_frame_turn(xml_child(shape, "p:spPr"));
        xml_set_integer(ctx, shape_transform(shape), "rot",
                        lround(fmod(json_number(op, "rotation", 0) + (double)turn / 60000 + 720, 360) * 60000));
        if (shape_rotation(shape) != before)
            page_reroute_connectors(page, shape, page_box_of(page, shape), before);
    }
    if (link && *link) {
        TRY(slide_link_new(&click, page, link));
        xml_prepend(identity, click);
    }
    if (link) {
        xml_remove(old);
        TRY(page_release_links(page, old));
    }
    return apply_paint(ctx, shape, op);
}
