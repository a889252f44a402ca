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

int step_column(uint32_t *out, Step *step, Range range, const char *name) {
    TextList headers = {0};
    for (*out = range.first.column; *out <= MIN(range.last.column, step->sheet->grid->used.last.column); ++*out) {
        const char *header;
        TRY(sheet_text_at(&header, step->ctx, step->sheet, (Address){range.first.row, *out}));
        if (*header && unicode_equal_caseless(slice_trim(slice_of(header)), slice_trim(slice_of(name))))
            return 0;
        TRY(LIST_ADD(step->ctx, &headers, header));
    }
    if (column_parse(out, slice_of(name)) && *out >= range.first.column && *out <= range.last.column)
        return 0;
    return INVALID(step, suggest_hint(step->ctx, name, "headers", &headers),
                   "\"%s\" is neither a header nor a column's letter in %s", text_brief(step->ctx, name, 80),
                   range_text(step->ctx, range));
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
