/* Writing values and formulas into cells. */
#include "base/number.h"
#include "base/unicode.h"
#include "calc/dates.h"
#include "xlsx/edit/edit.h"
#include "xlsx/escapes.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/rich.h"

#include <math.h>

#define CELL_HINT                                                                                               \
    "A cell is a number, text, true, false, null, {\"formula\":\"A1*2\"}, {\"markdown\":\"m<sup>2</sup>\"} or " \
    "{\"value\":\"2026-03-01\",\"type\":\"date\"}."

/* Marks a formula that waits for a name or a table. It travels with the formula, and is never saved. */
#define WAITING "waiting"

/* Empties a cell but for its style. */
static int clear_cell(Cell **cell, Row **row, Sheet *sheet, Address address) {
    TRY(sheet_prepare(sheet, range_of(address)));
    TRY(grid_edit_cell(cell, row, sheet->grid, address));
    sheet->book->formulas_changed |= (*cell)->formula != NULL;
    (*cell)->formula = NULL;
    cell_drop_value(*cell, (*row)->memory);
    attributes_set(&(*cell)->attributes, (*row)->memory, "cm", NULL);
    return 0;
}

static int write_formula(Sheet *sheet, Row *row, Cell *cell, const char *typed, bool may_wait) {
    Workbook *book = sheet->book;
    Storing storing = {sheet, {row->number, cell->column}, .may_wait = may_wait};
    TRY(formula_store_in_cell(&storing, row->memory, book, typed));
    NEED(cell->formula = NEW(row->memory, Formula));
    cell->formula->text = storing.text;
    book->formulas_changed = true;
    book->has_waiting_formulas |= storing.is_waiting;
    if (storing.is_waiting)
        attributes_set(&cell->formula->attributes, row->memory, WAITING, "1");
    if (storing.is_waiting || !storing.needs_array)
        return 0;
    const char *mark;
    TRY(workbook_dynamic_mark(&mark, book));
    cell->formula->kind = FORMULA_ARRAY;
    cell->formula->ref = range_of(storing.cell);
    attributes_set(&cell->attributes, row->memory, "cm", mark);
    return 0;
}

typedef struct Settling {
    Sheet *sheet;
    bool may_wait;
} Settling;

static int settle_row(void *payload, Row *row) {
    const Settling *job = payload;
    Sheet *sheet = job->sheet;
    EACH (cell, &row->cells) {
        if (!cell->formula || !attributes_flag(cell->formula->attributes, WAITING))
            continue;
        row_changed(row);
        int status = write_formula(
            sheet, row, cell, slice_copy(row->memory, escapes_decode(row->memory, cell->formula->text)), job->may_wait);
        if (status) {
            context_locate_error(row->memory, "%s",
                                 place_text(row->memory, sheet->name, range_of((Address){row->number, cell->column})));
            return status;
        }
    }
    return 0;
}

int workbook_settle_formulas(Workbook *book, bool may_wait) {
    bool has_any = book->has_waiting_formulas;
    book->has_waiting_formulas = false;
    workbook_forget_stored(book);
    EACH (sheet, &book->sheets)
        if (has_any && (*sheet)->grid)
            TRY(grid_visit((*sheet)->grid, 1, LAST_ROW, true, settle_row, &(Settling){*sheet, may_wait}));
    return 0;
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

static int write_runs(Workbook *book, Row *row, Cell *cell, XmlNode *runs) {
    cell_set_rich_text(cell, row, book, runs);
    return utf16_length(escapes_decode(row->memory, cell->value)) <= LONGEST_TEXT
               ? 0
               : FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, "Split it over several cells.",
                      "a cell holds at most %d characters", LONGEST_TEXT);
}

/* A value that comes with a formula is ignored: only an engine may give one. */
static int write_object(Sheet *sheet, Row *row, Cell *cell, const Json *content) {
    Workbook *book = sheet->book;
    EACH_JSON (member, content)
        if (!text_in(member->string, "value type formula") ||
            (!text_equal(member->string, "value") && !cJSON_IsString(member)))
            return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, CELL_HINT, "a cell cannot have this \"%s\"",
                        text_brief(book->ctx, member->string, 40));
    const char *type = json_string(content, "type", NULL), *text = json_string(content, "value", "");
    if (json_get(content, "formula"))
        return write_formula(sheet, row, cell, json_string(content, "formula", ""), true);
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

/* Under a date's format, 2026-03-01 is that date, as it is when typed in Excel. */
static int write_bare(Workbook *book, Row *row, Cell *cell, const Json *content) {
    const NumberFormat *format = NULL;
    if (cell->style && content_spells_date(content, book))
        TRY(workbook_number_format(&format, book, cell->style));
    return format && format->is_date ? write_date(book, row, cell, content->valuestring)
                                     : write_scalar(book, row, cell, content);
}

bool content_spells_date(const Json *content, const Workbook *book) {
    double serial;
    return cJSON_IsString(content) && is_digit(*content->valuestring) &&
           date_parse_iso(&serial, slice_of(content->valuestring), book->date1904);
}

int cell_write(Sheet *sheet, Address address, const Json *content) {
    Context *ctx = sheet->book->ctx;
    Cell *cell;
    Row *row;
    TRY(grid_find_cell(&cell, sheet->grid, address));
    if (!cell && cJSON_IsNull(content))
        return 0;
    SCRATCH(scratch, ctx);
    XmlNode *runs = NULL;
    bool is_same = false, is_markdown = json_string(content, "markdown", NULL) && !content->child->next;
    int status = is_markdown || (cell && cJSON_IsString(content))
                     ? cell_rewrite(&runs, &is_same, &scratch, sheet, address, content)
                     : 0;
    if (is_same && !status)
        return 0;
    if (!status)
        status = clear_cell(&cell, &row, sheet, address);
    if (!status && runs)
        status = write_runs(sheet->book, row, cell, runs);
    else if (!status)
        status = cJSON_IsObject(content) ? write_object(sheet, row, cell, content)
                                         : write_bare(sheet->book, row, cell, content);
    if (!status && cell->formula)
        status = cell_show_date_formula(sheet, address);
    if (status)
        context_locate_error(ctx, "%s", place_text(ctx, sheet->name, range_of(address)));
    return status;
}

int cell_write_formula(Sheet *sheet, Address address, const char *formula) {
    SCRATCH(scratch, sheet->book->ctx);
    Json *content = json_new_object(&scratch);
    json_add_string(&scratch, content, "formula", formula);
    return cell_write(sheet, address, content);
}

int sheet_write_rows(Range *written, Sheet *sheet, Address corner, const Json *rows, CellWriter write) {
    Address address = corner;
    *written = (Range){0};
    EACH_JSON (row, rows) {
        address.column = corner.column;
        EACH_JSON (content, row) {
            if (address.column > LAST_COLUMN || address.row > LAST_ROW)
                return FAIL(sheet->book->ctx, QUIRE_INVALID_ARGUMENT, "Split the data over several sheets.",
                            "a sheet has at most %d rows and %d columns", LAST_ROW, LAST_COLUMN);
            TRY(write(sheet, address, content));
            *written = range_union(*written, range_of(address));
            address.column++;
        }
        address.row++;
        TRY(grid_trim(sheet->grid));
    }
    return 0;
}
