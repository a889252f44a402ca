/* A fill's values from a workbook. */
#include "text/fill.h"

Json *fill_value_of_cell(Context *ctx, const Json *cell, bool is_typed) {
    /* However a zero is shown, a section must know it for one. */
    bool is_zero = json_number(cell, "value", 1) == 0;
    Json *value = (is_typed || is_zero) && json_get(cell, "type") ? json_copy(ctx, cell) : NULL;
    if (!value)
        return json_new_string(ctx, json_string(cell, "text", ""));
    EACH_JSON (member, cell)
        if (!text_in(member->string, "type value text"))
            json_remove(value, json_get(value, member->string));
    return value;
}

int fill_add_values(Json *values, Context *ctx, const SourceTable *table, const char *list_name, bool is_typed) {
    const Json *rows = table->rows;
    Json *list = list_name && !json_get(values, list_name) ? json_add_array(ctx, values, list_name) : NULL;
    if (!list_name && json_count(json_first(rows)) != 2)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "For a table under a header row, name its list with \"as\".",
                    "the range must have two columns: names, and their values");
    EACH_JSON (row, rows) {
        const Json *heading = json_first(json_first(rows));
        const char *name = json_string(json_first(row), "text", "");
        if (!list_name && *name && !json_get(values, name))
            json_set(values, name, fill_value_of_cell(ctx, json_first(row)->next, is_typed));
        Json *item = list && row != json_first(rows) ? json_add_object(ctx, list, NULL) : NULL;
        for (const Json *cell = json_first(row); item && cell && heading; cell = cell->next, heading = heading->next)
            json_set(item, json_string(heading, "text", ""), fill_value_of_cell(ctx, cell, is_typed));
    }
    return 0;
}

int fill_read_source(const Json **whole, SourceTable *table, Edit *edit, const Json *op, bool is_typed) {
    Context *ctx = edit->ctx;
    const Json *from = json_get(op, "from");
    *table = (SourceTable){0};
    *whole = op;
    if (!from && !json_get(op, "values"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give values: {NAME: text}, or from: {path, sheet, range}.",
                    "no values are given");
    if (!from)
        return 0;
    Json *copy = json_copy(ctx, op),
         *values = json_get(copy, "values") ? json_get(copy, "values") : json_add_object(ctx, copy, "values");
    *whole = copy;
    json_add_flag(ctx, copy, "is_followed", fill_is_followed(op));
    /* A workbook adds up its list itself, and would count a total twice. */
    TRY(edit->host->read_source(table, edit->host->self, from,
                                is_typed && json_get(from, "as") ? SOURCE_LIST : SOURCE_TABLE));
    return fill_add_values(values, ctx, table, json_string(from, "as", NULL), is_typed);
}
