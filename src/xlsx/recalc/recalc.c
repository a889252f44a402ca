/* Grafts the engine's values into the original package, which the engine never rewrites. */
#include "base/number.h"
#include "xlsx/escapes.h"
#include "xlsx/formula/tokens.h"
#include "xlsx/value.h"
#include "xlsx/xlsx.h"

#include <math.h>

enum { MOST_LISTED = 50 };

typedef struct Graft {
    Context *ctx;
    Sheet *sheet, *answers;
    Json *result;
    bool after_edit;
    size_t formulas, changed, unresolved;
} Graft;

static bool is_calculated(const Grid *grid, const Cell *cell, uint32_t row) {
    bool calculated = cell->formula;
    EACH (array, &grid->arrays)
        calculated |= range_contains(*array, (Address){row, cell->column});
    return calculated;
}

static int strip_row(void *payload, Row *row) {
    EACH (cell, &row->cells) {
        if (is_calculated(payload, cell, row->number)) {
            cell_drop_value(cell, row->memory);
            row_changed(row);
        }
    }
    return 0;
}

/* The engine calculates just the formulas that have no value. Under a number format, a boolean would come back as 1. */
static int make_copy(int *file, bool *has_formulas, Package *original) {
    Package *copy;
    Workbook *book;
    TRY(package_save_temporary(file, original));
    TRY(package_open(&copy, original->ctx, *file));
    TRY(workbook_open(&book, copy));
    TRY(part_unlink_kind(copy->main, "vbaProject"));
    EACH (sheet, &book->sheets) {
        if (!(*sheet)->has_cells)
            continue;
        TRY(sheet_grid(*sheet));
        *has_formulas |= grid_has_formulas((*sheet)->grid);
        TRY(grid_visit((*sheet)->grid, 1, LAST_ROW, !(*sheet)->grid->arrays.count, strip_row, (*sheet)->grid));
    }
    TRY(workbook_load_styles(book));
    if (xml_boolean(xml_child(book->root, "x:calcPr"), "fullPrecision", true))
        EACH_BELOW (style, book->styles, "x:xf")
            xml_set(book->ctx, style, "numFmtId", "0");
    TRY(workbook_save(book));
    return package_save_temporary(file, copy);
}

static Json *report(Graft *graft, const char *list, Address address) {
    Json *entry = json_add_object(graft->ctx, json_array_at(graft->ctx, graft->result, list), NULL);
    json_add_string(graft->ctx, entry, "sheet", graft->sheet->name);
    json_add_string(graft->ctx, entry, "cell", address_text(graft->ctx, address));
    return entry;
}

static int report_value(Graft *graft, Json *entry, const char *key, const Cell *cell) {
    Value value;
    BUFFER(text, graft->ctx);
    TRY(value_of_cell(&value, graft->ctx, graft->sheet->book, cell));
    value_add_json(&text,
                   (Value){value.kind == VALUE_ERROR || value.kind == VALUE_DATE ? VALUE_TEXT : value.kind, value.text},
                   (Slice){0});
    json_add(entry, key, json_new_raw(graft->ctx, buffer_keep(&text, graft->ctx)));
    return 0;
}

/* The engine writes a function that it does not know in lower case. */
static Slice unknown_function(const Cell *answer) {
    Slice rest = answer->formula ? answer->formula->text : (Slice){0};
    for (Token token; token_next(&token, &rest);) {
        char last = token.text.data[token.text.size - 1];
        if (token.kind == TOKEN_FUNCTION && is_letter(last) && last == to_lower(last))
            return token.text;
    }
    return (Slice){0};
}

/* The engine gives 15 digits. */
static bool agrees(const Cell *stored, CellType type, Slice value) {
    double old, new;
    if (!stored->value.data || stored->type != type)
        return false;
    if (type == CELL_NUMBER && number_parse(&old, stored->value) && number_parse(&new, value))
        return fabs(old - new) <= 1e-14 * fabs(old);
    return slice_equal(stored->value, value);
}

static int graft_cell(Graft *graft, Row *row, Cell *cell) {
    Address address = {row->number, cell->column};
    Cell *answer = NULL;
    if (graft->answers)
        TRY(grid_find_cell(&answer, graft->answers->grid, address));
    Slice unknown = answer ? unknown_function(answer) : (Slice){0}, value = answer ? answer->value : unknown;
    double number;
    if (!answer || unknown.size || !value.data || (answer->type == CELL_NUMBER && !number_parse(&number, value))) {
        graft->unresolved++;
        json_add_string(graft->ctx, report(graft, "unresolved", address), "reason",
                        unknown.size ? text_format(graft->ctx, "the engine does not know %.*s", SLICE_ARGS(unknown))
                                     : "the engine gave no value");
        return 0;
    }
    CellType type = answer->type == CELL_SHARED || answer->type == CELL_INLINE ? CELL_STRING : answer->type;
    if (type == CELL_STRING) {
        TRY(cell_text(&value, row->memory, graft->answers->book, answer));
        value = escapes_encode(row->memory, value);
    }
    if (!agrees(cell, type, value)) {
        Json *entry = graft->changed++ < MOST_LISTED && (cell->value.data || graft->after_edit)
                          ? report(graft, "values", address)
                          : NULL;
        if (entry && cell->value.data)
            TRY(report_value(graft, entry, "old", cell));
        cell_set_value(cell, row->memory, type, value);
        row_changed(row);
        if (entry)
            TRY(report_value(graft, entry, "value", cell));
    }
    return type == CELL_ERROR ? report_value(graft, report(graft, "errors", address), "value", cell) : 0;
}

static int graft_row(void *payload, Row *row) {
    Graft *graft = payload;
    EACH (cell, &row->cells) {
        graft->formulas += cell->formula != NULL;
        if (is_calculated(graft->sheet->grid, cell, row->number))
            TRY(graft_cell(graft, row, cell));
    }
    return graft->answers ? grid_trim(graft->answers->grid) : 0;
}

static int graft_all(Graft *graft, Package *package, Package *calculated) {
    Workbook *book, *answers;
    TRY(workbook_open(&book, package));
    TRY(workbook_open(&answers, calculated));
    EACH (sheet, &book->sheets) {
        if (!(*sheet)->has_cells)
            continue;
        Sheet *twin = workbook_find_sheet(answers, slice_of((*sheet)->name));
        graft->sheet = *sheet;
        graft->answers = twin && twin->has_cells ? twin : NULL;
        TRY(sheet_grid(*sheet));
        if (graft->answers)
            TRY(sheet_grid(twin));
        TRY(grid_visit((*sheet)->grid, 1, LAST_ROW, !(*sheet)->grid->arrays.count, graft_row, graft));
    }
    if (!graft->unresolved)
        xml_set(book->ctx, xml_child(book->root, "x:calcPr"), "fullCalcOnLoad", NULL);
    return workbook_save(book);
}

int xlsx_recalculate(Json *result, Package *package, Calculator calculate, void *payload, bool after_edit) {
    Context *ctx = package->ctx;
    Graft graft = {.ctx = ctx, .result = result, .after_edit = after_edit};
    int copy;
    bool has_formulas = false;
    TRY(make_copy(&copy, &has_formulas, package));
    if (has_formulas) {
        Package *calculated;
        TRY(calculate(&calculated, payload, copy));
        TRY(graft_all(&graft, package, calculated));
    }
    json_add_count(ctx, result, "formulas", graft.formulas);
    json_add_count(ctx, result, "changed", graft.changed);
    json_array_at(ctx, result, "errors");
    json_array_at(ctx, result, "unresolved");
    json_cut_list(ctx, result, "errors", MOST_LISTED);
    json_cut_list(ctx, result, "unresolved", MOST_LISTED);
    return 0;
}
