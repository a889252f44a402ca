/* Linked figures in a text. Office splits and joins runs as it likes, so a figure is found again by what it said and by
 * the words around it. A link keeps only checksums of those, so that text which is deleted leaves nothing behind. */
#include "drawing/link.h"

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

static bool is_percentage(Slice text, size_t end) {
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

typedef struct Line {
    XmlNode *node;
    Slice text;
    bool is_removed;
    MatchList figures; /* Those that are linked, once they have their places. */
} Line;

typedef LIST(Line) Lines;

static int read_lines(Lines *out, Context *ctx, XmlNode *holder) {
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

/* Notes where the text says the same as a link's figure with no link, so that it is never taken for the figure. */
static void note_equals(Context *ctx, Json *link, const Lines *lines, Slice figure) {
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

void link_place(Context *ctx, Json *link, Slice text, size_t paragraph, size_t start, size_t end) {
    Json *place = json_set(link, "place", json_new_object(ctx));
    json_add_count(ctx, place, "paragraph", paragraph);
    json_add_count(ctx, place, "at", start);
    json_add_count(ctx, place, "size", end - start);
    json_add_number(ctx, place, "own", mark_of(text, start, end));
    json_add_number(ctx, place, "before", mark_before(text, start));
    json_add_number(ctx, place, "after", mark_after(text, end));
    json_add_flag(ctx, place, "plain", !is_percentage(text, end));
}

int link_begin_fill(const Json **whole, LinkRecorder *recorder, Edit *edit, const Json *op) {
    SourceTable table;
    TRY(fill_read_source(whole, &table, edit, op, false));
    if (table.rows) {
        recorder->link = link_new(edit, "text", &table);
        recorder->typed = json_get(op, "values");
    }
    return 0;
}

static int only_cell(const char **text, Context *ctx, const SourceTable *table) {
    if (json_count(table->rows) != 1 || json_count(json_first(table->rows)) != 1)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give a range such as \"B7\", or a name for one cell.",
                    "a figure comes from one cell");
    *text = json_string(json_first(json_first(table->rows)), "text", "");
    return 0;
}

int link_read_figure(const char **text, Json **link, Edit *edit, const Json *from) {
    SourceTable table;
    TRY(edit->host->read_source(&table, edit->host->self, from, SOURCE_TABLE));
    *link = link_new(edit, "text", &table);
    return only_cell(text, edit->ctx, &table);
}

static XmlNode *holder_of(const XmlNode *paragraph) {
    XmlNode *node = paragraph->parent;
    while (node && !xml_is_any(node, "a:tc p:sp c:chartSpace"))
        node = node->parent;
    return node;
}

Slice link_replace_matches(Context *ctx, Slice text, Match *matches, size_t count) {
    BUFFER(all, ctx);
    size_t at = 0;
    for (Match *match = matches; match < matches + count; match++) {
        buffer_append(&all, (Slice){text.data + at, match->start - at});
        at = match->end;
        match->start = all.size;
        buffer_add(&all, match->with);
        match->end = all.size;
    }
    buffer_append(&all, slice_from(text, at));
    return slice_keep(ctx, buffer_slice(&all));
}

static int record(Walk *walk, Spot *spot) {
    LinkRecorder *recorder = walk->payload;
    Context *ctx = walk->ctx;
    Fill *fill = recorder->fill;
    MatchList *matches = &fill->replacement->matches;
    XmlNode *holder = xml_is(spot->node, "a:p") ? holder_of(spot->node) : NULL;
    PASSAGE(passage, ctx);
    TextList names = {0};
    size_t number = 0;
    bool is_string = !holder && (!spot->is_passage || xml_is(spot->node, "a:p"));
    if (is_string)
        holder = xml_ancestor(spot->node, "c:chartSpace") ? xml_ancestor(spot->node, "c:chartSpace") : recorder->owner;
    if (spot->is_imported || (!holder && !(xml_is(spot->node, "w:p") && recorder->keep)))
        return 0;
    if (replacement_spares(fill->replacement, spot))
        return 0;
    if (spot->is_passage)
        TRY(passage_read(&passage, spot->node, spot->options));
    Slice text = spot->is_passage ? buffer_slice(&passage.text) : slice_of(spot->text);
    fill->replacement->in_address = spot->kind == SPOT_ADDRESS;
    bool has_match = replacement_would_match(fill->replacement, text);
    fill->replacement->in_address = false;
    if (!has_match)
        return 0;
    EACH (match, matches)
        TRY(LIST_ADD(ctx, &names,
                     slice_copy(ctx, slice_trim(slice_between(text.data + match->start + strlen(fill->opening),
                                                              text.data + match->end - strlen(fill->closing))))));
    for (const XmlNode *node = is_string ? NULL : xml_find(holder, "a:p"); node && node != spot->node;
         node = xml_find_next(node, holder, "a:p"))
        number++;
    text = link_replace_matches(ctx, text, matches->items, matches->count);
    Lines lines = {0};
    if (!is_string)
        TRY(read_lines(&lines, ctx, holder ? holder : spot->node));
    if (number < lines.count)
        lines.items[number] = (Line){.text = text, .figures = *matches};
    const char *list = json_string(json_get(recorder->link, "from"), "as", NULL);
    for (size_t index = 0; index < names.count; index++) {
        const char *name = names.items[index];
        if (json_get(recorder->typed, name) ||
            json_get(recorder->typed, slice_copy(ctx, (Slice){name, strcspn(name, ".")})))
            continue;
        Json *link = json_copy(ctx, recorder->link);
        json_add_string(ctx, link, "name", name);
        if (is_string) {
            json_set(link, "kind", json_new_string(ctx, "string"));
            json_add_string(ctx, link, "slot", link_slot_of(ctx, spot));
            json_add_flag(ctx, link, "is_property", spot->kind == SPOT_PROPERTY);
        } else if (list && fill->item) {
            json_add_count(ctx, link, "items", json_count(fill_value(fill, slice_of(list))));
        }
        json_add_flag(ctx, link, "in_section", list && fill->item && fill->in_section);
        const Match *match = &matches->items[index];
        link_place(ctx, link, text, number, match->start, match->end);
        note_equals(ctx, link, &lines, slice_between(text.data + match->start, text.data + match->end));
        TRY(holder ? link_add(ctx, holder, link) : recorder->keep(recorder->payload, spot->node, link));
    }
    return 0;
}

int link_recording_walk(Walk *out, LinkRecorder *recorder) {
    return walk_open(out, recorder->fill->ctx, LINKED_SPOTS, record, recorder);
}

/* What speaks for a place. */
typedef enum Rank {
    RANK_NONE,
    RANK_BARE,     /* It says what the figure said. */
    RANK_ONE_SIDE, /* And has the same words on one side. */
    RANK_TYPED,    /* It says something else among the same words. */
    RANK_INTACT,
} Rank;

/* A link, and where its figure is. */
typedef struct Found {
    Json *link;
    size_t line;
    Match match; /* `with` is NULL while it stays as it is. */
    int64_t score;
    Rank rank;
    size_t places; /* How many have that rank. */
    size_t equals; /* How many of the link's equals are still in their places. */
    bool is_placeholder, is_in_doubt;
} Found;

typedef struct Search {
    Refresh *refresh;
    LinkedText *text;
    Lines lines;
    LIST(Json *) waiting; /* The links, each NULL once it is settled. */
    LIST(Found) found;
    bool is_string; /* Other words in its place are no figure that was typed over. */
    bool is_address;
} Search;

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

/* Best is the same text among the same words. Then comes what was typed over it there, and then the same text with
 * some of those words or none. */
static Found locate(const Search *search, Json *link) {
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

static const Json *item_named(const Json *values, const char *list, const char *name, size_t *number,
                              const char **field) {
    char *rest;
    *number = 0;
    if (!list || !text_starts(name, list) || name[strlen(list)] != '.')
        return json_get(values, name);
    *number = strtoul(name + strlen(list) + 1, &rest, 10);
    *field = rest + (*rest == '.');
    return json_get(cJSON_GetArrayItem(json_get(values, list), (int)MIN(*number, INT32_MAX) - 1), *field);
}

/* A list of another length is filled anew: its first item becomes placeholders again, and the others go. */
static int unfill(Found *found, Search *search, const SourceTable *table, size_t number, const char *field) {
    Refresh *refresh = search->refresh;
    Context *ctx = refresh->ctx;
    if (json_boolean(found->link, "in_section", false) || json_count(table->rows) < 2)
        return FAIL(ctx, QUIRE_REFUSED, "Fill the template again.",
                    "the list is empty now, or is a section of several paragraphs whose number of items has changed");
    found->is_placeholder = true;
    found->match.with = text_format(ctx, "{{%s.%s}}", json_string(table->again, "as", ""), field);
    search->lines.items[found->line].is_removed |= number != 1;
    refresh->refills = refresh->refills ? refresh->refills : json_new_object(ctx);
    json_set(refresh->refills, json_print(ctx, table->again), json_copy(ctx, table->again));
    return 0;
}

static const char *name_of(const Json *link) {
    return json_string(link, "name", json_string(json_get(link, "from"), "range", ""));
}

static int refuse_doubt(Context *ctx, const Json *link, const char *old) {
    const char *name = text_brief(ctx, name_of(link), 60);
    return FAIL(ctx, QUIRE_REFUSED,
                text_format(ctx,
                            "Give unlink: [\"%s\"] to end that link. If the figure is still in the text, first write a "
                            "{{placeholder}} in its place and fill that from the workbook.",
                            name),
                "the text was reworded, and it is no longer clear whether a \"%s\" in it is the linked \"%s\"",
                text_brief(ctx, old, 60), name);
}

static int look_up(Found *found, Search *search) {
    Refresh *refresh = search->refresh;
    Context *ctx = refresh->ctx;
    const SourceTable *table;
    const char *name = json_string(found->link, "name", NULL), *value = NULL, *field = "";
    Json *values = json_new_object(ctx);
    size_t number = 0;
    TRY(refresh_read(&table, refresh, found->link, SOURCE_TABLE));
    const char *list = json_string(table->again, "as", NULL);
    TRY(name ? fill_add_values(values, ctx, table, list, false) : only_cell(&value, ctx, table));
    value = name ? fill_text(ctx, item_named(values, list, name, &number, &field)) : value;
    size_t count = json_count(json_get(values, text_or(list, ""))),
           old_count = (size_t)json_integer(found->link, "items", (int64_t)count);
    if (!value && (count == old_count || number <= count))
        return FAIL(ctx, QUIRE_NOT_FOUND, "Put it back in the workbook, or remove the figure from the text.",
                    "%s has no value for \"%s\"", json_string(table->again, "path", ""), text_brief(ctx, name, 60));
    if (search->is_address)
        value =
            fill_text_in_address(ctx, (Slice){search->lines.items[found->line].text.data, found->match.start}, value);
    const char *old = slice_copy(ctx, (Slice){search->lines.items[found->line].text.data + found->match.start,
                                              found->match.end - found->match.start});
    if (found->is_in_doubt && (!text_equal(old, value) || count != old_count))
        return refuse_doubt(ctx, found->link, old);
    if (!text_equal(old, value))
        refresh_note(refresh, found->link, text_or(name, json_string(table->again, "range", NULL)),
                     json_new_string(ctx, old), json_new_string(ctx, value));
    for (size_t item = old_count + 1; number == old_count && item <= count; item++)
        refresh_note(
            refresh, found->link, text_format(ctx, "%s.%zu.%s", list, item, field), NULL,
            json_new_string(
                ctx, text_or(fill_text(ctx, json_get(cJSON_GetArrayItem(json_get(values, list), (int)item - 1), field)),
                             "")));
    found->match.with = value;
    TRY(link_check_conditions(ctx, found->link, values));
    return count != old_count && !refresh->only_checks ? unfill(found, search, table, number, field) : 0;
}

bool link_find_in_string(Match *out, Json *link, Slice text, const MatchList *taken, bool is_strict, Context *ctx) {
    Search search = {.lines = {.items = &(Line){.text = text}, .count = 1}, .is_string = true};
    EACH (match, taken)
        if (LIST_ADD(ctx, &search.found, (Found){.match = *match}))
            return false;
    Found found = locate(&search, link);
    *out = found.match;
    return found.rank >= (is_strict ? RANK_INTACT : RANK_BARE);
}

int link_look_up_string(Match *match, Refresh *refresh, Json *link, Slice text, bool is_address) {
    Search search = {.refresh = refresh,
                     .lines = {.items = &(Line){.text = text}, .count = 1},
                     .is_string = true,
                     .is_address = is_address};
    Found found = {.link = link, .match = *match};
    TRY(look_up(&found, &search));
    *match = found.match;
    return 0;
}

static int compare_found(const void *first, const void *second) {
    const Found *a = first, *b = second;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->match.start > b->match.start) - (a->match.start < b->match.start);
}

/* Writes the figures of one paragraph, and gives their links their new places. */
static int write_line(const Search *search, Found *first, size_t count) {
    Context *ctx = search->refresh->ctx;
    Line *line = &search->lines.items[first->line];
    MatchList all = {0}, changes = {0};
    PASSAGE(passage, ctx);
    for (const Found *found = first; found < first + count; found++) {
        TRY(LIST_ADD(ctx, &all, found->match));
        if (!slice_is((Slice){line->text.data + found->match.start, found->match.end - found->match.start},
                      found->match.with))
            TRY(LIST_ADD(ctx, &changes, found->match));
    }
    if (changes.count) {
        TRY(passage_read(&passage, line->node, 0));
        TRY(passage_replace(search->text->scribe, &passage, &changes, REPLACE_WHOLE));
        search->text->has_changed = true;
    }
    line->text = link_replace_matches(ctx, line->text, all.items, all.count);
    line->figures = all;
    for (size_t index = 0; index < all.count; index++)
        link_place(ctx, first[index].link, line->text, first->line, all.items[index].start, all.items[index].end);
    return 0;
}

static bool is_same_figure(const Json *link, const Json *other) {
    return text_equal(json_string(link, "name", ""), json_string(other, "name", "")) &&
           cJSON_Compare(json_get(link, "from"), json_get(other, "from"), true);
}

/* Whether what was found may as well be another figure that says the same. */
static bool is_in_doubt(const Search *search, const Found *found) {
    const Json *place = json_get(found->link, "place");
    size_t uses = 0;
    bool has_rival = found->equals < json_count(json_get(place, "equals"));
    if (found->rank >= RANK_TYPED)
        return false;
    EACH (other, &search->waiting) {
        if (!*other || json_number(json_get(*other, "place"), "own", -1) != json_number(place, "own", -1))
            continue;
        if (is_same_figure(found->link, *other))
            uses++;
        else
            has_rival = true;
    }
    bool has_other_unit =
        is_percentage(search->lines.items[found->line].text, found->match.end) && json_boolean(place, "plain", false);
    return found->places > uses || (found->rank == RANK_BARE && (has_rival || has_other_unit));
}

static bool is_given_up(const Refresh *refresh, const Json *link) {
    EACH_JSON (name, json_get(refresh->op, "unlink"))
        if (text_equal(cJSON_GetStringValue(name), name_of(link)))
            return true;
    return false;
}

/* Somebody has taken the figure out of the text. */
static void note_unlinked(Refresh *refresh, const Json *link) {
    Context *ctx = refresh->ctx;
    refresh->links++;
    if (refresh->where)
        json_add_string(ctx, json_array_at(ctx, refresh->change, "unlinked"), NULL,
                        text_format(ctx, "%s: %s", refresh->where, json_string(link, "name", "its figure")));
}

/* The links that are surest of their places take them first. One in doubt takes none, and stays as it is. */
static int find_figures(Search *search) {
    Refresh *refresh = search->refresh;
    for (Rank least = RANK_TYPED; least >= RANK_BARE; least--)
        EACH (link, &search->waiting) {
            Found found = *link ? locate(search, *link) : (Found){0};
            if (found.rank < least || is_in_doubt(search, &found))
                continue;
            TRY(refresh_outcome(refresh, *link, look_up(&found, search)));
            TRY(LIST_ADD(refresh->ctx, &search->found, found));
            *link = NULL;
        }
    EACH (link, &search->waiting) {
        if (!*link)
            continue;
        Found found = locate(search, *link);
        found.is_in_doubt = true;
        if (found.rank == RANK_NONE || is_given_up(refresh, *link)) {
            note_unlinked(refresh, *link);
            *link = NULL;
        } else {
            TRY(refresh_outcome(refresh, *link, look_up(&found, search)));
        }
    }
    return 0;
}

int link_refresh_text(Refresh *refresh, XmlNode *store, LinkedText *text) {
    Context *ctx = refresh->ctx;
    Search search = {.refresh = refresh, .text = text};
    Json *links, *kept = json_new_array(ctx);
    TRY(links_read(&links, ctx, store));
    TRY(read_lines(&search.lines, ctx, text->holder));
    EACH_JSON (link, links) {
        if (json_get(link, "slot"))
            json_add(kept, NULL, json_copy(ctx, link));
        else
            TRY(LIST_ADD(ctx, &search.waiting, link));
    }
    TRY(find_figures(&search));
    if (refresh->only_checks)
        return 0;
    LIST_SORT(&search.found, compare_found);
    for (size_t first = 0, end = 0; first < search.found.count; first = end) {
        const Line *line = &search.lines.items[search.found.items[first].line];
        XmlNode *row = xml_ancestor(line->node, xml_is(line->node, "w:p") ? "w:tr" : "a:tr");
        while (end < search.found.count && search.found.items[end].line == search.found.items[first].line)
            end++;
        if (!line->is_removed)
            TRY(write_line(&search, &search.found.items[first], end - first));
        else
            TRY(LIST_ADD(ctx, &refresh->spent, row ? row : line->node));
    }
    EACH (found, &search.found) {
        if (found->is_placeholder || search.lines.items[found->line].is_removed)
            continue;
        note_equals(ctx, found->link, &search.lines, slice_of(found->match.with));
        json_add(kept, NULL, json_copy(ctx, found->link));
    }
    EACH (link, &search.waiting)
        if (*link)
            json_add(kept, NULL, json_copy(ctx, *link));
    links_write(ctx, store, kept);
    return 0;
}

static int walk_chart(Walk *walk, void *chart) {
    TRY(LIST_ADD(walk->ctx, &walk->charts, (Part *)chart));
    return walk_part(walk, chart);
}

int link_refresh_part(Refresh *refresh, Part *part) {
    Scribe scribe = drawing_scribe(refresh->ctx);
    LIST(XmlNode *) stores = {0};
    XmlNode *root;
    TRY(part_xml(&root, part));
    EACH_BELOW (store, root, "q:link")
        if (xml_is_any(link_holder_of(store), "a:tc p:sp c:chartSpace"))
            TRY(LIST_ADD(refresh->ctx, &stores, store));
    EACH (store, &stores)
        TRY(link_refresh_text(refresh, *store, &(LinkedText){.holder = link_holder_of(*store), .scribe = &scribe}));
    return xml_is(root, "c:chartSpace") ? link_refresh_strings(refresh, root, walk_chart, part) : 0;
}

int link_refill(Refresh *refresh, int (*fill)(Edit *edit, const Json *op, Json *change)) {
    EACH_JSON (from, refresh->refills) {
        Json *op = json_new_object(refresh->ctx);
        json_add(op, "from", json_copy(refresh->ctx, from));
        TRY(fill(refresh->edit, op, json_new_object(refresh->ctx)));
    }
    return 0;
}
