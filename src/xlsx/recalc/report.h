/* What a calculation says in its result. */
#pragma once

#include "xlsx/recalc/model.h"
#include "xlsx/recalc/original.h"

/* The values that a person asks after come first: those of formulas that nothing reads, and of them the single ones. */
typedef enum Rank { RANK_OUTPUT, RANK_FILLED_OUTPUT, RANK_READ, RANKS } Rank;
typedef enum ListName { VALUES, ERRORS, UNRESOLVED, MAY_DIFFER, LISTS } ListName;

typedef struct Report {
    Model *model;
    Context *ctx; /* The result's. */
    size_t most;  /* In a list. */
    size_t changed, counts[LISTS];

    Original original;
    bool distrusts_cells; /* What they hold is not what the file had. */
    Json *values[RANKS];
    size_t ranked[RANKS], searches;
    bool *is_read; /* By entry, as far as references to one cell tell. */
    Edge latest;
} Report;

int report_open(Report *report, Model *model);
/* Is told of each cell that a settled entry fills, before it is written. */
int report_value(Report *report, uint32_t index, Address address, Datum stored, Datum value, uint32_t style);
/* After the cells are written. */
int report_finish(Report *report, const EntryList *entries, const DoubtList *doubts);
