#include "base/segments.h"

#include "base/unicode.h"

#include <stdlib.h>
#include <utf8proc.h>

bool character_next(Slice *character, Slice *rest) {
    if (!rest->size)
        return false;
    const char *start = rest->data;
    int32_t previous = utf8_next(rest), state = 0;
    while (rest->size && (previous >= 0x80 || previous == '\r' || rest->data[0] & 0x80)) {
        Slice after = *rest;
        int32_t next = utf8_next(&after);
        if (previous < 0 || next < 0 || utf8proc_grapheme_break_stateful(previous, next, &state))
            break;
        *rest = after;
        previous = next;
    }
    *character = slice_between(start, rest->data);
    return true;
}

CharacterClass character_class(Slice character) {
    int32_t first = character.size ? utf8_next(&character) : ' ';
    utf8proc_category_t category = first < 0 ? UTF8PROC_CATEGORY_CN : utf8proc_category(first);
    if (first == '\n' || first == '\r' || first == '\f' || category == UTF8PROC_CATEGORY_ZL ||
        category == UTF8PROC_CATEGORY_ZP)
        return CLASS_LINE_END;
    if (first == '\t' || category == UTF8PROC_CATEGORY_ZS)
        return CLASS_SPACE;
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME)
        return (first >= 0x3040 && first <= 0x9FFF) || (first >= 0x20000 && first <= 0x3FFFF) ? CLASS_IDEOGRAPH
                                                                                              : CLASS_LETTER;
    return category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO ? CLASS_DIGIT : CLASS_OTHER;
}

static bool is_in_word(CharacterClass class) {
    return class == CLASS_LETTER || class == CLASS_DIGIT;
}

static bool joins(Slice mark, CharacterClass before, CharacterClass after) {
    if (slice_is(mark, ".") || slice_is(mark, ","))
        return before == CLASS_DIGIT && after == CLASS_DIGIT;
    return is_in_word(after) && (slice_is(mark, "'") || slice_is(mark, "’") || slice_is(mark, "-") ||
                                 slice_is(mark, "‑") || slice_is(mark, "_"));
}

bool word_next(Slice *word, Slice *rest) {
    CharacterClass class;
    do {
        if (!character_next(word, rest))
            return false;
        class = character_class(*word);
    } while (!is_in_word(class) && class != CLASS_IDEOGRAPH);
    Slice ahead = *rest, next, beyond;
    while (class != CLASS_IDEOGRAPH && character_next(&next, &ahead)) {
        if (!is_in_word(character_class(next)) &&
            (!character_next(&beyond, &ahead) || !joins(next, class, character_class(beyond))))
            break;
        class = character_class(is_in_word(character_class(next)) ? next : beyond);
        *rest = ahead;
    }
    *word = slice_between(word->data, rest->data);
    return true;
}

static bool ends_sentence(Slice word, Slice gap, Slice next) {
    char shown[8] = {0};
    if (memchr(gap.data, '\n', gap.size) || memchr(gap.data, '\r', gap.size) || slice_contains(gap, "。") ||
        slice_contains(gap, "！") || slice_contains(gap, "？"))
        return next.data[0] < 'a' || next.data[0] > 'z' || slice_contains(gap, "\n\n");
    memcpy(shown, word.data, MIN(word.size, sizeof shown - 1));
    bool is_title = slice_starts(gap, ". ") &&
                    (text_in(shown, "Mr Mrs Ms Dr Prof St Jr Sr vs No Fig") || (word.size == 1 && is_letter(*shown)));
    bool has_stop = memchr(gap.data, '.', gap.size) || memchr(gap.data, '!', gap.size) ||
                    memchr(gap.data, '?', gap.size) || slice_contains(gap, "؟") || slice_contains(gap, "।");
    return has_stop && !is_title && memchr(gap.data, ' ', gap.size) && !utf8proc_islower(utf8_next(&next));
}

size_t sentences_count(Slice text) {
    size_t count = 0;
    for (Slice previous = {0}, word; word_next(&word, &text); previous = word)
        count +=
            !previous.data || ends_sentence(previous, slice_between(previous.data + previous.size, word.data), word);
    return count;
}

int text_normalise(Slice *out, Context *ctx, Slice text) {
    uint8_t *composed = NULL;
    TRY(call_charge(ctx->call, text.size * sizeof(int32_t)));
    utf8proc_ssize_t size = text.size ? utf8proc_map((const uint8_t *)text.data, (utf8proc_ssize_t)text.size, &composed,
                                                     UTF8PROC_COMPOSE | UTF8PROC_STABLE)
                                      : 0;
    *out = size <= 0 ? text : slice_keep(ctx, (Slice){(const char *)composed, (size_t)size});
    free(composed);
    call_refund(ctx->call, text.size * sizeof(int32_t));
    return size == UTF8PROC_ERROR_NOMEM ? call_out_of_memory(ctx->call) : 0;
}
