/* What a function is written with. See signature.h for the arguments that it is given.
 *
 * A function gives a Datum, and never fails otherwise: when memory or a limit runs out, the helpers record that and
 * give NULL or DATUM_MISSING, and the function returns DATUM_MISSING. A number that is not finite becomes #NUM! by
 * itself. */
#pragma once

#include "calc/run/machine.h"

#include <math.h>

/* Whether an argument is there and was not left empty. Before Excel 2007, a function took an empty one for 0 or FALSE,
 * and those ask `arguments->count` instead. */
static inline bool is_given(const Arguments *arguments, size_t index) {
    return index < arguments->count && arguments->at[index].kind != DATUM_OMITTED;
}

static inline double number_or(const Arguments *arguments, size_t index, double fallback) {
    return is_given(arguments, index) ? arguments->at[index].number : fallback;
}

/* Giving up */

/* The formula is unresolved, for this reason. */
Datum calc_give_up(Calc *calc, const char *format, ...) PRINTF(2, 3);
/* Ends the calculation with a status that is not success. */
Datum calc_fail(Calc *calc, int status);
/* Counts work against `formula_steps`. False once it must stop. */
bool calc_spend(Calc *calc, uint64_t steps);
/* Has the other engine calculate a function, by its name, on values and arrays that are converted and checked. Gives
 * its answer, or DATUM_MISSING until the batch that it joins has been sent. */
Datum calc_ask(Calc *calc, const char *function, const Datum *arguments, size_t count);

/* One value. Each gives that kind, or an error. */

Datum calc_to_number(Calc *calc, Datum value);
Datum calc_to_text(Calc *calc, Datum value);
Datum calc_to_boolean(Datum value);
/* By one of the kinds of signature.h that take one value. */
Datum calc_convert(Calc *calc, Datum value, char kind);
/* A buffer's content, or #VALUE! if a cell could not hold so much. */
Datum calc_text(Calc *calc, const Buffer *text);
/* As the operators compare: numbers, then texts, then booleans, and what is empty as the other's zero. No errors. */
int calc_compare(Calc *calc, Datum a, Datum b);
/* The same for two of one kind, but numbers count to their last digit, as in lookups and sorts. */
int calc_order(Calc *calc, Datum a, Datum b);
/* a + b, but 0 where they cancel to within their last digits. */
double add_as_excel(double a, double b);
Datum power_as_excel(double base, double exponent);

/* Terms */

/* It may give a reference, whose cells are not yet known to be ready. */
Datum calc_evaluate(Calc *calc, const Term *term, Mode mode);
/* The same, and then calc_values. */
Datum calc_evaluate_values(Calc *calc, const Term *term, Mode mode);
/* The value that another entry's formula would have, filled down that many rows. */
Datum calc_evaluate_below(Calc *calc, const Entry *entry, uint32_t rows);
/* Calls a LAMBDA. */
Datum calc_apply(Calc *calc, Datum callee, const Datum *values, size_t count);
/* Records that the result depends on the formula's own cell, and gives that. */
Address calc_own_cell(Calc *calc);
/* From 0 up to 1. A formula gets the same series each time that it is tried in one calculation. */
double calc_random(Calc *calc);

/* References */

Datum calc_reference(Calc *calc, uint32_t sheet, Range range);
/* One range on one sheet; or NULL. */
static inline const Reference *single_area(Datum datum) {
    const Reference *area = datum.kind == DATUM_REFERENCE ? datum.reference : NULL;
    return area && !area->next && area->sheet == area->last_sheet ? area : NULL;
}
/* Whether the cells are ready to be read. If not, that is recorded, and the function returns DATUM_MISSING. */
bool calc_settle_range(Calc *calc, uint32_t sheet, Range range);
/* The same for any value. */
bool calc_settle(Calc *calc, Datum datum);
/* One cell's value, or DATUM_MISSING. */
Datum calc_read(Calc *calc, uint32_t sheet, Address address);
/* A reference becomes its value, or an array of its values. Anything else stays. */
Datum calc_values(Calc *calc, Datum datum, Mode mode);
/* As @ does it: a reference gives its cell in the formula's row or column, and an array its first item. */
Datum calc_intersect(Calc *calc, Datum datum);

/* Arrays */

/* Its items are not set. Both sizes are at least 1. */
Array *array_new(Calc *calc, uint64_t rows, uint64_t columns);
/* The same with only its first rows stored. */
Array *array_new_short(Calc *calc, uint64_t rows, uint64_t columns, uint64_t stored_rows);
/* Any value as an array: a reference by its values, and one value as one item. */
const Array *calc_array(Calc *calc, Datum datum);
/* What an array gives at a place of a larger one: its only row or column again, or else #N/A. */
Datum datum_spread(Datum datum, uint32_t row, uint32_t column);
/* Calls `each` for every place of the arrays among `values`, and gives the array of its results. Only the values that
 * `lifts` marks are taken apart; with NULL, all are. */
typedef Datum (*ItemFunction)(Calc *calc, Datum *items, const void *payload);
Datum calc_lift(Calc *calc, const Datum *values, const bool *lifts, size_t count, ItemFunction each,
                const void *payload);

/* A range, an array or one value, read where it lies. */
typedef struct Matrix {
    uint32_t rows, columns;
    const Array *array;
    const Cells *cells;
    uint32_t sheet;
    Address corner; /* In the cells; or in the array, from 0. */
    Datum one;
} Matrix;

/* False for a union, or a reference through several sheets. */
bool matrix_of(Matrix *out, Calc *calc, Datum datum);
Matrix matrix_part(const Matrix *matrix, uint32_t row, uint32_t column, uint32_t rows, uint32_t columns);
bool matrix_settle(Calc *calc, const Matrix *matrix);
/* The rows after these, in a settled range, are empty; in an array they repeat the last. */
uint32_t matrix_used_rows(const Matrix *matrix);
/* A reference for a part of a range, or else a value or an array. */
Datum matrix_datum(Calc *calc, const Matrix *matrix);

static inline Datum matrix_at(const Matrix *matrix, uint32_t row, uint32_t column) {
    Address at = {matrix->corner.row + row, matrix->corner.column + column};
    if (matrix->cells)
        return cells_value(matrix->cells, at);
    return matrix->array ? array_at(matrix->array, at.row, at.column) : matrix->one;
}

/* Many values */

/* Visits what is not empty in a settled reference, an array or one value, row by row, until the visitor gives false.
 * `cell` is NULL unless it is in a reference. */
typedef bool (*ValueVisitor)(void *payload, Datum value, const Reference *cell);
bool calc_each(Calc *calc, Datum datum, ValueVisitor visit, void *payload);

typedef LIST(double) NumberList;

/* Which values in ranges and arrays count. An argument of one value is always converted to a number. */
typedef enum Counting {
    COUNTS_NUMBERS,
    COUNTS_ALL /* As in AVERAGEA: a boolean is 1 or 0, and text is 0. */
} Counting;

/* Appends the numbers of the arguments, and gives the first error, or DATUM_EMPTY. */
Datum calc_numbers(NumberList *out, Calc *calc, const Datum *arguments, size_t count, Counting counting);
/* The same for one argument, in ascending order. They must not be changed: a range is sorted once for all who ask. */
Datum calc_sorted(NumberList *out, Calc *calc, Datum argument);
void numbers_sort(NumberList *numbers);

typedef struct Summary {
    uint64_t numbers, filled;
    double sum, last, before_last, least, most;
    ErrorCode error; /* The first. */
} Summary;

void summary_add(Summary *summary, Datum value);
double summary_total(const Summary *summary);

/* What a subtotal leaves out. */
typedef unsigned Skips;
enum { SKIP_HIDDEN = 1, SKIP_ERRORS = 2, SKIP_SUBTOTALS = 4, SKIP_FILTERED = 8 };

/* `cell` is NULL for an item of an array. */
bool calc_skips(const Calc *calc, Skips skips, Datum value, const Reference *cell);
/* Adds a settled reference or an array. Long ranges that share a first or a last row share the work. */
void calc_summarise(Summary *summary, Calc *calc, Datum datum, Skips skips);

/* What is worked out once */

/* A place to keep something, in `calc->cache`, for as long as no settled cell changes. */
typedef struct Slot {
    uint64_t visits; /* Before this one. */
    void *content;
} Slot;

/* NULL while nothing can be kept. The key is copied. */
Slot *calc_slot(Calc *calc, Slice key);
/* The same, for one kind of thing about a range. */
Slot *calc_range_slot(Calc *calc, char kind, uint32_t sheet, Range range);

/* Rows of a matrix, in order, each `base` too large. */
typedef struct Candidates {
    const uint32_t *rows;
    size_t count;
    uint32_t base;
} Candidates;

/* All the rows of a settled column that may match a value, with a number and its text counting as one. False if the
 * column has no index yet, and must be searched: it gets one when that happens again. */
bool calc_candidates(Candidates *out, Calc *calc, const Matrix *column, Datum value);
