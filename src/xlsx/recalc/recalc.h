/* What the steps of a recalculation share. */
#pragma once

#include "xlsx/audit.h"
#include "xlsx/xlsx.h"

/* The sheet of the copy on which each dynamic array's size is asked for, one to a row. */
#define PROBE_SHEET "quire sizes"

typedef struct Spill {
    uint32_t node;
    Range range;     /* What the engine is told that it fills. */
    bool is_blocked; /* Then it fills its first cell alone, with #SPILL!. */
    bool has_changed;
} Spill;

typedef struct Recalculation {
    Context *ctx;
    Workbook *book;
    Workbook *answers; /* The engine's copy, once calculated. */
    Graph *graph;
    LIST(Spill) spills;   /* By node. */
    const char **reasons; /* For each node: why it cannot be calculated, if that starts with it. */
    Json *result;
} Recalculation;

/* NULL unless the node is a dynamic array. */
Spill *recalculation_spill(const Recalculation *job, uint32_t node);
/* The engine's cell. NULL if it has none. */
int recalculation_answer(Cell **out, const Recalculation *job, const char *sheet, Address address);
/* Adds {sheet, cell} to one of the result's lists, and gives it. Past the first few it only counts, and gives NULL. */
Json *recalculation_report(const Recalculation *job, const char *list, uint32_t sheet, Address address);

/* The file that the engine calculates, made from the saved original. */
int recalculation_copy(int *file, const Recalculation *job, int original);
/* Reads the arrays' sizes from the answers. `*changed` if any differs from what the engine was told. */
int recalculation_resize(bool *changed, Recalculation *job);
/* Marks in the graph all that the engine cannot truly calculate, each with the node that causes it. */
int recalculation_mark_unresolved(Recalculation *job);
/* Lists the formulas whose value Excel is known to give otherwise. */
int recalculation_report_differences(const Recalculation *job);
