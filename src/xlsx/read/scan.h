/* One streaming pass over a sheet, for the views. Memory does not grow with the number of rows. */
#pragma once

#include "format/format.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/value.h"

typedef struct Search Search;
typedef struct ScanRules ScanRules;

typedef struct Scan {
    Context *ctx;     /* Lives as long as the pass. */
    Context *scratch; /* Lives as long as the row. */
    Sheet *sheet;
    Range range;
    XmlNode *frame; /* The worksheet up to its rows; after scan_finish, all of it if that could be had cheaply. */
    Row row;        /* With only the cells in `range` that have a value or a formula. */
    size_t uncalculated;
    bool has_formulas; /* In any row so far: an array formula outside the range can fill cells inside it. */
    LIST(Range) hidden_rows;

    Records *records;
    bool may_have_placeholders;
    SharedFormulas shared;
    ScanRules *rules; /* Once a cell has been shown. */
} Scan;

/* Sets what the arguments name, and leaves the rest. `cells` may name its sheet, as in Plan!A1:C9, or be a defined name
 * for such a range. With `needs_one`, the first sheet is the default. */
int workbook_choose(Sheet **sheet, Range *range, Workbook *book, const char *name, const char *cells, bool needs_one);

int scan_open(Scan **out, Context *ctx, Sheet *sheet, Range range);
/* Moves to the next row that has such cells. `*more` is false after the last. */
int scan_next(bool *more, Scan *scan);
/* Reads what follows the rows. */
int scan_finish(Scan *scan);
/* Whether any cell of a range has a value or a formula. */
int sheet_has_values(bool *out, Sheet *sheet, Range range);
/* A cell's formula as a person types it; no data if it has none. */
Slice scan_formula(const Scan *scan, const Cell *cell);

/* Adds to `out` what lies on a sheet beside its cells, as far as it touches the range: merged, hidden_rows,
 * hidden_columns, tables, pivot_tables, links, comments, charts, pictures, shapes and header_footer. */
int scan_describe(Json *out, Scan *scan);
/* [{name, refers_to, sheet}] */
Json *workbook_describe_names(Context *ctx, const Workbook *book);

/* Each view of one sheet. */
int sheet_write_markdown(Scan *scan, View *view);
int sheet_write_json(Scan *scan, View *view);
int sheet_write_csv(Scan *scan, View *view);
int sheet_write_outline(Scan *scan, View *view);
int sheet_write_matches(Scan *scan, Search *search);
/* For `formats` and `trace`. */
int workbook_read_insight(const Reading *reading, Workbook *book);
int workbook_read(const Reading *reading);
