/* Changing a table: its cells, rows, columns and merges. Rows and columns count from 0 here. */
#include "pptx/edit/content.h"

#include <stdlib.h>

enum { MOST_LINES = 1000 };

typedef struct SlideTable {
    Page *page;
    XmlNode *table;
    LIST(NodeList) rows;
    size_t columns;
} SlideTable;

/* What differs between rows and columns. */
typedef struct Direction {
    bool is_down;
    const char *noun, *span, *merge;
} Direction;

static const Direction down = {true, "row", "rowSpan", "vMerge"}, across = {false, "column", "gridSpan", "hMerge"};

static int load(SlideTable *grid) {
    Context *ctx = grid->page->ctx;
    bool is_whole = true;
    grid->rows.count = 0;
    grid->columns = xml_count(xml_child(grid->table, "a:tblGrid"), "a:gridCol");
    EACH_NAMED (row, grid->table, "a:tr") {
        NodeList cells = {0};
        EACH_NAMED (cell, row, "a:tc")
            TRY(LIST_ADD(ctx, &cells, cell));
        is_whole &= cells.count == grid->columns;
        TRY(LIST_ADD(ctx, &grid->rows, cells));
    }
    return is_whole && grid->columns && grid->rows.count ? 0
                                                         : FAIL(ctx, QUIRE_CORRUPT, "Delete it and add a new table.",
                                                                "the table's rows do not match its columns");
}

static size_t line_count(const SlideTable *grid, const Direction *direction) {
    return direction->is_down ? grid->rows.count : grid->columns;
}

/* NULL outside the table. */
static XmlNode *cell_in(const SlideTable *grid, const Direction *direction, size_t line, size_t place) {
    size_t row = direction->is_down ? line : place, column = direction->is_down ? place : line;
    return row < grid->rows.count && column < grid->columns ? grid->rows.items[row].items[column] : NULL;
}

/* The a:tr or the a:gridCol. */
static XmlNode *line_node(const SlideTable *grid, const Direction *direction, size_t line) {
    if (direction->is_down)
        return grid->rows.items[line].items[0]->parent;
    XmlNode *column = xml_at(grid->table, "a:tblGrid/a:gridCol");
    while (line--)
        column = xml_next(column, "a:gridCol");
    return column;
}

static void set_span(const SlideTable *grid, const Direction *direction, XmlNode *cell, int64_t span) {
    xml_set(grid->page->ctx, cell, direction->span, span > 1 ? text_format(grid->page->ctx, "%" PRId64, span) : NULL);
}

/* Lengthens or shortens the merge that covers a cell from before it. */
static void stretch_merge(const SlideTable *grid, const Direction *direction, size_t line, size_t place, int change) {
    while (line && xml_boolean(cell_in(grid, direction, line, place), direction->merge, false))
        line--;
    XmlNode *first = cell_in(grid, direction, line, place);
    if (xml_get(first, direction->span))
        set_span(grid, direction, first, (int32_t)xml_integer(first, direction->span, 1) + (int64_t)change);
}

/* Whether a line is the last of a heading that is merged from the first line on. */
static bool ends_heading(const SlideTable *grid, const Direction *direction, size_t line) {
    return xml_integer(cell_in(grid, direction, 0, 0), direction->span, 1) == (int64_t)line + 1;
}

/* The new line looks like its neighbour in the body of the table. */
static int insert_line(SlideTable *grid, const Direction *direction, size_t at) {
    Context *ctx = grid->page->ctx;
    size_t count = line_count(grid, direction), model = MIN(at > 1 ? at - 1 : 1, count - 1);
    if (model < at && at < count && ends_heading(grid, direction, model))
        model = at;
    XmlNode *(*insert)(XmlNode *, XmlNode *) = at < count ? xml_insert_before : xml_insert_after;
    XmlNode *line =
        insert(line_node(grid, direction, MIN(at, count - 1)), xml_copy_empty(ctx, line_node(grid, direction, model)));
    for (size_t place = 0; cell_in(grid, direction, model, place); place++) {
        XmlNode *cell = xml_copy(ctx, cell_in(grid, direction, model, place));
        bool is_covered = xml_boolean(cell_in(grid, direction, at, place), direction->merge, false);
        if (direction->is_down)
            xml_append(line, cell);
        else
            insert(cell_in(grid, direction, MIN(at, count - 1), place), cell);
        xml_remove_children(cell, "a:extLst");
        xml_set(ctx, cell, "id", NULL);
        xml_set(ctx, cell, direction->span, NULL);
        xml_set(ctx, cell, direction->merge, is_covered ? "1" : NULL);
        if (is_covered)
            stretch_merge(grid, direction, at, place, 1);
        TRY(slide_cell_write(grid->page, cell, NULL));
    }
    return load(grid);
}

static int delete_line(SlideTable *grid, const Direction *direction, size_t at) {
    Context *ctx = grid->page->ctx;
    XmlNode *line = line_node(grid, direction, at), *removed = xml_new(ctx, "a:tr");
    for (size_t place = 0; cell_in(grid, direction, at, place); place++) {
        XmlNode *cell = cell_in(grid, direction, at, place), *next = cell_in(grid, direction, at + 1, place);
        int64_t span = xml_integer(cell, direction->span, 1);
        if (xml_boolean(cell, direction->merge, false)) {
            stretch_merge(grid, direction, at, place, -1);
        } else if (span > 1 && next) {
            /* What is left of a merge keeps its content. */
            set_span(grid, direction, xml_insert_before(next, cell), span - 1);
            cell = next;
        }
        xml_append(removed, cell);
    }
    xml_remove(line);
    TRY(page_release_links(grid->page, removed));
    return load(grid);
}

static int change_lines(SlideTable *grid, const Direction *direction, const Json *wanted, bool inserts) {
    size_t total = line_count(grid, direction), count = (size_t)json_integer(wanted, "count", 1),
           at = (size_t)json_integer(wanted, "at", (int64_t)total + 1) - 1;
    if (!wanted)
        return 0;
    if (inserts ? at > total : at + count > total || count == total)
        return FAIL(grid->page->ctx, QUIRE_INVALID_ARGUMENT,
                    text_format(grid->page->ctx, "The table has %zu %s(s), counted from 1, and one must stay.", total,
                                direction->noun),
                    "%zu %s(s) cannot be %s at %zu", count, direction->noun, inserts ? "inserted" : "deleted", at + 1);
    while (count--)
        TRY(inserts ? insert_line(grid, direction, at) : delete_line(grid, direction, at));
    return 0;
}

static bool is_hidden(const XmlNode *cell) {
    return xml_boolean(cell, down.merge, false) || xml_boolean(cell, across.merge, false);
}

/* "B3", which ends at `end`. */
static int parse_address(size_t *row, size_t *column, const SlideTable *grid, const char *text, char end) {
    char *rest;
    const char *at = text;
    for (*column = 0; is_letter(*at) && *column < MOST_LINES; at++)
        *column = *column * 26 + (size_t)(to_upper(*at) - 'A' + 1);
    *row = strtoul(at, &rest, 10) - 1;
    if (*rest == end && cell_in(grid, &down, *row, --*column))
        return 0;
    return FAIL(
        grid->page->ctx, QUIRE_NOT_FOUND,
        text_format(
            grid->page->ctx,
            "Cells are named as in a workbook, from A1, and ranges as A1:B2. The table has %zu rows and %zu columns.",
            grid->rows.count, grid->columns),
        "\"%s\" is not in the table", text_brief(grid->page->ctx, text, 30));
}

static bool is_merged(const XmlNode *cell) {
    return xml_integer(cell, down.span, 1) > 1 || xml_integer(cell, across.span, 1) > 1 || is_hidden(cell);
}

static int merge(SlideTable *grid, const char *range) {
    Context *ctx = grid->page->ctx;
    size_t top, left, bottom, right;
    TRY(parse_address(&top, &left, grid, range, ':'));
    TRY(parse_address(&bottom, &right, grid, text_after_last(range, ':'), 0));
    if (bottom < top || right < left)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name the top left cell first.", "the range %s is backwards", range);
    for (size_t row = top; row <= bottom; row++) {
        for (size_t column = left; column <= right; column++) {
            XmlNode *cell = cell_in(grid, &down, row, column);
            if (is_merged(cell))
                return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Split that with `unmerge` first.",
                            "%s overlaps another merge", range);
            set_span(grid, &down, cell, row == top ? (int64_t)(bottom - top + 1) : 1);
            set_span(grid, &across, cell, column == left ? (int64_t)(right - left + 1) : 1);
            xml_set(ctx, cell, down.merge, row > top ? "1" : NULL);
            xml_set(ctx, cell, across.merge, column > left ? "1" : NULL);
            /* As in PowerPoint, the text of all gathers in the first. */
            if ((row == top && column == left) || !shape_has_text(cell))
                continue;
            if (!shape_has_text(cell_in(grid, &down, top, left)))
                xml_remove_children(text_body(cell_in(grid, &down, top, left)), "a:p");
            EACH_NAMED (paragraph, text_body(cell), "a:p")
                xml_append(text_body(cell_in(grid, &down, top, left)), xml_copy(ctx, paragraph));
            TRY(slide_cell_write(grid->page, cell, NULL));
        }
    }
    return 0;
}

static int unmerge(SlideTable *grid, const char *address) {
    const char *const marks[] = {down.span, down.merge, across.span, across.merge};
    size_t top, left;
    TRY(parse_address(&top, &left, grid, address, strchr(address, ':') ? ':' : 0));
    int64_t rows = xml_integer(cell_in(grid, &down, top, left), down.span, 1),
            columns = xml_integer(cell_in(grid, &down, top, left), across.span, 1);
    if (rows <= 1 && columns <= 1 && is_hidden(cell_in(grid, &down, top, left)))
        return FAIL(grid->page->ctx, QUIRE_INVALID_ARGUMENT, "Name the first cell of the merge.",
                    "%s is hidden by a merge", address);
    for (size_t row = top; row < grid->rows.count && (int64_t)(row - top) < rows; row++)
        for (size_t column = left; column < grid->columns && (int64_t)(column - left) < columns; column++)
            for (size_t mark = 0; mark < COUNT(marks) && (rows > 1 || columns > 1); mark++)
                xml_set(grid->page->ctx, cell_in(grid, &down, row, column), marks[mark], NULL);
    return 0;
}

static int set_cells(SlideTable *grid, const Json *cells) {
    Context *ctx = grid->page->ctx;
    if (!cells)
        return 0;
    /* Colours are taken from the table as it was, since two cells may exchange theirs. */
    SCRATCH(scratch, ctx);
    SlideTable before = {.page = grid->page, .table = xml_copy(&scratch, grid->table)};
    TablePlan plan;
    NEED(before.table);
    TRY(load(&before));
    TRY(table_plan_in_place(&plan, &scratch, slide_table_describe(&scratch, grid->table),
                            xml_boolean(xml_child(grid->table, "a:tblPr"), "firstRow", false)));
    EACH_JSON (value, cells) {
        size_t row, column;
        TRY(parse_address(&row, &column, grid, value->string, 0));
        XmlNode *cell = cell_in(grid, &down, row, column);
        if (is_hidden(cell))
            return FAIL(grid->page->ctx, QUIRE_INVALID_ARGUMENT, "Write to the first cell of the merge.",
                        "%s is hidden by a merge", value->string);
        if (!cJSON_IsObject(value) || json_get(value, "text")) {
            Tint tint = table_plan_tint(&plan, row, column, content_text(ctx, value));
            TRY(slide_cell_tint(ctx, cell, tint, cell_in(&before, &down, tint.row, tint.column)));
        }
        TRY(slide_cell_write(grid->page, cell, value));
    }
    return 0;
}

static int format_rows(SlideTable *grid, const Json *given) {
    Json **formats;
    TRY(row_formats_read(&formats, grid->page->ctx, given, grid->rows.count));
    EACH (row, &grid->rows)
        EACH (cell, row)
            TRY(slide_cell_take_row_format(grid->page, *cell, formats[row - grid->rows.items],
                                           !xml_next(*cell, "a:tc")));
    return 0;
}

static int reshape(SlideTable *grid, const Json *op, const TableRows *rows) {
    EACH_JSON (address, json_get(op, "unmerge"))
        TRY(unmerge(grid, address->valuestring));
    TRY(change_lines(grid, &down, json_get(op, "delete_rows"), false));
    TRY(change_lines(grid, &across, json_get(op, "delete_columns"), false));
    TRY(change_lines(grid, &down, json_get(op, "insert_rows"), true));
    TRY(change_lines(grid, &across, json_get(op, "insert_columns"), true));
    if (rows->rows) {
        TRY(slide_table_rewrite(grid->page, grid->table, rows));
        TRY(load(grid));
    }
    EACH_JSON (range, json_get(op, "merge"))
        TRY(merge(grid, range->valuestring));
    TRY(slide_table_set_borders(grid->page->ctx, grid->table, op, false));
    TRY(format_rows(grid, json_get(op, "row_formats")));
    return set_cells(grid, json_get(op, "cells"));
}

/* New rows replace a table on all its slides. About as many as its first slide has may be meant for that alone. */
static int refuse_doubtful_rows(const TableFlow *flow, const Json *op) {
    enum { LEEWAY = 2 };
    size_t given = (size_t)cJSON_GetArraySize(json_get(op, "rows")),
           shown = xml_count(xml_find(flow->frame, "a:tbl"), "a:tr");
    if (!flow->pieces.count || !given || json_get(op, "continue") || given + LEEWAY < shown || given > shown + LEEWAY)
        return 0;
    return FAIL(flow->page->ctx, QUIRE_REFUSED,
                "Change this slide's part with cells, insert_rows or delete_rows. If the rows are the whole table, add "
                "continue: true.",
                "the table continues on %zu more slide(s), whose rows these %zu would replace too", flow->pieces.count,
                given);
}

/* A column that goes from the first slide alone would still show on the others. Callers may also delete it slide by
 * slide, so neither is taken for granted. */
static int delete_later_columns(Page *page, XmlNode *frame, const Json *op) {
    TableFlow flow;
    TRY(slide_table_pieces(&flow, page, frame));
    if (flow.pieces.count && !json_get(op, "continue"))
        return FAIL(page->ctx, QUIRE_REFUSED,
                    "Add continue: true to delete them on all its slides, or continue: false for this one alone.",
                    "the table continues on %zu more slide(s), which would still show those columns",
                    flow.pieces.count);
    if (!json_boolean(op, "continue", false))
        return 0;
    EACH (piece, &flow.pieces) {
        Page later;
        TRY(slide_table_open_piece(&later, page->editor, piece->slide));
        SlideTable grid = {.page = &later, .table = xml_find(piece->frame, "a:tbl")};
        TRY(load(&grid));
        if (grid.columns != flow.old_columns)
            return FAIL(page->ctx, QUIRE_REFUSED, "Delete them slide by slide, with continue: false on the first.",
                        "the table has %zu columns here, but %zu where it continues on slide %zu", flow.old_columns,
                        grid.columns, later.index + 1);
        int64_t width = page_box_of(&later, piece->frame).width, height = slide_table_height(&later, piece->frame);
        TRY(change_lines(&grid, &across, json_get(op, "delete_columns"), false));
        lengths_scale(page->ctx, xml_child(grid.table, "a:tblGrid"), "a:gridCol", "w", width);
        TRY(slide_table_fit_changed(&later, piece->frame, height, false));
    }
    return 0;
}

int pptx_set_table(Edit *edit, const Json *op, Json *change) {
    TRY(links_pin(edit->model));
    static const char *const flags[][2] = {{"header", "firstRow"}, {"total", "lastRow"}, {"banded", "bandRow"}};
    Page page;
    XmlNode *frame;
    TRY(page_of(&page, edit, op));
    TRY(page_find_holder(&frame, &page, op, "a:tbl", "table"));
    SlideTable grid = {.page = &page, .table = xml_find(frame, "a:tbl")};
    TableRows rows = {0};
    TableFlow flow;
    misfit_watch_rows(&page, frame);
    if (json_get(op, "rows") || json_get(op, "from")) {
        TRY(slide_table_read_rows(&rows, edit, op));
        TRY(slide_table_pieces(&flow, &page, frame));
        TRY(refuse_doubtful_rows(&flow, op));
        TRY(slide_table_gather(&flow));
    } else if (json_get(op, "delete_columns")) {
        TRY(delete_later_columns(&page, frame, op));
    } else if (json_get(op, "continue") && !json_get(op, "insert_rows") && !json_get(op, "cells")) {
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Leave it out.",
                    "continue is for rows, from, insert_rows, delete_columns or cells");
    }
    TRY(load(&grid));
    size_t columns = grid.columns;
    int64_t width = page_box_of(&page, frame).width, height = slide_table_height(&page, frame);
    TRY(reshape(&grid, op, &rows));
    if (json_get(op, "column_widths"))
        TRY(slide_table_set_widths(edit->ctx, grid.table, json_get(op, "column_widths"), width));
    else if (grid.columns != columns || rows.rows)
        lengths_scale(edit->ctx, xml_child(grid.table, "a:tblGrid"), "a:gridCol", "w", width);
    for (size_t index = 0; index < COUNT(flags); index++)
        if (json_get(op, flags[index][0]))
            xml_set_integer(edit->ctx, xml_ensure(edit->ctx, grid.table, "a:tblPr"), flags[index][1],
                            json_boolean(op, flags[index][0], false));
    flow.has_given_widths = json_get(op, "column_widths");
    if (rows.rows)
        TRY(slide_table_flow(&flow, &rows, json_boolean(op, "continue", true)));
    else
        TRY(slide_table_fit_changed(&page, frame, height, json_boolean(op, "continue", true)));
    if (rows.rows && flow.pieces.count)
        json_add_count(edit->ctx, change, "slides", flow.pieces.count + 1);
    json_add_integer(edit->ctx, change, "shape", shape_id(frame));
    json_add_count(edit->ctx, change, "rows", grid.rows.count);
    json_add_count(edit->ctx, change, "columns", grid.columns);
    return 0;
}
