/* Which words differ between two texts. */
#include "review/items.h"

enum { MOST_PAIRS = 20, LONGEST = 120 };

typedef struct Words {
    LIST(Slice) texts;
    Prints prints;
} Words;

static int split_words(Words *out, Context *ctx, const char *text) {
    for (size_t size; *(text += strspn(text, " \t\n")); text += size) {
        size = strcspn(text, " \t\n");
        TRY(LIST_ADD(ctx, &out->texts, (Slice){text, size}));
        TRY(LIST_ADD(ctx, &out->prints, (Print){.hash = hash_bytes((Slice){text, size}, 0)}));
    }
    return 0;
}

static void extend(Slice *span, const Words *words, size_t index) {
    if (index >= words->texts.count)
        return;
    Slice word = words->texts.items[index];
    *span = slice_between(span->data ? span->data : word.data, word.data + word.size);
}

static void end_pair(Json *pairs, Context *ctx, Slice spans[2]) {
    Json *pair = spans[0].data || spans[1].data ? json_add_array(ctx, pairs, NULL) : NULL;
    for (size_t side = 0; pair && side < 2; side++) {
        json_add_string(ctx, pair, NULL,
                        spans[side].data ? text_brief(ctx, slice_copy(ctx, spans[side]), LONGEST) : "");
        spans[side] = (Slice){0};
    }
}

int diff_report_text(Diff *diff, const char *where, const char *before, const char *after) {
    diff_report(diff, "text", where, before, after);
    if (diff->count > diff->most || !json_first(diff->changes))
        return 0;
    SCRATCH(scratch, diff->ctx);
    Words old = {0}, new = {0};
    Pairings pairings;
    Slice spans[2] = {0};
    size_t same = 0;
    Json *pairs = json_new_array(diff->ctx), *change = diff->changes->child->prev;
    TRY(split_words(&old, &scratch, before));
    TRY(split_words(&new, &scratch, after));
    TRY(align(&pairings, &scratch, &old.prints, &new.prints, false));
    EACH (pair, &pairings) {
        if (pair->before < old.texts.count &&
            pair->after < new.texts.count &&slice_equal(old.texts.items[pair->before], new.texts.items[pair->after])) {
            end_pair(pairs, diff->ctx, spans);
            same++;
        } else {
            extend(&spans[0], &old, pair->before);
            extend(&spans[1], &new, pair->after);
        }
    }
    end_pair(pairs, diff->ctx, spans);
    /* Of a text that was mostly rewritten, they would only repeat before and after. */
    if (json_first(pairs) && 3 * same > MAX(old.texts.count, new.texts.count)) {
        json_add(change, "words", pairs);
        json_cut_list(diff->ctx, change, "words", MOST_PAIRS);
    }
    return 0;
}
