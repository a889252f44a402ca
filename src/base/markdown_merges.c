/* Merged cells, which GitHub's Markdown lacks. quire's views write a covered cell as |^| or |<|, with no spaces, and a
 * cell whose text is such a sign with spaces around it. */
#include "base/markdown.h"

#include <cmark-gfm-core-extensions.h>

typedef struct Cell {
    cmark_node *node;
    char mark; /* '^', '<' or 0. */
} Cell;

typedef struct Grid {
    Cell *cells;
    size_t height, width;
} Grid;

bool markdown_is_operator(Slice text) {
    static const char *const operators[] = {"^", "<", ">", "=", "<=", ">=", "==", "!=", "≤", "≥", "+", "/", "&"};
    for (size_t index = 0; text.size <= 3 && index < COUNT(operators); index++)
        if (slice_is(text, operators[index]))
            return true;
    return false;
}

static char mark_at(const Grid *grid, size_t row, size_t column) {
    if (row >= grid->height || column >= grid->width)
        return 0;
    return grid->cells[row * grid->width + column].mark;
}

/* What stands before the next bar that is not escaped. */
static Slice take_cell(Slice *line) {
    size_t size = 0;
    while (size < line->size && (line->data[size] != '|' || (size && line->data[size - 1] == '\\')))
        size++;
    Slice cell = {line->data, size};
    *line = slice_from(*line, MIN(size + 1, line->size));
    return cell;
}

/* Notes the columns that list operators, in which the two signs are operators too. */
static void read_row(Cell *cells, bool *has_operators, cmark_node *row, Slice line) {
    while (line.size && strchr(" \t>", *line.data))
        line = slice_from(line, 1);
    line = slice_from(line, slice_starts(line, "|"));
    size_t column = 0;
    EACH_MARKDOWN (node, row) {
        Slice text = take_cell(&line);
        cells[column].node = node;
        if (slice_is(text, "^") || (column && slice_is(text, "<")))
            cells[column].mark = *text.data;
        else if (markdown_is_operator(text))
            has_operators[column] = true;
        column++;
    }
}

static bool is_covered(const Grid *grid, size_t row, size_t left, size_t width) {
    for (size_t column = left + 1; column < left + width; column++)
        if (!mark_at(grid, row, column))
            return false;
    return mark_at(grid, row, left) == '^';
}

static int merge_from(Context *ctx, const Grid *grid, size_t top, size_t left) {
    MarkdownSpan span = {top, left, 1, 1};
    while (mark_at(grid, top, left + span.width) == '<')
        span.width++;
    while (is_covered(grid, top + span.height, left, span.width))
        span.height++;
    if (span.height * span.width == 1)
        return 0;
    MarkdownSpan *kept = NEW(ctx, MarkdownSpan);
    NEED(kept);
    *kept = span;
    for (size_t at = 0; at < span.height * span.width; at++) {
        Cell *cell = &grid->cells[(top + at / span.width) * grid->width + left + at % span.width];
        cmark_node_set_user_data(cell->node, kept);
        cell->mark = 0;
    }
    return 0;
}

int markdown_find_merges(Context *ctx, cmark_node *table, const Slice *lines, size_t height) {
    SCRATCH(scratch, ctx);
    Grid grid = {.height = height, .width = cmark_gfm_extensions_get_table_columns(table)};
    bool *has_operators = NEW_ARRAY(&scratch, bool, grid.width);
    NEED(has_operators);
    NEED(grid.cells = NEW_ARRAY(&scratch, Cell, height * grid.width));
    size_t number = 0;
    EACH_MARKDOWN (row, table) {
        read_row(grid.cells + number * grid.width, has_operators, row, lines[number]);
        number++;
    }
    for (size_t at = 0; at < height * grid.width; at++)
        if (has_operators[at % grid.width])
            grid.cells[at].mark = 0;
    for (size_t at = 0; at < height * grid.width; at++)
        if (!grid.cells[at].mark && !cmark_node_get_user_data(grid.cells[at].node))
            TRY(merge_from(ctx, &grid, at / grid.width, at % grid.width));
    return 0;
}

MarkdownSpan markdown_span(cmark_node *cell, size_t row, size_t column) {
    const MarkdownSpan *span = cmark_node_get_user_data(cell);
    return span ? *span : (MarkdownSpan){row, column, 1, 1};
}
