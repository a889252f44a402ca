/* Finding typed references. */
#include "docx/refresh/citations.h"

#include "base/unicode.h"
#include "docx/core/address.h"

#define CLAUSE_WORDS                                                                                                \
    "section clause article paragraph para subsection subclause subparagraph sub-section sub-clause sub-paragraph " \
    "sec "                                                                                                          \
    "cl"
/* The words of other languages. What tells another document's clauses is known only for English, so these may all be.
 */
#define FOREIGN_WORDS                                                                                          \
    "abschnitt absatz ziffer punkt kapitel artikel paragraf paragraaf hoofdstuk chapitre paragraphe apartado " \
    "articolo punto art"
/* What a document that is cited by its name is called. */
#define SOURCE_WORDS                                                                                        \
    "act code constitution convention directive guide guidelines handbook law manual ordinance regulation " \
    "regulations "                                                                                          \
    "report rules specification standard standards statute treaty"
/* These name another work in small letters too, as in "the library's documentation". */
#define WORK_WORDS "documentation manual guide handbook specification spec datasheet book paper thesis"
#define OWN_WORDS "this these present current"

static Slice skip_spaces(Slice text) {
    while (slice_starts(text, " ") || slice_starts(text, "\u00A0"))
        text = slice_from(text, *text.data == ' ' ? 1 : strlen("\u00A0"));
    return text;
}

static bool is_alphanumeric(Slice text, size_t at) {
    return at < text.size && (is_letter(text.data[at]) || is_digit(text.data[at]));
}

static size_t brackets_size(Slice text) {
    enum { LONGEST = 4 };
    size_t size = 0;
    while (slice_starts(slice_from(text, size), "(")) {
        size_t end = size + 1;
        while (is_alphanumeric(text, end))
            end++;
        if (end == size + 1 || end - size - 1 > LONGEST || !slice_starts(slice_from(text, end), ")") ||
            (end - size > 2 && text.data[size + 1] <= 'Z' && text.data[size + 2] >= 'a'))
            break;
        size = end + 1;
    }
    return size;
}

/* Of the ".e.2" in "3.e.2": digits, one letter or a small Roman number after each stop. */
static size_t steps_size(Slice text) {
    size_t size = 0;
    while (slice_starts(slice_from(text, size), ".")) {
        size_t start = size + 1, end = start, digits = 0, romans = 0;
        for (; is_alphanumeric(text, end); end++) {
            digits += is_digit(text.data[end]);
            romans += strchr("ivx", text.data[end]) != NULL;
        }
        if (end == start || (end - start > 1 && digits < end - start && romans < end - start))
            break;
        size = end;
    }
    return size;
}

/* Digits with stops between them, a Roman number or one capital; then any further steps, and any brackets. */
static size_t number_size(Slice text) {
    size_t size = 0;
    while (size < text.size && (is_digit(text.data[size]) || (size && text.data[size] == '.' && size + 1 < text.size &&
                                                              is_digit(text.data[size + 1]))))
        size++;
    if (!size)
        while (size < text.size && text.data[size] && strchr("IVXL", text.data[size]))
            size++;
    if (!size && text.size && is_capital(*text.data))
        size = 1;
    if (size && is_digit(*text.data) && size < text.size && is_capital(text.data[size]))
        size++; /* 4A */
    if (!size || is_alphanumeric(text, size))
        return 0;
    size += steps_size(slice_from(text, size));
    return size + brackets_size(slice_from(text, size));
}

/* Past the title that may follow a number in brackets, and what joins it to the next. No data if nothing does. */
static Slice skip_joint(Slice text, Slice *after_title) {
    static const char *const joints[] = {"and/or ", "and ", "or ", "to ", "through ", "& ", "-", "–", "—", "‑"};
    enum { LONGEST_TITLE = 80 };
    Slice rest = skip_spaces(text);
    const char *closing =
        slice_starts(rest, "(") ? memchr(rest.data, ')', MIN(rest.size, (size_t)LONGEST_TITLE)) : NULL;
    if (closing && rest.data > text.data)
        rest = skip_spaces(slice_from(rest, (size_t)(closing + 1 - rest.data)));
    *after_title = rest;
    bool has_comma = slice_starts(rest, ",");
    rest = skip_spaces(slice_from(rest, has_comma));
    for (size_t index = 0; index < COUNT(joints); index++)
        if (slice_starts(rest, joints[index]))
            return skip_spaces(slice_from(rest, strlen(joints[index])));
    return has_comma ? rest : (Slice){0};
}

static bool is_capitalised(Slice word) {
    return word.size && is_capital(*word.data);
}

static Slice take_word(Slice *text) {
    *text = skip_spaces(*text);
    Slice word = {text->data, 0};
    while (word.size < text->size && !is_space(word.data[word.size]) &&
           !slice_starts(slice_from(*text, word.size), "\u00A0"))
        word.size++;
    *text = slice_from(*text, word.size);
    return word;
}

bool names_another(Slice text) {
    static const char *const own[] = {"this ", "these ", "the Agreement", "the Contract", "the Terms"};
    if (slice_starts(text, "thereof"))
        return true;
    Slice preposition = take_word(&text);
    text = skip_spaces(text);
    for (size_t index = 0; index < COUNT(own); index++)
        if (slice_starts_caseless(text, own[index]))
            return false;
    if (slice_equal(preposition, slice_of("in")))
        return is_capitalised(slice_from(text, slice_starts(text, "the ") ? strlen("the ") : 0));
    return !is_capitalised(preposition) && slice_in_caseless(preposition, "of der des");
}

/* "Article 6 GDPR", "§ 4 Abs. 2 Nr. 1 VOB/B": a law's short name follows the number and its subdivisions. */
static bool precedes_a_law(Slice text) {
    Slice word = take_word(&text);
    size_t capitals = 0;
    while (word.size && (slice_in_caseless(word, "abs. absatz nr. no. satz s. lit. para. f. ff.") ||
                         is_digit(*word.data) || (word.size == 1 && is_letter(*word.data))))
        word = take_word(&text);
    for (size_t index = 0; is_capitalised(word) && index < word.size && word.data[index] != '-'; index++)
        capitals += is_capitalised(slice_from(word, index));
    return capitals >= 2;
}

static Slice take_last_word(Slice *text) {
    while (text->size && strchr(" \t,(", text->data[text->size - 1]))
        text->size--;
    size_t end = text->size;
    while (text->size && is_alphanumeric(*text, text->size - 1))
        text->size--;
    return (Slice){text->data + text->size, end - text->size};
}

/* "SP 800-90A", "RFC 793", "TS 24.301": a series in capitals, and a number in it. */
static bool ends_with_a_designation(Slice text) {
    enum { SHORTEST = 3 };
    while (text.size && strchr(" ,(", text.data[text.size - 1]))
        text.size--;
    size_t start = text.size;
    while (start && text.data[start - 1] != ' ' && !slice_starts(slice_from(text, start - 1), "\u00A0"))
        start--;
    if (!start)
        return false;
    Slice number = skip_spaces(slice_from(text, start - 1)), before = {text.data, start - 1},
          series = take_last_word(&before);
    if (number.size < SHORTEST || !is_digit(*number.data) || !is_alphanumeric(number, number.size - 1) ||
        series.size < 2)
        return false;
    for (size_t index = 0; index < series.size; index++)
        if (!is_capitalised(slice_from(series, index)))
            return false;
    return !memchr(number.data, ',', number.size) &&
           !slice_in_caseless(series,
                              CLAUSE_WORDS " " PART_WORDS " and or of to in fy usd eur gbp chf jpy cny inr cad aud");
}

bool ends_with_a_source(Slice text) {
    enum { YEAR_DIGITS = 4 };
    if (ends_with_a_designation(text))
        return true;
    Slice last = take_last_word(&text), previous = take_last_word(&text);
    for (int skipped = 0; skipped < 2 && slice_in_caseless(last, "see in at under especially"); skipped++) {
        last = previous;
        previous = take_last_word(&text);
    }
    if (slice_in_caseless(last, WORK_WORDS))
        return !slice_in_caseless(previous, OWN_WORDS) && !slice_in_caseless(take_last_word(&text), OWN_WORDS);
    if (last.size >= YEAR_DIGITS && is_digit(*last.data))
        return is_capitalised(previous) &&
               !slice_in_caseless(previous, "in by from since until january february march april may june july august "
                                            "september october november december");
    return is_capitalised(last) && slice_in_caseless(last, SOURCE_WORDS) && !slice_in_caseless(previous, OWN_WORDS);
}

/* "45 CFR § 164.524", "FAR section 12.212": a law's short name stands before it, or no contract has such a number. */
static bool is_of_a_law(Slice before, const char *number) {
    size_t capitals = 0, digits = 0;
    for (; *number && digits < 3; number++)
        digits = is_digit(*number) ? digits + 1 : 0;
    before.size -= before.size && before.data[before.size - 1] == ' ';
    for (; before.size && (before.data[before.size - 1] == '.' || is_capital(before.data[before.size - 1]));
         before.size--)
        capitals += before.data[before.size - 1] != '.';
    return digits == 3 || (capitals >= 3 && before.size && before.data[before.size - 1] == ' ' && before.size > 1 &&
                           (is_digit(before.data[before.size - 2]) || before.data[before.size - 2] >= 'a'));
}

/* The word that a text starts with, if it is one that a reference does; and what follows that. */
static const char *take_keyword(Context *ctx, Slice *text, bool *is_plural) {
    char word[20];
    size_t size = 0;
    if (slice_starts(*text, "§")) {
        *is_plural = slice_starts(*text, "§§");
        *text = slice_from(*text, strlen(*is_plural ? "§§" : "§"));
        return "section";
    }
    for (; size < text->size && size + 1 < sizeof word &&
           (is_letter(text->data[size]) || (size == 3 && text->data[size] == '-'));
         size++)
        word[size] = to_lower(text->data[size]);
    *text = slice_from(*text, size);
    word[size] = 0;
    *is_plural = size && word[size - 1] == 's';
    word[size - *is_plural] = 0;
    /* No number starts with a small letter. Few words pass these tests, which come in the order of their cost. */
    bool is_in_prose = text->size > 1 && *text->data == ' ' && text->data[1] >= 'a' && text->data[1] <= 'z';
    if (size < 2 || is_in_prose || !strstr(CLAUSE_WORDS " " PART_WORDS " " FOREIGN_WORDS, word) ||
        !text_in(word, CLAUSE_WORDS " " PART_WORDS " " FOREIGN_WORDS))
        return NULL;
    bool has_stop = text_in(word, "sec para cl art") && slice_starts(*text, ".");
    /* With no stop, these are words of their own too, and it takes a number such as 1.2 to tell. */
    Slice next = skip_spaces(*text);
    if (!has_stop && text_in(word, "cl art") && !(next.size && memchr(next.data, '.', number_size(next))))
        return NULL;
    *text = slice_from(*text, has_stop);
    return text_copy(ctx, word);
}

/* After a word in the singular, "Section 5, 30 days" names one clause, and "Section 5.1 or 5.2" two. */
static bool continues(const Citation *last, Slice next, size_t size, bool is_plural) {
    if (!size || is_digit(*next.data) != is_digit(*last->number))
        return false;
    Slice after = skip_spaces(slice_from(next, size));
    static const char *const units[] = {"day", "week", "month", "year", "hour", "business ", "calendar ", "%", "per"};
    for (size_t index = 0; index < COUNT(units); index++)
        if (slice_starts_caseless(after, units[index]))
            return false;
    return is_plural || (memchr(next.data, '.', size) && strchr(last->number, '.'));
}

/* 0 for (1), 1 for (a), 2 for (A); and two more for a Roman number. */
static int bracket_kind(const char *bracket) {
    size_t size = strcspn(bracket + 1, ")");
    if (is_digit(bracket[1]))
        return 0;
    return (bracket[1] >= 'a' ? 1 : 2) + (strspn(bracket + 1, "ivxIVX") == size ? 2 : 0);
}

/* In "1.2(a)(i) and (b)", the "(b)" takes the place of all from "(a)" on. */
static const char *bracket_like(const char *number, const char *bracket) {
    const char *found = strrchr(number, '(');
    for (const char *at = strchr(number, '('); at; at = strchr(at + 1, '('))
        found = bracket_kind(at) == bracket_kind(bracket) ? at : found;
    return found;
}

/* What follows the labels of "paragraphs (a) and (b)" says whose they are. */
static void place_labels(Citation *labels, size_t count, Context *ctx, Slice after) {
    Slice word = take_word(&after);
    bool is_near = slice_starts(word, "above") || slice_starts(word, "below"), is_plural;
    const char *owner = NULL;
    after = skip_spaces(after);
    if (slice_is(word, "of")) {
        is_near = slice_starts(after, "this ");
        after = slice_from(after, is_near ? strlen("this ") : 0);
        const char *keyword = take_keyword(ctx, &after, &is_plural);
        after = skip_spaces(after);
        if (keyword && text_in(keyword, CLAUSE_WORDS) && number_size(after))
            owner = slice_copy(ctx, (Slice){after.data, number_size(after)});
    }
    Slice after_title = {0};
    if (owner)
        skip_joint(slice_from(after, strlen(owner)), &after_title);
    for (size_t index = 0; index < count; index++) {
        labels[index].owner = owner;
        labels[index].is_unsure = !owner && !is_near;
        if (owner)
            labels[index].is_foreign = names_another(after_title) || precedes_a_law(after_title);
    }
}

/* The marks around a number that is still to be settled, as in "clause [1.1]", or that is quoted with its title. */
typedef struct Enclosure {
    const char *opening, *closing;
} Enclosure;

/* Steps into the one that a text starts with. The bare number of "this section [3]" is a source's. */
static const Enclosure *enter_enclosure(Slice *text, const char *word) {
    static const Enclosure enclosures[] = {{"[", "]"}, {"“", "”"}, {"\"", "\""}, {"„", "“"}, {"‘", "’"}};
    for (size_t index = 0; index < COUNT(enclosures); index++) {
        if (!slice_starts(*text, enclosures[index].opening))
            continue;
        Slice inner = slice_from(*text, strlen(enclosures[index].opening));
        size_t size = inner.size && is_digit(*inner.data) ? number_size(inner) : 0;
        if (!size || (*text->data == '[' && !memchr(inner.data, '.', size) && !text_ends(word, "clause")))
            return NULL;
        *text = inner;
        return &enclosures[index];
    }
    return NULL;
}

/* What follows its closing mark; or the text as it is, if that is not near. */
static Slice past_enclosure(Slice text, const Enclosure *enclosure) {
    enum { LONGEST_TITLE = 120 };
    const char *end = enclosure ? memmem(text.data, MIN(text.size, (size_t)LONGEST_TITLE), enclosure->closing,
                                         strlen(enclosure->closing))
                                : NULL;
    return end ? slice_from(text, (size_t)(end - text.data) + strlen(enclosure->closing)) : text;
}

static int take_numbers(CitationList *out, Context *ctx, Slice whole, Slice *rest, Citation citation, bool is_plural) {
    const Enclosure *enclosure = enter_enclosure(rest, citation.word);
    size_t first = out->count, size = rest->data ? number_size(*rest) : 0;
    Slice after_title = {0};
    /* The bracket of "clause(s)" is no label. */
    bool has_labels = !size && rest->data && !is_letter(rest->data[-1]) && citation_names_clause(&citation);
    if (has_labels)
        size = brackets_size(*rest);
    while (size) {
        const char *stem =
            *rest->data == '(' ? bracket_like(citation.number, slice_copy(ctx, (Slice){rest->data, size})) : NULL;
        citation.number = text_format(ctx, "%.*s%.*s", stem ? (int)(stem - citation.number) : 0,
                                      stem ? citation.number : "", (int)size, rest->data);
        citation.start = (size_t)(rest->data - whole.data);
        citation.end = citation.start + size;
        /* A title may start with a number of its own: the article “10 ways to save”. */
        citation.is_unsure = enclosure && *enclosure->opening != '[' && !strchr(citation.number, '.');
        TRY(LIST_ADD(ctx, out, citation));
        *rest = slice_from(*rest, size);
        Slice next = skip_joint(*rest, &after_title);
        if (enclosure && (!next.data || *enclosure->opening != '[')) {
            next = skip_joint(past_enclosure(*rest, enclosure), &after_title);
            enclosure = NULL;
        }
        if (!enclosure)
            enclosure = enter_enclosure(&next, citation.word);
        size = text_ends(citation.number, ")") ? brackets_size(next) : 0;
        /* In "Section 1(a), (b) the Buyer pays" the second belongs to the sentence. */
        Slice after = skip_spaces(slice_from(next, size));
        if (size && !is_plural && after.size && is_letter(*after.data) && next.data[-2] == ',')
            size = 0;
        if (!size && !has_labels && continues(&citation, next, number_size(next), is_plural))
            size = number_size(next);
        *rest = size ? next : *rest;
    }
    if (first == out->count)
        return 0;
    Slice before = {whole.data, citation.phrase_start};
    /* Where the word itself is in capitals, those that follow tell nothing. */
    bool is_in_capitals = is_capitalised(slice_from(whole, citation.phrase_start + 1));
    bool is_foreign = text_in(citation.word, FOREIGN_WORDS) || names_another(after_title) ||
                      ends_with_a_source(before) || is_of_a_law(before, out->items[first].number) ||
                      (!is_in_capitals && precedes_a_law(after_title));
    for (size_t index = first; index < out->count; index++) {
        out->items[index].phrase_end = citation.end;
        out->items[index].is_foreign = is_foreign;
    }
    if (has_labels)
        place_labels(out->items + first, out->count - first, ctx, after_title);
    return 0;
}

static size_t size_of_any(Slice text, const char *words) {
    for (Slice rest = slice_of(words), word; slice_split(&word, &rest, ' ');)
        if (text.size >= word.size && !memcmp(text.data, word.data, word.size))
            return word.size;
    return 0;
}

/* Chinese, Japanese and Korean put the word after the number: "第3章", "第三条", "2.1节", "제3조". A list may count its
 * clauses as "3" or as "第3章", so both are cited. */
static int take_east_asian(CitationList *out, Context *ctx, Slice whole, Slice *rest) {
    size_t prefix = size_of_any(*rest, "第 제"), size = 0;
    Slice number = skip_spaces(slice_from(*rest, prefix));
    bool is_figure = number.size && is_digit(*number.data);
    if (is_figure)
        size = number_size(number);
    for (size_t digit;
         !is_figure && (digit = size_of_any(slice_from(number, size), "〇 零 一 二 三 四 五 六 七 八 九 十 百"));)
        size += digit;
    Slice after = skip_spaces(slice_from(number, size));
    size_t suffix = size_of_any(after, "章 节 節 条 條 장 절 조");
    if (!size || !suffix || (!prefix && !memchr(number.data, '.', size)))
        return 0;
    size_t start = (size_t)(rest->data - whole.data), end = (size_t)(after.data + suffix - whole.data);
    Citation citation = {start, end, start, end, .word = "section", .is_foreign = true};
    citation.number =
        text_format(ctx, "%.*s%.*s%.*s", (int)prefix, rest->data, (int)size, number.data, (int)suffix, after.data);
    if (prefix)
        TRY(LIST_ADD(ctx, out, citation));
    *rest = slice_from(after, suffix);
    if (!is_figure)
        return 0;
    citation.number = slice_copy(ctx, (Slice){number.data, size});
    if (size_of_any(after, "章 장") && !strchr(citation.number, '.'))
        citation.word = "chapter";
    return LIST_ADD(ctx, out, citation);
}

/* “7. Care”, if the text starts with such a thing. */
static int take_quoted_heading(CitationList *out, Context *ctx, Slice whole, Slice *rest) {
    Slice inner = *rest, numbers = *rest;
    const Enclosure *enclosure = enter_enclosure(&inner, "");
    if (!enclosure)
        return 0;
    Slice title = slice_from(inner, number_size(inner));
    title = slice_from(title, slice_starts(title, "."));
    if (skip_spaces(title).data == title.data)
        return 0;
    size_t first = out->count;
    Citation citation = {.phrase_start = (size_t)(rest->data - whole.data),
                         .word = "section",
                         .number = "",
                         .title = slice_copy(ctx, utf8_head(title, 200))};
    TRY(take_numbers(out, ctx, whole, &numbers, citation, false));
    out->count = first + 1;
    out->items[first].is_unsure = false;
    out->items[first].phrase_end = (size_t)(past_enclosure(title, enclosure).data - whole.data);
    *rest = title;
    return 0;
}

int citations_scan(CitationList *out, Context *ctx, Slice text) {
    for (Slice rest = text; rest.size;) {
        const char *start = rest.data;
        bool is_plural = false;
        if (*start == '[')
            TRY(sources_scan(out, ctx, text, (size_t)(start - text.data)));
        bool starts_number = is_digit(*start) && (start == text.data || (!is_digit(start[-1]) && start[-1] != '.'));
        if (starts_number || slice_starts(rest, "第") || slice_starts(rest, "제"))
            TRY(take_east_asian(out, ctx, text, &rest));
        else if (*start == '"' || (uint8_t)*start == 0xE2)
            TRY(take_quoted_heading(out, ctx, text, &rest));
        if (rest.data != start)
            continue;
        const char *word = is_letter(*start) || slice_starts(rest, "§") ? take_keyword(ctx, &rest, &is_plural) : NULL;
        if (word) {
            rest = skip_spaces(rest);
            TRY(take_numbers(out, ctx, text, &rest,
                             (Citation){.phrase_start = (size_t)(start - text.data), .word = word, .number = ""},
                             is_plural));
        }
        while (!word && rest.size && is_letter(*rest.data))
            rest = slice_from(rest, 1);
        rest = slice_from(rest, rest.data == start);
    }
    return 0;
}

const char *citation_phrase(Context *ctx, const Citation *citation, const char *text) {
    size_t end = citation_names_source(citation) || citation->title ? citation->phrase_end : citation->end;
    return slice_copy(ctx, slice_between(text + citation->phrase_start, text + end));
}

bool citation_is_title(const Citation *citation, Slice text) {
    Slice rest = slice_from(text, citation->end);
    if (citation->phrase_start || citation->end != citation->phrase_end)
        return false;
    rest = slice_trim(slice_from(rest, slice_starts(rest, ".") || slice_starts(rest, ":")));
    return !rest.size || !((*rest.data >= 'a' && *rest.data <= 'z') || *rest.data == '(' || *rest.data == ',');
}

bool citation_names_clause(const Citation *citation) {
    return text_in(citation->word, CLAUSE_WORDS);
}

int live_runs(Map *out, Context *ctx, const Survey *survey) {
    EACH (field, &survey->fields) {
        NodeList runs = {0};
        if (!field_is(field, "HYPERLINK"))
            TRY(field_result_runs(&runs, ctx, field));
        EACH (run, &runs)
            TRY(node_map_put(ctx, out, *run, field));
    }
    return 0;
}

int citing_paragraphs(NodeList *out, Context *ctx, DocumentEditor *editor) {
    NodeList stories;
    TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories)
        EACH_BELOW (paragraph, xml_is(*root, "w:comments") ? NULL : *root, "w:p")
            if (!paragraph_is_deleted(paragraph) || xml_find(paragraph, "w:t"))
                TRY(LIST_ADD(ctx, out, paragraph));
    return 0;
}
