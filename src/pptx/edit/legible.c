/* Keeping text legible when what lies behind it changes: in shapes, in cells and in charts. */
#include "drawing/chart.h"
#include "drawing/color.h"
#include "pptx/edit/content.h"
#include "pptx/ground.h"

#include <math.h>

/* One look over the text of a shape. */
typedef struct Sight {
    const Page *page;
    bool mends;
    double least;    /* The contrast below which it mends. What is as good as unseen it always does. */
    double faintest; /* INFINITY where that cannot be told. */
} Sight;

static bool is_to_mend(Sight *sight, uint32_t ground, uint32_t ink) {
    sight->faintest = fmin(sight->faintest, color_contrast(ground, ink));
    return sight->mends && (ground_hides(ground, ink) || color_contrast(ground, ink) < sight->least);
}

static int see_runs(Sight *sight, XmlNode *holder, uint32_t ground, bool needs_own_color) {
    const Page *page = sight->page;
    uint32_t ink;
    EACH_BELOW (run, holder, NULL) {
        const XmlNode *look = xml_child(run, "a:rPr");
        if (!xml_is_any(run, "a:r m:r m:ctrlPr") || (needs_own_color && !xml_child(look, "a:solidFill")) ||
            !ground_ink(&ink, page->ctx, &page->styling, holder, look) || !is_to_mend(sight, ground, ink))
            continue;
        XmlNode *own = xml_is(run, "a:r") ? xml_ensure(page->ctx, run, "a:rPr") : equation_look(page->ctx, run);
        TRY(color_set_fill(page->ctx, own, page_ink_on(page, ground)));
    }
    return 0;
}

/* Lays the fill of a cell or of a part of a chart over the ground. False where the result cannot be told. */
static bool lay_fill(uint32_t *ground, bool is_known, const Styling *styling, const XmlNode *properties) {
    const XmlNode *color = xml_child(xml_child(properties, "a:solidFill"), NULL);
    if (color)
        return !xml_child(color, "a:alpha") && color_resolve(ground, color, styling->theme, styling->color_map);
    return is_known && !xml_child(properties, "a:gradFill") && !xml_child(properties, "a:blipFill") &&
           !xml_child(properties, "a:pattFill");
}

/* What a table's style gives a cell is the style's to keep legible. */
static int see_cells(Sight *sight, const XmlNode *table, uint32_t behind, bool is_known) {
    bool has_style = xml_at(table, "a:tblPr/a:tableStyleId");
    EACH_BELOW (cell, table, "a:tc") {
        const XmlNode *properties = xml_child(cell, "a:tcPr");
        uint32_t ground = behind;
        if (lay_fill(&ground, is_known && (!has_style || xml_child(properties, "a:noFill")), &sight->page->styling,
                     properties))
            TRY(see_runs(sight, cell, ground, has_style && !xml_previous(cell->parent, "a:tr")));
    }
    return 0;
}

/* Labels on bars and slices have those behind them. */
static bool lies_on_data(const XmlNode *look) {
    const XmlNode *labels = xml_ancestor(look, "c:dLbls"), *own = xml_ancestor(look, "c:dLbl");
    const XmlNode *position =
        xml_child(own, "c:dLblPos") ? xml_child(own, "c:dLblPos") : xml_child(labels, "c:dLblPos");
    if (!labels || xml_ancestor(look, "c:lineChart") || xml_ancestor(look, "c:scatterChart"))
        return false;
    if (position)
        return !text_equal(xml_get(position, "val"), "outEnd");
    return !text_equal(xml_get(xml_child(xml_ancestor(look, "c:barChart"), "c:grouping"), "val"), "clustered");
}

static int see_chart(Sight *sight, Part *part, uint32_t behind, bool is_known) {
    const Page *page = sight->page;
    Styling styling = page->styling;
    XmlNode *root, *override;
    TRY(part_xml(&root, part));
    TRY(part_related_xml(&override, part, "themeOverride"));
    if (override) {
        XmlNode *theme = xml_new(page->ctx, "a:theme");
        xml_append(xml_add(page->ctx, theme, "a:themeElements"),
                   xml_copy(page->ctx, xml_child(override, "a:clrScheme")));
        styling.theme = theme;
    }
    if (xml_child(root, "c:clrMapOvr"))
        styling.color_map = xml_child(root, "c:clrMapOvr");
    is_known = lay_fill(&behind, is_known, &styling, xml_child(root, "c:spPr"));
    const XmlNode *usual = xml_child(xml_child(xml_find(xml_child(root, "c:txPr"), "a:defRPr"), "a:solidFill"), NULL);
    usual = usual ? usual : color_node(page->ctx, (Color){.scheme = "tx1"});
    EACH_BELOW (look, root, NULL) {
        if (!xml_is_any(look, "a:defRPr a:rPr") || lies_on_data(look))
            continue;
        const XmlNode *text = xml_ancestor(look, "c:txPr"), *color = xml_child(xml_child(look, "a:solidFill"), NULL),
                      *owner = text ? text->parent : xml_ancestor(look, "c:title");
        uint32_t ground = behind, ink;
        bool is_seen = is_known;
        if (xml_ancestor(look, "c:dLbls"))
            is_seen = lay_fill(&ground, is_seen, &styling, xml_child(xml_ancestor(look, "c:plotArea"), "c:spPr"));
        if (xml_is_any(owner, "c:title c:legend c:dLbls c:dLbl"))
            is_seen = lay_fill(&ground, is_seen, &styling, xml_child(owner, "c:spPr"));
        if (!is_seen || (!color && xml_is(look, "a:rPr")) ||
            !color_resolve(&ink, color ? color : usual, styling.theme, styling.color_map) ||
            !is_to_mend(sight, ground, ink))
            continue;
        const char *fixed = color_contrast(ground, 0) > color_contrast(ground, 0xFFFFFF) ? "#000000" : "#FFFFFF";
        bool has_own_colors = override || xml_child(root, "c:clrMapOvr");
        TRY(color_set_fill(page->ctx, look, has_own_colors ? fixed : page_ink_on(page, ground)));
    }
    return 0;
}

static int see(Sight *sight, XmlNode *shape) {
    const Page *page = sight->page;
    uint32_t ground = 0;
    Part *chart;
    bool is_known = ground_color(&ground, page->ctx, &page->styling, page->root, shape, page_box_of(page, shape));
    sight->faintest = INFINITY;
    if (xml_is(shape, "p:sp"))
        return is_known ? see_runs(sight, shape, ground, false) : 0;
    TRY(part_target(&chart, page->part, xml_get(xml_find(shape, "c:chart"), "r:id")));
    return chart ? see_chart(sight, chart, ground, is_known)
                 : see_cells(sight, xml_find(shape, "a:tbl"), ground, is_known);
}

int page_make_legible(Page *page, XmlNode *shape) {
    return shape_has_text(shape) ? see(&(Sight){.page = page, .mends = true}, shape) : 0;
}

int page_note_contrasts(Contrasts *out, const Page *page) {
    *out = (Contrasts){0};
    EACH_BELOW (shape, page->tree, NULL) {
        Sight sight = {.page = page};
        if (!xml_is(shape, "p:graphicFrame") && !(xml_is(shape, "p:sp") && shape_has_text(shape)))
            continue;
        TRY(see(&sight, shape));
        TRY(LIST_ADD(page->ctx, out, (Contrast){shape, sight.faintest}));
    }
    return 0;
}

int page_keep_contrasts(Page *page, const Contrasts *before) {
    EACH (old, before) {
        bool is_the_layouts = xml_is(old->shape, "p:sp") && shape_placeholder(old->shape);
        Sight sight = {.page = page, .least = is_the_layouts ? 0 : LEAST_CONTRAST};
        if (!old->shape->parent)
            continue;
        TRY(see(&sight, old->shape));
        sight.mends = sight.faintest < old->ratio * 0.95;
        if (sight.mends)
            TRY(see(&sight, old->shape));
    }
    return 0;
}
