/* Accepting and rejecting tracked changes. Siblings are taken last first, so that joining paragraphs stays linear. */
#include "docx/core/track.h"

#define MARKERS "w:bookmarkStart w:bookmarkEnd w:commentRangeStart w:commentRangeEnd w:permStart w:permEnd w:proofErr"
#define MOVE_STARTS "w:moveFromRangeStart w:moveToRangeStart"
#define MOVE_ENDS "w:moveFromRangeEnd w:moveToRangeEnd"

static bool is_chosen(const Settling *settling, const XmlNode *node) {
    return node && (!settling->author || text_equal(xml_get(node, "w:author"), settling->author)) &&
           (!settling->ids || map_get(settling->ids, xml_get(node, "w:id")) || node_map_get(&settling->nodes, node));
}

static bool removes(const Settling *settling, const XmlNode *change) {
    return settling->accepts == xml_is_any(change, "w:del w:moveFrom w:cellDel");
}

/* Settles the marks among some properties, and says whether what they belong to goes. */
static bool settle_marks(Settling *settling, XmlNode *properties) {
    bool goes = false;
    EACH_CHILD (mark, properties) {
        if (!xml_is_any(mark, "w:ins w:del w:moveFrom w:moveTo w:cellIns w:cellDel w:cellMerge") ||
            !is_chosen(settling, mark))
            continue;
        const char *merge = xml_get(mark, settling->accepts ? "w:vMerge" : "w:vMergeOrig");
        if (merge)
            property_set_value(settling->editor->ctx, properties, "w:vMerge",
                               text_equal(merge, "rest") ? "restart" : NULL);
        goes |= !xml_is(mark, "w:cellMerge") && removes(settling, mark);
        xml_remove(mark);
        settling->count++;
        properties_prune(properties);
    }
    return goes;
}

static bool is_empty_paragraph(const XmlNode *paragraph) {
    EACH_CHILD (child, paragraph)
        if (!xml_is_any(child, "w:pPr " MARKERS))
            return false;
    return true;
}

static XmlNode *block_beside(const XmlNode *block, XmlNode *(*step)(const XmlNode *, const char *)) {
    XmlNode *other = step(block, NULL);
    while (other && !xml_is_any(other, BLOCK_ELEMENTS))
        other = step(other, NULL);
    return other;
}

int paragraph_join_next(Editor *editor, XmlNode *paragraph) {
    XmlNode *next = block_beside(paragraph, xml_next), *previous = block_beside(paragraph, xml_previous),
            *parent = paragraph->parent;
    if (is_empty_paragraph(paragraph) && (next || previous || xml_is(parent, "w:sdtContent")) &&
        (next || !xml_is(previous, "w:tbl") || xml_is(parent, "w:body"))) {
        XmlNode *outer = xml_is(parent, "w:sdtContent") ? parent->parent->parent : NULL;
        TRY(inline_discard(editor, paragraph));
        container_mend(editor->ctx, outer);
        return 0;
    }
    if (!xml_is(next, "w:p"))
        return 0;
    XmlNode *properties = xml_child(next, "w:pPr");
    while (paragraph->last && !xml_is(paragraph->last, "w:pPr"))
        xml_prepend(next, paragraph->last);
    xml_prepend(next, properties);
    return node_discard(editor, paragraph);
}

static void settle_format(Settling *settling, XmlNode *record) {
    XmlNode *properties = record->parent, *old = xml_child(record, NULL);
    xml_remove(record);
    settling->count += !xml_is(record, "w:tblGridChange");
    if (!settling->accepts && !xml_is(record, "w:numberingChange")) {
        const char *kept = format_untracked_children(properties);
        EACH_CHILD (child, properties)
            if (!xml_is_any(child, kept))
                xml_remove(child);
        /* What is kept comes first in a mark or a section, and last in the others. */
        XmlNode *next = xml_is_any(properties, "w:rPr w:sectPr") ? NULL : properties->first;
        EACH_CHILD (child, old)
            if (!xml_is_any(child, kept))
                next ? xml_insert_before(next, child) : xml_append(properties, child);
    }
    properties_prune(properties);
}

static int settle_wrapper(Settling *settling, XmlNode *wrapper) {
    settling->count++;
    if (removes(settling, wrapper))
        return inline_discard(settling->editor, wrapper);
    EACH_BELOW (text, word_is_deleted(wrapper->parent) ? NULL : wrapper, NULL)
        if (xml_is_any(text, "w:delText w:delInstrText") &&
            xml_ancestor(text, "w:del") == (xml_is(wrapper, "w:del") ? wrapper : NULL))
            xml_rename(text, xml_is(text, "w:delText") ? "w:t" : "w:instrText");
    xml_unwrap(wrapper);
    return 0;
}

static int settle_node(Settling *settling, XmlNode *node);

static int settle_children(Settling *settling, XmlNode *parent) {
    NodeList children = {0};
    EACH_CHILD (child, parent)
        if (child->first || text_ends(child->name, "Change") || xml_is_any(child, "w:ins w:del w:moveFrom w:moveTo"))
            TRY(LIST_ADD(settling->editor->ctx, &children, child));
    for (size_t index = children.count; index--;)
        if (children.items[index]->parent)
            TRY(settle_node(settling, children.items[index]));
    return 0;
}

static int settle_table_part(Settling *settling, XmlNode *node) {
    Editor *editor = settling->editor;
    XmlNode *parent = node->parent;
    size_t before = settling->count;
    bool goes = settle_marks(settling, xml_child(node, xml_is(node, "w:tr") ? "w:trPr" : "w:tcPr"));
    TRY(settle_children(settling, node));
    if (!goes && (settling->count == before || xml_is(node, "w:tc") || xml_find(node, "w:tc")))
        return 0;
    TRY(inline_discard(editor, node));
    container_mend(editor->ctx, xml_is(node, "w:tbl") ? parent : NULL);
    return 0;
}

static int settle_node(Settling *settling, XmlNode *node) {
    if (xml_is(node, "w:t"))
        return 0;
    if (text_ends(node->name, "Change")) {
        /* A grid's change has no author, and goes with its table's. */
        if (is_chosen(settling, node) || (xml_is(node, "w:tblGridChange") &&
                                          is_chosen(settling, xml_at(node->parent->parent, "w:tblPr/w:tblPrChange"))))
            settle_format(settling, node);
        return 0;
    }
    if (xml_is_any(node, "w:tbl w:tr w:tc"))
        return settle_table_part(settling, node);
    size_t before = settling->count;
    TRY(settle_children(settling, node));
    if (xml_is(node, "w:p")) {
        bool goes = settle_marks(settling, xml_at(node, "w:pPr/w:rPr"));
        if (settling->count != before)
            properties_prune(xml_child(node, "w:pPr"));
        return goes && node->parent ? paragraph_join_next(settling->editor, node) : 0;
    }
    if (xml_is(node, "w:numPr") && settle_marks(settling, node))
        xml_remove(node);
    bool is_wrapper = xml_is_any(node, "w:ins w:del w:moveFrom w:moveTo") && node->parent &&
                      !xml_is_any(node->parent, "w:trPr w:numPr") &&
                      !(xml_is(node->parent, "w:rPr") && xml_is(node->parent->parent, "w:pPr"));
    return is_wrapper && is_chosen(settling, node) ? settle_wrapper(settling, node) : 0;
}

/* Both ends of a move are one change. The first pass finds the chosen moves, and the second chooses all of each. */
static int choose_whole_moves(Settling *settling, const XmlNode *top) {
    Context *ctx = settling->editor->ctx;
    Map names = {0};
    for (int pass = 0; pass < 2; pass++) {
        const char *name = NULL;
        EACH_BELOW (node, top, NULL) {
            if (xml_is(node, "w:p") && !name)
                name = xml_get(xml_child(node, xml_child(node, "w:moveToRangeStart") ? "w:moveToRangeStart"
                                                                                     : "w:moveFromRangeStart"),
                               "w:name");
            name = xml_is_any(node, MOVE_STARTS) ? xml_get(node, "w:name") : xml_is_any(node, MOVE_ENDS) ? NULL : name;
            if (!name || !xml_is_any(node, MOVE_STARTS " w:moveFrom w:moveTo"))
                continue;
            if (pass ? !map_get(&names, name) : !is_chosen(settling, node))
                continue;
            TRY(pass ? map_put(ctx, settling->ids, xml_get(node, "w:id"), node) : map_put(ctx, &names, name, node));
        }
    }
    return 0;
}

static int remove_ranges(Settling *settling, const XmlNode *top) {
    Context *ctx = settling->editor->ctx;
    NodeList doomed = {0};
    Map ids = {0};
    EACH_BELOW (node, top, NULL) {
        if (!text_starts(node->name, "w:move") && !text_starts(node->name, "w:customXml"))
            continue;
        if (text_ends(node->name, "RangeStart")
                ? !is_chosen(settling, node)
                : !text_ends(node->name, "RangeEnd") ||
                      !(map_get(&ids, xml_get(node, "w:id")) || is_chosen(settling, node)))
            continue;
        TRY(map_put(ctx, &ids, xml_get(node, "w:id"), node));
        TRY(LIST_ADD(ctx, &doomed, node));
    }
    EACH (node, &doomed)
        xml_remove(*node);
    return 0;
}

static bool is_counted_run(const XmlNode *node, const XmlNode *paragraph) {
    return xml_is(node, "w:r") && !xml_child(node, "w:commentReference") && !xml_ancestor(node, "w:del") &&
           xml_ancestor(node, "w:p") == paragraph;
}

static XmlNode *next_counted_run(const XmlNode *node, const XmlNode *paragraph) {
    XmlNode *run = xml_find_next(node, paragraph, "w:r");
    while (run && !is_counted_run(run, paragraph))
        run = xml_find_next(run, paragraph, "w:r");
    return run;
}

/* The copy has the same runs, so each marker goes before the run that it stood before. */
int paragraph_hand_over_markers(Context *ctx, XmlNode *from, XmlNode *to) {
    NodeList markers = {0}, places = {0};
    XmlNode *place = next_counted_run(to, to);
    EACH_BELOW (node, from, NULL) {
        if (place && is_counted_run(node, from))
            place = next_counted_run(place, to);
        if ((xml_is_any(node, "w:bookmarkStart w:bookmarkEnd w:commentRangeStart w:commentRangeEnd") ||
             xml_child(node, "w:commentReference")) &&
            xml_ancestor(node, "w:p") == from) {
            TRY(LIST_ADD(ctx, &markers, node));
            TRY(LIST_ADD(ctx, &places, place));
        }
    }
    for (size_t index = 0; index < MIN(markers.count, places.count); index++)
        places.items[index] ? xml_insert_before(places.items[index], markers.items[index])
                            : xml_append(to, markers.items[index]);
    return 0;
}

static const char *moved_text(Context *ctx, const XmlNode *paragraph) {
    BUFFER(text, ctx);
    EACH_BELOW (piece, paragraph, "w:t")
        buffer_add(&text, xml_text(piece));
    return buffer_keep(&text, ctx);
}

/* A bookmark has one place, so it travels with moved text, and has to travel back when the move is rejected. */
static int return_markers(Settling *settling, const XmlNode *top) {
    Context *ctx = settling->editor->ctx;
    Map origins = {0};
    EACH_BELOW (paragraph, top, "w:p")
        if (is_chosen(settling, xml_at(paragraph, "w:pPr/w:rPr/w:moveFrom")))
            TRY(map_put(ctx, &origins, moved_text(ctx, paragraph), paragraph));
    EACH_BELOW (paragraph, origins.count ? top : NULL, "w:p") {
        XmlNode *origin = is_chosen(settling, xml_at(paragraph, "w:pPr/w:rPr/w:moveTo"))
                              ? map_get(&origins, moved_text(ctx, paragraph))
                              : NULL;
        if (origin && origin != paragraph && !xml_find(origin, "w:bookmarkStart") &&
            !xml_find(origin, "w:commentReference"))
            TRY(paragraph_hand_over_markers(ctx, paragraph, origin));
    }
    return 0;
}

int settle_below(Settling *settling, XmlNode *top) {
    if (settling->ids)
        TRY(choose_whole_moves(settling, top));
    TRY(remove_ranges(settling, top));
    if (!settling->accepts)
        TRY(return_markers(settling, top));
    return settle_children(settling, top);
}

int settle_stories(Settling *settling) {
    Editor *editor = settling->editor;
    PartList stories;
    XmlNode *root;
    TRY(document_stories(&stories, editor->document));
    EACH (part, &stories) {
        TRY(part_xml(&root, *part));
        TRY(settle_below(settling, root));
    }
    TRY(part_related_xml(&root, editor->main, "numbering"));
    TRY(settle_children(settling, root));
    return settle_children(settling, editor->document->styles);
}
