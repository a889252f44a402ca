/* Writing values and formulas into cells. */
#include "base/number.h"
#include "base/unicode.h"
#include "xlsx/dates.h"
#include "xlsx/edit/edit.h"
#include "xlsx/escapes.h"
#include "xlsx/formula/spelling.h"

#include <math.h>

enum { LONGEST_TEXT = 32767 };

#define CELL_HINT                                                             \
    "A cell is a number, text, true, false, null, {\"formula\":\"A1*2\"} or " \
    "{\"value\":\"2026-03-01\",\"type\":\"date\"}."

typedef struct Unsharing {
    Context *ctx;
    SharedFormulas shared;
    uint32_t group;
} Unsharing;

int sheet_mark_edited(Sheet *sheet, Range range) {
    Range *last = sheet->edited.count ? &sheet->edited.items[sheet->edited.count - 1] : NULL;
    if (!last || last->first.row != range.first.row || last->last.row != range.last.row ||
        last->last.column + 1 != range.first.column)
        return LIST_ADD(sheet->book->ctx, &sheet->edited, range);
    last->last.column = range.last.column;
    return 0;
}

static int unshare_row(void *payload, Row *row) {
    Unsharing *job = payload;
    TRY(shared_formulas_note(&job->shared, job->ctx, row));
    EACH (cell, &row->cells) {
        if (!cell->formula || cell->formula->kind != FORMULA_SHARED || cell->formula->group != job->group)
            continue;
        *cell->formula = (Formula){.text = shared_formulas_expand(&job->shared, row->memory, cell, row->number),
                                   .attributes = cell->formula->attributes};
        row_changed(row);
    }
    return 0;
}

/* An array formula is replaced as a whole, through its first cell, which clears the others. */
static int leave_array(Sheet *sheet, Address address) {
    Grid *grid = sheet->grid;
    for (size_t index = 0; index < grid->arrays.count; index++) {
        Range array = grid->arrays.items[index];
        if (!range_contains(array, address))
            continue;
        if (!address_equal(array.first, address))
            return FAIL(grid->ctx, QUIRE_INVALID_ARGUMENT,
                        text_format(grid->ctx, "Write %s first, which replaces the whole array.",
                                    address_text(grid->ctx, array.first)),
                        "it is part of the array formula in %s", range_text(grid->ctx, array));
        LIST_REMOVE(&grid->arrays, index);
        for (uint32_t number = array.first.row; number <= MIN(array.last.row, grid->used.last.row); number++) {
            Row *row;
            TRY(grid_edit_row(&row, grid, number));
            EACH (cell, &row->cells) {
                if (range_contains(array, (Address){number, cell->column})) {
                    cell_drop_value(cell, row->memory);
                    cell->formula = NULL;
                }
            }
        }
        sheet->book->formulas_changed = true;
        return sheet_mark_edited(sheet, array);
    }
    return 0;
}

/* Empties a cell but for its style. The cells that shared its formula get one each. */
static int clear_cell(Cell **cell, Row **row, Sheet *sheet, Address address) {
    TRY(leave_array(sheet, address));
    TRY(grid_edit_cell(cell, row, sheet->grid, address));
    const Formula *formula = (*cell)->formula;
    if (formula && formula->kind == FORMULA_SHARED && formula->text.size) {
        SCRATCH(scratch, sheet->book->ctx);
        Unsharing job = {.ctx = &scratch, .group = formula->group};
        TRY(grid_visit(sheet->grid, address.row, formula->ref.last.row ? formula->ref.last.row : LAST_ROW, true,
                       unshare_row, &job));
    }
    sheet->book->formulas_changed |= formula != NULL;
    (*cell)->formula = NULL;
    cell_drop_value(*cell, (*row)->memory);
    attributes_set(&(*cell)->attributes, (*row)->memory, "cm", NULL);
    return sheet_mark_edited(sheet, range_of(address));
}

static int write_date(Workbook *book, Row *row, Cell *cell, const char *text) {
    static const char *const formats[] = {
        [DATE_ONLY] = "yyyy-mm-dd", [DATE_AND_TIME] = "yyyy-mm-dd hh:mm:ss", [TIME_ONLY] = "h:mm:ss"};
    double serial;
    DateShape shape = date_parse_iso(&serial, slice_of(text), book->date1904);
    if (!shape)
        return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT,
                    "Write 2026-03-01, 2026-03-01T14:30:00 or 14:30, with no time zone.",
                    "\"%s\" is not an ISO date from %d on, or a time", text_brief(book->ctx, text, 60),
                    book->date1904 ? 1904 : 1900);
    const NumberFormat *format;
    TRY(workbook_number_format(&format, book, cell->style));
    cell_set_value(cell, row->memory, CELL_NUMBER, slice_of(number_text(row->memory, serial)));
    return format->is_date ? 0 : workbook_style_with_format(&cell->style, book, cell->style, formats[shape]);
}

static int write_scalar(Workbook *book, Row *row, Cell *cell, const Json *value) {
    Context *ctx = book->ctx;
    if (cJSON_IsString(value)) {
        Slice text = slice_of(value->valuestring);
        if (text.size > LONGEST_TEXT && utf16_length(text) > LONGEST_TEXT)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Split it over several cells.",
                        "a cell holds at most %d characters", LONGEST_TEXT);
        if (text.size > 1 && text.data[0] == '=')
            context_warn(
                ctx, "text_like_formula",
                "Text that starts with = was written as text. For a formula, write {\"formula\":\"SUM(A1:A3)\"}.");
        cell_set_value(cell, row->memory, CELL_INLINE, escapes_encode(row->memory, text));
    } else if (cJSON_IsBool(value)) {
        cell_set_value(cell, row->memory, CELL_BOOLEAN, slice_of(cJSON_IsTrue(value) ? "1" : "0"));
    } else if (cJSON_IsNumber(value) && isfinite(value->valuedouble)) {
        cell_set_value(cell, row->memory, CELL_NUMBER, slice_of(number_text(row->memory, value->valuedouble)));
    } else if (!cJSON_IsNull(value)) {
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, CELL_HINT, "this is not a cell");
    }
    return 0;
}

/* A value that comes with a formula is ignored: only an engine may give one. */
static int write_object(Workbook *book, Row *row, Cell *cell, const Json *content) {
    EACH_JSON (member, content)
        if (!text_in(member->string, "value type formula") ||
            (!text_equal(member->string, "value") && !cJSON_IsString(member)))
            return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, CELL_HINT, "a cell cannot have this \"%s\"",
                        text_brief(book->ctx, member->string, 40));
    const char *type = json_string(content, "type", NULL), *text = json_string(content, "value", "");
    if (json_get(content, "formula")) {
        NEED(cell->formula = NEW(row->memory, Formula));
        book->formulas_changed = true;
        return formula_to_stored(&cell->formula->text, row->memory, book, json_string(content, "formula", ""));
    }
    if (text_equal(type, "date"))
        return write_date(book, row, cell, text);
    if (!type)
        return write_scalar(book, row, cell, json_get(content, "value"));
    if (!text_equal(type, "error") || !text_in(text, "#NULL! #DIV/0! #VALUE! #REF! #NAME? #NUM! #N/A"))
        return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT,
                    "The types are date and error. The errors are #NULL! #DIV/0! #VALUE! #REF! #NAME? #NUM! #N/A.",
                    "a cell cannot be \"%s\" of type \"%s\"", text_brief(book->ctx, text, 40),
                    text_brief(book->ctx, type, 40));
    cell_set_value(cell, row->memory, CELL_ERROR, slice_of(text));
    return 0;
}

int cell_write(Sheet *sheet, Address address, const Json *content) {
    Context *ctx = sheet->book->ctx;
    Cell *cell;
    Row *row;
    TRY(grid_find_cell(&cell, sheet->grid, address));
    if (!cell && cJSON_IsNull(content))
        return 0;
    int status = clear_cell(&cell, &row, sheet, address);
    if (!status)
        status = (cJSON_IsObject(content) ? write_object : write_scalar)(sheet->book, row, cell, content);
    if (status)
        context_locate_error(ctx, "%s", place_text(ctx, sheet->name, range_of(address)));
    return status;
}

static int check_table_header(Sheet *sheet, const XmlNode *table) {
    Context *ctx = sheet->book->ctx;
    Range range;
    if (!range_parse(&range, slice_of(xml_get(table, "ref"))) || !xml_integer(table, "headerRowCount", 1))
        return 0;
    Address address = range.first;
    EACH_NAMED (column, xml_child(table, "x:tableColumns"), "x:tableColumn") {
        bool edited = false;
        EACH (each, &sheet->edited)
            edited |= range_contains(*each, address);
        Cell *cell = NULL;
        Slice text = {0};
        if (edited)
            TRY(grid_find_cell(&cell, sheet->grid, address));
        if (cell && cell->type != CELL_NUMBER)
            TRY(cell_text(&text, ctx, sheet->book, cell));
        if (edited && !slice_equal(text, escapes_decode(ctx, slice_of(xml_get(column, "name")))))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Leave the header as it is.",
                        "%s is a header of the table %s, and Excel would repair the file if it changed alone",
                        place_text(ctx, sheet->name, range_of(address)), text_or(xml_get(table, "displayName"), ""));
        address.column++;
    }
    return 0;
}

int sheet_check_table_headers(Sheet *sheet) {
    TRY(part_load_relationships(sheet->part));
    EACH (link, &sheet->part->relationships) {
        XmlNode *table;
        TRY(part_xml(&table, text_equal((*link)->kind, "table") ? (*link)->part : NULL));
        TRY(check_table_header(sheet, table));
    }
    return 0;
}

int xlsx_set_cells(Edit *edit, const Json *op, Json *change) {
    Sheet *sheet;
    TRY(workbook_sheet_to_edit(&sheet, edit->model, json_string(op, "sheet", NULL)));
    Range touched = {0};
    size_t count = 0;
    EACH_JSON (content, json_get(op, "cells")) {
        Address address;
        TRY(address_argument(&address, edit->ctx, content->string));
        TRY(cell_write(sheet, address, content));
        touched = range_union(touched, range_of(address));
        count++;
    }
    json_add_string(edit->ctx, change, "range", count ? place_text(edit->ctx, sheet->name, touched) : NULL);
    json_add_count(edit->ctx, change, "cells", count);
    return grid_trim(sheet->grid);
}
