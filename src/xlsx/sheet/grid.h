/* A sheet that is being edited. sheetData is never a tree: one streaming pass cuts it into blocks of rows, which are
 * kept as bytes, deflated if the sheet is large. A block is parsed when one of its rows is asked for, and saving joins
 * the blocks, so an untouched one is copied. Operations see each other's work because they all go through here.
 *
 * A Row stays valid until grid_trim, and a Cell until its row gains a cell. After changing either, call row_changed. */
#pragma once

#include "xlsx/range_set.h"
#include "xlsx/sheet/row.h"

typedef struct Block Block;
typedef struct Packer Packer;
/* Positions among the shared strings. */
typedef LIST(uint32_t) StringList;

typedef struct Grid {
    Context *ctx;
    Part *part;
    XmlNode *frame;     /* The worksheet, with an empty sheetData. Change it freely. */
    Range used;         /* Holds every cell; zeroed while there is none. */
    LIST(Range) arrays; /* Of the array formulas and data tables that have more than one cell. */
    /* Cells that had these have changed or gone, though others may still have them. Complete after grid_save. */
    StringList lost_strings;

    /* The rest is the grid's own. */
    RecordScope scope;
    RangeSet array_cover; /* Holds the first `arrays_covered` arrays, and perhaps some that have gone. */
    size_t arrays_covered;
    Context *cover_memory;
    LIST(Block *) blocks, opened;
    ChunkQueue *deflating;
    Slice trailing;
    size_t plain_bytes;
    bool changed;
} Grid;

/* The order of a worksheet's children, for xml_place and xml_ensure. */

typedef int (*RowVisitor)(void *payload, Row *row);

/* Adds the shared strings of a row's cells. */
int row_list_strings(StringList *list, Context *ctx, const Row *row);

/* `visit` may be NULL. It is shown each row as it is read, and must not change it. */
int grid_open(Grid **out, Part *part, RowVisitor visit, void *payload);
/* Writes it into its part, if anything changed. */
int grid_save(Grid *grid);

/* False if no array lies in a range, which is told without looking at each. */
bool grid_may_have_array(Grid *grid, Range range);
/* Add to `arrays` freely, but take from it only with these. The second leaves the items in their memory. */
void grid_remove_array(Grid *grid, size_t index);
void grid_clear_arrays(Grid *grid);

/* These give NULL where there is none. */
int grid_find_row(Row **out, Grid *grid, uint32_t number);
int grid_find_cell(Cell **out, Grid *grid, Address address);
/* These make what is missing, and mark the row as changed. A new cell has the style of its row or column. */
int grid_edit_row(Row **out, Grid *grid, uint32_t number);
int grid_edit_cell(Cell **out, Row **row, Grid *grid, Address address);
/* On a sheet that hides the rows which are not in the file, those two show the row. This one keeps it hidden. */
int grid_write_out_row(Row **out, Grid *grid, uint32_t number);
bool grid_hides_absent_rows(const Grid *grid);

/* The last row that exists, with or without cells; 0 if there is none. */
uint32_t grid_last_row(const Grid *grid);
/* Adds rows after that one, straight as bytes. Nothing else may use the grid between the beginning and the end. */
int grid_begin_appending(Packer **out, Context *scratch, Grid *grid);
int grid_append(Packer *packer, const Row *row);
int grid_end_appending(Packer *packer);

/* Visits the rows that exist from `first` to `last`, in order, holding few in memory. The visitor may change a row but
 * not its number, and ends the visit with STOP. With `formulas_only`, rows that have none may be skipped. */
int grid_visit(Grid *grid, uint32_t first, uint32_t last, bool formulas_only, RowVisitor visit, void *payload);

/* Ranges, in order, that hold every row that has cells and no formula. */
int grid_rows_without_formulas(RangeList *out, Context *ctx, const Grid *grid);
/* The sheet as it was opened, to be read only. Its rows must not have been renumbered since. */
int grid_as_opened(Grid **out, Context *ctx, Grid *grid);

/* Gives each row from `first` on the number that `renumber` returns, or drops it for 0. Their order must hold. */
typedef uint32_t (*RowNumberer)(const void *payload, uint32_t number);
int grid_renumber(Grid *grid, uint32_t first, RowNumberer renumber, const void *payload);
/* The style of a cell that is not there: its row's, or else its column's. `row` may be NULL. */
uint32_t grid_inherited_style(const Grid *grid, const Row *row, uint32_t column);

/* Turns parsed blocks back into bytes if there are many rows in memory. Long loops call it. */
int grid_trim(Grid *grid);
/* The same, and at once for the rows above this one, in a pass that will not come back to them. */
int grid_trim_above(Grid *grid, uint32_t number);
/* The same however few they are, which frees what changing them again and again has left behind. */
int grid_compact(Grid *grid);
/* A rough bound, from the bytes that its blocks have had. */
uint64_t grid_most_cells(const Grid *grid);

/* The width of a column that has none of its own, in digits and with its padding. */
double frame_usual_width(const XmlNode *frame);
/* The width of each column, by its number. A hidden one has 0. */
void frame_widths(float *out, const XmlNode *frame);
