#include "xlsx/xlsx.h"

#include "xlsx/edit/edit.h"
#include "xlsx/read/scan.h"

static const Operation operations[] = {
    {"replace_text", xlsx_replace_text},
    {"set_cells", xlsx_set_cells},
    {NULL, NULL},
};

static int open_workbook(Edit *edit) {
    Workbook *book;
    TRY(workbook_open(&book, edit->package));
    edit->model = book;
    return 0;
}

static int finish(Edit *edit) {
    Workbook *book = edit->model;
    EACH (sheet, &book->sheets)
        if ((*sheet)->edited.count)
            TRY(sheet_check_table_headers(*sheet));
    TRY(workbook_drop_stale_values(&edit->needs_recalc, book));
    return workbook_save(book);
}

const Format xlsx_format = {"xlsx", workbook_read, open_workbook, xlsx_generate, finish, operations};
