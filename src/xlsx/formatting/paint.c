/* Giving a range a format. A cell that is not in the file shows its row's style, or else its column's. So a range that
 * is most of its columns or rows is painted on those, and it is the few cells outside it that are written out. */
#include "xlsx/formatting/formatting.h"

enum { MOST_NEW_CELLS = 2000000 };

typedef enum Way { BY_CELLS, BY_ROWS, BY_COLUMNS } Way;

typedef struct Painter {
    Context *ctx; /* For this range only. */
    Sheet *sheet;
    Range range;
    const Json *look; /* NULL for the default style. */
    bool has_border;
    Way way;
    Map merged; /* From a style and its sides to the result. */

    /* What a row must have to look the same with a style of its own: that style, and cells where columns have another.
     */
    uint32_t usual_style;
    RangeList odd_columns;
    uint64_t odd_count;
    RangeList styled_columns; /* Those of the range that have a style. */
} Painter;

static uint64_t area_of(Range range) {
    return (uint64_t)range_height(range) * range_width(range);
}

static Range columns_of(int64_t first, int64_t last) {
    return (Range){{1, (uint32_t)first}, {LAST_ROW, (uint32_t)last}};
}

static int note_columns(Painter *painter, int64_t first, int64_t last, uint32_t style) {
    Range columns = columns_of(first, last);
    if (first > last)
        return 0;
    if (style && range_overlaps(columns, painter->range))
        TRY(LIST_ADD(painter->ctx, &painter->styled_columns, range_common(columns, painter->range)));
    if (style == painter->usual_style)
        return 0;
    painter->odd_count += range_width(columns);
    return LIST_ADD(painter->ctx, &painter->odd_columns, columns);
}

static int survey_columns(Painter *painter) {
    const Grid *grid = painter->sheet->grid;
    int64_t next = 1;
    painter->usual_style = grid_inherited_style(grid, NULL, LAST_COLUMN);
    EACH_NAMED (node, xml_child(grid->frame, "x:cols"), "x:col") {
        int64_t first = MAX(xml_integer(node, "min", 0), 1), last = MIN(xml_integer(node, "max", 0), LAST_COLUMN);
        if (first > last)
            continue;
        TRY(note_columns(painter, next, first - 1, 0));
        TRY(note_columns(painter, first, last, (uint32_t)xml_integer(node, "style", 0)));
        next = MAX(next, last + 1);
    }
    return note_columns(painter, next, LAST_COLUMN, 0);
}

static bool is_wide(Range range) {
    return range_width(range) > LAST_COLUMN / 2;
}

/* The way that adds the fewest cells. */
static int choose_way(Painter *painter) {
    const Grid *grid = painter->sheet->grid;
    Range range = painter->range;
    uint64_t height = range_height(range), width = range_width(range), for_a_row = 1 + painter->odd_count;
    uint64_t there = range_overlaps(range, grid->used) ? area_of(range_common(range, grid->used)) : 0;
    uint64_t costs[] = {[BY_CELLS] =
                            width == LAST_COLUMN ? UINT64_MAX : area_of(range) - MIN(there, grid_most_cells(grid)),
                        [BY_ROWS] = height * (for_a_row + LAST_COLUMN - width),
                        [BY_COLUMNS] = (LAST_ROW - height) * (is_wide(range) ? for_a_row : width)};
    painter->way = costs[BY_ROWS] < costs[BY_CELLS] ? BY_ROWS : BY_CELLS;
    if (height == LAST_ROW || costs[BY_COLUMNS] < costs[painter->way])
        painter->way = BY_COLUMNS;
    if (costs[painter->way] <= MOST_NEW_CELLS)
        return 0;
    return FAIL(painter->ctx, QUIRE_LIMIT_EXCEEDED,
                "Format the rows that are in use, or go on to the end of the sheet, as in A2:Z1048576 or A:Z.",
                "formatting %s would write more than %d empty cells", range_text(painter->ctx, range), MOST_NEW_CELLS);
}

static bool has_own_style(const Row *row) {
    return attributes_flag(row->attributes, "customFormat");
}

static void set_own_style(Row *row, const char *style) {
    attributes_set(&row->attributes, row->memory, "s", style);
    attributes_set(&row->attributes, row->memory, "customFormat", style ? "1" : NULL);
    row_changed(row);
}

/* They get the style that they showed. */
static int write_out_cells(Grid *grid, uint32_t number, uint32_t first, uint32_t last) {
    Row *row;
    Cell *cell;
    TRY(grid_write_out_row(&row, grid, number));
    for (Address at = {number, first}; at.column <= last; at.column++)
        TRY(grid_edit_cell(&cell, &row, grid, at));
    return 0;
}

/* Gives a row a style of its own, and leaves its look as it is. */
static int detach_row(const Painter *painter, uint32_t number) {
    Grid *grid = painter->sheet->grid;
    Row *row;
    TRY(grid_write_out_row(&row, grid, number));
    if (has_own_style(row))
        return 0;
    EACH (columns, &painter->odd_columns)
        TRY(write_out_cells(grid, number, columns->first.column, columns->last.column));
    set_own_style(row, text_format(row->memory, "%u", painter->usual_style));
    return 0;
}

static int prepare_inner_row(const Painter *painter, uint32_t number) {
    Grid *grid = painter->sheet->grid;
    uint32_t first = painter->range.first.column, last = painter->range.last.column;
    if (painter->way == BY_CELLS && painter->look)
        return write_out_cells(grid, number, first, last);
    if (painter->way == BY_CELLS) {
        EACH (columns, &painter->styled_columns)
            TRY(write_out_cells(grid, number, columns->first.column, columns->last.column));
        return 0;
    }
    TRY(detach_row(painter, number));
    uint32_t edge = painter->has_border;
    if (first > 1)
        TRY(write_out_cells(grid, number, 1, first - 1 + edge));
    return last < LAST_COLUMN ? write_out_cells(grid, number, last + 1 - edge, LAST_COLUMN) : 0;
}

/* A row outside the range must not show what the columns get. */
static int shield_row(const Painter *painter, uint32_t number) {
    Grid *grid = painter->sheet->grid;
    Row *row;
    TRY(grid_find_row(&row, grid, number));
    if (row && has_own_style(row))
        return 0;
    return is_wide(painter->range)
               ? detach_row(painter, number)
               : write_out_cells(grid, number, painter->range.first.column, painter->range.last.column);
}

static int for_rows(const Painter *painter, uint32_t first, uint32_t last, int (*step)(const Painter *, uint32_t)) {
    for (uint32_t number = first; number <= last; number++) {
        TRY(step(painter, number));
        TRY(grid_trim(painter->sheet->grid));
        TRY(context_check(painter->ctx));
    }
    return 0;
}

static int prepare(const Painter *painter) {
    Range range = painter->range;
    if (painter->way != BY_COLUMNS)
        return for_rows(painter, range.first.row, range.last.row, prepare_inner_row);
    TRY(for_rows(painter, 1, range.first.row - 1, shield_row));
    TRY(for_rows(painter, range.last.row + 1, LAST_ROW, shield_row));
    /* The rows at the edge of a border differ from the columns too. */
    if (painter->has_border && range.first.row > 1)
        TRY(shield_row(painter, range.first.row));
    return painter->has_border && range.last.row < LAST_ROW ? shield_row(painter, range.last.row) : 0;
}

static unsigned sides_at(const Painter *painter, Address at) {
    Range range = painter->range;
    if (!painter->has_border)
        return 0;
    return (at.column == range.first.column ? ON_LEFT : 0U) | (at.column == range.last.column ? ON_RIGHT : 0U) |
           (at.row == range.first.row ? ON_TOP : 0U) | (at.row == range.last.row ? ON_BOTTOM : 0U);
}

/* `at` has a row or a column of 0 for a style that stands for many. */
static int restyle(uint32_t *style, Painter *painter, Address at) {
    unsigned sides = sides_at(painter, at);
    uint64_t key = (uint64_t)*style * SIDE_COMBINATIONS + sides;
    Slice key_bytes = {(const char *)&key, sizeof key};
    uint32_t *known = map_find(&painter->merged, key_bytes);
    if (!known) {
        NEED(known = NEW(painter->ctx, uint32_t));
        if (painter->look)
            TRY(style_merge(known, painter->sheet->book, *style, painter->look, sides));
        TRY(map_store(painter->ctx, &painter->merged, slice_keep(painter->ctx, key_bytes), known));
    }
    *style = *known;
    return 0;
}

static int paint_row(void *payload, Row *row) {
    Painter *painter = payload;
    Grid *grid = painter->sheet->grid;
    Range range = painter->range;
    bool takes_row = painter->way == BY_ROWS || range_width(range) == LAST_COLUMN;
    if (has_own_style(row) && !takes_row) /* Its style would hide the columns'. */
        TRY(write_out_cells(grid, row->number, range.first.column, range.last.column));
    EACH (cell, &row->cells) {
        uint32_t old = cell->style;
        if (range_contains(range, (Address){row->number, cell->column}))
            TRY(restyle(&cell->style, painter, (Address){row->number, cell->column}));
        if (old != cell->style)
            row_changed(row);
    }
    if (!has_own_style(row) || !takes_row)
        return 0;
    uint32_t style = grid_inherited_style(grid, row, 1);
    TRY(restyle(&style, painter, (Address){row->number, 0}));
    bool hides_columns = painter->usual_style || painter->odd_count;
    set_own_style(row, style || hides_columns ? text_format(row->memory, "%u", style) : NULL);
    return 0;
}

static int paint_columns(Painter *painter) {
    Sheet *sheet = painter->sheet;
    uint32_t first = painter->range.first.column, last = painter->range.last.column;
    if (painter->has_border) {
        columns_isolate(sheet, first, first);
        columns_isolate(sheet, last, last);
    }
    for (XmlNode *column = columns_isolate(sheet, first, last); column; column = columns_next(column, last)) {
        uint32_t style = (uint32_t)xml_integer(column, "style", 0);
        TRY(restyle(&style, painter, (Address){0, (uint32_t)xml_integer(column, "min", 0)}));
        xml_set_integer(sheet->book->ctx, column, "style", style);
    }
    return 0;
}

int sheet_paint(Sheet *sheet, Range range, const Json *look) {
    SCRATCH(scratch, sheet->book->ctx);
    Painter painter = {&scratch, sheet, range, look, .has_border = json_get(look, "border")};
    TRY(survey_columns(&painter));
    /* Where no column has a style to take away, only what is in the file can have one. */
    if (look || painter.styled_columns.count) {
        TRY(choose_way(&painter));
        TRY(prepare(&painter));
    }
    TRY(grid_visit(sheet->grid, range.first.row, range.last.row, false, paint_row, &painter));
    return painter.way == BY_COLUMNS ? paint_columns(&painter) : 0;
}

int sheet_reset_styles(Sheet *sheet, Range range) {
    return sheet_paint(sheet, range, NULL);
}
