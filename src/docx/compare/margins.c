/* Comparing headers and footers. Word does not track which one a section shows, so each section of the result has to
 * show one that reads as ours did when rejected and as theirs does when accepted. */
#include "docx/assemble/sections.h"
#include "docx/compare/engine.h"

/* A section of the result. */
typedef struct Section {
    XmlNode *node;
    bool is_ours, is_theirs;
    Part *ours[MARGIN_SLOTS], *theirs[MARGIN_SLOTS]; /* What it showed on each side. */
} Section;

/* A header of the result, and what it is to be compared with. */
typedef struct Task {
    Part *part, *theirs;
    bool is_brought;
} Task;

typedef struct Planner {
    Comparison *job;
    LIST(Section) sections;
    LIST(Task *) tasks;
    Map by_part, by_theirs;
    bool gains_even; /* Only theirs tells even pages apart, and so the result does. */
} Planner;

/* What each section shows, by its w:sectPr. Where even pages are not told apart, they show what the others do. */
static int list_shown(Map *out, Context *ctx, const NodeList *sections, Package *package, bool repeats) {
    Part **previous = NULL;
    EACH (section, sections) {
        Part **shown = NEW_ARRAY(ctx, Part *, MARGIN_SLOTS);
        NEED(shown);
        for (size_t slot = 0; slot < MARGIN_SLOTS; slot++) {
            const XmlNode *reference = margin_reference(*section, margin_slots[slot].kind, margin_slots[slot].type);
            TRY(part_target(&shown[slot], package->main, xml_get(reference, "r:id")));
            if (repeats && text_equal(margin_slots[slot].type, "even"))
                shown[slot] = shown[slot - 2];
            else if (!reference && previous)
                shown[slot] = previous[slot];
        }
        TRY(node_map_put(ctx, out, *section, previous = shown));
    }
    return 0;
}

static int survey_sections(Planner *planner, const NodeList *old) {
    Comparison *job = planner->job;
    Package *packages[] = {job->ours.document->package, job->theirs.document->package};
    NodeList now = {0}, theirs = {0};
    Map our_shown = {0}, their_shown = {0};
    bool is_even[2];
    TRY(has_even_margins(&is_even[0], packages[0]));
    TRY(has_even_margins(&is_even[1], packages[1]));
    planner->gains_even = !is_even[0] && is_even[1];
    if (is_even[1])
        TRY(editor_set_setting(job->editor, "w:evenAndOddHeaders", true));
    TRY(sections_below(&now, job->ctx, job->editor->body));
    TRY(sections_below(&theirs, job->ctx, job->theirs.document->body));
    TRY(list_shown(&our_shown, job->ctx, old, packages[0], planner->gains_even));
    TRY(list_shown(&their_shown, job->ctx, &theirs, packages[1], is_even[0] && !is_even[1]));
    EACH (node, &now) {
        Part **ours = node_map_get(&our_shown, *node),
             **wanted = node_map_get(&their_shown, node_map_get(&job->sections, *node));
        Section section = {.node = *node, .is_ours = ours, .is_theirs = wanted};
        for (size_t slot = 0; slot < MARGIN_SLOTS; slot++) {
            section.ours[slot] = ours ? ours[slot] : NULL;
            section.theirs[slot] = wanted ? wanted[slot] : NULL;
        }
        TRY(LIST_ADD(job->ctx, &planner->sections, section));
    }
    return 0;
}

static int add_task(Planner *planner, Task task) {
    Task *copy = NEW(planner->job->ctx, Task);
    NEED(copy && task.part);
    *copy = task;
    TRY(LIST_ADD(planner->job->ctx, &planner->tasks, copy));
    if (task.theirs)
        TRY(map_put(planner->job->ctx, &planner->by_theirs, task.theirs->name, copy));
    return map_put(planner->job->ctx, &planner->by_part, task.part->name, copy);
}

/* Gives a section a header of its own: a copy of the one that it showed, or an empty one. */
static int give_own(Planner *planner, const Section *section, size_t slot) {
    DocumentEditor *editor = planner->job->editor;
    Graft graft = {.from = editor->edit->package, .to = editor->edit->package};
    Part *shown = section->ours[slot];
    XmlNode *root, *old;
    TRY(margin_add(&root, editor, section->node, margin_slots[slot].kind, margin_slots[slot].type));
    Part *part = editor_part_of(editor, root);
    TRY(part_xml(&old, shown));
    if (old)
        xml_remove_children(root, NULL);
    EACH_CHILD (block, old) {
        XmlNode *copy = xml_append(root, xml_copy(editor->ctx, block));
        TRY(copy_make_distinct(editor, copy));
        TRY(graft_nodes(&graft, copy, shown, part));
    }
    return add_task(planner, (Task){part, section->theirs[slot], !section->is_ours});
}

static int is_blank(bool *out, Part *part) {
    XmlNode *root;
    TRY(part_xml(&root, part));
    *out = !xml_find(root, "w:tbl") && !xml_find(root, "w:pBdr");
    EACH_BELOW (run, root, "w:r")
        EACH_CHILD (child, run)
            *out &= xml_is(child, "w:rPr") || (xml_is(child, "w:t") && !*xml_text(child));
    return 0;
}

/* Whether a section that has no header of its own is right to show that of `nearest`, which may be NULL. */
static int may_inherit(bool *out, const Section *section, const Section *nearest, size_t slot) {
    if (!nearest) {
        TRY(is_blank(out, section->theirs[slot]));
        *out &= !section->ours[slot];
        return 0;
    }
    *out = nearest->is_theirs && nearest->theirs[slot] == section->theirs[slot] &&
           (!section->is_ours || (nearest->is_ours && nearest->ours[slot] == section->ours[slot]));
    return 0;
}

static int show(Planner *planner, const Section *section, size_t slot, Part *part) {
    DocumentEditor *editor = planner->job->editor;
    MarginSlot place = margin_slots[slot];
    XmlNode *reference = margin_reference(section->node, place.kind, place.type);
    Relationship *link;
    TRY(part_link(&link, editor->main, place.kind, part));
    if (!reference) {
        reference =
            xml_prepend(section->node, xml_new(editor->ctx, text_format(editor->ctx, "w:%sReference", place.kind)));
        xml_set(editor->ctx, reference, "w:type", place.type);
    }
    xml_set(editor->ctx, reference, "r:id", link->id);
    return 0;
}

/* One that is right for the section already is used again, and so is ours if nothing else has taken it. */
static int provide(Planner *planner, const Section *section, size_t slot) {
    Part *ours = section->ours[slot], *theirs = section->theirs[slot];
    const Task *task = ours ? map_get(&planner->by_part, ours->name) : NULL;
    if (!section->is_ours && theirs)
        task = map_get(&planner->by_theirs, theirs->name);
    if (task && task->theirs == theirs)
        return show(planner, section, slot, task->part);
    if (task || !ours)
        return give_own(planner, section, slot);
    TRY(add_task(planner, (Task){ours, theirs, false}));
    return show(planner, section, slot, ours);
}

/* The sections that both have are served first, so that new ones can share their headers. */
static int plan_slot(Planner *planner, size_t slot) {
    LIST(const Section *) brought = {0};
    const Section *nearest = NULL;
    EACH (section, &planner->sections) {
        bool inherits = !margin_reference(section->node, margin_slots[slot].kind, margin_slots[slot].type);
        /* The even pages of a section that goes must still show what its other pages do. */
        if (planner->gains_even && !section->is_theirs && text_equal(margin_slots[slot].type, "even") &&
            (section->ours[slot] || nearest || !inherits)) {
            TRY(section->ours[slot] ? show(planner, section, slot, section->ours[slot])
                                    : give_own(planner, section, slot));
            inherits = false;
        }
        if (inherits && section->is_theirs)
            TRY(may_inherit(&inherits, section, nearest, slot));
        if (inherits)
            continue;
        nearest = section;
        if (section->is_theirs)
            TRY(section->is_ours ? provide(planner, section, slot) : LIST_ADD(planner->job->ctx, &brought, section));
    }
    EACH (section, &brought)
        TRY(provide(planner, *section, slot));
    return 0;
}

/* Whether a story has nothing but what its side inserted as a tracked change. */
static int is_all_own(bool *out, Side *side, Part *part, XmlNode *root) {
    Part *story = side->part;
    const Outline *outline;
    side->part = part;
    TRY(outline_of(&outline, side, root));
    side->part = story;
    *out = side->own.count && !slice_trim(outline->words).size;
    return 0;
}

static int take_whole(Comparison *job, const Task *task, XmlNode *ours, const XmlNode *theirs) {
    xml_remove_children(ours, NULL);
    EACH_CHILD (block, theirs)
        TRY(import_nodes(job->import, xml_append(ours, xml_copy(job->ctx, block)), task->theirs, task->part));
    return 0;
}

static int run_task(Comparison *job, const Task *task) {
    XmlNode *ours, *theirs;
    bool are_blank[2];
    TRY(is_blank(&are_blank[0], task->part));
    TRY(is_blank(&are_blank[1], task->theirs));
    TRY(part_xml(&ours, task->part));
    TRY(part_xml(&theirs, task->theirs));
    if (are_blank[0] && are_blank[1])
        return 0;
    /* One reviewer has added a header where the draft had none. */
    bool is_added = false;
    if (job->combines && are_blank[1])
        TRY(is_all_own(&is_added, &job->ours, task->part, ours));
    else if (job->combines && are_blank[0])
        TRY(is_all_own(&is_added, &job->theirs, task->theirs, theirs));
    if (is_added)
        return are_blank[0] ? take_whole(job, task, ours, theirs) : 0;
    if (!theirs)
        theirs = xml_build(job->ctx, NULL, "<w:hdr><w:p/></w:hdr>");
    /* A new section's header has no format of its own to be told apart from. */
    if (task->is_brought)
        xml_remove_children(xml_child(ours, "w:p"), NULL);
    return compare_story(job, ours, task->part, theirs, task->theirs ? task->theirs : job->theirs.part);
}

int compare_margins(Comparison *job, const NodeList *old) {
    Planner planner = {.job = job};
    TRY(survey_sections(&planner, old));
    for (size_t slot = 0; slot < MARGIN_SLOTS; slot++)
        TRY(plan_slot(&planner, slot));
    /* Those of the sections that go are compared with nothing, unless the section is our own insertion. */
    EACH (section, &planner.sections) {
        for (size_t slot = 0; slot < MARGIN_SLOTS && !section->is_theirs && !job->combines; slot++)
            if (section->ours[slot] && !map_get(&planner.by_part, section->ours[slot]->name))
                TRY(add_task(&planner, (Task){section->ours[slot], NULL, false}));
    }
    EACH (task, &planner.tasks)
        TRY(run_task(job, *task));
    return 0;
}
