/* Colours that can be read on whatever a template puts behind them. */
#include "drawing/chart.h"
#include "drawing/color.h"
#include "drawing/theme.h"
#include "pptx/edit/compose.h"
#include "pptx/ground.h"

#include <math.h>

/* WCAG's ratios for large and for small text. */
#define FOR_LARGE 3.0
#define FOR_SMALL 4.5

static uint32_t rgb_of(const Page *page, const char *name) {
    Color color;
    uint32_t rgb;
    SCRATCH(scratch, page->ctx);
    if (!color_parse(&color, &scratch, name) &&
        color_resolve(&rgb, color_node(&scratch, color), page->styling.theme, page->styling.color_map))
        return rgb;
    return text_starts(name, "background") ? 0xFFFFFF : 0;
}

/* The first of the space-separated colours that has this contrast, or else that of text. */
static const char *first_clear(const Page *page, uint32_t ground, double least, const char *names) {
    for (Slice rest = slice_of(names), name; slice_split(&name, &rest, ' ');) {
        const char *color = slice_copy(page->ctx, name);
        if (color_contrast(rgb_of(page, color), ground) >= least)
            return color;
    }
    return "text1";
}

const char *page_ink_on(const Page *page, uint32_t fill) {
    double back = color_contrast(fill, rgb_of(page, "background1")), text = color_contrast(fill, rgb_of(page, "text1"));
    if (MAX(back, text) < FOR_LARGE)
        return color_contrast(fill, 0) > color_contrast(fill, 0xFFFFFF) ? "black" : "white";
    return back >= 3.5 || back >= text ? "background1" : "text1";
}

const char *palette_ink_on(const Composition *work, const char *fill) {
    return page_ink_on(&work->page, rgb_of(&work->page, fill));
}

static const char *exchanged(const Palette *palette, const char *name) {
    static const char *const opposites[] = {"bg1", "tx1", "bg2", "tx2"};
    int index = palette->is_inverted ? text_index(name, "tx1 bg1 tx2 bg2") : -1;
    if (index >= 0)
        return opposites[index];
    /* The stand-in comes first, the others follow in their order, and the one that cannot be seen comes last. */
    static const char *const accents[] = {"accent1", "accent2", "accent3", "accent4", "accent5", "accent6"};
    static const char all[] = "accent1 accent2 accent3 accent4 accent5 accent6";
    int own = text_index(name, all), first = text_index(palette->stand_in, all);
    if (own < 0 || first < 0)
        return name;
    if (!own)
        return palette->stand_in;
    return accents[(own < first ? own : own + 1) % (int)COUNT(accents)];
}

void palette_exchange_back(const Composition *work, XmlNode *top) {
    EACH_BELOW (color, work->palette.is_inverted || work->palette.stand_in ? top : NULL, "a:schemeClr") {
        const char *own = xml_get(color, "val"), *name = own;
        while (!text_equal(exchanged(&work->palette, name), own) && own)
            name = exchanged(&work->palette, name);
        xml_set(work->page.ctx, color, "val", name);
    }
}

static void palette_exchange(const Composition *work, XmlNode *top) {
    EACH_BELOW (color, work->palette.is_inverted || work->palette.stand_in ? top : NULL, "a:schemeClr")
        xml_set(work->page.ctx, color, "val", exchanged(&work->palette, xml_get(color, "val")));
}

static const XmlNode *exchanged_map(Context *ctx, const Palette *palette, const XmlNode *map) {
    static const char *const names[] = {"tx1",     "bg1",     "tx2",     "bg2",     "accent1",
                                        "accent2", "accent3", "accent4", "accent5", "accent6"};
    static const char *const unmapped[] = {"dk1", "lt1", "dk2", "lt2"};
    XmlNode *copy = xml_new(ctx, "p:clrMap");
    for (size_t index = 0; index < COUNT(names); index++) {
        const char *other = exchanged(palette, names[index]);
        int usual = text_index(other, "tx1 bg1 tx2 bg2");
        xml_set(ctx, copy, names[index], text_or(xml_get(map, other), usual >= 0 ? unmapped[usual] : other));
    }
    return copy;
}

/* The placeholder whose text the rest of the content should be like. */
static const XmlNode *body_model(const Composition *work) {
    EACH (block, &work->blocks)
        if (block->slot.model)
            return block->slot.model;
    EACH_CHILD (shape, xml_at(work->page.styling.lineage.master, "p:cSld/p:spTree"))
        if (text_equal(shape_placeholder_type(shape), "body"))
            return shape;
    return NULL;
}

/* Measuring goes by the theme, so a copy of that names the body's font meanwhile. */
static void choose_font(Composition *work, const XmlNode *body, const XmlNode *look) {
    Page *page = &work->page;
    ParagraphStyle style = text_style_of(&page->styling, body, NULL);
    const char *family = text_style_font(&page->styling, &style, look).family;
    style = text_style_of(&page->styling, NULL, NULL);
    if (!text_equal(family, text_style_font(&page->styling, &style, NULL).family)) {
        work->palette.font = "+mn-lt";
        page->styling.defaults = NULL;
    }
    if (text_equal(family, theme_font(page->styling.theme, NULL)))
        return;
    XmlNode *theme = xml_copy_empty(page->ctx, page->styling.theme);
    xml_append(theme, xml_copy(page->ctx, xml_child(page->styling.theme, "a:themeElements")));
    xml_set(page->ctx, xml_at(theme, "a:themeElements/a:fontScheme/a:minorFont/a:latin"), "typeface", family);
    page->styling.theme = theme;
    work->palette.font = family;
}

/* The accent that takes the first one's place where that is lost on the ground, or NULL. On a middle tone no accent has
 * much contrast, and the one that differs most in colour shows best. */
static const char *choose_stand_in(const Page *page, uint32_t ground) {
    enum { ALIKE = 110 };
    static const char *const others[] = {"accent2", "accent3", "accent4", "accent5", "accent6"};
    uint32_t first = rgb_of(page, "accent1");
    int widest = color_difference(first, ground);
    double contrast = color_contrast(first, ground);
    bool is_dull = contrast < 1.7 && widest < ALIKE;
    if (!is_dull && contrast >= (color_contrast(ground, 0xFFFFFF) > FOR_SMALL ? 2 : 1.3))
        return NULL;
    const char *best = first_clear(page, ground, FOR_LARGE, "accent2 accent3 accent4 accent5 accent6");
    if (text_starts(best, "accent"))
        return best;
    best = NULL;
    for (size_t index = 0; is_dull && index < COUNT(others); index++) {
        if (color_difference(rgb_of(page, others[index]), ground) > widest) {
            widest = color_difference(rgb_of(page, others[index]), ground);
            best = others[index];
        }
    }
    return best;
}

void composition_choose_colors(Composition *work) {
    Page *page = &work->page;
    Palette *palette = &work->palette;
    const XmlNode *body = body_model(work), *look = xml_find(work->habit->body.model, "a:endParaRPr");
    uint32_t text = rgb_of(page, "text1"), back = rgb_of(page, "background1"), ground, ink;
    work->own_styling = page->styling;
    palette->is_on_picture =
        !ground_color(&ground, page->ctx, &page->styling, page->root, page->tree->last, work->area);
    if (!ground_ink(&ink, page->ctx, &page->styling, body, look))
        ink = text;
    /* The colour that the template gives its text tells whether the slide is dark, unless that cannot be seen. */
    palette->is_inverted = color_contrast(ink, back) < 1.6 && color_contrast(ink, text) > FOR_LARGE;
    if (palette->is_on_picture)
        ground = palette->is_inverted ? text : back;
    if (ground_hides(ground, palette->is_inverted ? back : text))
        palette->is_inverted = color_contrast(text, ground) < color_contrast(back, ground);
    palette->stand_in = choose_stand_in(page, ground);
    if (palette->is_inverted || palette->stand_in)
        page->styling.color_map = exchanged_map(page->ctx, palette, page->styling.color_map);
    choose_font(work, body, look);
    palette->is_dark = color_contrast(rgb_of(page, "text1"), 0) > color_contrast(ground, 0);
    palette->is_faint = color_contrast(rgb_of(page, "text1"), ground) < FOR_SMALL;
    palette->accent =
        first_clear(page, ground, FOR_LARGE,
                    palette->is_dark ? "accent1 accent1+40 accent2 text2" : "accent1 accent1-25 accent2 text2");
    palette->strong = first_clear(page, ground, FOR_SMALL, "text2 accent1");
    palette->muted = first_clear(page, ground, FOR_SMALL, palette->is_dark ? "text1-15" : "text1+35");
    /* opposite_color in numbers.c pairs these. */
    palette->good = first_clear(page, ground, FOR_LARGE, palette->is_dark ? "#7FE0A3" : "#1E7B4B #14532D");
    palette->bad = first_clear(page, ground, FOR_LARGE, palette->is_dark ? "#FFA69E" : "#C0392B #8B1A10");
}

/* What is not a placeholder does not inherit the body's font, nor the colour that stands for text here. */
static int spell_out(const Composition *work, XmlNode *look) {
    Context *ctx = work->page.ctx;
    const XmlNode *row = xml_ancestor(look, "a:tr");
    bool is_header = row && !xml_previous(row, "a:tr") && xml_boolean(xml_child(row->parent, "a:tblPr"), "firstRow", 0);
    if (work->palette.font && text_equal(text_or(xml_get(xml_child(look, "a:latin"), "typeface"), "+mn-lt"), "+mn-lt"))
        xml_set(ctx, xml_ensure(ctx, look, "a:latin"), "typeface", work->palette.font);
    if (!work->palette.is_inverted || xml_child(look, "a:solidFill"))
        return 0;
    XmlNode *cell = xml_child(xml_ancestor(look, "a:tc"), "a:tcPr");
    if (is_header && !xml_child(cell, "a:solidFill"))
        TRY(color_set_fill(ctx, cell, "text2"));
    return color_set_fill(ctx, look, is_header ? "background1" : "text1");
}

static int settle_shape(const Composition *work, XmlNode *shape) {
    Context *ctx = work->page.ctx;
    Part *part;
    XmlNode *chart;
    TRY(part_target(&part, work->page.part, xml_get(drawing_chart(shape), "r:id")));
    TRY(part_xml(&chart, part));
    EACH_BELOW (look, chart, "a:defRPr")
        TRY(spell_out(work, look));
    EACH_BELOW (run, xml_is(shape, "p:sp") && shape_placeholder(shape) ? NULL : shape, "a:r")
        TRY(spell_out(work, xml_ensure(ctx, run, "a:rPr")));
    palette_exchange(work, shape);
    palette_exchange(work, chart);
    return 0;
}

int composition_settle_colors(Composition *work, XmlNode *last) {
    Page *page = &work->page;
    page->styling = work->own_styling;
    for (XmlNode *shape = xml_next(last, NULL); shape; shape = xml_next(shape, NULL)) {
        if (work->palette.is_inverted || work->palette.stand_in || work->palette.font)
            TRY(settle_shape(work, shape));
        if (xml_is(shape, "p:sp") && shape_placeholder(shape))
            TRY(page_make_legible(page, shape));
    }
    work->palette = (Palette){0};
    return 0;
}
