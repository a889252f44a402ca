/* Routes as DrawingML's preset connectors, and the sites to which those are glued. The geometry is that of
 * presetShapeDefinitions.xml in ECMA-376: a bent line sets out sideways from the top left corner of its box and ends
 * in the opposite one, and each adjustment places a leg as a share of the width or the height. */
#include "drawing/length.h"
#include "drawing/route.h"

#include <math.h>
#include <stdlib.h>

/* An adjustment is a share of a side, so a bent line's box cannot be quite flat. */
#define THINNEST 0.2

static const struct Sites {
    const char *presets;
    int numbers[SIDES];
} site_table[] = {
    {"rect roundRect diamond flowChartProcess flowChartDecision flowChartTerminator flowChartAlternateProcess "
     "flowChartPredefinedProcess flowChartPreparation flowChartOffpageConnector plaque plus wedgeRectCallout "
     "wedgeRoundRectCallout bracePair bracketPair flowChartDelay flowChartDisplay flowChartDocument "
     "flowChartInternalStorage flowChartMagneticTape flowChartPunchedCard flowChartSort foldedCorner frame round1Rect "
     "quadArrow star4 star24 star32 sun trapezoid",
     {0, 1, 2, 3}},
    {"borderCallout1 borderCallout2 borderCallout3 round2DiagRect round2SameRect snip1Rect snip2DiagRect snip2SameRect "
     "snipRoundRect",
     {3, 2, 1, 0}},
    {"bevel star8 teardrop", {6, 4, 2, 0}},
    {"flowChartMagneticDrum", {0, 1, 2, 4}},
    {"flowChartInputOutput", {1, 2, 4, 5}},
    {"parallelogram", {1, 5, 3, 2}},
    {"leftBrace leftBracket", {-1, 1, -1, -1}},
    {"rightBrace", {-1, -1, -1, 1}},
    {"ellipse flowChartConnector flowChartOr flowChartSummingJunction donut noSmoking smileyFace", {0, 2, 4, 6}},
    {"can flowChartMagneticDisk", {1, 2, 3, 4}},
    {"chevron homePlate rightArrow leftArrow flowChartMultidocument flowChartPunchedTape", {-1, 1, -1, 3}},
    {"upArrow downArrow", {0, -1, 2, -1}},
    {"hexagon leftRightArrow", {-1, 3, -1, 0}},
    {"triangle", {0, 1, 3, 5}},
    {"cloud", {3, 2, 1, 0}},
    {"star5", {0, -1, -1, -1}},
};

int connector_site(const char *preset, Side side) {
    for (size_t index = 0; index < COUNT(site_table); index++)
        if (text_in(preset, site_table[index].presets))
            return site_table[index].numbers[side];
    return -1;
}

double preset_adjustment(const XmlNode *properties, const char *name, double fallback) {
    const char *formula =
        xml_get(xml_child_with(xml_at(properties, "a:prstGeom/a:avLst"), "a:gd", "name", name), "fmla");
    return text_starts(formula, "val ") ? (double)strtol(formula + strlen("val "), NULL, 10) / 100000 : fallback;
}

/* From a shape's own frame, about its middle, to the page. */
static Point placed(Point own, const XmlNode *transform, Rect box) {
    double angle = xml_number(transform, "rot", 0) / 60000 * M_PI / 180,
           x = (own.x - box.width / 2) * (xml_boolean(transform, "flipH", false) ? -1 : 1),
           y = (own.y - box.height / 2) * (xml_boolean(transform, "flipV", false) ? -1 : 1);
    return (Point){box.x + box.width / 2 + x * cos(angle) - y * sin(angle),
                   box.y + box.height / 2 + x * sin(angle) + y * cos(angle)};
}

/* For the presets whose sites are not in the middle of their box's sides. */
static void move_sites_to_outline(Terminal *own, const char *preset, const XmlNode *properties) {
    Point *sites = own->sites;
    double width = own->box.width, height = own->box.height, shorter = fmin(width, height);
    if (text_equal(preset, "chevron")) {
        sites[SIDE_LEFT].x = shorter * preset_adjustment(properties, "adj", 0.5);
    } else if (text_equal(preset, "triangle")) {
        double apex = width * preset_adjustment(properties, "adj", 0.5);
        sites[SIDE_TOP].x = sites[SIDE_BOTTOM].x = apex;
        sites[SIDE_LEFT].x = apex / 2;
        sites[SIDE_RIGHT].x = (apex + width) / 2;
    } else if (text_in(preset, "trapezoid parallelogram flowChartInputOutput")) {
        double inset = text_equal(preset, "flowChartInputOutput")
                           ? width / 10
                           : shorter * preset_adjustment(properties, "adj", 0.25) / 2;
        double slant = text_equal(preset, "parallelogram") ? inset : 0;
        sites[SIDE_LEFT].x = inset;
        sites[SIDE_RIGHT].x = width - inset;
        sites[SIDE_TOP].x += slant;
        sites[SIDE_BOTTOM].x -= slant;
    } else if (text_equal(preset, "flowChartDocument")) {
        sites[SIDE_BOTTOM].y = height * 20172 / 21600;
    } else if (text_in(preset, "leftBrace rightBrace")) {
        sites[SIDE_LEFT].y = sites[SIDE_RIGHT].y = height * preset_adjustment(properties, "adj2", 0.5);
    }
}

Terminal connector_terminal(int numbers[SIDES], const XmlNode *properties, Rect box) {
    const char *preset = text_or(xml_get(xml_child(properties, "a:prstGeom"), "prst"), "rect");
    const XmlNode *transform = xml_child(properties, "a:xfrm");
    Terminal own = terminal_of((Rect){0, 0, box.width, box.height}), terminal = terminal_of(box);
    move_sites_to_outline(&own, preset, properties);
    /* A shape that is turned or flipped shows a site on another side than its own. */
    int64_t quarters = (llround(fmod(xml_number(transform, "rot", 0) / 5400000, SIDES)) + SIDES) % SIDES;
    terminal.sides = 0;
    for (Side side = 0; side < SIDES; side++) {
        bool is_flipped = xml_boolean(transform, side % 2 ? "flipH" : "flipV", false);
        Side shown = (Side)((side + 2 * is_flipped + SIDES - quarters) % SIDES);
        terminal.sites[shown] = placed(own.sites[side], transform, box);
        numbers[shown] = xml_child(properties, "a:custGeom") ? -1 : connector_site(preset, side);
        terminal.sides |= (unsigned)(numbers[shown] >= 0) << shown;
    }
    return terminal;
}

void connector_draw(Context *ctx, XmlNode *properties, const Route *route, bool is_curved) {
    Point start = route->points[0], end = route->points[route->count - 1];
    size_t legs = route->count - 1;
    double across = end.x - start.x, down = end.y - start.y;
    if (legs > 2) {
        across = fabs(across) < THINNEST ? THINNEST : across;
        down = fabs(down) < THINNEST ? THINNEST : down;
    }
    /* One that sets out up or down is drawn turned by a quarter. */
    bool turned = legs > 1 && fabs(route->points[1].y - start.y) > fabs(route->points[1].x - start.x);
    double width = fabs(turned ? down : across), height = fabs(turned ? across : down);
    xml_remove_children(properties, "a:xfrm a:prstGeom a:custGeom");
    XmlNode *geometry = xml_prepend(properties, xml_new(ctx, "a:prstGeom")),
            *adjustments = xml_add(ctx, geometry, "a:avLst"),
            *transform = xml_prepend(
                properties,
                xml_build(ctx, NULL, "<a:xfrm><a:off x='%ld' y='%ld'/><a:ext cx='%ld' cy='%ld'/></a:xfrm>",
                          length_emu(start.x + (across - width) / 2), length_emu(start.y + (down - height) / 2),
                          length_emu(width), length_emu(height)));
    xml_set(ctx, transform, "rot", turned ? "5400000" : NULL);
    xml_set(ctx, transform, "flipH", (turned ? down : across) < 0 ? "1" : NULL);
    xml_set(ctx, transform, "flipV", (turned ? -across : down) < 0 ? "1" : NULL);
    xml_set(ctx, geometry, "prst",
            legs == 1 ? "straightConnector1" : text_format(ctx, "%sConnector%zu", is_curved ? "curved" : "bent", legs));
    for (size_t index = 1; index + 1 < legs; index++) {
        Point stop = route->points[index];
        double share = (index % 2 == 1) == turned ? (stop.y - start.y) / down : (stop.x - start.x) / across;
        xml_build(ctx, adjustments, "<a:gd name='adj%zu' fmla='val %ld'/>", index,
                  lround(fmax(-2e9, fmin(share * 100000, 2e9))));
    }
}

bool connector_read(Route *out, const XmlNode *properties, Rect box) {
    static const char *const adjustments[] = {"adj1", "adj2", "adj3"};
    const char *preset = xml_get(xml_child(properties, "a:prstGeom"), "prst");
    int bends =
        MAX(text_index(preset, "straightConnector1 bentConnector2 bentConnector3 bentConnector4 bentConnector5"),
            text_index(preset, "line curvedConnector2 curvedConnector3 curvedConnector4 curvedConnector5"));
    Point own = {0, 0}, end = {box.width, box.height};
    *out = (Route){.count = (size_t)bends + 2};
    if (bends < 0)
        return false;
    out->points[0] = placed(own, xml_child(properties, "a:xfrm"), box);
    for (int index = 0; index < bends; index++) {
        double share = index + 1 < bends && index < (int)COUNT(adjustments)
                           ? preset_adjustment(properties, adjustments[index], 0.5)
                           : 1;
        if (index % 2)
            own.y = share * box.height;
        else
            own.x = share * box.width;
        out->points[index + 1] = placed(own, xml_child(properties, "a:xfrm"), box);
    }
    out->points[bends + 1] = placed(end, xml_child(properties, "a:xfrm"), box);
    return true;
}
