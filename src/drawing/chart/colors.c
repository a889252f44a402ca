/* The colours that a series and its points have, and take along when they change their type. */
#include "drawing/chart/internal.h"
#include "drawing/color.h"

#include <math.h>

enum { MOST_COMPARED = 255, ACCENT_COUNT = 6 };

/* The first colour of a fill. White is none, since it leaves a shape hollow and would make a line unseen. */
static const XmlNode *fill_color(const XmlNode *look) {
    const XmlNode *color = xml_child(xml_child(look, "a:solidFill"), NULL);
    if (!color)
        color = xml_child(xml_at(look, "a:gradFill/a:gsLst/a:gs"), NULL);
    if (!color)
        color = xml_child(xml_at(look, "a:pattFill/a:fgClr"), NULL);
    bool is_white = text_in(xml_get(color, "val"), "bg1 lt1 FFFFFF ffffff white window") && !xml_child(color, NULL);
    return is_white ? NULL : color;
}

static const XmlNode *shape_color(const XmlNode *look) {
    return fill_color(look) ? fill_color(look) : fill_color(xml_child(look, "a:ln"));
}

const XmlNode *chart_series_color(const XmlNode *series, const XmlNode *plot) {
    const XmlNode *look = xml_child(series, "c:spPr"), *line = fill_color(xml_child(look, "a:ln"));
    if (chart_is_round(plot))
        return NULL;
    if (chart_is_stroked(plot))
        return line ? line : shape_color(xml_at(series, "c:marker/c:spPr"));
    /* An outline round an automatic fill is not the series' colour. */
    return xml_child(look, "a:solidFill") || xml_child(look, "a:noFill") ? shape_color(look) : fill_color(look);
}

/* Towards white, or for a negative amount towards black, in linear light as a:tint and a:shade go. */
static uint32_t fade(uint32_t rgb, double amount) {
    const double gamma = 2.2;
    uint32_t faded = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double light = pow((rgb >> shift & 255) / 255.0, gamma);
        light += amount * (amount < 0 ? light : 1 - light);
        faded |= (uint32_t)lround(255 * pow(light, 1 / gamma)) << shift;
    }
    return faded;
}

/* In each row of eight styles the first is grey, the second has the accents in turn, and the others fade one accent
 * from dark to light. */
bool chart_automatic_color(uint32_t *rgb, Context *ctx, const XmlNode *series, ChartPlace place) {
    enum { STYLES_IN_A_ROW = 8, GREY = 0, COLORFUL = 1 };
    static const double greys[] = {0.115, 0.45, 0.25, 0.015, 0.7, 0.4, 0.2};
    const XmlNode *root = xml_ancestor(series, "c:chartSpace");
    int64_t style = (MAX(xml_integer(xml_find(root, "c:style"), "val", 2), 1) - 1) % STYLES_IN_A_ROW,
            turn = MAX(xml_integer(xml_child(series, "c:idx"), "val", 0), 0), last = turn;
    const char *name = text_format(ctx, "accent%" PRId64, style == COLORFUL ? turn % ACCENT_COUNT + 1 : style - 1);
    if (!color_resolve(rgb, color_node(ctx, (Color){.scheme = style == GREY ? "dk1" : name}), place.theme,
                       place.color_map))
        return false;
    if (style == GREY) {
        *rgb = fade(*rgb, greys[(size_t)turn % COUNT(greys)]);
    } else if (style != COLORFUL) {
        EACH_NAMED (other, series->parent, "c:ser")
            last = MAX(last, xml_integer(xml_child(other, "c:idx"), "val", 0));
        *rgb = fade(*rgb, ((double)turn + 1) / ((double)last + 2) * 1.4 - 0.7);
    }
    return true;
}

static size_t count_alike(const ChartColors *colors, const XmlNode *color) {
    size_t alike = 0;
    EACH (point, &colors->points)
        alike += xml_equal(point->color, color);
    return alike;
}

static bool is_accent(const XmlNode *color) {
    return xml_is(color, "a:schemeClr") && text_starts(xml_get(color, "val"), "accent");
}

static bool is_in_turn(Context *ctx, const ChartPointColor *point) {
    return text_equal(xml_get(point->color, "val"), chart_default_color(ctx, point->index % ACCENT_COUNT));
}

/* Slices have the theme's accents just to be told apart, and new data may have shuffled those. So an accent marks a
 * slice only where no shuffle explains it. */
static bool marks_slice(Context *ctx, const ChartColors *all, const ChartPointColor *point) {
    size_t out_of_turn = 0;
    if (!is_accent(point->color))
        return true;
    if (is_in_turn(ctx, point))
        return false;
    EACH (other, &all->points)
        out_of_turn += !is_in_turn(ctx, other);
    return count_alike(all, point->color) > 1 || (out_of_turn == 1 && point->index + 1 < all->count);
}

int chart_read_colors(ChartColors *out, Context *ctx, const XmlNode *series, const XmlNode *plot) {
    ChartColors all = {.count = (size_t)xml_integer(xml_find(chart_values_of(series), "c:ptCount"), "val", 0)};
    EACH_NAMED (point, series, "c:dPt") {
        ChartPointColor own = {(size_t)xml_integer(xml_child(point, "c:idx"), "val", 0),
                               chart_is_stroked(plot) ? shape_color(xml_at(point, "c:marker/c:spPr"))
                                                      : fill_color(xml_child(point, "c:spPr"))};
        if (own.color && own.index < all.count && all.points.count < MOST_COMPARED)
            TRY(LIST_ADD(ctx, &all.points, own));
    }
    *out = (ChartColors){.count = all.count};
    EACH (point, &all.points)
        if (all.points.count == all.count && all.count > 1 && 2 * count_alike(&all, point->color) > all.count)
            out->usual = point->color;
    const XmlNode *ordinary = out->usual ? out->usual : chart_series_color(series, plot);
    bool has_palette = chart_is_round(plot) && !out->usual && 2 * all.points.count > MIN(all.count, MOST_COMPARED);
    EACH (point, &all.points)
        if (has_palette ? marks_slice(ctx, &all, point) : !ordinary || !xml_equal(point->color, ordinary))
            TRY(LIST_ADD(ctx, &out->points, *point));
    return 0;
}

/* Puts `color` in each fill below a node. The new type decides whether it is translucent. */
static void recolor(Context *ctx, XmlNode *owner, const XmlNode *color) {
    EACH_BELOW (fill, owner, "a:solidFill") {
        XmlNode *old = xml_child(fill, NULL), *copy = xml_copy(ctx, color);
        xml_remove_children(copy, "a:alpha");
        xml_append(copy, xml_copy(ctx, xml_child(old, "a:alpha")));
        xml_remove(old);
        xml_append(fill, copy);
    }
}

int chart_paint_like(Context *ctx, XmlNode *series, const XmlNode *color) {
    TRY(chart_paint(ctx, series, "accent1", NULL));
    recolor(ctx, xml_child(series, "c:spPr"), color);
    recolor(ctx, xml_child(series, "c:marker"), color);
    return 0;
}

int chart_mark_points(Context *ctx, XmlNode *series, const ChartColors *colors) {
    bool is_round = chart_is_round(series->parent);
    if (xml_is(series->parent, "c:areaChart"))
        return 0;
    EACH (mark, &colors->points) {
        /* Only its colour ties a slice to the legend. */
        if (is_round && count_alike(colors, mark->color) > 1)
            continue;
        TRY(chart_paint_point(ctx, series, mark->index, "accent1"));
        XmlNode *point = chart_point(series, "c:dPt", mark->index);
        recolor(ctx, is_round ? xml_child(point, "c:spPr") : point, mark->color);
        if (is_round)
            TRY(color_set_fill(ctx, xml_at(point, "c:spPr/a:ln"), "background1"));
    }
    return 0;
}
