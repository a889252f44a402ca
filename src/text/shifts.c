/* Pairing the parts of a word that is raised or lowered in part with those of the word that replaces it. */
#include "text/level.h"

static unsigned shift_of(const Unit *unit) {
    return unit->piece->marks & (MARK_RAISED | MARK_LOWERED);
}

/* Where the text that is shifted as that at `start` is ends. */
static size_t end_of_part(const Level *level, size_t start, size_t end) {
    EACH_UNIT (unit, level, start, end)
        if (shift_of(unit) != shift_of(unit_holding(level, start)))
            return unit->start;
    return end;
}

static bool are_of_a_kind(char a, char b) {
    return (is_digit(a) && is_digit(b)) || (is_letter(a) && is_letter(b));
}

/* The digits, or the letters, that a text starts with. */
static Slice leading_run(Slice text) {
    size_t size = 0;
    while (size < text.size && are_of_a_kind(*text.data, text.data[size]))
        size++;
    return (Slice){text.data, size};
}

static bool has_prefix(Slice text, Slice prefix) {
    return text.size >= prefix.size && !memcmp(text.data, prefix.data, prefix.size);
}

static bool is_ordinal_ending(Slice text) {
    return slice_is(text, "st") || slice_is(text, "nd") || slice_is(text, "rd") || slice_is(text, "th");
}

/* How much of `rest` stands for what was shifted: the same text, another ordinal's ending, or after the same base
 * another number. */
static size_t size_of_heir(Slice shifted, Slice rest, bool has_same_base) {
    Slice run = leading_run(rest);
    if (has_prefix(rest, shifted) && run.size <= shifted.size)
        return shifted.size;
    bool are_numbers =
        run.size && is_digit(*run.data) && is_digit(*shifted.data) && leading_run(shifted).size == shifted.size;
    return (are_numbers && has_same_base) || (is_ordinal_ending(shifted) && is_ordinal_ending(run)) ? run.size : 0;
}

static bool ends_with_word(Slice text, Slice word) {
    return text.size >= word.size && slice_equal(slice_from(text, text.size - word.size), word) &&
           (text.size == word.size || is_space(text.data[text.size - word.size - 1]));
}

/* The last word, with the spaces after it. */
static Slice last_word(Slice text) {
    size_t start = text.size;
    while (start && is_space(text.data[start - 1]))
        start--;
    while (start && !is_space(text.data[start - 1]))
        start--;
    return slice_from(text, start);
}

static size_t skip_spaces(const char *text, size_t at, size_t end) {
    while (at < end && is_space(text[at]))
        at++;
    return at;
}

/* Whether a text ends as 5×10 and 5 x 10 do. */
static bool ends_with_times_ten(Slice text) {
    static const char *const signs[] = {"×", "·", "⋅", "x", "*"};
    if (text.size < 2 || !slice_is(slice_from(text, text.size - 2), "10"))
        return false;
    text = slice_trim((Slice){text.data, text.size - 2});
    for (size_t index = 0; index < COUNT(signs); index++) {
        size_t size = strlen(signs[index]);
        if (text.size <= size || !slice_is(slice_from(text, text.size - size), signs[index]))
            continue;
        Slice factor = slice_trim((Slice){text.data, text.size - size});
        return factor.size && is_digit(factor.data[factor.size - 1]);
    }
    return false;
}

/* Digits in a row are one number, as 125 is where 12¹ stood, unless there is reason to read a power in them. */
static bool cuts_a_number(Slice wanted, size_t cut, Slice shifted, bool is_quoted) {
    Slice heir = leading_run(slice_from(wanted, cut));
    if (!is_digit(wanted.data[cut - 1]) || !is_digit(wanted.data[cut]) || slice_equal(heir, shifted))
        return false;
    return *heir.data == '0' || !(is_quoted || ends_with_times_ten((Slice){wanted.data, cut}));
}

bool shifted_parts(Gap parts[2], const Level *old, Gap gap, Slice wanted, bool is_quoted) {
    const char *text = old->text.data;
    size_t border = end_of_part(old, gap.old_start, gap.old_end);
    if (border == gap.old_end || shift_of(unit_holding(old, gap.old_start)) ||
        memchr(text + gap.old_start, BARRIER, gap.old_end - gap.old_start) ||
        (gap.new_start < gap.new_end && memchr(wanted.data + gap.new_start, BARRIER, gap.new_end - gap.new_start)))
        return false;
    size_t end = end_of_part(old, border, gap.old_end);
    Slice base = {text + gap.old_start, border - gap.old_start}, shifted = {text + border, end - border};
    /* Spaces are often shifted along with an exponent, which does not show. They stay with it. */
    bool has_words = slice_trim(shifted).size, has_lead = has_words && is_space(*shifted.data),
         has_tail = has_words && is_space(text[end - 1]);
    if (has_words)
        shifted = slice_trim(shifted);
    for (size_t cut = gap.new_start + 1; cut < gap.new_end; cut++) {
        char last = wanted.data[cut - 1];
        bool has_same_base = ends_with_word((Slice){wanted.data + gap.new_start, cut - gap.new_start}, last_word(base));
        if (!has_same_base && (!are_of_a_kind(last, text[border - 1]) || are_of_a_kind(last, wanted.data[cut])))
            continue;
        size_t start = has_lead ? skip_spaces(wanted.data, cut, gap.new_end) : cut;
        size_t size = size_of_heir(shifted, (Slice){wanted.data + start, gap.new_end - start}, has_same_base);
        if (!size || cuts_a_number(wanted, cut, shifted, is_quoted))
            continue;
        parts[0] = (Gap){gap.old_start, border, gap.new_start, cut};
        parts[1] =
            (Gap){border, end, cut, has_tail ? skip_spaces(wanted.data, start + size, gap.new_end) : start + size};
        return true;
    }
    return false;
}

bool gap_is_idle(const Level *old, Gap gap, Slice wanted) {
    return slice_equal((Slice){old->text.data + gap.old_start, gap.old_end - gap.old_start},
                       (Slice){wanted.data + gap.new_start, gap.new_end - gap.new_start});
}
