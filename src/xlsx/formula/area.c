/* The cells that a reference covers, and how they move when its formula is copied. */
#include "xlsx/formula/tokens.h"

Range area_range(Area area) {
    Address first = {area.first.row ? area.first.row : 1, area.first.column ? area.first.column : 1};
    Address last = {area.last.row ? area.last.row : LAST_ROW, area.last.column ? area.last.column : LAST_COLUMN};
    return range_union(range_of(first), range_of(last));
}

static void spread(uint32_t *first, uint32_t *last, uint32_t low, uint32_t high) {
    bool reversed = *first > *last;
    if (*first) {
        *first = reversed ? high : low;
        *last = reversed ? low : high;
    }
}

Area area_over(Area area, Range range) {
    spread(&area.first.row, &area.last.row, range.first.row, range.last.row);
    spread(&area.first.column, &area.last.column, range.first.column, range.last.column);
    area.is_range |= !range_is_cell(range);
    return area;
}

Area area_fixed(Range range) {
    bool rows = range_height(range) < LAST_ROW || range_width(range) == LAST_COLUMN,
         columns = range_width(range) < LAST_COLUMN;
    return (Area){{rows ? range.first.row : 0, columns ? range.first.column : 0, rows, columns},
                  {rows ? range.last.row : 0, columns ? range.last.column : 0, rows, columns},
                  !range_is_cell(range)};
}

static void add_corner(Buffer *out, Corner corner) {
    buffer_add(out, corner.fixed_column ? "$" : "");
    column_add(out, corner.column);
    buffer_add(out, corner.fixed_row ? "$" : "");
    if (corner.row)
        buffer_add_unsigned(out, corner.row);
}

void area_add(Buffer *out, Area area) {
    add_corner(out, area.first);
    if (area.is_range) {
        buffer_put(out, ':');
        add_corner(out, area.last);
    }
}

static bool move_line(uint32_t *line, bool fixed, int64_t by, int64_t last) {
    if (!*line || fixed)
        return true;
    by += *line;
    *line = (uint32_t)by;
    return by >= 1 && by <= last;
}

static bool move_corner(Corner *corner, int64_t rows, int64_t columns) {
    return move_line(&corner->row, corner->fixed_row, rows, LAST_ROW) &&
           move_line(&corner->column, corner->fixed_column, columns, LAST_COLUMN);
}

/* Moves the corners that are not fixed. False if one leaves the sheet. */
static bool area_move(Area *area, int64_t rows, int64_t columns) {
    return move_corner(&area->first, rows, columns) && move_corner(&area->last, rows, columns);
}

void formula_add_moved(Buffer *out, Slice formula, int64_t rows, int64_t columns) {
    for (Token token; token_next(&token, &formula);) {
        buffer_append(out, token.kind == TOKEN_REFERENCE ? token.prefix : token.text);
        if (token.kind != TOKEN_REFERENCE)
            continue;
        if (area_move(&token.area, rows, columns))
            area_add(out, token.area);
        else
            buffer_add(out, "#REF!");
    }
}
