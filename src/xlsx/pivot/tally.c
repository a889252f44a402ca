/* Adds up a pivot table's records, for each row and column that they lie in and for all the totals above those. */
#include "xlsx/pivot/table.h"

#include <math.h>

typedef struct Tally {
    double sum, product, least, greatest;
    double mean, squares; /* By Welford's method. */
    uint32_t numbers, values;
    ErrorCode error;
} Tally;

/* Where a row and a column cross. */
typedef struct Crossing {
    struct Crossing *above, *beside; /* Those of the row's parent and of the column's. */
    Tally tallies[];
} Crossing;

typedef struct Pair {
    const void *one;
    uintptr_t other;
} Pair;

static Slice key_of(const Pair *pair) {
    return (Slice){(const char *)pair, sizeof *pair};
}

Branch *pivot_child(const Pivot *pivot, const Branch *parent, uint32_t member) {
    return map_find(&pivot->branches, key_of(&(Pair){parent, member}));
}

int pivot_ensure_child(Branch **out, Pivot *pivot, Branch *parent, uint32_t member) {
    if ((*out = pivot_child(pivot, parent, member)))
        return 0;
    NEED(*out = NEW(pivot->ctx, Branch));
    **out = (Branch){parent, member, .depth = parent->depth + 1};
    TRY(LIST_ADD(pivot->ctx, &parent->children, *out));
    return map_store(pivot->ctx, &pivot->branches, slice_keep(pivot->ctx, key_of(&(Pair){parent, member})), *out);
}

static int ensure_crossing(Crossing **out, Pivot *pivot, const Branch *row, const Branch *column) {
    Pair pair = {row, (uintptr_t)column};
    if ((*out = map_find(&pivot->crossings, key_of(&pair))))
        return 0;
    Crossing *made = *out = context_allocate_zeroed(pivot->ctx, 1, sizeof *made + pivot->slot_count * sizeof(Tally));
    NEED(made);
    if (row->parent)
        TRY(ensure_crossing(&made->above, pivot, row->parent, column));
    if (column->parent)
        TRY(ensure_crossing(&made->beside, pivot, row, column->parent));
    return map_store(pivot->ctx, &pivot->crossings, slice_keep(pivot->ctx, key_of(&pair)), made);
}

static void add_value(Tally *tally, Datum value) {
    double number = value.number;
    tally->values += value.kind != DATUM_EMPTY;
    if (value.kind == DATUM_ERROR && !tally->error)
        tally->error = value.error;
    if (value.kind != DATUM_NUMBER)
        return;
    if (!tally->numbers++) {
        tally->product = 1;
        tally->least = tally->greatest = number;
    }
    double step = number - tally->mean;
    tally->sum += number;
    tally->product *= number;
    tally->least = MIN(tally->least, number);
    tally->greatest = MAX(tally->greatest, number);
    tally->mean += step / tally->numbers;
    tally->squares += step * (number - tally->mean);
}

static int place_record(Pivot *pivot, PivotAxis *axis, uint32_t record) {
    Branch *branch = axis->root;
    EACH (field, &axis->fields)
        TRY(pivot_ensure_child(&branch, pivot, branch, (*field)->members->of_record[record]));
    axis->leaves[record] = branch;
    return 0;
}

static int add_record(Pivot *pivot, const CacheField **summed, uint32_t record) {
    Crossing *own;
    TRY(place_record(pivot, &pivot->rows, record));
    TRY(place_record(pivot, &pivot->columns, record));
    TRY(ensure_crossing(&own, pivot, pivot->rows.leaves[record], pivot->columns.leaves[record]));
    for (uint32_t slot = 0; slot < pivot->slot_count; slot++) {
        const CacheField *field = summed[slot];
        Datum value =
            field->values ? field->values[record] : field->groups.list.items[field->groups.of_record[record]].value;
        for (Crossing *row = own; row; row = row->above)
            for (Crossing *crossing = row; crossing; crossing = crossing->beside)
                add_value(&crossing->tallies[slot], value);
    }
    return record % 1024 ? 0 : context_check(pivot->ctx);
}

static int choose_slots(const CacheField **summed, Pivot *pivot) {
    const PivotCache *cache = pivot->cache;
    bool *is_read = NEW_ARRAY(pivot->ctx, bool, cache->fields.count);
    NEED(is_read && (pivot->slots = NEW_ARRAY(pivot->ctx, uint32_t, cache->fields.count)));
    EACH (value, &pivot->values) {
        if (cache->fields.items[value->field]->formula)
            pivot_formula_reads(is_read, cache->fields.items[value->field]->formula);
        else
            is_read[value->field] = true;
    }
    pivot->slot_count = 0;
    for (size_t field = 0; field < cache->fields.count; field++) {
        pivot->slots[field] = is_read[field] ? pivot->slot_count : NO_INDEX;
        if (is_read[field])
            summed[pivot->slot_count++] = cache->fields.items[field];
    }
    return 0;
}

int pivot_tally(Pivot *pivot) {
    enum { MOST_LEVELS = 256 };
    uint32_t records = pivot->cache->records;
    const CacheField **summed = NEW_ARRAY(pivot->ctx, const CacheField *, pivot->cache->fields.count);
    NEED(summed);
    if (pivot->rows.levels + pivot->columns.levels > MOST_LEVELS)
        return pivot_refuse(pivot->cache, "it has more than %d fields in its rows and columns", MOST_LEVELS);
    TRY(choose_slots(summed, pivot));
    pivot->branches = pivot->crossings = (Map){0};
    NEED((pivot->rows.root = NEW(pivot->ctx, Branch)) && (pivot->columns.root = NEW(pivot->ctx, Branch)));
    NEED(pivot->rows.leaves || (pivot->rows.leaves = NEW_ARRAY(pivot->ctx, Branch *, records)));
    NEED(pivot->columns.leaves || (pivot->columns.leaves = NEW_ARRAY(pivot->ctx, Branch *, records)));
    for (uint32_t record = 0; record < records; record++)
        if (pivot->passes[record])
            TRY(add_record(pivot, summed, record));
    return 0;
}

static Datum spread_of(const Tally *tally, Aggregate aggregate) {
    uint32_t lost = aggregate == AGGREGATE_STDEV || aggregate == AGGREGATE_VAR;
    if (tally->numbers <= lost)
        return BY_ZERO;
    double variance = tally->squares / (tally->numbers - lost);
    return of_number(aggregate <= AGGREGATE_STDEVP ? sqrt(variance) : variance);
}

static Datum aggregate_of(const Tally *tally, Aggregate aggregate) {
    if (!tally->values)
        return EMPTY;
    if (aggregate == AGGREGATE_COUNT || aggregate == AGGREGATE_COUNT_NUMBERS)
        return of_number(aggregate == AGGREGATE_COUNT ? tally->values : tally->numbers);
    if (tally->error)
        return of_error(tally->error);
    switch (aggregate) {
    case AGGREGATE_SUM:
        return of_number(tally->sum);
    case AGGREGATE_AVERAGE:
        return tally->numbers ? of_number(tally->sum / tally->numbers) : BY_ZERO;
    case AGGREGATE_MAX:
        return of_number(tally->greatest);
    case AGGREGATE_MIN:
        return of_number(tally->least);
    case AGGREGATE_PRODUCT:
        return of_number(tally->product);
    default:
        return spread_of(tally, aggregate);
    }
}

typedef struct Summing {
    const Pivot *pivot;
    const Crossing *crossing;
} Summing;

static Datum sum_of_field(const void *payload, uint32_t field) {
    const Summing *summing = payload;
    const Tally *tally = summing->crossing ? &summing->crossing->tallies[summing->pivot->slots[field]] : &(Tally){0};
    return tally->error ? of_error(tally->error) : of_number(tally->sum);
}

int pivot_total(Datum *out, Pivot *pivot, const Branch *row, const Branch *column, const PivotValue *value,
                Aggregate aggregate) {
    const Crossing *crossing = map_find(&pivot->crossings, key_of(&(Pair){row, (uintptr_t)column}));
    const PivotFormula *formula = pivot->cache->fields.items[value->field]->formula;
    *out = EMPTY;
    /* Excel works a calculated field out where there are no records too. */
    if (formula && row && column)
        TRY(pivot_formula_value(out, pivot->cache, formula, sum_of_field, &(Summing){pivot, crossing}));
    else if (crossing)
        *out = aggregate_of(&crossing->tallies[pivot->slots[value->field]],
                            aggregate == AGGREGATE_OWN ? value->aggregate : aggregate);
    if (out->kind == DATUM_NUMBER && !isfinite(out->number))
        *out = BAD_NUMBER;
    return 0;
}
