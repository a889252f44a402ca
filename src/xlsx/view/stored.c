/* The engine shows #NAME? for a formula that it cannot read, whatever value is stored with it. */
#include "xlsx/view/snapshot.h"
#include "xlsx/workbook.h"

typedef struct Pass {
    Context *ctx;
    Map groups; /* The shared formulas that went. */
    bool changed;
} Pass;

static bool may_be_unreadable(Slice formula) {
    return slice_contains(formula, "_xlfn.") || slice_contains(formula, "_xludf.") || slice_contains(formula, "#REF!");
}

static int keep_values(void *payload, Row *row) {
    Pass *pass = payload;
    EACH (cell, &row->cells) {
        const Formula *formula = cell->formula;
        if (!formula || !cell->value.data)
            continue;
        const char *group = formula->kind == FORMULA_SHARED ? text_format(row->memory, "%u", formula->group) : NULL;
        if (!may_be_unreadable(formula->text) && !(group && map_get(&pass->groups, group)))
            continue;
        if (group && formula->text.size)
            TRY(map_put(pass->ctx, &pass->groups, text_copy(pass->ctx, group), pass));
        cell->formula = NULL;
        row_changed(row);
        pass->changed = true;
    }
    return 0;
}

int xlsx_prefer_stored_values(bool *changed, Package *package) {
    Workbook *book;
    *changed = false;
    TRY(workbook_open(&book, package));
    /* Then the stored values are placeholders. */
    if (xml_boolean(xml_child(book->root, "x:calcPr"), "fullCalcOnLoad", false))
        return 0;
    EACH (sheet, &book->sheets) {
        Pass pass = {.ctx = book->ctx};
        if (!(*sheet)->has_cells)
            continue;
        TRY(sheet_grid(*sheet));
        TRY(grid_visit((*sheet)->grid, 1, LAST_ROW, true, keep_values, &pass));
        *changed |= pass.changed;
    }
    return *changed ? workbook_save(book) : 0;
}
