#include "xlsx/recalc/original.h"

#include "xlsx/recalc/model.h"
#include "xlsx/structure/shift.h"

Sheet *workbook_same_sheet(const Workbook *book, const Sheet *other) {
    EACH (sheet, &book->sheets)
        if (!(*sheet)->is_new && (*sheet)->part && other->part && text_equal((*sheet)->part->name, other->part->name))
            return *sheet;
    return NULL;
}

/* Follows a cell back to its place in the file. False if it is new, as all those of a copied sheet are. */
static bool trace_back(Sheet **sheet, Address *address) {
    const Workbook *book = (*sheet)->book;
    for (size_t at = book->shifts.count;; at--) {
        if ((*sheet)->original && (*sheet)->copied_after == at)
            return false;
        if (!at)
            return !(*sheet)->is_new;
        if (!shift_back(book->shifts.items[at - 1], sheet, address))
            return false;
    }
}

static int reopen(Original *original) {
    Package *package;
    TRY(package_open(&package, original->ctx, original->file));
    TRY(workbook_open(&original->reopened, package));
    if (!original->calculator || !workbook_has_placeholders(original->reopened))
        return 0;
    return workbook_calculate(original->reopened, &(Recalculation){original->calculator, .is_whole = true,
                                                                   .is_for_reading = true, .original = -1});
}

int original_workbook(Workbook **out, Original *original) {
    if (!original->reopened && original->file >= 0)
        TRY(reopen(original));
    *out = original->reopened && !workbook_has_placeholders(original->reopened) ? original->reopened : NULL;
    return 0;
}

static int find_grid(Grid **out, Workbook **owner, Original *original, Sheet *sheet, bool is_formula) {
    *owner = original->book;
    if (is_formula && !sheet->had_shift && sheet->grid && !original->book->had_placeholders) {
        if ((*out = map_get(&original->grids, sheet->name)))
            return 0;
        TRY(grid_as_opened(out, original->ctx, sheet->grid));
        return map_put(original->ctx, &original->grids, sheet->name, *out);
    }
    TRY(original_workbook(owner, original));
    Sheet *old = *owner ? workbook_same_sheet(*owner, sheet) : NULL;
    if (old && old->has_cells)
        TRY(sheet_grid(old));
    *out = old ? old->grid : NULL;
    return 0;
}

int original_value(Datum *out, Context *ctx, Original *original, Sheet *sheet, Address address, bool is_formula) {
    Workbook *owner;
    Grid *grid;
    Cell *cell;
    *out = EMPTY;
    if (original->file < 0 || (original->book->had_placeholders && !original->calculator) ||
        !trace_back(&sheet, &address))
        return 0;
    TRY(find_grid(&grid, &owner, original, sheet, is_formula));
    if (!grid)
        return 0;
    TRY(address.row % 64 ? 0 : grid_trim(grid));
    TRY(grid_find_cell(&cell, grid, address));
    return cell_datum(out, ctx, owner, cell);
}
