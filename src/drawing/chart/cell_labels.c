/* Data labels that show one cell of the chart's own workbook, which new data moves or writes over. Such a label is a
 * c:strRef, or a CELLREF field with a c15:dlblFTEntry ([MS-ODRAWXML]). */
#include "drawing/chart/internal.h"
#include "drawing/names.h"
#include "text/xstring.h"

static bool is_same_cell(Context *ctx, const char *first, const char *second) {
    ChartBlock a, b;
    return chart_block_parse(&a, ctx, first) && chart_block_parse(&b, ctx, second) &&
           text_equal_caseless(chart_block_text(ctx, a), chart_block_text(ctx, b));
}

/* The position of a cell in a row or a column of cells, or NO_MATCH. */
static size_t position_in(Context *ctx, const ChartCells *cells, const char *cell) {
    ChartBlock line, one;
    if (!chart_block_parse(&line, ctx, cells->reference) || !chart_block_parse(&one, ctx, cell) ||
        one.left < line.left || one.left > line.right || one.top < line.top || one.top > line.bottom)
        return NO_MATCH;
    size_t position = (size_t)(one.left - line.left + one.top - line.top);
    return is_same_cell(ctx, chart_slice(ctx, cells->reference, position, position), cell) ? position : NO_MATCH;
}

static int category_names(TextList *out, Context *ctx, const ChartData *data) {
    *out = (TextList){0};
    EACH_JSON (category, data->categories.values)
        TRY(LIST_ADD(ctx, out, chart_point_name(ctx, category)));
    return 0;
}

/* Where a point is in the new data: by its category, or with none by its position. */
static int follow_point(size_t *position, Context *ctx, const ChartData *old, const ChartData *fresh) {
    TextList before, after;
    size_t *matches, *places;
    TRY(category_names(&before, ctx, old));
    TRY(category_names(&after, ctx, fresh));
    if (*position >= before.count || !after.count)
        return 0;
    TRY(names_match(&matches, NULL, ctx, &before, &after));
    TRY(names_invert(&places, ctx, matches, after.count, before.count));
    *position = places[*position];
    return 0;
}

/* The new series of an old one's name, or the only one. NULL if there is none. */
static int follow_series(const ChartSeries **out, Context *ctx, const ChartData *old, size_t index,
                         const ChartData *fresh) {
    TextList before = {0}, after = {0};
    size_t *matches, *places;
    EACH (series, &old->series)
        TRY(LIST_ADD(ctx, &before, text_or(series->name, "")));
    EACH (series, &fresh->series)
        TRY(LIST_ADD(ctx, &after, text_or(series->name, "")));
    TRY(names_match(&matches, NULL, ctx, &before, &after));
    TRY(names_match_stems(matches, ctx, &before, &after));
    TRY(names_invert(&places, ctx, matches, after.count, before.count));
    size_t place = before.count == 1 && after.count == 1 ? 0 : places[index];
    *out = place == NO_MATCH ? NULL : &fresh->series.items[place];
    return 0;
}

static void show_point(CellLabel *label, const ChartJob *job, const ChartCells *cells, size_t position) {
    const Host *host = job->edit->host;
    const Json *value = position < json_count(cells->values) ? cJSON_GetArrayItem(cells->values, (int)position) : NULL;
    if (!value)
        return;
    label->cell = chart_slice(job->edit->ctx, cells->reference, position, position);
    label->text = cJSON_IsNumber(value)
                      ? host->show_number(host->self, value->valuedouble, text_or(cells->format, "General"))
                      : chart_point_name(job->edit->ctx, value);
}

/* Gives the label no text if its cell was none of the data's, and a dash if what it showed is gone. */
static int follow_cell(CellLabel *label, const ChartJob *job, const char *cell, const ChartData *old,
                       const ChartData *fresh) {
    Context *ctx = job->edit->ctx;
    size_t position = position_in(ctx, &old->categories, cell);
    if (position != NO_MATCH) {
        label->text = "–";
        TRY(follow_point(&position, ctx, old, fresh));
        show_point(label, job, &fresh->categories, position);
        return 0;
    }
    EACH (series, &old->series) {
        const ChartSeries *heir;
        position = position_in(ctx, &series->values, cell);
        if (position == NO_MATCH && !is_same_cell(ctx, series->name_reference, cell))
            continue;
        label->text = "–";
        TRY(follow_series(&heir, ctx, old, (size_t)(series - old->series.items), fresh));
        if (heir && position == NO_MATCH) {
            label->cell = heir->name_reference;
            label->text = text_or(heir->name, "");
        } else if (heir) {
            TRY(follow_point(&position, ctx, old, fresh));
            show_point(label, job, &heir->values, position);
        }
        break;
    }
    return 0;
}

static void type_out_field(Context *ctx, XmlNode *entry, const char *text) {
    XmlNode *table = entry->parent;
    EACH_BELOW (field, xml_ancestor(entry, "c:dLbl"), "a:fld")
        if (text_equal(xml_get(field, "id"), xml_text(xml_child(entry, "c15:txfldGUID"))))
            chart_type_out_field(ctx, field, text);
    xml_remove(entry);
    if (!xml_child(table, NULL))
        xml_remove(table);
}

/* The whole of it, or among words one that is more than digits: that of "Up 7.7%", but not that of "Store 12". */
static bool has_foreign_figure(Context *ctx, const char *text, const ChartPoints *points, size_t index) {
    for (Slice rest = slice_of(text), piece; slice_split(&piece, &rest, ' ');) {
        const char *word = slice_copy(ctx, piece);
        if (word[strspn(word, "0123456789")] && chart_is_foreign_figure(ctx, word, points, index))
            return true;
    }
    return chart_is_foreign_figure(ctx, text, points, index);
}

/* A figure in a cell outside the data may have been calculated from any value of the label's series. */
static int refuse_outdated(Context *ctx, const XmlNode *source, const ChartData *old, const ChartData *fresh) {
    const XmlNode *node = xml_ancestor(source, "c:ser");
    const char *text = text_or(xml_text(xml_find(source, "c:v")), "");
    size_t index = (size_t)xml_integer(xml_child(xml_ancestor(source, "c:dLbl"), "c:idx"), "val", 0), place = index;
    ChartPoints points;
    if (!node)
        return 0;
    TRY(chart_points_of(&points, ctx, node));
    TRY(follow_point(&place, ctx, old, fresh));
    if (place == NO_MATCH || !has_foreign_figure(ctx, text, &points, index))
        return 0;
    EACH (series, &old->series) {
        const ChartSeries *heir;
        if (!text_equal(text_or(series->name, ""), text_or(chart_series_name(ctx, node), "")))
            continue;
        TRY(follow_series(&heir, ctx, old, (size_t)(series - old->series.items), fresh));
        if (heir && !cJSON_Compare(series->values.values, heir->values.values, true))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, TAKE_LABELS_OFF,
                        "the label \"%s\" comes from a cell outside the chart's data, and would stay as its series "
                        "gets other values",
                        text_brief(ctx, text, 40));
    }
    return 0;
}

int chart_find_cell_labels(CellLabels *out, const ChartJob *job, const ChartData *old, const ChartData *fresh) {
    Context *ctx = job->edit->ctx;
    NodeList sources = {0};
    *out = (CellLabels){0};
    EACH_BELOW (node, job->root, NULL)
        if (xml_is_any(node, "c15:dlblFTEntry c:strRef") && xml_ancestor(node, "c:dLbl"))
            TRY(LIST_ADD(ctx, &sources, node));
    EACH (source, &sources) {
        bool is_field = xml_is(*source, "c15:dlblFTEntry");
        CellLabel label = {.holder = is_field ? *source : (*source)->parent};
        TRY(follow_cell(&label, job, xml_text(xml_child(*source, is_field ? "c15:f" : "c:f")), old, fresh));
        if (label.text) {
            TRY(LIST_ADD(ctx, out, label));
            continue;
        }
        TRY(refuse_outdated(ctx, *source, old, fresh));
        if (is_field)
            type_out_field(ctx, *source, xml_text(xml_find(*source, "c:v")));
    }
    return 0;
}

void chart_renew_cell_labels(Context *ctx, const CellLabels *labels) {
    EACH (label, labels) {
        const char *text = xstring_stored(ctx, label->text);
        XmlNode *holder = label->holder;
        if (xml_is(holder, "c:tx")) {
            xml_remove_children(holder, "c:rich c:strRef");
            if (label->cell)
                xml_build(ctx, holder,
                          "<c:strRef><c:f>%s</c:f><c:strCache><c:ptCount val='1'/><c:pt idx='0'><c:v>%s</c:v></c:pt>"
                          "</c:strCache></c:strRef>",
                          label->cell, text);
            else
                xml_build(ctx, holder, "<c:rich><a:bodyPr/><a:p><a:r><a:t>%s</a:t></a:r></a:p></c:rich>", label->text);
        } else if (label->cell) {
            xml_set_text(ctx, xml_child(holder, "c15:f"), label->cell);
            xml_remove_children(holder, "c15:dlblFieldTableCache");
            xml_insert_after(xml_child(holder, "c15:f"),
                             xml_build(ctx, NULL,
                                       "<c15:dlblFieldTableCache><c:ptCount val='1'/><c:pt idx='0'><c:v>%s</c:v></c:pt>"
                                       "</c15:dlblFieldTableCache>",
                                       text));
        } else {
            type_out_field(ctx, holder, label->text);
        }
    }
}
