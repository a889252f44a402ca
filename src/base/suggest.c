#include "base/suggest.h"

#include "base/unicode.h"

enum { LONGEST = 120, MOST_WORK = 200 * 1000 * 1000, MOST_KEPT = 8 << 20, MOST_LISTED = 60, AROUND = 20 };

/* Edit distance, ignoring ASCII case, with a swap of neighbours as one edit. With `end`, the distance to the best
 * passage of `text` instead, and where that ends. */
static size_t distance(Slice word, Slice text, size_t *end) {
    size_t rows[3][LONGEST + 1], size = MIN(word.size, (size_t)LONGEST), best = size;
    for (size_t i = 0; i <= size; i++)
        rows[0][i] = i;
    for (size_t j = 1; j <= text.size; j++) {
        size_t *row = rows[j % 3], *above = rows[(j + 2) % 3], *two_above = rows[(j + 1) % 3];
        row[0] = end ? 0 : j;
        for (size_t i = 1; i <= size; i++) {
            size_t cost = above[i - 1] + (to_lower(word.data[i - 1]) != to_lower(text.data[j - 1]));
            cost = MIN(cost, MIN(above[i], row[i - 1]) + 1);
            if (i > 1 && j > 1 && word.data[i - 1] == text.data[j - 2] && word.data[i - 2] == text.data[j - 1])
                cost = MIN(cost, two_above[i - 2] + 1);
            row[i] = cost;
        }
        if (end && row[size] < best) {
            best = row[size];
            *end = j;
        }
    }
    return end ? best : rows[text.size % 3][size];
}

const char *suggest_nearest(const char *word, const TextList *choices) {
    word = text_or(word, "");
    Slice typed = slice_of(word);
    const char *nearest = NULL;
    size_t best = typed.size / 3 + 2;
    EACH (choice, choices) {
        if (!*choice)
            continue;
        size_t found = distance(typed, slice_of(*choice), NULL);
        if (found > 2 && typed.size > 2 && strlen(*choice) > 2 &&
            (strcasestr(*choice, word) || strcasestr(word, *choice)))
            found = 2;
        if (found < best && found < MAX(typed.size, 2)) {
            best = found;
            nearest = *choice;
        }
    }
    return nearest;
}

const char *suggest_hint(Context *ctx, const char *word, const char *plural, const TextList *choices) {
    const char *nearest = suggest_nearest(word, choices);
    return text_format(ctx, "%sThe %s are: %s.", nearest ? text_format(ctx, "Did you mean \"%s\"? ", nearest) : "",
                       plural, text_join(ctx, choices, MOST_LISTED));
}

void suggest_consider(Buffer *texts, const char *phrase, Slice text) {
    if (texts->size > MOST_KEPT || texts->size * strnlen(phrase, LONGEST) > MOST_WORK)
        return;
    buffer_append(texts, text);
    buffer_put(texts, '\0');
}

int suggest_no_match(Context *ctx, const Buffer *texts, const char *phrase) {
    const char *hint = "Nothing like it is there. Read the file with office_parse, and copy the text exactly.";
    Slice wanted = utf8_head(slice_of(phrase), LONGEST), nearest = {0};
    size_t least = wanted.size / 2 + 1;
    for (Slice rest = buffer_slice(texts), text; slice_split(&text, &rest, '\0');) {
        size_t end = 0, found = distance(wanted, text, &end);
        if (found < least)
            nearest = utf8_tail(utf8_head(text, end + AROUND), wanted.size + 2 * AROUND);
        least = MIN(least, found);
    }
    if (nearest.size)
        hint = text_format(ctx, "The nearest text is \"%s\". Letter case counts.", slice_copy(ctx, nearest));
    return FAIL(ctx, QUIRE_NO_MATCH, hint, "the text \"%s\" was not found", text_brief(ctx, phrase, 200));
}
