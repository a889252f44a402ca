/* A control that one side has around blocks which the other has without it. The blocks are compared as if it were not
 * there, and then the control alone is marked as inserted or deleted. */
#include "docx/compare/engine.h"

/* The shapes of a container's controls, and the contents of its other blocks. */
static int list_blocks(Map *out, Context *scratch, Side *side, const XmlNode *container) {
    EACH_CHILD (block, container) {
        const Outline *outline;
        if (!xml_is_any(block, "w:p w:tbl w:sdt"))
            continue;
        TRY(outline_of(&outline, side, block));
        TRY(map_store(scratch, out, hash_key(xml_is(block, "w:sdt") ? &outline->shape : &outline->content), block));
    }
    return 0;
}

static int is_only_wrapping(bool *out, Side *side, XmlNode *control, const Map *others) {
    const Outline *whole, *outline;
    size_t shared = 0;
    TRY(outline_of(&whole, side, control));
    EACH_CHILD (block, map_find(others, hash_key(&whole->shape)) ? NULL : xml_child(control, "w:sdtContent")) {
        TRY(outline_of(&outline, side, block));
        shared += map_find(others, hash_key(&outline->content)) ? outline->words.size : 0;
    }
    *out = shared && 3 * shared >= whole->words.size;
    return 0;
}

/* The control is left where it stood as an empty shell, and an end is put after what it held. */
static int open_controls(Comparison *job, Side *side, XmlNode *container, const Map *others) {
    EACH_NAMED (control, container, "w:sdt") {
        bool is_opened;
        TRY(is_only_wrapping(&is_opened, side, control, others));
        if (!is_opened)
            continue;
        XmlNode *content = xml_child(control, "w:sdtContent"), *shell = control;
        Opened opened = {.start = xml_insert_before(control, xml_new(job->ctx, "controlStart")),
                         .end = xml_insert_after(control, xml_new(job->ctx, "controlEnd")),
                         .is_theirs = side == &job->theirs};
        while (content->first)
            xml_insert_before(opened.end, content->first);
        xml_remove(control);
        if (opened.is_theirs)
            TRY(bring(&shell, job, control));
        opened.shell = shell;
        /* Their ends are brought over as markers are, and known again by this. */
        xml_set_integer(job->ctx, opened.start, "number", (int64_t)job->opened.count);
        xml_set_integer(job->ctx, opened.end, "number", (int64_t)job->opened.count);
        TRY(LIST_ADD(job->ctx, &job->opened, opened));
    }
    return 0;
}

int controls_open(Comparison *job, XmlNode *ours, XmlNode *theirs) {
    SCRATCH(scratch, job->ctx);
    Map our_blocks = {0}, their_blocks = {0};
    if (job->combines || (!xml_child(ours, "w:sdt") && !xml_child(theirs, "w:sdt")))
        return 0;
    TRY(list_blocks(&our_blocks, &scratch, &job->ours, ours));
    TRY(list_blocks(&their_blocks, &scratch, &job->theirs, theirs));
    TRY(open_controls(job, &job->ours, ours, &their_blocks));
    return open_controls(job, &job->theirs, theirs, &our_blocks);
}

void controls_note_end(Comparison *job, XmlNode *copy) {
    size_t number = (size_t)xml_integer(copy, "number", 0);
    if (xml_is_any(copy, "controlStart controlEnd") && number < job->opened.count)
        *(xml_is(copy, "controlStart") ? &job->opened.items[number].start : &job->opened.items[number].end) = copy;
}

static bool encloses(const Opened *opened) {
    const XmlNode *node = opened->start;
    while (node && node != opened->end)
        node = node->next;
    return node;
}

/* One whose ends have come to lie across another's is written around nothing, since all its text is there. */
void controls_close(Comparison *job, size_t first) {
    while (job->opened.count > first) {
        const Opened *opened = &job->opened.items[--job->opened.count];
        XmlNode *content = xml_child(xml_insert_before(opened->start, opened->shell), "w:sdtContent");
        for (bool is_whole = encloses(opened); is_whole && opened->start->next != opened->end;)
            xml_append(content, opened->start->next);
        xml_remove(opened->start);
        xml_remove(opened->end);
        mark_control(job, opened->shell, opened->is_theirs ? job->insertion : job->deletion);
    }
}
