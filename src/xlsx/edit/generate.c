/* office_generate for a workbook. */
#include "base/schema.h"
#include "xlsx/csv/import.h"
#include "xlsx/objects/objects.h"

int sheet_write_content(Edit *edit, Sheet *sheet, const Json *wanted) {
    const char *path = json_string(wanted, "csv", NULL);
    Range written;
    Slice bytes;
    EACH_JSON (option, path ? NULL : wanted)
        if (text_in(option->string, "types date_order separator decimal encoding"))
            return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give csv, or leave it out.", "%s is for a CSV file",
                        option->string);
    if (!path)
        return sheet_write_rows(&written, sheet, (Address){1, 1}, json_get(wanted, "rows"), cell_write);
    if (json_get(wanted, "rows"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.", "a sheet has both rows and csv");
    TRY(edit_read_file(&bytes, edit, path));
    int status = csv_import(sheet, bytes, wanted, false);
    if (status)
        context_locate_error(edit->ctx, "%s", path);
    return status || !sheet->grid->used.first.row ? status : sheet_mark_edited(sheet, sheet->grid->used);
}

int xlsx_generate(Edit *edit) {
    Workbook *book = edit->model;
    const Json *sheets = json_get(edit->arguments, "sheets");
    size_t inherited = book->sheets.count;
    Sheet *sheet;
    Json *schema;
    TRY(json_resource(&schema, edit->ctx, "xlsx/generate.json"));
    if (json_get(edit->arguments, "design"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Use a template, or format_cells among the ops.",
                    "a workbook takes no design");
    TRY(sheets ? schema_check(edit->ctx, json_get(json_get(schema, "properties"), "sheets"),
                              json_get(edit->arguments, "sheets"), "sheets")
               : 0);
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
        TRY(sheet_write_content(edit, sheet, wanted));
        if (is_new)
            TRY(sheet_finish_look(edit, sheet, wanted));
        TRY(sheet_sync_headers(sheet));
    }
    return 0;
}
