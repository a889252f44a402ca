/* How the pieces of a continued table know each other. Each further piece has a link of the kind "continued" with the
 * `id` of the first. PowerPoint copies that link with its slide, so it also has a `home`: the ids of the slide and the
 * shape that it was written to, which no copy has. */
#include "drawing/link.h"
#include "pptx/edit/content.h"

typedef struct Marked {
    TablePiece piece;
    size_t slide;
    Json *link;
    const char *home;
    bool is_first, is_at_home, is_copy;
} Marked;

typedef LIST(Marked) MarkedTables;

int shape_first_link(Json **out, Context *ctx, const XmlNode *frame) {
    Json *links;
    TRY(links_read(&links, ctx, link_store_of(frame)));
    *out = json_first(links);
    return 0;
}

static const char *home_of(const Page *page, const XmlNode *frame) {
    const Deck *deck = page->editor->deck;
    size_t index = deck_slide_index(deck, page->part);
    const XmlNode *entry = index < deck->slides.count ? deck->slides.items[index].entry : NULL;
    return text_format(page->ctx, "%s %" PRId64, text_or(xml_get(entry, "id"), ""), shape_id(frame));
}

int slide_table_mark(Page *page, XmlNode *frame, Json *link, bool is_first) {
    Context *ctx = page->ctx;
    if (!link)
        return link_set(ctx, frame, NULL);
    if (!json_get(link, "id"))
        json_add_string(ctx, link, "id",
                        deck_guid(ctx, text_format(ctx, "%s %" PRId64, page->part->name, shape_id(frame))));
    Json *mark = is_first ? link : json_new_object(ctx);
    if (!is_first) {
        json_add_string(ctx, mark, "kind", "continued");
        json_add_string(ctx, mark, "id", json_string(link, "id", ""));
    }
    json_set(mark, "home", json_new_string(ctx, home_of(page, frame)));
    return link_set(ctx, frame, mark);
}

static void renew_id(Context *ctx, Json *link, const char *seed) {
    const char *id = deck_guid(ctx, text_format(ctx, "%s %s", seed, json_string(link, "id", "")));
    json_set(link, "id", json_new_string(ctx, id));
}

int slide_tables_set_apart(Page *copy, const char *seed) {
    Context *ctx = copy->ctx;
    EACH_BELOW (frame, copy->tree, "p:graphicFrame") {
        Json *link;
        TRY(shape_first_link(&link, ctx, frame));
        if (!json_string(link, "id", NULL) || !xml_find(frame, "a:tbl"))
            continue;
        renew_id(ctx, link, seed);
        json_set(link, "home", json_new_string(ctx, home_of(copy, frame)));
        TRY(link_set(ctx, frame, link));
    }
    return 0;
}

int slide_table_untie_others(const TableFlow *flow) {
    Context *ctx = flow->page->ctx;
    if (!flow->others.count)
        return 0;
    const char *seed = text_format(ctx, "%s %s", home_of(flow->page, flow->frame), flow->others.items[0].slide->name);
    EACH (other, &flow->others) {
        Json *links;
        TRY(links_read(&links, ctx, link_store_of(other->frame)));
        renew_id(ctx, json_first(links), seed);
        /* In place, since a refresh may be yet to come to that store. */
        links_write(ctx, link_store_of(other->frame), links);
    }
    return 0;
}

/* One that is not at home is a copy only while its original is there. Otherwise it was cut and pasted. */
static int find_marked(MarkedTables *out, const Page *page, const char *id) {
    Context *ctx = page->ctx;
    const Deck *deck = page->editor->deck;
    Map homes = {0};
    for (size_t index = 0; index < deck->slides.count; index++) {
        Page other;
        if (!deck->slides.items[index].part)
            continue;
        TRY(page_open(&other, page->editor, index));
        EACH_BELOW (frame, other.tree, "p:graphicFrame") {
            Marked table = {.piece = {other.part, frame}, .slide = index};
            TRY(shape_first_link(&table.link, ctx, frame));
            if (!text_equal(json_string(table.link, "id", NULL), id) || !xml_find(frame, "a:tbl"))
                continue;
            table.home = json_string(table.link, "home", "");
            table.is_first = !text_equal(json_string(table.link, "kind", NULL), "continued");
            table.is_at_home = text_equal(table.home, home_of(&other, frame));
            if (table.is_at_home)
                TRY(map_put(ctx, &homes, table.home, frame));
            TRY(LIST_ADD(ctx, out, table));
        }
    }
    EACH (table, out)
        table->is_copy = !table->is_at_home && map_get(&homes, table->home);
    return 0;
}

static int refuse_doubt(Context *ctx, const Marked *one, const Marked *other) {
    return FAIL(ctx, QUIRE_REFUSED,
                "Make the copy anew with duplicate_slide, which unties it from the table, and delete the old copy.",
                "slides %zu and %zu have the same part of a continued table, and which is the copy cannot be told",
                one->slide + 1, other->slide + 1);
}

/* An original has the originals after it, and a copy the copies that follow it at once. */
static int find_pieces(TableFlow *flow, const MarkedTables *all, const Marked *own) {
    Context *ctx = flow->page->ctx;
    const Marked *rival = NULL;
    Map homes = {0};
    if (own > all->items && own[-1].is_first && !own[-1].is_copy && !own->is_copy && !own->is_at_home)
        rival = own - 1;
    for (const Marked *table = own + 1; table < all->items + all->count; table++) {
        if (table->is_copy && !own->is_copy)
            continue;
        if (table->is_copy != own->is_copy ||
            (table->is_first && (flow->pieces.count || own->is_copy || table->is_at_home)))
            break;
        if (table->is_first) {
            rival = table;
            continue;
        }
        if (rival)
            return refuse_doubt(ctx, MIN(own, rival), MAX(own, rival));
        const Marked *twin = map_get(&homes, table->home);
        if (twin && *table->home)
            return refuse_doubt(ctx, twin, table);
        TRY(map_put(ctx, &homes, table->home, table));
        if (table->slide > own->slide)
            TRY(LIST_ADD(ctx, &flow->pieces, table->piece));
    }
    return 0;
}

static bool is_in_flow(const TableFlow *flow, const XmlNode *frame) {
    EACH (piece, &flow->pieces)
        if (piece->frame == frame)
            return true;
    return frame == flow->frame;
}

int slide_table_pieces(TableFlow *flow, Page *page, XmlNode *frame) {
    MarkedTables all = {0};
    const Marked *own = NULL;
    Json *link;
    size_t firsts = 0;
    TRY(shape_first_link(&link, page->ctx, frame));
    *flow = (TableFlow){.page = page,
                        .frame = frame,
                        .old_box = page_box_of(page, frame),
                        .old_columns = xml_count(xml_find(frame, "a:tblGrid"), NULL)};
    bool is_first = !text_equal(json_string(link, "kind", NULL), "continued");
    flow->link = is_first ? link : NULL;
    if (json_string(link, "id", NULL))
        TRY(find_marked(&all, page, json_string(link, "id", "")));
    EACH (table, &all) {
        own = table->piece.frame == frame ? table : own;
        firsts += table->is_first;
        if (table->is_first && !own)
            flow->first_link = table->link;
    }
    if (!own)
        return 0;
    if (is_first)
        TRY(find_pieces(flow, &all, own));
    EACH (table, &all)
        if (!is_in_flow(flow, table->piece.frame) && (own->is_copy || table->is_copy || (is_first && firsts > 1)))
            TRY(LIST_ADD(page->ctx, &flow->others, table->piece));
    return 0;
}
