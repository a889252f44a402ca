/* The values of a sheet, by column, in pages of rows. It finds the next cell that is not ready without visiting the
 * rest, so a formula over a long range pays nothing for the cells that are. */
#pragma once

#include "calc/datum.h"

enum { PAGE_ROWS = 64, NO_OWNER = 0, WITHHELD_OWNER = INT32_MAX - 1, UNKNOWN_OWNER = INT32_MAX };

typedef struct Page {
    Datum values[PAGE_ROWS];
    uint32_t
        owners[PAGE_ROWS]; /* One more than the entry that fills the cell. UNKNOWN_OWNER if its value is unknown. */
    uint64_t unsettled;
} Page;

typedef struct Column {
    Page **pages;
    uint64_t *unsettled_pages;
    uint32_t page_count, unsettled_count;
    uint32_t last_row; /* That has ever held anything. */
    uint32_t read_to;  /* The last row that any formula has read. */
} Column;

typedef struct Cells {
    Column *columns; /* By number, so the first is not used. */
    uint32_t column_count;
    uint32_t read_beyond; /* As `read_to`, for the columns past those. */
    bool is_loaded;
} Cells;

static inline Page *cells_page(const Cells *cells, Address address) {
    if (address.column >= cells->column_count)
        return NULL;
    const Column *column = &cells->columns[address.column];
    return address.row / PAGE_ROWS < column->page_count ? column->pages[address.row / PAGE_ROWS] : NULL;
}

static inline Datum cells_value(const Cells *cells, Address address) {
    const Page *page = cells_page(cells, address);
    return page ? page->values[address.row % PAGE_ROWS] : EMPTY;
}

static inline uint32_t cells_owner(const Cells *cells, Address address) {
    const Page *page = cells_page(cells, address);
    return page ? page->owners[address.row % PAGE_ROWS] : NO_OWNER;
}

/* NULL when memory runs out. */
Page *cells_make_page(Cells *cells, Context *ctx, Address address);
/* The cell has a page. */
void cells_mark(Cells *cells, Address address, bool is_unsettled);
/* The first unsettled cell of a range, column by column. False if there is none. */
bool cells_find_unsettled(Address *out, const Cells *cells, Range range);
/* A range less the rows and columns past all that it holds. False if it holds nothing. */
bool cells_clip(Range *range, const Cells *cells);
void cells_note_read(Cells *cells, Range range);
bool cells_may_have_been_read(const Cells *cells, Address address);
