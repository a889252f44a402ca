/* Which paragraph each piece of text on a page is. The PDF's tags say what belongs together, and the bookmarks at a
 * paragraph's ends say whose it is. Its letters must agree too, so a bookmark that has strayed names nothing. */
#include "base/unicode.h"
#include "docx/line.h"
#include "preview/internal.h"

#include <math.h>

enum { BRIEF_TEXT = 200, PAIR_BITS = 1 << 14, NEAR_ENOUGH = 60 };

typedef struct Span {
    const Destination *ends[2];
    size_t first_page, last_page;
} Span;

static int find_spans(Span **out, Context *ctx, const Edition *edition) {
    NEED(*out = NEW_ARRAY(ctx, Span, edition->scene.paragraphs.count + 1));
    EACH (destination, &edition->map.destinations) {
        size_t index;
        if (!scene_read_bookmark(&index, &edition->scene, destination->name))
            continue;
        Span *span = &(*out)[index];
        span->first_page = span->ends[0] ? MIN(span->first_page, destination->page) : destination->page;
        span->last_page = MAX(span->last_page, destination->page);
        span->ends[span->ends[0] != NULL] = destination;
    }
    return 0;
}

int paragraphs_describe(Json *out, Context *ctx, const Edition *edition) {
    Span *spans;
    TRY(find_spans(&spans, ctx, edition));
    for (size_t index = 0; index < edition->scene.paragraphs.count; index++) {
        if (!spans[index].first_page)
            continue;
        Json *entry = json_add_array(ctx, out, NULL);
        json_add_string(ctx, entry, NULL, edition->scene.paragraphs.items[index].id);
        json_add_count(ctx, entry, NULL, spans[index].first_page);
        json_add_count(ctx, entry, NULL, spans[index].last_page);
        json_add_string(ctx, entry, NULL, edition->scene.paragraphs.items[index].row);
    }
    return 0;
}

/* The pairs of neighbouring characters in a text, in either order since some scripts are drawn from their end. */
typedef struct Pairs {
    bool has[PAIR_BITS];
    int32_t last;
    size_t met, known;
} Pairs;

static void read_pairs(Pairs *pairs, const char *text, bool learns) {
    for (Slice rest = slice_of(text); rest.size;) {
        int32_t next = utf8_next_folded(&rest);
        if (next <= ' ' || next == '.' || next == 0xA0)
            continue;
        uint32_t low = (uint32_t)MIN(pairs->last, next), high = (uint32_t)MAX(pairs->last, next);
        bool *slot = &pairs->has[(low * 127 + high) % PAIR_BITS];
        *slot |= learns;
        pairs->met += pairs->last != 0;
        pairs->known += pairs->last && *slot;
        pairs->last = next;
    }
}

/* From 0 to 1. Text that is too short to tell, as a number that a field shows, gets the benefit of the doubt. */
static double likeness(Pairs *pairs, const InkList *group) {
    enum { FEWEST_PAIRS = 6 };
    pairs->met = pairs->known = 0;
    pairs->last = 0;
    EACH (ink, group)
        read_pairs(pairs, ink->text, false);
    double share = pairs->met ? (double)pairs->known / (double)pairs->met : 1;
    return pairs->met < FEWEST_PAIRS ? fmax(share, 0.5) : share;
}

/* A bookmark is at the top of its line, so that line's baseline is the nearest below it. */
static double distance(const Destination *end, const InkList *group) {
    double least = INFINITY;
    EACH (ink, group)
        if (ink->baseline > end->y + 1)
            least =
                fmin(least, fmax(ink->top - end->y, 0) * 2 + fmax(fmax(ink->left - end->x, end->x - ink->right), 0));
    return least;
}

typedef struct Claim {
    const SceneParagraph *paragraph;
    double cost;
} Claim;

static void stake(Claim *claim, const SceneParagraph *paragraph, double cost) {
    if (!claim->paragraph || cost < claim->cost)
        *claim = (Claim){paragraph, cost};
}

static void claim_groups(Claim *claims, Pairs *pairs, const InkGroups *groups, const SceneParagraph *paragraph,
                         const Span *span, size_t page) {
    size_t best = SIZE_MAX;
    double least = NEAR_ENOUGH;
    *pairs = (Pairs){0};
    EACH_BELOW (piece, paragraph->node, NULL)
        if (xml_is_any(piece, "w:t w:delText m:t") && xml_ancestor(piece, "w:p") == paragraph->node)
            read_pairs(pairs, xml_text(piece), true);
    for (size_t index = 0; index < groups->count; index++) {
        const InkList *group = &groups->items[index];
        double cost = INFINITY;
        for (size_t end = 0; end < COUNT(span->ends); end++)
            if (span->ends[end] && span->ends[end]->page == page)
                cost = fmin(cost, distance(span->ends[end], group));
        /* On a page that it only passes through, its letters are all there is to go by. */
        if (page > span->first_page && page < span->last_page && group->count && likeness(pairs, group) > 0.97)
            stake(&claims[index], paragraph, NEAR_ENOUGH);
        double alike = cost < least ? likeness(pairs, group) : 0;
        if (alike >= 0.5 && cost + (1 - alike) * 10 < least) {
            least = cost + (1 - alike) * 10;
            best = index;
        }
    }
    if (best != SIZE_MAX)
        stake(&claims[best], paragraph, least);
}

static void add_piece(Json *out, Context *ctx, const SceneParagraph *paragraph, Ink box) {
    Json *entry = json_add_object(ctx, out, NULL);
    json_add_string(ctx, entry, "id", paragraph->id);
    json_add_string(ctx, entry, "kind", paragraph->room > 0 ? "empty cell" : "paragraph");
    json_add_string(ctx, entry, "text", text_brief(ctx, line_text(ctx, paragraph->node), BRIEF_TEXT));
    scene_add_numbers(ctx, entry, "box", (double[]){box.left, box.top, box.right - box.left, box.bottom - box.top}, 4);
}

/* One piece for each column that it runs through. A figure counts only in a paragraph that has no text, since it may
 * float anywhere. */
static void add_pieces(Json *out, Context *ctx, const SceneParagraph *paragraph, const InkList *group) {
    bool has_text = slice_trim(slice_of(line_text(ctx, paragraph->node))).size;
    const Ink *previous = NULL;
    Ink box = {0};
    EACH (ink, group) {
        if (has_text && !ink->text)
            continue;
        if (previous && ink->text && ink->bottom < previous->top - (previous->bottom - previous->top)) {
            add_piece(out, ctx, paragraph, box);
            previous = NULL;
        }
        box = previous ? (Ink){.left = fmin(box.left, ink->left),
                               .top = fmin(box.top, ink->top),
                               .right = fmax(box.right, ink->right),
                               .bottom = fmax(box.bottom, ink->bottom)}
                       : *ink;
        previous = ink;
    }
    if (previous)
        add_piece(out, ctx, paragraph, box);
}

/* An empty cell has no ink. It takes a line from its bookmark, short of any paragraph that starts beside or below it.
 */
static Ink empty_box(const Edition *edition, const Destination *start, double room) {
    static const double LINE = 14, GAP = 4;
    Ink box = {.left = start->x, .top = start->y, .right = start->x + room, .bottom = start->y + LINE};
    EACH (other, &edition->map.destinations) {
        if (other->page != start->page || other->y <= box.top - LINE / 2 || other->y >= box.bottom ||
            other->x < box.left - GAP || other->x >= box.right)
            continue;
        if (other->y > box.top + LINE / 2)
            box.bottom = other->y;
        else if (other->x > box.left + 2 * GAP)
            box.right = other->x - GAP;
    }
    return box;
}

int paragraphs_place(Json *out, Context *ctx, const Edition *edition, const Pdf *pdf, size_t page) {
    InkGroups groups;
    Span *spans;
    TRY(find_spans(&spans, ctx, edition));
    TRY(pdf_paragraph_ink(&groups, ctx, pdf, page));
    Claim *claims = NEW_ARRAY(ctx, Claim, groups.count + 1);
    Pairs *pairs = NEW(ctx, Pairs);
    NEED(claims && pairs);
    const SceneParagraph *all = edition->scene.paragraphs.items;
    size_t count = edition->scene.paragraphs.count, next = 0;
    for (size_t index = 0; index < count; index++)
        if (spans[index].first_page && spans[index].first_page <= page && page <= spans[index].last_page &&
            all[index].room == 0)
            claim_groups(claims, pairs, &groups, &all[index], &spans[index], page);
    /* Each empty cell comes before the first piece that follows it in the document. */
    for (size_t index = 0; index <= groups.count; index++) {
        const SceneParagraph *owner = claims[index].paragraph;
        for (; next < count && (index == groups.count || (owner && &all[next] < owner)); next++)
            if (all[next].room > 0 && spans[next].ends[0] && spans[next].ends[0]->page == page)
                add_piece(out, ctx, &all[next], empty_box(edition, spans[next].ends[0], all[next].room));
        if (owner)
            add_pieces(out, ctx, owner, &groups.items[index]);
    }
    return 0;
}
