/* The part of a shape that its text may use: the text rectangles of presetShapeDefinitions.xml in ECMA-376. */
#include "drawing/picture.h"
#include "drawing/route.h"
#include "pptx/text/text.h"

#include <math.h>

/* Each is a share of the shape's width or height. */
typedef struct Margins {
    double left, top, right, bottom;
} Margins;

static const struct {
    const char *presets;
    Margins margins;
} fixed[] = {
    {"ellipse flowChartConnector wedgeEllipseCallout donut smileyFace", {0.146, 0.146, 0.146, 0.146}},
    {"diamond flowChartDecision", {0.25, 0.25, 0.25, 0.25}},
    {"triangle flowChartExtract", {0.25, 0.5, 0.25, 0}},
    {"flowChartMerge", {0.25, 0, 0.25, 0.5}},
    {"rtTriangle", {0.083, 0.583, 0.417, 0.083}},
    {"pentagon", {0.191, 0.236, 0.191, 0}},
    {"star5", {0.309, 0.382, 0.309, 0.236}},
    {"cloud cloudCallout", {0.138, 0.151, 0.209, 0.197}},
    {"flowChartTerminator", {0.047, 0.146, 0.047, 0.146}},
    {"flowChartInputOutput flowChartPreparation flowChartManualOperation", {0.2, 0, 0.2, 0}},
    {"flowChartPredefinedProcess", {0.125, 0, 0.125, 0}},
    {"flowChartMagneticDisk", {0, 0.333, 0, 0.167}},
};

static double adjustment(const XmlNode *properties, const char *name, double usual, double most) {
    return fmax(0, fmin(preset_adjustment(properties, name, usual), most));
}

/* `across` and `down` are the shorter side as a share of the width and of the height. */
static Margins arrow_margins(const XmlNode *properties, const char *preset, double across, double down) {
    bool is_upright = text_in(preset, "upArrow downArrow");
    double shaft = adjustment(properties, "adj1", 0.5, 1), side = (1 - shaft) / 2, unit = is_upright ? down : across,
           tip = adjustment(properties, "adj2", 0.5, 1 / unit) * unit * shaft;
    if (is_upright)
        return (Margins){side, tip * text_equal(preset, "upArrow"), side, tip * text_equal(preset, "downArrow")};
    return (Margins){tip * !text_equal(preset, "rightArrow"), side, tip * !text_equal(preset, "leftArrow"), side};
}

static Margins margins_of(const XmlNode *properties, double across, double down) {
    const char *preset = xml_get(xml_child(properties, "a:prstGeom"), "prst");
    double share;
    if (!preset || text_equal(preset, "rect"))
        return (Margins){0};
    for (size_t index = 0; index < COUNT(fixed); index++)
        if (text_in(preset, fixed[index].presets))
            return fixed[index].margins;
    if (text_in(preset, "rightArrow leftArrow leftRightArrow upArrow downArrow"))
        return arrow_margins(properties, preset, across, down);
    if (text_in(preset, "chevron homePlate")) {
        share = adjustment(properties, "adj", 0.5, 1 / across) * across;
        if (text_equal(preset, "homePlate"))
            return (Margins){.right = share / 2};
        return share < 0.5 ? (Margins){share, 0, share, 0} : (Margins){0};
    }
    if (text_in(preset, "roundRect wedgeRoundRectCallout flowChartAlternateProcess")) {
        share =
            adjustment(properties, text_equal(preset, "roundRect") ? "adj" : "adj3", 1.0 / 6, 0.5) * (1 - M_SQRT1_2);
        return (Margins){share * across, share * down, share * across, share * down};
    }
    if (text_equal(preset, "octagon")) {
        share = adjustment(properties, "adj", 0.293, 0.5) / 2;
        return (Margins){share * across, share * down, share * across, share * down};
    }
    if (text_equal(preset, "can")) {
        share = adjustment(properties, "adj", 0.25, 0.5 / down) * down;
        return (Margins){.top = share, .bottom = share / 2};
    }
    share = adjustment(properties, "adj", 0.25, 0.5 / across) * across;
    if (text_equal(preset, "trapezoid"))
        return (Margins){share * 2 / 3, share * 2 / 3, share * 2 / 3, 0};
    if (text_equal(preset, "hexagon"))
        share = (share > 0.25 ? 1 + 12 * share : 2 + 8 * share) / 24;
    else
        share = text_equal(preset, "parallelogram") ? (1 + 5 * share) / 12 : 0;
    return (Margins){share, share, share, share};
}

Rect box_in_points(Box box) {
    return (Rect){(double)box.x / EMU_PER_POINT, (double)box.y / EMU_PER_POINT, (double)box.width / EMU_PER_POINT,
                  (double)box.height / EMU_PER_POINT};
}

Box text_frame(const XmlNode *shape, Box box) {
    double width = (double)MAX(box.width, 1), height = (double)MAX(box.height, 1), shorter = fmin(width, height);
    Margins margins = margins_of(xml_child(shape, "p:spPr"), shorter / width, shorter / height);
    return (Box){llround(width * margins.left), llround(height * margins.top),
                 box.width - llround(width * (margins.left + margins.right)),
                 box.height - llround(height * (margins.top + margins.bottom))};
}
