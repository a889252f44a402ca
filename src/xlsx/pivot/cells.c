/* Puts a painted pivot table on its sheet. Only the cells that differ are written. */
#include "text/xstring.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/pivot/table.h"
#include "xlsx/recalc/model.h"
#include "xlsx/structure/places.h"

static bool frame_holds(const Frame *frame, Address address) {
    return range_contains(frame->body, address) || range_contains(frame->filters, address);
}

static bool frame_overlaps(const Frame *frame, Range range) {
    return range.first.row && (range_overlaps(frame->body, range) || range_overlaps(frame->filters, range));
}

static int refuse_room(Pivot *pivot, const char *what, Range range) {
    Context *ctx = pivot->ctx;
    return pivot_refuse(
        pivot->cache, "it needs %s, and %s is %s",
        place_text(ctx, pivot->table->sheet->name, range_union(pivot->frame.filters, pivot->frame.body)),
        range_text(ctx, range), what);
}

static int check_cells(Pivot *pivot, Range range, const LiveValues *live) {
    Sheet *sheet = pivot->table->sheet;
    for (Address at = range.first; at.row && at.row <= range.last.row; at.row++) {
        Row *row;
        TRY(at.row % 256 ? 0 : grid_trim(sheet->grid));
        TRY(grid_find_row(&row, sheet->grid, at.row));
        for (at.column = range.first.column; at.column <= range.last.column; at.column++) {
            const Cell *cell = row ? row_find(row, at.column) : NULL;
            bool is_own = frame_holds(&pivot->former.frame, at);
            if (is_own ? cell && cell->formula : cell_has_content(cell))
                return refuse_room(pivot, "not empty", range_of(at));
            if (!is_own && live && live->is_filled(live->self, sheet, at))
                return refuse_room(pivot, "part of a spill", range_of(at));
        }
    }
    return 0;
}

int pivot_check_room(Pivot *pivot, const Pivot *others, size_t count, const LiveValues *live) {
    Sheet *sheet = pivot->table->sheet;
    const Frame *frame = &pivot->frame;
    Range merge;
    EACH (table, &sheet->tables)
        if (frame_overlaps(frame, (*table)->range))
            return refuse_room(pivot, "a table", (*table)->range);
    EACH (table, &sheet->pivots) {
        Range range = (*table)->range;
        for (const Pivot *other = others; other < others + count; other++)
            range = other->table == *table && other->body ? other->frame.body : range;
        if (*table != pivot->table && frame_overlaps(frame, range))
            return refuse_room(pivot, "another pivot table", range);
    }
    EACH_CHILD (node, xml_child(sheet->grid->frame, "x:mergeCells"))
        if (range_parse(&merge, slice_of(xml_get(node, "ref"))) && frame_overlaps(frame, merge) &&
            !frame_overlaps(&pivot->former.frame, merge))
            return refuse_room(pivot, "merged", merge);
    TRY(check_cells(pivot, frame->filters, live));
    return check_cells(pivot, frame->body, live);
}

static int vacate_row(void *payload, Row *row) {
    const Pivot *pivot = payload;
    size_t kept = 0;
    EACH (cell, &row->cells) {
        Address address = {row->number, cell->column};
        if (cell->formula || !frame_holds(&pivot->former.frame, address) || frame_holds(&pivot->frame, address))
            row->cells.items[kept++] = *cell;
    }
    if (kept < row->cells.count)
        row_changed(row);
    row->cells.count = kept;
    return 0;
}

static bool has_moved(const Pivot *pivot) {
    const Frame *old = &pivot->former.frame;
    return !range_equal(old->body, pivot->frame.body) || !range_equal(old->filters, pivot->frame.filters);
}

int pivot_mark_touched(Table *table, Range range) {
    table->touched = range_union(table->touched, range);
    return sheet_mark_edited(table->sheet, range);
}

int pivot_vacate(Pivot *pivot) {
    const Frame *old = &pivot->former.frame;
    Sheet *sheet = pivot->table->sheet;
    Range whole = range_union(old->filters, old->body);
    if (pivot->is_new || !has_moved(pivot))
        return 0;
    /* Excel merges the labels anew, if the table asks for that. */
    TRY(sheet_clear_places(sheet, "x:mergeCell", old->body));
    TRY(grid_visit(sheet->grid, whole.first.row, whole.last.row, false, vacate_row, pivot));
    return pivot_mark_touched(pivot->table, whole);
}

typedef enum Dress { DRESS_NONE, DRESS_BOLD, DRESS_BAND } Dress;

typedef struct Look {
    uint32_t base, format, indent, dress;
} Look;

typedef struct Writer {
    Pivot *pivot;
    Map styles; /* By their looks. */
    bool has_changed;
} Writer;

static int make_style(uint32_t *out, Writer *writer, Look look) {
    Workbook *book = writer->pivot->cache->book;
    Context *ctx = writer->pivot->ctx;
    Slice key = {(const char *)&look, sizeof look};
    uint32_t *style = map_find(&writer->styles, key);
    *out = style ? *style : look.base;
    if (style || (!look.format && !look.indent && !look.dress))
        return 0;
    Json *wanted = json_new_object(ctx);
    json_add_flag(ctx, wanted, "bold", look.dress);
    json_add_string(ctx, wanted, "fill", look.dress == DRESS_BAND ? "accent1+80" : NULL);
    json_add_string(ctx, wanted, "align", look.indent ? "left" : NULL);
    if (look.indent > 1)
        json_add_integer(ctx, wanted, "indent", look.indent - 1);
    NEED(style = NEW(ctx, uint32_t));
    TRY(style_merge(style, book, look.base, wanted, 0));
    if (look.format) {
        XmlNode *entry = xml_copy(book->ctx, book->cell_styles.items[*style]);
        xml_set_integer(book->ctx, entry, "numFmtId", look.format);
        xml_set(book->ctx, entry, "applyNumberFormat", "1");
        TRY(workbook_cell_style(style, book, entry));
    }
    *out = *style;
    return map_store(ctx, &writer->styles, slice_keep(ctx, key), style);
}

/* The place within the old table whose look a row or a column takes, or NO_INDEX. */
static uint32_t twin_of(const Pivot *pivot, uint32_t place, bool is_column) {
    const Former *former = &pivot->former;
    uint32_t start = is_column ? pivot->frame.data_column : pivot->frame.data_row;
    size_t lines = is_column ? pivot->columns.lines.count : pivot->rows.lines.count;
    if (pivot->is_redesigned || start != (is_column ? former->frame.data_column : former->frame.data_row))
        return NO_INDEX;
    if (place < start)
        return place;
    uint32_t twin = place - start < lines ? former->twins[is_column][place - start] : NO_INDEX;
    return twin == NO_INDEX ? NO_INDEX : start + twin;
}

/* A table's style is not in its cells, and only Excel draws it. So one that quire makes has a look of its own too. */
static Dress dress_of(const Pivot *pivot, uint32_t row) {
    const PivotAxis *rows = &pivot->rows;
    if (!pivot->former.is_dressed)
        return DRESS_NONE;
    if (row < pivot->frame.data_row || row - pivot->frame.data_row >= rows->lines.count)
        return DRESS_BAND;
    const Line *line = &rows->lines.items[row - pivot->frame.data_row];
    if (line->kind == LINE_GRAND)
        return DRESS_BAND;
    return line->kind == LINE_SUBTOTAL || (line->levels < rows->levels && line->branch->depth < 2) ? DRESS_BOLD
                                                                                                   : DRESS_NONE;
}

static int choose_style(uint32_t *out, Writer *writer, const Paint *paint, uint32_t row, uint32_t column) {
    const Pivot *pivot = writer->pivot;
    const Former *former = &pivot->former;
    Workbook *book = pivot->cache->book;
    uint32_t old_row = twin_of(pivot, row, false), old_column = twin_of(pivot, column, true);
    if (!former->styles || old_row >= range_height(former->read) || old_column >= range_width(former->read))
        return make_style(out, writer,
                          (Look){0, paint->format, paint->is_label ? paint->indent + 1U : 0, dress_of(pivot, row)});
    *out = former->styles[(size_t)old_row * range_width(former->read) + old_column];
    /* A date may come where a text stood. */
    bool is_general = *out >= book->cell_styles.count || !xml_integer(book->cell_styles.items[*out], "numFmtId", 0);
    return is_general && is_dated(paint->value) ? make_style(out, writer, (Look){*out, .format = paint->format}) : 0;
}

static int put_cell(Writer *writer, Address address, Datum value, uint32_t style) {
    Sheet *sheet = writer->pivot->table->sheet;
    Datum stored = EMPTY;
    Cell *cell;
    Row *row;
    TRY(grid_find_row(&row, sheet->grid, address.row));
    cell = row ? row_find(row, address.column) : NULL;
    if (cell)
        TRY(cell_datum(&stored, row->memory, sheet->book, cell));
    bool stands = stored.kind == DATUM_NUMBER && value.kind == DATUM_NUMBER
                      ? !numbers_compare(stored.number, value.number)
                      : datum_identical(stored, value);
    if (stands && style == (cell ? cell->style : 0))
        return 0;
    TRY(grid_edit_cell(&cell, &row, sheet->grid, address));
    cell->style = style;
    if (stands)
        return 0;
    writer->has_changed = true;
    if (value.kind == DATUM_TEXT)
        cell_set_value(cell, row->memory, CELL_INLINE, escapes_encode(row->memory, text_of(value)));
    else
        cell_set_datum(cell, row->memory, value);
    return 0;
}

static int write_filters(Writer *writer) {
    const Pivot *pivot = writer->pivot;
    Range range = pivot->frame.filters;
    const Paint *paint = pivot->filters;
    for (Address at = range.first; at.row && at.row <= range.last.row; at.row++) {
        for (at.column = range.first.column; at.column <= range.last.column; at.column++, paint++) {
            Cell *cell;
            TRY(grid_find_cell(&cell, pivot->table->sheet->grid, at));
            uint32_t style = cell && range_contains(pivot->former.frame.filters, at) ? cell->style : 0;
            TRY(make_style(&style, writer, (Look){style, .format = paint->format}));
            TRY(put_cell(writer, at, paint->value, style));
        }
    }
    return 0;
}

int pivot_write_cells(Pivot *pivot) {
    Sheet *sheet = pivot->table->sheet;
    Writer writer = {.pivot = pivot, .has_changed = has_moved(pivot)};
    Range body = pivot->frame.body, whole = range_union(pivot->frame.filters, body);
    const Paint *paint = pivot->body;
    TRY(write_filters(&writer));
    for (uint32_t row = 0; row < range_height(body); row++) {
        for (uint32_t column = 0; column < range_width(body); column++, paint++) {
            uint32_t style;
            TRY(choose_style(&style, &writer, paint, row, column));
            TRY(put_cell(&writer, (Address){body.first.row + row, body.first.column + column}, paint->value, style));
        }
        TRY(row % 64 ? 0 : grid_trim(sheet->grid));
    }
    if (!writer.has_changed)
        return 0;
    if (xml_boolean(pivot->root, "useAutoFormatting", false))
        TRY(columns_fit(sheet, whole.first.column, whole.last.column, true));
    return pivot_mark_touched(pivot->table, whole);
}
