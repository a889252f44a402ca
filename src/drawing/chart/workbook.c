/* The workbook inside a chart. New data takes the place of the old; whatever else the workbook holds stays. */
#include "base/file.h"
#include "base/unicode.h"
#include "drawing/chart/internal.h"

#include <stdlib.h>

#define WORKBOOK_TYPE "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

enum { MOST_CLEARED = 200000 };

/* Columns and rows count from 1. */
typedef struct Block {
    const char *sheet;
    long left, top, right, bottom;
} Block;

typedef struct Writer {
    Context *ctx;
    Block old;    /* Around all that the chart referred to. */
    bool is_tidy; /* That block holds nothing else. */
    bool in_rows;
    long lines, points; /* Of the new data, labels included. */
    Map cells;
    Json *changes;
    TextList headings;
} Writer;

static const char *address(Context *ctx, long column, long row, const char *mark) {
    char letters[8] = "", *first = letters + sizeof letters - 1;
    for (; column > 0 && first > letters; column = (column - 1) / 26)
        *--first = (char)('A' + (column - 1) % 26);
    return text_format(ctx, "%s%s%s%ld", mark, first, mark, row);
}

static const char *parse_cell(long *column, long *row, const char *text) {
    char *end;
    *column = 0;
    for (text += *text == '$'; is_letter(*text) && *column < 1000; text++)
        *column = *column * 26 + to_upper(*text) - 'A' + 1;
    *row = strtol(text + (*text == '$'), &end, 10);
    return end;
}

static bool parse_block(Block *out, Context *ctx, const char *text) {
    const char *cells = text_after_last(text, '!'), *end = parse_cell(&out->left, &out->top, cells);
    BUFFER(sheet, ctx);
    bool quoted = *text == '\'';
    for (const char *at = text + quoted; at + 1 + quoted < cells; at += 1 + (quoted && *at == '\''))
        buffer_put(&sheet, *at);
    out->sheet = buffer_keep(&sheet, ctx);
    end = parse_cell(&out->right, &out->bottom, *end == ':' ? end + 1 : cells);
    return !*end && *text != '(' && out->left > 0 && out->top > 0 && out->right >= out->left &&
           out->bottom >= out->top && out->bottom <= 1 << 20;
}

static int survey(Writer *writer, const XmlNode *area) {
    Map seen = {0};
    long covered = 0;
    Block *all = &writer->old, block;
    writer->is_tidy = true;
    EACH_BELOW (formula, area, "c:f") {
        const XmlNode *role = formula->parent->parent;
        if (!xml_is(role->parent, "c:ser") || map_get(&seen, xml_text(formula)))
            continue;
        TRY(map_put(writer->ctx, &seen, xml_text(formula), formula));
        if (!parse_block(&block, writer->ctx, xml_text(formula)) ||
            (all->sheet && !text_equal(all->sheet, block.sheet))) {
            writer->is_tidy = false;
            continue;
        }
        covered += (block.right - block.left + 1) * (block.bottom - block.top + 1);
        writer->in_rows |= xml_is_any(role, "c:val c:yVal") && block.right > block.left;
        *all = all->sheet ? (Block){all->sheet, MIN(all->left, block.left), MIN(all->top, block.top),
                                    MAX(all->right, block.right), MAX(all->bottom, block.bottom)}
                          : block;
    }
    long size = (all->right - all->left + 1) * (all->bottom - all->top + 1);
    writer->is_tidy &= all->sheet && size <= covered + 1 && size <= MOST_CLEARED;
    return 0;
}

static const char *place(const Writer *writer, long line, long point, const char *mark) {
    return address(writer->ctx, writer->old.left + (writer->in_rows ? point : line),
                   writer->old.top + (writer->in_rows ? line : point), mark);
}

static const char *reference(const Writer *writer, long first, long last) {
    BUFFER(text, writer->ctx);
    const char *sheet = writer->old.sheet,
               *quote = text_starts(sheet, "Sheet") && !sheet[5 + strspn(sheet + 5, "0123456789")] ? "" : "'";
    buffer_add(&text, quote);
    for (const char *at = sheet; *at; at++)
        buffer_repeat(&text, *at, *at == '\'' ? 2 : 1);
    buffer_format(&text, "%s!%s", quote, place(writer, writer->lines, first, "$"));
    if (last > first)
        buffer_format(&text, ":%s", place(writer, writer->lines, last, "$"));
    return buffer_keep(&text, writer->ctx);
}

static int put(Writer *writer, const char *cell, Json *value) {
    json_add(writer->changes, cell, value);
    return map_put(writer->ctx, &writer->cells, cell, value);
}

static int write_line(Writer *writer, const char *heading, ChartCells *cells) {
    long point = 0;
    heading = text_is_empty(heading) ? " " : heading;
    TRY(LIST_ADD(writer->ctx, &writer->headings, heading));
    TRY(put(writer, place(writer, writer->lines, 0, ""), json_new_string(writer->ctx, heading)));
    EACH_JSON (value, cells->values)
        TRY(put(writer, place(writer, writer->lines, ++point, ""), json_copy(writer->ctx, value)));
    cells->reference = reference(writer, 1, point);
    writer->points = MAX(writer->points, point + 1);
    writer->lines++;
    return 0;
}

static int write_data(Writer *writer, ChartData *data) {
    Context *ctx = writer->ctx;
    if (data->categories.values)
        TRY(write_line(writer, NULL, &data->categories));
    EACH (series, &data->series) {
        if (series->x.values)
            TRY(write_line(writer, text_format(ctx, "%s (x)", series->name), &series->x));
        series->name_reference = reference(writer, 0, 0);
        TRY(write_line(writer, series->name, &series->values));
    }
    for (long row = writer->old.top; row <= writer->old.bottom; row++)
        for (long column = writer->old.left; column <= writer->old.right; column++)
            if (!map_get(&writer->cells, address(ctx, column, row, "")))
                json_add(writer->changes, address(ctx, column, row, ""), json_new_null(ctx));
    return 0;
}

static int find_sheet(Part **out, Package *book, const char *name) {
    XmlNode *root;
    TRY(part_xml(&root, book->main));
    return part_target(out, book->main,
                       xml_get(xml_child_with(xml_child(root, "x:sheets"), "x:sheet", "name", name), "r:id"));
}

/* PowerPoint keeps a table over a chart's data, whose columns must match the cells. It is refitted, or where the new
 * headings cannot name columns, it goes. */
static int refit_table(Writer *writer, Part *sheet, Relationship *link) {
    Context *ctx = writer->ctx;
    XmlNode *table, *root;
    Block block;
    Map names = {0};
    TRY(part_xml(&table, link->part));
    if (!parse_block(&block, ctx, text_or(xml_get(table, "ref"), "")) || block.left > writer->old.right ||
        block.right < writer->old.left || block.top > writer->old.bottom || block.bottom < writer->old.top)
        return 0;
    XmlNode *columns = xml_child(table, "x:tableColumns");
    xml_remove_children(columns, NULL);
    EACH (heading, &writer->headings) {
        TRY(map_put(ctx, &names, unicode_fold(ctx, slice_of(*heading)), table));
        xml_set(ctx, xml_build(ctx, columns, "<x:tableColumn id='%zu'/>", names.count), "name", *heading);
    }
    const char *range =
        text_format(ctx, "%s:%s", place(writer, 0, 0, ""), place(writer, writer->lines - 1, writer->points - 1, ""));
    xml_set_integer(ctx, columns, "count", writer->lines);
    xml_set(ctx, table, "ref", range);
    xml_set(ctx, table, "totalsRowCount", NULL);
    xml_remove_children(table, "x:autoFilter x:sortState");
    if (!writer->in_rows && names.count == writer->headings.count)
        return 0;
    TRY(part_xml(&root, sheet));
    XmlNode *list = xml_child(root, "x:tableParts");
    xml_remove(xml_child_with(list, NULL, "r:id", link->id));
    xml_set(ctx, list, "count", NULL);
    xml_remove(xml_child(list, NULL) ? NULL : list);
    part_unlink(sheet, link);
    return 0;
}

static int refit_tables(Slice *bytes, Writer *writer, Part *sheet) {
    int file;
    BUFFER(saved, writer->ctx);
    TRY(part_load_relationships(sheet));
    for (size_t index = sheet->relationships.count; index--;)
        if (text_equal(sheet->relationships.items[index]->kind, "table"))
            TRY(refit_table(writer, sheet, sheet->relationships.items[index]));
    TRY(package_save_temporary(&file, sheet->package));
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

/* Gives the sheet whose block is written over, or NULL after adding a sheet to `ops`. */
static int choose_sheet(Part **sheet, Writer *writer, Slice bytes, Json *ops) {
    Context *ctx = writer->ctx;
    Package *book;
    TRY(package_open_bytes(&book, ctx, bytes));
    TRY(find_sheet(sheet, book, writer->old.sheet));
    if (*sheet && writer->is_tidy)
        return 0;
    int number = 0;
    do {
        writer->old = (Block){text_format(ctx, "Chart data %d", ++number), 1, 1, 0, 0};
        TRY(find_sheet(sheet, book, writer->old.sheet));
    } while (*sheet);
    Json *op = json_add_object(ctx, ops, NULL);
    json_add_string(ctx, op, "op", "add_sheet");
    json_add_string(ctx, op, "name", writer->old.sheet);
    return 0;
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
    chart_replace(
        root, xml_build(ctx, NULL, "<c:externalData r:id=\"%s\"><c:autoUpdate val='0'/></c:externalData>", link->id),
        chart_space_order);
    return 0;
}

int chart_store_workbook(Edit *edit, Part *chart, ChartData *data, bool embed) {
    Context *ctx = edit->ctx;
    Writer writer = {.ctx = ctx, .changes = json_new_object(ctx)};
    XmlNode *area;
    Relationship *link;
    Part *sheet = NULL;
    Slice bytes = {0};
    Json *ops = json_new_array(ctx);
    TRY(chart_plot_area(&area, chart));
    XmlNode *root = area->parent->parent;
    TRY(part_relationship(&link, chart, xml_get(xml_child(root, "c:externalData"), "r:id")));
    TRY(survey(&writer, area));
    if (link && link->external && !embed) {
        context_warn(ctx, "chart_linked",
                     "The chart is linked to the outside workbook %s, which was not changed: refreshing the link "
                     "brings its numbers back. With \"embed\": true the chart gets a workbook of its own.",
                     text_brief(ctx, link->target, 120));
        if (writer.is_tidy) {
            writer.old.bottom = 0;
            return write_data(&writer, data);
        }
        return 0;
    }
    TRY(read_workbook(&bytes, ctx, link));
    if (bytes.data) {
        TRY(choose_sheet(&sheet, &writer, bytes, ops));
    } else {
        if (link && link->part)
            context_warn(
                ctx, "workbook_replaced",
                "The chart's workbook was not an xlsx file, so a new one with just the chart's data took its place.");
        writer.old = (Block){"Sheet1", 1, 1, 0, 0};
    }
    writer.in_rows &= sheet != NULL;
    TRY(write_data(&writer, data));
    if (sheet)
        TRY(refit_tables(&bytes, &writer, sheet));
    Json *op = json_add_object(ctx, ops, NULL);
    json_add_string(ctx, op, "op", "set_cells");
    json_add_string(ctx, op, "sheet", writer.old.sheet);
    json_add(op, "cells", writer.changes);
    TRY(edit->host->edit_workbook(&bytes, edit->host->self, ops));
    return attach(chart, root, link, bytes);
}

const char *chart_cell_of(const char **sheet, Context *ctx, const XmlNode *point) {
    const XmlNode *level = xml_ancestor(point, "c:lvl"), *cache = level ? level->parent : point->parent;
    long index = xml_integer(point, "idx", -1), depth = 0;
    Block block;
    if (!parse_block(&block, ctx, xml_text(xml_child(cache->parent, "c:f"))) || index < 0)
        return NULL;
    while ((level = xml_previous(level, "c:lvl")))
        depth++;
    long width = block.right - block.left + 1, height = block.bottom - block.top + 1,
         levels = MAX((long)xml_count(cache, "c:lvl"), 1);
    *sheet = block.sheet;
    if (width == levels && index < height)
        return address(ctx, block.right - depth, block.top + index, "");
    return height == levels && index < width ? address(ctx, block.left + index, block.bottom - depth, "") : NULL;
}

int chart_edit_workbook(Edit *edit, Part *chart, Json *ops) {
    XmlNode *root;
    Relationship *link;
    Slice bytes;
    TRY(part_xml(&root, chart));
    TRY(part_relationship(&link, chart, xml_get(xml_child(root, "c:externalData"), "r:id")));
    if (!link)
        return 0;
    TRY(read_workbook(&bytes, edit->ctx, link));
    if (!bytes.data) {
        context_warn(
            edit->ctx, "chart_linked",
            "A chart's labels were changed, but not its workbook %s: editing its data brings the old ones back.",
            text_brief(edit->ctx, link->target, 120));
        return 0;
    }

    TRY(edit->host->edit_workbook(&bytes, edit->host->self, ops));
    return attach(chart, root, link, bytes);
}
