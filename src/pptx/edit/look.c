/* Formatting text and shapes. */
#include "drawing/color.h"
#include "drawing/length.h"
#include "drawing/theme.h"
#include "pptx/edit/content.h"
#include "text/script.h"
#include "text/symbols.h"

#include <math.h>

/* A run has a font for Latin letters, one for East Asian letters, and one for scripts such as Arabic. */
static void set_font(Context *ctx, XmlNode *properties, const char *family) {
    static const char *const slots[] = {"a:latin", "a:ea", "a:cs"};
    Script script = text_script(slice_of(xml_text(xml_next(properties, "a:t"))));
    const bool applies[] = {true, font_is_east_asian(family), script == SCRIPT_HEBREW || script == SCRIPT_ARABIC};
    /* An equation needs its own font, and letters in a font of symbols would become other signs. */
    if (xml_ancestor(properties, "a14:m") || symbol_font(xml_get(xml_child(properties, "a:latin"), "typeface")))
        return;
    for (size_t index = 0; index < COUNT(slots); index++) {
        if (!applies[index])
            continue;
        xml_remove_children(properties, slots[index]);
        xml_set(ctx, xml_ensure(ctx, properties, slots[index]), "typeface", family);
    }
}

int text_run_apply_look(Context *ctx, XmlNode *properties, const Json *look) {
    if (json_get(look, "font_size"))
        xml_set_integer(ctx, properties, "sz", lround(fmin(fmax(json_number(look, "font_size", 0), 1), 4000) * 100));
    if (json_get(look, "bold"))
        xml_set_integer(ctx, properties, "b", json_boolean(look, "bold", false));
    if (json_get(look, "italic"))
        xml_set_integer(ctx, properties, "i", json_boolean(look, "italic", false));
    if (json_get(look, "underline"))
        xml_set(ctx, properties, "u", json_boolean(look, "underline", false) ? "sng" : "none");
    if (json_string(look, "font", NULL))
        set_font(ctx, properties, json_string(look, "font", NULL));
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

XmlNode *equation_look(Context *ctx, XmlNode *node) {
    if (!xml_is_any(node, "m:r m:ctrlPr"))
        return NULL;
    if (xml_child(node, "a:rPr"))
        return xml_child(node, "a:rPr");
    XmlNode *look = xml_new(ctx, "a:rPr");
    return xml_child(node, "m:t") ? xml_insert_before(xml_child(node, "m:t"), look) : xml_append(node, look);
}

/* Only its size and its colour: bold and italics say what a letter stands for. */
static int equation_apply_look(Context *ctx, XmlNode *equation, const Json *look) {
    Json *own = json_new_object(ctx);
    json_add(own, "font_size", json_copy(ctx, json_get(look, "font_size")));
    json_add(own, "color", json_copy(ctx, json_get(look, "color")));
    EACH_BELOW (node, json_first(own) ? equation : NULL, NULL)
        if (equation_look(ctx, node))
            TRY(text_run_apply_look(ctx, equation_look(ctx, node), own));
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
        else if (xml_is(child, "a14:m"))
            TRY(equation_apply_look(ctx, child, look));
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
    EACH_SHAPE (member, xml_is(shape, "p:grpSp") ? shape : NULL)
        if (shape_is(member))
            TRY(apply_paint(ctx, member, op));
    EACH_BELOW (cell, xml_is(shape, "p:graphicFrame") ? shape : NULL, "a:tc") {
        TRY(text_apply_look(ctx, cell, op));
        if (json_get(op, "fill"))
            TRY(color_set_fill(ctx, xml_ensure(ctx, cell, "a:tcPr"), json_string(op, "fill", NULL)));
    }
    /* The fill of an equation's twin is the picture of it. */
    if (!xml_ancestor(shape, "mc:Fallback") || !xml_at(shape, "p:spPr/a:blipFill"))
        TRY(color_set_fill(ctx, xml_child(shape, "p:spPr"), json_string(op, "fill", NULL)));
    TRY(apply_outline(ctx, xml_child(shape, "p:spPr"), op));
    return text_apply_look(ctx, shape, op);
}

static int rotate(Page *page, XmlNode *shape, double degrees) {
    Pose pose = page_pose_of(page, shape);
    int64_t angle = llround(fmod(degrees, 360) * 60000),
            own = shape_transform(shape) ? shape_rotation(shape) : pose.angle;
    if (xml_is(shape, "p:graphicFrame") && angle)
        return FAIL(page->ctx, QUIRE_INVALID_ARGUMENT, "Leave out rotation.",
                    "shape %" PRId64 " is a table, a chart or another object that PowerPoint does not turn",
                    shape_id(shape));
    pose.angle = (pose.angle + angle - own + 2 * (int64_t)FULL_TURN) % FULL_TURN;
    TRY(page_note_stray(page, shape));
    page_pose_shape(page, shape, pose);
    return 0;
}

int shape_apply_look(Page *page, XmlNode *shape, const Json *op) {
    Context *ctx = page->ctx;
    XmlNode *identity = shape_identity(shape), *old = xml_child(identity, "a:hlinkClick"), *click;
    const char *link = json_string(op, "link", NULL);
    if (json_get(op, "name"))
        xml_set(ctx, identity, "name", json_string(op, "name", ""));
    if (json_get(op, "alt"))
        xml_set(ctx, identity, "descr", json_string(op, "alt", ""));
    if (json_get(op, "rotation"))
        TRY(rotate(page, shape, json_number(op, "rotation", 0)));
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
