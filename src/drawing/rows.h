/* New rows for a table of a deck or a document: which old row and column each takes its look from, and what is merged.
 *
 * Both tables are arrays of rows. A cell is a value or an object as in format/source.h. One of the old table also has
 * `look`, `fill` and `color`, each a text that is equal for cells that are alike in that. */
#pragma once

#include "base/json.h"
#include "drawing/names.h"

/* What a sheet's red becomes. */
#define SOURCE_RED "C00000"

typedef struct Rows {
    const Json **cells;
    size_t height, width, header_rows;
} Rows;

int rows_of(Rows *out, Context *ctx, const Json *rows, size_t header_rows);
/* NULL outside the table. */
const Json *rows_cell(const Rows *rows, size_t row, size_t column);
const char *rows_text(Context *ctx, const Rows *rows, size_t row, size_t column);
/* The view shows "^" for a cell that is merged with the one above, and "<" for one merged with that to its left.
 * Whether one of those means that in an old table: it has such a merge, and no cell whose text is the mark. */
bool rows_show_mark(Context *ctx, const Rows *old, const char *mark);

/* The rows or the columns of two tables, paired by their names. Header rows and the first column go by position. */
typedef struct LinePairs {
    TextList names, old_names;
    size_t *same;   /* For each new line, the old one or NO_MATCH. */
    size_t *heirs;  /* The other way round. */
    size_t matched; /* By name. */
} LinePairs;

int rows_pair(LinePairs *out, Context *ctx, const Rows *old, const Rows *fresh, bool columns);

typedef struct Merge {
    size_t top, left, height, width;
} Merge;

typedef struct TablePlan {
    Context *ctx;
    Rows old, fresh;
    size_t *models[2];    /* For each row, and each column, the old one whose look it has. */
    size_t *heirs[2];     /* For each old one, the new one that it has become, or NO_MATCH. */
    const Merge **merges; /* For each cell, the merge that it lies in, or NULL. */

    /* The rest is this module's own. */
    bool has_total, is_banded;
    size_t negative[2];     /* An old cell whose colour says that it is below zero. */
    struct Legend *legends; /* For each old column. */
} TablePlan;

/* `has_total` says that the old table's last row is styled as one. With no old rows, only the merges are planned. */
int table_plan(TablePlan *out, Context *ctx, const Json *old, const Json *fresh, size_t header_rows, bool has_total);
/* The merge that a cell lies in, or else the cell alone. */
Merge table_plan_merge(const TablePlan *plan, size_t row, size_t column);
/* Where rows were shaded in turn by hand, the old row whose shade this one has; else NO_MATCH. */
size_t table_plan_band(const TablePlan *plan, size_t row);

/* What a cell takes from an old one. With a `row` of NO_MATCH, it is to have none of its own. */
typedef struct Tint {
    bool has_color, has_fill;
    size_t row, column;
} Tint;

/* For a table whose cells stay where they are. Such a plan serves only for table_plan_tint. */
int table_plan_in_place(TablePlan *out, Context *ctx, const Json *old, size_t header_rows);
/* Where colours tell a sign or a status, those of a new text in a cell that has the look of this old one. */
Tint table_plan_tint(const TablePlan *plan, size_t old_row, size_t old_column, const char *text);
/* Whether the sheet shows a new cell as not negative, by a red that it lacks. The red may be the only sign. */
bool table_plan_ends_red(const TablePlan *plan, size_t row, size_t column);
