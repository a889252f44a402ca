#include "text/analysis.h"

#include "base/map.h"
#include "base/segments.h"
#include "base/unicode.h"

enum { MOST_POSITIONS = 100, USUAL_TOP = 20 };

typedef bool (*Segmenter)(Slice *piece, Slice *rest);

typedef struct Frequency {
    const char *text;
    size_t count;
} Frequency;

typedef struct Analysis {
    Context *ctx;
    const Json *arguments;
    Json *result;
} Analysis;

static size_t count_pieces(Slice text, Segmenter next) {
    size_t count = 0;
    for (Slice piece; next(&piece, &text);)
        count++;
    return count;
}

static bool is_alphanumeric(Slice character) {
    CharacterClass class = character_class(character);
    return class >= CLASS_LETTER && class <= CLASS_IDEOGRAPH;
}

static void add_totals(Json *out, Context *ctx, Slice text) {
    size_t by_class[CLASS_OTHER + 1] = {0}, total = 0;
    Slice rest = text, character = {0};
    for (; character_next(&character, &rest); total++)
        by_class[character_class(character)]++;
    json_add_count(ctx, out, "characters", total);
    json_add_count(ctx, out, "characters_without_spaces", total - by_class[CLASS_SPACE] - by_class[CLASS_LINE_END]);
    json_add_count(ctx, out, "letters", by_class[CLASS_LETTER] + by_class[CLASS_IDEOGRAPH]);
    json_add_count(ctx, out, "words", count_pieces(text, word_next));
    json_add_count(ctx, out, "sentences", sentences_count(text));
    json_add_count(ctx, out, "lines",
                   by_class[CLASS_LINE_END] + (total && character_class(character) != CLASS_LINE_END));
}

/* Matches do not overlap, start and end between characters, and are placed by character from 1. */
static void add_matches(const Analysis *analysis, Slice text, Slice needle) {
    Context *ctx = analysis->ctx;
    bool whole = json_boolean(analysis->arguments, "whole_word", false),
         caseless = json_boolean(analysis->arguments, "ignore_case", false);
    size_t length = count_pieces(needle, character_next), count = 0, free_from = 1;
    Json *positions = json_new_array(ctx);
    Slice previous = {0}, character, start = text;
    for (size_t position = 1; character_next(&character, &text); position++, previous = character, start = text) {
        Slice rest = start, wanted = needle, have, want, after = {0};
        size_t matched = 0;
        while (position >= free_from && character_next(&want, &wanted) && character_next(&have, &rest) &&
               (caseless ? unicode_equal_caseless : slice_equal)(have, want))
            matched++;
        character_next(&after, &rest);
        if (matched < length || (whole && (is_alphanumeric(previous) || is_alphanumeric(after))))
            continue;
        free_from = position + length;
        if (++count <= MOST_POSITIONS)
            json_add_count(ctx, positions, NULL, position);
    }
    json_add_count(ctx, analysis->result, "count", count);
    json_add(analysis->result, "positions", positions);
}

static int compare_frequencies(const void *first, const void *second) {
    const Frequency *a = *(Frequency *const *)first, *b = *(Frequency *const *)second;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->text, b->text);
}

static int add_frequencies(const Analysis *analysis, Slice text, bool of_words) {
    Context *ctx = analysis->ctx;
    Map counts = {0};
    LIST(Frequency *) all = {0};
    text = json_boolean(analysis->arguments, "ignore_case", true) ? slice_of(unicode_fold(ctx, text)) : text;
    for (Slice piece; (of_words ? word_next : character_next)(&piece, &text);) {
        Frequency *found = map_find(&counts, piece);
        if (character_class(piece) <= CLASS_LINE_END)
            continue;
        if (!found) {
            NEED(found = NEW(ctx, Frequency));
            found->text = slice_copy(ctx, piece);
            TRY(map_store(ctx, &counts, piece, found));
            TRY(LIST_ADD(ctx, &all, found));
        }
        found->count++;
    }
    LIST_SORT(&all, compare_frequencies);
    Json *out = json_add_object(ctx, analysis->result, "frequencies");
    for (size_t index = 0; index < all.count && (int64_t)index < json_integer(analysis->arguments, "top", USUAL_TOP);
         index++)
        json_add_count(ctx, out, all.items[index]->text, all.items[index]->count);
    json_add_count(ctx, analysis->result, "frequencies_total", all.count);
    return 0;
}

static int add_nth(const Analysis *analysis, Slice text, const char *key, Segmenter next) {
    int64_t wanted = json_integer(analysis->arguments, key, 0),
            count = json_get(analysis->arguments, key) ? (int64_t)count_pieces(text, next) : -1;
    if (count < 0)
        return 0;
    if (!wanted || wanted > count || wanted < -count)
        return FAIL(analysis->ctx, QUIRE_INVALID_ARGUMENT, "Count from 1, or back from -1.",
                    "there is no %s %" PRId64 ": the text has %" PRId64, key, wanted, count);
    Slice piece = {0};
    for (wanted = wanted > 0 ? wanted : count + wanted + 1; wanted; wanted--)
        next(&piece, &text);
    json_add_string(analysis->ctx, analysis->result, key, slice_copy(analysis->ctx, piece));
    return 0;
}

/* Its letters and digits, whatever their case. */
static TextList letters_of(Context *ctx, Slice text) {
    TextList letters = {0};
    text = slice_of(unicode_fold(ctx, text));
    for (Slice character; character_next(&character, &text);)
        if (is_alphanumeric(character) && LIST_ADD(ctx, &letters, slice_copy(ctx, character)))
            break;
    return letters;
}

static int add_word_play(const Analysis *analysis, Slice text) {
    enum { LONGEST_PALINDROME = 100000 };
    Context *ctx = analysis->ctx;
    Slice other = slice_of(json_string(analysis->arguments, "anagram_of", NULL));
    if (!other.data && text.size > LONGEST_PALINDROME)
        return 0;
    TextList own = letters_of(ctx, text);
    bool same = own.count > 0;
    for (size_t index = 0; index < own.count / 2; index++)
        same &= text_equal(own.items[index], own.items[own.count - 1 - index]);
    json_add_boolean(ctx, analysis->result, "palindrome", same);
    if (!other.data)
        return 0;
    TRY(text_normalise(&other, ctx, other));
    TextList theirs = letters_of(ctx, other);
    LIST_SORT(&own, text_compare);
    LIST_SORT(&theirs, text_compare);
    same = own.count == theirs.count;
    for (size_t index = 0; same && index < own.count; index++)
        same = text_equal(own.items[index], theirs.items[index]);
    json_add_boolean(ctx, analysis->result, "anagram", same);
    return 0;
}

int text_add_analysis(Json *result, Context *ctx, Slice text, const Json *arguments) {
    const Analysis analysis = {ctx, arguments, result};
    const char *frequencies = json_string(arguments, "frequencies", NULL);
    Slice needle = slice_of(json_string(arguments, "count", NULL));
    TRY(text_normalise(&text, ctx, text));
    TRY(text_normalise(&needle, ctx, needle));
    add_totals(result, ctx, text);
    if (needle.size)
        add_matches(&analysis, text, needle);
    if (frequencies)
        TRY(add_frequencies(&analysis, text, text_equal(frequencies, "words")));
    TRY(add_nth(&analysis, text, "word", word_next));
    TRY(add_nth(&analysis, text, "character", character_next));
    return add_word_play(&analysis, text);
}
