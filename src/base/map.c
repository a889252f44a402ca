#include "base/map.h"

static uint64_t mix(uint64_t value) {
    value *= UINT64_C(0x9E3779B97F4A7C15);
    return value ^ value >> 29;
}

uint64_t hash_bytes(Slice bytes, uint64_t seed) {
    uint64_t hash = mix(seed + bytes.size + 1);
    for (size_t at = 0; at < bytes.size; at += 8) {
        uint64_t word = 0;
        if (bytes.size - at >= 8)
            memcpy(&word, bytes.data + at, 8);
        for (size_t last = at; bytes.size - at < 8 && last < bytes.size; last++)
            word |= (uint64_t)(uint8_t)bytes.data[last] << (last - at) * 8;
        hash = mix(hash ^ word);
    }
    return mix(hash);
}

/* The table's address seeds the hash, so that a file cannot be made of keys that all collide. */
static MapEntry *slot_for(const Map *map, Slice key) {
    size_t index = hash_bytes(key, (uintptr_t)map->entries) & (map->capacity - 1);
    while (map->entries[index].key.data && !slice_equal(map->entries[index].key, key))
        index = (index + 1) & (map->capacity - 1);
    return &map->entries[index];
}

void *map_find(const Map *map, Slice key) {
    return map->count ? slot_for(map, key)->value : NULL;
}

int map_store(Context *ctx, Map *map, Slice key, const void *value) {
    if (map->count * 2 >= map->capacity) {
        Map grown = {.count = map->count, .capacity = MAX(map->capacity * 2, 16)};
        NEED(grown.entries = NEW_ARRAY(ctx, MapEntry, grown.capacity));
        for (size_t index = 0; index < map->capacity; index++)
            if (map->entries[index].key.data)
                *slot_for(&grown, map->entries[index].key) = map->entries[index];
        *map = grown;
    }
    MapEntry *entry = slot_for(map, key);
    map->count += !entry->key.data;
    *entry = (MapEntry){key.data ? key : slice_of(""), (void *)value};
    return 0;
}

void *map_get(const Map *map, const char *key) {
    return key ? map_find(map, slice_of(key)) : NULL;
}

int map_put(Context *ctx, Map *map, const char *key, const void *value) {
    return map_store(ctx, map, slice_of(key), value);
}
