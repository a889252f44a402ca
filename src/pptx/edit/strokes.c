/* Keeping lines seen when what lies behind them changes: connectors, outlines, rules, borders and a chart's lines. */
#include "drawing/color.h"
#include "pptx/edit/content.h"
#include "pptx/ground.h"

#include <math.h>
#include <stdlib.h>

#define STRAIGHT "line straightConnector1"

typedef struct Stroke {
    uint32_t ink, ground;
    double ratio; /* A filled shape shows as well as the clearer of its outline and its fill. */
} Stroke;

static bool is_line(const XmlNode *shape) {
    return xml_is(shape, "p:cxnSp") || text_in(xml_get(xml_at(shape, "p:spPr/a:prstGeom"), "prst"), STRAIGHT);
}

/* A thin, filled shape with no outline serves as a line too. */
static bool is_rule(const Page *page, const XmlNode *shape) {
    enum { THICKEST = 6 * EMU_PER_POINT };
    Box box = page_box_of(page, shape);
    return !is_line(shape) && xml_at(shape, "p:spPr/a:solidFill") && MIN(box.width, box.height) <= THICKEST &&
           MAX(box.width, box.height) > 4 * (int64_t)THICKEST;
}

/* A design's picture is taken to have about its background colour, since its text has to show there. */
static bool find_ground(uint32_t *out, const Page *page, const XmlNode *shape, Box box) {
    SCRATCH(scratch, page->ctx);
    Styling plain = page->styling;
    if (ground_behind(out, &scratch, &plain, page->root, shape, box))
        return true;
    plain.lineage = (Lineage){.master = xml_build(&scratch, NULL,
                                                  "<p:sldMaster><p:cSld><p:bg><p:bgPr><a:solidFill><a:schemeClr "
                                                  "val='bg1'/></a:solidFill></p:bgPr></p:bg></p:cSld></p:sldMaster>")};
    return ground_behind(out, &scratch, &plain, page->root, shape, box);
}

static int compare_strokes(const void *first, const void *second) {
    const Stroke *a = first, *b = second;
    return (a->ratio > b->ratio) - (a->ratio < b->ratio);
}

/* A line may cross several grounds, so it is tried along its length, or near its corners and its middle. One that shows
 * on the bare slide counts as hidden only if nearly all of it is. `stroke` comes with the bare slide's ground. */
static bool see_along(Stroke *stroke, const Page *page, const XmlNode *shape) {
    enum { PLACES = 5 };
    static const Point along[PLACES] = {{-0.4, -0.4}, {-0.2, -0.2}, {0, 0}, {0.2, 0.2}, {0.4, 0.4}},
                       around[PLACES] = {{-0.4, -0.4}, {0.4, -0.4}, {0, 0}, {-0.4, 0.4}, {0.4, 0.4}};
    bool is_straight = text_in(xml_get(xml_at(shape, "p:spPr/a:prstGeom"), "prst"), STRAIGHT);
    Pose pose = page_pose_of(page, shape);
    Stroke seen[PLACES];
    for (size_t index = 0; index < PLACES; index++) {
        Point point = pose_point(pose, is_straight ? along[index] : around[index]);
        Stroke *here = &seen[index];
        *here = (Stroke){.ink = stroke->ink, .ratio = INFINITY};
        if (find_ground(&here->ground, page, shape, (Box){llround(point.x), llround(point.y), 1, 1}))
            here->ratio = color_contrast(here->ground, here->ink);
    }
    qsort(seen, PLACES, sizeof *seen, compare_strokes);
    *stroke = seen[ground_hides(stroke->ground, stroke->ink) ? PLACES / 2 : PLACES - 2];
    return isfinite(stroke->ratio);
}

static bool see_shape(Stroke *out, const Page *page, const XmlNode *shape) {
    Box box = page_bounds_of(page, shape);
    uint32_t fill = 0;
    bool is_outlined = ground_line(&out->ink, page->ctx, &page->styling, xml_at(shape, "p:spPr/a:ln"),
                                   xml_at(shape, "p:style/a:lnRef")),
         is_filled = !is_line(shape) && ground_fill(&fill, page->ctx, &page->styling, shape);
    if (!is_outlined && !(is_filled && is_rule(page, shape)))
        return false;
    if (!is_outlined)
        out->ink = fill;
    bool is_known = find_ground(&out->ground, page, NULL, (Box){box.x, box.y, MAX(box.width, 1), MAX(box.height, 1)});
    if (!is_filled || !is_outlined)
        return see_along(out, page, shape);
    /* A map has thousands of filled shapes, and each shows on its neighbours as it did. */
    out->ratio = fmax(color_contrast(out->ground, out->ink), color_contrast(out->ground, fill));
    return is_known;
}

/* `line` is a cell's border, or a line in the frame's chart. */
static int see_in_frame(bool *is_known, Stroke *out, const Page *page, const XmlNode *frame, const XmlNode *line) {
    Styling styling;
    XmlNode *chart;
    TRY(page_open_chart(&chart, &styling, page, frame));
    *is_known = find_ground(&out->ground, page, frame, page_box_of(page, frame));
    *is_known = ground_lay(&out->ground, *is_known, page->ctx, &styling, xml_child(chart, "c:spPr"));
    if (chart)
        *is_known = ground_lay(&out->ground, *is_known, page->ctx, &styling,
                               xml_child(xml_ancestor(line, "c:plotArea"), "c:spPr"));
    else
        TRY(page_lay_cell(is_known, &out->ground, page, xml_ancestor(line, "a:tc")));
    *is_known = *is_known && ground_line(&out->ink, page->ctx, &styling, line, NULL);
    out->ratio = color_contrast(out->ground, out->ink);
    return 0;
}

/* Not the edge of a bar or a slice, which parts it from its neighbours. */
static bool is_drawn_line(const XmlNode *node) {
    if (xml_is_any(node, "a:lnL a:lnR a:lnT a:lnB a:lnTlToBr a:lnBlToTr"))
        return true;
    const XmlNode *owner = xml_is(node, "a:ln") && xml_is(node->parent, "c:spPr") ? node->parent->parent : NULL;
    if (xml_is_any(owner, "c:ser c:dPt c:marker"))
        return xml_ancestor(node, "c:lineChart") || xml_ancestor(node, "c:scatterChart") ||
               xml_ancestor(node, "c:radarChart");
    return xml_is_any(owner, "c:catAx c:valAx c:dateAx c:majorGridlines c:minorGridlines c:trendline c:errBars "
                             "c:leaderLines c:serLines c:dropLines c:hiLowLines");
}

static int note(Contrasts *out, const Page *page, XmlNode *shape, XmlNode *line, Stroke stroke) {
    if (ground_hides(stroke.ground, stroke.ink))
        return 0;
    return LIST_ADD(page->ctx, out,
                    (Contrast){.shape = shape, .inked = INKED_LINE, .ratio = stroke.ratio, .line = line});
}

int page_note_strokes(Contrasts *out, const Page *page, XmlNode *shape) {
    Stroke stroke = {0};
    Styling styling;
    XmlNode *chart;
    if (!xml_is(shape, "p:graphicFrame"))
        return see_shape(&stroke, page, shape) ? note(out, page, shape, NULL, stroke) : 0;
    TRY(page_open_chart(&chart, &styling, page, shape));
    XmlNode *top = chart ? chart : xml_find(shape, "a:tbl");
    EACH_BELOW (line, top, NULL) {
        bool is_known = false;
        if (is_drawn_line(line) && xml_child(line, "a:solidFill"))
            TRY(see_in_frame(&is_known, &stroke, page, shape, line));
        if (is_known)
            TRY(note(out, page, shape, line, stroke));
    }
    return 0;
}

/* What was black or white takes the colour of text, and all else a shade that shows as well as it did. */
static const char *clearer_color(const Page *page, const Contrast *old, Stroke stroke) {
    bool is_in_chart = xml_ancestor(old->line, "c:chartSpace");
    if (old->ratio >= 2 * CLEAR_CONTRAST && !ink_is_colorful(stroke.ink) && !is_in_chart)
        return page_ink_on(page, stroke.ground);
    return ink_shaded(page->ctx, stroke.ground, stroke.ink, fmin(old->ratio, CLEAR_CONTRAST));
}

int page_keep_stroke(const Page *page, const Contrast *old) {
    Stroke stroke = {0};
    bool is_known;
    if (old->line)
        TRY(see_in_frame(&is_known, &stroke, page, old->shape, old->line));
    else
        is_known = see_shape(&stroke, page, old->shape);
    if (!is_known || !ground_is_faint(stroke.ground, stroke.ratio) || stroke.ratio > old->ratio * 0.8)
        return 0;
    XmlNode *holder = old->line ? old->line : xml_child(old->shape, "p:spPr");
    if (!old->line && ground_line(&(uint32_t){0}, page->ctx, &page->styling, xml_child(holder, "a:ln"),
                                  xml_at(old->shape, "p:style/a:lnRef")))
        holder = color_outline(page->ctx, holder);
    return color_set_fill(page->ctx, holder, clearer_color(page, old, stroke));
}
