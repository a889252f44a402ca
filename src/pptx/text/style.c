/* What text inherits. */
#include "drawing/color.h"
#include "drawing/theme.h"
#include "pptx/text/text.h"

#include <math.h>
#include <stdlib.h>

int slide_styling(Styling *out, const Deck *deck, Part *slide) {
    Part *layout, *master;
    XmlNode *theme;
    TRY(slide_lineage(&out->lineage, slide));
    TRY(part_related(&layout, slide, "slideLayout"));
    TRY(part_related(&master, layout, "slideMaster"));
    TRY(part_related_xml(&theme, master, "theme"));
    const XmlNode *own_map = xml_at(out->lineage.layout, "p:clrMapOvr/a:overrideClrMapping");
    *out = (Styling){out->lineage, theme, own_map ? own_map : xml_child(out->lineage.master, "p:clrMap"),
                     xml_child(deck->root, "p:defaultTextStyle")};
    return 0;
}

double styling_contrast(Context *ctx, const Styling *styling, const char *scheme) {
    uint32_t color, background;
    bool known =
        color_resolve(&color, color_node(ctx, (Color){.scheme = scheme}), styling->theme, styling->color_map) &&
        color_resolve(&background, color_node(ctx, (Color){.scheme = "bg1"}), styling->theme, styling->color_map);
    return known ? color_contrast(color, background) : 21;
}

XmlNode *text_body(const XmlNode *shape) {
    return xml_child(shape, xml_is(shape, "a:tc") ? "a:txBody" : "p:txBody");
}

int text_level(const XmlNode *paragraph) {
    int64_t level = xml_integer(xml_child(paragraph, "a:pPr"), "lvl", 0);
    return (int)MIN(MAX(level, 0), TEXT_LEVELS - 1);
}

ParagraphStyle text_style_of(const Styling *styling, const XmlNode *shape, const XmlNode *paragraph) {
    const XmlNode *ancestry[3];
    const char *type = shape_placeholder_type(shape);
    char name[] = "a:lvl1pPr";
    name[5] = (char)('1' + text_level(paragraph));
    shape_ancestry(ancestry, shape, styling->lineage);
    ParagraphStyle style = {{xml_child(paragraph, "a:pPr")}};
    for (size_t index = 0; index < COUNT(ancestry); index++)
        style.sources[index + 1] = xml_child(xml_child(text_body(ancestry[index]), "a:lstStyle"), name);
    if (type && !text_in(type, "dt ftr sldNum hdr"))
        style.sources[4] = xml_child(xml_at(styling->lineage.master, shape_is_title(shape) ? "p:txStyles/p:titleStyle"
                                                                                           : "p:txStyles/p:bodyStyle"),
                                     name);
    style.sources[5] = xml_child(styling->defaults, name);
    return style;
}

const XmlNode *text_style_child(const ParagraphStyle *style, const char *names) {
    for (size_t index = 0; index < COUNT(style->sources); index++)
        EACH_CHILD (child, style->sources[index])
            if (xml_is_any(child, names))
                return child;
    return NULL;
}

const XmlNode *text_style_bullet(const ParagraphStyle *style) {
    const XmlNode *bullet = text_style_child(style, "a:buNone a:buChar a:buAutoNum a:buBlip");
    return xml_is(bullet, "a:buNone") ? NULL : bullet;
}

Font text_style_font(const Styling *styling, const ParagraphStyle *style, const XmlNode *look) {
    Font font = {.size = 18};
    for (size_t index = COUNT(style->sources); index--;) {
        const XmlNode *source = index ? xml_child(style->sources[index], "a:defRPr") : look;
        font = (Font){text_or(xml_get(xml_child(source, "a:latin"), "typeface"), font.family),
                      xml_number(source, "sz", font.size * 100) / 100, xml_boolean(source, "b", font.bold),
                      xml_boolean(source, "i", font.italic)};
    }
    font.family = theme_font(styling->theme, font.family);
    font.size = fmin(fmax(font.size, 1), 4000);
    return font;
}

const XmlNode *text_autofit(const Styling *styling, const XmlNode *shape) {
    const XmlNode *ancestry[3];
    shape_ancestry(ancestry, shape, styling->lineage);
    for (size_t index = 0; index < COUNT(ancestry); index++)
        EACH_CHILD (child, xml_child(text_body(ancestry[index]), "a:bodyPr"))
            if (xml_is_any(child, "a:noAutofit a:normAutofit a:spAutoFit"))
                return child;
    return NULL;
}

double text_share(const XmlNode *node, const char *attribute, double fallback) {
    const char *text = xml_get(node, attribute);
    return text ? fmin(fmax(strtod(text, NULL) / (text_ends(text, "%") ? 100 : 100000), 0), 100) : fallback;
}
