/* Carries out a shift. */
#include "xlsx/objects/objects.h"
#include "xlsx/objects/spills.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/structure/clip.h"
#include "xlsx/structure/groups.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/rewrite.h"

enum { SHIFTS_BETWEEN_COMPACTIONS = 32 };

/* Whether a range would not stay in one piece, or go as one. */
static bool is_torn(const Shift *shift, Range range) {
    Range now = range;
    if (shift->stays || !range_overlaps(shift_zone(shift), range))
        return false;
    if (shift->kind >= SHIFT_MOVE)
        return !range_covers(shift->block, range);
    return !shift_spans(shift, range) || (shift_place(shift, &now) && (range_height(now) != range_height(range) ||
                                                                       range_width(now) != range_width(range)));
}

static int refuse(const Shift *shift, const char *what, Range range) {
    Context *ctx = shift->sheet->book->ctx;
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Take in all of it, or work beside it.",
                "this would change part of the %s in %s, which Excel does not allow", what,
                place_text(ctx, shift->sheet->name, range));
}

/* The first cell of a spill can move by itself, and the rest follows when it is calculated again. */
static int collapse_torn_spills(const Shift *shift) {
    Grid *grid = shift->sheet->grid;
    for (size_t index = grid->arrays.count; index-- > 0;)
        if (is_torn(shift, grid->arrays.items[index]))
            TRY(spill_collapse(shift->sheet, grid->arrays.items[index]));
    return 0;
}

/* A data table finds its formulas and the values to try by their place, in the row above and the column to the left of
 * its results. Its input cells must be on its own sheet. */
static int check_data_table(const Shift *shift, Range body) {
    Context *ctx = shift->sheet->book->ctx;
    Sheet *home = shift->sheet;
    Cell *first;
    TRY(grid_find_cell(&first, home->grid, body.first));
    if (!first || !first->formula || first->formula->kind != FORMULA_DATA_TABLE || body.first.row < 2 ||
        body.first.column < 2 || !shift_range(shift, &home, &(Range){body.first, body.last}))
        return 0;
    Slice attributes = first->formula->attributes;
    Range whole = {{body.first.row - 1, body.first.column - 1}, body.last},
          with_top = {{whole.first.row, body.first.column}, body.last},
          with_side = {{body.first.row, whole.first.column}, body.last};
    if (is_torn(shift, with_top) || is_torn(shift, with_side) ||
        (attributes_flag(attributes, "dt2D") && is_torn(shift, whole)))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Take in all of it, or clear its results and make it anew with add_data_table.",
                    "this would part the results of the data table in %s from its first row or column",
                    place_text(ctx, shift->sheet->name, whole));
    for (int index = 0; index < 2; index++) {
        Sheet *of_input = shift->sheet;
        Range input;
        if (!attributes_flag(attributes, index ? "del2" : "del1") &&
            range_parse(&input, attributes_get(attributes, index ? "r2" : "r1")) &&
            shift_range(shift, &of_input, &input) && of_input != home)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                        "Move both in one range, or clear its results and make it anew beside the inputs.",
                        "the data table in %s would be on another sheet than its input cell",
                        place_text(ctx, shift->sheet->name, whole));
    }
    return 0;
}

int shift_check(const Shift *shift) {
    Sheet *sheet = shift->sheet;
    Grid *grid = sheet->grid;
    Context *ctx = sheet->book->ctx;
    TRY(workbook_load_tables(sheet->book));
    for (size_t index = grid->arrays.count; index-- > 0;) {
        Range array = grid->arrays.items[index];
        Cell *first;
        if (!is_torn(shift, array))
            continue;
        TRY(grid_find_cell(&first, grid, array.first));
        if (!cell_is_dynamic(first))
            return refuse(shift, "array formula", array);
    }
    EACH (array, &grid->arrays)
        TRY(check_data_table(shift, *array));
    EACH (pivot, &sheet->pivots)
        if (is_torn(shift, pivot_whole_range(*pivot)) ||
            !shift_place(shift, &(Range){(*pivot)->range.first, (*pivot)->range.last}))
            return refuse(shift, "pivot table", (*pivot)->range);
    EACH_CHILD (merge, xml_child(grid->frame, "x:mergeCells")) {
        Range range;
        if (range_parse(&range, slice_of(xml_get(merge, "ref"))) && is_torn(shift, range) &&
            (shift->kind == SHIFT_MOVE || !shift_spans(shift, range)))
            return refuse(shift, "merged cell", range);
    }
    if (shift->kind == SHIFT_INSERT && !shift->stays) {
        Range edge = shift_zone(shift), lost;
        uint32_t end = line_of(edge.last, shift->sideways);
        *along(&edge.first, shift->sideways) = end + 1 - shift_added_before(shift, end);
        lost = (Range){0};
        if (range_overlaps(edge, grid->used))
            TRY(sheet_content(&lost, sheet, edge));
        if (lost.first.row)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Clear those cells, or insert fewer.",
                        "this would push %s off the sheet", range_text(ctx, lost));
        Address commented;
        TRY(comments_find(&commented, sheet, edge));
        if (commented.row)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Remove it with clear_range, or insert fewer.",
                        "this would push the comment on %s off the sheet", address_text(ctx, commented));
    }
    return shift_check_tables(shift);
}

static uint32_t new_row_number(const void *payload, uint32_t number) {
    Range row = {{number, ((const Shift *)payload)->block.first.column},
                 {number, ((const Shift *)payload)->block.first.column}};
    return shift_place(payload, &row) ? row.first.row : 0;
}

static int shift_row_sideways(void *payload, Row *row) {
    size_t kept = 0;
    EACH (cell, &row->cells) {
        Range place = range_of((Address){row->number, cell->column});
        bool survives = shift_place(payload, &place);
        if (!survives || place.first.column != cell->column)
            row_changed(row);
        cell->column = place.first.column;
        if (survives)
            row->cells.items[kept++] = *cell;
    }
    row->cells.count = kept;
    return 0;
}

static int move_block(const Shift *shift) {
    SCRATCH(memory, shift->sheet->book->ctx);
    Clip clip;
    bool is_move = shift->kind == SHIFT_MOVE;
    int64_t rows = (int64_t)shift->to.row - shift->block.first.row,
            columns = is_move ? (int64_t)shift->to.column - shift->block.first.column : 0;
    TRY(clip_take(&clip, &memory, shift->sheet, shift_zone(shift)));
    TRY(sheet_erase(shift->sheet, clip.range));
    if (is_move)
        TRY(sheet_erase(shift->to_sheet, shift_target(shift)));
    EACH (row, &clip.rows) {
        uint32_t number = is_move ? (uint32_t)(row->number + rows) : new_row_number(shift, row->number);
        EACH (cell, &row->cells)
            if (is_move && cell->formula && cell->formula->ref.first.row)
                cell->formula->ref = range_moved(cell->formula->ref, rows, columns);
        if (number)
            TRY(clip_put_row(&clip, row, is_move ? shift->to_sheet : shift->sheet, (int64_t)number - row->number,
                             columns, PASTE_MOVED));
    }
    return 0;
}

static int move_cells(Shift *shift) {
    Grid *grid = shift->sheet->grid;
    bool is_whole = shift->kind != SHIFT_MOVE && shift_spans(shift, WHOLE_SHEET);
    if (shift->kind == SHIFT_MOVE || (!shift->sideways && !is_whole))
        return move_block(shift);
    Range band = grid->used;
    if (band.first.row && !is_whole && range_overlaps(band, shift_zone(shift)))
        band = range_common(band, shift_zone(shift));
    if (band.first.row && !shift_place(shift, &band))
        band = is_whole ? (Range){0} : grid->used;
    grid->used = is_whole || !band.first.row ? band : range_union(grid->used, band);
    if (shift->sideways)
        return grid_visit(grid, shift->block.first.row, shift->block.last.row, false, shift_row_sideways, shift);
    return grid_renumber(grid, shift->block.first.row, new_row_number, shift);
}

/* The lists that this edit keeps of arrays and of edited cells. */
static int move_records(const Shift *shift) {
    Sheet *sheet = shift->sheet;
    Context *ctx = sheet->book->ctx;
    SCRATCH(scratch, ctx);
    RangeList arrays = {sheet->grid->arrays.items, sheet->grid->arrays.count, 0},
              edited = {sheet->edited.items, sheet->edited.count, 0};
    grid_clear_arrays(sheet->grid); /* Those that stay go back into the same memory. */
    EACH (array, &arrays) {
        Sheet *to = sheet;
        if (shift_range(shift, &to, array))
            TRY(LIST_ADD(ctx, &to->grid->arrays, *array));
    }
    size_t kept = 0;
    RangeList strays = {0};
    EACH (range, &edited) {
        Range zone = shift_zone(shift), part = range_overlaps(*range, zone) ? range_common(*range, zone) : *range;
        bool splits = range_overlaps(*range, zone) && (shift->kind == SHIFT_MOVE || !shift_spans(shift, *range));
        if (splits && shift_range(shift, &(Sheet *){sheet}, &part))
            TRY(LIST_ADD(&scratch, &strays, part));
        if (splits || shift->kind == SHIFT_MOVE || shift_place(shift, range))
            edited.items[kept++] = *range;
    }
    sheet->edited.count = kept;
    EACH (range, &strays)
        TRY(sheet_mark_edited(shift->kind == SHIFT_MOVE ? shift->to_sheet : sheet, *range));
    return 0;
}

static int compare_ranges(const void *first, const void *second) {
    const Range *a = first, *b = second;
    const uint32_t pairs[][2] = {{a->first.row, b->first.row},
                                 {a->first.column, b->first.column},
                                 {a->last.row, b->last.row},
                                 {a->last.column, b->last.column}};
    for (size_t index = 0; index < COUNT(pairs); index++)
        if (pairs[index][0] != pairs[index][1])
            return pairs[index][0] < pairs[index][1] ? -1 : 1;
    return 0;
}

/* Each shift outdates the same formulas again. Until a pivot table is refreshed, the order of the edits means nothing.
 */
static void drop_repeated_edits(Sheet *sheet) {
    size_t kept = 0;
    if (sheet->book->fresh_pivots.count || sheet->edited.count < sheet->edited.capacity / 4 * 3)
        return;
    LIST_SORT(&sheet->edited, compare_ranges);
    EACH (range, &sheet->edited)
        if (!kept || !range_equal(sheet->edited.items[kept - 1], *range))
            sheet->edited.items[kept++] = *range;
    sheet->edited.count = kept;
}

/* A move overwrites its target. The references to that become #REF!, so it does not count as edited. */
static int clear_target(const Shift *shift) {
    Sheet *to = shift->to_sheet;
    Range target = shift_target(shift);
    EACH (pivot, &to->pivots)
        if (range_overlaps((*pivot)->range, target) && to != shift->sheet)
            return refuse(shift, "pivot table", (*pivot)->range);
    for (size_t index = to->grid->arrays.count; index-- > 0;) {
        Range array = to->grid->arrays.items[index];
        if (!range_overlaps(array, target) || (to == shift->sheet && range_covers(shift->block, array)))
            continue;
        if (!range_covers(target, array))
            return refuse(shift, "array formula", array);
        grid_remove_array(to->grid, index);
    }
    EACH (table, &to->tables)
        (*table)->header_edited |= range_overlaps((*table)->range, target);
    TRY(sheet_unshare(to, target));
    if (to == shift->sheet)
        return 0;
    TRY(sheet_copy_places(shift->sheet, shift->block, to, target));
    return comments_copy(shift->sheet, shift->block, to, target.first);
}

static int begin_shift(const Shift *shift) {
    Sheet *sheet = shift->sheet;
    TRY(shift_check(shift));
    if (shift->keeps_labels)
        TRY(shift_hand_down_labels(shift));
    TRY(collapse_torn_spills(shift));
    if (shift->kind == SHIFT_MOVE)
        TRY(clear_target(shift));
    if (!shift->stays && (shift->kind == SHIFT_MOVE || !shift_spans(shift, WHOLE_SHEET)))
        TRY(sheet_unshare(sheet, shift_zone(shift)));
    sheet->book->layout_changed = sheet->book->formulas_changed = true;
    TRY(shift_record(shift));
    TRY(shift_hiding(shift));
    /* In a move, a rule's references depend on where the rule lay before, so the rule moves after them. */
    if (shift->kind != SHIFT_MOVE)
        TRY(shift_frame(shift));
    return shift_tables(shift);
}

static int end_shift(Shift *shift) {
    Sheet *sheet = shift->sheet;
    if (shift->kind == SHIFT_MOVE)
        TRY(shift_frame(shift));
    EACH (period, &sheet->book->fresh_periods)
        if (period->sheet == sheet && !shift_place(shift, &period->block))
            period->sheet = NULL;
    TRY(shift_objects(shift));
    if (shift->stays)
        return 0;
    TRY(move_cells(shift));
    return move_records(shift);
}

int shift_apply_all(Shift *shifts, size_t count) {
    for (size_t index = 0; index < count; index++)
        TRY(begin_shift(&shifts[index]));
    TRY(shift_references(shifts, count));
    for (size_t index = 0; index < count; index++)
        TRY(shift_narrow_tables(&shifts[index]));
    for (size_t index = 0; index < count; index++)
        TRY(end_shift(&shifts[index]));
    for (size_t index = 0; index < count; index++)
        TRY(shift_fill_tables(&shifts[index]));
    Workbook *book = shifts->sheet->book;
    bool compacts = book->shifts.count % SHIFTS_BETWEEN_COMPACTIONS < count && book->shifts.count > count;
    EACH (sheet, &book->sheets) {
        drop_repeated_edits(*sheet);
        if (compacts && (*sheet)->grid)
            TRY(grid_compact((*sheet)->grid));
    }
    return 0;
}

int shift_apply(Shift *shift) {
    return shift_apply_all(shift, 1);
}
