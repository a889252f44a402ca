/* Keeping a chart's workbook in step with the labels that a walk has changed. */
#include "drawing/chart/internal.h"
#include "text/xstring.h"

static void record(Context *ctx, Json *ops, const char *sheet, const char *cell, const char *text) {
    Json *op = json_first(ops) ? json_first(ops)->prev : NULL;
    if (!op || !text_equal(json_string(op, "sheet", NULL), sheet)) {
        op = json_add_object(ctx, ops, NULL);
        json_add_string(ctx, op, "op", "set_cells");
        json_add_string(ctx, op, "sheet", sheet);
        json_add_object(ctx, op, "cells");
    }
    json_set(json_get(op, "cells"), cell, json_new_string(ctx, text));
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
               xstring_text(ctx, xml_text(xml_at(target, "c:trendline/c:name"))));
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
        for (; label < end && label->part == *chart; label++) {
            const char *sheet = "", *cell = xml_is(label->node->parent, "c:pt")
                                                ? chart_cell_of(&sheet, ctx, label->node->parent)
                                                : NULL;
            if (cell)
                TRY(find_ranked_cell(&sheet, &cell, ctx, *chart, label->node->parent));
            if (cell)
                record(ctx, ops, sheet, cell, xstring_text(ctx, xml_text(label->node)));
        }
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
