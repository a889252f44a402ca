#include "text/match.h"

#include "base/unicode.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <utf8proc.h>

enum { MOST_STEPS = 2000000, MOST_HEAP_KIB = 16384 };

struct Matcher {
    Context *ctx;
    Slice find;
    bool exact, lowers, whole_word, drops_accents;
    bool joins_lines; /* A line break, with the spaces beside it, is the space between two words of `find`. */
    bool skips_unseen;
    pcre2_code *pattern;
    pcre2_match_data *groups;
    pcre2_match_context *limits;
    Buffer folded;
    LIST(size_t) origins; /* For each byte of `folded` and its end, the offset in the text. Empty if they are one. */
};

int32_t character_plain(int32_t character) {
    if (character == 0x2018 || character == 0x2019 || character == 0x201A || character == 0x02BC)
        return '\'';
    if (character >= 0x201C && character <= 0x201E)
        return '"';
    if (character == 0xA0 || character == 0x202F || character == 0x2007)
        return ' ';
    if (character == 0xB5) /* The micro sign is the Greek letter. */
        return 0x3BC;
    return character == 0x2010 || character == 0x2011 ? '-' : character;
}

bool character_is_of_word(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

/* Those of Latin, Greek and Cyrillic, and the vowel points of Hebrew and Arabic. */
static bool is_accent(int32_t character) {
    return character >= 0x300 && character <= 0x65F && utf8proc_category(character) == UTF8PROC_CATEGORY_MN;
}

void character_add_bare(Buffer *out, int32_t character) {
    /* Unicode does not take these apart. */
    static const struct {
        int32_t letter;
        const char *bare;
    } letters[] = {{0xDF, "ss"},  {0x1E9E, "SS"}, {0xC6, "AE"}, {0xE6, "ae"}, {0x152, "OE"},
                   {0x153, "oe"}, {0xD8, "O"},    {0xF8, "o"},  {0x110, "D"}, {0x111, "d"},
                   {0x126, "H"},  {0x127, "h"},   {0x131, "i"}, {0x141, "L"}, {0x142, "l"}};
    int32_t parts[4];
    if (character < 0xC0 || character >= 0x2000) {
        utf8_add(out, character);
        return;
    }
    for (size_t index = 0; index < COUNT(letters); index++) {
        if (letters[index].letter == character) {
            buffer_add(out, letters[index].bare);
            return;
        }
    }
    utf8proc_ssize_t count = utf8proc_decompose_char(character, parts, COUNT(parts), UTF8PROC_DECOMPOSE, NULL);
    if (!is_accent(character))
        utf8_add(out,
                 count > 1 && count <= (utf8proc_ssize_t)COUNT(parts) && is_accent(parts[1]) ? parts[0] : character);
}

static int32_t fold_character(const Matcher *matcher, int32_t character) {
    character = matcher->exact ? character : character_plain(character);
    return matcher->lowers ? utf8proc_tolower(character) : character;
}

/* A soft hyphen, a space of no width and a word joiner only say where a line may break. */
static bool is_unseen(int32_t character) {
    return character == 0xAD || character == 0x200B || character == 0x2060;
}

static int32_t first_character(Slice text) {
    return text.size ? utf8_next(&text) : ' ';
}

static size_t last_start(Slice text) {
    size_t start = text.size - (text.size > 0);
    while (start && (text.data[start] & 0xC0) == 0x80)
        start--;
    return start;
}

static int32_t last_character(Slice text) {
    return first_character(slice_from(text, last_start(text)));
}

Slice text_as_seen(Context *ctx, Slice text) {
    BUFFER(seen, ctx);
    const char *start = text.data;
    for (Slice rest = text; rest.size;) {
        const char *at = rest.data;
        if (!is_unseen(utf8_next(&rest)))
            continue;
        buffer_append(&seen, slice_between(start, at));
        start = rest.data;
    }
    if (start == text.data)
        return text;
    buffer_append(&seen, slice_between(start, text.data + text.size));
    return slice_of(buffer_keep(&seen, ctx));
}

static bool needs_folding(const Matcher *matcher, Slice text) {
    for (size_t at = 0; at < text.size && !matcher->exact; at++)
        if (text.data[at] == '\xE2' || text.data[at] == '\xC2' || text.data[at] == '\xCA' ||
            (matcher->drops_accents && (uint8_t)text.data[at] >= 0x80))
            return true;
    return matcher->lowers || (matcher->joins_lines && text.size && memchr(text.data, '\n', text.size));
}

/* The size of the spaces at the start of a text, if there is one line break among them. */
static size_t break_size(Slice text) {
    size_t size = 0, breaks = 0;
    for (; size < text.size && (text.data[size] == ' ' || text.data[size] == '\n'); size++)
        breaks += text.data[size] == '\n';
    return breaks == 1 ? size : 0;
}

static int fold(Slice *out, Matcher *matcher, Slice text) {
    *out = text;
    matcher->folded.size = matcher->origins.count = 0;
    if (!needs_folding(matcher, text))
        return 0;
    for (Slice rest = text; rest.size;) {
        size_t origin = text.size - rest.size;
        bool follows_space = origin && (text.data[origin - 1] == ' ' || text.data[origin - 1] == '\n');
        size_t gap = matcher->joins_lines && !follows_space ? break_size(rest) : 0;
        int32_t character = gap ? ' ' : utf8_next(&rest);
        rest = slice_from(rest, gap);
        if (matcher->skips_unseen && is_unseen(character))
            continue;
        if (character < 0)
            buffer_put(&matcher->folded, '\xFF');
        else if (matcher->drops_accents)
            character_add_bare(&matcher->folded, fold_character(matcher, character));
        else
            utf8_add(&matcher->folded, fold_character(matcher, character));
        while (matcher->origins.count < matcher->folded.size)
            TRY(LIST_ADD(matcher->ctx, &matcher->origins, origin));
    }
    *out = buffer_slice(&matcher->folded);
    return LIST_ADD(matcher->ctx, &matcher->origins, text.size);
}

static size_t origin_of(const Matcher *matcher, size_t offset) {
    return offset < matcher->origins.count ? matcher->origins.items[offset] : offset;
}

static void release_pattern(void *object) {
    Matcher *matcher = object;
    pcre2_match_context_free(matcher->limits);
    pcre2_match_data_free(matcher->groups);
    pcre2_code_free(matcher->pattern);
}

static int compile(Matcher *matcher, bool ignores_case) {
    int code;
    size_t offset;
    uint32_t options =
        PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C | (ignores_case ? PCRE2_CASELESS : 0);
    matcher->pattern = pcre2_compile((PCRE2_SPTR)matcher->find.data, matcher->find.size, options, &code, &offset, NULL);
    if (!matcher->pattern && code == PCRE2_ERROR_HEAP_FAILED)
        return call_out_of_memory(matcher->ctx->call);
    if (!matcher->pattern) {
        PCRE2_UCHAR reason[160];
        pcre2_get_error_message(code, reason, sizeof reason);
        return FAIL(matcher->ctx, QUIRE_INVALID_ARGUMENT,
                    "Write it in PCRE2's syntax, or leave out regex to find plain text.",
                    "the pattern is wrong at byte %zu: %s", offset, (const char *)reason);
    }
    TRY(context_defer(matcher->ctx, release_pattern, matcher));
    matcher->groups = pcre2_match_data_create_from_pattern(matcher->pattern, NULL);
    matcher->limits = pcre2_match_context_create(NULL);
    if (!matcher->groups || !matcher->limits)
        return call_out_of_memory(matcher->ctx->call);
    pcre2_set_match_limit(matcher->limits, MOST_STEPS);
    pcre2_set_heap_limit(matcher->limits, MOST_HEAP_KIB);
    return 0;
}

int matcher_open(Matcher **out, Context *ctx, const Json *op) {
    Matcher *matcher = *out = NEW(ctx, Matcher);
    NEED(matcher);
    bool is_pattern = json_boolean(op, "regex", false), ignores_case = json_boolean(op, "ignore_case", false);
    *matcher = (Matcher){.ctx = ctx,
                         .exact = json_boolean(op, "exact", false),
                         .lowers = ignores_case && !is_pattern,
                         .whole_word = json_boolean(op, "whole_word", false)};
    TRY(buffer_attach(&matcher->folded, ctx));
    Slice given = slice_of(json_string(op, "find", ""));
    /* A text that begins or ends with such a character is after that character. */
    matcher->skips_unseen =
        !is_pattern && !matcher->exact && !is_unseen(first_character(given)) && !is_unseen(last_character(given));
    TRY(fold(&matcher->find, matcher, given));
    matcher->find = slice_keep(ctx, matcher->find);
    Slice find = matcher->find;
    matcher->joins_lines = !is_pattern && !matcher->exact && find.size && slice_trim(find).size == find.size &&
                           memchr(find.data, ' ', find.size) && !memchr(find.data, '\n', find.size);
    return is_pattern ? compile(matcher, ignores_case) : 0;
}

void matcher_drop_accents(Matcher *matcher) {
    matcher->drops_accents = true;
}

/* Thai, Lao, Burmese, Khmer, Chinese and Japanese put no space between words, nor Korean before a name's particle. */
static bool is_unspaced(int32_t character) {
    static const int32_t ranges[][2] = {{0x0E00, 0x0EFF}, {0x1000, 0x109F}, {0x1780, 0x17FF}, {0x3005, 0x9FFF},
                                        {0xAC00, 0xD7A3}, {0xF900, 0xFAFF}, {0xFF66, 0xFF9F}, {0x20000, 0x3FFFF}};
    for (size_t index = 0; index < COUNT(ranges); index++)
        if (character >= ranges[index][0] && character <= ranges[index][1])
            return true;
    return false;
}

/* In rising order of what speaks against a whole word. */
typedef enum Edge { EDGE_FREE, EDGE_UNKNOWN, EDGE_IN_WORD } Edge;

static Edge edge_between(int32_t inside, int32_t outside) {
    if (!character_is_of_word(outside) || is_unspaced(inside) != is_unspaced(outside))
        return EDGE_FREE;
    return is_unspaced(outside) ? EDGE_UNKNOWN : EDGE_IN_WORD;
}

/* Whether a space of no width, which parts words, was skipped just before this offset of the folded text. */
static bool follows_unseen_space(const Matcher *matcher, Slice original, size_t offset) {
    return matcher->skips_unseen && last_character((Slice){original.data, origin_of(matcher, offset)}) == 0x200B;
}

static int stands_alone(bool *out, const Matcher *matcher, Slice original, Slice text, const Match *match) {
    enum { SHOWN_AROUND = 12 };
    Slice before = {text.data, match->start}, found = {text.data + match->start, match->end - match->start},
          after = slice_from(text, match->end);
    Edge start = edge_between(first_character(found), last_character(before)),
         end = edge_between(last_character(found), first_character(after));
    if (follows_unseen_space(matcher, original, match->start))
        start = EDGE_FREE;
    if (follows_unseen_space(matcher, original, match->end))
        end = EDGE_FREE;
    *out = start == EDGE_FREE && end == EDGE_FREE;
    if (MAX(start, end) != EDGE_UNKNOWN)
        return 0;
    Slice around =
        slice_between(utf8_tail(before, SHOWN_AROUND).data, after.data + utf8_head(after, SHOWN_AROUND).size);
    return FAIL(matcher->ctx, QUIRE_REFUSED,
                "Leave whole_word out. To spare a longer word, give regex and a pattern such as AB(?!C).",
                "whole_word cannot tell where words end in a script that runs them together: \"%.*s\"",
                SLICE_ARGS(around));
}

/* Leaves `out` empty when there is no further match. */
static int find_next(Match *out, const Matcher *matcher, Slice text, size_t from) {
    *out = (Match){0};
    if (!matcher->pattern) {
        const char *found = memmem(text.data + from, text.size - from, matcher->find.data, matcher->find.size);
        if (found)
            *out = (Match){(size_t)(found - text.data), (size_t)(found - text.data) + matcher->find.size, NULL};
        return 0;
    }
    int found = pcre2_match(matcher->pattern, (PCRE2_SPTR)text.data, text.size, from, PCRE2_NOTEMPTY, matcher->groups,
                            matcher->limits);
    if (found == PCRE2_ERROR_NOMEMORY)
        return call_out_of_memory(matcher->ctx->call);
    if (found < PCRE2_ERROR_NOMATCH)
        return FAIL(matcher->ctx, QUIRE_LIMIT_EXCEEDED,
                    "Simplify the pattern: a repeat inside a repeat is the usual cause.",
                    "the pattern needs more than the limit of %d steps for one match", MOST_STEPS);
    const size_t *bounds = pcre2_get_ovector_pointer(matcher->groups);
    if (found > 0 && bounds[0] >= from)
        *out = (Match){bounds[0], bounds[1], NULL};
    return context_check(matcher->ctx);
}

static int expand_groups(const char **out, const Matcher *matcher, Slice text, const char *with) {
    BUFFER(expanded, matcher->ctx);
    const size_t *bounds = pcre2_get_ovector_pointer(matcher->groups);
    for (const char *at = with; *at; at++) {
        if (*at != '$' || !is_digit(at[1])) {
            buffer_put(&expanded, *at);
            at += *at == '$' && at[1] == '$';
            continue;
        }
        size_t group = (size_t)(*++at - '0');
        if (group >= pcre2_get_ovector_count(matcher->groups))
            return FAIL(matcher->ctx, QUIRE_INVALID_ARGUMENT, "Write $$ for a dollar sign.",
                        "the pattern has no group $%zu", group);
        if (bounds[2 * group] < bounds[2 * group + 1])
            buffer_append(&expanded, slice_between(text.data + origin_of(matcher, bounds[2 * group]),
                                                   text.data + origin_of(matcher, bounds[2 * group + 1])));
    }
    *out = buffer_keep(&expanded, matcher->ctx);
    return 0;
}

int matcher_find(MatchList *out, Matcher *matcher, Slice text, const char *with) {
    Slice folded;
    TRY(fold(&folded, matcher, text));
    for (size_t from = 0; from < folded.size;) {
        Match match;
        TRY(find_next(&match, matcher, folded, from));
        if (match.end <= match.start)
            break;
        bool is_wanted = true;
        if (matcher->whole_word)
            TRY(stands_alone(&is_wanted, matcher, text, folded, &match));
        if (!is_wanted) {
            from = match.start + 1;
            continue;
        }
        from = match.end;
        match = (Match){origin_of(matcher, match.start), origin_of(matcher, match.end), with};
        while (matcher->skips_unseen && is_unseen(last_character((Slice){text.data, match.end})))
            match.end = last_start((Slice){text.data, match.end});
        if (matcher->pattern && with && strchr(with, '$'))
            TRY(expand_groups(&match.with, matcher, text, with));
        TRY(LIST_ADD(matcher->ctx, out, match));
    }
    return 0;
}

const char *matches_applied(Context *ctx, Slice text, const MatchList *matches) {
    BUFFER(changed, ctx);
    size_t at = 0;
    EACH (match, matches) {
        buffer_append(&changed, (Slice){text.data + at, match->start - at});
        buffer_add(&changed, match->with);
        at = match->end;
    }
    buffer_append(&changed, slice_from(text, at));
    return buffer_keep(&changed, ctx);
}
