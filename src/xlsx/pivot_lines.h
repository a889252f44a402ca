/* What each row or column of a pivot table is, as its definition lists them (ECMA-376, 18.10.1.44). That holds whatever
 * the language of its labels. */
#pragma once

#include "xlsx/tables.h"

typedef enum PivotRole {
    PIVOT_OUTSIDE, /* Or not listed. */
    PIVOT_CAPTION, /* The top row, which names the fields over their items. */
    PIVOT_HEADING,
    PIVOT_FIGURES,
    PIVOT_PARENT, /* Heads the lines below it in the compact and outline forms, and may hold their subtotal. */
    PIVOT_TOTAL,
    PIVOT_BLANK
} PivotRole;

typedef struct PivotPlace {
    PivotRole role;
    int64_t depth; /* How many fields have an item in it. */
} PivotPlace;

/* Whether a range's rows or columns are a pivot table's, and not those of a list that it stands beside. */
bool pivot_lines_up(const Table *pivot, Range range, bool columns);
PivotPlace pivot_place(const Table *pivot, uint32_t line, bool columns);
