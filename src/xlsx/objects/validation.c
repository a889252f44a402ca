/* set_validation: what may be typed into cells. */
#include "base/number.h"
#include "base/unicode.h"
#include "calc/dates.h"
#include "text/xstring.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/structure/places.h"

static int add_list(Step *step, XmlNode *node, const Json *list) {
    enum { LONGEST_LIST = 255 };
    if (cJSON_IsString(list)) {
        Sheet *sheet;
        Range range;
        Token token;
        if (!formula_is_operand(&token, slice_of(list->valuestring + (*list->valuestring == '='))) ||
            slice_contains(token.text, "$") || (token.kind != TOKEN_REFERENCE && token.kind != TOKEN_TABLE))
            return rule_add_formula(step, node, "x:formula1", list->valuestring);
        TRY(workbook_cells(&sheet, &range, step->book, step->sheet, list->valuestring));
        return rule_add_formula(step, node, "x:formula1", fixed_reference(step->ctx, sheet, range));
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
    xml_build(step->ctx, node, "<x:formula1>\"%s\"</x:formula1>", xstring_stored(step->ctx, buffer_text(&text)));
    return 0;
}

static int add_bound(Step *step, XmlNode *node, const Json *bound) {
    if (!bound)
        return 0;
    double number = bound->valuedouble;
    const char *name = xml_child(node, NULL) ? "x:formula2" : "x:formula1";
    if (cJSON_IsString(bound) && !date_parse_iso(&number, slice_of(bound->valuestring), step->book->date1904))
        return rule_add_formula(step, node, name, bound->valuestring);
    return rule_add_formula(step, node, name, number_text(step->ctx, number));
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
    XmlNode *holder = xml_ensure(ctx, step->sheet->grid->frame, "x:dataValidations");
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
    xml_set(ctx, node, "prompt", xstring_stored(ctx, json_string(op, "prompt", NULL)));
    xml_set(ctx, node, "error", xstring_stored(ctx, json_string(op, "error", NULL)));
    TRY(add_bound(step, node, least));
    TRY(add_bound(step, node, most));
    return list ? add_list(step, node, list) : formula ? rule_add_formula(step, node, "x:formula1", formula) : 0;
}
