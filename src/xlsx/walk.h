/* Leading a walk through a workbook, whose cells are streamed. Each text cell is handed to it as an x:si or an x:is,
 * and is written back if that changes. */
#pragma once

#include "text/replace.h"
#include "xlsx/workbook.h"

typedef struct SharedText SharedText;

typedef struct BookWalk {
    Walk *walk;
    Workbook *book;
    Sheet *sheet;
    /* If the walk is this one's, cells with no match are passed over, and a shared text counts for each of its cells.
     */
    Replacement *replacement;
    bool unshares; /* A cell that changes gets a text of its own. Else a shared text is changed where it stands. */
    bool (*spares)(const struct BookWalk *job, uint32_t row); /* May be NULL. */
    void *payload;
    Map renamed; /* What each text that changed has become, by its folded form. */

    /* The rest is this module's own. */
    Part *strings_part;
    LIST(SharedText) strings;
} BookWalk;

/* Set `walk`, `book`, `replacement` and `unshares` first. */
int book_walk_begin(BookWalk *job);
/* For grid_visit on the `sheet` of a BookWalk, which is the payload. */
int book_walk_row(void *payload, Row *row);
/* One sheet's cells, and then what lies beside them. */
int book_walk_sheet(BookWalk *job, Sheet *sheet);
int book_walk_sheets(BookWalk *job);
/* What lies beside a sheet's cells: its headers, links and prompts in `frame`, and its notes and drawings. */
int sheet_walk_around(Walk *walk, Sheet *sheet, XmlNode *frame);
bool cell_is_typed_text(const Cell *cell);

/* quotes.c */

/* How a formula uses a text between quotes. */
typedef enum QuoteUse {
    QUOTE_SHOWN,    /* It is, or is joined into, the result. */
    QUOTE_COMPARED, /* Or looked up, counted and so on. */
    QUOTE_CODE      /* It tells a function what to do, as TEXT's format does. */
} QuoteUse;

/* It may set `*text`. */
typedef int (*QuoteVisitor)(void *payload, const char **text, QuoteUse use);
/* Gives the stored formula with its quoted texts as the visitor has left them; no data if none has changed. */
int formula_visit_quotes(Slice *out, Context *ctx, Slice formula, QuoteVisitor visit, void *payload);
/* Writes a text as a stored formula quotes it. */
int formula_add_quoted(Buffer *out, Context *ctx, const char *text);
