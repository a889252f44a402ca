/* Linked figures in strings, which link.h describes. */
#include "drawing/chart.h"

#include <stdlib.h>

/* A link, and where its figure is in the string at hand. */
typedef struct Figure {
    Json *link;
    Match match;
} Figure;

typedef LIST(Figure) Figures;

typedef struct Strings {
    Refresh *refresh;
    Json *waiting, *kept; /* The links whose string has not been met yet, and all the others. */
} Strings;

static const char *shape_of(const Spot *spot) {
    for (const XmlNode *node = spot->anchor; node; node = node->parent)
        if (xml_child(xml_child(node, NULL), "p:cNvPr"))
            return text_or(xml_get(xml_child(xml_child(node, NULL), "p:cNvPr"), "id"), "");
    return "";
}

/* Of a section, or of a point or a shape of SmartArt. */
static const char *model_of(const XmlNode *node) {
    if (xml_is_any(node, "p14:section p:custShow"))
        return xml_get(node, "id");
    while (node && !xml_get(node, "modelId"))
        node = node->parent;
    return xml_get(node, "modelId");
}

/* The position of the paragraph, the level of categories or the series that a node lies in. */
static size_t position_of(const XmlNode *node, const char *name) {
    size_t position = 0;
    for (node = xml_is(node, name) ? node : xml_ancestor(node, name); (node = xml_previous(node, name));)
        position++;
    return position;
}

const char *link_slot_of(Context *ctx, const Spot *spot) {
    const XmlNode *node = spot->node, *point = node->parent, *reference = point;
    if (spot->kind != SPOT_LABEL && xml_ancestor(node, "c:chartSpace"))
        return text_format(ctx, "%s %zu", node->name, position_of(node, "c:ser"));
    if (spot->kind != SPOT_LABEL)
        return text_format(ctx, "%s %s %s %s %zu", shape_of(spot), node->name, text_or(spot->attribute, ""),
                           text_or(model_of(node), ""), position_of(node, "a:p"));
    while (reference && !xml_child(reference, "c:f"))
        reference = reference->parent;
    /* By where its range begins, which stays when the chart gains points. */
    const char *cells = text_after_last(xml_text(xml_child(reference, "c:f")), '!');
    return text_format(ctx, "%.*s %s %zu", (int)strcspn(cells, ":"), cells, text_or(xml_get(point, "idx"), ""),
                       position_of(node, "c:lvl"));
}

static int compare_figures(const void *first, const void *second) {
    const Figure *a = first, *b = second;
    return (a->match.start > b->match.start) - (a->match.start < b->match.start);
}

static int find_figures(Figures *out, Strings *strings, const Spot *spot, Slice text) {
    Context *ctx = strings->refresh->ctx;
    const char *slot = link_slot_of(ctx, spot);
    /* Addresses, comments and the descriptions in a document may share their slot. */
    bool is_strict = spot->kind == SPOT_ADDRESS || xml_ancestor(spot->node, "w:p") ||
                     (spot->kind == SPOT_PROSE && !model_of(spot->node));
    MatchList taken = {0};
    EACH_JSON (link, strings->waiting) {
        Figure figure = {.link = link};
        if (!text_equal(json_string(link, "slot", NULL), slot) ||
            !link_find_in_string(&figure.match, link, text, &taken, is_strict, ctx))
            continue;
        TRY(LIST_ADD(ctx, &taken, figure.match));
        TRY(LIST_ADD(ctx, out, figure));
    }
    LIST_SORT(out, compare_figures);
    return 0;
}

static const char *place_of(Context *ctx, const char *where, const Spot *spot) {
    if (!where || spot->is_twin)
        return NULL;
    return spot->noun ? text_format(ctx, "%s (%s)", where, spot->noun) : where;
}

static int refresh_string(Walk *walk, Spot *spot) {
    Strings *strings = walk->payload;
    Refresh *refresh = strings->refresh;
    Context *ctx = refresh->ctx;
    const char *where = refresh->where;
    Figures figures = {0};
    MatchList matches = {0};
    PASSAGE(passage, ctx);
    if (spot->is_imported || !json_first(strings->waiting))
        return 0;
    if (spot->is_passage)
        TRY(spot_read(&passage, spot, 0));
    Slice text = spot->is_passage ? slice_keep(ctx, buffer_slice(&passage.text)) : slice_of(spot->text);
    TRY(find_figures(&figures, strings, spot, text));
    refresh->where = place_of(ctx, where, spot);
    bool differs = false;
    EACH (figure, &figures) {
        Match *match = &figure->match;
        TRY(refresh_outcome(refresh, figure->link,
                            link_look_up_string(match, refresh, figure->link, text, spot->kind == SPOT_ADDRESS)));
        differs |=
            match->with && !slice_is(slice_between(text.data + match->start, text.data + match->end), match->with);
        TRY(LIST_ADD(ctx, &matches, *match));
    }
    refresh->where = where;
    if (differs && !refresh->only_checks) {
        Scribe scribe = drawing_scribe(ctx);
        if (spot->is_passage)
            TRY(passage_replace(&scribe, &passage, &matches, REPLACE_WHOLE));
        text = link_replace_matches(ctx, text, matches.items, matches.count);
        spot->text = slice_copy(ctx, text);
    }
    for (size_t index = 0; index < matches.count; index++) {
        Json *link = figures.items[index].link;
        link_place(ctx, link, text, 0, matches.items[index].start, matches.items[index].end);
        json_add(strings->kept, NULL, json_copy(ctx, link));
        json_remove(strings->waiting, link);
    }
    return 0;
}

int link_refresh_strings(Refresh *refresh, const XmlNode *holder, StringGuide guide, void *payload) {
    Context *ctx = refresh->ctx;
    Strings strings = {refresh, json_new_array(ctx), json_new_array(ctx)};
    XmlNode *store = link_store_of(holder);
    Json *links;
    Walk walk;
    TRY(links_read(&links, ctx, store));
    EACH_JSON (link, links)
        json_add(json_get(link, "slot") ? strings.waiting : strings.kept, NULL, json_copy(ctx, link));
    if (!json_first(strings.waiting))
        return 0;
    TRY(walk_open(&walk, ctx, LINKED_SPOTS, refresh_string, &strings));
    TRY(guide(&walk, payload));
    EACH_JSON (link, refresh->where ? strings.waiting : NULL) {
        refresh->links++;
        json_add_string(ctx, json_array_at(ctx, refresh->change, "unlinked"), NULL,
                        text_format(ctx, "%s: %s", refresh->where, json_string(link, "name", "its figure")));
    }
    if (refresh->only_checks)
        return 0;
    links_write(ctx, store, strings.kept);
    return charts_follow_labels(refresh->edit, &walk);
}
