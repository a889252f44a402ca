/* Figures that only a chart's workbook has: Office keeps no copy of those in hidden rows and columns. */
#include "base/number.h"
#include "drawing/chart/internal.h"

enum { MOST_CELLS = 100000 };

static bool is_column_hidden(const XmlNode *sheet, long column) {
    EACH_CHILD (run, xml_child(sheet, "x:cols"))
        if (xml_integer(run, "min", 0) <= column && column <= xml_integer(run, "max", 0))
            return xml_boolean(run, "hidden", false);
    return false;
}

int chart_read_stored(ChartStored *out, Context *ctx, Package *book, const char *reference) {
    ChartBlock block, place;
    Part *part;
    XmlNode *sheet;
    *out = (ChartStored){0};
    if (!book || !chart_block_parse(&block, ctx, reference) || (block.right > block.left && block.bottom > block.top))
        return 0;
    long count = (block.right - block.left) + (block.bottom - block.top) + 1, row_number = 0;
    if (count < 1 || count > MOST_CELLS)
        return 0;
    TRY(chart_find_sheet(&part, book, block.sheet));
    TRY(part_xml(&sheet, part));
    const XmlNode **values = NEW_ARRAY(ctx, const XmlNode *, (size_t)count);
    NEED(values);
    size_t figures = 0, hidden = 0;
    EACH_NAMED (row, xml_child(sheet, "x:sheetData"), "x:row") {
        long column = 0;
        row_number = MIN(xml_integer(row, "r", row_number + 1), INT32_MAX);
        if (row_number < block.top || row_number > block.bottom)
            continue;
        EACH_NAMED (cell, row, "x:c") {
            column = chart_block_parse(&place, ctx, xml_get(cell, "r")) ? place.left : column + 1;
            if (column < block.left || column > block.right || !xml_child(cell, "x:v") ||
                !text_equal(text_or(xml_get(cell, "t"), "n"), "n"))
                continue;
            values[(column - block.left) + (row_number - block.top)] = xml_child(cell, "x:v");
            figures++;
            hidden += xml_boolean(row, "hidden", false) || is_column_hidden(sheet, column);
        }
    }
    *out = (ChartStored){figures ? json_new_array(ctx) : NULL, figures && hidden == figures};
    for (long index = 0; figures && index < count; index++) {
        double number;
        bool is_number = values[index] && number_parse(&number, slice_of(xml_text(values[index])));
        json_add(out->values, NULL, is_number ? json_new_number(ctx, number) : json_new_null(ctx));
    }
    return context_check(ctx);
}

int chart_hidden_figures(Json **out, Context *ctx, Part *chart, const XmlNode *series) {
    const XmlNode *values = chart_values_of(series), *root = xml_ancestor(series, "c:chartSpace");
    Package *book;
    ChartStored stored;
    *out = NULL;
    if (xml_find(values, "c:pt") || !xml_find(values, "c:f"))
        return 0;
    int status = chart_open_workbook(&book, ctx, chart, root);
    if (!status)
        status = chart_read_stored(&stored, ctx, book, xml_text(xml_find(values, "c:f")));
    if (!status && stored.is_hidden)
        *out = stored.values;
    /* A damaged workbook does not keep the chart from being read. */
    return status == QUIRE_CORRUPT ? 0 : status;
}

static bool has_figures_for(const ChartData *data, const char *name) {
    EACH (series, &data->series)
        if (text_equal(series->name, name) && json_first(series->values.values))
            return true;
    return false;
}

int chart_guard_hidden(const ChartJob *job, const ChartData *data) {
    Context *ctx = job->edit->ctx;
    TextList lost = {0};
    bool has_workbook;
    if (json_boolean(job->options, "drop_hidden", false))
        return 0;
    EACH_BELOW (series, job->root, NULL) {
        Json *figures;
        if (!xml_is_any(series, "c:ser c15:ser") || has_figures_for(data, chart_series_name(ctx, series)))
            continue;
        TRY(chart_hidden_figures(&figures, ctx, job->chart, series));
        if (figures || (xml_is(series, "c15:ser") && xml_find(chart_values_of(series), "c:pt")))
            TRY(LIST_ADD(ctx, &lost, text_format(ctx, "\"%s\"", text_brief(ctx, chart_series_name(ctx, series), 60))));
    }
    if (!lost.count)
        return 0;
    TRY(chart_has_own_workbook(&has_workbook, job));
    if (!has_workbook)
        return 0;
    return FAIL(ctx, QUIRE_REFUSED,
                "Give set_chart_data those series with their values too, which shows them, or drop_hidden: true.",
                "the chart has hidden series, whose figures would be lost: %s", text_join(ctx, &lost, 10));
}
