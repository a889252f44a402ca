/* What is worked out once from settled cells: the index of a column that is searched again, and a range in order. */
#include "base/number.h"
#include "calc/functions/toolkit.h"

#include <stdlib.h>

enum { FEW_ROWS = 16 };

typedef struct Bucket {
    uint64_t hash;
    LIST(uint32_t) rows;
} Bucket;

/* The rows of one column by their values' hashes. It covers the rows from `first` up to `end`. */
typedef struct Searches {
    Bucket *buckets;
    size_t count, capacity;
    uint32_t column, first, end;
    uint64_t searched; /* Rows that were searched one by one since it was made. */
    struct Searches *next;
} Searches;

void calc_forget(Calc *calc) {
    context_reset(calc->cache);
    calc->cached = (Map){0};
    calc->memo_cells = 0;
}

Slot *calc_slot(Calc *calc, Slice key) {
    Slot *slot = calc->unsteady ? NULL : map_find(&calc->cached, key);
    if (slot)
        slot->visits++;
    else if (!calc->unsteady && (slot = NEW(calc->cache, Slot)) &&
             map_store(calc->cache, &calc->cached, slice_keep(calc->cache, key), slot))
        return NULL;
    return slot;
}

Slot *calc_range_slot(Calc *calc, char kind, uint32_t sheet, Range range) {
    uint32_t key[] = {(uint8_t)kind, sheet, range.first.row, range.first.column, range.last.row, range.last.column};
    return calc_slot(calc, (Slice){(const char *)key, sizeof key});
}

static uint64_t hash_for_search(const Calc *calc, Datum value) {
    double number;
    if (value.kind == DATUM_TEXT && text_to_number(&number, text_of(value), calc->source->date1904))
        value = of_number(number);
    return datum_hash(value) ^ calc->seed;
}

static Bucket *bucket_for(const Searches *index, uint64_t hash) {
    size_t at = hash * 0x9E3779B97F4A7C15U >> 32 & (index->capacity - 1);
    while (index->buckets[at].rows.count && index->buckets[at].hash != hash)
        at = (at + 1) & (index->capacity - 1);
    return &index->buckets[at];
}

static int add_row(Searches *index, Context *memory, uint64_t hash, uint32_t row) {
    if (2 * index->count >= index->capacity) {
        Searches grown = {.capacity = MAX(4 * index->capacity, 64)};
        NEED(grown.buckets = NEW_ARRAY(memory, Bucket, grown.capacity));
        for (size_t at = 0; at < index->capacity; at++)
            if (index->buckets[at].rows.count)
                *bucket_for(&grown, index->buckets[at].hash) = index->buckets[at];
        index->buckets = grown.buckets;
        index->capacity = grown.capacity;
    }
    Bucket *bucket = bucket_for(index, hash);
    index->count += !bucket->rows.count;
    bucket->hash = hash;
    return LIST_ADD(memory, &bucket->rows, row);
}

static Searches *index_of(Calc *calc, const Matrix *column) {
    uint32_t number = column->corner.column;
    if (column->cells) {
        Slot *slot = calc_range_slot(calc, 'i', column->sheet, range_of((Address){0, number}));
        if (slot && !slot->content)
            slot->content = NEW(calc->cache, Searches);
        return slot ? slot->content : NULL;
    }
    Array *array = (Array *)column->array;
    Searches *index = array->searches;
    while (index && index->column != number)
        index = index->next;
    calc->pins++;
    if (!index && (index = NEW(array->memory, Searches))) {
        *index = (Searches){.column = number, .next = array->searches};
        array->searches = index;
    }
    return index;
}

static size_t count_below(const uint32_t *rows, size_t count, uint32_t row) {
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (rows[middle] < row)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

bool calc_candidates(Candidates *out, Calc *calc, const Matrix *column, Datum value) {
    uint32_t used = matrix_used_rows(column), first = column->corner.row, end = first + used;
    Searches *index = used >= FEW_ROWS ? index_of(calc, column) : NULL;
    if (!index)
        return false;
    if (!index->capacity || first < index->first || first > index->end) {
        /* A new index has to be earned, or ranges that take turns would each build theirs again. */
        if (index->searched < MAX(4 * (uint64_t)(index->end - index->first), 1)) {
            index->searched += used;
            return false;
        }
        *index = (Searches){.column = index->column, .first = first, .end = first, .next = index->next};
    }
    for (; index->end < end; index->end++) {
        Datum item = matrix_at(column, index->end - first, 0);
        if (item.kind != DATUM_EMPTY && add_row(index, column->cells ? calc->cache : column->array->memory,
                                                hash_for_search(calc, item), index->end))
            return false;
    }
    const Bucket *bucket = index->capacity ? bucket_for(index, hash_for_search(calc, value)) : NULL;
    *out = (Candidates){.base = first};
    if (bucket && bucket->rows.count) {
        size_t before = count_below(bucket->rows.items, bucket->rows.count, first);
        out->rows = bucket->rows.items + before;
        out->count = count_below(bucket->rows.items, bucket->rows.count, end) - before;
    }
    return true;
}

void numbers_sort(NumberList *numbers) {
    LIST_SORT(numbers, number_order);
}

Datum calc_sorted(NumberList *out, Calc *calc, Datum argument) {
    const Reference *area = single_area(argument);
    bool is_long = area && (uint64_t)range_height(area->range) * range_width(area->range) >= FEW_ROWS;
    Slot *slot = is_long ? calc_range_slot(calc, 's', area->sheet, area->range) : NULL;
    *out = slot && slot->content ? *(NumberList *)slot->content : (NumberList){0};
    if (slot && slot->content)
        return EMPTY;
    PASS(calc_numbers(out, calc, &argument, 1, COUNTS_NUMBERS));
    if (!calc_spend(calc, 4 * out->count))
        return MISSING;
    numbers_sort(out);
    if (!slot || slot->visits < 2 || !out->count)
        return EMPTY;
    NumberList *kept = NEW(calc->cache, NumberList);
    double *items = NEW_ARRAY(calc->cache, double, out->count);
    if (kept && items) {
        *kept = (NumberList){memcpy(items, out->items, out->count * sizeof *items), out->count, out->count};
        slot->content = kept;
    }
    return EMPTY;
}
