/* The cells that `from` names: reading them, finding the table among them, and finding it again later. */
#pragma once

#include "format/source.h"
#include "xlsx/pivot_lines.h"
#include "xlsx/read/scan.h"

typedef struct SourceCell {
    Address address;
    Json *described; /* NULL for a formula with no value. */
    const char *text;
    bool is_number;
    double number;
    uint32_t style;
    const char *stored; /* The number behind a figure or a date, or NULL. */
    bool sums[2];       /* It adds up cells before it in its column (0), or in its row (1). */
    bool gathers;       /* Its formula sums a stretch of its column above it. */
    bool is_statistic;  /* It takes the average or the like of such a stretch. */
} SourceCell;

/* The part of a sheet that was read. A line is a row, or with `columns` a column. */
typedef struct SourceSheet {
    Context *ctx;
    const Sheet *origin;    /* With its tables loaded. */
    LIST(SourceCell) cells; /* In the order of the sheet. */
    RangeList merges;
    Map hidden_rows;
    LIST(uint32_t) taken_hidden; /* The hidden rows that were read all the same. */
    bool hidden_columns[LAST_COLUMN + 1];
    Range used; /* By the cells that are shown. */
} SourceSheet;

/* source_cells.c */

/* As a SourceTable has it. */
int source_describe_cell(Json **out, Workbook *book, const RecordScope *scope, const Cell *cell);
bool source_is_red(const XmlNode *color);
int source_load_cells(SourceSheet *out, Sheet *sheet, Range window, bool takes_hidden);
/* NULL where there is no value and no formula. */
SourceCell *source_find(const SourceSheet *sheet, Address address);
/* NULL where nothing is shown. */
const SourceCell *source_cell(const SourceSheet *sheet, uint32_t line, uint32_t place, bool columns);
bool source_shows(const SourceSheet *sheet, uint32_t line, bool columns);
/* How many cells of a line of a range are shown. */
size_t source_filled(const SourceSheet *sheet, Range range, uint32_t line, bool columns);

static inline uint32_t source_first(Range range, bool columns) {
    return columns ? range.first.column : range.first.row;
}

static inline uint32_t source_last(Range range, bool columns) {
    return columns ? range.last.column : range.last.row;
}

/* source_rules.c */

/* Gives the cells the number formats, and the red, of the conditional formats in their sheet's frame. */
int source_apply_rules(SourceSheet *sheet, const XmlNode *frame);

/* source_headings.c */

/* NULL for a cell that is in no merge. */
const Range *source_merge_at(const SourceSheet *sheet, Address at);
/* The columns that a heading in an upper row of a header stands over. */
Range source_heading_span(const SourceSheet *sheet, Range range, Address at);
/* Whether a row has several headings, each over several of the next row's. */
bool source_heads_groups(const SourceSheet *sheet, Range range, uint32_t row);

/* source_fills.c */

/* Whether the colours of a range's empty cells are its content, as in a support matrix or a plan drawn in cells. */
int source_is_told_by_fills(bool *out, const SourceSheet *sheet, Range range);

/* source_shape.c */

/* If one of Excel's tables holds most of a range's cells, narrows the range to it and the figures that adjoin it. */
bool source_declared_table(Range *range, const SourceSheet *sheet);
/* If a range is a pivot table with the filters above it, narrows it to the table. */
bool source_pivot_table(Range *range, const SourceSheet *sheet);
/* What a line of a range is in the pivot table that it runs through. */
PivotPlace source_pivot_place(const SourceSheet *sheet, Range range, uint32_t line, bool columns);
/* A range less the titles above its header and the notes below its last row. */
Range source_table_in(const SourceSheet *sheet, Range range);
/* Takes from that the cells that stand beside the table, and the notes that touch it. Fails for two lists. */
int source_drop_surroundings(Range *table, const SourceSheet *sheet, SourceUse use);
/* The last row of the header, which has several where headings span columns or run on. */
uint32_t source_header_end(const SourceSheet *sheet, Range range);
/* The text that a row starts with, or NULL. A total has none of the records' numbers before it. */
const SourceCell *source_leading_text(const SourceSheet *sheet, Range range, uint32_t row);
/* Whether a line adds up others, or is a row of their statistics. */
bool source_is_total(const SourceSheet *sheet, Range range, uint32_t line, bool columns);
/* The same for a row of records, where a name is not enough: a customer may be called Total. */
bool source_is_proven_total(const SourceSheet *sheet, Range range, uint32_t row);
/* Whether a row is called Total, but has neither the figures nor the look of one. */
bool source_is_doubtful_total(const SourceSheet *sheet, Range range, uint32_t row);

/* source_statistics.c */

/* Whether a row is named as an average or the like, and its formulas, its figures or its look bear that out. */
bool source_is_statistic(const SourceSheet *sheet, Range range, uint32_t row);

/* source_names.c */

/* Where the names of rows or columns are looked for: before a place in each, or with `is_own` at that place. */
typedef struct SourceSight {
    const SourceSheet *sheet;
    uint32_t place;
    bool columns, is_own;
} SourceSight;

/* What tells a name again without giving it away. */
const char *source_mark(Context *ctx, const char *text);
/* A name with its months and numbers made alike. */
const char *source_stem(Context *ctx, const char *name);
bool source_is_year(const SourceCell *cell);
/* What finds a line again; NULL if it has no name. */
int source_name_line(Json **out, const SourceSight *sight, uint32_t line);
/* 0 if it is gone, or if it is in doubt which of several it is. */
int source_find_line(uint32_t *out, bool *is_doubtful, const SourceSight *sight, const Json *name);

/* source_follow.c */

/* Adds to `follow` what finds a range again. For one cell, `text` is the mark of what it shows. If that names a line,
 * the first mark of the `row` or the `column` of the line's other cells starts with it. */
int source_remember(Json *follow, const SourceSheet *sheet, Range range);
/* Moves and stretches a range to where its cells are now. */
int source_follow(Range *range, const SourceSheet *sheet, const Json *follow);
