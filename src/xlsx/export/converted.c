/* What LibreOffice leaves in a workbook that it has converted, and Excel would not. */
#include "base/number.h"
#include "xlsx/names.h"
#include "xlsx/xlsx.h"

typedef struct Mending {
    size_t count;
    Address first;
} Mending;

/* It writes a number that is none as NaN or INF, and Excel calls such a file damaged. */
static int mend_row(void *payload, Row *row) {
    Mending *mending = payload;
    double number;
    EACH (cell, &row->cells) {
        if (cell->type != CELL_NUMBER || !cell->value.size || number_parse(&number, cell->value))
            continue;
        cell_set_value(cell, row->memory, CELL_ERROR, slice_of("#NUM!"));
        row_changed(row);
        if (!mending->count++)
            mending->first = (Address){row->number, cell->column};
    }
    return 0;
}

int xlsx_tidy_converted(Package *package) {
    Workbook *book;
    bool changed = false;
    TRY(workbook_open(&book, package));
    /* An xls file calls newer functions by hidden names, which would come through as broken ones. */
    EACH_NAME (name, book)
        if (text_starts(xml_get(name, "name"), "_xlfn") && text_starts(xml_text(name), "#")) {
            workbook_set_name(book, name_scope(book, name), xml_get(name, "name"), NULL);
            changed = true;
        }
    EACH (sheet, &book->sheets) {
        Mending mending = {0};
        if (!(*sheet)->has_cells)
            continue;
        TRY(sheet_grid(*sheet));
        TRY(grid_visit((*sheet)->grid, 1, LAST_ROW, false, mend_row, &mending));
        if (mending.count)
            context_warn(book->ctx, "not_a_number",
                         "%zu cell(s) of %s, from %s, hold no finite number, and are #NUM! now.", mending.count,
                         (*sheet)->name, address_text(book->ctx, mending.first));
        changed |= mending.count > 0;
    }
    return changed ? workbook_save(book) : 0;
}
