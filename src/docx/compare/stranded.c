/* Words that one reviewer inserted in a paragraph that the other deleted. With its mark deleted they would run on into
 * a neighbour, so the mark stays, and its deletion is kept as a second that waits for the paragraph to be empty.
 * Whole blocks that one inserted in what the other cut stay too, and are collisions. */
#include "docx/compare/engine.h"
#include "docx/core/seconds.h"

const char *who_and_when(Context *ctx, const XmlNode *change) {
    return text_format(ctx, "%s %s", text_or(xml_get(change, "w:author"), ""), text_or(xml_get(change, "w:date"), ""));
}

int sittings_note(Sittings *out, Comparison *job) {
    const Side *sides[] = {&job->ours, &job->theirs};
    SCRATCH(scratch, job->ctx);
    *out = (Sittings){.ctx = job->ctx};
    for (size_t side = 0; side < COUNT(sides); side++) {
        PartList stories;
        TRY(document_stories(&stories, sides[side]->document));
        EACH (part, &stories) {
            XmlNode *root;
            TRY(part_xml(&root, *part));
            EACH_BELOW (node, root, NULL)
                if (xml_is_any(node, "w:ins w:del w:moveTo") && !map_get(&out->of[side], who_and_when(&scratch, node)))
                    TRY(map_put(job->ctx, &out->of[side], who_and_when(job->ctx, node), node));
        }
    }
    return 0;
}

/* A bit for each copy that has a change. One that neither has was made by the other reviewer without tracking. */
static unsigned copies_with(const Sittings *sittings, const XmlNode *change) {
    const char *key = who_and_when(sittings->ctx, change);
    if (!map_get(&sittings->of[0], key))
        return 2;
    return map_get(&sittings->of[1], key) ? 3 : 1;
}

typedef enum Remains { REMAINS_NONE, REMAINS_STRANDED, REMAINS_MEANT } Remains;

/* What stays of a paragraph: nothing, only words that those who deleted `mark` never saw, or some that they did. */
static Remains remains_of(const Sittings *sittings, const XmlNode *paragraph, const XmlNode *mark) {
    unsigned deleters = copies_with(sittings, mark);
    Remains remains = REMAINS_NONE;
    for (const XmlNode *second = second_of(mark); second; second = second_before(second))
        deleters |= copies_with(sittings, second);
    EACH_BELOW (run, paragraph, NULL) {
        if (!xml_is_any(run, "w:r m:oMath") || word_is_deleted(run) || xml_child(run, "w:commentReference") ||
            xml_ancestor(run, "w:p") != paragraph)
            continue;
        const XmlNode *change = xml_ancestor(run, "w:ins");
        if (!change || copies_with(sittings, change) & deleters)
            return REMAINS_MEANT;
        remains = REMAINS_STRANDED;
    }
    return remains;
}

static XmlNode *deleted_mark(const XmlNode *block) {
    return xml_is(block, "w:p") ? xml_at(block, "w:pPr/w:rPr/w:del") : NULL;
}

/* Takes the deletion off a paragraph's mark, and has it and its seconds wait at the end of `emptied`. */
static void defer_mark(XmlNode *mark, XmlNode *emptied) {
    XmlNode *properties = mark->parent, *paragraph = properties->parent->parent;
    for (XmlNode *second; emptied != paragraph && (second = second_of(mark));)
        xml_append(emptied, second);
    xml_append(emptied, mark);
    properties_prune(properties);
}

/* Looks at the paragraphs that deleted marks join into one, from `first` on. */
static void keep_apart(const Sittings *sittings, XmlNode *first) {
    XmlNode *lead = deleted_mark(first), *last = first;
    bool has_lead = remains_of(sittings, first, lead) == REMAINS_MEANT;
    if (has_lead) {
        /* The last paragraph of a cell is deleted by the mark of the one before it. */
        bool has_stranded = false;
        while (deleted_mark(last) && xml_is(block_beside(last, xml_next), "w:p")) {
            last = block_beside(last, xml_next);
            Remains remains = remains_of(sittings, last, lead);
            if (remains == REMAINS_MEANT)
                return;
            has_stranded |= remains == REMAINS_STRANDED;
        }
        if (!has_stranded || deleted_mark(last))
            return;
        defer_mark(lead, last);
        first = block_beside(first, xml_next);
    }
    for (XmlNode *mark; (mark = deleted_mark(first)); first = block_beside(first, xml_next)) {
        Remains remains = remains_of(sittings, first, mark);
        if (remains == REMAINS_MEANT)
            return;
        if (remains == REMAINS_STRANDED)
            defer_mark(mark, first);
    }
}

int stranded_keep_apart(const Sittings *sittings, Document *document) {
    PartList stories;
    NodeList firsts = {0};
    TRY(document_stories(&stories, document));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        EACH_BELOW (paragraph, root, "w:p")
            if (deleted_mark(paragraph) && !deleted_mark(block_beside(paragraph, xml_previous)))
                TRY(LIST_ADD(sittings->ctx, &firsts, paragraph));
    }
    EACH (first, &firsts)
        keep_apart(sittings, *first);
    return 0;
}

/* The copies that took out all that the draft had in a block, and those that put in what it has now. */
typedef struct Fate {
    unsigned cut_in, added_in;
    bool is_kept;
} Fate;

static Fate fate_of(const Sittings *sittings, const XmlNode *block) {
    Fate fate = {0};
    EACH_BELOW (run, block, "w:r") {
        const XmlNode *added = xml_ancestor(run, "w:ins"), *cut = xml_ancestor(run, "w:del");
        added = added ? added : xml_ancestor(run, "w:moveTo");
        cut = cut ? cut : xml_ancestor(run, "w:moveFrom");
        if (cut) {
            fate.cut_in |= copies_with(sittings, cut);
            for (const XmlNode *second = second_of(cut); second; second = second_before(second))
                fate.cut_in |= copies_with(sittings, second);
        } else if (added && copies_with(sittings, added) != 3) {
            fate.added_in |= copies_with(sittings, added);
        } else if (!xml_child(run, "w:commentReference")) {
            fate.is_kept = true;
        }
    }
    return fate;
}

enum { HEADING_DEPTHS = 9, TEXT_DEPTH = 20 };

/* Headings come first, then the levels of lists, and then all else. */
static int depth_of(const Comparison *job, const XmlNode *block) {
    const Document *document = job->editor->document;
    if (!xml_is(block, "w:p"))
        return TEXT_DEPTH;
    if (paragraph_heading_level(document, block))
        return paragraph_heading_level(document, block);
    if (!xml_integer(paragraph_property(document, block, "w:pPr/w:numPr/w:numId"), "w:val", 0))
        return TEXT_DEPTH;
    int64_t level = xml_integer(paragraph_property(document, block, "w:pPr/w:numPr/w:ilvl"), "w:val", 0);
    return HEADING_DEPTHS + 1 + (int)MIN(MAX(level, 0), 8);
}

int stranded_note_blocks(const Sittings *sittings, Comparison *job) {
    unsigned cut_in = 0;   /* Of the blocks that have been cut since the last that was kept. */
    int top = TEXT_DEPTH;  /* The least depth among those. */
    XmlNode *added = NULL; /* The first block after them, if only the other copy has it. */
    EACH_CHILD (block, job->editor->body) {
        Fate fate = fate_of(sittings, block);
        int depth = depth_of(job, block);
        if (fate.is_kept || (fate.added_in & cut_in)) {
            cut_in = 0;
            top = TEXT_DEPTH;
            added = NULL;
        } else if (fate.cut_in) {
            if (added && depth > HEADING_DEPTHS && fate.cut_in == cut_in)
                TRY(comparison_note(job, &job->collisions, added));
            cut_in = fate.cut_in;
            top = MIN(top, depth);
            added = NULL;
        } else if (fate.added_in && cut_in && !added) {
            added = block;
            /* Plain text after a list is not under its last item. */
            if (depth > top && (top <= HEADING_DEPTHS || depth < TEXT_DEPTH))
                TRY(comparison_note(job, &job->collisions, added));
        }
    }
    return 0;
}
