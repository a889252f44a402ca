/* A table by rows and columns. Columns are those of its grid, so a merged cell stands in several. */
#pragma once

#include "docx/edit/operations.h"

enum { MOST_COLUMNS = 63 };

typedef struct TableGrid {
    DocumentEditor *editor;
    XmlNode *table;
    NodeList rows; /* Less the deleted ones. */
    size_t columns;
} TableGrid;

/* From 0, with both ends inside. */
typedef struct Area {
    size_t top, left, bottom, right;
} Area;

int table_grid_open(TableGrid *grid, DocumentEditor *editor, const Json *op);
/* The same for a w:tbl. */
int table_grid_of(TableGrid *grid, DocumentEditor *editor, XmlNode *table);
/* Spares the next operation from listing the rows again. The grid must be up to date. */
int table_grid_hand_on(const TableGrid *grid, const Json *op);
/* The cell that covers a column, and the column where it starts. NULL if the row has none there. */
XmlNode *grid_cell(size_t *start, const XmlNode *row, size_t column);
bool cell_is_merged_up(const XmlNode *cell);
/* "B2", "A1:C2", "2:3" or "B:C". NULL is the whole table. */
int grid_area(Area *out, const TableGrid *grid, const char *range);
/* Gives the w:tblGrid a column for each of the table's, and lists them. */
int grid_columns(NodeList *out, const TableGrid *grid);
/* Call it before a tracked change to a table's grid. That has no author, and is settled with a change to the table's
 * properties, which is made like `model` unless that is NULL. */
void grid_begin_change(DocumentEditor *editor, XmlNode *table, const XmlNode *model);
/* Makes the width of each cell that of its columns. */
int grid_apply_widths(const TableGrid *grid);
/* Widens a new column to its longest word, before the width is shared. */
int grid_fit_column(const TableGrid *grid, size_t column);
/* Scales the columns to a width, and then applies that. */
int grid_share_width(const TableGrid *grid, int64_t total);
/* An empty cell with the format of another. */
XmlNode *cell_like(Context *ctx, const XmlNode *model);

/* table_shape.c */

/* Inserts and deletes columns, tracked or not. `sources` has for each new column an old one, in their order, or
 * SIZE_MAX. */
int grid_change_columns(TableGrid *grid, const size_t *sources, size_t count);

/* table_rows.c */

/* As drawing/rows.h has an old table. */
Json *table_describe_rows(const TableGrid *grid);
/* Replaces all the cells, and the table's link by `link`, which may be NULL. */
int table_rewrite(TableGrid *grid, const Json *rows, size_t header_rows, Json *link);
