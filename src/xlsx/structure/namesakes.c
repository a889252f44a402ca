#include "xlsx/structure/namesakes.h"

#include "base/unicode.h"
#include "xlsx/names.h"
#include "xlsx/structure/rewrite.h"
#include "xlsx/value.h"

enum { LONGEST_NAME_SHOWN = 60 };

#define REMEDY                                                                                                  \
    "Reorder the rows with move_rows, which references follow, or sort a copy of the list. Or first make such " \
    "formulas find their record by its label, as XLOOKUP does, or a place in the list by INDEX."

/* A formula outside the sorted cells that reads one record. It stands for all in its row that go on doing so. */
typedef struct Reader {
    Sheet *sheet;
    Address cell;
    Range read; /* In the record's row. */
} Reader;

typedef LIST(Reader) Readers;

typedef struct Search {
    Context *memory;
    const Shift *sort;
    Readers *readers;
} Search;

static bool is_sorted(const Shift *sort, const Sheet *sheet, Address cell) {
    return sheet == sort->sheet && range_contains(sort->block, cell);
}

static bool note_reader(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Search *search = rewrite->payload;
    const Shift *sort = search->sort;
    (void)out;
    if (rewrite->status || token->kind != TOKEN_REFERENCE || !rewrite->cell.row ||
        is_sorted(sort, rewrite->home, rewrite->cell))
        return false;
    Range read = area_range(token->area);
    if (range_height(read) > 1 || !range_overlaps(read, sort->block) ||
        token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token) != sort->sheet)
        return false;
    Reader reader = {rewrite->home, rewrite->cell, range_common(read, sort->block)};
    Reader *last = search->readers->count ? &search->readers->items[search->readers->count - 1] : NULL;
    if (!last || last->sheet != reader.sheet || last->cell.row != reader.cell.row ||
        last->read.first.row != read.first.row)
        rewrite->status = LIST_ADD(search->memory, search->readers, reader);
    else
        last->read = range_union(last->read, reader.read);
    return false;
}

/* Empty for a cell that holds no text. */
static int take_label(Slice *out, Context *scratch, Workbook *book, const Cell *cell) {
    Value value;
    TRY(value_of_cell(&value, scratch, book, cell));
    *out = value.kind == VALUE_TEXT ? slice_trim(value.text) : (Slice){0};
    return 0;
}

/* A text that is typed in the reader's row, and that its record has and the one that takes its place lacks. A label
 * that is a formula may change with the record. */
static int find_lost_name(Slice *out, Context *scratch, const Shift *sort, const Reader *reader, uint32_t successor) {
    Workbook *book = sort->sheet->book;
    Row *own, *record, *next;
    *out = (Slice){0};
    TRY(grid_find_row(&own, reader->sheet->grid, reader->cell.row));
    TRY(grid_find_row(&record, sort->sheet->grid, reader->read.first.row));
    TRY(grid_find_row(&next, sort->sheet->grid, successor));
    if (!own || !record)
        return 0;
    EACH (cell, &own->cells) {
        Slice name;
        if (cell->formula || is_sorted(sort, reader->sheet, (Address){own->number, cell->column}))
            continue;
        TRY(take_label(&name, scratch, book, cell));
        if (!name.size)
            continue;
        EACH (field, &record->cells) {
            Slice old, now;
            TRY(take_label(&old, scratch, book, field));
            if (!range_contains(sort->block, (Address){record->number, field->column}) ||
                !unicode_equal_caseless(old, name))
                continue;
            TRY(take_label(&now, scratch, book, next ? row_find(next, field->column) : NULL));
            if (!unicode_equal_caseless(now, name)) {
                *out = name;
                return 0;
            }
        }
    }
    return 0;
}

/* What a reader would get from the record that takes the place of its own. */
typedef struct Difference {
    bool in_text, in_figure;
} Difference;

static int find_difference(Difference *out, Context *scratch, const Shift *sort, Range read, uint32_t successor) {
    Row *record, *next;
    *out = (Difference){0};
    TRY(grid_find_row(&record, sort->sheet->grid, read.first.row));
    TRY(grid_find_row(&next, sort->sheet->grid, successor));
    if (!record)
        return 0;
    EACH (field, &record->cells) {
        Value old, now;
        if (!range_contains(read, (Address){record->number, field->column}))
            continue;
        TRY(value_of_cell(&old, scratch, sort->sheet->book, field));
        TRY(value_of_cell(&now, scratch, sort->sheet->book, next ? row_find(next, field->column) : NULL));
        if (!old.kind || unicode_equal_caseless(old.text, now.text))
            continue;
        out->in_text |= old.kind == VALUE_TEXT;
        out->in_figure |= old.kind != VALUE_TEXT;
    }
    return 0;
}

static bool are_adjacent(const Reader *one, const Reader *later) {
    return one->sheet == later->sheet && later->cell.row <= one->cell.row + 1;
}

static bool read_neighbours(const Reader *one, const Reader *other) {
    return one->read.first.row + 1 == other->read.first.row || other->read.first.row + 1 == one->read.first.row;
}

/* Whether a formula may mean a place in the list: its top or its end, the row that the formula stands in, or the next
 * after one that a formula beside it reads. */
static bool may_mean_place(const Shift *sort, const Readers *readers, const Reader *reader) {
    uint32_t record = reader->read.first.row;
    if (record == sort->block.first.row || record == sort->block.last.row || record == reader->cell.row)
        return true;
    for (const Reader *other = reader; other > readers->items && are_adjacent(other - 1, reader); other--)
        if (read_neighbours(other - 1, reader))
            return true;
    for (const Reader *other = reader + 1; other < readers->items + readers->count && are_adjacent(reader, other);
         other++)
        if (read_neighbours(reader, other))
            return true;
    return false;
}

/* A figure that is picked from the middle of the list is that of one record, unless its sheet also shows whose it is.
 */
static int check_picks(Context *memory, const Shift *sort, const Readers *readers, const uint32_t *old_rows) {
    Context *ctx = sort->sheet->book->ctx;
    SCRATCH(scratch, ctx);
    uint32_t top = sort->block.first.row;
    const Sheet **labelled_on = NEW_ARRAY(memory, const Sheet *, range_height(sort->block));
    const Reader *end = readers->items + readers->count;
    Readers picks = {0};
    NEED(labelled_on);
    EACH (reader, readers) {
        Difference difference;
        uint32_t index = reader->read.first.row - top;
        context_reset(&scratch);
        TRY(find_difference(&difference, &scratch, sort, reader->read, old_rows[index]));
        if (difference.in_text)
            labelled_on[index] = reader->sheet;
        else if (difference.in_figure && !may_mean_place(sort, readers, reader))
            TRY(LIST_ADD(memory, &picks, *reader));
        if (reader + 1 < end && reader[1].sheet == reader->sheet)
            continue;
        EACH (pick, &picks)
            if (labelled_on[pick->read.first.row - top] != pick->sheet)
                return FAIL(ctx, QUIRE_REFUSED, REMEDY,
                            "%s picks a figure of the record in row %u, and sorting would put another record there",
                            place_text(ctx, pick->sheet->name, range_of(pick->cell)), pick->read.first.row);
        picks.count = 0;
    }
    return 0;
}

int sort_check_namesakes(const Shift *sort) {
    Context *ctx = sort->sheet->book->ctx;
    SCRATCH(memory, ctx);
    Readers readers = {0};
    TRY(workbook_rewrite(
        &(Rewrite){.book = sort->sheet->book, .replace = note_reader, .payload = &(Search){&memory, sort, &readers}}));
    if (!readers.count)
        return 0;
    uint32_t top = sort->block.first.row, *old_rows = NEW_ARRAY(&memory, uint32_t, range_height(sort->block));
    NEED(old_rows);
    for (uint32_t index = 0; index < range_height(sort->block); index++)
        old_rows[sort->new_rows[index] - top] = top + index;
    SCRATCH(scratch, ctx);
    EACH (reader, &readers) {
        Slice name;
        uint32_t record = reader->read.first.row;
        if (old_rows[record - top] == record)
            continue;
        context_reset(&scratch);
        TRY(find_lost_name(&name, &scratch, sort, reader, old_rows[record - top]));
        if (name.size)
            return FAIL(ctx, QUIRE_REFUSED, REMEDY,
                        "%s reads \"%s\" in row %u, and sorting would put another record there",
                        place_text(ctx, reader->sheet->name, range_of(reader->cell)),
                        text_brief(ctx, slice_copy(ctx, name), LONGEST_NAME_SHOWN), record);
        if (reader->sheet != sort->sheet)
            TRY(grid_trim(reader->sheet->grid));
    }
    return check_picks(&memory, sort, &readers, old_rows);
}
