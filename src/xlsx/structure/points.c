#include "xlsx/structure/points.h"

#include "drawing/chart.h"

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

int points_find(MarkedSeriesList *out, Context *memory, Workbook *book) {
    *out = (MarkedSeriesList){0};
    book->has_moved_points = true;
    EACH (part, &book->package->parts) {
        XmlNode *root;
        if ((*part)->removed || !text_ends(part_content_type(*part), "drawingml.chart+xml"))
            continue;
        TRY(part_xml(&root, *part));
        EACH_CHILD (plot, xml_child(root, "c:pivotSource") ? NULL : xml_at(root, "c:chart/c:plotArea")) {
            EACH_NAMED (node, plot, "c:ser") {
                MarkedSeries series;
                if (!chart_singles_out_points(node))
                    continue;
                TRY(read_series(&series, memory, book, node));
                if (series.sheet)
                    TRY(LIST_ADD(memory, out, series));
            }
        }
    }
    return 0;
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
