#include "docx/core/page_starts.h"

#include "docx/core/address.h"
#include "docx/core/track.h"

#define SHOWN "w:sym w:drawing w:pict w:object m:oMath"

/* The page break before all that a paragraph shows, or with `at_end` after it. */
static XmlNode *outer_page_break(const XmlNode *paragraph, bool at_end) {
    XmlNode *outer = NULL;
    EACH_BELOW (node, xml_is(paragraph, "w:p") ? paragraph : NULL, NULL)
        if ((at_end || !outer) && xml_is_any(node, "w:br w:t " SHOWN) && !word_is_deleted(node))
            outer = node;
    return outer && xml_is(outer, "w:br") && text_equal(xml_get(outer, "w:type"), "page") &&
                   xml_ancestor(outer, "w:p") == paragraph && xml_is(outer->parent, "w:r")
               ? outer
               : NULL;
}

/* Once its changes are accepted. */
static bool is_blank(const XmlNode *block) {
    EACH_BELOW (node, block, NULL) {
        bool shows = xml_is(node, "w:t") ? slice_trim(slice_of(xml_text(node))).size > 0 : xml_is_any(node, SHOWN);
        if (shows && !word_is_deleted(node))
            return false;
    }
    return true;
}

static int level_of(const DocumentEditor *editor, const XmlNode *block) {
    int level =
        xml_is(block, "w:p") && block->parent == editor->body ? paragraph_heading_level(editor->document, block) : 0;
    return level && !is_blank(block) ? level : 0;
}

XmlNode *heading_after(const DocumentEditor *editor, const XmlNode *block) {
    XmlNode *next = block_beside(block, xml_next);
    while (next && is_blank(next))
        next = block_beside(next, xml_next);
    return level_of(editor, next) ? next : NULL;
}

XmlNode *closing_page_break(const DocumentEditor *editor, const XmlNode *head, XmlNode *last) {
    if (!heading_after(editor, last))
        return NULL;
    for (XmlNode *block = last; block && block != head && is_blank(block) && !xml_at(block, "w:pPr/w:sectPr");
         block = block_beside(block, xml_previous))
        if (outer_page_break(block, true))
            return block;
    return NULL;
}

/* BY_BREAK is a page break in the text before it, and BY_ITSELF its own break or property. */
typedef enum Start { RUNS_ON, BY_BREAK, BY_ITSELF, BY_SECTION, BY_DESIGN } Start;

static Start start_from_before(const DocumentEditor *editor, const XmlNode *paragraph) {
    for (XmlNode *block = block_beside(paragraph, xml_previous); block; block = block_beside(block, xml_previous)) {
        if (xml_at(block, "w:pPr/w:sectPr") && !paragraph_is_deleted(block)) {
            const XmlNode *section = place_section(editor, &(Place){.parent = block->parent, .next = block->next});
            if (!text_in(text_or(word_value(section, "w:type"), "nextPage"), "continuous nextColumn"))
                return BY_SECTION;
        }
        if (outer_page_break(block, true))
            return BY_BREAK;
        if (!is_blank(block))
            return RUNS_ON;
    }
    return BY_DESIGN;
}

static Start start_of(const DocumentEditor *editor, const XmlNode *heading) {
    if (outer_page_break(heading, false) || word_is_on(xml_at(heading, "w:pPr/w:pageBreakBefore")))
        return BY_ITSELF;
    if (word_is_on(paragraph_property(editor->document, heading, "w:pPr/w:pageBreakBefore")))
        return BY_DESIGN;
    return start_from_before(editor, heading);
}

bool heading_starts_page(const DocumentEditor *editor, const XmlNode *heading) {
    return heading && start_of(editor, heading) != RUNS_ON;
}

void heading_give_page(DocumentEditor *editor, XmlNode *heading) {
    if (!level_of(editor, heading) || heading_starts_page(editor, heading))
        return;
    XmlNode *properties = format_begin(editor, properties_of(editor->ctx, heading));
    property_set_value(editor->ctx, properties, "w:pageBreakBefore", NULL);
    format_end(properties);
}

bool level_starts_pages(const DocumentEditor *editor, int level) {
    size_t count = 0, by_hand = 0, by_section = 0;
    EACH_NAMED (paragraph, level ? editor->body : NULL, "w:p") {
        if (level_of(editor, paragraph) != level)
            continue;
        Start start = start_of(editor, paragraph);
        if (count++ && start == RUNS_ON)
            return false;
        by_hand += start == BY_BREAK || start == BY_ITSELF;
        by_section += start == BY_SECTION;
    }
    /* Section breaks alone may be there only to turn a page. */
    return by_hand && by_hand + by_section >= 2;
}

bool heading_starts_page_like_most(const DocumentEditor *editor, const XmlNode *heading) {
    int level = level_of(editor, heading);
    size_t count = 0, starts = 0;
    if (!level || !heading_starts_page(editor, heading))
        return false;
    /* The first may owe its page to a cover or the contents. */
    EACH_NAMED (paragraph, editor->body, "w:p")
        if (level_of(editor, paragraph) == level && count++)
            starts += heading_starts_page(editor, paragraph);
    /* Two section breaks may be there only to turn a page and turn it back. */
    return starts > 2 && 2 * starts >= count;
}

void paragraph_drop_second_break(DocumentEditor *editor, XmlNode *paragraph) {
    if (!word_is_on(xml_at(paragraph, "w:pPr/w:pageBreakBefore")) || start_from_before(editor, paragraph) != BY_BREAK)
        return;
    XmlNode *properties = format_begin(editor, properties_of(editor->ctx, paragraph));
    xml_remove_children(properties, "w:pageBreakBefore");
    format_end(properties);
}

static int drop_break(DocumentEditor *editor, XmlNode *mark) {
    XmlNode *run = run_isolate(editor, mark), *paragraph = xml_ancestor(run, "w:p");
    bool is_all = !xml_at(paragraph, "w:pPr/w:sectPr") && block_beside(paragraph, xml_next);
    EACH_CHILD (child, paragraph)
        is_all &= child == run || xml_is(child, "w:pPr");
    return content_delete(editor, is_all ? paragraph : run);
}

int page_break_drop(DocumentEditor *editor, XmlNode *paragraph, bool at_end) {
    XmlNode *mark = outer_page_break(paragraph, at_end);
    return mark ? drop_break(editor, mark) : 0;
}

XmlNode *last_page_break(DocumentEditor *editor) {
    XmlNode *block = editor->body->last;
    if (block && !xml_is_any(block, BLOCK_ELEMENTS))
        block = block_beside(block, xml_previous);
    while (block && !outer_page_break(block, true) && is_blank(block))
        block = block_beside(block, xml_previous);
    return outer_page_break(block, true) ? block : NULL;
}

/* A walk through the body in search of the page breaks that leave a blank page. */
typedef struct Leafing {
    DocumentEditor *editor;
    Context *ctx;
    NodeList breaks, spare; /* All of them, and those that do. */
    XmlNode *open;          /* The last, if nothing has been shown since. */
    bool is_at_top;         /* Nothing has been shown since the document began, or a section that starts a page. */
} Leafing;

static int turn_page(Leafing *leafing) {
    XmlNode *open = leafing->open;
    leafing->open = NULL;
    return open ? LIST_ADD(leafing->ctx, &leafing->spare, open) : 0;
}

static int pass_break(Leafing *leafing, XmlNode *mark) {
    const Map *known = &leafing->editor->page_breaks;
    /* A blank page before a break that the call has added is meant. */
    if (!known->count || node_map_get(known, mark))
        TRY(turn_page(leafing));
    leafing->open = mark;
    TRY(LIST_ADD(leafing->ctx, &leafing->breaks, mark));
    return leafing->is_at_top ? turn_page(leafing) : 0;
}

/* An empty table shows its lines, and a field may be yet to get its result. */
static bool takes_room(const XmlNode *node) {
    if (xml_is(node, "w:t"))
        return slice_trim(slice_of(xml_text(node))).size && !word_is_deleted(node);
    if (xml_is(node, "w:tr"))
        return !xml_at(node, "w:trPr/w:del");
    return xml_is_any(node, SHOWN " w:instrText w:fldSimple w:altChunk") && !word_is_deleted(node);
}

static int pass_block(Leafing *leafing, XmlNode *block) {
    const DocumentEditor *editor = leafing->editor;
    bool is_paragraph = xml_is(block, "w:p") && !paragraph_is_deleted(block);
    if (leafing->open && is_paragraph &&
        word_is_on(paragraph_property(editor->document, block, "w:pPr/w:pageBreakBefore")))
        TRY(turn_page(leafing));
    EACH_FROM (node, block, NULL) {
        if (xml_is(node, "w:br") && text_equal(xml_get(node, "w:type"), "page") && xml_is(node->parent, "w:r") &&
            xml_ancestor(node, "w:p") == block && !word_is_deleted(node)) {
            TRY(pass_break(leafing, node));
        } else if ((leafing->open || leafing->is_at_top) && takes_room(node)) {
            leafing->open = NULL;
            leafing->is_at_top = false;
        }
    }
    if (!is_paragraph || !xml_at(block, "w:pPr/w:sectPr"))
        return 0;
    const XmlNode *next = place_section(editor, &(Place){.parent = block->parent, .next = block->next});
    if (text_in(word_value(next, "w:type"), "continuous nextColumn"))
        return 0;
    leafing->is_at_top = true;
    return turn_page(leafing);
}

static int leaf_through(Leafing *out, Context *scratch, DocumentEditor *editor) {
    *out = (Leafing){editor, scratch, .is_at_top = true};
    EACH_CHILD (block, editor->body)
        TRY(pass_block(out, block));
    return turn_page(out);
}

/* `page_breaks` has each break: as itself if it left no blank page, and else as the body, which is a key too. */
int blank_pages_note(DocumentEditor *editor) {
    if (editor->page_breaks.count)
        return 0;
    SCRATCH(scratch, editor->ctx);
    Leafing leafing;
    TRY(leaf_through(&leafing, &scratch, editor));
    EACH (mark, &leafing.breaks)
        TRY(node_map_put(editor->ctx, &editor->page_breaks, *mark, *mark));
    EACH (mark, &leafing.spare)
        TRY(node_map_put(editor->ctx, &editor->page_breaks, *mark, editor->body));
    return node_map_put(editor->ctx, &editor->page_breaks, editor->body, editor->body);
}

int blank_pages_drop(DocumentEditor *editor) {
    SCRATCH(scratch, editor->ctx);
    Leafing leafing = {0};
    if (editor->page_breaks.count > 1)
        TRY(leaf_through(&leafing, &scratch, editor));
    EACH (mark, &leafing.spare)
        if (node_map_get(&editor->page_breaks, *mark) == *mark)
            TRY(drop_break(editor, *mark));
    editor->page_breaks = (Map){0};
    return 0;
}
