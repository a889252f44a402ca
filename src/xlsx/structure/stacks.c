#include "xlsx/structure/stacks.h"

#include "base/unicode.h"
#include "xlsx/names.h"
#include "xlsx/structure/rewrite.h"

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

typedef struct SortCheck {
    const Shift *shift;
    TextList alike;
} SortCheck;

static bool are_all_alike(const SortCheck *check, size_t first, size_t last) {
    for (size_t index = first; index <= last; index++) {
        bool is_named = false;
        EACH (name, &check->alike)
            is_named |=
                unicode_equal_caseless(slice_of(*name), slice_of(check->shift->sheet->book->sheets.items[index]->name));
        if (!is_named)
            return false;
    }
    return true;
}

static bool loses_rows(const Shift *shift, Range cells) {
    Range part = range_common(cells, shift->block);
    for (uint32_t row = part.first.row; row <= part.last.row; row++) {
        uint32_t now = shift->new_rows[row - shift->block.first.row];
        if (now < part.first.row || now > part.last.row)
            return true;
    }
    return false;
}

static bool hear_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    const SortCheck *check = rewrite->payload;
    const Shift *shift = check->shift;
    size_t first, last, own = sheet_index(shift->sheet);
    (void)out;
    if (rewrite->status || token->kind != TOKEN_REFERENCE || !token->last_sheet.size || token_is_linked(token) ||
        !token_sheet_span(&first, &last, rewrite->scratch, rewrite->book, token) || first == last || own < first ||
        own > last)
        return false;
    Range cells = area_range(token->area);
    if (range_overlaps(cells, shift->block) && loses_rows(shift, cells) && !are_all_alike(check, first, last))
        rewrite->status =
            FAIL(rewrite->book->ctx, QUIRE_REFUSED,
                 "Sort all of those sheets at once by their first column, with a list as sheet. Or first "
                 "make the formula find each record by its label, as SUMIF does.",
                 "a formula reads %.*s, the same cells of each sheet, and \"%s\" would be out of line with "
                 "the others",
                 SLICE_ARGS(token->text), shift->sheet->name);
    return false;
}

int sort_check_stacks(const Shift *shift, TextList alike) {
    Workbook *book = shift->sheet->book;
    if (book->sheets.count < 2)
        return 0;
    return workbook_rewrite(&(Rewrite){.book = book, .replace = hear_token, .payload = &(SortCheck){shift, alike}});
}
