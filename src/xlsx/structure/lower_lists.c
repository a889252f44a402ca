#include "xlsx/structure/lower_lists.h"

#include "base/unicode.h"
#include "xlsx/structure/lists.h"

/* Only so many rows at either end are searched, which spares a long list the pass. */
enum { END_ROWS = 500 };

typedef struct ListColumn {
    size_t figures, texts; /* In the list at hand. */
    bool is_headed;        /* The row that may be a header has words over its figures. */
} ListColumn;

typedef struct ListSearch {
    Sheet *sheet;
    Context *ctx;
    Range whole;
    RangeList lists; /* The last is the one at hand, and ends at its latest row with a figure or before a gap. */
    ListColumn *columns;
    uint32_t last_filled;
    bool follows_gap; /* There have been only words since an empty row. */
    bool is_narrow;   /* `header` has words over less than half of the columns of figures. */
    uint32_t header;  /* A row that heads another list if figures come under it; or 0. */
} ListSearch;

static bool is_figure(const Cell *cell) {
    return cell->formula || cell->type == CELL_NUMBER;
}

/* NULL for a cell that is empty or lies outside. */
static ListColumn *column_of(const ListSearch *search, const Row *row, const Cell *cell) {
    if (!cell_has_content(cell) || !range_contains(search->whole, (Address){row->number, cell->column}))
        return NULL;
    return &search->columns[cell->column - search->whole.first.column];
}

static int folded_text(const char **out, Context *ctx, Sheet *sheet, Address address) {
    TRY(sheet_text_at(out, ctx, sheet, address));
    *out = unicode_fold(ctx, slice_trim(slice_of(*out)));
    return 0;
}

/* For a row of words. A record may say "open" for one amount or "n/a" for several, but it repeats no heading. The same
 * header again goes on with the same list. */
static int weigh_as_header(ListSearch *search, const Row *row) {
    SCRATCH(scratch, search->ctx);
    uint32_t header_above = search->lists.items[search->lists.count - 1].first.row;
    Map words = {0};
    size_t distinct = 0, headed = 0, with_figures = 0;
    bool repeats = false, differs = false;
    EACH (cell, &row->cells) {
        const ListColumn *column = column_of(search, row, cell);
        const char *own, *above;
        if (!column)
            continue;
        TRY(folded_text(&own, &scratch, search->sheet, (Address){row->number, cell->column}));
        TRY(folded_text(&above, &scratch, search->sheet, (Address){header_above, cell->column}));
        differs |= !text_equal(own, above);
        if (column->figures <= column->texts || !*own)
            continue;
        headed++;
        repeats |= text_equal(own, above);
        distinct += !map_get(&words, own);
        TRY(map_put(&scratch, &words, own, own));
    }
    for (uint32_t index = 0; index < range_width(search->whole); index++)
        with_figures += search->columns[index].figures > search->columns[index].texts;
    if (!differs || (distinct < 2 && !repeats))
        return 0;
    bool is_narrow = 2 * headed < with_figures;
    if (is_narrow && search->header)
        return 0;
    search->is_narrow = is_narrow;
    search->header = row->number;
    EACH (cell, &row->cells) {
        ListColumn *column = column_of(search, row, cell);
        if (column)
            column->is_headed = column->figures > column->texts;
    }
    return 0;
}

static int search_lists(void *payload, Row *row) {
    ListSearch *search = payload;
    bool is_filled = false, has_figure = false, confirms = false, has_unheaded = false;
    EACH (cell, &row->cells) {
        const ListColumn *column = column_of(search, row, cell);
        is_filled |= column != NULL;
        has_figure |= column && is_figure(cell);
        confirms |= column && is_figure(cell) && column->is_headed;
        has_unheaded |= column && is_figure(cell) && !column->is_headed && column->figures > column->texts;
    }
    if (!is_filled)
        return 0;
    if (search->last_filled && row->number > search->last_filled + 1 && !search->header) {
        search->lists.items[search->lists.count - 1].last.row = search->last_filled;
        search->follows_gap = true;
    }
    search->last_filled = row->number;
    if (search->follows_gap && !has_figure)
        return weigh_as_header(search, row);
    search->follows_gap = false;
    if (search->header && search->is_narrow && (has_unheaded || !confirms)) {
        /* A few words were a record's or a remark, since the list goes on in its other columns. */
        for (uint32_t index = 0; index < range_width(search->whole); index++)
            search->columns[index].is_headed = false;
        search->header = 0;
    } else if (confirms) {
        TRY(LIST_ADD(search->ctx, &search->lists,
                     ((Range){{search->header, search->whole.first.column}, search->whole.last})));
        memset(search->columns, 0, range_width(search->whole) * sizeof *search->columns);
        search->header = 0;
    }
    EACH (cell, &row->cells) {
        ListColumn *column = column_of(search, row, cell);
        if (column && is_figure(cell))
            column->figures++;
        else if (column)
            column->texts++;
    }
    return 0;
}

static int find_lists(RangeList *out, Context *ctx, Sheet *sheet, Range whole) {
    ListSearch search = {.sheet = sheet, .ctx = ctx, .whole = whole};
    uint32_t head_end = MIN(whole.first.row + END_ROWS, whole.last.row);
    NEED(search.columns = NEW_ARRAY(ctx, ListColumn, range_width(whole)));
    TRY(LIST_ADD(ctx, &search.lists, whole));
    if (whole.first.row < head_end)
        TRY(grid_visit(sheet->grid, whole.first.row + 1, head_end, false, search_lists, &search));
    if (head_end < whole.last.row) {
        uint32_t tail_start = MAX(head_end + 1, whole.last.row - END_ROWS);
        if (tail_start > head_end + 1)
            search.last_filled = 0;
        TRY(grid_visit(sheet->grid, tail_start, whole.last.row, false, search_lists, &search));
    }
    search.lists.items[search.lists.count - 1].last.row = whole.last.row;
    *out = search.lists;
    return 0;
}

static int keep(Range *list, Sheet *sheet, Range chosen) {
    if (range_equal(*list, chosen))
        return 0;
    *list = chosen;
    return list_drop_titles_and_notes(list, sheet);
}

int list_keep_first(Range *list, Sheet *sheet) {
    SCRATCH(scratch, sheet->book->ctx);
    RangeList lists;
    TRY(find_lists(&lists, &scratch, sheet, *list));
    return keep(list, sheet, lists.items[0]);
}

/* The keys of the rows, folded, less those that are one of the first columns' letters. */
static int find_keys(TextList *out, Context *ctx, const Json *rows) {
    Map seen = {0};
    EACH_JSON (row, rows)
        EACH_JSON (content, row) {
            const char *key = content->string;
            if (!key || (is_letter(key[0]) && !key[1]) || map_get(&seen, key))
                continue;
            TRY(map_put(ctx, &seen, key, key));
            TRY(LIST_ADD(ctx, out, unicode_fold(ctx, slice_trim(slice_of(key)))));
        }
    return 0;
}

static int has_headers(bool *out, Context *ctx, Sheet *sheet, Range list, const TextList *keys) {
    Map headers = {0};
    for (Address at = list.first; at.column <= list.last.column; at.column++) {
        const char *header;
        TRY(folded_text(&header, ctx, sheet, at));
        TRY(map_put(ctx, &headers, header, header));
    }
    *out = true;
    EACH (key, keys)
        *out &= map_get(&headers, *key) != NULL;
    return 0;
}

int list_keep_named(Range *list, bool *are_several, Sheet *sheet, const Json *rows) {
    SCRATCH(scratch, sheet->book->ctx);
    RangeList lists;
    TextList keys = {0};
    TRY(find_keys(&keys, &scratch, rows));
    TRY(find_lists(&lists, &scratch, sheet, *list));
    *are_several = lists.count > 1;
    if (!keys.count)
        return 0;
    for (size_t index = lists.count - 1; index; index--) {
        bool is_meant;
        TRY(has_headers(&is_meant, &scratch, sheet, lists.items[index], &keys));
        if (is_meant)
            return keep(list, sheet, lists.items[index]);
    }
    return keep(list, sheet, lists.items[0]);
}
