/* Animations are kept as they are, except that they follow their paragraphs, and none may name what is gone. */
#include "base/unicode.h"
#include "pptx/edit/edit.h"
#include "text/passage.h"

static bool is_affected(const XmlNode *node, int64_t id) {
    return xml_integer(node, "spid", -1) == id;
}

/* The effect, the medium or the triggered sequence that a target belongs to. */
static XmlNode *unit_of(XmlNode *target) {
    XmlNode *node = target;
    while (xml_is_element(node->parent) && !xml_is(node->parent, "p:bldLst") &&
           !(xml_is_any(node, "p:par p:seq p:video p:audio") && xml_is_any(node->parent, "p:childTnLst p:subTnLst")))
        node = node->parent;
    return xml_ancestor(node, "p:timing") ? node : target;
}

/* Removes a node, and then each list and each step of time that this leaves empty. */
static void prune(XmlNode *node) {
    XmlNode *list = node->parent;
    xml_remove(node);
    if (!list || xml_child(list, NULL))
        return;
    if (xml_is_any(list, "p:bldLst p:subTnLst"))
        xml_remove(list);
    else if (xml_is(list, "p:childTnLst") && xml_is(list->parent, "p:cTn"))
        prune(list->parent->parent);
    else if (xml_is(list, "p:tnLst"))
        xml_remove(list->parent);
}

/* With `only_lost`, the first whose paragraphs are gone. */
static XmlNode *first_affected(const Page *page, int64_t id, bool only_lost) {
    EACH_BELOW (timing, page->root, "p:timing")
        EACH_BELOW (node, timing, NULL)
            if (is_affected(node, id) && (!only_lost || xml_integer(xml_find(node, "p:pRg"), "end", 0) < 0))
                return node;
    return NULL;
}

bool timing_has_effect(const Page *page, int64_t id) {
    EACH_BELOW (target, page->root, "p:spTgt")
        if (is_affected(target, id))
            return true;
    return false;
}

void timing_forget(Page *page, int64_t id) {
    for (XmlNode *node; (node = first_affected(page, id, false));)
        prune(unit_of(node));
}

static void drop_lost_ranges(Page *page, int64_t id) {
    for (XmlNode *node; (node = first_affected(page, id, true));)
        prune(unit_of(node));
    if (!timing_has_effect(page, id))
        timing_forget(page, id);
}

/* The end of a paragraph counts as a character, and `end` is the first one after the range. */
static int note_range(DeckEditor *editor, XmlNode *node, const XmlNode *body) {
    SCRATCH(scratch, editor->ctx);
    PASSAGE(passage, &scratch);
    CharacterRange range = {node, body, drawing_text(editor->ctx, body), .first = -1};
    int64_t start = xml_integer(node, "st", 0), end = xml_integer(node, "end", 0), at = 0, place = 0;
    EACH_NAMED (paragraph, body, "a:p") {
        range.last = at < end ? place : range.last;
        TRY(passage_read(&passage, paragraph, 0));
        at += (int64_t)utf16_length(slice_of(buffer_text(&passage.text))) + 1;
        range.first = range.first < 0 && start < at ? place : range.first;
        place++;
    }
    /* A range past the text stands for the shape's background. */
    return range.first < 0 || range.first > range.last ? 0 : LIST_ADD(editor->ctx, &editor->character_ranges, range);
}

static bool is_noted(const DeckEditor *editor, const XmlNode *node) {
    EACH (range, &editor->character_ranges)
        if (range->node == node)
            return true;
    return false;
}

int timing_note_characters(DeckEditor *editor, XmlNode *root) {
    EACH_NAMED (holder, root, NULL) {
        EACH_BELOW (node, xml_is(holder, "p:cSld") ? NULL : holder, "p:charRg") {
            EACH_BELOW (shape, xml_child(root, "p:cSld"), "p:sp")
                if (is_affected(xml_ancestor(node, "p:spTgt"), shape_id(shape)) && !is_noted(editor, node))
                    TRY(note_range(editor, node, xml_child(shape, "p:txBody")));
        }
    }
    return 0;
}

static void name_paragraphs(Context *ctx, const CharacterRange *range) {
    if (!xml_is(range->node, "p:charRg"))
        return;
    xml_rename(range->node, "p:pRg");
    xml_set_integer(ctx, range->node, "st", range->first);
    xml_set_integer(ctx, range->node, "end", range->last);
}

void timing_follow_characters(DeckEditor *editor) {
    SCRATCH(scratch, editor->ctx);
    EACH (range, &editor->character_ranges)
        if (xml_is(range->node, "p:charRg") && !text_equal(drawing_text(&scratch, range->body), range->text))
            name_paragraphs(editor->ctx, range);
}

void timing_follow(Page *page, int64_t id, const size_t *places, size_t count) {
    bool removed = false;
    timing_follow_characters(page->editor);
    EACH_NAMED (holder, page->root, NULL) {
        EACH_BELOW (range, xml_is(holder, "p:cSld") ? NULL : holder, "p:pRg") {
            int64_t first = INT32_MAX, last = -1, end = MIN(xml_integer(range, "end", 0), (int64_t)count - 1);
            if (!is_affected(xml_ancestor(range, "p:spTgt"), id))
                continue;
            for (int64_t old = MAX(xml_integer(range, "st", 0), 0); old <= end; old++) {
                first = places[old] == SIZE_MAX ? first : MIN(first, (int64_t)places[old]);
                last = places[old] == SIZE_MAX ? last : MAX(last, (int64_t)places[old]);
            }
            xml_set_integer(page->ctx, range, "st", first);
            xml_set_integer(page->ctx, range, "end", last);
            removed |= last < 0;
        }
    }
    if (removed)
        drop_lost_ranges(page, id);
}

void timing_repeat(Page *page, const XmlNode *paragraph, size_t copies) {
    if (!xml_is(paragraph->parent, "p:txBody"))
        return;
    int64_t id = shape_id(paragraph->parent->parent), place = 0, more = (int64_t)copies - 1;
    bool removed = false;
    EACH (range, &page->editor->character_ranges)
        if (range->body == paragraph->parent)
            name_paragraphs(page->ctx, range);
    for (const XmlNode *before = paragraph; (before = xml_previous(before, "a:p"));)
        place++;
    EACH_NAMED (holder, page->root, NULL) {
        EACH_BELOW (range, xml_is(holder, "p:cSld") ? NULL : holder, "p:pRg") {
            int64_t first = xml_integer(range, "st", 0), last = xml_integer(range, "end", 0);
            if (last < place || last > INT32_MAX || first > last || !is_affected(xml_ancestor(range, "p:spTgt"), id))
                continue;
            first += first > place ? more : 0;
            last = last + more < first ? -1 : last + more;
            xml_set_integer(page->ctx, range, "st", first);
            xml_set_integer(page->ctx, range, "end", last);
            removed |= last < 0;
        }
    }
    if (removed)
        drop_lost_ranges(page, id);
}

static XmlNode *first_lost_point(const Page *page, int64_t id, int64_t series, int64_t categories) {
    EACH_BELOW (target, page->root, "p:spTgt") {
        const XmlNode *element = xml_at(target, "p:graphicEl/a:chart");
        if (is_affected(target, id) &&
            (xml_integer(element, "seriesIdx", -1) >= series || xml_integer(element, "categoryIdx", -1) >= categories))
            return target;
    }
    return NULL;
}

void timing_fit_chart(Page *page, int64_t id, const XmlNode *chart) {
    int64_t series = 0, categories = 0;
    bool removed = false;
    EACH_BELOW (node, chart, "c:ser") {
        series++;
        EACH_BELOW (count, node, "c:ptCount")
            categories = MAX(categories, xml_integer(count, "val", 0));
    }
    for (XmlNode *node; (node = first_lost_point(page, id, series, categories)); removed = true)
        prune(unit_of(node));
    if (removed && !timing_has_effect(page, id))
        timing_forget(page, id);
}
