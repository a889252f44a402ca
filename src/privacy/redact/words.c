/* A short name is often part of another word by chance, as "Ian" is of "historian". Cutting it out would spoil that
 * word, and leaving it could miss a "jsmith", so the caller has to choose. */
#include "base/unicode.h"
#include "privacy/redact/redactor.h"

#include <utf8proc.h>

enum { LONGEST_SHORT_NAME = 8, SHORTEST_IN_WORD = 4, LONGEST_WORD_BYTES = 80 };

static bool starts_small(Slice text) {
    return text.size && utf8proc_islower(utf8_next(&text));
}

static bool ends_in_letter(Slice text) {
    size_t start = text.size;
    while (start && ((uint8_t)text.data[--start] & 0xC0) == 0x80)
        continue;
    Slice last = slice_from(text, start);
    int32_t character = last.size ? utf8_next(&last) : ' ';
    return utf8proc_islower(character) || utf8proc_isupper(character);
}

/* What stands between the spaces round a match. */
static Slice word_around(Slice text, const Match *match) {
    size_t start = match->start, end = match->end;
    while (start && !is_space(text.data[start - 1]) && end - start <= LONGEST_WORD_BYTES)
        start--;
    while (end < text.size && !is_space(text.data[end]) && end - start <= LONGEST_WORD_BYTES)
        end++;
    return (Slice){text.data + start, end - start};
}

/* In an address, a path or a file's name, words run together on purpose. */
static bool is_address(Slice word) {
    for (size_t at = 0; at + 1 < word.size; at++)
        if (strchr("@/\\_.", word.data[at]) && is_letter(word.data[at + 1]))
            return true;
    return word.size > LONGEST_WORD_BYTES;
}

static bool cuts_word(Slice text, const Match *match) {
    Slice found = {text.data + match->start, match->end - match->start}, after = slice_from(text, match->end);
    /* An s makes a plural or a genitive of the same name. */
    bool goes_on = ends_in_letter(found) && starts_small(slice_from(after, slice_starts(after, "s")));
    return utf8_length(found) <= LONGEST_SHORT_NAME &&
           (goes_on || (starts_small(found) && ends_in_letter((Slice){text.data, match->start})));
}

/* "Diaz" or "DIAZ". */
static bool is_written_as_name(Slice word) {
    bool has_small = false, has_capital = false;
    if (utf8proc_islower(utf8_next(&word)))
        return false;
    while (word.size) {
        int32_t character = utf8_next(&word);
        has_small |= utf8proc_islower(character) != 0;
        has_capital |= utf8proc_isupper(character) != 0;
    }
    return !has_small || !has_capital;
}

/* But for its accents, a short name is often an everyday word: "Peña" and "pena", "Đỗ" and "do", "Åke" and "make". */
bool is_other_spelling(Slice text, const Match *match, const char *find) {
    Slice found = {text.data + match->start, match->end - match->start}, word = word_around(text, match);
    if (!found.size)
        return false;
    if (utf8_length(found) > LONGEST_SHORT_NAME || strchr(find, ' ') || found.size == slice_trim(text).size)
        return true;
    if (utf8_length(found) < SHORTEST_IN_WORD && cuts_word(text, match))
        return false;
    if (is_address(word) && !memchr(word.data, '\xFF', word.size))
        return true;
    return !ends_in_letter((Slice){text.data, match->start}) &&
           (starts_small(slice_of(find)) || is_written_as_name(found));
}

void redactor_refuse_cut_words(Redactor *redactor, Slice text) {
    EACH (match, &redactor->matches) {
        if (redactor->status || !redactor->spares_words || !cuts_word(text, match))
            continue;
        Slice word = word_around(text, match);
        if (!is_address(word))
            redactor->status =
                FAIL(redactor->ctx, QUIRE_REFUSED,
                     "Give whole_word: true to leave such words as they are, or false to cut it out of them too.",
                     "a text to be redacted is also part of another word: \"%.*s\"", SLICE_ARGS(word));
    }
}
