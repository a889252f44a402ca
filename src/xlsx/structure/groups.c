#include "xlsx/structure/groups.h"

#include "xlsx/layout.h"
#include "xlsx/structure/clip.h"
#include "xlsx/value.h"

typedef struct Labels {
    Context *ctx;
    Sheet *sheet;
    Range body;
    const char *latest;
    uint32_t labelled, bare, first_bare;
    bool is_other; /* The column is of another kind, such as one of figures or of marks that repeat. */
} Labels;

static int note_row(void *payload, Row *row) {
    Labels *labels = payload;
    const Cell *first = NULL;
    EACH (cell, &row->cells)
        if (!first && cell_has_content(cell) && range_contains(labels->body, (Address){row->number, cell->column}))
            first = cell;
    if (!first)
        return 0;
    if (first->column > labels->body.first.column) {
        labels->first_bare = labels->bare++ ? labels->first_bare : row->number;
        labels->is_other = !labels->labelled;
        return labels->is_other ? STOP : 0;
    }
    Value value;
    TRY(value_of_cell(&value, labels->ctx, labels->sheet->book, first));
    labels->is_other = (value.kind != VALUE_TEXT && value.kind != VALUE_DATE) ||
                       (labels->latest && slice_is(value.text, labels->latest));
    labels->latest = slice_copy(labels->ctx, value.text);
    labels->labelled++;
    /* A list that starts with many labels in a row is a plain one. */
    enum { PLAIN_RUN = 20 };
    labels->is_other |= labels->labelled > PLAIN_RUN && !labels->bare;
    return labels->is_other ? STOP : 0;
}

/* The first row that has no label, if the first column names each group once. Else 0. */
static int find_bare_row(uint32_t *out, Sheet *sheet, Range body) {
    SCRATCH(scratch, sheet->book->ctx);
    Labels labels = {&scratch, sheet, body, .latest = NULL};
    TRY(grid_visit(sheet->grid, body.first.row, body.last.row, false, note_row, &labels));
    *out = labels.is_other || labels.labelled < 2 || labels.bare < labels.labelled ? 0 : labels.first_bare;
    return 0;
}

int list_refuse_group_labels(Step *step, Range body) {
    uint32_t bare;
    TRY(find_bare_row(&bare, step->sheet, body));
    if (!bare)
        return 0;
    return FAIL(step->ctx, QUIRE_REFUSED,
                "Write each group's label into all of its rows first. Or give one group's rows, without that column, "
                "as range with header false.",
                "the first column names each group once, so a row with no label, such as %s, would lose its group",
                address_text(step->ctx, (Address){bare, body.first.column}));
}

int list_refuse_label_key(Step *step, Sheet *sheet, Range body, uint32_t column) {
    uint32_t bare = 0;
    for (; body.first.column <= column; body.first.column++) {
        TRY(find_bare_row(&bare, sheet, body));
        if (!bare)
            return 0;
    }
    return FAIL(step->ctx, QUIRE_REFUSED,
                "Write each group's label into all of its rows first. If they belong to none, write a word for that.",
                "the column names each group once, so a row with no label, such as %s, would be left out of its group",
                place_text(step->ctx, sheet->name, range_of((Address){bare, column})));
}

typedef struct Headings {
    Range body;
    uint32_t waiting, waiting_style; /* The row before, if it has only a text in the first column. */
    uint32_t first, count, styled;
} Headings;

static int note_heading(void *payload, Row *row) {
    Headings *headings = payload;
    const Cell *label = row_find(row, headings->body.first.column);
    size_t filled = 0;
    EACH (cell, &row->cells)
        filled += cell_has_content(cell) && range_contains(headings->body, (Address){row->number, cell->column});
    if (filled > 1 && headings->waiting && headings->waiting + 1 == row->number) {
        headings->first = headings->count++ ? headings->first : headings->waiting;
        headings->styled += headings->waiting_style && (!label || label->style != headings->waiting_style);
    }
    bool is_alone = filled == 1 && cell_has_content(label) && label->type >= CELL_SHARED && label->type <= CELL_STRING;
    headings->waiting = is_alone ? row->number : 0;
    headings->waiting_style = is_alone ? label->style : 0;
    return 0;
}

int list_refuse_headings(Step *step, Range body) {
    enum { LEAST_GROUP = 3, LEAST_WIDTH = 3 };
    Headings headings = {.body = body};
    TRY(grid_visit(step->sheet->grid, body.first.row, body.last.row, false, note_heading, &headings));
    /* With no look of their own, they may be records that have only their names yet. */
    bool lead_groups = headings.first == body.first.row && range_width(body) >= LEAST_WIDTH &&
                       range_height(body) >= LEAST_GROUP * headings.count;
    if (headings.count < 2 || (headings.styled < headings.count && !lead_groups))
        return 0;
    return FAIL(step->ctx, QUIRE_REFUSED,
                "Sort each group's rows by themselves, with header false. Or write the groups into a column, and "
                "delete the headings.",
                "row %u heads a group of rows, and a sort would part the records from their headings", headings.first);
}

/* Whether a label is a total's word before or after a name, as "Italy Total" is. */
static bool totals_name(Context *ctx, const char *label, const char *name) {
    size_t size = strlen(label), own = strlen(name);
    if (!own || own >= size)
        return false;
    return (text_starts(label, name) && layout_label(ctx, slice_of(label + own)) == LABEL_TOTAL) ||
           (text_equal(label + size - own, name) && layout_label(ctx, (Slice){label, size - own}) == LABEL_TOTAL);
}

int list_find_totalled_group(TotalledGroup *out, Sheet *sheet, Range list, const ListTotals *totals) {
    Context *ctx = sheet->book->ctx;
    *out = (TotalledGroup){0};
    for (Address foot = {totals->foot, list.first.column}; foot.row && foot.column <= list.last.column; foot.column++) {
        const char *label, *name, *earlier;
        TRY(sheet_text_at(&label, ctx, sheet, foot));
        if (layout_label(ctx, slice_of(label)) != LABEL_HAS_TOTAL || totals->last_record <= list.first.row)
            continue;
        for (uint32_t column = list.first.column; column <= list.last.column; column++) {
            TRY(sheet_text_at(&name, ctx, sheet, (Address){totals->last_record, column}));
            TRY(sheet_text_at(&earlier, ctx, sheet, (Address){totals->last_record - 1, column}));
            /* Where items have names of their own, "Total fees" may follow one that is called "fees". */
            bool is_group = totals->inner || (totals->last_record - 1 > list.first.row && text_equal(earlier, name));
            if (is_group && totals_name(ctx, label, name)) {
                *out = (TotalledGroup){column, name, label};
                return 0;
            }
        }
    }
    return 0;
}

int list_refuse_strangers(Step *step, const TotalledGroup *group, Range rows) {
    SCRATCH(scratch, step->ctx);
    for (uint32_t row = rows.first.row; group->column && row <= rows.last.row; row++) {
        const char *name;
        context_reset(&scratch);
        TRY(sheet_text_at(&name, &scratch, step->sheet, (Address){row, group->column}));
        if (*name && !text_equal_caseless(name, group->name))
            return FAIL(step->ctx, QUIRE_REFUSED,
                        "Use insert_rows and set_cells: inside its own group, or under that total for a new group.",
                        "a record of \"%s\" would be counted in \"%s\"", text_brief(step->ctx, name, 60), group->label);
    }
    return 0;
}

/* A label that is about to be deleted, and the first row of its group that stays. */
typedef struct Legacy {
    Address label;
    uint32_t heir;
} Legacy;

typedef struct LegacySearch {
    Context *ctx;
    const Shift *shift;
    Address record; /* The first cell of the row after a span. */
    size_t earlier; /* How many legacies the spans before it have. */
    LIST(Legacy) found;
} LegacySearch;

static int says_total(bool *out, Workbook *book, const Cell *cell) {
    SCRATCH(scratch, book->ctx);
    Value value;
    TRY(value_of_cell(&value, &scratch, book, cell));
    *out = value.kind == VALUE_TEXT && layout_label(&scratch, value.text) != LABEL_PLAIN;
    return 0;
}

/* A label ends the groups of its own column and of those to its right. One that has no record beside it is a heading,
 * which goes when its row does. */
static int note_labels(void *payload, Row *row) {
    LegacySearch *search = payload;
    bool is_record = cell_has_content(row_find(row, search->record.column)), is_total;
    EACH (cell, &row->cells) {
        if (cell->column < search->shift->block.first.column || cell->column >= search->record.column ||
            !cell_has_content(cell))
            continue;
        while (search->found.count > search->earlier &&
               search->found.items[search->found.count - 1].label.column >= cell->column)
            search->found.count--;
        TRY(says_total(&is_total, search->shift->sheet->book, cell));
        if (is_record && !is_total)
            TRY(LIST_ADD(search->ctx, &search->found, (Legacy){{row->number, cell->column}, search->record.row}));
    }
    return 0;
}

static int search_span(LegacySearch *search, Span span) {
    Sheet *sheet = search->shift->sheet;
    Range block = search->shift->block;
    const Cell *first = NULL;
    Row *next;
    bool is_total;
    TRY(grid_trim(sheet->grid));
    TRY(grid_find_row(&next, sheet->grid, span.last + 1));
    for (size_t index = 0; next && !first && index < next->cells.count; index++)
        if (next->cells.items[index].column >= block.first.column && cell_has_content(&next->cells.items[index]))
            first = &next->cells.items[index];
    if (!first || first->column > block.last.column ||
        first->column <= MAX(block.first.column, sheet->grid->used.first.column))
        return 0;
    TRY(says_total(&is_total, sheet->book, first));
    if (is_total)
        return 0;
    search->record = (Address){span.last + 1, first->column};
    search->earlier = search->found.count;
    return grid_visit(sheet->grid, span.first, span.last, false, note_labels, search);
}

static int hand_down(Sheet *sheet, Legacy legacy) {
    Context *ctx = sheet->book->ctx;
    SCRATCH(scratch, ctx);
    Range to = range_of((Address){legacy.heir, legacy.label.column});
    Clip clip;
    TRY(clip_take(&clip, &scratch, sheet, range_of(legacy.label)));
    TRY(sheet_prepare(sheet, to));
    EACH (row, &clip.rows)
        TRY(clip_put_row(&clip, row, sheet, legacy.heir - legacy.label.row, 0, PASTE_MOVED));
    if (!sheet->book->result)
        return 0;
    Json *listed = json_array_at(ctx, sheet->book->result, "labels_moved_down");
    if (json_count(listed) < MOST_LISTED_PLACES)
        json_add_string(ctx, listed, NULL, place_text(ctx, sheet->name, range_of(legacy.label)));
    return 0;
}

int shift_hand_down_labels(const Shift *shift) {
    Sheet *sheet = shift->sheet;
    SCRATCH(memory, sheet->book->ctx);
    LegacySearch search = {.ctx = &memory, .shift = shift};
    Range body;
    ListTotals totals;
    EACH (span, &shift->spans)
        TRY(search_span(&search, *span));
    if (!search.found.count)
        return 0;
    TRY(sheet_content(&body, sheet, (Range){{1, shift->block.first.column}, {LAST_ROW, shift->block.last.column}}));
    TRY(list_drop_titles_and_notes(&body, sheet));
    body.first.row++;
    TRY(list_find_totals(&totals, sheet, body));
    body.last.row = totals.last_record;
    /* Each column is judged before any label has moved. */
    struct Column {
        bool is_judged;
        uint32_t bare;
    } *columns = NEW_ARRAY(&memory, struct Column, LAST_COLUMN + 1);
    NEED(columns);
    EACH (legacy, &search.found) {
        struct Column *column = &columns[legacy->label.column];
        if (!column->is_judged)
            TRY(find_bare_row(&column->bare, sheet, (Range){{body.first.row, legacy->label.column}, body.last}));
        column->is_judged = true;
    }
    EACH (legacy, &search.found)
        if (columns[legacy->label.column].bare && range_contains(body, legacy->label) &&
            legacy->heir <= body.last.row && !grid_may_have_array(sheet->grid, range_of(legacy->label)))
            TRY(hand_down(sheet, *legacy));
    return 0;
}
