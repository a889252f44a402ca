/* Delimited text, as people save it. */
#pragma once

#include "base/buffer.h"

typedef struct Csv {
    Slice text; /* UTF-8, after any sep= line. */
    char separator;
} Csv;

typedef LIST(Slice) CsvFields;

/* Gives bytes as UTF-8: by their byte order mark, else as UTF-8 or UTF-16 if they are that, else as ICU finds.
 * `encoding` is NULL, or any name that ICU knows. */
int text_decode(Slice *out, Context *ctx, Slice bytes, const char *encoding);
/* Whether the start of a file is text in one of those. */
bool looks_like_text(Slice head);

/* `separator` is 0 to find it out. */
void csv_open(Csv *out, Slice text, char separator);
/* Takes the next record from `rest`. Fields last as long as the text and `scratch`. STOP after the last. */
int csv_next(CsvFields *fields, Context *scratch, Slice *rest, char separator);
/* Quotes a field if it needs that. With `guard`, text that a spreadsheet would run as a formula gets an apostrophe. */
void csv_add_text(Buffer *out, Slice text, bool guard);
/* Whether a field starts with that apostrophe, which is no part of its text. */
bool csv_is_guarded(Slice field);
