/* The longest common subsequence of two texts' words, in which a word counts for more than a space. */
#include "text/words.h"

#include "base/unicode.h"
#include "text/align.h"
#include "text/match.h"

enum { MOST_CELLS = 4000000, FIRST_IDEOGRAPH = 0x2E80, FIRST_HANGUL = 0xAC00 };
enum { SCRAP_WEIGHT = 1, WORD_WEIGHT = 4, LIGHT_ATOM_WEIGHT = 6, ATOM_WEIGHT = 4000 };

typedef struct Word {
    size_t start;
    uint64_t hash;
    uint32_t weight;
} Word;

/* The last one marks the end. */
typedef LIST(Word) WordList;

typedef struct Comparison {
    Context *ctx, *scratch;
    WordList old, wanted;
    CommonList *out;
    size_t first; /* Of those in `out`. */
} Comparison;

void atom_add(Buffer *out, size_t number) {
    buffer_put(out, '\xFF');
    for (int shift = 0; shift < 7 * (ATOM_SIZE - 1); shift += 7)
        buffer_put(out, (char)(0x80 | (number >> shift & 0x7F)));
}

void atom_add_light(Buffer *out, size_t number) {
    atom_add(out, number);
    if (out->size >= ATOM_SIZE)
        out->data[out->size - ATOM_SIZE] = '\xFE';
}

bool atom_is_in(Slice text) {
    return text.size && (memchr(text.data, 0xFF, text.size) || memchr(text.data, 0xFE, text.size));
}

static bool joins_words(int32_t character) {
    return character_is_of_word(character) && (character < FIRST_IDEOGRAPH || character >= FIRST_HANGUL);
}

/* 1,250.50 and Buyer's are one word each. */
static bool continues_word(int32_t previous, Slice rest) {
    int32_t character = character_plain(utf8_next(&rest)), next = rest.size ? utf8_next(&rest) : ' ';
    if (character == '.' || character == ',')
        return previous >= '0' && previous <= '9' && next >= '0' && next <= '9';
    return joins_words(character == '\'' ? next : character);
}

static Word take_word(Slice *rest, bool exact) {
    Word word = {.weight = SCRAP_WEIGHT};
    if (*rest->data == '\xFF' || *rest->data == '\xFE') {
        Slice atom = {rest->data, MIN(rest->size, ATOM_SIZE)};
        *rest = slice_from(*rest, atom.size);
        return (Word){.hash = hash_bytes(atom, 1), .weight = *atom.data == '\xFF' ? ATOM_WEIGHT : LIGHT_ATOM_WEIGHT};
    }
    int32_t character;
    bool runs_on = false;
    do {
        bool is_latin = is_letter(*rest->data);
        character = utf8_next(rest);
        character = exact || is_latin ? character : character_plain(character);
        word.hash = (word.hash + (uint32_t)character + 1) * UINT64_C(0x9E3779B97F4A7C15);
        word.hash ^= word.hash >> 29;
        word.weight = is_latin || character_is_of_word(character) ? WORD_WEIGHT : word.weight;
        runs_on = runs_on || is_latin || joins_words(character);
    } while (runs_on && rest->size &&
             (is_letter(*rest->data) || (*rest->data != ' ' && continues_word(character, *rest))));
    return word;
}

size_t words_count(Slice text) {
    size_t count = 0;
    while (text.size)
        count += take_word(&text, true).weight == WORD_WEIGHT;
    return count;
}

static int split(WordList *out, Context *ctx, Slice text, bool exact) {
    out->count = 0;
    for (Slice rest = text; rest.size;) {
        size_t start = text.size - rest.size;
        Word word = take_word(&rest, exact);
        word.start = start;
        TRY(LIST_ADD(ctx, out, word));
    }
    return LIST_ADD(ctx, out, (Word){.start = text.size});
}

static bool alike(const Comparison *comparison, size_t old, size_t wanted) {
    return comparison->old.items[old].hash == comparison->wanted.items[wanted].hash;
}

static int add_pair(Comparison *comparison, size_t old_index, size_t new_index) {
    const Word *old = &comparison->old.items[old_index], *wanted = &comparison->wanted.items[new_index];
    CommonList *out = comparison->out;
    Common *last = out->count > comparison->first ? &out->items[out->count - 1] : NULL;
    Common pair = {old->start, old[1].start, wanted->start, wanted[1].start, old->weight == SCRAP_WEIGHT};
    if (!last || last->old_end != pair.old_start || last->new_end != pair.new_start)
        return LIST_ADD(comparison->ctx, out, pair);
    *last = (Common){last->old_start, pair.old_end, last->new_start, pair.new_end, last->is_scrap && pair.is_scrap};
    return 0;
}

/* A stretch of each text, in words. */
typedef struct Stretch {
    size_t old, wanted, rows, columns;
} Stretch;

/* Too many to weigh each against each, so the words that occur once anchor them. */
static int match_by_anchors(Comparison *comparison, Stretch part) {
    Prints old = {0}, wanted = {0};
    Pairings pairs;
    for (size_t row = 0; row < part.rows; row++)
        TRY(LIST_ADD(comparison->scratch, &old, (Print){.hash = comparison->old.items[part.old + row].hash}));
    for (size_t column = 0; column < part.columns; column++)
        TRY(LIST_ADD(comparison->scratch, &wanted,
                     (Print){.hash = comparison->wanted.items[part.wanted + column].hash}));
    TRY(align(&pairs, comparison->scratch, &old, &wanted, false));
    EACH (pair, &pairs)
        if (pair->before != UNPAIRED && pair->after != UNPAIRED &&
            alike(comparison, part.old + pair->before, part.wanted + pair->after))
            TRY(add_pair(comparison, part.old + pair->before, part.wanted + pair->after));
    return 0;
}

static int match_middle(Comparison *comparison, Stretch part) {
    if (!part.rows || !part.columns)
        return 0;
    if (part.rows > MOST_CELLS / part.columns)
        return match_by_anchors(comparison, part);
    size_t width = part.columns + 1;
    uint32_t *scores = NEW_ARRAY(comparison->scratch, uint32_t, (part.rows + 1) * width);
    NEED(scores);
    for (size_t row = part.rows; row--;) {
        for (size_t column = part.columns; column--;) {
            uint32_t *score = &scores[row * width + column];
            *score = alike(comparison, part.old + row, part.wanted + column)
                         ? score[width + 1] + comparison->old.items[part.old + row].weight
                         : MAX(score[1], score[width]);
        }
    }
    for (size_t row = 0, column = 0; row < part.rows && column < part.columns;) {
        if (alike(comparison, part.old + row, part.wanted + column))
            TRY(add_pair(comparison, part.old + row++, part.wanted + column++));
        else if (scores[(row + 1) * width + column] >= scores[row * width + column + 1])
            row++;
        else
            column++;
    }
    return 0;
}

/* The nearest place ahead at which the texts go on alike for a good while, as the stretch before it. */
static bool find_next_phrase(Stretch *gap, const Comparison *comparison, Stretch rest) {
    enum { PHRASE = 12, FARTHEST = 24 };
    for (size_t distance = 0; distance <= FARTHEST; distance++) {
        for (size_t row = 0; row <= distance; row++) {
            size_t column = distance - row, length = 0;
            while (length < PHRASE && row + length < rest.rows && column + length < rest.columns &&
                   alike(comparison, rest.old + row + length, rest.wanted + column + length))
                length++;
            *gap = (Stretch){rest.old, rest.wanted, row, column};
            if (length == PHRASE)
                return true;
        }
    }
    return false;
}

/* A long text with a few small changes is gone through once, and only the changes are weighed. */
static int match_by_phrases(Comparison *comparison, Stretch rest) {
    for (Stretch gap; find_next_phrase(&gap, comparison, rest);) {
        TRY(match_middle(comparison, gap));
        rest =
            (Stretch){rest.old + gap.rows, rest.wanted + gap.columns, rest.rows - gap.rows, rest.columns - gap.columns};
        for (; rest.rows && rest.columns && alike(comparison, rest.old, rest.wanted); rest.rows--, rest.columns--)
            TRY(add_pair(comparison, rest.old++, rest.wanted++));
    }
    return match_middle(comparison, rest);
}

static int find_common(CommonList *out, Context *ctx, Slice old, Slice wanted, bool exact, bool is_hasty) {
    SCRATCH(scratch, ctx);
    Comparison comparison = {ctx, &scratch, .out = out, .first = out->count};
    TRY(split(&comparison.old, &scratch, old, exact));
    TRY(split(&comparison.wanted, &scratch, wanted, exact));
    size_t olds = comparison.old.count - 1, news = comparison.wanted.count - 1, head = 0, tail = 0;
    while (head < MIN(olds, news) && alike(&comparison, head, head))
        head++;
    if (head == olds && head == news && !exact && !slice_equal(old, wanted))
        return find_common(out, ctx, old, wanted, true, is_hasty);
    while (head + tail < MIN(olds, news) && alike(&comparison, olds - tail - 1, news - tail - 1))
        tail++;
    for (size_t index = 0; index < head; index++)
        TRY(add_pair(&comparison, index, index));
    Stretch middle = {head, head, olds - head - tail, news - head - tail};
    TRY(is_hasty ? match_by_phrases(&comparison, middle) : match_middle(&comparison, middle));
    for (; tail; tail--)
        TRY(add_pair(&comparison, olds - tail, news - tail));
    return LIST_ADD(ctx, out, (Common){old.size, old.size, wanted.size, wanted.size, false});
}

int words_in_common(CommonList *out, Context *ctx, Slice old, Slice wanted, bool exact) {
    return find_common(out, ctx, old, wanted, exact, false);
}

int words_in_common_by_phrases(CommonList *out, Context *ctx, Slice old, Slice wanted) {
    return find_common(out, ctx, old, wanted, true, !old.size || !memchr(old.data, 0xFF, old.size));
}

int words_are_shared(bool *out, Context *ctx, Slice old, Slice wanted) {
    CommonList commons = {0};
    *out = slice_equal(old, wanted);
    TRY(*out ? 0 : words_in_common(&commons, ctx, old, wanted, false));
    EACH (common, &commons)
        *out |= !common->is_scrap && common->old_end > common->old_start;
    return 0;
}
