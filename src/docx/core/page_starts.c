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

void paragraph_drop_second_break(DocumentEditor *editor, XmlNode *paragraph) {
    if (!word_is_on(xml_at(paragraph, "w:pPr/w:pageBreakBefore")) || start_from_before(editor, paragraph) != BY_BREAK)
        return;
    XmlNode *properties = format_begin(editor, properties_of(editor->ctx, paragraph));
    xml_remove_children(properties, "w:pageBreakBefore");
    format_end(properties);
}

int page_break_drop(DocumentEditor *editor, XmlNode *paragraph, bool at_end) {
    XmlNode *mark = outer_page_break(paragraph, at_end);
    if (!mark)
        return 0;
    XmlNode *run = run_isolate(editor, mark);
    bool is_all = !xml_at(paragraph, "w:pPr/w:sectPr") && block_beside(paragraph, xml_next);
    EACH_CHILD (child, paragraph)
        is_all &= child == run || xml_is(child, "w:pPr");
    return content_delete(editor, is_all ? paragraph : run);
}

XmlNode *last_page_break(DocumentEditor *editor) {
    XmlNode *block = editor->body->last;
    if (block && !xml_is_any(block, BLOCK_ELEMENTS))
        block = block_beside(block, xml_previous);
    while (block && !outer_page_break(block, true) && is_blank(block))
        block = block_beside(block, xml_previous);
    return outer_page_break(block, true) ? block : NULL;
}
