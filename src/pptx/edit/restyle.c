/* Turning fixed colours and named fonts into those of a theme. Colours that differed still do. */
#include "drawing/color.h"
#include "drawing/theme.h"
#include "pptx/edit/transfer.h"

#include <math.h>

enum { ACCENTS = 6, HUE_REACH = 18 };

typedef struct Shade {
    uint32_t rgb;
    double hue, lightness;
    bool is_grey;
} Shade;

static Shade shade_of(uint32_t rgb) {
    double red = (rgb >> 16 & 255) / 255.0, green = (rgb >> 8 & 255) / 255.0, blue = (rgb & 255) / 255.0,
           high = fmax(red, fmax(green, blue)), low = fmin(red, fmin(green, blue));
    return (Shade){rgb, atan2(sqrt(3) * (green - blue), 2 * red - green - blue) * 180 / M_PI, (high + low) / 2,
                   high - low < 0.05};
}

static Shade themed(Context *ctx, const Styling *styling, const char *name) {
    uint32_t rgb = 0;
    SCRATCH(scratch, ctx);
    color_resolve(&rgb, color_node(&scratch, (Color){.scheme = name}), styling->theme, styling->color_map);
    return shade_of(rgb);
}

static const char *accent_name(int number) {
    static const char *const names[] = {"accent1", "accent2", "accent3", "accent4", "accent5", "accent6"};
    return names[number - 1];
}

static double hue_distance(double first, double second) {
    return fabs(remainder(first - second, 360));
}

static Hue *hue_of(const Recoloring *job, Shade shade) {
    EACH (hue, &job->hues)
        if (hue_distance(hue->hue, shade.hue) < HUE_REACH)
            return hue;
    return NULL;
}

/* Not the colours of shadows and pictures, nor that of a change which an arrow marks. */
static bool read_fixed(Shade *out, const XmlNode *color) {
    XmlNode plain = {.name = color->name, .attributes = color->attributes};
    const char *text = xml_text(xml_child(xml_ancestor(color, "a:r"), "a:t"));
    uint32_t rgb;
    if (!xml_is_any(color->parent, "a:solidFill a:gs a:buClr a:fgClr a:bgClr") || text_starts(text, "▲") ||
        text_starts(text, "▼") || xml_child(color, "a:lumMod") || xml_child(color, "a:lumOff") ||
        !color_resolve(&rgb, &plain, NULL, NULL))
        return false;
    *out = shade_of(rgb);
    return true;
}

static bool is_middling(double lightness) {
    return lightness > 0.15 && lightness < 0.72;
}

int recoloring_survey(Recoloring *job, const XmlNode *top) {
    EACH_BELOW (color, top, "a:schemeClr")
        if (xml_is_any(color->parent, "a:solidFill a:gs"))
            job->is_taken[text_index(xml_get(color, "val"), "accent1 accent2 accent3 accent4 accent5 accent6") + 1] =
                true;
    EACH_BELOW (color, top, "a:srgbClr") {
        Shade shade;
        if (!read_fixed(&shade, color) || shade.is_grey)
            continue;
        if (!hue_of(job, shade))
            TRY(LIST_ADD(job->ctx, &job->hues, (Hue){.hue = shade.hue}));
        Hue *hue = hue_of(job, shade);
        hue->uses++;
        if (hue->lightness <= 0 && is_middling(shade.lightness))
            hue->lightness = shade.lightness;
    }
    return 0;
}

static bool is_red(const Hue *hue) {
    return hue_distance(hue->hue, 0) < 15;
}

static bool is_green(const Hue *hue) {
    return hue_distance(hue->hue, 125) < 40;
}

/* The accent that has this hue in a theme, or 0. */
static int accent_like(const Recoloring *job, const Hue *hue, const Styling *styling, double reach) {
    for (int number = 1; number <= ACCENTS; number++) {
        Shade shade = themed(job->ctx, styling, accent_name(number));
        if (!shade.is_grey && hue_distance(shade.hue, hue->hue) < reach)
            return number;
    }
    return 0;
}

void recoloring_decide(Recoloring *job, const Styling *before, const Styling *after) {
    bool has_red = false, has_green = false, is_given[ACCENTS + 1] = {0};
    EACH (hue, &job->hues) {
        has_red |= is_red(hue);
        has_green |= is_green(hue);
    }
    /* Red beside green means bad and good, and so does the amber between them. */
    EACH (hue, &job->hues)
        if (has_red && has_green && (is_red(hue) || is_green(hue) || hue_distance(hue->hue, 45) < 16))
            hue->uses = 0;
    for (;;) {
        Hue *next = NULL;
        EACH (hue, &job->hues)
            next = hue->uses > (next ? next->uses : 0) ? hue : next;
        if (!next)
            return;
        int number = accent_like(job, next, before, 3);
        if (!number || is_given[number]) {
            number = accent_like(job, next, after, HUE_REACH);
            for (int other = 1; other <= ACCENTS + 1 && (!number || is_given[number] || job->is_taken[number]); other++)
                number = other <= ACCENTS ? other : 0;
        }
        next->accent = number;
        next->uses = 0;
        is_given[number] = true;
    }
}

/* The theme colour, made lighter or darker until it has this lightness. */
static Color relit(const char *name, Shade base, double lightness) {
    double change = lightness > base.lightness ? (lightness - base.lightness) / (1 - base.lightness)
                                               : lightness / fmax(base.lightness, 0.01) - 1;
    return (Color){.scheme = name, .lighter = (int)lround(change * 100)};
}

static bool counterpart(Color *out, const Recoloring *job, Shade shade, const Styling *before, const Styling *after) {
    static const char *const names[] = {"tx1",     "bg1",     "tx2",     "bg2",     "accent1",
                                        "accent2", "accent3", "accent4", "accent5", "accent6"};
    Context *ctx = job->ctx;
    const Hue *hue = shade.is_grey ? NULL : hue_of(job, shade);
    if (hue && !hue->accent)
        return false;
    for (size_t index = 0; index < COUNT(names); index++) {
        *out = (Color){.scheme = names[index]};
        if (themed(ctx, before, names[index]).rgb == shade.rgb)
            return true;
    }
    bool is_light = themed(ctx, after, "bg1").lightness > 0.5,
         is_turned = is_light != (themed(ctx, before, "bg1").lightness > 0.5);
    double lightness = is_turned ? 1 - shade.lightness : shade.lightness;
    if (!hue) {
        const char *name = (lightness > 0.15) == is_light ? "bg1" : "tx1";
        *out = lightness > 0.15 && lightness < 0.98 ? relit(name, themed(ctx, after, name), lightness)
                                                    : (Color){.scheme = name};
        return shade.is_grey;
    }
    Shade base = themed(ctx, after, accent_name(hue->accent));
    if (is_middling(shade.lightness))
        lightness = fmin(fmax(base.lightness + shade.lightness - hue->lightness, 0.08), 0.92);
    *out = relit(accent_name(hue->accent), base, lightness);
    return true;
}

void recoloring_apply(const Recoloring *job, XmlNode *top, const Styling *before, const Styling *after) {
    EACH_BELOW (color, top, NULL) {
        Shade shade;
        Color themed_color;
        if (!xml_is(color, "a:srgbClr") || !read_fixed(&shade, color) ||
            !counterpart(&themed_color, job, shade, before, after))
            continue;
        xml_rename(color, "a:schemeClr");
        xml_set(job->ctx, color, "val", themed_color.scheme);
        for (XmlNode *changes = color_node(job->ctx, themed_color); changes && changes->last;)
            xml_prepend(color, changes->last);
    }
}

static bool is_light_in(const Styling *styling, const XmlNode *color) {
    uint32_t rgb;
    return color_resolve(&rgb, color, styling->theme, styling->color_map) &&
           color_contrast(rgb, 0) > color_contrast(rgb, 0xFFFFFF);
}

void shape_keep_fill_light(Page *page, XmlNode *shape, const Styling *before) {
    enum { THICKEST_RULE = 12 * EMU_PER_POINT, TINT = 80 };
    Box box = page_box_of(page, shape);
    EACH_BELOW (color, MIN(box.width, box.height) > THICKEST_RULE ? shape : NULL, "a:schemeClr") {
        const XmlNode *fill = xml_is(color->parent, "a:gs") ? xml_ancestor(color, "a:gradFill") : color->parent;
        bool is_fill = fill && (xml_is(fill, "a:fillRef") || xml_is(fill->parent, "p:spPr"));
        if (!is_fill || !text_in(xml_get(color, "val"), "tx1 tx2") || xml_child(color, "a:alpha") ||
            !is_light_in(before, color) || is_light_in(&page->styling, color))
            continue;
        xml_set(page->ctx, color, "val", "accent1");
        xml_remove_children(color, NULL);
        for (XmlNode *tint = color_node(page->ctx, (Color){.scheme = "accent1", .lighter = TINT}); tint && tint->last;)
            xml_prepend(color, tint->last);
    }
}

void fonts_follow_theme(Context *ctx, XmlNode *top, const Styling *before, const Styling *after) {
    static const char *const special[] = {"mono",  "courier", "consol", "code", "menlo",
                                          "dings", "symbol",  "math",   "emoji"};
    const char *heading = theme_font(before->theme, "+mj-lt");
    EACH_BELOW (font, top, "a:latin") {
        const char *family = text_or(xml_get(font, "typeface"), "");
        bool stays = *family == '+';
        for (size_t index = 0; index < COUNT(special); index++)
            stays |= strcasestr(family, special[index]) != NULL;
        if (stays)
            continue;
        bool is_heading = text_equal(family, heading) && !text_equal(family, theme_font(before->theme, NULL));
        while (font->attributes)
            xml_set(ctx, font, font->attributes->name, NULL);
        xml_set(ctx, font, "typeface", is_heading ? "+mj-lt" : "+mn-lt");
    }
    /* A theme that names no East Asian font leaves the deck its own. */
    const XmlNode *asian = xml_at(after->theme, "a:themeElements/a:fontScheme/a:minorFont/a:ea");
    EACH_BELOW (font, text_is_empty(xml_get(asian, "typeface")) ? NULL : top, "a:ea") {
        if (!font_is_east_asian(text_or(xml_get(font, "typeface"), "")))
            continue;
        while (font->attributes)
            xml_set(ctx, font, font->attributes->name, NULL);
        xml_set(ctx, font, "typeface", "+mn-ea");
    }
}
