/* Fonts and colours of a theme, spelled out so that text keeps them under another. */
#include "docx/theme.h"

#include "drawing/color.h"

#include <stdlib.h>

typedef struct Themes {
    Context *ctx;
    XmlNode *own, *other;
} Themes;

/* For a name such as "minorHAnsi". Empty where the theme leaves it to the language. */
static const char *font_of(const XmlNode *theme, const char *name) {
    const XmlNode *fonts = xml_child(xml_at(theme, "a:themeElements/a:fontScheme"),
                                     text_starts(name, "major") ? "a:majorFont" : "a:minorFont");
    const char *script = "a:latin";
    if (text_ends(name, "EastAsia"))
        script = "a:ea";
    else if (text_ends(name, "Bidi"))
        script = "a:cs";
    return text_or(xml_get(xml_child(fonts, script), "typeface"), "");
}

static void pin_fonts(const Themes *themes, XmlNode *fonts) {
    static const char *const slots[][2] = {{"w:asciiTheme", "w:ascii"},
                                           {"w:hAnsiTheme", "w:hAnsi"},
                                           {"w:eastAsiaTheme", "w:eastAsia"},
                                           {"w:cstheme", "w:cs"}};
    for (size_t index = 0; index < COUNT(slots); index++) {
        const char *name = xml_get(fonts, slots[index][0]), *font = name ? font_of(themes->own, name) : "";
        if (!*font || text_equal_caseless(font, font_of(themes->other, name)))
            continue;
        xml_set(themes->ctx, fonts, slots[index][1], font);
        xml_set(themes->ctx, fonts, slots[index][0], NULL);
    }
}

/* A tint or a shade is the share of the colour that is left, out of 255. */
static int percent_taken(const char *share) {
    return share ? (int)((255 - (strtoul(share, NULL, 16) & 255)) * 100 + 127) / 255 : 0;
}

static void pin_color(const Themes *themes, XmlNode *node, const char *slot, const char *tint, const char *shade,
                      const char *plain) {
    static const char *const schemes[] = {"tx1",     "bg1",     "tx2",     "bg2",     "dk1",     "lt1",
                                          "dk2",     "lt2",     "accent1", "accent2", "accent3", "accent4",
                                          "accent5", "accent6", "hlink",   "folHlink"};
    const char *name = xml_get(node, slot);
    int index = name ? text_index(name, "text1 background1 text2 background2 dark1 light1 dark2 light2 accent1 accent2 "
                                        "accent3 accent4 accent5 accent6 hyperlink followedHyperlink")
                     : -1;
    if (index < 0)
        return;
    int lighter = xml_get(node, tint) ? percent_taken(xml_get(node, tint)) : -percent_taken(xml_get(node, shade));
    const XmlNode *color = color_node(themes->ctx, (Color){.scheme = schemes[index], .lighter = lighter});
    uint32_t own, other;
    if (!color_resolve(&own, color, themes->own, NULL) ||
        (themes->other && color_resolve(&other, color, themes->other, NULL) && own == other))
        return;
    xml_set(themes->ctx, node, plain, text_format(themes->ctx, "%06" PRIX32, own));
    xml_set(themes->ctx, node, slot, NULL);
    xml_set(themes->ctx, node, tint, NULL);
    xml_set(themes->ctx, node, shade, NULL);
}

static void pin_below(const Themes *themes, XmlNode *root) {
    EACH_BELOW (node, root, NULL) {
        if (xml_is(node, "w:rFonts"))
            pin_fonts(themes, node);
        pin_color(themes, node, "w:themeColor", "w:themeTint", "w:themeShade",
                  xml_is(node, "w:color") ? "w:val" : "w:color");
        pin_color(themes, node, "w:themeFill", "w:themeFillTint", "w:themeFillShade", "w:fill");
    }
}

int document_pin_theme(Document *document, const Document *other) {
    Themes themes = {.ctx = document->ctx};
    PartList stories;
    XmlNode *root;
    TRY(part_related_xml(&themes.own, document->package->main, "theme"));
    TRY(part_related_xml(&themes.other, other->package->main, "theme"));
    if (!themes.own || xml_equal(themes.own, themes.other))
        return 0;
    TRY(document_stories(&stories, document));
    EACH (part, &stories) {
        TRY(part_xml(&root, *part));
        pin_below(&themes, root);
    }
    TRY(part_related_xml(&root, document->package->main, "numbering"));
    pin_below(&themes, root);
    pin_below(&themes, document->styles);
    return context_check(document->ctx);
}
