/* A table's rows, columns and merges. */
#include "docx/edit/grid.h"

static void set_span(DocumentEditor *editor, XmlNode *cell, size_t span) {
    if (cell_span(cell) == span)
        return;
    XmlNode *properties = format_begin(editor, properties_of(editor->ctx, cell));
    xml_remove_children(properties, "w:gridSpan");
    if (span > 1)
        property_set_value(editor->ctx, properties, "w:gridSpan", text_format(editor->ctx, "%zu", span));
    format_end(properties);
}

/* "restart", "" to go on from above, or NULL for none. */
static void set_merge(DocumentEditor *editor, XmlNode *cell, const char *value) {
    XmlNode *properties = format_begin(editor, properties_of(editor->ctx, cell));
    xml_remove_children(properties, "w:vMerge");
    if (value)
        property_set_value(editor->ctx, properties, "w:vMerge", *value ? value : NULL);
    format_end(properties);
}

static XmlNode *cell_inserted(DocumentEditor *editor, XmlNode *cell) {
    if (editor->tracking && cell) {
        property_put(properties_of(editor->ctx, cell), track_new(editor, "w:cellIns"));
        track_inserted(editor, cell, "w:ins");
    }
    return cell;
}

static int cell_delete(DocumentEditor *editor, XmlNode *cell) {
    if (!editor->tracking || text_equal(xml_get(xml_at(cell, "w:tcPr/w:cellIns"), "w:author"), editor->author))
        return inline_discard(editor, cell);
    TRY(track_deleted(editor, cell, "w:del"));
    container_mend(editor->ctx, cell);
    xml_remove_children(xml_child(cell, "w:tcPr"), "w:cellIns");
    property_put(properties_of(editor->ctx, cell), track_new(editor, "w:cellDel"));
    return 0;
}

/* A row inside a vertical merge joins it. */
static int row_like(XmlNode **out, const TableGrid *grid, const XmlNode *model, const XmlNode *below) {
    Context *ctx = grid->editor->ctx;
    size_t start;
    NEED(*out = xml_new(ctx, "w:tr"));
    xml_append(*out, properties_copy(ctx, xml_child(model, "w:tblPrEx")));
    xml_remove_children(xml_append(*out, properties_copy(ctx, xml_child(model, "w:trPr"))),
                        xml_at(below, "w:trPr/w:tblHeader") ? "" : "w:tblHeader");
    for (size_t column = 0; column < grid->columns; column++) {
        const XmlNode *old = grid_cell(&start, model, column);
        if (!old || start != column)
            continue;
        XmlNode *cell = xml_append(*out, cell_like(ctx, old));
        if (cell_is_merged_up(grid_cell(&start, below, column)))
            property_set_value(ctx, properties_of(ctx, cell), "w:vMerge", NULL);
    }
    return 0;
}

/* Whether a value is the view's "^" or "<" for a merged cell, as drawing/rows.h has it. */
static bool is_merge_mark(const TableGrid *grid, const Json *value, const char *mark) {
    Context *ctx = grid->editor->ctx;
    Rows old;
    return text_equal(cell_value_text(ctx, value), mark) && !rows_of(&old, ctx, table_describe_rows(grid), 0) &&
           rows_show_mark(ctx, &old, mark);
}

static int join_above(const TableGrid *grid, XmlNode *cell, const XmlNode *above, size_t column) {
    Context *ctx = grid->editor->ctx;
    size_t start;
    XmlNode *upper = grid_cell(&start, above, column);
    if (!upper || start != column || cell_span(upper) != cell_span(cell))
        return FAIL(ctx, QUIRE_REFUSED, "Give \"\" for that cell, and then use merge_cells.",
                    "\"^\" merges a cell with the one above, but column %zu has none of its width there", column + 1);
    if (!xml_at(upper, "w:tcPr/w:vMerge"))
        set_merge(grid->editor, upper, "restart");
    property_set_value(ctx, properties_of(ctx, cell), "w:vMerge", NULL);
    return 0;
}

/* The row is tracked as a whole afterwards. In a list, each line is an item. */
static int write_new_cell(DocumentEditor *editor, XmlNode *cell, const char *text) {
    XmlNode *paragraph = xml_child(cell, "w:p");
    bool was_tracking = editor->tracking;
    int status = 0;
    editor->tracking = false;
    if (*text && paragraph_property(editor->document, paragraph, "w:pPr/w:numPr"))
        status = container_set_text(editor, cell, text);
    else
        runs_add_text(editor, paragraph, paragraph_look(paragraph), text);
    editor->tracking = was_tracking;
    EACH_NAMED (line, cell, "w:p")
        paragraph_set_direction(editor, line);
    return status;
}

static int write_new_row(const TableGrid *grid, XmlNode *row, const XmlNode *above, const Json *values) {
    Context *ctx = grid->editor->ctx;
    const Json *value = json_first(values);
    for (size_t column = 0, start; column < grid->columns; column++) {
        XmlNode *cell = grid_cell(&start, row, column);
        bool is_joined = is_merge_mark(grid, value, "<");
        if (cell && start != column && is_joined)
            value = value->next;
        if (!cell || start != column)
            continue;
        if (is_joined)
            return FAIL(ctx, QUIRE_REFUSED, "Give \"\" for that cell, and then use merge_cells.",
                        "\"<\" stands for a merged cell, but the new row has a cell of its own in column %zu",
                        column + 1);
        if (is_merge_mark(grid, value, "^")) {
            TRY(join_above(grid, cell, above, column));
            value = value->next;
            continue;
        }
        if (cell_is_merged_up(cell) && *cell_value_text(ctx, value))
            return FAIL(ctx, QUIRE_REFUSED, "Give \"\" for that cell, or split the merge with merge_cells first.",
                        "\"%s\" would not show, since its new cell lies inside a merge",
                        text_brief(ctx, cell_value_text(ctx, value), 60));
        TRY(write_new_cell(grid->editor, cell, cell_value_text(ctx, value)));
        value = value ? value->next : NULL;
    }
    return value ? FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give no more values than cells, or use insert_columns first.",
                        "a new row has %zu values for %zu cells", json_count(values), xml_count(row, "w:tc"))
                 : 0;
}

int docx_insert_rows(Edit *edit, const Json *op, Json *change) {
    TableGrid grid;
    TRY(table_grid_open(&grid, edit->model, op));
    size_t total = grid.rows.count, at = (size_t)json_integer(op, "at", (int64_t)total + 1) - 1;
    if (at > total)
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Leave out at to add rows at the end.",
                    "the table has only %zu rows", total);
    /* The row above is the model, unless that is the heading. */
    XmlNode *below = at < total ? grid.rows.items[at] : NULL, *model = grid.rows.items[at - (at > 1 || !below)],
            *last = model;
    if (below && xml_at(model, "w:trPr/w:tblHeader"))
        model = below;
    const Json *values = json_first(json_get(op, "rows"));
    size_t count = MAX(json_count(json_get(op, "rows")), (size_t)json_integer(op, "count", 1));
    for (size_t index = 0; index < count; index++, values = values ? values->next : NULL) {
        XmlNode *row;
        TRY(row_like(&row, &grid, model, below));
        last = below ? xml_insert_before(below, row) : xml_insert_after(last, row);
        TRY(write_new_row(&grid, row, at + index ? grid.rows.items[at + index - 1] : NULL, values));
        track_inserted(edit->model, row, "w:ins");
        TRY(LIST_INSERT(edit->ctx, &grid.rows, at + index, row));
    }
    TRY(table_grid_hand_on(&grid, op));
    json_add_count(edit->ctx, change, "rows", total + count);
    return editor_mention(edit->model, change, grid.table);
}

static bool has_content(const XmlNode *cell) {
    EACH_BELOW (node, cell, NULL)
        if (xml_is_any(node, "w:r m:r") && !word_is_deleted(node))
            return true;
    return false;
}

static int delete_blocks_of(DocumentEditor *editor, XmlNode *cell) {
    NodeList blocks = {0};
    EACH_CHILD (block, cell)
        if (xml_is_any(block, BLOCK_ELEMENTS))
            TRY(LIST_ADD(editor->ctx, &blocks, block));
    return blocks.count ? blocks_delete(editor, &blocks, false) : 0;
}

/* A tracked change cannot carry text from one cell to another, so a copy is inserted, and the text deleted. The cell's
 * own last paragraph mark stays its last. */
static int gather_tracked(DocumentEditor *editor, XmlNode *target, XmlNode *cell) {
    Context *ctx = editor->ctx;
    XmlNode *holder = xml_new(ctx, "holder"),
            *last = xml_is(target->last, "w:p") ? target->last : xml_previous(target->last, "w:p");
    bool has_text = has_content(target);
    NEED(holder && last);
    EACH_CHILD (block, cell)
        if (!xml_is(block, "w:tcPr"))
            xml_append(holder, xml_copy(ctx, block));
    TRY(copy_make_distinct(editor, holder));
    TRY(settle_below(&(Settling){.editor = editor, .accepts = true}, holder));
    if (has_text)
        paragraph_vacate(editor, last);
    XmlNode *closing = xml_is(holder->last, "w:p") ? holder->last : NULL;
    xml_remove(closing);
    if (closing)
        format_become(editor, properties_of(ctx, last), xml_child(closing, "w:pPr"));
    xml_remove_children(closing, "w:pPr");
    xml_rename(closing, "holder");
    track_inserted(editor, xml_insert_before(last, holder), "w:ins");
    xml_unwrap(holder);
    if (closing)
        inlines_append(editor, last, closing);
    return delete_blocks_of(editor, cell);
}

/* As in Word, the first cell gathers the text of the others. */
static int gather(DocumentEditor *editor, XmlNode *target, XmlNode *cell) {
    if (cell == target || (editor->tracking ? !has_content(cell) : !xml_find(cell, "w:r") && !xml_find(cell, "m:r")))
        return 0;
    if (editor->tracking)
        return gather_tracked(editor, target, cell);
    if (!xml_find(target, "w:r") && !xml_find(target, "m:r") && !xml_find(target, "w:bookmarkStart"))
        xml_remove_children(target, "w:p");
    EACH_CHILD (block, cell)
        if (!xml_is(block, "w:tcPr"))
            xml_append(target, block);
    container_mend(editor->ctx, cell);
    return 0;
}

/* A cell that goes on from the one above may hold what nobody sees. That must not show when the merge changes. */
static int clear_covered(DocumentEditor *editor, XmlNode *cell) {
    return has_content(cell) && word_is_covered(cell) ? delete_blocks_of(editor, cell) : 0;
}

/* A merge that loses its top cell starts at `heir`, and keeps its text. */
static int hand_down(DocumentEditor *editor, XmlNode *heir, XmlNode *top) {
    Context *ctx = editor->ctx;
    if (top)
        TRY(clear_covered(editor, heir));
    property_set_value(ctx, format_begin(editor, properties_of(ctx, heir)), "w:vMerge", "restart");
    return top && !slice_trim(slice_of(line_text(ctx, heir))).size ? gather(editor, heir, top) : 0;
}

static bool box_floats(const XmlNode *box) {
    for (const XmlNode *node = box; node && !xml_is(node, "w:r"); node = node->parent)
        if (xml_is(node, "wp:anchor") || strstr(text_or(xml_get(node, "style"), ""), "position:absolute"))
            return true;
    return false;
}

/* A box that floats may stand anywhere on the page, so it is no part of the cell that it is anchored in. */
static int refuse_losing_boxes(const TableGrid *grid, const Area *area) {
    Context *ctx = grid->editor->ctx;
    for (size_t row = area->top; row <= area->bottom; row++) {
        for (size_t column = area->left, start; column <= area->right; column++) {
            const XmlNode *cell = grid_cell(&start, grid->rows.items[row], column);
            /* A merged cell stays if some of it does. */
            if (!cell || start != column || start + cell_span(cell) > area->right + 1)
                continue;
            EACH_BELOW (box, cell, "w:txbxContent") {
                if (box_floats(box) && !word_is_deleted(box) && !xml_ancestor(box, "mc:Fallback") &&
                    slice_trim(slice_of(line_text(ctx, box))).size)
                    return FAIL(ctx, QUIRE_REFUSED,
                                "First move the box's paragraphs out of the table, or delete them, in the same call.",
                                "the text box \"%s\" is anchored in row %zu, column %zu, and would go with that cell",
                                text_brief(ctx, line_text(ctx, box), 60), row + 1, column + 1);
            }
        }
    }
    return 0;
}

static int delete_table(const TableGrid *grid) {
    XmlNode *parent = grid->table->parent;
    TRY(content_delete(grid->editor, grid->table));
    container_mend(grid->editor->ctx, parent);
    return 0;
}

int docx_delete_rows(Edit *edit, const Json *op, Json *change) {
    TableGrid grid;
    TRY(table_grid_open(&grid, edit->model, op));
    size_t at = (size_t)json_integer(op, "at", 1) - 1, end = at + (size_t)json_integer(op, "count", 1), start;
    if (end > grid.rows.count)
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Rows count from 1, the header included.",
                    "the table has only %zu rows", grid.rows.count);
    json_add_count(edit->ctx, change, "rows", grid.rows.count - (end - at));
    Area area = {.top = at, .bottom = end - 1, .right = MAX(grid.columns, 1) - 1};
    if (end - at == grid.rows.count) {
        TRY(refuse_losing_boxes(&grid, &area));
        return delete_table(&grid);
    }
    for (size_t column = 0; end < grid.rows.count && column < grid.columns; column++) {
        XmlNode *cell = grid_cell(&start, grid.rows.items[end], column);
        for (size_t row = end; row-- > at && cell_is_merged_up(cell);) {
            XmlNode *above = grid_cell(&start, grid.rows.items[row], column);
            TRY(cell_is_merged_up(above) ? 0 : hand_down(edit->model, cell, above));
        }
    }
    TRY(refuse_losing_boxes(&grid, &area));
    TRY(require_whole_fields(edit->model, &(NodeList){grid.rows.items + at, end - at, end - at}));
    for (size_t row = at; row < end; row++)
        TRY(content_delete(edit->model, grid.rows.items[row]));
    return editor_mention(edit->model, change, grid.table);
}

/* Old versions of Word merge across with w:hMerge, where the first cell has the text and the others stay. Here they
 * become one cell that spans, which shows the same. */
static void join_legacy_merges(const TableGrid *grid) {
    DocumentEditor untracked = *grid->editor;
    untracked.tracking = false;
    EACH (row, &grid->rows) {
        XmlNode *first = NULL;
        EACH_NAMED (cell, *row, "w:tc") {
            const XmlNode *merge = xml_at(cell, "w:tcPr/w:hMerge");
            bool goes_on = merge && first && !text_equal(xml_get(merge, "w:val"), "restart") && !has_content(cell);
            xml_remove_children(xml_child(cell, "w:tcPr"), "w:hMerge");
            if (goes_on) {
                set_span(&untracked, first, cell_span(first) + cell_span(cell));
                xml_remove(cell);
            } else {
                first = merge ? cell : NULL;
            }
        }
    }
}

/* `at` may be one past the last column if `room` is 1. */
static int open_columns(TableGrid *grid, NodeList *columns, size_t *at, int64_t *total, DocumentEditor *editor,
                        const Json *op, size_t room) {
    Area area = {0};
    TRY(table_grid_open(grid, editor, op));
    TRY(grid_columns(columns, grid));
    join_legacy_merges(grid);
    *total = 0;
    EACH (column, columns)
        *total += word_twips(*column, "w:w", 0);
    TableGrid wider = *grid;
    wider.columns += room;
    if (cJSON_IsString(json_get(op, "at")))
        TRY(grid_area(&area, &wider, json_string(op, "at", "")));
    *at =
        cJSON_IsString(json_get(op, "at")) ? area.left : (size_t)json_integer(op, "at", (int64_t)grid->columns + 1) - 1;
    size_t count = (size_t)json_integer(op, "count", 1);
    if (room ? *at > grid->columns || grid->columns + count > MOST_COLUMNS
             : *at >= grid->columns || *at + count > grid->columns)
        return FAIL(editor->ctx, QUIRE_INVALID_ARGUMENT, "Columns count from A or 1, and Word allows 63.",
                    "the table has %zu columns", grid->columns);
    return 0;
}

static XmlNode *insert_cell(DocumentEditor *editor, XmlNode *row, size_t at) {
    size_t start, ignored;
    XmlNode *next = grid_cell(&start, row, at), *previous = at ? grid_cell(&ignored, row, at - 1) : NULL;
    if (next && start < at) {
        set_span(editor, next, cell_span(next) + 1);
        return NULL;
    }
    const XmlNode *model = previous && (at > 1 || !next) ? previous : next;
    XmlNode *cell = model ? cell_like(editor->ctx, model) : NULL;
    xml_remove_children(xml_child(cell, "w:tcPr"), "w:gridSpan");
    return cell_inserted(editor, next ? xml_insert_before(next, cell) : xml_insert_after(previous, cell));
}

static void set_skipped(DocumentEditor *editor, XmlNode *row, const char *side, size_t count) {
    XmlNode *properties = format_begin(editor, properties_of(editor->ctx, row));
    property_set_value(editor->ctx, properties, side, text_format(editor->ctx, "%zu", count));
    xml_remove_children(properties, text_equal(side, "w:gridBefore") ? "w:wBefore" : "w:wAfter");
    format_end(properties);
}

/* Where a row has no cells, at its start or its end, it leaves out one column more, or one less. */
static bool shift_start(DocumentEditor *editor, XmlNode *row, size_t at, bool widens) {
    size_t before = row_skipped_columns(row, "w:gridBefore"), after = row_skipped_columns(row, "w:gridAfter"), end;
    grid_cell(&end, row, SIZE_MAX);
    if (at < before)
        set_skipped(editor, row, "w:gridBefore", widens ? before + 1 : before - 1);
    else if (after && at >= end + widens)
        set_skipped(editor, row, "w:gridAfter", widens ? after + 1 : after - 1);
    return at < before;
}

static int delete_cell_at(DocumentEditor *editor, XmlNode *row, size_t at) {
    size_t start;
    XmlNode *cell = shift_start(editor, row, at, false) ? NULL : grid_cell(&start, row, at);
    if (!cell)
        return 0;
    if (cell_span(cell) > 1) {
        set_span(editor, cell, cell_span(cell) - 1);
        return 0;
    }
    bool is_alone = start == row_skipped_columns(row, "w:gridBefore") && !grid_cell(&start, row, at + 1);
    return is_alone ? content_delete(editor, row) : cell_delete(editor, cell);
}

/* A row whose deletion is pending is still drawn, and may come back, so its columns change with the others'. */
static int list_deleted_rows(NodeList *out, const TableGrid *grid) {
    EACH_BELOW (row, grid->table, "w:tr")
        if (xml_at(row, "w:trPr/w:del") && xml_ancestor(row, "w:tbl") == grid->table)
            TRY(LIST_ADD(grid->editor->ctx, out, row));
    return 0;
}

/* `value` is the first of those for its cells, or NULL. */
static int insert_column(TableGrid *grid, const NodeList *columns, size_t at, size_t offset, const Json *value) {
    DocumentEditor *editor = grid->editor;
    Context *ctx = editor->ctx;
    XmlNode *model = at < columns->count ? columns->items[at] : columns->items[columns->count - 1];
    (at < columns->count ? xml_insert_before : xml_insert_after)(model, xml_copy(ctx, model));
    EACH (row, &grid->rows) {
        XmlNode *cell = shift_start(editor, *row, at + offset, true) ? NULL : insert_cell(editor, *row, at + offset);
        if (!cell && *cell_value_text(ctx, value))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                        "Give null for that row, or split its merge with merge_cells first.",
                        "row %zu gets no new cell for \"%s\", since a merge spans the place or the row is short",
                        (size_t)(row - grid->rows.items) + 1, text_brief(ctx, cell_value_text(ctx, value), 60));
        if (cell && value)
            TRY(container_set_text(editor, cell, cell_value_text(ctx, value)));
        value = value ? value->next : NULL;
    }
    NodeList deleted = {0};
    TRY(list_deleted_rows(&deleted, grid));
    EACH (row, &deleted)
        if (!shift_start(editor, *row, at + offset, true))
            insert_cell(editor, *row, at + offset);
    grid->columns++;
    return 0;
}

static int delete_column(TableGrid *grid, XmlNode *column, size_t at) {
    DocumentEditor *editor = grid->editor;
    NodeList deleted = {0};
    TRY(list_deleted_rows(&deleted, grid));
    xml_remove(column);
    EACH (row, &grid->rows)
        if (!xml_at(*row, "w:trPr/w:del"))
            TRY(delete_cell_at(editor, *row, at));
    EACH (row, &deleted)
        TRY(delete_cell_at(editor, *row, at));
    grid->columns--;
    return 0;
}

int grid_change_columns(TableGrid *grid, const size_t *sources, size_t count) {
    NodeList columns;
    int64_t total = 0;
    TRY(grid_columns(&columns, grid));
    join_legacy_merges(grid);
    EACH (column, &columns)
        total += word_twips(*column, "w:w", 0);
    grid_begin_change(grid->editor, grid->table, NULL);
    /* `old` is the number that the column at `at` had. */
    for (size_t at = 0, old = 0; at < count || grid->columns > count;) {
        TRY(grid_columns(&columns, grid));
        if (at < count && sources[at] == SIZE_MAX) {
            TRY(insert_column(grid, &columns, at++, 0, NULL));
            continue;
        }
        if (at < count && sources[at] == old)
            at++;
        else
            TRY(delete_column(grid, columns.items[at], at));
        old++;
    }
    TRY(table_grid_of(grid, grid->editor, grid->table));
    return grid_share_width(grid, total);
}

int docx_insert_columns(Edit *edit, const Json *op, Json *change) {
    TableGrid grid;
    NodeList columns;
    size_t at, count = (size_t)json_integer(op, "count", 1);
    int64_t total;
    TRY(open_columns(&grid, &columns, &at, &total, edit->model, op, 1));
    if (json_count(json_get(op, "cells")) > grid.rows.count)
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give no more values than rows.", "the table has only %zu rows",
                    grid.rows.count);
    grid_begin_change(edit->model, grid.table, NULL);
    for (size_t index = 0; index < count; index++)
        TRY(insert_column(&grid, &columns, at, index, index ? NULL : json_first(json_get(op, "cells"))));
    TRY(grid_fit_column(&grid, at));
    TRY(grid_share_width(&grid, total));
    return editor_mention(edit->model, change, grid.table);
}

int docx_delete_columns(Edit *edit, const Json *op, Json *change) {
    TableGrid grid;
    NodeList columns;
    size_t at, count = (size_t)json_integer(op, "count", 1);
    int64_t total;
    TRY(open_columns(&grid, &columns, &at, &total, edit->model, op, 0));
    TRY(refuse_losing_boxes(&grid, &(Area){.bottom = grid.rows.count - 1, .left = at, .right = at + count - 1}));
    if (count == grid.columns)
        return delete_table(&grid);
    grid_begin_change(edit->model, grid.table, NULL);
    for (size_t index = 0; index < count; index++)
        TRY(delete_column(&grid, columns.items[at + index], at));
    TRY(grid_share_width(&grid, total));
    return editor_mention(edit->model, change, grid.table);
}

static bool cuts_a_merge(const TableGrid *grid, const Area *area) {
    size_t start;
    for (size_t row = area->top; row <= area->bottom; row++) {
        if (!grid_cell(&start, grid->rows.items[row], area->left) || start != area->left)
            return true;
        const XmlNode *last = grid_cell(&start, grid->rows.items[row], area->right);
        if (!last || start + cell_span(last) != area->right + 1)
            return true;
    }
    for (size_t column = area->left; column <= area->right; column++)
        if (cell_is_merged_up(grid_cell(&start, grid->rows.items[area->top], column)) ||
            (area->bottom + 1 < grid->rows.count &&
             cell_is_merged_up(grid_cell(&start, grid->rows.items[area->bottom + 1], column))))
            return true;
    return false;
}

static void split_cells(DocumentEditor *editor, XmlNode *row, const Area *area) {
    for (size_t column = area->left, start; column <= area->right; column++) {
        XmlNode *cell = grid_cell(&start, row, column);
        size_t span = cell_span(cell);
        set_span(editor, cell, 1);
        set_merge(editor, cell, NULL);
        while (--span)
            cell_inserted(editor, xml_insert_after(cell, cell_like(editor->ctx, cell)));
    }
}

int docx_merge_cells(Edit *edit, const Json *op, Json *change) {
    Context *ctx = edit->ctx;
    TableGrid grid;
    Area area;
    size_t start;
    TRY(table_grid_open(&grid, edit->model, op));
    join_legacy_merges(&grid);
    TRY(grid_area(&area, &grid, json_string(op, "range", "")));
    if (cuts_a_merge(&grid, &area))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Widen it to take in the whole of each merged cell.",
                    "the range cuts through a merged cell");
    for (size_t row = area.top; row <= area.bottom; row++)
        for (size_t column = area.left; column <= area.right; column++)
            TRY(clear_covered(edit->model, grid_cell(&start, grid.rows.items[row], column)));
    NodeList columns;
    TRY(grid_columns(&columns, &grid));
    grid_begin_change(edit->model, grid.table, NULL);
    XmlNode *target = grid_cell(&start, grid.rows.items[area.top], area.left);
    for (size_t index = area.top; index <= area.bottom; index++) {
        XmlNode *row = grid.rows.items[index], *first = grid_cell(&start, row, area.left);
        if (json_boolean(op, "split", false)) {
            split_cells(edit->model, row, &area);
            continue;
        }
        TRY(gather(edit->model, target, first));
        for (XmlNode *next; area.left + cell_span(first) <= area.right &&
                            (next = grid_cell(&start, row, area.left + cell_span(first)));) {
            size_t span = cell_span(first) + cell_span(next);
            TRY(gather(edit->model, target, next));
            TRY(cell_delete(edit->model, next));
            set_span(edit->model, first, span);
        }
        if (area.top < area.bottom)
            set_merge(edit->model, first, index == area.top ? "restart" : "");
    }
    TRY(grid_apply_widths(&grid));
    return editor_mention(edit->model, change, grid.table);
}
