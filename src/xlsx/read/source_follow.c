/* Finding a range again in a sheet that has changed. A range goes with the name of its first row and that of its first
 * column, and an edge that was the table's, or lay just before its total, stays so. */
#include "xlsx/read/source.h"

#include <zlib.h>

static const char *const line_keys[] = {"row", "column"}, *const near_keys[] = {"rows", "columns"},
                         *const edge_keys[] = {"down", "right"};

const char *source_mark(Context *ctx, const char *text) {
    return text_format(ctx, "%08lx", crc32_z(0, (const Bytef *)text, strlen(text)));
}

/* The first cell of a line that is no number, near a place, or else its very first, such as a year. NULL if there is
 * none before the place itself. */
static const char *name_of(const SourceSheet *sheet, uint32_t line, uint32_t place, bool columns, bool is_own) {
    const SourceCell *name = NULL;
    if (is_own)
        return source_cell(sheet, line, place, columns) ? source_cell(sheet, line, place, columns)->text : NULL;
    while (place-- > source_first(sheet->used, !columns)) {
        const SourceCell *cell = source_cell(sheet, line, place, columns);
        name = cell ? cell : name;
        if (cell && !cell->is_number)
            break;
    }
    return name ? name->text : NULL;
}

/* All the words of a block's first line name it, where that is its header or its column of names. */
static const char *mark_of(const SourceSheet *sheet, Range range, uint32_t line, bool columns) {
    uint32_t place = source_first(range, !columns);
    if (!range_is_cell(range) && !source_cell(sheet, line, place, columns))
        place++;
    const char *name = name_of(sheet, line, place, columns, !range_is_cell(range));
    return name ? source_mark(sheet->ctx, name) : "";
}

static bool is_empty(const SourceSheet *sheet, Range range, uint32_t line, bool columns) {
    return source_shows(sheet, line, columns) && !source_filled(sheet, range, line, columns);
}

static Range stretched(Range range, uint32_t last, bool columns) {
    *(columns ? &range.last.column : &range.last.row) = last;
    return range;
}

static uint32_t next_shown(const SourceSheet *sheet, uint32_t line, bool columns) {
    do
        line++;
    while (line <= source_last(sheet->used, columns) && !source_shows(sheet, line, columns));
    return line;
}

static bool is_total(const SourceSheet *sheet, Range range, uint32_t line, bool columns) {
    return source_is_total(sheet, stretched(range, line, columns), line, columns);
}

/* Whether a block begins with its table's header, which stays on top, and not with a row that may be ranked anew. */
static bool has_header(const SourceSheet *sheet, Range range) {
    const SourceCell *last = source_cell(sheet, range.first.row, range.last.column, false);
    return last && (!last->is_number || (source_filled(sheet, range, range.first.row - 1, false) < 2 &&
                                         last->number >= 1900 && last->number <= 2200));
}

static size_t count_lines(const SourceSheet *sheet, Range range, bool columns, bool totals) {
    size_t count = 0;
    for (uint32_t line = source_first(range, columns) + 1; line <= source_last(range, columns); line++)
        count += totals ? is_total(sheet, range, line, columns) : is_empty(sheet, range, line, columns);
    return count;
}

void source_remember(Json *follow, const SourceSheet *sheet, Range range) {
    Context *ctx = sheet->ctx;
    for (int columns = 0; columns < 2; columns++) {
        uint32_t first = source_first(range, columns), last = source_last(range, columns),
                 next = next_shown(sheet, last, columns);
        const char *own = mark_of(sheet, range, first, columns);
        if (*own && (range_is_cell(range) || has_header(sheet, range)))
            json_add_string(ctx, follow, line_keys[columns], own);
        if (*own && range_is_cell(range))
            json_add_string(ctx, follow, near_keys[columns],
                            text_format(ctx, "%s %s", mark_of(sheet, range, first - 1, columns),
                                        mark_of(sheet, range, next, columns)));
        bool ends_table = is_empty(sheet, range, next, columns),
             is_before_total = !ends_table && is_total(sheet, range, next, columns),
             is_total_itself = !ends_table && is_total(sheet, range, last, columns);
        if (first == last || is_empty(sheet, range, last, columns) ||
            !(ends_table || is_before_total || is_total_itself))
            continue;
        Json *edge = json_add_object(ctx, follow, edge_keys[columns]);
        json_add_count(ctx, edge, "gaps", count_lines(sheet, range, columns, false));
        if (!ends_table)
            json_add_count(ctx, edge, "totals", count_lines(sheet, range, columns, true));
        json_add_flag(ctx, edge, "at_total", is_total_itself && !is_before_total);
    }
}

/* The nearest line of that name; 0 if there is none. */
static uint32_t find_line(const SourceSheet *sheet, Range range, const char *mark, bool columns) {
    uint32_t old = source_first(range, columns), first = source_first(sheet->used, columns),
             last = source_last(sheet->used, columns);
    for (uint32_t distance = 0; old + distance <= last || old >= first + distance; distance++) {
        if (text_equal(mark_of(sheet, range, old + distance, columns), mark))
            return old + distance;
        if (old > distance && text_equal(mark_of(sheet, range, old - distance, columns), mark))
            return old - distance;
    }
    return 0;
}

/* A block that has moved both ways is found by its corner. */
static void find_corner(Range *range, const SourceSheet *sheet, const char *mark) {
    EACH (cell, &sheet->cells) {
        if (cell->described && text_equal(source_mark(sheet->ctx, cell->text), mark)) {
            *range = range_moved(*range, (int64_t)cell->address.row - range->first.row,
                                 (int64_t)cell->address.column - range->first.column);
            return;
        }
    }
}

static int move_range(Range *range, const SourceSheet *sheet, const Json *follow, bool columns) {
    const char *mark = json_string(follow, line_keys[columns], NULL);
    uint32_t old = source_first(*range, columns), line = mark ? find_line(sheet, *range, mark, columns) : old;
    if (line) {
        *range = range_moved(*range, columns ? 0 : (int64_t)line - old, columns ? (int64_t)line - old : 0);
        return 0;
    }
    if (!range_is_cell(*range) && !columns && text_equal(mark, json_string(follow, line_keys[1], NULL)))
        find_corner(range, sheet, mark);
    /* A new name in the old place is a renaming, as each month brings. A neighbour's is not. */
    const char *now = mark_of(sheet, *range, old, columns);
    if (range_is_cell(*range) && (!*now || text_in(now, json_string(follow, near_keys[columns], ""))))
        return FAIL(sheet->ctx, QUIRE_NOT_FOUND, "Put it back in the workbook, or make the figure anew with from.",
                    "the %s that held the figure in %s is gone", line_keys[columns], range_text(sheet->ctx, *range));
    return 0;
}

static void move_edge(Range *range, const SourceSheet *sheet, const Json *edge, bool columns) {
    int64_t gaps = json_integer(edge, "gaps", 0), totals = json_integer(edge, "totals", INT32_MAX);
    bool ends_with_total = json_boolean(edge, "at_total", false);
    uint32_t last = source_first(*range, columns);
    for (uint32_t line = last + 1; line <= source_last(sheet->used, columns); line++) {
        if (!source_shows(sheet, line, columns))
            continue;
        if (is_empty(sheet, *range, line, columns)) {
            if (gaps-- <= 0)
                break;
            continue;
        }
        bool is_one = json_get(edge, "totals") && is_total(sheet, *range, line, columns);
        if (is_one && totals-- <= 0)
            break;
        last = line;
        if (is_one && ends_with_total && !totals)
            break;
    }
    *range = stretched(*range, last, columns);
}

int source_follow(Range *range, const SourceSheet *sheet, const Json *follow) {
    /* A cell's column is found by the row that it is in now, and its row by either column. */
    for (int columns = 0; columns < 2; columns++)
        TRY(move_range(range, sheet, follow, columns));
    range->last = (Address){MIN(range->last.row, LAST_ROW), MIN(range->last.column, LAST_COLUMN)};
    for (int columns = 0; columns < 2; columns++)
        if (json_get(follow, edge_keys[columns]))
            move_edge(range, sheet, json_get(follow, edge_keys[columns]), columns);
    return 0;
}
