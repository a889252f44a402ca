/* A section with no header of its own shows that of the section before, so one that is moved has to be given its own.
 */
#include "docx/assemble/sections.h"

#include "base/number.h"

const MarginSlot margin_slots[MARGIN_SLOTS] = {{"header", "default"}, {"header", "first"}, {"header", "even"},
                                               {"footer", "default"}, {"footer", "first"}, {"footer", "even"}};

int sections_below(NodeList *out, Context *ctx, const XmlNode *top) {
    EACH_BELOW (section, top, "w:sectPr")
        if (!xml_is(section->parent, "w:sectPrChange"))
            TRY(LIST_ADD(ctx, out, section));
    return 0;
}

XmlNode *margin_shown(const NodeList *sections, size_t index, MarginSlot slot) {
    for (size_t at = MIN(index + 1, sections->count); at--;) {
        XmlNode *reference = margin_reference(sections->items[at], slot.kind, slot.type);
        if (reference)
            return reference;
    }
    return NULL;
}

bool section_has_page_of(const XmlNode *section, const XmlNode *other) {
    static const char *const names[] = {"w:pgSz", "w:pgMar",  "w:pgBorders", "w:lnNumType",     "w:pgNumType",
                                        "w:cols", "w:vAlign", "w:bidi",      "w:textDirection", "w:footnotePr"};
    for (size_t index = 0; index < COUNT(names); index++)
        if (!xml_equal(xml_child(section, names[index]), xml_child(other, names[index])))
            return false;
    return true;
}

int has_even_margins(bool *out, Package *package) {
    XmlNode *settings;
    TRY(part_related_xml(&settings, package->main, "settings"));
    *out = word_is_on(xml_child(settings, "w:evenAndOddHeaders"));
    return 0;
}

/* For sections that did not tell even pages apart, in a document that does. */
static void repeat_on_even_pages(Context *ctx, const NodeList *sections) {
    EACH (section, sections) {
        for (size_t slot = 0; slot < MARGIN_SLOTS; slot++) {
            const char *kind = margin_slots[slot].kind;
            if (!text_equal(margin_slots[slot].type, "even"))
                continue;
            xml_remove(margin_reference(*section, kind, "even"));
            xml_set(ctx, xml_prepend(*section, xml_copy(ctx, margin_reference(*section, kind, "default"))), "w:type",
                    "even");
        }
    }
}

int sections_stand_alone(Import *import, const NodeList *ours, const NodeList *theirs) {
    DocumentEditor *editor = import->editor;
    bool is_ours_even, is_theirs_even;
    XmlNode *root;
    TRY(has_even_margins(&is_ours_even, editor->edit->package));
    TRY(has_even_margins(&is_theirs_even, import->source->package));
    if (is_ours_even != is_theirs_even)
        repeat_on_even_pages(import->ctx, is_ours_even ? theirs : ours);
    if (is_theirs_even)
        TRY(editor_set_setting(editor, "w:evenAndOddHeaders", true));
    for (size_t slot = 0; slot < MARGIN_SLOTS; slot++)
        if (margin_shown(ours, ours->count - 1, margin_slots[slot]) && !margin_shown(theirs, 0, margin_slots[slot]))
            TRY(margin_add(&root, editor, theirs->items[0], margin_slots[slot].kind, margin_slots[slot].type));
    return 0;
}

/* Word does not track which header a section has. So the section gets one that holds its old content as deleted, and
 * the new as inserted. */
static int track_margin(DocumentEditor *editor, XmlNode *reference, const XmlNode *old) {
    Context *ctx = editor->ctx;
    Graft graft = {.from = editor->edit->package, .to = editor->edit->package};
    Part *shared, *part, *from;
    XmlNode *root, *old_root;
    Relationship *link;
    /* Other imported sections may show the same part. */
    TRY(part_target(&shared, editor->main, xml_get(reference, "r:id")));
    TRY(graft_part(&part, &graft, shared));
    TRY(graft_finish(&graft));
    TRY(part_link(&link, editor->main, xml_is(reference, "w:headerReference") ? "header" : "footer", part));
    TRY(node_discard(editor, xml_append(editor->body, xml_copy(ctx, reference))));
    xml_set(ctx, reference, "r:id", link->id);
    TRY(part_xml(&root, part));
    TRY(copy_make_distinct(editor, root));
    EACH_CHILD (block, root)
        track_inserted(editor, block, "w:ins");
    TRY(part_target(&from, editor->main, xml_get(old, "r:id")));
    TRY(part_xml(&old_root, from));
    XmlNode *first = xml_child(root, NULL);
    EACH_CHILD (block, old_root) {
        XmlNode *copy = xml_insert_before(first, xml_copy(ctx, block));
        TRY(copy_make_distinct(editor, copy));
        TRY(graft_nodes(&graft, copy, from, part));
        TRY(track_deleted(editor, copy, "w:del"));
    }
    return 0;
}

int section_replace(DocumentEditor *editor, XmlNode *section, XmlNode *imported, const NodeList *sections) {
    NodeList all = {0};
    for (size_t slot = 0; slot < MARGIN_SLOTS; slot++) {
        XmlNode *reference = margin_reference(imported, margin_slots[slot].kind, margin_slots[slot].type);
        if (reference && editor->tracking)
            TRY(track_margin(editor, reference, margin_shown(sections, sections->count - 1, margin_slots[slot])));
        else if (editor->tracking) /* The break before it may be rejected, and take its own along. */
            xml_prepend(imported, xml_copy(editor->ctx, margin_reference(section, margin_slots[slot].kind,
                                                                         margin_slots[slot].type)));
    }
    format_begin(editor, section);
    EACH_CHILD (child, section)
        if (!xml_is(child, "w:sectPrChange"))
            TRY(LIST_ADD(editor->ctx, &all, child));
    EACH (child, &all)
        TRY(node_discard(editor, *child));
    XmlNode *record = xml_child(section, "w:sectPrChange");
    xml_remove_children(imported, "w:sectPrChange");
    EACH_CHILD (child, imported)
        xml_append(section, child);
    xml_append(section, record);
    format_end(section);
    return 0;
}

/* Whether a floating drawing runs over a side or the foot of a section's page. One that goes by its paragraph lies at
 * least as low as if that were the page's first. */
static bool leaves_page(const XmlNode *anchor, const XmlNode *section, bool is_vertical) {
    enum { EMU_PER_TWIP = 635, SLACK = 60 };
    const XmlNode *position = xml_child(anchor, is_vertical ? "wp:positionV" : "wp:positionH"),
                  *offset = xml_child(position, "wp:posOffset"), *margins = xml_child(section, "w:pgMar");
    const char *origin = xml_get(position, "relativeFrom");
    double page = (double)word_twips(xml_child(section, "w:pgSz"), is_vertical ? "w:h" : "w:w", 0);
    if (!offset || page <= 0)
        return false;
    double start = (double)integer_or(xml_text(offset), 0) / EMU_PER_TWIP,
           size = xml_number(xml_child(anchor, "wp:extent"), is_vertical ? "cy" : "cx", 0) / EMU_PER_TWIP;
    if (text_in(origin, "rightMargin bottomMargin"))
        start += page - (double)word_twips(margins, is_vertical ? "w:bottom" : "w:right", 0);
    else if (!text_in(origin, "page leftMargin topMargin"))
        start += (double)word_twips(margins, is_vertical ? "w:top" : "w:left", 0);
    bool is_start_known = !text_in(origin, "paragraph line character") && !xml_ancestor(anchor, "w:tc");
    return start + size > page + SLACK || (is_start_known && start < -SLACK);
}

const XmlNode *drawing_pushed_off(DocumentEditor *editor, const XmlNode *section, const XmlNode *old,
                                  const XmlNode *fresh) {
    const XmlNode *last = section;
    while (last && last->parent != editor->body)
        last = last->parent;
    for (const XmlNode *block = last; block && (block == last || !xml_at(block, "w:pPr/w:sectPr"));
         block = block->previous)
        EACH_BELOW (anchor, block, "wp:anchor")
            for (int axis = 0; axis < 2 && !word_is_deleted(anchor); axis++)
                if (leaves_page(anchor, fresh, axis) && !leaves_page(anchor, old, axis))
                    return anchor;
    return NULL;
}
