/* Marking whole blocks as changes, and bringing theirs over. */
#include "docx/assemble/sections.h"
#include "docx/compare/engine.h"

/* The comparison's own models belong to no tree, and have no id. */
bool is_fresh_change(const XmlNode *change) {
    return change && !change->parent && !change->first && !xml_get(change, "w:id");
}

void mark_owner(Comparison *job, XmlNode *owner, const XmlNode *change) {
    bool comes = xml_is_any(change, INSERTED_MARKS);
    if (!change || mark_of(owner, comes ? INSERTED_MARKS : DELETED_MARKS))
        return;
    const char *name = change->name;
    XmlNode *properties = properties_of(job->ctx, owner);
    if (xml_is(owner, "w:p"))
        properties = property_ensure(job->ctx, properties, "w:rPr");
    else if (xml_is(owner, "w:tr"))
        name = comes ? "w:ins" : "w:del";
    else
        name = comes ? "w:cellIns" : "w:cellDel";
    property_put(properties, track_like(job->editor, change, name));
}

static XmlNode *range_end(Context *ctx, const XmlNode *start) {
    XmlNode *end =
        xml_new(ctx, xml_is(start, "w:customXmlInsRangeStart") ? "w:customXmlInsRangeEnd" : "w:customXmlDelRangeEnd");
    xml_set(ctx, end, "w:id", xml_get(start, "w:id"));
    return end;
}

void mark_control(Comparison *job, XmlNode *control, const XmlNode *change) {
    XmlNode *content = xml_child(control, "w:sdtContent");
    if (!change || !content)
        return;
    const char *name = xml_is_any(change, INSERTED_MARKS) ? "w:customXmlInsRangeStart" : "w:customXmlDelRangeStart";
    xml_prepend(content, range_end(job->ctx, xml_insert_before(control, track_like(job->editor, change, name))));
    xml_insert_after(control, range_end(job->ctx, xml_append(content, track_like(job->editor, change, name))));
}

/* A row, a cell, a note and a text box cannot be moved, only inserted and deleted. */
static XmlNode *plain_change(const Comparison *job, const XmlNode *change) {
    return xml_is_any(change, INSERTED_MARKS) ? job->insertion : job->deletion;
}

static int mark_note(Comparison *job, const XmlNode *reference, XmlNode *change) {
    Part *story = job->ours.part, *part;
    XmlNode *note;
    TRY(side_note(&note, &part, &job->ours, reference));
    job->ours.part = part;
    TRY(mark_whole(job, note, change));
    job->ours.part = story;
    return 0;
}

/* Word has no way to track imported text, which it makes ordinary text when it opens the file. */
static int refuse_imported(Comparison *job) {
    return FAIL(job->ctx, QUIRE_REFUSED, "Open and save both files in Word, which makes that ordinary text.",
                "the documents differ in imported text (an altChunk), which cannot be tracked");
}

int mark_whole(Comparison *job, XmlNode *node, XmlNode *change) {
    NodeList children = {0};
    SCRATCH(scratch, job->ctx);
    if (xml_is(node, "w:p"))
        return weave_whole(job, node, change);
    if (xml_is(node, "w:altChunk"))
        return refuse_imported(job);
    if (xml_is_any(node, "w:footnoteReference w:endnoteReference"))
        return mark_note(job, node, plain_change(job, change));
    if (xml_is_any(node, "w:tr w:tc w:txbxContent"))
        change = plain_change(job, change);
    /* What was inserted as a tracked change is not theirs to delete without one. */
    if (xml_is_any(node, "w:tr w:tc") && mark_of(node, INSERTED_MARKS))
        return 0;
    if (xml_is(node, "w:tr"))
        mark_owner(job, node, change);
    EACH_CHILD (child, node)
        if (child->first || xml_is_any(child, "w:p w:altChunk"))
            TRY(LIST_ADD(&scratch, &children, child));
    EACH (child, &children)
        if (!text_ends((*child)->name, "Pr") || text_starts((*child)->name, "wps:"))
            TRY(mark_whole(job, *child, change));
    if (xml_is(node, "w:sdt"))
        mark_control(job, node, change);
    return 0;
}

int bring(XmlNode **out, Comparison *job, const XmlNode *theirs) {
    NodeList originals = {0}, copies = {0};
    XmlNode *copy = xml_copy(job->ctx, theirs);
    NEED(copy);
    /* Which headers a section shows is settled when all the sections are known. */
    TRY(sections_below(&originals, job->ctx, theirs));
    TRY(sections_below(&copies, job->ctx, copy));
    for (size_t index = 0; index < MIN(originals.count, copies.count); index++) {
        xml_remove_children(copies.items[index], "w:headerReference w:footerReference");
        TRY(node_map_put(job->ctx, &job->sections, copies.items[index], originals.items[index]));
    }
    *out = copy;
    TRY(import_nodes(job->import, copy, job->theirs.part, job->ours.part));
    /* A comment that both have is known again by its new id. */
    EACH_FROM (reference, theirs, "w:commentReference") {
        const char *key = map_get(&job->theirs.comment_keys, xml_get(reference, "w:id"));
        const char *id = map_get(&job->import->ids, text_format(job->ctx, "w:comment %s", xml_get(reference, "w:id")));
        if (key && id)
            TRY(map_put(job->ctx, &job->ours.comment_keys, id, key));
    }
    return 0;
}

static XmlNode *previous_block(const XmlNode *node) {
    XmlNode *block = node->previous;
    while (block && !xml_is_any(block, BLOCK_ELEMENTS))
        block = block->previous;
    return block;
}

static XmlNode *fresh_mark(const Comparison *job, const XmlNode *owner, const char *names) {
    XmlNode *mark = mark_of(owner, names);
    return text_equal(xml_get(mark, "w:author"), job->editor->author) &&
                   text_equal(xml_get(mark, "w:date"), job->editor->date)
               ? mark
               : NULL;
}

static bool is_wholly(const Comparison *job, const XmlNode *block, const char *names) {
    EACH_NAMED (row, block, "w:tr")
        if (!fresh_mark(job, row, names))
            return false;
    return xml_is(block, "w:tbl") || fresh_mark(job, block, names);
}

/* Makes a paragraph's own properties those from before its tracked change. */
static void revert(XmlNode *properties) {
    XmlNode *record = format_record(properties);
    xml_remove(record);
    if (record)
        format_replace(properties, xml_child(record, NULL));
}

/* Gives `last` the properties of `model` on one side of a tracked change, and keeps its own on the other. */
static void share_format(Comparison *job, XmlNode *last, XmlNode *model, bool as_old) {
    Context *ctx = job->ctx;
    XmlNode *own = properties_of(ctx, last), *other = xml_copy(ctx, properties_of(ctx, model));
    XmlNode *old = as_old ? other : xml_copy(ctx, own);
    revert(old);
    xml_remove(format_record(own));
    xml_remove(format_record(other));
    xml_remove_children(old, format_untracked_children(own));
    if (!as_old)
        format_replace(own, other);
    xml_append(xml_append(own, track_new(job->editor, "w:pPrChange")), old);
    format_end(own);
}

static void join_to_next(XmlNode *paragraph, XmlNode *next) {
    XmlNode *properties = xml_child(next, "w:pPr");
    while (next->previous != paragraph)
        xml_prepend(next, next->previous);
    while (paragraph->last && !xml_is(paragraph->last, "w:pPr"))
        xml_prepend(next, paragraph->last);
    xml_prepend(next, properties);
    xml_remove(paragraph);
}

void container_settle_end(Comparison *job, XmlNode *container) {
    XmlNode *last = xml_is_any(container->last, BLOCK_ELEMENTS) || !container->last ? container->last
                                                                                    : previous_block(container->last);
    bool comes = fresh_mark(job, last, INSERTED_MARKS);
    const char *names = comes ? INSERTED_MARKS : DELETED_MARKS;
    XmlNode *mark = xml_is(last, "w:p") ? fresh_mark(job, last, names) : NULL, *next = last, *before = last;
    while (mark && before && is_wholly(job, before, names)) {
        next = before;
        before = previous_block(before);
    }
    if (!mark || !xml_is(before, "w:p") || xml_at(before, "w:pPr/w:sectPr") || xml_at(last, "w:pPr/w:sectPr"))
        return;
    bool is_opposite = fresh_mark(job, before, comes ? DELETED_MARKS : INSERTED_MARKS);
    if (is_opposite ? !xml_is(next, "w:p") : mark_of(before, INSERTED_MARKS " " DELETED_MARKS) != NULL)
        return;
    XmlNode *marks = mark->parent;
    xml_remove(mark);
    properties_prune(marks);
    share_format(job, last, before, comes);
    if (is_opposite) {
        join_to_next(before, next);
        return;
    }
    if (comes)
        xml_remove(format_record(xml_child(before, "w:pPr")));
    else
        revert(xml_child(before, "w:pPr"));
    mark_owner(job, before, comes ? job->insertion : job->deletion);
}
