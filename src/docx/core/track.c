#include "docx/core/track.h"

#include "docx/core/cut_fields.h"
#include "docx/core/seconds.h"

#define INLINE_CONTENT "w:r m:oMath m:oMathPara"

XmlNode *track_new(DocumentEditor *editor, const char *name) {
    XmlNode *node = xml_new(editor->ctx, name);
    xml_set_integer(editor->ctx, node, "w:id", editor_next_id(editor));
    if (!text_equal(name, "w:tblGridChange")) {
        xml_set(editor->ctx, node, "w:author", editor->author);
        xml_set(editor->ctx, node, "w:date", editor->date);
    }
    return node;
}

static bool is_own(const DocumentEditor *editor, const XmlNode *node, const char *name) {
    return xml_is(node, name) && text_equal(xml_get(node, "w:author"), editor->author);
}

static bool is_fresh(const DocumentEditor *editor, const XmlNode *node, const char *name) {
    return is_own(editor, node, name) && text_equal(xml_get(node, "w:date"), editor->date);
}

/* Neighbours share one wrapper, so that they read as one change. */
static void wrap(DocumentEditor *editor, XmlNode *node, const char *how) {
    XmlNode *previous = xml_previous(node, NULL);
    xml_append(is_fresh(editor, previous, how) ? previous : xml_insert_before(node, track_new(editor, how)), node);
}

static void mark_block(DocumentEditor *editor, XmlNode *block, const char *how) {
    XmlNode *properties = properties_of(editor->ctx, block);
    if (xml_is(block, "w:p"))
        properties = property_ensure(editor->ctx, properties, "w:rPr");
    if (!xml_child(properties, how) && !(text_equal(how, "w:ins") && xml_child(properties, "w:moveTo")))
        property_put(properties, track_new(editor, how));
}

/* Gives a w:fldSimple runs for its instruction and its ends. All of the field is in the holder that takes its place. */
static XmlNode *hold_spelled_out(Context *ctx, XmlNode *simple) {
    XmlNode *holder = xml_insert_before(simple, xml_new(ctx, "holder"));
    if (holder)
        field_spell_out(ctx, xml_append(holder, simple));
    return holder;
}

void track_inserted(DocumentEditor *editor, XmlNode *node, const char *how) {
    if (!editor->tracking || xml_is_any(node, "w:pPr w:sdtPr w:tblPr w:trPr w:tcPr w:ins w:moveTo") ||
        xml_child(node, "w:commentReference"))
        return;
    if (xml_is_any(node, INLINE_CONTENT) || (xml_is(node, "w:sdt") && !xml_find(node, "w:p"))) {
        wrap(editor, node, how);
        return;
    }
    if (xml_is(node, "w:fldSimple")) {
        XmlNode *holder = hold_spelled_out(editor->ctx, node);
        track_inserted(editor, holder, how);
        xml_unwrap(holder);
        return;
    }
    how = xml_is(node, "w:tr") ? "w:ins" : how;
    EACH_CHILD (child, node)
        track_inserted(editor, child, how);
    if (xml_is_any(node, "w:p w:tr"))
        mark_block(editor, node, how);
}

/* Splits the tracked changes around a place, so that what goes there is in none of them. */
static void lift_out_of_changes(DocumentEditor *editor, XmlNode *holder) {
    for (XmlNode *wrapper; xml_is_any(wrapper = holder->parent, "w:ins w:del w:moveTo w:moveFrom");) {
        if (!xml_previous(holder, NULL)) {
            xml_insert_before(wrapper, holder);
            continue;
        }
        XmlNode *rest = xml_next(holder, NULL) ? xml_insert_after(wrapper, xml_copy_empty(editor->ctx, wrapper)) : NULL;
        xml_set_integer(editor->ctx, rest, "w:id", editor_next_id(editor));
        while (rest && holder->next)
            xml_append(rest, holder->next);
        xml_insert_after(wrapper, holder);
    }
}

void inlines_release(DocumentEditor *editor, XmlNode *holder) {
    if (xml_child(holder, NULL) && !is_own(editor, holder->parent, "w:ins")) {
        lift_out_of_changes(editor, holder);
        track_inserted(editor, holder, "w:ins");
    }
    xml_unwrap(holder);
}

void inlines_insert_after(DocumentEditor *editor, XmlNode *sibling, XmlNode *holder) {
    inlines_release(editor, xml_insert_after(sibling, holder));
}

void inlines_insert_before(DocumentEditor *editor, XmlNode *sibling, XmlNode *holder) {
    inlines_release(editor, xml_insert_before(sibling, holder));
}

void inlines_append(DocumentEditor *editor, XmlNode *parent, XmlNode *holder) {
    inlines_release(editor, xml_append(parent, holder));
}

/* A redline shows the new after the old, unless that would put it outside the link or field where the old began. */
int inlines_replace(DocumentEditor *editor, const NodeList *runs, XmlNode *holder) {
    size_t last = 0;
    while (last + 1 < runs->count && runs->items[last + 1]->parent == runs->items[0]->parent &&
           !xml_child(xml_previous(runs->items[last + 1], "w:r"), "w:fldChar"))
        last++;
    if (runs->count && text_equal(xml_get(xml_child(runs->items[last], "w:fldChar"), "w:fldCharType"), "begin"))
        inlines_insert_before(editor, runs->items[last], holder);
    else if (runs->count)
        inlines_insert_after(editor, runs->items[last], holder);
    EACH (run, runs)
        TRY(content_delete(editor, *run));
    return 0;
}

int refuse_tracking_anchors(DocumentEditor *editor, const XmlNode *top) {
    EACH_BELOW (node, top, NULL)
        if (xml_ancestor(node, "w:tc") &&
            (xml_is(node, "w:commentReference") ||
             (xml_is(node, "w:bookmarkStart") && !bookmark_is_incidental(xml_get(node, "w:name")))))
            return editor_refuse_tracking(editor, "that a table's row moves with its comment or bookmark");
    return 0;
}

int notes_track_inserted(DocumentEditor *editor, const XmlNode *top) {
    EACH_FROM (reference, top, NULL) {
        XmlNode *note = NULL;
        if (xml_is(reference, "w:footnoteReference") || xml_is(reference, "w:endnoteReference"))
            TRY(editor_note(&note, editor, reference));
        EACH_CHILD (block, note)
            track_inserted(editor, block, "w:ins");
    }
    return 0;
}

static int delete_note(DocumentEditor *editor, const XmlNode *reference) {
    XmlNode *note;
    TRY(editor_note(&note, editor, reference));
    return note && editor_part_of(editor, reference) == editor->main ? track_deleted(editor, note, "w:del") : 0;
}

static int delete_inline(DocumentEditor *editor, XmlNode *node, const char *how) {
    if (is_own(editor, xml_ancestor(node, "w:ins"), "w:ins"))
        return inline_discard(editor, node);
    EACH_CHILD (child, text_equal(how, "w:del") ? node : NULL) {
        if (xml_is_any(child, "w:t w:instrText"))
            xml_rename(child, xml_is(child, "w:t") ? "w:delText" : "w:delInstrText");
        else if (xml_is_any(child, "w:footnoteReference w:endnoteReference"))
            TRY(delete_note(editor, child));
    }
    wrap(editor, node, how);
    return 0;
}

/* Whether a w:fldSimple came with its result, and so goes with that, or another author has deleted all of it. */
static bool follows_its_runs(const DocumentEditor *editor, const XmlNode *simple) {
    bool has_original = false, has_own_say = false;
    EACH_BELOW (run, simple, "w:r") {
        const XmlNode *insertion = xml_is_any(run->parent, "w:del w:moveFrom") ? run->parent->parent : run->parent;
        has_original |= !xml_is_any(insertion, "w:ins w:moveTo");
        has_own_say |= !word_is_deleted(run) || is_own(editor, run->parent, "w:del");
    }
    return xml_find(simple, "w:r") && !(has_original && has_own_say);
}

int track_spell_out_fields(DocumentEditor *editor, const XmlNode *block) {
    NodeList fields = {0};
    EACH_BELOW (simple, block, "w:fldSimple")
        if (!follows_its_runs(editor, simple))
            TRY(LIST_ADD(editor->ctx, &fields, simple));
    EACH (simple, &fields)
        field_spell_out(editor->ctx, *simple);
    return 0;
}

int track_deleted(DocumentEditor *editor, XmlNode *node, const char *how) {
    if (xml_is_any(node, "w:pPr w:sdtPr w:tblPr w:trPr w:tcPr w:del w:moveFrom"))
        return 0;
    if (xml_is_any(node, INLINE_CONTENT))
        return delete_inline(editor, node, how);
    if (is_own(editor, xml_at(node, "w:trPr/w:ins"), "w:ins"))
        return node_discard(editor, node);
    if (xml_is(node, "w:fldSimple") && !follows_its_runs(editor, node)) {
        XmlNode *holder = hold_spelled_out(editor->ctx, node);
        NEED(holder);
        TRY(track_deleted(editor, holder, how));
        xml_unwrap(holder);
        return 0;
    }
    NodeList children = {0};
    how = xml_is(node, "w:tr") ? "w:del" : how;
    EACH_CHILD (child, node)
        TRY(LIST_ADD(editor->ctx, &children, child));
    EACH (child, &children)
        TRY(track_deleted(editor, *child, how));
    if (is_own(editor, xml_at(node, "w:pPr/w:rPr/w:ins"), "w:ins"))
        return paragraph_join_next(editor, node);
    if (xml_is(node, "w:tbl") && !xml_find(node, "w:tr"))
        return node_discard(editor, node);
    if (xml_is(node, "w:tr") ||
        (xml_is(node, "w:p") && !xml_at(node, "w:pPr/w:rPr/w:del") && !xml_at(node, "w:pPr/w:rPr/w:moveFrom")))
        mark_block(editor, node, how);
    return 0;
}

/* Deleting a paragraph also deletes the words that another had deleted in it. They must not come back without it. */
static void second_deletions(DocumentEditor *editor, const XmlNode *paragraph) {
    const XmlNode *mark = xml_at(paragraph, "w:pPr/w:rPr/w:del");
    EACH_NAMED (deletion, is_own(editor, mark, "w:del") ? paragraph : NULL, "w:del")
        if (xml_child(deletion, NULL))
            seconds_copy(editor, deletion, mark);
}

int content_delete(DocumentEditor *editor, XmlNode *node) {
    if (!editor->tracking)
        return inline_discard(editor, node);
    TRY(track_deleted(editor, node, "w:del"));
    second_deletions(editor, node);
    return 0;
}

const char *format_untracked_children(const XmlNode *properties) {
    return xml_is(properties, "w:pPr")
               ? "w:rPr w:sectPr"
               : "w:ins w:del w:moveFrom w:moveTo w:cellIns w:cellDel w:cellMerge w:headerReference w:footerReference";
}

void format_replace(XmlNode *properties, XmlNode *source) {
    const char *kept = format_untracked_children(properties);
    EACH_CHILD (child, properties)
        if (!xml_is_any(child, kept))
            xml_remove(child);
    /* What is kept comes first in a mark or a section, and last in the others. */
    XmlNode *next = xml_is_any(properties, "w:rPr w:sectPr") ? NULL : properties->first;
    EACH_CHILD (child, source)
        if (!xml_is_any(child, kept))
            next ? xml_insert_before(next, child) : xml_append(properties, child);
}

XmlNode *format_record(const XmlNode *properties) {
    EACH_CHILD (child, properties)
        if (text_ends(child->name, "Change"))
            return child;
    return NULL;
}

static bool is_own_content(const DocumentEditor *editor, const XmlNode *properties) {
    const XmlNode *owner = properties->parent;
    if (xml_is(owner, "w:r"))
        return is_own(editor, owner->parent, "w:ins");
    if (xml_is(owner, "w:pPr") && xml_is(properties, "w:rPr"))
        return is_own(editor, xml_child(properties, "w:ins"), "w:ins");
    if (xml_is(owner, "w:p"))
        return is_own(editor, xml_at(properties, "w:rPr/w:ins"), "w:ins");
    if (is_own(editor, xml_child(properties, "w:cellIns"), "w:cellIns"))
        return true;
    return xml_is_any(owner, "w:tc w:tr") &&
           is_own(editor, xml_at(xml_ancestor(properties, "w:tr"), "w:trPr/w:ins"), "w:ins");
}

XmlNode *format_begin(DocumentEditor *editor, XmlNode *properties) {
    Context *ctx = editor->ctx;
    XmlNode *record = format_record(properties);
    if (!editor->tracking || !properties || is_own_content(editor, properties))
        return properties;
    if (xml_get(record, "w:author") && !is_own(editor, record, record->name))
        editor->formatted_over = record;
    if (record)
        return properties;
    XmlNode *old = xml_copy(ctx, properties);
    xml_remove_children(old, format_untracked_children(properties));
    xml_append(xml_append(properties, track_new(editor, text_format(ctx, "%sChange", properties->name))), old);
    return properties;
}

void format_end(XmlNode *properties) {
    XmlNode *record = format_record(properties), *old = xml_child(xml_child(record, NULL), NULL);
    bool is_same = record;
    EACH_CHILD (child, is_same ? properties : NULL) {
        if (child == record || xml_is_any(child, format_untracked_children(properties)))
            continue;
        is_same = is_same && old && xml_equal(child, old);
        old = xml_next(old, NULL);
    }
    if (is_same && !old)
        xml_remove(record);
    else if (xml_next(record, NULL))
        xml_append(properties, record);
    properties_prune(properties);
}

void format_become(DocumentEditor *editor, XmlNode *properties, XmlNode *source) {
    XmlNode *record = format_record(format_begin(editor, properties));
    format_replace(properties, source);
    xml_append(properties, record);
    format_end(properties);
}

XmlNode *track_like(DocumentEditor *editor, const XmlNode *model, const char *name) {
    XmlNode *node = track_new(editor, name);
    if (xml_get(node, "w:author")) {
        xml_set(editor->ctx, node, "w:author", text_or(xml_get(model, "w:author"), editor->author));
        xml_set(editor->ctx, node, "w:date", xml_get(model, "w:date"));
    }
    return node;
}

/* The end stands between blocks, so that the last paragraph's mark is part of the move. */
void track_move_range(DocumentEditor *editor, XmlNode *first, XmlNode *last, bool is_source, const char *name) {
    Context *ctx = editor->ctx;
    XmlNode *start = track_new(editor, is_source ? "w:moveFromRangeStart" : "w:moveToRangeStart");
    xml_set(ctx, start, "w:name", name);
    xml_is(first, "w:p") ? xml_insert_after(properties_of(ctx, first), start) : xml_insert_before(first, start);
    xml_set(ctx, xml_insert_after(last, xml_new(ctx, is_source ? "w:moveFromRangeEnd" : "w:moveToRangeEnd")), "w:id",
            xml_get(start, "w:id"));
}
