/* Editing a workbook. The model of an Edit is the Workbook. */
#pragma once

#include "format/format.h"
#include "xlsx/names.h"

/* One operation at work on one sheet. */
typedef struct Step {
    Context *ctx;
    Edit *edit;
    Workbook *book;
    Sheet *sheet; /* Ready to edit. NULL in an operation on the whole workbook. */
    const Json *op;
    Json *change;
} Step;

/* The operations that run once for each sheet that `sheet` names, and those that do not. Each is xlsx_NAME. */
// clang-format off
#define SHEET_OPERATIONS(X) \
    X(add_data_table) X(goal_seek) \
    X(add_chart) X(add_comment) X(add_conditional_format) X(add_link) X(add_picture) X(add_pivot_table) \
    X(add_sparklines) X(add_table) X(clear_range) X(copy_range) X(delete_cells) X(delete_chart) X(delete_columns) \
    X(delete_picture) X(delete_pivot_table) X(delete_rows) X(extend) X(format_cells) X(insert_cells) \
    X(insert_columns) X(insert_rows) X(merge_cells) X(move_columns) X(move_range) X(move_rows) X(protect_sheet) \
    X(remove_duplicates) X(set_cells) X(set_chart) X(set_columns) X(set_filter) X(set_pivot_table) \
    X(set_print) X(set_rows) X(set_sheet) X(set_validation) X(sort_range)
#define WORKBOOK_OPERATIONS(X) \
    X(add_sheet) X(append_rows) X(copy_sheet) X(delete_name) X(delete_sheet) X(delete_table) X(fill) X(move_sheet) \
    X(break_links) X(update_links) X(refresh_pivot_tables) \
    X(rename_sheet) X(replace_text) X(scrub) X(set_calculation) X(set_name) X(set_segments) X(set_table)
// clang-format on

#define DECLARE_OPERATION(name) int xlsx_##name(Step *step);
SHEET_OPERATIONS(DECLARE_OPERATION)
WORKBOOK_OPERATIONS(DECLARE_OPERATION)
#undef DECLARE_OPERATION

#define INVALID(step, hint, ...) FAIL((step)->ctx, QUIRE_INVALID_ARGUMENT, hint, __VA_ARGS__)

/* The cells on the step's sheet that an argument names: a range, a defined name or a table. */
int step_range(Range *out, Step *step, const char *key);
/* The same for one that may be a list of them. */
int step_ranges(RangeList *out, Step *step, const char *key);
typedef LIST(uint32_t) ColumnNumbers;
/* Whether `name` is the letter of one of its columns. */
bool range_has_letter(uint32_t *out, Range range, const char *name);
/* The columns with a header in the first row of `range`, in its own letter case if any has that; or else the one with
 * that letter. The names that a query gives to columns count as headers. Fails if there is none. */
int step_columns(ColumnNumbers *out, Step *step, Range range, const char *name);
/* The same, and it fails if there are several. */
int step_column(uint32_t *out, Step *step, Range range, const char *name);
/* Says in the change which cells the step worked on. */
void step_report(Step *step, Range range);
/* Runs an operation that the step needs on its sheet. In `arguments`, %s is a quoted JSON string. */
int step_run(const Step *step, int (*run)(Step *), const char *arguments, ...) PRINTF(3, 4);

/* Cells */

/* Writes one cell as an operation gives it: a value, null, or an object such as {"formula": ...}. */
int cell_write(Sheet *sheet, Address address, const Json *content);
/* Whether it is a text that spells an ISO date or time. */
bool content_spells_date(const Json *content, const Workbook *book);
/* For cell_write: the x:is for {"markdown": ...}, or for a text that keeps words of the cell's runs; else NULL. */
int cell_rewrite(XmlNode **out, bool *is_same, Context *scratch, Sheet *sheet, Address address, const Json *content);
/* Writes a list of lists of them, each with cell_write or the like, and gives the range that they cover. */
typedef int (*CellWriter)(Sheet *sheet, Address address, const Json *content);
int sheet_write_rows(Range *written, Sheet *sheet, Address corner, const Json *rows, CellWriter write);
/* Writes a formula that is typed or stored. */
int cell_write_formula(Sheet *sheet, Address address, const char *formula);
/* Gives a date format to a formula in General that plainly gives a date. */
int cell_show_date_formula(Sheet *sheet, Address address);
/* For cells that were empty and have just been written. A column of them loses the number format of the one to their
 * left if it holds the shares of a whole, or would show mostly zeros. */
int sheet_show_fractions(Sheet *sheet, Range fresh);
/* Makes cells ready to be changed: fails inside a pivot table or on part of an array formula, shrinks a spill to its
 * first cell, gives each cell that shares a formula its own, and records the edit. */
int sheet_prepare(Sheet *sheet, Range range);
/* Gives each cell of the shared formulas that reach into a range a formula of its own. */
int sheet_unshare(Sheet *sheet, Range range);
/* Empties the cells of a range, or with `styles` removes them. */
int sheet_clear(Sheet *sheet, Range range, bool styles);
/* Takes the arrays within a range off the sheet's list, once their formulas go. */
void sheet_forget_arrays(Sheet *sheet, Range range);
/* Shrinks a spill to its first cell, and drops the values. */
int sheet_collapse_array(Sheet *sheet, Range array);
/* The part of a range up to the last row and column that have a value or a formula; zeroed if none has. */
int sheet_content(Range *out, Sheet *sheet, Range within);
/* Checks the formulas that waited for a name or a table. With `may_wait`, those that still lack it wait on. */
int workbook_settle_formulas(Workbook *book, bool may_wait);
/* Calculates what is outdated, and fails if the range then lacks a value. `purpose` ends "... to sort by". */
int sheet_require_values(Sheet *sheet, Range range, const char *purpose);
/* What a cell displays; "" if it is empty. */
int sheet_text_at(const char **out, Context *ctx, Sheet *sheet, Address address);

/* Generating */

int xlsx_generate(Edit *edit);
/* Fills an empty sheet from the `rows` or the `csv` that it is given. */
int sheet_write_content(Edit *edit, Sheet *sheet, const Json *wanted);
/* Makes a new sheet look finished: a header row that stands out and is frozen, number formats and fitted columns.
 * `options` is the sheet as the call gives it. Only the first rows are read. */
int sheet_finish_look(Edit *edit, Sheet *sheet, const Json *options);
/* After the operations: gives that look to the sheets that awaited their rows. */
int workbook_finish_new_sheets(Edit *edit);
/* Makes the empty cells right under a list part of it, as append_rows does: the ranges that ended at its last record
 * grow, and the formulas beside that are filled down. */
int workbook_grow_list(Workbook *book, const char *sheet_name, Range block);
