/* C strings and slices. A NULL string equals nothing, and a function that makes text gives "" when memory runs out. */
#pragma once

#include "base/list.h"

#include <stdarg.h>
#include <string.h>

/* Bytes that something else owns. They need not end with a NUL. */
typedef struct Slice {
    const char *data;
    size_t size;
} Slice;

/* The two arguments of "%.*s". */
#define SLICE_ARGS(slice) (int)(slice).size, (slice).data ? (slice).data : ""

static inline Slice slice_of(const char *text) {
    return (Slice){text, text ? strlen(text) : 0};
}

static inline Slice slice_between(const char *start, const char *end) {
    return (Slice){start, (size_t)(end - start)};
}

static inline Slice slice_from(Slice slice, size_t offset) {
    return offset ? (Slice){slice.data + offset, slice.size - offset} : slice;
}

static inline bool slice_equal(Slice a, Slice b) {
    return a.size == b.size && (!a.size || !memcmp(a.data, b.data, a.size));
}

static inline bool slice_is(Slice slice, const char *text) {
    return slice_equal(slice, slice_of(text));
}

static inline bool text_equal(const char *a, const char *b) {
    return a && b && !strcmp(a, b);
}

static inline const char *text_or(const char *text, const char *fallback) {
    return text ? text : fallback;
}

static inline bool text_is_empty(const char *text) {
    return !text || !*text;
}

/* These know ASCII alone, whatever the locale. */
static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool is_letter(char c) {
    return (c | 32) >= 'a' && (c | 32) <= 'z';
}

static inline bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static inline char to_lower(char c) {
    return is_letter(c) ? (char)(c | 32) : c;
}

static inline char to_upper(char c) {
    return is_letter(c) ? (char)(c & ~32) : c;
}

static inline bool slice_starts(Slice slice, const char *prefix) {
    size_t size = strlen(prefix);
    return slice.size >= size && (!size || !memcmp(slice.data, prefix, size));
}

static inline Slice slice_trim(Slice slice) {
    while (slice.size && is_space(slice.data[0]))
        slice = slice_from(slice, 1);
    while (slice.size && is_space(slice.data[slice.size - 1]))
        slice.size--;
    return slice;
}

/* "Caseless" ignores the case of ASCII letters. See unicode.h for other scripts. */
bool slice_starts_caseless(Slice slice, const char *prefix);
bool slice_is_caseless(Slice slice, const char *text);
/* Whether it is one of some words that spaces part. */
bool slice_in_caseless(Slice word, const char *words);
bool slice_contains(Slice slice, const char *text);
/* Takes from `rest` what stands before the next separator. False once nothing is left. */
bool slice_split(Slice *piece, Slice *rest, char separator);
const char *slice_copy(Context *ctx, Slice slice);
/* A copy with its size, which may hold NULs. */
Slice slice_keep(Context *ctx, Slice slice);

bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
bool text_equal_caseless(const char *a, const char *b);
/* The position of `word` among the space-separated `words`, or -1. */
int text_index(const char *word, const char *words);
bool text_in(const char *word, const char *words);
const char *text_without_spaces(Context *ctx, const char *text);
/* What follows the last `separator`, or all of the text. */
const char *text_after_last(const char *text, char separator);

const char *text_copy(Context *ctx, const char *text);
const char *text_lower(Context *ctx, const char *text);
const char *text_format(Context *ctx, const char *format, ...) PRINTF(2, 3);
/* One line of at most about `size` bytes, ending with an ellipsis if it was cut. */
const char *text_brief(Context *ctx, const char *text, size_t size);
/* "a, b, c and 12 more" */
const char *text_join(Context *ctx, const TextList *list, size_t most);
/* Orders the items of a TextList, for LIST_SORT. */
int text_compare(const void *a, const void *b);
