/* Refreshes the linked figures in a text. */
#include "drawing/link/places.h"

#include <stdlib.h>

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
    TRY(name ? fill_add_values(values, ctx, table, list, false) : link_only_cell(&value, ctx, table));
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
    Found found = link_locate(&search, link);
    *out = found.match;
    return found.rank >= (is_strict ? RANK_INTACT : RANK_BARE) && !link_may_be_chance(ctx, &found, text);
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
    bool has_other_unit = link_is_percentage(search->lines.items[found->line].text, found->match.end) &&
                          json_boolean(place, "plain", false);
    return found->places > uses || (found->rank == RANK_BARE && (has_rival || has_other_unit)) ||
           link_may_be_chance(search->refresh->ctx, found, search->lines.items[found->line].text);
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
            Found found = *link ? link_locate(search, *link) : (Found){0};
            if (found.rank < least || is_in_doubt(search, &found))
                continue;
            TRY(refresh_outcome(refresh, *link, look_up(&found, search)));
            TRY(LIST_ADD(refresh->ctx, &search->found, found));
            *link = NULL;
        }
    EACH (link, &search->waiting) {
        if (!*link)
            continue;
        Found found = link_locate(search, *link);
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
    TRY(link_read_lines(&search.lines, ctx, text->holder));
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
        link_note_equals(ctx, found->link, &search.lines, slice_of(found->match.with));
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
