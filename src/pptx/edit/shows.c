/* Which slides a show plays: the custom shows, and the range or the custom show that the deck is set to start with. */
#include "pptx/edit/edit.h"

static int find_choice(XmlNode **out, const Deck *deck, const char *name) {
    XmlNode *properties;
    TRY(part_related_xml(&properties, deck->package->main, "presProps"));
    *out = xml_child(xml_child(properties, "p:showPr"), name);
    return 0;
}

static void play_all(Context *ctx, XmlNode *choice) {
    if (!choice)
        return;
    xml_insert_before(choice, xml_new(ctx, "p:sldAll"));
    xml_remove(choice);
}

int shows_follow_range(Deck *deck, size_t old_number, size_t new_number) {
    XmlNode *range;
    TRY(find_choice(&range, deck, "p:sldRg"));
    if (!range)
        return 0;
    int64_t from = (int64_t)old_number, to = (int64_t)new_number, count = (int64_t)deck->slides.count,
            first = MAX(xml_integer(range, "st", 1), 1), last = MIN(xml_integer(range, "end", count), count);
    bool was_inside = from >= first && from <= last, is_from_start = first == 1, is_to_end = last == count;
    if (was_inside && to >= first && to <= last)
        return 0;
    if (was_inside && to && first == last) {
        first = last = to;
    } else {
        first -= from && from < first;
        last -= from && from <= last;
        /* A slide that comes to an end of the deck joins a range that reached that end. */
        first += to && to <= first && !is_from_start;
        last += to && (to <= last || is_to_end);
    }
    if (first > last) {
        play_all(deck->ctx, range);
        return 0;
    }
    xml_set_integer(deck->ctx, range, "st", first);
    xml_set_integer(deck->ctx, range, "end", last);
    return 0;
}

/* An action reads "ppaction://customshow?id=3&return=true". */
static int remove_links_to(const Deck *deck, const char *id) {
    const char *action = text_format(deck->ctx, "ppaction://customshow?id=%s", id),
               *with_options = text_format(deck->ctx, "%s&", action);
    EACH (part, &deck->package->parts) {
        XmlNode *root;
        NodeList links = {0};
        if ((*part)->removed || !text_in(part_content_type(*part),
                                         DECK_TYPE("slide") " " DECK_TYPE("slideLayout") " " DECK_TYPE("slideMaster")))
            continue;
        TRY(part_xml(&root, *part));
        EACH_BELOW (node, root, NULL) {
            const char *own = text_or(xml_get(node, "action"), "");
            if (text_equal(own, action) || text_starts(own, with_options))
                TRY(LIST_ADD(deck->ctx, &links, node));
        }
        EACH (link, &links)
            xml_remove(*link);
    }
    return 0;
}

static int remove_show(Deck *deck, XmlNode *show) {
    XmlNode *choice, *list = show->parent;
    const char *id = text_or(xml_get(show, "id"), "");
    TRY(find_choice(&choice, deck, "p:custShow"));
    if (text_equal(xml_get(choice, "id"), id))
        play_all(deck->ctx, choice);
    xml_remove(show);
    if (!xml_child(list, NULL))
        xml_remove(list);
    return remove_links_to(deck, id);
}

int shows_drop_slide(Deck *deck, const XmlNode *entry) {
    EACH_CHILD (show, xml_child(deck->root, "p:custShowLst")) {
        XmlNode *slides = xml_child(show, "p:sldLst");
        bool had_slides = xml_child(slides, NULL);
        EACH_CHILD (listed, slides)
            if (text_equal(xml_get(listed, "r:id"), xml_get(entry, "r:id")))
                xml_remove(listed);
        if (had_slides && !xml_child(slides, NULL))
            TRY(remove_show(deck, show));
    }
    return 0;
}

int shows_reset(Deck *deck) {
    XmlNode *range, *custom;
    EACH_CHILD (show, xml_child(deck->root, "p:custShowLst"))
        TRY(remove_show(deck, show));
    TRY(find_choice(&range, deck, "p:sldRg"));
    TRY(find_choice(&custom, deck, "p:custShow"));
    play_all(deck->ctx, range);
    play_all(deck->ctx, custom);
    return 0;
}
