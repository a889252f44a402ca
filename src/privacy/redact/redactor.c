#include "privacy/redact/redactor.h"

#include "base/unicode.h"
#include "xlsx/names.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { LONGEST_SHEET_NAME = 31, LONGEST_BOOKMARK = 40, LONGEST_FIND = 500 };

/* Soft hyphens and characters of no width show nothing, and a name may be broken over lines or spelled in an address.
 */
#define UNSEEN "[\\x{AD}\\x{200B}-\\x{200D}\\x{2060}\\x{FEFF}]*+"
#define GAP "(?:\\s++|_|\\+|%20)"

static void add_literal(Buffer *out, Slice text) {
    bool was_space = false;
    for (Slice rest = slice_trim(text); rest.size;) {
        int32_t character = character_plain(utf8_next(&rest));
        bool is_gap = character < 0x80 && is_space((char)character);
        if (is_gap && !was_space)
            buffer_add(out, GAP);
        else if (!is_gap)
            buffer_format(out, "\\x{%X}%s", (unsigned)character, rest.size ? UNSEEN : "");
        was_space = is_gap;
    }
}

/* An accent is one character with its letter, or one of its own. */
static const char *pattern_of(Context *ctx, const char *text) {
    BUFFER(pattern, ctx);
    char *composed = (char *)utf8proc_NFC((const uint8_t *)text), *apart = (char *)utf8proc_NFD((const uint8_t *)text);
    if (!composed || !apart)
        call_out_of_memory(ctx->call);
    add_literal(&pattern, slice_of(apart));
    if (!text_equal(composed, apart)) {
        buffer_put(&pattern, '|');
        add_literal(&pattern, slice_of(composed));
    }
    free(composed);
    free(apart);
    return buffer_keep(&pattern, ctx);
}

static const char *bare_pattern_of(Context *ctx, const char *text) {
    BUFFER(bare, ctx);
    for (Slice rest = slice_of(text); rest.size;)
        character_add_bare(&bare, utf8_next(&rest));
    return pattern_of(ctx, buffer_text(&bare));
}

static int open_pattern(Matcher **out, Context *ctx, const Json *op, const char *pattern) {
    Json *search = json_new_object(ctx);
    json_add_string(ctx, search, "find", pattern);
    json_add_flag(ctx, search, "regex", true);
    json_add_flag(ctx, search, "ignore_case", true);
    json_add_flag(ctx, search, "whole_word", json_boolean(op, "whole_word", false));
    return matcher_open(out, ctx, search);
}

static int add_target(Redactor *redactor, const Json *op, const char *find) {
    Context *ctx = redactor->ctx;
    Target target = {.find = find};
    if (!slice_trim(slice_of(find)).size || utf8_length(slice_of(find)) > LONGEST_FIND)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give words, and a long passage as several of its sentences.",
                    "each of find must have 1 to %d characters that are not all spaces", LONGEST_FIND);
    TRY(open_pattern(&target.matcher, ctx, op, redactor->has_patterns ? find : pattern_of(ctx, find)));
    if (!redactor->has_patterns) {
        TRY(open_pattern(&target.bare, ctx, op, bare_pattern_of(ctx, find)));
        matcher_drop_accents(target.bare);
    }
    redactor->may_match_numbers |= redactor->has_patterns || strpbrk(find, "0123456789");
    return LIST_ADD(ctx, &redactor->targets, target);
}

/* With a `filler`, one stands for each run of characters that are no letters or digits. Else the `banned` ones go. */
static const char *fitted(Context *ctx, const char *with, const char *banned, char filler) {
    BUFFER(out, ctx);
    bool is_pending = false;
    for (Slice rest = slice_of(with); rest.size;) {
        int32_t character = utf8_next(&rest);
        bool is_plain =
            filler == '-' ? character < 0x80 && character_is_of_word(character) : character_is_of_word(character);
        if (filler ? !is_plain : character < ' ' || (character < 0x80 && strchr(banned, character))) {
            is_pending = filler && out.size;
            continue;
        }
        buffer_repeat(&out, filler, is_pending);
        utf8_add(&out, character);
        is_pending = false;
    }
    return out.size ? buffer_keep(&out, ctx) : "redacted";
}

int redactor_open(Redactor **out, Context *ctx, const Json *op) {
    Redactor *redactor = *out = NEW(ctx, Redactor);
    const char *with = json_string(op, "with", "[redacted]");
    NEED(redactor);
    *redactor = (Redactor){.ctx = ctx,
                           .has_patterns = json_boolean(op, "regex", false),
                           .spares_words = !json_boolean(op, "regex", false) && !json_get(op, "whole_word"),
                           .stand_ins = {[AS_TEXT] = with,
                                         [AS_KEY] = with,
                                         [AS_IDENTIFIER] = fitted(ctx, with, "", '_'),
                                         [AS_SHEET] = fitted(ctx, with, "[]:*?/\\'", 0),
                                         [AS_QUOTED] = *with ? fitted(ctx, with, "\"\\", 0) : "",
                                         [AS_ADDRESS] = fitted(ctx, with, "", '-')}};
    if (json_string(op, "find", NULL))
        TRY(add_target(redactor, op, json_string(op, "find", "")));
    EACH_JSON (find, json_get(op, "find"))
        TRY(add_target(redactor, op, find->valuestring));
    if (redactor_sees(redactor, slice_of(with)))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give with a text that none of find matches, such as \"█████\".",
                    "\"%s\", which would stand in for the text, is itself a match", text_brief(ctx, with, 60));
    return redactor->status;
}

static int compare_matches(const void *a, const void *b) {
    const Match *left = a, *right = b;
    return (left->start > right->start) - (left->start < right->start);
}

static int find_other_spellings(MatchList *matches, const Target *target, Slice text) {
    size_t first = matches->count, kept = first;
    TRY(matcher_find(matches, target->bare, text, NULL));
    for (size_t index = first; index < matches->count; index++)
        if (is_other_spelling(text, &matches->items[index], target->find))
            matches->items[kept++] = matches->items[index];
    matches->count = kept;
    return 0;
}

/* Matches that overlap become one, so that nothing is left of either. */
static size_t collect(Redactor *redactor, Slice text, bool notes) {
    MatchList *matches = &redactor->matches;
    size_t kept = 0;
    bool is_plain = utf8_is_ascii(text);
    matches->count = 0;
    EACH (target, &redactor->targets) {
        size_t before = matches->count;
        if (!redactor->status && text.size)
            redactor->status = matcher_find(matches, target->matcher, text, NULL);
        if (!redactor->status && text.size && target->bare && !(is_plain && utf8_is_ascii(slice_of(target->find))))
            redactor->status = find_other_spellings(matches, target, text);
        target->is_found |= notes && matches->count > before;
    }
    LIST_SORT(matches, compare_matches);
    EACH (match, matches) {
        if (kept && match->start < matches->items[kept - 1].end)
            matches->items[kept - 1].end = MAX(matches->items[kept - 1].end, match->end);
        else
            matches->items[kept++] = *match;
    }
    return matches->count = kept;
}

bool redactor_sees(Redactor *redactor, Slice text) {
    return collect(redactor, text, false);
}

bool redactor_count(Redactor *redactor, size_t count) {
    if (count && !redactor->count)
        redactor->first_part = text_copy(redactor->ctx, redactor->part);
    redactor->count += count;
    return count && !redactor->is_searching;
}

static void take(Redactor *redactor, Slice text, TextForm form) {
    Context *ctx = redactor->ctx;
    size_t *uses = NEW(ctx, size_t);
    if (!redactor->status)
        redactor->status = map_put(ctx, &redactor->taken[form], unicode_fold(ctx, text), uses);
}

/* Leaves one match that covers all of a name, which is cut to the length that Office allows. */
static const char *legal_name(Redactor *redactor, Slice text, TextForm form, const char *suffix) {
    Context *ctx = redactor->ctx;
    const char *name = matches_applied(redactor->ctx, text, &redactor->matches);
    size_t longest = form == AS_SHEET ? LONGEST_SHEET_NAME : MAX(LONGEST_BOOKMARK, text.size);
    if (form == AS_IDENTIFIER && name_check(ctx, name))
        name = text_format(ctx, "_%s", name);
    Slice stem = slice_of(name);
    while (utf16_length(stem) + strlen(suffix) > longest)
        stem = utf8_head(stem, stem.size - 1);
    return text_format(ctx, "%.*s%s", SLICE_ARGS(stem), suffix);
}

static const char *numbered(Redactor *redactor, Slice text, TextForm form, size_t number) {
    Context *ctx = redactor->ctx;
    const char *suffix = number > 1 ? text_format(ctx, "%c%zu", form == AS_IDENTIFIER ? '_' : ' ', number) : "";
    if (form != AS_KEY)
        return legal_name(redactor, text, form, suffix);
    Match *last = &redactor->matches.items[redactor->matches.count - 1];
    last->with = text_format(ctx, "%s%s", redactor->stand_ins[form], suffix);
    return matches_applied(redactor->ctx, text, &redactor->matches);
}

/* The second text that would become "Client" becomes "Client 2". Office tells no two apart by their letter case. */
static void keep_apart(Redactor *redactor, Slice text, TextForm form) {
    Context *ctx = redactor->ctx;
    const char *key = unicode_fold(ctx, text);
    size_t *number = map_get(&redactor->given[form], key);
    if (!number && (number = NEW(ctx, size_t)) != NULL) {
        size_t *uses = map_get(&redactor->taken[form], unicode_fold(ctx, slice_of(numbered(redactor, text, form, 1))));
        *number = uses ? MAX(*uses, 1) + 1 : 1;
        while (map_get(&redactor->taken[form], unicode_fold(ctx, slice_of(numbered(redactor, text, form, *number)))))
            ++*number;
        if (uses)
            *uses = *number;
        take(redactor, slice_of(numbered(redactor, text, form, *number)), form);
        if (!redactor->status)
            redactor->status = map_put(ctx, &redactor->given[form], key, number);
    }
    const char *whole = numbered(redactor, text, form, number ? *number : 1);
    if (form != AS_KEY) {
        redactor->matches.items[0] = (Match){0, text.size, whole};
        redactor->matches.count = 1;
    }
}

bool redactor_find(Redactor *redactor, Slice text, TextForm form) {
    bool is_name = form == AS_IDENTIFIER || form == AS_SHEET,
         keeps_apart = is_name || (form == AS_KEY && *redactor->stand_ins[form]);
    size_t count = collect(redactor, text, true);
    /* The search that comes first learns the names that a stand-in must not take. */
    if (!count && keeps_apart && redactor->is_searching &&
        unicode_find_caseless(text, slice_of(redactor->stand_ins[form])).data)
        take(redactor, text, form);
    if (!redactor_count(redactor, count))
        return false;
    EACH (match, &redactor->matches)
        match->with = redactor->stand_ins[form];
    if (keeps_apart)
        keep_apart(redactor, text, form);
    return true;
}

const char *redact_string(Redactor *redactor, const char *text, TextForm form) {
    return redactor_find(redactor, slice_of(text), form)
               ? matches_applied(redactor->ctx, slice_of(text), &redactor->matches)
               : NULL;
}
