#include "pptx/ground.h"

#include "drawing/color.h"

#include <math.h>

#define FILLS "a:noFill a:solidFill a:gradFill a:blipFill a:pattFill"

typedef struct Paint {
    bool is_known;
    uint32_t rgb;
    double opacity;
} Paint;

double box_covered(Box box, Box other) {
    double across = (double)(MIN(box.x + box.width, other.x + other.width) - MAX(box.x, other.x)),
           down = (double)(MIN(box.y + box.height, other.y + other.height) - MAX(box.y, other.y));
    return across > 0 && down > 0 ? across * down / ((double)box.width * (double)box.height) : 0;
}

static int list_artwork(NodeList *out, Context *ctx, const XmlNode *parent) {
    EACH_CHILD (shape, parent) {
        if (!shape_is(shape) || shape_placeholder(shape) || xml_boolean(shape_identity(shape), "hidden", false))
            continue;
        if (xml_is(shape, "p:grpSp"))
            TRY(list_artwork(out, ctx, shape));
        else
            TRY(LIST_ADD(ctx, out, shape));
    }
    return 0;
}

int ground_artwork(NodeList *out, Context *ctx, Lineage lineage, const XmlNode *root) {
    *out = (NodeList){0};
    if (!xml_boolean(root, "showMasterSp", true))
        return 0;
    if (xml_boolean(lineage.layout, "showMasterSp", true))
        TRY(list_artwork(out, ctx, xml_at(lineage.master, "p:cSld/p:spTree")));
    return list_artwork(out, ctx, xml_at(lineage.layout, "p:cSld/p:spTree"));
}

uint32_t ground_mix(uint32_t under, uint32_t over, double share) {
    uint32_t rgb = 0;
    for (int shift = 0; shift < 24; shift += 8)
        rgb |= (uint32_t)lround((under >> shift & 255) * (1 - share) + (over >> shift & 255) * share) << shift;
    return rgb;
}

/* `given` is the colour that stands for phClr in a theme's fill. */
static Paint paint_of_color(Context *ctx, const Styling *styling, const XmlNode *color, const XmlNode *given) {
    Paint paint = {.opacity = fmin(text_share(xml_child(color, "a:alpha"), "val", 1), 1)};
    if (text_equal(xml_get(color, "val"), "phClr")) {
        Paint base = paint_of_color(ctx, styling, given, NULL);
        paint.is_known = base.is_known;
        paint.rgb = base.rgb;
    } else if (xml_is(color, "a:prstClr")) {
        paint.is_known = text_in(xml_get(color, "val"), "black white");
        paint.rgb = text_equal(xml_get(color, "val"), "white") ? 0xFFFFFF : 0;
    } else if (color) {
        XmlNode *plain = xml_copy(ctx, color);
        EACH_CHILD (change, plain)
            if (!xml_is_any(change, "a:lumMod a:lumOff"))
                xml_remove(change);
        paint.is_known = color_resolve(&paint.rgb, plain, styling->theme, styling->color_map);
    }
    paint.rgb = ground_mix(0xFFFFFF, paint.rgb, fmin(text_share(xml_child(color, "a:tint"), "val", 1), 1));
    paint.rgb = ground_mix(0, paint.rgb, sqrt(fmin(text_share(xml_child(color, "a:shade"), "val", 1), 1)));
    return paint;
}

static Paint paint_of_fill(Context *ctx, const Styling *styling, const XmlNode *fill, const XmlNode *given) {
    if (!fill || xml_is(fill, "a:noFill"))
        return (Paint){.is_known = true};
    if (xml_is(fill, "a:solidFill"))
        return paint_of_color(ctx, styling, xml_child(fill, NULL), given);
    if (xml_is(fill, "a:pattFill"))
        return paint_of_color(ctx, styling, xml_child(xml_child(fill, "a:bgClr"), NULL), given);
    if (given && xml_find(fill, "a:duotone"))
        return paint_of_color(ctx, styling, given, NULL);
    Paint mean = {.is_known = xml_at(fill, "a:gsLst/a:gs"), .opacity = 1};
    double count = 0;
    EACH_CHILD (stop, xml_child(fill, "a:gsLst")) {
        Paint paint = paint_of_color(ctx, styling, xml_child(stop, NULL), given);
        count++;
        mean = (Paint){mean.is_known && paint.is_known, ground_mix(mean.rgb, paint.rgb, 1 / count),
                       mean.opacity + (paint.opacity - mean.opacity) / count};
    }
    return mean;
}

/* A p:bgRef or an a:fillRef counts the theme's fills from 1, and its backgrounds from 1001. */
static const XmlNode *themed_fill(const Styling *styling, const XmlNode *reference) {
    int64_t index = xml_integer(reference, "idx", 0);
    const XmlNode *fill = xml_child(xml_child(xml_at(styling->theme, "a:themeElements/a:fmtScheme"),
                                              index > 1000 ? "a:bgFillStyleLst" : "a:fillStyleLst"),
                                    NULL);
    for (int64_t step = 1; fill && step < index % 1000; step++)
        fill = xml_next(fill, NULL);
    return index % 1000 ? fill : NULL;
}

static Paint paint_of_reference(Context *ctx, const Styling *styling, const XmlNode *reference) {
    return paint_of_fill(ctx, styling, themed_fill(styling, reference), xml_child(reference, NULL));
}

static const XmlNode *fill_among(const XmlNode *properties) {
    EACH_CHILD (child, properties)
        if (xml_is_any(child, FILLS))
            return child;
    return NULL;
}

static bool is_picture(const XmlNode *shape) {
    return xml_is(shape, "p:pic") || (xml_is(shape, "p:graphicFrame") && xml_find(shape, "p:oleObj"));
}

static Paint paint_of_shape(Context *ctx, const Styling *styling, const XmlNode *shape) {
    const XmlNode *ancestry[3];
    if (is_picture(shape))
        return (Paint){.opacity = 1};
    if (xml_at(shape, "p:spPr/a:grpFill")) {
        const XmlNode *group = xml_ancestor(shape, "p:grpSp");
        while (xml_at(group, "p:grpSpPr/a:grpFill"))
            group = xml_ancestor(group, "p:grpSp");
        return paint_of_fill(ctx, styling, fill_among(xml_child(group, "p:grpSpPr")), NULL);
    }
    shape_ancestry(ancestry, shape, styling->lineage);
    for (size_t index = 0; index < COUNT(ancestry) && xml_is(shape, "p:sp"); index++) {
        const XmlNode *fill = fill_among(xml_child(ancestry[index], "p:spPr")),
                      *themed = xml_at(ancestry[index], "p:style/a:fillRef");
        if (fill)
            return paint_of_fill(ctx, styling, fill, NULL);
        if (themed)
            return paint_of_reference(ctx, styling, themed);
    }
    return (Paint){.is_known = true};
}

static Paint lay_over(Paint under, Context *ctx, const Styling *styling, const XmlNode *shape, Box box) {
    Box own;
    double share = shape_box(&own, shape, styling->lineage) ? box_covered(box, own) : 0;
    if (share < 0.3)
        return under;
    Paint over = paint_of_shape(ctx, styling, shape);
    if (over.is_known && over.opacity < 0.2)
        return under;
    bool is_whole = share > 0.6 && !xml_at(shape, "p:spPr/a:custGeom");
    return (Paint){is_whole && over.is_known && (under.is_known || over.opacity > 0.8),
                   ground_mix(under.rgb, over.rgb, over.opacity), 1};
}

static Paint paint_behind(Context *ctx, const Styling *styling, const XmlNode *root, const XmlNode *last, Box box) {
    const XmlNode *const pages[] = {styling->lineage.master, styling->lineage.layout, root};
    SCRATCH(scratch, ctx);
    NodeList artwork;
    Paint paint = {true, 0xFFFFFF, 1};
    for (size_t index = 0; index < COUNT(pages); index++) {
        const XmlNode *background = xml_child(xml_at(pages[index], "p:cSld/p:bg"), NULL);
        if (xml_is(background, "p:bgRef"))
            paint = paint_of_reference(&scratch, styling, background);
        else if (background)
            paint = paint_of_fill(&scratch, styling, fill_among(background), NULL);
    }
    paint.rgb = ground_mix(0xFFFFFF, paint.rgb, paint.opacity);
    if (ground_artwork(&artwork, &scratch, styling->lineage, root))
        return (Paint){0};
    EACH (shape, &artwork)
        paint = lay_over(paint, &scratch, styling, *shape, box);
    EACH_BELOW (shape, last ? xml_at(root, "p:cSld/p:spTree") : NULL, NULL) {
        if ((xml_is(shape, "p:sp") || is_picture(shape)) && shape != last)
            paint = lay_over(paint, &scratch, styling, shape, box);
        if (shape == last)
            break;
    }
    return paint;
}

bool ground_behind(uint32_t *rgb, Context *ctx, const Styling *styling, const XmlNode *root, const XmlNode *shape,
                   Box box) {
    Paint paint = paint_behind(ctx, styling, root, shape, box);
    *rgb = paint.rgb;
    return paint.is_known;
}

bool ground_color(uint32_t *rgb, Context *ctx, const Styling *styling, const XmlNode *root, const XmlNode *last,
                  Box box) {
    SCRATCH(scratch, ctx);
    Paint paint = paint_behind(ctx, styling, root, last, box);
    if (last)
        paint = lay_over(paint, &scratch, styling, last, box);
    *rgb = paint.rgb;
    return paint.is_known;
}

bool ground_fill(uint32_t *rgb, Context *ctx, const Styling *styling, const XmlNode *shape) {
    SCRATCH(scratch, ctx);
    Paint paint = paint_of_shape(&scratch, styling, shape);
    *rgb = paint.rgb;
    return paint.is_known && paint.opacity > 0.5;
}

bool ground_line(uint32_t *rgb, Context *ctx, const Styling *styling, const XmlNode *line, const XmlNode *reference) {
    SCRATCH(scratch, ctx);
    Paint paint = paint_of_fill(&scratch, styling, xml_child(line, "a:solidFill"), NULL);
    if (!fill_among(line) && xml_integer(reference, "idx", 0) > 0)
        paint = paint_of_color(&scratch, styling, xml_child(reference, NULL), NULL);
    *rgb = paint.rgb;
    return paint.is_known && paint.opacity > 0.5;
}

bool ground_lay(uint32_t *rgb, bool is_known, Context *ctx, const Styling *styling, const XmlNode *properties) {
    SCRATCH(scratch, ctx);
    Paint over = paint_of_fill(&scratch, styling, fill_among(properties), NULL);
    *rgb = ground_mix(*rgb, over.rgb, over.opacity);
    return over.is_known && (is_known || over.opacity > 0.8);
}

bool ground_has_fill(const XmlNode *properties) {
    return fill_among(properties);
}

static const XmlNode *background_of(const Styling *styling, const XmlNode *root) {
    const XmlNode *const pages[] = {root, styling->lineage.layout, styling->lineage.master};
    for (size_t index = 0; index < COUNT(pages); index++)
        if (xml_at(pages[index], "p:cSld/p:bg"))
            return xml_at(pages[index], "p:cSld/p:bg");
    return NULL;
}

bool ground_is_gradient(const Styling *styling, const XmlNode *root) {
    const XmlNode *background = background_of(styling, root);
    return xml_find(background, "a:gradFill") || xml_integer(xml_child(background, "p:bgRef"), "idx", 0) % 1000 > 1;
}

const XmlNode *ground_picture(const Styling *styling, const XmlNode *root) {
    const XmlNode *background = background_of(styling, root), *reference = xml_child(background, "p:bgRef");
    return xml_find(reference ? themed_fill(styling, reference) : background, "a:blip");
}

bool ground_ink(uint32_t *rgb, Context *ctx, const Styling *styling, const XmlNode *shape, const XmlNode *look) {
    SCRATCH(scratch, ctx);
    ParagraphStyle style = text_style_of(styling, shape, xml_ancestor(look, "a:p"));
    const XmlNode *fill = fill_among(look), *themed = xml_child(xml_at(shape, "p:style/a:fontRef"), NULL);
    for (size_t index = 1; index < COUNT(style.sources) && !fill && !(themed && index > 1); index++)
        fill = fill_among(xml_child(style.sources[index], "a:defRPr"));
    Paint paint = fill ? paint_of_fill(&scratch, styling, fill, NULL)
                       : paint_of_color(&scratch, styling,
                                        themed ? themed : color_node(&scratch, (Color){.scheme = "tx1"}), NULL);
    *rgb = paint.rgb;
    return paint.is_known && paint.opacity > 0;
}

bool ground_is_faint(uint32_t ground, double ratio) {
    bool is_dark = color_contrast(ground, 0xFFFFFF) > 4.5;
    return ratio < (is_dark ? 2.5 : 1.8);
}

bool ground_hides(uint32_t ground, uint32_t ink) {
    return ground_is_faint(ground, color_contrast(ink, ground));
}
