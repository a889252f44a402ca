#include "xlsx/structure/stacks.h"

/* Whether what an insertion or a deletion displaces would leave the cells, or come into them. */
static int crosses_edge(bool *out, const Shift *shift, Range cells) {
    bool sideways = shift->sideways;
    Range inside = cells, content;
    *along(&inside.first, !sideways) = MAX(line_of(cells.first, !sideways), line_of(shift->block.first, !sideways));
    *along(&inside.last, !sideways) = MIN(line_of(cells.last, !sideways), line_of(shift->block.last, !sideways));
    TRY(sheet_content(&content, shift->sheet, inside));
    *out = content.first.row && shift_place(shift, &content) && !range_covers(cells, content);

    Range outside = inside;
    if (shift->kind == SHIFT_INSERT) {
        *along(&outside.first, sideways) = line_of(shift->block.first, sideways);
        *along(&outside.last, sideways) = line_of(cells.first, sideways) - 1;
    } else {
        *along(&outside.first, sideways) = line_of(cells.last, sideways) + 1;
        *along(&outside.last, sideways) = line_of(WHOLE_SHEET.last, sideways);
    }
    if (*out || line_of(outside.first, sideways) > line_of(outside.last, sideways))
        return 0;
    TRY(sheet_content(&content, shift->sheet, outside));
    *out = content.first.row && shift_place(shift, &content) && range_overlaps(cells, content);
    return 0;
}

/* Lines that move change the places of all up to where they go. That is harmless to cells that hold all or none. */
static bool is_cut_by_moved_lines(const Shift *shift, Range cells) {
    bool sideways = shift->sideways;
    uint32_t before = line_of(shift->block.first, sideways), first = line_of(cells.first, sideways),
             last = line_of(cells.last, sideways), from = MIN(line_of(shift->mover.first, sideways), before),
             to = MAX(line_of(shift->mover.last, sideways), before - 1);
    return first <= to && last >= from && (first > from || last < to);
}

static int is_left_by_block(bool *out, const Shift *shift, Range cells) {
    Range content;
    Sheet *sheet = shift->sheet;
    TRY(sheet_content(&content, sheet, range_common(cells, shift->block)));
    *out = content.first.row && shift_range(shift, &sheet, &content) &&
           (sheet != shift->sheet || !range_covers(cells, content));
    return 0;
}

static int falls_out_of_line(bool *out, const Shift *shift, Range cells) {
    *out = false;
    /* Moving lines takes three shifts, and the first answers for them all. */
    if (shift->mover.first.row || shift->ends_move) {
        *out = shift->kind == SHIFT_INSERT && is_cut_by_moved_lines(shift, cells);
        return 0;
    }
    if (shift->kind == SHIFT_INSERT || shift->kind == SHIFT_DELETE)
        return !shift->stays && range_overlaps(shift_zone(shift), cells) ? crosses_edge(out, shift, cells) : 0;
    return range_overlaps(shift->block, cells) ? is_left_by_block(out, shift, cells) : 0;
}

int shift_check_stack(const Shift *shift, Range cells, const char *reference, const char *reader) {
    bool is_out_of_line;
    TRY(falls_out_of_line(&is_out_of_line, shift, cells));
    if (!is_out_of_line)
        return 0;
    return FAIL(shift->sheet->book->ctx, QUIRE_REFUSED,
                "Insert, delete or move on all of those sheets at once, with a list as sheet, and then write with "
                "set_cells. Or first make the formula name each sheet by itself.",
                "%s reads %s, the same cells of each sheet, and \"%s\" would be out of line with the others", reader,
                reference, shift->sheet->name);
}
