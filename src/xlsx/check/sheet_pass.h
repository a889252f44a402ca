/* One pass over a sheet for office_check, with three rows in view. */
#pragma once

#include "format/check.h"
#include "xlsx/graph/index.h"
#include "xlsx/read/scan.h"

typedef struct Seen {
    Address address;
    Value value;
    Slice formula; /* As stored. No data for a constant. */
    const Tree *tree;
    uint32_t style;
    bool is_array;
} Seen;

typedef struct SeenRow {
    Context *memory;
    uint32_t number;
    LIST(Seen) cells;
} SeenRow;

/* The latest unbroken run of typed numbers in a column. */
typedef struct NumberRun {
    uint32_t first, last;
} NumberRun;

/* A cell that is too narrow, unless it turns out to be merged. */
typedef struct Cramped {
    Address address;
    const char *shown;
    bool is_number;
    size_t needed;
} Cramped;

/* A range that a sum or the like takes. */
typedef struct Aggregate {
    const Sheet *home, *sheet;
    Address cell;
    Range range;
    const char *function;
    bool is_excused;
} Aggregate;

/* How far the data of a whole workbook goes, and how far its aggregates do. */
typedef struct Reach {
    Context *ctx;
    LIST(Aggregate) aggregates;
    RangeIndex *series; /* Two for each sheet: those that run down, and those that run across. */
} Reach;

/* Like cells, one after another. */
typedef struct Series {
    Address first;
    uint32_t length, entry;
    double sum;
} Series;

typedef struct SheetPass {
    Check *check;
    Reach *reach;   /* NULL after an edit. */
    Series *series; /* With it: the latest in each column. */
    Scan *scan;
    Forest forest;
    SeenRow rows[3]; /* The row in hand is the middle one. */
    NumberRun runs[LAST_COLUMN + 1];
    float widths[LAST_COLUMN + 1];
    bool is_cramped[LAST_COLUMN + 1];
    LIST(Cramped) cramped;
    LIST(Address) filled; /* Only after an edit, since the merges come after the cells. */
} SheetPass;

/* The cell that far from one in the middle row, or NULL. */
const Seen *pass_neighbour(const SheetPass *pass, const Seen *cell, int rows, int columns);
const char *pass_place(const SheetPass *pass, Address address);

bool is_fill_of(const Seen *cell, const Seen *other);
bool is_typed_number(const Seen *cell);

/* Reports one that stands at the end of its data, and notes the others for reach_report. */
int pass_aggregates(SheetPass *pass, const Seen *cell);
/* For the row in hand. */
int pass_series(SheetPass *pass);
int reach_report(Reach *reach, Check *check, const Workbook *book);
void pass_patterns(SheetPass *pass, const Seen *cell);
void pass_widths_begin(SheetPass *pass);
int pass_width(SheetPass *pass, const Seen *cell);
void pass_widths_end(SheetPass *pass);
