/* Keeping a chart's workbook in step with the labels that a walk has changed. */
#include "base/number.h"
#include "drawing/chart/internal.h"
#include "text/xstring.h"

static void record(Context *ctx, Json *ops, const char *sheet, const char *cell, Json *value) {
    Json *op = json_first(ops) ? json_first(ops)->prev : NULL;
    if (!op || !text_equal(json_string(op, "sheet", NULL), sheet)) {
        op = json_add_object(ctx, ops, NULL);
        json_add_string(ctx, op, "op", "set_cells");
        json_add_string(ctx, op, "sheet", sheet);
        json_add_object(ctx, op, "cells");
    }
    json_set(json_get(op, "cells"), cell, value);
}

typedef struct Probe {
    Replacement *replacement;
    size_t matches;
} Probe;

static int count_matches(Walk *walk, Spot *spot) {
    Probe *probe = walk->payload;
    const char *text;
    if (!spot->is_imported || !text_starts(spot->node->name, "x:"))
        return 0;
    TRY(spot_plain_text(&text, walk->ctx, spot));
    if (replacement_would_match(probe->replacement, slice_of(text)))
        probe->matches += probe->replacement->matches.count;
    return 0;
}

/* The workbook has cells that the chart does not show, which a reader finds by "Edit Data". */
static int replace_in_workbook(Json *ops, Replacement *replacement, Part *chart) {
    Context *ctx = replacement->ctx;
    SCRATCH(scratch, ctx);
    Probe probe = {replacement, 0};
    XmlNode *root;
    Walk walk;
    TRY(part_xml(&root, chart));
    TRY(walk_open(&walk, &scratch, SPOT_PROSE | SPOT_EMBEDDED, count_matches, &probe));
    walk.is_reading = true;
    TRY(walk_tree(&walk, chart, xml_child(root, "c:externalData")));
    if (!probe.matches)
        return 0;
    Json *op = json_add_object(ctx, ops, NULL);
    json_add_string(ctx, op, "op", "replace_text");
    EACH_JSON (member, replacement->op)
        if (text_in(member->string, "find with regex ignore_case whole_word exact"))
            json_add(op, member->string, json_copy(ctx, member));
    /* A shared string that no cell shows is a match for the probe and none for the operation. */
    json_add_flag(ctx, op, "optional", true);
    replacement_note_followed(replacement, "chart_workbooks", probe.matches);
    return 0;
}

/* A Pareto chart shows formulas that sort its categories. Their own cells are found by the ranks, in column A. */
static int find_ranked_cell(const char **sheet, const char **cell, Context *ctx, Part *chart, const XmlNode *point) {
    const XmlNode *root = xml_ancestor(point, "c:chartSpace"), *ranked = chart_series_with(root, CHART_RANKED);
    const char *source = xml_text(xml_at(chart_mark(ranked, "q:role"), "q:categories/c:f"));
    Package *book;
    ChartStored ranks;
    ChartBlock block;
    size_t index = 0;
    if (!xml_ancestor(point, "c:cat") ||
        !chart_block_parse(&block, ctx, xml_text(xml_find(chart_values_of(ranked), "c:f"))))
        return 0;
    block.left = block.right = 1;
    TRY(chart_open_workbook(&book, ctx, chart, root));
    TRY(chart_read_stored(&ranks, ctx, book, chart_block_text(ctx, block)));
    EACH_JSON (rank, ranks.values) {
        if (rank->valuedouble - 1 == xml_number(point, "idx", -2) &&
            chart_block_parse(&block, ctx, chart_slice(ctx, source, index, index))) {
            *sheet = block.sheet;
            *cell = chart_address(ctx, block.left, block.top, "");
            break;
        }
        index++;
    }
    return 0;
}

/* The heading of a target's column repeats the name of its line. */
static int record_target(Context *ctx, Json *ops, Part *chart) {
    XmlNode *root;
    ChartBlock block;
    Package *book;
    TRY(part_xml(&root, chart));
    const XmlNode *target = chart_series_with(root, CHART_TARGET);
    if (!chart_block_parse(&block, ctx, xml_text(xml_find(chart_values_of(target), "c:f"))))
        return 0;
    TRY(chart_open_workbook(&book, ctx, chart, root));
    if (book)
        record(ctx, ops, block.sheet, chart_address(ctx, block.left, 1, ""),
               json_new_string(ctx, xstring_text(ctx, xml_text(xml_at(target, "c:trendline/c:name")))));
    return 0;
}

static int record_point(Context *ctx, Json *ops, Part *chart, const XmlNode *point, Json *value) {
    const char *sheet = "", *cell = xml_is(point, "c:pt") ? chart_cell_of(&sheet, ctx, point) : NULL;
    if (!cell)
        return 0;
    TRY(find_ranked_cell(&sheet, &cell, ctx, chart, point));
    record(ctx, ops, sheet, cell, value);
    return 0;
}

/* A chart's categories that are stored as numbers, such as years and dates. No walk meets those. */
typedef struct Figures {
    Edit *edit;
    Replacement *replacement;
    Part *chart;
    XmlNode *root;
    Json *ops;
    Map counted; /* Each series repeats the categories. */
} Figures;

static const char *replaced(Replacement *replacement, const char *text) {
    if (!replacement_would_match(replacement, slice_of(text)))
        return text;
    return matches_applied(replacement->ctx, slice_of(text), &replacement->matches);
}

static const char *shown_figure(const Figures *job, const ChartCells *cells, double number) {
    Context *ctx = job->edit->ctx;
    const Host *host = job->edit->host;
    /* The host counts days from 1900. */
    if (chart_has_dates(cells))
        chart_date_parse(&number, ctx, NULL, chart_date_text(ctx, job->root, number));
    return host->show_number(host->self, number, text_or(cells->format, "General"));
}

/* The number that shows as `wanted`, found by the same replacement in the old one's digits or ISO date. */
static bool find_figure(double *out, const Figures *job, const ChartCells *cells, double old, const char *wanted) {
    Context *ctx = job->edit->ctx;
    bool is_found =
        chart_has_dates(cells)
            ? chart_date_parse(out, ctx, job->root, replaced(job->replacement, chart_date_text(ctx, job->root, old)))
            : number_parse(out, slice_of(replaced(job->replacement, number_text(ctx, old))));
    return is_found && text_equal(shown_figure(job, cells, *out), wanted);
}

static int replace_in_categories(Figures *job, XmlNode *holder, XmlNode *cache) {
    Context *ctx = job->edit->ctx;
    ChartCells cells = chart_read_cache(ctx, holder);
    XmlNode *axis = xml_find(job->root, "c:dateAx");
    bool has_text = false;
    EACH_NAMED (point, cache, "c:pt") {
        double number;
        if (!number_parse(&number, slice_of(xml_text(xml_child(point, "c:v")))))
            continue;
        const char *old = shown_figure(job, &cells, number), *wanted = replaced(job->replacement, old);
        if (text_equal(old, wanted))
            continue;
        const char *key = text_format(ctx, "%s %s", text_or(xml_get(point, "idx"), ""), old);
        if (!map_get(&job->counted, key))
            replacement_note_followed(job->replacement, "chart_categories", job->replacement->matches.count);
        TRY(map_put(ctx, &job->counted, key, point));
        bool is_number = find_figure(&number, job, &cells, number, wanted);
        if (!is_number && (axis || !text_in(text_or(cells.format, "General"), "General 0")))
            return FAIL(ctx, QUIRE_REFUSED,
                        "Give that chart its categories with set_chart_data first, or narrow the replacement so that "
                        "it passes the chart by.",
                        "the category \"%s\" of a chart (%s) is a date or a formatted number, and cannot become \"%s\"",
                        old, text_brief(ctx, chart_summary(ctx, job->chart), 120), text_brief(ctx, wanted, 60));
        has_text |= !is_number;
        xml_set_text(ctx, xml_child(point, "c:v"), is_number ? number_text(ctx, number) : xstring_stored(ctx, wanted));
        TRY(record_point(ctx, job->ops, job->chart, point,
                         is_number ? json_new_number(ctx, number) : json_new_string(ctx, wanted)));
        /* Fixed ends would hide the new dates. */
        xml_remove_children(xml_child(axis, "c:scaling"), "c:min c:max");
    }
    if (!has_text)
        return 0;
    xml_remove_children(cache, "c:formatCode");
    xml_rename(xml_child(holder, "c:numRef"), "c:strRef");
    xml_rename(cache, xml_is(cache, "c:numLit") ? "c:strLit" : "c:strCache");
    return 0;
}

static int replace_in_figures(Figures *job) {
    TRY(part_xml(&job->root, job->chart));
    EACH_BELOW (holder, job->root, "c:cat") {
        XmlNode *cache =
            xml_child(holder, "c:numLit") ? xml_child(holder, "c:numLit") : xml_at(holder, "c:numRef/c:numCache");
        if (cache)
            TRY(replace_in_categories(job, holder, cache));
    }
    return 0;
}

static int follow(Edit *edit, const Walk *walk, Replacement *replacement) {
    Context *ctx = edit->ctx;
    const Spot *label = walk->changed_labels.items, *end = label ? label + walk->changed_labels.count : NULL;
    EACH (chart, &walk->charts) {
        Json *ops = json_new_array(ctx);
        if (replacement)
            TRY(replace_in_workbook(ops, replacement, *chart));
        const Spot *first = label;
        for (; label < end && label->part == *chart; label++)
            TRY(record_point(ctx, ops, *chart, label->node->parent,
                             json_new_string(ctx, xstring_text(ctx, xml_text(label->node)))));
        if (replacement)
            TRY(replace_in_figures(&(Figures){edit, replacement, *chart, .ops = ops}));
        if (json_first(ops) || label != first)
            TRY(record_target(ctx, ops, *chart));
        if (json_first(ops))
            TRY(chart_edit_workbook(edit, *chart, ops));
    }
    return 0;
}

int charts_follow_labels(Edit *edit, const Walk *walk) {
    return follow(edit, walk, NULL);
}

int charts_follow_replacement(Edit *edit, const Walk *walk, Replacement *replacement) {
    bool is_everywhere = !replacement->occurrence && !replacement->scribes.word.is_tracking;
    return follow(edit, walk, is_everywhere ? replacement : NULL);
}
