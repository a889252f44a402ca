/* Read-only SQL over sheets, tables and ranges, in an SQLite database that lives in memory for one call. */
#pragma once

#include "xlsx/workbook.h"

#include <sqlite3.h>

/* Something that can be a table. It is loaded when a statement first names it. */
typedef struct Source {
    const char *name;
    Sheet *sheet;
    Range range;
    bool has_header_on_top; /* Else the header is looked for. */
    TextList given_names;   /* Of a table with no header row. */

    bool is_loaded;
    TextList columns;
    uint32_t header_row;
    size_t rows;
    Map uncalculated; /* By column name, its first formula with no value. Such a column cannot be read. */
} Source;

typedef struct Database {
    Context *ctx;
    sqlite3 *handle;
    LIST(Source *) sources;
    Workbook *main; /* Whose ranges and defined names are tables too. May be NULL. */
    uint64_t deadline_ms;
    int64_t memory_before;
    int interruption;
    const char *uncalculated; /* The formula with no value that made a statement fail. */
    bool is_final; /* No recalculation can follow, so a description reports such formulas instead of failing. */
} Database;

int database_open(Database **out, Context *ctx);
/* Offers each sheet and each Excel table under its name, after `prefix`. */
int database_offer(Database *database, Workbook *book, const char *prefix);
/* Offers one sheet or range; either may be NULL. */
int database_offer_range(Database *database, Workbook *book, const char *name, const char *sheet, const char *range);
int database_replace_sums(Database *database);
int source_load(Database *database, Source *source);

/* Prepares one statement that only reads, loading the tables that it names. It is finalised with the context. */
int database_prepare(sqlite3_stmt **out, Database *database, const char *sql);
/* STOP after the last row. */
int database_step(Database *database, sqlite3_stmt *statement);
int database_fail(Database *database);
Json *column_value(Context *ctx, sqlite3_stmt *statement, int column);
/* A name in double quotes. */
const char *sql_name(Context *ctx, const char *name);

/* {name, range, rows, columns: [{name, type, blanks, distinct, min, max, common}]} */
int source_describe(Json **out, Database *database, Source *source);
