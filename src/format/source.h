/* What `from` gives: cells of a workbook, with what their sheet says of them. */
#pragma once

#include "base/json.h"

typedef enum SourceUse {
    SOURCE_RECORDS, /* With no range, all that is used, less the rows that are proven to be totals. */
    SOURCE_TABLE,   /* With no range, the titles above the header and the notes below the last row are left out. */
    SOURCE_LIST,    /* So are proven totals. */
    SOURCE_CHART,   /* So are all that look like totals, and empty lines. */
    SOURCE_BRIDGE   /* As for a chart, but the totals stay. */
} SourceUse;

typedef struct SourceTable {
    /* An array of rows of one length, each an array of {text: as displayed, value: a CELL's value or null, format: its
     * number format, type: "number" or "date" if it is one}. A cell also has what is so of bold, italic, red, indent,
     * red_by_sign (it is red when negative), total (its row is one), rows and columns (of the merge that starts here),
     * and covered (by a merge). For a chart, unheaded marks where an upper heading no longer applies. A time with no
     * date has its share of a day as time. */
    Json *rows;
    bool is_told_by_fills; /* Much of what it says lies in the colours of empty cells, which the rows lack. */
    size_t header_rows;    /* At least 1. */
    /* A `from` that finds the same cells after the sheet has grown or moved them. Its path is from the root. */
    Json *again;
} SourceTable;
