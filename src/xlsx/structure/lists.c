#include "xlsx/structure/lists.h"

#include "base/number.h"
#include "xlsx/layout.h"
#include "xlsx/read/header.h"
#include "xlsx/structure/shift.h"
#include "xlsx/value.h"

#include <math.h>

enum { LABEL_WITHIN = 3, MOST_NOTES = 30, TAIL_ROWS = 200 };

static bool holds_text(const Cell *cell) {
    return cell->type >= CELL_SHARED && cell->type <= CELL_STRING;
}

typedef struct ColumnSum {
    double all, run; /* Of the records so far, and of those since the last total. */
    size_t count;
    uint32_t aggregate_row, aggregate_end; /* Of the latest formula that gathers rows above it. */
} ColumnSum;

typedef struct TotalSearch {
    Workbook *book;
    Context *scratch;
    Range body;
    ColumnSum *columns;
    ListTotals found;
    uint32_t previous_record; /* The one before the last. */
    size_t usual_typed;       /* Cells in the last record. */
    size_t fewest_typed;      /* In any record that has several. */
    uint32_t last_passed;     /* The last row under a total that was taken for no record. */
    uint32_t last_doubted;    /* The last of those that has as much typed in it as some record. */
} TotalSearch;

typedef struct RowSigns {
    size_t filled, typed, texts;
    uint32_t highest_read;            /* The first row that a formula reads in its own column. */
    bool is_just_total, is_statistic; /* What its label says. */
    bool is_labelled, adds_up, gathers, adds_cells, continues_series, gathers_below;
} RowSigns;

/* As MAX(A$1:A7)+1 does, also as a branch of an IF. */
static bool numbers_records(Slice formula) {
    return (formula.size > 2 && slice_is(slice_from(formula, formula.size - 2), "+1")) ||
           (slice_contains(formula, "MAX(") && (slice_contains(formula, ")+1)") || slice_contains(formula, ")+1,")));
}

/* A moving average, unlike a total, reaches one row further than the formula above it. */
static void read_formula(RowSigns *signs, const TotalSearch *search, const Cell *cell, uint32_t row) {
    ColumnSum *column = &search->columns[cell->column - search->body.first.column];
    Slice rest = cell->formula->text;
    if (!rest.size || (!signs->is_labelled && !memchr(rest.data, ':', rest.size)))
        return;
    if (numbers_records(rest))
        return;
    bool is_aggregate = false, has_gathered = false;
    for (Token token; layout_next_token(&token, &rest, (Address){row, cell->column});) {
        if (token.kind == TOKEN_FUNCTION)
            is_aggregate |= text_in(text_lower(search->scratch, slice_copy(search->scratch, token.text)),
                                    "sum subtotal average count counta min max median sumif sumifs sumproduct "
                                    "_xlfn.aggregate");
        Range read = token.kind == TOKEN_REFERENCE && !token.prefix.size ? area_range(token.area) : (Range){0};
        signs->gathers_below |= is_aggregate && read.first.column == cell->column && read.last.column == cell->column &&
                                read.first.row > row && read.first.row <= search->body.last.row && token.area.is_range;
        if (read.first.column > cell->column || read.last.column < cell->column || read.last.row >= row ||
            read.last.row < search->body.first.row)
            continue;
        signs->adds_cells = true;
        signs->highest_read = MIN(signs->highest_read, read.first.row);
        if (!is_aggregate || !token.area.is_range || has_gathered)
            continue;
        signs->gathers = has_gathered = true;
        signs->continues_series |= (column->aggregate_row + 1 == row && column->aggregate_end + 1 == read.last.row) ||
                                   (cell->formula->kind == FORMULA_SHARED && cell->formula->ref.last.row > row);
        column->aggregate_row = row;
        column->aggregate_end = read.last.row;
    }
}

static bool is_near(double sum, double number) {
    return number != 0 && fabs(sum - number) <= 1e-9 * fabs(number);
}

static int read_signs(RowSigns *signs, const TotalSearch *search, const Row *row) {
    EACH (cell, &row->cells) {
        if (!cell_has_content(cell) || !range_contains(search->body, (Address){row->number, cell->column}))
            continue;
        const ColumnSum *column = &search->columns[cell->column - search->body.first.column];
        double number;
        signs->filled++;
        signs->typed += !cell->formula;
        if (holds_text(cell) && signs->texts++ < LABEL_WITHIN) {
            Value value;
            TRY(value_of_cell(&value, search->scratch, search->book, cell));
            Label label = layout_label(search->scratch, value.text);
            signs->is_labelled |= label == LABEL_TOTAL || label == LABEL_HAS_TOTAL;
            signs->is_just_total |= label == LABEL_TOTAL && signs->filled == 1;
            signs->is_statistic |=
                search->found.foot && signs->filled == 1 && layout_names_statistic(search->scratch, value.text);
        }
        if (cell->formula)
            read_formula(signs, search, cell, row->number);
        bool has_terms = column->count > 1 || (column->count && signs->is_just_total);
        if (signs->is_labelled && cell->type == CELL_NUMBER && has_terms && number_parse(&number, cell->value))
            signs->adds_up |= is_near(column->all, number) || is_near(column->run, number);
    }
    return 0;
}

/* A line such as a gross profit: a name, and no figure of its own, but a sum or difference of rows above. */
static bool cells_net_rows_above(const TotalSearch *search, const Row *row, const RowSigns *signs) {
    bool nets = false;
    EACH (cell, &row->cells) {
        Address at = {row->number, cell->column};
        if (!signs->texts || !cell_has_content(cell) || !range_contains(search->body, at))
            continue;
        if (!cell->formula && !holds_text(cell))
            return false;
        nets |= cell->formula && layout_nets_rows(cell->formula->text, at);
    }
    return nets;
}

/* Whether a formula adds the last two records one by one, as B2+B3 and SUM(B2,B3) do. */
static bool adds_records_singly(const TotalSearch *search, Slice formula) {
    uint32_t last = search->found.last_record;
    bool adds = formula.size && memchr(formula.data, '+', formula.size), reads_last = false, reads_previous = false;
    for (Token token; token_next(&token, &formula);) {
        if (token.kind == TOKEN_FUNCTION)
            adds |= text_in(text_lower(search->scratch, slice_copy(search->scratch, token.text)), "sum average");
        if (token.kind != TOKEN_REFERENCE || token.prefix.size)
            continue;
        Range read = area_range(token.area);
        if (range_height(read) > 1 || !range_overlaps(read, search->body))
            continue;
        reads_last |= read.first.row == last;
        reads_previous |= read.first.row == search->previous_record;
    }
    return adds && reads_last && reads_previous;
}

/* Each figure of a total row stands for itself: one that is typed, or added cell by cell, may be beside a SUM. */
static bool has_rigid_figure(const TotalSearch *search, const Row *row) {
    EACH (cell, &row->cells) {
        if (!cell_has_content(cell) || !range_contains(search->body, (Address){row->number, cell->column}))
            continue;
        const ColumnSum *column = &search->columns[cell->column - search->body.first.column];
        double number;
        if (cell->formula && adds_records_singly(search, cell->formula->text))
            return true;
        if (!cell->formula && cell->type == CELL_NUMBER && column->count > 1 && number_parse(&number, cell->value) &&
            (is_near(column->all, number) || is_near(column->run, number)))
            return true;
    }
    return false;
}

static void add_record(TotalSearch *search, const Row *row) {
    EACH (cell, &row->cells) {
        double number;
        if (cell->type != CELL_NUMBER || !range_contains(search->body, (Address){row->number, cell->column}) ||
            !cell->value.data || !number_parse(&number, cell->value))
            continue;
        ColumnSum *column = &search->columns[cell->column - search->body.first.column];
        column->all += number;
        column->run += number;
        column->count++;
    }
}

static int search_row(void *payload, Row *row) {
    TotalSearch *search = payload;
    ListTotals *found = &search->found;
    RowSigns signs = {.highest_read = LAST_ROW};
    context_reset(search->scratch);
    TRY(read_signs(&signs, search, row));
    if (!signs.filled)
        return 0;
    found->has_label |= signs.is_labelled;
    if (signs.gathers_below) {
        found->inner = found->inner ? found->inner : row->number;
        return 0;
    }
    /* A record may be called Total Energies, and carry a balance on from the one above. */
    bool is_sparse = signs.typed < search->usual_typed;
    if (!signs.continues_series &&
        (signs.gathers || signs.adds_up || (signs.is_labelled && signs.adds_cells && is_sparse) ||
         cells_net_rows_above(search, row, &signs))) {
        /* Rows that have a total of their own are a further group. */
        if (found->foot && signs.gathers && signs.highest_read > found->foot &&
            search->last_doubted >= signs.highest_read) {
            found->inner = found->inner ? found->inner : found->foot;
            found->last_record = found->last_typed = search->last_passed;
            found->foot = 0;
        }
        if (!found->foot)
            found->is_rigid = !signs.gathers;
        found->is_rigid |= has_rigid_figure(search, row);
        found->foot = found->foot ? found->foot : row->number;
        for (uint32_t index = 0; index < range_width(search->body); index++)
            search->columns[index].run = 0;
        return 0;
    }
    if (signs.continues_series && found->foot + 1 == row->number)
        found->foot = 0;
    if (found->foot && signs.is_statistic)
        return 0;
    /* Tax, a discount or a remark under a total has less typed in it than a record has. */
    if (found->foot && (is_sparse || signs.typed < MIN(2, range_width(search->body)))) {
        search->last_passed = row->number;
        if (search->fewest_typed && signs.typed >= search->fewest_typed)
            search->last_doubted = row->number;
        return 0;
    }
    if (signs.typed > 1 && (!search->fewest_typed || signs.typed < search->fewest_typed))
        search->fewest_typed = signs.typed;
    found->inner = found->inner ? found->inner : found->foot;
    found->foot = 0;
    search->previous_record = found->last_record;
    found->last_record = row->number;
    found->last_typed = signs.typed ? row->number : found->last_typed;
    search->usual_typed = signs.typed ? signs.typed : search->usual_typed;
    add_record(search, row);
    return 0;
}

int list_find_totals(ListTotals *out, Sheet *sheet, Range body) {
    SCRATCH(memory, sheet->book->ctx);
    SCRATCH(scratch, sheet->book->ctx);
    TotalSearch search = {
        .book = sheet->book, .scratch = &scratch, .body = body, .found.last_record = body.first.row - 1};
    NEED(search.columns = NEW_ARRAY(&memory, ColumnSum, range_width(body)));
    if (body.first.row <= body.last.row)
        TRY(grid_visit(sheet->grid, body.first.row, body.last.row, false, search_row, &search));
    *out = search.found;
    return 0;
}

int list_find_foot(ListTotals *out, Sheet *sheet, Range body) {
    if (body.last.row > body.first.row + TAIL_ROWS) {
        TRY(list_find_totals(out, sheet, (Range){{body.last.row - TAIL_ROWS, body.first.column}, body.last}));
        if (!out->foot && !out->has_label && out->last_typed == body.last.row)
            return 0;
    }
    return list_find_totals(out, sheet, body);
}

typedef struct Shapes {
    Workbook *book;
    Range within;
    size_t count, most;
    RowShape rows[MOST_NOTES + 1];
} Shapes;

static int take_shape(void *payload, Row *row) {
    Shapes *shapes = payload;
    RowShape shape = {.number = row->number};
    EACH (cell, &row->cells) {
        if (!cell_has_content(cell) || !range_contains(shapes->within, (Address){row->number, cell->column}))
            continue;
        Value first = {0};
        if (!shape.filled)
            TRY(value_of_cell(&first, row->memory, shapes->book, cell));
        shape.is_caption |= first.text.size && first.text.data[first.text.size - 1] == ':';
        layout_add_cell(&shape, cell->column, holds_text(cell));
    }
    if (shape.filled)
        shapes->rows[shapes->count++] = shape;
    return shapes->count == shapes->most ? STOP : 0;
}

/* Rows with no empty one between them. */
typedef struct Block {
    uint32_t first, last;
    bool has_figures; /* Typed ones, other than the first cell of a row, which may be a year or a code. */
    bool goes_on, summarises;
} Block;

typedef struct SummarySearch {
    Range list;
    Block block;
    uint64_t calculated; /* The columns in which the last row before the block has formulas, as in a RowShape. */
    uint64_t last_calculated;
    uint32_t end; /* The last row of the last block that is no summary. */
    bool is_found;
} SummarySearch;

static void end_block(SummarySearch *search) {
    const Block *block = &search->block;
    search->is_found = search->end && !block->has_figures && (block->summarises || search->is_found);
    if (!search->is_found)
        search->end = block->last;
}

static int search_summary(void *payload, Row *row) {
    SummarySearch *search = payload;
    Block *block = &search->block;
    RowShape formulas = {0};
    size_t filled = 0;
    EACH (cell, &row->cells) {
        Address at = {row->number, cell->column};
        if (!cell_has_content(cell) || !range_contains(search->list, at))
            continue;
        if (!filled++ && row->number > block->last + 1) {
            end_block(search);
            *block = (Block){.first = row->number};
            search->calculated = search->last_calculated;
        }
        block->last = row->number;
        block->has_figures |= filled > 1 && !cell->formula && !holds_text(cell);
        if (!cell->formula)
            continue;
        RowShape own = {0};
        layout_add_cell(&own, cell->column, false);
        formulas.filled_columns |= own.filled_columns;
        /* Records go on after a gap with the formulas that they had before it, and with no headings between. */
        block->goes_on |= row->number == block->first && own.filled_columns & search->calculated;
        block->summarises |= search->end && !block->goes_on && layout_summarises(cell->formula->text, at, block->first);
    }
    search->last_calculated = filled ? formulas.filled_columns : search->last_calculated;
    return 0;
}

/* A summary follows a gap, and works its figures out from the list. What has no figures after it goes with it. */
static int drop_summary(Range *list, Sheet *sheet) {
    SummarySearch search = {.list = *list};
    TRY(grid_visit(sheet->grid, list->last.row - MIN(range_height(*list) - 1, TAIL_ROWS), list->last.row, false,
                   search_summary, &search));
    end_block(&search);
    if (search.is_found)
        list->last.row = search.end;
    return 0;
}

/* Whether a text that is alone in its row is a note, and no record that has only its name yet, or a group's heading.
 * It is if it starts as one where no record does, or is a sentence far longer than what its column holds. */
static int reads_as_note(bool *out, Sheet *sheet, const RowShape *row, const RowShape *records, size_t count) {
    SCRATCH(scratch, sheet->book->ctx);
    *out = false;
    if (!row->text_columns)
        return 0;
    uint32_t column = (uint32_t)__builtin_ctzll(row->text_columns) + 1;
    size_t longest = 0;
    bool is_start_usual = false;
    Cell *cell;
    Value value;
    for (size_t index = 0; index < count; index++) {
        TRY(grid_find_cell(&cell, sheet->grid, (Address){records[index].number, column}));
        if (records[index].filled == 1 || !cell_has_content(cell) || !holds_text(cell))
            continue;
        TRY(value_of_cell(&value, &scratch, sheet->book, cell));
        longest = MAX(longest, value.text.size);
        is_start_usual |= layout_starts_as_note(slice_trim(value.text));
    }
    TRY(grid_find_cell(&cell, sheet->grid, (Address){row->number, column}));
    TRY(value_of_cell(&value, &scratch, sheet->book, cell));
    *out = layout_reads_as_note(slice_trim(value.text), longest, is_start_usual);
    return 0;
}

/* Under a table, notes may have several texts in a row, in less than half of its columns. */
static bool drop_notes_of_table(Range *list, Sheet *sheet, const Shapes *tail) {
    const Table *table = sheet_table_at(sheet, list->first);
    if (!table || !tail->count || table->range.last.row < tail->rows[0].number ||
        table->range.last.column < list->last.column)
        return false;
    for (const RowShape *row = tail->rows; row < tail->rows + tail->count; row++)
        if (row->number > table->range.last.row &&
            (row->texts < row->filled || 2 * row->filled >= range_width(table->range)))
            return false;
    list->last.row = MIN(list->last.row, table->range.last.row);
    return true;
}

/* Notes are the texts that stand alone in the last rows: from a gap on, under a table, or from one that reads so. */
static int drop_notes(Range *list, Sheet *sheet) {
    Shapes shapes = {sheet->book, *list, .most = MOST_NOTES + 1};
    TRY(grid_visit(sheet->grid, list->last.row - MIN(range_height(*list) - 1, MOST_NOTES), list->last.row, false,
                   take_shape, &shapes));
    TRY(sheet_load_tables(sheet));
    if (drop_notes_of_table(list, sheet, &shapes))
        return 0;
    size_t records = shapes.count;
    while (records && shapes.rows[records - 1].filled == 1 && shapes.rows[records - 1].texts == 1)
        records--;
    if (!records || shapes.rows[records - 1].filled == 1)
        return 0;
    for (size_t index = records; index < shapes.count; index++) {
        uint32_t above = shapes.rows[index - 1].number, number = shapes.rows[index].number;
        const Table *table = sheet_table_at(sheet, (Address){above, list->first.column});
        bool is_note = number > above + 1 || (table && table->range.last.row == above);
        if (!is_note && !table)
            TRY(reads_as_note(&is_note, sheet, &shapes.rows[index], shapes.rows, records));
        if (is_note) {
            list->last.row = above;
            break;
        }
    }
    return 0;
}

int list_drop_titles_and_notes(Range *list, Sheet *sheet) {
    Shapes shapes = {sheet->book, *list, .most = HEADER_WITHIN};
    TRY(grid_visit(sheet->grid, list->first.row, list->last.row, false, take_shape, &shapes));
    uint32_t header = layout_find_header(shapes.rows, shapes.count);
    for (size_t index = 0; index < shapes.count; index++)
        if (shapes.rows[index].number == header &&
            (shapes.rows->filled == 1 || shapes.rows[index].texts == shapes.rows[index].filled))
            list->first.row = header;
    TRY(drop_summary(list, sheet));
    return drop_notes(list, sheet);
}

int list_drop_upper_headings(Range *list, Sheet *sheet) {
    SCRATCH(scratch, sheet->book->ctx);
    Header header;
    TRY(header_find_stack(&header, &scratch, sheet, *list));
    if (header.top && header.row < list->last.row)
        list->first.row = header.row;
    return 0;
}

/* Whether a row has formulas from a column on, none of which reads that row. */
static bool has_unrelated_formulas(const Row *row, uint32_t from) {
    bool has_any = false;
    EACH (cell, &row->cells) {
        if (!cell->formula || cell->column < from)
            continue;
        Slice rest = cell->formula->text;
        if (!rest.size)
            return false;
        has_any = true;
        for (Token token; token_next(&token, &rest);)
            if (token.kind == TOKEN_TABLE || (token.kind == TOKEN_REFERENCE && token.area.last.row == row->number &&
                                              token.area.first.row == row->number))
                return false;
    }
    return has_any;
}

int list_drop_side(Range *list, Sheet *sheet, uint32_t from) {
    for (uint32_t gap = MAX(from, list->first.column + 1); gap < list->last.column; gap++) {
        Cell *header;
        Row *last;
        Range between, left, right;
        TRY(grid_find_cell(&header, sheet->grid, (Address){list->first.row, gap}));
        if (cell_has_content(header))
            continue;
        TRY(sheet_content(&between, sheet, (Range){{list->first.row, gap}, {list->last.row, gap}}));
        if (between.first.row)
            continue;
        TRY(sheet_content(&left, sheet, (Range){list->first, {list->last.row, gap}}));
        TRY(sheet_content(&right, sheet, (Range){{list->first.row, gap}, list->last}));
        TRY(grid_find_row(&last, sheet->grid, list->last.row));
        if (!left.first.row || !right.first.row)
            return 0;
        if (left.last.row != right.last.row || (last && has_unrelated_formulas(last, gap))) {
            list->last = (Address){left.last.row, gap - 1};
            return 0;
        }
        gap = right.first.column;
    }
    return 0;
}

typedef struct EdgeSearch {
    uint32_t left; /* The column before the edge. */
    uint32_t found;
} EdgeSearch;

static int find_crossing(void *payload, Row *row) {
    EdgeSearch *search = payload;
    size_t sides = 0;
    EACH (cell, &row->cells)
        sides += (cell->column == search->left || cell->column == search->left + 1) && cell_has_content(cell);
    search->found = sides == 2 ? row->number : 0;
    return search->found ? STOP : 0;
}

int list_find_wider_row(uint32_t *out, Sheet *sheet, Range list) {
    *out = 0;
    for (int is_right = 0; is_right < 2 && !*out && list.last.row < LAST_ROW; is_right++) {
        uint32_t outer = is_right ? list.last.column + 1 : list.first.column - 1;
        if (outer < sheet->grid->used.first.column || outer > sheet->grid->used.last.column)
            continue;
        EdgeSearch search = {.left = is_right ? list.last.column : outer};
        Range beside;
        TRY(sheet_content(&beside, sheet, (Range){{list.first.row, outer}, {list.last.row, outer}}));
        if (!beside.first.row)
            TRY(grid_visit(sheet->grid, list.last.row + 1, LAST_ROW, false, find_crossing, &search));
        *out = search.found;
    }
    return 0;
}

int list_drop_pivots(Range *data, bool *has_side, Sheet *sheet) {
    EACH (pivot, &sheet->pivots) {
        Range place = range_union(table_filter_range(*pivot), (*pivot)->range), rest = *data, below = {0};
        bool is_beside = place.first.column > data->first.column;
        if (!range_overlaps(place, *data) || (!is_beside && place.first.row <= data->first.row))
            continue;
        TRY(sheet_content(&below, sheet, (Range){{place.first.row, data->first.column}, data->last}));
        is_beside &= below.first.column < place.first.column || place.first.row <= data->first.row;
        *along(&rest.last, is_beside) = line_of(place.first, is_beside) - 1;
        TRY(sheet_content(&rest, sheet, rest));
        if (rest.first.row) {
            *data = rest;
            *has_side |= is_beside;
        }
    }
    return 0;
}

int list_leave_totals_out(Step *step, Sheet *sheet, Range *range) {
    ListTotals totals;
    TRY(workbook_sheet_to_edit(&sheet, step->book, sheet->name));
    TRY(list_find_totals(&totals, sheet, (Range){{range->first.row + 1, range->first.column}, range->last}));
    if (totals.inner)
        return INVALID(step, "Write the records alone to a new sheet with office_query's into, and take that instead.",
                       "row %u of \"%s\" totals other rows, which would be counted twice", totals.inner, sheet->name);
    const Table *table = sheet_table_at(sheet, range->first);
    if (!totals.foot && table && table_has_totals(table) && range->last.row >= table->range.last.row)
        totals = (ListTotals){.foot = table->range.last.row, .last_record = table_body(table).last.row};
    if (totals.foot) {
        range->last.row = totals.last_record;
        json_add_count(step->ctx, step->change, "total_row_left_out", totals.foot);
    }
    return 0;
}
