/* Animations are kept as they are, except that none may name what is gone. */
#include "pptx/edit/edit.h"

static bool is_affected(const XmlNode *node, int64_t id, int64_t first) {
    return xml_integer(node, "spid", -1) == id &&
           (first < 0 || xml_integer(xml_find(node, "p:pRg"), "end", -1) >= first);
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

static XmlNode *first_affected(const Page *page, int64_t id, int64_t first) {
    EACH_BELOW (timing, page->root, "p:timing")
        EACH_BELOW (node, timing, NULL)
            if (is_affected(node, id, first))
                return node;
    return NULL;
}

static bool has_effect(const Page *page, int64_t id) {
    EACH_BELOW (target, page->root, "p:spTgt")
        if (is_affected(target, id, -1))
            return true;
    return false;
}

void timing_forget(Page *page, int64_t id, int64_t first) {
    bool removed = false;
    for (XmlNode *node; (node = first_affected(page, id, first)); removed = true)
        prune(unit_of(node));
    if (removed && first >= 0 && !has_effect(page, id))
        timing_forget(page, id, -1);
}

static XmlNode *first_lost_point(const Page *page, int64_t id, int64_t series, int64_t categories) {
    EACH_BELOW (target, page->root, "p:spTgt") {
        const XmlNode *element = xml_at(target, "p:graphicEl/a:chart");
        if (is_affected(target, id, -1) &&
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
    if (removed && !has_effect(page, id))
        timing_forget(page, id, -1);
}
