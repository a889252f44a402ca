/* Conditional formats, validation, links and sparklines. */
#include "base/number.h"
#include "base/unicode.h"
#include "xlsx/dates.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/look/look.h"
#include "xlsx/structure/places.h"

static int add_formula(Step *step, XmlNode *parent, const char *name, const char *typed) {
    Storing storing = {.sheet = step->sheet};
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
        TRY(look_color(&color, step->ctx, "x:color", text->valuestring));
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
        TRY(look_color(&color, ctx, "x:color", json_string(step->op, "bar", "")));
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
        return json_get(op, "formula") ? add_formula(step, rule, "x:formula", json_string(op, "formula", "")) : 0;
    static const char *const signs[][2] = {{"<=", "lessThanOrEqual"}, {">=", "greaterThanOrEqual"}, {"<>", "notEqual"},
                                           {"<", "lessThan"},         {">", "greaterThan"},         {"=", "equal"}};
    for (size_t index = 0; index < COUNT(signs); index++) {
        if (!text_starts(when, signs[index][0]))
            continue;
        xml_set(ctx, rule, "type", "cellIs");
        xml_set(ctx, rule, "operator", signs[index][1]);
        return add_formula(step, rule, "x:formula", when + strlen(signs[index][0]));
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
    XmlNode *rule =
        xml_child(before ? xml_insert_after(before->parent, holder) : xml_place(frame, holder, worksheet_order), NULL);
    TRY(map_put(ctx, &step->sheet->claims, "rule", rule));
    flag_from(step, "stop", rule, "stopIfTrue");
    step_report(step, ranges.items[0]);
    return json_get(step->op, "scale") || json_get(step->op, "bar") || json_get(step->op, "icons")
               ? add_graphic(step, rule)
               : add_condition(step, rule, ranges.items[0].first);
}

static int add_list(Step *step, XmlNode *node, const Json *list) {
    enum { LONGEST_LIST = 255 };
    if (cJSON_IsString(list)) {
        Sheet *sheet;
        Range range;
        Slice rest = slice_of(list->valuestring + (*list->valuestring == '='));
        Token token;
        if (!token_next(&token, &rest) || rest.size || slice_contains(token.text, "$") ||
            (token.kind != TOKEN_REFERENCE && token.kind != TOKEN_TABLE))
            return add_formula(step, node, "x:formula1", list->valuestring);
        TRY(workbook_cells(&sheet, &range, step->book, step->sheet, list->valuestring));
        return add_formula(step, node, "x:formula1", fixed_reference(step->ctx, sheet, range));
    }
    BUFFER(text, step->ctx);
    EACH_JSON (item, list) {
        buffer_add(&text, text.size ? "," : "");
        for (const char *at = item->valuestring; *at; at++)
            buffer_repeat(&text, *at, *at == '"' ? 2 : 1);
        if (strchr(item->valuestring, ',') || utf16_length(buffer_slice(&text)) > LONGEST_LIST)
            return INVALID(step, "Put the choices in cells, and give their range as list.",
                           "a list's choices hold no commas, and at most %d characters together", LONGEST_LIST);
    }
    xml_build(step->ctx, node, "<x:formula1>\"%s\"</x:formula1>", buffer_text(&text));
    return 0;
}

static int add_bound(Step *step, XmlNode *node, const Json *bound) {
    if (!bound)
        return 0;
    double number = bound->valuedouble;
    const char *name = xml_child(node, NULL) ? "x:formula2" : "x:formula1";
    if (cJSON_IsString(bound) && !date_parse_iso(&number, slice_of(bound->valuestring), step->book->date1904))
        return add_formula(step, node, name, bound->valuestring);
    return add_formula(step, node, name, number_text(step->ctx, number));
}

int xlsx_set_validation(Step *step) {
    Context *ctx = step->ctx;
    const Json *op = step->op, *list = json_get(op, "list"), *least = json_get(op, "min"), *most = json_get(op, "max");
    const char *formula = json_string(op, "formula", NULL), *type = json_string(op, "type", "decimal");
    RangeList ranges;
    if ((list != NULL) + (formula != NULL) + (least || most) > 1 ||
        (!list && !formula && !least && !most && !json_get(op, "prompt")))
        return INVALID(step, "To remove a validation, use clear_range.", "give one of list, formula, or min and max");
    TRY(step_ranges(&ranges, step, "range"));
    EACH (range, &ranges) {
        TRY(sheet_claim(step->sheet, VALIDATIONS, *range));
        step_report(step, *range);
    }
    XmlNode *holder = xml_ensure(ctx, step->sheet->grid->frame, "x:dataValidations", worksheet_order);
    XmlNode *node = xml_build(ctx, holder,
                              "<x:dataValidation type=\"%s\" errorStyle=\"%s\" allowBlank=\"1\" showInputMessage=\"1\" "
                              "showErrorMessage=\"1\" sqref=\"%s\"/>",
                              list                         ? "list"
                              : formula                    ? "custom"
                              : !least && !most            ? "none"
                              : text_equal(type, "length") ? "textLength"
                                                           : type,
                              json_boolean(op, "strict", true) ? "stop" : "warning", ranges_text(ctx, &ranges));
    if (holder && holder->first == node)
        xml_set(ctx, holder, "count", "0");
    list_count_one(ctx, holder);
    xml_set(ctx, node, "operator", !least == !most ? NULL : least ? "greaterThanOrEqual" : "lessThanOrEqual");
    xml_set(ctx, node, "prompt", json_string(op, "prompt", NULL));
    xml_set(ctx, node, "error", json_string(op, "error", NULL));
    TRY(add_bound(step, node, least));
    TRY(add_bound(step, node, most));
    return list ? add_list(step, node, list) : formula ? add_formula(step, node, "x:formula1", formula) : 0;
}

int xlsx_add_link(Step *step) {
    Context *ctx = step->ctx;
    const char *url = json_string(step->op, "url", NULL), *to = json_string(step->op, "to", NULL), *location = to;
    Range range, target;
    Sheet *sheet = to ? workbook_find_sheet(step->book, slice_of(to)) : NULL;
    Relationship *link = NULL;
    Cell *cell;
    if (!url == !to ||
        (url && !text_starts(url, "https://") && !text_starts(url, "http://") && !text_starts(url, "mailto:")))
        return INVALID(step, "Give url for the web or mail, or to for a place in the workbook.",
                       "exactly one of url (http, https or mailto) and to is needed");
    TRY(step_range(&range, step, "cell"));
    if (sheet) {
        location = place_text(ctx, sheet->name, range_of((Address){1, 1}));
    } else if (to && !workbook_find_name(step->book, step->sheet, slice_of(to))) {
        TRY(workbook_cells(&sheet, &target, step->book, step->sheet, to));
        location = place_text(ctx, sheet->name, target);
    }
    TRY(sheet_claim(step->sheet, "x:hyperlink", range));
    TRY(url ? part_link_external(&link, step->sheet->part, "hyperlink", url) : 0);
    XmlNode *node = xml_build(ctx, xml_ensure(ctx, step->sheet->grid->frame, "x:hyperlinks", worksheet_order),
                              "<x:hyperlink ref=\"%s\"/>", range_text(ctx, range));
    xml_set(ctx, node, link ? "r:id" : "location", link ? link->id : location);
    xml_set(ctx, node, "tooltip", json_string(step->op, "tooltip", NULL));
    TRY(grid_find_cell(&cell, step->sheet->grid, range.first));
    if (json_get(step->op, "text") || !cell_has_content(cell))
        TRY(cell_write(step->sheet, range.first, json_new_string(ctx, json_string(step->op, "text", url ? url : to))));
    step_report(step, range);
    return step_run(step, xlsx_format_cells, "{\"range\":%s,\"color\":\"hyperlink\",\"underline\":true}",
                    range_text(ctx, range));
}

int xlsx_add_sparklines(Step *step) {
    Context *ctx = step->ctx;
    Range range, data;
    Sheet *source;
    XmlNode *color, *negative;
    const char *type = json_string(step->op, "type", "line");
    TRY(step_range(&range, step, "range"));
    TRY(workbook_cells(&source, &data, step->book, step->sheet, json_string(step->op, "data", "")));
    bool by_rows = range_width(range) == 1 && range_height(range) == range_height(data),
         is_one = range_is_cell(range) && range_width(data) == 1;
    if ((!by_rows && !is_one && (range_height(range) > 1 || range_width(range) != range_width(data))) ||
        range_height(range) == LAST_ROW)
        return INVALID(step, "Give one cell for each row of the data, or one for each column.",
                       "%s does not match the data in %s", range_text(ctx, range), range_text(ctx, data));
    TRY(look_color(&color, ctx, "x14:colorSeries", json_string(step->op, "color", "accent1")));
    TRY(look_color(&negative, ctx, "x14:colorNegative", "accent2"));
    TRY(sheet_claim(step->sheet, "x14:sparkline", range));
    XmlNode *group =
        xml_build(ctx, sheet_extension(step->sheet, "{05C60535-1F16-4fd2-B633-F4F36F0B64E0}", "x14:sparklineGroups"),
                  "<x14:sparklineGroup type=\"%s\" displayEmptyCellsAs=\"gap\" negative=\"%d\"/>",
                  text_equal(type, "win_loss") ? "stacked" : type, !text_equal(type, "line"));
    xml_append(group, color);
    xml_append(group, negative);
    XmlNode *list = xml_add(ctx, group, "x14:sparklines");
    for (uint32_t index = 0; index < range_height(range) * range_width(range); index++) {
        Range strip = by_rows ? (Range){data.first, {data.first.row, data.last.column}}
                              : (Range){data.first, {data.last.row, data.first.column}};
        uint32_t rows = by_rows ? index : 0, columns = by_rows ? 0 : index;
        xml_build(ctx, list, "<x14:sparkline><xm:f>%s</xm:f><xm:sqref>%s</xm:sqref></x14:sparkline>",
                  place_text(ctx, source->name, range_moved(strip, rows, columns)),
                  range_text(ctx, range_moved(range_of(range.first), rows, columns)));
    }
    step_report(step, range);
    return 0;
}
