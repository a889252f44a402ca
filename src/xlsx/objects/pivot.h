/* A pivot table that is being made: its source, read and summed up. */
#pragma once

#include "xlsx/objects/objects.h"
#include "xlsx/value.h"

typedef struct PivotItem {
    Value value; /* Of no kind for the blank one. */
    double number;
    const char *key;
    uint32_t position; /* In its field, once that is sorted. */
} PivotItem;

typedef struct PivotField {
    const char *name;
    const char *axis;   /* NULL unless it is in rows, columns or filters. */
    const char *chosen; /* The one item that a filter lets through. */
    bool is_summed;
    uint32_t style;
    LIST(PivotItem *) items;
    Map items_by_key;
} PivotField;

typedef struct PivotValue {
    uint32_t field;
    const char *function, *name, *format;
} PivotValue;

typedef struct PivotRecord PivotRecord;

/* The rows, or the columns. */
typedef struct PivotAxis {
    LIST(uint32_t) fields;
    LIST(const PivotRecord *) lines; /* A record of each combination that occurs, in order. */
} PivotAxis;

struct PivotRecord {
    PivotItem **items; /* For each field that is used. */
    uint32_t lines[2]; /* Its row and its column. */
    const PivotAxis *sorting;
};

typedef struct Aggregate {
    double sum, least, greatest;
    size_t numbers, values;
    const PivotItem *error;
} Aggregate;

typedef struct Pivot {
    Context *ctx;
    Sheet *source_sheet;
    Range source, place;
    LIST(PivotField) fields;
    LIST(PivotValue) values;
    LIST(uint32_t) filters;
    PivotAxis rows, columns;
    LIST(PivotRecord *) records;
    Aggregate *aggregates;
} Pivot;

int pivot_summarise(Pivot *pivot, Step *step);
/* The row and the column after the last are the grand totals. */
Aggregate *pivot_aggregate(const Pivot *pivot, size_t row, size_t column, size_t value);
/* How many leading fields a line has in common with the one before it. */
size_t pivot_repeated(const PivotAxis *axis, size_t line);
/* The item that a filter has chosen, or NULL. */
const PivotItem *pivot_chosen(const PivotField *field);
/* Sets `pivot->place` from its first cell, and fills the cells in. */
int pivot_write_cells(Pivot *pivot, Step *step);

static inline size_t pivot_column_levels(const Pivot *pivot) {
    return pivot->columns.fields.count + (pivot->values.count > 1);
}

static inline uint32_t pivot_header_rows(const Pivot *pivot) {
    return pivot->columns.fields.count ? 1 + (uint32_t)pivot_column_levels(pivot) : 1;
}
