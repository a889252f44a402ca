/* Dates between a workbook that counts from 1900 and one that counts from 1904. A typed date gets another number for
 * the same day. That is exact only if nothing reads it: no formula tells which of its other numbers are days. */
#include "base/number.h"
#include "calc/dates.h"
#include "xlsx/links/import.h"
#include "xlsx/structure/places.h"
#include "xlsx/tables.h"

/* With no sheet, on all that are copied. */
static int note_read(Import *import, const Sheet *sheet, Range range) {
    EACH (each, &import->sheets)
        if (!sheet || each->original == sheet)
            TRY(range_set_add(&each->read, import->book->ctx, range));
    return 0;
}

static int note_token(Import *import, const Rewrite *rewrite, const Token *token) {
    Workbook *book = rewrite->book;
    Sheet *sheet = token_sheet(rewrite->scratch, book, rewrite->home, token);
    bool is_word = token->kind == TOKEN_NAME || token->kind == TOKEN_FUNCTION;
    TableReference reference;
    Range range;
    if (token->kind == TOKEN_REFERENCE) {
        /* A rule's reference is another for each of its cells. */
        bool moves = !rewrite->cell.row && !(token->area.first.fixed_row && token->area.first.fixed_column);
        return note_read(import, token->last_sheet.size ? NULL : sheet, moves ? WHOLE_SHEET : area_range(token->area));
    }
    if ((is_word && workbook_find_name(book, sheet, token->body)) ||
        (token->kind == TOKEN_FUNCTION &&
         (slice_is_caseless(token->text, "INDIRECT") || slice_is_caseless(token->text, "OFFSET"))))
        return note_read(import, NULL, WHOLE_SHEET);
    if (token->kind != TOKEN_NAME && token->kind != TOKEN_TABLE)
        return 0;
    const Table *table =
        table_reference_parse(&reference, token->body) ? workbook_find_table(book, reference.table) : NULL;
    if (!table)
        return token->kind == TOKEN_TABLE ? note_read(import, NULL, WHOLE_SHEET) : 0;
    bool is_known = table_reference_range(&range, rewrite->scratch, table, &reference, rewrite->cell.row);
    return rewrite->cell.row ? note_read(import, table->sheet, is_known ? range : table->range) : 0;
}

static bool hear_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    (void)out;
    if (!rewrite->status && (rewrite->cell.row || !xml_is(rewrite->node, "x:hyperlink")))
        rewrite->status = note_token((Import *)rewrite->payload, rewrite, token);
    return false;
}

/* Rules and filters compare their cells with numbers of their own, and a pivot table's cache holds its source's. */
static int note_judged_cells(Import *import, Sheet *sheet) {
    SCRATCH(scratch, import->book->ctx);
    TRY(sheet_grid(sheet));
    NodeList rules = sheet_places(&scratch, sheet, CONDITIONAL_FORMATS " " VALIDATIONS);
    EACH (rule, &rules) {
        RangeList places = place_ranges(&scratch, *rule);
        EACH (place, &places)
            TRY(note_read(import, sheet, *place));
    }
    EACH (table, &sheet->tables)
        if (xml_find((*table)->root, "x:filterColumn"))
            TRY(note_read(import, sheet, (*table)->range));
    if (sheet->pivots.count || xml_find(sheet->grid->frame, "x:filterColumn") ||
        xml_child(sheet->grid->frame, "x:scenarios"))
        TRY(note_read(import, NULL, WHOLE_SHEET));
    return context_check(&scratch);
}

int import_find_read_cells(Import *import) {
    Rewrite rewrite = {.book = import->other.book, .replace = hear_token, .payload = import};
    if (import->other.book->date1904 == import->book->date1904)
        return 0;
    EACH (sheet, &import->sheets) {
        TRY(sheet_rewrite(&rewrite, sheet->original));
        if (sheet->original->has_cells)
            TRY(note_judged_cells(import, sheet->original));
    }
    return 0;
}

bool import_convert_date(const Import *import, const Sheet *sheet, Row *row, Cell *cell) {
    double number, days = date_serial(1904, 1, 1, false);
    Range place = range_of((Address){row->number, cell->column});
    if (cell->formula)
        return false;
    if (cell->type != CELL_NUMBER && cell->type != CELL_DATE)
        return true;
    EACH (array, &sheet->grid->arrays)
        if (range_overlaps(*array, place))
            return false;
    if (range_set_overlaps(&import_of(import, sheet)->read, place))
        return false;
    if (cell->type == CELL_DATE)
        return date_parse_iso(&number, cell->value, import->book->date1904) != DATE_INVALID;
    if (!number_parse(&number, cell->value) || number < (import->book->date1904 ? days : 0))
        return false;
    number += import->book->date1904 ? -days : days;
    cell_set_value(cell, row->memory, CELL_NUMBER, slice_of(number_text(row->memory, number)));
    return true;
}
