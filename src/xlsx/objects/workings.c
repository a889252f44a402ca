/* Drawing a chart on a sheet, and keeping the sheet of its workings in step with it. */
#include "xlsx/objects/workings.h"

#include "text/xstring.h"
#include "xlsx/objects/objects.h"
#include "xlsx/xlsx.h"

int chart_take_cells(ChartCells *out, Step *step, Sheet *sheet, Range range) {
    Json *values;
    TRY(chart_read_cells(&values, &out->format, step->ctx, sheet, range, false));
    out->values = values;
    out->reference = xstring_stored(step->ctx, fixed_reference(step->ctx, sheet, range));
    return 0;
}

/* Reads cells anew by the reference that a chart has for them. */
static int take_again(ChartCells *cells, Step *step) {
    Sheet *sheet;
    Range range;
    Token token;
    const char *reference = cells->reference ? xstring_text(step->ctx, cells->reference) : "";
    if (!formula_is_operand(&token, slice_of(reference)) || token.kind != TOKEN_REFERENCE || token.book.size)
        return 0;
    TRY(workbook_cells(&sheet, &range, step->book, step->sheet, reference));
    return range_width(range) > 1 && range_height(range) > 1 ? 0 : chart_take_cells(cells, step, sheet, range);
}

static int take_present_data(ChartData *data, Step *step, const ChartJob *job) {
    TRY(chart_present_data(data, step->ctx, job->root));
    TRY(take_again(&data->categories, step));
    EACH (series, &data->series) {
        TRY(take_again(&series->values, step));
        TRY(take_again(&series->x, step));
    }
    return 0;
}

/* The copy of a sheet has copies of its charts, which read the same workings. */
static int is_read_by_another(bool *out, const Workbook *book, const Part *chart, const char *sheet) {
    const char *prefix = text_format(book->ctx, "'%s'!", sheet);
    *out = false;
    for (size_t index = 0; index < book->package->parts.count && !*out; index++) {
        Part *part = book->package->parts.items[index];
        XmlNode *root = NULL;
        if (part != chart && !part->removed && text_ends(part_content_type(part), "drawingml.chart+xml"))
            TRY(part_xml(&root, part));
        EACH_BELOW (formula, root, "c:f")
            *out |= text_starts(xml_text(formula), prefix);
    }
    return 0;
}

static int run_operations(const Step *step, Json *ops) {
    Edit inner = *step->edit;
    inner.result = json_new_object(step->ctx);
    return edit_run_operations(&inner, &xlsx_format, ops);
}

/* The sheet of the chart's workings if it is still quire's and no other chart's, else NULL. */
static int own_workings(const char **out, const Step *step, const ChartJob *job) {
    bool is_shared = false;
    const Sheet *sheet = workbook_find_sheet(step->book, slice_of(job->old_workings));
    if (sheet)
        TRY(is_read_by_another(&is_shared, step->book, job->chart, sheet->name));
    *out = sheet && !is_shared && text_starts(sheet->name, CHART_WORKINGS) ? sheet->name : NULL;
    return 0;
}

int chart_draw_on_sheet(ChartJob *job, Step *step, const ChartData *given) {
    Context *ctx = step->ctx;
    ChartData data = given ? *given : (ChartData){0};
    Json *ops = json_new_array(ctx), *op = json_add_object(ctx, ops, NULL);
    const char *old, *sheet = NULL;
    if (!given && !job->needs_data)
        return chart_finish(job);
    if (!given)
        TRY(take_present_data(&data, step, job));
    TRY(own_workings(&old, step, job));
    if (!chart_has_workings(job)) {
        TRY(chart_work_out(job, &data, NULL, NULL));
        TRY(chart_finish(job));
        return old ? step_run(step, xlsx_delete_sheet, "{\"sheet\":%s}", old) : 0;
    }
    for (int number = 1; !old && (!sheet || workbook_find_sheet(step->book, slice_of(sheet))); number++)
        sheet = text_format(ctx, CHART_WORKINGS " %d", number);
    json_add_string(ctx, op, "op", old ? "clear_range" : "add_sheet");
    json_add_string(ctx, op, old ? "sheet" : "name", text_or(old, sheet));
    json_add_string(ctx, op, "range", old ? "A:P" : NULL);
    json_add_string(ctx, step->change, "workings", text_or(old, sheet));
    TRY(chart_work_out(job, &data, text_or(old, sheet), ops));
    TRY(run_operations(step, ops));
    return chart_finish(job);
}

/* Whether the workings have a row for each category, and read the sheet that the chart does. */
static int workings_fit(bool *out, Step *step, const ChartJob *job) {
    ChartData data;
    bool is_shared;
    TRY(take_present_data(&data, step, job));
    TRY(is_read_by_another(&is_shared, step->book, job->chart, job->old_workings));
    *out = !is_shared;
    EACH_BELOW (role, data.series.count && !text_equal(job->type, "histogram") ? job->root : NULL, "q:role") {
        const XmlNode *series = xml_ancestor(role, "c:ser");
        Sheet *sheet;
        Range range;
        const char *reference = xml_text(xml_at(series, "c:val/c:numRef/c:f"));
        if (!*reference || strchr(reference, '#'))
            continue;
        TRY(workbook_cells(&sheet, &range, step->book, NULL, xstring_text(step->ctx, reference)));
        *out &= range_height(range) == json_count(data.series.items[0].values.values);
    }
    /* A chart whose cells are gone is left as Excel would leave it. */
    EACH (series, &data.series)
        *out |= !series->values.reference || strchr(text_after_last(series->values.reference, '!'), '#') ||
                !series->values.values;
    return 0;
}

static bool is_changed_chart(Part *part) {
    return !part->removed && part_is_changed(part) && text_ends(part_content_type(part), "drawingml.chart+xml");
}

int workbook_refit_charts(Edit *edit) {
    Workbook *book = edit->model;
    bool has_workings = false;
    EACH (sheet, &book->sheets)
        has_workings |= text_starts((*sheet)->name, CHART_WORKINGS);
    /* The latest first, so that it is the copy of a chart that gets new workings. */
    for (size_t index = has_workings ? book->package->parts.count : 0; index--;) {
        Step step = {edit->ctx, edit, book, NULL, json_new_object(edit->ctx), json_new_object(edit->ctx)};
        ChartJob job = {.edit = edit, .chart = book->package->parts.items[index], .options = step.op};
        bool fits;
        if (!is_changed_chart(job.chart))
            continue;
        TRY(part_xml(&job.root, job.chart));
        if (!xml_find(job.root, "q:role"))
            continue;
        TRY(chart_begin(&job));
        if (!workbook_find_sheet(book, slice_of(job.old_workings)))
            continue;
        TRY(workings_fit(&fits, &step, &job));
        job.needs_data = !fits;
        if (!fits)
            TRY(chart_draw_on_sheet(&job, &step, NULL));
    }
    return 0;
}

int workbook_fit_labels(Edit *edit) {
    EACH (part, &edit->package->parts) {
        ChartJob job = {.edit = edit, .chart = *part};
        XmlNode *theme;
        if (!is_changed_chart(*part))
            continue;
        TRY(part_xml(&job.root, *part));
        if (!xml_find(job.root, "q:fitted"))
            continue;
        TRY(part_related_xml(&theme, edit->package->main, "theme"));
        job.place.theme = theme;
        TRY(chart_fit_labels(&job));
    }
    return 0;
}

int chart_drop_workings(Step *step, Part *drawing, const XmlNode *anchor) {
    ChartJob job = {.edit = step->edit};
    const char *sheet;
    TRY(part_target(&job.chart, drawing, xml_get(xml_find(anchor, "c:chart"), "r:id")));
    TRY(part_xml(&job.root, job.chart));
    if (!xml_find(job.root, "q:role"))
        return 0;
    TRY(chart_begin(&job));
    TRY(own_workings(&sheet, step, &job));
    xml_remove_children(xml_at(job.root, "c:chart/c:plotArea"), sheet ? NULL : "");
    return sheet ? step_run(step, xlsx_delete_sheet, "{\"sheet\":%s}", sheet) : 0;
}
