/* The references and caches of a chart's series. */
#include "drawing/chart/internal.h"
#include "drawing/extension.h"
#include "drawing/names.h"
#include "text/xstring.h"

enum { MOST_SERIES = 255 };

static bool is_numeric(const Json *values) {
    EACH_JSON (value, values)
        if (cJSON_IsString(value) || cJSON_IsArray(value))
            return false;
    return true;
}

static void add_level(Context *ctx, XmlNode *level, const Json *values, bool numeric) {
    int64_t index = 0;
    EACH_JSON (value, values) {
        XmlNode *point =
            cJSON_IsNumber(value) || (!numeric && cJSON_IsString(value)) ? xml_add(ctx, level, "c:pt") : NULL;
        xml_set_integer(ctx, point, "idx", index++);
        xml_set_text(ctx, xml_add(ctx, point, "c:v"), xstring_stored(ctx, chart_point_name(ctx, value)));
    }
}

void chart_add_points(Context *ctx, XmlNode *cache, const Json *values, bool numeric) {
    xml_set_integer(ctx, xml_add(ctx, cache, "c:ptCount"), "val", (int64_t)json_count(values));
    add_level(ctx, cache, values, numeric);
}

void chart_cache_levels(Context *ctx, XmlNode *reference, const Json *categories) {
    XmlNode *cache =
        xml_build(ctx, NULL, "<c:multiLvlStrCache><c:ptCount val='%zu'/></c:multiLvlStrCache>", json_count(categories));
    for (size_t level = chart_depth_of(categories); level--;)
        add_level(ctx, xml_add(ctx, cache, "c:lvl"), chart_split_level(ctx, categories, level), false);
    if (!xml_equal(cache, xml_child(reference, "c:multiLvlStrCache")))
        chart_replace(reference, cache);
}

static void set_cells(Context *ctx, XmlNode *series, const char *name, const ChartCells *cells, bool numeric) {
    const char *format =
        text_or(xstring_stored(ctx, cells->format), xml_text(xml_find(xml_child(series, name), "c:formatCode")));
    xml_remove_children(series, name);
    if (!cells->values)
        return;
    XmlNode *cache = xml_place(series, xml_new(ctx, name));
    if (chart_depth_of(cells->values)) {
        chart_cache_levels(
            ctx,
            xml_build(ctx, cache, "<c:multiLvlStrRef><c:f>%s</c:f></c:multiLvlStrRef>", text_or(cells->reference, "")),
            cells->values);
        return;
    }
    if (cells->reference) {
        cache = xml_add(ctx, cache, numeric ? "c:numRef" : "c:strRef");
        xml_set_text(ctx, xml_add(ctx, cache, "c:f"), cells->reference);
        cache = xml_add(ctx, cache, numeric ? "c:numCache" : "c:strCache");
    } else {
        cache = xml_add(ctx, cache, numeric ? "c:numLit" : "c:strLit");
    }
    if (numeric)
        xml_set_text(ctx, xml_add(ctx, cache, "c:formatCode"), *format ? format : "General");
    chart_add_points(ctx, cache, cells->values, numeric);
}

static void set_name(Context *ctx, XmlNode *series, const ChartSeries *data) {
    xml_remove_children(series, "c:tx");
    if (data->name_reference)
        xml_place(series, xml_build(ctx, NULL,
                                    "<c:tx><c:strRef><c:f>%s</c:f><c:strCache><c:ptCount val='1'/><c:pt "
                                    "idx='0'><c:v>%s</c:v></c:pt></c:strCache></c:strRef></c:tx>",
                                    data->name_reference, text_or(xstring_stored(ctx, data->name), "")));
    else if (data->name)
        xml_place(series, xml_build(ctx, NULL, "<c:tx><c:v>%s</c:v></c:tx>", xstring_stored(ctx, data->name)));
}

static void fill_series(Context *ctx, XmlNode *series, const ChartSeries *own, const ChartData *data) {
    bool scattered = chart_is_scattered(series->parent);
    const ChartCells *across = own->x.values ? &own->x : &data->categories;
    set_name(ctx, series, own);
    set_cells(ctx, series, scattered ? "c:xVal" : "c:cat", across, is_numeric(across->values));
    set_cells(ctx, series, scattered ? "c:yVal" : "c:val", &own->values, true);
    set_cells(ctx, series, "c:bubbleSize", &own->sizes, true);
    /* These are copies of the points that a filter hid. */
    EACH_CHILD (entry, xml_child(series, "c:extLst"))
        EACH_CHILD (filtered, entry)
            if (text_starts(filtered->name, "c15:filtered") || xml_is(filtered, "c15:categoryFilterExceptions"))
                extension_remove(filtered);
}

/* An old series and a new one, by their positions among those that have no role. */
typedef struct Pairing {
    Context *ctx;
    XmlNode *area;
    NodeList all, olds;
    TextList old_names, new_names;
    size_t *matches;
    size_t matched;    /* By their names alone. */
    bool *is_stranger; /* For each new one: it takes the place of another, but is not to be mistaken for it. */
} Pairing;

static int pair_series(Pairing *work, const ChartData *data) {
    Context *ctx = work->ctx;
    size_t *taken, spare = 0;
    EACH (series, &work->all) {
        if (chart_role_of(*series))
            continue;
        TRY(LIST_ADD(ctx, &work->olds, *series));
        TRY(LIST_ADD(ctx, &work->old_names, chart_series_name(ctx, *series)));
    }
    EACH (series, &data->series)
        if (!series->role)
            TRY(LIST_ADD(ctx, &work->new_names, text_or(series->name, "")));
    TRY(names_match(&work->matches, &work->matched, ctx, &work->old_names, &work->new_names));
    TRY(names_match_stems(work->matches, ctx, &work->old_names, &work->new_names));
    TRY(names_invert(&taken, ctx, work->matches, work->new_names.count, work->olds.count));
    NEED(work->is_stranger = NEW_ARRAY(ctx, bool, work->new_names.count + 1));
    for (size_t index = 0; index < work->new_names.count; index++) {
        while (spare < work->olds.count && taken[spare] != NO_MATCH)
            spare++;
        if (work->matches[index] != NO_MATCH || spare == work->olds.count)
            continue;
        const XmlNode *plot = work->olds.items[spare]->parent;
        work->is_stranger[index] = work->matched && xml_count(plot, "c:ser") > 1 && !xml_is(plot, "c:stockChart");
        work->matches[index] = spare++;
    }
    return 0;
}

/* The colour element that tells a series from the others. */
static const XmlNode *color_of(const XmlNode *series) {
    return xml_child(xml_find(xml_child(series, "c:spPr"), "a:solidFill"), NULL);
}

/* The first of the theme's that no series has. One with no colour of its own has that of its c:idx. */
static const char *unused_color(const Pairing *work, const XmlNode *self) {
    enum { ACCENTS = 6 };
    for (size_t index = 0; index < ACCENTS; index++) {
        const char *name = chart_default_color(work->ctx, index);
        bool is_used = false;
        EACH (series, &work->all) {
            if (color_of(*series))
                is_used |= text_equal(xml_get(color_of(*series), "val"), name) && *series != self;
            else
                is_used |= *series != self && xml_integer(xml_child(*series, "c:idx"), "val", 0) == (int64_t)index;
        }
        if (!is_used)
            return name;
    }
    return chart_default_color(work->ctx, work->all.count - 1);
}

/* A further series is like the last one, but for its colour. One with a role is left to chart_dress. */
static int add_series(XmlNode **out, Pairing *work, ChartRole role) {
    Context *ctx = work->ctx;
    XmlNode *last = work->olds.count ? work->olds.items[work->olds.count - 1] : NULL,
            *plot = last ? last->parent : NULL;
    EACH_CHILD (child, work->area)
        plot = !plot && chart_is_plot(child) ? child : plot;
    if (!plot)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Delete it and add a new chart.", "the chart has no plot");
    int64_t index = 0;
    EACH (series, &work->all)
        index = MAX(index, MIN(xml_integer(xml_child(*series, "c:idx"), "val", 0), INT32_MAX) + 1);
    XmlNode *series = *out = xml_place(plot, xml_new(ctx, "c:ser"));
    NEED(series);
    xml_build(ctx, series, "<c:idx val='%ld'/><c:order val='0'/>", index);
    TRY(LIST_ADD(ctx, &work->all, series));
    if (role) {
        chart_set_role(ctx, series, role);
        return 0;
    }
    EACH_CHILD (child, last)
        if (xml_is_any(child, "c:spPr c:invertIfNegative c:marker c:dLbls c:smooth c:shape c:bubble3D") ||
            (xml_is(child, "c:dPt") && chart_is_round(plot)))
            xml_append(series, xml_copy(ctx, child));
    /* Left out, it counts as on. */
    if (xml_is_any(plot, "c:barChart c:bar3DChart") && !xml_child(series, "c:invertIfNegative"))
        chart_set_value(ctx, series, "c:invertIfNegative", "0");
    xml_remove_children(xml_child(series, "c:dLbls"), "c:dLbl c:extLst");
    if (chart_mark(xml_child(last, "c:dLbls"), "q:fitted"))
        chart_ensure_mark(ctx, xml_child(series, "c:dLbls"), "q:fitted");
    return chart_paint(ctx, series, unused_color(work, series), NULL);
}

/* Gives the c:ser for each series of the data, and what those that are old showed. */
static int take_series(XmlNode **nodes, ChartPoints *before, Pairing *work, const ChartData *data) {
    size_t position = 0;
    for (size_t index = 0; index < data->series.count; index++) {
        ChartRole role = data->series.items[index].role;
        if (role)
            nodes[index] = chart_series_with(work->area, role);
        else if (work->matches[position++] != NO_MATCH)
            nodes[index] = work->olds.items[work->matches[position - 1]];
        bool is_stranger = !role && work->is_stranger[position - 1];
        if (is_stranger) {
            xml_remove_children(nodes[index], "c:dPt c:trendline c:errBars");
            xml_remove_children(xml_child(nodes[index], "c:dLbls"), "c:dLbl");
            TRY(chart_paint(work->ctx, nodes[index], unused_color(work, nodes[index]), NULL));
        }
        if (xml_child(nodes[index], "c:dPt") || xml_at(nodes[index], "c:dLbls/c:dLbl") ||
            xml_find(nodes[index], "c15:datalabelsRange"))
            TRY(chart_points_of(&before[index], work->ctx, nodes[index]));
    }
    for (size_t index = 0; index < data->series.count; index++)
        if (!nodes[index])
            TRY(add_series(&nodes[index], work, data->series.items[index].role));
    return 0;
}

/* Puts the series in the order of the data, and removes the others. A legend's entries go with their series. */
static void order_series(const Pairing *work, XmlNode *const *nodes, size_t count) {
    XmlNode *legend = chart_is_round(nodes[0]->parent) ? NULL : xml_child(work->area->parent, "c:legend");
    EACH_NAMED (entry, legend, "c:legendEntry") {
        size_t old = (size_t)xml_integer(xml_child(entry, "c:idx"), "val", -1), now = 0;
        while (old < work->all.count && now < count && nodes[now] != work->all.items[old])
            now++;
        if (old < work->all.count && now < count)
            xml_set_integer(work->ctx, xml_child(entry, "c:idx"), "val", (int64_t)now);
        else if (old < work->all.count || count != work->olds.count)
            xml_remove(entry);
    }
    EACH (series, &work->all) {
        bool is_kept = false;
        for (size_t index = 0; index < count; index++)
            is_kept |= nodes[index] == *series;
        if (!is_kept)
            xml_remove(*series);
    }
    for (size_t index = 0; index < count; index++) {
        XmlNode *plot = nodes[index]->parent;
        xml_set_integer(work->ctx, xml_ensure(work->ctx, nodes[index], "c:order"), "val", (int64_t)index);
        xml_remove(nodes[index]);
        xml_place(plot, nodes[index]);
    }
}

static void drop_unused(XmlNode *area) {
    /* Series that a filter hid are old data too. */
    EACH_CHILD (plot, area)
        EACH_CHILD (entry, xml_child(plot, "c:extLst"))
            EACH_CHILD (filtered, entry)
                if (text_starts(filtered->name, "c15:filtered"))
                    extension_remove(filtered);
    EACH_CHILD (plot, area)
        if (chart_is_plot(plot) && !xml_child(plot, "c:ser"))
            xml_remove(plot);
    EACH_CHILD (axis, area) {
        bool used = !text_ends(axis->name, "Ax");
        EACH_CHILD (plot, area)
            used |= chart_is_plot(plot) && xml_child_with(plot, "c:axId", "val", chart_value(axis, "c:axId"));
        if (!used)
            xml_remove(axis);
    }
}

static bool has_own_errors(const XmlNode *series) {
    EACH_NAMED (bars, series, "c:errBars")
        EACH_BELOW (count, text_equal(chart_value(bars, "c:errValType"), "cust") ? bars : NULL, "c:ptCount")
            if (xml_integer(count, "val", 0) > 1)
                return true;
    return false;
}

static bool start_alike(const Json *before, const Json *after) {
    const Json *other = json_first(after);
    EACH_JSON (point, before) {
        if (other && !cJSON_Compare(point, other, true))
            return false;
        other = other ? other->next : NULL;
    }
    return true;
}

/* Error bars with a figure for each point go by position, and new data has no such figures. So each position must keep
 * its point: on a sheet that is a cell, and elsewhere a category. */
static int refill_series(Context *ctx, XmlNode *series, const ChartSeries *own, const ChartData *data, ChartHome home) {
    if (!has_own_errors(series)) {
        fill_series(ctx, series, own, data);
        return 0;
    }
    const Json *values = chart_read_points(ctx, chart_values_of(series), true),
               *names = chart_read_points(ctx, chart_categories_of(series), false);
    bool has_same_cells = text_equal(xml_text(xml_find(chart_values_of(series), "c:f")), own->values.reference);
    fill_series(ctx, series, own, data);
    bool has_same_names = start_alike(names, chart_read_points(ctx, chart_categories_of(series), false));
    if ((home == CHART_ON_SHEET ? has_same_cells : has_same_names) ||
        start_alike(values, chart_read_points(ctx, chart_values_of(series), true)))
        return 0;
    return FAIL(
        ctx, QUIRE_REFUSED, "Add a new chart, or first remove //c:errBars from the chart's part with edit_xml.",
        "a series has an error bar of its own for each point, and the new data would put those on other points");
}

int chart_set_data(Context *ctx, XmlNode *area, const ChartData *data, ChartHome home) {
    Pairing work = {.ctx = ctx, .area = area};
    size_t count = data->series.count;
    if (!count || count > MOST_SERIES)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "In a range, the first row names the series and the first column holds the categories.",
                    "a chart has 1 to %d series, not %zu", MOST_SERIES, count);
    if (xml_count(xml_child(area, "c:stockChart"), "c:ser") > count)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give it another type first.", "this data does not fit a stock chart");
    XmlNode **nodes = NEW_ARRAY(ctx, XmlNode *, count);
    ChartPoints *before = NEW_ARRAY(ctx, ChartPoints, count);
    NEED(nodes && before);
    TRY(chart_list_series(&work.all, ctx, area));
    TRY(pair_series(&work, data));
    /* Office makes a title of the name of a series that is alone, where there was none. */
    if (count == 1 && !xml_child(area->parent, "c:title") &&
        (work.all.count != 1 || !xml_child(work.all.items[0], "c:tx")))
        chart_set_title(ctx, area->parent, "");
    TRY(take_series(nodes, before, &work, data));
    order_series(&work, nodes, count);
    for (size_t index = 0; index < count; index++)
        TRY(refill_series(ctx, nodes[index], &data->series.items[index], data, home));
    for (size_t index = 0; index < count; index++)
        if (before[index].values.items)
            TRY(chart_follow_points(ctx, nodes[index], &before[index]));
    /* A title may repeat the cell that names a series. */
    XmlNode *title = xml_at(area->parent, "c:title/c:tx/c:strRef");
    EACH (series, &data->series)
        if (title && series->name && text_equal(series->name_reference, xml_text(xml_child(title, "c:f"))))
            xml_set_text(ctx, xml_find(title, "c:v"), xstring_stored(ctx, series->name));
    drop_unused(area);
    return 0;
}

bool chart_adopt_format(Context *ctx, XmlNode *cache, const char *code) {
    XmlNode *own = xml_child(cache, "c:formatCode"), *values = cache ? cache->parent->parent : NULL;
    if (!code || text_equal(code, "General") || !text_equal(xml_text(own), "General"))
        return false;
    code = text_copy(ctx, xstring_stored(ctx, code));
    xml_set_text(ctx, own, code);
    XmlNode *series = values && xml_is_any(values, "c:val c:yVal") ? values->parent : NULL;
    XmlNode *format = series && xml_is(series, "c:ser") && !xml_previous(series, "c:ser")
                          ? xml_child(chart_axis_of(series->parent, 1), "c:numFmt")
                          : NULL;
    if (xml_boolean(format, "sourceLinked", false))
        xml_set(ctx, format, "formatCode", code);
    return true;
}
