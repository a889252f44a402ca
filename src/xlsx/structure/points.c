#include "xlsx/structure/points.h"

#include "drawing/chart.h"
#include "xlsx/value.h"

/* The lines of cells, all on one sheet, that one of a series' elements reads. No sheet if it reads anything else. */
static int read_cells(MarkedSeries *out, Context *ctx, Workbook *book, const XmlNode *data) {
    Slice rest = slice_of(xml_text(xml_find(data, "c:f")));
    out->sheet = NULL;
    out->cells = (RangeList){0};
    for (Token token; token_next(&token, &rest);) {
        if (token.kind != TOKEN_REFERENCE)
            continue;
        Sheet *sheet = token_sheet(ctx, book, NULL, &token);
        Range range = area_range(token.area);
        if (!sheet || (out->sheet && sheet != out->sheet) || (range_width(range) > 1 && range_height(range) > 1)) {
            out->sheet = NULL;
            return 0;
        }
        out->sheet = sheet;
        TRY(LIST_ADD(ctx, &out->cells, range));
    }
    return 0;
}

/* A point is its category, or its value where no line of cells holds those. */
static int read_series(MarkedSeries *out, Context *ctx, Workbook *book, XmlNode *series) {
    static const char *const holders[] = {"c:cat", "c:val", "c:yVal"};
    *out = (MarkedSeries){.node = series};
    for (size_t index = 0; index < COUNT(holders) && !out->sheet; index++)
        TRY(read_cells(out, ctx, book, xml_child(series, holders[index])));
    return 0;
}

static int find_series(MarkedSeriesList *out, Context *memory, Workbook *book, bool only_marked) {
    *out = (MarkedSeriesList){0};
    EACH (part, &book->package->parts) {
        XmlNode *root;
        if ((*part)->removed || !text_ends(part_content_type(*part), "drawingml.chart+xml"))
            continue;
        TRY(part_xml(&root, *part));
        EACH_CHILD (plot, xml_child(root, "c:pivotSource") ? NULL : xml_at(root, "c:chart/c:plotArea")) {
            EACH_NAMED (node, plot, "c:ser") {
                MarkedSeries series;
                if (only_marked && !chart_singles_out_points(node))
                    continue;
                TRY(read_series(&series, memory, book, node));
                if (series.sheet)
                    TRY(LIST_ADD(memory, out, series));
            }
        }
    }
    return 0;
}

int points_find(MarkedSeriesList *out, Context *memory, Workbook *book) {
    book->has_moved_points = true;
    return find_series(out, memory, book, true);
}

static size_t length_of(Range line) {
    return (size_t)range_width(line) * range_height(line);
}

static size_t count_points(const MarkedSeries *series) {
    size_t count = 0;
    EACH (line, &series->cells)
        count += length_of(*line);
    return count;
}

static size_t position_of(const MarkedSeries *series, Address cell) {
    size_t before = 0;
    EACH (line, &series->cells) {
        if (range_contains(*line, cell))
            return before + (cell.row - line->first.row) + (cell.column - line->first.column);
        before += length_of(*line);
    }
    return SIZE_MAX;
}

static int follow_series(const MarkedSeries *old, const Shift *shift) {
    Workbook *book = shift->sheet->book;
    SCRATCH(scratch, book->ctx);
    MarkedSeries now;
    TRY(read_series(&now, &scratch, book, old->node));
    PointPlaces places = {.count = count_points(old), .new_count = count_points(&now)};
    if (!now.sheet || places.count > LAST_ROW)
        return 0;
    NEED(places.items = NEW_ARRAY(&scratch, size_t, places.count));
    size_t index = 0;
    bool has_moved = false;
    EACH (line, &old->cells) {
        for (Address at = line->first; range_contains(*line, at); ++*along(&at, range_width(*line) > 1), index++) {
            Sheet *sheet = old->sheet;
            Range cell = range_of(at);
            bool stays = shift_range(shift, &sheet, &cell) && sheet == now.sheet;
            places.items[index] = stays ? position_of(&now, cell.first) : SIZE_MAX;
            has_moved |= places.items[index] != index;
        }
    }
    /* A sort moves no references, so a label that reads a cell shows the record that comes to its place. */
    bool keeps_labels = false;
    EACH_NAMED (label, shift->kind == SHIFT_SORT ? xml_child(old->node, "c:dLbls") : NULL, "c:dLbl")
        keeps_labels |= xml_find(label, "c:f") || xml_find(label, "c15:f");
    return has_moved ? chart_move_points(book->ctx, old->node, places, !keeps_labels) : 0;
}

int points_follow(const MarkedSeriesList *all, const Shift *shift) {
    EACH (series, all)
        if (series->sheet == shift->sheet && !shift->stays)
            TRY(follow_series(series, shift));
    return 0;
}

/* The label that all the rows of `part` have in a column, and no other row of `body`. Empty if there is none. */
static int find_group_label(Slice *out, Context *memory, const Shift *sort, Range part, uint32_t column) {
    enum { FEWEST_EQUAL_NUMBERS = 3 };
    Range body = sort->block;
    Cell *cell;
    Value label, value;
    *out = (Slice){0};
    TRY(grid_find_cell(&cell, sort->sheet->grid, (Address){part.first.row, column}));
    TRY(value_of_cell(&label, memory, sort->sheet->book, cell));
    if (!label.text.size || (cell->type == CELL_NUMBER && range_height(part) < FEWEST_EQUAL_NUMBERS))
        return 0;
    Slice text = slice_keep(memory, label.text);
    for (uint32_t step = 1; step < range_height(body); step++) {
        SCRATCH(scratch, memory);
        /* The part's own rows come first, since most columns differ there. */
        uint32_t row = body.first.row + (part.first.row - body.first.row + step) % range_height(body);
        TRY(grid_find_cell(&cell, sort->sheet->grid, (Address){row, column}));
        TRY(value_of_cell(&value, &scratch, sort->sheet->book, cell));
        if (slice_equal(value.text, text) != (step < range_height(part)))
            return 0;
    }
    *out = text;
    return 0;
}

static bool keeps_its_rows(const Shift *sort, Range part) {
    for (uint32_t row = part.first.row; row <= part.last.row; row++) {
        uint32_t place = sort->new_rows[row - sort->block.first.row];
        if (place < part.first.row || place > part.last.row)
            return false;
    }
    return true;
}

int points_check_sort(const Shift *sort) {
    Context *ctx = sort->sheet->book->ctx;
    SCRATCH(memory, ctx);
    MarkedSeriesList all;
    TRY(find_series(&all, &memory, sort->sheet->book, false));
    EACH (series, &all) {
        if (series->sheet != sort->sheet || series->cells.count != 1)
            continue;
        Range part = series->cells.items[0];
        if (range_height(part) == 1 || !range_covers(sort->block, part) || keeps_its_rows(sort, part))
            continue;
        for (uint32_t column = sort->block.first.column; column <= sort->block.last.column; column++) {
            Slice label;
            TRY(find_group_label(&label, &memory, sort, part, column));
            if (label.size)
                return FAIL(ctx, QUIRE_REFUSED,
                            "Sort each group by itself, with header false, and reorder the groups with move_rows. "
                            "Or sort a copy of the list.",
                            "a chart plots %s, the rows of \"%.*s\", and sorting would put other records there",
                            range_text(ctx, part), (int)label.size, label.data);
        }
    }
    return 0;
}
