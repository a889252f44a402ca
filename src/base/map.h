/* A hash table from text to a pointer, in an arena. A zeroed map is empty. Keys are not copied. */
#pragma once

#include "base/text.h"

typedef struct MapEntry {
    Slice key;
    void *value;
} MapEntry;

typedef struct Map {
    MapEntry *entries; /* `capacity` of them; an unused one has no key data. */
    size_t count, capacity;
} Map;

uint64_t hash_bytes(Slice bytes, uint64_t seed);

void *map_find(const Map *map, Slice key);
int map_store(Context *ctx, Map *map, Slice key, const void *value);
/* NULL for a key that is absent or NULL. */
void *map_get(const Map *map, const char *key);
int map_put(Context *ctx, Map *map, const char *key, const void *value);
