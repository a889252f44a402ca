#include "xlsx/structure/clip.h"

#include "text/xstring.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/objects/objects.h"
#include "xlsx/structure/places.h"

static int take_row(void *payload, Row *row) {
    Clip *clip = payload;
    Row copy = {.number = row->number, .attributes = slice_keep(clip->ctx, row->attributes)};
    EACH (cell, &row->cells)
        copy.cells.capacity += range_contains(clip->range, (Address){row->number, cell->column});
    NEED(copy.cells.items = NEW_ARRAY(clip->ctx, Cell, MAX(copy.cells.capacity, 1)));
    EACH (cell, &row->cells)
        if (range_contains(clip->range, (Address){row->number, cell->column}))
            TRY(cell_copy(&copy.cells.items[copy.cells.count++], clip->ctx, cell));
    return LIST_ADD(clip->ctx, &clip->rows, copy);
}

int clip_take(Clip *out, Context *ctx, Sheet *sheet, Range range) {
    *out = (Clip){.ctx = ctx, .sheet = sheet, .range = range};
    TRY(sheet_unshare(sheet, range));
    return grid_visit(sheet->grid, range.first.row, range.last.row, false, take_row, out);
}

static int erase_row(void *payload, Row *row) {
    const Range *range = payload;
    size_t kept = 0;
    EACH (cell, &row->cells)
        if (!range_contains(*range, (Address){row->number, cell->column}))
            row->cells.items[kept++] = *cell;
    if (kept < row->cells.count)
        row_changed(row);
    row->cells.count = kept;
    return 0;
}

int sheet_erase(Sheet *sheet, Range range) {
    return grid_visit(sheet->grid, range.first.row, range.last.row, false, erase_row, &range);
}

static int adjust_formula(Sheet *sheet, Row *row, Cell *cell, int64_t rows, int64_t columns) {
    Formula *formula = cell->formula;
    Address address = {row->number, cell->column};
    if (formula->kind == FORMULA_DATA_TABLE)
        return FAIL(row->memory, QUIRE_INVALID_ARGUMENT, "Copy its values instead.", "a data table cannot be copied");
    BUFFER(text, row->memory);
    formula_add_moved(&text, formula->text, rows, columns);
    formula->text = slice_keep(row->memory, buffer_slice(&text));
    cell_drop_value(cell, row->memory);
    sheet->book->formulas_changed = true;
    if (formula->kind != FORMULA_ARRAY)
        return 0;
    formula->ref = cell_is_dynamic(cell) || !formula->ref.first.row
                       ? range_of(address)
                       : range_common(range_moved(formula->ref, rows, columns), WHOLE_SHEET);
    return range_is_cell(formula->ref) ? 0 : LIST_ADD(sheet->book->ctx, &sheet->grid->arrays, formula->ref);
}

int clip_put_row(const Clip *clip, const Row *source, Sheet *sheet, int64_t rows, int64_t columns, Paste paste) {
    EACH (original, &source->cells) {
        Address address = {(uint32_t)(source->number + rows), (uint32_t)(original->column + columns)};
        Cell *cell;
        Row *row;
        if (address.row > LAST_ROW || address.column > LAST_COLUMN)
            continue;
        TRY(grid_edit_cell(&cell, &row, sheet->grid, address));
        uint32_t style =
            paste == PASTE_FORMULAS || (paste == PASTE_VALUES && cell->style) ? cell->style : original->style;
        if (paste != PASTE_FORMATS)
            TRY(cell_copy(cell, row->memory, original));
        /* Markup that was kept as bytes is spelled with its own sheet's prefix. */
        if (clip->sheet && !slice_equal(clip->sheet->grid->scope.prefix, sheet->grid->scope.prefix) &&
            paste != PASTE_FORMATS)
            cell->inline_xml = cell->extra_xml = (Slice){0};
        cell->column = address.column;
        cell->style = style;
        if (paste == PASTE_VALUES) {
            cell->formula = NULL;
            cell->type = cell->type == CELL_STRING ? CELL_INLINE : cell->type;
            attributes_set(&cell->attributes, row->memory, "cm", NULL);
        } else if (cell->formula && (paste == PASTE_ALL || paste == PASTE_FORMULAS)) {
            TRY(adjust_formula(sheet, row, cell, rows, columns));
        }
    }
    TRY(grid_trim(sheet->grid));
    return context_check(clip->ctx);
}

/* What an array formula filled is calculated again where the formula lands. */
static void drop_array_values(Clip *clip, const Grid *grid) {
    EACH (array, &grid->arrays)
        EACH (row, &clip->rows)
            EACH (cell, &row->cells)
                if (range_contains(clip->range, array->first) &&
                    range_contains(*array, (Address){row->number, cell->column}))
                    cell_drop_value(cell, clip->ctx);
}

/* Outside its table's rows, [@Price] would read another record or none. So it becomes the cell that it means: the copy
 * of that, if it is copied too. */
static void spell_out_own_row(const Clip *clip, Formula *formula, Address at, const Sheet *to, Range target) {
    BUFFER(text, clip->ctx);
    Slice rest = formula->text;
    for (Token token; token_next(&token, &rest);) {
        TableReference reference;
        const Table *table = NULL;
        Range read;
        if (token.kind == TOKEN_TABLE && !token.book.size && table_reference_parse(&reference, token.body) &&
            reference.this_row)
            table =
                reference.table.size ? workbook_find_table(to->book, reference.table) : sheet_table_at(clip->sheet, at);
        if (!table ||
            (table->sheet == to && target.first.row >= table_body(table).first.row &&
             target.first.row <= table_body(table).last.row) ||
            !table_reference_range(&read, clip->ctx, table, &reference, at.row)) {
            buffer_append(&text, token.text);
            continue;
        }
        Area area = area_fixed(read);
        if (table->sheet == clip->sheet && range_covers(clip->range, read))
            area.first.fixed_row = area.first.fixed_column = area.last.fixed_row = area.last.fixed_column = false;
        else if (table->sheet != to)
            sheet_prefix_add(&text, xstring_stored(clip->ctx, table->sheet->name), NULL);
        area_add(&text, area);
    }
    formula->text = slice_keep(clip->ctx, buffer_slice(&text));
}

static int spell_out_own_rows(const Clip *clip, const Sheet *to, Range target) {
    TRY(workbook_load_tables(to->book));
    EACH (row, &clip->rows)
        EACH (cell, &row->cells)
            if (cell->formula && slice_contains(cell->formula->text, "[#This Row]"))
                spell_out_own_row(clip, cell->formula, (Address){row->number, cell->column}, to,
                                  range_moved(target, row->number - clip->range.first.row, 0));
    return 0;
}

int sheet_copy_range(Sheet *from, Range range, Sheet *to, Range target, Paste paste) {
    SCRATCH(memory, to->book->ctx);
    Clip clip;
    if (paste == PASTE_VALUES)
        TRY(sheet_require_values(from, range, "to copy"));
    TRY(clip_take(&clip, &memory, from, range));
    if (paste != PASTE_VALUES) {
        drop_array_values(&clip, from->grid);
        TRY(spell_out_own_rows(&clip, to, target));
    }
    if (paste == PASTE_ALL || paste == PASTE_FORMATS)
        TRY(sheet_copy_places(from, range, to, target));
    TRY(paste == PASTE_FORMATS ? sheet_reset_styles(to, target) : sheet_clear(to, target, paste == PASTE_ALL));
    for (uint32_t top = target.first.row; top <= target.last.row; top += range_height(range))
        EACH (row, &clip.rows)
            for (uint32_t left = target.first.column; left <= target.last.column; left += range_width(range))
                TRY(clip_put_row(&clip, row, to, (int64_t)top - range.first.row, (int64_t)left - range.first.column,
                                 paste));
    return 0;
}
