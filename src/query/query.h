/* Read-only SQL over sheets, tables and ranges, in an SQLite database that lives in memory for one call. */
#pragma once

#include "xlsx/workbook.h"

#include <sqlite3.h>

/* Cells that a table is made of. */
typedef struct Piece {
    Sheet *sheet;
    Range range;
    const char *file;   /* Set if the table is made of several files, for its column _file. */
    const Json *doubts; /* As csv_import gives them. */
} Piece;

/* Why reading a column, or calculating with it, could give a wrong answer. */
typedef struct Hazard {
    enum { HAZARD_UNCALCULATED, HAZARD_AMBIGUOUS, HAZARD_MISUSED, HAZARD_CURRENCIES, HAZARD_TEXT } kind;
    const char *problem, *remedy;
    const char *key;   /* The column that names the currencies. */
    const char *place; /* Of a formula with no value. */
} Hazard;

/* Something that can be a table. It is loaded when a statement first names it. */
typedef struct Source {
    const char *name;
    LIST(Piece) pieces;
    bool has_header_on_top; /* Else the header is looked for. */
    TextList given_names;   /* Of a table with no header row. */

    bool is_loaded;
    TextList columns;
    uint32_t header_row;
    size_t rows;
    const Hazard *second_list; /* It concerns every column, and a count of the rows too. */
    Map hazards;               /* By column name, the first in the order of their kinds. */
    Map with_booleans;         /* The names of the columns that have a TRUE or a FALSE. */
    Map amount_formats; /* By column name, the number format of a column of percentages, or of amounts in one currency.
                         */
} Source;

/* What becomes of the rows that total others. */
typedef enum Totals { TOTALS_FOUND_OUT, TOTALS_KEEP, TOTALS_DROP } Totals;

typedef struct Database {
    Context *ctx;
    sqlite3 *handle;
    LIST(Source *) sources;
    Workbook *main; /* Whose ranges and defined names are tables too. May be NULL. */
    const Json *main_doubts;
    uint64_t deadline_ms;
    int64_t memory_before;
    int interruption;
    Totals totals;
    Json *left_out;       /* Such rows, and notes under a table: [{table, file, row, text}]. */
    const char *sql;      /* Being prepared. NULL for quire's own, which knows the hazards. */
    const Hazard *met;    /* What made a statement fail. */
    Map currency_formats; /* By currency, the number format of its first amount. */
    bool is_final;        /* No recalculation can follow, so a description reports such formulas instead of failing. */
} Database;

int database_open(Database **out, Context *ctx);
/* Offers each sheet and each Excel table under its name. */
int database_offer(Database *database, Workbook *book, const Json *doubts);
/* Offers one sheet or range; either may be NULL. A piece that has a `file` joins those of the same name. */
int database_offer_range(Database *database, Workbook *book, const char *name, const char *sheet, const char *range,
                         Piece piece);
int database_replace_sums(Database *database);
/* upper, lower and LIKE for the letters of every script. */
int database_replace_case(Database *database);
int source_load(Database *database, Source *source);
int source_note_hazard(Database *database, Source *source, const char *column, Hazard hazard);
/* The hazard that the statement which is being prepared runs into by reading a column, or NULL. */
const Hazard *source_hazard(const Database *database, const Source *source, const char *column);
/* The sign or code that a number format shows, or NULL. */
const char *currency_of_format(Context *ctx, const char *code);
/* Notes the hazard of the amounts in a table whose own column Currency names several. */
int source_note_currency_column(Database *database, Source *source);

/* Prepares one statement that only reads, loading the tables that it names. It is finalised with the context. */
int database_prepare(sqlite3_stmt **out, Database *database, const char *sql);
/* STOP after the last row. */
int database_step(Database *database, sqlite3_stmt *statement);
int database_fail(Database *database);
/* Whether a value is a cell's TRUE or FALSE, which SQL has as 1 or 0. */
bool column_is_boolean(const Database *database, sqlite3_stmt *statement, int column);
Json *column_value(Context *ctx, sqlite3_stmt *statement, int column);
/* A name in double quotes. */
const char *sql_name(Context *ctx, const char *name);

/* {name, range, rows, columns: [{name, type, blanks, distinct, min, max, common}]} */
int source_describe(Json **out, Database *database, Source *source);
