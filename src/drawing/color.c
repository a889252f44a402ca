#include "drawing/color.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>

#define FILLS "a:noFill a:solidFill a:gradFill a:blipFill a:pattFill a:grpFill"

static bool parse_hex(uint32_t *rgb, const char *text) {
    if (!text || strlen(text) != 6 || strspn(text, "0123456789abcdefABCDEF") != 6)
        return false;
    *rgb = (uint32_t)strtoul(text, NULL, 16);
    return true;
}

/* Scales and shifts the lightness, keeping hue and saturation. */
static uint32_t relight(uint32_t rgb, double scale, double shift) {
    double channels[] = {(rgb >> 16 & 255) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0};
    double old =
        (fmax(channels[0], fmax(channels[1], channels[2])) + fmin(channels[0], fmin(channels[1], channels[2]))) / 2;
    double new = fmin(1, fmax(0, old * scale + shift)), reach = 1 - fabs(2 * old - 1);
    uint32_t result = 0;
    for (size_t index = 0; index < COUNT(channels); index++) {
        double value = new + (reach > 0 ? (channels[index] - old) * (1 - fabs(2 * new - 1)) / reach : 0);
        result = result << 8 | (uint32_t)lround(255 * fmin(1, fmax(0, value)));
    }
    return result;
}

int color_parse(Color *out, Context *ctx, const char *text) {
    static const char *const schemes[] = {"bg1",     "tx1",     "bg2",     "tx2",     "accent1", "accent2",
                                          "accent3", "accent4", "accent5", "accent6", "hlink"};
    static const uint32_t plain[] = {0,        0xFFFFFF, 0xC00000, 0x2E7D32, 0x1F5F9E,
                                     0xFFD500, 0xE07B27, 0x7030A0, 0x808080, 0x808080};
    size_t size = strcspn(text, "+-");
    const char *name = text_lower(ctx, slice_copy(ctx, slice_trim((Slice){text, size})));
    int64_t lighter = text[size] ? integer_or(text + size + 1, 1000) : 0;
    int named = text_index(name, "black white red green blue yellow orange purple gray grey"),
        theme = MAX(
            text_index(name,
                       "background1 text1 background2 text2 accent1 accent2 accent3 accent4 accent5 accent6 hyperlink"),
            text_index(name, "bg1 tx1 bg2 tx2"));
    *out = (Color){
        .scheme = theme >= 0 ? schemes[theme] : NULL, .theme_index = theme, .rgb = named >= 0 ? plain[named] : 0};
    if (lighter < 0 || lighter > 100 || (theme < 0 && named < 0 && !parse_hex(&out->rgb, name + (*name == '#'))))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Give \"#1F5F9E\", or a theme colour: accent1 to accent6, text1, text2, background1, background2. "
                    "\"accent1+40\" is lighter and \"accent1-25\" darker.",
                    "\"%s\" is no colour", text_brief(ctx, text, 40));
    out->lighter = (int)(text[size] == '-' ? -lighter : lighter);
    if (theme < 0 && lighter) {
        out->rgb = relight(out->rgb, 1 - (double)lighter / 100, MAX(out->lighter, 0) / 100.0);
        out->lighter = 0;
    }
    return 0;
}

XmlNode *color_node(Context *ctx, Color color) {
    XmlNode *node = xml_new(ctx, color.scheme ? "a:schemeClr" : "a:srgbClr");
    xml_set(ctx, node, "val", color.scheme ? color.scheme : text_format(ctx, "%06X", color.rgb));
    if (color.lighter)
        xml_set_integer(ctx, xml_add(ctx, node, "a:lumMod"), "val", (100 - abs(color.lighter)) * 1000);
    if (color.lighter > 0)
        xml_set_integer(ctx, xml_add(ctx, node, "a:lumOff"), "val", color.lighter * 1000);
    return node;
}

int color_fill(XmlNode **out, Context *ctx, const char *text) {
    Color color;
    *out = xml_new(ctx, text_equal(text, "none") ? "a:noFill" : "a:solidFill");
    if (text_equal(text, "none"))
        return 0;
    TRY(color_parse(&color, ctx, text));
    xml_append(*out, color_node(ctx, color));
    return 0;
}

int color_set_fill(Context *ctx, XmlNode *properties, const char *text) {
    XmlNode *fill, *before = NULL;
    if (!text)
        return 0;
    TRY(color_fill(&fill, ctx, text));
    xml_remove_children(properties, FILLS);
    const char *earlier = xml_is_any(properties, "a:rPr a:defRPr a:endParaRPr")
                              ? "a:ln"
                              : "a:xfrm a:custGeom a:prstGeom a:lnL a:lnR a:lnT a:lnB a:lnTlToBr a:lnBlToTr a:cell3D";
    EACH_CHILD (child, properties)
        before = xml_is_any(child, earlier) ? child : before;
    if (before)
        xml_insert_after(before, fill);
    else
        xml_prepend(properties, fill);
    return 0;
}

XmlNode *color_outline(Context *ctx, XmlNode *properties) {
    return xml_ensure(ctx, properties, "a:ln");
}

static double fraction(const XmlNode *node, double fallback) {
    const char *text = xml_get(node, "val");
    return text ? strtod(text, NULL) / (text_ends(text, "%") ? 100 : 100000) : fallback;
}

bool color_resolve(uint32_t *rgb, const XmlNode *color, const XmlNode *theme, const XmlNode *map) {
    static const char *const unmapped[] = {"lt1", "dk1", "lt2", "dk2"};
    const XmlNode *base = color;
    if (xml_is(color, "a:schemeClr")) {
        const char *name = text_or(xml_get(color, "val"), "");
        int index = text_index(name, "bg1 tx1 bg2 tx2");
        name = text_or(xml_get(map, name), index >= 0 ? unmapped[index] : name);
        base = NULL;
        EACH_CHILD (entry, xml_at(theme, "a:themeElements/a:clrScheme"))
            base = text_equal(xml_local(entry), name) ? xml_child(entry, NULL) : base;
    }
    if (!parse_hex(rgb, xml_get(base, xml_is(base, "a:sysClr") ? "lastClr" : "val")))
        return false;
    EACH_CHILD (change, color)
        if (!xml_is_any(change, "a:lumMod a:lumOff"))
            return false;
    *rgb = relight(*rgb, fraction(xml_child(color, "a:lumMod"), 1), fraction(xml_child(color, "a:lumOff"), 0));
    return true;
}

static double luminance(uint32_t rgb) {
    static const double weights[] = {0.0722, 0.7152, 0.2126};
    double sum = 0;
    for (size_t index = 0; index < COUNT(weights); index++, rgb >>= 8) {
        double value = (rgb & 255) / 255.0;
        sum += weights[index] * (value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    return sum;
}

double color_contrast(uint32_t first, uint32_t second) {
    double a = luminance(first) + 0.05, b = luminance(second) + 0.05;
    return fmax(a, b) / fmin(a, b);
}

int color_difference(uint32_t first, uint32_t second) {
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8)
        sum += abs((int)(first >> shift & 255) - (int)(second >> shift & 255));
    return sum;
}
