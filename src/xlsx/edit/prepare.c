/* What has to happen before cells change. */
#include "xlsx/edit/edit.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/graph/dependencies.h"
#include "xlsx/objects/spills.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/recalc/recalc.h"

typedef struct Unsharing {
    Context *ctx;
    Range range;
    Range groups; /* Holds the cells of every group that is written out. */
    bool found;
    SharedFormulas shared;
} Unsharing;

static int find_shared(void *payload, Row *row) {
    Unsharing *job = payload;
    EACH (cell, &row->cells)
        job->found |= cell->formula && cell->formula->kind == FORMULA_SHARED &&
                      range_contains(job->range, (Address){row->number, cell->column});
    return job->found ? STOP : 0;
}

static int unshare_row(void *payload, Row *row) {
    Unsharing *job = payload;
    EACH (cell, &row->cells) {
        Formula *formula = cell->formula;
        if (!formula || formula->kind != FORMULA_SHARED)
            continue;
        Range group = formula->ref.first.row ? formula->ref : WHOLE_SHEET;
        if (formula->text.size && !range_overlaps(group, job->range))
            continue;
        if (formula->text.size) {
            TRY(shared_formulas_note(&job->shared, job->ctx, &(Row){.number = row->number, .cells = {cell, 1, 1}}));
            job->groups = range_union(job->groups, group);
        }
        Slice text = shared_formulas_expand(&job->shared, row->memory, cell, row->number);
        if (!text.data)
            continue;
        *formula = (Formula){.text = text, .attributes = formula->attributes};
        row_changed(row);
    }
    return row->number >= MAX(job->range.last.row, job->groups.last.row) ? STOP : 0;
}

static int unshare_from(Sheet *sheet, Range range, uint32_t first_row) {
    SCRATCH(scratch, sheet->book->ctx);
    Unsharing job = {.ctx = &scratch, .range = range};
    return grid_visit(sheet->grid, first_row, LAST_ROW, true, unshare_row, &job);
}

int sheet_unshare(Sheet *sheet, Range range) {
    Unsharing job = {.range = range};
    TRY(grid_visit(sheet->grid, range.first.row, range.last.row, true, find_shared, &job));
    return job.found ? unshare_from(sheet, range, 1) : 0;
}

typedef struct Clearing {
    Workbook *book;
    Range range;
    bool styles;
    Address spared; /* It keeps its formula. */
} Clearing;

static int clear_row(void *payload, Row *row) {
    const Clearing *job = payload;
    size_t kept = 0;
    EACH (cell, &row->cells) {
        Address address = {row->number, cell->column};
        bool inside = range_contains(job->range, address);
        if (inside) {
            cell_drop_value(cell, row->memory);
            row_changed(row);
        }
        if (inside && !address_equal(address, job->spared)) {
            job->book->formulas_changed |= cell->formula != NULL;
            cell->formula = NULL;
            attributes_set(&cell->attributes, row->memory, "cm", NULL);
        }
        if (!inside || !job->styles)
            row->cells.items[kept++] = *cell;
    }
    row->cells.count = kept;
    return 0;
}

void sheet_forget_arrays(Sheet *sheet, Range range) {
    Grid *grid = sheet->grid;
    for (size_t index = grid_may_have_array(grid, range) ? grid->arrays.count : 0; index-- > 0;)
        if (range_covers(range, grid->arrays.items[index]))
            grid_remove_array(grid, index);
}

int sheet_collapse_array(Sheet *sheet, Range array) {
    Cell *cell;
    sheet_forget_arrays(sheet, array);
    TRY(grid_visit(sheet->grid, array.first.row, array.last.row, false, clear_row,
                   &(Clearing){sheet->book, array, false, array.first}));
    Row *row;
    TRY(grid_edit_cell(&cell, &row, sheet->grid, array.first));
    if (cell->formula)
        cell->formula->ref = range_of(array.first);
    return sheet_mark_edited(sheet, array);
}

static int prepare_arrays(Sheet *sheet, Range range) {
    Grid *grid = sheet->grid;
    for (size_t index = grid_may_have_array(grid, range) ? grid->arrays.count : 0; index-- > 0;) {
        if (index >= grid->arrays.count)
            continue;
        Range array = grid->arrays.items[index];
        Cell *first;
        if (!range_overlaps(array, range) || range_covers(range, array))
            continue;
        TRY(grid_find_cell(&first, grid, array.first));
        if (first && first->formula && first->formula->kind == FORMULA_DATA_TABLE)
            return FAIL(grid->ctx, QUIRE_INVALID_ARGUMENT, "Change its inputs, or clear all of it first.",
                        "it is part of the data table in %s", range_text(grid->ctx, array));
        if (!cell_is_dynamic(first) && !range_equal(range, range_of(array.first)))
            return FAIL(grid->ctx, QUIRE_INVALID_ARGUMENT,
                        text_format(grid->ctx, "Change all of it, or write %s first, which replaces the whole array.",
                                    address_text(grid->ctx, array.first)),
                        "it is part of the array formula in %s", range_text(grid->ctx, array));
        TRY(spill_collapse(sheet, array));
    }
    return 0;
}

int sheet_prepare(Sheet *sheet, Range range) {
    Context *ctx = sheet->book->ctx;
    TRY(sheet_load_tables(sheet));
    EACH (pivot, &sheet->pivots)
        if (range_overlaps((*pivot)->range, range) || range_overlaps(table_filter_range(*pivot), range))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Change its source, or use set_pivot_table or delete_pivot_table.",
                        "%s is part of the pivot table %s in %s", range_text(ctx, range),
                        text_or(xml_get((*pivot)->root, "name"), ""), range_text(ctx, (*pivot)->range));
    EACH (table, &sheet->tables)
        (*table)->header_edited |=
            range_overlaps((*table)->range, range) && range.first.row <= (*table)->range.first.row;
    TRY(prepare_arrays(sheet, range));
    Cell *cell = NULL;
    if (range_is_cell(range))
        TRY(grid_find_cell(&cell, sheet->grid, range.first));
    /* One cell that only borrows a formula can leave its group as it is. */
    if (!range_is_cell(range))
        TRY(sheet_unshare(sheet, range));
    else if (cell && cell->formula && cell->formula->kind == FORMULA_SHARED && cell->formula->text.size)
        TRY(unshare_from(sheet, range, range.first.row));
    return sheet_mark_edited(sheet, range);
}

int sheet_clear(Sheet *sheet, Range range, bool styles) {
    TRY(sheet_prepare(sheet, range));
    sheet_forget_arrays(sheet, range);
    return grid_visit(sheet->grid, range.first.row, range.last.row, false, clear_row,
                      &(Clearing){sheet->book, range, styles, {0}});
}

typedef struct Survey {
    Range within, content;
    Address uncalculated;
    bool distrusts; /* The file asks to be calculated on opening, so its values may be placeholders. */
} Survey;

static int survey_row(void *payload, Row *row) {
    Survey *survey = payload;
    EACH (cell, &row->cells) {
        Address address = {row->number, cell->column};
        if (!cell_has_content(cell) || !range_contains(survey->within, address))
            continue;
        survey->content = range_union(survey->content, range_of(address));
        if (!survey->uncalculated.row && cell->formula && (!cell->value.data || survey->distrusts))
            survey->uncalculated = address;
    }
    return 0;
}

int sheet_content(Range *out, Sheet *sheet, Range within) {
    Survey survey = {.within = within};
    TRY(grid_visit(sheet->grid, within.first.row, within.last.row, false, survey_row, &survey));
    *out = survey.content;
    return 0;
}

int sheet_require_values(Sheet *sheet, Range range, const char *purpose) {
    Context *ctx = sheet->book->ctx;
    const Table *stale;
    TRY(workbook_catch_up(sheet->book));
    TRY(sheet_stale_pivot(&stale, sheet, range));
    if (stale)
        return FAIL(
            ctx, QUIRE_INVALID_ARGUMENT, "Put refresh_pivot_tables before this, which renews it or says why it cannot.",
            "the pivot table in %s has no current values %s", place_text(ctx, sheet->name, stale->range), purpose);
    Survey survey = {.within = range, .distrusts = workbook_has_placeholders(sheet->book)};
    TRY(grid_visit(sheet->grid, range.first.row, range.last.row, true, survey_row, &survey));
    EACH (array, &sheet->grid->arrays) {
        Survey first = {.within = range_of(array->first), .distrusts = survey.distrusts};
        if (range_overlaps(*array, range))
            TRY(grid_visit(sheet->grid, array->first.row, array->first.row, true, survey_row, &first));
        survey.uncalculated = first.uncalculated.row ? first.uncalculated : survey.uncalculated;
    }
    if (!survey.uncalculated.row)
        return 0;
    return FAIL(
        ctx, QUIRE_INVALID_ARGUMENT,
        "Leave recalc on, and define names before this operation. office_recalc says why a formula has no value.",
        "the formula in %s has no current value %s", place_text(ctx, sheet->name, range_of(survey.uncalculated)),
        purpose);
}
