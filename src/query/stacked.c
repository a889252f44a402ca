/* A header of several rows: headings that are merged over others, beside headings that have none below them. */
#include "query/loader.h"

static bool fills(const RowShape *row, uint32_t column) {
    return column - 1 < SHAPE_COLUMNS && row->filled_columns >> (column - 1) & 1;
}

/* The columns under those of a row's headings that are merged across. */
static uint64_t grouped_columns(const RangeList *merges, const RowShape *row) {
    uint64_t columns = 0;
    EACH (merge, merges) {
        if (merge->last.row != row->number || !fills(row, merge->first.column))
            continue;
        for (uint32_t column = merge->first.column; column <= MIN(merge->last.column, SHAPE_COLUMNS); column++)
            columns |= UINT64_C(1) << (column - 1);
    }
    return columns;
}

/* Whether a row has a cell where the row right above it has none, as a lower row of headings must. */
static bool may_divide(const RowShape *row) {
    return row->number == row[-1].number + 1 && row->filled_columns & ~row[-1].filled_columns;
}

/* Whether a row below the headings holds their units: it has no label, and only words, which stand over figures. */
static bool holds_units(const RowShape *row, const RowShape *top, const RowShape *end) {
    uint64_t first_column = top->filled_columns & -top->filled_columns;
    return row + 1 < end && row->number == row[-1].number + 1 && row->texts == row->filled &&
           !(row->filled_columns & first_column) && row->filled_columns & row[1].filled_columns &&
           !(row->filled_columns & row[1].text_columns);
}

/* The last row of the header that starts at `top`, or NULL. Each lower row lies wholly under merged headings. So does
 * a plain header under a merged title, but that names every column of the first record itself. */
static const RowShape *find_bottom(const RangeList *merges, const RowShape *top, const RowShape *end) {
    const RowShape *bottom = top;
    uint64_t upper = 0;
    while (bottom + 2 < end && may_divide(bottom + 1) && !(bottom[1].filled_columns & ~grouped_columns(merges, bottom)))
        upper |= bottom++->filled_columns;
    if (bottom == top)
        return NULL;
    uint64_t only_above = upper & ~bottom->filled_columns;
    bottom += holds_units(bottom + 1, top, end);
    return bottom[1].filled_columns & only_above ? bottom : NULL;
}

/* Reads a piece to its end, where its merges are, and keeps those that go across and start by `last_row`. */
static int read_merges(RangeList *out, Loader *loader, Scan *scan, uint32_t last_row) {
    TRY(scan_finish(scan));
    EACH_CHILD (node, xml_child(scan->frame, "x:mergeCells")) {
        Range merge;
        if (range_parse(&merge, slice_of(xml_get(node, "ref"))) && range_width(merge) > 1 &&
            merge.first.row <= last_row)
            TRY(LIST_ADD(loader->ctx, out, merge));
    }
    return 0;
}

int loader_find_stack(Loader *loader, Scan *scan, const RowShape *rows, size_t count, uint32_t guess) {
    Stack *stack = &loader->stack;
    bool has_merges = false;
    for (const RowShape *top = rows; top + 2 < rows + count && top->number <= guess; top++) {
        if (top->filled < 2 || !may_divide(top + 1))
            continue;
        if (!has_merges)
            TRY(read_merges(&stack->merges, loader, scan, rows[count - 1].number));
        has_merges = true;
        const RowShape *bottom = find_bottom(&stack->merges, top, rows + count);
        /* A record may have been guessed, for being wider than each row of headings. */
        bool guessed_record = false;
        for (const RowShape *row = rows; row < rows + count; row++)
            guessed_record |= row->number == guess && row->texts < row->filled;
        if (bottom && (guess <= bottom[1].number || (guessed_record && bottom[1].texts < bottom[1].filled))) {
            stack->top = top->number;
            stack->bottom = bottom->number;
            break;
        }
    }
    return 0;
}

int loader_note_headings(Loader *loader) {
    Scan *scan = loader->scan;
    Stack *stack = &loader->stack;
    BUFFER(text, loader->ctx);
    EACH (cell, &scan->row.cells) {
        text.size = 0;
        TRY(value_add_displayed(&text, scan->scratch, scan->sheet->book, cell));
        Heading heading = {range_of((Address){scan->row.number, cell->column}),
                           text_brief(loader->ctx, slice_copy(loader->ctx, slice_trim(buffer_slice(&text))), SIZE_MAX)};
        EACH (merge, &stack->merges)
            if (address_equal(merge->first, heading.range.first))
                heading.range = *merge;
        if (!text_is_empty(heading.text))
            TRY(LIST_ADD(loader->ctx, &stack->headings, heading));
    }
    return 0;
}

const char *loader_stacked_name(const Loader *loader, uint32_t column) {
    const char *name = NULL;
    bool has_own = false;
    EACH (heading, &loader->stack.headings) {
        if (column < heading->range.first.column || column > heading->range.last.column)
            continue;
        name = name ? text_format(loader->ctx, "%s %s", name, heading->text) : heading->text;
        has_own = heading->range.first.column == column;
    }
    return has_own ? name : NULL;
}
