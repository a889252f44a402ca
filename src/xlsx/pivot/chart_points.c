/* What a pivot chart takes from its table. Its references span captions and totals, which it does not show. */
#include "xlsx/objects/objects.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/tables.h"

static int64_t offset_of(const Table *pivot, const char *name) {
    return MIN(MAX(xml_integer(xml_child(pivot->root, "x:location"), name, 0), 0), LAST_ROW);
}

static bool is_data(const XmlNode *line) {
    return line && text_equal(text_or(xml_get(line, "t"), "data"), "data");
}

/* A line that is no total and has no lines under it. `r` counts the outer items that a line repeats. */
static bool is_point(const XmlNode *line) {
    const XmlNode *next = xml_next(line, "x:i");
    int64_t inner = (int64_t)xml_count(line, "x:x"), repeated = MIN(xml_integer(line, "r", 0), LAST_COLUMN);
    return is_data(line) && !(is_data(next) && inner && xml_integer(next, "r", 0) >= repeated + inner);
}

static void keep_points(Json *values, const Table *pivot, Range range) {
    int64_t row = pivot->range.first.row + offset_of(pivot, "firstDataRow");
    Json *value = json_first(values);
    if (range.first.row < row || !xml_child(pivot->root, "x:rowFields"))
        return;
    for (const XmlNode *line = xml_at(pivot->root, "x:rowItems/x:i"); line && value; line = xml_next(line, "x:i")) {
        if (row++ < range.first.row)
            continue;
        Json *next = value->next;
        if (!is_point(line))
            json_remove(values, value);
        value = next;
    }
}

/* The items over a column, joined as Excel does. An outer one is written only over its first column. */
static int name_series(Json **values, Context *ctx, const Table *pivot, uint32_t column) {
    Range heads = {pivot->range.first, {pivot->range.first.row, column}};
    int64_t first = offset_of(pivot, "firstHeaderRow"), end = offset_of(pivot, "firstDataRow");
    int64_t first_column = heads.first.column + offset_of(pivot, "firstDataCol");
    Json *columns;
    if (first >= end || end > range_height(pivot->range) || first_column > column)
        return 0;
    heads.first = (Address){heads.first.row + (uint32_t)first, (uint32_t)first_column};
    heads.last.row += (uint32_t)end - 1;
    TRY(chart_read_levels(&columns, ctx, pivot->sheet, heads, false));
    BUFFER(name, ctx);
    EACH_JSON (item, cJSON_GetArrayItem(columns, (int)range_width(heads) - 1))
        if (!text_is_empty(cJSON_GetStringValue(item)))
            buffer_format(&name, "%s%s", name.size ? " - " : "", item->valuestring);
    *values = json_new_array(ctx);
    json_add_string(ctx, *values, NULL, buffer_keep(&name, ctx));
    return 0;
}

int pivot_chart_points(Json **values, Context *ctx, Sheet *sheet, Range range, const XmlNode *reference) {
    const XmlNode *holder = reference->parent, *root = xml_ancestor(reference, "c:chartSpace");
    if (!xml_child(root, "c:pivotSource"))
        return 0;
    TRY(sheet_load_tables(sheet));
    EACH (pivot, &sheet->pivots) {
        if (!range_covers((*pivot)->range, range))
            continue;
        if (!xml_is(holder, "c:tx"))
            keep_points(*values, *pivot, range);
        else if (xml_child((*pivot)->root, "x:colFields"))
            TRY(name_series(values, ctx, *pivot, range.first.column));
        break;
    }
    return 0;
}
