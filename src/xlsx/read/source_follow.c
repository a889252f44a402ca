/* Finding a range again in a sheet that has changed. A range goes with the name of its first row and that of its first
 * column, and an edge that was the table's, or lay just before its total or between two names, stays so. */
#include "xlsx/read/source.h"

static const char *const line_keys[] = {"row", "column"}, *const edge_keys[] = {"down", "right"},
                         *const border_keys[] = {"last_row", "last_column"};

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

static bool has_figures(const SourceSheet *sheet, Range range, uint32_t row) {
    bool is_top = source_filled(sheet, range, row - 1, false) < 2;
    for (uint32_t column = range.first.column; column <= range.last.column; column++) {
        const SourceCell *cell = source_cell(sheet, row, column, false);
        if (cell && cell->is_number && !(is_top && source_is_year(cell)))
            return true;
    }
    return false;
}

/* A header or a heading stays on top, while a row of figures may be ranked anew. */
static bool is_heading(const SourceSheet *sheet, Range range, uint32_t row) {
    return source_filled(sheet, range, row, false) && !has_figures(sheet, range, row);
}

static size_t count_lines(const SourceSheet *sheet, Range range, bool columns, bool totals) {
    size_t count = 0;
    for (uint32_t line = source_first(range, columns) + 1; line <= source_last(range, columns); line++)
        count += totals ? is_total(sheet, range, line, columns) : is_empty(sheet, range, line, columns);
    return count;
}

static SourceSight sight_of(const SourceSheet *sheet, Range range, bool columns) {
    return (SourceSight){sheet, source_first(range, !columns), columns, !range_is_cell(range)};
}

/* Whether some column falls all the way, to the row after the range: then that is the top few of a ranking. */
static bool is_ranked(const SourceSheet *sheet, Range range, uint32_t next) {
    for (uint32_t column = range.first.column + 1; column <= range.last.column; column++) {
        const SourceCell *above = NULL;
        bool falls = true;
        for (uint32_t row = range.first.row + 1; row <= next && falls; row = next_shown(sheet, row, false)) {
            const SourceCell *cell = source_cell(sheet, row, column, false);
            falls = cell && cell->is_number && (!above || cell->number <= above->number);
            above = cell;
        }
        if (falls)
            return true;
    }
    return false;
}

static const char *line_mark(Context *ctx, const SourceSight *sight, uint32_t line) {
    const SourceCell *cell = source_cell(sight->sheet, line, sight->place, sight->columns);
    return cell && !cell->is_number ? source_mark(ctx, cell->text) : NULL;
}

/* The marks of the names of the lines outside a range. */
static int list_outsiders(Map *out, Context *ctx, const SourceSheet *sheet, Range range, bool columns) {
    SourceSight sight = sight_of(sheet, range, columns);
    for (uint32_t line = source_first(sheet->used, columns); line <= source_last(sheet->used, columns); line++) {
        const char *mark = line_mark(ctx, &sight, line);
        if (mark && (line < source_first(range, columns) || line > source_last(range, columns)))
            TRY(map_put(ctx, out, mark, out));
    }
    return 0;
}

/* The lines whose names are nowhere else, so that one which changes places with the last is not lost. */
static int remember_members(Json *border, const SourceSheet *sheet, Range range, bool columns) {
    enum { MOST_MEMBERS = 100 };
    SCRATCH(scratch, sheet->ctx);
    BUFFER(members, &scratch);
    SourceSight sight = sight_of(sheet, range, columns);
    uint32_t first = source_first(range, columns), last = source_last(range, columns);
    Map outside = {0};
    if (last - first > MOST_MEMBERS)
        return 0;
    TRY(list_outsiders(&outside, &scratch, sheet, range, columns));
    for (uint32_t line = first + 1; line <= last; line++) {
        const char *mark = line_mark(&scratch, &sight, line);
        if (mark && !map_get(&outside, mark))
            buffer_format(&members, "%s%s", members.size ? " " : "", mark);
    }
    json_add_string(sheet->ctx, border, "members", buffer_keep(&members, sheet->ctx));
    return 0;
}

/* A range that ends in the middle ends at a name, unless it is so many of a ranking or of a run of periods. */
static int remember_border(Json *follow, const SourceSheet *sheet, Range range, uint32_t next, bool columns) {
    Context *ctx = sheet->ctx;
    SourceSight sight = sight_of(sheet, range, columns);
    uint32_t last = source_last(range, columns);
    const SourceCell *own = source_cell(sheet, last, sight.place, columns),
                     *other = source_cell(sheet, next, sight.place, columns);
    bool is_section = !columns && is_heading(sheet, range, next) && !is_heading(sheet, range, last);
    Json *names[2];
    if (!own || !other || text_equal(source_stem(ctx, own->text), source_stem(ctx, other->text)) ||
        (!columns && is_ranked(sheet, range, next)))
        return 0;
    TRY(source_name_line(&names[0], &sight, last));
    TRY(source_name_line(&names[1], &sight, next));
    Json *border = json_add_object(ctx, follow, border_keys[columns]);
    if (!is_section)
        json_add(border, "last", names[0]);
    json_add(border, "next", names[1]);
    return is_section ? 0 : remember_members(border, sheet, range, columns);
}

static int remember_edge(Json *follow, const SourceSheet *sheet, Range range, bool columns) {
    Context *ctx = sheet->ctx;
    uint32_t last = source_last(range, columns), next = next_shown(sheet, last, columns);
    bool ends_table = is_empty(sheet, range, next, columns),
         is_before_total = !ends_table && is_total(sheet, range, next, columns),
         is_total_itself = !ends_table && is_total(sheet, range, last, columns);
    if (source_first(range, columns) == last || is_empty(sheet, range, last, columns))
        return 0;
    if (!ends_table && !is_before_total && !is_total_itself)
        return remember_border(follow, sheet, range, next, columns);
    Json *edge = json_add_object(ctx, follow, edge_keys[columns]);
    json_add_count(ctx, edge, "gaps", count_lines(sheet, range, columns, false));
    if (!ends_table)
        json_add_count(ctx, edge, "totals", count_lines(sheet, range, columns, true));
    json_add_flag(ctx, edge, "at_total", is_total_itself && !is_before_total);
    return 0;
}

int source_remember(Json *follow, const SourceSheet *sheet, Range range) {
    Context *ctx = sheet->ctx;
    bool is_bare = !range_is_cell(range) && has_figures(sheet, range, range.first.row),
         is_below = is_bare && is_heading(sheet, range, range.first.row - 1);
    const SourceCell *cell =
        range_is_cell(range) ? source_cell(sheet, range.first.row, range.first.column, false) : NULL;
    if (cell)
        json_add_string(ctx, follow, "text", source_mark(ctx, cell->text));
    json_add_flag(ctx, follow, "below", is_below);
    json_add_flag(ctx, follow, "bare", is_bare && !is_below);
    json_add_flag(ctx, follow, "top", is_bare && is_empty(sheet, range, range.first.row - 1, false));
    for (int columns = 0; columns < 2; columns++) {
        Range named = range_moved(range, -(int64_t)is_below, 0);
        SourceSight sight = sight_of(sheet, named, columns);
        Json *name;
        TRY(source_name_line(&name, &sight, source_first(named, columns)));
        if (name)
            json_add(follow, line_keys[columns], name);
        TRY(remember_edge(follow, sheet, range, columns));
    }
    return 0;
}

/* Where columns have come or gone before a range, the names of its rows are in another. */
static int find_row(uint32_t *out, bool *is_doubtful, const SourceSheet *sheet, Range range, const Json *name) {
    enum { MOST_STEPS = 32 };
    SourceSight sight = sight_of(sheet, range, false);
    TRY(source_find_line(out, is_doubtful, &sight, name));
    for (uint32_t step = 2; !*out && !*is_doubtful && step < MOST_STEPS; step++) {
        sight.place = step % 2 ? range.first.column - step / 2 : range.first.column + step / 2;
        if (sight.place >= 1 && sight.place <= sheet->used.last.column && (sight.is_own || step % 2 == 0))
            TRY(source_find_line(out, is_doubtful, &sight, name));
    }
    return 0;
}

/* Whether a range whose name is gone can only be where it was. */
static bool stays(const SourceSheet *sheet, Range range, const Json *follow, bool columns) {
    uint32_t row = range.first.row;
    if (range_is_cell(range))
        return columns && source_filled(sheet, sheet->used, row, false) <= 2;
    if (columns)
        return true;
    if (json_get(follow, "bare"))
        return json_get(follow, "top") && has_figures(sheet, range, row);
    /* A header that was reworded. */
    return is_heading(sheet, range, row) && source_filled(sheet, range, row, false) >= MIN(range_width(range), 2) &&
           source_filled(sheet, range, row - 1, false) < MAX(range_width(range), 2);
}

static int move_range(Range *range, const SourceSheet *sheet, const Json *follow, bool columns) {
    const Json *name = json_get(follow, line_keys[columns]);
    SourceSight sight = sight_of(sheet, *range, columns);
    uint32_t old = source_first(*range, columns), line = old;
    bool is_doubtful = false;
    if (name)
        TRY(columns ? source_find_line(&line, &is_doubtful, &sight, name)
                    : find_row(&line, &is_doubtful, sheet, *range, name));
    if (!line && (is_doubtful || !stays(sheet, *range, follow, columns)))
        return FAIL(sheet->ctx, QUIRE_NOT_FOUND, "Put it back in the workbook, or link it anew with from.",
                    "the %s that held the %s in %s %s", line_keys[columns], range_is_cell(*range) ? "figure" : "data",
                    range_text(sheet->ctx, *range),
                    is_doubtful ? "cannot be told from others of its name" : "is gone, or has another name");
    int64_t distance = line ? (int64_t)line - old : 0;
    *range = range_moved(*range, columns ? 0 : distance, columns ? distance : 0);
    return 0;
}

/* Stretches a range over those of its lines that now lie past its end. `next` is the first that was no part of it. */
static int keep_members(Range *range, const SourceSheet *sheet, const char *members, uint32_t next, bool columns) {
    SourceSight sight = sight_of(sheet, *range, columns);
    uint32_t first = source_first(*range, columns);
    SCRATCH(memory, sheet->ctx);
    Map inside = {0};
    for (uint32_t line = first; line <= source_last(*range, columns); line++) {
        const char *mark = line_mark(&memory, &sight, line);
        if (mark)
            TRY(map_put(&memory, &inside, mark, &inside));
    }
    for (uint32_t line = source_first(sheet->used, columns); line <= source_last(sheet->used, columns); line++) {
        const char *mark = line_mark(&memory, &sight, line);
        if (!mark || !text_in(mark, members))
            continue;
        bool is_outside = !map_get(&inside, mark);
        if ((is_outside && line < first) ||
            (next > first && line > next && (is_outside || line <= source_last(*range, columns))))
            return FAIL(sheet->ctx, QUIRE_NOT_FOUND,
                        "Put them side by side in the workbook, or link it anew with from.",
                        "the %ss that held the data in %s now have others between them", line_keys[columns],
                        range_text(sheet->ctx, *range));
        if (is_outside)
            *range = stretched(*range, line, columns);
    }
    return 0;
}

static int move_border(Range *range, const SourceSheet *sheet, const Json *border, bool columns) {
    SourceSight sight = sight_of(sheet, *range, columns);
    uint32_t last, next, first = source_first(*range, columns);
    bool is_doubtful;
    TRY(source_find_line(&last, &is_doubtful, &sight, json_get(border, "last")));
    TRY(source_find_line(&next, &is_doubtful, &sight, json_get(border, "next")));
    if (last > first && (!next || next > last))
        *range = stretched(*range, last, columns);
    else if (!last && next > first + 1)
        *range = stretched(*range, next - 1, columns);
    const char *members = json_string(border, "members", "");
    return *members ? keep_members(range, sheet, members, next, columns) : 0;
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
    int64_t below = json_boolean(follow, "below", false) && range->first.row > 1;
    *range = range_moved(*range, -below, 0);
    /* A cell's column is found by the row that it is in now. */
    for (int columns = 0; columns < 2; columns++)
        TRY(move_range(range, sheet, follow, columns));
    *range = range_moved(*range, below, 0);
    while (json_get(follow, "top") && has_figures(sheet, *range, range->first.row - 1))
        *range = range_moved(*range, -1, 0);
    range->last = (Address){MIN(range->last.row, LAST_ROW), MIN(range->last.column, LAST_COLUMN)};
    for (int columns = 0; columns < 2; columns++) {
        if (json_get(follow, edge_keys[columns]))
            move_edge(range, sheet, json_get(follow, edge_keys[columns]), columns);
        else if (json_get(follow, border_keys[columns]))
            TRY(move_border(range, sheet, json_get(follow, border_keys[columns]), columns));
    }
    return 0;
}
