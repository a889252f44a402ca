/* From the most words that two texts have in common to the changes that a person would have made. */
#include "text/words.h"

enum { STRAY_WORDS = 2, STRAY_SIZE = 16, LONG_TEXT = 60 };

static Slice text_of(const Common *common, Slice old) {
    return (Slice){old.data + common->old_start, common->old_end - common->old_start};
}

/* The longer side of the change between two commons. */
static size_t change_between(const Common *first, const Common *second) {
    return MAX(second->old_start - first->old_end, second->new_start - first->new_end);
}

static bool is_stray(const Common *previous, const Common *common, const Common *next, Slice old) {
    Slice text = text_of(common, old);
    size_t nearer = MIN(change_between(previous, common), change_between(common, next));
    if (!nearer || atom_is_in(text) || memchr(text.data, '\t', text.size) || memchr(text.data, '\n', text.size))
        return false;
    if (common->is_scrap)
        return text.size <= STRAY_SIZE;
    return text.size <= MIN(nearer, (size_t)STRAY_SIZE) && words_count(text) <= STRAY_WORDS;
}

static void drop_strays(CommonList *commons, Slice old) {
    const Common start = {0};
    size_t kept = 0;
    EACH (common, commons) {
        while (kept && is_stray(kept > 1 ? &commons->items[kept - 2] : &start, &commons->items[kept - 1], common, old))
            kept--;
        commons->items[kept++] = *common;
    }
    commons->count = kept;
}

/* Of long texts that share only a little, what they share in the middle is chance. */
static void drop_chance(CommonList *commons, Slice old, Slice wanted) {
    size_t shared = 0, kept = 0, shorter = MIN(old.size, wanted.size);
    EACH (common, commons)
        shared += common->old_end - common->old_start;
    if (shorter < LONG_TEXT || 4 * shared >= shorter)
        return;
    EACH (common, commons) {
        Slice text = text_of(common, old);
        bool is_at_edge = (!common->old_start && !common->new_start) ||
                          (common->old_end == old.size && common->new_end == wanted.size);
        if (is_at_edge || atom_is_in(text) || text.size >= LONG_TEXT / 2)
            commons->items[kept++] = *common;
    }
    commons->count = kept;
}

/* How good a place is for a change to start at. */
static int break_rank(Slice text, size_t at) {
    if (!at)
        return 3;
    if (at < 2 || text.data[at - 1] != ' ')
        return 0;
    if (strchr(".;:!?", text.data[at - 2]))
        return 2;
    return text.data[at - 2] == ',';
}

/* "The [fee is due. The ]term" becomes "[The fee is due. ]The term". */
static void slide_back(Common *previous, Common *next, Slice old, Slice wanted) {
    bool is_insertion = previous->old_end == next->old_start;
    Slice text = is_insertion ? wanted : old;
    size_t start = is_insertion ? previous->new_end : previous->old_end,
           end = is_insertion ? next->new_start : next->old_start, best = 0;
    if (is_insertion == (previous->new_end == next->new_start) || next->old_start == next->old_end)
        return;
    for (size_t step = 1;
         step <= previous->old_end - previous->old_start && text.data[start - step] == text.data[end - step]; step++)
        if (break_rank(text, start - step) > break_rank(text, start - best) && break_rank(text, end - step))
            best = step;
    previous->old_end -= best;
    previous->new_end -= best;
    next->old_start -= best;
    next->new_start -= best;
}

/* "(a[), (b])" becomes "(a)[, (b)]". */
static void slide_past_bracket(Common *previous, Common *next, Slice old, Slice wanted) {
    bool is_insertion = previous->old_end == next->old_start;
    const char *text = is_insertion ? wanted.data : old.data;
    size_t start = is_insertion ? previous->new_end : previous->old_end,
           end = is_insertion ? next->new_start : next->old_start;
    if (is_insertion == (previous->new_end == next->new_start) || next->old_start == next->old_end ||
        text[start] != ')' || text[end] != ')')
        return;
    previous->old_end++;
    previous->new_end++;
    next->old_start++;
    next->new_start++;
}

int words_for_reader(CommonList *out, Context *ctx, Slice old, Slice wanted) {
    *out = (CommonList){0};
    TRY(words_in_common_by_phrases(out, ctx, old, wanted));
    drop_strays(out, old);
    drop_chance(out, old, wanted);
    for (size_t index = 1; index < out->count; index++) {
        slide_back(&out->items[index - 1], &out->items[index], old, wanted);
        slide_past_bracket(&out->items[index - 1], &out->items[index], old, wanted);
    }
    return 0;
}
