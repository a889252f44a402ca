/* Which plot each series is drawn in, and the axes of those plots. */
#include "drawing/chart/internal.h"
#include "drawing/color.h"

/* In the order of drawing, so that lines lie over bars. */
typedef enum Kind { OTHER = -1, AREA, COLUMN, BAR, LINE, SCATTER, BUBBLE, RADAR, PIE, DOUGHNUT, KINDS } Kind;
static const char kind_names[] = "area column bar line scatter bubble radar pie doughnut";

typedef struct Member {
    XmlNode *series, *old_plot;
    Kind old_kind, kind;
    bool was_secondary, secondary;
    bool is_recast;       /* It is to be filled, by the type of the whole chart, and nothing is said of stacking. */
    size_t position;      /* Among the series that have no role. */
    bool is_recolored;    /* The call gives it a colour. */
    const XmlNode *color; /* What it has, and then what it is to have. NULL for an automatic one. */
    ChartColors marks;
} Member;

typedef struct Arrangement {
    Context *ctx;
    XmlNode *area;
    LIST(Member) members;
    XmlNode *axes[2][2]; /* Primary and secondary; categories and values. */
} Arrangement;

static Kind kind_of(const XmlNode *plot) {
    if (xml_is(plot, "c:barChart"))
        return text_equal(chart_value(plot, "c:barDir"), "bar") ? BAR : COLUMN;
    return (Kind)text_index(
        plot->name, "c:areaChart - - c:lineChart c:scatterChart c:bubbleChart c:radarChart c:pieChart c:doughnutChart");
}

static bool has_categories(Kind kind) {
    return kind >= AREA && kind <= LINE;
}

static bool has_x_values(Kind kind) {
    return kind == SCATTER || kind == BUBBLE;
}

static bool can_combine(Kind a, Kind b) {
    return a == b || (has_categories(a) && has_categories(b) && a != BAR && b != BAR);
}

static XmlNode *new_plot(Context *ctx, Kind kind) {
    if (kind == AREA)
        return xml_build(ctx, NULL, "<c:areaChart><c:grouping val='standard'/><c:varyColors val='0'/></c:areaChart>");
    if (kind == LINE)
        return xml_build(
            ctx, NULL,
            "<c:lineChart><c:grouping val='standard'/><c:varyColors val='0'/><c:marker val='1'/></c:lineChart>");
    if (kind == SCATTER)
        return xml_build(ctx, NULL,
                         "<c:scatterChart><c:scatterStyle val='lineMarker'/><c:varyColors val='0'/></c:scatterChart>");
    if (kind == BUBBLE)
        return xml_build(ctx, NULL,
                         "<c:bubbleChart><c:varyColors val='0'/><c:bubbleScale val='80'/><c:showNegBubbles "
                         "val='0'/></c:bubbleChart>");
    if (kind == RADAR)
        return xml_build(ctx, NULL, "<c:radarChart><c:radarStyle val='marker'/><c:varyColors val='0'/></c:radarChart>");
    if (kind == PIE)
        return xml_build(ctx, NULL, "<c:pieChart><c:varyColors val='1'/><c:firstSliceAng val='0'/></c:pieChart>");
    if (kind == DOUGHNUT)
        return xml_build(ctx, NULL,
                         "<c:doughnutChart><c:varyColors val='1'/><c:firstSliceAng val='0'/><c:holeSize "
                         "val='55'/></c:doughnutChart>");
    return xml_build(
        ctx, NULL,
        "<c:barChart><c:barDir val=\"%s\"/><c:grouping val='clustered'/><c:varyColors val='0'/><c:gapWidth "
        "val='70'/><c:overlap val='-5'/></c:barChart>",
        kind == BAR ? "bar" : "col");
}

/* Columns and bars are drawn alike, and so are pies and doughnuts. */
static bool keeps_look(const Member *member) {
    Kind low = MIN(member->kind, member->old_kind), high = MAX(member->kind, member->old_kind);
    return low == high || (!chart_role_of(member->series) && ((low == COLUMN && high == BAR) || low == PIE));
}

static bool is_taken(const Arrangement *work, const Member *member, const XmlNode *color, bool by_later_ones) {
    enum { MOST_SERIES = 255 };
    for (size_t index = 0; index < MIN(work->members.count, MOST_SERIES); index++) {
        const Member *other = &work->members.items[index];
        if (other != member && (by_later_ones || other < member || keeps_look(other)) && other->color &&
            xml_equal(other->color, color))
            return true;
    }
    return false;
}

/* Series of one colour were told apart by their type or their dashes, so the later one needs another. */
static int part_colors(Arrangement *work) {
    enum { COLORS = 24 };
    EACH (member, &work->members) {
        if (keeps_look(member) || !member->color || !is_taken(work, member, member->color, false))
            continue;
        for (size_t turn = 0; turn < COLORS && is_taken(work, member, member->color, true); turn++) {
            Color color;
            TRY(color_parse(&color, work->ctx, chart_default_color(work->ctx, turn)));
            member->color = color_node(work->ctx, color);
        }
    }
    return 0;
}

static int repaint(Context *ctx, const Member *member) {
    XmlNode *series = member->series;
    const ChartColors *marks = &member->marks;
    if (member->kind >= PIE) {
        TRY(chart_mark_points(ctx, series, marks));
        if (xml_child(series, "c:dPt"))
            return chart_paint_new_points(ctx, series, marks->count);
        return chart_paint(ctx, series, NULL, NULL);
    }
    /* Where the chart's style chose the colour, it goes on doing so. */
    bool is_automatic =
        !xml_is(member->old_plot, "c:newChart") && !chart_is_round(member->old_plot) && member->kind != BUBBLE;
    if (member->color)
        TRY(chart_paint_like(ctx, series, member->color));
    else if (!is_automatic)
        TRY(chart_paint(ctx, series, chart_default_color(ctx, member->position), NULL));
    /* A colour for every point would hide the one that the call gives. */
    if (member->is_recolored && marks->points.count == marks->count)
        return 0;
    return chart_mark_points(ctx, series, marks);
}

/* Gives a series that changed its kind the default look of the new one, in its own colours. Its trend and error bars
 * stay where that has any. */
static int restyle(Context *ctx, const Member *member) {
    enum { MOST_MARKED_POINTS = 16 };
    XmlNode *series = member->series;
    Kind kind = member->kind;
    if (keeps_look(member)) {
        xml_remove_children(series, "c:dLbls");
        if (member->is_recolored && kind < PIE && xml_count(series, "c:dPt") >= member->marks.count)
            xml_remove_children(series, "c:dPt");
        return 0;
    }
    EACH_CHILD (child, series) {
        if (xml_is_any(child, "c:cat c:xVal"))
            xml_rename(child, has_x_values(kind) ? "c:xVal" : "c:cat");
        else if (xml_is_any(child, "c:val c:yVal"))
            xml_rename(child, has_x_values(kind) ? "c:yVal" : "c:val");
        else if (!xml_is_any(child, "c:idx c:order c:tx") && !(xml_is(child, "c:bubbleSize") && kind == BUBBLE) &&
                 !(xml_is_any(child, "c:trendline c:errBars") && kind <= BUBBLE) &&
                 !(xml_is(child, "c:extLst") && chart_role_of(series)))
            xml_remove(child);
    }
    if (kind == BUBBLE && !xml_child(series, "c:bubbleSize"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give each series sizes, beside x and values.",
                    "the bubbles have no sizes");
    if (kind == BUBBLE)
        chart_set_value(ctx, series, "c:bubble3D", "0");
    if (kind == COLUMN || kind == BAR || kind == BUBBLE)
        chart_set_value(ctx, series, "c:invertIfNegative", "0");
    if (kind == LINE || kind == SCATTER || kind == RADAR) {
        bool marked = kind == SCATTER ||
                      xml_integer(xml_find(xml_child(series, "c:val"), "c:ptCount"), "val", 0) <= MOST_MARKED_POINTS;
        XmlNode *look = xml_build(ctx, NULL, "<c:spPr><a:ln w='28575' cap='rnd'><a:round/></a:ln></c:spPr>");
        if (kind == SCATTER)
            xml_prepend(xml_child(look, "a:ln"), xml_new(ctx, "a:noFill"));
        xml_place(series, look);
        xml_place(series, xml_build(ctx, NULL, "<c:marker><c:symbol val=\"%s\"/><c:size val='7'/></c:marker>",
                                    marked ? "circle" : "none"));
        if (kind != RADAR)
            chart_set_value(ctx, series, "c:smooth", "0");
    }
    if (chart_role_of(series)) {
        /* chart_dress knows it by its having no look. */
        xml_remove_children(series, "c:spPr");
        return 0;
    }
    return repaint(ctx, member);
}

static XmlNode *new_axis(Context *ctx, const Member *member, int which, int64_t first_id) {
    bool numeric = which || has_x_values(member->kind);
    XmlNode *axis = xml_resource(ctx, numeric ? "drawing/chart/value_axis.xml" : "drawing/chart/category_axis.xml");
    xml_set_integer(ctx, xml_child(axis, "c:axId"), "val", first_id + which);
    xml_set_integer(ctx, xml_child(axis, "c:crossAx"), "val", first_id + !which);
    if (!which || member->secondary)
        xml_remove_children(axis, "c:majorGridlines");
    if (!which && member->kind == RADAR) /* Its spokes. */
        xml_place(axis, xml_child(xml_resource(ctx, "drawing/chart/value_axis.xml"), "c:majorGridlines"));
    if (member->secondary)
        chart_set_value(ctx, axis, which ? "c:crosses" : "c:delete", which ? "max" : "1");
    const XmlNode *source = which ? chart_values_of(member->series) : chart_categories_of(member->series);
    if (xml_find(source, "c:formatCode"))
        xml_set(ctx, xml_child(axis, "c:numFmt"), "formatCode", xml_text(xml_find(source, "c:formatCode")));
    return axis;
}

static void attach_axes(Arrangement *work, XmlNode *plot, const Member *member) {
    Context *ctx = work->ctx;
    XmlNode **pair = work->axes[member->secondary];
    bool is_new = !pair[0] || !pair[1], is_bar = member->kind == BAR;
    for (int which = 0; which < 2; which++) {
        if (is_new)
            pair[which] = new_axis(ctx, member, which, 510010 + 10 * member->secondary);
        xml_set(ctx, xml_place(plot, xml_new(ctx, "c:axId")), "val", chart_value(pair[which], "c:axId"));
    }
    if (is_new || is_bar != (member->old_kind == BAR)) {
        /* Bars read from the top down, which would put their scale at the top unless it crosses at the far end. */
        chart_set_value(ctx, pair[0], "c:axPos", is_bar ? "l" : "b");
        chart_set_value(ctx, xml_child(pair[0], "c:scaling"), "c:orientation", is_bar ? "maxMin" : "minMax");
        chart_set_value(ctx, pair[1], "c:axPos",
                        is_bar              ? (member->secondary ? "t" : "b")
                        : member->secondary ? "r"
                                            : "l");
        xml_remove_children(pair[1], "c:crossesAt");
        chart_set_value(ctx, pair[1], "c:crosses", is_bar != member->secondary ? "max" : "autoZero");
    }
    chart_set_value(ctx, pair[1], "c:crossBetween",
                    member->kind == AREA || has_x_values(member->kind) ? "midCat" : "between");
}

static void keep_stacking(Context *ctx, XmlNode *plot, const XmlNode *old_plot) {
    chart_set_value(ctx, plot, "c:grouping", chart_value(old_plot, "c:grouping"));
    if (xml_is(plot, "c:barChart"))
        chart_set_value(ctx, plot, "c:overlap", "100");
}

static int fill_plot(Arrangement *work, Kind kind, bool secondary) {
    XmlNode *plot = NULL;
    EACH (member, &work->members) {
        if (member->kind != kind || member->secondary != secondary)
            continue;
        bool is_first = !plot;
        if (is_first) {
            plot = xml_append(work->area, new_plot(work->ctx, kind));
            EACH_CHILD (setting, member->old_kind == kind ? member->old_plot : NULL)
                if (!xml_is_any(setting, "c:ser c:axId c:extLst"))
                    chart_replace(plot, xml_copy(work->ctx, setting));
            if (member->is_recast && chart_is_stacked(member->old_plot))
                keep_stacking(work->ctx, plot, member->old_plot);
        }
        NEED(plot);
        xml_place(plot, member->series);
        if (member->old_kind != kind) {
            XmlNode *own = xml_child(member->series, "c:dLbls");
            TRY(restyle(work->ctx, member));
            if (!chart_role_of(member->series))
                chart_carry_labels(work->ctx, member->series, own ? own : xml_child(member->old_plot, "c:dLbls"));
        }
        /* Slices have no axis to name them. */
        if (kind >= PIE && member->old_kind < PIE && !xml_child(work->area->parent, "c:legend"))
            xml_place(work->area->parent,
                      xml_build(work->ctx, NULL, "<c:legend><c:legendPos val='r'/><c:overlay val='0'/></c:legend>"));
        if (is_first && kind < PIE)
            attach_axes(work, plot, member);
    }
    return 0;
}

/* A line cannot lie over bars that run across, so there it is an unseen bar. */
static void place_by_role(Member *member, ChartRole role, bool is_sideways) {
    member->secondary = role == CHART_SHARE;
    if (is_sideways)
        member->kind = BAR;
    else
        member->kind = role == CHART_STEPS || role >= CHART_SHARE ? LINE : COLUMN;
}

static int gather(Arrangement *work, bool *changes, const Json *options) {
    NodeList all;
    const XmlNode *primary = NULL;
    bool has_primary = false, is_sideways = false;
    size_t position = 0;
    TRY(chart_list_series(&all, work->ctx, work->area));
    EACH_CHILD (plot, work->area)
        primary = !primary && chart_is_plot(plot) ? plot : primary;
    EACH (series, &all) {
        const Json *own = chart_series_options(work->ctx, options, *series, position);
        const char *type = json_string(own, "type", json_string(options, "type", NULL));
        XmlNode *plot = (*series)->parent;
        Member member = {.series = *series,
                         .old_plot = plot,
                         .old_kind = kind_of(plot),
                         .kind = type ? (Kind)text_index(type, kind_names) : kind_of(plot),
                         .was_secondary = chart_axis_of(plot, 1) != chart_axis_of(primary, 1),
                         .position = position};
        if (!type && xml_is(plot, "c:newChart"))
            member.kind = COLUMN;
        member.secondary = member.kind < RADAR && json_boolean(own, "secondary", member.was_secondary);
        if (!chart_role_of(*series)) {
            member.is_recast =
                text_in(type, "area column bar") && !json_get(own, "type") && !json_get(options, "stacked");
            is_sideways |= member.kind == BAR;
            member.is_recolored = json_peek(own, "color") || json_peek(options, "colors");
            position++;
        }
        TRY(LIST_ADD(work->ctx, &work->members, member));
    }
    EACH (member, &work->members) {
        if (chart_role_of(member->series))
            place_by_role(member, chart_role_of(member->series), is_sideways);
        has_primary |= !member->secondary;
        *changes |= member->kind != member->old_kind || member->secondary != member->was_secondary;
    }
    EACH (member, &work->members)
        member->secondary &= has_primary;
    return 0;
}

static bool have_same_x(const XmlNode *series, const XmlNode *other) {
    const XmlNode *ours = xml_child(series, "c:xVal"), *theirs = xml_child(other, "c:xVal"),
                  *point = xml_find(theirs, "c:v");
    EACH_BELOW (value, ours, "c:v") {
        if (!point || !text_equal(xml_text(value), xml_text(point)))
            return false;
        point = xml_find_next(point, theirs, "c:v");
    }
    return true;
}

static const char *stacking_of(const XmlNode *plot) {
    return chart_is_stacked(plot) ? chart_value(plot, "c:grouping") : "";
}

/* A line over stacks is often their total, which in the stacks would count twice. */
static int check_stacking(const Arrangement *work) {
    const Member *firsts[2] = {NULL, NULL};
    EACH (member, &work->members) {
        if (!member->is_recast)
            continue;
        if (!firsts[member->secondary])
            firsts[member->secondary] = member;
        if (!text_equal(stacking_of(member->old_plot), stacking_of(firsts[member->secondary]->old_plot)))
            return FAIL(work->ctx, QUIRE_INVALID_ARGUMENT,
                        "Give stacked as well: true, false or \"percent\". Or give a series a type of its own.",
                        "the series are not all stacked alike, and as one type they would have to be");
    }
    return 0;
}

int chart_arrange(Context *ctx, XmlNode *area, const Json *options) {
    Arrangement work = {.ctx = ctx, .area = area};
    bool changes = false, used[2] = {false, false};
    TRY(gather(&work, &changes, options));
    if (!changes)
        return 0;
    TRY(check_stacking(&work));
    EACH (member, &work.members) {
        if (chart_role_of(member->series) || xml_is(member->old_plot, "c:newChart"))
            continue;
        TRY(chart_read_colors(&member->marks, ctx, member->series, member->old_plot));
        member->color =
            member->marks.usual ? member->marks.usual : chart_series_color(member->series, member->old_plot);
    }
    TRY(part_colors(&work));
    EACH (member, &work.members) {
        if (member->kind == OTHER || !can_combine(member->kind, work.members.items[0].kind))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                        "Only column, line and area series share a chart. Give the chart one type.",
                        "these types of series cannot be combined");
        if (!has_x_values(member->kind) && !have_same_x(member->series, work.members.items[0].series))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                        "Keep it a scatter chart, or give it new data with one list of categories.",
                        "the series have x values of their own, and this type would show all at those of the first");
        used[member->secondary] = true;
        bool keeps_axes =
            member->kind == member->old_kind || (has_categories(member->kind) && has_categories(member->old_kind));
        for (int which = 0; which < 2 && keeps_axes; which++)
            work.axes[member->was_secondary][which] = chart_axis_of(member->old_plot, which);
    }
    XmlNode *table = xml_child(area, "c:dTable"), *look = xml_child(area, "c:spPr");
    EACH_CHILD (child, area)
        if (!xml_is(child, "c:layout"))
            xml_remove(child);
    xml_remove_children(area->parent, "c:view3D c:floor c:sideWall c:backWall");
    for (int secondary = 0; secondary < 2; secondary++)
        for (int kind = AREA; kind < KINDS; kind++)
            TRY(fill_plot(&work, (Kind)kind, secondary));
    for (int index = 0; index < 4; index++)
        xml_append(area, used[index / 2] ? work.axes[index / 2][index % 2] : NULL);
    xml_append(area, work.axes[0][0] ? table : NULL);
    xml_append(area, look);
    return 0;
}
