/* The operations that insert, delete, move, copy and clear rows, columns and ranges. */
#include "base/effect.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/objects/objects.h"
#include "xlsx/structure/clip.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/running.h"
#include "xlsx/structure/runs.h"

/* An operation that inserts or deletes. */
typedef struct Shifter {
    int (*run)(Step *);
    const char *name;
    ShiftKind kind;
    bool is_of_columns;
    const char *sideways; /* For one that takes a range of cells: the `shift` that means sideways. */
} Shifter;

static const Shifter *shifter_of(int (*run)(Step *)) {
    static const Shifter shifters[] = {{xlsx_insert_rows, "insert_rows", SHIFT_INSERT, .is_of_columns = false},
                                       {xlsx_insert_columns, "insert_columns", SHIFT_INSERT, .is_of_columns = true},
                                       {xlsx_insert_cells, "insert_cells", SHIFT_INSERT, .sideways = "right"},
                                       {xlsx_delete_rows, "delete_rows", SHIFT_DELETE, .is_of_columns = false},
                                       {sheet_cut_rows, "delete_rows", SHIFT_DELETE, .is_of_columns = false},
                                       {xlsx_delete_columns, "delete_columns", SHIFT_DELETE, .is_of_columns = true},
                                       {xlsx_delete_cells, "delete_cells", SHIFT_DELETE, .sideways = "left"}};
    for (size_t index = 0; index < COUNT(shifters); index++)
        if (shifters[index].run == run)
            return &shifters[index];
    return NULL;
}

static int plan_shift(Shift *shift, Step *step, const Shifter *shifter) {
    *shift = (Shift){shifter->kind, step->sheet, WHOLE_SHEET, .sideways = shifter->is_of_columns};
    if (shifter->sideways) {
        TRY(step_range(&shift->block, step, "range"));
        shift->sideways = text_equal(json_string(step->op, "shift", ""), shifter->sideways);
        shift->keeps_labels = shift->kind == SHIFT_DELETE && !shift->sideways;
        step_report(step, shift->block);
        return shift_add_span(shift, line_of(shift->block.first, shift->sideways),
                              line_of(shift->block.last, shift->sideways));
    }
    SCRATCH(scratch, step->ctx);
    LineSpans spans;
    bool is_list = json_get(step->op, "rows");
    size_t count = 0;
    shift->keeps_labels = shifter->run == xlsx_delete_rows;
    if (shifter->run == xlsx_delete_rows && is_list == (json_get(step->op, "at") != NULL))
        return INVALID(step, "Give at with count, or a list as rows.", "exactly one of at and rows is needed");
    TRY(lines_named(&spans, &scratch, step->op, shift->sideways));
    effect_allow(step->op, "hidden");
    EACH (span, &spans) {
        /* A run that was done at once has no such span on a sheet with a filter. */
        if (shifter->run == xlsx_delete_rows && !(step->book->run.left && step->book->run.is_done))
            TRY(step_refuse_filtered(step, lines_range(span->first, span->last, false)));
        TRY(shift_add_span(shift, span->first, span->last));
        count += span->last - span->first + 1;
    }
    if (is_list)
        json_add_count(step->ctx, step->change, "deleted", count);
    else
        step_report(step, shift->block);
    return 0;
}

static int insert_or_delete(Step *steps, size_t count, const Shifter *shifter) {
    SCRATCH(scratch, steps->ctx);
    Shift *shifts = NEW_ARRAY(&scratch, Shift, count);
    NEED(shifts);
    for (size_t index = 0; index < count; index++)
        TRY(plan_shift(&shifts[index], &steps[index], shifter));
    int status = STOP;
    if (steps->book->run.left)
        status = run_continue(shifts, steps);
    else if (!cJSON_IsArray(json_get(steps->op, "sheet")))
        status = run_begin(shifts, steps, shifter->name, shifter->sideways);
    if (status != STOP)
        return status;
    TRY(shift_apply_all(shifts, count));
    for (size_t index = 0; shifter->kind == SHIFT_INSERT && index < count; index++)
        TRY(shift_copy_formats(&shifts[index], json_string(steps->op, "format_from", NULL)));
    return 0;
}

int xlsx_insert_rows(Step *step) {
    return shift_sheets_together(step, 1, xlsx_insert_rows);
}

int xlsx_insert_columns(Step *step) {
    return shift_sheets_together(step, 1, xlsx_insert_columns);
}

int xlsx_insert_cells(Step *step) {
    return shift_sheets_together(step, 1, xlsx_insert_cells);
}

int xlsx_delete_rows(Step *step) {
    return shift_sheets_together(step, 1, xlsx_delete_rows);
}

int sheet_cut_rows(Step *step) {
    return shift_sheets_together(step, 1, sheet_cut_rows);
}

int xlsx_delete_columns(Step *step) {
    return shift_sheets_together(step, 1, xlsx_delete_columns);
}

int xlsx_delete_cells(Step *step) {
    return shift_sheets_together(step, 1, xlsx_delete_cells);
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
static int move_lines(Step *steps, size_t sheets, bool columns) {
    SCRATCH(scratch, steps->ctx);
    const Step *step = steps;
    Range block, room;
    int64_t count = json_integer(step->op, "count", 1);
    TRY(lines_at(&block, step->ctx, step->op, "at", columns));
    TRY(lines_at(&room, step->ctx, step->op, "before", columns));
    uint32_t first = line_of(block.first, columns), before = line_of(room.first, columns);
    if (before >= first && before <= first + count)
        return INVALID(step, "Give a place outside them, and not right after them.", "they would not move");
    if (before < first && line_of(block.last, columns) + count > (columns ? LAST_COLUMN : LAST_ROW))
        return INVALID(step, "Move fewer at a time, or only those that are in use.",
                       "making room for them would push them off the end of the sheet");
    Shift *shifts = NEW_ARRAY(&scratch, Shift, sheets);
    RowMove *moves = NEW_ARRAY(&scratch, RowMove, sheets);
    NEED(shifts && moves);
    for (size_t index = 0; !columns && index < sheets; index++) {
        moves[index] = (RowMove){
            .sheet = steps[index].sheet, .block = block, .before = before, .steps = steps, .step_count = sheets};
        TRY(running_totals_lift(&moves[index], &scratch));
    }
    for (size_t index = 0; index < sheets; index++)
        shifts[index] = (Shift){SHIFT_INSERT, steps[index].sheet, room, .sideways = columns, .mover = block};
    TRY(shift_apply_all(shifts, sheets));
    shift_place(shifts, &block);
    for (size_t index = 0; index < sheets; index++) {
        Sheet *sheet = steps[index].sheet;
        if (columns)
            TRY(widen_tables(sheet, block, room));
        TRY(copy_sizes(sheet, block, room, columns));
        shifts[index] = (Shift){SHIFT_MOVE, sheet, block, .to_sheet = sheet, .to = room.first, .mover = block};
    }
    TRY(shift_apply_all(shifts, sheets));
    for (size_t index = 0; index < sheets; index++) {
        shifts[index] = (Shift){SHIFT_DELETE, steps[index].sheet, block, .sideways = columns, .ends_move = true};
        TRY(shift_add_span(&shifts[index], line_of(block.first, columns), line_of(block.last, columns)));
        step_report(&steps[index],
                    before < first ? room : range_moved(room, columns ? 0 : -count, columns ? -count : 0));
    }
    TRY(shift_apply_all(shifts, sheets));
    for (size_t index = 0; !columns && index < sheets; index++)
        TRY(running_totals_restore(&moves[index]));
    return 0;
}

int xlsx_move_rows(Step *step) {
    return move_lines(step, 1, false);
}

int xlsx_move_columns(Step *step) {
    return move_lines(step, 1, true);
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

/* Blocks that each stay on their sheet move as a group, which a reference through those sheets follows. */
static int move_ranges(Step *steps, size_t count) {
    SCRATCH(scratch, steps->ctx);
    Shift *shifts = NEW_ARRAY(&scratch, Shift, count);
    NEED(shifts);
    bool is_group = true;
    for (size_t index = 0; index < count; index++) {
        Shift *shift = &shifts[index];
        Range target;
        *shift = (Shift){SHIFT_MOVE, .sheet = steps[index].sheet};
        TRY(step_range(&shift->block, &steps[index], "range"));
        TRY(take_target(&shift->to_sheet, &target, &steps[index], shift->block, false));
        shift->to = target.first;
        is_group &= shift->to_sheet == shift->sheet;
    }
    if (count > 1 && !is_group)
        return INVALID(steps, "Give to without a sheet, or move each sheet's cells by an operation of its own.",
                       "the cells of several sheets would overwrite each other at %s",
                       json_string(steps->op, "to", ""));
    return shift_apply_all(shifts, count);
}

int xlsx_move_range(Step *step) {
    return move_ranges(step, 1);
}

bool shifts_together(int (*run)(Step *)) {
    return shifter_of(run) || run == xlsx_move_rows || run == xlsx_move_columns || run == xlsx_move_range;
}

int shift_sheets_together(Step *steps, size_t count, int (*run)(Step *)) {
    const Shifter *shifter = shifter_of(run);
    if (shifter)
        return insert_or_delete(steps, count, shifter);
    return run == xlsx_move_range ? move_ranges(steps, count) : move_lines(steps, count, run == xlsx_move_columns);
}

int xlsx_copy_range(Step *step) {
    Range range, target;
    Sheet *sheet;
    Paste paste = (Paste)(PASTE_ALL + text_index(json_string(step->op, "paste", "all"), "all formulas values formats"));
    TRY(step_range(&range, step, "range"));
    TRY(take_target(&sheet, &target, step, range, true));
    effect_allow(step->op, "hidden");
    if (paste != PASTE_FORMATS)
        TRY(step_refuse_filtered(step, range));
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
    effect_allow(step->op, "hidden");
    if (text_in(what, "all contents comments links"))
        TRY(step_refuse_filtered(step, range));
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
