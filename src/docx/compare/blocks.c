/* Comparing the blocks of a body, a cell, a note or another container. */
#include "docx/compare/units.h"
#include "docx/core/seconds.h"

#define BLOCKS BLOCK_ELEMENTS " mc:AlternateContent"

static int compare_blocks(Comparison *job, const NodeList *ours, const NodeList *theirs, XmlNode *end);

/* The bookmarks and ranges that stand between their blocks. Those that we have are taken out again later. */
static int bring_markers(Comparison *job, const XmlNode *theirs, XmlNode *next) {
    XmlNode *copy;
    for (const XmlNode *marker = xml_previous(theirs, NULL);
         marker && (text_ends(marker->name, "Start") || text_ends(marker->name, "End"));
         marker = xml_previous(marker, NULL)) {
        if (text_equal(xml_get(marker, "w:name"), "_GoBack"))
            continue;
        TRY(bring(&copy, job, marker));
        controls_note_end(job, copy);
        next = xml_insert_before(next, copy);
    }
    return 0;
}

static int add_stray(Comparison *job, const Unit *unit, XmlNode *node, XmlNode *theirs) {
    Stray stray = {.node = node, .theirs = theirs};
    TRY(outline_of(&stray.outline, theirs ? &job->theirs : &job->ours, theirs ? theirs : node));
    stray.may_move = !job->combines && unit->is_text && !unit->outline.has_section;
    return LIST_ADD(job->ctx, theirs ? &job->come : &job->gone, stray);
}

/* Notes their insertion on each part of ours. */
static int second_unit(Comparison *job, const Unit *own, const Unit *unit) {
    const XmlNode *theirs = unit->is_own ? xml_find(unit->blocks.items[0], "w:ins") : NULL;
    NodeList changes = {0};
    EACH (block, &own->blocks)
        EACH_BELOW (change, xml_is(*block, "w:p") ? *block : NULL, "w:ins")
            TRY(LIST_ADD(job->ctx, &changes, change));
    EACH (change, &changes)
        if ((*change)->first || xml_is((*change)->parent, "w:rPr"))
            seconds_copy(job->editor, *change, theirs);
    return 0;
}

/* Ours, if we inserted the same between the same neighbours, or have it as a change that they accepted. */
static const Unit *ours_already(UnitList *ours, size_t gap, const Unit *unit) {
    for (size_t index = gap; index < ours->count && !ours->items[index].partner; index++) {
        Unit *own = &ours->items[index];
        if (own->is_own && own->outline.shown == unit->outline.shown && !own->print.hash) {
            own->print.hash = 1;
            return own;
        }
    }
    return NULL;
}

static bool has_own(const UnitList *ours, size_t gap) {
    for (size_t index = gap; index < ours->count && !ours->items[index].partner; index++)
        if (ours->items[index].is_own && !ours->items[index].print.hash)
            return true;
    return false;
}

/* What only they have goes after what only we have. */
static int place_theirs(Comparison *job, UnitList *ours, const UnitList *theirs, XmlNode *end) {
    size_t gap = 0, next = 0;
    EACH (unit, theirs) {
        for (next = MAX(next, gap); next < ours->count && !ours->items[next].partner;)
            next++;
        XmlNode *anchor = next < ours->count ? ours->items[next].blocks.items[0] : end;
        if (unit->partner && unit > theirs->items && unit[-1].partner == unit->partner)
            continue;
        if (unit->partner) {
            TRY(bring_markers(job, unit->blocks.items[0], anchor));
            for (gap = next + 1; gap < ours->count && ours->items[gap].partner == ours->items[next].partner;)
                gap++;
            continue;
        }
        const Unit *own = job->combines ? ours_already(ours, gap, unit) : NULL;
        if (own) {
            TRY(second_unit(job, own, unit));
            continue;
        }
        if (unit->is_own && has_own(ours, gap))
            TRY(comparison_note(job, &job->collisions, xml_previous(anchor, "w:p")));
        EACH (block, &unit->blocks) {
            TRY(bring_markers(job, *block, anchor));
            TRY(add_stray(job, unit, xml_insert_before(anchor, xml_new(job->ctx, "holder")), *block));
        }
    }
    return 0;
}

/* The first and the last paragraph hold the field's ends, so they are each other's whatever they say. */
static int compare_listing(Comparison *job, const NodeList *ours, const NodeList *theirs) {
    XmlNode **last = &ours->items[ours->count - 1];
    TRY(weave(job, &(NodeList){ours->items, 1, 1}, &(NodeList){theirs->items, 1, 1}));
    TRY(compare_blocks(job, &(NodeList){ours->items + 1, ours->count - 2, 0},
                       &(NodeList){theirs->items + 1, theirs->count - 2, 0}, *last));
    return weave(job, &(NodeList){last, 1, 1}, &(NodeList){theirs->items + theirs->count - 1, 1, 1});
}

/* The blocks of a unit, and of its neighbours that have the same partner. */
static NodeList blocks_sharing(const Unit *unit, const UnitList *units) {
    const Unit *first = unit, *last = unit;
    while (first > units->items && first[-1].partner == unit->partner)
        first--;
    while (last + 1 < units->items + units->count && last[1].partner == unit->partner)
        last++;
    return (NodeList){first->blocks.items, (size_t)(last->blocks.items - first->blocks.items) + last->blocks.count, 0};
}

static bool are_paragraphs(const NodeList *blocks) {
    EACH (block, blocks)
        if (!xml_is(*block, "w:p"))
            return false;
    return true;
}

static int compare_pair(Comparison *job, const Unit *unit, const UnitList *ours, const UnitList *theirs) {
    NodeList old = blocks_sharing(unit, ours), wanted = blocks_sharing(unit->partner, theirs);
    XmlNode *first = old.items[0], *other = wanted.items[0];
    if (old.count == wanted.count && unit->outline.whole == unit->partner->outline.whole && !unit->outline.has_section)
        return 0;
    if (unit->outline.open_fields > 0 && old.count > 1 && wanted.count > 1)
        return compare_listing(job, &old, &wanted);
    if (are_paragraphs(&old) && are_paragraphs(&wanted))
        return weave(job, &old, &wanted);
    if (xml_is(first, "w:tbl"))
        return compare_tables(job, first, other);
    if (xml_is(first, "w:sdt"))
        return compare_container(job, xml_child(first, "w:sdtContent"), xml_child(other, "w:sdtContent"));
    return xml_is(first, "w:customXml") ? compare_container(job, first, other) : 0;
}

static int compare_blocks(Comparison *job, const NodeList *ours, const NodeList *theirs, XmlNode *end) {
    SCRATCH(scratch, job->ctx);
    UnitList old = {0}, wanted = {0};
    TRY(units_of_blocks(&old, &scratch, &job->ours, ours));
    TRY(units_of_blocks(&wanted, &scratch, &job->theirs, theirs));
    TRY(units_pair(job, &scratch, &old, &wanted));
    TRY(place_theirs(job, &old, &wanted, end));
    EACH (unit, &old) {
        if (unit->partner && (unit == old.items || unit[-1].partner != unit->partner))
            TRY(compare_pair(job, unit, &old, &wanted));
        for (size_t index = 0; !unit->partner && !unit->is_own && index < unit->blocks.count; index++)
            TRY(add_stray(job, unit, unit->blocks.items[index], NULL));
    }
    return context_check(job->ctx);
}

static int blocks_of(NodeList *out, Context *scratch, const XmlNode *container) {
    EACH_CHILD (block, container)
        if (xml_is_any(block, BLOCKS))
            TRY(LIST_ADD(scratch, out, block));
    return 0;
}

/* A place after the last block. */
static XmlNode *add_end(Context *ctx, XmlNode *parent) {
    XmlNode *section = xml_child(parent, "w:sectPr"), *end = xml_new(ctx, "holder");
    return section ? xml_insert_before(section, end) : xml_append(parent, end);
}

int compare_container(Comparison *job, XmlNode *ours, XmlNode *theirs) {
    SCRATCH(scratch, job->ctx);
    NodeList old = {0}, wanted = {0};
    if (!ours)
        return 0;
    TRY(controls_open(job, ours, theirs));
    TRY(blocks_of(&old, &scratch, ours));
    TRY(blocks_of(&wanted, &scratch, theirs));
    XmlNode *end = add_end(job->ctx, ours), *their_end = add_end(job->ctx, theirs);
    size_t strays = job->gone.count + job->come.count;
    TRY(compare_blocks(job, &old, &wanted, end));
    TRY(bring_markers(job, their_end, end));
    xml_remove(end);
    xml_remove(their_end);
    if (strays == job->gone.count + job->come.count || xml_is_any(ours, "w:sdtContent w:customXml"))
        return 0;
    return LIST_ADD(job->ctx, &job->containers, ours);
}
