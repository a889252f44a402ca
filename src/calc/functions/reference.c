/* The functions that make references, or tell where they lie. */
#include "base/number.h"
#include "base/unicode.h"
#include "calc/functions/families.h"
#include "calc/functions/toolkit.h"

enum { OF_ROWS, OF_COLUMNS };
enum { LEADING = 1, TRAILING = 2 };

static Datum run_index(Calc *calc, const Arguments *arguments) {
    const Datum *at = arguments->at;
    Datum source = at[0];
    double row = trunc(at[1].number), column = trunc(at[2].number), area = trunc(number_or(arguments, 3, 1));
    Matrix matrix;
    PASS(source);
    if (row < 0 || column < 0 || area < 1)
        return BAD_VALUE;
    for (; source.kind == DATUM_REFERENCE && source.reference->next && area > 1; area--)
        source.reference = source.reference->next;
    if (source.kind == DATUM_REFERENCE && source.reference->next)
        PASS(source = calc_reference(calc, source.reference->sheet, source.reference->range));
    if (area > 1)
        return BAD_REFERENCE;
    if (!matrix_of(&matrix, calc, source))
        return BAD_VALUE;
    if (arguments->count == 2 && matrix.rows == 1) {
        column = row;
        row = 0;
    } else if (arguments->count == 2 && matrix.columns > 1 && matrix.cells && row > 0) {
        return BAD_REFERENCE;
    }
    if (row > matrix.rows || column > matrix.columns)
        return BAD_REFERENCE;
    Matrix part = matrix_part(&matrix, row > 0 ? (uint32_t)row - 1 : 0, column > 0 ? (uint32_t)column - 1 : 0,
                              row > 0 ? 1 : matrix.rows, column > 0 ? 1 : matrix.columns);
    return matrix_datum(calc, &part);
}

/* One side of OFFSET's range. A negative size reaches back from the corner. */
static bool offset_side(uint32_t *first, uint32_t *last, double by, double size, uint32_t most) {
    double start = *first + trunc(by), end = start + copysign(fmax(trunc(fabs(size)), 1) - 1, size);
    if (size == 0 || fmin(start, end) < 1 || fmax(start, end) > most)
        return false;
    *first = (uint32_t)fmin(start, end);
    *last = (uint32_t)fmax(start, end);
    return true;
}

static Datum run_offset(Calc *calc, const Arguments *arguments) {
    const Reference *area = single_area(arguments->at[0]);
    if (!area)
        return BAD_VALUE;
    if (area->sheet >= calc->source->sheet_names.count)
        return calc_give_up(calc, "its cells are in another workbook, which OFFSET needs open");
    Range range = area->range;
    double height = number_or(arguments, 3, range_height(range)), width = number_or(arguments, 4, range_width(range));
    if (!offset_side(&range.first.row, &range.last.row, arguments->at[1].number, height, LAST_ROW) ||
        !offset_side(&range.first.column, &range.last.column, arguments->at[2].number, width, LAST_COLUMN))
        return BAD_REFERENCE;
    return calc_reference(calc, area->sheet, range);
}

/* R, R5 or R[-2], and the same with C. Gives 0 where the letter is absent, and false for what is wrong. */
static bool take_r1c1_line(uint32_t *out, Slice *rest, char letter, uint32_t own, int64_t most) {
    *out = 0;
    if (!rest->size || to_upper(rest->data[0]) != letter)
        return true;
    bool is_offset = rest->size > 1 && rest->data[1] == '[';
    size_t start = 1 + is_offset, end = start;
    int64_t number = 0;
    while (end < rest->size &&
           (is_digit(rest->data[end]) || (is_offset && end == start && strchr("+-", rest->data[end]))))
        end++;
    bool has_number = integer_parse(&number, (Slice){rest->data + start, end - start});
    if (is_offset && (!has_number || end == rest->size || rest->data[end++] != ']'))
        return false;
    number += is_offset || end == start ? own : 0;
    *out = (uint32_t)number;
    *rest = slice_from(*rest, end);
    return number >= 1 && number <= most;
}

/* Respells a reference with A1's letters. Anything else, such as a name, stays. */
static Slice from_r1c1(Calc *calc, Slice text) {
    const char *mark = memrchr(text.data, '!', text.size);
    Slice prefix = {text.data, mark ? (size_t)(mark - text.data) + 1 : 0}, rest = slice_from(text, prefix.size);
    Address own = calc_own_cell(calc);
    Corner corners[2] = {0};
    size_t count = 0;
    for (; count < 2 && (!count || slice_starts(rest, ":")); count++) {
        rest = slice_from(rest, count);
        if (!take_r1c1_line(&corners[count].row, &rest, 'R', own.row, LAST_ROW) ||
            !take_r1c1_line(&corners[count].column, &rest, 'C', own.column, LAST_COLUMN))
            return slice_of("");
    }
    Token token;
    if (rest.size)
        return formula_is_operand(&token, text) && token.kind != TOKEN_REFERENCE ? text : slice_of("");
    BUFFER(spelt, calc->ctx);
    buffer_append(&spelt, prefix);
    area_add(&spelt,
             (Area){corners[0], corners[count - 1], .is_range = count > 1 || !corners[0].row || !corners[0].column});
    return slice_keep(calc->scratch, buffer_slice(&spelt));
}

static bool names_only_cells(const Term *root) {
    EACH_TERM (term, (Term *)root) {
        bool is_span = term->kind == TERM_OPERATION && term->first->next->joint == SIGN_SPAN;
        if (!is_span && (term->kind < TERM_REFERENCE || term->kind > TERM_TABLE))
            return false;
    }
    return true;
}

static Datum run_indirect(Calc *calc, const Arguments *arguments) {
    Slice text = slice_trim(text_of(arguments->at[0]));
    Address cell = calc_own_cell(calc), origin = calc->now.origin;
    Tree *tree;
    if (arguments->count > 1 && arguments->at[1].number == 0)
        text = from_r1c1(calc, text);
    if (!calc_spend(calc, 16 + text.size))
        return MISSING;
    int status = tree_parse(&tree, calc->scratch, text, cell);
    if (!status && (!names_only_cells(tree->root) || slice_starts(text, "=")))
        return BAD_REFERENCE;
    if (!status && tree->root->kind == TERM_REFERENCE && term_token(tree->root).book.size)
        return calc_give_up(calc, "%.*s is in another workbook, which INDIRECT needs open",
                            SLICE_ARGS(utf8_head(text, 80)));
    if (status || (status = calc->source->bind(calc->source->self, calc->scratch, tree, calc->now.sheet)))
        return calc_fail(calc, status);
    /* INDIRECT follows a name only to plain cells, and not through a formula. */
    if (tree->root->meaning == MEANS_FORMULA && !names_only_cells(tree->root->definition->root))
        return BAD_REFERENCE;
    calc->now.origin = cell;
    calc->unsteady++; /* This tree will not last, so it keeps no memo. */
    Datum cells = calc_evaluate(calc, tree->root, MODE_ARRAY);
    calc->unsteady--;
    calc->now.origin = origin;
    return cells.kind == DATUM_MISSING || single_area(cells) ? cells : BAD_REFERENCE;
}

static Datum run_place(Calc *calc, const Arguments *arguments) {
    bool of_rows = arguments->function->variant == OF_ROWS;
    const Reference *area = single_area(arguments->at[0]);
    if (!area && is_given(arguments, 0))
        return BAD_REFERENCE;
    const Entry *entry = calc->now.entry == NO_ENTRY ? NULL : &calc->entries.items[calc->now.entry];
    Range range = area ? area->range : range_of(calc_own_cell(calc));
    if (!area && entry && entry->kind == ENTRY_ARRAY)
        range = entry->range;
    uint32_t first = of_rows ? range.first.row : range.first.column;
    uint32_t count = of_rows ? range_height(range) : range_width(range);
    if (count == 1 || arguments->mode == MODE_PLAIN)
        return of_number(first);
    Array *array = array_new(calc, of_rows ? count : 1, of_rows ? 1 : count);
    for (uint32_t index = 0; array && index < count; index++)
        array->items[index] = of_number(first + index);
    return of_array(array);
}

static Datum run_size(Calc *calc, const Arguments *arguments) {
    Matrix matrix;
    PASS(arguments->at[0]);
    if (!matrix_of(&matrix, calc, arguments->at[0]))
        return BAD_REFERENCE;
    return of_number(arguments->function->variant == OF_ROWS ? matrix.rows : matrix.columns);
}

static Datum run_areas(Calc *calc, const Arguments *arguments) {
    double count = 0;
    (void)calc;
    for (const Reference *area = arguments->at[0].reference; area; area = area->next)
        count++;
    return of_number(count);
}

static void add_r1c1_line(Buffer *out, char letter, double number, bool is_fixed) {
    buffer_put(out, letter);
    if (is_fixed || number != 0)
        buffer_format(out, is_fixed ? "%.0f" : "[%.0f]", number);
}

static Datum run_address(Calc *calc, const Arguments *arguments) {
    double row = trunc(arguments->at[0].number), column = trunc(arguments->at[1].number);
    double kind = trunc(number_or(arguments, 2, 1));
    bool is_a1 = number_or(arguments, 3, 1) != 0, fixes_row = kind <= 2, fixes_column = kind == 1 || kind == 3;
    Slice sheet = text_of(arguments->at[4]);
    BUFFER(text, calc->ctx);
    if (kind < 1 || kind > 4 || fabs(row) > LAST_ROW || fabs(column) > LAST_COLUMN ||
        (row < 1 && (is_a1 || fixes_row)) || (column < 1 && (is_a1 || fixes_column)))
        return BAD_VALUE;
    const char *bracket = slice_starts(sheet, "[") ? memchr(sheet.data, ']', sheet.size) : NULL;
    if (bracket && !memchr(sheet.data, ' ', sheet.size) &&
        !sheet_name_needs_quotes(slice_between(bracket + 1, sheet.data + sheet.size)))
        buffer_append(&text, sheet);
    else if (sheet.size)
        sheet_name_add(&text, sheet);
    buffer_add(&text, is_given(arguments, 4) ? "!" : "");
    if (is_a1) {
        area_add(&text, (Area){.first = {(uint32_t)row, (uint32_t)column, fixes_row, fixes_column}});
    } else {
        add_r1c1_line(&text, 'R', row, fixes_row);
        add_r1c1_line(&text, 'C', column, fixes_column);
    }
    return calc_text(calc, &text);
}

static Datum run_single(Calc *calc, const Arguments *arguments) {
    return calc_intersect(calc, arguments->at[0]);
}

static Datum run_spill(Calc *calc, const Arguments *arguments) {
    const Reference *area = single_area(arguments->at[0]);
    PASS(arguments->at[0]);
    if (!area || !range_is_cell(area->range))
        return BAD_REFERENCE;
    if (area->sheet >= calc->source->sheet_names.count)
        return calc_give_up(calc, "the array that it reads is in another workbook");
    if (!calc_settle_range(calc, area->sheet, area->range))
        return MISSING;
    const Entry *entry = calc_entry_at(calc, area->sheet, area->range.first);
    if (!entry || !entry->tree || !address_equal(entry->range.first, area->range.first))
        return BAD_REFERENCE;
    /* Only its value tells that an array was blocked when the file was saved. */
    bool is_blocked =
        datum_identical(cells_value(&calc->sheets[area->sheet], area->range.first), of_error(ERROR_SPILL));
    return is_blocked ? BAD_REFERENCE : calc_reference(calc, area->sheet, entry->range);
}

static Datum trim(Calc *calc, Datum source, unsigned rows, unsigned columns) {
    Matrix matrix;
    Range filled = {0};
    PASS(source);
    if (!matrix_of(&matrix, calc, source))
        return BAD_VALUE;
    Range used = {matrix.corner, {matrix.corner.row + matrix.rows - 1, matrix.corner.column + matrix.columns - 1}};
    uint32_t width = matrix.cells && cells_clip(&used, matrix.cells) ? range_width(used) : matrix.columns;
    uint32_t height = matrix.cells ? matrix_used_rows(&matrix) : matrix.rows;
    if (!calc_spend(calc, (uint64_t)height * width / 4))
        return MISSING;
    for (uint32_t row = 0; row < height; row++)
        for (uint32_t column = 0; column < width; column++)
            if (matrix_at(&matrix, row, column).kind != DATUM_EMPTY)
                filled = range_union(filled, range_of((Address){row + 1, column + 1}));
    if (!filled.first.row)
        return rows || columns ? BAD_REFERENCE : source;
    Range kept = {
        {rows & LEADING ? filled.first.row : 1, columns & LEADING ? filled.first.column : 1},
        {rows & TRAILING ? filled.last.row : matrix.rows, columns & TRAILING ? filled.last.column : matrix.columns}};
    Matrix part =
        matrix_part(&matrix, kept.first.row - 1, kept.first.column - 1, range_height(kept), range_width(kept));
    return matrix_datum(calc, &part);
}

static Datum run_trim_range(Calc *calc, const Arguments *arguments) {
    double both = arguments->function->variant;
    double rows = trunc(number_or(arguments, 1, both)), columns = trunc(number_or(arguments, 2, both));
    if (rows < 0 || rows > 3 || columns < 0 || columns > 3)
        return BAD_VALUE;
    return trim(calc, arguments->at[0], (unsigned)rows, (unsigned)columns);
}

static Datum run_pivot_data(Calc *calc, const Arguments *arguments) {
    const Reference *pivot = single_area(arguments->at[1]);
    Datum *names = NEW_ARRAY(calc->scratch, Datum, arguments->count);
    const char *doubt = NULL;
    Address cell;
    if (!pivot || !names || arguments->count % 2)
        return BAD_REFERENCE;
    for (size_t index = 0; index + 1 < arguments->count; index++)
        names[index] = arguments->at[index ? index + 1 : 0];
    int status = calc->source->find_in_pivot(&cell, &doubt, calc->source->self, calc->scratch, pivot, names,
                                             arguments->count - 1);
    if (status)
        return calc_fail(calc, status);
    if (doubt)
        return calc_give_up(calc, "%s", doubt);
    return cell.row ? calc_read(calc, pivot->sheet, cell) : BAD_REFERENCE;
}

const Function reference_functions[] = {
    {"INDEX", 2, 4, "pn", run_index, 0, 0},
    {"OFFSET", 3, 5, "Pn", run_offset, READS_ANY, 0},
    {"INDIRECT", 1, 2, "tb", run_indirect, READS_ANY, 0},
    {"ROW", 0, 1, "P", run_place, SEES_PLACE | PLACE_ONLY, OF_ROWS},
    {"COLUMN", 0, 1, "P", run_place, SEES_PLACE | PLACE_ONLY, OF_COLUMNS},
    {"ROWS", 1, 1, "p", run_size, PLACE_ONLY, OF_ROWS},
    {"COLUMNS", 1, 1, "p", run_size, PLACE_ONLY, OF_COLUMNS},
    {"AREAS", 1, 1, "P", run_areas, PLACE_ONLY, 0},
    {"ADDRESS", 2, 5, "nnnbt", run_address, 0, 0},
    {"SINGLE", 1, 1, "p", run_single, NEWER | SEES_PLACE, 0},
    {"ANCHORARRAY", 1, 1, "p", run_spill, NEWER | GIVES_ARRAY, 0},
    {"TRIMRANGE", 1, 3, "an", run_trim_range, NEWER | GIVES_ARRAY, LEADING | TRAILING},
    /* How the file spells A1.:.B9, A1.:B9 and A1:.B9. */
    {"_TRO_ALL", 1, 1, "a", run_trim_range, NEWER | GIVES_ARRAY, LEADING | TRAILING},
    {"_TRO_LEADING", 1, 1, "a", run_trim_range, NEWER | GIVES_ARRAY, LEADING},
    {"_TRO_TRAILING", 1, 1, "a", run_trim_range, NEWER | GIVES_ARRAY, TRAILING},
    {"GETPIVOTDATA", 2, 254, "tP|tv", run_pivot_data, IN_PAIRS, 0},
    {.name = ""}};
