/* The rows that office_query's statement gives. */
#pragma once

#include "query/query.h"
#include "tools/tool.h"

typedef struct Answer {
    ToolCall *call;
    Database *database;
    sqlite3_stmt *statement;
    LIST(int) columns; /* Those of the statement that are shown. */
    Json *names;
} Answer;

/* STOP after the last. */
int answer_next_row(Json **row, Context *ctx, const Answer *answer);
/* It is an office_edit like any other: references stay true, and the old file is kept. */
int answer_write_into(const Answer *answer, const Json *into);
