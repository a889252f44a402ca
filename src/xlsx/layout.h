/* How people lay a table out: titles above its header, and totals among its rows. */
#pragma once

#include "base/buffer.h"
#include "calc/syntax/tokens.h"

enum { HEADER_WITHIN = 20, SHAPE_COLUMNS = 64 };

/* A row that is not empty. */
typedef struct RowShape {
    uint32_t number;
    size_t filled, texts;
    bool is_caption;                       /* Its first cell ends with a colon. */
    bool names_units;                      /* Its first cell says "Unit". Only the search for a header sets it. */
    uint64_t filled_columns, text_columns; /* A bit for each of the first SHAPE_COLUMNS. */
} RowShape;

/* Counts a cell that is not empty. Columns start at 1. */
void layout_add_cell(RowShape *row, uint32_t column, bool is_text);
/* Whether a row is so much wider than one above it that it is the likelier header. */
bool layout_outgrows(const RowShape *row, const RowShape *above);

/* The number of the header among the first rows; 0 if they start with numbers alone, and no row of words heads the
 * rest. */
uint32_t layout_find_header(const RowShape *rows, size_t count);

/* Whether columns of words that have no gaps, and so many entries each, are lists of their own. In one table the first
 * column is the longest, unless it names groups, and what the last records lack ends at one row. */
bool layout_are_lists(const uint32_t *lengths, size_t count);

typedef enum Label {
    LABEL_PLAIN,
    LABEL_HAS_TOTAL, /* "Total North", but also "Total Energies". */
    LABEL_TOTAL,     /* Such a word and no more. */
    LABEL_BALANCE    /* Of a statement: opening, closing or carried forward. */
} Label;

Label layout_label(Context *ctx, Slice text);
/* The word that labels a row of units, and no more. */
bool layout_names_units(Context *ctx, Slice text);
/* A word such as Average or Maximum, and no more. */
bool layout_names_statistic(Context *ctx, Slice text);

/* As "Source:" or "*" does. */
bool layout_starts_as_note(Slice text);
/* Whether a text that is alone in its row is a note. The other arguments tell of its column's records. */
bool layout_reads_as_note(Slice text, size_t longest, bool is_start_usual);

/* token_next for the formula in `own`. A range that is worked out to end above that cell, as in B2:OFFSET(B9,-1,0) or
 * INDIRECT("B2:B"&ROW()-1), comes as one reference. */
bool layout_next_token(Token *token, Slice *rest, Address own);

/* Whether a function sums, counts or averages, or finds an extreme. */
bool layout_is_aggregate(Slice function);

/* Whether the formula in `own` sums, counts or averages another column of a list that ends above the row `under`. */
bool layout_summarises(Slice formula, Address own, uint32_t under);

/* Whether the formula in `own` only adds and subtracts two or more cells or sums above it in its column, each once, as
 * a net income does. A cell with a $ before its row is a parameter, such as the step of a series. */
bool layout_nets_rows(Slice formula, Address own);
