#include "drawing/link/places.h"

#include <stdlib.h>
#include <zlib.h>

enum { AROUND = 12, LONGEST_TYPED = 40, MOST_EQUALS = 16 };

static double mark_of(Slice text, size_t start, size_t end) {
    return end > start ? (double)crc32_z(0, (const Bytef *)text.data + start, end - start) : 0;
}

static double mark_before(Slice text, size_t at) {
    return mark_of(text, at - MIN(at, AROUND), at);
}

static double mark_after(Slice text, size_t at) {
    return mark_of(text, at, MIN(at + AROUND, text.size));
}

static double mark_around(Slice text, size_t start, size_t end) {
    return (double)((uint32_t)mark_before(text, start) * 31U + (uint32_t)mark_after(text, end));
}

bool link_is_percentage(Slice text, size_t end) {
    return end < text.size && text.data[end] == '%';
}

/* 31 is not the figure in 315, 2.31 or 31,000. */
static bool cuts_a_word(Slice text, size_t at) {
    if (!at || at >= text.size)
        return false;
    char before = text.data[at - 1], after = text.data[at];
    return (is_digit(before) && is_digit(after)) || (is_letter(before) && is_letter(after)) ||
           (at > 1 && is_digit(text.data[at - 2]) && strchr(".,", before) && is_digit(after)) ||
           (at + 1 < text.size && is_digit(before) && strchr(".,", after) && is_digit(text.data[at + 1]));
}

int link_read_lines(Lines *out, Context *ctx, XmlNode *holder) {
    PASSAGE(passage, ctx);
    for (XmlNode *node = xml_is(holder, "w:p") ? holder : xml_find(holder, "a:p"); node;
         node = node == holder ? NULL : xml_find_next(node, holder, "a:p")) {
        TRY(passage_read(&passage, node, 0));
        TRY(LIST_ADD(ctx, out, (Line){node, slice_keep(ctx, buffer_slice(&passage.text)), false, {0}}));
    }
    return 0;
}

static bool is_linked_at(const Line *line, size_t start) {
    EACH (figure, &line->figures)
        if (figure->start <= start && start < figure->end)
            return true;
    return false;
}

void link_note_equals(Context *ctx, Json *link, const Lines *lines, Slice figure) {
    Json *equals = json_new_array(ctx);
    EACH (line, lines) {
        Slice text = line->text;
        for (size_t at = 0; figure.size && at + figure.size <= text.size; at++)
            if (!memcmp(text.data + at, figure.data, figure.size) && !cuts_a_word(text, at) &&
                !cuts_a_word(text, at + figure.size) && !is_linked_at(line, at) && json_count(equals) < MOST_EQUALS)
                json_add_number(ctx, equals, NULL, mark_around(text, at, at + figure.size));
    }
    if (json_first(equals))
        json_add(json_get(link, "place"), "equals", equals);
}

/* The two nearest words on each side, passing over short ones. Ten bits of each give no word away. */
static Json *marks_of_neighbours(Context *ctx, Slice text, size_t start, size_t end) {
    enum { SHORTEST = 4, EACH_SIDE = 2, BITS = 0x3FF };
    Json *marks = json_new_array(ctx);
    size_t after = 0;
    for (size_t at = 0; at < text.size && after < EACH_SIDE; at++) {
        size_t first = at;
        uLong sum = 0;
        for (; at < text.size && (at < start || at >= end) && (is_letter(text.data[at]) || text.data[at] & 0x80); at++)
            sum = crc32_z(sum, &(Bytef){(Bytef)to_lower(text.data[at])}, 1);
        if (at - first < SHORTEST)
            continue;
        if (first >= end)
            after++;
        else if (json_count(marks) == EACH_SIDE)
            json_remove(marks, json_first(marks));
        json_add_count(ctx, marks, NULL, sum & BITS);
    }
    return marks;
}

/* Such as 4,217, 3.5 or a name. Other things are counted in 12s and 100s, or happen in 2026, too. */
static bool is_distinctive(Slice figure) {
    size_t digits = 0, significant = 0, letters = 0;
    bool has_decimals = false;
    for (size_t at = 0; at < figure.size; at++) {
        char next = figure.data[at];
        letters += is_letter(next) || next & 0x80;
        if (!is_digit(next) || (next == '0' && !digits))
            continue;
        digits++;
        significant = next == '0' ? significant : digits;
        has_decimals |= next != '0' && at && strchr(".,", figure.data[at - 1]);
    }
    bool is_year = figure.size == 4 && digits == 4 && (slice_starts(figure, "19") || slice_starts(figure, "20"));
    return !is_year && (significant > 2 || (significant == 2 && has_decimals) || letters > 3);
}

bool link_may_be_chance(Context *ctx, const Found *found, Slice text) {
    const Match *match = &found->match;
    if (found->rank != RANK_BARE || is_distinctive(slice_between(text.data + match->start, text.data + match->end)))
        return false;
    const Json *marks = marks_of_neighbours(ctx, text, match->start, match->end);
    EACH_JSON (mark, marks)
        EACH_JSON (old, json_get(json_get(found->link, "place"), "near"))
            if (mark->valuedouble == old->valuedouble)
                return false;
    return true;
}

void link_place(Context *ctx, Json *link, Slice text, size_t paragraph, size_t start, size_t end) {
    Json *place = json_set(link, "place", json_new_object(ctx));
    json_add_count(ctx, place, "paragraph", paragraph);
    json_add_count(ctx, place, "at", start);
    json_add_count(ctx, place, "size", end - start);
    json_add_number(ctx, place, "own", mark_of(text, start, end));
    json_add_number(ctx, place, "before", mark_before(text, start));
    json_add_number(ctx, place, "after", mark_after(text, end));
    json_add(place, "near", marks_of_neighbours(ctx, text, start, end));
    json_add_flag(ctx, place, "plain", !link_is_percentage(text, end));
}

static bool has_digit(Slice text) {
    for (size_t at = 0; at < text.size; at++)
        if (is_digit(text.data[at]))
            return true;
    return false;
}

/* Of two places that are as good, the nearer to the old one is taken. */
static void consider(Found *best, const Search *search, size_t line, size_t start, size_t end, Rank rank) {
    const Json *place = json_get(best->link, "place");
    EACH (other, &search->found)
        if (other->line == line && other->match.start < end && start < other->match.end)
            return;
    int64_t score = ((int64_t)rank << 48) -
                    (MIN(llabs((int64_t)line - (int32_t)json_integer(place, "paragraph", 0)), 1 << 20) << 24) -
                    MIN(llabs((int64_t)start - (int32_t)json_integer(place, "at", 0)), 1 << 20);
    if (rank > best->rank)
        best->places = 1;
    else if (rank == best->rank && (line != best->line || start != best->match.start))
        best->places++;
    if (score <= best->score)
        return;
    best->line = line;
    best->match = (Match){start, end, NULL};
    best->score = score;
    best->rank = rank;
}

static bool is_an_equal(const Json *place, Slice text, size_t start, size_t end) {
    EACH_JSON (mark, json_get(place, "equals"))
        if (mark->valuedouble == mark_around(text, start, end))
            return true;
    return false;
}

Found link_locate(const Search *search, Json *link) {
    const Json *place = json_get(link, "place");
    size_t size = (size_t)MAX(json_integer(place, "size", 0), 0);
    double own = json_number(place, "own", -1), before = json_number(place, "before", -1),
           after = json_number(place, "after", -1);
    Found best = {.link = link};
    for (size_t line = 0; line < search->lines.count; line++) {
        Slice text = search->lines.items[line].text;
        bool is_old_line = !search->is_string && (int64_t)line == json_integer(place, "paragraph", 0);
        for (size_t at = 0; at <= text.size; at++) {
            bool is_led = mark_before(text, at) == before;
            if (size <= text.size - at && mark_of(text, at, at + size) == own) {
                bool is_trailed = mark_after(text, at + size) == after;
                if (is_led && is_trailed && (size || is_old_line || before != 0 || after != 0))
                    consider(&best, search, line, at, at + size, RANK_INTACT);
                else if (is_an_equal(place, text, at, at + size))
                    best.equals++;
                else if (size && !cuts_a_word(text, at) && !cuts_a_word(text, at + size))
                    consider(&best, search, line, at, at + size,
                             (is_led && before != 0) || (is_trailed && after != 0) ? RANK_ONE_SIDE : RANK_BARE);
            }
            for (size_t end = at + 1; is_led && is_old_line && end <= MIN(at + MAX(size, LONGEST_TYPED), text.size);
                 end++) {
                Slice typed = {text.data + at, end - at};
                bool is_figure =
                    has_digit(typed) && typed.size <= size + AROUND / 2 && !memchr(typed.data, BARRIER, typed.size);
                if (mark_after(text, end) == after && is_figure)
                    consider(&best, search, line, at, end,
                             best.score > 0 && typed.size > size ? RANK_BARE : RANK_TYPED);
            }
        }
    }
    return best;
}
