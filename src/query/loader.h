/* What the steps of loading a table share. */
#pragma once

#include "query/query.h"
#include "xlsx/layout.h"
#include "xlsx/read/header.h"

enum { MOST_COLUMNS = 1900 };

/* What a column has held so far. */
typedef struct Tally {
    size_t numbers, missing; /* Dates count as numbers. */
    size_t dates, times, texts, wholes;
    size_t clocks;           /* The dates that are a time of day alone. */
    size_t numerals, padded; /* Texts that spell a number, and those of them that start with a zero. */
    size_t numeral_size;     /* SIZE_MAX unless they are digits alone, and all as many. */
    size_t spelled_dates;    /* Texts such as 11/20/2008. */
    size_t measures;         /* Texts such as 15 kB. */
    size_t measure_digits;   /* SIZE_MAX unless they all start with as many. */
    const char *misread;     /* The first text of whose figure CAST would read a part, or nothing. */
    unsigned uses;           /* By the statement at hand. */
    bool takes_integers;     /* It is made text, where a REAL would read 7.0. */
    const char *text;        /* The first that is no mark for a missing value, with its place. */
    Slice label;             /* The latest, while it may name each group once. */
    bool is_plain;           /* It does not. */
    const char *currency, *other_currency;
    const char *percent_format; /* If its first number is a percentage. */
    int currency_slot;          /* Of the column that says each amount's currency, once there are two. */
    LIST(int64_t) amount_rows;  /* Until then, the ids of the rows that have the first. */
    /* Of the numbers in this piece, and of those since its last total. */
    double sum, run;
    size_t summed, run_length;
    uint32_t last_filled; /* The row of this piece that last had a cell in it. */
    bool is_calculated;   /* That cell is a formula. */
    uint32_t heading_row; /* Where words stand in it that may head another list. */
} Tally;

/* A cell of the row at hand. */
typedef struct Entry {
    const Cell *cell;
    Value value; /* Text is trimmed. */
    double number;
    int slot;
} Entry;

typedef struct Loader {
    Database *database;
    Source *source;
    const Piece *piece;
    Context *ctx; /* For the length of the load. */
    Scan *scan;
    sqlite3_stmt *insert;
    LIST(Range) totals;
    LIST(Entry) row;
    LIST(const char *) currencies;   /* By style, "" for none. */
    Map names;                       /* By folded name, a column's tally. */
    int slots[LAST_COLUMN + 1];      /* For each column of the sheet, its place among the table's from 1. */
    bool is_taken[MOST_COLUMNS + 1]; /* By a column of this piece. */
    Tally tallies[MOST_COLUMNS + 1];
    size_t usual_texts; /* The most that a row of this piece has had. */
    size_t last_texts;  /* Of the last row that was taken. */
    uint32_t last_row;  /* Of the sheet, that was taken. */
    uint32_t last_total;
    uint32_t block_start; /* The first row that was taken after the last gap. */
    bool block_follows_total;
    LIST(uint32_t) total_rows; /* All of this piece, in order. */
    struct {
        Range record; /* In the last total's row, what reads as a record of another list; or zeroed. */
        uint32_t label_column;
    } beside_total;
    Header header;
    Json *notes; /* Rows of little text since a gap or the end of the declared table, which are notes if nothing else
                    follows them. */
} Loader;

/* Whether the row at hand is no data: a total, a balance, or the header again. Fails if that cannot be told. */
int loader_leaves_out(bool *out, Loader *loader);
/* Makes a column take its whole numbers as the statement needs them. */
void loader_begin_column(const Loader *loader, Tally *tally, const char *name);
void tally_text(const Loader *loader, Tally *tally, Slice text);
/* For each text or date, before it is counted. */
void loader_tally_label(const Loader *loader, Tally *tally, Slice text);
/* After the last row: gives the columns their types, and notes those that the statement takes for another. */
int loader_settle_types(Loader *loader);
/* Notes it if other headings or a summary, after a gap, start another list. Call it before loader_count_row. */
int loader_find_second_list(Loader *loader);
/* Call it at the header's last row. If a longer list stands beside the first, and the statement is about the first
 * alone, the rows are read without it. A count of rows that could mean either is noted as a hazard. */
int loader_leave_out_side_list(Loader *loader);
/* For a total that is left out, and for each row that is taken. A record of another list in the total's row is noted as
 * a hazard, if an empty column parts the two or that list goes on alone. */
int loader_look_beside_total(Loader *loader, Slice label_text);
int loader_look_under_total(Loader *loader);
/* Call it before loader_end_rows. Notes a count of rows where each column is a list of its own. */
int loader_find_touching_lists(Loader *loader);
/* Lists the row at hand in left_out. */
void loader_note_left_out(Loader *loader, const char *text);
/* Whether a text stands for a value that is missing, as "n/a" does. */
bool marks_missing(Slice text);
/* Call it for each row that is taken. */
void loader_count_row(Loader *loader);
/* For the end of a piece: gives how many of its last rows are notes under the table. */
size_t loader_end_rows(Loader *loader);
