/* Telling a row such as "Average" that sums up the records from a record that is called so. */
#include "base/number.h"
#include "xlsx/layout.h"
#include "xlsx/read/source.h"

#include <math.h>

enum { MOST_STATISTICS = 8 };

/* The word of a label that names a statistic, in lower case; or NULL. */
static const char *statistic_in(Context *ctx, const SourceCell *label) {
    for (Slice rest = slice_of(label ? label->text : NULL), word; rest.size && slice_split(&word, &rest, ' ');)
        if (layout_names_statistic(ctx, word))
            return text_lower(ctx, slice_copy(ctx, (Slice){word.data, strcspn(word.data, " :.")}));
    return NULL;
}

static bool is_record(Context *ctx, const SourceCell *label) {
    return !label || (!statistic_in(ctx, label) && layout_label(ctx, slice_of(label->text)) != LABEL_TOTAL);
}

/* Whether a figure is that statistic of a column of the records, as far as it shows. */
static bool works_out(Context *ctx, const SourceSheet *sheet, Range records, const SourceCell *figure,
                      const char *word) {
    LIST(double) numbers = {0};
    double sum = 0, result;
    for (uint32_t row = records.first.row; row <= records.last.row; row++) {
        const SourceCell *cell = source_cell(sheet, row, figure->address.column, false);
        if (cell && cell->is_number && !LIST_ADD(ctx, &numbers, cell->number))
            sum += cell->number;
    }
    size_t count = numbers.count;
    if (count < 2)
        return false;
    LIST_SORT(&numbers, number_order);
    if (text_equal(word, "count"))
        result = (double)count;
    else if (text_equal(word, "median"))
        result = (numbers.items[count / 2] + numbers.items[(count - 1) / 2]) / 2;
    else if (text_in(word, "min minimum"))
        result = numbers.items[0];
    else if (text_in(word, "max maximum"))
        result = numbers.items[count - 1];
    else
        result = sum / (double)count;
    const char *point = strchr(figure->text, '.');
    double decimals = (point ? (double)strspn(point + 1, "0123456789") : 0) + (strchr(figure->text, '%') ? 2 : 0);
    return fabs(result - figure->number) <= pow(10, -decimals) / 2;
}

/* "Average" is also a grade. */
static bool are_grades(Context *ctx, const SourceSheet *sheet, Range records) {
    for (uint32_t row = records.first.row; row <= MIN(records.last.row, records.first.row + MOST_STATISTICS); row++) {
        const SourceCell *label = source_leading_text(sheet, records, row);
        if (label && text_in(text_lower(ctx, label->text), "excellent good fair poor bad high low"))
            return true;
    }
    return false;
}

static bool is_set_apart(const SourceCell *label, const SourceCell *record) {
    return (strchr(label->text, ':') && !(record && strchr(record->text, ':'))) ||
           (json_boolean(label->described, "bold", false) &&
            !(record && json_boolean(record->described, "bold", false)));
}

bool source_is_statistic(const SourceSheet *sheet, Range range, uint32_t row) {
    SCRATCH(scratch, sheet->ctx);
    const SourceCell *label = source_leading_text(sheet, range, row);
    const char *word = statistic_in(&scratch, label);
    if (!word)
        return false;
    for (uint32_t column = range.first.column; column <= range.last.column; column++) {
        const SourceCell *cell = source_cell(sheet, row, column, false);
        if (cell && cell->is_statistic)
            return true;
    }
    for (uint32_t below = row + 1; below <= range.last.row; below++)
        if (below > row + MOST_STATISTICS || (source_filled(sheet, range, below, false) > 1 &&
                                              is_record(&scratch, source_leading_text(sheet, range, below))))
            return false;
    Range records = {{source_header_end(sheet, range) + 1, range.first.column}, {row - 1, range.last.column}};
    while (records.last.row > records.first.row &&
           (!source_filled(sheet, range, records.last.row, false) ||
            !is_record(&scratch, source_leading_text(sheet, range, records.last.row))))
        records.last.row--;
    if (records.last.row <= records.first.row || are_grades(&scratch, sheet, records))
        return false;
    if (layout_names_statistic(&scratch, slice_of(label->text)) &&
        is_set_apart(label, source_leading_text(sheet, range, records.last.row)))
        return true;
    size_t figures = 0, right = 0;
    for (uint32_t column = range.first.column; column <= range.last.column; column++) {
        const SourceCell *cell = source_cell(sheet, row, column, false);
        if (!cell || !cell->is_number)
            continue;
        figures++;
        right += works_out(&scratch, sheet, records, cell, word);
    }
    return right && 2 * right >= figures;
}
