#include "xlsx/range_set.h"

enum { BAND_ROWS = 32 };

typedef struct Band {
    uint32_t number;
    RangeList ranges;
} Band;

static Slice key_of(const uint32_t *number) {
    return (Slice){(const char *)number, sizeof *number};
}

int range_set_add(RangeSet *set, Context *ctx, Range range) {
    TRY(LIST_ADD(ctx, &set->all, range));
    if (range_height(range) > BAND_ROWS)
        return LIST_ADD(ctx, &set->tall, range);
    uint32_t number = range.first.row / BAND_ROWS;
    Band *band = map_find(&set->bands, key_of(&number));
    if (!band) {
        NEED(band = NEW(ctx, Band));
        band->number = number;
        TRY(map_store(ctx, &set->bands, key_of(&band->number), band));
    }
    return LIST_ADD(ctx, &band->ranges, range);
}

static bool overlaps_any(const RangeList *ranges, Range range) {
    EACH (other, ranges)
        if (range_overlaps(*other, range))
            return true;
    return false;
}

bool range_set_overlaps(const RangeSet *set, Range range) {
    if (range_height(range) > BAND_ROWS)
        return overlaps_any(&set->all, range);
    for (uint32_t number = MAX(range.first.row / BAND_ROWS, 1) - 1; number <= range.last.row / BAND_ROWS; number++) {
        const Band *band = map_find(&set->bands, key_of(&number));
        if (band && overlaps_any(&band->ranges, range))
            return true;
    }
    return overlaps_any(&set->tall, range);
}
