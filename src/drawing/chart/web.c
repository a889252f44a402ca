/* A chart as a table for a web page. */
#include "drawing/chart/internal.h"
#include "drawing/chart_read.h"
#include "text/xstring.h"

typedef struct WebColumn {
    const char *heading, *reference;
    const Json *next; /* The value for the row at hand. */
} WebColumn;

typedef struct WebTable {
    Context *ctx;
    const Host *host;
    Map shown; /* The text of each figure, by its cells and its number, and by its number alone. */
    LIST(WebColumn) columns;
} WebTable;

static const char *key_of(Context *ctx, const char *reference, double number) {
    return text_format(ctx, "%s %.17g", text_or(reference, ""), number);
}

/* A label's format comes after that of the data, and wins unless it is for a share or for other units. */
static int note_figure(void *payload, const ChartFigure *figure) {
    WebTable *table = payload;
    Context *ctx = table->ctx;
    if (figure->is_share || figure->shown != figure->number)
        return 0;
    const char *cells = xstring_text(ctx, text_or(xml_text(xml_child(figure->point->parent->parent, "c:f")), "")),
               *text = table->host->show_number(table->host->self, figure->number, figure->format);
    /* Some formats show nothing, to hide a label. */
    if (!text || !strpbrk(text, "0123456789"))
        return 0;
    TRY(map_put(ctx, &table->shown, key_of(ctx, cells, figure->number), text_copy(ctx, text)));
    return map_put(ctx, &table->shown, key_of(ctx, NULL, figure->number), text_copy(ctx, text));
}

static const char *text_of(const WebTable *table, const WebColumn *column) {
    Context *ctx = table->ctx;
    if (!cJSON_IsNumber(column->next))
        return chart_point_name(ctx, column->next);
    const char *text = map_get(&table->shown, key_of(ctx, column->reference, column->next->valuedouble));
    text = text_or(text, map_get(&table->shown, key_of(ctx, NULL, column->next->valuedouble)));
    return text_or(text, table->host->show_number(table->host->self, column->next->valuedouble, "General"));
}

static int add_column(WebTable *table, const char *heading, const char *reference, const Json *values) {
    return json_first(values)
               ? LIST_ADD(table->ctx, &table->columns, (WebColumn){heading, reference, json_first(values)})
               : 0;
}

static int choose_columns(WebTable *table, const Json *chart) {
    Context *ctx = table->ctx;
    TRY(add_column(table, "", NULL, json_get(chart, "categories")));
    EACH_JSON (series, json_get(chart, "series")) {
        const char *name = json_string(series, "name", "");
        if (json_boolean(series, "hidden", false))
            continue;
        TRY(add_column(table, text_format(ctx, "%s (x)", name), NULL, json_get(series, "x")));
        TRY(add_column(table, name, json_string(series, "ref", NULL), json_get(series, "values")));
        TRY(add_column(table, text_format(ctx, "%s (size)", name), NULL, json_get(series, "sizes")));
        /* These draw only their first series. */
        if (text_in(json_string(series, "type", json_string(chart, "type", NULL)),
                    "pie pie3D ofPie funnel treemap sunburst regionMap"))
            break;
    }
    return 0;
}

static void add_element(Buffer *out, const char *name, const char *text) {
    buffer_format(out, "<%s>", name);
    xml_escape(out, slice_of(text));
    buffer_format(out, "</%s>", name);
}

static bool has_more_rows(const WebTable *table) {
    EACH (column, &table->columns)
        if (column->next)
            return true;
    return false;
}

int chart_add_html(Buffer *out, Context *ctx, Part *chart, const Host *host) {
    SCRATCH(scratch, ctx);
    BUFFER(caption, &scratch);
    WebTable table = {.ctx = &scratch, .host = host};
    XmlNode *root;
    Json *described;
    TRY(part_peek_xml(&root, &scratch, chart));
    TRY(chart_each_figure(&scratch, root, note_figure, &table));
    TRY(chart_describe(&described, &scratch, chart));
    TRY(choose_columns(&table, described));
    json_remove(described, json_get(described, "series"));
    chart_add_markdown(&caption, &scratch, described, false);
    buffer_add(out, "<table border=\"1\">");
    add_element(out, "caption", slice_copy(&scratch, slice_trim(buffer_slice(&caption))));
    buffer_add(out, "\n<tr>");
    EACH (column, &table.columns)
        add_element(out, "th", column->heading);
    while (has_more_rows(&table)) {
        buffer_add(out, "</tr>\n<tr>");
        EACH (column, &table.columns) {
            add_element(out, "td", text_of(&table, column));
            column->next = column->next ? column->next->next : NULL;
        }
        TRY(context_check(ctx));
    }
    buffer_add(out, "</tr></table>");
    return context_check(ctx);
}
