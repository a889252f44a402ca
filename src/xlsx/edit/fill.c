/* fill: values for the {{placeholders}} of a workbook, a row for each item of a list, and sections of rows. */
#include "text/fill.h"
#include "xlsx/edit/edit.h"
#include "xlsx/edit/repeat.h"
#include "xlsx/structure/shift.h"
#include "xlsx/walk.h"

/* A cell that has placeholders. */
typedef struct Blank {
    Address address;
    Slice text;
} Blank;

/* The rows inside a section that has no value yet. */
typedef struct Waiting {
    const Sheet *sheet;
    uint32_t first, last;
} Waiting;

typedef LIST(Waiting) WaitingList;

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

static int list_blanks(Blanks *blanks, Sheet *sheet) {
    blanks->found.count = 0;
    return grid_visit(sheet->grid, 1, LAST_ROW, false, find_blanks, blanks);
}

/* Whether some rows name a list that the items of their own list have. */
static int names_inner_list(bool *out, Fill *fill, Sheet *sheet, Range model, const char *list) {
    Blanks blanks = {.book = sheet->book, .opening = fill->opening};
    TRY(grid_visit(sheet->grid, model.first.row, model.last.row, false, find_blanks, &blanks));
    EACH_JSON (item, fill_value(fill, slice_of(list)))
        EACH_JSON (member, item)
            EACH (blank, &blanks.found)
                *out |= cJSON_IsArray(member) && member->string && slice_contains(blank->text, member->string);
    return 0;
}

static int repeat_rows(Fill *fill, const RepeatedSheets *all, Sheet *sheet, Range model, const char *list,
                       bool in_section) {
    uint32_t height = range_height(model),
             count = (uint32_t)MIN(json_count(fill_value(fill, slice_of(list))), (size_t)LAST_ROW);
    Walk walk;
    BookWalk job = {&walk, sheet->book, sheet, fill_renamer(fill, list, 1, in_section), .unshares = true};
    if (!count)
        return sheet_clear(sheet, model, false);
    if ((uint64_t)count * height > LAST_ROW - model.first.row)
        return FAIL(fill->ctx, QUIRE_LIMIT_EXCEEDED, "Give fewer items.", "the rows of %s would not fit on a sheet",
                    list);
    if (count > 1) {
        Repeat repeat = {.sheet = sheet, .model = model, .count = count, .name = list, .sheets_with_lists = all};
        TRY(names_inner_list(&repeat.is_nested, fill, sheet, model, list));
        TRY(repeat_apply(&repeat));
    }
    TRY(replacement_walk(&walk, job.replacement));
    TRY(book_walk_begin(&job));
    for (uint32_t item = 0, top = model.first.row; item < count; item++, top += height) {
        fill_renamer(fill, list, item + 1, in_section);
        TRY(grid_visit(sheet->grid, top, top + height - 1, false, book_walk_row, &job));
    }
    return 0;
}

/* They are emptied and hidden, so that a formula which reads them still has cells to read. */
static int put_away(Sheet *sheet, Range rows) {
    TRY(sheet_clear(sheet, rows, true));
    for (uint32_t number = rows.first.row; number <= rows.last.row; number++) {
        Row *row;
        TRY(grid_edit_row(&row, sheet->grid, number));
        attributes_set(&row->attributes, row->memory, "hidden", "1");
        row_changed(row);
    }
    sheet->book->visibility_changed = true;
    return 0;
}

static int delete_marker(Fill *fill, Sheet *sheet, Address marker) {
    Shift shift = {.kind = SHIFT_DELETE, .sheet = sheet, .block = WHOLE_SHEET};
    Row *row;
    TRY(grid_edit_row(&row, sheet->grid, marker.row));
    EACH (cell, &row->cells) {
        Slice text = {0};
        if (cell->column == marker.column || !cell_has_content(cell))
            continue;
        TRY(cell_text(&text, row->memory, sheet->book, cell));
        if (text.size || cell->formula)
            return FAIL(fill->ctx, QUIRE_INVALID_ARGUMENT, "Give the marker a row of its own.",
                        "%s!%s starts or ends a section, and its row holds more", sheet->name,
                        address_text(fill->ctx, marker));
    }
    TRY(shift_add_span(&shift, marker.row, marker.row));
    return shift_apply(&shift);
}

typedef struct Section {
    Address opening, closing;
    const char *name;
    SectionFate fate;
} Section;

typedef LIST(Section) SectionList;

/* The blank that closes the section which another opens, or NULL. */
static const Blank *closing_of(const Fill *fill, const Blanks *blanks, const Blank *opening, const char *marker) {
    const char *closer = text_format(fill->ctx, "/%s", marker + 1);
    for (const Blank *blank = opening; *marker != '/' && blank < blanks->found.items + blanks->found.count; blank++)
        if (text_equal(fill_marker(fill, blank->text), closer))
            return blank->address.row == opening->address.row ? NULL : blank;
    return NULL;
}

/* Takes the blanks of the sections that are left out of the list. `out` gets their rows, and may be NULL. */
static int drop_waiting(WaitingList *out, Fill *fill, const Sheet *sheet, Blanks *blanks) {
    size_t kept = 0;
    if (!blanks->found.count)
        return 0;
    for (const Blank *blank = blanks->found.items; blank < blanks->found.items + blanks->found.count; blank++) {
        const char *marker = fill_marker(fill, blank->text);
        const Blank *closing = marker ? closing_of(fill, blanks, blank, marker) : NULL;
        if (!closing) {
            blanks->found.items[kept++] = *blank;
            continue;
        }
        if (out)
            TRY(LIST_ADD(fill->ctx, out, (Waiting){sheet, blank->address.row + 1, closing->address.row - 1}));
        while (++blank < closing)
            fill_wait_for(fill, blank->text);
    }
    blanks->found.count = kept;
    return 0;
}

static bool is_waiting(const BookWalk *job, uint32_t row) {
    const WaitingList *waiting = job->payload;
    EACH (rows, waiting)
        if (rows->sheet == job->sheet && rows->first <= row && row <= rows->last)
            return true;
    return false;
}

/* Those that have a value and lie in no other. */
static int find_sections(SectionList *out, Fill *fill, const Blanks *blanks) {
    if (!blanks->found.count)
        return 0;
    const Blank *end = blanks->found.items + blanks->found.count;
    for (const Blank *blank = blanks->found.items; blank < end; blank++) {
        const char *marker = fill_marker(fill, blank->text);
        if (!marker)
            continue;
        const Blank *closing = closing_of(fill, blanks, blank, marker);
        for (const Blank *inside = blank + 1; closing && inside < closing; inside++)
            TRY(fill_note_shown(fill, marker, inside->text));
        Section section = {.opening = blank->address, .name = marker + 1, .fate = fill_section_fate(fill, marker)};
        if (!closing && section.fate != SECTION_UNFILLED)
            return fill_fail_unclosed(fill, marker);
        blank = closing ? closing : blank;
        if (section.fate == SECTION_UNFILLED)
            continue;
        section.closing = blank->address;
        TRY(LIST_ADD(fill->ctx, out, section));
    }
    return 0;
}

static int settle_section(Fill *fill, const RepeatedSheets *all, Sheet *sheet, const Section *section) {
    Range inside = lines_range(section->opening.row + 1, section->closing.row - 1, false);
    bool has_rows = section->closing.row > section->opening.row + 1;
    TRY(delete_marker(fill, sheet, section->closing));
    if (has_rows && section->fate == SECTION_REPEATS)
        TRY(repeat_rows(fill, all, sheet, inside, section->name, true));
    if (has_rows && section->fate == SECTION_GOES)
        TRY(put_away(sheet, inside));
    return delete_marker(fill, sheet, section->opening);
}

/* From the last to the first, so that each is still where it was found. What they held is settled in the next round. */
static int settle_sections(Fill *fill, const RepeatedSheets *all, Sheet *sheet, Blanks *blanks) {
    for (;;) {
        SectionList sections = {0};
        TRY(list_blanks(blanks, sheet));
        TRY(find_sections(&sections, fill, blanks));
        if (!sections.count)
            return 0;
        while (sections.count)
            TRY(settle_section(fill, all, sheet, &sections.items[--sections.count]));
    }
}

/* A cell that is one placeholder and nothing else takes a number or a boolean as that, not as text. */
static int fill_sheet(WaitingList *waiting, Fill *fill, const RepeatedSheets *all, Sheet *sheet) {
    Blanks blanks = {.book = sheet->book, .opening = fill->opening};
    uint32_t repeated = 0;
    TRY(sheet_grid(sheet));
    TRY(settle_sections(fill, all, sheet, &blanks));
    TRY(drop_waiting(NULL, fill, sheet, &blanks));
    for (size_t index = blanks.found.count; index-- > 0;) {
        Blank blank = blanks.found.items[index];
        const char *list = blank.address.row == repeated ? NULL : fill_list_in(fill, blank.text);
        if (!list)
            continue;
        repeated = blank.address.row;
        TRY(repeat_rows(fill, all, sheet, lines_range(repeated, repeated, false), list, false));
    }
    TRY(list_blanks(&blanks, sheet));
    TRY(drop_waiting(waiting, fill, sheet, &blanks));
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

static int find_repeated_sheets(RepeatedSheets *out, Fill *fill, Workbook *book) {
    *out = (RepeatedSheets){0};
    EACH (sheet, &book->sheets) {
        Blanks blanks = {.book = book, .opening = fill->opening};
        RepeatedSheet rows = {.sheet = *sheet};
        if (!(*sheet)->has_cells)
            continue;
        TRY(sheet_grid(*sheet));
        TRY(list_blanks(&blanks, *sheet));
        EACH (blank, &blanks.found) {
            const char *marker = fill_marker(fill, blank->text);
            if (marker ? !cJSON_IsArray(fill_value(fill, slice_of(marker + 1))) : !fill_list_in(fill, blank->text))
                continue;
            rows.first = rows.first ? rows.first : blank->address.row;
            rows.last = blank->address.row;
        }
        if (rows.first)
            TRY(LIST_ADD(fill->ctx, out, rows));
    }
    return 0;
}

int xlsx_fill(Step *step) {
    Fill *fill;
    SourceTable table;
    WaitingList waiting = {0};
    const Json *op;
    TRY(fill_read_source(&op, &table, step->edit, step->op, true));
    TRY(fill_open(&fill, step->ctx, op));
    RepeatedSheets all;
    TRY(find_repeated_sheets(&all, fill, step->book));
    EACH (sheet, &step->book->sheets) {
        TRY((*sheet)->has_cells ? fill_sheet(&waiting, fill, &all, *sheet) : 0);
        EACH (rows, &all)
            rows->is_filled |= rows->sheet == *sheet;
    }
    Walk walk;
    TRY(replacement_walk(&walk, fill->replacement));
    TRY(book_walk_sheets(&(BookWalk){&walk, step->book, .replacement = fill->replacement, .unshares = waiting.count > 0,
                                     .spares = is_waiting, .payload = &waiting}));
    TRY(walk_properties(&walk, step->book->package));
    return fill_end(fill, step->change);
}
