/* Fills in a pivot table's cells, in Excel's tabular layout, so that a reader that cannot pivot sees them too. */
#include "xlsx/look/look.h"
#include "xlsx/objects/pivot.h"

typedef struct Writer {
    Pivot *pivot;
    Step *step;
    Context *scratch;
} Writer;

static Address place_at(const Pivot *pivot, size_t row, size_t column) {
    return (Address){pivot->place.first.row + (uint32_t)row, pivot->place.first.column + (uint32_t)column};
}

static int put_text(Writer *writer, size_t row, size_t column, const char *text) {
    return cell_write(writer->step->sheet, place_at(writer->pivot, row, column),
                      json_new_string(writer->scratch, text));
}

static Json *item_json(Context *ctx, const PivotItem *item) {
    ValueKind kind = item->value.kind;
    if (kind == VALUE_NUMBER)
        return json_new_number(ctx, item->number);
    if (kind == VALUE_BOOLEAN)
        return json_new_boolean(ctx, slice_is(item->value.text, "TRUE"));
    Json *cell = json_new_object(ctx);
    json_add_string(ctx, cell, "value", kind ? item->value.text.data : "(blank)");
    json_add_string(ctx, cell, "type", kind == VALUE_DATE ? "date" : kind == VALUE_ERROR ? "error" : NULL);
    return cell;
}

static int put_labels(Writer *writer, const PivotAxis *axis, size_t line, size_t row, size_t column) {
    bool down = axis == &writer->pivot->columns;
    for (size_t level = pivot_repeated(axis, line); level < axis->fields.count; level++)
        TRY(cell_write(writer->step->sheet,
                       place_at(writer->pivot, row + (down ? level : 0), column + (down ? 0 : level)),
                       item_json(writer->scratch, axis->lines.items[line]->items[axis->fields.items[level]])));
    return 0;
}

static Json *aggregate_json(Context *ctx, const Aggregate *aggregate, const char *function) {
    if (!aggregate->values)
        return json_new_null(ctx);
    if (text_equal(function, "count"))
        return json_new_number(ctx, (double)aggregate->values);
    if (aggregate->error || (text_equal(function, "average") && !aggregate->numbers))
        return item_json(ctx, aggregate->error ? aggregate->error
                                               : &(PivotItem){.value = {VALUE_ERROR, slice_of("#DIV/0!")}});
    return json_new_number(ctx, text_equal(function, "sum")   ? aggregate->sum
                                : text_equal(function, "min") ? aggregate->least
                                : text_equal(function, "max") ? aggregate->greatest
                                                              : aggregate->sum / (double)aggregate->numbers);
}

static size_t column_groups(const Pivot *pivot) {
    return pivot->columns.lines.count + (pivot->columns.fields.count > 0);
}

static int put_header(Writer *writer) {
    const Pivot *pivot = writer->pivot;
    size_t left = pivot->rows.fields.count, values = pivot->values.count, last = pivot_header_rows(pivot) - 1,
           levels = pivot->columns.fields.count;
    for (size_t level = 0; level < left; level++)
        TRY(put_text(writer, last, level, pivot->fields.items[pivot->rows.fields.items[level]].name));
    for (size_t level = 0; levels && level < pivot_column_levels(pivot); level++)
        TRY(put_text(writer, 0, left + level,
                     level < levels ? pivot->fields.items[pivot->columns.fields.items[level]].name : "Values"));
    if (levels && values == 1)
        TRY(put_text(writer, 0, 0, pivot->values.items[0].name));
    for (size_t group = 0; group < column_groups(pivot); group++) {
        bool is_total = group == pivot->columns.lines.count;
        TRY(is_total ? 0 : put_labels(writer, &pivot->columns, group, 1, left + group * values));
        for (size_t value = 0; value < values; value++) {
            const char *name = pivot->values.items[value].name;
            if (is_total || values > 1 || !levels)
                TRY(put_text(writer, is_total ? 1 : last, left + group * values + value,
                             !is_total    ? name
                             : values > 1 ? text_format(writer->scratch, "Total %s", name)
                                          : "Grand Total"));
        }
    }
    return 0;
}

static int put_body(Writer *writer) {
    const Pivot *pivot = writer->pivot;
    size_t left = pivot->rows.fields.count, values = pivot->values.count, top = pivot_header_rows(pivot);
    for (size_t line = 0; line <= pivot->rows.lines.count; line++) {
        context_reset(writer->scratch);
        TRY(line < pivot->rows.lines.count ? put_labels(writer, &pivot->rows, line, top + line, 0)
                                           : put_text(writer, top + line, 0, "Grand Total"));
        for (size_t at = 0; at < column_groups(pivot) * values; at++)
            TRY(cell_write(writer->step->sheet, place_at(pivot, top + line, left + at),
                           aggregate_json(writer->scratch, pivot_aggregate(pivot, line, at / values, at % values),
                                          pivot->values.items[at % values].function)));
        TRY(grid_trim(writer->step->sheet->grid));
    }
    return 0;
}

static int dress(Pivot *pivot, Step *step) {
    Context *ctx = step->ctx;
    Range place = pivot->place, header = place, totals = place;
    header.last.row = place.first.row + pivot_header_rows(pivot) - 1;
    totals.first.row = place.last.row;
    for (uint32_t column = place.first.column + (uint32_t)pivot->rows.fields.count, at = 0; column <= place.last.column;
         column++, at++) {
        const char *format = pivot->values.items[at % pivot->values.count].format;
        if (format)
            TRY(step_run(step, xlsx_format_cells, "{\"range\":%s,\"number_format\":%s}",
                         range_text(ctx, (Range){{header.last.row + 1, column}, {place.last.row, column}}), format));
    }
    TRY(step_run(step, xlsx_format_cells, "{\"range\":[%s,%s],\"bold\":true,\"fill\":\"accent1+80\"}",
                 range_text(ctx, header), range_text(ctx, totals)));
    return columns_fit(step->sheet, place.first.column, place.last.column, true);
}

int pivot_write_cells(Pivot *pivot, Step *step) {
    SCRATCH(scratch, step->ctx);
    Writer writer = {pivot, step, &scratch};
    Address corner = pivot->place.first;
    uint64_t top = corner.row + (pivot->filters.count ? pivot->filters.count + 1 : 0),
             bottom = top + pivot_header_rows(pivot) + pivot->rows.lines.count;
    uint64_t right = corner.column + pivot->rows.fields.count + column_groups(pivot) * pivot->values.count - 1;
    if (bottom > LAST_ROW || right > LAST_COLUMN)
        return INVALID(step, "Use fields with fewer different values.", "the pivot table would not fit on the sheet");
    pivot->place = (Range){{(uint32_t)top, corner.column}, {(uint32_t)bottom, (uint32_t)right}};
    Range taken;
    TRY(sheet_content(&taken, step->sheet, (Range){corner, pivot->place.last}));
    if (taken.first.row)
        return INVALID(step, "Pick an empty place, such as a new sheet.",
                       "the pivot table needs %s, and %s is not empty",
                       range_text(step->ctx, (Range){corner, pivot->place.last}), range_text(step->ctx, taken));
    EACH (filter, &pivot->filters) {
        const PivotField *field = &pivot->fields.items[*filter];
        TRY(cell_write(step->sheet, corner, json_new_string(&scratch, field->name)));
        TRY(cell_write(step->sheet, (Address){corner.row++, corner.column + 1},
                       pivot_chosen(field) ? item_json(&scratch, pivot_chosen(field))
                                           : json_new_string(&scratch, "(All)")));
    }
    TRY(put_header(&writer));
    TRY(put_body(&writer));
    return dress(pivot, step);
}
