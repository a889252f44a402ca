/* Unicode's collation, with the order that Microsoft gives for ASCII under "Default sort orders". */
#include "base/collation.h"

#include "base/icu.h"
#include "base/unicode.h"

static const char punctuation[] = " !\"#$%&()*,./:;?@[\\]^_`{|}~+<=>";

struct Collation {
    Context *ctx;
    uint8_t ranks[128]; /* Of the printable ASCII characters that count. */
    Icu icu;
    UCollator *collator;
};

Collation *collation_new(Context *ctx) {
    Collation *collation = NEW(ctx, Collation);
    if (!collation)
        return NULL;
    collation->ctx = ctx;
    uint8_t rank = 0;
    for (const char *mark = punctuation; *mark; mark++)
        collation->ranks[(uint8_t)*mark] = ++rank;
    for (int digit = '0'; digit <= '9'; digit++)
        collation->ranks[digit] = ++rank;
    for (int letter = 0; letter < 26; letter++)
        collation->ranks['a' + letter] = collation->ranks['A' + letter] = ++rank;
    return collation;
}

static void close_collator(void *object) {
    Collation *collation = object;
    collation->icu.ucol_close(collation->collator);
    collation->collator = NULL;
}

static int open_collator(Collation *collation) {
    Context *ctx = collation->ctx;
    if (collation->collator)
        return 0;
    TRY(icu_load(&collation->icu, ctx));
    BUFFER(rules, ctx);
    BUFFER(units, ctx);
    buffer_add(&rules, "&[last tertiary ignorable]=\\-=\\' &\\ ");
    for (const char *mark = punctuation + 1; *mark; mark++)
        buffer_format(&rules, "<\\%c", *mark);
    int32_t length = icu_from_utf8(&units, buffer_slice(&rules));
    TRY(context_check(ctx));
    UErrorCode code = U_ZERO_ERROR;
    collation->collator =
        collation->icu.ucol_openRules(icu_units(&units), length, UCOL_OFF, UCOL_SECONDARY, NULL, &code);
    TRY(icu_status(ctx, code, "the order of texts"));
    return context_defer(ctx, close_collator, collation);
}

static bool is_passed_over(char c) {
    return c == '-' || c == '\'';
}

/* Of two texts that are alike otherwise, the one with more hyphens and apostrophes comes later. */
static uint8_t count_passed_over(Slice text) {
    enum { MOST = 100 };
    uint8_t count = 0;
    for (size_t at = 0; at < text.size && count < MOST; at++)
        count += is_passed_over(text.data[at]);
    return count;
}

static bool is_printable_ascii(Slice text) {
    for (size_t at = 0; at < text.size; at++)
        if (text.data[at] < ' ' || text.data[at] > '~')
            return false;
    return true;
}

/* The rank of the next character that counts, or 0 at the end. */
static int next_rank(const Collation *collation, Slice *rest) {
    int rank = 0;
    for (; rest->size && !rank; *rest = slice_from(*rest, 1))
        rank = collation->ranks[(uint8_t)rest->data[0]];
    return rank;
}

/* What the collator would say, without the time that it takes to open one. */
static int compare_ascii(const Collation *collation, Slice a, Slice b) {
    for (;;) {
        int one = next_rank(collation, &a), other = next_rank(collation, &b);
        if (one != other || !one)
            return one - other;
    }
}

int collation_compare(int *order, Collation *collation, Slice a, Slice b) {
    *order = 0;
    if (unicode_equal_caseless(a, b))
        return 0;
    if (is_printable_ascii(a) && is_printable_ascii(b)) {
        *order = compare_ascii(collation, a, b);
    } else {
        UErrorCode code = U_ZERO_ERROR;
        TRY(open_collator(collation));
        *order = collation->icu.ucol_strcollUTF8(collation->collator, a.data, (int32_t)MIN(a.size, INT32_MAX), b.data,
                                                 (int32_t)MIN(b.size, INT32_MAX), &code);
        TRY(icu_status(collation->ctx, code, "the order of texts"));
    }
    if (!*order)
        *order = count_passed_over(a) - count_passed_over(b);
    if (!*order) {
        SCRATCH(scratch, collation->ctx);
        *order = strcmp(unicode_fold(&scratch, a), unicode_fold(&scratch, b));
    }
    return 0;
}

const char *collation_ascii_key(const Collation *collation, Context *ctx, Slice text) {
    if (!is_printable_ascii(text))
        return NULL;
    BUFFER(key, ctx);
    Slice rest = text;
    for (int rank; (rank = next_rank(collation, &rest));)
        buffer_put(&key, (char)(rank + 1));
    buffer_format(&key, "\1%c%s", count_passed_over(text) + 2, unicode_fold(ctx, text));
    return buffer_keep(&key, ctx);
}

int collation_key(const char **out, Collation *collation, Context *ctx, Slice text) {
    TRY(open_collator(collation));
    BUFFER(units, ctx);
    BUFFER(key, ctx);
    const char *folded = unicode_fold(ctx, text);
    int32_t length = icu_from_utf8(&units, slice_of(folded)), size = 2 * length + 16, room = 0;
    while (size > room) {
        room = size;
        NEED(buffer_room(&key, (size_t)room));
        size =
            collation->icu.ucol_getSortKey(collation->collator, icu_units(&units), length, (uint8_t *)key.data, room);
    }
    /* ICU ends each level of a key with the byte 1, and the last with a NUL. The ties are one more level. */
    key.size = (size_t)MAX(size, 1) - 1;
    buffer_format(&key, "\1%c%s", count_passed_over(text) + 2, folded);
    *out = buffer_keep(&key, ctx);
    return 0;
}
