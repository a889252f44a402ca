/* Pairing old names with new ones. */
#include "drawing/names.h"

#include "base/map.h"
#include "base/unicode.h"

/* The old positions that have one key and are still free. */
typedef struct Waiting {
    size_t position;
    struct Waiting *next;
} Waiting;

static const char *key_of(Context *ctx, const char *name, bool is_stem) {
    const char *folded = unicode_fold(ctx, slice_trim(slice_of(text_or(name, ""))));
    BUFFER(stem, ctx);
    for (const char *at = folded; is_stem && *at; at++)
        if (!is_digit(*at))
            buffer_put(&stem, *at);
    return is_stem ? buffer_keep(&stem, ctx) : folded;
}

static int pair_off(size_t *matches, Context *ctx, const TextList *old_names, const TextList *new_names, bool is_stem) {
    SCRATCH(scratch, ctx);
    Map free_ones = {0};
    size_t *taken;
    TRY(names_invert(&taken, &scratch, matches, new_names->count, old_names->count));
    for (size_t position = old_names->count; position--;) {
        if (taken[position] != NO_MATCH)
            continue;
        const char *key = key_of(&scratch, old_names->items[position], is_stem);
        Waiting *one = NEW(&scratch, Waiting);
        NEED(one);
        *one = (Waiting){position, map_get(&free_ones, key)};
        TRY(map_put(&scratch, &free_ones, key, one));
    }
    for (size_t index = 0; index < new_names->count; index++) {
        const char *key = key_of(&scratch, new_names->items[index], is_stem);
        const Waiting *first = map_get(&free_ones, key);
        if (!first || matches[index] != NO_MATCH)
            continue;
        matches[index] = first->position;
        TRY(map_put(&scratch, &free_ones, key, first->next));
    }
    return 0;
}

int names_invert(size_t **out, Context *ctx, const size_t *matches, size_t new_count, size_t count) {
    NEED(*out = NEW_ARRAY(ctx, size_t, count + 1));
    for (size_t index = 0; index < count; index++)
        (*out)[index] = NO_MATCH;
    for (size_t index = 0; index < new_count; index++)
        if (matches[index] < count)
            (*out)[matches[index]] = index;
    return 0;
}

int names_match(size_t **out, size_t *matched, Context *ctx, const TextList *old_names, const TextList *new_names) {
    TRY(names_invert(out, ctx, NULL, 0, new_names->count));
    TRY(pair_off(*out, ctx, old_names, new_names, false));
    size_t count = 0;
    for (size_t index = 0; index < new_names->count; index++)
        count += (*out)[index] != NO_MATCH;
    if (matched)
        *matched = count;
    return 0;
}

int names_match_stems(size_t *matches, Context *ctx, const TextList *old_names, const TextList *new_names) {
    return pair_off(matches, ctx, old_names, new_names, true);
}
