/* fill: values for the {{placeholders}} of a workbook, and a row for each item of a list. */
#include "text/fill.h"
#include "xlsx/edit/edit.h"
#include "xlsx/structure/clip.h"
#include "xlsx/structure/shift.h"
#include "xlsx/walk.h"

/* A cell that has placeholders. */
typedef struct Blank {
    Address address;
    Slice text;
} Blank;

typedef struct Blanks {
    Workbook *book;
    const char *opening;
    LIST(Blank) found;
} Blanks;

static int find_blanks(void *payload, Row *row) {
    Blanks *blanks = payload;
    EACH (cell, &row->cells) {
        Slice text = {0};
        TRY(cell_is_typed_text(cell) ? cell_text(&text, row->memory, blanks->book, cell) : 0);
        if (slice_contains(text, blanks->opening))
            TRY(LIST_ADD(blanks->book->ctx, &blanks->found,
                         (Blank){{row->number, cell->column}, slice_keep(blanks->book->ctx, slice_trim(text))}));
    }
    return 0;
}

/* The sums that end at the row take in its copies. */
static int repeat_row(Fill *fill, Sheet *sheet, uint32_t number, const char *list) {
    uint32_t count = (uint32_t)MIN(json_count(fill_value(fill, slice_of(list))), (size_t)(LAST_ROW - number));
    Range model = lines_range(number, number, false);
    Walk walk;
    BookWalk job = {&walk, sheet->book, sheet, fill_renamer(fill, list, 1, false), .unshares = true};
    fill_mark_used(fill, slice_of(list));
    if (!count)
        return sheet_clear(sheet, model, false);
    if (count > 1) {
        Shift shift = {SHIFT_INSERT, sheet, lines_range(number + 1, number + count - 1, false), .grows = true};
        TRY(shift_apply(&shift));
        TRY(shift_copy_formats(&shift, "before"));
        TRY(sheet_copy_range(sheet, model, sheet, shift.block, PASTE_ALL));
    }
    TRY(replacement_walk(&walk, job.replacement));
    TRY(book_walk_begin(&job));
    for (uint32_t item = 1; item <= count; item++) {
        fill_renamer(fill, list, item, false);
        TRY(grid_visit(sheet->grid, number + item - 1, number + item - 1, false, book_walk_row, &job));
    }
    return 0;
}

/* A cell that is one placeholder and nothing else takes a number or a boolean as that, not as text. */
static int fill_sheet(Fill *fill, Sheet *sheet) {
    Blanks blanks = {.book = sheet->book, .opening = fill->opening};
    uint32_t repeated = 0;
    TRY(sheet_grid(sheet));
    TRY(grid_visit(sheet->grid, 1, LAST_ROW, false, find_blanks, &blanks));
    for (size_t index = blanks.found.count; index-- > 0;) {
        Blank blank = blanks.found.items[index];
        const char *list = blank.address.row == repeated ? NULL : fill_list_in(fill, blank.text);
        TRY(list ? repeat_row(fill, sheet, repeated = blank.address.row, text_copy(fill->ctx, list)) : 0);
    }
    blanks.found.count = 0;
    TRY(grid_visit(sheet->grid, 1, LAST_ROW, false, find_blanks, &blanks));
    EACH (blank, &blanks.found) {
        Slice name = fill_sole_name(fill, blank->text);
        if (!name.size)
            continue;
        const Json *value = fill_value(fill, name);
        value = text_equal(json_string(value, "type", NULL), "number") ? json_get(value, "value") : value;
        if (!cJSON_IsNumber(value) && !cJSON_IsBool(value) && !text_equal(json_string(value, "type", NULL), "date"))
            continue;
        fill_mark_used(fill, name);
        fill->replacement->count++;
        Json *content = json_copy(fill->ctx, value);
        if (json_get(content, "text"))
            json_remove(content, json_get(content, "text"));
        TRY(cell_write(sheet, blank->address, content));
    }
    return 0;
}

int xlsx_fill(Step *step) {
    Fill *fill;
    TRY(fill_open(&fill, step->ctx, step->op));
    EACH (sheet, &step->book->sheets)
        TRY((*sheet)->has_cells ? fill_sheet(fill, *sheet) : 0);
    Walk walk;
    TRY(replacement_walk(&walk, fill->replacement));
    TRY(book_walk_sheets(&(BookWalk){&walk, step->book, .replacement = fill->replacement}));
    TRY(walk_properties(&walk, step->book->package));
    return fill_end(fill, step->change);
}
