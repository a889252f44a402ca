/* Labels that lie on bars, slices and areas: how well they stand out from those, and a colour in which they do. */
#include "drawing/chart/internal.h"
#include "drawing/color.h"

#include <math.h>

/* WCAG's ratio for large text. */
#define PASSABLE 3.0

enum { MOST_POINTS = 500, WHITE = 0xFFFFFF };

typedef struct Inking {
    Context *ctx;
    ChartPlace place;
    XmlNode *series;
    bool mends;
    double faintest;
} Inking;

static bool resolve(uint32_t *rgb, const Inking *job, const XmlNode *color) {
    return color && color_resolve(rgb, color, job->place.theme, job->place.color_map);
}

static bool resolve_name(uint32_t *rgb, const Inking *job, const char *name) {
    return resolve(rgb, job, color_node(job->ctx, (Color){.scheme = name}));
}

/* The series' c:dLbls, or else that of its plot. */
static XmlNode *labels_of(const XmlNode *series) {
    XmlNode *own = xml_child(series, "c:dLbls");
    return own ? own : xml_child(series->parent, "c:dLbls");
}

/* Where a pie's labels go by best fit is for Office to decide, so they do not count. */
static bool is_on_data(const XmlNode *label, const XmlNode *series) {
    const XmlNode *plot = series->parent;
    const char *position = text_or(chart_value(label, "c:dLblPos"), chart_value(labels_of(series), "c:dLblPos"));
    bool shows = xml_child(label, "c:tx");
    EACH_CHILD (setting, label)
        shows |= xml_is_any(setting, "c:showVal c:showCatName c:showSerName c:showPercent") &&
                 xml_boolean(setting, "val", true);
    if (!shows || !xml_is_any(plot, "c:barChart c:bar3DChart c:pieChart c:pie3DChart c:doughnutChart c:areaChart"))
        return false;
    if (!text_is_empty(position))
        return text_in(position, "ctr inEnd inBase");
    return chart_is_stacked(plot) || xml_is_any(plot, "c:doughnutChart c:areaChart");
}

static bool varies_colors(const XmlNode *plot) {
    const XmlNode *varies = xml_child(plot, "c:varyColors");
    return varies && xml_boolean(varies, "val", true) && (chart_is_round(plot) || xml_count(plot, "c:ser") == 1);
}

/* False for all but one plain colour. An `index` of -1 stands for the whole series. */
static bool find_ground(uint32_t *rgb, const Inking *job, const XmlNode *label, int64_t index) {
    enum { TURNS = 6, STYLES_IN_A_ROW = 8, COLORFUL = 2 };
    const XmlNode *owners[] = {label, index < 0 ? NULL : chart_point(job->series, "c:dPt", (size_t)index), job->series};
    for (size_t at = 0; at < COUNT(owners); at++)
        EACH_CHILD (fill, xml_child(owners[at], "c:spPr"))
            if (text_ends(fill->name, "Fill") && (owners[at] != label || !xml_is(fill, "a:noFill")))
                return xml_is(fill, "a:solidFill") && !xml_find(fill, "a:alpha") &&
                       resolve(rgb, job, xml_child(fill, NULL));
    const XmlNode *style = xml_find(xml_ancestor(job->series, "c:chartSpace"), "c:style");
    int64_t turn = varies_colors(job->series->parent) ? index : xml_integer(xml_child(job->series, "c:idx"), "val", 0);
    return turn >= 0 && turn < TURNS && xml_integer(style, "val", COLORFUL) % STYLES_IN_A_ROW == COLORFUL &&
           resolve_name(rgb, job, text_format(job->ctx, "accent%" PRId64, turn + 1));
}

static bool find_ink(uint32_t *rgb, const Inking *job, const XmlNode *label) {
    const XmlNode *typed = xml_child(label, "c:tx");
    const XmlNode *looks[] = {xml_find(typed, "a:rPr"), xml_find(typed, "a:defRPr"),
                              xml_find(xml_child(label, "c:txPr"), "a:defRPr"),
                              xml_find(xml_child(labels_of(job->series), "c:txPr"), "a:defRPr"),
                              xml_find(xml_child(xml_ancestor(label, "c:chartSpace"), "c:txPr"), "a:defRPr")};
    for (size_t at = 0; at < COUNT(looks); at++)
        if (xml_child(looks[at], "a:solidFill"))
            return resolve(rgb, job, xml_child(xml_child(looks[at], "a:solidFill"), NULL));
    return resolve_name(rgb, job, "tx1");
}

static const char *ink_on(const Inking *job, uint32_t ground) {
    uint32_t text, back;
    if (!resolve_name(&text, job, "tx1") || !resolve_name(&back, job, "bg1") ||
        fmax(color_contrast(ground, text), color_contrast(ground, back)) < PASSABLE)
        return color_contrast(ground, 0) > color_contrast(ground, WHITE) ? "#000000" : "#FFFFFF";
    return color_contrast(ground, text) > color_contrast(ground, back) ? "text1" : "background1";
}

static int set_ink(const Inking *job, int64_t index, const char *ink) {
    Context *ctx = job->ctx;
    XmlNode *labels = labels_of(job->series);
    if (labels->parent != job->series)
        NEED(labels = chart_replace(job->series, xml_copy(ctx, labels)));
    XmlNode *label = index < 0 ? labels : chart_label_of(ctx, labels, (size_t)index);
    XmlNode *typed = xml_at(label, "c:tx/c:rich");
    EACH_BELOW (run, typed, NULL)
        if (xml_is_any(run, "a:r a:fld"))
            TRY(color_set_fill(ctx, xml_ensure(ctx, run, "a:rPr"), ink));
    if (typed)
        return 0;
    if (!xml_child(label, "c:txPr") && xml_child(labels, "c:txPr"))
        chart_replace(label, xml_copy(ctx, xml_child(labels, "c:txPr")));
    return color_set_fill(ctx, chart_label_look(ctx, label), ink);
}

static int see_label(Inking *job, int64_t index) {
    const XmlNode *labels = labels_of(job->series);
    const XmlNode *own = index < 0 ? NULL : chart_point(labels, "c:dLbl", (size_t)index), *label = own ? own : labels;
    uint32_t ground, ink;
    if (!is_on_data(label, job->series) || !find_ground(&ground, job, label, index) || !find_ink(&ink, job, label))
        return 0;
    job->faintest = fmin(job->faintest, color_contrast(ground, ink));
    return job->mends && color_contrast(ground, ink) < PASSABLE ? set_ink(job, index, ink_on(job, ground)) : 0;
}

/* The whole series comes first, so that only the points that differ from it get labels of their own. */
static int see_labels(Inking *job) {
    int64_t count = xml_integer(xml_find(chart_values_of(job->series), "c:ptCount"), "val", 0);
    if (!labels_of(job->series))
        return 0;
    if (job->mends && !varies_colors(job->series->parent))
        TRY(see_label(job, -1));
    for (int64_t index = 0; index < MIN(count, MOST_POINTS); index++)
        TRY(see_label(job, index));
    return context_check(job->ctx);
}

int chart_label_contrast(double *out, Context *ctx, XmlNode *series, ChartPlace place) {
    SCRATCH(scratch, ctx);
    Inking job = {&scratch, place, series, .faintest = INFINITY};
    TRY(see_labels(&job));
    *out = job.faintest;
    return 0;
}

int chart_make_labels_legible(Context *ctx, XmlNode *series, ChartPlace place) {
    return see_labels(&(Inking){ctx, place, series, .mends = true});
}
