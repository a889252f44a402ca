/* The operations that insert, delete, move, copy and clear rows, columns and ranges. */
#include "base/number.h"
#include "xlsx/look/look.h"
#include "xlsx/objects/objects.h"
#include "xlsx/structure/clip.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/shift.h"

static int take_lines(Range *out, Step *step, const char *key, int64_t count, bool columns) {
    uint32_t column = 0;
    int64_t first = json_integer(step->op, key, 0), end = columns ? LAST_COLUMN : LAST_ROW;
    if (columns && !column_parse(&column, slice_of(json_string(step->op, key, ""))))
        return INVALID(step, "Give a column's letter, from A to XFD.", "%s is not a column", key);
    first = columns ? column : first;
    if (first < 1 || first + count - 1 > end)
        return INVALID(step, "Give at, and a count that stays on the sheet.",
                       "%s and count must lie from 1 to %" PRId64, key, end);
    *out = lines_range((uint32_t)first, (uint32_t)(first + count - 1), columns);
    return 0;
}

/* A row just under a header looks like the rows of data, not like the header. */
static bool follows_header(const Shift *shift) {
    uint32_t above = shift->block.first.row - 1;
    EACH (table, &shift->sheet->tables)
        if (table_has_header(*table) && (*table)->range.first.row == above)
            return true;
    return xml_integer(xml_at(shift->sheet->grid->frame, "x:sheetViews/x:sheetView/x:pane"), "ySplit", 0) == above;
}

static int insert_block(Step *step, Range block, bool sideways) {
    Shift shift = {SHIFT_INSERT, step->sheet, block, .sideways = sideways};
    TRY(shift_apply(&shift));
    const char *like = json_string(step->op, "format_from",
                                   !sideways && block.first.row > 1 && follows_header(&shift) ? "after" : "before");
    uint32_t model = text_equal(like, "after") ? line_of(block.last, sideways) + 1 : line_of(block.first, sideways) - 1;
    step_report(step, block);
    return model && !text_equal(like, "none") ? shift_copy_formats(&shift, model) : 0;
}

static int delete_block(Step *step, Range block, bool sideways) {
    Shift shift = {SHIFT_DELETE, step->sheet, block, .sideways = sideways};
    TRY(shift_add_span(&shift, line_of(block.first, sideways), line_of(block.last, sideways)));
    step_report(step, block);
    return shift_apply(&shift);
}

static int at_lines(Step *step, bool columns, int (*run)(Step *, Range, bool)) {
    Range block;
    TRY(take_lines(&block, step, "at", json_integer(step->op, "count", 1), columns));
    return run(step, block, columns);
}

int xlsx_insert_rows(Step *step) {
    return at_lines(step, false, insert_block);
}

int xlsx_insert_columns(Step *step) {
    return at_lines(step, true, insert_block);
}

int xlsx_delete_columns(Step *step) {
    return at_lines(step, true, delete_block);
}

static int compare_rows(const void *a, const void *b) {
    return (int)((const Range *)a)->first.row - (int)((const Range *)b)->first.row;
}

int xlsx_delete_rows(Step *step) {
    const Json *list = json_get(step->op, "rows");
    if (!list == !json_get(step->op, "at"))
        return INVALID(step, "Give at with count, or a list as rows.", "exactly one of at and rows is needed");
    if (!list)
        return at_lines(step, false, delete_block);
    RangeList rows = {0};
    EACH_JSON (item, list) {
        Range range;
        const char *text = cJSON_IsString(item) ? item->valuestring : number_text(step->ctx, item->valuedouble);
        if (!range_parse(&range, slice_of(strchr(text, ':') ? text : text_format(step->ctx, "%s:%s", text, text))) ||
            range_width(range) < LAST_COLUMN)
            return INVALID(step, "Give numbers, or spans such as \"7:9\".", "\"%s\" is not a row",
                           text_brief(step->ctx, text, 40));
        TRY(LIST_ADD(step->ctx, &rows, range));
    }
    LIST_SORT(&rows, compare_rows);
    Shift shift = {SHIFT_DELETE, step->sheet, .block = WHOLE_SHEET};
    size_t count = 0;
    EACH (range, &rows)
        TRY(shift_add_span(&shift, range->first.row, range->last.row));
    EACH (span, &shift.spans)
        count += span->last - span->first + 1;
    json_add_count(step->ctx, step->change, "deleted", count);
    return shift_apply(&shift);
}

int xlsx_insert_cells(Step *step) {
    Range block;
    TRY(step_range(&block, step, "range"));
    return insert_block(step, block, text_equal(json_string(step->op, "shift", ""), "right"));
}

int xlsx_delete_cells(Step *step) {
    Range block;
    TRY(step_range(&block, step, "range"));
    return delete_block(step, block, text_equal(json_string(step->op, "shift", ""), "left"));
}

/* Heights or widths, for whole rows or columns. */
static int copy_sizes(Sheet *sheet, Range from, Range to, bool columns) {
    for (uint32_t line = line_of(to.first, columns); line <= line_of(to.last, columns); line++) {
        uint32_t model = line_of(from.first, columns) +
                         (line - line_of(to.first, columns)) % (columns ? range_width(from) : range_height(from));
        Row *source = NULL, *row;
        TRY(columns ? columns_copy(sheet, model, line, line) : grid_find_row(&source, sheet->grid, model));
        if (!source)
            continue;
        TRY(grid_edit_row(&row, sheet->grid, line));
        row->attributes = slice_keep(row->memory, source->attributes);
    }
    return 0;
}

/* A table's column that moves to the table's front or end stays in the table. */
static int widen_tables(Sheet *sheet, Range block, Range room) {
    EACH (each, &sheet->tables) {
        Table *table = *each;
        Range range = table->range;
        bool in_front = room.last.column + 1 == range.first.column;
        if (block.first.column < range.first.column || block.last.column > range.last.column ||
            range_covers(block, range) || (!in_front && room.first.column != range.last.column + 1))
            continue;
        TRY(table_insert_columns(table, room.first.column, range_width(room)));
        EACH_NAMED (filter, in_front ? xml_child(table->root, "x:autoFilter") : NULL, "x:filterColumn")
            xml_set_integer(sheet->book->ctx, filter, "colId",
                            MIN(xml_integer(filter, "colId", 0), LAST_COLUMN) + range_width(room));
        table_set_range(table, range_union(range, range_of((Address){range.first.row, in_front ? room.first.column
                                                                                               : room.last.column})));
    }
    return 0;
}

/* As cutting and inserting in Excel: room is made, the lines move there, and the gap closes. */
static int move_lines(Step *step, bool columns) {
    Range block, room;
    int64_t count = json_integer(step->op, "count", 1);
    TRY(take_lines(&block, step, "at", count, columns));
    TRY(take_lines(&room, step, "before", count, columns));
    uint32_t first = line_of(block.first, columns), before = line_of(room.first, columns);
    if (before >= first && before <= first + count)
        return INVALID(step, "Give a place outside them, and not right after them.", "they would not move");
    if (before < first && line_of(block.last, columns) + count > (columns ? LAST_COLUMN : LAST_ROW))
        return INVALID(step, "Move fewer at a time, or only those that are in use.",
                       "making room for them would push them off the end of the sheet");
    Shift making_room = {SHIFT_INSERT, step->sheet, room, .sideways = columns, .mover = block};
    TRY(shift_apply(&making_room));
    shift_place(&making_room, &block);
    TRY(columns ? widen_tables(step->sheet, block, room) : 0);
    TRY(copy_sizes(step->sheet, block, room, columns));
    TRY(shift_apply(
        &(Shift){SHIFT_MOVE, step->sheet, block, .to_sheet = step->sheet, .to = room.first, .mover = block}));
    TRY(delete_block(step, block, columns));
    step_report(step, before < first ? room : range_moved(room, columns ? 0 : -count, columns ? -count : 0));
    return 0;
}

int xlsx_move_rows(Step *step) {
    return move_lines(step, false);
}

int xlsx_move_columns(Step *step) {
    return move_lines(step, true);
}

/* `to` is the first cell, or with `tiles` a range that the source fills a whole number of times. */
static int take_target(Sheet **sheet, Range *target, Step *step, Range range, bool tiles) {
    TRY(workbook_cells(sheet, target, step->book, step->sheet, json_string(step->op, "to", "")));
    uint32_t height = range_height(*target), width = range_width(*target);
    if (!tiles || height == 1)
        target->last.row = target->first.row + range_height(range) - 1;
    if (!tiles || width == 1)
        target->last.column = target->first.column + range_width(range) - 1;
    if (!range_covers(WHOLE_SHEET, *target) || range_height(*target) % range_height(range) ||
        range_width(*target) % range_width(range) || (height == LAST_ROW && range_height(range) < LAST_ROW) ||
        (width == LAST_COLUMN && range_width(range) < LAST_COLUMN))
        return INVALID(step, "Give its first cell, or a range with both corners that is a multiple of the source.",
                       "%s does not fit at %s", range_text(step->ctx, range), json_string(step->op, "to", ""));
    json_add_string(step->ctx, step->change, "range", place_text(step->ctx, (*sheet)->name, *target));
    return 0;
}

int xlsx_move_range(Step *step) {
    Shift shift = {SHIFT_MOVE, .sheet = step->sheet};
    Range target;
    TRY(step_range(&shift.block, step, "range"));
    TRY(take_target(&shift.to_sheet, &target, step, shift.block, false));
    shift.to = target.first;
    return shift_apply(&shift);
}

int xlsx_copy_range(Step *step) {
    Range range, target;
    Sheet *sheet;
    Paste paste = (Paste)(PASTE_ALL + text_index(json_string(step->op, "paste", "all"), "all formulas values formats"));
    TRY(step_range(&range, step, "range"));
    TRY(take_target(&sheet, &target, step, range, true));
    TRY(sheet_copy_range(step->sheet, range, sheet, target, paste));
    bool columns = range_height(range) == LAST_ROW;
    if (sheet == step->sheet && (paste == PASTE_ALL || paste == PASTE_FORMATS) &&
        (columns || range_width(range) == LAST_COLUMN))
        TRY(copy_sizes(sheet, range, target, columns));
    return paste == PASTE_ALL ? comments_copy(step->sheet, range, sheet, target.first) : 0;
}

static int clear_one(Step *step, Range range, const char *what) {
    Sheet *sheet = step->sheet;
    static const char *const places[][2] = {{"formats", "x:mergeCell"},
                                            {"conditional_formats", CONDITIONAL_FORMATS},
                                            {"validation", VALIDATIONS},
                                            {"links", "x:hyperlink"},
                                            {"sparklines", "x14:sparkline"}};
    bool all = text_equal(what, "all");
    for (size_t index = 0; index < COUNT(places); index++)
        if (all || text_equal(what, places[index][0]))
            TRY(sheet_clear_places(sheet, places[index][1], range));
    if (all || text_equal(what, "contents"))
        TRY(sheet_clear(sheet, range, all));
    if (all || text_equal(what, "formats"))
        TRY(sheet_reset_styles(sheet, range));
    return all || text_equal(what, "comments") ? comments_clear(sheet, range) : 0;
}

int xlsx_clear_range(Step *step) {
    RangeList ranges;
    TextList kinds = json_strings(step->ctx, json_get(step->op, "what"));
    TRY(step_ranges(&ranges, step, "range"));
    if (!kinds.count)
        TRY(LIST_ADD(step->ctx, &kinds, "contents"));
    EACH (range, &ranges) {
        EACH (what, &kinds)
            TRY(clear_one(step, *range, *what));
        step_report(step, *range);
    }
    return 0;
}
