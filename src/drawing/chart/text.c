/* Replacing text in a chart. */
#include "drawing/chart/internal.h"

static void record(Context *ctx, Json *ops, const char *sheet, const char *cell, const char *text) {
    Json *op = json_first(ops) ? json_first(ops)->prev : NULL;
    if (!op || !text_equal(json_string(op, "sheet", NULL), sheet)) {
        op = json_add_object(ctx, ops, NULL);
        json_add_string(ctx, op, "op", "set_cells");
        json_add_string(ctx, op, "sheet", sheet);
        json_add_object(ctx, op, "cells");
    }
    json_add_string(ctx, json_get(op, "cells"), cell, text);
}

int chart_replace_text(Edit *edit, Part *chart, Replacement *replacement) {
    Context *ctx = edit->ctx;
    XmlNode *root;
    Json *ops = json_new_array(ctx);
    Map done = {0};
    TRY(part_xml(&root, chart));
    TRY(replacement_in_drawing(replacement, root));
    EACH_BELOW (value, root, "c:v") {
        if (xml_is_any(value->parent->parent, "c:numCache c:numLit"))
            continue;
        /* Each series repeats the categories, which count once. */
        const char *sheet = "",
                   *cell = xml_is(value->parent, "c:pt") ? chart_cell_of(&sheet, ctx, value->parent) : NULL,
                   *key = cell ? text_format(ctx, "%s!%s", sheet, cell) : NULL, *text = map_get(&done, key);
        if (!text) {
            text = replacement_in_string(replacement, xml_text(value));
            if (text && cell)
                record(ctx, ops, sheet, cell, text);
            text = text_or(text, xml_text(value));
            TRY(key ? map_put(ctx, &done, key, text) : 0);
        } else if (!replacement_would_match(replacement, slice_of(xml_text(value)))) {
            continue;
        }
        xml_set_text(ctx, value, text);
    }
    return json_first(ops) ? chart_edit_workbook(edit, chart, ops) : 0;
}
