/* How a workbook's styles look, with every colour worked out. */
#include "drawing/color.h"
#include "scene/sheet.h"

#include <math.h>
#include <stdlib.h>

/* ECMA-376 part 1, 18.8.27. The first eight repeat the next eight. */
static const uint32_t PALETTE[] = {0x000000, 0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF,
                                   0x800000, 0x008000, 0x000080, 0x808000, 0x800080, 0x008080, 0xC0C0C0, 0x808080,
                                   0x9999FF, 0x993366, 0xFFFFCC, 0xCCFFFF, 0x660066, 0xFF8080, 0x0066CC, 0xCCCCFF,
                                   0x000080, 0xFF00FF, 0xFFFF00, 0x00FFFF, 0x800080, 0x800000, 0x008080, 0x0000FF,
                                   0x00CCFF, 0xCCFFFF, 0xCCFFCC, 0xFFFF99, 0x99CCFF, 0xFF99CC, 0xCC99FF, 0xFFCC99,
                                   0x3366FF, 0x33CCCC, 0x99CC00, 0xFFCC00, 0xFF9900, 0xFF6600, 0x666699, 0x969696,
                                   0x003366, 0x339966, 0x003300, 0x333300, 0x993300, 0x993366, 0x333399, 0x333333};

static const char *without_alpha(const char *argb) {
    return argb && strlen(argb) == 8 ? argb + 2 : argb;
}

static const char *indexed_color(Context *ctx, const Workbook *book, int64_t index) {
    int64_t position = 0;
    EACH_CHILD (own, xml_at(book->styles, "x:colors/x:indexedColors"))
        if (position++ == index && index < 64)
            return without_alpha(xml_get(own, "rgb"));
    int64_t place = index < 8 ? index : index - 8;
    return place >= 0 && place < (int64_t)COUNT(PALETTE) ? text_format(ctx, "%06X", PALETTE[place]) : NULL;
}

bool workbook_color(uint32_t *rgb, Context *ctx, Workbook *book, const XmlNode *color) {
    static const char *const schemes[] = {"lt1",     "dk1",     "lt2",     "dk2",     "accent1", "accent2",
                                          "accent3", "accent4", "accent5", "accent6", "hlink",   "folHlink"};
    int64_t scheme = xml_integer(color, "theme", -1);
    const char *fixed = xml_get(color, "rgb") ? without_alpha(xml_get(color, "rgb"))
                                              : indexed_color(ctx, book, xml_integer(color, "indexed", -1));
    XmlNode *theme = NULL;
    bool is_scheme = scheme >= 0 && scheme < (int64_t)COUNT(schemes);
    if ((!is_scheme && !fixed) || part_related_xml(&theme, book->package->main, "theme"))
        return false;
    XmlNode *node = xml_new(ctx, is_scheme ? "a:schemeClr" : "a:srgbClr");
    xml_set(ctx, node, "val", is_scheme ? schemes[scheme] : fixed);
    double tint = fmax(fmin(xml_number(color, "tint", 0), 1), -1);
    xml_set_integer(ctx, xml_add(ctx, node, "a:lumMod"), "val", llround((1 - fabs(tint)) * 100000));
    xml_set_integer(ctx, xml_add(ctx, node, "a:lumOff"), "val", llround(fmax(tint, 0) * 100000));
    return color_resolve(rgb, node, theme, NULL);
}

void look_set_color(Json *look, const char *key, Context *ctx, Workbook *book, const XmlNode *color) {
    uint32_t rgb;
    if (workbook_color(&rgb, ctx, book, color))
        json_set(look, key, json_new_string(ctx, text_format(ctx, "#%06X", rgb)));
}

static void add_font(Json *look, Context *ctx, Workbook *book, const XmlNode *font) {
    static const char *const flags[][2] = {
        {"bold", "x:b"}, {"italic", "x:i"}, {"strike", "x:strike"}, {"underline", "x:u"}};
    for (size_t index = 0; index < COUNT(flags); index++) {
        const XmlNode *flag = xml_child(font, flags[index][1]);
        if (flag && !json_get(look, flags[index][0]))
            json_add_boolean(ctx, look, flags[index][0], !text_in(text_or(xml_get(flag, "val"), "1"), "0 false none"));
    }
    if (!json_get(look, "color"))
        look_set_color(look, "color", ctx, book, xml_child(font, "x:color"));
}

static void add_borders(Json *look, Context *ctx, Workbook *book, const XmlNode *border) {
    EACH_CHILD (side, border) {
        const char *name = xml_local(side), *style = text_or(xml_get(side, "style"), "none");
        if (!text_in(name, "top right bottom left") || text_equal(style, "none") || json_get(look, name))
            continue;
        Json *line = json_add_object(ctx, look, name);
        json_add_string(ctx, line, "style", style);
        look_set_color(line, "color", ctx, book, xml_child(side, "x:color"));
    }
}

/* A gradient shows as its first colour, and a pattern as the mean of its two. */
static void add_fill(Json *look, Context *ctx, Workbook *book, const XmlNode *fill) {
    const XmlNode *pattern = xml_child(fill, "x:patternFill");
    const char *type = text_or(xml_get(pattern, "patternType"), "none");
    uint32_t front = 0, back = 0xFFFFFF;
    look_set_color(look, "fill", ctx, book, xml_at(fill, "x:gradientFill/x:stop/x:color"));
    if (text_equal(type, "solid"))
        look_set_color(look, "fill", ctx, book, xml_child(pattern, "x:fgColor"));
    if (text_in(type, "none solid"))
        return;
    workbook_color(&front, ctx, book, xml_child(pattern, "x:fgColor"));
    workbook_color(&back, ctx, book, xml_child(pattern, "x:bgColor"));
    json_add_string(ctx, look, "fill",
                    text_format(ctx, "color-mix(in srgb, #%06X %d%%, #%06X)", front,
                                text_starts(type, "dark") || text_starts(type, "medium") ? 50 : 20, back));
}

void look_of_style(Json *look, Context *ctx, Workbook *book, uint32_t style) {
    const XmlNode *format = style < book->cell_styles.count ? book->cell_styles.items[style] : NULL,
                  *font = workbook_style_at(book, "x:fonts", xml_integer(format, "fontId", 0)),
                  *alignment = xml_child(format, "x:alignment");
    json_add_string(ctx, look, "font", xml_get(xml_child(font, "x:name"), "val"));
    json_add_number(ctx, look, "size", xml_number(xml_child(font, "x:sz"), "val", 11));
    add_font(look, ctx, book, font);
    add_fill(look, ctx, book, workbook_style_at(book, "x:fills", xml_integer(format, "fillId", 0)));
    add_borders(look, ctx, book, workbook_style_at(book, "x:borders", xml_integer(format, "borderId", 0)));
    json_add_string(ctx, look, "align", xml_get(alignment, "horizontal"));
    json_add_string(ctx, look, "valign", xml_get(alignment, "vertical"));
    json_add_flag(ctx, look, "wrap", xml_boolean(alignment, "wrapText", false));
    json_add_flag(ctx, look, "shrink", xml_boolean(alignment, "shrinkToFit", false));
    json_add_integer(ctx, look, "indent", xml_integer(alignment, "indent", 0));
    json_add_integer(ctx, look, "rotate", xml_integer(alignment, "textRotation", 0));
}

/* Here a solid fill's colour is its background. */
void look_add_differential(Json *look, Context *ctx, Workbook *book, const XmlNode *format) {
    add_font(look, ctx, book, xml_child(format, "x:font"));
    add_borders(look, ctx, book, xml_child(format, "x:border"));
    if (!json_get(look, "number_format"))
        json_add_string(ctx, look, "number_format", xml_get(xml_child(format, "x:numFmt"), "formatCode"));
    if (!json_get(look, "fill"))
        look_set_color(look, "fill", ctx, book, xml_at(format, "x:fill/x:patternFill/x:bgColor"));
}

/* Built-in styles come in sevens: the text colour, then each accent. */
void look_of_table(Json *look, Context *ctx, Workbook *book, const char *style_name) {
    enum { NONE = 2, PARTS = 6 };
    static const char *const parts[PARTS] = {"head", "head_text", "band", "body", "text", "line"};
    static const struct {
        const char *prefix;
        long first, last;
        double tints[PARTS];
    } families[] = {{"TableStyleLight", 1, 7, {NONE, -0.25, 0.8, NONE, -0.25, NONE}},
                    {"TableStyleLight", 8, 14, {0, 1, NONE, NONE, NONE, 0}},
                    {"TableStyleLight", 15, 21, {NONE, NONE, 0.8, NONE, NONE, 0}},
                    {"TableStyleMedium", 1, 7, {0, 1, 0.8, NONE, NONE, 0.4}},
                    {"TableStyleMedium", 8, 14, {0, 1, 0.6, 0.8, NONE, 1}},
                    {"TableStyleMedium", 15, 21, {0, 1, 0.85, NONE, NONE, NONE}},
                    {"TableStyleMedium", 22, 28, {0.8, NONE, 0.6, 0.8, NONE, 0.4}},
                    {"TableStyleDark", 1, 7, {-1, 1, -0.25, 0, 1, NONE}},
                    {"TableStyleDark", 8, 11, {0, 1, 0.6, 0.8, NONE, NONE}}};
    for (size_t index = 0; index < COUNT(families); index++) {
        const char *prefix = families[index].prefix;
        long number = text_starts(style_name, prefix) ? strtol(style_name + strlen(prefix), NULL, 10) : 0;
        if (number < families[index].first || number > families[index].last)
            continue;
        long accent = number - families[index].first;
        for (size_t part = 0; part < PARTS; part++)
            if (families[index].tints[part] < NONE)
                look_set_color(look, parts[part], ctx, book,
                               xml_build(ctx, NULL, "<x:color theme=\"%ld\" tint=\"%g\"/>", accent ? accent + 3 : 1,
                                         families[index].tints[part]));
    }
}

const char *look_number_color(const NumberFormat *format, double number) {
    static const char *const colors[][2] = {{"[Red]", "#FF0000"},    {"[Blue]", "#0000FF"},   {"[Green]", "#00FF00"},
                                            {"[Black]", "#000000"},  {"[White]", "#FFFFFF"},  {"[Cyan]", "#00FFFF"},
                                            {"[Yellow]", "#FFFF00"}, {"[Magenta]", "#FF00FF"}};
    size_t wanted = 0, section = 0;
    bool is_quoted = false;
    if (format->sections[0].comparison.size)
        return NULL;
    if (number < 0 && format->count > 1)
        wanted = 1;
    if (number == 0 && format->count > 2)
        wanted = 2;
    for (const char *at = text_or(format->code, ""); *at; at += *at == '\\' && at[1] && !is_quoted ? 2 : 1) {
        is_quoted ^= *at == '"';
        section += *at == ';' && !is_quoted;
        for (size_t index = 0; *at == '[' && !is_quoted && section == wanted && index < COUNT(colors); index++)
            if (slice_starts_caseless(slice_of(at), colors[index][0]))
                return colors[index][1];
    }
    return NULL;
}
