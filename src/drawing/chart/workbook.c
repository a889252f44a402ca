/* The workbook inside a chart. New data takes the place of the old; whatever else the workbook holds stays. */
#include "base/effect.h"
#include "base/file.h"
#include "base/unicode.h"
#include "drawing/chart/internal.h"

#define WORKBOOK_TYPE "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

enum { MOST_CLEARED = 200000 };

typedef struct Writer {
    Context *ctx;
    LIST(ChartBlock) used; /* All that the chart referred to. */
    ChartBlock old;        /* Around its series. */
    bool is_tidy;          /* That block holds nothing else. */
    bool in_rows;
    long lines, points; /* Of the new data, labels included. */
    Json *changes, *formats;
    TextList headings;
} Writer;

/* The workings are written anew, and so are left out. */
static int survey(Writer *writer, const ChartJob *job) {
    Map seen = {0};
    long covered = 0, corner = 1;
    ChartBlock *all = &writer->old, block;
    writer->is_tidy = true;
    EACH_BELOW (formula, job->root, NULL) {
        const XmlNode *role = formula->parent->parent;
        bool is_of_series = xml_is(role->parent, "c:ser") || xml_is(role, "q:role") || xml_is(role, "cx:data") ||
                            xml_is(role->parent, "cx:series");
        if (!xml_is_any(formula, "c:f cx:f c15:f c15:sqref") || map_get(&seen, xml_text(formula)) ||
            xml_ancestor(formula, "c:title") || xml_ancestor(formula, "cx:title") || xml_ancestor(formula, "c:errBars"))
            continue;
        TRY(map_put(writer->ctx, &seen, xml_text(formula), formula));
        Slice rest = slice_of(xml_text(formula)), piece;
        bool is_union = slice_starts(rest, "(") && rest.size > 2;
        for (rest = (Slice){rest.data + 1, rest.size - 2}; is_union && slice_split(&piece, &rest, ',');)
            if (chart_block_parse(&block, writer->ctx, slice_copy(writer->ctx, piece)))
                TRY(LIST_ADD(writer->ctx, &writer->used, block));
        bool is_plain = chart_block_parse(&block, writer->ctx, xml_text(formula));
        if (is_plain && text_equal(block.sheet, job->old_workings))
            continue;
        if (is_plain)
            TRY(LIST_ADD(writer->ctx, &writer->used, block));
        if (!is_of_series)
            continue;
        if (!is_plain || (all->sheet && !text_equal(all->sheet, block.sheet))) {
            writer->is_tidy = false;
            continue;
        }
        covered += (block.right - block.left + 1) * (block.bottom - block.top + 1);
        if (xml_is(formula->parent, "c:multiLvlStrRef") || xml_is(formula->parent, "cx:strDim"))
            corner = MIN(block.right - block.left, block.bottom - block.top) + 1;
        writer->in_rows |=
            (xml_is_any(role, "c:val c:yVal") || xml_is(formula->parent, "cx:numDim")) && block.right > block.left;
        if (xml_is(role, "c:xVal"))
            covered++;
        *all = all->sheet ? (ChartBlock){all->sheet, MIN(all->left, block.left), MIN(all->top, block.top),
                                         MAX(all->right, block.right), MAX(all->bottom, block.bottom)}
                          : block;
    }
    long size = (all->right - all->left + 1) * (all->bottom - all->top + 1);
    writer->is_tidy &= all->sheet && size <= covered + corner && size <= MOST_CLEARED;
    return 0;
}

static const char *place(const Writer *writer, long line, long point) {
    return chart_address(writer->ctx, writer->old.left + (writer->in_rows ? point : line),
                         writer->old.top + (writer->in_rows ? line : point), "");
}

/* From a point of one line to a point of the latest. */
static ChartBlock block_from(const Writer *writer, long line, long first, long last) {
    const ChartBlock *old = &writer->old;
    long end = writer->lines - 1;
    if (writer->in_rows)
        return (ChartBlock){old->sheet, old->left + first, old->top + line, old->left + last, old->top + end};
    return (ChartBlock){old->sheet, old->left + line, old->top + first, old->left + end, old->top + last};
}

static const char *cells_text(Context *ctx, ChartBlock block) {
    return text_format(ctx, "%s:%s", chart_address(ctx, block.left, block.top, ""),
                       chart_address(ctx, block.right, block.bottom, ""));
}

static int write_line(Writer *writer, const char *heading, ChartCells *cells) {
    Context *ctx = writer->ctx;
    long point = 0, line = writer->lines++;
    heading = text_is_empty(heading) ? text_format(ctx, "%*s", (int)line + 1, "") : heading;
    TRY(LIST_ADD(ctx, &writer->headings, heading));
    json_add_string(ctx, writer->changes, place(writer, line, 0), heading);
    EACH_JSON (value, cells->values)
        json_add(writer->changes, place(writer, line, ++point), json_copy(ctx, value));
    ChartBlock block = block_from(writer, line, 1, MAX(point, 1));
    cells->reference = chart_block_text(ctx, block);
    writer->points = MAX(writer->points, point + 1);
    if (cells->format)
        json_add_string(ctx, json_array_at(ctx, writer->formats, cells->format), NULL, cells_text(ctx, block));
    return 0;
}

static int write_data(Writer *writer, ChartData *data, bool repeats_levels) {
    Context *ctx = writer->ctx;
    size_t depth = chart_depth_of(data->categories.values);
    for (size_t level = 0; level < depth; level++) {
        Json *names = (repeats_levels ? chart_level_of : chart_split_level)(ctx, data->categories.values, level);
        TRY(write_line(writer, NULL, &(ChartCells){.values = names}));
        data->categories.reference = chart_block_text(ctx, block_from(writer, 0, 1, writer->points - 1));
    }
    if (data->categories.values && !depth)
        TRY(write_line(writer, NULL, &data->categories));
    EACH (series, &data->series) {
        if (series->x.values)
            TRY(write_line(writer, text_format(ctx, "%s (x)", series->name), &series->x));
        TRY(write_line(writer, series->name, &series->values));
        series->name_reference = chart_block_text(ctx, block_from(writer, writer->lines - 1, 0, 0));
        if (series->sizes.values)
            TRY(write_line(writer, text_format(ctx, "%s (size)", series->name), &series->sizes));
    }
    return 0;
}

int chart_find_sheet(Part **out, Package *book, const char *name) {
    XmlNode *root;
    TRY(part_xml(&root, book->main));
    return part_target(out, book->main,
                       xml_get(xml_child_with(xml_child(root, "x:sheets"), "x:sheet", "name", name), "r:id"));
}

/* PowerPoint keeps a table over a chart's data, whose columns must match the cells. It is refitted, or where the new
 * headings cannot name columns, it goes. */
static int refit_table(Writer *writer, Part *sheet, const char *name, Relationship *link) {
    Context *ctx = writer->ctx;
    XmlNode *table, *root;
    ChartBlock block;
    Map names = {0};
    TRY(part_xml(&table, link->part));
    bool is_met = false, is_parsed = chart_block_parse(&block, ctx, xml_get(table, "ref"));
    EACH (used, &writer->used)
        is_met |= is_parsed && text_equal(used->sheet, name) && block.left <= used->right &&
                  block.right >= used->left && block.top <= used->bottom && block.bottom >= used->top;
    if (!is_met)
        return 0;
    XmlNode *columns = xml_child(table, "x:tableColumns");
    xml_remove_children(columns, NULL);
    EACH (heading, &writer->headings) {
        TRY(map_put(ctx, &names, unicode_fold(ctx, slice_of(*heading)), table));
        xml_set(ctx, xml_build(ctx, columns, "<x:tableColumn id='%zu'/>", names.count), "name", *heading);
    }
    const char *range = cells_text(ctx, block_from(writer, 0, 0, writer->points - 1));
    xml_set_integer(ctx, columns, "count", writer->lines);
    xml_set(ctx, table, "ref", range);
    xml_set(ctx, table, "totalsRowCount", NULL);
    xml_remove_children(table, "x:autoFilter x:sortState");
    if (writer->is_tidy && !writer->in_rows && names.count == writer->headings.count)
        return 0;
    TRY(part_xml(&root, sheet));
    XmlNode *list = xml_child(root, "x:tableParts");
    xml_remove(xml_child_with(list, NULL, "r:id", link->id));
    xml_set(ctx, list, "count", NULL);
    xml_remove(xml_child(list, NULL) ? NULL : list);
    part_unlink(sheet, link);
    return 0;
}

static int refit_tables(Slice *bytes, Writer *writer, Package *book) {
    int file;
    XmlNode *root;
    BUFFER(saved, writer->ctx);
    TRY(part_xml(&root, book->main));
    EACH_CHILD (entry, xml_child(root, "x:sheets")) {
        Part *sheet;
        TRY(part_target(&sheet, book->main, xml_get(entry, "r:id")));
        if (sheet)
            TRY(part_load_relationships(sheet));
        for (size_t index = sheet ? sheet->relationships.count : 0; index--;)
            if (text_equal(sheet->relationships.items[index]->kind, "table"))
                TRY(refit_table(writer, sheet, xml_get(entry, "name"), sheet->relationships.items[index]));
    }
    TRY(package_save_temporary(&file, book));
    TRY(file_read_all(&saved, writer->ctx, file));
    *bytes = slice_keep(writer->ctx, buffer_slice(&saved));
    return 0;
}

/* The bytes of an embedded workbook; no data unless it is an xlsx file of the standard. */
static int read_workbook(Slice *out, Context *ctx, const Relationship *link) {
    Package *book;
    XmlNode *root;
    BUFFER(stored, ctx);
    *out = (Slice){0};
    if (!link || !link->part || !text_equal(part_content_type(link->part), WORKBOOK_TYPE))
        return 0;
    TRY(part_read(&stored, link->part));
    if (!slice_starts(buffer_slice(&stored), "PK"))
        return 0;
    Slice bytes = slice_keep(ctx, buffer_slice(&stored));
    TRY(package_open_bytes(&book, ctx, bytes));
    TRY(part_xml(&root, book->main));
    if (xml_is(root, "x:workbook"))
        *out = bytes;
    return 0;
}

/* Adds a sheet of a name that the workbook, if there is one, does not have yet. */
static int add_sheet(const char **name, Context *ctx, Package *book, const char *stem, Json *ops) {
    Part *sheet = NULL;
    int number = 0;
    do {
        *name = text_format(ctx, "%s %d", stem, ++number);
        if (book)
            TRY(chart_find_sheet(&sheet, book, *name));
    } while (sheet);
    chart_add_operation(ctx, ops, "add_sheet", *name);
    return 0;
}

static void clear_block(Context *ctx, Json *ops, const char *sheet, const char *range) {
    json_add_string(ctx, chart_add_operation(ctx, ops, "clear_range", sheet), "range", range);
}

/* Empties every cell that the chart showed, and chooses where the new data goes: there, if that was one block. */
static int clear_old(Writer *writer, Package *book, Json *ops) {
    Context *ctx = writer->ctx;
    Part *sheet;
    TRY(chart_find_sheet(&sheet, book, writer->old.sheet));
    writer->is_tidy &= sheet != NULL;
    if (writer->is_tidy)
        TRY(LIST_ADD(ctx, &writer->used, writer->old));
    EACH (block, &writer->used) {
        const ChartBlock *old = &writer->old;
        TRY(chart_find_sheet(&sheet, book, block->sheet));
        bool is_within = writer->is_tidy && block + 1 < writer->used.items + writer->used.count &&
                         text_equal(block->sheet, old->sheet) && block->left >= old->left &&
                         block->right <= old->right && block->top >= old->top && block->bottom <= old->bottom;
        if (sheet && !is_within)
            clear_block(ctx, ops, block->sheet, cells_text(ctx, *block));
    }
    if (writer->is_tidy)
        return 0;
    writer->in_rows = false;
    writer->old = (ChartBlock){NULL, 1, 1, 0, 0};
    return add_sheet(&writer->old.sheet, ctx, book, "Chart data", ops);
}

/* A chart leaves out the rows and columns that are hidden, so those of its data are shown. */
static void add_writing(const Writer *writer, Json *ops, bool is_new) {
    Context *ctx = writer->ctx;
    const char *sheet = writer->old.sheet;
    ChartBlock block = block_from(writer, 0, 0, writer->points - 1);
    json_add(chart_add_operation(ctx, ops, "set_cells", sheet), "cells", writer->changes);
    EACH_JSON (ranges, writer->formats) {
        Json *op = chart_add_operation(ctx, ops, "format_cells", sheet);
        json_add(op, "range", json_copy(ctx, ranges));
        json_add_string(ctx, op, "number_format", ranges->string);
        json_add_boolean(ctx, op, "hidden", true);
    }
    for (int across = 0; across < 2 && !is_new; across++) {
        Json *op = chart_add_operation(ctx, ops, across ? "set_columns" : "set_rows", sheet);
        const char *left = chart_address(ctx, block.left, 0, ""), *right = chart_address(ctx, block.right, 0, "");
        json_add_string(ctx, op, across ? "columns" : "rows",
                        across
                            ? text_format(ctx, "%.*s:%.*s", (int)strlen(left) - 1, left, (int)strlen(right) - 1, right)
                            : text_format(ctx, "%ld:%ld", block.top, block.bottom));
        json_add_boolean(ctx, op, "hidden", false);
    }
}

static XmlNode *external_data(const XmlNode *root) {
    return xml_is(root, "cx:chartSpace") ? xml_at(root, "cx:chartData/cx:externalData")
                                         : xml_child(root, "c:externalData");
}

/* Always a new part, since another chart may share the old one. */
static int attach(Part *chart, XmlNode *root, Relationship *old, Slice bytes) {
    Context *ctx = chart->package->ctx;
    const char *folder = path_folder(ctx, chart->package->main->name);
    Part *part;
    Relationship *link;
    TRY(package_add(&part, chart->package,
                    text_format(ctx, "%s%sembeddings/chart-data#.xlsx", folder, *folder ? "/" : ""), WORKBOOK_TYPE));
    TRY(part_set_bytes(part, bytes));
    if (old)
        part_unlink(chart, old);
    TRY(part_link(&link, chart, "package", part));
    if (xml_is(root, "cx:chartSpace")) {
        xml_remove(external_data(root));
        xml_prepend(xml_child(root, "cx:chartData"), xml_build(ctx, NULL, "<cx:externalData r:id=\"%s\"/>", link->id));
        return 0;
    }
    chart_replace(
        root, xml_build(ctx, NULL, "<c:externalData r:id=\"%s\"><c:autoUpdate val='0'/></c:externalData>", link->id));
    return 0;
}

static int work_out(ChartJob *job, const ChartData *data, Package *book, Json *ops) {
    Context *ctx = job->edit->ctx;
    const char *sheet = NULL;
    Part *old = NULL;
    if (book && job->old_workings)
        TRY(chart_find_sheet(&old, book, job->old_workings));
    if (old)
        chart_add_operation(ctx, ops, "delete_sheet", job->old_workings);
    if (old && chart_has_workings(job))
        chart_add_operation(ctx, ops, "add_sheet", sheet = job->old_workings);
    else if (chart_has_workings(job))
        TRY(add_sheet(&sheet, ctx, book, CHART_WORKINGS, ops));
    return chart_work_out(job, data, sheet, ops);
}

int chart_store_workbook(ChartJob *job, ChartData *data) {
    Context *ctx = job->edit->ctx;
    Writer writer = {.ctx = ctx, .changes = json_new_object(ctx), .formats = json_new_object(ctx)};
    Relationship *link;
    Package *book = NULL;
    Slice bytes = {0};
    Json *ops = json_new_array(ctx);
    TRY(part_relationship(&link, job->chart, xml_get(external_data(job->root), "r:id")));
    TRY(survey(&writer, job));
    effect_allow(job->options, "embed");
    /* Office would bring the old figures back from an outside workbook, so that link is cut unless it is wanted. */
    if (link && link->external && !json_boolean(job->options, "embed", true)) {
        if (writer.is_tidy)
            TRY(write_data(&writer, data, job->is_extended));
        return chart_work_out(job, data, NULL, NULL);
    }
    TRY(read_workbook(&bytes, ctx, link));
    if (bytes.data) {
        TRY(package_open_bytes(&book, ctx, bytes));
        TRY(clear_old(&writer, book, ops));
    } else {
        if (link && link->part && !json_boolean(job->options, "embed", false))
            return FAIL(
                ctx, QUIRE_REFUSED,
                "Give set_chart_data embed: true, which replaces it by one with just the chart's data.",
                "the chart's own workbook is no xlsx file, so it cannot take new data and keep its other cells");
        writer.old = (ChartBlock){"Sheet1", 1, 1, 0, 0};
        writer.in_rows = false;
    }
    TRY(write_data(&writer, data, job->is_extended));
    if (book)
        TRY(refit_tables(&bytes, &writer, book));
    add_writing(&writer, ops, !book);
    TRY(work_out(job, data, book, ops));
    TRY(job->edit->host->edit_workbook(&bytes, job->edit->host->self, ops));
    return attach(job->chart, job->root, link, bytes);
}

int chart_open_workbook(Package **out, Context *ctx, Part *chart, const XmlNode *root) {
    Relationship *link;
    Slice bytes;
    *out = NULL;
    TRY(part_relationship(&link, chart, xml_get(external_data(root), "r:id")));
    TRY(read_workbook(&bytes, ctx, link));
    return bytes.data ? package_open_bytes(out, ctx, bytes) : 0;
}

int chart_has_own_workbook(bool *out, const ChartJob *job) {
    Relationship *link;
    Slice bytes;
    TRY(part_relationship(&link, job->chart, xml_get(external_data(job->root), "r:id")));
    TRY(read_workbook(&bytes, job->edit->ctx, link));
    *out = bytes.data != NULL;
    return 0;
}

int chart_edit_workbook(Edit *edit, Part *chart, Json *ops) {
    XmlNode *root;
    Relationship *link;
    Slice bytes;
    TRY(part_xml(&root, chart));
    TRY(part_relationship(&link, chart, xml_get(external_data(root), "r:id")));
    if (!link || !(link->external || link->part))
        return 0;
    TRY(read_workbook(&bytes, edit->ctx, link));
    if (!bytes.data)
        return FAIL(edit->ctx, QUIRE_REFUSED,
                    "First give that chart a workbook of its own: set_chart_data with just embed: true. Or leave its "
                    "labels as they are.",
                    "labels would change in a chart (%s), but Office would bring the old ones back from %s, which %s",
                    text_brief(edit->ctx, chart_summary(edit->ctx, chart), 120),
                    text_brief(edit->ctx, link->target, 120),
                    link->external ? "is outside the file" : "is no xlsx file");
    TRY(edit->host->edit_workbook(&bytes, edit->host->self, ops));
    return attach(chart, root, link, bytes);
}
