/* The arguments that many operations share. */
#include "base/suggest.h"
#include "base/unicode.h"
#include "xlsx/edit/edit.h"
#include "xlsx/value.h"

static int range_on_sheet(Range *out, Step *step, const char *text) {
    Sheet *sheet;
    TRY(workbook_cells(&sheet, out, step->book, step->sheet, text));
    return sheet == step->sheet ? 0
                                : INVALID(step, "Give that sheet as sheet.", "%s lies on \"%s\", not on \"%s\"",
                                          text_brief(step->ctx, text, 80), sheet->name, step->sheet->name);
}

int step_range(Range *out, Step *step, const char *key) {
    return range_on_sheet(out, step, json_string(step->op, key, ""));
}

int step_ranges(RangeList *out, Step *step, const char *key) {
    TextList texts = json_strings(step->ctx, json_get(step->op, key));
    if (!texts.count)
        TRY(LIST_ADD(step->ctx, &texts, json_string(step->op, key, "")));
    *out = (RangeList){0};
    EACH (text, &texts) {
        Range range;
        TRY(range_on_sheet(&range, step, *text));
        TRY(LIST_ADD(step->ctx, out, range));
    }
    return 0;
}

int sheet_text_at(const char **out, Context *ctx, Sheet *sheet, Address address) {
    Cell *cell;
    BUFFER(text, ctx);
    TRY(grid_find_cell(&cell, sheet->grid, address));
    if (cell && cell->value.data)
        TRY(value_add_displayed(&text, ctx, sheet->book, cell));
    *out = buffer_keep(&text, ctx);
    return 0;
}

bool range_has_letter(uint32_t *out, Range range, const char *name) {
    return column_parse(out, slice_of(name)) && *out >= range.first.column && *out <= range.last.column;
}

int step_columns(ColumnNumbers *out, Step *step, Range range, const char *name) {
    TextList headers = {0};
    ColumnNumbers exact = {0};
    Slice wanted = slice_trim(slice_of(name));
    uint32_t column, last = MIN(range.last.column, step->sheet->grid->used.last.column);
    *out = (ColumnNumbers){0};
    for (column = range.first.column; column <= last; column++) {
        const char *header;
        TRY(sheet_text_at(&header, step->ctx, step->sheet, (Address){range.first.row, column}));
        if (!*header)
            continue;
        if (unicode_equal_caseless(slice_trim(slice_of(header)), wanted))
            TRY(LIST_ADD(step->ctx, out, column));
        if (slice_equal(slice_trim(slice_of(header)), wanted))
            TRY(LIST_ADD(step->ctx, &exact, column));
        TRY(LIST_ADD(step->ctx, &headers, header));
    }
    if (exact.count)
        *out = exact;
    if (out->count)
        return 0;
    if (range_has_letter(&column, range, name))
        return LIST_ADD(step->ctx, out, column);
    return INVALID(step, suggest_hint(step->ctx, name, "headers", &headers),
                   "\"%s\" is neither a header nor a column's letter in %s", text_brief(step->ctx, name, 80),
                   range_text(step->ctx, range));
}

int step_column(uint32_t *out, Step *step, Range range, const char *name) {
    ColumnNumbers columns;
    uint32_t lettered;
    TRY(step_columns(&columns, step, range, name));
    *out = columns.items[0];
    if (columns.count == 1)
        return 0;
    BUFFER(cells, step->ctx);
    EACH (column, &columns) {
        /* Its letter is the only other name that such a column has. */
        if (range_has_letter(&lettered, range, name) && lettered == *column) {
            *out = lettered;
            return 0;
        }
        buffer_format(&cells, "%s%s", column == columns.items ? "" : ", ",
                      address_text(step->ctx, (Address){range.first.row, *column}));
    }
    return INVALID(step, "Give the column's letter instead.", "\"%s\" is the header of %zu columns, in %s",
                   text_brief(step->ctx, name, 80), columns.count,
                   text_brief(step->ctx, buffer_keep(&cells, step->ctx), 200));
}

void step_report(Step *step, Range range) {
    Area area = area_fixed(range);
    area.first.fixed_row = area.first.fixed_column = area.last.fixed_row = area.last.fixed_column = false;
    BUFFER(text, step->ctx);
    sheet_prefix_add(&text, step->sheet->name, NULL);
    area_add(&text, area);
    if (range.first.row)
        json_set(step->change, "range", json_new_string(step->ctx, buffer_keep(&text, step->ctx)));
}

int step_run(const Step *step, int (*run)(Step *), const char *arguments, ...) {
    BUFFER(text, step->ctx);
    va_list values;
    va_start(values, arguments);
    for (const char *at = arguments; *at; at++) {
        if (text_starts(at, "%s"))
            json_write_string(&text, slice_of(va_arg(values, const char *))), at++;
        else
            buffer_put(&text, *at);
    }
    va_end(values);
    Json *op;
    TRY(json_parse(&op, step->ctx, buffer_slice(&text), "an operation of quire's"));
    return run(&(Step){step->ctx, step->edit, step->book, step->sheet, op, json_new_object(step->ctx)});
}
