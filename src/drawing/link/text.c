/* Linked figures in a text. Office splits and joins runs as it likes, so a figure is found again by what it said and by
 * the words around it. A link keeps only checksums of those, so that text which is deleted leaves nothing behind. */
#include "drawing/link.h"

#include <stdlib.h>
#include <zlib.h>

enum { AROUND = 12, LONGEST_TYPED = 40 };

static double mark_of(Slice text, size_t start, size_t end) {
    return end > start ? (double)crc32_z(0, (const Bytef *)text.data + start, end - start) : 0;
}

static double mark_before(Slice text, size_t at) {
    return mark_of(text, at - MIN(at, AROUND), at);
}

static double mark_after(Slice text, size_t at) {
    return mark_of(text, at, MIN(at + AROUND, text.size));
}

void link_place(Context *ctx, Json *link, Slice text, size_t paragraph, size_t start, size_t end) {
    Json *place = json_set(link, "place", json_new_object(ctx));
    json_add_count(ctx, place, "paragraph", paragraph);
    json_add_count(ctx, place, "at", start);
    json_add_count(ctx, place, "size", end - start);
    json_add_number(ctx, place, "own", mark_of(text, start, end));
    json_add_number(ctx, place, "before", mark_before(text, start));
    json_add_number(ctx, place, "after", mark_after(text, end));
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
        link_place(ctx, link, text, number, matches->items[index].start, matches->items[index].end);
        TRY(holder ? link_add(ctx, holder, link) : recorder->keep(recorder->payload, spot->node, link));
    }
    return 0;
}

int link_recording_walk(Walk *out, LinkRecorder *recorder) {
    return walk_open(out, recorder->fill->ctx, LINKED_SPOTS, record, recorder);
}

typedef struct Line {
    XmlNode *node;
    Slice text;
    bool is_removed;
} Line;

/* A link, and where its figure is. */
typedef struct Found {
    Json *link;
    size_t line;
    Match match; /* `with` is NULL while it stays as it is. */
    int64_t score;
    bool is_placeholder;
} Found;

typedef struct Search {
    Refresh *refresh;
    LinkedText *text;
    LIST(Line) lines;
    LIST(Found) found;
    bool is_string; /* Other words in its place are no figure that was typed over. */
    bool is_address;
} Search;

/* 31 is not the figure in 315, 2.31 or 31,000. */
static bool cuts_a_word(Slice text, size_t at) {
    if (!at || at >= text.size)
        return false;
    char before = text.data[at - 1], after = text.data[at];
    return (is_digit(before) && is_digit(after)) || (is_letter(before) && is_letter(after)) ||
           (at > 1 && is_digit(text.data[at - 2]) && strchr(".,", before) && is_digit(after)) ||
           (at + 1 < text.size && is_digit(before) && strchr(".,", after) && is_digit(text.data[at + 1]));
}

static bool has_digit(Slice text) {
    for (size_t at = 0; at < text.size; at++)
        if (is_digit(text.data[at]))
            return true;
    return false;
}

/* Of two places that are as good, the nearer to the old one is taken. */
static void consider(Found *best, const Search *search, size_t line, size_t start, size_t end, int64_t rank) {
    const Json *place = json_get(best->link, "place");
    EACH (other, &search->found)
        if (other->line == line && other->match.start < end && start < other->match.end)
            return;
    int64_t score = (rank << 48) -
                    (MIN(llabs((int64_t)line - (int32_t)json_integer(place, "paragraph", 0)), 1 << 20) << 24) -
                    MIN(llabs((int64_t)start - (int32_t)json_integer(place, "at", 0)), 1 << 20);
    if (score > best->score)
        *best = (Found){best->link, line, {start, end, NULL}, score, false};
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
                    consider(&best, search, line, at, at + size, 4);
                else if (size && !cuts_a_word(text, at) && !cuts_a_word(text, at + size))
                    consider(&best, search, line, at, at + size, 1 + (is_led || is_trailed));
            }
            for (size_t end = at + 1; is_led && is_old_line && end <= MIN(at + MAX(size, LONGEST_TYPED), text.size);
                 end++) {
                Slice typed = {text.data + at, end - at};
                bool is_figure =
                    has_digit(typed) && typed.size <= size + AROUND / 2 && !memchr(typed.data, BARRIER, typed.size);
                if (mark_after(text, end) == after && is_figure)
                    consider(&best, search, line, at, end, best.score > 0 && typed.size > size ? 1 : 3);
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
    return found.score > (is_strict ? (int64_t)3 << 48 : 0);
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

/* Writes the figures of one paragraph, and adds their links, with their new places, to `kept`. */
static int write_line(Json *kept, const Search *search, Found *first, size_t count) {
    Context *ctx = search->refresh->ctx;
    const Line *line = &search->lines.items[first->line];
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
    Slice text = link_replace_matches(ctx, line->text, all.items, all.count);
    for (size_t index = 0; index < all.count; index++) {
        link_place(ctx, first[index].link, text, first->line, all.items[index].start, all.items[index].end);
        json_add(kept, NULL, first[index].is_placeholder ? NULL : json_copy(ctx, first[index].link));
    }
    return 0;
}

static int read_lines(Search *search) {
    Context *ctx = search->refresh->ctx;
    XmlNode *holder = search->text->holder;
    PASSAGE(passage, ctx);
    for (XmlNode *node = xml_is(holder, "w:p") ? holder : xml_find(holder, "a:p"); node;
         node = node == holder ? NULL : xml_find_next(node, holder, "a:p")) {
        TRY(passage_read(&passage, node, 0));
        TRY(LIST_ADD(ctx, &search->lines, (Line){node, slice_keep(ctx, buffer_slice(&passage.text)), false}));
    }
    return 0;
}

int link_refresh_text(Refresh *refresh, XmlNode *store, LinkedText *text) {
    Context *ctx = refresh->ctx;
    Search search = {.refresh = refresh, .text = text};
    Json *links, *kept = json_new_array(ctx);
    TRY(links_read(&links, ctx, store));
    TRY(read_lines(&search));
    EACH_JSON (link, links) {
        if (json_get(link, "slot")) {
            json_add(kept, NULL, json_copy(ctx, link));
            continue;
        }
        Found found = locate(&search, link);
        if (found.score <= 0 || !search.lines.items) {
            /* Somebody has taken the figure out of the text. */
            refresh->links++;
            if (refresh->where)
                json_add_string(ctx, json_array_at(ctx, refresh->change, "unlinked"), NULL,
                                text_format(ctx, "%s: %s", refresh->where, json_string(link, "name", "its figure")));
            continue;
        }
        TRY(refresh_outcome(refresh, link, look_up(&found, &search)));
        TRY(LIST_ADD(ctx, &search.found, found));
    }
    if (refresh->only_checks)
        return 0;
    LIST_SORT(&search.found, compare_found);
    for (size_t first = 0, end = 0; first < search.found.count; first = end) {
        const Line *line = &search.lines.items[search.found.items[first].line];
        XmlNode *row = xml_ancestor(line->node, xml_is(line->node, "w:p") ? "w:tr" : "a:tr");
        while (end < search.found.count && search.found.items[end].line == search.found.items[first].line)
            end++;
        if (!line->is_removed)
            TRY(write_line(kept, &search, &search.found.items[first], end - first));
        else
            TRY(LIST_ADD(ctx, &refresh->spent, row ? row : line->node));
    }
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
