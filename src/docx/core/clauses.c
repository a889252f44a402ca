/* How far a heading or a clause reaches. */
#include "docx/core/clauses.h"

#include "base/number.h"
#include "docx/core/address.h"

/* Where a block stands among headings and clauses. */
typedef struct Rank {
    const void *family; /* Its list's definition; or, for a typed number, one that all those share. */
    int level, heading_level;
    const XmlNode *paragraph;
} Rank;

static const char typed_family;

int clauses_numbering(Numbering *out, Context *scratch, const Document *document) {
    Document *borrowed = NEW(scratch, Document);
    NEED(borrowed);
    *borrowed = *document;
    borrowed->ctx = scratch;
    return numbering_open(out, borrowed);
}

bool place_is_numbered(ListPlace place) {
    return place.definition && !text_in(place.format, "bullet none");
}

Slice typed_label(Slice text) {
    enum { LONGEST_LETTERS = 5, LONGEST_DIGITS = 3 };
    size_t size = 0, stops = 0;
    text = slice_trim(text);
    if (slice_starts(text, "(")) {
        for (size = 1;
             size < text.size && size <= LONGEST_LETTERS && (is_letter(text.data[size]) || is_digit(text.data[size]));)
            size++;
        bool is_label = size > 1 && size + 1 < text.size && text.data[size] == ')' && is_space(text.data[size + 1]);
        return (Slice){text.data, is_label ? size + 1 : 0};
    }
    for (size_t digits = 0; size < text.size; size++) {
        if (is_digit(text.data[size]) && digits++ < LONGEST_DIGITS)
            continue;
        if (text.data[size] != '.' || !digits)
            break;
        digits = 0;
        stops++;
    }
    size_t end = size + (size && text.data[size - 1] == '.' && slice_starts(slice_from(text, size), "-")); /* 2.- */
    if (!size || end == text.size || !is_space(text.data[end]) || (!stops && text.data[end] != '\t'))
        return (Slice){text.data, 0};
    return (Slice){text.data, size - (text.data[size - 1] == '.')};
}

TypedItem typed_item(Slice text) {
    enum { LONGEST_DIGITS = 3 };
    TypedItem item = {0};
    size_t start = 0, end;
    while (start < text.size && is_space(text.data[start]))
        start++;
    for (end = start; end < text.size && end - start < LONGEST_DIGITS && is_digit(text.data[end]); end++)
        item.value = item.value * 10 + text.data[end] - '0';
    size_t digits_end = end;
    end += slice_starts(slice_from(text, end), ".") || slice_starts(slice_from(text, end), ")");
    end += slice_starts(slice_from(text, digits_end), ".-");
    size_t mark_end = end;
    while (slice_starts(slice_from(text, end), "\u00A0") || (end < text.size && is_space(text.data[end])))
        end += is_space(text.data[end]) ? 1 : strlen("\u00A0");
    if (digits_end == start || end == mark_end || (mark_end == digits_end && text.data[mark_end] != '\t'))
        return (TypedItem){0};
    item.size = end;
    item.suffix = slice_between(text.data + digits_end, text.data + end);
    return item;
}

size_t typed_bullet(Slice text) {
    static const char *const bullets[] = {"•", "-", "–", "—", "*", "·", "▪", "◦", "●"};
    Slice rest = slice_trim(text);
    for (size_t index = 0; index < COUNT(bullets); index++) {
        if (!slice_starts(rest, bullets[index]))
            continue;
        Slice after = slice_from(rest, strlen(bullets[index])), words = slice_trim(after);
        while (slice_starts(words, "\u00A0"))
            words = slice_trim(slice_from(words, strlen("\u00A0")));
        return words.size && words.data != after.data ? (size_t)(words.data - text.data) : 0;
    }
    return 0;
}

int64_t clause_indent(const Numbering *numbering, const XmlNode *paragraph) {
    ListPlace place = numbering_place(numbering, paragraph);
    const XmlNode *sources[] = {
        xml_at(paragraph, "w:pPr/w:ind"),
        xml_at(place.definition ? numbering_level(numbering, place.list, place.level) : NULL, "w:pPr/w:ind"),
        paragraph_property(numbering->document, paragraph, "w:pPr/w:ind")};
    for (size_t index = 0; index < COUNT(sources); index++)
        if (xml_get(sources[index], "w:left") || xml_get(sources[index], "w:start"))
            return word_twips(sources[index], xml_get(sources[index], "w:left") ? "w:left" : "w:start", 0);
    return 0;
}

static Rank rank_of(const Numbering *numbering, const XmlNode *block) {
    const XmlNode *paragraph = xml_is(block, "w:tbl") ? NULL : word_first(block, "w:p");
    if (!paragraph || paragraph_is_deleted(paragraph))
        return (Rank){0};
    Rank rank = {.heading_level = paragraph_heading_level(numbering->document, paragraph), .paragraph = paragraph};
    ListPlace place = numbering_place(numbering, paragraph);
    if (place.definition) {
        rank.family = place.definition;
        rank.level = place.level;
        return rank;
    }
    BUFFER(text, numbering->document->ctx);
    line_add_text(&text, paragraph);
    Slice label = typed_label(buffer_slice(&text));
    if (label.size && is_digit(*label.data)) {
        rank.family = &typed_family;
        for (size_t at = 0; at < label.size; at++)
            rank.level += label.data[at] == '.';
    }
    return rank;
}

/* A title between clauses, such as that of a schedule, is no part of the one before it. */
static bool starts_a_part(const Document *document, const Rank *rank) {
    return rank->paragraph && !rank->family &&
           (text_equal(xml_get(paragraph_property(document, rank->paragraph, "w:pPr/w:jc"), "w:val"), "center") ||
            word_is_on(paragraph_property(document, rank->paragraph, "w:pPr/w:pageBreakBefore")));
}

/* The numbers that paragraphs show. They are counted only where a clause meets one that is numbered in another way. */
typedef struct Numbers {
    Numbering *numbering;
    Map by_paragraph;
    bool is_counted;
} Numbers;

/* Such as "5.1". Empty for a number that is not made of digits. */
static int number_of(Slice *out, Numbers *numbers, const Rank *rank) {
    const Document *document = numbers->numbering->document;
    Context *ctx = document->ctx;
    EACH_BELOW (paragraph, numbers->is_counted ? NULL : document->body, "w:p") {
        ListLabel label;
        if (paragraph_is_deleted(paragraph) || xml_ancestor(paragraph, "mc:Fallback"))
            continue;
        TRY(numbering_next(&label, numbers->numbering, ctx, paragraph));
        if (label.text && is_digit(*label.text))
            TRY(node_map_put(ctx, &numbers->by_paragraph, paragraph, text_format(ctx, "%s\t.", label.text)));
    }
    numbers->is_counted = true;
    *out = typed_label(slice_of(rank->family == &typed_family ? line_text(ctx, rank->paragraph)
                                                              : node_map_get(&numbers->by_paragraph, rank->paragraph)));
    return 0;
}

/* How many levels above `own` the number is that comes next: 0 for 4.3 after 4.2, and 1 for 5. Else -1. */
static int levels_up_to(Context *ctx, Slice own, Slice next) {
    for (int up = 0; own.size; up++) {
        const char *stop = memrchr(own.data, '.', own.size), *last = stop ? stop + 1 : own.data;
        int64_t value = integer_or(slice_copy(ctx, slice_between(last, own.data + own.size)), 0);
        if (text_equal(slice_copy(ctx, next),
                       text_format(ctx, "%.*s%" PRId64, (int)(last - own.data), own.data, value + 1)))
            return up;
        own.size = stop ? (size_t)(stop - own.data) : 0;
    }
    return -1;
}

/* Clauses are often numbered partly by hand and partly by several lists. One whose number lies under a clause's own,
 * or follows it, joins its family. Only the first holds for a heading, which the next heading ends and no list's item.
 * `inner` is the family of a list that has begun anew within the clause. */
static int adopt(Rank *rank, const void **inner, Numbers *numbers, const Rank *own) {
    Slice ours, theirs;
    if (!own->family || !rank->family || rank->family == own->family)
        return 0;
    TRY(number_of(&ours, numbers, own));
    TRY(number_of(&theirs, numbers, rank));
    if (!ours.size || !theirs.size)
        return 0;
    Context *ctx = numbers->numbering->document->ctx;
    bool is_under = slice_starts(theirs, text_format(ctx, "%.*s.", SLICE_ARGS(ours)));
    int up = own->heading_level ? -1 : levels_up_to(ctx, ours, theirs);
    if (text_equal(slice_copy(ctx, theirs), "1"))
        *inner = rank->family;
    if (is_under || (up >= 0 && (rank->family != *inner || memchr(theirs.data, '.', theirs.size)))) {
        rank->family = own->family;
        rank->level = is_under ? own->level + 1 : own->level - up;
    }
    return 0;
}

/* Whether a heading may be a line of the clause before it, as those of an address often are: it has no number, and is
 * of a lower level than the one that the clause is under. */
static bool may_be_within(const Document *document, const Rank *rank, const XmlNode *clause) {
    int above = 0;
    for (const XmlNode *node = xml_previous(clause, "w:p"); node && !above; node = xml_previous(node, "w:p"))
        above = paragraph_is_deleted(node) ? 0 : paragraph_heading_level(document, node);
    return !rank->family && rank->heading_level > MAX(above, 1);
}

/* A heading that stands alone between two clauses is the title of the second. Among other text it may be either's. */
static int refuse_doubtful_heading(Numbers *numbers, const Rank *own, const Rank *next, const XmlNode *sure,
                                   const XmlNode *heading) {
    const Document *document = numbers->numbering->document;
    Context *ctx = document->ctx;
    Slice ours, theirs;
    TRY(number_of(&ours, numbers, own));
    TRY(number_of(&theirs, numbers, next));
    if (levels_up_to(ctx, ours, theirs) != 0)
        return 0;
    for (const XmlNode *node = xml_next(sure, NULL); node && word_first(node, "w:p") != next->paragraph;
         node = xml_next(node, NULL))
        if (slice_trim(slice_of(line_text(ctx, node))).size && !rank_of(numbers->numbering, node).heading_level)
            return FAIL(ctx, QUIRE_REFUSED,
                        "Name the clause's last block with through or after, or give that line another style.",
                        "it is not clear where clause %.*s ends: \"%s\", before clause %.*s, has a heading's style",
                        SLICE_ARGS(ours), text_brief(ctx, line_text(ctx, heading), 60), SLICE_ARGS(theirs));
    return 0;
}

static bool is_blank(const XmlNode *block) {
    EACH_BELOW (node, block, NULL)
        if (xml_is(node, "w:t") ? slice_trim(slice_of(xml_text(node))).size > 0
                                : xml_is_any(node, "w:sym w:drawing w:pict w:object m:oMath"))
            return false;
    return true;
}

/* What follows a heading or a clause, up to where something else plainly begins. */
typedef struct Reach {
    XmlNode *own;  /* The last block that shows by its number or its indent that it belongs to the clause. */
    XmlNode *end;  /* The last that is taken to. */
    XmlNode *last; /* The last that might. */
} Reach;

/* A heading has all up to the next of its level. A clause has the plain text between it and the next clause of its
 * level; where none follows, only what is indented under it, so the signatures do not go with the last one. */
static int find_reach(Reach *out, Numbering *numbering, XmlNode *block, Rank own) {
    Numbers numbers = {.numbering = numbering};
    const void *inner = NULL;
    XmlNode *sure = block, *last = block;
    const XmlNode *heading = NULL; /* The first since `sure`. */
    bool has_sibling_next = false, is_in_gap = false;
    int64_t indent = clause_indent(numbering, own.paragraph);
    for (XmlNode *next = xml_next(block, NULL); next; next = xml_next(next, NULL)) {
        if (!xml_is_any(next, BLOCK_ELEMENTS))
            continue;
        Rank rank = rank_of(numbering, next);
        /* An empty line in a heading's style ends nothing. It is taken only with words that follow it. */
        is_in_gap = (is_in_gap || rank.heading_level) && rank.paragraph && !rank.family && is_blank(next);
        if (is_in_gap && (own.heading_level || !xml_at(next, "w:pPr/w:sectPr")))
            continue;
        TRY(adopt(&rank, &inner, &numbers, &own));
        bool is_kin = own.family && rank.family == own.family;
        if (is_kin && rank.level <= own.level &&
            (!own.heading_level || rank.heading_level || own.family != &typed_family)) {
            if (heading)
                TRY(refuse_doubtful_heading(&numbers, &own, &rank, sure, heading));
            else
                has_sibling_next = rank.level == own.level;
            break;
        }
        if (!is_kin && rank.heading_level && !own.heading_level) {
            if (!may_be_within(numbering->document, &rank, block))
                break;
            heading = heading ? heading : next;
        }
        if (!is_kin && rank.heading_level && rank.heading_level <= own.heading_level)
            break;
        /* A list that starts again under the heading is no part of the clause. */
        if (heading && is_kin) {
            Slice ours, theirs;
            TRY(number_of(&ours, &numbers, &own));
            TRY(number_of(&theirs, &numbers, &rank));
            if (!slice_starts(theirs, text_format(numbering->document->ctx, "%.*s.", SLICE_ARGS(ours))))
                break;
            heading = NULL;
        }
        if (!own.heading_level && starts_a_part(numbering->document, &rank))
            break;
        bool is_under = !heading && rank.paragraph && sure == last && xml_find(rank.paragraph, "w:t") &&
                        (rank.family || (indent > 0 && clause_indent(numbering, rank.paragraph) >= indent));
        last = next;
        sure = is_kin || is_under ? next : sure;
        if (!own.heading_level && xml_at(next, "w:pPr/w:sectPr"))
            break;
    }
    *out = (Reach){.own = sure, .end = own.heading_level || has_sibling_next ? last : sure, .last = last};
    return 0;
}

/* The first block with words after `after`, up to and with `last`. */
static const XmlNode *first_words(Context *ctx, const XmlNode *after, const XmlNode *last) {
    for (const XmlNode *node = after; node != last;) {
        node = xml_next(node, NULL);
        if (!paragraph_is_deleted(node) && slice_trim(slice_of(line_text(ctx, node))).size)
            return node;
    }
    return NULL;
}

static XmlNode *previous_sibling(const Numbering *numbering, const XmlNode *block, const Rank *own) {
    for (XmlNode *node = xml_previous(block, "w:p"); node; node = xml_previous(node, "w:p")) {
        Rank rank = rank_of(numbering, node);
        if (rank.family == own->family && rank.level <= own->level)
            return rank.level == own->level && !rank.heading_level ? node : NULL;
    }
    return NULL;
}

/* Where the clause before has plain text of its own, text of that kind after the last clause is likely to be the last
 * one's. But nothing marks where it ends and the signatures or the next title begin. */
static int refuse_doubtful_text(Numbering *numbering, const XmlNode *block, const Rank *own, const Reach *reach) {
    const Document *document = numbering->document;
    Context *ctx = document->ctx;
    const XmlNode *left = first_words(ctx, reach->end, reach->last);
    XmlNode *sibling = left ? previous_sibling(numbering, block, own) : NULL;
    if (!sibling)
        return 0;
    Reach before;
    TRY(find_reach(&before, numbering, sibling, rank_of(numbering, sibling)));
    const XmlNode *taken = first_words(ctx, before.own, before.end);
    if (!taken || xml_is(taken, "w:tbl") != xml_is(left, "w:tbl") ||
        paragraph_style(document, taken) != paragraph_style(document, left))
        return 0;
    return FAIL(
        ctx, QUIRE_REFUSED, "Name the clause's last block with through or after, in place of section or after_section.",
        "it is not clear where the clause \"%s\" ends: it is the last of its level, and \"%s\" after it is like "
        "the text of the clause before",
        text_brief(ctx, line_text(ctx, block), 40), text_brief(ctx, line_text(ctx, left), 40));
}

/* A first word that may be a typed number of any kind, by its stops or the tab after it: "IX", "VIII.B.", "(c)". */
static const char *leading_label(Context *ctx, const XmlNode *block) {
    Slice text =
        slice_trim(slice_of(xml_is(block, "w:p") && !paragraph_is_deleted(block) ? line_text(ctx, block) : ""));
    size_t size = 0;
    while (size < text.size && !is_space(text.data[size]))
        size++;
    const char *word = slice_copy(ctx, (Slice){text.data, size});
    return word && size < text.size && (text.data[size] == '\t' || strpbrk(word, ".)")) ? word : NULL;
}

/* The labels that may come after one. "I." has both "II." and "J.". */
static int list_successors(Map *out, Counter *counter, const char *label) {
    enum { GREATEST = 99 };
    static const char *const formats[] = {"decimal", "upperRoman", "lowerRoman", "upperLetter", "lowerLetter"};
    Context *ctx = counter->ctx;
    const char *end = label + strlen(label);
    while (end > label && strchr(".)", end[-1]))
        end--;
    const char *start = end;
    while (start > label && (is_letter(start[-1]) || is_digit(start[-1])))
        start--;
    const char *last = slice_copy(ctx, slice_between(start, end));
    BUFFER(text, ctx);
    for (size_t index = 0; index < COUNT(formats); index++) {
        bool follows = false;
        for (int value = 1; value <= GREATEST; value++) {
            text.size = 0;
            TRY(counter_add(&text, counter, formats[index], NULL, value));
            if (follows)
                TRY(map_put(ctx, out,
                            text_format(ctx, "%.*s%s%s", (int)(start - label), label, buffer_text(&text), end), label));
            follows = text_equal(buffer_text(&text), last);
        }
    }
    return 0;
}

/* A line with the number after a heading's own is likely to be the next title, though it lacks the style. It is not if
 * a list under the heading counts up to it, or if the next heading has that number. */
static int refuse_unstyled_title(Numbering *numbering, const XmlNode *heading, const XmlNode *last) {
    const Document *document = numbering->document;
    Context *ctx = document->ctx;
    const char *own = leading_label(ctx, heading);
    const XmlNode *after = xml_next(last, "w:p");
    Map successors = {0};
    if (!own)
        return 0;
    TRY(list_successors(&successors, &numbering->counter, own));
    while (after && is_blank(after))
        after = xml_next(after, "w:p");
    if (map_get(&successors, leading_label(ctx, after)))
        return 0;
    for (const XmlNode *node = heading; node != last;) {
        node = xml_next(node, NULL);
        const char *label = leading_label(ctx, node);
        if (text_equal(label, own))
            return 0;
        if (map_get(&successors, label) && !is_contents_entry(document, node))
            return FAIL(
                ctx, QUIRE_REFUSED,
                "Name the section's last block with through or after, or give that line the heading's style.",
                "it is not clear where the section \"%s\" ends: \"%s\" has the next number, but is no heading of "
                "its level",
                text_brief(ctx, line_text(ctx, heading), 40), text_brief(ctx, line_text(ctx, node), 40));
    }
    return 0;
}

/* A short line that is no sentence, quotation, list item, drop cap or part of a table of contents. */
static bool reads_as_title(const Numbering *numbering, const XmlNode *paragraph) {
    enum { SHORTEST = 3, LONGEST = 120 };
    const Document *document = numbering->document;
    Slice text = slice_trim(slice_of(line_text(document->ctx, paragraph)));
    return text.size >= SHORTEST && text.size <= LONGEST && !strchr(".,;_-*", text.data[text.size - 1]) &&
           !numbering_place(numbering, paragraph).definition && !is_contents_entry(document, paragraph) &&
           !paragraph_property(document, paragraph, "w:pPr/w:framePr") &&
           !text_ends(text_or(word_value(paragraph_style(document, paragraph), "w:name"), ""), "Quote");
}

/* A line as large as the heading, and a quarter larger than the text so far, is likely to be the title of another part.
 * One that comes straight after the heading is a subtitle. */
static int refuse_large_title(const Numbering *numbering, const XmlNode *heading, const XmlNode *last) {
    const Document *document = numbering->document;
    Context *ctx = document->ctx;
    int64_t own = paragraph_size(document, word_first(heading, "w:p")), text_size = 0;
    for (const XmlNode *node = first_words(ctx, heading, last); node; node = first_words(ctx, node, last)) {
        if (!xml_is(node, "w:p") || paragraph_heading_level(document, node))
            continue;
        int64_t size = paragraph_size(document, node);
        if (!reads_as_title(numbering, node) || size < own)
            text_size = MAX(text_size, size);
        else if (text_size && 4 * size >= 5 * text_size)
            return FAIL(ctx, QUIRE_REFUSED,
                        "Name the section's last block with through or after, or give that line a heading's style.",
                        "it is not clear where the section \"%s\" ends: \"%s\" is no heading, but is at least as large",
                        text_brief(ctx, line_text(ctx, heading), 40), text_brief(ctx, line_text(ctx, node), 40));
    }
    return 0;
}

/* Whether a table of contents or an index of the whole document starts in a block. \b limits one to a bookmark. */
static bool opens_a_list(Context *ctx, const XmlNode *block) {
    BUFFER(code, ctx);
    EACH_BELOW (node, xml_is(block, "w:tbl") ? NULL : block, NULL)
        if (xml_is_any(node, "w:instrText w:fldSimple"))
            buffer_add(&code, text_or(xml_get(node, "w:instr"), xml_text(node)));
    buffer_put(&code, ' ');
    Slice start = slice_trim(buffer_slice(&code));
    start.size += start.size > 0;
    return (slice_starts_caseless(start, "TOC ") || slice_starts_caseless(start, "INDEX ")) &&
           !strstr(buffer_text(&code), "\\b");
}

static bool ends_a_page(const XmlNode *block) {
    EACH_BELOW (node, block, "w:br")
        if (text_equal(xml_get(node, "w:type"), "page"))
            return true;
    return xml_at(block, "w:pPr/w:sectPr");
}

static bool is_title_of_list(const Document *document, const XmlNode *block) {
    const XmlNode *paragraph = word_first(block, "w:p");
    return paragraph &&
           (text_equal_caseless(word_value(paragraph_style(document, paragraph), "w:name"), "TOC Heading") ||
            word_is_on(paragraph_property(document, paragraph, "w:pPr/w:pageBreakBefore")));
}

/* The block before a list that is set apart, by a title's style or a new page with at most a title on it. Else NULL. */
static XmlNode *block_before_list(const Document *document, const XmlNode *heading, XmlNode *list) {
    int lines = 0;
    for (XmlNode *node = list; node != heading; node = xml_previous(node, NULL)) {
        if (node != list && ends_a_page(node))
            return node;
        if (node != list && slice_trim(slice_of(line_text(document->ctx, node))).size && lines++)
            break;
        if (is_title_of_list(document, node))
            return xml_previous(node, NULL);
    }
    return NULL;
}

/* Contents and indexes have titles that are no headings, so those after a chapter would pass for a part of it. One that
 * comes first under the heading, or has subheadings after it, is its own. */
static XmlNode *end_before_lists(const Document *document, XmlNode *heading, XmlNode *last) {
    XmlNode *end = NULL;
    for (XmlNode *node = heading; node != last;) {
        node = xml_next(node, NULL);
        if (!end && opens_a_list(document->ctx, node)) {
            end = block_before_list(document, heading, node);
            end = end && first_words(document->ctx, heading, end) ? end : NULL;
        } else if (xml_is(node, "w:p") && paragraph_heading_level(document, node)) {
            end = NULL;
        }
    }
    return end ? end : last;
}

int clause_end(XmlNode **out, const Document *document, XmlNode *block) {
    SCRATCH(scratch, document->ctx);
    Numbering numbering;
    TRY(clauses_numbering(&numbering, &scratch, document));
    Rank own = rank_of(&numbering, block);
    *out = NULL;
    if (!own.family && !own.heading_level)
        return 0;
    Reach reach;
    TRY(find_reach(&reach, &numbering, block, own));
    TRY(refuse_doubtful_text(&numbering, block, &own, &reach));
    *out = own.heading_level ? end_before_lists(numbering.document, block, reach.end) : reach.end;
    if (!own.heading_level)
        return 0;
    TRY(refuse_unstyled_title(&numbering, block, *out));
    return refuse_large_title(&numbering, block, *out);
}
