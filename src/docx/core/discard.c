/* Removing content, and afterwards what nothing refers to any more. */
#include "docx/core/address.h"

#define RANGE_MARKERS                                                                            \
    "w:bookmarkStart w:bookmarkEnd w:commentRangeStart w:commentRangeEnd w:permStart w:permEnd " \
    "w:moveFromRangeStart w:moveFromRangeEnd w:moveToRangeStart w:moveToRangeEnd"
#define REFERENCES "w:footnoteReference w:endnoteReference w:commentReference"

typedef int (*UseVisitor)(DocumentEditor *editor, const char *key);

/* Calls `visit` with a key for each note, comment and relationship that a node of a part refers to. */
static int visit_uses(DocumentEditor *editor, const Part *part, const XmlNode *node, UseVisitor visit) {
    if (xml_is_any(node, REFERENCES))
        TRY(visit(editor, text_format(editor->ctx, "%s %s", node->name, text_or(xml_get(node, "w:id"), ""))));
    for (const XmlAttribute *item = node->attributes; item; item = item->next)
        if (text_starts(item->name, "r:") || text_equal(item->name, "o:relid"))
            TRY(visit(editor, text_format(editor->ctx, "%s %s", part->name, item->value)));
    return 0;
}

static int note_dropped(DocumentEditor *editor, const char *key) {
    return map_put(editor->ctx, &editor->dropped, key, key);
}

static int note_kept(DocumentEditor *editor, const char *key) {
    return map_get(&editor->dropped, key) ? map_put(editor->ctx, &editor->dropped, key, NULL) : 0;
}

/* A marker stays where the node was, until its partner is discarded too. */
static int hoist(DocumentEditor *editor, XmlNode *marker, XmlNode *node) {
    const char *key = text_format(editor->ctx, "%.3s %s", marker->name, text_or(xml_get(marker, "w:id"), ""));
    XmlNode *partner = map_get(&editor->hoisted, key);
    if (partner && partner != marker && !xml_is(partner, marker->name)) {
        xml_remove(partner);
        xml_remove(marker);
    } else if (marker->parent) {
        xml_insert_before(node, marker);
    }
    return map_put(editor->ctx, &editor->hoisted, key, marker);
}

int node_discard(DocumentEditor *editor, XmlNode *node) {
    const Part *part = editor_part_of(editor, node);
    NodeList markers = {0};
    EACH_FROM (inner, part ? node : NULL, NULL) {
        TRY(visit_uses(editor, part, inner, note_dropped));
        if (xml_is(inner, "w:sectPr") && xml_is(inner->parent, "w:pPr") && part == editor->main)
            section_hand_down(editor, inner);
        if (inner != node && xml_is_any(inner, RANGE_MARKERS))
            TRY(LIST_ADD(editor->ctx, &markers, inner));
    }
    EACH (marker, &markers)
        TRY(hoist(editor, *marker, node));
    xml_remove(node);
    return 0;
}

int discard_uses(DocumentEditor *editor, XmlNode *node) {
    const Part *part = editor_part_of(editor, node);
    EACH_FROM (inner, part ? node : NULL, NULL)
        TRY(visit_uses(editor, part, inner, note_dropped));
    return 0;
}

static bool is_hollow(const XmlNode *node) {
    EACH_CHILD (child, node)
        if (!xml_is_any(child, RANGE_MARKERS " w:proofErr w:smartTagPr w:rPr"))
            return false;
    return true;
}

int inline_discard(DocumentEditor *editor, XmlNode *node) {
    XmlNode *parent = node->parent;
    TRY(node_discard(editor, node));
    if (xml_is_any(parent, "w:r w:ins w:del w:moveTo w:moveFrom w:hyperlink w:smartTag w:fldSimple w:sdtContent") &&
        is_hollow(parent))
        return inline_discard(editor, xml_is(parent, "w:sdtContent") ? parent->parent : parent);
    return 0;
}

void container_mend(Context *ctx, XmlNode *container) {
    while (xml_is_any(container, WORD_WRAPPERS))
        container = container->parent;
    if (!container || !xml_is_any(container, "w:body w:tc w:hdr w:ftr w:footnote w:endnote w:comment w:txbxContent"))
        return;
    XmlNode *last = container->last;
    while (last && !xml_is_any(last, BLOCK_ELEMENTS " mc:AlternateContent"))
        last = last->previous;
    if (xml_is(last, "w:tbl") && !xml_is(container, "w:body"))
        xml_insert_after(last, xml_new(ctx, "w:p"));
    else if (!last)
        xml_place(container, xml_new(ctx, "w:p"));
}

static bool is_dropped(const DocumentEditor *editor, const char *owner, const char *id) {
    return map_get(&editor->dropped, text_format(editor->ctx, "%s %s", owner, text_or(id, "")));
}

static int keep_what_is_used(DocumentEditor *editor, const PartList *stories) {
    EACH (part, stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        EACH_BELOW (node, root, NULL)
            TRY(visit_uses(editor, *part, node, note_kept));
    }
    return 0;
}

static int remove_notes(DocumentEditor *editor, const char *kind, const char *reference) {
    XmlNode *root;
    TRY(part_related_xml(&root, editor->main, kind));
    EACH_CHILD (note, root) {
        if (!is_dropped(editor, reference, xml_get(note, "w:id")))
            continue;
        EACH_CHILD (block, note)
            TRY(node_discard(editor, block));
        xml_remove(note);
    }
    return 0;
}

int discard_finish(DocumentEditor *editor) {
    PartList stories;
    XmlNode *comments;
    Map orphans = {0};
    size_t count = 0;
    if (!editor->dropped.count)
        return 0;
    TRY(document_stories(&stories, editor->document));
    TRY(keep_what_is_used(editor, &stories));
    TRY(remove_notes(editor, "footnotes", "w:footnoteReference"));
    TRY(remove_notes(editor, "endnotes", "w:endnoteReference"));
    TRY(part_related_xml(&comments, editor->main, "comments"));
    EACH_NAMED (comment, comments, "w:comment")
        if (is_dropped(editor, "w:commentReference", xml_get(comment, "w:id")))
            TRY(map_put(editor->ctx, &orphans, text_or(xml_get(comment, "w:id"), ""), comment));
    if (orphans.count)
        TRY(comments_remove(&count, editor, &orphans));
    TRY(keep_what_is_used(editor, &stories));
    EACH (part, &stories) {
        TRY(part_load_relationships(*part));
        for (size_t index = (*part)->relationships.count; index--;)
            if (is_dropped(editor, (*part)->name, (*part)->relationships.items[index]->id))
                part_unlink(*part, (*part)->relationships.items[index]);
    }
    editor->dropped = (Map){0};
    return 0;
}

/* Adds the replies of the comments in `ids`, and notes the paragraph ids by which the other parts know them all. */
static int find_threads(Map *paragraphs, DocumentEditor *editor, Map *ids, const XmlNode *comments) {
    XmlNode *extended;
    Map owners = {0};
    TRY(part_related_xml(&extended, editor->main, "commentsExtended"));
    EACH_BELOW (paragraph, comments, "w:p")
        TRY(map_put(editor->ctx, &owners, xml_get(paragraph, "w14:paraId"),
                    xml_get(xml_ancestor(paragraph, "w:comment"), "w:id")));
    EACH_CHILD (extra, extended) {
        const char *own = xml_get(extra, "w15:paraId"), *id = map_get(&owners, own);
        if (id && (map_get(ids, id) || map_get(ids, map_get(&owners, xml_get(extra, "w15:paraIdParent"))))) {
            TRY(map_put(editor->ctx, ids, id, id));
            TRY(map_put(editor->ctx, paragraphs, own, own));
            xml_remove(extra);
        }
    }
    return 0;
}

static int remove_comment_records(DocumentEditor *editor, Map *ids, const XmlNode *comments) {
    XmlNode *root;
    Map paragraphs = {0}, durable = {0};
    TRY(find_threads(&paragraphs, editor, ids, comments));
    TRY(part_related_xml(&root, editor->main, "commentsIds"));
    EACH_CHILD (record, root) {
        if (map_get(&paragraphs, xml_get(record, "w16cid:paraId"))) {
            TRY(map_put(editor->ctx, &durable, xml_get(record, "w16cid:durableId"), record));
            xml_remove(record);
        }
    }
    TRY(part_related_xml(&root, editor->main, "commentsExtensible"));
    EACH_CHILD (record, root)
        if (map_get(&durable, xml_get(record, "w16cex:durableId")))
            xml_remove(record);
    return 0;
}

int comments_remove(size_t *count, DocumentEditor *editor, Map *ids) {
    static const char *const kinds[] = {"comments", "commentsExtended", "commentsIds", "commentsExtensible"};
    XmlNode *comments;
    PartList stories;
    NodeList markers = {0};
    TRY(part_related_xml(&comments, editor->main, "comments"));
    if (ids)
        TRY(remove_comment_records(editor, ids, comments));
    EACH_NAMED (comment, comments, "w:comment") {
        if (!ids || map_get(ids, xml_get(comment, "w:id"))) {
            TRY(node_discard(editor, comment));
            ++*count;
        }
    }
    TRY(document_stories(&stories, editor->document));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        EACH_BELOW (node, root, NULL)
            if (xml_is_any(node, "w:commentRangeStart w:commentRangeEnd w:commentReference") &&
                (!ids || map_get(ids, xml_get(node, "w:id"))))
                TRY(LIST_ADD(editor->ctx, &markers, node));
    }
    EACH (marker, &markers)
        TRY(inline_discard(editor, *marker));
    for (size_t index = 0; index < COUNT(kinds) && !xml_child(comments, "w:comment"); index++)
        TRY(part_unlink_kind(editor->main, kinds[index]));
    return 0;
}
