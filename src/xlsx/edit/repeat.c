#include "xlsx/edit/repeat.h"

#include "xlsx/names.h"
#include "xlsx/structure/clip.h"
#include "xlsx/structure/rewrite.h"

/* Excel takes 255 arguments. */
enum { MOST_ARGUMENTS = 255 };

static uint32_t last_row(const Repeat *repeat) {
    return repeat->model.first.row + repeat->count * range_height(repeat->model) - 1;
}

/* Whether a cell's formula refers to the repeated sheet with this token. */
static bool reads_sheet(const Rewrite *rewrite, const Token *token) {
    const Repeat *repeat = rewrite->payload;
    return token->kind == TOKEN_REFERENCE && rewrite->cell.row && token->area.first.row && !token->last_sheet.size &&
           token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token) == repeat->sheet;
}

static bool is_in_model(const Repeat *repeat, uint32_t row) {
    return row >= repeat->model.first.row && row <= repeat->model.last.row;
}

static bool write_area(Rewrite *rewrite, Buffer *out, const Token *token, Area area) {
    buffer_append(out, token->prefix);
    area_add(out, area);
    rewrite->is_outdated = true;
    return true;
}

static bool refuse(Rewrite *rewrite, const Token *token, const char *hint) {
    const Repeat *repeat = rewrite->payload;
    Context *ctx = rewrite->scratch;
    if (!rewrite->status)
        rewrite->status =
            FAIL(ctx, QUIRE_REFUSED, hint, "%s reads %.*s, which would be only the first of the %u items of %s",
                 text_format(ctx, "a formula on %s", rewrite->home->name), SLICE_ARGS(token->text), repeat->count,
                 repeat->name);
    return false;
}

static bool is_aggregated(const Term *term) {
    return term->parent &&
           term_calls(term->parent, "SUM SUBTOTAL AVERAGE AVERAGEA COUNT COUNTA MIN MINA MAX MAXA MEDIAN PRODUCT");
}

/* Whether a function takes a line of cells here, which it goes through beside another. */
static bool is_searched_or_multiplied(const Term *term) {
    const Term *call = term->parent;
    if (!call)
        return false;
    size_t index = term_index(term);
    if (term_calls(call, "SUMIF AVERAGEIF COUNTIF COUNTIFS"))
        return index % 2 == 0;
    if (term_calls(call, "SUMIFS AVERAGEIFS MINIFS MAXIFS"))
        return index == 0 || index % 2 == 1;
    while (call && call->kind != TERM_CALL)
        call = call->parent;
    return call && term_calls(call, "SUMPRODUCT");
}

/* A range that ended at the last row has grown by now. One that ends before it, and a single cell, have not. */
static bool widen_total(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Repeat *repeat = rewrite->payload;
    uint32_t height = range_height(repeat->model);
    Area area = token->area;
    bool takes_list = is_aggregated(rewrite->term) || is_searched_or_multiplied(rewrite->term);
    if (!is_in_model(repeat, area_range(area).last.row) || (height == 1 && !takes_list))
        return false;
    if (height == 1) {
        area.is_range = true;
        area.last.row = last_row(repeat);
        return write_area(rewrite, out, token, area);
    }
    if (!is_aggregated(rewrite->term) || !is_in_model(repeat, area_range(area).first.row) ||
        rewrite->term->parent->count + repeat->count > MOST_ARGUMENTS)
        return refuse(
            rewrite, token,
            "Let it read a range from the opening marker's row to the closing one's, with SUMIF or SUBTOTAL.");
    for (uint32_t item = 0; item < repeat->count; item++, area.first.row += height, area.last.row += height) {
        buffer_add(out, item ? "," : "");
        write_area(rewrite, out, token, area);
    }
    return true;
}

/* A range with a $ at its end, such as that of a share, is over all the items, unless each has a list of its own. */
static bool keep_own_range(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Repeat *repeat = rewrite->payload;
    Area area = token->area;
    if (range_height(repeat->model) == 1)
        return area.first.fixed_row && area.last.fixed_row && widen_total(rewrite, out, token);
    if (!area.is_range || !is_in_model(repeat, area.first.row))
        return false;
    bool is_over_all = area.last.fixed_row && !repeat->is_nested;
    if (is_over_all && is_in_model(repeat, area.last.row))
        return widen_total(rewrite, out, token);
    if (is_over_all || area.last.row != last_row(repeat))
        return false;
    area.last.row = repeat->model.last.row;
    return write_area(rewrite, out, token, area);
}

/* A formula such as SEQUENCE(COUNTA(C5:C20)) fills the column for the whole list, and its copies would block it. */
static bool spills_over_list(const Rewrite *rewrite, Area area) {
    const Repeat *repeat = rewrite->payload;
    return range_height(repeat->model) == 1 && area.first.row == rewrite->cell.row &&
           area.last.row >= last_row(repeat) &&
           term_calls(rewrite->tree->root, "SEQUENCE SORT SORTBY UNIQUE SCAN BYROW");
}

/* Whether it stands for the item before, as the last balance does. */
static bool reads_previous(const Rewrite *rewrite, Range range) {
    const Repeat *repeat = rewrite->payload;
    uint32_t height = range_height(repeat->model);
    return range_height(range) == 1 && range.first.row + height == rewrite->cell.row &&
           (height == 1 || range.first.column == rewrite->cell.column);
}

/* Whether a formula of the model reads what is the same for all items, such as a rate, a total or a price list, with
 * no $ to hold it there. ROW(A1) counts the items, and a sheet that has lists too may go row by row with this one. */
static bool reads_common_cells(Rewrite *rewrite, const Token *token) {
    const Repeat *repeat = rewrite->payload;
    Area area = token->area;
    if (token->kind != TOKEN_REFERENCE || rewrite->home != repeat->sheet || !is_in_model(repeat, rewrite->cell.row) ||
        !area.first.row || area.first.fixed_row || area.last.fixed_row ||
        (rewrite->term->parent && term_calls(rewrite->term->parent, "ROW")))
        return false;
    const Sheet *sheet = token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token);
    Range range = area_range(area);
    if (sheet == repeat->sheet)
        return !range_overlaps(range, repeat->model) && !reads_previous(rewrite, range);
    EACH (other, repeat->sheets_with_lists) {
        if (other->sheet != sheet || range_height(range) > 1 || range.first.row < other->first)
            continue;
        if (!other->is_filled && range.first.row > other->last)
            continue;
        /* The rows that the copies would read are not there yet. */
        if (!other->is_filled)
            refuse(rewrite, token, "Put that sheet first with move_sheet, or give the reference a $.");
        return false;
    }
    return true;
}

static bool prepare_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Repeat *repeat = rewrite->payload;
    if (reads_common_cells(rewrite, token)) {
        Area held = token->area;
        held.first.fixed_row = held.last.fixed_row = true;
        return write_area(rewrite, out, token, held);
    }
    if (!reads_sheet(rewrite, token))
        return false;
    if (rewrite->home != repeat->sheet || !is_in_model(repeat, rewrite->cell.row))
        return widen_total(rewrite, out, token);
    if (spills_over_list(rewrite, token->area) && !rewrite->status)
        rewrite->status = LIST_ADD(
            rewrite->book->ctx, repeat->spills,
            ((Range){{rewrite->cell.row + 1, rewrite->cell.column}, {last_row(repeat), rewrite->cell.column}}));
    return keep_own_range(rewrite, out, token);
}

/* In a copy, $B$5 is its own subtotal. A running total starts anew only where each item has a list of its own. */
static bool anchor_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Repeat *repeat = rewrite->payload;
    uint32_t height = range_height(repeat->model), row = rewrite->cell.row;
    Area area = token->area;
    if (!reads_sheet(rewrite, token) || row <= repeat->model.last.row || row > last_row(repeat) ||
        (area.is_range && !repeat->is_nested) || !area.first.fixed_row || !is_in_model(repeat, area.first.row) ||
        (area.last.fixed_row && !is_in_model(repeat, area.last.row)))
        return false;
    uint32_t offset = (row - repeat->model.first.row) / height * height;
    area.first.row += offset;
    area.last.row += area.last.fixed_row ? offset : 0;
    return write_area(rewrite, out, token, area);
}

int repeat_apply(Repeat *repeat) {
    NEED(repeat->spills = NEW(repeat->sheet->book->ctx, RangeList));
    Sheet *sheet = repeat->sheet;
    Shift shift = {SHIFT_INSERT, sheet, lines_range(repeat->model.last.row + 1, last_row(repeat), false),
                   .grows = true};
    TRY(shift_apply(&shift));
    TRY(shift_copy_formats(&shift, "before"));
    TRY(workbook_rewrite(&(Rewrite){.book = sheet->book, .replace = prepare_token, .payload = repeat}));
    TRY(sheet_copy_range(sheet, repeat->model, sheet, shift.block, PASTE_ALL));
    EACH (spill, repeat->spills)
        TRY(sheet_clear(sheet, *spill, false));
    if (range_height(repeat->model) == 1)
        return 0;
    return sheet_rewrite(&(Rewrite){.book = sheet->book, .replace = anchor_token, .payload = repeat}, sheet);
}
