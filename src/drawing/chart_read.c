/* What a chart shows. */
#include "drawing/chart_read.h"

#include "base/markdown.h"
#include "drawing/chart/internal.h"
#include "text/passage.h"
#include "text/xstring.h"

static const char *label_of(Context *ctx, const XmlNode *holder) {
    const XmlNode *value = xml_find(holder, "c:v");
    value = value ? value : xml_find(holder, "cx:v");
    return value ? xstring_text(ctx, xml_text(value)) : drawing_literal_text(ctx, holder);
}

static const char *type_of(Context *ctx, const XmlNode *plot) {
    if (text_equal(xml_get(xml_child(plot, "c:barDir"), "val"), "col"))
        return "column";
    const char *local = xml_local(plot);
    return slice_copy(ctx, (Slice){local, strlen(local) - strlen("Chart")});
}

static int add_series(Context *ctx, Json *chart, Part *part, const XmlNode *series, const char *type) {
    const XmlNode *root = xml_ancestor(series, "c:chartSpace"), *values = chart_values_of(series),
                  *source = xml_child(chart_mark(series, "q:role"), "q:values");
    ChartRole role = chart_role_of(series);
    if (role && role != CHART_STEPS && role != CHART_COUNT && role != CHART_RANKED)
        return 0;
    if (!json_get(chart, "categories")) {
        ChartCells categories = chart_read_cache(ctx, xml_child(series, "c:cat"));
        json_add(chart, "categories", chart_shown_categories(ctx, root, &categories));
    }
    Json *item = json_add_object(ctx, json_array_at(ctx, chart, "series"), NULL);
    json_add_string(ctx, item, "name", label_of(ctx, xml_child(series, "c:tx")));
    if (!text_equal(type, json_string(chart, "type", NULL)))
        json_add_string(ctx, item, "type", type);
    if (xml_find(source ? source : values, "c:f"))
        json_add_string(ctx, item, "ref", xstring_text(ctx, xml_text(xml_find(source ? source : values, "c:f"))));
    json_add(item, "x", chart_read_points(ctx, xml_child(series, "c:xVal"), true));
    Json *figures;
    TRY(chart_hidden_figures(&figures, ctx, part, series));
    json_add_flag(ctx, item, "hidden", figures != NULL);
    if (role == CHART_STEPS)
        figures = chart_waterfall_steps(ctx, series->parent->parent);
    json_add(item, "values", figures ? figures : chart_read_points(ctx, values, true));
    json_add(item, "sizes", chart_read_points(ctx, xml_child(series, "c:bubbleSize"), true));
    return 0;
}

/* Waterfalls, treemaps and the other kinds of Office 2016. */
static void add_extended_series(Context *ctx, Json *chart, const XmlNode *root) {
    EACH_BELOW (series, root, "cx:series") {
        const XmlNode *data = chart_extended_data(root, series);
        if (text_equal(xml_get(series, "layoutId"), "paretoLine"))
            continue;
        if (!json_get(chart, "type")) {
            json_add_string(ctx, chart, "type", xml_get(series, "layoutId"));
            json_add(chart, "categories", chart_read_points(ctx, xml_child(data, "cx:strDim"), false));
            EACH_CHILD (total, xml_find(series, "cx:subtotals")) {
                int index = (int)MIN(xml_integer(total, "val", -1), INT32_MAX);
                json_add(json_array_at(ctx, chart, "totals"), NULL,
                         json_copy(ctx, cJSON_GetArrayItem(json_get(chart, "categories"), index)));
            }
        }
        Json *item = json_add_object(ctx, json_array_at(ctx, chart, "series"), NULL);
        json_add_string(ctx, item, "name", label_of(ctx, xml_child(series, "cx:tx")));
        json_add(item, "values", chart_read_points(ctx, xml_child(data, "cx:numDim"), true));
    }
}

static const char *const AXES[] = {"x_axis", "y_axis", "y2_axis"};

/* An axis's title is often the only place that gives the figures' unit. */
static void add_axis_titles(Context *ctx, Json *chart, const XmlNode *area) {
    const XmlNode *axes[COUNT(AXES)] = {0};
    EACH_CHILD (plot, area) {
        const XmlNode *of_values = xml_child(plot, "c:ser") ? chart_axis_of(plot, 1) : NULL;
        if (of_values && !axes[1])
            axes[0] = chart_axis_of(plot, 0);
        if (of_values && of_values != axes[1])
            axes[axes[1] ? 2 : 1] = of_values;
    }
    for (size_t index = 0; index < COUNT(AXES); index++) {
        const char *title = label_of(ctx, xml_at(axes[index], "c:title/c:tx"));
        if (*title)
            json_add_string(ctx, json_add_object(ctx, chart, AXES[index]), "title", title);
    }
}

int chart_describe(Json **out, Context *ctx, Part *chart) {
    XmlNode *root;
    TRY(part_peek_xml(&root, ctx, chart));
    *out = root ? json_new_object(ctx) : NULL;
    const char *title =
        label_of(ctx, xml_at(root, xml_is(root, "cx:chartSpace") ? "cx:chart/cx:title/cx:tx" : "c:chart/c:title/c:tx"));
    if (*title)
        json_add_string(ctx, json_add_object(ctx, *out, "title"), "text", title);
    ChartRecipe recipe = chart_present_recipe(ctx, root);
    EACH_CHILD (plot, xml_at(root, "c:chart/c:plotArea")) {
        if (!text_ends(xml_local(plot), "Chart"))
            continue;
        const char *type = text_or(recipe.type, type_of(ctx, plot));
        if (!json_get(*out, "type"))
            json_add_string(ctx, *out, "type", type);
        EACH_NAMED (series, plot, "c:ser")
            TRY(add_series(ctx, *out, chart, series, type));
    }
    add_extended_series(ctx, *out, root);
    add_axis_titles(ctx, *out, xml_at(root, "c:chart/c:plotArea"));
    json_add(*out, "totals", json_copy(ctx, recipe.totals));
    if (recipe.has_target)
        json_add_number(ctx, *out, "target", recipe.target);
    return 0;
}

static size_t add_table_row(Buffer *out, Context *ctx, const char *label, const Json *points, size_t width) {
    buffer_put(out, '|');
    markdown_add_cell(out, slice_of(label));
    size_t count = 0;
    for (const Json *point = json_first(points); point || count < width; point = point ? point->next : NULL, count++) {
        buffer_put(out, '|');
        markdown_add_cell(out, slice_of(chart_point_name(ctx, point)));
    }
    buffer_add(out, "|\n");
    return count;
}

void chart_add_markdown(Buffer *out, Context *ctx, const Json *chart, bool data) {
    const char *title = json_string(json_get(chart, "title"), "text", NULL);
    buffer_format(out, "%s chart", json_string(chart, "type", "empty"));
    if (title)
        buffer_format(out, " \"%s\"", text_brief(ctx, title, SIZE_MAX));
    EACH_JSON (total, json_get(chart, "totals"))
        buffer_format(out, "%s%s%s",
                      total->prev->next ? ", " : " (totals: ", text_brief(ctx, chart_point_name(ctx, total), 80),
                      total->next ? "" : ")");
    if (json_get(chart, "target"))
        buffer_format(out, " (target: %s)", chart_point_name(ctx, json_get(chart, "target")));
    for (size_t index = 0; index < COUNT(AXES); index++)
        if (json_get(chart, AXES[index]))
            buffer_format(out, " (%s: %s)", AXES[index],
                          text_brief(ctx, json_string(json_get(chart, AXES[index]), "title", ""), SIZE_MAX));
    size_t width = 0;
    EACH_JSON (series, json_get(chart, "series")) {
        size_t count = json_count(json_get(series, "values"));
        width = MAX(width, count);
        if (!data && json_get(series, "ref"))
            buffer_format(out, "%s%s", series->prev->next ? ", " : " of ", json_string(series, "ref", ""));
    }
    buffer_put(out, '\n');
    if (!data || !width)
        return;
    markdown_add_rule(out, add_table_row(out, ctx, "", json_get(chart, "categories"), width) + 1);
    EACH_JSON (series, json_get(chart, "series")) {
        const char *name = json_string(series, "name", "");
        if (json_boolean(series, "hidden", false))
            name = text_format(ctx, "%s (hidden)", name);
        if (json_get(series, "x"))
            add_table_row(out, ctx, text_format(ctx, "%s (x)", name), json_get(series, "x"), 0);
        add_table_row(out, ctx, name, json_get(series, "values"), 0);
        if (json_get(series, "sizes"))
            add_table_row(out, ctx, text_format(ctx, "%s (size)", name), json_get(series, "sizes"), 0);
    }
}

void drawing_describe_text(Json *out, Context *ctx, const XmlNode *top) {
    const char *text = drawing_text(ctx, top), *shown = drawing_literal_text(ctx, top);
    json_add_string(ctx, out, "text", text);
    json_add_string(ctx, out, "shown", text_equal(text, shown) ? NULL : shown);
}

const char *description_text(const Json *description) {
    return json_string(description, "shown", json_string(description, "text", ""));
}
