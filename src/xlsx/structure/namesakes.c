#include "xlsx/structure/namesakes.h"

#include "base/unicode.h"
#include "xlsx/names.h"
#include "xlsx/structure/rewrite.h"
#include "xlsx/value.h"

enum { LONGEST_NAME_SHOWN = 60 };

/* A formula outside the sorted cells that reads one record, which moves. */
typedef struct Reader {
    Sheet *sheet;
    Address cell;
    uint32_t record;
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
        sort->new_rows[read.first.row - sort->block.first.row] == read.first.row ||
        token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token) != sort->sheet)
        return false;
    Reader reader = {rewrite->home, rewrite->cell, read.first.row};
    const Reader *last = search->readers->count ? &search->readers->items[search->readers->count - 1] : NULL;
    if (!last || last->sheet != reader.sheet || last->cell.row != reader.cell.row || last->record != reader.record)
        rewrite->status = LIST_ADD(search->memory, search->readers, reader);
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
    TRY(grid_find_row(&record, sort->sheet->grid, reader->record));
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
        context_reset(&scratch);
        TRY(find_lost_name(&name, &scratch, sort, reader, old_rows[reader->record - top]));
        if (name.size)
            return FAIL(ctx, QUIRE_REFUSED,
                        "Reorder the rows with move_rows, which references follow, or sort a copy of the list. Or "
                        "first make such formulas find their record by its label, as XLOOKUP does.",
                        "%s reads \"%s\" in row %u, and sorting would put another record there",
                        place_text(ctx, reader->sheet->name, range_of(reader->cell)),
                        text_brief(ctx, slice_copy(ctx, name), LONGEST_NAME_SHOWN), reader->record);
        if (reader->sheet != sort->sheet)
            TRY(grid_trim(reader->sheet->grid));
    }
    return 0;
}
