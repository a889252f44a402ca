/* Lines two sequences up, so that one insertion is one change. */
#pragma once

#include "base/map.h"

/* What is known of an item: a hash of all of it, and hashes of its words or cells for judging likeness. */
typedef struct Print {
    uint64_t hash;
    LIST(uint64_t) tokens;
} Print;

typedef LIST(Print) Prints;

#define UNPAIRED SIZE_MAX

/* Likeness, out of FULL_LIKENESS. From MOVED_LIKENESS on, two items are one wherever they stand. */
enum { FULL_LIKENESS = 1000, MOVED_LIKENESS = 700 };

typedef struct Pairing {
    size_t before, after; /* One of them may be UNPAIRED. */
    bool moved;           /* Equal or very like items, at places that cross other pairs. */
} Pairing;

typedef LIST(Pairing) Pairings;

/* A hash as the key of a Map. */
static inline Slice hash_key(const uint64_t *hash) {
    return (Slice){(const char *)hash, sizeof *hash};
}

uint64_t print_fold(uint64_t hash, uint64_t token);
/* Adds one token, and folds it into the hash. */
int print_add(Print *print, Context *ctx, uint64_t token);
int print_add_words(Print *print, Context *ctx, Slice text);
void print_sort(Print *print);
/* For sorted prints: how many tokens they share; and their likeness, which is 0 if they have too little in common. */
size_t print_shared(const Print *a, const Print *b);
uint32_t print_likeness(const Print *a, const Print *b);
/* Every item of both sides stands in one pairing, in order. */
int align(Pairings *out, Context *ctx, Prints *before, Prints *after, bool finds_moves);
/* The same with moves, for prints that have only the count of their tokens. Few are ever weighed, and for each of those
 * `load` adds the tokens to an empty print. */
typedef int (*TokenLoader)(void *payload, Print *print, Context *scratch, size_t index, bool is_after);
int align_loading(Pairings *out, Context *ctx, Prints *before, Prints *after, TokenLoader load, void *payload);
