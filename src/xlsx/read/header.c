#include "xlsx/read/header.h"

#include "base/number.h"
#include "xlsx/edit/edit.h"
#include "xlsx/tables.h"

#include <math.h>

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

/* Whether the rows below have no word where this one has its words, and each has the label that it lacks. */
static bool is_alone_in_words(const RowShape *row, const RowShape *end) {
    uint64_t first_column = row[-1].filled_columns & -row[-1].filled_columns;
    for (const RowShape *below = row + 1; below < end; below++)
        if (below->text_columns & row->filled_columns || !(below->filled_columns & first_column))
            return false;
    return true;
}

/* Whether the row under a header of one row says more of its columns of figures. It has no label, or "Unit". */
static bool is_second_row(const RowShape *row, const RowShape *end) {
    if (!row->names_units)
        return row->filled > 1 && holds_units(row, row - 1, end) && is_alone_in_words(row, end);
    uint64_t words = row->filled_columns & (row->filled_columns - 1);
    return row + 1 < end && row->number == row[-1].number + 1 && row->texts == row->filled &&
           words & row[1].filled_columns && !(words & row[1].text_columns);
}

/* Whether a row of words both qualifies headings above it, as units do, and names columns of figures that have none. */
static bool completes_headings(const RowShape *row, const RowShape *top, const RowShape *end) {
    uint64_t first_column = top->filled_columns & -top->filled_columns;
    return holds_units(row, top, end) && top->texts == top->filled && row->filled_columns & top->filled_columns &&
           row->filled_columns & ~top->filled_columns & row[1].filled_columns && row[1].filled_columns & first_column;
}

/* The last row of the header that starts at `top`, or NULL. Each lower row lies wholly under merged headings. So does
 * a plain header under a merged title, but that names every column of the first record itself. */
static const RowShape *find_bottom(const RangeList *merges, const RowShape *top, const RowShape *end) {
    const RowShape *bottom = top;
    uint64_t upper = 0;
    while (bottom + 2 < end && may_divide(bottom + 1) && !(bottom[1].filled_columns & ~grouped_columns(merges, bottom)))
        upper |= bottom++->filled_columns;
    if (bottom == top)
        return completes_headings(top + 1, top, end) ? top + 1 : NULL;
    uint64_t only_above = upper & ~bottom->filled_columns;
    bottom += holds_units(bottom + 1, top, end);
    return bottom[1].filled_columns & only_above ? bottom : NULL;
}

/* Keeps the merges that go across and start by `last_row`. */
static int take_merges(Header *header, const XmlNode *frame, uint32_t last_row) {
    header->has_merges = true;
    EACH_CHILD (node, xml_child(frame, "x:mergeCells")) {
        Range merge;
        if (range_parse(&merge, slice_of(xml_get(node, "ref"))) && range_width(merge) > 1 &&
            merge.first.row <= last_row)
            TRY(LIST_ADD(header->ctx, &header->merges, merge));
    }
    return 0;
}

/* Reads a piece to its end, where its merges are. */
static int read_merges(Header *header, Scan *scan, uint32_t last_row) {
    if (header->has_merges)
        return 0;
    TRY(scan_finish(scan));
    return take_merges(header, scan->frame, last_row);
}

/* Looks for a header of several rows at or above the guessed one. It may read `scan` to its end. */
static int find_stack(Header *header, Scan *scan, const RowShape *rows, size_t count) {
    uint32_t guess = header->row;
    for (const RowShape *top = rows; top + 2 < rows + count && top->number <= guess; top++) {
        if (top->filled < 2 || !may_divide(top + 1))
            continue;
        TRY(read_merges(header, scan, rows[count - 1].number));
        const RowShape *bottom = find_bottom(&header->merges, top, rows + count);
        /* A record may have been guessed, for being wider than each row of headings. */
        bool guessed_record = false;
        for (const RowShape *row = rows; row < rows + count; row++)
            guessed_record |= row->number == guess && row->texts < row->filled;
        if (bottom && (guess <= bottom[1].number || (guessed_record && bottom[1].texts < bottom[1].filled))) {
            header->top = top->number;
            header->row = bottom->number;
            break;
        }
    }
    return 0;
}

/* A hash of each of a row's texts, by its column from 1; 0 for none. */
typedef struct Words {
    uint64_t at[SHAPE_COLUMNS + 1];
} Words;

/* From the first column whose text comes again in the row to the last that repeats one; zeroed if none does. */
static Range repeating_part(const Words *words, uint32_t row) {
    Range part = {0};
    for (uint32_t column = 1; column <= SHAPE_COLUMNS; column++)
        for (uint32_t later = column + 1; words->at[column] && later <= SHAPE_COLUMNS; later++)
            if (words->at[later] == words->at[column])
                part = range_union(part, (Range){{row, column}, {row, later}});
    return part;
}

static bool starts_merge(const Header *header, Address at) {
    EACH (merge, &header->merges)
        if (address_equal(merge->first, at))
            return true;
    return false;
}

/* Whether a row has several headings over `part`, each of which is merged or stands where the `lowest` start again. */
static bool heads_repeats(const Header *header, const RowShape *row, const Words *lowest, Range part) {
    size_t count = 0;
    for (uint32_t column = part.first.column; column <= part.last.column; column++) {
        if (!fills(row, column))
            continue;
        if (lowest->at[column] != lowest->at[part.first.column] &&
            !starts_merge(header, (Address){row->number, column}))
            return false;
        count++;
    }
    return count > 1 && 2 * count <= range_width(part) && fills(row, part.first.column);
}

/* A heading with no merge reaches up to the next. */
static int imply_merges(Header *header, const RowShape *row, Range part) {
    for (uint32_t column = part.last.column, end = column; column >= part.first.column; column--) {
        if (!fills(row, column))
            continue;
        Range span = {{row->number, column}, {row->number, end}};
        if (!starts_merge(header, span.first))
            TRY(LIST_ADD(header->ctx, &header->merges, span));
        end = column - 1;
    }
    return 0;
}

/* Headings that repeat, as Units and Sales do for each year, name no column by themselves. So the header takes in the
 * rows right above it that tell them apart. It may read `scan` to its end. */
static int add_upper_rows(Header *header, Scan *scan, const RowShape *rows, const Words *words, size_t count) {
    size_t bottom = 0;
    while (bottom < count && rows[bottom].number != header->row)
        bottom++;
    if (bottom == count || rows[bottom].texts < rows[bottom].filled)
        return 0;
    Range part = repeating_part(&words[bottom], header->row);
    uint64_t named = 0;
    for (const RowShape *row = rows + bottom; part.first.row && row > rows && row[-1].number + 1 == row->number;
         row--) {
        named |= row->filled_columns;
        if (header->top && row->number > header->top)
            continue;
        if (!fills(row - 1, part.first.column))
            break;
        TRY(read_merges(header, scan, rows[count - 1].number));
        if (!heads_repeats(header, row - 1, &words[bottom], part))
            break;
        TRY(imply_merges(header, row - 1, part));
        if (!header->labels.number)
            header->labels = (RowShape){.number = row->number,
                                        .filled_columns = named & ((UINT64_C(1) << (part.first.column - 1)) - 1)};
        header->top = row[-1].number;
    }
    return 0;
}

/* Where only the upper headings are merged, their stack ends above the guessed row, which belongs to it all the same.
 */
static int find_rows(Header *header, Scan *scan, const RowShape *rows, const Words *words, size_t count) {
    Header guessed = *header;
    TRY(find_stack(header, scan, rows, count));
    if (header->row < guessed.row) {
        TRY(add_upper_rows(&guessed, scan, rows, words, count));
        if (guessed.top && guessed.top <= header->top) {
            *header = guessed;
            return 0;
        }
    }
    return add_upper_rows(header, scan, rows, words, count);
}

static int note_headings(Header *header, Context *scratch, Workbook *book, const Row *row) {
    BUFFER(text, header->ctx);
    EACH (cell, &row->cells) {
        if (!cell->value.data || (row->number < header->labels.number && fills(&header->labels, cell->column)))
            continue;
        text.size = 0;
        TRY(value_add_displayed(&text, scratch, book, cell));
        Heading heading = {range_of((Address){row->number, cell->column}),
                           text_brief(header->ctx, slice_copy(header->ctx, slice_trim(buffer_slice(&text))), SIZE_MAX)};
        EACH (merge, &header->merges)
            if (address_equal(merge->first, heading.range.first))
                heading.range = *merge;
        if (!text_is_empty(heading.text))
            TRY(LIST_ADD(header->ctx, &header->headings, heading));
    }
    return 0;
}

int header_note_headings(Header *header, Scan *scan) {
    return note_headings(header, scan->scratch, scan->sheet->book, &scan->row);
}

const Heading *header_own_heading(const Header *header, uint32_t column) {
    const Heading *lowest = NULL;
    EACH (heading, &header->headings)
        if (column >= heading->range.first.column && column <= heading->range.last.column)
            lowest = heading;
    return lowest && lowest->range.first.column == column ? lowest : NULL;
}

const char *header_stacked_name(const Header *header, uint32_t column) {
    const char *name = NULL;
    EACH (heading, &header->headings) {
        if (column < heading->range.first.column || column > heading->range.last.column)
            continue;
        name = name ? text_format(header->ctx, "%s %s", name, heading->text) : heading->text;
    }
    return header_own_heading(header, column) ? name : NULL;
}

/* A cell of one of the first two rows. */
typedef struct Sample {
    uint32_t column, style;
    Value value;
    double number;
} Sample;

/* Years, or 1, 2, 3: numbers that head columns. */
static bool are_periods(const Sample *samples, size_t count) {
    enum { FIRST_YEAR = 1900, LAST_YEAR = 2200, LEAST_COUNTED = 3 };
    size_t numbers = 0, years = 0, counted = 0;
    for (const Sample *sample = samples; sample < samples + count; sample++) {
        if (sample->value.kind != VALUE_NUMBER)
            continue;
        years += sample->number >= FIRST_YEAR && sample->number <= LAST_YEAR && sample->number == floor(sample->number);
        counted += sample->number == (double)++numbers;
    }
    return numbers && (years == numbers || (counted == numbers && numbers >= LEAST_COUNTED));
}

typedef LIST(Sample) Samples;

static int add_sample(Samples *row, Context *ctx, Context *scratch, Workbook *book, const Cell *cell) {
    Sample sample = {.column = cell->column, .style = cell->style};
    TRY(value_of_cell(&sample.value, scratch, book, cell));
    if (sample.value.kind == VALUE_NUMBER)
        number_parse(&sample.number, sample.value.text);
    return LIST_ADD(ctx, row, sample);
}

/* Whether the first row has figures, and is of the second's kind and style where both have cells. */
static bool are_records(const Samples rows[2]) {
    if (!rows[0].items || !rows[1].items || rows[0].items->column != rows[1].items->column ||
        (are_periods(rows[0].items, rows[0].count) && !are_periods(rows[1].items, rows[1].count)))
        return false;
    bool has_figure = false, has_text = false, looks_alike = true;
    const Sample *next = rows[1].items, *last = next + rows[1].count - 1;
    EACH (own, &rows[0]) {
        while (next < last && next->column < own->column)
            next++;
        /* Records have gaps, but a word over nothing may head an empty column. */
        if (own->column != next->column && own->value.kind != VALUE_TEXT)
            continue;
        if (own->column != next->column || own->value.kind != next->value.kind ||
            (own->value.kind == VALUE_TEXT && own->style != next->style))
            return false;
        has_text |= own->value.kind == VALUE_TEXT;
        looks_alike &= own->style == next->style;
        has_figure |= own->value.kind == VALUE_NUMBER || own->value.kind == VALUE_DATE;
    }
    return has_figure && (has_text || looks_alike);
}

static int is_first_record(bool *out, Context *ctx, Sheet *sheet, Range rest) {
    SCRATCH(pass, ctx);
    Samples rows[2] = {0};
    Scan *scan;
    *out = false;
    TRY(scan_open(&scan, &pass, sheet, rest));
    for (size_t turn = 0; turn < COUNT(rows); turn++) {
        bool more;
        TRY(scan_next(&more, scan));
        if (!more)
            return 0;
        EACH (cell, &scan->row.cells)
            TRY(add_sample(&rows[turn], &pass, scan->scratch, sheet->book, cell));
    }
    *out = are_records(rows);
    return 0;
}

int header_is_record(bool *out, Sheet *sheet, Range range) {
    SCRATCH(pass, sheet->book->ctx);
    Samples rows[2] = {0};
    for (uint32_t turn = 0; turn < MIN(COUNT(rows), range_height(range)); turn++)
        for (Address at = {range.first.row + turn, range.first.column}; at.column <= range.last.column; at.column++) {
            Cell *cell;
            TRY(grid_find_cell(&cell, sheet->grid, at));
            if (cell_has_content(cell) && cell->value.data)
                TRY(add_sample(&rows[turn], &pass, &pass, sheet->book, cell));
        }
    *out = are_records(rows);
    return 0;
}

/* Whether only a few rows of words, no wider than about the table, lie between a guessed header and a table's own. */
static bool is_under_notes(Range table, uint32_t guess, const RowShape *rows, size_t count) {
    size_t notes = 0;
    for (const RowShape *row = rows; row < rows + count; row++) {
        if (row->number == table.first.row)
            return row->number >= guess && notes + 1 < range_height(table) &&
                   (!notes || row->filled < 2 * (size_t)range_width(table));
        if (row->number >= guess && (row->texts < row->filled || row->filled > range_width(table)))
            return false;
        notes += row->number >= guess;
    }
    return false;
}

/* Some exports write an empty text where they have nothing to say. */
static int take_shown_shape(RowShape *out, Words *words, Scan *scan) {
    *out = (RowShape){.number = scan->row.number};
    EACH (cell, &scan->row.cells) {
        Value value;
        TRY(value_of_cell(&value, scan->scratch, scan->sheet->book, cell));
        if (!out->filled)
            out->names_units = layout_names_units(scan->scratch, value.text);
        if (value.kind != VALUE_TEXT || value.text.size)
            layout_add_cell(out, cell->column, value.kind == VALUE_TEXT);
        if (value.kind == VALUE_TEXT && value.text.size && cell->column <= SHAPE_COLUMNS)
            words->at[cell->column] = hash_bytes(value.text, 0);
    }
    return 0;
}

int header_find(Header *out, Context *ctx, Sheet *sheet, Range range, const RangeList *tables, bool is_on_top) {
    SCRATCH(pass, ctx);
    RowShape rows[HEADER_WITHIN], shown[HEADER_WITHIN];
    Words words[HEADER_WITHIN] = {0};
    size_t count = 0;
    Scan *scan;
    TRY(scan_open(&scan, &pass, sheet, range));
    for (bool more; count < HEADER_WITHIN; count++) {
        TRY(scan_next(&more, scan));
        if (!more)
            break;
        rows[count] = (RowShape){.number = scan->row.number};
        EACH (cell, &scan->row.cells)
            layout_add_cell(&rows[count], cell->column, cell->type >= CELL_SHARED && cell->type <= CELL_STRING);
        TRY(take_shown_shape(&shown[count], &words[count], scan));
        Value first;
        TRY(value_of_cell(&first, scan->scratch, scan->sheet->book, scan->row.cells.items));
        rows[count].is_caption = text_ends(slice_copy(&pass, slice_trim(first.text)), ":");
    }
    *out = (Header){.ctx = ctx, .row = is_on_top && count ? rows->number : layout_find_header(rows, count)};
    if (!is_on_top && tables->count == 1 && is_under_notes(*tables->items, out->row, rows, count))
        out->row = tables->items->first.row;
    EACH (table, tables)
        if (table->first.row == out->row)
            out->declared = range_union(out->declared, *table);
    if (!out->declared.first.row)
        TRY(find_rows(out, scan, rows, words, count));
    for (size_t index = 0; index < count && !out->top; index++)
        if (rows[index].number == out->row && rows[index].texts < rows[index].filled)
            TRY(is_first_record(&out->is_record, ctx, sheet, (Range){{out->row, range.first.column}, range.last}));
    for (const RowShape *row = shown; row + 1 < shown + count && !out->declared.first.row && !out->is_record; row++)
        if (row->number == out->row && is_second_row(row + 1, shown + count))
            out->second_row = row[1].number;
    return 0;
}

/* The first rows that hold something in some columns of a grid. */
typedef struct Opening {
    Workbook *book;
    Range within;
    size_t count;
    RowShape rows[HEADER_WITHIN];
    Words words[HEADER_WITHIN];
} Opening;

static int take_opening_row(void *payload, Row *row) {
    Opening *opening = payload;
    RowShape shape = {.number = row->number};
    EACH (cell, &row->cells) {
        if (!cell_has_content(cell) || !range_contains(opening->within, (Address){row->number, cell->column}))
            continue;
        Value value = {0};
        if (cell->value.data)
            TRY(value_of_cell(&value, row->memory, opening->book, cell));
        if (!shape.filled) {
            shape.is_caption = text_ends(slice_copy(row->memory, slice_trim(value.text)), ":");
            shape.names_units = layout_names_units(row->memory, value.text);
        }
        layout_add_cell(&shape, cell->column, value.kind == VALUE_TEXT);
        if (value.kind == VALUE_TEXT && value.text.size && cell->column <= SHAPE_COLUMNS)
            opening->words[opening->count].at[cell->column] = hash_bytes(value.text, 0);
    }
    if (shape.filled)
        opening->rows[opening->count++] = shape;
    return opening->count == HEADER_WITHIN ? STOP : 0;
}

/* Looks in the columns of `range`, from the rows that stand right above it. */
static int find_stack_in(Header *out, Context *ctx, Sheet *sheet, Range range) {
    enum { MOST_ROWS_ABOVE = 3 };
    Opening opening = {.book = sheet->book, .within = {range.first, {LAST_ROW, range.last.column}}};
    for (uint32_t *top = &opening.within.first.row; *top > 1 && range.first.row - *top < MOST_ROWS_ABOVE; --*top) {
        Range above;
        TRY(sheet_content(&above, sheet, (Range){{*top - 1, range.first.column}, {*top - 1, range.last.column}}));
        if (!above.first.row)
            break;
    }
    TRY(grid_visit(sheet->grid, opening.within.first.row, MIN(range.first.row + HEADER_WITHIN, LAST_ROW), false,
                   take_opening_row, &opening));
    Header found = {.ctx = ctx, .row = layout_find_header(opening.rows, opening.count)};
    TRY(take_merges(&found, sheet->grid->frame, range.first.row + HEADER_WITHIN));
    TRY(find_rows(&found, NULL, opening.rows, opening.words, opening.count));
    if (found.top && found.top <= range.first.row && range.first.row <= found.row)
        *out = found;
    return 0;
}

int header_find_stack(Header *out, Context *ctx, Sheet *sheet, Range range) {
    *out = (Header){.ctx = ctx};
    TRY(sheet_grid(sheet));
    TRY(sheet_load_tables(sheet));
    if (sheet_table_at(sheet, range.first))
        return 0;
    /* The range may be some columns of a list, or one of several lists side by side. */
    TRY(find_stack_in(out, ctx, sheet, (Range){{range.first.row, 1}, {range.last.row, LAST_COLUMN}}));
    if (!out->top)
        TRY(find_stack_in(out, ctx, sheet, range));
    for (uint32_t number = out->top; number && number <= out->row; number++) {
        Row *row;
        TRY(grid_find_row(&row, sheet->grid, number));
        if (row)
            TRY(note_headings(out, ctx, sheet->book, row));
    }
    return 0;
}

static int has_units_in(bool *out, Sheet *sheet, Range range) {
    Opening opening = {.book = sheet->book, .within = range};
    TRY(grid_visit(sheet->grid, range.first.row, MIN(range.first.row + HEADER_WITHIN, range.last.row), false,
                   take_opening_row, &opening));
    *out = opening.count > 2 && opening.rows->number == range.first.row && opening.rows->filled > 1 &&
           is_second_row(opening.rows + 1, opening.rows + opening.count);
    return 0;
}

int header_has_units(bool *out, Sheet *sheet, Range range) {
    *out = false;
    TRY(sheet_grid(sheet));
    TRY(sheet_load_tables(sheet));
    if (sheet_table_at(sheet, range.first))
        return 0;
    TRY(has_units_in(out, sheet, (Range){{range.first.row, 1}, {range.last.row, LAST_COLUMN}}));
    return *out ? 0 : has_units_in(out, sheet, range);
}
