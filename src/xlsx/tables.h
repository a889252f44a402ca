/* The tables and pivot tables of a workbook, and the references to a table's columns. */
#pragma once

#include "xlsx/workbook.h"

/* A table, or a pivot table. */
struct Table {
    Sheet *sheet;
    Relationship *link;
    XmlNode *root;
    Range range;
    Range before_shift; /* Where it lay before the latest on its sheet. */
    bool header_edited;

    /* Of a pivot table. */
    uint32_t filter_rows, filter_columns;
    Range touched;         /* Holds the cells that a refresh has changed. */
    bool is_being_changed; /* An operation is about to refresh it. */
};

/* The cells of a pivot table's filters, which stand above it. Zeroed if it has none. */
static inline Range table_filter_range(const Table *pivot) {
    Address corner = pivot->range.first;
    if (!pivot->filter_rows || corner.row < pivot->filter_rows + 2)
        return (Range){0};
    return (Range){{corner.row - pivot->filter_rows - 1, corner.column},
                   {corner.row - 2, MIN(corner.column + 3 * pivot->filter_columns - 2, LAST_COLUMN)}};
}

/* Sets `sheet->tables` and `sheet->pivots`, once. */
int sheet_load_tables(Sheet *sheet);
int workbook_load_tables(Workbook *book);
/* These need them loaded, and give NULL where there is none. */
Table *workbook_find_table(const Workbook *book, Slice name);
Table *sheet_table_at(const Sheet *sheet, Address address);
/* For an argument, with an error that lists the tables. */
int workbook_table(Table **out, Workbook *book, const char *name);

const char *table_name(const Table *table);
bool table_has_header(const Table *table);
bool table_has_totals(const Table *table);
/* Less the header and the totals. */
Range table_body(const Table *table);
XmlNode *table_columns(const Table *table);
const char *table_column_name(Context *ctx, const XmlNode *column);
TextList table_column_names(Context *ctx, const Table *table);
/* The sheet's column that has this name, or 0. */
uint32_t table_find_column(const Table *table, Slice name);

/* Sales[[#Totals],[Net]:[Gross]]. The columns' names still have their escaping apostrophes. */
typedef struct TableReference {
    Slice table, first, last;
    bool all, headers, data, totals, this_row;
} TableReference;

bool table_reference_parse(TableReference *out, Slice text);
/* As Excel stores it. */
void table_reference_add(Buffer *out, const TableReference *reference);
Slice column_name_unescape(Context *ctx, Slice escaped);
Slice column_name_escape(Context *ctx, Slice name);
/* The cells that it means in a formula on `row`, which is 0 outside a cell. False if the table has no such part. */
bool table_reference_range(Range *out, Context *scratch, const Table *table, const TableReference *reference,
                           uint32_t row);
