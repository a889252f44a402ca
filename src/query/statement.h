/* What a statement does with a column, as far as its words tell. A name that it gives the column is followed. */
#pragma once

#include "base/buffer.h"

typedef enum ColumnUse {
    USE_ARITHMETIC = 1 << 0, /* Beside + - * / or %. */
    USE_SUMMED = 1 << 1,     /* In sum, round and the like. */
    USE_DEFAULTED = 1 << 2,  /* In coalesce and the like. */
    USE_RANKED = 1 << 3,     /* By < or >, min, max or desc. */
    USE_AS_TEXT = 1 << 4,    /* Joined, cut, matched or cast. */
    USE_AGAINST_NUMBER = 1 << 5,
    USE_AGAINST_ODD_DATE = 1 << 6,    /* A text such as '1/3/2026', which is not as ISO has it. */
    USE_AGAINST_TRUTH = 1 << 7,       /* The text 'TRUE' or 'FALSE'. */
    USE_UP_TO_DAY = 1 << 8,           /* Compared with a day in a way that leaves out its later hours. */
    USE_PASSED_ON = 1 << 9,           /* Into a function or out of a CASE, whose result may be calculated with. */
    USE_ADDED = 1 << 10,              /* Beside + or -. */
    USE_RANKED_BY_NUMBER = 1 << 11,   /* By < or > or between, against a number. */
    USE_AS_DATE = 1 << 12,            /* In a function of dates, or compared with an ISO day. */
    USE_PICK_AS_NUMBER = 1 << 13,     /* What max, lag or the like picks from it is taken for a number. */
    USE_AGAINST_FIGURE = 1 << 14,     /* A text that has digits and is no number, such as '8:00' or '10%'. */
    USE_AGAINST_CLOCK = 1 << 15,      /* A time of day in full: '08:00:00'. */
    USE_AGAINST_ODD_MOMENT = 1 << 16, /* A day and a time that are not spelled as '2026-03-01T08:00:00' is. */
    USE_AGAINST_MIDNIGHT = 1 << 17,   /* A day and 00:00, which comes after that day alone. */
    USE_SORTED = 1 << 18,             /* A key of ORDER BY as it is, by its name or its position. */
    USE_AS_KEY = 1 << 19,             /* Rows are grouped by it, or chosen by what it equals. */
    USE_CAST_TO_NUMBER = 1 << 20,
    USES_CALCULATED = USE_ARITHMETIC | USE_SUMMED | USE_DEFAULTED | USE_RANKED
} ColumnUse;

unsigned statement_uses(const char *sql, const char *column);
/* SQLite converts a literal to a column's type, but not to that of a function's result. This fails for a comparison
 * such as strftime('%Y', x) = 2026, whose answer is the same for every row. */
int statement_check_comparisons(Context *ctx, const char *statement);
/* SQLite drops the fraction when it divides whole numbers. That serves for quarters and medians, but a division by a
 * count or a sum is a share or a mean, so this makes those exact. */
const char *statement_with_exact_shares(Context *ctx, const char *sql);
/* The name of one of its result's columns, as the statement that was given has it. */
const char *statement_own_name(Context *ctx, const char *name);
/* Whether it has NOT IN (SELECT column FROM table. */
bool statement_excludes_by(const char *statement, const char *table, const char *column);
/* Whether it has one of the space-separated words or signs, outside quotes. */
bool statement_has(const char *sql, const char *words);
bool statement_names(const char *sql, const char *column);
/* Whether it has SELECT * or the like, and whether it has count(*). */
bool statement_selects_all(const char *sql);
bool statement_counts_rows(const char *sql);
