/* Text that is hard to tell from what lies behind it. Where that is a picture or a gradient, nothing is said. */
#include "drawing/color.h"
#include "pptx/check/check.h"

#define FILLS "a:noFill a:solidFill a:gradFill a:blipFill a:pattFill a:grpFill"
/* Below WCAG's 3 for large text, so that white on a brand's orange passes. */
#define LEAST_CONTRAST 2.2

static const XmlNode *fill_in(const XmlNode *properties) {
    EACH_CHILD (child, properties)
        if (xml_is_any(child, FILLS))
            return child;
    return NULL;
}

/* The element that fills a shape, or NULL if it is clear. */
static const XmlNode *paint_of(const XmlNode *shape, Lineage lineage) {
    const XmlNode *ancestry[3];
    if (xml_is_any(shape, "p:pic p:grpSp p:graphicFrame"))
        return shape;
    shape_ancestry(ancestry, shape, lineage);
    for (size_t index = 0; index < COUNT(ancestry); index++) {
        const XmlNode *fill = fill_in(xml_child(ancestry[index], "p:spPr")),
                      *themed = xml_at(ancestry[index], "p:style/a:fillRef");
        if (fill || xml_integer(themed, "idx", 0))
            return xml_is(fill, "a:noFill") ? NULL : fill ? fill : themed;
    }
    return NULL;
}

/* Lays a shape over what was behind the text so far. One that covers only part of it makes that unknown. */
static const XmlNode *cover(const XmlNode *behind, const XmlNode *shape, Box box, Box ink, Lineage lineage) {
    double shared = box_shared_area(box, ink);
    const XmlNode *paint = shared > 0 && !xml_is(shape, "p:cxnSp") ? paint_of(shape, lineage) : NULL;
    return !paint ? behind : shared > 0.8 * box_shared_area(ink, ink) ? paint : shape;
}

static const XmlNode *backdrop(const Inspection *slide, const Seen *seen) {
    const XmlNode *const pages[] = {slide->styling.lineage.master, slide->styling.lineage.layout, slide->root},
                         *behind = NULL;
    for (size_t index = 0; index < COUNT(pages); index++) {
        const XmlNode *background = xml_child(xml_at(pages[index], "p:cSld/p:bg"), NULL);
        behind = !background ? behind : xml_is(background, "p:bgRef") ? background : fill_in(background);
    }
    for (size_t index = !xml_boolean(pages[1], "showMasterSp", true);
         index < 2 && xml_boolean(pages[2], "showMasterSp", true); index++) {
        EACH_CHILD (shape, xml_at(pages[index], "p:cSld/p:spTree")) {
            Box box;
            if (shape_is(shape) && !shape_placeholder(shape) && shape_box(&box, shape, (Lineage){0}))
                behind = cover(behind, shape, box, seen->ink, (Lineage){0});
        }
    }
    for (const Seen *other = slide->shapes.items; other <= seen; other++)
        behind = cover(behind, other->shape, other->box, seen->ink, slide->styling.lineage);
    return behind;
}

static bool resolve(uint32_t *rgb, const Inspection *slide, const XmlNode *paint) {
    int64_t themed = xml_integer(paint, "idx", 0);
    bool is_plain = xml_is_any(paint, "a:solidFill a:fontRef") ||
                    (xml_is_any(paint, "a:fillRef p:bgRef") && (themed == 1 || themed == 1001));
    const XmlNode *own_map = xml_at(slide->root, "p:clrMapOvr/a:overrideClrMapping");
    return is_plain && color_resolve(rgb, xml_child(paint, NULL), slide->styling.theme,
                                     own_map ? own_map : slide->styling.color_map);
}

static const XmlNode *ink_of(const Inspection *slide, const XmlNode *shape, const XmlNode *run) {
    ParagraphStyle style = text_style_of(&slide->styling, shape, run->parent);
    const XmlNode *ink = fill_in(xml_child(run, "a:rPr")), *themed = xml_at(shape, "p:style/a:fontRef");
    for (size_t index = 1; index < COUNT(style.sources) && !ink; index++)
        ink = index == 2 && xml_child(themed, NULL) ? themed : fill_in(xml_child(style.sources[index], "a:defRPr"));
    return ink;
}

void inspect_contrast(const Inspection *slide, const Seen *seen) {
    enum { MOST_SHAPES = 400 };
    uint32_t background, color;
    if (slide->shapes.count > MOST_SHAPES || text_in(shape_placeholder_type(seen->shape), "dt ftr sldNum") ||
        !resolve(&background, slide, backdrop(slide, seen)))
        return;
    EACH_BELOW (run, seen->shape, "a:r") {
        const XmlNode *look = xml_child(run, "a:rPr");
        if (xml_child(look, "a:hlinkClick") || xml_child(look, "a:highlight") || xml_child(look, "a:ln") ||
            !slice_trim(slice_of(xml_text(xml_child(run, "a:t")))).size ||
            !resolve(&color, slide, ink_of(slide, seen->shape, run)) ||
            color_contrast(color, background) >= LEAST_CONTRAST)
            continue;
        check_report(slide->check, SEVERITY_WARNING, "low_contrast", inspection_place(slide, seen),
                     "Change its color or its fill with set_shape.",
                     "Text in #%06X on #%06X has a contrast of only %.1f to 1.", color, background,
                     color_contrast(color, background));
        return;
    }
}
