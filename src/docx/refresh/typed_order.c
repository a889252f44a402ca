/* Typed numbers do not follow a move, so one that would leave them out of order is refused. They fall back wherever a
 * new list starts, so the sign of disorder is that they do so more often than before. Nor do they make
 * room for a new paragraph. */
#include "base/unicode.h"
#include "docx/compose/compose.h"
#include "docx/core/address.h"
#include "docx/core/clauses.h"
#include "docx/refresh/refresh.h"

#include <stdlib.h>

enum { DEEPEST = 9 };

typedef struct Typed {
    XmlNode *paragraph;
    Slice label;
    int parts[DEEPEST], depth;
    const char *series; /* Headings are one of their own, and so are those of each word, such as "Part". */
    bool is_guess;      /* Its word is no known division, so it may be a name such as "Windows 11". */
    size_t place;
} Typed;

typedef LIST(Typed) TypedList;

#define DIVISIONS                                                                                                  \
    "annex appendix article chapter lesson part phase schedule section stage step anlage artikel kapitel schritt " \
    "teil annexe chapitre partie étape anexo artículo capítulo parte paso capitolo bijlage deel hoofdstuk stap"

/* The value of digits, or of a Roman numeral below 40, and how many bytes it has. */
static size_t read_number(int *value, Slice word) {
    enum { LONGEST_DIGITS = 3, LONGEST_NUMERAL = 7 };
    size_t size = 0;
    *value = 0;
    while (size < MIN(word.size, LONGEST_DIGITS) && is_digit(word.data[size]))
        *value = *value * 10 + word.data[size++] - '0';
    if (size)
        return size;
    static const char numerals[] = "IVX";
    static const int worths[] = {1, 5, 10};
    for (int previous = 0; size < MIN(word.size, LONGEST_NUMERAL) && strchr(numerals, word.data[size]); size++) {
        int worth = worths[strchr(numerals, word.data[size]) - numerals];
        *value += worth > previous ? worth - 2 * previous : worth;
        previous = worth;
    }
    return size;
}

static Slice take_word(Slice *rest) {
    size_t size = 0;
    while (size < rest->size && !is_space(rest->data[size]) && !strchr(".:)", rest->data[size]))
        size++;
    Slice word = {rest->data, size};
    *rest = slice_trim(slice_from(*rest, size));
    return word;
}

/* A heading's number may also be "3 Results", "II. Results", "Chapter 3" or "3rd step". */
static void read_title(Typed *typed, Context *ctx, Slice text) {
    Slice rest = text, first = take_word(&rest), second = take_word(&rest);
    const char *before = unicode_fold(ctx, first), *after = unicode_fold(ctx, second);
    bool is_named = first.size && text_in(before, DIVISIONS);
    int unused;
    typed->is_guess = !is_named && first.size && !is_digit(*first.data) && read_number(&unused, first) < first.size &&
                      !text_in(before, "version release revision") &&
                      !(rest.size > 1 && rest.data[0] == '.' && is_digit(rest.data[1]));
    is_named |= typed->is_guess;
    Slice number = is_named ? second : first;
    size_t size = read_number(&typed->parts[0], number);
    if (!size)
        return;
    bool is_ordinal = !is_named && size < number.size && is_digit(*number.data) && text_in(after, DIVISIONS);
    if (size < number.size && !is_ordinal)
        return;
    if (is_named || is_ordinal)
        typed->series = is_named ? before : after;
    else if (!is_digit(*number.data))
        typed->series = "Roman headings";
    typed->label = slice_between(text.data, number.data + number.size);
    typed->depth = 1;
}

/* "(b)", "b)", "B.", "(iv)", "(2)" or a heading's "Annex B". Each way of writing them is a series. `letter` is the last
 * that was read, since "(i)" is a letter only after "(h)". */
static bool read_letter(Typed *typed, Context *ctx, Slice text, bool is_heading, char *letter) {
    Slice rest = text, first = take_word(&rest);
    const char *division =
        is_heading && first.size && text_in(unicode_fold(ctx, first), DIVISIONS) ? unicode_fold(ctx, first) : "";
    bool is_bracketed = !*division && slice_starts(text, "(");
    Slice from = *division ? rest : slice_from(text, is_bracketed), word = take_word(&(Slice){from.data, from.size});
    Slice after = slice_from(from, word.size);
    bool is_closed = slice_starts(after, ")") || (!is_bracketed && slice_starts(after, "."));
    if (!word.size || (!*division && !(is_closed && after.size > 1 && is_space(after.data[1]))))
        return false;
    char capitals[8] = "", initial = *word.data;
    for (size_t at = 0; at < MIN(word.size, sizeof capitals - 1); at++)
        capitals[at] = to_upper(word.data[at]);
    int value;
    bool is_number = read_number(&value, slice_of(capitals)) == word.size, is_small = initial >= 'a';
    bool is_alphabetic = word.size == 1 && is_letter(initial) && (!is_number || *letter == initial - 1);
    if (!is_alphabetic && !(is_number && !*division && (is_bracketed || is_small)))
        return false;
    char kind = is_small ? 'i' : 'I';
    if (is_digit(initial))
        kind = '1';
    if (is_alphabetic) {
        *letter = initial;
        kind = is_small ? 'a' : 'A';
        value = initial - kind + 1;
    }
    typed->series =
        text_format(ctx, "%s %s%c%.1s", division, is_bracketed ? "(" : "", kind, *division ? "" : after.data);
    typed->label = slice_between(text.data, after.data + slice_starts(after, ")"));
    typed->parts[0] = value;
    typed->depth = 1;
    return true;
}

static Typed typed_of(Context *ctx, DocumentEditor *editor, XmlNode *paragraph, char *letter) {
    const char *list;
    Slice text = slice_trim(slice_of(line_text(ctx, paragraph)));
    Typed typed = {.paragraph = paragraph, .label = typed_label(text)};
    bool is_heading = paragraph_heading_level(editor->document, paragraph);
    if (!text.size || paragraph_is_deleted(paragraph) || xml_ancestor(paragraph, "mc:Fallback") ||
        list_kind_of(&list, editor, paragraph) == LIST_NUMBERS || is_contents_entry(editor->document, paragraph))
        return typed;
    if (read_letter(&typed, ctx, text, is_heading, letter) || (!is_heading && !is_digit(*text.data)))
        return typed;
    if (!typed.label.size && typed_item(text).size)
        typed.label = slice_between(text.data, typed_item(text).suffix.data);
    typed.series = is_heading ? "headings" : "";
    if (is_heading && (!typed.label.size || !is_digit(*text.data))) {
        read_title(&typed, ctx, text);
        return typed;
    }
    for (Slice rest = typed.label, part; rest.size && typed.depth < DEEPEST && slice_split(&part, &rest, '.');
         typed.depth++)
        for (size_t at = 0; at < part.size; at++)
            typed.parts[typed.depth] = typed.parts[typed.depth] * 10 + part.data[at] - '0';
    return typed;
}

/* How far `later` is ahead, in the first part that differs. 2.1 is one ahead of 2. */
static int step_between(const Typed *earlier, const Typed *later) {
    for (int level = 0; level < DEEPEST; level++)
        if (later->parts[level] != earlier->parts[level])
            return later->parts[level] - earlier->parts[level];
    return later->depth - earlier->depth;
}

static int compare_typed(const void *a, const void *b) {
    const Typed *left = a, *right = b;
    int order = strcmp(left->series, right->series);
    return order ? order : (left->place > right->place) - (left->place < right->place);
}

/* Those of one series together, in their order. With `only`, just the paragraphs that it has. */
static int list_typed(TypedList *out, Context *ctx, DocumentEditor *editor, const Map *only) {
    char letter = 0;
    EACH_BELOW (paragraph, editor->body, "w:p") {
        if (only && !node_map_get(only, paragraph))
            continue;
        Typed typed = typed_of(ctx, editor, paragraph, &letter);
        typed.place = out->count;
        if (typed.depth)
            TRY(LIST_ADD(ctx, out, typed));
    }
    LIST_SORT(out, compare_typed);
    return 0;
}

static bool falls_back(const Typed *typed) {
    return text_equal(typed[-1].series, typed->series) && step_between(typed - 1, typed) <= 0;
}

int typed_order_note(DocumentEditor *editor) {
    TypedOrder *order = &editor->typed_order;
    SCRATCH(scratch, editor->ctx);
    TypedList all = {0}, watched = {0};
    if (order->is_noted)
        return 0;
    order->is_noted = true;
    TRY(list_typed(&all, &scratch, editor, NULL));
    /* A date or a figure that starts a paragraph does not count on from its neighbours. */
    const char *from_one = NULL;
    for (size_t index = 0; index < all.count; index++) {
        const Typed *typed = &all.items[index];
        if (typed->parts[0] == 1)
            from_one = typed->series;
        if (typed->is_guess && !text_equal(typed->series, from_one))
            continue;
        if ((index && step_between(typed - 1, typed) == 1) ||
            (index + 1 < all.count && step_between(typed, typed + 1) == 1))
            TRY(LIST_ADD(&scratch, &watched, *typed));
    }
    EACH (typed, &watched) {
        TRY(node_map_put(editor->ctx, &order->previous, typed->paragraph,
                         typed == watched.items ? editor->body : typed[-1].paragraph));
        order->falls += typed != watched.items && falls_back(typed);
    }
    return 0;
}

/* The spaces and tabs between a label and its words. */
static Slice gap_of(const Typed *typed) {
    const char *start = typed->label.data + typed->label.size;
    start += strspn(start, ".)-");
    return (Slice){start, strspn(start, " \t")};
}

/* The nearest paragraph from a block on that is numbered in the same way, if its number is next to this one's. */
static Typed peer_from(Context *ctx, DocumentEditor *editor, const Typed *typed, XmlNode *block, bool forwards) {
    enum { FARTHEST_PEER = 40 };
    for (int step = 0; block && step < FARTHEST_PEER;
         step++, block = (forwards ? xml_next : xml_previous)(block, NULL)) {
        char letter = 0;
        Typed peer = xml_is(block, "w:p") ? typed_of(ctx, editor, block, &letter) : (Typed){0};
        if (peer.depth != typed->depth || !text_equal(peer.series, typed->series))
            continue;
        size_t last = (size_t)typed->depth - 1;
        bool is_next = !memcmp(peer.parts, typed->parts, last * sizeof *peer.parts) &&
                       abs(peer.parts[last] - typed->parts[last]) <= 1;
        return is_next ? peer : (Typed){0};
    }
    return (Typed){0};
}

/* Markdown has a space after a label. Where the item beside it has a tab, its words line up only with the same. */
static void take_gap(Context *scratch, DocumentEditor *editor, const Typed *typed, const Place *place) {
    XmlNode *before = place->next ? xml_previous(place->next, NULL) : place->parent->last;
    Typed peer = peer_from(scratch, editor, typed, xml_previous(typed->paragraph, NULL), false);
    if (!peer.depth)
        peer = peer_from(scratch, editor, typed, before, false);
    if (!peer.depth)
        peer = peer_from(scratch, editor, typed, place->next, true);
    Slice own = gap_of(typed), wanted = peer.depth ? gap_of(&peer) : (Slice){0};
    if (own.size != 1 || *own.data != ' ' || !wanted.size || !memchr(wanted.data, '\t', wanted.size))
        return;
    size_t offset = (size_t)(own.data - typed->label.data);
    EACH_BELOW (node, typed->paragraph, "w:t") {
        const char *text = xml_text(node);
        if (offset >= strlen(text)) {
            offset -= strlen(text);
            continue;
        }
        if (text[offset] == ' ') {
            run_insert_text(
                editor->ctx, node,
                text_format(scratch, "%.*s%.*s%s", (int)offset, text, SLICE_ARGS(wanted), text + offset + 1));
            xml_remove(node);
        }
        return;
    }
}

int typed_order_add(DocumentEditor *editor, XmlNode *holder, const Place *place) {
    SCRATCH(scratch, editor->ctx);
    char letter = 0;
    EACH_NAMED (paragraph, holder, "w:p") {
        context_reset(&scratch);
        Typed typed = typed_of(&scratch, editor, paragraph, &letter);
        if (!typed.depth)
            continue;
        take_gap(&scratch, editor, &typed, place);
        TRY(node_map_put(editor->ctx, &editor->typed_order.added, paragraph, paragraph));
    }
    return 0;
}

static bool is_ahead_by(const Typed *earlier, const Typed *later, int step) {
    return text_equal(earlier->series, later->series) && step_between(earlier, later) == step;
}

/* A new paragraph that counts on from the one before it must not have the number of the next. */
static int check_added(DocumentEditor *editor) {
    const Map *added = &editor->typed_order.added;
    SCRATCH(scratch, editor->ctx);
    TypedList all = {0};
    TRY(list_typed(&all, &scratch, editor, NULL));
    for (size_t index = 1; index < all.count; index++) {
        const Typed *typed = &all.items[index], *next = typed, *first = typed, *end = all.items + all.count;
        if (!node_map_get(added, typed->paragraph) || !is_ahead_by(typed - 1, typed, 1))
            continue;
        while (next < end && node_map_get(added, next->paragraph))
            next++;
        while (first > all.items && is_ahead_by(first - 1, first, 1))
            first--;
        /* In 2, 1, 2, 3, 3 the last goes on from an outer list. */
        if (next == end || !is_ahead_by(typed, next, 0) || (first > all.items && is_ahead_by(first - 1, next, 1)) ||
            (typed->is_guess && first->parts[0] != 1))
            continue;
        return FAIL(editor->ctx, QUIRE_REFUSED,
                    "In the same call, correct the later numbers and their mentions with replace_text. Or make steps "
                    "such as \"7.\" a list, with format_paragraph and list: \"number\".",
                    "the numbers are typed, so there would be a second %.*s", SLICE_ARGS(typed->label));
    }
    return 0;
}

int typed_order_check(DocumentEditor *editor) {
    const TypedOrder *order = &editor->typed_order;
    SCRATCH(scratch, editor->ctx);
    TypedList now = {0};
    const Typed *named = NULL;
    size_t falls = 0;
    if (order->added.count)
        TRY(check_added(editor));
    if (!order->previous.count)
        return 0;
    TRY(list_typed(&now, &scratch, editor, &order->previous));
    EACH (typed, &now) {
        if (typed == now.items || !falls_back(typed))
            continue;
        falls++;
        /* The message names a new pair, and if it can, one that is not the start of a list. */
        bool is_new = node_map_get(&order->previous, typed->paragraph) != typed[-1].paragraph;
        if (!named || (is_new && (named->parts[0] == 1 || typed->parts[0] != 1)))
            named = typed;
    }
    if (!named || falls <= order->falls)
        return 0;
    return FAIL(editor->ctx, QUIRE_REFUSED,
                "In the same call, correct the numbers and their mentions with replace_text. Or make steps such as "
                "\"7.\" a list, with format_paragraph and list: \"number\".",
                "the numbers are typed, so the move would put them out of order: %.*s after %.*s",
                SLICE_ARGS(named->label), SLICE_ARGS(named[-1].label));
}
