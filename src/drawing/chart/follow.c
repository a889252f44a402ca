/* What was said of single points goes with the points: their colours, their labels and their entries in a legend. */
#include "drawing/chart/internal.h"
#include "drawing/extension.h"
#include "drawing/names.h"

#include <math.h>

int chart_points_of(ChartPoints *out, Context *ctx, const XmlNode *series) {
    *out = (ChartPoints){.values = chart_numbers(ctx, chart_read_points(ctx, chart_values_of(series), true))};
    const Json *names = chart_read_points(ctx, chart_categories_of(series), false);
    /* The x of a scatter's point is a figure, which changes, unless it is a date. */
    ChartCells across = chart_read_cache(ctx, xml_child(series, "c:xVal"));
    EACH_JSON (name, !across.values || chart_has_dates(&across) ? names : NULL)
        TRY(LIST_ADD(ctx, &out->names, chart_point_name(ctx, name)));
    out->stacks = (ChartNumbers){NEW_ARRAY(ctx, double, out->values.count + 1), out->values.count};
    NEED(out->stacks.items && out->values.items);
    EACH_NAMED (other, xml_find(xml_child(series, "c:dLbls"), "c:tx") ? series->parent : NULL, "c:ser") {
        SCRATCH(scratch, ctx);
        ChartNumbers numbers = chart_numbers(&scratch, chart_read_points(&scratch, chart_values_of(other), true));
        for (size_t index = 0; index < MIN(numbers.count, out->stacks.count) && !chart_role_of(other); index++)
            out->stacks.items[index] += isnan(numbers.items[index]) ? 0 : numbers.items[index];
    }
    return 0;
}

static int64_t index_of(const XmlNode *node) {
    return xml_integer(xml_child(node, "c:idx"), "val", -1);
}

static int compare_points(const void *first, const void *second) {
    int64_t a = index_of(*(XmlNode *const *)first), b = index_of(*(XmlNode *const *)second);
    return (a > b) - (a < b);
}

typedef struct Move {
    Context *ctx;
    const ChartPoints *before; /* NULL if only the points' places change. */
    ChartPoints after;
    size_t *places; /* For each old point. */
    size_t count;
} Move;

static int move_children(const Move *move, XmlNode *parent, const char *name) {
    NodeList kept = {0};
    EACH_NAMED (node, parent, name) {
        size_t old = (size_t)index_of(node);
        xml_remove(node);
        if (old >= move->count || move->places[old] == NO_MATCH)
            continue;
        xml_set_integer(move->ctx, xml_child(node, "c:idx"), "val", (int64_t)move->places[old]);
        if (move->before)
            TRY(chart_follow_typed(move->ctx, xml_child(node, "c:tx"), move->before, old, &move->after,
                                   move->places[old]));
        TRY(LIST_ADD(move->ctx, &kept, node));
    }
    LIST_SORT(&kept, compare_points);
    for (size_t index = 0; index < kept.count; index++) {
        if (index)
            xml_insert_after(kept.items[index - 1], kept.items[index]);
        else
            xml_place(parent, kept.items[index]);
    }
    return 0;
}

void chart_type_out_field(Context *ctx, XmlNode *field, const char *text) {
    xml_rename(field, "a:r");
    xml_set(ctx, field, "id", NULL);
    xml_set(ctx, field, "type", NULL);
    xml_remove_children(field, "a:pPr");
    xml_set_text(ctx, xml_ensure(ctx, field, "a:t"), text);
}

/* A figure from a cell may have been calculated from its point's value, so it cannot stay beside another value. */
static int refuse_stale(const Move *move, size_t old, const char *text) {
    if (old >= move->count || move->places[old] == NO_MATCH)
        return 0;
    double before = chart_number_at(move->before->values, old),
           after = chart_number_at(move->after.values, move->places[old]);
    if (isnan(after) || fabs(after - before) <= 1e-9 * fabs(before) ||
        !chart_is_foreign_figure(move->ctx, text, move->before, old))
        return 0;
    return FAIL(
        move->ctx, QUIRE_INVALID_ARGUMENT, TAKE_LABELS_OFF,
        "the label \"%s\" comes from a cell outside the chart's data, and would stay as its point goes from %g to %g",
        text_brief(move->ctx, text, 40), before, after);
}

/* Labels that were read from cells beside the old data become typed ones, since those cells go with that data. */
static int type_out_cells(const Move *move, XmlNode *series) {
    Context *ctx = move->ctx;
    XmlNode *range = xml_find(series, "c15:datalabelsRange"), *labels = xml_child(series, "c:dLbls");
    if (!range)
        return 0;
    EACH_NAMED (point, xml_child(range, "c15:dlblRangeCache"), "c:pt") {
        XmlNode *label = chart_point(labels, "c:dLbl", (size_t)xml_integer(point, "idx", -1));
        EACH_BELOW (field, label, "a:fld") {
            if (!text_equal(xml_get(field, "type"), "CELLRANGE"))
                continue;
            TRY(refuse_stale(move, (size_t)index_of(label), text_or(xml_text(xml_child(point, "c:v")), "")));
            chart_type_out_field(ctx, field, xml_text(xml_child(point, "c:v")));
            /* A typed label shows only if some kind of content is on. */
            chart_set_value(ctx, label, "c:showVal", "1");
        }
    }
    EACH_BELOW (flag, labels, "c15:showDataLabelsRange")
        xml_set(ctx, flag, "val", "0");
    extension_remove(range);
    return 0;
}

int chart_paint_new_points(Context *ctx, XmlNode *series, size_t count) {
    enum { MOST_PAINTED = 200, COLORS = 24 };
    size_t next = 0;
    for (size_t index = 0; index < MIN(count, MOST_PAINTED); index++) {
        for (bool is_used = !chart_point(series, "c:dPt", index); is_used; next++) {
            TRY(chart_paint_point(ctx, series, index, chart_default_color(ctx, next)));
            const XmlNode *point = chart_point(series, "c:dPt", index);
            is_used = false;
            EACH_NAMED (other, next < COLORS ? series : NULL, "c:dPt")
                is_used |= other != point &&
                           xml_equal(xml_at(other, "c:spPr/a:solidFill"), xml_at(point, "c:spPr/a:solidFill"));
        }
    }
    return 0;
}

/* The look that most points have, if every point has one and at least two share it. */
static const XmlNode *usual_point(const XmlNode *series) {
    enum { MOST_COMPARED = 200 };
    const XmlNode *usual = NULL;
    size_t most = 1, seen = 0;
    for (const XmlNode *point = xml_child(series, "c:dPt"); point && seen++ < MOST_COMPARED;
         point = xml_next(point, "c:dPt")) {
        size_t alike = 0;
        EACH_NAMED (other, series, "c:dPt")
            alike += xml_equal(xml_child(point, "c:spPr"), xml_child(other, "c:spPr"));
        usual = alike > most ? point : usual;
        most = MAX(most, alike);
    }
    return 2 * most > xml_count(series, "c:dPt") ? usual : NULL;
}

static bool paints_all(const Move *move, const XmlNode *series) {
    return move->count > 1 && xml_count(series, "c:dPt") >= move->count;
}

/* Where every point had a look, each of the `count` that there are now gets one. */
static int move_looks(const Move *move, XmlNode *series, size_t count) {
    Context *ctx = move->ctx;
    bool has_all = paints_all(move, series);
    const XmlNode *usual = has_all ? usual_point(series) : NULL;
    TRY(move_children(move, series, "c:dPt"));
    if (chart_is_round(series->parent) && !xml_previous(series, "c:ser"))
        TRY(move_children(move, xml_child(xml_ancestor(series, "c:chart"), "c:legend"), "c:legendEntry"));
    for (size_t index = 0; usual && index < count; index++) {
        if (chart_point(series, "c:dPt", index))
            continue;
        TRY(chart_paint_point(ctx, series, index, NULL));
        XmlNode *point = chart_point(series, "c:dPt", index);
        xml_remove_children(point, "c:spPr c:marker");
        xml_append(point, xml_copy(ctx, xml_child(usual, "c:spPr")));
    }
    return has_all && !usual && !chart_is_stroked(series->parent) ? chart_paint_new_points(ctx, series, count) : 0;
}

int chart_follow_points(Context *ctx, XmlNode *series, const ChartPoints *before) {
    Move move = {.ctx = ctx, .before = before, .count = MAX(before->names.count, before->values.count)};
    size_t *matches, matched;
    TRY(chart_points_of(&move.after, ctx, series));
    TRY(names_match(&matches, &matched, ctx, &before->names, &move.after.names));
    TRY(names_invert(&move.places, ctx, matches, move.after.names.count, move.count));
    bool is_palette = paints_all(&move, series) && !usual_point(series),
         is_nameless = !before->names.count || !move.after.names.count;
    /* With no name in common, a row of colours is passed on, but nothing that singles a point out. */
    if (!matched && !is_nameless)
        xml_remove_children(xml_child(series, "c:dLbls"), "c:dLbl");
    for (size_t index = 0; index < MIN(move.count, move.after.values.count); index++)
        if (is_nameless || (!matched && is_palette))
            move.places[index] = index;
    if (!chart_role_of(series))
        TRY(type_out_cells(&move, series));
    TRY(move_children(&move, xml_child(series, "c:dLbls"), "c:dLbl"));
    return move_looks(&move, series, move.after.values.count);
}

bool chart_singles_out_points(const XmlNode *series) {
    return !chart_role_of(series) && (xml_child(series, "c:dPt") || xml_at(series, "c:dLbls/c:dLbl"));
}

int chart_move_points(Context *ctx, XmlNode *series, PointPlaces places, bool with_labels) {
    Move move = {.ctx = ctx, .places = places.items, .count = places.count};
    if (with_labels)
        TRY(move_children(&move, xml_child(series, "c:dLbls"), "c:dLbl"));
    return move_looks(&move, series, places.new_count);
}
