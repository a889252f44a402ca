#include "docx/core/revisions.h"

bool is_format_change(const XmlNode *node) {
    return text_ends(node->name, "Change") && text_starts(node->name, "w:");
}

bool is_range_of_change(const XmlNode *node) {
    return (text_starts(node->name, "w:move") || text_starts(node->name, "w:customXml")) &&
           (text_ends(node->name, "RangeStart") || text_ends(node->name, "RangeEnd"));
}

static bool is_revision(const XmlNode *node) {
    if (xml_is(node, "w:t") || xml_is(node, "w:r") || xml_is(node, "w:p"))
        return false;
    return xml_is_any(node, "w:ins w:del w:moveFrom w:moveTo w:cellIns w:cellDel w:cellMerge") ||
           is_format_change(node) || is_range_of_change(node);
}

static int file_under(Revisions *revisions, Map *map, const char *key, const Revision *revision) {
    RevisionList *list = map_get(map, key);
    if (!key)
        return 0;
    if (!list) {
        NEED(list = NEW(revisions->ctx, RevisionList));
        TRY(map_put(revisions->ctx, map, key, list));
    }
    return LIST_ADD(revisions->ctx, list, revision);
}

/* A paragraph's mark comes before the start of the move that takes it. */
static const char *move_in(const XmlNode *paragraph) {
    const XmlNode *start = xml_child(paragraph, "w:moveToRangeStart");
    return xml_get(start ? start : xml_child(paragraph, "w:moveFromRangeStart"), "w:name");
}

int revisions_add(Revisions *revisions, XmlNode *top) {
    Context *ctx = revisions->ctx;
    const char *move = NULL;
    EACH_BELOW (node, top, NULL) {
        if (!move && xml_is(node, "w:p"))
            move = move_in(node);
        if (!is_revision(node))
            continue;
        if (xml_is_any(node, MOVE_STARTS))
            move = xml_get(node, "w:name");
        else if (xml_is_any(node, MOVE_ENDS))
            move = NULL;
        Revision *revision = NEW(ctx, Revision);
        NEED(revision);
        *revision = (Revision){node, top, xml_is_any(node, MOVE_STARTS " w:moveFrom w:moveTo") ? move : NULL,
                               revisions->all.count};
        TRY(LIST_ADD(ctx, &revisions->all, revision));
        if (revisions->is_searched) {
            TRY(file_under(revisions, &revisions->by_id, xml_get(node, "w:id"), revision));
            TRY(file_under(revisions, &revisions->by_author, xml_get(node, "w:author"), revision));
            TRY(file_under(revisions, &revisions->by_move, revision->move, revision));
            TRY(node_map_put(ctx, &revisions->by_node, node, revision));
        }
    }
    return 0;
}

int revisions_reassign(Revisions *revisions, Context *ctx, XmlNode *change, const XmlNode *model) {
    xml_set(ctx, change, "w:author", xml_get(model, "w:author"));
    xml_set(ctx, change, "w:date", xml_get(model, "w:date"));
    return file_under(revisions, &revisions->by_author, xml_get(model, "w:author"),
                      node_map_get(&revisions->by_node, change));
}

bool revision_is_there(const Revision *revision) {
    const XmlNode *node = revision->node;
    while (node && node != revision->top)
        node = node->parent;
    return node;
}

static int compare_places(const void *first, const void *second) {
    const Revision *a = *(const Revision *const *)first, *b = *(const Revision *const *)second;
    return (a->place > b->place) - (a->place < b->place);
}

void revisions_tidy(RevisionList *list) {
    size_t kept = 0;
    LIST_SORT(list, compare_places);
    EACH (revision, list)
        if ((!kept || list->items[kept - 1] != *revision) && revision_is_there(*revision))
            list->items[kept++] = *revision;
    list->count = kept;
}
