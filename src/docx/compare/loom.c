/* Runs, links, controls and paragraphs, made anew from bits. */
#include "docx/compare/loom.h"

#include "docx/core/seconds.h"

int loom_open(Loom *loom, Comparison *job, const NodeList *paragraphs) {
    *loom = (Loom){.job = job, .paragraph = paragraphs->items[paragraphs->count - 1]};
    loom->anchor = xml_insert_after(paragraphs->items[paragraphs->count - 1], xml_new(job->ctx, "holder"));
    loom->parent = loom->line = xml_new(job->ctx, "holder");
    NEED(loom->anchor && loom->line);
    return 0;
}

void loom_close(Loom *loom) {
    xml_remove(loom->anchor);
}

/* A change of ours keeps its id, in the first of the pieces that it is cut into. */
static XmlNode *new_change(Comparison *job, const XmlNode *model) {
    XmlNode *change = track_like(job->editor, model, model->name);
    if (node_map_get(&job->old_markers, model) && !node_map_get(&job->kept_ids, model) &&
        !node_map_put(job->ctx, &job->kept_ids, model, model))
        xml_set(job->ctx, change, "w:id", xml_get(model, "w:id"));
    return change;
}

/* Where the next run goes: neighbours share their wrappers, so that they read as one change. */
static XmlNode *place_for(Loom *loom, Fate fate) {
    const XmlNode *models[] = {fate.inserted, fate.deleted};
    XmlNode *parent = loom->parent;
    for (size_t level = 0; level < COUNT(models); level++) {
        if (!models[level])
            continue;
        if (!parent || !parent->last || parent->last != loom->wrappers[level] || loom->models[level] != models[level] ||
            (loom->seconded != fate.seconded && (level || !fate.deleted))) {
            loom->wrappers[level] = xml_append(parent, new_change(loom->job, models[level]));
            seconds_copy(loom->job->editor, loom->wrappers[level], models[level]);
            seconds_copy(loom->job->editor, loom->wrappers[level], fate.seconded);
        }
        loom->models[level] = models[level];
        parent = loom->wrappers[level];
    }
    loom->seconded = fate.seconded;
    return parent;
}

static const XmlNode *counterpart_run(const Thread *thread) {
    return thread->counterpart ? thread->counterpart->run : NULL;
}

static bool continues_run(const Loom *loom, const Thread *thread) {
    const Thread *last = &loom->last;
    return loom->run && last->bit->run == thread->bit->run && counterpart_run(last) == counterpart_run(thread) &&
           last->fate.inserted == thread->fate.inserted && last->fate.deleted == thread->fate.deleted &&
           last->fate.seconded == thread->fate.seconded &&
           (!thread->counterpart || showing_of(last->text) == showing_of(thread->text));
}

static int open_run(Loom *loom, const Thread *thread) {
    Comparison *job = loom->job;
    const XmlNode *source = thread->bit->run, *look = xml_child(source, "w:rPr");
    XmlNode *run = thread->is_theirs ? xml_new(job->ctx, "w:r") : xml_copy_empty(job->ctx, source), *copy = NULL;
    if (look && thread->is_theirs)
        TRY(bring(&copy, job, look));
    else
        copy = xml_copy(job->ctx, look);
    XmlNode *record = xml_child(xml_append(run, copy), "w:rPrChange");
    if (record && !thread->is_theirs)
        xml_set(job->ctx, record, "w:id", xml_get(new_change(job, xml_child(look, "w:rPrChange")), "w:id"));
    if (counterpart_run(thread))
        TRY(compare_run_format(job, run, loom->paragraph, counterpart_run(thread), showing_of(thread->text)));
    /* Where only their runs are divided, ours stays whole. */
    XmlNode *parent = place_for(loom, thread->fate);
    NEED(parent && run);
    bool is_same = loom->run && parent->last == loom->run && loom->last.bit->run == source &&
                   xml_equal(xml_child(loom->run, "w:rPr"), xml_child(run, "w:rPr"));
    loom->run = is_same ? loom->run : xml_append(parent, run);
    return 0;
}

static void rename_for(XmlNode *node, Fate fate) {
    bool is_deleted = xml_is(fate.deleted, "w:del");
    if (xml_is(node, "w:instrText") || xml_is(node, "w:delInstrText"))
        xml_rename(node, is_deleted ? "w:delInstrText" : "w:instrText");
}

static void add_text(Loom *loom, const Thread *thread) {
    Context *ctx = loom->job->ctx;
    const char *name = xml_is(thread->fate.deleted, "w:del") ? "w:delText" : "w:t";
    XmlNode *text = xml_add(ctx, loom->run, name);
    xml_set_spaced_text(ctx, text, slice_copy(ctx, thread->text));
}

static int write_leaf(Loom *loom, const Thread *thread) {
    const Bit *bit = thread->bit;
    XmlNode *node = bit->node;
    bool is_text = xml_is(node, "w:t") || xml_is(node, "w:delText");
    if (thread->is_theirs && !is_text)
        TRY(bring(&node, loom->job, bit->node));
    if (!bit->run) {
        /* The end of a range stays outside the changes around it, so as not to go with them. */
        xml_append(bit->kind == BIT_MARKER ? loom->parent : place_for(loom, thread->fate), node);
        loom->run = NULL;
    } else {
        if (!continues_run(loom, thread))
            TRY(open_run(loom, thread));
        rename_for(node, thread->fate);
        if (is_text)
            add_text(loom, thread);
        else
            xml_append(loom->run, node);
        loom->last = *thread;
    }
    /* What an object holds comes or goes with it. */
    XmlNode *change = is_fresh_change(thread->fate.deleted) ? thread->fate.deleted : thread->fate.inserted;
    return bit->kind == BIT_OBJECT && is_fresh_change(change) ? mark_whole(loom->job, node, change) : 0;
}

static void add_quoted(Buffer *out, const char *option, const char *value) {
    if (!value)
        return;
    buffer_format(out, "%s \"", option);
    for (; *value; value++) {
        buffer_add(out, *value == '"' || *value == '\\' ? "\\" : "");
        buffer_put(out, *value);
    }
    buffer_put(out, '"');
}

static int instruction_of(const char **out, Comparison *job, const XmlNode *wrapper) {
    BUFFER(text, job->ctx);
    Relationship *link;
    *out = xml_get(wrapper, "w:instr");
    if (*out)
        return 0;
    TRY(part_relationship(&link, job->ours.part, xml_get(wrapper, "r:id")));
    buffer_add(&text, " HYPERLINK");
    add_quoted(&text, "", link ? link->target : NULL);
    add_quoted(&text, " \\l", xml_get(wrapper, "w:anchor"));
    add_quoted(&text, " \\o", xml_get(wrapper, "w:tooltip"));
    add_quoted(&text, " \\t", xml_get(wrapper, "w:tgtFrame"));
    *out = text_format(job->ctx, "%s ", buffer_text(&text));
    /* The field has the address now, and the relationship goes unless another link uses it. */
    return node_discard(job->editor, xml_append(job->ours.part->root, xml_copy_empty(job->ctx, wrapper)));
}

/* Word cannot track the element of a link or of a simple field. As in Word, one that comes or goes is written out. */
static bool is_written_out(const Thread *thread) {
    return xml_is_any(thread->bit->node, "w:hyperlink w:fldSimple") &&
           (is_fresh_change(thread->fate.inserted) || is_fresh_change(thread->fate.deleted));
}

static int write_open(Loom *loom, const Thread *thread) {
    Comparison *job = loom->job;
    XmlNode *shell = xml_copy_empty(job->ctx, thread->bit->node);
    const char *instruction;
    EACH_CHILD (child, thread->bit->node)
        if (xml_is_any(child, "w:sdtPr w:sdtEndPr w:smartTagPr w:customXmlPr w:fldData"))
            xml_append(shell, xml_copy(job->ctx, child));
    if (thread->is_theirs)
        TRY(import_nodes(job->import, shell, job->theirs.part, job->ours.part));
    loom->run = NULL;
    if (!is_written_out(thread)) {
        xml_append(loom->parent, shell);
        NEED(loom->parent = xml_is(shell, "w:sdt") ? xml_add(job->ctx, shell, "w:sdtContent") : shell);
        return 0;
    }
    TRY(instruction_of(&instruction, job, shell));
    XmlNode *parent = place_for(loom, thread->fate);
    run_add_field_mark(job->ctx, parent, NULL, "begin");
    XmlNode *code = xml_add(job->ctx, xml_add(job->ctx, parent, "w:r"), "w:instrText");
    xml_set_spaced_text(job->ctx, code, instruction);
    rename_for(code, thread->fate);
    run_add_field_mark(job->ctx, parent, NULL, "separate");
    return 0;
}

static void write_close(Loom *loom, const Thread *thread) {
    loom->run = NULL;
    if (is_written_out(thread)) {
        run_add_field_mark(loom->job->ctx, place_for(loom, thread->fate), NULL, "end");
        return;
    }
    XmlNode *shell = xml_is(loom->parent, "w:sdtContent") ? loom->parent->parent : loom->parent;
    loom->parent = shell->parent;
    mark_control(loom->job, shell, thread->fate.inserted);
    mark_control(loom->job, shell, thread->fate.deleted);
}

/* A paragraph of ours stays the node that it was, so that what knows it still does. */
static int write_mark(Loom *loom, const Thread *thread) {
    Comparison *job = loom->job;
    XmlNode *paragraph = thread->bit->node, *properties = xml_child(paragraph, "w:pPr");
    XmlNode *seconds = xml_new(job->ctx, "holder");
    const XmlNode *marks[] = {thread->fate.inserted, thread->fate.deleted};
    for (size_t index = 0; index < COUNT(marks); index++)
        for (const XmlNode *second = second_of(marks[index]); second; second = second_before(second))
            xml_prepend(seconds, xml_copy_empty(job->ctx, second));
    if (thread->is_theirs) {
        NEED(paragraph = xml_new(job->ctx, "w:p"));
        if (properties)
            TRY(bring(&properties, job, properties));
    } else {
        xml_remove_children(paragraph, NULL);
    }
    xml_append(paragraph, properties);
    while (loom->line->first)
        xml_append(paragraph, loom->line->first);
    xml_insert_before(loom->anchor, paragraph);
    mark_owner(job, paragraph, thread->fate.inserted);
    mark_owner(job, paragraph, thread->fate.deleted);
    EACH_CHILD (second, seconds)
        seconds_copy(job->editor, mark_of(paragraph, second->name), second);
    if (thread->fate.seconded)
        seconds_copy(job->editor, mark_of(paragraph, thread->fate.seconded->name), thread->fate.seconded);
    loom->run = NULL;
    return thread->counterpart ? compare_marks(job, paragraph, thread->counterpart->node) : 0;
}

int loom_write(Loom *loom, Thread thread) {
    const Bit *bit = thread.bit;
    if (bit->kind == BIT_MARK)
        return write_mark(loom, &thread);
    if (bit->kind == BIT_CLOSE) {
        write_close(loom, &thread);
        return 0;
    }
    if (bit->kind == BIT_OPEN && !bit->run)
        return write_open(loom, &thread);
    bool is_idle = xml_is_any(bit->node, "w:proofErr w:lastRenderedPageBreak");
    if (is_idle || (thread.is_theirs && text_equal(xml_get(bit->node, "w:name"), "_GoBack")))
        return 0;
    return write_leaf(loom, &thread);
}
