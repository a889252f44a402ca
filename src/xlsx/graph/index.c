#include "xlsx/graph/index.h"

/* Ranges of like columns stand together, by row, which keeps the boxes tight for formulas that were filled. */
static uint64_t sort_key(Range range) {
    return (uint64_t)range.first.column << 48 | (uint64_t)range.last.column << 32 | range.first.row;
}

static int compare_entries(const void *a, const void *b) {
    const IndexEntry *one = a, *other = b;
    uint64_t left = sort_key(one->range), right = sort_key(other->range);
    return left != right ? (left > right) - (left < right) : (one->item > other->item) - (one->item < other->item);
}

static void join(RangeIndex *index, size_t at) {
    Range left = index->boxes[2 * at], right = index->boxes[2 * at + 1];
    index->boxes[at] = right.first.row ? range_union(left, right) : left;
}

int range_index_fill(RangeIndex *index, Context *ctx) {
    if (!index->entries.count)
        return 0;
    if (!index->boxes) {
        LIST_SORT(&index->entries, compare_entries);
        for (index->leaves = 1; index->leaves < index->entries.count;)
            index->leaves *= 2;
        NEED(index->boxes = NEW_ARRAY(ctx, Range, 2 * index->leaves));
    }
    for (size_t at = 0; at < index->entries.count; at++)
        index->boxes[index->leaves + at] = index->entries.items[at].range;
    for (size_t at = index->leaves - 1; at > 0; at--)
        join(index, at);
    return 0;
}

static const IndexEntry *find_below(const RangeIndex *index, size_t at, Range range) {
    if (!index->boxes[at].first.row || !range_overlaps(index->boxes[at], range))
        return NULL;
    if (at >= index->leaves)
        return &index->entries.items[at - index->leaves];
    const IndexEntry *found = find_below(index, 2 * at, range);
    return found ? found : find_below(index, 2 * at + 1, range);
}

const IndexEntry *range_index_find(const RangeIndex *index, Range range) {
    return index->boxes ? find_below(index, 1, range) : NULL;
}

const IndexEntry *range_index_take(RangeIndex *index, Range range) {
    const IndexEntry *found = range_index_find(index, range);
    if (!found)
        return NULL;
    size_t at = index->leaves + (size_t)(found - index->entries.items);
    index->boxes[at] = (Range){0};
    while (at /= 2)
        join(index, at);
    return found;
}
