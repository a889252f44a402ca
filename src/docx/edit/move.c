/* Moving blocks, with the ranges that lie in them and the pages that they stand on. */
#include "docx/core/page_starts.h"
#include "docx/edit/operations.h"
#include "docx/refresh/refresh.h"

#define STARTS "w:bookmarkStart w:commentRangeStart w:permStart w:moveFromRangeStart w:moveToRangeStart"
#define ENDS "w:bookmarkEnd w:commentRangeEnd w:permEnd w:moveFromRangeEnd w:moveToRangeEnd"

static const char *range_key(Context *ctx, const XmlNode *marker) {
    return text_format(ctx, "%.3s %s", marker->name, text_or(xml_get(marker, "w:id"), ""));
}

static void put_first(XmlNode *paragraph, XmlNode *marker) {
    xml_child(paragraph, "w:pPr") ? xml_insert_after(xml_child(paragraph, "w:pPr"), marker)
                                  : xml_prepend(paragraph, marker);
}

static bool is_content(const XmlNode *node) {
    return xml_is_any(node, "w:t w:delText w:sym w:drawing w:pict w:object m:oMath");
}

/* The ranges that have only one marker in the blocks. */
typedef struct Cut {
    Context *ctx;
    Map inside;                                /* By range: that marker. */
    XmlNode *first, *last, *opening, *closing; /* Of the blocks, and of their paragraphs. */
} Cut;

static int find_cut_ranges(Cut *cut, const NodeList *blocks) {
    EACH (block, blocks) {
        EACH_FROM (node, *block, NULL) {
            if (!xml_is_any(node, "w:p " STARTS " " ENDS) ||
                xml_ancestor(node, "w:txbxContent") != xml_ancestor(*block, "w:txbxContent"))
                continue;
            if (xml_is(node, "w:p")) {
                cut->opening = cut->opening ? cut->opening : node;
                cut->closing = node;
            }
            const char *key = xml_is_any(node, STARTS " " ENDS) ? range_key(cut->ctx, node) : NULL;
            if (key)
                TRY(map_put(cut->ctx, &cut->inside, key, map_get(&cut->inside, key) ? NULL : node));
        }
    }
    return 0;
}

/* Of each range that starts before the blocks and ends in them. A comment goes where its mark is, at its end. */
static int gather_starts(Cut *cut, const XmlNode *root) {
    NodeList starts = {0};
    size_t touching = 0; /* From this one on, no content lies between a start and the blocks. */
    for (XmlNode *node = xml_find(root, NULL); node && node != cut->first; node = xml_find_next(node, root, NULL)) {
        if (is_content(node))
            touching = starts.count;
        else if (xml_is_any(node, STARTS) && map_get(&cut->inside, range_key(cut->ctx, node)))
            TRY(LIST_ADD(cut->ctx, &starts, node));
    }
    for (size_t index = 0; index < starts.count; index++) {
        XmlNode *start = starts.items[index], *end = map_get(&cut->inside, range_key(cut->ctx, start));
        if (index >= touching || xml_is(start, "w:commentRangeStart"))
            put_first(cut->opening, start);
        else if (end != cut->first && end != cut->last)
            xml_insert_before(cut->first, end);
    }
    return 0;
}

/* Of each range that starts in the blocks and ends after them. */
static int gather_ends(Cut *cut, const XmlNode *root) {
    NodeList ends = {0};
    size_t touching = SIZE_MAX;
    XmlNode *node = cut->last;
    while (xml_find_next(node, cut->last, NULL))
        node = xml_find_next(node, cut->last, NULL);
    while ((node = xml_find_next(node, root, NULL))) {
        if (is_content(node))
            touching = MIN(touching, ends.count);
        else if (xml_is_any(node, ENDS) && map_get(&cut->inside, range_key(cut->ctx, node)))
            TRY(LIST_ADD(cut->ctx, &ends, node));
    }
    for (size_t index = 0; index < ends.count; index++) {
        XmlNode *end = ends.items[index], *start = map_get(&cut->inside, range_key(cut->ctx, end));
        if (index < touching && !xml_is(end, "w:commentRangeEnd"))
            xml_append(cut->closing, end);
        else if (start != cut->first && start != cut->last)
            xml_insert_after(cut->last, start);
    }
    return 0;
}

/* A range moves if all that it holds does, and otherwise stays, so that its end never comes before its start. */
static int keep_ranges_whole(DocumentEditor *editor, NodeList *blocks) {
    SCRATCH(scratch, editor->ctx);
    Cut cut = {&scratch, .first = blocks->items[0], .last = blocks->items[blocks->count - 1]};
    const XmlNode *root = editor_part_of(editor, cut.first)->root;
    TRY(find_cut_ranges(&cut, blocks));
    for (XmlNode *start; cut.opening && xml_is(start = xml_previous(cut.first, NULL), "w:bookmarkStart");) {
        const char *key = range_key(&scratch, start);
        put_first(cut.opening, start);
        TRY(map_put(&scratch, &cut.inside, key, map_get(&cut.inside, key) ? NULL : start));
    }
    if (!cut.inside.count || !cut.opening)
        return 0;
    TRY(gather_starts(&cut, root));
    TRY(gather_ends(&cut, root));
    blocks->count = 0;
    for (XmlNode *node = cut.first, *next; node; node = next) {
        next = node == cut.last ? NULL : xml_next(node, NULL);
        /* A tracked move copies paragraphs, so the markers between them go into one. */
        XmlNode *host = editor->tracking && xml_is_any(node, STARTS " " ENDS)
                            ? block_beside(node, xml_is_any(node, STARTS) ? xml_next : xml_previous)
                            : NULL;
        XmlNode *start =
            host && xml_is(node, "w:bookmarkEnd")
                ? xml_child_with(block_beside(node, xml_next), "w:bookmarkStart", "w:id", xml_get(node, "w:id"))
                : NULL;
        if (start)
            xml_insert_after(start, node);
        else if (!xml_is(host, "w:p"))
            TRY(LIST_ADD(editor->ctx, blocks, node));
        else if (xml_is_any(node, STARTS))
            put_first(host, node);
        else
            xml_append(host, node);
    }
    return 0;
}

static XmlNode *break_of(const XmlNode *block) {
    return xml_at(block, "w:pPr/w:sectPr");
}

static XmlNode *block_before(const Place *place) {
    if (place->next)
        return block_beside(place->next, xml_previous);
    XmlNode *last = place->parent ? place->parent->last : NULL;
    return !last || xml_is_any(last, BLOCK_ELEMENTS) ? last : block_beside(last, xml_previous);
}

static bool starts_section(const XmlNode *block) {
    const XmlNode *previous = block_beside(block, xml_previous);
    return !previous || break_of(previous);
}

/* A break holds the set-up of its whole section. So where only the last part of that moves, the break stays. */
static void leave_break(DocumentEditor *editor, NodeList *blocks) {
    XmlNode *last = blocks->items[blocks->count - 1], *section = break_of(last);
    if (!section || starts_section(blocks->items[0]) || (blocks->count == 1 && !block_shows_anything(last)))
        return;
    for (size_t index = 0; index + 1 < blocks->count; index++)
        if (break_of(blocks->items[index]))
            return;
    if (block_shows_anything(last))
        section_extend(editor, section, xml_insert_after(last, xml_new(editor->ctx, "holder")));
    else
        blocks->count--;
    xml_remove(xml_is(xml_next(last, NULL), "holder") ? xml_next(last, NULL) : NULL);
}

static bool sets_up_alike(const XmlNode *one, const XmlNode *other) {
    const XmlNode *a = xml_child(one, NULL), *b = xml_child(other, NULL);
    for (; a && b && xml_equal(a, b); a = xml_next(a, NULL))
        b = xml_next(b, NULL);
    return !a && !b;
}

/* A section that names no header shows that of the one before. So before their order changes, each names its own, which
 * may be an empty one. There is no need if all inherit from the first, and that stays first. */
static int pin_margins(DocumentEditor *editor, const NodeList *blocks, const Place *place) {
    static const char *const types[] = {"default", "first", "even"};
    NodeList sections;
    XmlNode *root;
    TRY(document_sections(&sections, editor));
    bool is_needed = place_section(editor, place) == sections.items[0];
    EACH (block, blocks)
        is_needed |= break_of(*block) == sections.items[0];
    for (size_t index = 1; index < sections.count; index++) {
        for (size_t each = 0; each < 2 * COUNT(types); each++) {
            const char *kind = each % 2 ? "footer" : "header", *type = types[each / 2];
            if (!margin_reference(sections.items[index], kind, type))
                continue;
            is_needed = true;
            if (!margin_reference(sections.items[0], kind, type))
                TRY(margin_add(&root, editor, sections.items[0], kind, type));
        }
    }
    if (is_needed)
        sections_spell_out(editor->ctx, &sections);
    return 0;
}

/* Gives `host`, or a new paragraph after it, the set-up that closes the body, and the body that of `heir`. */
static XmlNode *trade_last_section(DocumentEditor *editor, XmlNode *host, XmlNode *heir) {
    XmlNode *final = final_section(editor), *freed = heir->parent;
    host = xml_is(host, "w:p") ? host : xml_insert_after(host, xml_new(editor->ctx, "w:p"));
    xml_insert_before(final, heir);
    property_put(properties_of(editor->ctx, host), final);
    properties_prune(freed);
    return host;
}

static bool holds_all_of(const XmlNode *section, const XmlNode *other, const char *names) {
    EACH_CHILD (wanted, other) {
        bool is_found = !xml_is_any(wanted, names) || (!xml_is(wanted, "w:titlePg") && !wanted->attributes);
        EACH_NAMED (own, section, wanted->name)
            is_found |= xml_equal(own, wanted);
        if (!is_found)
            return false;
    }
    return true;
}

/* Whether the text that opens section `own` would stand on the same pages in `other`. */
static bool has_same_pages(const XmlNode *own, const XmlNode *other) {
    static const char names[] = "w:pgSz w:pgMar w:pgNumType w:titlePg w:headerReference w:footerReference";
    return holds_all_of(own, other, names) && holds_all_of(other, own, names) &&
           xml_integer(xml_child(own, "w:cols"), "w:num", 1) == xml_integer(xml_child(other, "w:cols"), "w:num", 1);
}

static int refuse_other_pages(Context *ctx, const char *where) {
    return FAIL(ctx, QUIRE_REFUSED,
                "Make them whole sections first, with insert_break before and after them; or move the text on each "
                "side of the break by itself.",
                "the blocks hold a section break, so the text before their %s place would get another section's "
                "paper, page numbers or headers",
                where);
}

/* The text before the place gets a break of its own, and keeps the title page and the first page number. */
static void split_section(DocumentEditor *editor, const Place *place) {
    Context *ctx = editor->ctx;
    XmlNode *section = place_section(editor, place), *paragraph = xml_insert_before(place->next, xml_new(ctx, "w:p"));
    xml_remove_children(xml_append(properties_of(ctx, paragraph), xml_copy(ctx, section)), "w:sectPrChange");
    track_inserted(editor, paragraph, "w:ins");
    xml_remove_children(format_begin(editor, section), "w:titlePg");
    xml_set(ctx, xml_child(section, "w:pgNumType"), "w:start", NULL);
    format_end(section);
}

/* Whole sections keep their pages when they move, and so does the text around them. The last section has no break of
 * its own, so one that stops being last gets one, and one that becomes last gives up its own. */
static int keep_sections_whole(DocumentEditor *editor, NodeList *blocks, Place *place) {
    Context *ctx = editor->ctx;
    XmlNode *first = blocks->items[0], *last = blocks->items[blocks->count - 1], *final = final_section(editor),
            *previous = block_beside(first, xml_previous), *host = block_before(place);
    const XmlNode *own = NULL; /* The first break in the blocks. */
    EACH (block, blocks)
        own = own ? own : break_of(*block);
    bool splits = host && !break_of(host),
         is_whole = final && first->parent == editor->body && place->parent == editor->body && starts_section(first),
         leaves_end = is_whole && previous && !break_of(last) && !block_beside(last, xml_next) &&
                      (!splits || own || !editor->tracking) && paragraph_heading_level(editor->document, first),
         is_bare = first == last && !block_shows_anything(last), /* Then it is the break that is meant. */
        comes_last = is_whole && break_of(last) && splits && !block_beside(place->next, xml_next);
    if (!own && !leaves_end)
        return 0;
    place->near = NULL;
    if ((leaves_end || comes_last) && !sets_up_alike(break_of(leaves_end ? previous : last), final))
        TRY(editor_refuse_tracking(editor, "a move that gives the document another last section"));
    TRY(pin_margins(editor, blocks, place));
    if (!starts_section(first) && !is_bare &&
        !has_same_pages(own, place_section(editor, &(Place){.parent = last->parent, .next = last->next})))
        return refuse_other_pages(ctx, "old");
    if (comes_last && !editor->tracking)
        trade_last_section(editor, host, break_of(last));
    else if (splits && (leaves_end || (is_whole && break_of(last))))
        split_section(editor, place);
    else if (splits && !is_bare && !has_same_pages(place_section(editor, place), own))
        return refuse_other_pages(ctx, "new");
    if (!leaves_end || editor->tracking)
        return 0;
    host = trade_last_section(editor, last, break_of(previous));
    return host == last ? 0 : LIST_ADD(ctx, blocks, host);
}

/* A chapter that moves after one that ends on a page turned the other way does not join that page's section, if the
 * section after it lies as its own does. */
static void pass_turned_page(const DocumentEditor *editor, XmlNode *first, Place *place) {
    const XmlNode *closing = place_closing_break(place);
    if (!closing || !xml_is(first, "w:p") || !paragraph_heading_level(editor->document, first))
        return;
    bool own = section_is_landscape(place_section(editor, &(Place){.parent = first->parent, .next = first}));
    if (section_is_landscape(closing) != own &&
        section_is_landscape(place_section(editor, &(Place){.parent = place->parent, .next = place->next})) == own)
        place->near = NULL;
}

/* All that a control holds moves with the control. */
static void take_in_control(NodeList *blocks) {
    for (XmlNode *parent; xml_is(parent = blocks->items[0]->parent, "w:sdtContent") &&
                          !block_beside(blocks->items[0], xml_previous) &&
                          !block_beside(blocks->items[blocks->count - 1], xml_next);) {
        blocks->items[0] = parent->parent;
        blocks->count = 1;
    }
}

/* Later operations of the call mean by an id the block at its new place. The copy has all that its source has. */
static int hand_over_ids(DocumentEditor *editor, const XmlNode *source, XmlNode *copy) {
    Document *document = editor->document;
    XmlNode *twin = copy;
    for (const XmlNode *node = source; node && twin;
         node = xml_find_next(node, source, NULL), twin = xml_find_next(twin, copy, NULL)) {
        const char *id = xml_is_any(node, BLOCK_ELEMENTS) ? document_block_id(document, node) : NULL;
        const Numbered *numbered = id ? node_map_get(&editor->before->by_node, node) : NULL;
        const XmlNode *previous = node_map_get(&editor->typed_order.previous, node);
        if (previous)
            TRY(node_map_put(editor->ctx, &editor->typed_order.previous, twin, previous));
        if (id) {
            TRY(map_put(editor->ctx, &document->blocks_by_id, id, twin));
            TRY(node_map_put(editor->ctx, &document->ids_by_block, twin, id));
        }
        TRY(numbered ? node_map_put(editor->before->memory, &editor->before->by_node, twin, numbered) : 0);
    }
    return 0;
}

/* The blocks at the two ends of what has moved, in its new place. */
typedef struct Ends {
    XmlNode *first, *last;
} Ends;

static Ends ends_of(const XmlNode *holder) {
    Ends ends = {0};
    EACH_CHILD (child, holder) {
        if (!xml_is_any(child, BLOCK_ELEMENTS))
            continue;
        ends.first = ends.first ? ends.first : child;
        ends.last = child;
    }
    return ends;
}

static int move_untracked(Ends *ends, DocumentEditor *editor, const NodeList *blocks, const Place *place,
                          Json *change) {
    XmlNode *holder = xml_new(editor->ctx, "holder"), *parent = blocks->items[0]->parent;
    EACH (block, blocks)
        xml_append(holder, *block);
    *ends = ends_of(holder);
    TRY(insert_blocks(editor, place, holder, change));
    container_mend(editor->ctx, parent);
    return 0;
}

/* A chapter that ends in a page break goes after the break of the one that it follows. Gives whether it starts a page
 * as all the others do. */
static bool place_chapter(DocumentEditor *editor, const NodeList *blocks, Place *place) {
    XmlNode *first = blocks->items[0], *last = blocks->items[blocks->count - 1],
            *next = place->head ? heading_after(editor, place->near) : NULL,
            *before = next ? block_beside(next, xml_previous) : NULL;
    if (next && closing_page_break(editor, first, last) && closing_page_break(editor, place->near, before)) {
        place->near = before;
        place->next = xml_next(before, NULL);
    }
    return xml_is(first, "w:p") && level_starts_pages(editor, paragraph_heading_level(editor->document, first));
}

/* The heading at a place, if it is to go on starting a page once a chapter has moved in before it. */
static XmlNode *displaced_heading(const DocumentEditor *editor, const XmlNode *first, const Place *place) {
    const XmlNode *before = block_before(place);
    XmlNode *next = before ? heading_after(editor, before) : place->next;
    if (!xml_is(first, "w:p") || !heading_starts_page_like_most(editor, next))
        return NULL;
    return paragraph_heading_level(editor->document, first) >= paragraph_heading_level(editor->document, next) ? next
                                                                                                               : NULL;
}

/* `left` is the heading that started a page after the old place. */
static void keep_page_starts(DocumentEditor *editor, Ends moved, XmlNode *left, bool starts_page) {
    XmlNode *next = starts_page && moved.last ? heading_after(editor, moved.last) : NULL;
    if (next &&
        paragraph_heading_level(editor->document, next) > paragraph_heading_level(editor->document, moved.first))
        next = NULL;
    XmlNode *const headings[] = {left, starts_page ? moved.first : NULL, next};
    for (size_t index = 0; index < COUNT(headings); index++) {
        heading_give_page(editor, headings[index]);
        paragraph_drop_second_break(editor, headings[index]);
    }
}

static int move_tracked(Ends *ends, DocumentEditor *editor, const NodeList *blocks, const Place *place, Json *change) {
    Context *ctx = editor->ctx;
    XmlNode *holder = xml_new(ctx, "holder");
    NodeList sources = {0}, copies = {0};
    EACH (block, blocks) {
        TRY(track_spell_out_fields(editor, *block));
        XmlNode *copy = (*block)->first || xml_is(*block, "w:p") ? xml_append(holder, xml_copy(ctx, *block)) : NULL;
        TRY(refuse_tracking_anchors(editor, *block));
        TRY(hand_over_ids(editor, *block, copy));
        TRY(copy_make_distinct(editor, copy));
        EACH_PARAGRAPH (paragraph, copy ? *block : NULL)
            TRY(LIST_ADD(ctx, &sources, paragraph));
        EACH_PARAGRAPH (paragraph, copy)
            TRY(LIST_ADD(ctx, &copies, paragraph));
    }
    TRY(settle_below(&(Settling){.editor = editor, .accepts = true}, holder));
    if (!holder->first)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Reject their deletion first.", "the blocks are deleted already");
    const char *name = text_format(ctx, "move%" PRId64, editor_next_id(editor));
    *ends = ends_of(holder);
    TRY(editor_mention(editor, change, holder->first));
    track_inserted(editor, holder, "w:moveTo");
    track_move_range(editor, holder->first, holder->last, false, name);
    for (size_t index = 0; index < MIN(sources.count, copies.count); index++)
        if (copies.items[index]->parent && !xml_ancestor(copies.items[index], "w:tr"))
            TRY(paragraph_hand_over_markers(editor, sources.items[index], copies.items[index]));
    place_insert(editor, place, holder);
    XmlNode *head = xml_insert_before(blocks->items[0], xml_new(ctx, "holder")),
            *tail = xml_insert_after(blocks->items[blocks->count - 1], xml_new(ctx, "holder"));
    EACH (block, blocks)
        if ((*block)->parent)
            TRY(track_deleted(editor, *block, "w:moveFrom"));
    if (head && tail && xml_next(head, NULL) != tail)
        track_move_range(editor, xml_next(head, NULL), xml_previous(tail, NULL), true, name);
    xml_remove(head);
    xml_remove(tail);
    return 0;
}

int docx_move(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    NodeList blocks;
    Place place;
    TRY(address_range(&blocks, editor, op, "block"));
    TRY(address_place(&place, editor, op));
    TRY(require_whole_fields(editor, &blocks));
    TRY(blank_pages_note(editor));
    XmlNode *left = section_leave_page_break(editor, &blocks, op);
    bool starts_page = place_chapter(editor, &blocks, &place);
    bool had_page = heading_starts_page_like_most(editor, blocks.items[0]);
    XmlNode *displaced = displaced_heading(editor, blocks.items[0], &place);
    bool may_end_in_break = !json_boolean(op, "section", false) || last_page_break(editor);
    take_in_control(&blocks);
    XmlNode *parent = blocks.items[0]->parent;
    if (editor_part_of(editor, parent) != editor_part_of(editor, place.parent))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Insert the text there, and delete it here.",
                    "blocks cannot move between a note and the body");
    if (place.parent == parent && (block_before(&place) == block_beside(blocks.items[0], xml_previous) ||
                                   block_before(&place) == blocks.items[blocks.count - 1]))
        return editor_mention(editor, change, blocks.items[0]);
    EACH (block, &blocks) {
        for (const XmlNode *node = place.next ? place.next : place.parent; node; node = node->parent)
            if (node == *block)
                return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Name a place outside them.",
                            "blocks cannot move into themselves");
        if (xml_at(*block, "w:pPr/w:sectPr") && place.parent != editor->body)
            return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Leave it out of the range.",
                        "a section break cannot move there");
    }
    TRY(typed_order_note(editor));
    pass_turned_page(editor, blocks.items[0], &place);
    /* The markers and the set-up beside the place may move, so it is held by a node of its own meanwhile. */
    XmlNode *anchor = place.next ? xml_insert_before(place.next, xml_new(edit->ctx, "holder"))
                                 : xml_add(edit->ctx, place.parent, "holder");
    NEED(place.next = anchor);
    leave_break(editor, &blocks);
    TRY(keep_sections_whole(editor, &blocks, &place));
    TRY(keep_ranges_whole(editor, &blocks));
    place.next = xml_next(anchor, NULL);
    xml_remove(anchor);
    if (parts_tables(&blocks))
        track_inserted(editor, xml_insert_before(blocks.items[0], xml_new(edit->ctx, "w:p")), "w:ins");
    Ends moved;
    TRY((editor->tracking ? move_tracked : move_untracked)(&moved, editor, &blocks, &place, change));
    keep_page_starts(editor, moved, left, starts_page);
    heading_give_page(editor, had_page ? moved.first : NULL);
    heading_give_page(editor, displaced);
    return may_end_in_break ? 0 : page_break_drop(editor, last_page_break(editor), true);
}
