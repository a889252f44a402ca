/* Accepting and rejecting tracked changes. Siblings are taken last first, so that joining paragraphs stays linear. */
#include "docx/core/address.h"
#include "docx/core/revisions.h"
#include "docx/core/seconds.h"

/* The part of a tree that leads to the chosen changes. */
typedef struct Branch {
    XmlNode *node;
    struct Branch *last, *previous;
} Branch;

bool settling_chooses(const Settling *settling, const XmlNode *node) {
    return node && (!settling->author || text_equal(xml_get(node, "w:author"), settling->author)) &&
           (!settling->ids || map_get(settling->ids, xml_get(node, "w:id")) || node_map_get(&settling->nodes, node));
}

static bool removes(const Settling *settling, const XmlNode *change) {
    return settling->accepts == xml_is_any(change, "w:del w:moveFrom w:cellDel");
}

static void copy_attribute(Context *ctx, XmlNode *to, const XmlNode *from, const char *name) {
    xml_set(ctx, to, name, xml_get(from, name));
}

/* Settling a second decides for a paragraph's mark if it is accepted, or if the mark has become its author's. */
static void second_decide_mark(const Settling *settling, const XmlNode *second, XmlNode *mark) {
    if (!settling->accepts && !text_equal(xml_get(second, "w:author"), xml_get(mark, "w:author")))
        return;
    copy_attribute(settling->editor->ctx, mark, second, "w:author");
    copy_attribute(settling->editor->ctx, mark, second, "w:id");
}

/* A mark that is rejected passes to a reviewer who seconded it. Says whether it did. */
static bool mark_pass_on(Settling *settling, XmlNode *mark) {
    const XmlNode *second = settling->accepts ? NULL : second_of(mark);
    if (!second || text_equal(xml_get(second, "w:author"), xml_get(mark, "w:author"))) {
        seconds_remove(mark);
        return false;
    }
    copy_attribute(settling->editor->ctx, mark, second, "w:author");
    copy_attribute(settling->editor->ctx, mark, second, "w:date");
    settling->count++;
    return true;
}

/* Settles the marks among some properties, and says whether what they belong to goes. */
static bool settle_marks(Settling *settling, XmlNode *properties) {
    bool goes = false;
    EACH_CHILD (mark, properties) {
        if (!xml_is_any(mark, "w:ins w:del w:moveFrom w:moveTo w:cellIns w:cellDel w:cellMerge") ||
            !settling_chooses(settling, mark) || mark_pass_on(settling, mark))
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
        if (!xml_is_any(child, "w:pPr w:proofErr " UNTRACKED_MARKERS))
            return false;
    return true;
}

XmlNode *block_beside(const XmlNode *block, XmlNode *(*step)(const XmlNode *, const char *)) {
    XmlNode *other = step(block, NULL);
    while (other && !xml_is_any(other, BLOCK_ELEMENTS))
        other = step(other, NULL);
    return other;
}

int paragraph_join_next(DocumentEditor *editor, XmlNode *paragraph) {
    XmlNode *next = block_beside(paragraph, xml_next), *previous = block_beside(paragraph, xml_previous),
            *parent = paragraph->parent;
    if (is_empty_paragraph(paragraph) && (next || previous || xml_is(parent, "w:sdtContent")) &&
        (next || !xml_is(previous, "w:tbl") || xml_is_any(parent, "w:body w:sdtContent"))) {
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

/* The paragraph that a tracked replacement took the end of a range from, if it starts in one of those it deleted. */
static XmlNode *replaced_owner(const XmlNode *paragraph, const XmlNode *end) {
    enum { FARTHEST = 200 };
    const char *name = xml_is(end, "w:bookmarkEnd") ? "w:bookmarkStart" : "w:commentRangeStart",
               *id = xml_get(xml_is(end, "w:r") ? xml_child(end, "w:commentReference") : end, "w:id");
    XmlNode *block = block_beside(paragraph, xml_previous);
    for (int step = 0; block && step < FARTHEST; step++, block = block_beside(block, xml_previous)) {
        if (xml_is(block, "w:p") && !paragraph_is_deleted(block) && !xml_at(block, "w:pPr/w:rPr/w:ins"))
            break;
        EACH_BELOW (start, block, name)
            if (text_equal(xml_get(start, "w:id"), id))
                return xml_ancestor(start, "w:p");
    }
    return NULL;
}

/* A tracked replacement draws the ends of ranges on into its new paragraph. If that is rejected they go back. */
static void return_range_ends(XmlNode *paragraph) {
    EACH_CHILD (child, paragraph)
        if (!xml_is_any(child, "w:pPr w:bookmarkEnd w:commentRangeEnd") && !xml_child(child, "w:commentReference"))
            return;
    EACH_CHILD (child, paragraph) {
        XmlNode *owner = xml_is(child, "w:pPr") ? NULL : replaced_owner(paragraph, child);
        if (owner)
            xml_append(owner, child);
    }
}

static void settle_format(Settling *settling, XmlNode *record) {
    XmlNode *properties = record->parent, *old = xml_child(record, NULL);
    xml_remove(record);
    settling->count += !xml_is(record, "w:tblGridChange");
    if (!settling->accepts && !xml_is(record, "w:numberingChange"))
        format_replace(properties, old);
    properties_prune(properties);
}

static int settle_wrapper(Settling *settling, XmlNode *wrapper) {
    XmlNode *change = seconded_change(wrapper), *second = second_of(wrapper);
    settling->count++;
    if (change && xml_is(change->parent, "w:rPr"))
        second_decide_mark(settling, wrapper, change);
    else if (change && settling->accepts)
        wrapper = change;
    if (second && !settling->accepts) {
        EACH_CHILD (child, wrapper)
            xml_append(second, child);
        xml_remove(wrapper);
        return 0;
    }
    seconds_remove(wrapper);
    if (removes(settling, wrapper))
        return inline_discard(settling->editor, wrapper);
    EACH_BELOW (text, word_is_deleted(wrapper->parent) ? NULL : wrapper, NULL)
        if (xml_is_any(text, "w:delText w:delInstrText") &&
            xml_ancestor(text, "w:del") == (xml_is(wrapper, "w:del") ? wrapper : NULL))
            xml_rename(text, xml_is(text, "w:delText") ? "w:t" : "w:instrText");
    xml_unwrap(wrapper);
    return 0;
}

static int settle_node(Settling *settling, const Branch *branch);

static int settle_children(Settling *settling, const Branch *parent) {
    for (const Branch *child = parent->last; child; child = child->previous)
        if (child->node->parent)
            TRY(settle_node(settling, child));
    return 0;
}

static bool is_left(const Settling *settling, const XmlNode *change) {
    return !settling_chooses(settling, change);
}

/* A column that goes for good must not come back with the old grid, if the change to that is rejected later. The
 * first of its cells to go sees to that. */
static void drop_old_column(const XmlNode *cell) {
    const XmlNode *row = xml_ancestor(cell, "w:tr");
    XmlNode *old = xml_at(xml_ancestor(row, "w:tbl"), "w:tblGrid/w:tblGridChange/w:tblGrid");
    size_t width = row_skipped_columns(row, "w:gridBefore"), start = 0;
    EACH_NAMED (other, row, "w:tc") {
        start = other == cell ? width : start;
        width += xml_at(other, "w:tcPr/w:cellIns") ? 0 : cell_span(other);
    }
    if (width + row_skipped_columns(row, "w:gridAfter") != xml_count(old, "w:gridCol"))
        return;
    size_t index = 0;
    EACH_NAMED (column, old, "w:gridCol") {
        if (index >= start && index < start + cell_span(cell))
            xml_remove(column);
        index++;
    }
}

/* The same as settle_marks for a row or a cell, which several reviewers may have deleted. */
static bool settle_part_marks(Settling *settling, XmlNode *part) {
    Context *ctx = settling->editor->ctx;
    bool is_row = xml_is(part, "w:tr");
    XmlNode *properties = xml_child(part, is_row ? "w:trPr" : "w:tcPr"),
            *mark = xml_child(properties, is_row ? "w:del" : "w:cellDel");
    const XmlNode *second = NULL;
    if (mark && settling->accepts != settling_chooses(settling, mark))
        second = second_of_part(part, mark, settling->accepts ? settling_chooses : is_left, settling);
    if (!second)
        return settle_marks(settling, properties);
    settling->count++;
    if (settling->accepts) {
        if (!is_row)
            drop_old_column(part);
        return true;
    }
    copy_attribute(ctx, mark, second, "w:author");
    copy_attribute(ctx, mark, second, "w:date");
    /* It is no longer one of those that were chosen, by whatever means that was. */
    xml_remove(mark);
    bool goes = settle_marks(settling, properties);
    property_put(properties_of(ctx, part), mark);
    return goes;
}

static int settle_table_part(Settling *settling, const Branch *branch) {
    DocumentEditor *editor = settling->editor;
    XmlNode *node = branch->node, *parent = node->parent;
    size_t before = settling->count;
    bool goes = !xml_is(node, "w:tbl") && settle_part_marks(settling, node);
    bool has_deleted_cells = settling->accepts && xml_is(node, "w:tbl") && grid_remove_deleted(node);
    TRY(settle_children(settling, branch));
    if (has_deleted_cells)
        grid_add_deleted(editor->ctx, node);
    if (!goes && (settling->count == before || xml_is(node, "w:tc") || xml_find(node, "w:tc")))
        return 0;
    TRY(inline_discard(editor, node));
    container_mend(editor->ctx, xml_is(node, "w:tbl") ? parent : NULL);
    return 0;
}

static bool accepts_waiting(const Settling *settling, const XmlNode *node) {
    for (const XmlNode *second = settling->accepts && xml_is(node, "w:p") ? second_waiting(node) : NULL; second;
         second = second_before(second))
        if (settling_chooses(settling, second))
            return true;
    return false;
}

/* Says whether the paragraph is empty. If all that it has is a pending insertion, it becomes a part of that. */
static bool end_waiting(DocumentEditor *editor, XmlNode *paragraph) {
    for (XmlNode *second; (second = second_waiting(paragraph));)
        xml_remove(second);
    EACH_BELOW (run, paragraph, "w:r")
        if (!xml_ancestor(run, "w:ins") && !word_is_deleted(run) && !xml_child(run, "w:commentReference"))
            return false;
    const XmlNode *insertion = xml_find(paragraph, "w:ins");
    if (insertion && !xml_at(paragraph, "w:pPr/w:rPr/w:ins"))
        property_put(property_ensure(editor->ctx, properties_of(editor->ctx, paragraph), "w:rPr"),
                     track_like(editor, insertion, "w:ins"));
    return !insertion && !xml_find(paragraph, "m:oMath");
}

static int settle_node(Settling *settling, const Branch *branch) {
    XmlNode *node = branch->node;
    if (is_format_change(node)) {
        /* A grid's change has no author, and goes with its table's. */
        if (settling_chooses(settling, node) ||
            (xml_is(node, "w:tblGridChange") &&
             settling_chooses(settling, xml_at(node->parent->parent, "w:tblPr/w:tblPrChange"))))
            settle_format(settling, node);
        return 0;
    }
    if (xml_is_any(node, "w:tbl w:tr w:tc"))
        return settle_table_part(settling, branch);
    size_t before = settling->count;
    bool was_waiting = accepts_waiting(settling, node);
    TRY(settle_children(settling, branch));
    if (xml_is(node, "w:p")) {
        bool goes = settle_marks(settling, xml_at(node, "w:pPr/w:rPr"));
        goes |= was_waiting && end_waiting(settling->editor, node);
        if (goes && !settling->accepts)
            return_range_ends(node);
        if (settling->count != before)
            properties_prune(xml_child(node, "w:pPr"));
        return goes && node->parent ? paragraph_join_next(settling->editor, node) : 0;
    }
    if (xml_is(node, "w:numPr") && settle_marks(settling, node))
        xml_remove(node);
    bool is_wrapper = xml_is_any(node, "w:ins w:del w:moveFrom w:moveTo") && node->parent &&
                      !xml_is_any(node->parent, "w:trPr w:numPr") &&
                      !(xml_is(node->parent, "w:rPr") && xml_is(node->parent->parent, "w:pPr"));
    return is_wrapper && settling_chooses(settling, node) ? settle_wrapper(settling, node) : 0;
}

static int add_listed(RevisionList *out, Context *scratch, const RevisionList *list) {
    for (size_t index = 0; list && index < list->count; index++)
        TRY(LIST_ADD(scratch, out, list->items[index]));
    return 0;
}

/* Both ends of a move are one change. */
static int choose_whole_moves(RevisionList *found, Context *scratch, Settling *settling, const Revisions *revisions) {
    Map moves = {0};
    for (size_t index = 0, count = found->count; index < count; index++) {
        const Revision *revision = found->items[index];
        if (!revision->move || !settling_chooses(settling, revision->node) || map_get(&moves, revision->move))
            continue;
        const RevisionList *parts = map_get(&revisions->by_move, revision->move);
        TRY(map_put(scratch, &moves, revision->move, parts));
        TRY(add_listed(found, scratch, parts));
        EACH (part, parts)
            TRY(map_put(scratch, settling->ids, xml_get((*part)->node, "w:id"), *part));
    }
    return 0;
}

/* What has no author of its own: the end of a range goes with its start, and a grid's change with its table's. */
static int add_dependents(RevisionList *found, Context *scratch, const Revisions *revisions) {
    for (size_t index = 0, count = found->count; index < count; index++) {
        const XmlNode *node = found->items[index]->node;
        const XmlNode *grid =
            xml_is(node, "w:tblPrChange") ? xml_at(node->parent->parent, "w:tblGrid/w:tblGridChange") : NULL;
        const Revision *of_grid = grid ? node_map_get(&revisions->by_node, grid) : NULL;
        if (of_grid)
            TRY(LIST_ADD(scratch, found, of_grid));
        if (is_range_of_change(node))
            TRY(add_listed(found, scratch, map_get(&revisions->by_id, xml_get(node, "w:id"))));
    }
    return 0;
}

/* Every change that is chosen, and perhaps a few more. */
static int find_chosen(RevisionList *found, Context *scratch, Settling *settling, const Revisions *revisions) {
    if (!settling->ids && !settling->author) {
        TRY(add_listed(found, scratch, &revisions->all));
        revisions_tidy(found);
        return 0;
    }
    if (!settling->ids)
        TRY(add_listed(found, scratch, map_get(&revisions->by_author, settling->author)));
    for (size_t index = 0; settling->ids && index < settling->ids->capacity; index++)
        if (settling->ids->entries[index].value)
            TRY(add_listed(found, scratch, map_find(&revisions->by_id, settling->ids->entries[index].key)));
    for (size_t index = 0; index < settling->nodes.capacity; index++) {
        const Revision *revision = node_map_get(&revisions->by_node, settling->nodes.entries[index].value);
        if (revision)
            TRY(LIST_ADD(scratch, found, revision));
    }
    revisions_tidy(found);
    if (settling->ids)
        TRY(choose_whole_moves(found, scratch, settling, revisions));
    TRY(add_dependents(found, scratch, revisions));
    revisions_tidy(found);
    return 0;
}

/* A control that was itself inserted or deleted has its opening tag inside a range. What it holds has marks of its own.
 */
static void settle_control(Settling *settling, const XmlNode *start) {
    XmlNode *control = xml_next(start, NULL), *content = xml_child(control, "w:sdtContent");
    if (!xml_is(start, settling->accepts ? "w:customXmlDelRangeStart" : "w:customXmlInsRangeStart") ||
        !xml_is(control, "w:sdt") || !text_equal(xml_get(xml_child(content, NULL), "w:id"), xml_get(start, "w:id")))
        return;
    xml_remove_children(control, "w:sdtPr w:sdtEndPr");
    xml_unwrap(content);
    xml_unwrap(control);
}

static int remove_ranges(Settling *settling, Context *scratch, const RevisionList *found) {
    Map started = {0};
    EACH (revision, found) {
        XmlNode *node = (*revision)->node;
        const char *id = xml_get(node, "w:id");
        if (!is_range_of_change(node) ||
            !(settling_chooses(settling, node) || (text_ends(node->name, "RangeEnd") && map_get(&started, id))))
            continue;
        TRY(map_put(scratch, &started, id, node));
        settle_control(settling, node);
        xml_remove(node);
    }
    return 0;
}

/* Nodes come in the order of the document, so a branch that is there already is its parent's last. */
static Branch *branch_to(Context *scratch, Branch *trunk, XmlNode *node) {
    if (node == trunk->node)
        return trunk;
    Branch *parent = node->parent ? branch_to(scratch, trunk, node->parent) : NULL;
    if (!parent || (parent->last && parent->last->node == node))
        return parent ? parent->last : NULL;
    Branch *branch = NEW(scratch, Branch);
    if (branch) {
        *branch = (Branch){node, NULL, parent->last};
        parent->last = branch;
    }
    return branch;
}

int settle_chosen(Settling *settling, Context *scratch, const Revisions *revisions) {
    RevisionList found = {0};
    TRY(find_chosen(&found, scratch, settling, revisions));
    TRY(remove_ranges(settling, scratch, &found));
    TRY(markers_follow_moves(settling, scratch, &found));
    for (size_t index = 0; index < found.count;) {
        Branch trunk = {.node = found.items[index]->top};
        for (; index < found.count && found.items[index]->top == trunk.node; index++)
            branch_to(scratch, &trunk, found.items[index]->node);
        TRY(settle_children(settling, &trunk));
    }
    return context_check(scratch);
}

int settle_below(Settling *settling, XmlNode *top) {
    SCRATCH(scratch, settling->editor->ctx);
    Revisions revisions = {.ctx = &scratch, .is_searched = settling->ids || settling->author};
    TRY(revisions_add(&revisions, top));
    return settle_chosen(settling, &scratch, &revisions);
}

int settle_all(DocumentEditor *editor, bool accepts) {
    Settling settling = {.editor = editor, .accepts = accepts};
    PartList stories;
    XmlNode *root;
    TRY(document_stories(&stories, editor->document));
    EACH (part, &stories) {
        TRY(part_xml(&root, *part));
        TRY(settle_below(&settling, root));
    }
    TRY(part_related_xml(&root, editor->main, "numbering"));
    TRY(settle_below(&settling, root));
    return settle_below(&settling, editor->document->styles);
}
