#include "xlsx/xlsx.h"

#include "format/properties.h"
#include "xlsx/check/check.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/graph/dependencies.h"
#include "xlsx/links/links.h"
#include "xlsx/objects/imports.h"
#include "xlsx/objects/objects.h"
#include "xlsx/objects/workings.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/read/scan.h"
#include "xlsx/recalc/recalc.h"
#include "xlsx/structure/merges.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/remarks.h"

/* Whether an operation moves nothing that lies on cells, and records what it adds in `claims`. */
static bool keeps_claims(int (*run)(Step *)) {
    return run == xlsx_set_cells || run == xlsx_format_cells || run == xlsx_merge_cells || run == xlsx_add_link ||
           run == xlsx_set_validation || run == xlsx_add_sparklines || run == xlsx_add_comment ||
           run == xlsx_add_conditional_format || run == xlsx_set_rows || run == xlsx_set_columns;
}

static int end_step(const Step *step, int (*run)(Step *)) {
    EACH (sheet, &step->book->sheets) {
        if (!keeps_claims(run))
            sheet_drop_claims(*sheet);
        TRY(sheet_sync_headers(*sheet));
        TRY((*sheet)->grid && *sheet == step->sheet ? grid_trim(step->sheet->grid) : 0);
    }
    return 0;
}

static int run_step(Step step, int (*run)(Step *)) {
    if (run != xlsx_set_cells)
        workbook_forget_stored(step.book);
    step.book->looks_changed |= run == xlsx_format_cells || run == xlsx_set_columns || run == xlsx_set_rows ||
                                run == xlsx_clear_range || run == xlsx_copy_range;
    bool may_hide = run == xlsx_move_rows || run == xlsx_move_columns || run == xlsx_move_range ||
                    (run == xlsx_copy_range && !text_equal(json_string(step.op, "paste", "all"), "all"));
    TRY(may_hide ? step_run_hiding_nothing(&step, run) : run(&step));
    if (run != xlsx_set_cells || step.sheet->tables.count)
        workbook_forget_stored(step.book);
    return end_step(&step, run);
}

/* As on a group of sheets in Excel, which has each sheet once. */
static int run_together(Step step, int (*run)(Step *), const Json *names, Json *changes) {
    SCRATCH(scratch, step.ctx);
    LIST(Step) steps = {0};
    Map taken = {0};
    EACH_JSON (name, names) {
        TRY(workbook_sheet_to_edit(&step.sheet, step.book, name->valuestring));
        if (map_get(&taken, step.sheet->name))
            return INVALID(&step, "Name each sheet once.", "sheet has \"%s\" twice", step.sheet->name);
        step.change = json_add_object(step.ctx, changes, NULL);
        TRY(map_put(&scratch, &taken, step.sheet->name, step.sheet));
        TRY(LIST_ADD(&scratch, &steps, step));
    }
    if (!steps.count)
        return 0;
    workbook_forget_stored(step.book);
    TRY(shift_sheets_together(steps.items, steps.count, run));
    workbook_forget_stored(step.book);
    EACH (each, &steps)
        TRY(grid_trim(each->sheet->grid));
    return end_step(&step, run);
}

/* A chart sheet has no cells, but its chart can be changed, and it can be shown or hidden. */
static int take_sheet(Step *step, int (*run)(Step *), const char *name) {
    Sheet *sheet = name ? workbook_find_sheet(step->book, slice_of(name)) : NULL;
    if (!name && step->book->sheets.count == 1)
        sheet = step->book->sheets.items[0];
    if (!sheet || sheet->has_cells || !sheet->part || (run != xlsx_set_chart && run != xlsx_set_sheet))
        return workbook_sheet_to_edit(&step->sheet, step->book, name);
    EACH_JSON (argument, step->op)
        if (run == xlsx_set_chart ? text_in(argument->string, "at width height")
                                  : !text_in(argument->string, "op sheet state active"))
            return INVALID(step, "Leave it out.", "%s does not apply to the chart sheet \"%s\"", argument->string,
                           sheet->name);
    step->sheet = sheet;
    return 0;
}

/* With a list of sheets, each gets its own entry in the change. */
static int run_on_sheets(Step step, int (*run)(Step *)) {
    const Json *names = json_get(step.op, "sheet");
    if (!cJSON_IsArray(names)) {
        /* A table, a name or Plan!A1 says which sheet is meant. */
        const Json *ranges = names || step.book->sheets.count == 1 ? NULL : json_get(step.op, "range");
        const char *range = cJSON_GetStringValue(json_first(ranges) ? json_first(ranges) : ranges);
        TRY(range ? workbook_cells(&step.sheet, &(Range){0}, step.book, NULL, range) : 0);
        TRY(take_sheet(&step, run, range ? step.sheet->name : json_string(step.op, "sheet", NULL)));
        return run_step(step, run);
    }
    Json *changes = json_add_array(step.ctx, step.change, "sheets");
    if (shifts_together(run))
        return run_together(step, run, names, changes);
    EACH_JSON (name, names) {
        TRY(take_sheet(&step, run, name->valuestring));
        step.change = json_add_object(step.ctx, changes, NULL);
        TRY(run_step(step, run));
    }
    return 0;
}

#define DEFINE_RUNNER(name, runner)                                                         \
    static int run_##name(Edit *edit, const Json *op, Json *change) {                       \
        return runner((Step){edit->ctx, edit, edit->model, NULL, op, change}, xlsx_##name); \
    }
#define ON_SHEETS(name) DEFINE_RUNNER(name, run_on_sheets)
#define ON_WORKBOOK(name) DEFINE_RUNNER(name, run_step)
#define ENTRY(name) {#name, run_##name},

SHEET_OPERATIONS(ON_SHEETS)
WORKBOOK_OPERATIONS(ON_WORKBOOK)

static const Operation operations[] = {
    SHEET_OPERATIONS(ENTRY) WORKBOOK_OPERATIONS(ENTRY){"set_properties", properties_set}, {NULL, NULL}};

static int open_workbook(Edit *edit) {
    Workbook *book;
    TRY(workbook_open(&book, edit->package));
    book->calculator = json_boolean(edit->arguments, "recalc", true) ? edit->calculator : NULL;
    book->had_placeholders = workbook_has_placeholders(book);
    book->result = edit->result;
    book->edit = edit;
    edit->model = book;
    return 0;
}

int xlsx_outdate_all(Edit *edit) {
    TRY(workbook_outdate_pivots(edit->model));
    return workbook_drop_all_values(edit->model);
}

static int calculate(Edit *edit) {
    Workbook *book = edit->model;
    bool is_whole = json_boolean(edit->arguments, "recalc", false), lacks_values;
    book->is_renamed = edit->is_renamed;
    if (book->calculator) {
        Recalculation job = {edit->calculator, edit->result, is_whole, .is_after_edit = true,
                             .original = edit->original};
        bool is_watched = json_get(edit->arguments, "watch");
        job.is_whole |= is_watched && workbook_has_placeholders(book);
        return is_whole || is_watched || workbook_may_be_outdated(book) ? workbook_calculate(book, &job) : 0;
    }
    for (bool has_marked = true; has_marked;) {
        TRY(workbook_drop_stale_values(&lacks_values, book));
        TRY(workbook_mark_stale_pivots(&has_marked, book));
    }
    if (lacks_values && edit->calculator)
        context_warn(edit->ctx, "not_calculated",
                     "Some formulas have no value until office_recalc, or Excel, calculates them.");
    return 0;
}

static int finish(Edit *edit) {
    Workbook *book = edit->model;
    TRY(workbook_settle_imports(book));
    TRY(workbook_refit_charts(edit));
    TRY(workbook_settle_formulas(book, false));
    TRY(workbook_update_due_links(book));
    TRY(workbook_finish_new_sheets(edit));
    TRY(calculate(edit));
    workbook_warn_of_stale_pivots(book);
    TRY(workbook_warn_of_rejected_values(book));
    TRY(workbook_report_remarks(book));
    EACH (sheet, &book->sheets)
        if ((*sheet)->is_new)
            TRY(columns_fit(*sheet, 1, LAST_COLUMN, true));
    TRY(workbook_refresh_caches(book));
    TRY(workbook_fit_labels(edit));
    TRY(workbook_save(book));
    return workbook_sweep_strings(book);
}

const Format xlsx_format = {.name = "xlsx",
                            .read = workbook_read,
                            .open = open_workbook,
                            .generate = xlsx_generate,
                            .finish = finish,
                            .operations = operations,
                            .calculates = true};
