/* Some themes have the colour of the background among their accents. A series or a slice that gets it by turn would
 * not be seen. */
#include "drawing/chart/internal.h"
#include "drawing/color.h"

#define ACCENTS "accent1 accent2 accent3 accent4 accent5 accent6"

enum { TURNS = 6 };

static bool find_background(uint32_t *rgb, const ChartJob *job) {
    return job->place.theme && color_resolve(rgb, xml_build(job->edit->ctx, NULL, "<a:schemeClr val='bg1'/>"),
                                             job->place.theme, job->place.color_map);
}

/* The bit of a colour's accent if it cannot be told from the background, or else 0. */
static unsigned bit_if_unseen(const ChartJob *job, const XmlNode *color, uint32_t background) {
    enum { LEAST_DIFFERENCE = 24 };
    const char *name = xml_get(color, "val");
    uint32_t rgb;
    if (!text_in(name, ACCENTS) || !color_resolve(&rgb, color, job->place.theme, job->place.color_map) ||
        color_difference(rgb, background) >= LEAST_DIFFERENCE)
        return 0;
    return 1U << (unsigned)text_index(name, ACCENTS);
}

unsigned chart_unseen_accents(const ChartJob *job, const XmlNode *area) {
    uint32_t background;
    unsigned accents = 0;
    if (!find_background(&background, job))
        return 0;
    EACH_BELOW (color, area, "a:schemeClr")
        accents |= bit_if_unseen(job, color, background);
    return accents;
}

static bool is_named_in(const Json *value, const char *accent) {
    EACH_JSON (member, value)
        if (text_starts(cJSON_GetStringValue(member), accent) || is_named_in(member, accent))
            return true;
    return false;
}

int chart_show_accents(const ChartJob *job, XmlNode *area, unsigned kept) {
    enum { WHITE = 0xFFFFFF };
    Context *ctx = job->edit->ctx;
    NodeList unseen = {0};
    uint32_t background;
    if (!find_background(&background, job))
        return 0;
    EACH_BELOW (color, area, "a:schemeClr")
        if ((bit_if_unseen(job, color, background) & ~kept) && !is_named_in(job->options, xml_get(color, "val")))
            TRY(LIST_ADD(ctx, &unseen, color));
    bool is_light = color_contrast(background, 0) > color_contrast(background, WHITE);
    EACH (color, &unseen) {
        Color shade;
        /* One that is a tint already is from a later round of the accents, and must differ from the first. */
        int percent = xml_child(*color, NULL) ? 55 : 25;
        TRY(color_parse(&shade, ctx, text_format(ctx, "%s%+d", xml_get(*color, "val"), is_light ? -percent : percent)));
        xml_insert_before(*color, color_node(ctx, shade));
        xml_remove(*color);
    }
    return context_check(ctx);
}

static bool has_own_color(const XmlNode *owner, const XmlNode *plot) {
    const XmlNode *look = xml_child(owner, "c:spPr");
    EACH_CHILD (child, chart_is_stroked(plot) ? xml_child(look, "a:ln") : look)
        if (text_ends(child->name, "Fill"))
            return true;
    return false;
}

/* A series or a point with no colour of its own has the accent of its turn. This writes down those that are `lost`. */
static int spell_out_accents(Context *ctx, XmlNode *series, unsigned lost) {
    const XmlNode *plot = series->parent, *varies = xml_child(plot, "c:varyColors");
    size_t turn = (size_t)xml_integer(xml_child(series, "c:idx"), "val", 0),
           count = (size_t)xml_integer(xml_find(chart_values_of(series), "c:ptCount"), "val", 0);
    if (has_own_color(series, plot))
        return 0;
    if (!varies || !xml_boolean(varies, "val", true) || (!chart_is_round(plot) && xml_count(plot, "c:ser") > 1))
        return turn < TURNS && lost >> turn & 1 && !chart_is_round(plot)
                   ? chart_paint(ctx, series, chart_default_color(ctx, turn), NULL)
                   : 0;
    for (size_t index = 0; index < MIN(count, TURNS); index++)
        if (lost >> index & 1 && !has_own_color(chart_point(series, "c:dPt", index), plot))
            TRY(chart_paint_point(ctx, series, index, chart_default_color(ctx, index)));
    return 0;
}

int chart_keep_accents_seen(Edit *edit, XmlNode *root, ChartPlace before, ChartPlace after) {
    enum { STYLES_IN_A_ROW = 8, COLORFUL = 2 };
    Context *ctx = edit->ctx;
    const ChartJob old = {.edit = edit, .place = before}, job = {.edit = edit, .place = after};
    XmlNode *area = xml_at(root, "c:chart/c:plotArea"), *plain = xml_new(ctx, "a:solidFill");
    unsigned by_design = chart_unseen_accents(&old, area);
    for (size_t turn = 0; turn < TURNS; turn++)
        xml_build(ctx, plain, "<a:schemeClr val='accent%zu'/>", turn + 1);
    unsigned lost = chart_unseen_accents(&job, plain) & ~chart_unseen_accents(&old, plain);
    /* The other styles have shades of one colour. */
    bool has_turns = xml_integer(xml_find(root, "c:style"), "val", COLORFUL) % STYLES_IN_A_ROW == COLORFUL;
    EACH_CHILD (plot, has_turns ? area : NULL)
        EACH_NAMED (series, plot, "c:ser")
            TRY(spell_out_accents(ctx, series, lost));
    return chart_show_accents(&job, area, by_design);
}
