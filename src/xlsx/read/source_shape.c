/* Telling a table's header from its title, and its totals from its rows. */
#include "xlsx/layout.h"
#include "xlsx/pivot_lines.h"
#include "xlsx/read/source.h"
#include "xlsx/tables.h"

#include <math.h>

enum { MOST_HEADER_ROWS = 4, MOST_TITLE_ROWS = 6 };

/* Around what a row shows; zeroed if that is nothing. */
static Range filled_part(const SourceSheet *sheet, Range range, uint32_t row) {
    Range part = {0};
    for (uint32_t column = range.first.column; column <= range.last.column; column++)
        if (source_cell(sheet, row, column, false))
            part = range_union(part, range_of((Address){row, column}));
    return part;
}

static RowShape shape_of(const SourceSheet *sheet, Range range, uint32_t row) {
    RowShape shape = {.number = row};
    for (uint32_t column = range.first.column; column <= range.last.column; column++) {
        const SourceCell *cell = source_cell(sheet, row, column, false);
        if (cell)
            layout_add_cell(&shape, column, !cell->is_number);
    }
    return shape;
}

static bool is_empty_row(const SourceSheet *sheet, Range range, uint32_t row) {
    return source_shows(sheet, row, false) && !source_filled(sheet, range, row, false);
}

/* Whether the rows from this one up to a blank one are few, and all narrower than the table. */
static bool stands_apart(const SourceSheet *sheet, Range range, uint32_t row, Range widest, size_t width) {
    for (uint32_t at = row; at <= range.last.row && at <= row + MOST_TITLE_ROWS; at++) {
        size_t filled = source_filled(sheet, range, at, false);
        Range part = filled_part(sheet, range, at);
        if (is_empty_row(sheet, range, at))
            return at < widest.first.row;
        /* A header whose corner is empty lacks only its first cell. */
        if (filled >= width || (filled + 1 == width && part.first.column > widest.first.column))
            return false;
    }
    return false;
}

/* As for office_query, the header is the first of the widest rows near the top. Headings that leave the corner empty or
 * span columns belong to it. */
static bool is_title(const SourceSheet *sheet, Range range, uint32_t row, Range widest, size_t width) {
    size_t filled = source_filled(sheet, range, row, false);
    Range part = filled_part(sheet, range, row);
    if (!filled || stands_apart(sheet, range, row, widest, width))
        return true;
    EACH (merge, &sheet->merges)
        if (merge->first.row == row && filled > 1 && range_overlaps(*merge, range))
            return false;
    if (part.first.column > widest.first.column || source_heads_groups(sheet, range, row))
        return false;
    RowShape own = shape_of(sheet, range, row), below = shape_of(sheet, range, row + 1);
    return filled == 1 ? width > 1 : layout_outgrows(&below, &own);
}

static bool has_number(const SourceSheet *sheet, Range range, uint32_t row) {
    for (uint32_t column = range.first.column; column <= range.last.column; column++) {
        const SourceCell *cell = source_cell(sheet, row, column, false);
        if (cell && cell->is_number)
            return true;
    }
    return false;
}

/* People type beside and under a table, and not every program stretches it over that. */
static Range with_adjoining(const SourceSheet *sheet, Range table, Range bounds) {
    while (table.first.column > bounds.first.column && source_filled(sheet, table, table.first.column - 1, true))
        table.first.column--;
    while (table.last.column < bounds.last.column && source_filled(sheet, table, table.last.column + 1, true))
        table.last.column++;
    for (uint32_t row = table.last.row + 1; row <= bounds.last.row; row++)
        if (has_number(sheet, table, row) || source_filled(sheet, table, row, false) * 2 > range_width(table))
            table.last.row = row;
    return table;
}

bool source_declared_table(Range *range, const SourceSheet *sheet) {
    EACH (table, &sheet->origin->tables) {
        size_t inside = 0, all = 0;
        if (!table_has_header(*table) || !range_contains(*range, (*table)->range.first))
            continue;
        EACH (cell, &sheet->cells) {
            all += range_contains(*range, cell->address);
            inside += range_contains(*range, cell->address) && range_contains((*table)->range, cell->address);
        }
        if (inside * 2 > all) {
            *range = with_adjoining(sheet, range_common((*table)->range, *range), *range);
            return true;
        }
    }
    return false;
}

bool source_pivot_table(Range *range, const SourceSheet *sheet) {
    EACH (pivot, &sheet->origin->pivots) {
        Range filters = table_filter_range(*pivot);
        if (filters.first.row && range_equal(*range, range_union(filters, (*pivot)->range))) {
            *range = (*pivot)->range;
            return true;
        }
    }
    return false;
}

Range source_table_in(const SourceSheet *sheet, Range range) {
    Range widest = {0}, table = {0};
    size_t width = 0, seen = 0;
    for (uint32_t row = range.first.row; row <= range.last.row && seen < HEADER_WITHIN; row++) {
        size_t filled = source_filled(sheet, range, row, false);
        seen += filled > 0;
        widest = filled > width ? filled_part(sheet, range, row) : widest;
        width = MAX(width, filled);
    }
    while (range.first.row < widest.first.row && is_title(sheet, range, range.first.row, widest, width))
        range.first.row++;
    for (uint32_t row = range.last.row; row > widest.first.row && width > 1; row--) {
        Range part = filled_part(sheet, range, row);
        const SourceCell *only = range_is_cell(part) ? source_cell(sheet, row, part.first.column, false) : NULL;
        if (part.first.row && (!only || only->is_number))
            break;
        range.last.row = is_empty_row(sheet, range, row) ? row - 1 : range.last.row;
    }
    EACH (cell, &sheet->cells)
        if (range_contains(range, cell->address) && source_cell(sheet, cell->address.row, cell->address.column, false))
            table = range_union(table, range_of(cell->address));
    return table.first.row ? table : range;
}

/* Whether a row goes on with the headings above it: it has no label but "Unit", and only words. Some stand under
 * headings, and most over figures; the other columns may start empty. */
static bool continues_headings(const SourceSheet *sheet, Range range, uint32_t row) {
    const SourceCell *label = source_cell(sheet, row, range.first.column, false);
    if ((label && !layout_names_units(sheet->ctx, slice_of(label->text))) || !source_filled(sheet, range, row, false))
        return false;
    size_t words = 0, headed = 0, over_figures = 0;
    for (uint32_t column = range.first.column + 1; column <= range.last.column; column++) {
        const SourceCell *cell = source_cell(sheet, row, column, false), *below = NULL;
        bool is_over_words = false;
        if (!cell)
            continue;
        if (cell->stored || cell->is_number || !cell->described || *cell->text == '#')
            return false;
        for (uint32_t at = row + 1; at <= MIN(range.last.row, row + MOST_HEADER_ROWS) && !(below && below->is_number);
             at++) {
            below = source_cell(sheet, at, column, false);
            is_over_words = below ? !below->is_number : is_over_words;
        }
        if (is_over_words)
            return false;
        words++;
        headed += source_cell(sheet, row - 1, column, false) != NULL;
        over_figures += below != NULL;
    }
    return headed && 2 * over_figures > words;
}

uint32_t source_header_end(const SourceSheet *sheet, Range range) {
    uint32_t end = range.first.row;
    PivotRole role = source_pivot_place(sheet, range, end, false).role;
    if (role == PIVOT_CAPTION || role == PIVOT_HEADING) {
        while (end + 1 < range.last.row && source_pivot_place(sheet, range, end + 1, false).role == PIVOT_HEADING)
            end++;
        return end;
    }
    for (bool goes_on = true; goes_on && end + 2 <= range.last.row && end + 1 < range.first.row + MOST_HEADER_ROWS;) {
        size_t words = 0, numbers = 0;
        goes_on = false;
        for (uint32_t column = range.first.column + 1; column <= range.last.column; column++) {
            const SourceCell *cell = source_cell(sheet, end + 1, column, false);
            bool is_year = cell && cell->number >= 1900 && cell->number <= 2200 && strlen(cell->text) == 4;
            numbers += cell && cell->is_number && !is_year;
            words += cell != NULL;
        }
        EACH (merge, &sheet->merges)
            goes_on |= merge->first.row <= end && merge->last.row >= end && range_overlaps(*merge, range) &&
                       (merge->last.row > end || (range_width(*merge) > 1 && words > 1 && !numbers));
        /* Headings that are set over several columns with no merge. */
        size_t own = source_filled(sheet, range, end, false) - !!source_cell(sheet, end, range.first.column, false);
        goes_on |= !numbers && own && own * 2 <= words && !source_cell(sheet, end, range.first.column, false);
        /* Only figures below tell such a header from a record of words under a header with gaps. */
        goes_on = goes_on || (has_number(sheet, range, end + 2) && source_heads_groups(sheet, range, end));
        goes_on = goes_on || continues_headings(sheet, range, end + 1);
        end += goes_on;
    }
    return end;
}

/* A balance is a figure like any other in a chart. */
static Label says_total(Context *ctx, const SourceCell *cell) {
    Label label = cell && !cell->is_number ? layout_label(ctx, slice_of(cell->text)) : LABEL_PLAIN;
    return label == LABEL_BALANCE ? LABEL_PLAIN : label;
}

/* Whether a number is the sum of a run of two or more just before it, or of all before it that are no totals. */
static bool adds_up(const SourceSheet *sheet, Range range, uint32_t line, uint32_t place, bool columns) {
    const SourceCell *total = source_cell(sheet, line, place, columns);
    double sum = 0;
    size_t count = 0;
    while (line-- > source_first(range, columns) + 1) {
        const SourceCell *cell = source_cell(sheet, line, place, columns);
        if (!cell || !cell->is_number ||
            says_total(sheet->ctx, source_cell(sheet, line, source_first(range, !columns), columns)))
            continue;
        sum += cell->number;
        if (++count > 1 && fabs(sum - total->number) <= 1e-9 * fabs(total->number))
            return true;
    }
    return false;
}

/* Its grand total of averages or maxima is no sum. */
static bool crosses_a_pivot(const SourceSheet *sheet, Address heading) {
    EACH (pivot, &sheet->origin->pivots)
        if (range_contains((*pivot)->range, heading) && heading.column == (*pivot)->range.last.column &&
            xml_integer(xml_at((*pivot)->root, "x:colFields/x:field"), "x", -1) >= 0)
            return true;
    return false;
}

PivotPlace source_pivot_place(const SourceSheet *sheet, Range range, uint32_t line, bool columns) {
    EACH (pivot, &sheet->origin->pivots) {
        if (!pivot_lines_up(*pivot, range, columns))
            continue;
        PivotPlace place = pivot_place(*pivot, line, columns);
        if (place.role != PIVOT_OUTSIDE)
            return place;
    }
    return (PivotPlace){PIVOT_OUTSIDE, 0};
}

static bool is_pivot_total(const SourceSheet *sheet, Range range, uint32_t line, bool columns) {
    PivotRole role = source_pivot_place(sheet, range, line, columns).role;
    return role == PIVOT_TOTAL || role == PIVOT_PARENT;
}

/* Whether a figure may be the total of the records above it, or with none above of those below. It may be rounded, or
 * take in more than is listed. */
static bool may_add_up(const SourceSheet *sheet, Range range, uint32_t row, uint32_t column) {
    double total = fabs(source_cell(sheet, row, column, false)->number), run = 0, all = 0;
    size_t count = 0;
    for (uint32_t other = source_header_end(sheet, range) + 1; other <= range.last.row; other++) {
        const SourceCell *cell = source_cell(sheet, other, column, false);
        if (other == row && count && total >= 0.9 * fabs(run) && (count > 1 || total <= 1.1 * fabs(run)))
            return true;
        if (says_total(sheet->ctx, source_cell(sheet, other, range.first.column, false))) {
            run = 0;
            count = 0;
        } else if (cell && cell->is_number) {
            run += cell->number;
            all += cell->number;
            count++;
        }
    }
    return total >= 0.9 * fabs(all);
}

bool source_is_doubtful_total(const SourceSheet *sheet, Range range, uint32_t row) {
    const SourceCell *label = source_cell(sheet, row, range.first.column, false);
    bool has_amounts = false;
    if (says_total(sheet->ctx, label) != LABEL_TOTAL || json_boolean(label->described, "bold", false) ||
        source_is_proven_total(sheet, range, row))
        return false;
    for (uint32_t column = range.first.column + 1; column <= range.last.column; column++) {
        const SourceCell *cell = source_cell(sheet, row, column, false);
        if (!cell || !cell->is_number)
            continue;
        if (cell->sums[0] || may_add_up(sheet, range, row, column))
            return false;
        /* A table of rates ends with the rate of the whole. */
        has_amounts |= row < range.last.row || !strchr(cell->text, '%');
    }
    return has_amounts;
}

bool source_is_proven_total(const SourceSheet *sheet, Range range, uint32_t row) {
    const SourceCell *label = source_cell(sheet, row, range.first.column, false);
    bool is_said = says_total(sheet->ctx, label) != LABEL_PLAIN;
    size_t numbers = 0, formulas = 0;
    if (is_pivot_total(sheet, range, row, false))
        return true;
    EACH (table, &sheet->origin->tables)
        if (table_has_totals(*table) && (*table)->range.last.row == row && range_overlaps((*table)->range, range))
            return true;
    for (uint32_t column = range.first.column; column <= range.last.column; column++) {
        const SourceCell *cell = source_cell(sheet, row, column, false);
        if (!cell || !cell->is_number)
            continue;
        if (is_said && (cell->sums[0] || cell->gathers || adds_up(sheet, range, row, column, false)))
            return true;
        numbers++;
        formulas += cell->sums[0];
    }
    return !label && numbers && formulas == numbers;
}

const SourceCell *source_leading_text(const SourceSheet *sheet, Range range, uint32_t row) {
    Range part = filled_part(sheet, range, row);
    const SourceCell *cell = part.first.row ? source_cell(sheet, row, part.first.column, false) : NULL;
    return cell && !cell->is_number ? cell : NULL;
}

/* Whether a row is one of those such as Average and Maximum that follow a total. */
static bool sums_up_after_total(const SourceSheet *sheet, Range range, uint32_t row) {
    enum { MOST_STATISTICS = 8 };
    for (uint32_t at = row; at > range.first.row && row - at <= MOST_STATISTICS; at--) {
        const SourceCell *label = source_leading_text(sheet, range, at);
        if (!label || !layout_names_statistic(sheet->ctx, slice_of(label->text)))
            return at < row && says_total(sheet->ctx, label) == LABEL_TOTAL;
    }
    return false;
}

/* Whether a last row with no label has only formulas that sum up their columns. */
static bool closes_columns(const SourceSheet *sheet, Range range, uint32_t row) {
    if (row != range.last.row)
        return false;
    size_t count = 0;
    for (uint32_t column = range.first.column; column <= range.last.column; column++) {
        const SourceCell *cell = source_cell(sheet, row, column, false);
        count += cell && (cell->sums[0] || cell->is_statistic);
    }
    return count && count == source_filled(sheet, range, row, false);
}

bool source_is_total(const SourceSheet *sheet, Range range, uint32_t line, bool columns) {
    uint32_t first = source_first(range, !columns), head = columns ? source_header_end(sheet, range) : first;
    Label said = MAX(says_total(sheet->ctx, source_cell(sheet, line, first, columns)),
                     says_total(sheet->ctx, source_cell(sheet, line, head, columns)));
    size_t numbers = 0, formulas = 0, sums = 0;
    if (is_pivot_total(sheet, range, line, columns))
        return true;
    if (!columns && (sums_up_after_total(sheet, range, line) || source_is_statistic(sheet, range, line) ||
                     closes_columns(sheet, range, line)))
        return true;
    if (!columns && !source_cell(sheet, line, first, false))
        said = says_total(sheet->ctx, source_leading_text(sheet, range, line));
    for (uint32_t place = head + 1; place <= source_last(range, !columns); place++) {
        const SourceCell *cell = source_cell(sheet, line, place, columns);
        if (!cell || !cell->is_number)
            continue;
        numbers++;
        formulas += cell->sums[columns];
        sums += said && ((cell->gathers && !columns) || adds_up(sheet, range, line, place, columns));
    }
    /* A column called Total may be an amount like any other. */
    if (columns)
        return 2 * MAX(formulas, sums) > numbers ||
               (said == LABEL_TOTAL && crosses_a_pivot(sheet, (Address){head, line}));
    if (formulas || sums || said == LABEL_TOTAL)
        return true;
    for (uint32_t other = range.first.row + 1; said && line == range.last.row && other < line; other++)
        if (says_total(sheet->ctx, source_cell(sheet, other, first, false)))
            return false;
    /* A last row such as "Total (rounded)". */
    const SourceCell *label = source_cell(sheet, line, first, false);
    return said && line == range.last.row && label && strchr(label->text, '(');
}

/* Around the cells of a range that show; zeroed if none does. */
static Range filled_block(const SourceSheet *sheet, Range range) {
    Range block = {0};
    EACH (cell, &sheet->cells)
        if (range_contains(range, cell->address) && *cell->text)
            block = range_union(block, range_of(cell->address));
    return block;
}

/* How many columns of a block have a word in the table's first row. */
static size_t count_headings(const SourceSheet *sheet, Range block, uint32_t row) {
    size_t count = 0;
    for (uint32_t column = block.first.column; column <= block.last.column; column++) {
        const SourceCell *cell = source_cell(sheet, row, column, false);
        count += cell && !cell->is_number;
    }
    return count;
}

/* A block that covers under half of the table's rows is not the table's if it has labels of its own, or no heading.
 * Headed remarks on some records have no place in a chart, but they do in a table. */
static bool stands_beside(const SourceSheet *sheet, Range left, Range side, bool keeps_remarks) {
    size_t lines = source_filled(sheet, side, side.first.column, true),
           headings = count_headings(sheet, side, left.first.row);
    if (2 * lines >= range_height(left))
        return false;
    if (keeps_remarks && headings == range_width(side) && (headings == 1 || lines < range_height(side)))
        return false;
    if (side.first.row > source_header_end(sheet, left))
        return true;
    Range labels = {side.first, {side.last.row, side.first.column}};
    for (uint32_t row = side.first.row; row <= side.last.row; row++)
        if (has_number(sheet, labels, row))
            return false;
    return true;
}

static const char *text_or_none(const SourceSheet *sheet, uint32_t row, uint32_t column) {
    const SourceCell *cell = source_cell(sheet, row, column, false);
    return cell ? cell->text : "";
}

/* Whether a block starts with the table's own first heading, and has other records under it. */
static bool is_second_list(const SourceSheet *sheet, Range left, Range side) {
    uint32_t head = left.first.row + source_heads_groups(sheet, range_union(left, side), left.first.row);
    const char *heading = text_or_none(sheet, head, left.first.column);
    if (!*heading || range_width(side) < 2 || !text_equal(heading, text_or_none(sheet, head, side.first.column)))
        return false;
    for (uint32_t row = head + 1; row <= side.last.row; row++) {
        const char *label = text_or_none(sheet, row, side.first.column);
        if (*label && !text_equal(label, text_or_none(sheet, row, left.first.column)))
            return true;
    }
    return false;
}

/* Looks past each empty column that follows the table's figures. */
static int drop_side(Range *table, const SourceSheet *sheet, bool keeps_remarks) {
    Range range = *table;
    bool has_figures = false;
    for (uint32_t gap = range.first.column + 1; gap < range.last.column; gap++) {
        for (uint32_t row = range.first.row + 1; row <= range.last.row && !has_figures; row++)
            has_figures = has_number(sheet, (Range){{row, gap}, {row, gap}}, row);
        if (!has_figures || !source_shows(sheet, gap, true) || source_filled(sheet, range, gap, true))
            continue;
        Range left = filled_block(sheet, (Range){range.first, {range.last.row, gap}}),
              side = filled_block(sheet, (Range){{range.first.row, gap}, range.last});
        if (!side.first.row)
            break;
        if (is_second_list(sheet, left, side))
            return FAIL(sheet->ctx, QUIRE_INVALID_ARGUMENT, "Give the range of one, or a range that covers both.",
                        "the sheet has two lists side by side, in %s and %s", range_text(sheet->ctx, left),
                        range_text(sheet->ctx, side));
        /* A form has cells all over, and no table to keep. */
        bool is_table = 2 * source_filled(sheet, left, left.first.column, true) > range_height(left);
        if (is_table && stands_beside(sheet, left, side, keeps_remarks)) {
            *table = source_table_in(sheet, left);
            break;
        }
        gap = side.first.column;
    }
    return 0;
}

/* Of the texts that stand alone in the last rows, the notes start at one that reads so, or that follows the total.
 * A long sentence with no mark of a note may be a record that is not filled in yet. */
static Range without_notes(const SourceSheet *sheet, Range range, bool keeps_sentences) {
    uint32_t last = range.last.row, head = source_header_end(sheet, range);
    size_t longest = 0;
    bool is_start_usual = false;
    while (last > head && source_filled(sheet, range, last, false) < 2 && !has_number(sheet, range, last))
        last--;
    if (last == head || last == range.last.row || range_width(range) < 2)
        return range;
    for (uint32_t row = head + 1; row <= last; row++) {
        const SourceCell *label = source_leading_text(sheet, range, row);
        longest = MAX(longest, label ? strlen(label->text) : 0);
        is_start_usual |= label && layout_starts_as_note(slice_of(label->text));
    }
    if (keeps_sentences && longest)
        longest = SIZE_MAX / 2;
    bool follows_total = says_total(sheet->ctx, source_leading_text(sheet, range, last)) == LABEL_TOTAL;
    for (uint32_t row = last + 1; row <= range.last.row; row++) {
        const SourceCell *text = source_leading_text(sheet, range, row);
        if (text && (follows_total || layout_reads_as_note(slice_of(text->text), longest, is_start_usual)))
            range.last.row = row - 1;
    }
    return range;
}

int source_drop_surroundings(Range *table, const SourceSheet *sheet, SourceUse use) {
    TRY(drop_side(table, sheet, use < SOURCE_CHART));
    *table = without_notes(sheet, *table, use == SOURCE_TABLE);
    return 0;
}
