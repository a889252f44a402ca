/* Which rows name the columns of a sheet's table. The outline and a query both go by this. */
#pragma once

#include "xlsx/layout.h"
#include "xlsx/read/scan.h"

typedef struct Heading {
    Range range; /* Its cell, or its merge. */
    const char *text;
} Heading;

typedef struct Header {
    Context *ctx;
    uint32_t row;        /* The last of its rows; 0 if none was found. */
    bool is_record;      /* That row is the first record, and the table has no header. */
    uint32_t second_row; /* Under it, words that say more of its columns of figures; 0 if there are none. */
    Range declared;      /* The Excel table whose header it is. */

    /* A header of several rows: headings that are merged over others, beside headings that have none below them. */
    uint32_t top;    /* 0 for any other. */
    RowShape labels; /* The columns left of repeated headings that are named from this row down, whatever is above. */
    bool has_merges; /* They have been read. */
    RangeList merges;
    LIST(Heading) headings; /* From the top down. */
} Header;

/* `tables` are the Excel tables in the range that have a header. With `is_on_top`, there are no titles. */
int header_find(Header *out, Context *ctx, Sheet *sheet, Range range, const RangeList *tables, bool is_on_top);
/* The header of several rows that the first row of `range` belongs to, with its headings, in a sheet that is being
 * edited. `top` is 0 if there is none. */
int header_find_stack(Header *out, Context *ctx, Sheet *sheet, Range range);
/* Whether the second row of `range` is what header_find calls `second_row`, in a sheet that is being edited. */
int header_has_units(bool *out, Sheet *sheet, Range range);
/* Whether the first row of `range` is what header_find calls `is_record`, in a sheet that is being edited. */
int header_is_record(bool *out, Sheet *sheet, Range range);
/* Call it for each row of a header that has several. */
int header_note_headings(Header *header, Scan *scan);
/* A column's headings from the top down, as in "2026 Q1". NULL if the lowest does not start in it. */
const char *header_stacked_name(const Header *header, uint32_t column);
/* The lowest heading over a column. NULL if that does not start in it. */
const Heading *header_own_heading(const Header *header, uint32_t column);
