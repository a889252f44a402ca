#include "base/file.h"
#include "base/segments.h"
#include "base/unicode.h"
#include "tools/tool.h"
#include "xlsx/read/scan.h"

enum { MOST_POSITIONS = 100, USUAL_TOP = 20 };

typedef bool (*Segmenter)(Slice *piece, Slice *rest);

typedef struct Frequency {
    const char *text;
    size_t count;
} Frequency;

static void add_texts(Buffer *out, const Json *value) {
    if (*json_string(value, "text", ""))
        buffer_format(out, "%s%s", out->size ? "\n" : "", json_string(value, "text", ""));
    EACH_JSON (member, value)
        add_texts(out, member);
}

static int add_cells(Buffer *out, Package *package) {
    Workbook *book;
    TRY(workbook_open(&book, package));
    EACH (sheet, &book->sheets) {
        SCRATCH(pass, book->ctx);
        Scan *scan;
        TRY(scan_open(&scan, &pass, *sheet, WHOLE_SHEET));
        for (bool more = true; more;) {
            TRY(scan_next(&more, scan));
            for (size_t index = 0; more && index < scan->row.cells.count; index++) {
                buffer_add(out, index ? "\t" : out->size ? "\n" : "");
                TRY(value_add_displayed(out, scan->scratch, book, &scan->row.cells.items[index]));
            }
        }
    }
    return 0;
}

/* Of a document, the body and its notes, as Word counts: not headers, footers or comments. */
static int text_of_file(Slice *out, ToolCall *call, const char *path) {
    Context *ctx = call->ctx;
    Input input;
    Json *content;
    int file;
    BUFFER(text, ctx);
    TRY(tool_open(&input, call, path));
    if (tool_is_plain(&input) || text_equal(input.kind.format, "csv"))
        return tool_text_of_plain(out, call, &input);
    TRY(tool_modernise(&input, call, true));
    if (input.kind.family == FAMILY_WORKBOOK) {
        TRY(add_cells(&text, input.kind.package));
    } else {
        TRY(file_temporary(&file, ctx));
        TRY(tool_write_view(ctx, &input, VIEW_JSON, NULL, file));
        TRY(file_read_all(&text, ctx, file));
        TRY(json_parse(&content, ctx, buffer_slice(&text), path));
        text.size = 0;
        EACH_JSON (list, content)
            add_texts(&text, text_in(list->string, "blocks footnotes endnotes slides") ? list : NULL);
    }
    *out = slice_keep(ctx, buffer_slice(&text));
    return 0;
}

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
static void add_matches(ToolCall *call, Slice text, Slice needle) {
    Context *ctx = call->ctx;
    bool whole = json_boolean(call->arguments, "whole_word", false),
         caseless = json_boolean(call->arguments, "ignore_case", false);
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
    json_add_count(ctx, call->result, "count", count);
    json_add(call->result, "positions", positions);
}

static int compare_frequencies(const void *first, const void *second) {
    const Frequency *a = *(Frequency *const *)first, *b = *(Frequency *const *)second;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->text, b->text);
}

static int add_frequencies(ToolCall *call, Slice text, bool of_words) {
    Context *ctx = call->ctx;
    Map counts = {0};
    LIST(Frequency *) all = {0};
    text = json_boolean(call->arguments, "ignore_case", true) ? slice_of(unicode_fold(ctx, text)) : text;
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
    Json *out = json_add_object(ctx, call->result, "frequencies");
    for (size_t index = 0; index < all.count && (int64_t)index < json_integer(call->arguments, "top", USUAL_TOP);
         index++)
        json_add_count(ctx, out, all.items[index]->text, all.items[index]->count);
    json_add_count(ctx, call->result, "frequencies_total", all.count);
    return 0;
}

static int add_nth(ToolCall *call, Slice text, const char *key, Segmenter next) {
    int64_t wanted = json_integer(call->arguments, key, 0),
            count = json_get(call->arguments, key) ? (int64_t)count_pieces(text, next) : -1;
    if (count < 0)
        return 0;
    if (!wanted || wanted > count || wanted < -count)
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT, "Count from 1, or back from -1.",
                    "there is no %s %" PRId64 ": the text has %" PRId64, key, wanted, count);
    Slice piece = {0};
    for (wanted = wanted > 0 ? wanted : count + wanted + 1; wanted; wanted--)
        next(&piece, &text);
    json_add_string(call->ctx, call->result, key, slice_copy(call->ctx, piece));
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

static int add_word_play(ToolCall *call, Slice text) {
    enum { LONGEST_PALINDROME = 100000 };
    Context *ctx = call->ctx;
    Slice other = slice_of(json_string(call->arguments, "anagram_of", NULL));
    if (!other.data && text.size > LONGEST_PALINDROME)
        return 0;
    TextList own = letters_of(ctx, text);
    bool same = own.count > 0;
    for (size_t index = 0; index < own.count / 2; index++)
        same &= text_equal(own.items[index], own.items[own.count - 1 - index]);
    json_add_boolean(ctx, call->result, "palindrome", same);
    if (!other.data)
        return 0;
    TRY(text_normalise(&other, ctx, other));
    TextList theirs = letters_of(ctx, other);
    LIST_SORT(&own, text_compare);
    LIST_SORT(&theirs, text_compare);
    same = own.count == theirs.count;
    for (size_t index = 0; same && index < own.count; index++)
        same = text_equal(own.items[index], theirs.items[index]);
    json_add_boolean(ctx, call->result, "anagram", same);
    return 0;
}

int text_analyze(ToolCall *call) {
    Context *ctx = call->ctx;
    const char *path = json_string(call->arguments, "path", NULL),
               *frequencies = json_string(call->arguments, "frequencies", NULL);
    Slice text = slice_of(json_string(call->arguments, "text", NULL)),
          needle = slice_of(json_string(call->arguments, "count", NULL));
    if (!path == !text.data)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.", "give either text or path");
    if (path)
        TRY(text_of_file(&text, call, path));
    TRY(text_normalise(&text, ctx, text));
    TRY(text_normalise(&needle, ctx, needle));
    add_totals(call->result, ctx, text);
    if (needle.size)
        add_matches(call, text, needle);
    if (frequencies)
        TRY(add_frequencies(call, text, text_equal(frequencies, "words")));
    TRY(add_nth(call, text, "word", word_next));
    TRY(add_nth(call, text, "character", character_next));
    return add_word_play(call, text);
}
