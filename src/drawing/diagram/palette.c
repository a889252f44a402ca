/* Chooses a diagram's colours among the theme's, by how they show on the page. */
#include "drawing/diagram/internal.h"

#define WHITE 0xFFFFFFU
/* Contrasts: of text, of bold text on a fill, and of a fill with the page. */
#define LEGIBLE 4.5
#define LEGIBLE_IN_BOLD 3.6
#define VISIBLE 1.7
/* And of the text that a template itself sets on its page. */
#define AS_DESIGNED 1.8

static const char *const accents[] = {"accent1", "accent2", "accent3", "accent4", "accent5", "accent6", "tx2"};

static Paint paint_of(Context *ctx, const DiagramPlace *place, Color color, uint32_t fallback) {
    Paint paint = {.color = color, .opacity = 100};
    if (!color_resolve(&paint.rgb, color_node(ctx, color), place->theme, place->color_map))
        paint = (Paint){.color.rgb = fallback, .opacity = 100, .rgb = fallback};
    return paint;
}

static Paint scheme_paint(Context *ctx, const DiagramPlace *place, const char *scheme, uint32_t fallback) {
    return paint_of(ctx, place, (Color){.scheme = scheme}, fallback);
}

static Paint thinned(const Palette *palette, Paint paint, int opacity) {
    uint32_t rgb = 0;
    for (int shift = 0; shift < 24; shift += 8)
        rgb |= ((paint.rgb >> shift & 255) * (uint32_t)opacity +
                (palette->page.rgb >> shift & 255) * (uint32_t)(100 - opacity)) /
                   100
               << shift;
    return (Paint){paint.color, opacity, rgb};
}

int paint_parse(Paint *out, Context *ctx, const Palette *palette, const char *text) {
    Color color;
    TRY(color_parse(&color, ctx, text));
    *out = paint_of(ctx, palette->place, color, palette->strong.rgb);
    return 0;
}

Paint paint_shaded(Context *ctx, const Palette *palette, Paint paint, int lighter) {
    Color color = paint.color;
    if (color.scheme)
        color.lighter = MAX(MIN(color.lighter + lighter, 95), -95);
    else if (color_parse(&color, ctx, text_format(ctx, "%06X%+d", paint.rgb, lighter)))
        return paint;
    return paint_of(ctx, palette->place, color, paint.rgb);
}

/* The theme's text or background colour where one will do, and a light one sooner than a dark one. */
Paint paint_ink_on(Context *ctx, const Palette *palette, Paint fill) {
    bool wants_light = color_contrast(fill.rgb, WHITE) >= LEGIBLE_IN_BOLD;
    Paint text = scheme_paint(ctx, palette->place, "tx1", 0), page = scheme_paint(ctx, palette->place, "bg1", WHITE),
          ink = (color_contrast(text.rgb, 0) > color_contrast(page.rgb, 0)) == wants_light ? text : page;
    if (color_contrast(ink.rgb, fill.rgb) >= (wants_light ? LEGIBLE_IN_BOLD : LEGIBLE))
        return ink;
    return (Paint){.color.rgb = wants_light ? WHITE : 0, .opacity = 100, .rgb = wants_light ? WHITE : 0};
}

Paint item_fill(const Item *item, Paint usual) {
    return item->paint.opacity ? item->paint : usual;
}

Paint item_wash(const Sketch *sketch, const Item *item) {
    const Palette *palette = &sketch->palette;
    return item->paint.opacity ? thinned(palette, item->paint, palette->is_dark ? 24 : 14) : palette->wash;
}

/* On a picture, the page is taken to be what its text was made for. */
static void choose_page(Palette *palette, Context *ctx) {
    const DiagramPlace *place = palette->place;
    palette->page = scheme_paint(ctx, place, "bg1", WHITE);
    palette->ink = scheme_paint(ctx, place, "tx1", 0);
    if (place->page)
        palette->page.rgb = *place->page;
    else if (place->ink &&
             color_contrast(*place->ink, palette->page.rgb) < color_contrast(*place->ink, palette->ink.rgb) / 2)
        palette->page.rgb = palette->ink.rgb;
    bool is_designed = place->ink && *place->ink == palette->ink.rgb;
    if (color_contrast(palette->ink.rgb, palette->page.rgb) < (is_designed ? AS_DESIGNED : LEGIBLE))
        palette->ink = paint_ink_on(ctx, palette, palette->page);
    palette->is_dark = color_contrast(palette->ink.rgb, 0) > color_contrast(palette->page.rgb, 0);
}

/* The first accent that shows on the page and is unlike another paint; else the one that comes nearest to that. */
static Paint choose_accent(Context *ctx, const Palette *palette, const Paint *unlike) {
    enum { DISTINCT = 170 };
    Paint best = palette->ink;
    double best_merit = 0;
    for (size_t index = 0; index < COUNT(accents) && best_merit < 1; index++) {
        Paint paint = scheme_paint(ctx, palette->place, accents[index], index ? 0xE07B27 : 0x1F5F9E);
        double merit = fmin((color_contrast(paint.rgb, palette->page.rgb) - 1) / (VISIBLE - 1), 1);
        /* On a middle tone no accent has much contrast, and one shows by its colour. */
        if (fmin(color_contrast(palette->page.rgb, WHITE), color_contrast(palette->page.rgb, 0)) > VISIBLE)
            merit = fmax(merit, fmin((double)color_difference(paint.rgb, palette->page.rgb) / DISTINCT, 1));
        if (unlike)
            merit *= fmin((double)color_difference(paint.rgb, unlike->rgb) / DISTINCT, 1);
        if (merit > best_merit) {
            best = paint;
            best_merit = merit;
        }
    }
    return best;
}

/* A middle tone takes neither white nor dark text well, and a shade darker takes white. */
static Paint firmed(Context *ctx, const Palette *palette, Paint paint) {
    for (int shade = 0; shade <= 25 && !palette->is_dark; shade += 5) {
        Paint darker = paint_shaded(ctx, palette, paint, -shade);
        if (color_contrast(darker.rgb, WHITE) >= LEGIBLE_IN_BOLD)
            return darker;
    }
    return paint;
}

/* On a dark page a wash is a shadow, under which light text only gains; or a haze where the page is nearly black. */
static void choose_washes(Palette *palette) {
    Paint black = {.opacity = 100}, white = {.color.rgb = WHITE, .opacity = 100, .rgb = WHITE};
    bool takes_shadow = color_contrast(palette->page.rgb, 0) > 2 && !palette->place->is_uneven;
    takes_shadow |= color_contrast(palette->ink.rgb, palette->page.rgb) < LEGIBLE;
    palette->wash = thinned(palette, palette->strong, 10);
    palette->faint = thinned(palette, palette->ink, 4);
    if (palette->is_dark) {
        palette->wash = takes_shadow ? thinned(palette, black, 28) : thinned(palette, white, 12);
        palette->faint = takes_shadow ? thinned(palette, black, 14) : thinned(palette, white, 6);
    }
}

int palette_choose(Palette *out, Context *ctx, const DiagramPlace *place, const char *main) {
    *out = (Palette){.place = place};
    choose_page(out, ctx);
    out->strong = choose_accent(ctx, out, NULL);
    if (main)
        TRY(paint_parse(&out->strong, ctx, out, main));
    else
        out->strong = firmed(ctx, out, out->strong);
    out->mark = firmed(ctx, out, choose_accent(ctx, out, &out->strong));
    out->deep = paint_shaded(ctx, out, out->strong, out->is_dark ? 40 : -40);
    choose_washes(out);
    /* Lines are opaque, since several may share a way. */
    out->line = paint_shaded(ctx, out, out->ink, out->is_dark ? -25 : 35);
    out->rule = thinned(out, out->ink, 22);
    out->heading = out->ink;
    for (int shade = 50; shade >= 0 && !place->is_uneven; shade -= 25) {
        Paint paint = paint_shaded(ctx, out, out->strong, out->is_dark ? shade : -shade);
        if (color_contrast(paint.rgb, out->wash.rgb) >= LEGIBLE)
            out->heading = paint;
    }
    return 0;
}
