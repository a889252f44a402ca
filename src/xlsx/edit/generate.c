/* office_generate for a workbook. */
#include "base/unicode.h"
#include "xlsx/edit/edit.h"
#include "xlsx/value.h"

enum { MEASURED_ROWS = 200, USUAL_WIDTH = 9, WIDEST = 60 };

typedef struct Measure {
    Workbook *book;
    uint8_t widths[LAST_COLUMN + 1];
} Measure;

static int measure_row(void *payload, Row *row) {
    Measure *measure = payload;
    BUFFER(text, row->memory);
    EACH (cell, &row->cells) {
        text.size = 0;
        TRY(value_add_displayed(&text, row->memory, measure->book, cell));
        size_t width = MIN(utf8_length(buffer_slice(&text)) + 2, (size_t)WIDEST);
        measure->widths[cell->column] = (uint8_t)MAX(measure->widths[cell->column], width);
    }
    return 0;
}

/* A date in a column of the usual width shows as ####. */
static int fit_columns(Sheet *sheet) {
    Context *ctx = sheet->book->ctx;
    Measure measure = {.book = sheet->book};
    TRY(grid_visit(sheet->grid, 1, MEASURED_ROWS, false, measure_row, &measure));
    for (uint32_t column = 1; column <= sheet->grid->used.last.column; column++)
        if (measure.widths[column] > USUAL_WIDTH)
            xml_build(ctx, xml_ensure(ctx, sheet->grid->frame, "x:cols", worksheet_order),
                      "<x:col min=\"%u\" max=\"%u\" width=\"%u\" customWidth=\"1\"/>", column, column,
                      measure.widths[column]);
    return 0;
}

static int write_rows(Sheet *sheet, const Json *rows) {
    Address address = {0};
    EACH_JSON (row, rows) {
        address = (Address){address.row + 1, 0};
        EACH_JSON (content, row) {
            if (++address.column > LAST_COLUMN || address.row > LAST_ROW)
                return FAIL(sheet->book->ctx, QUIRE_INVALID_ARGUMENT, "Split the data over several sheets.",
                            "a sheet has at most %d rows and %d columns", LAST_ROW, LAST_COLUMN);
            TRY(cell_write(sheet, address, content));
        }
        TRY(grid_trim(sheet->grid));
    }
    return 0;
}

int xlsx_generate(Edit *edit) {
    Workbook *book = edit->model;
    const Json *sheets = json_get(edit->arguments, "sheets");
    size_t inherited = book->sheets.count;
    Sheet *sheet;
    /* All sheets first, since a formula may name a later one. A template's sheet of that name is written into. */
    EACH_JSON (wanted, sheets) {
        const char *name = json_string(wanted, "name", text_format(edit->ctx, "Sheet%zu", book->sheets.count + 1));
        json_set(wanted, "name", json_new_string(edit->ctx, name));
        if (!inherited || !workbook_find_sheet(book, slice_of(name)))
            TRY(workbook_add_sheet(&sheet, book, name));
    }
    if (!book->sheets.count)
        TRY(workbook_add_sheet(&sheet, book, "Sheet1"));
    EACH_JSON (wanted, sheets) {
        TRY(workbook_sheet_to_edit(&sheet, book, json_string(wanted, "name", "")));
        bool is_new = !sheet->grid->used.first.row && !xml_child(sheet->grid->frame, "x:cols");
        TRY(write_rows(sheet, json_get(wanted, "rows")));
        if (is_new)
            TRY(fit_columns(sheet));
    }
    return 0;
}
