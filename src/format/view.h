/* Where a reader's output goes: to a file, whole, or into one page of a result.
 *
 * A reader always writes everything from the start. The view drops what earlier pages held, and once the page is full
 * returns STOP, which the reader passes up like an error. */
#pragma once

#include "base/json.h"

enum { VIEW_DEEPEST = 96 };

typedef struct ViewFrame {
    const char *key;
    const Json *head;
    bool is_array, is_written, has_items, is_continued;
} ViewFrame;

typedef struct View {
    Context *ctx;
    Buffer text; /* A text view's reader appends here, and calls view_flush after each line or block. */
    bool is_json;
    bool omits_hidden; /* CSV then has no hidden rows and columns. */
    int file;          /* Takes everything; or -1 for a page. */
    size_t budget;     /* Of a page. */
    size_t largest;    /* A JSON value larger than this is taken apart, so that it can span pages. */
    uint64_t start;    /* Where the page starts: in bytes of text, or in JSON items. */
    uint64_t passed;   /* How many went by. Once `is_full`, where the next page starts. */
    bool is_full;
    uint64_t written; /* To the file. */
    size_t matches;
    ViewFrame frames[VIEW_DEEPEST];
    size_t depth;
} View;

/* The caller sets is_json, file, budget, largest and start. A JSON view starts inside its outermost object. */
int view_begin(View *view, Context *ctx);
/* Takes what the reader returned. Leaves the page in `text`, or the file written. */
int view_end(View *view, int status);

int view_flush(View *view);

/* JSON. `key` is NULL inside an array. The members of `head`, such as a sheet's name, are repeated on each page that
 * the object reaches, with "continued": true on all but the first. A string that spans pages is joined end to end. */
int view_open_object(View *view, const char *key, const Json *head);
int view_open_array(View *view, const char *key);
void view_close(View *view);
int view_value(View *view, const char *key, const Json *value);
/* Each member of an object in turn. */
int view_members(View *view, const Json *object);
/* The same as view_value, for a value that is JSON text already. */
int view_printed(View *view, const char *key, Slice printed);

/* For `find`: reports `text` at `where` if it holds `needle`, whatever the case. */
int view_match(View *view, const char *needle, const char *where, Slice text);
/* Ends a search, saying so if nothing matched. */
int view_end_matches(View *view, const char *needle);
