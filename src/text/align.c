/* Items that occur once on each side anchor the alignment, as in patience diff. Between anchors, the likest are paired.
 */
#include "text/align.h"

enum { MOST_WEIGHED = 250000, FEW_WEIGHED = 4000, LEAST_LIKENESS = 350, DEEPEST = 16, MOST_TOKENS = 400 };

typedef struct Aligner {
    Context *ctx;
    const Print *before, *after;
    Pairings *out;
    TokenLoader load;
    void *payload;
    bool walks;
} Aligner;

typedef struct Window {
    size_t before, before_end, after, after_end;
} Window;

typedef struct Occurrence {
    size_t in_before, in_after, before, after;
    struct Occurrence *previous; /* In the longest chain that ends here. */
} Occurrence;

uint64_t print_fold(uint64_t hash, uint64_t token) {
    return hash_bytes(hash_key(&token), hash);
}

int print_add(Print *print, Context *ctx, uint64_t token) {
    print->hash = print_fold(print->hash, token);
    return print->tokens.count < MOST_TOKENS ? LIST_ADD(ctx, &print->tokens, token) : 0;
}

int print_add_words(Print *print, Context *ctx, Slice text) {
    for (size_t start = 0, at = 0; at <= text.size; at++) {
        if (at < text.size && !is_space(text.data[at]))
            continue;
        if (at > start)
            TRY(print_add(print, ctx, hash_bytes((Slice){text.data + start, at - start}, 0)));
        start = at + 1;
    }
    return 0;
}

static int compare_tokens(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

void print_sort(Print *print) {
    enum { FEW = 80 };
    uint64_t *tokens = print->tokens.items;
    size_t sorted = 1;
    while (sorted < print->tokens.count && tokens[sorted - 1] <= tokens[sorted])
        sorted++;
    if (sorted + FEW < print->tokens.count) {
        LIST_SORT(&print->tokens, compare_tokens);
        return;
    }
    for (; sorted < print->tokens.count; sorted++) {
        uint64_t token = tokens[sorted];
        size_t at = sorted;
        for (; at && tokens[at - 1] > token; at--)
            tokens[at] = tokens[at - 1];
        tokens[at] = token;
    }
}

/* It gives up, with too few, once more than `spare` tokens of the two have been found to have no like. */
static size_t count_shared(const Print *a, const Print *b, size_t spare) {
    const uint64_t *first = a->tokens.items, *second = b->tokens.items;
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < a->tokens.count && j < b->tokens.count && i + j - 2 * shared <= spare;) {
        uint64_t one = first[i], other = second[j];
        shared += one == other;
        i += one <= other;
        j += one >= other;
    }
    return shared;
}

size_t print_shared(const Print *a, const Print *b) {
    return count_shared(a, b, SIZE_MAX);
}

/* 0 below `least`. */
static uint32_t likeness_from(const Print *a, const Print *b, uint32_t least) {
    size_t total = MAX(a->tokens.count + b->tokens.count, 1);
    if (a->hash == b->hash)
        return FULL_LIKENESS + 1;
    size_t score =
        2 * count_shared(a, b, total - total * MIN(least, FULL_LIKENESS) / FULL_LIKENESS) * FULL_LIKENESS / total;
    return score < least ? 0 : (uint32_t)score;
}

uint32_t print_likeness(const Print *a, const Print *b) {
    return likeness_from(a, b, LEAST_LIKENESS);
}

/* With its tokens. */
static int whole_print(Print *out, Context *scratch, const Aligner *aligner, size_t index, bool is_after) {
    *out = (is_after ? aligner->after : aligner->before)[index];
    if (!aligner->load || !out->tokens.count)
        return 0;
    Print loaded = {0};
    TRY(aligner->load(aligner->payload, &loaded, scratch, index, is_after));
    LIST_SORT(&loaded.tokens, compare_tokens);
    out->tokens = loaded.tokens;
    return 0;
}

static int emit(Aligner *aligner, size_t before, size_t after) {
    return LIST_ADD(aligner->ctx, aligner->out, (Pairing){before, after, false});
}

/* Items with nothing in common are taken as changed when as many went as came. */
static int emit_gap(Aligner *aligner, Window gap, bool in_step) {
    in_step |= gap.before_end - gap.before == gap.after_end - gap.after;
    while (in_step && gap.before < gap.before_end && gap.after < gap.after_end)
        TRY(emit(aligner, gap.before++, gap.after++));
    while (gap.before < gap.before_end)
        TRY(emit(aligner, gap.before++, UNPAIRED));
    while (gap.after < gap.after_end)
        TRY(emit(aligner, UNPAIRED, gap.after++));
    return 0;
}

static int pair_by_likeness(Aligner *aligner, Window window) {
    size_t rows = window.before_end - window.before, columns = window.after_end - window.after, width = columns + 1;
    if (!rows || !columns || rows * columns == 1 || rows * columns > MOST_WEIGHED)
        return emit_gap(aligner, window, true);
    SCRATCH(scratch, aligner->ctx);
    uint32_t *best = NEW_ARRAY(&scratch, uint32_t, (rows + 1) * width);
    Print *before = NEW_ARRAY(&scratch, Print, rows), *after = NEW_ARRAY(&scratch, Print, columns);
    NEED(best && before && after);
    for (size_t i = 0; i < rows; i++)
        TRY(whole_print(&before[i], &scratch, aligner, window.before + i, false));
    for (size_t j = 0; j < columns; j++)
        TRY(whole_print(&after[j], &scratch, aligner, window.after + j, true));
    for (size_t i = rows; i--;) {
        for (size_t j = columns; j--;) {
            uint32_t score = print_likeness(&before[i], &after[j]);
            best[i * width + j] =
                MAX(MAX(best[(i + 1) * width + j], best[i * width + j + 1]), score + best[(i + 1) * width + j + 1]);
        }
    }
    Window gap = window;
    for (size_t i = 0, j = 0; i < rows && j < columns;) {
        if (best[i * width + j] == best[(i + 1) * width + j]) {
            i++;
        } else if (best[i * width + j] == best[i * width + j + 1]) {
            j++;
        } else {
            TRY(emit_gap(aligner, (Window){gap.before, window.before + i, gap.after, window.after + j}, false));
            TRY(emit(aligner, window.before + i++, window.after + j++));
            gap = (Window){window.before + i, window.before_end, window.after + j, window.after_end};
        }
    }
    return emit_gap(aligner, gap, false);
}

/* The nearest pair from the start of a window that is plainly one item, edited. */
static bool find_near_pair(size_t *row, size_t *column, const Aligner *aligner, Window window, size_t farthest) {
    enum { TELLING_TOKENS = 4 };
    for (size_t distance = 0; distance <= farthest; distance++) {
        uint32_t best = MOVED_LIKENESS;
        for (size_t i = 0; i <= distance; i++) {
            size_t j = distance - i;
            if (window.before + i >= window.before_end || window.after + j >= window.after_end)
                continue;
            const Print *old = &aligner->before[window.before + i], *now = &aligner->after[window.after + j];
            size_t fewer = MIN(old->tokens.count, now->tokens.count), more = MAX(old->tokens.count, now->tokens.count);
            uint32_t score = fewer < TELLING_TOKENS || 2 * fewer < more ? 0 : likeness_from(old, now, best);
            if (score > best) {
                best = score;
                *row = i;
                *column = j;
            }
        }
        if (best > MOVED_LIKENESS)
            return true;
    }
    return false;
}

/* A long window in which nothing is the same, as when a word was changed throughout, is walked from one like pair to
 * the next. The search widens until it has cost as much as a few passes, so the whole stays linear. */
static int pair_by_walking(Aligner *aligner, Window window) {
    enum { NEAR = 12, CELLS_FOR_EACH = 16, FIRST_ALLOWANCE = 60000 };
    size_t allowance = FIRST_ALLOWANCE + CELLS_FOR_EACH * (window.before_end - window.before), row, column;
    while ((window.before_end - window.before) * (window.after_end - window.after) > FEW_WEIGHED) {
        size_t farthest = NEAR, reach = window.before_end - window.before + window.after_end - window.after;
        bool is_found = find_near_pair(&row, &column, aligner, window, farthest);
        while (!is_found && farthest < reach && allowance >= 2 * farthest * farthest) {
            allowance -= 2 * farthest * farthest;
            is_found = find_near_pair(&row, &column, aligner, window, farthest *= 2);
        }
        if (!is_found && farthest >= reach)
            break;
        if (!is_found) {
            row = MIN((size_t)NEAR, window.before_end - window.before);
            column = MIN((size_t)NEAR, window.after_end - window.after);
        }
        TRY(pair_by_likeness(aligner,
                             (Window){window.before, window.before + row, window.after, window.after + column}));
        window.before += row;
        window.after += column;
        if (is_found)
            TRY(emit(aligner, window.before++, window.after++));
        TRY(context_check(aligner->ctx));
    }
    return pair_by_likeness(aligner, window);
}

static int count_occurrences(Map *counts, Context *scratch, const Print *items, size_t first, size_t end,
                             bool is_after) {
    for (size_t index = first; index < end; index++) {
        Occurrence *found = map_find(counts, hash_key(&items[index].hash));
        if (!found) {
            NEED(found = NEW(scratch, Occurrence));
            TRY(map_store(scratch, counts, hash_key(&items[index].hash), found));
        }
        ++*(is_after ? &found->in_after : &found->in_before);
        *(is_after ? &found->after : &found->before) = index;
    }
    return 0;
}

/* The longest chain of unique items that is in order on both sides, first to last through `previous`. */
static int find_anchors(Occurrence **first, Context *scratch, const Aligner *aligner, Window window) {
    Map counts = {0};
    LIST(Occurrence *) tails = {0};
    TRY(count_occurrences(&counts, scratch, aligner->before, window.before, window.before_end, false));
    TRY(count_occurrences(&counts, scratch, aligner->after, window.after, window.after_end, true));
    for (size_t index = window.before_end; index-- > window.before;) {
        Occurrence *item = map_find(&counts, hash_key(&aligner->before[index].hash));
        if (!item || item->in_before != 1 || item->in_after != 1)
            continue;
        size_t low = 0, high = tails.count;
        while (low < high) {
            if (tails.items[(low + high) / 2]->after > item->after)
                low = (low + high) / 2 + 1;
            else
                high = (low + high) / 2;
        }
        item->previous = low ? tails.items[low - 1] : NULL;
        if (low == tails.count)
            TRY(LIST_ADD(scratch, &tails, item));
        tails.items[low] = item;
    }
    *first = tails.count ? tails.items[tails.count - 1] : NULL;
    return 0;
}

static int align_window(Aligner *aligner, Window window, int depth) {
    SCRATCH(scratch, aligner->ctx);
    Occurrence *anchor = NULL;
    size_t common_end = 0;
    while (window.before < window.before_end && window.after < window.after_end &&
           aligner->before[window.before].hash == aligner->after[window.after].hash)
        TRY(emit(aligner, window.before++, window.after++));
    for (; window.before < window.before_end && window.after < window.after_end &&
           aligner->before[window.before_end - 1].hash == aligner->after[window.after_end - 1].hash;
         window.after_end--, common_end++)
        window.before_end--;
    if (depth < DEEPEST && window.before < window.before_end && window.after < window.after_end)
        TRY(find_anchors(&anchor, &scratch, aligner, window));
    bool is_anchored = anchor;
    for (; anchor; anchor = anchor->previous) {
        TRY(align_window(aligner, (Window){window.before, anchor->before, window.after, anchor->after}, depth + 1));
        TRY(emit(aligner, anchor->before, anchor->after));
        window.before = anchor->before + 1;
        window.after = anchor->after + 1;
    }
    if (is_anchored)
        TRY(align_window(aligner, window, depth + 1));
    else
        TRY(aligner->walks ? pair_by_walking(aligner, window) : pair_by_likeness(aligner, window));
    return emit_gap(
        aligner,
        (Window){window.before_end, window.before_end + common_end, window.after_end, window.after_end + common_end},
        true);
}

/* Of what went and what came, those that are much alike were moved and edited. */
static int find_edited_moves(Aligner *aligner) {
    LIST(Pairing *) gone = {0}, come = {0};
    EACH (pair, aligner->out) {
        if (pair->after == UNPAIRED && pair->before != UNPAIRED && aligner->before[pair->before].tokens.count > 1)
            TRY(LIST_ADD(aligner->ctx, &gone, pair));
        else if (pair->before == UNPAIRED && pair->after != UNPAIRED)
            TRY(LIST_ADD(aligner->ctx, &come, pair));
    }
    if (!gone.count || !come.count || gone.count * come.count > MOST_WEIGHED)
        return 0;
    SCRATCH(scratch, aligner->ctx);
    Print *sources = NEW_ARRAY(&scratch, Print, gone.count), arrived;
    NEED(sources);
    for (size_t index = 0; index < gone.count; index++)
        TRY(whole_print(&sources[index], &scratch, aligner, gone.items[index]->before, false));
    EACH (target, &come) {
        Pairing *best = NULL;
        uint32_t highest = MOVED_LIKENESS;
        TRY(whole_print(&arrived, &scratch, aligner, (*target)->after, true));
        EACH (source, &gone) {
            uint32_t score =
                (*source)->before == UNPAIRED ? 0 : print_likeness(&sources[source - gone.items], &arrived);
            best = score > highest ? *source : best;
            highest = MAX(highest, score);
        }
        if (best) {
            **target = (Pairing){best->before, (*target)->after, true};
            best->before = UNPAIRED;
        }
    }
    return 0;
}

static int find_moves(Aligner *aligner) {
    Pairings *out = aligner->out;
    Map gone = {0};
    EACH (pair, out)
        if (pair->after == UNPAIRED && aligner->before[pair->before].tokens.count)
            TRY(map_store(aligner->ctx, &gone, hash_key(&aligner->before[pair->before].hash), pair));
    EACH (pair, out) {
        Pairing *source = pair->before == UNPAIRED && pair->after != UNPAIRED
                              ? map_find(&gone, hash_key(&aligner->after[pair->after].hash))
                              : NULL;
        if (source && source->before != UNPAIRED) {
            *pair = (Pairing){source->before, pair->after, true};
            source->before = UNPAIRED;
        }
    }
    TRY(find_edited_moves(aligner));
    size_t kept = 0;
    EACH (pair, out)
        if (pair->before != UNPAIRED || pair->after != UNPAIRED)
            out->items[kept++] = *pair;
    out->count = kept;
    return 0;
}

int align(Pairings *out, Context *ctx, Prints *before, Prints *after, bool finds_moves) {
    Aligner aligner = {ctx, before->items, after->items, out, NULL, NULL, false};
    *out = (Pairings){0};
    EACH (print, before) {
        print_sort(print);
        aligner.walks |= print->tokens.count > 0;
    }
    EACH (print, after)
        print_sort(print);
    TRY(align_window(&aligner, (Window){0, before->count, 0, after->count}, 0));
    return finds_moves ? find_moves(&aligner) : 0;
}

int align_loading(Pairings *out, Context *ctx, Prints *before, Prints *after, TokenLoader load, void *payload) {
    Aligner aligner = {ctx, before->items, after->items, out, load, payload, false};
    size_t likely = MAX(before->count, after->count) + MAX(before->count, after->count) / 8;
    *out = (Pairings){context_allocate(ctx, likely * sizeof(Pairing)), 0, likely};
    TRY(align_window(&aligner, (Window){0, before->count, 0, after->count}, 0));
    return find_moves(&aligner);
}
