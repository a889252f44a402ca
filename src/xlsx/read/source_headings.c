/* Headings that stand over several columns, above the header's own row. */
#include "xlsx/read/source.h"

enum { WIDEST_CENTRED_GROUP = 13 };

const Range *source_merge_at(const SourceSheet *sheet, Address at) {
    EACH (merge, &sheet->merges)
        if (range_contains(*merge, at))
            return merge;
    return NULL;
}

/* Whether a cell's text comes again so many columns on. */
static bool repeats(const SourceSheet *sheet, uint32_t row, uint32_t column, uint32_t distance) {
    const SourceCell *cell = source_cell(sheet, row, column, false),
                     *other = source_cell(sheet, row, column + distance, false);
    return cell && other && text_equal(cell->text, other->text);
}

/* Whether the row below repeats in whole groups of that width, and the heading is alone over the middle of one. */
static bool is_centred(const SourceSheet *sheet, Address at, uint32_t width) {
    uint32_t half = width / 2, below = at.row + 1;
    if (at.column <= half)
        return false;
    uint32_t first = at.column - half, last = at.column + half;
    for (uint32_t column = first; column <= last; column++)
        if (column != at.column &&
            (source_cell(sheet, at.row, column, false) || source_merge_at(sheet, (Address){at.row, column})))
            return false;
    while (first > 1 && repeats(sheet, below, first - 1, width))
        first--;
    while (repeats(sheet, below, last + 1 - width, width))
        last++;
    return last - first >= width && (at.column - half - first) % width == 0 && (last + 1 - first) % width == 0;
}

Range source_heading_span(const SourceSheet *sheet, Range range, Address at) {
    const Range *merge = source_merge_at(sheet, at);
    if (merge)
        return *merge;
    for (uint32_t width = 3; width <= WIDEST_CENTRED_GROUP; width += 2)
        if (is_centred(sheet, at, width))
            return (Range){{at.row, at.column - width / 2}, {at.row, at.column + width / 2}};
    Range span = range_of(at);
    bool is_spaced = false;
    for (uint32_t column = at.column + 1; column <= range.last.column; column++) {
        if (source_cell(sheet, at.row, column, false))
            break;
        /* An empty column ends a group, unless the group's own columns are set apart in that way. */
        if (source_shows(sheet, column, true) && !source_filled(sheet, range, column, true)) {
            is_spaced |= column == at.column + 1;
            if (!is_spaced)
                break;
        }
        span.last.column = column;
    }
    return span;
}

bool source_heads_groups(const SourceSheet *sheet, Range range, uint32_t row) {
    size_t groups = 0;
    for (uint32_t column = range.first.column; column <= range.last.column; column++) {
        const SourceCell *cell = source_cell(sheet, row, column, false),
                         *below = source_cell(sheet, row + 1, column, false);
        if (below && below->is_number && !source_is_year(below))
            return false;
        if (!cell)
            continue;
        if (!below || (cell->stored && !source_is_year(cell)) || strchr(cell->text, ':') ||
            source_filled(sheet, source_heading_span(sheet, range, cell->address), row + 1, false) < 2)
            return false;
        groups++;
    }
    return groups > 1;
}
