/* What conditional formats add to the look of the cells on screen. */
#include "scene/sheet.h"

#include <math.h>

static double share_between(double number, double low, double high) {
    return high > low ? fmin(fmax((number - low) / (high - low), 0), 1) : number >= high;
}

static uint32_t gauge_color(const Judging *job, size_t position) {
    uint32_t rgb = 0x638EC6;
    EACH_CHILD (color, rule_gauge(job->rule))
        if (text_in(xml_local(color), "color fillColor") && !position--)
            workbook_color(&rgb, job->ctx, job->book, color);
    return rgb;
}

/* Which of its icons a number gets, from 0 for the lowest. */
static void add_icon(Json *look, const Judging *job, double number) {
    const SheetRule *rule = job->rule;
    const XmlNode *gauge = rule_gauge(rule);
    size_t level = 0, position = 0;
    EACH_CHILD (stop, gauge) {
        if (position < rule->stop_count &&
            (number > rule->stops[position] || (number == rule->stops[position] && xml_boolean(stop, "gte", true))))
            level = position;
        position++;
    }
    Json *icon = json_add_object(job->ctx, look, "icon");
    json_add_string(job->ctx, icon, "set", text_or(xml_get(gauge, "iconSet"), "3TrafficLights1"));
    json_add_count(job->ctx, icon, "level",
                   xml_boolean(gauge, "reverse", false) ? rule->stop_count - 1 - level : level);
    json_add_count(job->ctx, icon, "of", rule->stop_count);
}

static void apply_gauge(Json *look, const Judging *job, double number) {
    Context *ctx = job->ctx;
    const SheetRule *rule = job->rule;
    const char *kind = xml_local(rule_gauge(rule));
    for (size_t index = 0; index < rule->stop_count; index++)
        if (isnan(rule->stops[index]))
            return;
    if (text_equal(kind, "colorScale") && !json_get(look, "fill")) {
        size_t low = rule->stop_count == SCALE_STOPS && number > rule->stops[1];
        json_add_string(ctx, look, "fill",
                        text_format(ctx, "color-mix(in srgb, #%06X %.0f%%, #%06X)", gauge_color(job, low + 1),
                                    100 * share_between(number, rule->stops[low], rule->stops[low + 1]),
                                    gauge_color(job, low)));
    } else if (text_equal(kind, "dataBar") && !json_get(look, "bar")) {
        double shortest = xml_number(rule_gauge(rule), "minLength", 10),
               longest = xml_number(rule_gauge(rule), "maxLength", 90);
        json_add_number(ctx, look, "bar",
                        round(shortest + (longest - shortest) * share_between(number, rule->stops[0], rule->stops[1])));
        json_add_string(ctx, look, "bar_color", text_format(ctx, "#%06X", gauge_color(job, 0)));
    } else if (text_equal(kind, "iconSet") && !json_get(look, "icon")) {
        add_icon(look, job, number);
    }
    json_add_flag(ctx, look, "hides_value", !xml_boolean(rule_gauge(rule), "showValue", true));
}

int rules_apply(Json *look, Context *ctx, Scene *scene, SceneSheet *shown, Address cell, const double *number) {
    if (!shown->has_read_rules)
        TRY(rules_read(&shown->rules, scene->ctx, shown->sheet->grid->frame));
    shown->has_read_rules = true;
    EACH (rule, &shown->rules) {
        Judging job = {ctx, scene->ctx, scene->book, &scene->model, shown->sheet, rule};
        bool holds;
        if (!rule_covers(rule, cell))
            continue;
        TRY(rule_holds(&holds, &job, cell));
        if (number && rule->stop_count > 1)
            apply_gauge(look, &job, *number);
        if (!holds)
            continue;
        look_add_differential(look, ctx, scene->book, rule_look(scene->book, rule));
        if (xml_boolean(rule->node, "stopIfTrue", false))
            break;
    }
    return 0;
}
