/* Drops every stored value once any formula could refer to an edited cell, so that no stale number is left. */
#include "xlsx/edit/edit.h"
#include "xlsx/formula/tokens.h"

typedef struct Search {
    Workbook *book;
    Sheet *sheet;
    bool found, lacks_values;
} Search;

static bool overlaps_edit(const Sheet *sheet, Range range) {
    EACH (edited, &sheet->edited)
        if (range_overlaps(*edited, range))
            return true;
    return false;
}

static bool formula_could_refer(const Search *search, Slice formula, Range copies, int depth);

static bool name_could_refer(const Search *search, Slice name, int depth) {
    EACH_NAMED (node, xml_child(search->book->root, "x:definedNames"), "x:definedName")
        if (slice_is_caseless(name, text_or(xml_get(node, "name"), "")) &&
            (depth > 4 || formula_could_refer(search, slice_of(xml_text(node)), WHOLE_SHEET, depth + 1)))
            return true;
    return false;
}

/* `copies` is the block of cells that share the formula. */
static bool formula_could_refer(const Search *search, Slice formula, Range copies, int depth) {
    for (Token token; token_next(&token, &formula);) {
        bool anywhere = slice_is_caseless(token.text, "INDIRECT") || slice_is_caseless(token.text, "OFFSET") ||
                        slice_is(token.text, ":");
        if (anywhere ||
            ((token.kind == TOKEN_NAME || token.kind == TOKEN_FUNCTION) && name_could_refer(search, token.body, depth)))
            return true;
        EACH (sheet, &search->book->sheets)
            if ((token.kind == TOKEN_TABLE || token.kind == TOKEN_NAME) && (*sheet)->edited.count &&
                overlaps_edit(*sheet, (*sheet)->tables))
                return true;
        if (token.kind != TOKEN_REFERENCE || token.book.size)
            continue;
        const Sheet *target = token.sheet.size
                                  ? workbook_find_sheet(search->book, token_sheet_name(search->book->ctx, token.sheet))
                                  : search->sheet;
        Range range = area_range(token.area);
        bool inside =
            area_move(&token.area, copies.last.row - copies.first.row, copies.last.column - copies.first.column);
        EACH (sheet, &search->book->sheets)
            if ((*sheet == target || token.last_sheet.size) &&
                overlaps_edit(*sheet, inside ? range_union(range, area_range(token.area)) : WHOLE_SHEET))
                return true;
    }
    return false;
}

static int search_row(void *payload, Row *row) {
    Search *search = payload;
    EACH (cell, &row->cells) {
        const Formula *formula = cell->formula;
        if (!formula)
            continue;
        search->lacks_values |= !cell->value.data;
        search->found |=
            formula->kind == FORMULA_DATA_TABLE ||
            formula_could_refer(search, formula->text, formula->kind == FORMULA_SHARED ? formula->ref : (Range){0}, 0);
    }
    return search->found ? STOP : 0;
}

static int drop_row(void *payload, Row *row) {
    const Grid *grid = payload;
    EACH (cell, &row->cells) {
        bool calculated = cell->formula;
        EACH (array, &grid->arrays)
            calculated |= range_contains(*array, (Address){row->number, cell->column});
        if (calculated && cell->value.data) {
            cell_drop_value(cell, row->memory);
            row_changed(row);
        }
    }
    return 0;
}

static int find_tables(Sheet *sheet) {
    TRY(part_load_relationships(sheet->part));
    EACH (link, &sheet->part->relationships) {
        XmlNode *table;
        Range range;
        TRY(part_xml(&table, text_equal((*link)->kind, "table") ? (*link)->part : NULL));
        if (range_parse(&range, slice_of(xml_get(table, "ref"))))
            sheet->tables = range_union(sheet->tables, range);
    }
    return 0;
}

int workbook_drop_stale_values(bool *needs_recalc, Workbook *book) {
    Search search = {.book = book};
    bool edited = false;
    EACH (sheet, &book->sheets) {
        edited |= (*sheet)->edited.count > 0;
        if ((*sheet)->edited.count)
            TRY(find_tables(*sheet));
    }
    EACH (sheet, &book->sheets) {
        if (!edited || search.found || !(*sheet)->has_cells)
            continue;
        search.sheet = *sheet;
        TRY(sheet_grid(*sheet));
        TRY(grid_visit((*sheet)->grid, 1, LAST_ROW, true, search_row, &search));
    }
    EACH (sheet, &book->sheets) {
        if (!search.found || !(*sheet)->has_cells)
            continue;
        TRY(sheet_grid(*sheet));
        TRY(grid_visit((*sheet)->grid, 1, LAST_ROW, !(*sheet)->grid->arrays.count, drop_row, (*sheet)->grid));
    }
    *needs_recalc = search.found || search.lacks_values;
    return 0;
}
