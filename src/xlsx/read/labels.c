/* What a person would call some cells: by the text to their left, and by the heading above them. */
#include "base/number.h"
#include "xlsx/edit/edit.h"
#include "xlsx/read/trace.h"
#include "xlsx/value.h"

enum { LONGEST_LABEL = 60, LONGEST_UNIT = 4, FARTHEST_HEADING = 200, FIRST_YEAR = 1900, LAST_YEAR = 2200 };

static int value_at(Value *out, Context *ctx, Sheet *sheet, Address address) {
    Cell *cell = NULL;
    if (address.row && address.column)
        TRY(grid_find_cell(&cell, sheet->grid, address));
    TRY(value_of_cell(out, ctx, sheet->book, cell));
    out->kind = out->kind == VALUE_TEXT && !slice_trim(out->text).size ? VALUE_NONE : out->kind;
    return 0;
}

static int label_at(const char **out, Context *ctx, Sheet *sheet, Address address) {
    TRY(sheet_text_at(out, ctx, sheet, address));
    *out = text_brief(ctx, slice_copy(ctx, slice_trim(slice_of(*out))), LONGEST_LABEL);
    return 0;
}

/* The first of the nearest texts that stand together. A short one apart from it, such as a unit, is passed over. */
static int row_label(const char **out, Context *ctx, Sheet *sheet, Address address) {
    uint32_t found = 0, date = 0;
    bool is_short = false;
    Row *row;
    *out = NULL;
    TRY(grid_find_row(&row, sheet->grid, address.row));
    for (size_t at = row ? row->cells.count : 0; at-- > 0;) {
        const Cell *cell = &row->cells.items[at];
        Value value;
        if (cell->column >= address.column)
            continue;
        TRY(value_of_cell(&value, ctx, sheet->book, cell));
        date = value.kind == VALUE_DATE ? cell->column : date;
        if (value.kind != VALUE_TEXT || !slice_trim(value.text).size)
            continue;
        if (found && cell->column + 1 != found && !is_short)
            break;
        found = cell->column;
        is_short = value.text.size <= LONGEST_UNIT;
    }
    return found || date ? label_at(out, ctx, sheet, (Address){address.row, found ? found : date}) : 0;
}

/* A number heads a column if it is a year next to the year before or after it. */
static int is_year(bool *out, Context *ctx, Sheet *sheet, Address address, Value value) {
    double year, other;
    *out = false;
    if (value.kind != VALUE_NUMBER || !number_parse(&year, value.text) || year < FIRST_YEAR || year > LAST_YEAR ||
        year != (int)year)
        return 0;
    for (int side = -1; side <= 1; side += 2) {
        TRY(value_at(&value, ctx, sheet, (Address){address.row, (uint32_t)((int)address.column + side)}));
        *out |= value.kind == VALUE_NUMBER && number_parse(&other, value.text) && other == year + side;
    }
    return 0;
}

/* Whether a text or a date is one more value in a list: it stands below a number, and has none of its kind beside it
 * but its row's label. */
static int is_listed_value(bool *out, Context *ctx, Sheet *sheet, Address address, ValueKind kind) {
    enum { LONGEST_RUN = 8 };
    Value left, beyond, right, above = {.kind = kind};
    TRY(value_at(&left, ctx, sheet, (Address){address.row, address.column - 1}));
    TRY(value_at(&beyond, ctx, sheet, (Address){address.row, address.column > 2 ? address.column - 2 : 0}));
    TRY(value_at(&right, ctx, sheet, (Address){address.row, address.column + 1}));
    *out = left.kind == VALUE_TEXT && right.kind != kind && (kind == VALUE_DATE || beyond.kind != VALUE_TEXT);
    for (int run = 0; *out && run < LONGEST_RUN && (above.kind == VALUE_TEXT || above.kind == VALUE_DATE); run++) {
        address.row--;
        TRY(value_at(&above, ctx, sheet, address));
    }
    *out &= above.kind == VALUE_NUMBER;
    return 0;
}

/* The nearest heading above. Among texts or dates, that is the first of those that stand together. */
static int column_label(const char **out, Context *ctx, Sheet *sheet, Address address) {
    const Table *table = sheet_table_at(sheet, address);
    uint32_t found = 0;
    Value own, value;
    *out = NULL;
    if (table && table_has_header(table) && address.row > table->range.first.row)
        return label_at(out, ctx, sheet, (Address){table->range.first.row, address.column});
    TRY(value_at(&own, ctx, sheet, address));
    for (Address at = address; --at.row;) {
        bool is_heading;
        at.row = address.row - at.row == FARTHEST_HEADING ? MIN(at.row, sheet->grid->used.first.row) : at.row;
        TRY(value_at(&value, ctx, sheet, at));
        TRY(is_year(&is_heading, ctx, sheet, at, value));
        if (value.kind == VALUE_TEXT || (value.kind == VALUE_DATE && own.kind != VALUE_DATE)) {
            bool is_value;
            TRY(is_listed_value(&is_value, ctx, sheet, at, value.kind));
            is_heading = !is_value;
        }
        if (found && !is_heading)
            break;
        found = is_heading ? at.row : found;
        if (found && own.kind != VALUE_TEXT)
            break;
    }
    return found ? label_at(out, ctx, sheet, (Address){found, address.column}) : 0;
}

static const char *span_of(Context *ctx, const char *first, const char *last) {
    return first && last && !text_equal(first, last) ? text_format(ctx, "%s … %s", first, last) : text_or(first, last);
}

int sheet_labels(const char **rows, const char **columns, Context *ctx, Sheet *sheet, Range range) {
    const char *first, *last = NULL;
    TRY(row_label(&first, ctx, sheet, range.first));
    if (range_height(range) > 1)
        TRY(row_label(&last, ctx, sheet, (Address){range.last.row, range.first.column}));
    *rows = span_of(ctx, first, last);
    last = NULL;
    TRY(column_label(&first, ctx, sheet, range.first));
    if (range_width(range) > 1)
        TRY(column_label(&last, ctx, sheet, (Address){range.first.row, range.last.column}));
    *columns = span_of(ctx, first, last);
    return 0;
}
