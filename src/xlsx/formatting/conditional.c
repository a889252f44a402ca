/* add_conditional_format: rules that format cells by their values. */
#include "xlsx/formatting/formatting.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/structure/places.h"

int rule_add_formula(Step *step, XmlNode *parent, const char *name, const char *typed) {
    NEED(parent);
    const XmlNode *holder = xml_get(parent, "sqref") ? parent : parent->parent;
    Slice ranges = slice_of(xml_get(holder, "sqref")), first = {0};
    Range range = {0};
    slice_split(&first, &ranges, ' ');
    range_parse(&range, first);
    Storing storing = {step->sheet, range.first, .is_rule = true};
    TRY(formula_store(&storing, step->ctx, step->book, typed));
    xml_set_text(step->ctx, xml_add(step->ctx, parent, name), storing.text.data);
    return 0;
}

static int add_scale(Step *step, XmlNode *rule) {
    const Json *colors = json_get(step->op, "scale");
    if (json_count(colors) > 3)
        return INVALID(step, "Give the colours of the least, the middle if wanted, and the greatest.",
                       "a scale has two or three colours");
    XmlNode *scale = xml_build(step->ctx, rule,
                               json_count(colors) == 3
                                   ? "<x:colorScale><x:cfvo type=\"min\"/><x:cfvo type=\"percentile\" "
                                     "val=\"50\"/><x:cfvo type=\"max\"/></x:colorScale>"
                                   : "<x:colorScale><x:cfvo type=\"min\"/><x:cfvo type=\"max\"/></x:colorScale>"),
            *color;
    EACH_JSON (text, colors) {
        TRY(look_color(&color, step->book, "x:color", text->valuestring));
        xml_append(scale, color);
    }
    return 0;
}

static int add_graphic(Step *step, XmlNode *rule) {
    Context *ctx = step->ctx;
    const char *icons = json_string(step->op, "icons", NULL);
    xml_set(ctx, rule, "type", icons ? "iconSet" : json_get(step->op, "bar") ? "dataBar" : "colorScale");
    if (json_get(step->op, "scale"))
        return add_scale(step, rule);
    if (!icons) {
        XmlNode *color;
        TRY(look_color(&color, step->book, "x:color", json_string(step->op, "bar", "")));
        xml_append(xml_build(ctx, rule, "<x:dataBar><x:cfvo type=\"min\"/><x:cfvo type=\"max\"/></x:dataBar>"), color);
        return 0;
    }
    XmlNode *set = xml_build(ctx, rule, "<x:iconSet iconSet=\"%s\"/>", icons);
    for (int step_number = 0, steps = *icons - '0'; step_number < steps; step_number++)
        xml_build(ctx, set, "<x:cfvo type=\"percent\" val=\"%d\"/>", (100 * step_number + steps / 2) / steps);
    return 0;
}

static int add_condition(Step *step, XmlNode *rule, Address first) {
    Context *ctx = step->ctx;
    const Json *op = step->op;
    const char *when = json_string(op, "when", NULL);
    uint32_t format;
    if (!json_count(json_get(op, "format")))
        return INVALID(step, "Give format, such as {\"fill\":\"#FFC7CE\"}.", "the rule has no format to apply");
    TRY(style_differential(&format, step->book, json_get(op, "format")));
    xml_set_integer(ctx, rule, "dxfId", format);
    xml_set(ctx, rule, "type",
            json_get(op, "duplicates") ? json_boolean(op, "duplicates", true) ? "duplicateValues" : "uniqueValues"
            : json_get(op, "formula") || when ? "expression"
                                              : "top10");
    if (json_get(op, "top") || json_get(op, "bottom")) {
        xml_set_integer(ctx, rule, "rank", json_integer(op, "top", json_integer(op, "bottom", 1)));
        xml_set(ctx, rule, "bottom", json_get(op, "bottom") ? "1" : NULL);
    }
    if (!when)
        return json_get(op, "formula") ? rule_add_formula(step, rule, "x:formula", json_string(op, "formula", "")) : 0;
    static const char *const signs[][2] = {{"<=", "lessThanOrEqual"}, {">=", "greaterThanOrEqual"}, {"<>", "notEqual"},
                                           {"<", "lessThan"},         {">", "greaterThan"},         {"=", "equal"}};
    for (size_t index = 0; index < COUNT(signs); index++) {
        if (!text_starts(when, signs[index][0]))
            continue;
        xml_set(ctx, rule, "type", "cellIs");
        xml_set(ctx, rule, "operator", signs[index][1]);
        return rule_add_formula(step, rule, "x:formula", when + strlen(signs[index][0]));
    }
    return INVALID(step,
                   text_format(ctx, "Write it as \">100\" or \"=\\\"Late\\\"\", or give a formula for %s.",
                               address_text(ctx, first)),
                   "when must start with a comparison");
}

int xlsx_add_conditional_format(Step *step) {
    Context *ctx = step->ctx;
    XmlNode *frame = step->sheet->grid->frame;
    RangeList ranges;
    size_t kinds = 0;
    EACH_JSON (member, step->op)
        kinds += text_in(member->string, "when formula top bottom duplicates scale bar icons");
    if (kinds != 1)
        return INVALID(step, "Add each rule by itself.",
                       "give exactly one of when, formula, top, bottom, duplicates, scale, bar and icons");
    TRY(step_ranges(&ranges, step, "range"));
    NEED(ranges.count);
    /* In a run of these, the one before has the last place and the greatest priority. */
    XmlNode *before = map_get(&step->sheet->claims, "rule");
    int64_t priority =
        before ? xml_integer(before, "priority", 0)
               : xml_greatest(frame, "x14:cfRule", "priority", xml_greatest(frame, "x:cfRule", "priority", 0));
    XmlNode *holder = xml_build(
        ctx, NULL, "<x:conditionalFormatting sqref=\"%s\"><x:cfRule priority=\"%ld\"/></x:conditionalFormatting>",
        ranges_text(ctx, &ranges), MIN(priority, INT32_MAX - 1) + 1);
    XmlNode *rule = xml_child(before ? xml_insert_after(before->parent, holder) : xml_place(frame, holder), NULL);
    TRY(map_put(ctx, &step->sheet->claims, "rule", rule));
    flag_from(step, "stop", rule, "stopIfTrue");
    step_report(step, ranges.items[0]);
    return json_get(step->op, "scale") || json_get(step->op, "bar") || json_get(step->op, "icons")
               ? add_graphic(step, rule)
               : add_condition(step, rule, ranges.items[0].first);
}
