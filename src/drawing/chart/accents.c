/* Some themes have the colour of the background among their accents. A series or a slice that gets it by turn would
 * not be seen. */
#include "drawing/chart/internal.h"
#include "drawing/color.h"

#define ACCENTS "accent1 accent2 accent3 accent4 accent5 accent6"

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
