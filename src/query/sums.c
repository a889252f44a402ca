/* sum, total and avg as a spreadsheet gives them: without the rounding errors that pile up over many rows. */
#include "query/query.h"

#include <math.h>

typedef struct Sum {
    double value, lost; /* Neumaier's compensated sum. */
    int64_t count, inexact;
} Sum;

static void accumulate(sqlite3_context *context, sqlite3_value *argument, int sign) {
    Sum *sum = sqlite3_aggregate_context(context, sizeof *sum);
    int type = sqlite3_value_numeric_type(argument);
    if (!sum || type == SQLITE_NULL)
        return;
    if (type == SQLITE_TEXT) {
        char *problem = sqlite3_mprintf("\"%.40s\" is text, which cannot be added up. Leave such rows out with "
                                        "typeof(x) = 'real', or CAST them",
                                        sqlite3_value_text(argument));
        sqlite3_result_error(context, problem ? problem : "", -1);
        sqlite3_free(problem);
        return;
    }
    double term = sign * sqlite3_value_double(argument), next = sum->value + term;
    if (isfinite(next))
        sum->lost += fabs(sum->value) >= fabs(term) ? sum->value - next + term : term - next + sum->value;
    if (type == SQLITE_INTEGER) /* One past 2^53 has digits that the term lacks. */
        sum->lost += (double)(sign * (long double)sqlite3_value_int64(argument) - term);
    sum->value = next;
    sum->count += sign;
    sum->inexact += type == SQLITE_INTEGER ? 0 : sign;
}

static void add(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    accumulate(context, arguments[0], 1);
}

static void subtract(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    accumulate(context, arguments[0], -1);
}

/* To a sheet's 15 digits, since what lies beyond them is only the binary form of the terms. Whole digits all stay. */
static void give_number(sqlite3_context *context, long double value) {
    long double scale = value != 0 && fabsl(value) < 1e14L ? powl(10, 14 - floorl(log10l(fabsl(value)))) : 0;
    sqlite3_result_double(context, (double)(scale > 0 && isfinite(scale) ? roundl(value * scale) / scale : value));
}

static Sum sum_so_far(sqlite3_context *context) {
    const Sum *sum = sqlite3_aggregate_context(context, 0);
    return sum ? *sum : (Sum){0};
}

static long double value_of(Sum sum) {
    return (long double)sum.value + sum.lost;
}

static void give_sum(sqlite3_context *context) {
    Sum sum = sum_so_far(context);
    if (sum.count && !sum.inexact && fabsl(value_of(sum)) < (long double)INT64_MAX)
        sqlite3_result_int64(context, llroundl(value_of(sum)));
    else if (sum.count)
        give_number(context, value_of(sum));
}

static void give_total(sqlite3_context *context) {
    give_number(context, value_of(sum_so_far(context)));
}

static void give_average(sqlite3_context *context) {
    Sum sum = sum_so_far(context);
    if (sum.count)
        give_number(context, value_of(sum) / (long double)sum.count);
}

int database_replace_sums(Database *database) {
    static const struct {
        const char *name;
        void (*give)(sqlite3_context *);
    } functions[] = {{"sum", give_sum}, {"total", give_total}, {"avg", give_average}};
    for (size_t index = 0; index < COUNT(functions); index++)
        if (sqlite3_create_window_function(database->handle, functions[index].name, 1, SQLITE_UTF8, NULL, add,
                                           functions[index].give, functions[index].give, subtract, NULL))
            return database_fail(database);
    return 0;
}
