#include "xlsx/structure/sorted_formulas.h"

#include "xlsx/structure/shift.h"

/* The formulas of a column that read other rows of the list by their distance. */
typedef struct Series {
    Tree *tree; /* The first. */
    uint32_t count;
    bool is_broken, stays;
} Series;

typedef struct Sorting {
    Context *scratch;
    Sheet *sheet;
    Range body;
    const uint32_t *new_rows;
    RangeList *closed; /* The parts of the list that are known to keep their records. */
} Sorting;

static bool is_on_own_rows(const Sorting *sorting, const Token *token) {
    if (token->kind != TOKEN_REFERENCE || !token->area.first.row)
        return false;
    Range read = area_range(token->area);
    return read.first.row <= sorting->body.last.row && read.last.row >= sorting->body.first.row &&
           (!token->prefix.size ||
            token_sheet(sorting->scratch, sorting->sheet->book, sorting->sheet, token) == sorting->sheet);
}

static bool takes_all_rows(const Sorting *sorting, Range read) {
    return read.first.row <= sorting->body.first.row && read.last.row >= sorting->body.last.row;
}

/* Whether the records in a part of the list only change places with each other. */
static int keeps_its_records(bool *out, const Sorting *sorting, Context *memory, Range read) {
    Range part = range_common(read, sorting->body);
    *out = true;
    EACH (known, sorting->closed)
        if (known->first.row == part.first.row && known->last.row == part.last.row)
            return 0;
    for (uint32_t row = part.first.row; row <= part.last.row && *out; row++) {
        uint32_t now = sorting->new_rows[row - sorting->body.first.row];
        *out = part.first.row <= now && now <= part.last.row;
    }
    return *out ? LIST_ADD(memory, sorting->closed, part) : 0;
}

static bool reads_other_rows(const Sorting *sorting, Slice formula, uint32_t row) {
    for (Token token; token_next(&token, &formula);) {
        if (!is_on_own_rows(sorting, &token) || (token.area.first.fixed_row && token.area.last.fixed_row))
            continue;
        Range read = area_range(token.area);
        if (read.first.row != row || read.last.row != row)
            return true;
    }
    return false;
}

static int find_series(Series *all, const Sorting *sorting, const Clip *clip) {
    EACH (row, &clip->rows) {
        context_reset(sorting->scratch);
        EACH (cell, &row->cells) {
            Series *series = &all[cell->column - sorting->body.first.column];
            Address at = {row->number, cell->column};
            series->is_broken |= !cell->formula && cell->value.data;
            if (!cell->formula || !reads_other_rows(sorting, cell->formula->text, row->number))
                continue;
            if (series->count++)
                series->is_broken |= !tree_matches(series->tree, cell->formula->text, at);
            else
                TRY(tree_parse(&series->tree, clip->ctx, cell->formula->text, at));
        }
    }
    return 0;
}

/* Whether a reference leads to a row of another sheet that works on this row of the list, whichever record is there. */
static int leads_to_workings(bool *out, const Sorting *sorting, const Token *token, uint32_t own) {
    Workbook *book = sorting->sheet->book;
    bool is_far = token->kind == TOKEN_REFERENCE && token->prefix.size && token->area.first.row &&
                  token->area.first.row == token->area.last.row && !token->area.first.fixed_row;
    Sheet *other = is_far ? token_sheet(sorting->scratch, book, sorting->sheet, token) : NULL;
    Row *row;
    *out = false;
    if (!other || other == sorting->sheet || !other->has_cells)
        return 0;
    uint32_t number = token->area.first.row;
    TRY(sheet_grid(other));
    TRY(grid_trim(other->grid));
    TRY(sheet_unshare(other, (Range){{number, 1}, {number, LAST_COLUMN}}));
    TRY(grid_find_row(&row, other->grid, number));
    for (size_t index = 0; row && index < row->cells.count && !*out; index++) {
        Slice rest = row->cells.items[index].formula ? row->cells.items[index].formula->text : (Slice){0};
        for (Token back; token_next(&back, &rest);)
            *out |= back.prefix.size && is_on_own_rows(sorting, &back) && back.area.first.row == own &&
                    back.area.last.row == own;
    }
    return 0;
}

/* One record is followed to its new row. All else stays where it is, on other sheets too, as in Excel. */
static int rewrite_for_row(const Sorting *sorting, Context *memory, Formula *formula, Address at) {
    BUFFER(text, sorting->scratch);
    Slice rest = formula->text;
    for (Token token; token_next(&token, &rest);) {
        Range read = is_on_own_rows(sorting, &token) ? area_range(token.area) : (Range){0};
        bool is_fixed = token.area.first.fixed_row && token.area.last.fixed_row;
        bool is_inside = read.first.row && range_overlaps(read, sorting->body);
        if (read.first.row && range_height(read) == 1 && (is_inside || (!is_fixed && read.first.row == at.row))) {
            token.area.first.row = token.area.last.row = sorting->new_rows[read.first.row - sorting->body.first.row];
            buffer_append(&text, token.prefix);
            area_add(&text, token.area);
            continue;
        }
        bool is_worked_elsewhere;
        TRY(leads_to_workings(&is_worked_elsewhere, sorting, &token, at.row));
        if (is_worked_elsewhere &&
            area_move(&token.area, (int64_t)sorting->new_rows[at.row - sorting->body.first.row] - at.row, 0)) {
            buffer_append(&text, token.prefix);
            area_add(&text, token.area);
            continue;
        }
        bool is_safe = !is_inside || takes_all_rows(sorting, read);
        if (!is_safe && is_fixed)
            TRY(keeps_its_records(&is_safe, sorting, memory, read));
        if (!is_safe)
            return FAIL(memory, QUIRE_INVALID_ARGUMENT,
                        "Leave its column out of range, or paste its values first with copy_range.",
                        "the formula in %s reads %s, and sorting would put other records there",
                        address_text(memory, at), range_text(memory, read));
        buffer_append(&text, token.text);
    }
    formula->text = slice_keep(memory, buffer_slice(&text));
    if (formula->ref.first.row)
        formula->ref = range_of((Address){sorting->new_rows[at.row - sorting->body.first.row], at.column});
    return 0;
}

/* The columns beside the list that its formulas read in their own row, directly or through others there. */
typedef struct Beside {
    const Sorting *sorting;
    bool *is_read;     /* By column. */
    uint32_t *readers; /* By column: how many of its formulas read their own row of the list. */
    bool has_grown;
    Address typed; /* A value there, in a row that moves. */
} Beside;

static bool moves(const Sorting *sorting, uint32_t row) {
    return sorting->new_rows[row - sorting->body.first.row] != row;
}

static void note_columns_beside(Beside *beside, Slice formula, uint32_t row) {
    const Sorting *sorting = beside->sorting;
    for (Token token; token_next(&token, &formula);) {
        if (!is_on_own_rows(sorting, &token) || token.area.first.fixed_row)
            continue;
        Range read = area_range(token.area);
        if (read.first.row != row || read.last.row != row)
            continue;
        uint32_t last = MIN(read.last.column, sorting->sheet->grid->used.last.column);
        for (uint32_t column = read.first.column; column <= last; column++) {
            if (beside->is_read[column] || range_contains(sorting->body, (Address){row, column}))
                continue;
            beside->is_read[column] = beside->has_grown = true;
        }
    }
}

static bool reads_own_record(const Sorting *sorting, Slice formula, uint32_t row) {
    for (Token token; token_next(&token, &formula);) {
        if (!is_on_own_rows(sorting, &token) || token.area.first.fixed_row)
            continue;
        Range read = area_range(token.area);
        if (read.first.row == row && read.last.row == row && range_overlaps(read, sorting->body))
            return true;
    }
    return false;
}

/* A column beside the range that calculates from it row by row belongs to the records. A single formula may not. */
static int find_readers_beside(void *payload, Row *row) {
    Beside *beside = payload;
    const Sorting *sorting = beside->sorting;
    context_reset(sorting->scratch);
    EACH (cell, &row->cells) {
        if (!cell->formula || range_contains(sorting->body, (Address){row->number, cell->column}))
            continue;
        if (reads_own_record(sorting, cell->formula->text, row->number) && ++beside->readers[cell->column] > 1)
            beside->is_read[cell->column] = beside->has_grown = true;
    }
    return 0;
}

static int look_beside(void *payload, Row *row) {
    Beside *beside = payload;
    context_reset(beside->sorting->scratch);
    if (beside->typed.row || !moves(beside->sorting, row->number))
        return 0;
    EACH (cell, &row->cells) {
        if (!beside->is_read[cell->column])
            continue;
        if (cell->formula)
            note_columns_beside(beside, cell->formula->text, row->number);
        else if (cell_has_content(cell))
            beside->typed = (Address){row->number, cell->column};
    }
    return 0;
}

/* A formula goes on reading its own row. What is typed there outside the range stays, and would be another record's. */
static int refuse_torn_records(const Sorting *sorting, const Clip *clip, const Series *all) {
    Sheet *sheet = sorting->sheet;
    Range body = sorting->body;
    Beside beside = {sorting, .is_read = NEW_ARRAY(clip->ctx, bool, LAST_COLUMN + 1)};
    NEED(beside.is_read && (beside.readers = NEW_ARRAY(clip->ctx, uint32_t, LAST_COLUMN + 1)));
    EACH (row, &clip->rows) {
        context_reset(sorting->scratch);
        EACH (cell, &row->cells)
            if (cell->formula && moves(sorting, row->number) && !all[cell->column - body.first.column].stays)
                note_columns_beside(&beside, cell->formula->text, row->number);
    }
    if (sheet->grid->used.first.column < body.first.column || body.last.column < sheet->grid->used.last.column) {
        TRY(sheet_unshare(sheet, lines_range(body.first.row, body.last.row, false)));
        TRY(grid_visit(sheet->grid, body.first.row, body.last.row, false, find_readers_beside, &beside));
    }
    while (beside.has_grown && !beside.typed.row) {
        beside.has_grown = false;
        TRY(grid_visit(sheet->grid, body.first.row, body.last.row, false, look_beside, &beside));
    }
    if (!beside.typed.row)
        return 0;
    return FAIL(clip->ctx, QUIRE_INVALID_ARGUMENT,
                "Widen range to all the columns that its formulas read, or paste their values first with copy_range.",
                "the formulas of row %u read %s, which lies outside range, so sorting would give it to another record",
                beside.typed.row, address_text(clip->ctx, beside.typed));
}

int clip_sort_formulas(Clip *staying, Clip *clip, Sheet *sheet, const uint32_t *new_rows, const bool *is_key) {
    SCRATCH(scratch, clip->ctx);
    Sorting sorting = {&scratch, sheet, clip->range, new_rows, &(RangeList){0}};
    Series *all = NEW_ARRAY(clip->ctx, Series, range_width(clip->range));
    NEED(all);
    *staying = (Clip){.ctx = clip->ctx, .sheet = clip->sheet, .range = clip->range};
    TRY(find_series(all, &sorting, clip));
    for (uint32_t index = 0; index < range_width(clip->range); index++)
        all[index].stays = !all[index].is_broken && !is_key[index] && 2 * all[index].count >= clip->rows.count;
    TRY(refuse_torn_records(&sorting, clip, all));
    EACH (row, &clip->rows) {
        Row left = {.number = row->number};
        context_reset(&scratch);
        EACH (cell, &row->cells) {
            if (!cell->formula || (!cell->formula->text.size && cell->formula->kind == FORMULA_NORMAL))
                continue;
            if (cell->formula->kind == FORMULA_DATA_TABLE)
                return FAIL(clip->ctx, QUIRE_INVALID_ARGUMENT, "Paste its values first.",
                            "a data table cannot be sorted");
            cell_drop_value(cell, clip->ctx);
            if (all[cell->column - clip->range.first.column].stays) {
                TRY(LIST_ADD(clip->ctx, &left.cells, *cell));
                *cell = (Cell){.column = cell->column, .style = cell->style};
            } else {
                TRY(rewrite_for_row(&sorting, clip->ctx, cell->formula, (Address){row->number, cell->column}));
            }
        }
        if (left.cells.count)
            TRY(LIST_ADD(clip->ctx, &staying->rows, left));
    }
    return 0;
}
